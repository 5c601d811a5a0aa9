//! The camera, which circles a point, and the picture that it takes.

use glam::{EulerRot, Quat, Vec2, Vec3};
use throng_vulkan::Camera;

use super::style::{FIELD_OF_VIEW, HEIGHT};

const DISTANCES: [f32; 2] = [0.1 * HEIGHT, 5000.0 * HEIGHT];
const PITCHES: [f32; 2] = [-0.5, 1.5];

#[derive(Clone, Copy)]
pub(crate) struct Orbit {
    target: Vec3,
    /// In radians: to the right of +Z, and above the ground.
    yaw: f32,
    pitch: f32,
    distance: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Eye {
    pub(crate) orbit: Orbit,
    /// The picture's size in pixels. Neither side is 0.
    pub(crate) size: [u32; 2],
    /// The pixel that the avatars look at.
    pub(crate) pointer: Option<Vec2>,
}

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub(crate) origin: Vec3,
    /// A unit vector.
    pub(crate) direction: Vec3,
}

impl Ray {
    pub(crate) fn at(self, distance: f32) -> Vec3 {
        self.origin + distance * self.direction
    }

    /// How far along it a point lies.
    pub(crate) fn depth_of(self, point: Vec3) -> f32 {
        (point - self.origin).dot(self.direction)
    }
}

/// Half the width and half the height of a picture, one metre before the eye.
pub(super) fn half_view([width, height]: [u32; 2]) -> Vec2 {
    Vec2::new(width as f32 / height as f32, 1.0) * (FIELD_OF_VIEW / 2.0).to_radians().tan()
}

impl Orbit {
    /// The nearest view from the front that has all the points in it, of which there are some.
    pub(super) fn framing(points: impl Iterator<Item = Vec3>, pitch: f32, size: [u32; 2]) -> Self {
        let (turn, half) = (Quat::from_rotation_x(-pitch), half_view(size));
        // Slide each side of the view inwards until it touches a point. The eye is where they meet.
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let (mut depths, mut count) = (0.0, 0.0);
        for point in points.map(|point| turn.inverse() * point) {
            low = low.min(point.truncate() - point.z * half);
            high = high.max(point.truncate() + point.z * half);
            (depths, count) = (depths + point.z, count + 1.0);
        }
        let (eye_z, target_z) = (((high - low) / (2.0 * half)).max_element(), depths / count);
        let target = turn * low.midpoint(high).extend(target_z);
        Self { target, yaw: 0.0, pitch, distance: eye_z - target_z }
    }

    /// From the eye's axes to the world's.
    pub(crate) fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0)
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    /// Moves with a drag of so many picture heights, as do the next two.
    pub(crate) fn turn(&mut self, drag: Vec2) {
        self.yaw -= 4.0 * drag.x;
        self.pitch = (self.pitch + 2.0 * drag.y).clamp(PITCHES[0], PITCHES[1]);
    }

    pub(crate) fn pan(&mut self, drag: Vec2) {
        let height = 2.0 * half_view([1, 1]).y * self.distance;
        self.target += self.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * height;
    }

    pub(crate) fn zoom(&mut self, drag: f32) {
        self.distance = (self.distance * (-2.0 * drag).exp()).clamp(DISTANCES[0], DISTANCES[1]);
    }
}

impl Eye {
    pub(crate) fn pixels(&self) -> Vec2 {
        Vec2::from(self.size.map(|side| side as f32))
    }

    pub(crate) fn camera(&self) -> Camera {
        let Orbit { target, distance, .. } = self.orbit;
        let (position, pixels) = (self.orbit.position(), self.pixels());
        let (angle, depths) =
            (FIELD_OF_VIEW.to_radians(), [distance / 50.0, distance + DISTANCES[1]]);
        Camera::perspective(position.into(), target.into(), angle, pixels.x / pixels.y, depths)
    }

    /// The ray through a pixel, counted from the top left.
    pub(crate) fn ray(&self, pixel: Vec2) -> Ray {
        let Vec2 { x, y } = (2.0 * pixel / self.pixels() - 1.0) * half_view(self.size);
        let direction = self.orbit.rotation() * Vec3::new(x, -y, -1.0).normalize();
        Ray { origin: self.orbit.position(), direction }
    }

    /// Gives the pixel of a point before the eye, and the pixels to a metre there.
    pub(crate) fn projection(&self) -> impl Fn(Vec3) -> Option<(Vec2, f32)> + use<> {
        let (to_eye, position) = (self.orbit.rotation().inverse(), self.orbit.position());
        let (center, near) = (self.pixels() / 2.0, self.orbit.distance / 50.0);
        let zoom = center.y / half_view(self.size).y;
        move |point| {
            let Vec3 { x, y, z } = to_eye * (point - position);
            (-z > near).then(|| (center + Vec2::new(x, -y) * zoom / -z, zoom / -z))
        }
    }
}
