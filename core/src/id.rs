//! Identities that tell one model or crowd from another without a global counter.

use std::hash::{BuildHasher, RandomState};

/// A number that no other call returns, bar a chance of 2⁻⁶⁴. It never reaches a result.
pub(crate) fn unique_tag() -> u64 {
    RandomState::new().hash_one(())
}

/// Names one loaded model, for a renderer's cache. Clones of a model share it; a second load of the
/// same file gets another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(u64);

impl ModelId {
    pub(crate) fn unique() -> Self {
        Self(unique_tag())
    }
}

/// Declares the id of something inside a model: an index that only its own model accepts.
macro_rules! model_item_id {
    ($(#[$doc:meta])* $name:ident, $kind:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            model: $crate::ModelId,
            index: u32,
        }

        impl $name {
            pub(crate) fn new(model: $crate::ModelId, index: usize) -> Self {
                Self { model, index: index as u32 }
            }

            /// Its position in the model's list of them.
            #[must_use]
            pub fn index(self) -> usize {
                self.index as usize
            }

            #[inline]
            pub(crate) fn index_in(self, model: $crate::ModelId) -> Result<usize, $crate::Error> {
                (self.model == model).then_some(self.index()).ok_or($crate::Error::ForeignId($kind))
            }
        }
    };
}
pub(crate) use model_item_id;
