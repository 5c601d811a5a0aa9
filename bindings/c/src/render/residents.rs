//! Which models a renderer may hold, so that it lets go of those that no handle can name.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use throng_core::ModelId;

use crate::model::Model;

#[derive(Default)]
pub(super) struct Residents(BTreeMap<ModelId, Weak<Model>>);

impl Residents {
    pub(super) fn note(&mut self, model: &Arc<Model>) {
        self.0.entry(model.id()).or_insert_with(|| Arc::downgrade(model));
    }

    /// Takes out those that have lost their handle and their last avatar.
    pub(super) fn departed(&mut self) -> impl Iterator<Item = ModelId> {
        self.0.extract_if(.., |_, model| model.strong_count() == 0).map(|(id, _)| id)
    }
}
