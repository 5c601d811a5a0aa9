//! Baked clips, and those of a model's own file.

mod bake;
mod retarget;
mod stance;
mod track;

use std::collections::HashSet;

use glam::{Quat, Vec3, Vec4Swizzles};

use self::bake::Key;
pub(crate) use self::{bake::Keys, retarget::humanoid_clips};
use super::{GAZE_LOCAL, NodeRig, Rig};
use crate::{
    Fault, Limits,
    lanes::LANES,
    load::Budget,
    vrm::format::{Animation, Bone, Checked, Property, Track},
};

/// In a mask, after the bones' bits: the gaze, the expressions and the morph targets.
pub(crate) const FACE_BIT: usize = GAZE_LOCAL;
/// In a mask: the nodes that are no bones.
pub(crate) const OTHER_NODES_BIT: usize = 63;

/// What one number of each key sets.
pub(crate) enum Target {
    /// The weight of the expression of that name, on a model that has it.
    Expression(String),
    /// That value of the clip's own model, if a mask has that bit.
    Value { index: usize, bit: usize },
}

pub(crate) struct BakedClip {
    pub(crate) name: String,
    pub(crate) keys: Keys,
    /// For each row, a bit for each local that the clip turns.
    pub(crate) driven: Box<[u8]>,
    /// Whether each key's values start with the hips' position and the height of the lowest sole,
    /// both in model space and in units of the hips' rest height.
    pub(crate) moves_hips: bool,
    /// One for each of a key's other values.
    pub(crate) targets: Box<[Target]>,
    /// Whether its skeleton is unlike a VRM's, so that its feet are held to the ground by default.
    pub(crate) is_foreign: bool,
    /// The furthest that it shifts the body from rest: in the hips' heights if it `moves_hips`, or
    /// else in metres.
    pub(crate) travel: f32,
}

impl BakedClip {
    #[inline]
    pub(crate) fn drives(&self, local: usize) -> bool {
        self.driven[local / LANES] & (1 << (local % LANES)) != 0
    }
}

pub(super) fn driven_bits(rows: usize, locals: impl Iterator<Item = usize>) -> Box<[u8]> {
    let mut driven = vec![0; rows];
    locals.for_each(|local| driven[local / LANES] |= 1 << (local % LANES));
    driven.into()
}

/// The animations in a model's own file, which set its nodes as they are.
pub(crate) fn own_clips(
    model: &Checked,
    rig: &Rig,
    limits: &Limits,
) -> Result<Vec<BakedClip>, Fault> {
    let (animations, budget) = (&model.document.assets.animations, Budget::new(limits));
    Keys::afford(animations.iter(), rig.skeleton.input_rows, |_| true, &budget)?;
    animations.iter().map(|animation| own_clip(animation, rig, &budget)).collect()
}

fn own_clip(animation: &Animation, rig: &Rig, budget: &Budget) -> Result<BakedClip, Fault> {
    let mut seen = HashSet::new();
    let (mut turns, mut others, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    let mut shifts = Vec::new();
    for track in animation.tracks.iter().filter(|track| seen.insert((track.node, track.property))) {
        let node = &rig.nodes[track.node];
        let bit = node.input.filter(|&input| input < Bone::COUNT).unwrap_or(OTHER_NODES_BIT);
        let three = |first: Option<usize>| first.map(|first| (first..first + 3, bit));
        let values = match track.property {
            Property::Rotation => {
                turns.extend(node.input.map(|local| (local, track)));
                None
            }
            Property::Translation => three(node.shape.map(|shape| rig.values.offset(shape))),
            Property::Scale => three(node.shape.map(|shape| rig.values.stretch(shape))),
            Property::Weight(target) => {
                let index = rig
                    .geometry
                    .morphs_of(track.node)
                    .nth(target)
                    .map(|morph| rig.values.morphs().start + morph);
                index.map(|index| (index..index + 1, FACE_BIT))
            }
        };
        if let Some((indices, bit)) = values {
            shifts.extend((track.property == Property::Translation).then_some(targets.len()));
            targets.extend(indices.map(|index| Target::Value { index, bit }));
            others.push(track);
        }
    }

    let rows = rig.skeleton.input_rows;
    let sample = |time, before| {
        let mut key = Key {
            rotations: vec![Quat::IDENTITY; rows * LANES],
            values: Vec::with_capacity(targets.len()),
        };
        for &(local, track) in &turns {
            key.rotations[local] =
                rig.nodes[track.node].normalized(track.sample_rotation(time, before));
        }
        others.iter().for_each(|track| {
            push_values(track, &rig.nodes[track.node], time, before, &mut key.values)
        });
        key
    };
    let keys = Keys::bake(animation, sample, budget)?;
    Ok(BakedClip {
        name: animation.name.clone(),
        travel: shifts.iter().map(|&column| keys.furthest_from(Vec3::ZERO, column)).sum(),
        keys,
        driven: driven_bits(rows, turns.iter().map(|turn| turn.0)),
        moves_hips: false,
        targets: targets.into(),
        is_foreign: false,
    })
}

fn push_values(track: &Track, node: &NodeRig, time: f32, before: bool, values: &mut Vec<f32>) {
    let value = track.sample(time, before);
    match track.property {
        Property::Translation => values.extend(node.offset(value.xyz()).to_array()),
        Property::Scale => values.extend(node.stretch(value.xyz()).to_array()),
        Property::Weight(_) => values.push(value.x),
        Property::Rotation => {}
    }
}
