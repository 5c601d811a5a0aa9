//! How large an avatar is on a screen.

use glam::{Mat4, Vec3A, Vec4};

use crate::Error;

/// An avatar that reaches the eye has no finite size. This keeps it within a budget's reach.
const MOST_SCREENS: f32 = 2.0;

/// A camera, as far as detail depends on it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// The projection times the view, column-major. Its depth range and the sign of y do not matter.
    pub clip_from_world: [f32; 16],
    /// The height of its picture in pixels. Give less for a view that matters less.
    pub height: f32,
}

impl Viewpoint {
    /// A camera whose picture is that many pixels high.
    #[must_use]
    pub const fn new(clip_from_world: [f32; 16], height: f32) -> Self {
        Self { clip_from_world, height }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        Error::check_finite("viewpoint", &self.clip_from_world)?;
        Error::check_not_negative("viewpoint's height", self.height)
    }
}

/// Roughly where an avatar is, in world space. It must be known without simulating the avatar.
pub(crate) struct Presence {
    pub(crate) center: Vec3A,
    /// No part of it is further from the centre.
    pub(crate) radius: f32,
    /// The length that counts as its height.
    pub(crate) size: f32,
}

/// A viewpoint, made ready for many avatars.
#[derive(Clone, Debug)]
pub(super) struct Lens {
    /// From a point to its distances inside the four sides of the view.
    sides: Mat4,
    /// From a point to its clip-space w.
    depth: Vec4,
    /// Pixels per unit of length, at a w of 1.
    zoom: f32,
    most_pixels: f32,
}

impl Lens {
    pub(super) fn new(viewpoint: &Viewpoint) -> Self {
        let clip = Mat4::from_cols_array(&viewpoint.clip_from_world);
        let (x, y, w) = (clip.row(0), clip.row(1), clip.row(3));
        let [left, right, bottom, top] = [w + x, w - x, w + y, w - y]
            .map(|side| side / side.truncate().length().max(f32::MIN_POSITIVE));
        Self {
            sides: Mat4::from_cols(left, right, bottom, top).transpose(),
            depth: w,
            // An off-centre projection adds a multiple of w to y, which changes no size.
            zoom: y.truncate().reject_from_normalized(w.truncate().normalize_or_zero()).length()
                * (viewpoint.height / 2.0),
            most_pixels: MOST_SCREENS * viewpoint.height,
        }
    }

    /// The height on screen, or 0 out of sight.
    #[inline]
    pub(super) fn pixels(&self, presence: &Presence) -> f32 {
        let center = presence.center.extend(1.0);
        if (self.sides * center).cmplt(Vec4::splat(-presence.radius)).any() {
            return 0.0;
        }
        (presence.size * self.zoom / self.depth.dot(center).abs()).min(self.most_pixels)
    }
}
