//! Lets calls take an item's id or its name.

use super::{DrawableId, Model, ParameterId, PartId};
use crate::Error;

/// Names a parameter, a part or a drawable: by its id, or by its name at the cost of a look-up.
pub trait IdOrName<Id>: sealed::Resolve<Id> {}

mod sealed {
    pub trait Resolve<Id> {
        fn resolve(&self, model: &super::Model) -> Result<usize, crate::Error>;
    }
}

macro_rules! resolve {
    ($($id:ty, $find:ident, $kind:literal;)*) => {$(
        impl IdOrName<$id> for $id {}
        impl sealed::Resolve<$id> for $id {
            fn resolve(&self, model: &Model) -> Result<usize, Error> {
                self.index_in(model.id())
            }
        }

        impl<T: AsRef<str> + ?Sized> IdOrName<$id> for &T {}
        impl<T: AsRef<str> + ?Sized> sealed::Resolve<$id> for &T {
            fn resolve(&self, model: &Model) -> Result<usize, Error> {
                model.$find(self.as_ref()).map(<$id>::index).ok_or(Error::Missing($kind))
            }
        }
    )*};
}
resolve! {
    ParameterId, parameter, "parameter";
    PartId, part, "part";
    DrawableId, drawable, "drawable";
}
