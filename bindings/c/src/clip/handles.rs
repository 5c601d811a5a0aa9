//! What a clip's handle owns, and the way back to it from the clip that an avatar plays.

use std::{
    collections::HashMap,
    hash::{Hash, Hasher},
    sync::{LazyLock, PoisonError, RwLock},
};

use throng_core::{live2d, vrm};

use super::{CLIPS, ThrongClip};
use crate::{
    boundary::{prelude::*, strings::Strings},
    model::Model,
};

type AnyClip = Either<vrm::Clip, live2d::Motion>;

/// The core's clips are equal if they are one and the same, but have no hash.
#[derive(PartialEq, Eq)]
struct Identity(AnyClip);

impl Hash for Identity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        both!(&self.0, clip => (clip.name(), clip.duration().to_bits())).hash(state);
    }
}

/// Only the making and the end of a handle write it.
static HANDLES: LazyLock<RwLock<HashMap<Identity, ThrongClip>>> = LazyLock::new(RwLock::default);

pub(crate) struct Clip {
    pub(crate) of: AnyClip,
    pub(super) belongs_to_model: bool,
    pub(super) strings: Strings,
}

impl ThrongClip {
    /// A handle for the host to destroy.
    pub(super) fn new(of: AnyClip) -> Result<Self> {
        Self::insert(of, false)
    }

    fn insert(of: AnyClip, belongs_to_model: bool) -> Result<Self> {
        let (identity, strings) = (Identity(of.clone()), Strings::default());
        let handle = Self { id: CLIPS.insert(Clip { of, belongs_to_model, strings })? };
        HANDLES.write().unwrap_or_else(PoisonError::into_inner).insert(identity, handle);
        Ok(handle)
    }

    /// Null once the handle has been destroyed.
    pub(crate) fn of_vrm(clip: &vrm::Clip) -> Self {
        Self::find(Either::Vrm(clip.clone()))
    }

    /// Likewise.
    pub(crate) fn of_live2d(motion: &live2d::Motion) -> Self {
        Self::find(Either::Live2d(motion.clone()))
    }

    fn find(clip: AnyClip) -> Self {
        let handles = HANDLES.read().unwrap_or_else(PoisonError::into_inner);
        handles.get(&Identity(clip)).copied().unwrap_or_default()
    }
}

impl Drop for Clip {
    fn drop(&mut self) {
        HANDLES.write().unwrap_or_else(PoisonError::into_inner).remove(&Identity(self.of.clone()));
    }
}

/// The handles of the clips in a model's own files, which end with the model's.
pub(crate) struct OwnClips(pub(super) Vec<ThrongClip>);

impl OwnClips {
    pub(crate) fn of(model: &Model) -> Result<Self> {
        let clips: Vec<_> = match &model.of {
            Either::Vrm(of) => of.core.clips().iter().cloned().map(Either::Vrm).collect(),
            Either::Live2d(of) => of.listed.iter().cloned().map(Either::Live2d).collect(),
        };
        // If one fails, dropping this ends those before it.
        let mut own = Self(Vec::new());
        for clip in clips {
            own.0.push(ThrongClip::insert(clip, true)?);
        }
        Ok(own)
    }
}

impl Drop for OwnClips {
    fn drop(&mut self) {
        for clip in &self.0 {
            // A call that reads a clip never calls the host, so it is soon over.
            while CLIPS.remove(clip.id).is_err_and(|failure| failure.status == ThrongStatus::BUSY) {
                std::thread::yield_now();
            }
        }
    }
}
