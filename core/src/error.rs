//! Misuse of a crowd. Bad files are a [`LoadError`](crate::LoadError) instead.

/// A call that a crowd refused. The call changed nothing.
///
/// Its texts are for people, and may be reworded: match on the variant alone.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The handle's avatar has left the crowd, or was never in it.
    #[error("the avatar is not in this crowd")]
    StaleAvatar,
    /// The id of the named kind was resolved on another model.
    #[error("the {0} belongs to another model")]
    ForeignId(&'static str),
    /// The model lacks the named thing.
    #[error("the model has no such {0}")]
    Missing(&'static str),
    /// The named input is NaN or infinite.
    #[error("the {0} is not finite")]
    NonFinite(&'static str),
    /// The named input is finite, but means nothing.
    #[error("the {0} is out of range")]
    OutOfRange(&'static str),
    /// That layer plays no clip.
    #[error("layer {0} plays nothing")]
    IdleLayer(u8),
    /// A bulk call got the wrong number of values.
    #[error("got {found} values, expected {expected}")]
    #[non_exhaustive]
    Length {
        /// How many values the call needs.
        expected: usize,
        /// How many it got.
        found: usize,
    },
}

impl Error {
    #[inline]
    pub(crate) fn check_finite(what: &'static str, values: &[f32]) -> Result<(), Self> {
        let finite = values.iter().fold(true, |all, v| all & v.is_finite());
        finite.then_some(()).ok_or(Self::NonFinite(what))
    }

    pub(crate) fn check_not_negative(what: &'static str, value: f32) -> Result<(), Self> {
        Self::check_finite(what, &[value])?;
        (value >= 0.0).then_some(()).ok_or(Self::OutOfRange(what))
    }

    pub(crate) fn check_share(what: &'static str, share: f32) -> Result<(), Self> {
        Self::check_not_negative(what, share)?;
        (share <= 1.0).then_some(()).ok_or(Self::OutOfRange(what))
    }

    pub(crate) fn check_dt(dt: f32) -> Result<(), Self> {
        Self::check_not_negative("time step", dt)
    }

    pub(crate) fn check_length(expected: usize, found: usize) -> Result<(), Self> {
        (expected == found).then_some(()).ok_or(Self::Length { expected, found })
    }
}
