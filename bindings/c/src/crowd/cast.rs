//! The way back from a crowd's models to what this interface knows of them.

use std::{collections::BTreeMap, sync::Arc};

use throng_core::{AvatarId, ModelId};

use super::AnyCrowd;
use crate::{
    boundary::prelude::*,
    model::{Model, ThrongModel},
};

/// The models that have an avatar in a crowd.
#[derive(Clone, Default)]
pub(crate) struct Cast(BTreeMap<ModelId, Member>);

#[derive(Clone)]
pub(crate) struct Member {
    /// The host may have destroyed it since.
    pub(crate) handle: ThrongModel,
    pub(crate) model: Arc<Model>,
    avatars: usize,
}

impl Cast {
    pub(crate) fn join(&mut self, handle: ThrongModel, model: Arc<Model>) {
        self.0.entry(model.id()).or_insert(Member { handle, model, avatars: 0 }).avatars += 1;
    }

    pub(super) fn leave(&mut self, model: ModelId) {
        match self.0.get_mut(&model) {
            Some(member) if member.avatars > 1 => member.avatars -= 1,
            _ => drop(self.0.remove(&model)),
        }
    }

    pub(crate) fn models(&self) -> impl Iterator<Item = &Arc<Model>> {
        self.0.values().map(|member| &member.model)
    }

    pub(crate) fn member(&self, model: ModelId) -> &Member {
        self.0.get(&model).expect("every spawn joins the cast")
    }

    pub(super) fn member_for(&self, crowd: &AnyCrowd, avatar: AvatarId) -> Result<&Member> {
        Ok(self.member(both!(crowd, crowd => crowd.avatar(avatar)?.model().id())))
    }
}
