//! What the crowds of both families share: storage, handles, detail levels and a frame's tasks.

mod arena;
mod detail;
mod roster;
mod share;
mod tasks;

pub(crate) use arena::{Arena, Column, ColumnRun, Run, arena, make_room};
pub use detail::{Detail, Thresholds, Viewpoint};
pub(crate) use detail::{Key, Pace, Presence, Turn};
pub use roster::AvatarId;
pub(crate) use roster::{Group, Roster, Workload};
pub(crate) use share::Share;
pub(crate) use tasks::Workers;
