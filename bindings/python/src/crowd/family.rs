//! One type for the VRM and the Live2D form of a thing.

/// Something that each family has its own type for.
#[derive(Clone)]
pub(crate) enum Either<V, L> {
    Vrm(V),
    Live2d(L),
}

/// Runs the same code on either family's type.
macro_rules! either {
    ($value:expr, $name:pat => $code:expr) => {
        match $value {
            $crate::crowd::Either::Vrm($name) => $code,
            $crate::crowd::Either::Live2d($name) => $code,
        }
    };
}
pub(crate) use either;

/// For the classes of one family, whose objects never hold the other's.
impl<V, L> Either<V, L> {
    pub(crate) fn vrm(self) -> V {
        let Self::Vrm(vrm) = self else { unreachable!("an object keeps its family") };
        vrm
    }

    pub(crate) fn live2d(self) -> L {
        let Self::Live2d(live2d) = self else { unreachable!("an object keeps its family") };
        live2d
    }

    pub(super) fn as_mut(&mut self) -> Either<&mut V, &mut L> {
        match self {
            Self::Vrm(vrm) => Either::Vrm(vrm),
            Self::Live2d(live2d) => Either::Live2d(live2d),
        }
    }
}
