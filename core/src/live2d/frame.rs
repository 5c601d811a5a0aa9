//! The rows that a frame hands to a renderer. They upload as they are: each is a whole number of
//! 16-byte vectors.

use bytemuck::{Pod, Zeroable};

/// How a drawable or an off-screen group looks in this frame.
///
/// A texel's colour `c` becomes `c · multiply`, and then `c + screen − c · screen`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Appearance {
    /// Red, green and blue.
    pub multiply: [f32; 3],
    /// With that of its deformers and parts, up to the nearest off-screen group.
    pub opacity: f32,
    /// Red, green and blue.
    pub screen: [f32; 3],
    /// The whole number that a drawable is sorted by. [`Batch::orders`](super::Batch::orders) has
    /// the result.
    pub draw_order: f32,
}

impl Appearance {
    /// Whether there is anything to draw. A drawable that is not visible can still be a mask.
    #[must_use]
    #[inline]
    pub fn is_visible(&self) -> bool {
        self.opacity > 0.0
    }
}

/// A box with sides along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    /// The left and the bottom edge.
    pub min: [f32; 2],
    /// The right and the top edge.
    pub max: [f32; 2],
}

impl Bounds {
    /// The least box around `points`, if there are any.
    pub fn around(points: impl IntoIterator<Item = [f32; 2]>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(|a, b| Self {
            min: [0, 1].map(|axis| a.min[axis].min(b.min[axis])),
            max: [0, 1].map(|axis| a.max[axis].max(b.max[axis])),
        })
    }

    /// Whether `point` is inside or on an edge.
    #[must_use]
    pub fn contains(&self, point: [f32; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    /// The middle.
    #[must_use]
    pub fn center(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    /// Width and height.
    #[must_use]
    pub fn size(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }
}

/// What a renderer needs of an avatar as a whole.
///
/// A vertex `(x, y)` lies at `origin + x · x_axis + y · y_axis` in the scene. Avatars are drawn by
/// rising `depth`, and those of equal depth by rising `serial`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Instance {
    /// Where the model's x axis points in the scene.
    pub x_axis: [f32; 2],
    /// Where the model's y axis points in the scene.
    pub y_axis: [f32; 2],
    /// Where the model's origin is in the scene.
    pub origin: [f32; 2],
    /// Greater is nearer to the viewer.
    pub depth: f32,
    /// Fades the finished picture of the avatar, from 0 to 1.
    pub opacity: f32,
    /// Around the visible drawables, in model units. With none, it is the point at the origin.
    pub bounds: Bounds,
    /// 1 if the avatar is to be drawn, and 0 if it is hidden or [sleeps](crate::Detail).
    pub visible: u32,
    /// Counts the crowd's spawns.
    pub serial: u32,
    padding: [u32; 2],
}

impl Instance {
    /// Whether the avatar is to be drawn.
    #[must_use]
    pub fn is_visible(&self) -> bool {
        self.visible != 0
    }

    /// Takes a point from model units to the scene.
    #[must_use]
    pub fn to_scene(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.origin[axis] + x * self.x_axis[axis] + y * self.y_axis[axis])
    }

    /// Takes a point from the scene to model units, unless the avatar is scaled to nothing.
    #[must_use]
    pub fn to_model(&self, point: [f32; 2]) -> Option<[f32; 2]> {
        let [x, y] = [0, 1].map(|axis| point[axis] - self.origin[axis]);
        let ([a, b], [c, d]) = (self.x_axis, self.y_axis);
        let point = [d * x - c * y, a * y - b * x].map(|value| value / self.determinant());
        point.iter().all(|value| value.is_finite()).then_some(point)
    }

    /// Whether the placement turns front faces into back faces.
    #[must_use]
    pub fn is_mirrored(&self) -> bool {
        self.determinant() < 0.0
    }

    fn determinant(&self) -> f32 {
        self.x_axis[0] * self.y_axis[1] - self.x_axis[1] * self.y_axis[0]
    }
}
