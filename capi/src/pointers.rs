//! Checks a caller's pointers as far as they can be checked, and turns them into references and slices.
//!
//! Each function takes the name of the C argument, so that its error can say which argument was wrong.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::{DsStatus, Failure, Result};

/// What a pointer refers to, or `DS_ERROR_NULL`. A nullable C pointer arrives in Rust as an `Option` of a reference.
pub(crate) fn non_null<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Failure::new(DsStatus::DsErrorNull, format!("{name} is null; give a pointer to one")))
}

/// Passes if `count` items could start at `first`.
pub(crate) fn check_array<T>(name: &str, first: *const T, count: usize) -> Result {
    non_null(name, (!first.is_null()).then_some(()))?;
    let max_count = isize::MAX as usize / size_of::<T>();
    if !first.is_aligned() || count > max_count {
        return Err(Failure::out_of_range(format!("{name} is misaligned, or its count is too large")));
    }
    Ok(())
}

/// An array that the caller has filled. An empty one may be null.
pub(crate) unsafe fn input_array<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(name, first, count)?;
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// An array for the library to fill. An empty one may be null.
pub(crate) unsafe fn output_array<'a, T>(name: &str, first: *mut T, count: usize) -> Result<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(name, first, count)?;
    Ok(unsafe { std::slice::from_raw_parts_mut(first.cast(), count) })
}

/// Writes values into the start of an output array.
pub(crate) fn fill<T>(outputs: &mut [MaybeUninit<T>], values: impl IntoIterator<Item = T>) {
    for (output, value) in outputs.iter_mut().zip(values) {
        output.write(value);
    }
}

/// Reads a C string of UTF-8.
pub(crate) unsafe fn input_text<'a>(name: &str, text: *const c_char) -> Result<&'a str> {
    let text = non_null(name, (!text.is_null()).then_some(text))?;
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| Failure::invalid(format!("give the {name} in UTF-8")))
}
