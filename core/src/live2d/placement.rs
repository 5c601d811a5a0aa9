//! Where an avatar stands in the scene.

use super::{Bounds, Instance};
use crate::Error;

/// Takes a model to the scene, whose y is up: mirror, scale, rotate, then move.
///
/// It changes where an avatar is drawn and hit, and nothing of its motion.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// Where the model's origin goes.
    pub translation: [f32; 2],
    /// Scene units per model unit, along the model's x and y.
    pub scale: [f32; 2],
    /// Counter-clockwise, in radians.
    pub rotation: f32,
    /// Swaps left and right.
    pub mirror: bool,
    /// Greater is in front. Among equals, the avatar that was spawned later is in front.
    pub depth: f32,
}

impl Default for Placement {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Placement {
    /// Makes the scene's coordinates those of the model.
    pub const IDENTITY: Self =
        Self { translation: [0.0; 2], scale: [1.0; 2], rotation: 0.0, mirror: false, depth: 0.0 };

    /// Puts the model's origin at `translation`.
    #[must_use]
    pub fn at(translation: [f32; 2]) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// Makes `content`, such as a model's canvas, as large as fits in the middle of `frame`.
    #[must_use]
    pub fn fitting(content: Bounds, frame: Bounds) -> Self {
        let [x, y] = [0, 1].map(|axis| frame.size()[axis] / content.size()[axis]);
        let scale = x.min(y);
        Self::at([0, 1].map(|axis| frame.center()[axis] - scale * content.center()[axis]))
            .with_scale(scale)
    }

    /// The same with `scale` along both axes.
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale: [scale; 2], ..self }
    }

    /// The same with this rotation.
    #[must_use]
    pub fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// The same, mirrored or not.
    #[must_use]
    pub fn with_mirror(self, mirror: bool) -> Self {
        Self { mirror, ..self }
    }

    /// The same at this depth.
    #[must_use]
    pub fn with_depth(self, depth: f32) -> Self {
        Self { depth, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let ([x, y], [width, height]) = (self.translation, self.scale);
        Error::check_finite("placement", &[x, y, width, height, self.rotation, self.depth])
    }

    pub(super) fn write_to(&self, instance: &mut Instance) {
        let (sin, cos) = self.rotation.sin_cos();
        let width = if self.mirror { -self.scale[0] } else { self.scale[0] };
        instance.x_axis = [cos * width, sin * width];
        instance.y_axis = [-sin * self.scale[1], cos * self.scale[1]];
        (instance.origin, instance.depth) = (self.translation, self.depth);
    }
}
