//! The handle to an animation.

use std::{fmt, path::Path, sync::Arc};

use super::{
    format::{LoadOptions, Motion},
    rig::{BakedClip, humanoid_clips},
};
use crate::{
    LoadError, ModelId, Source, Warning,
    load::{Input, Wanted},
};

/// An immutable animation. Cheap to clone; clones are equal, and a second load is not.
///
/// One that is loaded here fits any model: a `.vrma` file, or a glTF file whose skeleton has Mixamo's
/// names. One from [`Model::clips`](super::Model::clips) fits only that model.
#[derive(Clone)]
pub struct Clip(Arc<Shared>);

struct Shared {
    baked: BakedClip,
    owner: Option<ModelId>,
    warnings: Arc<[Warning]>,
}

impl Clip {
    /// Loads a file's first animation. Here and below, one without a track does not count.
    ///
    /// # Errors
    /// If the file is unreadable, holds no humanoid animation, or is over a limit.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::open_with(path, &LoadOptions::default())
    }

    /// As [`open`](Self::open), with options.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        Self::load_first(Input::File(path.as_ref()), options)
    }

    /// Loads the first animation in a file's bytes. `name` is what errors call it.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self, LoadError> {
        Self::load_first(Input::Bytes { name, bytes }, options)
    }

    /// Loads the first animation of the file at `path` in a source.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_source(
        source: &dyn Source,
        path: &str,
        options: &LoadOptions,
    ) -> Result<Self, LoadError> {
        Self::load_first(Input::Source { source, path }, options)
    }

    /// Loads every animation of a file. There is at least one.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_all(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Vec<Self>, LoadError> {
        Self::load(Input::File(path.as_ref()), usize::MAX, options)
    }

    /// The same from a file's bytes. `name` is what errors call it.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn all_from_bytes(
        name: &str,
        bytes: &[u8],
        options: &LoadOptions,
    ) -> Result<Vec<Self>, LoadError> {
        Self::load(Input::Bytes { name, bytes }, usize::MAX, options)
    }

    /// The same from the file at `path` in a source.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn all_from_source(
        source: &dyn Source,
        path: &str,
        options: &LoadOptions,
    ) -> Result<Vec<Self>, LoadError> {
        Self::load(Input::Source { source, path }, usize::MAX, options)
    }

    fn load_first(input: Input<'_>, options: &LoadOptions) -> Result<Self, LoadError> {
        Ok(Self::load(input, 1, options)?.swap_remove(0))
    }

    fn load(input: Input<'_>, count: usize, options: &LoadOptions) -> Result<Vec<Self>, LoadError> {
        let (clips, warnings) = options.read(input, Wanted::Clip, |gltf, report| {
            humanoid_clips(&Motion::read(gltf, report)?, count, &gltf.data.budget, report)
        })?;
        let warnings: Arc<[Warning]> = warnings.into();
        Ok(clips
            .into_iter()
            .map(|baked| Self(Arc::new(Shared { baked, owner: None, warnings: warnings.clone() })))
            .collect())
    }

    pub(super) fn of_model(baked: BakedClip, model: ModelId) -> Self {
        Self(Arc::new(Shared { baked, owner: Some(model), warnings: Arc::default() }))
    }

    /// Its name in the file, which may be empty.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0.baked.name
    }

    /// The time of its last key, in seconds.
    #[must_use]
    pub fn duration(&self) -> f32 {
        self.0.baked.keys.duration()
    }

    /// The repairs that loading made.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    #[inline]
    pub(super) fn baked(&self) -> &BakedClip {
        &self.0.baked
    }

    /// The only model that it fits, if there is one.
    #[inline]
    pub(super) fn owner(&self) -> Option<ModelId> {
        self.0.owner
    }
}

impl PartialEq for Clip {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Clip {}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Clip({:?}, {} s)", self.name(), self.duration())
    }
}
