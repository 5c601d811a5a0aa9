//! `throng._native`, the extension module behind the Python package.
//!
//! It holds the classes that have behaviour. Plain data and the exceptions are Python classes, which
//! it imports when it first needs them. Doc comments on classes and methods are their docstrings.
#![allow(clippy::unit_arg, reason = "`Ok(avatar.stop())` keeps a forwarding closure to one line")]

mod arrays;
mod convert;
mod crowd;
mod error;
mod live2d;
mod load;
mod media;
mod pool;
mod render;
mod samples;
mod shared;
mod source;
mod vrm;

use pyo3::prelude::*;
use throng_core::SimdLevel;

/// The instruction sets of this CPU, best first, by the names that `Crowd(simd=...)` takes.
#[pyfunction]
fn simd_levels() -> Vec<&'static str> {
    SimdLevel::available().map(SimdLevel::name).collect()
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        crowd::{BaseAvatar, BaseBatch, BaseCrowd, Snapshot},
        live2d::live2d,
        load::family_of,
        media::{Audio, Image},
        pool::{set_thread_count, thread_count},
        render::{Camera, Renderer},
        samples::samples,
        simd_levels,
        vrm::vrm,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        // `import` looks for a submodule here, since this module is no package.
        let loaded = module.py().import("sys")?.getattr("modules")?;
        for name in ["live2d", "samples", "vrm"] {
            loaded.set_item(format!("throng._native.{name}"), module.getattr(name)?)?;
        }
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
