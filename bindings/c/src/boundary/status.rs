//! How a call ends: with a status and a message, and never by unwinding.

use std::{
    any::Any,
    cell::RefCell,
    ffi::{CString, c_char},
    fmt::{Debug, Display},
    panic::{AssertUnwindSafe, catch_unwind},
};

/// How a call ended. Later versions may add failures, so compare with `THRONG_STATUS_OK`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongStatus(u32);

impl ThrongStatus {
    pub const OK: Self = Self(0);
    /// A pointer is null, a constant is unknown, or a number means nothing.
    pub const INVALID_ARGUMENT: Self = Self(1);
    /// A handle is null, destroyed or of another kind, or belongs to another object.
    pub const INVALID_HANDLE: Self = Self(2);
    /// A VRM call got a Live2D object, or the other way round.
    pub const WRONG_FAMILY: Self = Self(3);
    /// The model has nothing of that name or index.
    pub const NOT_FOUND: Self = Self(4);
    /// Another call is using the object: on another thread, or around this callback.
    pub const BUSY: Self = Self(5);
    /// A file could not be read.
    pub const IO: Self = Self(6);
    /// A file is damaged or of another kind, or a folder holds several models.
    pub const BAD_FILE: Self = Self(7);
    /// A file refers to one outside the root.
    pub const OUTSIDE_ROOT: Self = Self(8);
    /// A file is past one of the `ThrongLimits`.
    pub const OVER_LIMIT: Self = Self(9);
    /// A file, an option or a target needs what this library or this device lacks.
    pub const UNSUPPORTED: Self = Self(10);
    /// There is no Vulkan driver, or no validation layer where one was asked for.
    pub const NO_DRIVER: Self = Self(11);
    /// The renderer has no room. It stays usable.
    pub const OUT_OF_MEMORY: Self = Self(12);
    /// Destroy the renderer, and make one on a new device.
    pub const DEVICE_LOST: Self = Self(13);
    /// Another Vulkan call failed, or the validation layer spoke up.
    pub const VULKAN: Self = Self(14);
    /// A bug in throng. An object that the call was changing can now only be destroyed.
    pub const INTERNAL: Self = Self(15);
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) status: ThrongStatus,
    message: String,
}

impl Failure {
    #[cold]
    pub(crate) fn new(status: ThrongStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(ThrongStatus::INVALID_ARGUMENT, message)
    }

    pub(crate) fn unknown(constant: impl Debug) -> Self {
        Self::invalid(format_args!("{constant:?} is none of the constants of its type"))
    }

    pub(crate) fn missing(what: &str, key: impl Debug) -> Self {
        Self::new(ThrongStatus::NOT_FOUND, format_args!("there is no {what} {key:?}"))
    }

    fn of_panic(panic: &(dyn Any + Send)) -> Self {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Self::new(ThrongStatus::INTERNAL, format_args!("a bug in throng: {message}"))
    }

    fn report(self) -> ThrongStatus {
        // A host may call while its thread ends. The message is then lost, but not the status.
        let _ = LAST_ERROR.try_with(|last| last.replace(super::strings::terminated(&self.message)));
        self.status
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> ThrongStatus {
    // A panic poisons the table's lock on whatever it left half changed.
    super::floats::in_default_mode(|| catch_unwind(AssertUnwindSafe(body)))
        .unwrap_or_else(|panic| Err(Failure::of_panic(&*panic)))
        .map_or_else(Failure::report, |()| ThrongStatus::OK)
}

pub(crate) fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
