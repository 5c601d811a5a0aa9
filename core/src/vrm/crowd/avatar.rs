//! Reading one avatar.

use fearless_simd::dispatch;
use glam::{Affine3A, Vec3, Vec3A};

use super::{
    Batch, Bounds, HumanoidPose, Instance, Playback,
    state::{Avatars, State},
};
use crate::{
    AvatarId, Error,
    lanes::{LANES, from_rows, to_rows, try_inverse},
    vrm::{
        Bone, ExpressionId, MaterialValues, Matrix, Model, Placement, SpringSettings, Transform,
        kernels::{bounds, gaze, turn_between},
        rig::{NodeRig, ROOT_SLOT},
    },
};

/// One avatar, as of the last update. Only what says so shows an input that was set since.
#[derive(Clone, Copy, Debug)]
pub struct Avatar<'a> {
    pub(super) batch: Batch<'a>,
    pub(super) row: usize,
}

/// Where an avatar looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sight {
    /// To its left of the head's direction, in degrees, before the range maps.
    pub yaw: f32,
    /// Downwards, likewise.
    pub pitch: f32,
    /// The point between the eyes, in world space.
    pub origin: [f32; 3],
    /// A unit vector in world space.
    pub direction: [f32; 3],
}

impl<'a> Avatar<'a> {
    fn arena(&self) -> &'a Avatars {
        &self.batch.group.arena
    }

    fn state(&self) -> &'a State {
        &self.arena().state[self.row]
    }

    fn deformation(&self, slot: u16) -> Affine3A {
        from_rows(&self.palette()[usize::from(slot)])
    }

    fn node(&self, node: usize) -> Result<&'a NodeRig, Error> {
        self.model().rig().nodes.get(node).ok_or(Error::Missing("node"))
    }

    /// Its handle.
    #[must_use]
    pub fn id(&self) -> AvatarId {
        self.batch.avatars()[self.row]
    }

    /// Its model.
    #[must_use]
    pub fn model(&self) -> &'a Model {
        self.batch.model()
    }

    /// The batch that it is in.
    #[must_use]
    pub fn batch(&self) -> Batch<'a> {
        self.batch
    }

    /// Its row in its model's batch. A despawn can change that.
    #[must_use]
    pub fn row(&self) -> usize {
        self.row
    }

    /// The host's own number for it.
    #[must_use]
    pub fn user_data(&self) -> u64 {
        self.state().user_data
    }

    /// Its placement as it was last set, plus any root motion since.
    #[must_use]
    pub fn placement(&self) -> Placement {
        self.state().placement
    }

    /// Whether it is to be drawn. One that [sleeps](crate::Detail) is not.
    #[must_use]
    pub fn is_visible(&self) -> bool {
        self.instance().is_visible()
    }

    /// Whether a recording still moves its mouth.
    #[must_use]
    pub fn is_speaking(&self) -> bool {
        self.state().extras.as_ref().is_some_and(|extras| extras.life.is_speaking())
    }

    /// The frames from one simulation of it to the next: 1 at full [detail](crate::Detail). There are
    /// none while it sleeps, and before its first update.
    #[must_use]
    pub fn update_interval(&self) -> Option<u32> {
        self.state().pace.interval()
    }

    /// Its tint, time and flags.
    #[must_use]
    pub fn instance(&self) -> &'a Instance {
        &self.batch.instances()[self.row]
    }

    /// Its row of [`Batch::palettes`].
    #[must_use]
    pub fn palette(&self) -> &'a [Matrix] {
        self.arena().palette.row(self.row)
    }

    /// Its row of [`Batch::morph_weights`].
    #[must_use]
    pub fn morph_weights(&self) -> &'a [f32] {
        self.arena().morphs.row(self.row)
    }

    /// Its row of [`Batch::material_values`].
    #[must_use]
    pub fn material_values(&self) -> &'a [MaterialValues] {
        self.arena().materials.row(self.row)
    }

    /// A box around its posed and morphed vertices. It is measured on each call.
    #[must_use]
    pub fn bounds(&self) -> Bounds {
        let extents = &self.model().rig().extents;
        let [min, max] = dispatch!(self.batch.simd.level(), simd => bounds::measure(simd, extents, self.palette(), self.morph_weights()));
        Bounds { min, max }
    }

    /// A looser box than [`bounds`](Self::bounds), with room for any turn of its joints. For a
    /// humanoid it reads one matrix in place of all, so cull by it first.
    #[must_use]
    #[inline]
    pub fn rough_bounds(&self) -> Bounds {
        let [min, max] =
            bounds::estimate(&self.model().rig().extents, self.palette(), self.morph_reach());
        Bounds { min, max }
    }

    /// The most that its morph weights move any vertex, in the model's metres.
    #[must_use]
    #[inline]
    pub fn morph_reach(&self) -> f32 {
        let weights = if self.instance().has_morphs() { self.morph_weights() } else { &[] };
        bounds::morph_reach(&self.model().rig().extents, weights)
    }

    /// A node's world matrix, as an attachment needs it.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn world_matrix(&self, node: usize) -> Result<Matrix, Error> {
        let node = self.node(node)?;
        Ok(to_rows(&(self.deformation(node.slot) * node.frame.to_affine())))
    }

    /// A node's transform relative to its parent. Under a parent of no size, that is its rest transform.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn local_transform(&self, node: usize) -> Result<Transform, Error> {
        let rig = self.node(node)?;
        let parent = self.deformation(rig.parent_slot) * rig.parent_frame.to_affine();
        let local = try_inverse(&parent)
            .map(|inverse| inverse * self.deformation(rig.slot) * rig.frame.to_affine());
        Ok(local.as_ref().map_or(self.model().nodes()[node].rest, Transform::from_affine))
    }

    /// The skin matrices as glTF defines them, for a host that draws the file's own meshes: each joint's
    /// world matrix times its inverse bind matrix, in the file's order.
    ///
    /// # Errors
    /// If the model has no such skin.
    pub fn skin_matrices(
        &self,
        skin: usize,
    ) -> Result<impl ExactSizeIterator<Item = Matrix> + use<'a>, Error> {
        let (avatar, joints) =
            (*self, self.model().rig().skins.get(skin).ok_or(Error::Missing("skin"))?);
        Ok(joints
            .iter()
            .map(move |joint| to_rows(&(avatar.deformation(joint.slot) * joint.binding))))
    }

    /// The normalized rotation that a bone shows, after clips, IK, the gaze and constraints.
    ///
    /// # Errors
    /// If the model lacks the bone.
    pub fn bone_rotation(&self, bone: Bone) -> Result<[f32; 4], Error> {
        let node = self.node(self.model().bone_node(bone).ok_or(Error::Missing("bone"))?)?;
        let [parent, own] =
            [node.parent_slot, node.slot].map(|slot| &self.palette()[usize::from(slot)]);
        Ok(self.model().rig().flip_rotation(turn_between(parent, own)).into())
    }

    /// The pose that it shows. Bones that the model lacks are at rest.
    #[must_use]
    pub fn pose(&self) -> HumanoidPose {
        let rig = self.model().rig();
        let mut pose = HumanoidPose::default();
        for &bone in Bone::ALL {
            pose[bone] = self.bone_rotation(bone).unwrap_or(pose[bone]);
        }
        if let Some((hips, to_model)) =
            rig.bones.node(Bone::Hips).zip(try_inverse(&self.deformation(ROOT_SLOT)))
        {
            let NodeRig { slot, frame, .. } = rig.nodes[hips];
            let position =
                (to_model * self.deformation(slot)).transform_point3a(frame.origin.into());
            pose.hips_offset = rig.flip_vector(position - rig.body.hips).into();
        }
        pose
    }

    /// The local transform of each bone's node: the raw form of [`pose`](Self::pose).
    pub fn raw_pose(&self) -> impl Iterator<Item = (Bone, Transform)> + use<'a> {
        let (avatar, bones) = (*self, self.model().rig().bones.iter());
        bones.filter_map(move |(bone, node)| Some((bone, avatar.local_transform(node).ok()?)))
    }

    /// The settings that one of its spring joints has now, by its node.
    ///
    /// # Errors
    /// If no spring turns that node.
    pub fn spring_settings(&self, node: usize) -> Result<SpringSettings, Error> {
        let own = self
            .state()
            .extras
            .as_ref()
            .and_then(|extras| extras.springs.as_ref()?.settings.get(&node));
        let of_model = || {
            self.model()
                .spring_joints()
                .iter()
                .find(|joint| joint.node == node)
                .map(|joint| &joint.settings)
        };
        own.or_else(of_model).copied().ok_or(Error::Missing("spring joint"))
    }

    /// The pose that the host has set, which lies below all clips.
    #[must_use]
    pub fn input_pose(&self) -> HumanoidPose {
        let (rig, rows) = (self.model().rig(), self.arena().bones.row(self.row));
        let mut pose = HumanoidPose::default();
        for &bone in Bone::ALL {
            pose[bone] =
                rig.flip_rotation(rows[bone as usize / LANES].get(bone as usize % LANES)).into();
        }
        let offset = rig.body.to_hips_offset.inverse_or_zero() * self.state().hips_offset;
        pose.hips_offset = rig.flip_vector(offset).into();
        pose
    }

    /// The weight with which an expression was applied, after clips, `isBinary` and overrides.
    ///
    /// # Errors
    /// If the id is of another model.
    pub fn expression_weight(&self, expression: ExpressionId) -> Result<f32, Error> {
        let weights: &[f32] = bytemuck::cast_slice(self.arena().expressions.row(self.row));
        Ok(weights[expression.index_in(self.model().id())?])
    }

    /// The weight that the host has set for an expression.
    ///
    /// # Errors
    /// If the id is of another model.
    pub fn input_expression_weight(&self, expression: ExpressionId) -> Result<f32, Error> {
        let weights: &[f32] = bytemuck::cast_slice(self.arena().values.row(self.row));
        Ok(weights[expression.index_in(self.model().id())?])
    }

    /// Where it looks, if its model has a look-at.
    #[must_use]
    pub fn sight(&self) -> Option<Sight> {
        let rig = self.model().rig().gaze.as_ref()?;
        let (head, [yaw, pitch]) = (self.deformation(rig.head_slot), self.state().sight);
        let direction = head.transform_vector3a(gaze::rotation([yaw, pitch]) * Vec3A::Z);
        let direction = Vec3::from(direction).normalize_or(Vec3::Z).into();
        Some(Sight { yaw, pitch, origin: head.transform_point3(rig.origin).into(), direction })
    }

    /// The clip that a layer plays now, apart from those that fade out.
    #[must_use]
    pub fn playback(&self, layer: u8) -> Option<&'a Playback> {
        self.state().layers.current(layer)
    }
}
