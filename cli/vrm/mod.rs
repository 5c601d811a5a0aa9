//! VRM workloads.

mod workload;

pub(crate) use workload::workload;
