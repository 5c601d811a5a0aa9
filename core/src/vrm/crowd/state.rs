//! What an avatar keeps from frame to frame.

use std::collections::HashMap;

use glam::{Affine3A, Vec3A};

use super::{Gaze, Instance, Reach, events::News, layers::Layers, life::Life, momentum::Momentum};
use crate::{
    crowd::{Column, Pace, arena},
    lanes::{Lanes, QuatLanes, Vec3Lanes},
    vrm::{
        MaterialValues, Matrix, Placement, SpringSettings,
        kernels::springs::Tails,
        rig::{BONE_ROWS, Forces, Rig},
    },
};

arena! {
    /// The avatars of one model.
    struct Avatars, AvatarRun, AvatarRow {
        state: State,
        /// What the host set for the humanoid.
        bones: [QuatLanes],
        /// What the host set for nodes, as input locals.
        nodes: [QuatLanes],
        /// What the host set for the rig's values.
        values: [Lanes],
        /// The colours before expressions.
        base_materials: [MaterialValues],
        tails: [Tails],
        /// The expression weights that were applied.
        expressions: [Lanes],
        instance: [Instance],
        palette: [Matrix],
        morphs: [f32],
        materials: [MaterialValues],
        /// Apart from the state, so that draining events reads two bytes an avatar.
        news: [News],
        /// What the outputs are on their way to. They have no width while detail is off.
        key_palette: [Matrix],
        key_morphs: [f32],
    }
}

impl Avatars {
    pub(super) fn new(rig: &Rig, has_detail: bool) -> Self {
        let mut avatars = Self {
            state: Vec::new(),
            bones: Column::new(BONE_ROWS),
            nodes: Column::new(rig.skeleton.input_rows),
            values: Column::new(rig.rest_values.len()),
            base_materials: Column::new(rig.face.materials.len()),
            tails: Column::new(rig.springs.rows.len()),
            expressions: Column::new(rig.values.expression_rows()),
            instance: Column::new(1),
            palette: Column::new(rig.slot_count),
            morphs: Column::new(rig.values.morphs().len()),
            materials: Column::new(rig.face.materials.len()),
            news: Column::new(1),
            key_palette: Column::new(0),
            key_morphs: Column::new(0),
        };
        avatars.set_has_detail(rig, has_detail);
        avatars
    }

    /// Makes or frees the room for keys.
    pub(super) fn set_has_detail(&mut self, rig: &Rig, has_detail: bool) {
        let (rows, capacity) = (self.state.len(), self.state.capacity());
        let width = |width| if has_detail { width } else { 0 };
        self.key_palette = Column::with_rows(width(rig.slot_count), rows, capacity);
        self.key_morphs = Column::with_rows(width(rig.values.morphs().len()), rows, capacity);
        self.state.iter_mut().for_each(|state| state.pace.end_blend());
    }
}

impl AvatarRow<'_> {
    /// Between two calls, a simulation writes to the key and not to what is shown.
    pub(super) fn swap_outputs_with_key(&mut self) {
        std::mem::swap(&mut self.palette, &mut self.key_palette);
        std::mem::swap(&mut self.morphs, &mut self.key_morphs);
    }
}

#[derive(Clone)]
pub(crate) struct State {
    pub(super) pace: Pace,
    pub(super) momentum: Momentum,
    /// Whether the last key has morph weights.
    pub(super) blends_morphs: bool,
    pub(super) placement: Placement,
    pub(super) user_data: u64,
    pub(super) layers: Layers,
    /// What the host set, as the offset of the hips' shape.
    pub(super) hips_offset: Vec3A,
    pub(super) gaze: Gaze,
    /// The yaw and the pitch of the last frame.
    pub(super) sight: [f32; 2],
    /// Whether the bones follow the humanoid's pose, and not what was set for their nodes.
    pub(super) follows_humanoid: bool,
    /// Whether the `bones` column may hold anything. If not, a frame need not fetch it from memory.
    pub(super) has_bone_inputs: bool,
    pub(super) springs_enabled: bool,
    pub(super) springs_follow_scale: bool,
    pub(super) must_reset_springs: bool,
    /// What few avatars use.
    pub(super) extras: Option<Box<Extras>>,
}

#[derive(Clone, Default)]
pub(super) struct Extras {
    pub(super) reaches: [Option<Reach>; 4],
    pub(super) life: Life,
    pub(super) springs: Option<Box<OwnSprings>>,
    pub(super) fixed_step: Option<Box<FixedStep>>,
}

#[derive(Clone)]
pub(super) struct OwnSprings {
    /// By node, for the joints that the host changed.
    pub(super) settings: HashMap<usize, SpringSettings>,
    /// In place of the rig's.
    pub(super) forces: Box<[Forces]>,
}

/// The springs' own clock, and what lies on either side of a frame that falls between two steps.
#[derive(Clone)]
pub(super) struct FixedStep {
    pub(super) step: f32,
    /// Since the last step.
    pub(super) elapsed: f64,
    /// After the last step but one, and after the last.
    pub(super) bends: [Box<[Vec3Lanes]>; 2],
    pub(super) last_inputs: Inputs,
}

/// The host's inputs that steps within a frame take part of the way.
#[derive(Clone)]
pub(super) struct Inputs {
    pub(super) placement: Placement,
    pub(super) hips_offset: Vec3A,
    pub(super) rotations: Vec<QuatLanes>,
}

impl State {
    pub(super) fn new(placement: Placement, serial: u32) -> Self {
        Self {
            pace: Pace::new(serial),
            momentum: Momentum::at(placement.translation.into()),
            blends_morphs: false,
            placement,
            user_data: 0,
            layers: Layers::default(),
            hips_offset: Vec3A::ZERO,
            gaze: Gaze::default(),
            sight: [0.0; 2],
            follows_humanoid: true,
            has_bone_inputs: false,
            springs_enabled: true,
            springs_follow_scale: false,
            must_reset_springs: false,
            extras: None,
        }
    }

    pub(super) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    pub(super) fn fixed_step_mut(&mut self) -> Option<&mut FixedStep> {
        self.extras.as_mut()?.fixed_step.as_deref_mut()
    }
}

/// From model space, in which every model faces +Z, to the world.
#[inline]
pub(super) fn root_matrix(rig: &Rig, placement: Placement) -> Affine3A {
    let mut root = placement.to_affine();
    if rig.faces_back {
        (root.x_axis, root.z_axis) = (-root.x_axis, -root.z_axis);
    }
    root
}
