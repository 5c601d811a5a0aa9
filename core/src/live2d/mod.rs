//! Crowds of Live2D avatars, from Cubism 2 to 5.3, with one evaluator for all generations.
//!
//! Positions are in *model units*, with x to the right and y up, until a [`Placement`] takes them
//! to the *scene*.
//!
//! ```
//! use throng_core::{MemorySource, live2d::*};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! // `Model::open` does the same from a path.
//! let files: MemorySource = throng_samples::live2d::avatar().into_iter().collect();
//! let model = Model::from_source(&files, "model.json", &LoadOptions::default())?;
//!
//! let mut crowd = Crowd::new();
//! let hero = crowd.spawn(&model, Placement::at([2.0, 0.0]))?;
//! let idle = model.motion("Idle", 0).ok_or("no idle motion")?;
//! crowd.avatar_mut(hero)?.play(idle, Play::looped())?;
//!
//! crowd.update(1.0 / 60.0)?;
//! for batch in crowd.batches() {
//!     assert_eq!(batch.vertices().len(), batch.avatars().len() * model.vertex_count());
//! }
//! # Ok(())
//! # }
//! ```

mod crowd;
mod format;
mod frame;
mod kernels;
mod model;
mod placement;
mod rig;

pub use crowd::{
    Avatar, AvatarMut, Batch, Crowd, Event, EventKind, Pin, Pinned, Play, Priority, Snapshot,
    Stage, Task, Timing, Tint,
};
pub use format::{AlphaBlend, Blend, ColorBlend, Generation};
pub use frame::{Appearance, Bounds, Instance};
pub use model::{
    Canvas, Drawable, DrawableId, Expression, HitArea, IdOrName, LoadOptions, Mask, Model, Motion,
    MotionGroup, Offscreen, Parameter, ParameterGroup, ParameterId, Part, PartId,
};
pub use placement::Placement;
