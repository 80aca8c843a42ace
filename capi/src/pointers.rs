//! What a caller's pointers lead to, once they have been checked as far as they can be.

use std::mem::MaybeUninit;

use crate::{DsStatus, Failure, Result};

pub(crate) fn given<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Failure(DsStatus::DsErrorNull, format!("{name} is null; give a pointer to one")))
}

fn check_array<T>(name: &str, first: *const T, count: usize) -> Result {
    given(name, (!first.is_null()).then_some(()))?;
    let is_possible = first.is_aligned() && count <= isize::MAX as usize / size_of::<T>();
    let impossible = || Failure(DsStatus::DsErrorRange, format!("{name} is misaligned, or its count is too large"));
    is_possible.then_some(()).ok_or_else(impossible)
}

pub(crate) unsafe fn array<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(name, first, count).map(|()| unsafe { std::slice::from_raw_parts(first, count) })
}

/// For the library to fill.
pub(crate) unsafe fn blank_array<'a, T>(name: &str, first: *mut T, count: usize) -> Result<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(name, first, count).map(|()| unsafe { std::slice::from_raw_parts_mut(first.cast(), count) })
}

pub(crate) fn put<T>(name: &str, place: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> Result<T>) -> Result {
    given(name, place)?.write(make()?);
    Ok(())
}

/// A struct that may grow. What a program built for a smaller one leaves out takes its default.
///
/// # Safety
/// It is `repr(C)`, begins with a `u32` size, and any bytes make a valid one.
pub(crate) unsafe trait Growing: Copy + Default {
    /// In the first version that had it. Write the number here when a field is added.
    const LEAST_SIZE: usize = size_of::<Self>();

    unsafe fn size_at(name: &str, pointer: *const Self) -> Result<usize> {
        let size = *given(name, unsafe { pointer.cast::<u32>().as_ref() })? as usize;
        let remedy = || format!("the size of {name} is {size}; set it to its sizeof, which is {}", size_of::<Self>());
        (Self::LEAST_SIZE..=size_of::<Self>())
            .contains(&size)
            .then_some(size)
            .ok_or_else(|| Failure(DsStatus::DsErrorSize, remedy()))
    }

    unsafe fn read(name: &str, pointer: *const Self) -> Result<Self> {
        let (mut value, size) = (Self::default(), unsafe { Self::size_at(name, pointer) }?);
        unsafe { pointer.cast::<u8>().copy_to((&raw mut value).cast(), size) };
        Ok(value)
    }

    /// Their first one's size says how far apart they are.
    unsafe fn read_all(name: &str, first: *const Self, count: usize) -> Result<Vec<Self>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let stride = check_array(name, first, count).and_then(|()| unsafe { Self::size_at(name, first) })?;
        (0..count).map(|index| unsafe { Self::read(name, first.byte_add(index * stride)) }).collect()
    }

    /// Leaves the size as it is.
    unsafe fn write(self, name: &str, pointer: *mut Self) -> Result {
        let (size, mark) = (unsafe { Self::size_at(name, pointer) }?, size_of::<u32>());
        unsafe { pointer.cast::<u8>().add(mark).copy_from((&raw const self).cast::<u8>().add(mark), size - mark) };
        Ok(())
    }
}

#[test]
fn a_struct_from_an_older_header_is_read_and_written_only_as_far_as_it_goes() {
    #[repr(C)]
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Grown([u32; 3]);
    unsafe impl Growing for Grown {
        const LEAST_SIZE: usize = 8;
    }
    let mut old: [u32; 4] = [8, 1, 8, 2];
    let all = unsafe { Grown::read_all("it", old.as_ptr().cast(), 2) };
    assert_eq!(all.ok(), Some(vec![Grown([8, 1, 0]), Grown([8, 2, 0])]));
    assert!(unsafe { Grown([0, 5, 6]).write("it", old.as_mut_ptr().cast()) }.is_ok());
    assert_eq!(old, [8, 5, 8, 2]);
}
