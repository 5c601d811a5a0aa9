//! The classes of `throng.live2d`.

mod animation;
mod arguments;
mod avatar;
mod batch;
mod crowd;
mod model;
mod records;

use pyo3::prelude::*;

pub(crate) use self::{animation::Motion, avatar::Avatar, model::Model};

#[pymodule(submodule, module = "throng._native")]
pub(crate) mod live2d {
    #[pymodule_export]
    use super::{
        Avatar, Model, Motion, animation::Expression, avatar::Pin, batch::Batch, crowd::Crowd,
        model::check_moc,
    };
}
