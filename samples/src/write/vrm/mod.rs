//! The pieces that VRM avatars and their clips are built of.

mod skeleton;
mod springs;
mod surface;
mod tracks;

pub use skeleton::{FINGERS, Proportions, SIDES, add_joint, position, skin_every_node};
pub use springs::{capsule, chain};
pub use surface::{Binding, Ring, Surface, locate, on_sphere};
pub use tracks::Tracks;
