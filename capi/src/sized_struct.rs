//! Structs that may gain fields in a later version of the ABI.
//!
//! Each begins with a `size` that the caller sets to its `sizeof`, as the Win32 API does with `cbSize`. A program that
//! was built against an older header gives a smaller size. The library then reads and writes only that many bytes, and
//! the fields that the program does not know take their defaults.

use crate::pointers::{check_array, non_null};
use crate::{DsStatus, Failure, Result};

/// A C struct whose first field is its own size.
///
/// # Safety
/// The type is `repr(C)`, it begins with a `u32` size, and any bytes make a valid value of it.
pub(crate) unsafe trait SizedStruct: Copy + Default {
    /// Its size in the first version that had it. Override this when a field is added.
    const MIN_SIZE: usize = size_of::<Self>();

    /// The size that the caller has written in the struct.
    unsafe fn declared_size(name: &str, pointer: *const Self) -> Result<usize> {
        let size = *non_null(name, unsafe { pointer.cast::<u32>().as_ref() })? as usize;
        let max_size = size_of::<Self>();
        if !(Self::MIN_SIZE..=max_size).contains(&size) {
            let message = format!("the size of {name} is {size}; set it to its sizeof, which is {max_size}");
            return Err(Failure::new(DsStatus::DsErrorSize, message));
        }
        Ok(size)
    }

    /// Copies the caller's struct.
    unsafe fn read(name: &str, pointer: *const Self) -> Result<Self> {
        let size = unsafe { Self::declared_size(name, pointer) }?;
        let mut value = Self::default();
        unsafe { pointer.cast::<u8>().copy_to((&raw mut value).cast(), size) };
        Ok(value)
    }

    /// Copies an array of them. The size of the first gives the array's stride.
    unsafe fn read_all(name: &str, first: *const Self, count: usize) -> Result<Vec<Self>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        check_array(name, first, count)?;
        let stride = unsafe { Self::declared_size(name, first) }?;
        (0..count).map(|index| unsafe { Self::read(name, first.byte_add(index * stride)) }).collect()
    }

    /// Fills in the caller's struct, and leaves its `size` field as it is.
    unsafe fn write(self, name: &str, pointer: *mut Self) -> Result {
        const HEADER_BYTES: usize = size_of::<u32>();
        let size = unsafe { Self::declared_size(name, pointer) }?;
        unsafe {
            let source = (&raw const self).cast::<u8>().add(HEADER_BYTES);
            let destination = pointer.cast::<u8>().add(HEADER_BYTES);
            destination.copy_from(source, size - HEADER_BYTES);
        }
        Ok(())
    }
}

#[test]
fn a_struct_from_an_older_header_is_read_and_written_only_as_far_as_it_goes() {
    /// A size and two fields, of which the first version had one.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Grown([u32; 3]);
    unsafe impl SizedStruct for Grown {
        const MIN_SIZE: usize = 8;
    }
    let mut two_old_structs: [u32; 4] = [8, 1, 8, 2];
    let read = unsafe { Grown::read_all("array", two_old_structs.as_ptr().cast(), 2) };
    assert_eq!(read.ok(), Some(vec![Grown([8, 1, 0]), Grown([8, 2, 0])]));

    assert!(unsafe { Grown([0, 5, 6]).write("first", two_old_structs.as_mut_ptr().cast()) }.is_ok());
    assert_eq!(two_old_structs, [8, 5, 8, 2]);
}
