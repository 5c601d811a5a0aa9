//! The classes of `throng.vrm`.

mod arguments;
mod avatar;
mod batch;
mod clip;
mod crowd;
mod document;
mod model;
mod records;

use pyo3::prelude::*;

pub(crate) use self::{avatar::Avatar, batch::Batch, crowd::Crowd, model::Model};

#[pymodule(submodule, module = "throng._native")]
pub(crate) mod vrm {
    #[pymodule_export]
    use super::{
        Avatar, Batch, Crowd, Model,
        clip::Clip,
        model::{bone_parents, preview},
    };
}
