//! Pip, a VRM avatar, and her clips.

mod body;
mod clips;
mod clothes;
mod curves;
mod expressions;
mod face;
mod figure;
mod hair;
mod head;
mod headwear;
mod looks;
mod materials;
mod shapes;
mod skeleton;
mod springs;
mod textures;

pub use clips::{WALK_SPEED, idle, walk, wave};
pub use figure::avatar;
pub use looks::look;
