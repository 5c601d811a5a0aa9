//! Motions and expressions, each bound to one model.

use std::{fmt, sync::Arc};

use crate::{
    Error, ModelId, Warning,
    live2d::{
        format::motion as file,
        rig::{Rig, clip::Clip, expression::Changes},
    },
};

/// A motion for one model. Cheap to clone; clones are equal, and a second load is not.
#[derive(Clone)]
pub struct Motion(pub(crate) Arc<MotionData>);

pub(crate) struct MotionData {
    pub(super) model: ModelId,
    pub(super) name: String,
    pub(super) listing: Option<(String, usize)>,
    pub(super) sound: Option<String>,
    pub(super) warnings: Vec<Warning>,
    marked_as_loop: bool,
    pub(crate) clip: Clip,
    pub(crate) events: Vec<(f32, Arc<str>)>,
}

impl MotionData {
    pub(super) fn new(model: ModelId, rig: &Rig, name: String, motion: &file::Motion) -> Self {
        Self {
            model,
            name,
            listing: None,
            sound: None,
            warnings: Vec::new(),
            marked_as_loop: motion.marked_as_loop,
            clip: Clip::new(motion, &rig.parameters, &rig.effects),
            events: motion
                .events
                .iter()
                .map(|(time, text)| (*time, text.as_str().into()))
                .collect(),
        }
    }
}

impl Motion {
    /// The name of its file.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its group and its index there, if the model's settings list it.
    #[must_use]
    pub fn listing(&self) -> Option<(&str, usize)> {
        self.0.listing.as_ref().map(|(group, index)| (group.as_str(), *index))
    }

    /// The sound that the host should play with it. It exists, and lies within the root.
    ///
    /// For a model that was opened by its path, this is a path for [`Audio::open`](crate::Audio::open).
    /// Otherwise it is the path within the source or the zip.
    #[must_use]
    pub fn sound(&self) -> Option<&str> {
        self.0.sound.as_deref()
    }

    /// Its length in seconds.
    #[must_use]
    pub fn duration(&self) -> f32 {
        self.0.clip.duration as f32
    }

    /// Whether its file asks for it to loop. Only [`Play`](crate::live2d::Play) decides that.
    #[must_use]
    pub fn is_marked_as_loop(&self) -> bool {
        self.0.marked_as_loop
    }

    /// The repairs made to a motion that was added. Those of listed ones are the model's.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    pub(crate) fn check_model(&self, model: ModelId) -> Result<(), Error> {
        (self.0.model == model).then_some(()).ok_or(Error::ForeignId("motion"))
    }
}

/// Motions that the model's settings list under one name, such as `Idle`. The name may be empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MotionGroup {
    /// The name.
    pub name: String,
    /// A motion that could not be loaded leaves a gap, so the others keep their numbers.
    pub motions: Vec<Option<Motion>>,
}

/// An expression for one model. Cheap to clone; clones are equal, and a second load is not.
#[derive(Clone)]
pub struct Expression(pub(crate) Arc<ExpressionData>);

pub(crate) struct ExpressionData {
    pub(super) model: ModelId,
    pub(super) name: String,
    pub(super) warnings: Vec<Warning>,
    pub(crate) changes: Changes,
}

impl Expression {
    /// Its name in the model's settings, or that of its file if it was added.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The repairs made to an expression that was added. Those of listed ones are the model's.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    pub(crate) fn check_model(&self, model: ModelId) -> Result<(), Error> {
        (self.0.model == model).then_some(()).ok_or(Error::ForeignId("expression"))
    }
}

macro_rules! shared_by_identity {
    ($($kind:ident),*) => {$(
        impl PartialEq for $kind {
            fn eq(&self, other: &Self) -> bool {
                Arc::ptr_eq(&self.0, &other.0)
            }
        }

        impl Eq for $kind {}

        impl fmt::Debug for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($kind)).field(&self.name()).finish()
            }
        }
    )*};
}
shared_by_identity!(Motion, Expression);
