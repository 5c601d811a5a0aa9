//! The look-at's range maps, one lane each.

use glam::Vec3;

use super::{NodeRig, plan::Plan};
use crate::{
    lanes::Lanes,
    vrm::format::{Bone, Checked, schema::v1::LookAtKind},
};

/// The expressions that the first lanes drive, where the gaze drives expressions.
const EXPRESSIONS: [&str; 4] = ["lookLeft", "lookRight", "lookDown", "lookUp"];

/// The lanes map the angles `yaw`, `-yaw`, `pitch`, `-pitch` and, for the inner eye, `yaw`, `-yaw`.
pub(crate) struct GazeRig {
    /// The reciprocal of the angle, in degrees, at which each map's output stops growing.
    pub(crate) slopes: Lanes,
    /// The output there: a weight, or degrees.
    pub(crate) outputs: Lanes,
    /// The point between the eyes, at rest.
    pub(crate) origin: Vec3,
    pub(crate) head_slot: u16,
    /// The row of the left and the right eye's rotation.
    pub(crate) eye_row: Option<usize>,
    pub(crate) expressions: [Option<u32>; 4],
}

impl GazeRig {
    pub(super) fn new(model: &Checked, nodes: &[NodeRig], plan: &Plan) -> Option<Self> {
        let look_at = model.document.look_at.as_ref()?;
        let head = &nodes[model.bones.node(Bone::Head)?];
        let drives_expressions = look_at.kind == LookAtKind::Expression;
        let (outer, inner) =
            (&look_at.range_map_horizontal_outer, &look_at.range_map_horizontal_inner);
        let maps = [
            outer,
            outer,
            &look_at.range_map_vertical_down,
            &look_at.range_map_vertical_up,
            inner,
            inner,
        ];

        let (mut slopes, mut outputs) = (Lanes::default(), Lanes::default());
        for (lane, map) in maps.into_iter().enumerate() {
            let map = map.clone().unwrap_or_default();
            slopes.0[lane] = map.input_max_value.max(0.01).recip();
            outputs.0[lane] =
                map.output_scale.unwrap_or(if drives_expressions { 1.0 } else { 10.0 });
        }
        let expression = |name| {
            model.expressions.iter().position(|found| found.name == name).map(|index| index as u32)
        };
        Some(Self {
            slopes,
            outputs,
            origin: head.frame.point(look_at.offset_from_head_bone.into()),
            head_slot: head.slot,
            eye_row: plan.eye_row,
            expressions: EXPRESSIONS.map(|name| expression(name).filter(|_| drives_expressions)),
        })
    }
}
