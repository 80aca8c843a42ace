//! Turns errors and panics into a status code and a message, since neither may cross into C.
//!
//! Every exported function that can fail runs its body inside [`guard`]. The message of the last failure is kept for
//! each thread, as `errno` is.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The version of this header. It works with a library of this version or a later one.
pub const DS_VERSION: u32 = 3;

/// The outcome of a call. Later versions may add kinds of failure.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DsStatus {
    /// The call succeeded.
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
    /// The library has a bug. Free the handles that the call was changing.
    DsErrorInternal = 6,
}

/// A failed call, on its way to [`guard`].
pub(crate) struct Failure {
    pub status: DsStatus,
    /// The cause and the remedy.
    pub message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub fn new(status: DsStatus, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(DsStatus::DsErrorInvalid, message)
    }

    pub fn out_of_range(message: impl Into<String>) -> Self {
        Self::new(DsStatus::DsErrorRange, message)
    }

    fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let literal = payload.downcast_ref::<&str>().copied();
        let cause = formatted.or(literal).unwrap_or_default();
        Self::new(DsStatus::DsErrorInternal, format!("deepswell failed ({cause}); report it"))
    }
}

impl From<deepswell::Error> for Failure {
    fn from(error: deepswell::Error) -> Self {
        let status = match error {
            deepswell::Error::OutOfRange { .. } => DsStatus::DsErrorRange,
            deepswell::Error::File { .. } | deepswell::Error::Line { .. } => DsStatus::DsErrorFile,
            _ => DsStatus::DsErrorInvalid,
        };
        Self::new(status, error.to_string())
    }
}

/// The item at an index that the caller gave, such as the value of a `DS_` constant.
pub(crate) fn item_at<'a, T>(name: &str, index: u32, items: &'a [T]) -> Result<&'a T> {
    let item = items.get(index as usize);
    item.ok_or_else(|| Failure::out_of_range(format!("{name} is {index}; give less than {}", items.len())))
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function, and keeps the message of its error or panic for [`ds_last_error`].
pub(crate) fn guard(body: impl FnOnce() -> Result) -> DsStatus {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return DsStatus::DsOk,
        Ok(Err(failure)) => failure,
        Err(payload) => Failure::from_panic(payload.as_ref()),
    };
    let message = CString::new(failure.message.replace('\0', " ")).unwrap_or_default();
    // The storage is gone if the thread is ending, and then nobody can ask for the message.
    _ = LAST_ERROR.try_with(|last_error| last_error.replace(message));
    failure.status
}

/// Gives the `DS_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn ds_version() -> u32 {
    DS_VERSION
}

/// Says why this thread's last failed call failed, in UTF-8. The pointer is never null, and is valid until the thread's
/// next failure.
#[unsafe(no_mangle)]
pub extern "C" fn ds_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last_error| last_error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[test]
fn a_panic_becomes_a_status_and_a_message() {
    assert_eq!(guard(|| panic!("lost at {}", 7)), DsStatus::DsErrorInternal);
    assert_eq!(LAST_ERROR.take().to_str(), Ok("deepswell failed (lost at 7); report it"));
}
