//! Frees what a device holds of the models that Python has let go of.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use throng_core::ModelId;
use throng_vulkan::headless::Headless;

use crate::{
    crowd::{SharedState, State},
    shared::Shared,
};

/// How many Python objects each model has. It can be read without the GIL.
static OBJECTS: Mutex<BTreeMap<ModelId, usize>> = Mutex::new(BTreeMap::new());

fn objects() -> MutexGuard<'static, BTreeMap<ModelId, usize>> {
    OBJECTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A part of a model's Python object, which keeps the model on every device while it lives.
pub(crate) struct Held(ModelId);

impl Held {
    pub(crate) fn new(model: ModelId) -> Self {
        *objects().entry(model).or_default() += 1;
        Self(model)
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let mut objects = objects();
        if let Some(count @ 2..) = objects.remove(&self.0) {
            objects.insert(self.0, count - 1);
        }
    }
}

/// The models on a device, each with the crowd that it was last drawn in.
#[derive(Default)]
pub(super) struct Residents(HashMap<ModelId, Weak<Shared<State>>>);

impl Residents {
    pub(super) fn note(&mut self, models: &[ModelId], crowd: &SharedState) {
        self.0.extend(models.iter().map(|&model| (model, Arc::downgrade(crowd))));
    }

    /// If another crowd has such a model after all, it is loaded again. The caller holds no crowd's lock.
    pub(super) fn unload_unused(&mut self, host: &mut Headless) {
        self.0.retain(|model, crowd| {
            let is_held = objects().contains_key(model);
            let is_used = is_held
                || crowd.upgrade().is_some_and(|crowd| crowd.lock().models().any(|m| m == *model));
            if !is_used {
                host.unload(*model);
            }
            is_used
        });
    }
}
