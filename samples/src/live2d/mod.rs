//! A Live2D avatar in both generations: a chibi girl in a sailor dress.

mod art;
mod atlas;
mod companions;
mod looks;
mod motions;
mod rig;

pub use looks::look;

pub use crate::write::live2d::SETTINGS;
use looks::Dyeing;

/// The paths and bytes of a model's files.
pub type Files = Vec<(String, Vec<u8>)>;

/// The sample avatar for Cubism 4.2, on a canvas of 1000 by 1200 pixels, with one texture.
///
/// | It has | Named |
/// | --- | --- |
/// | Motions, which all loop | `Idle`, `Wave`, `Walk` (on the spot), `Cheer` |
/// | Expressions | `smile`, `shy`, `surprised`, `sad`, `angry`, `wink` |
/// | Hit areas | `Head` on the drawable `Face`, `Body` on `Dress` |
/// | A pose | `PartBow`, or `PartFlower` in `Wave` |
/// | Standard parameters | `ParamAngleX`, `Y` and `Z`; `ParamBodyAngleX` and `Z`; `ParamBreath`; `ParamEyeLOpen`, `ParamEyeLSmile` and their twins with `R`; `ParamEyeBallX` and `Y`; `ParamMouthOpenY`, `ParamMouthForm`, `ParamCheek` |
/// | Its own parameters | `ParamBrowY`, `ParamBrowAngle`, `ParamHop`; `ParamArmL`, `ParamElbowL`, `ParamLegL` and their twins with `R`; those of [`look`] |
/// | Physics | `ParamHairFront`, `ParamHairSide`, `ParamHairBack`, `ParamSkirt`, `ParamBounce` |
///
/// Its settings list the parameters for blinking and lip sync, and its parts have display names.
#[must_use]
pub fn avatar() -> Files {
    companions::package(Dyeing::Keyed).cubism3(4)
}

/// The same [`avatar`] for Cubism 2, whose parameters are spelt like `PARAM_ANGLE_X`. That format has
/// no multiply colours, so the default ones are painted into the texture.
#[must_use]
pub fn avatar_cubism2() -> Files {
    companions::package(Dyeing::Baked).cubism2()
}
