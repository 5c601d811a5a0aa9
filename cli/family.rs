//! Models as the command line names them, and the one place that tells VRM from Live2D.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
pub(crate) use throng_core::Family;
use throng_core::{Limits, MemorySource, Root, live2d, vrm};

pub(crate) use crate::script::AnyCrowd;
use crate::workload::{Setup, Workload};

pub(crate) const FAMILIES: [Family; 2] = [Family::Vrm, Family::Live2d];

#[derive(Args)]
pub(crate) struct RootOption {
    /// Read no model, animation or sound outside this folder. Give it for files from strangers
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
}

impl RootOption {
    pub(crate) fn get(&self) -> Root {
        self.root.clone().map_or(Root::Anywhere, Root::At)
    }
}

/// A model on the command line.
#[derive(Clone)]
pub(crate) enum ModelName {
    /// `sample:vrm` or `sample:live2d`.
    Sample(Family),
    File(PathBuf, Root),
}

impl ModelName {
    pub(crate) fn new(argument: &Path, root: &RootOption) -> Self {
        match argument.to_str() {
            Some("sample:vrm") => Self::Sample(Family::Vrm),
            Some("sample:live2d") => Self::Sample(Family::Live2d),
            _ => Self::File(argument.to_owned(), root.get()),
        }
    }

    pub(crate) fn family(&self) -> Result<Family> {
        Ok(match self {
            Self::Sample(family) => *family,
            Self::File(path, root) => Family::of(path, root, &Limits::default())?,
        })
    }

    pub(crate) fn load_vrm(&self, mut options: vrm::LoadOptions) -> Result<vrm::Model> {
        Ok(match self {
            Self::Sample(_) => {
                vrm::Model::from_bytes("sample:vrm", &throng_samples::vrm::avatar(), &options)?
            }
            Self::File(path, root) => {
                options.root = root.clone();
                vrm::Model::open_with(path, &options)?
            }
        })
    }

    pub(crate) fn load_live2d(&self, mut options: live2d::LoadOptions) -> Result<live2d::Model> {
        Ok(match self {
            Self::Sample(_) => {
                let files: MemorySource = throng_samples::live2d::avatar().into_iter().collect();
                live2d::Model::from_source(&files, throng_samples::live2d::SETTINGS, &options)?
            }
            Self::File(path, root) => {
                options.root = root.clone();
                live2d::Model::open_with(path, &options)?
            }
        })
    }
}

/// Loads each of the setup's models once. They all belong to `family`.
pub(crate) fn workload(family: Family, setup: Setup) -> Result<Box<dyn Workload>> {
    match family {
        Family::Vrm => crate::vrm::workload(setup),
        Family::Live2d => crate::live2d::workload(setup),
    }
}
