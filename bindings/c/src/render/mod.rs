//! Drawing with Vulkan.

mod camera;
mod lighting;
mod view;

mod residents;
mod scene;

mod device;
mod options;
mod target;

pub(crate) mod renderer;

pub(crate) mod headless;
