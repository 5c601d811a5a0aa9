//! A posed VRM avatar's bones, in world space.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use throng_core::vrm::{Avatar, Bone};

/// From a joint to the next one.
pub(super) struct Segment {
    pub(super) bone: Bone,
    pub(super) ends: [Vec3; 2],
}

pub(super) fn affine(rows: &[[f32; 4]; 3]) -> Affine3A {
    let [x, y, z] = rows.map(Vec4::from);
    Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
}

pub(super) fn node(avatar: &Avatar<'_>, node: usize) -> Affine3A {
    affine(&avatar.world_matrix(node).expect("the model has named the node"))
}

pub(super) fn joint(avatar: &Avatar<'_>, bone: Bone) -> Option<Vec3> {
    Some(node(avatar, avatar.model().bone_node(bone)?).translation.into())
}

/// One for each bone but the hips, which leads to it from the nearest bone above that the model has.
pub(super) fn segments(avatar: &Avatar<'_>) -> Vec<Segment> {
    let leading_to = |&child: &Bone| {
        let mut above = std::iter::successors(child.parent(), |bone| bone.parent());
        let (bone, start) = above.find_map(|bone| Some((bone, joint(avatar, bone)?)))?;
        Some(Segment { bone, ends: [start, joint(avatar, child)?] })
    };
    Bone::ALL.iter().filter_map(leading_to).collect()
}
