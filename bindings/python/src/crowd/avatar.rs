//! The handle of an avatar of either family.

use std::sync::Arc;

use pyo3::{PyTraverseError, PyVisit, prelude::*};
use throng_core::{AvatarId, Error, live2d, vrm};

use super::{AnyModel, BaseCrowd, Either, SharedState, either};
use crate::{
    convert::{Object, hash_of},
    error::Result,
    media::Audio,
};

#[derive(Clone)]
pub(crate) struct Handle {
    pub(crate) state: SharedState,
    pub(crate) id: AvatarId,
}

impl Handle {
    /// The id alone does not tell: a crowd that restores another's snapshot has the same ids.
    #[inline]
    pub(crate) fn id_in(&self, crowd: &SharedState) -> Result<AvatarId> {
        Ok(Arc::ptr_eq(&self.state, crowd).then_some(self.id).ok_or(Error::StaleAvatar)?)
    }
}

/// What the avatars of both families share.
#[pyclass(module = "throng._native", frozen, subclass)]
pub(crate) struct BaseAvatar {
    pub(crate) crowd: Py<BaseCrowd>,
    pub(crate) handle: Handle,
}

type AnyAvatar<'a> = Either<vrm::Avatar<'a>, live2d::Avatar<'a>>;
type AnyAvatarMut<'a> = Either<vrm::AvatarMut<'a>, live2d::AvatarMut<'a>>;

impl BaseAvatar {
    fn read<R: Send>(&self, read: impl FnOnce(AnyAvatar<'_>) -> R + Send) -> Result<R> {
        let Handle { state, id } = &self.handle;
        state.with(|state| {
            Ok(read(match &state.crowd {
                Either::Vrm(crowd) => Either::Vrm(crowd.avatar(*id)?),
                Either::Live2d(crowd) => Either::Live2d(crowd.avatar(*id)?),
            }))
        })
    }

    fn control(&self, control: impl FnOnce(AnyAvatarMut<'_>) -> Result<()> + Send) -> Result<()> {
        let Handle { state, id } = &self.handle;
        state.with(|state| {
            control(match &mut state.crowd {
                Either::Vrm(crowd) => Either::Vrm(crowd.avatar_mut(*id)?),
                Either::Live2d(crowd) => Either::Live2d(crowd.avatar_mut(*id)?),
            })
        })
    }

    /// The same for a change that cannot fail.
    fn change(&self, change: impl FnOnce(AnyAvatarMut<'_>) + Send) -> Result<()> {
        self.control(|avatar| Ok(change(avatar)))
    }
}

#[pymethods]
impl BaseAvatar {
    fn __eq__(&self, other: &Self) -> bool {
        self.handle.id == other.handle.id && Arc::ptr_eq(&self.handle.state, &other.handle.state)
    }

    fn __hash__(&self) -> u64 {
        hash_of(self.handle.id)
    }

    fn __repr__(slf: &Bound<'_, Self>) -> Result<String> {
        let (class, tag) = (slf.get_type().fully_qualified_name()?, slf.get().__hash__() as u16);
        let is_gone = slf.get().read(|_| ()).is_err();
        Ok(format!("<{class} {tag:04x}{}>", if is_gone { ", despawned" } else { "" }))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.crowd)
    }

    /// The crowd that it is in.
    #[getter]
    fn crowd<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.crowd.bind(py).clone().into_any()
    }

    /// Its model.
    #[getter]
    fn model<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        self.read(|avatar| either!(avatar, avatar => AnyModel::from(avatar.model())))?
            .into_object(py)
    }

    /// Whether it is drawn: it is not hidden, and does not sleep.
    #[getter]
    fn is_visible(&self) -> Result<bool> {
        self.read(|avatar| either!(avatar, avatar => avatar.is_visible()))
    }

    /// Whether a recording still moves its mouth.
    #[getter]
    fn is_speaking(&self) -> Result<bool> {
        self.read(|avatar| either!(avatar, avatar => avatar.is_speaking()))
    }

    /// The updates from one simulation of it to the next. None while it sleeps, and before the first.
    #[getter]
    fn update_interval(&self) -> Result<Option<u32>> {
        self.read(|avatar| either!(avatar, avatar => avatar.update_interval()))
    }

    /// A number of your own, such as an index into your arrays. It is 0 at first.
    #[getter]
    fn user_data(&self) -> Result<u64> {
        self.read(|avatar| either!(avatar, avatar => avatar.user_data()))
    }

    /// Sets that number, which is not negative and has 64 bits.
    fn set_user_data(&self, user_data: u64) -> Result<()> {
        self.change(|avatar| either!(avatar, mut avatar => avatar.set_user_data(user_data)))
    }

    /// Shows or hides it. With detail on, a hidden avatar sleeps unless it has an importance of its own.
    fn set_visible(&self, visible: bool) -> Result<()> {
        self.change(|avatar| either!(avatar, mut avatar => avatar.set_visible(visible)))
    }

    /// Sets the height in pixels that it counts as while detail is on. With None the viewpoints decide.
    ///
    /// At 0 it sleeps. At infinity it loses nothing, even to a budget.
    fn set_importance(&self, importance: Option<f32>) -> Result<()> {
        self.control(|avatar| Ok(either!(avatar, mut avatar => avatar.set_importance(importance))?))
    }

    /// Seeds its blinks and random choices. All avatars start alike, so give each a seed of its own.
    fn set_seed(&self, seed: u64) -> Result<()> {
        self.change(|avatar| either!(avatar, mut avatar => avatar.set_seed(seed)))
    }

    /// Makes it blink by itself, or not. At first a Live2D avatar does, and a VRM avatar does not.
    fn set_auto_blink(&self, enabled: bool) -> Result<()> {
        self.change(|avatar| either!(avatar, mut avatar => avatar.set_auto_blink(enabled)))
    }

    /// Moves its mouth to a recording, by `gain` times the loudness over the recording's peak.
    #[pyo3(signature = (audio, gain=3.0))]
    fn speak(&self, audio: &Audio, gain: f32) -> Result<()> {
        self.control(|avatar| Ok(either!(avatar, mut avatar => avatar.speak(&audio.0, gain))?))
    }

    /// Leaves its mouth to animations and expressions again.
    fn stop_speaking(&self) -> Result<()> {
        self.change(|avatar| either!(avatar, mut avatar => avatar.stop_speaking()))
    }

    /// Drops all that it plays, at once and with no event.
    fn stop(&self) -> Result<()> {
        self.change(|avatar| either!(avatar, mut avatar => avatar.stop()))
    }

    /// Drops all its expressions at once.
    fn reset_expressions(&self) -> Result<()> {
        self.change(|avatar| either!(avatar, mut avatar => avatar.reset_expressions()))
    }

    /// VRM: returns the bones and nodes that you have set to rest. Live2D: shows each pose group's first part.
    fn reset_pose(&self) -> Result<()> {
        self.change(|avatar| either!(avatar, mut avatar => avatar.reset_pose()))
    }
}
