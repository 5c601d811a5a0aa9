//! Crowds of Live2D avatars, from Cubism 2 to 5.3, with one evaluator for all generations.
//!
//! Positions are in *model units*, with x to the right and y up, until a [`Placement`] takes them
//! to the *scene*.

mod blend;
mod crowd;
mod format;
mod frame;
mod kernels;
mod model;
mod placement;
mod rig;

pub use blend::{AlphaBlend, Blend, ColorBlend};
pub use crowd::{
    Avatar, AvatarMut, Batch, Crowd, Event, EventKind, Pin, Pinned, Play, Priority, Stage, Timing,
    Tint,
};
pub use format::Generation;
pub use frame::{Appearance, Bounds, Instance};
pub use model::{
    Canvas, Drawable, DrawableId, Expression, HitArea, Key, LoadOptions, Mask, Model, Motion,
    MotionGroup, Offscreen, Parameter, ParameterGroup, ParameterId, Part, PartId,
};
pub use placement::Placement;
