//! What both families draw with.

use std::{collections::HashMap, sync::Arc};

use throng_core::ModelId;

use crate::{
    Options, TargetDesc,
    error::Result,
    gpu::{Gpu, Retired, Samplers},
    plan::DrawList,
    ring::Ring,
    upload::Uploads,
};

/// The models of one family that the device has, or is being given.
pub(crate) type Models<M> = HashMap<ModelId, M>;

pub(crate) struct Shared {
    pub(crate) gpu: Arc<Gpu>,
    pub(crate) targets: Vec<TargetDesc>,
    pub(crate) samplers: Samplers,
    pub(crate) uploads: Uploads,
    pub(crate) retired: Retired,
    pub(crate) ring: Ring,
    pub(crate) list: DrawList,
}

impl Shared {
    pub(crate) fn new(gpu: Arc<Gpu>, options: &Options) -> Result<Self> {
        Ok(Self {
            targets: Vec::new(),
            samplers: Samplers::default(),
            uploads: Uploads::new(&gpu, options),
            retired: Retired::default(),
            ring: Ring::new(&gpu, options)?,
            list: DrawList::for_device(&gpu),
            gpu,
        })
    }
}
