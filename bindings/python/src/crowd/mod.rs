//! What the crowds and the avatars of both families have in common, as base classes.

mod avatar;
mod batch;
mod bulk;
mod events;
mod family;
mod model;
mod snapshot;
mod state;

use std::{collections::HashSet, sync::Arc, time::Duration};

use pyo3::{
    PyTraverseError, PyVisit,
    prelude::*,
    types::{PyDict, PyIterator, PyList},
};
use throng_core::{AvatarId, Detail, Family, SimdLevel, Viewpoint, live2d, vrm};

use self::events::{LIVE2D_KINDS, Queue, VRM_KINDS};
pub(crate) use self::{
    avatar::{BaseAvatar, Handle},
    batch::BaseBatch,
    bulk::{Cast, ids_in},
    events::deliver,
    family::{Either, either},
    model::AnyModel,
    snapshot::Snapshot,
    state::{SharedState, State},
};
use crate::{
    arrays::{flags, scalars},
    convert::{Object, expected, record, word},
    error::{Failure, Result},
    render::Camera,
    shared::Shared,
};

/// What the crowds of both families share.
#[pyclass(module = "throng._native", frozen, subclass, weakref)]
pub(crate) struct BaseCrowd {
    pub(crate) state: SharedState,
    family: Family,
    /// By the kind of event.
    callbacks: Py<PyDict>,
}

impl BaseCrowd {
    pub(crate) fn new(py: Python<'_>, family: Family, simd: Option<&str>) -> Result<Self> {
        let simd = simd.map_or(Ok(SimdLevel::default()), str::parse).map_err(Failure::invalid)?;
        let crowd = match family {
            Family::Vrm => Either::Vrm(vrm::Crowd::with_simd(simd)),
            Family::Live2d => Either::Live2d(live2d::Crowd::with_simd(simd)),
        };
        let state = Arc::new(Shared::new(State {
            crowd,
            events: Queue::default(),
            delivering: HashSet::new(),
        }));
        Ok(Self { state, family, callbacks: PyDict::new(py).unbind() })
    }

    /// An object of its family's `Avatar` class.
    pub(crate) fn avatar<'py>(crowd: &Bound<'py, Self>, id: AvatarId) -> Result<Object<'py>> {
        let (py, handle) = (crowd.py(), Handle { state: crowd.get().state.clone(), id });
        let base = BaseAvatar { crowd: crowd.clone().unbind(), handle: handle.clone() };
        let base = PyClassInitializer::from(base);
        Ok(match crowd.get().family {
            Family::Vrm => {
                Bound::new(py, base.add_subclass(crate::vrm::Avatar(handle)))?.into_any()
            }
            Family::Live2d => {
                Bound::new(py, base.add_subclass(crate::live2d::Avatar(handle)))?.into_any()
            }
        })
    }

    pub(crate) fn avatars<'py>(
        crowd: &Bound<'py, Self>,
        ids: &[AvatarId],
    ) -> Result<Vec<Object<'py>>> {
        ids.iter().map(|&id| Self::avatar(crowd, id)).collect()
    }

    fn set_events_aside(&self, py: Python<'_>) -> Result<()> {
        let claimed: Vec<String> = self.callbacks.bind(py).keys().extract()?;
        self.state.with(|state| Ok(state.set_events_aside(&claimed)))
    }

    /// Lets time pass, on the pool and without the GIL, and then calls the callbacks.
    pub(crate) fn advance(
        crowd: &Bound<'_, Self>,
        work: impl FnOnce(&mut State) -> Result<()> + Send,
    ) -> Result<()> {
        crowd.get().state.without_gil(|state| state.in_parallel(work))?;
        deliver(crowd)
    }
}

#[pymethods]
impl BaseCrowd {
    fn __len__(&self) -> Result<usize> {
        self.state.with(|state| Ok(state.len()))
    }

    fn __contains__(&self, avatar: Object<'_>) -> Result<bool> {
        let id =
            avatar.cast::<BaseAvatar>().ok().and_then(|a| a.get().handle.id_in(&self.state).ok());
        self.state.with(|state| Ok(id.is_some_and(|id| state.contains(id))))
    }

    fn __iter__<'py>(slf: &Bound<'py, Self>) -> Result<Bound<'py, PyIterator>> {
        let ids = slf.get().state.with(|state| Ok(state.ids()))?;
        Ok(PyList::new(slf.py(), Self::avatars(slf, &ids)?)?.try_iter()?)
    }

    fn __repr__(slf: &Bound<'_, Self>) -> Result<String> {
        let (class, len) = (slf.get_type().fully_qualified_name()?, slf.get().__len__()?);
        Ok(format!("<{class} of {len} avatars>"))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.callbacks)
    }

    /// The instruction set that it uses.
    #[getter]
    fn simd(&self) -> Result<&'static str> {
        self.state.with(|state| Ok(either!(&state.crowd, crowd => crowd.simd().name())))
    }

    /// Removes an avatar, with its undelivered events. The last one of its batch takes its row.
    fn despawn(&self, avatar: &BaseAvatar) -> Result<()> {
        let id = avatar.handle.id_in(&self.state)?;
        self.state.with(|state| Ok(either!(&mut state.crowd, crowd => crowd.despawn(id))?))
    }

    /// Makes room for that many more avatars of a model, so that no spawn has to move the others.
    fn reserve(&self, model: AnyModel, more: usize) -> Result<()> {
        self.state.without_gil(|state| state.reserve(&model, more))
    }

    /// The outputs, in one batch for each model.
    fn batches<'py>(slf: &Bound<'py, Self>) -> Result<Vec<Object<'py>>> {
        let models: Vec<AnyModel> = slf.get().state.with(|state| {
            Ok(either!(&state.crowd, crowd => crowd.batches().map(|it| it.model().into()).collect()))
        })?;
        models.into_iter().map(|model| BaseBatch::object(slf, model)).collect()
    }

    /// Frees the room that no avatar takes.
    fn shrink_to_fit(&self) -> Result<()> {
        self.state.without_gil(|state| Ok(either!(&mut state.crowd, c => c.shrink_to_fit())))
    }

    /// Advances every avatar by `dt` seconds, and then calls the callbacks. It releases the GIL.
    fn update(slf: &Bound<'_, Self>, dt: f32) -> Result<()> {
        slf.get().state.without_gil(|state| state.update(dt))?;
        deliver(slf)
    }

    /// Has `callback(event)` called for each `Event` of a kind from now on, or with None no longer.
    ///
    /// Callbacks run at the end of the call that let time pass, on its thread, and may use the crowd.
    /// If one raises an exception, the other events are still delivered, and then that call raises it.
    /// Any further exception goes to `sys.unraisablehook`.
    fn set_callback(&self, py: Python<'_>, kind: &str, callback: Option<Object<'_>>) -> Result<()> {
        let kinds = if self.family == Family::Vrm { &VRM_KINDS[..] } else { &LIVE2D_KINDS };
        word("kind of event", kind, &kinds.iter().map(|&kind| (kind, ())).collect::<Vec<_>>())?;
        self.set_events_aside(py)?;
        let callbacks = self.callbacks.bind(py);
        match callback {
            Some(callback) if callback.is_callable() => callbacks.set_item(kind, callback)?,
            Some(other) => return Err(expected("a function or None", &other)),
            None => drop(callbacks.call_method1("pop", (kind, py.None()))?),
        }
        Ok(())
    }

    /// Takes the events that have no callback, each avatar's in order.
    ///
    /// Call it after each update: the oldest are dropped once there are dozens for each avatar.
    fn drain_events<'py>(slf: &Bound<'py, Self>) -> Result<Vec<Object<'py>>> {
        slf.get().set_events_aside(slf.py())?;
        let events = slf.get().state.with(|state| Ok(state.take_unclaimed_events()))?;
        events.into_iter().map(|event| event.into_object(slf)).collect()
    }

    /// `Avatar.set_visible` for each of `avatars`.
    fn set_visibilities(&self, avatars: Object<'_>, visible: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.state, &avatars)?;
        let visible = flags("visible", &visible, avatars.len())?;
        self.state.with(|state| {
            Ok(either!(&mut state.crowd, crowd => crowd.set_visibilities(&avatars, &visible))?)
        })
    }

    /// `Avatar.set_importance` for each of `avatars`. NaN stands for None.
    fn set_importances(&self, avatars: Object<'_>, importances: Object<'_>) -> Result<()> {
        let avatars = ids_in(&self.state, &avatars)?;
        let values = scalars("importances", &importances, avatars.len())?.into_iter();
        let values: Vec<_> = values.map(|value| (!value.is_nan()).then_some(value)).collect();
        self.state.with(|state| {
            Ok(either!(&mut state.crowd, crowd => crowd.set_importances(&avatars, &values))?)
        })
    }

    /// Lets avatars lose detail by their importance: their height in pixels in any viewpoint.
    ///
    /// The arguments change the importances below which an avatar is no longer simulated in every frame
    /// (`full_rate`), its outputs no longer change in every frame (`smooth`), and it loses its
    /// `collisions`, its `springs` and its `face`. One that is hidden or unseen sleeps.
    #[pyo3(signature = (*, full_rate=None, smooth=None, collisions=None, springs=None, face=None))]
    fn enable_detail(
        &self,
        full_rate: Option<f32>,
        smooth: Option<f32>,
        collisions: Option<f32>,
        springs: Option<f32>,
        face: Option<f32>,
    ) -> Result<()> {
        self.state.with(|state| {
            let was_off = state.detail().is_none();
            let detail = either!(&mut state.crowd, crowd => crowd.enable_detail());
            let mut thresholds = detail.thresholds();
            thresholds.full_rate = full_rate.unwrap_or(thresholds.full_rate);
            thresholds.smooth = smooth.unwrap_or(thresholds.smooth);
            thresholds.collisions = collisions.unwrap_or(thresholds.collisions);
            thresholds.springs = springs.unwrap_or(thresholds.springs);
            thresholds.face = face.unwrap_or(thresholds.face);
            let outcome = detail.set_thresholds(thresholds);
            if outcome.is_err() && was_off {
                either!(&mut state.crowd, crowd => crowd.disable_detail());
            }
            Ok(outcome?)
        })
    }

    /// Simulates every avatar in full again, and forgets the thresholds, the viewpoints and the budget.
    fn disable_detail(&self) -> Result<()> {
        self.state.with(|state| Ok(either!(&mut state.crowd, crowd => crowd.disable_detail())))
    }

    /// Where avatars lose detail, or None while that is off.
    #[getter]
    fn thresholds<'py>(&self, py: Python<'py>) -> Result<Option<Object<'py>>> {
        let found = self.state.with(|state| Ok(state.detail().map(Detail::thresholds)))?;
        let Some(at) = found else { return Ok(None) };
        record!(
            py,
            "throng",
            Thresholds(at.full_rate, at.smooth, at.collisions, at.springs, at.face)
        )
        .map(Some)
    }

    /// Sets every view that detail is judged by, as pairs of a camera and its picture's height in pixels.
    fn set_viewpoints(&self, viewpoints: Object<'_>) -> Result<()> {
        let viewpoints = viewpoints.try_iter()?.map(|pair| {
            let (camera, height): (Bound<Camera>, f32) = pair?.extract()?;
            Ok(Viewpoint::new(camera.get().0.clip_from_world(), height))
        });
        let viewpoints = viewpoints.collect::<Result<Vec<_>>>()?;
        self.state.with(|state| Ok(state.detail_mut()?.set_viewpoints(&viewpoints)?))
    }

    /// Says that the viewpoints have jumped, so that avatars who are now near notice at once.
    fn note_cut(&self) -> Result<()> {
        self.state.with(|state| Ok(state.detail_mut()?.note_cut()))
    }

    /// Steers the time of an update to a little under `budget` seconds, by lowering all importances.
    ///
    /// Call it once a frame, with the seconds that the last update took.
    fn keep_budget(&self, budget: f64, last_update: f64) -> Result<()> {
        let [budget, last_update] = [budget, last_update].map(|seconds| {
            Duration::try_from_secs_f64(seconds)
                .map_err(|_| Failure::invalid("a time must be finite and not negative"))
        });
        self.state.with(|state| Ok(state.detail_mut()?.keep_budget(budget?, last_update?)))
    }

    /// Gives back at once all that a budget has taken.
    fn drop_budget(&self) -> Result<()> {
        self.state.with(|state| Ok(state.detail_mut()?.drop_budget()))
    }

    /// The share of their importance that a budget leaves the avatars, up to 1.
    #[getter]
    fn allowance(&self) -> Result<f32> {
        self.state.with(|state| Ok(state.detail().map_or(1.0, Detail::allowance)))
    }

    /// Copies its avatars, its settings and its undelivered events, but not its callbacks.
    fn snapshot(&self) -> Result<Snapshot> {
        self.state.without_gil(|state| Ok(state.snapshot()))
    }

    /// Becomes the crowd of a snapshot. The same calls then give the same results, bit for bit.
    ///
    /// Its avatars of that moment are valid again. Forget all others: a spawn may revive one. If the
    /// snapshot is another crowd's, iterate over this one to get its own.
    fn restore(&self, snapshot: &Snapshot) -> Result<()> {
        self.state.without_gil(|state| state.restore(snapshot))
    }
}
