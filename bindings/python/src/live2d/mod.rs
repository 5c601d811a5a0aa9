//! The classes of `throng.live2d`.

mod animation;
mod arguments;
mod avatar;
mod batch;
mod crowd;
mod model;
mod pin;
mod records;

use pyo3::prelude::*;

pub(crate) use self::{animation::Motion, avatar::Avatar, batch::Batch, model::Model};

#[pymodule(submodule, module = "throng._native")]
pub(crate) mod live2d {
    #[pymodule_export]
    use super::{
        Avatar, Batch, Model, Motion, animation::Expression, crowd::Crowd, model::check_moc,
        pin::Pin,
    };
}
