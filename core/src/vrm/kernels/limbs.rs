//! Corrections to a pose whose palette is known: feet on the ground, and two-bone IK.
//!
//! They run once or four times per avatar, and only for those that use them, so they are scalar.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::{Pose, transform_point};
use crate::{
    lanes::from_rows,
    vrm::{
        Matrix,
        format::Transform,
        rig::{LimbRig, Rig},
    },
};

/// Shifts the hips until the lowest sole is as high as the pose's values ask.
pub(crate) fn ground(rig: &Rig, palette: &[Matrix], to_model: &Affine3A, pose: &mut Pose) {
    let height = |&(slot, sole): &(u16, Vec3)| {
        to_model.transform_point3(transform_point(&palette[usize::from(slot)], sole)).y
    };
    let Some(lowest) = rig.body.soles.iter().map(height).reduce(f32::min) else { return };
    let (weight, wanted) =
        (pose.values()[rig.values.ground()], pose.values()[rig.values.ground() + 1]);
    let shift = rig.body.to_hips_offset * (Vec3A::Y * (wanted - weight * lowest));
    pose.set_vector(rig.values.hips_offset(), pose.vector(rig.values.hips_offset()) + shift);
}

/// A limb's goal, in model space.
pub(crate) struct Goal {
    pub(crate) position: Vec3,
    pub(crate) rotation: Option<Quat>,
    pub(crate) pole: Option<Vec3>,
    pub(crate) weight: f32,
}

pub(crate) fn reach(
    limb: &LimbRig,
    goal: &Goal,
    palette: &[Matrix],
    to_model: &Affine3A,
    pose: &mut Pose,
) {
    let deformation = |slot: u16| *to_model * from_rows(&palette[usize::from(slot)]);
    let rotation = |slot| Transform::from_affine(&deformation(slot)).quat();
    let joints = limb.nodes.map(|node| deformation(node.slot).transform_point3(node.frame.origin));
    let Some((swing, bend)) = solve(joints, rotation(limb.nodes[0].slot) * limb.fold, goal) else {
        return;
    };
    let twist = goal.rotation.map_or(Quat::IDENTITY, |wanted| {
        (swing * bend).conjugate() * wanted * rotation(limb.nodes[2].slot).conjugate()
    });

    for ((bone, node), turn) in limb.bones.into_iter().zip(limb.nodes).zip([swing, bend, twist]) {
        let parent = rotation(node.parent_slot);
        let turn = parent.conjugate() * Quat::IDENTITY.slerp(turn, goal.weight) * parent;
        pose.set_rotation(bone as usize, turn * pose.rotation(bone as usize));
    }
}

/// The turn of the whole limb about its root, and before it that of the lower bone about the middle.
fn solve([root, middle, end]: [Vec3; 3], fold: Vec3, goal: &Goal) -> Option<(Quat, Quat)> {
    /// A nearly straight limb has no plane of its own, and bends the way that a body does.
    const PULL_OF_ANATOMY: f32 = 0.25;
    let (upper, lower) = ((middle - root).try_normalize()?, (end - middle).try_normalize()?);
    let (upper_length, lower_length) = (root.distance(middle), middle.distance(end));
    let line = (goal.position - root).try_normalize()?;

    // The law of cosines. Out of reach, the limb is straight or folded flat.
    let squares = goal.position.distance_squared(root)
        - upper_length * upper_length
        - lower_length * lower_length;
    let cos = (squares / (2.0 * upper_length * lower_length)).clamp(-1.0, 1.0);
    let aside = (lower + fold * PULL_OF_ANATOMY)
        .reject_from_normalized(upper)
        .normalize_or(upper.any_orthonormal_vector());
    let new_lower = upper * cos + aside * (1.0 - cos * cos).sqrt();
    let new_line = (upper * upper_length + new_lower * lower_length).normalize_or(upper);

    let mut swing = Quat::from_rotation_arc(new_line, line);
    if let Some(pole) = goal.pole {
        // In the limb's plane and at right angles to its line, on the side of the middle joint.
        let outward = line.cross(swing * upper.cross(aside));
        let wanted = (pole - root).reject_from_normalized(line);
        swing =
            Quat::from_axis_angle(line, line.dot(outward.cross(wanted)).atan2(outward.dot(wanted)))
                * swing;
    }
    Some((swing, Quat::from_rotation_arc(lower, new_lower)))
        .filter(|(swing, bend)| swing.is_finite() && bend.is_finite())
}
