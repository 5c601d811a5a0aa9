//! The scene of `bench --lod`: a crowd on a square field, before one camera.

use throng_core::Viewpoint;
use throng_vulkan::Camera;

/// Metres between neighbours.
const SPACING: f32 = 2.0;
const EYE: [f32; 3] = [0.0, 3.0, 4.0];
/// The picture that importance is judged in.
const PIXELS: [f32; 2] = [1920.0, 1080.0];

#[derive(Clone, Copy)]
pub(super) struct Field {
    columns: usize,
}

impl Field {
    pub(super) fn for_crowd(avatars: usize) -> Self {
        Self { columns: (avatars as f64).sqrt().ceil() as usize }
    }

    /// An avatar's x and z. The rows run away from the camera.
    pub(super) fn place(self, number: usize) -> [f32; 2] {
        let across = (number % self.columns) as f32 - (self.columns - 1) as f32 / 2.0;
        [across, -((number / self.columns) as f32)].map(|index| SPACING * index)
    }

    /// Where a point is on the plane z = 0, as the camera sees it. A flat avatar that is drawn there
    /// looks just as it would standing on the field.
    pub(super) fn flatten([x, y, z]: [f32; 3]) -> [f32; 2] {
        let scale = EYE[2] / (EYE[2] - z);
        [EYE[0] + (x - EYE[0]) * scale, EYE[1] + (y - EYE[1]) * scale]
    }

    /// Above the middle of the near side, looking across the field.
    pub(super) fn camera(self, aspect: f32) -> Camera {
        let depths = [0.1, 10.0 + 2.0 * SPACING * self.columns as f32];
        Camera::perspective(EYE, [0.0, 0.0, -10.0], 60f32.to_radians(), aspect, depths)
    }

    pub(super) fn viewpoint(self) -> Viewpoint {
        Viewpoint::new(self.camera(PIXELS[0] / PIXELS[1]).clip_from_world(), PIXELS[1])
    }
}
