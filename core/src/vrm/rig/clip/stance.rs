//! The pose in which a foreign skeleton stands upright, facing +Z.
//!
//! A file's nodes often hold whichever frame was showing when it was exported. Its mesh was still
//! bound standing, so the inverse bind matrices are the better witness wherever there are any.

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::{
    lanes::try_inverse,
    vrm::{
        format::{Bone, Motion, Node, Transform},
        rig::frames::Frames,
    },
};

pub(super) fn frames(motion: &Motion) -> Frames {
    let saved = Frames::of_nodes(&motion.nodes, &motion.hierarchy, Quat::IDENTITY);
    let leg = |bone| motion.bones.node(bone).map(|node| saved.rest_position(node));
    let left = leg(Bone::LeftUpperLeg)
        .zip(leg(Bone::RightUpperLeg))
        .map(|(left, right)| (left - right).with_y(0.0));
    // The saved frame may twist the hips, but a rig faces along an axis.
    let left = left.and_then(nearest_axis).unwrap_or(Vec3::X);
    let bound = bound_nodes(motion, &saved, left);
    Frames::of_nodes(
        bound.as_ref().unwrap_or(&motion.nodes),
        &motion.hierarchy,
        Quat::from_rotation_y(left.z.atan2(left.x)),
    )
}

/// The nodes in the bind pose, upright and with their left towards `left`.
fn bound_nodes(motion: &Motion, saved: &Frames, left: Vec3) -> Option<Vec<Node>> {
    let hips = motion.bones.node(Bone::Hips)?;
    let skins =
        motion.skins.iter().filter(|skin| skin.joints.iter().any(|joint| joint.0 == Some(hips)));
    let mut bound = vec![None; motion.nodes.len()];
    for (node, inverse_bind) in &skins.max_by_key(|skin| skin.joints.len())?.joints {
        if let Some(node) = *node {
            bound[node] = try_inverse(inverse_bind);
        }
    }

    // Bind matrices lie in the mesh's space, which has axes and a unit of its own.
    let position = |bone| Some(Vec3::from(bound[motion.bones.node(bone)?]?.translation));
    let bound_up = nearest_axis(position(Bone::LeftUpperLeg)? - position(Bone::LeftFoot)?)?;
    let bound_left = nearest_axis(
        (position(Bone::LeftUpperLeg)? - position(Bone::RightUpperLeg)?).reject_from(bound_up),
    )?;
    let axes = |left: Vec3, up| Mat3::from_cols(left, up, left.cross(up));
    let unit = (saved.rest[hips].matrix3.determinant() / bound[hips]?.matrix3.determinant()).cbrt();
    let to_scene =
        Affine3A::from_mat3(axes(left, Vec3::Y) * axes(bound_left, bound_up).transpose() * unit);

    let (mut nodes, mut world) = (motion.nodes.clone(), saved.rest.clone());
    for &index in motion.hierarchy.parents_first() {
        let above = nodes[index].parent.map_or(Affine3A::IDENTITY, |parent| world[parent]);
        // What lies above the hips is the space in which the clip moves them, and must stay.
        if let Some(bound) = bound[index].filter(|_| motion.hierarchy.is_within(index, hips)) {
            nodes[index].rest = Transform::from_affine(&(try_inverse(&above)? * to_scene * bound))
                .checked()
                .ok()?;
        }
        world[index] = above * nodes[index].rest.to_affine();
    }
    Some(nodes)
}

fn nearest_axis(direction: Vec3) -> Option<Vec3> {
    let direction = direction.try_normalize()?;
    Some(Vec3::AXES[direction.abs().max_position()] * direction.signum())
}
