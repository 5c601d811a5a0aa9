//! Live2D workloads.

mod workload;

pub(crate) use workload::workload;
