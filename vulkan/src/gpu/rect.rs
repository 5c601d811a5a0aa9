//! A rectangle of pixels.

use ash::vk;
use glam::{UVec2, Vec2};

/// The pixels from `min` up to but without `max`, with y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rect {
    pub(crate) min: UVec2,
    pub(crate) max: UVec2,
}

impl Rect {
    pub(crate) fn at(min: UVec2, size: UVec2) -> Self {
        Self { min, max: min + size }
    }

    pub(crate) fn of_size(size: UVec2) -> Self {
        Self::at(UVec2::ZERO, size)
    }

    /// The pixels between two corners that are not negative, if there are any.
    pub(crate) fn around([min, max]: [Vec2; 2]) -> Option<Self> {
        let (min, max) = (min.as_uvec2(), max.ceil().as_uvec2());
        min.cmplt(max).all().then_some(Self { min, max })
    }

    pub(crate) fn size(self) -> UVec2 {
        self.max - self.min
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

impl From<Rect> for vk::Rect2D {
    fn from(rect: Rect) -> Self {
        Self {
            offset: vk::Offset2D { x: rect.min.x as i32, y: rect.min.y as i32 },
            extent: vk::Extent2D { width: rect.size().x, height: rect.size().y },
        }
    }
}
