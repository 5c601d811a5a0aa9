//! From the errors of the crates to the exceptions of `throng._errors`.

use std::{
    fmt::Display,
    io::ErrorKind,
    panic::{AssertUnwindSafe, catch_unwind},
};

use pyo3::{PyErr, exceptions::PyTypeError};
use throng_core::{Error, Fault, LoadError};

mod raised {
    use pyo3::import_exception;

    import_exception!(throng._errors, InternalError);
    import_exception!(throng._errors, InvalidValueError);
    import_exception!(throng._errors, LimitError);
    import_exception!(throng._errors, LoadError);
    import_exception!(throng._errors, MissingFileError);
    import_exception!(throng._errors, NoDriverError);
    import_exception!(throng._errors, NotFoundError);
    import_exception!(throng._errors, OutsideRootError);
    import_exception!(throng._errors, RenderError);
    import_exception!(throng._errors, SeveralModelsError);
    import_exception!(throng._errors, StaleAvatarError);
}

/// An exception. Making one runs no Python code, so that is safe under a lock or without the GIL.
pub(crate) struct Failure(PyErr);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub(crate) fn invalid(message: impl Display) -> Self {
        Self(raised::InvalidValueError::new_err(message.to_string()))
    }

    pub(crate) fn wrong_type(message: impl Display) -> Self {
        Self(PyTypeError::new_err(message.to_string()))
    }

    pub(crate) fn not_found(message: impl Display) -> Self {
        Self(raised::NotFoundError::new_err(message.to_string()))
    }

    pub(crate) fn render(message: impl Display) -> Self {
        Self(raised::RenderError::new_err(message.to_string()))
    }

    pub(crate) fn internal(message: impl Display) -> Self {
        Self(raised::InternalError::new_err(format!("a bug in throng: {message}")))
    }
}

/// Makes a panic an ordinary exception. pyo3's own is no `Exception`, so it would end a server.
pub(crate) fn guard<R>(work: impl FnOnce() -> Result<R>) -> Result<R> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Err(Failure::internal(text.or(panic.downcast_ref().copied()).unwrap_or("a panic")))
    })
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::StaleAvatar => Self(raised::StaleAvatarError::new_err(error.to_string())),
            Error::Missing(_) | Error::IdleLayer(_) => Self::not_found(error),
            _ => Self::invalid(error),
        }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        let (message, file) = (error.to_string(), error.file().to_owned());
        Self(match error.fault() {
            Fault::Io(cause) if cause.kind() == ErrorKind::NotFound => {
                raised::MissingFileError::new_err((message, file))
            }
            Fault::OverLimit { .. } => raised::LimitError::new_err((message, file)),
            Fault::OutsideRoot { .. } => {
                let message = message.replace("`LoadOptions::root` or `--root`", "`root=`");
                raised::OutsideRootError::new_err((message, file))
            }
            Fault::Several(paths) => {
                raised::SeveralModelsError::new_err((message, file, paths.clone()))
            }
            _ => raised::LoadError::new_err((message, file)),
        })
    }
}

impl From<throng_vulkan::Error> for Failure {
    fn from(error: throng_vulkan::Error) -> Self {
        use throng_vulkan::Error::{Image, Invalid, NoDriver};
        match error {
            Image(error) => error.into(),
            Invalid(_) => Self::invalid(error),
            NoDriver(_) => Self(raised::NoDriverError::new_err(error.to_string())),
            _ => Self::render(error),
        }
    }
}
