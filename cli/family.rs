//! The one place that tells VRM from Live2D.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::Result;
use throng_core::SimdLevel;

use crate::{
    live2d,
    script::{Performer, Script},
    vrm,
    workload::{Setup, Workload},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Vrm,
    Live2d,
}

impl Family {
    pub(crate) const ALL: [Self; 2] = [Self::Vrm, Self::Live2d];

    /// Goes by a file's first bytes, then by its name. That family's loader says what is wrong with it.
    fn of(path: &Path) -> Self {
        let mut magic = [0; 4];
        let is_glb = path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
            && magic == *b"glTF";
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let named_gltf = ["vrm", "vrma", "glb", "gltf"].iter().any(|name| extension == *name);
        if is_glb || named_gltf { Self::Vrm } else { Self::Live2d }
    }
}

/// A model on the command line.
#[derive(Clone)]
pub(crate) enum ModelName {
    /// `sample:vrm` or `sample:live2d`.
    Sample(Family),
    File(PathBuf),
}

impl ModelName {
    pub(crate) fn new(argument: &Path) -> Self {
        match argument.to_str() {
            Some("sample:vrm") => Self::Sample(Family::Vrm),
            Some("sample:live2d") => Self::Sample(Family::Live2d),
            _ => Self::File(argument.to_owned()),
        }
    }

    pub(crate) fn family(&self) -> Family {
        match self {
            Self::Sample(family) => *family,
            Self::File(path) => Family::of(path),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum AnyCrowd<'a> {
    Vrm(&'a vrm::Crowd),
    Live2d(&'a live2d::Crowd),
}

/// The script's avatar, in the middle of a crowd of `size`.
pub(crate) fn performer(
    script: &Script,
    size: usize,
    simd: SimdLevel,
) -> Result<Box<dyn Performer>> {
    match Family::of(&script.model()) {
        Family::Vrm => vrm::performer(script, size, simd),
        Family::Live2d => live2d::performer(script, size, simd),
    }
}

/// Loads each of the setup's models once. They all belong to `family`.
pub(crate) fn workload(family: Family, setup: Setup) -> Result<Box<dyn Workload>> {
    match family {
        Family::Vrm => vrm::workload(setup),
        Family::Live2d => live2d::workload(setup),
    }
}
