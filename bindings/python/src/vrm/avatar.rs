//! Reading and controlling one avatar. pyo3 wants all methods of a class in one block.

use bytemuck::Pod;
use pyo3::{
    prelude::*,
    types::{PyDict, PyMapping},
};
use throng_core::vrm::{self, AvatarMut, Reach, SpringOptions};

use super::{
    arguments::{self, ClipArg, PlacementArg},
    clip::Clip,
    records::{self, MATERIAL_VALUES},
};
use crate::{
    arrays::{Dtype, array, export},
    convert::{Key, Keywords, Object, Options, Tuple, record, scale},
    crowd::{BaseAvatar, Handle},
    error::Result,
};

/// One avatar of a crowd, from `Crowd.spawn`. It compares and hashes by who it stands for.
///
/// What you set holds until you set it again, and shows after the next update. A call that fails has
/// changed nothing. Arrays are copies, in `out` or in a new array.
#[pyclass(module = "throng.vrm", frozen, extends = BaseAvatar)]
pub(crate) struct Avatar(pub(crate) Handle);

impl Avatar {
    fn read<R: Send>(&self, read: impl FnOnce(vrm::Avatar<'_>) -> Result<R> + Send) -> Result<R> {
        self.0.state.with(|state| read(state.vrm().avatar(self.0.id)?))
    }

    fn control(&self, control: impl FnOnce(&mut AvatarMut<'_>) -> Result<()> + Send) -> Result<()> {
        self.0.state.with(|state| control(&mut state.vrm().avatar_mut(self.0.id)?))
    }

    fn row<'py, T: Pod>(
        &self,
        py: Python<'py>,
        (dtype, item): (Dtype, &[usize]),
        out: Option<Object<'py>>,
        row: for<'a> fn(vrm::Avatar<'a>) -> &'a [T],
    ) -> Result<Object<'py>> {
        export(py, dtype, out, &mut |sink| {
            self.read(|avatar| sink.fill(&[&[row(avatar).len()], item].concat(), row(avatar)))
        })
    }
}

#[pymethods]
impl Avatar {
    /// Where it stands: as it was last set, plus any root motion since.
    #[getter]
    fn placement<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        records::placement(py, self.read(|avatar| Ok(avatar.placement()))?)
    }

    /// Moves it. Its springs feel that.
    fn set_placement(&self, placement: PlacementArg) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_placement(placement.0)?))
    }

    /// Moves it so that its springs feel nothing.
    fn teleport(&self, placement: PlacementArg) -> Result<()> {
        self.control(|avatar| Ok(avatar.teleport(placement.0)?))
    }

    /// The linear colour and the alpha that it is multiplied by.
    #[getter]
    fn tint(&self) -> Result<Tuple<[f32; 4]>> {
        self.read(|avatar| Ok(Tuple(avatar.instance().tint)))
    }

    /// Sets them. The alpha counts for blended materials only.
    fn set_tint(&self, tint: [f32; 4]) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_tint(tint)?))
    }

    /// Plays a `Clip`, or one of its model's by name or index, in place of what its layer played.
    ///
    /// loop: starts again at the end. Otherwise it holds its last pose.
    /// speed, start, weight: default to 1, 0 seconds and 1.
    /// fade: the seconds of a cross-fade.
    /// layer: from 0 to 7. Higher layers apply later.
    /// mask: what it may move: names of bones, as from `subtree`, "face", and "nodes" for all the others.
    /// additive: adds its change since its first key to what lies below it.
    /// root_motion: the horizontal travel of its hips moves the placement instead.
    /// grounded: keeps the feet as high as in the clip. By default, only Mixamo clips do.
    #[pyo3(signature = (clip, **options))]
    fn play(&self, clip: ClipArg, options: Option<Options<'_>>) -> Result<()> {
        let play = arguments::play(options)?;
        self.control(|avatar| Ok(avatar.play(clip.resolve(avatar.model())?, play)?))
    }

    /// Fades out what a layer plays, over `fade` seconds.
    #[pyo3(signature = (layer=0, *, fade=0.0))]
    fn stop_layer(&self, layer: u8, fade: f32) -> Result<()> {
        self.control(|avatar| Ok(avatar.stop_layer(layer, fade)?))
    }

    /// Moves a layer's clip to a time in seconds, with no event and no root motion.
    #[pyo3(signature = (time, *, layer=0))]
    fn seek(&self, time: f32, layer: u8) -> Result<()> {
        self.control(|avatar| Ok(avatar.seek(layer, time)?))
    }

    /// Sets the speed of a layer's clip. A negative one plays it backwards.
    #[pyo3(signature = (speed, *, layer=0))]
    fn set_speed(&self, speed: f32, layer: u8) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_speed(layer, speed)?))
    }

    /// Sets how far a layer's clip replaces what lies below it, from 0 to 1.
    #[pyo3(signature = (weight, *, layer=0))]
    fn set_weight(&self, weight: f32, layer: u8) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_weight(layer, weight)?))
    }

    /// What a layer plays, if anything.
    #[pyo3(signature = (*, layer=0))]
    fn playback<'py>(&self, py: Python<'py>, layer: u8) -> Result<Option<Object<'py>>> {
        let Some(now) = self.read(|a| Ok(a.playback(layer).cloned()))? else { return Ok(None) };
        let (clip, finished) = (Clip(now.clip().clone()), now.is_finished());
        record!(py, "throng.vrm", Playback(clip, now.time(), now.speed(), now.weight(), finished))
            .map(Some)
    }

    /// The weight with which an expression was applied, after clips and overrides.
    fn expression_weight(&self, expression: Key) -> Result<f32> {
        self.read(|avatar| Ok(avatar.expression_weight(expression.expression(avatar.model())?)?))
    }

    /// The weight that you have set for an expression.
    fn input_expression_weight(&self, expression: Key) -> Result<f32> {
        self.read(|a| Ok(a.input_expression_weight(expression.expression(a.model())?)?))
    }

    /// Sets an expression's weight, from 0 to 1. The other expressions keep theirs.
    #[pyo3(signature = (expression, weight=1.0))]
    fn set_expression(&self, expression: Key, weight: f32) -> Result<()> {
        self.control(|a| Ok(a.set_expression(expression.expression(a.model())?, weight)?))
    }

    /// Sets a morph target's weight, as a face tracker does. A name counts in all meshes and any case.
    fn set_morph(&self, morph: Key, weight: f32) -> Result<()> {
        self.control(|avatar| {
            let mut ids = morph.morphs(avatar.model())?.into_iter();
            Ok(ids.try_for_each(|id| avatar.set_morph(id, weight))?)
        })
    }

    /// Sets a linear RGBA colour of one of `Model.per_avatar_materials`.
    fn set_material_color(&self, material: Key, which: &str, color: [f32; 4]) -> Result<()> {
        let which = arguments::material_color(which)?;
        self.control(|a| Ok(a.set_material_color(material.material(a.model())?, which, color)?))
    }

    /// Turns its eyes to a `target` in the world, whatever a clip says.
    ///
    /// Or give `yaw` to its left and `pitch` downwards, in degrees from the head's direction. With none of
    /// the three, it leaves its eye bones and its look expressions to you and to clips.
    #[pyo3(signature = (target=None, *, yaw=None, pitch=None))]
    fn set_gaze(
        &self,
        target: Option<[f32; 3]>,
        yaw: Option<f32>,
        pitch: Option<f32>,
    ) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_gaze(arguments::gaze(target, yaw, pitch)?)?))
    }

    /// Where it looks, if its model has a look-at.
    fn sight<'py>(&self, py: Python<'py>) -> Result<Option<Object<'py>>> {
        let Some(sight) = self.read(|avatar| Ok(avatar.sight()))? else { return Ok(None) };
        let (origin, direction) = (Tuple(sight.origin), Tuple(sight.direction));
        record!(py, "throng.vrm", Sight(sight.yaw, sight.pitch, origin, direction)).map(Some)
    }

    /// The turn from the T-pose that a bone shows, after clips, IK, the gaze and constraints.
    fn bone_rotation(&self, bone: &str) -> Result<Tuple<[f32; 4]>> {
        self.read(|avatar| Ok(Tuple(avatar.bone_rotation(arguments::bone(bone)?)?)))
    }

    /// Sets a bone's turn from the T-pose, in the model's axes. It means the same on every model.
    fn set_bone(&self, bone: &str, rotation: [f32; 4]) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_bone(arguments::bone(bone)?, rotation)?))
    }

    /// Sets how far the hips are from their rest position, in the model's space.
    fn set_hips_offset(&self, offset: [f32; 3]) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_hips_offset(offset)?))
    }

    /// The pose that it shows.
    fn pose<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        records::pose(py, &self.read(|avatar| Ok(avatar.pose()))?)
    }

    /// The pose that you have set, which lies below all clips.
    fn input_pose<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        records::pose(py, &self.read(|avatar| Ok(avatar.input_pose()))?)
    }

    /// Sets every bone and the hips. A bone that the model lacks passes its turn to those below it.
    fn set_pose(&self, pose: Object<'_>) -> Result<()> {
        let pose = arguments::pose(&pose)?;
        self.control(|avatar| Ok(avatar.set_pose(&pose)?))
    }

    /// The local transform of each bone's node, by the bone's name.
    fn raw_pose<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let pose = PyDict::new(py);
        for (bone, transform) in self.read(|avatar| Ok(avatar.raw_pose().collect::<Vec<_>>()))? {
            pose.set_item(bone.name(), records::placement(py, transform)?)?;
        }
        Ok(pose)
    }

    /// Sets local transforms of bones' nodes. They show after `set_follows_humanoid(False)`.
    fn set_raw_pose(&self, pose: Bound<'_, PyMapping>) -> Result<()> {
        let items: Vec<(String, PlacementArg)> = pose.items()?.extract()?;
        let items = items.iter().map(|(bone, transform)| Ok((arguments::bone(bone)?, transform.0)));
        let items = items.collect::<Result<Vec<_>>>()?;
        self.control(|avatar| Ok(avatar.set_raw_pose(&items)?))
    }

    /// Whether the bones' nodes follow the pose and clips, as at first, or what was set for the nodes.
    fn set_follows_humanoid(&self, follows: bool) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_follows_humanoid(follows)))
    }

    /// Sets the local translation of the hips' node or of a posable one.
    fn set_node_translation(&self, node: Key, translation: [f32; 3]) -> Result<()> {
        self.control(|avatar| {
            Ok(avatar.set_node_translation(node.node(avatar.model())?, translation)?)
        })
    }

    /// Sets the local rotation of a bone's node or of a posable one.
    fn set_node_rotation(&self, node: Key, rotation: [f32; 4]) -> Result<()> {
        self.control(|avatar| Ok(avatar.set_node_rotation(node.node(avatar.model())?, rotation)?))
    }

    /// Sets the local scale of the hips' node or of a posable one.
    fn set_node_scale(&self, node: Key, scale: Object<'_>) -> Result<()> {
        let scale = self::scale(&scale)?;
        self.control(|avatar| Ok(avatar.set_node_scale(node.node(avatar.model())?, scale)?))
    }

    /// A node's transform relative to its parent.
    fn local_transform<'py>(&self, py: Python<'py>, node: Key) -> Result<Object<'py>> {
        records::placement(py, self.read(|a| Ok(a.local_transform(node.node(a.model())?)?))?)
    }

    /// A node's 4 by 4 matrix to the world, as an attachment needs it. Its position is `[:3, 3]`.
    fn world_matrix<'py>(&self, py: Python<'py>, node: Key) -> Result<Object<'py>> {
        let [x, y, z] = self.read(|avatar| Ok(avatar.world_matrix(node.node(avatar.model())?)?))?;
        array(py, Dtype::F32, &[4, 4], &[x, y, z, [0.0, 0.0, 0.0, 1.0]])
    }

    /// Bends a `Limb` so that its wrist or ankle reaches a point of the world, or with None no longer.
    ///
    /// `rotation` turns the hand or the foot from the T-pose, the elbow or the knee turns towards the
    /// point `pole`, and `weight` is how far the limb leaves its pose.
    #[pyo3(signature = (limb, position, *, rotation=None, pole=None, weight=1.0))]
    fn set_reach(
        &self,
        limb: &str,
        position: Option<[f32; 3]>,
        rotation: Option<[f32; 4]>,
        pole: Option<[f32; 3]>,
        weight: f32,
    ) -> Result<()> {
        let mut reach = position.map(Reach::to);
        if let Some(reach) = &mut reach {
            (reach.rotation, reach.pole, reach.weight) = (rotation, pole, weight);
        }
        self.control(|avatar| Ok(avatar.set_reach(arguments::limb(limb)?, reach)?))
    }

    /// Sets how its springs run. The defaults are what the specification describes.
    ///
    /// With a `fixed_step` in seconds they move alike at any frame rate, and with `follow_scale` at any size.
    #[pyo3(signature = (*, enabled=true, fixed_step=None, follow_scale=false))]
    fn set_spring_options(
        &self,
        enabled: bool,
        fixed_step: Option<f32>,
        follow_scale: bool,
    ) -> Result<()> {
        let mut options = SpringOptions::default();
        (options.enabled, options.fixed_step, options.follow_scale) =
            (enabled, fixed_step, follow_scale);
        self.control(|avatar| Ok(avatar.set_spring_options(options)?))
    }

    /// The settings that one of its spring joints has now, by its node.
    fn spring_settings<'py>(&self, py: Python<'py>, node: Key) -> Result<Object<'py>> {
        records::spring_settings(py, self.read(|a| Ok(a.spring_settings(node.node(a.model())?)?))?)
    }

    /// Changes those members of a spring joint's `SpringSettings` that are given, for this avatar alone.
    #[pyo3(signature = (node, **settings))]
    fn set_spring_settings(&self, node: Key, settings: Option<Options<'_>>) -> Result<()> {
        let mut own =
            self.read(|avatar| Ok(avatar.spring_settings(node.node(avatar.model())?)?))?;
        Keywords::read(settings, |given| {
            given.set("stiffness", &mut own.stiffness)?;
            given.set("drag", &mut own.drag)?;
            given.set("gravity_power", &mut own.gravity_power)?;
            given.set("gravity_direction", &mut own.gravity_direction)?;
            given.set("hit_radius", &mut own.hit_radius)
        })?;
        self.control(|avatar| Ok(avatar.set_spring_settings(node.node(avatar.model())?, own)?))
    }

    /// Gives all its spring joints the model's settings again.
    fn reset_spring_settings(&self) -> Result<()> {
        self.control(|avatar| Ok(avatar.reset_spring_settings()))
    }

    /// Lets its hair and clothes hang at rest, as after a spawn.
    fn reset_springs(&self) -> Result<()> {
        self.control(|avatar| Ok(avatar.reset_springs()))
    }

    /// A box around its posed vertices, in the world. A `rough` one is looser, and far cheaper.
    #[pyo3(signature = (*, rough=false))]
    fn bounds<'py>(&self, py: Python<'py>, rough: bool) -> Result<Object<'py>> {
        let bounds = self.read(|a| Ok(if rough { a.rough_bounds() } else { a.bounds() }))?;
        record!(py, "throng.vrm", Bounds(Tuple(bounds.min), Tuple(bounds.max)))
    }

    /// For each of `Geometry.parts`, whether the pose mirrors it, so that its front faces are clockwise.
    fn mirrored_parts(&self) -> Result<Vec<bool>> {
        self.read(|avatar| {
            let parts = avatar.model().geometry().parts().iter();
            Ok(parts.map(|part| part.winding.is_clockwise(avatar.palette())).collect())
        })
    }

    /// The matrices that take `Model.geometry()` to the world, of the shape (palette_len, 3, 4).
    #[pyo3(signature = (*, out=None))]
    fn palette<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.row(py, (Dtype::F32, &[3, 4]), out, |avatar| avatar.palette())
    }

    /// The matrices of one of the file's own skins, as glTF defines them, of the shape (joints, 3, 4).
    #[pyo3(signature = (skin, *, out=None))]
    fn skin_matrices<'py>(
        &self,
        py: Python<'py>,
        skin: usize,
        out: Option<Object<'py>>,
    ) -> Result<Object<'py>> {
        let matrices: Vec<_> = self.read(|avatar| Ok(avatar.skin_matrices(skin)?.collect()))?;
        export(py, Dtype::F32, out, &mut |sink| sink.fill(&[matrices.len(), 3, 4], &matrices))
    }

    /// The weight of each of `Model.morphs`.
    #[pyo3(signature = (*, out=None))]
    fn morph_weights<'py>(&self, py: Python<'py>, out: Option<Object<'py>>) -> Result<Object<'py>> {
        self.row(py, (Dtype::F32, &[]), out, |avatar| avatar.morph_weights())
    }

    /// `MATERIAL_VALUES` for each of `Model.per_avatar_materials`.
    #[pyo3(signature = (*, out=None))]
    fn material_values<'py>(
        &self,
        py: Python<'py>,
        out: Option<Object<'py>>,
    ) -> Result<Object<'py>> {
        self.row(py, (MATERIAL_VALUES, &[]), out, |avatar| avatar.material_values())
    }
}
