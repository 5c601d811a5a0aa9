//! What can go wrong while drawing.

use ash::vk;
use gpu_allocator::AllocationError;
use throng_core::LoadError;

/// A call that the renderer could not carry out. Unless the device is lost, it stays usable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no Vulkan loader, or no driver behind it.
    #[error(
        "drawing needs a Vulkan 1.3 driver, and {0}; install your GPU's, or one for the CPU with \
         `apt install libvulkan1 mesa-vulkan-drivers`"
    )]
    NoDriver(String),
    /// The device lacks the named thing.
    #[error("the Vulkan device does not support {0}")]
    Unsupported(String),
    /// Host or device memory ran out, or [`Options::memory_limit`](crate::Options::memory_limit)
    /// was reached. Unloading a model and [`Renderer::trim`](crate::Renderer::trim) make room.
    #[error("out of memory for drawing")]
    OutOfMemory,
    /// The device is lost. Drop the renderer, and make one on a new device.
    #[error("the Vulkan device is lost")]
    DeviceLost,
    /// The named argument makes no sense.
    #[error("invalid {0}")]
    Invalid(&'static str),
    /// A model's image is damaged. It is reported once, and is drawn white from then on.
    #[error(transparent)]
    Image(#[from] LoadError),
    /// Another Vulkan call failed.
    #[error("a Vulkan call failed: {0}")]
    Vulkan(vk::Result),
    /// The allocator failed for a reason other than a lack of memory.
    #[error("a Vulkan allocation failed: {0}")]
    Allocator(AllocationError),
    /// A headless host was asked to validate, and the layer is missing.
    #[error("the Vulkan validation layer is missing; try `apt install vulkan-validationlayers`")]
    NoValidationLayer,
    /// The validation layer of a headless host spoke up.
    #[error("Vulkan validation: {}", .0.join("\n"))]
    Validation(Vec<String>),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            vk::Result::ERROR_OUT_OF_HOST_MEMORY
            | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY
            | vk::Result::ERROR_OUT_OF_POOL_MEMORY
            | vk::Result::ERROR_TOO_MANY_OBJECTS => Self::OutOfMemory,
            other => Self::Vulkan(other),
        }
    }
}

impl From<AllocationError> for Error {
    fn from(error: AllocationError) -> Self {
        match error {
            AllocationError::OutOfMemory => Self::OutOfMemory,
            // The allocator has a kind for the device's memory only, and quotes any other result.
            AllocationError::Internal(ref text) => {
                [vk::Result::ERROR_OUT_OF_HOST_MEMORY, vk::Result::ERROR_DEVICE_LOST]
                    .into_iter()
                    .find(|result| text.contains(&format!("{result:?}")))
                    .map_or(Self::Allocator(error), Self::from)
            }
            other => Self::Allocator(other),
        }
    }
}
