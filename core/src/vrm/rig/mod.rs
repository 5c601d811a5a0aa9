//! A model compiled into immutable tables in the order of evaluation.
//!
//! # Deformations, not world matrices
//!
//! Each node has a *frame*: its rest transform in the space of a model that faces +Z. A palette
//! *slot* holds a node's *deformation*, its world matrix times the inverse of its frame. That choice
//! removes whole stages:
//!
//! - Vertices are stored at rest, so a deformation is the skin matrix, with no inverse bind to apply.
//! - A child deforms as its parent does, after a turn about its own rest position. That turn is VRM's
//!   *normalized* rotation, so a clip's keys are used as they are, with no retargeting per frame.
//! - A node that nothing moves has its parent's deformation, and shares its slot.
//!
//! A *local* is one lane of the rows of normalized rotations. The first rows hold the bones, each at
//! its fixed place; then come the other nodes that a host or a clip can turn, and last the rows that
//! the gaze and the constraints compute. The few nodes that can also shift or scale have a *shape*.

mod body;
mod bounds;
mod clip;
mod constraints;
mod face;
mod frames;
mod gaze;
mod geometry;
mod nodes;
mod plan;
mod skeleton;
mod skins;
mod springs;
mod stature;
mod values;

use std::ops::Range;

use glam::{Quat, Vec3A};

pub use self::{
    body::Limb,
    geometry::{Geometry, MeshNode, Morph, Part, Vertex, Winding},
};
pub(crate) use self::{
    body::{Body, LimbRig},
    bounds::Extents,
    clip::{BakedClip, FACE_BIT, Keys, OTHER_NODES_BIT, Target, humanoid_clips, own_clips},
    constraints::{AimRow, Capture, CopyRow},
    face::Face,
    gaze::GazeRig,
    nodes::NodeRig,
    skeleton::{Link, Shape, Skeleton, Step},
    skins::SkinJoint,
    springs::{ColliderRow, Forces, Obstacle, ObstacleKind, Pack, SpringRow, Springs, Test},
    stature::Stature,
    values::ValueLayout,
};
use self::{frames::Frames, nodes::Roles, plan::Plan, skins::Skins};
use super::format::{Bone, BoneMap, Checked, LoadOptions};
use crate::{
    Fault,
    lanes::{LANES, Lanes},
    load::Report,
};

/// The local after the bones holds the direction of the gaze, so that clips blend it like a bone.
pub(crate) const GAZE_LOCAL: usize = Bone::COUNT;
pub(crate) const BONE_ROWS: usize = (GAZE_LOCAL + 1).div_ceil(LANES);
/// The slot of the avatar's placement.
pub(crate) const ROOT_SLOT: u16 = 0;
/// About the y axis.
pub(crate) const HALF_TURN: Quat = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);

pub(crate) struct Rig {
    pub(crate) skeleton: Skeleton,
    pub(crate) springs: Springs,
    pub(crate) gaze: Option<GazeRig>,
    pub(crate) body: Body,
    pub(crate) face: Face,
    pub(crate) values: ValueLayout,
    /// The values of an avatar that nothing has touched.
    pub(crate) rest_values: Box<[Lanes]>,
    /// Whether the model is 0.x and keeps its file's axes, so that its root has a half turn.
    pub(crate) faces_back: bool,
    pub(crate) slot_count: usize,
    pub(crate) stature: Stature,

    pub(crate) nodes: Box<[NodeRig]>,
    pub(crate) bones: BoneMap,
    pub(crate) skins: Box<[Box<[SkinJoint]>]>,
    pub(crate) geometry: Geometry,
    pub(crate) extents: Extents,
}

impl Rig {
    pub(crate) fn new(
        model: &Checked,
        options: &LoadOptions,
        report: &mut Report,
    ) -> Result<Self, Fault> {
        let frames = Frames::new(model);
        let roles = Roles::new(model, &frames);
        let plan = Plan::new(model, &roles, &options.limits, report)?;
        let nodes = nodes::compile(model, &frames, &roles, &plan);

        let mut skins = Skins::new(model, &nodes, plan.slot_count);
        let geometry = Geometry::new(model, &frames, &nodes, &mut skins, &options.limits)?;
        let values =
            ValueLayout::new(model.expressions.len(), geometry.morph_count(), roles.shape_count);
        Ok(Self {
            springs: Springs::new(model, &nodes, &plan),
            gaze: GazeRig::new(model, &nodes, &plan),
            body: Body::new(model, &frames, &nodes),
            face: Face::new(model, &geometry),
            rest_values: values.at_rest(model, &frames, &nodes, &geometry),
            values,
            faces_back: model.document.assets.faces_back && options.keep_file_axes,
            slot_count: skins.slot_count(),
            skeleton: Skeleton::new(model, &nodes, &roles, &plan, skins.rebinds()),
            bones: model.bones.clone(),
            skins: skins.into_joints(),
            stature: Stature::new(&geometry, &nodes),
            extents: Extents::new(&geometry, &nodes, model.hierarchy.parents_first()),
            geometry,
            nodes,
        })
    }

    /// Between the axes that the host uses and model space. It is its own inverse.
    pub(crate) fn flip_rotation(&self, rotation: Quat) -> Quat {
        if self.faces_back { HALF_TURN * rotation * HALF_TURN.conjugate() } else { rotation }
    }

    /// As [`flip_rotation`](Self::flip_rotation), for a vector.
    pub(crate) fn flip_vector(&self, vector: Vec3A) -> Vec3A {
        if self.faces_back { HALF_TURN * vector } else { vector }
    }
}

/// Extends a table, and gives the range of what is new.
fn append<T>(table: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> Range<usize> {
    let start = table.len();
    table.extend(more);
    start..table.len()
}
