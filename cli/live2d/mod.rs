//! Live2D scripts and workloads.

mod performer;
mod sections;
mod workload;

pub(crate) use performer::performer;
pub(crate) use throng_core::live2d::Crowd;
pub(crate) use workload::workload;
