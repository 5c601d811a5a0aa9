//! Lights and fog.

use throng_vulkan::{Fog, Light};

use crate::boundary::prelude::*;

/// A kind of light.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongLightKind(u32);

impl ThrongLightKind {
    /// It is infinitely far away, and `vector` points towards it.
    pub const DIRECTIONAL: Self = Self(0);
    /// It is at `vector`, and fades with the square of the distance.
    pub const POINT: Self = Self(1);
}

/// A light on VRM avatars. It casts no shadow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLight {
    pub kind: ThrongLightKind,
    pub vector: ThrongVec3,
    /// Linear, times its strength; for a point light, one metre away. A light of 1 shows a surface
    /// in its base colour.
    pub color: ThrongRgb,
    /// Where a point light has faded out. With 0, it never has.
    pub range: f32,
}

impl ThrongLight {
    pub(super) fn checked(&self) -> Result<Light> {
        let (vector, color) = (self.vector.into(), self.color.into());
        let range = unless_zero(self.range).unwrap_or(f32::INFINITY);
        match self.kind {
            ThrongLightKind::DIRECTIONAL => Ok(Light::Directional { direction: vector, color }),
            ThrongLightKind::POINT => Ok(Light::Point { position: vector, color, range }),
            other => Err(Failure::unknown(other)),
        }
    }
}

/// A kind of fog.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongFogKind(u32);

impl ThrongFogKind {
    pub const NONE: Self = Self(0);
    /// It rises evenly from `start` to `end`.
    pub const LINEAR: Self = Self(1);
    /// It lets `exp(-(density * depth)^2)` of the light through.
    pub const EXPONENTIAL_SQUARED: Self = Self(2);
}

/// Fog on VRM avatars, by their depth in metres.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ThrongFog {
    pub kind: ThrongFogKind,
    /// Linear.
    pub color: ThrongRgb,
    pub start: f32,
    pub end: f32,
    pub density: f32,
}

impl ThrongFog {
    pub(super) fn checked(self) -> Result<Option<Fog>> {
        let (Self { start, end, density, .. }, color) = (self, self.color.into());
        match self.kind {
            ThrongFogKind::NONE => Ok(None),
            ThrongFogKind::LINEAR => Ok(Some(Fog::Linear { color, start, end })),
            ThrongFogKind::EXPONENTIAL_SQUARED => {
                Ok(Some(Fog::ExponentialSquared { color, density }))
            }
            other => Err(Failure::unknown(other)),
        }
    }
}
