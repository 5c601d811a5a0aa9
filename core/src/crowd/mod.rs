//! What the crowds of both families share: storage, handles and the split of a frame into tasks.

mod arena;
mod roster;
mod tasks;

pub(crate) use arena::{Arena, Column, ColumnRun, Run, arena};
pub use roster::AvatarId;
pub(crate) use roster::{Group, Roster};
pub(crate) use tasks::{Workers, Workload};
