//! Finds what lies under a pixel.

use glam::{Vec2, Vec3};
use throng_core::{
    live2d,
    vrm::{self, Bone},
};

use super::skeleton::{self, Segment, affine};
use crate::scene::{Eye, Model, Ray, Scene};

pub(super) struct Hit {
    /// The member's number.
    pub(super) number: usize,
    pub(super) part: String,
    distance: f32,
}

pub(super) fn pick(scene: &Scene, eye: &Eye, pixel: Vec2) -> Option<Hit> {
    let (ray, crowds) = (eye.ray(pixel), scene.crowds());
    let hits = scene.members().iter().enumerate().filter_map(|(number, member)| {
        let (distance, part) = match scene.actor_of(number).model {
            Model::Vrm(_) => on_body(&crowds.vrm.avatar(member.id).ok()?, ray)?,
            Model::Live2d(_) => {
                let to_card = scene.card_of(number, eye).inverse();
                let origin = to_card.transform_point3(ray.origin);
                let direction = to_card.transform_vector3(ray.direction);
                let distance = Some(-origin.z / direction.z).filter(|&distance| distance > 0.0)?;
                let point = (origin + distance * direction).truncate();
                (distance, on_card(&crowds.live2d.avatar(member.id).ok()?, point.into())?)
            }
        };
        Some(Hit { number, part, distance })
    });
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// The hit area at a point that is drawn, or else its part, or else its drawable.
fn on_card(avatar: &live2d::Avatar<'_>, point: [f32; 2]) -> Option<String> {
    if !(avatar.is_visible() && avatar.instance().bounds.contains(point)) {
        return None;
    }
    let model = avatar.model();
    let drawable = &model.drawables()[avatar.hit_drawables(point).next()?.index()];
    let area = avatar.hit_areas(point).map(|area| &area.name).find(|name| !name.is_empty());
    let part = avatar.hit_parts(point).next().map(|part| &model.parts()[part.index()].name);
    Some(area.or(part).unwrap_or(&drawable.name).clone())
}

/// How far along the ray the posed skin is, and the nearest bone there, or else the mesh's node.
fn on_body(avatar: &vrm::Avatar<'_>, ray: Ray) -> Option<(f32, String)> {
    if !(avatar.is_visible() && meets_box(ray, avatar.rough_bounds())) {
        return None;
    }
    let (model, palette) = (avatar.model(), Vec::from_iter(avatar.palette().iter().map(affine)));
    let geometry = model.geometry();
    let posed = |vertex: &vrm::Vertex| -> Vec3 {
        let by = |joint: u16| palette[usize::from(joint)].transform_point3(vertex.position.into());
        vertex.joints.iter().zip(vertex.weights).map(|(&joint, weight)| weight * by(joint)).sum()
    };
    let points: Vec<_> = geometry.vertices().iter().map(posed).collect();
    let hits = geometry.parts().iter().flat_map(|part| {
        let range = part.third_person.start as usize..part.third_person.end as usize;
        geometry.indices()[range].as_chunks().0.iter().filter_map(|triangle: &[u32; 3]| {
            Some((meets_triangle(ray, triangle.map(|index| points[index as usize]))?, part.node))
        })
    });
    let (distance, node) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let part = match nearest_bone(avatar, ray.at(distance)) {
        Some(bone) => bone.name().to_owned(),
        None if model.nodes()[node].name.is_empty() => format!("node {node}"),
        None => model.nodes()[node].name.clone(),
    };
    Some((distance, part))
}

fn nearest_bone(avatar: &vrm::Avatar<'_>, point: Vec3) -> Option<Bone> {
    let to_segment = |Segment { bone, ends: [start, end] }| {
        let span = end - start;
        let share = (point - start).dot(span) / span.length_squared().max(f32::MIN_POSITIVE);
        (point.distance(start + span * share.clamp(0.0, 1.0)), bone)
    };
    // A hand with no fingers has no segment, so it takes what lies beyond the end of the arm's.
    let joints = Bone::ALL
        .iter()
        .filter_map(|&bone| Some((0.99 * point.distance(skeleton::joint(avatar, bone)?), bone)));
    // The head's joint lies at its base, and a large head would lose its cheeks to the shoulders.
    let head = skeleton::joint(avatar, Bone::Head).map(|base| {
        let radius = ((avatar.bounds().max[1] - base.y) / 2.0).max(0.0);
        (point.distance(base + radius * Vec3::Y) - radius, Bone::Head)
    });
    let all = skeleton::segments(avatar).into_iter().map(to_segment).chain(joints).chain(head);
    all.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, bone)| bone)
}

fn meets_box(ray: Ray, bounds: vrm::Bounds) -> bool {
    let [a, b] =
        [bounds.min, bounds.max].map(|corner| (Vec3::from(corner) - ray.origin) / ray.direction);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element()
}

/// Möller and Trumbore's test, from either side. A ray in the plane gets shares that are no numbers.
fn meets_triangle(ray: Ray, [corner, second, third]: [Vec3; 3]) -> Option<f32> {
    let (edges, offset) = ([second - corner, third - corner], ray.origin - corner);
    let (across, along) = (ray.direction.cross(edges[1]), offset.cross(edges[0]));
    let products = Vec3::new(offset.dot(across), ray.direction.dot(along), edges[1].dot(along));
    let [u, v, distance] = (products / edges[0].dot(across)).to_array();
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
}
