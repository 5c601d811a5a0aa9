//! VRM scripts and workloads.

mod actions;
mod performer;
mod sections;
mod workload;

pub(crate) use throng_core::vrm::Crowd;

pub(crate) use self::{performer::performer, workload::workload};
