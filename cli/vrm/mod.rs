//! Scripts and workloads of this family.

use anyhow::{Result, bail};
use throng_core::SimdLevel;

use crate::{
    script::{Performer, Script},
    workload::{Setup, Workload},
};

pub(crate) struct Crowd;

pub(crate) fn performer(_: &Script, _: usize, _: SimdLevel) -> Result<Box<dyn Performer>> {
    bail!("vrm is not built yet")
}

pub(crate) fn workload(_: Setup) -> Result<Box<dyn Workload>> {
    bail!("vrm is not built yet")
}
