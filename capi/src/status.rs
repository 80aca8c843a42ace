//! Errors and panics become a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Of this header. A library of this version or a later one serves it.
pub const DS_VERSION: u32 = 1;

/// How a call went. Later versions may add kinds of failure.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DsStatus {
    /// It was done.
    DsOk = 0,
    /// A pointer was null.
    DsErrorNull = 1,
    /// A struct's `size` was not one that this library knows.
    DsErrorSize = 2,
    /// A number or an index was NaN or out of its range.
    DsErrorRange = 3,
    /// Arguments did not fit together.
    DsErrorInvalid = 4,
    /// A file could not be read or understood.
    DsErrorFile = 5,
    /// A fault in the library. Free the handles that the call was changing.
    DsErrorInternal = 6,
}

pub(crate) struct Failure(pub DsStatus, pub String);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl From<deepswell::Error> for Failure {
    fn from(error: deepswell::Error) -> Self {
        let status = match error {
            deepswell::Error::OutOfRange { .. } => DsStatus::DsErrorRange,
            deepswell::Error::File { .. } | deepswell::Error::Line { .. } => DsStatus::DsErrorFile,
            _ => DsStatus::DsErrorInvalid,
        };
        Self(status, error.to_string())
    }
}

impl Failure {
    pub fn invalid(remedy: &str) -> Self {
        Self(DsStatus::DsErrorInvalid, remedy.to_owned())
    }
}

/// The item that a number stands for.
pub(crate) fn choose<'a, T>(name: &str, index: u32, items: &'a [T]) -> Result<&'a T> {
    let beyond = || Failure(DsStatus::DsErrorRange, format!("{name} is {index}; give less than {}", items.len()));
    items.get(index as usize).ok_or_else(beyond)
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) fn guard(call: impl FnOnce() -> Result) -> DsStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure(DsStatus::DsErrorInternal, format!("deepswell failed ({}); report it", text.unwrap_or_default())))
    });
    let Err(Failure(status, message)) = outcome else { return DsStatus::DsOk };
    // It is gone if the thread is ending.
    _ = LAST_ERROR.try_with(|it| it.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    status
}

/// The `DS_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn ds_version() -> u32 {
    DS_VERSION
}

/// Why this thread's last failed call failed, in UTF-8. It is never null, and lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn ds_last_error() -> *const c_char {
    LAST_ERROR.try_with(|it| it.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[test]
fn a_panic_becomes_a_status_and_a_message() {
    assert_eq!(guard(|| panic!("lost at {}", 7)), DsStatus::DsErrorInternal);
    assert_eq!(LAST_ERROR.take().to_str(), Ok("deepswell failed (lost at 7); report it"));
}
