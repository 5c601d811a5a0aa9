//! Decides what is drawn where and in which order, with no Vulkan call.

mod atlas;
mod calls;
mod order;
mod screen;

pub(crate) use atlas::{Packer, Tile};
pub(crate) use calls::{Calls, DrawList};
pub(crate) use order::{Steps, Waves};
pub(crate) use screen::{screen_box, screen_extent};
