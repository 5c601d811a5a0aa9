//! Draws what cannot be seen of VRM avatars, and marks the picked avatar.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3};
use throng_core::vrm::{Avatar, Collider};

use super::{
    skeleton,
    sketch::{Color, Sketch},
};
use crate::scene::{Eye, Scene, style::HEIGHT};

/// More would be a tangle.
const MOST_AVATARS: usize = 64;
const BONE: Color = [0.0, 0.35, 1.0, 1.0];
const SPRING: Color = [1.0, 0.0, 0.6, 1.0];
const COLLIDER: Color = [0.0, 0.7, 0.2, 1.0];
const MARK: Color = [1.0, 0.55, 0.0, 1.0];

#[derive(Clone, Copy, Default)]
pub(super) struct Overlays {
    pub(super) bones: bool,
    pub(super) springs: bool,
    pub(super) colliders: bool,
    pub(super) masks: bool,
}

/// Draws the overlays of the picked avatar, or else of the nearest ones.
pub(super) fn draw(
    sketch: &mut Sketch,
    scene: &Scene,
    eye: &Eye,
    overlays: Overlays,
    picked: Option<usize>,
) {
    let mut pen = Pen { sketch, project: eye.projection() };
    let mut members = match picked {
        Some(number) => {
            let member = &scene.members()[number];
            pen.ring(Affine3A::from_translation(member.spot), 0.28 * HEIGHT, MARK);
            vec![member]
        }
        None if overlays.bones || overlays.springs || overlays.colliders => {
            scene.members().iter().collect()
        }
        None => return,
    };
    let position = eye.orbit.position();
    members.sort_by(|a, b| a.spot.distance(position).total_cmp(&b.spot.distance(position)));
    let avatars = members.iter().filter_map(|member| scene.crowds().vrm.avatar(member.id).ok());
    for avatar in avatars.filter(Avatar::is_visible).take(MOST_AVATARS) {
        if overlays.colliders {
            pen.colliders(&avatar);
        }
        if overlays.bones {
            skeleton::segments(&avatar).iter().for_each(|segment| pen.link(segment.ends, BONE));
        }
        for joint in avatar.model().spring_joints().iter().filter(|_| overlays.springs) {
            let node = skeleton::node(&avatar, joint.node);
            pen.link([Vec3::ZERO, joint.tail.into()].map(|end| node.transform_point3(end)), SPRING);
        }
    }
}

/// Draws in world space, and leaves out what reaches behind the eye.
struct Pen<'a, P> {
    sketch: &'a mut Sketch,
    project: P,
}

impl<P: Fn(Vec3) -> Option<(Vec2, f32)>> Pen<'_, P> {
    fn line(&mut self, ends: [Vec3; 2], color: Color) {
        if let [Some((start, _)), Some((end, _))] = ends.map(&self.project) {
            self.sketch.line([start, end], color);
        }
    }

    fn link(&mut self, ends: [Vec3; 2], color: Color) {
        self.line(ends, color);
        for (pixel, _) in ends.into_iter().filter_map(&self.project) {
            self.sketch.dot(pixel, color);
        }
    }

    /// A circle in the XZ plane of a frame.
    fn ring(&mut self, frame: Affine3A, radius: f32, color: Color) {
        const SIDES: u16 = 48;
        let corner = |side: u16| {
            let (sin, cos) = (TAU * f32::from(side) / f32::from(SIDES)).sin_cos();
            frame.transform_point3(radius * Vec3::new(sin, 0.0, cos))
        };
        (0..SIDES).for_each(|side| self.line([side, side + 1].map(corner), color));
    }

    fn capsule(&mut self, ends: [Vec3; 2], radius: f32) {
        let [Some(start), Some(end)] = ends.map(&self.project) else { return };
        self.sketch.circle(start.0, radius * start.1, COLLIDER);
        if let Some(along) = (end.0 - start.0).try_normalize() {
            self.sketch.circle(end.0, radius * end.1, COLLIDER);
            for side in [along.perp(), -along.perp()] {
                let rims = [start, end].map(|(pixel, scale)| pixel + side * radius * scale);
                self.sketch.line(rims, COLLIDER);
            }
        }
    }

    fn colliders(&mut self, avatar: &Avatar<'_>) {
        // The scene's springs follow the placement's scale.
        let scale = avatar.placement().scale[0];
        for collider in avatar.model().colliders() {
            let node = skeleton::node(avatar, collider.node);
            let place = |point: [f32; 3]| node.transform_point3(point.into());
            match collider.shape {
                Collider::Sphere { center, radius, .. } => {
                    self.capsule([place(center); 2], radius * scale)
                }
                Collider::Capsule { ends, radius, .. } => {
                    self.capsule(ends.map(place), radius * scale)
                }
                Collider::Plane { point, normal, .. } => {
                    let normal = node.transform_vector3(normal.into()).normalize_or(Vec3::Y);
                    let (turn, point) = (Quat::from_rotation_arc(Vec3::Y, normal), place(point));
                    self.ring(
                        Affine3A::from_rotation_translation(turn, point),
                        0.1 * HEIGHT,
                        COLLIDER,
                    );
                    self.line([point, point + 0.1 * HEIGHT * normal], COLLIDER);
                }
                _ => {}
            }
        }
    }
}
