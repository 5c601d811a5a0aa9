//! Posing bones, nodes and limbs.

use glam::{Quat, Vec3, Vec3A};

use super::AvatarMut;
use crate::{
    Error,
    lanes::{LANES, QuatLanes},
    vrm::{
        Bone, HumanoidPose, Limb, Reach, Transform,
        format::{check_rotation, unit_rotation},
        rig::NodeRig,
    },
};

const POSABLE: &str = "posable node";

impl<'a> AvatarMut<'a> {
    /// Sets a bone's normalized rotation: its turn from the T-pose, in the model's axes.
    ///
    /// # Errors
    /// If the model lacks the bone, or the rotation is not finite or 0.
    pub fn set_bone(&mut self, bone: Bone, rotation: [f32; 4]) -> Result<(), Error> {
        self.model.bone_node(bone).ok_or(Error::Missing("bone"))?;
        check_rotation(rotation)?;
        self.write_bone(bone, unit_rotation(rotation));
        Ok(())
    }

    /// Sets how far the hips are from their rest position, in model space.
    ///
    /// # Errors
    /// If the offset is not finite.
    pub fn set_hips_offset(&mut self, offset: [f32; 3]) -> Result<(), Error> {
        Error::check_finite("hips' offset", &offset)?;
        let rig = self.model.rig();
        self.row.state.hips_offset = rig.body.to_hips_offset * rig.flip_vector(Vec3A::from(offset));
        Ok(())
    }

    /// Sets every bone and the hips. A bone that the model lacks passes its rotation to those below it.
    ///
    /// # Errors
    /// If a number is not finite, or a rotation is 0.
    pub fn set_pose(&mut self, pose: &HumanoidPose) -> Result<(), Error> {
        pose.check()?;
        for &bone in Bone::ALL {
            self.write_bone(bone, Quat::from_array(pose[bone]).normalize());
        }
        self.set_hips_offset(pose.hips_offset)
    }

    fn write_bone(&mut self, bone: Bone, rotation: Quat) {
        self.row.bones[bone as usize / LANES]
            .set(bone as usize % LANES, self.model.rig().flip_rotation(rotation));
        self.row.state.has_bone_inputs = true;
    }

    /// Returns what was set for bones and nodes to rest.
    pub fn reset_pose(&mut self) {
        let rig = self.model.rig();
        self.row.bones.fill(QuatLanes::default());
        self.row.nodes.fill(QuatLanes::default());
        (self.row.state.hips_offset, self.row.state.has_bone_inputs) = (Vec3A::ZERO, false);
        let (shapes, rest): (_, &[f32]) =
            (rig.values.hips_offset().., bytemuck::cast_slice(&rig.rest_values));
        self.values()[shapes.clone()].copy_from_slice(&rest[shapes]);
    }

    /// Chooses what the bones' nodes follow: the normalized pose and humanoid clips, as at first, or
    /// else the rotations, and the hips' translation, that were set for the nodes themselves.
    pub fn set_follows_humanoid(&mut self, follows: bool) {
        self.row.state.follows_humanoid = follows;
    }

    /// Sets the local rotation of a bone's node or a [posable](crate::vrm::Node::posable) one.
    ///
    /// The gaze, a constraint or a spring that turns the node wins, and so does the humanoid while the
    /// bones [follow](Self::set_follows_humanoid) it.
    ///
    /// # Errors
    /// If there is no such node, or the rotation is not finite or 0.
    pub fn set_node_rotation(&mut self, node: usize, rotation: [f32; 4]) -> Result<(), Error> {
        let node = self.node(node)?;
        let local = node.input.ok_or(Error::Missing(POSABLE))?;
        check_rotation(rotation)?;
        self.row.nodes[local / LANES].set(local % LANES, node.normalized(unit_rotation(rotation)));
        Ok(())
    }

    /// Sets the local translation of the hips' node or a [posable](crate::vrm::Node::posable) one.
    ///
    /// # Errors
    /// If there is no such node, or the translation is not finite.
    pub fn set_node_translation(
        &mut self,
        node: usize,
        translation: [f32; 3],
    ) -> Result<(), Error> {
        Error::check_finite("translation", &translation)?;
        let node = self.node(node)?;
        let first = self.model.rig().values.offset(node.shape.ok_or(Error::Missing(POSABLE))?);
        node.offset(Vec3::from(translation)).write_to_slice(&mut self.values()[first..]);
        Ok(())
    }

    /// Sets the local scale of the hips' node or a [posable](crate::vrm::Node::posable) one.
    ///
    /// # Errors
    /// If there is no such node, or the scale is not finite.
    pub fn set_node_scale(&mut self, node: usize, scale: [f32; 3]) -> Result<(), Error> {
        Error::check_finite("scale", &scale)?;
        let node = self.node(node)?;
        let first = self.model.rig().values.stretch(node.shape.ok_or(Error::Missing(POSABLE))?);
        node.stretch(Vec3::from(scale)).write_to_slice(&mut self.values()[first..]);
        Ok(())
    }

    /// Sets the local transforms of bones' nodes, as [`Avatar::raw_pose`](crate::vrm::Avatar::raw_pose)
    /// gives them. Only the hips and posable bones take the translation and the scale.
    ///
    /// # Errors
    /// If the model lacks a bone, a number is not finite, or a rotation is 0.
    pub fn set_raw_pose(&mut self, pose: &[(Bone, Transform)]) -> Result<(), Error> {
        let model = self.model;
        let node = |bone| model.bone_node(bone).ok_or(Error::Missing("bone"));
        pose.iter().try_for_each(|(bone, local)| node(*bone).and(local.check()))?;
        for &(bone, local) in pose {
            let node = node(bone)?;
            self.set_node_rotation(node, local.rotation)?;
            if self.node(node)?.shape.is_some() {
                self.set_node_translation(node, local.translation)?;
                self.set_node_scale(node, local.scale)?;
            }
        }
        Ok(())
    }

    fn node(&self, node: usize) -> Result<&'a NodeRig, Error> {
        self.model.rig().nodes.get(node).ok_or(Error::Missing("node"))
    }

    /// Bends a limb so that its hand or foot reaches a goal, or with `None` leaves it to the pose.
    /// That happens after clips, and before constraints and springs.
    ///
    /// # Errors
    /// If the model lacks one of the limb's bones, or a number is not finite or out of range.
    pub fn set_reach(&mut self, limb: Limb, reach: Option<Reach>) -> Result<(), Error> {
        self.model.rig().body.limb(limb)?;
        let reach = reach.map(Reach::checked).transpose()?;
        if reach.is_some() || self.row.state.extras.is_some() {
            self.row.state.extras_mut().reaches[limb as usize] = reach;
        }
        Ok(())
    }
}
