//! Models and animations, as the command line names them.

use std::{
    fmt,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::Args;
use throng_core::{Family, Limits, MemorySource, Root, live2d, vrm};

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

#[derive(Args)]
pub(crate) struct CrowdOptions {
    /// Model files, folders or zips, or sample:vrm and sample:live2d; the avatars take turns among them
    #[arg(value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// How many avatars [default: 100; for view, one of each model that is named, or else 12 on a
    /// software driver]
    #[arg(long, value_name = "N")]
    instances: Option<NonZeroUsize>,
    /// A .vrma or .glb clip for the VRM avatars, or a motion for the Live2D ones
    #[arg(long, value_name = "FILE")]
    animation: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) root: RootOption,
}

impl CrowdOptions {
    /// The models that were named, or else both samples.
    pub(crate) fn models(&self) -> Vec<ModelName> {
        match self.models.as_slice() {
            [] => FAMILIES.map(ModelName::Sample).into(),
            models => models.iter().map(|path| ModelName::new(path, &self.root)).collect(),
        }
    }

    pub(crate) fn instances(&self) -> usize {
        self.instances.map_or(100, NonZeroUsize::get)
    }

    /// As [`instances`](Self::instances), but by default one of each model that is named, or else a
    /// crowd that the driver keeps lively.
    pub(crate) fn instances_to_view(&self, is_software: bool) -> usize {
        match (self.instances, self.models.len()) {
            (None, 0) if is_software => 12,
            (None, named @ 1..) => named,
            _ => self.instances(),
        }
    }

    /// The animation that was named, and which of the models' families plays it.
    pub(crate) fn animation(&self, families: &[Family]) -> Result<Option<(&Path, Family)>> {
        let Some(path) = &self.animation else { return Ok(None) };
        self.root.get().check(path)?;
        // With one family, its own loader says best what is wrong with a file.
        let is_mixed = families.iter().any(|&family| family != families[0]);
        let family =
            if is_mixed { ModelName::new(path, &self.root).family()? } else { families[0] };
        Ok(Some((path, family)))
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

    /// Where its file is, by the same name however that was given. None for a sample.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        let Self::File(path, _) = self else { return None };
        Some(path.canonicalize().unwrap_or_else(|_| path.clone()))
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

impl fmt::Display for ModelName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sample(Family::Vrm) => f.write_str("sample:vrm"),
            Self::Sample(Family::Live2d) => f.write_str("sample:live2d"),
            Self::File(path, _) => f.write_str(&short_name(path)),
        }
    }
}

/// A file's name without its folder.
pub(crate) fn short_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub(crate) fn open_clip(path: &Path, root: &Root) -> Result<vrm::Clip> {
    let mut options = vrm::LoadOptions::default();
    options.root = root.clone();
    Ok(vrm::Clip::open_with(path, &options)?)
}

pub(crate) fn sample_clip(name: &str, write: fn() -> Vec<u8>) -> Result<vrm::Clip> {
    Ok(vrm::Clip::from_bytes(name, &write(), &vrm::LoadOptions::default())?)
}

/// The motions that a model lists, with those of the group called idle first.
pub(crate) fn listed_motions(model: &live2d::Model) -> impl Iterator<Item = &live2d::Motion> {
    let mut groups: Vec<_> = model.motion_groups().iter().collect();
    groups.sort_by_key(|group| !group.name.eq_ignore_ascii_case("idle"));
    groups.into_iter().flat_map(|group| group.motions.iter().flatten())
}
