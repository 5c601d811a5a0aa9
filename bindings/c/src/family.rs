//! One handle for the VRM and the Live2D form of a thing.

use throng_core::Family;

use crate::boundary::prelude::*;

/// The kind of avatar that a model, a clip or a crowd is for.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongFamily(u32);

impl ThrongFamily {
    /// Only for loading a model: its files tell.
    pub const ANY: Self = Self(0);
    /// VRM 0.x, VRM 1.0 and plain glTF.
    pub const VRM: Self = Self(1);
    /// Cubism 2 to 5.3.
    pub const LIVE2D: Self = Self(2);
}

impl ThrongFamily {
    pub(crate) fn checked(self) -> Result<Option<Family>> {
        match self {
            Self::ANY => Ok(None),
            Self::VRM => Ok(Some(Family::Vrm)),
            Self::LIVE2D => Ok(Some(Family::Live2d)),
            _ => Err(Failure::unknown(self)),
        }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Either<V, L> {
    Vrm(V),
    Live2d(L),
}

/// Evaluates the same words for whichever family it is.
macro_rules! both {
    ($either:expr, $name:ident => $body:expr) => {
        match $either {
            Either::Vrm($name) => $body,
            Either::Live2d($name) => $body,
        }
    };
}
pub(crate) use both;

impl<V, L> Either<V, L> {
    pub(crate) fn family(&self) -> ThrongFamily {
        match self {
            Self::Vrm(_) => ThrongFamily::VRM,
            Self::Live2d(_) => ThrongFamily::LIVE2D,
        }
    }

    pub(crate) fn vrm(&self) -> Result<&V> {
        if let Self::Vrm(vrm) = self { Ok(vrm) } else { Err(not_vrm()) }
    }

    pub(crate) fn vrm_mut(&mut self) -> Result<&mut V> {
        if let Self::Vrm(vrm) = self { Ok(vrm) } else { Err(not_vrm()) }
    }

    pub(crate) fn live2d(&self) -> Result<&L> {
        if let Self::Live2d(live2d) = self { Ok(live2d) } else { Err(not_live2d()) }
    }

    pub(crate) fn live2d_mut(&mut self) -> Result<&mut L> {
        if let Self::Live2d(live2d) = self { Ok(live2d) } else { Err(not_live2d()) }
    }
}

fn not_vrm() -> Failure {
    Failure::new(ThrongStatus::WRONG_FAMILY, "an object is for Live2D, where VRM is needed")
}

fn not_live2d() -> Failure {
    Failure::new(ThrongStatus::WRONG_FAMILY, "an object is for VRM, where Live2D is needed")
}
