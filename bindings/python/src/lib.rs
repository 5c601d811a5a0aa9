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
mod shared;
mod source;
mod vrm;

use std::collections::BTreeMap;

use pyo3::prelude::*;
use throng_core::SimdLevel;

/// The instruction sets of this CPU, best first, by the names that `Crowd(simd=...)` takes.
#[pyfunction]
fn simd_levels() -> Vec<&'static str> {
    SimdLevel::available().map(SimdLevel::name).collect()
}

/// The files of `throng.samples`.
#[pyfunction]
fn sample_files() -> BTreeMap<String, Vec<u8>> {
    use throng_samples::{live2d, voice, vrm};
    let single =
        [("avatar.vrm", vrm::avatar()), ("walk.vrma", vrm::walk()), ("voice.wav", voice())];
    let mut files = BTreeMap::from(single.map(|(path, bytes)| (path.to_owned(), bytes)));
    for (folder, model) in [("cubism2", live2d::avatar_cubism2()), ("cubism3", live2d::avatar())] {
        files.extend(model.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)));
    }
    files
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        crowd::{BaseAvatar, BaseCrowd, Snapshot},
        live2d::live2d,
        load::family_of,
        media::{Audio, Image},
        pool::{set_thread_count, thread_count},
        render::{Camera, Renderer},
        sample_files, simd_levels,
        vrm::vrm,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        // `import` looks for a submodule here, since this module is no package.
        let loaded = module.py().import("sys")?.getattr("modules")?;
        for family in ["live2d", "vrm"] {
            loaded.set_item(format!("throng._native.{family}"), module.getattr(family)?)?;
        }
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
