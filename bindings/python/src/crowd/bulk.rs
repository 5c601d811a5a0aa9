//! The avatars of a bulk call, and what its key means in each one's model.

use std::sync::Arc;

use pyo3::{prelude::*, types::PyList};
use throng_core::{AvatarId, Error};

use super::{BaseCrowd, SharedState};
use crate::{
    convert::{Object, expected},
    error::Result,
    live2d, vrm,
};

/// The ids of the `avatars` argument, which is any iterable of the crowd's own.
pub(crate) fn ids_in(crowd: &SharedState, avatars: &Object<'_>) -> Result<Vec<AvatarId>> {
    if let Ok(list) = avatars.cast_exact::<PyList>() {
        let mut ids = Vec::with_capacity(list.len());
        for avatar in list {
            ids.push(id_of(&avatar, crowd)?);
        }
        return Ok(ids);
    }
    // Iterating over the crowd itself would make an object for each avatar.
    if avatars.cast::<BaseCrowd>().is_ok_and(|given| Arc::ptr_eq(&given.get().state, crowd)) {
        return crowd.with(|state| Ok(state.ids()));
    }
    avatars.try_iter()?.map(|avatar| id_of(&avatar?, crowd)).collect()
}

/// It asks for the two classes, since a search for their base takes several times as long.
#[inline]
fn id_of(avatar: &Object<'_>, crowd: &SharedState) -> Result<AvatarId> {
    if let Ok(avatar) = avatar.cast_exact::<vrm::Avatar>() {
        return avatar.get().0.id_in(crowd);
    }
    let Ok(avatar) = avatar.cast_exact::<live2d::Avatar>() else {
        return Err(expected("an Avatar", avatar));
    };
    avatar.get().0.id_in(crowd)
}

/// A crowd of the core, as far as its avatars have models.
pub(crate) trait Cast {
    type Model;

    /// The model of all its avatars, if they share one.
    fn only_model(&self) -> Option<&Self::Model>;

    fn model_of(&self, avatar: AvatarId) -> std::result::Result<&Self::Model, Error>;

    /// Splits the avatars and their values into runs of one model.
    fn runs<'a>(
        &'a self,
        mut avatars: &'a [AvatarId],
        mut values: &'a [f32],
        mut visit: impl FnMut(&Self::Model, &[AvatarId], &[f32]) -> Result<()>,
    ) -> Result<()> {
        // That saves a pass over the avatars. The core's bulk call checks their handles.
        let only = self.only_model();
        while let Some(&first) = avatars.first() {
            let model = only.map_or_else(|| self.model_of(first), Ok)?;
            let differs =
                |&id: &_| !self.model_of(id).is_ok_and(|other| std::ptr::eq(other, model));
            let end = if only.is_some() { None } else { avatars.iter().position(differs) };
            let len = end.unwrap_or(avatars.len());
            visit(model, &avatars[..len], &values[..len])?;
            (avatars, values) = (&avatars[len..], &values[len..]);
        }
        Ok(())
    }

    /// Pairs each value with the id that `find` gives in its avatar's model.
    fn with_ids<Id: Copy>(
        &self,
        avatars: &[AvatarId],
        values: &[f32],
        find: impl Fn(&Self::Model) -> Result<Id>,
    ) -> Result<Vec<(Id, f32)>> {
        let mut pairs = Vec::with_capacity(values.len());
        self.runs(avatars, values, |model, _, values| {
            let id = find(model)?;
            Ok(pairs.extend(values.iter().map(|&value| (id, value))))
        })?;
        Ok(pairs)
    }
}

macro_rules! cast {
    ($($family:ident),*) => {$(
        impl Cast for throng_core::$family::Crowd {
            type Model = throng_core::$family::Model;

            fn only_model(&self) -> Option<&Self::Model> {
                let first = self.batches().next()?;
                (first.avatars().len() == self.len()).then(|| first.model())
            }

            fn model_of(&self, avatar: AvatarId) -> std::result::Result<&Self::Model, Error> {
                Ok(self.avatar(avatar)?.model())
            }
        }
    )*};
}
cast!(vrm, live2d);
