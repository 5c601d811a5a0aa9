//! The status of each of the libraries' errors.

use throng_core::{Error, Fault, LoadError};

use super::status::{Failure, ThrongStatus};

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::StaleAvatar | Error::ForeignId(_) => ThrongStatus::INVALID_HANDLE,
            Error::Missing(_) | Error::IdleLayer(_) => ThrongStatus::NOT_FOUND,
            _ => ThrongStatus::INVALID_ARGUMENT,
        };
        Self::new(status, error)
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        let status = match error.fault() {
            Fault::Io(_) => ThrongStatus::IO,
            Fault::Unsupported(_) => ThrongStatus::UNSUPPORTED,
            Fault::OutsideRoot { .. } => ThrongStatus::OUTSIDE_ROOT,
            Fault::OverLimit { .. } => ThrongStatus::OVER_LIMIT,
            _ => ThrongStatus::BAD_FILE,
        };
        Self::new(status, error)
    }
}

impl From<throng_vulkan::Error> for Failure {
    fn from(error: throng_vulkan::Error) -> Self {
        use throng_vulkan::Error::*;
        let status = match error {
            NoDriver(_) | NoValidationLayer => ThrongStatus::NO_DRIVER,
            Unsupported(_) => ThrongStatus::UNSUPPORTED,
            OutOfMemory => ThrongStatus::OUT_OF_MEMORY,
            DeviceLost => ThrongStatus::DEVICE_LOST,
            Invalid(_) => ThrongStatus::INVALID_ARGUMENT,
            Image(error) => return error.into(),
            _ => ThrongStatus::VULKAN,
        };
        Self::new(status, error)
    }
}
