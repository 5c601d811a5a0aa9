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

pub(crate) use self::{avatar::Avatar, crowd::Crowd, model::Model};

#[pymodule(submodule, module = "throng._native")]
pub(crate) mod vrm {
    #[pymodule_export]
    use super::{
        Avatar, Crowd, Model,
        batch::Batch,
        clip::Clip,
        model::{bone_parents, preview},
    };
}
