//! Humanoid clips in terms that fit any model: normalized rotations, and the hips by their height.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, Quat, Vec3, Vec4Swizzles};

use super::{BakedClip, Keys, Target, bake::Key, driven_bits, stance};
use crate::{
    Fault,
    lanes::{LANES, QuatLanes},
    load::{Budget, Report},
    vrm::{
        format::{Animation, Bone, Motion, Property, Track},
        rig::{BONE_ROWS, GAZE_LOCAL, Limb, body::soles, frames::Frames},
    },
};

/// Bakes the first `count` animations of a file. Exporters leave empty takes behind, which do not count.
pub(crate) fn humanoid_clips(
    motion: &Motion,
    count: usize,
    budget: &Budget,
    report: &mut Report,
) -> Result<Vec<BakedClip>, Fault> {
    let source = SourceSkeleton::new(motion);
    let animations = motion.animations.iter().filter(|animation| !animation.tracks.is_empty());
    let (animations, followed) = (animations.take(count), followed(motion));
    let is_followed = |track: &Track| followed.contains(&(track.node, track.property));
    Keys::afford(animations.clone(), BONE_ROWS, is_followed, budget)?;
    animations.map(|animation| source.bake(animation, budget, report)).collect()
}

/// The nodes and properties that a humanoid clip takes from its file.
fn followed(motion: &Motion) -> HashSet<(usize, Property)> {
    let turned = motion.bones.iter().map(|(_, node)| node).chain(motion.gaze);
    let moved =
        motion.expressions.iter().map(|&(_, node)| node).chain(motion.bones.node(Bone::Hips));
    let turned = turned.map(|node| (node, Property::Rotation));
    turned.chain(moved.map(|node| (node, Property::Translation))).collect()
}

/// The skeleton that the clips were made on, turned to face +Z.
struct SourceSkeleton<'a> {
    motion: &'a Motion,
    frames: Frames,
    floor: f32,
    /// For each bone, the turn from a T-pose to its rest pose.
    slouch: [Quat; Bone::COUNT],
}

/// A local's normalized rotation is `before · the node's rotation · after`.
struct Turn<'a> {
    local: usize,
    track: Option<&'a Track>,
    rest: Quat,
    before: Quat,
    after: Quat,
}

impl<'a> SourceSkeleton<'a> {
    fn new(motion: &'a Motion) -> Self {
        let frames = if motion.is_foreign {
            stance::frames(motion)
        } else {
            Frames::of_nodes(&motion.nodes, &motion.hierarchy, Quat::IDENTITY)
        };
        let mut source = Self { motion, frames, floor: 0.0, slouch: [Quat::IDENTITY; Bone::COUNT] };
        if motion.is_foreign {
            source.measure_slouch();
        }
        // A skeleton that is centred on its hips has its floor at its lowest bone.
        let lowest = motion
            .bones
            .iter()
            .map(|(_, node)| source.frames.rest_position(node).y)
            .fold(0.0, f32::min);
        if source.position(Bone::Hips).is_some_and(|hips| hips.y < -lowest) {
            source.floor = lowest;
        }
        source
    }

    fn position(&self, bone: Bone) -> Option<Vec3> {
        self.motion.bones.node(bone).map(|node| self.frames.rest_position(node))
    }

    fn between(&self, from: Bone, to: Bone) -> Option<Vec3> {
        (self.position(to)? - self.position(from)?).try_normalize()
    }

    /// Only arms differ much between the rest poses in use. Hands and fingers follow their forearm.
    fn measure_slouch(&mut self) {
        for &bone in Bone::ALL {
            let (next, outward) = match bone {
                Bone::LeftUpperArm => (Some(Bone::LeftLowerArm), Vec3::X),
                Bone::LeftLowerArm => (Some(Bone::LeftHand), Vec3::X),
                Bone::RightUpperArm => (Some(Bone::RightLowerArm), Vec3::NEG_X),
                Bone::RightLowerArm => (Some(Bone::RightHand), Vec3::NEG_X),
                _ => (None, Vec3::ZERO),
            };
            let inherited = self.slouch_above(bone);
            let own = next.and_then(|next| self.between(bone, next));
            self.slouch[bone as usize] = own.map_or(inherited, |own| {
                Quat::from_rotation_arc(inherited * outward, own) * inherited
            });
        }
    }

    fn slouch_above(&self, bone: Bone) -> Quat {
        bone.parent().map_or(Quat::IDENTITY, |parent| self.slouch[parent as usize])
    }

    fn bake(
        &self,
        animation: &Animation,
        budget: &Budget,
        report: &mut Report,
    ) -> Result<BakedClip, Fault> {
        let motion = self.motion;
        let tracks: HashMap<_, _> = animation
            .tracks
            .iter()
            .rev()
            .map(|track| ((track.node, track.property), track))
            .collect();
        let track = |node: usize, property| tracks.get(&(node, property)).copied();

        let bones = motion
            .bones
            .iter()
            .map(|(bone, node)| self.turn(bone, node, track(node, Property::Rotation)));
        let gaze = motion.gaze.map(|node| {
            let plain = Quat::IDENTITY;
            Turn {
                local: GAZE_LOCAL,
                track: track(node, Property::Rotation),
                rest: plain,
                before: plain,
                after: plain,
            }
        });
        // A foreign bone without a track holds its own rest pose, which need not be the T-pose.
        let turns: Vec<_> =
            bones.chain(gaze).filter(|turn| turn.track.is_some() || motion.is_foreign).collect();
        let hips = motion
            .bones
            .node(Bone::Hips)
            .and_then(|node| self.hips(node, track(node, Property::Translation), report));
        let expressions = motion
            .expressions
            .iter()
            .filter_map(|(name, node)| Some((name, track(*node, Property::Translation)?)));
        let expressions: Vec<_> = expressions.collect();

        let sample = |time, before| {
            let mut key =
                Key { rotations: vec![Quat::IDENTITY; BONE_ROWS * LANES], values: Vec::new() };
            for turn in &turns {
                let rotation =
                    turn.track.map_or(turn.rest, |track| track.sample_rotation(time, before));
                key.rotations[turn.local] = turn.before * rotation * turn.after;
            }
            if let Some(Hips { track, rest, to_unit }) = &hips {
                let position = track.map_or(*rest, |track| track.sample(time, before).xyz());
                key.values.extend(to_unit.transform_point3(position).extend(0.0).to_array());
            }
            key.values.extend(expressions.iter().map(|(_, track)| track.sample(time, before).x));
            key
        };
        let mut keys = Keys::bake(animation, sample, budget)?;
        if hips.is_some() {
            for (rotations, values) in
                keys.rotations.chunks(keys.rows).zip(keys.values.chunks_mut(keys.width))
            {
                values[3] = self.lowest_sole(rotations, Vec3::from_slice(values));
            }
        }
        Ok(BakedClip {
            name: animation.name.clone(),
            travel: if hips.is_some() { keys.furthest_from(Vec3::Y, 0) } else { 0.0 },
            keys,
            driven: driven_bits(BONE_ROWS, turns.iter().map(|turn| turn.local)),
            moves_hips: hips.is_some(),
            targets: expressions
                .iter()
                .map(|&(name, _)| Target::Expression(name.clone()))
                .collect(),
            is_foreign: motion.is_foreign,
        })
    }

    fn turn<'t>(&self, bone: Bone, node: usize, track: Option<&'t Track>) -> Turn<'t> {
        Turn {
            local: bone as usize,
            track,
            rest: self.motion.nodes[node].rest.quat(),
            before: self.slouch_above(bone).conjugate()
                * self.frames.above(self.motion.nodes[node].parent).rotation,
            after: self.frames.of_node[node].rotation.conjugate() * self.slouch[bone as usize],
        }
    }

    fn height(&self) -> f32 {
        self.position(Bone::Hips).map_or(0.0, |hips| hips.y - self.floor)
    }

    fn hips<'t>(
        &self,
        node: usize,
        track: Option<&'t Track>,
        report: &mut Report,
    ) -> Option<Hips<'t>> {
        if track.is_none() && !self.motion.is_foreign {
            return None;
        }
        if !(self.height().is_normal() && self.height() > 1e-6) {
            report.warn(
                "humanoid.hips",
                "they have no height at rest to scale by; their translation is ignored",
            );
            return None;
        }
        let to_unit = Affine3A::from_scale(Vec3::splat(self.height().recip()))
            * Affine3A::from_translation(Vec3::NEG_Y * self.floor)
            * self.frames.rest_above(self.motion.nodes[node].parent);
        Some(Hips { track, rest: self.motion.nodes[node].rest.translation.into(), to_unit })
    }

    /// In units of the hips' height, like `hips`.
    fn lowest_sole(&self, rotations: &[QuatLanes], hips: Vec3) -> f32 {
        let height_of = |(leg, sole): (Limb, Vec3)| {
            // From the foot up, each bone turns the point about its own rest position.
            let mut point = sole;
            let mut pivot = sole;
            for bone in leg.bones()[2].lineage() {
                pivot = self.position(bone).unwrap_or(pivot);
                point = pivot
                    + rotations[bone as usize / LANES].get(bone as usize % LANES) * (point - pivot);
            }
            hips.y + (point.y - pivot.y) / self.height()
        };
        let lowest =
            soles(&self.motion.bones, &self.frames, self.floor).map(height_of).reduce(f32::min);
        lowest.filter(|height| height.is_finite()).unwrap_or(0.0)
    }
}

struct Hips<'a> {
    track: Option<&'a Track>,
    rest: Vec3,
    /// From the space of their parent to model space, with the floor at 0 and their rest height at 1.
    to_unit: Affine3A,
}
