//! A pose in an animator's terms. Angles are degrees, and a limb is described as if it were the left.

use std::collections::BTreeMap;

use glam::{EulerRot, FloatExt, Quat, Vec3, vec3};

use crate::{
    vrm::{
        body::Side,
        skeleton::{HEEL, PIP},
    },
    write::vrm::FINGERS,
};

pub(super) struct Pose {
    pub(super) hips: Vec3,
    pub(super) rotations: BTreeMap<String, Quat>,
    pub(super) smile: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    /// Lifts the shoulder.
    pub(super) shrug: f32,
    /// Away from the side: 90 is level.
    pub(super) raise: f32,
    /// Forwards, like a pendulum.
    pub(super) swing: f32,
    /// Rolls the arm so that the elbow bends up and not forwards.
    pub(super) roll: f32,
    pub(super) elbow: f32,
    /// Bends the hand back, and towards the thumb.
    pub(super) wrist: f32,
    pub(super) tilt: f32,
    /// From 0 for loose fingers to 1 for spread ones.
    pub(super) open: f32,
}

impl Arm {
    /// Hangs just clear of the skirt.
    pub(super) const LOOSE: Self = Self {
        shrug: -3.0,
        raise: 25.5,
        swing: -5.0,
        roll: 0.0,
        elbow: 22.0,
        wrist: 16.0,
        tilt: 0.0,
        open: 0.0,
    };

    pub(super) fn lerp(self, to: Self, share: f32) -> Self {
        let mix = |angle: fn(Self) -> f32| angle(self).lerp(angle(to), share);
        Self {
            shrug: mix(|arm| arm.shrug),
            raise: mix(|arm| arm.raise),
            swing: mix(|arm| arm.swing),
            roll: mix(|arm| arm.roll),
            elbow: mix(|arm| arm.elbow),
            wrist: mix(|arm| arm.wrist),
            tilt: mix(|arm| arm.tilt),
            open: mix(|arm| arm.open),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Foot {
    /// From its place in the T-pose, before it rolls.
    pub(super) offset: Vec3,
    /// Above 0 it rolls onto the ball, and below 0 onto the heel.
    pub(super) roll: f32,
    /// How far the toes bend up.
    pub(super) toes: f32,
}

/// About x (a bow), y (a turn to her left) and z (a lean to her right).
fn rotation(angles: [f32; 3]) -> Quat {
    let [x, y, z] = angles.map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, y, x, z)
}

impl Pose {
    pub(super) fn new(hips_offset: Vec3) -> Self {
        Self { hips: PIP.at("hips") + hips_offset, rotations: BTreeMap::new(), smile: 0.0 }
    }

    /// Adds a [`rotation`] to a bone of the trunk.
    pub(super) fn turn(&mut self, bone: &str, angles: [f32; 3]) {
        *self.rotations.entry(bone.into()).or_default() *= rotation(angles);
    }

    fn set(&mut self, (side, sign): Side, bone: &str, left: Quat) {
        self.rotations.insert(format!("{side}{bone}"), mirrored(left, sign));
    }

    pub(super) fn arm(&mut self, side: Side, arm: Arm) {
        let hang = rotation([-arm.swing, 0.0, arm.raise - 90.0 - arm.shrug]);
        self.set(side, "Shoulder", rotation([0.0, 0.0, arm.shrug]));
        self.set(side, "UpperArm", hang * rotation([-arm.roll, 0.0, 0.0]));
        self.set(side, "LowerArm", rotation([0.0, -arm.elbow, 0.0]));
        self.set(side, "Hand", rotation([0.0, -arm.tilt, arm.wrist]));
        // From the thumb: each joint's curl when loose, and the finger's fan when spread.
        let shapes = [(8.0, -8.0), (13.0, -11.0), (18.0, -1.0), (22.0, 9.0), (25.0, 20.0)];
        for ((finger, bones), (curl, fan)) in FINGERS.into_iter().zip(shapes) {
            let loose = 1.0 - arm.open;
            for (bone, fan) in bones.into_iter().zip([fan * arm.open, 0.0, 0.0]) {
                let tuck = if finger == "Thumb" { 10.0 * loose } else { 0.0 };
                self.set(
                    side,
                    &format!("{finger}{bone}"),
                    rotation([0.0, fan + tuck, -curl * loose]),
                );
            }
        }
    }

    /// Bends a leg so that its foot is in place. The hips must have been turned before.
    pub(super) fn leg(&mut self, side: Side, foot: Foot) {
        let [hip, knee, ankle, ball] =
            ["UpperLeg", "LowerLeg", "Foot", "Toes"].map(|bone| PIP.at(bone));
        let sole = rotation([foot.roll, 0.0, 0.0]);
        let pivot = if foot.roll > 0.0 { ball } else { ankle + HEEL };
        let target = foot.offset + pivot + sole * (ankle - pivot);

        let pelvis = mirrored(self.rotations["hips"], side.1);
        let socket = self.hips * vec3(side.1, 1.0, 1.0) + pelvis * (hip - PIP.at("hips"));
        let (reach, thigh, shin) = (target - socket, hip.distance(knee), knee.distance(ankle));
        let length = reach.length();
        // The law of cosines: how far the bone `near` leans from the line between hip and ankle.
        let lean = |near: f32, far: f32| {
            ((near * near + length * length - far * far) / (2.0 * near * length)).min(1.0).acos()
        };
        let upper = Quat::from_rotation_arc(Vec3::NEG_Y, reach / length)
            * Quat::from_rotation_x(-lean(thigh, shin));
        let lower = Quat::from_rotation_x(lean(thigh, shin) + lean(shin, thigh));
        self.set(side, "UpperLeg", pelvis.inverse() * upper);
        self.set(side, "LowerLeg", lower);
        self.set(side, "Foot", (upper * lower).inverse() * sole);
        self.set(side, "Toes", rotation([-foot.toes, 0.0, 0.0]));
    }
}

fn mirrored(rotation: Quat, sign: f32) -> Quat {
    Quat::from_xyzw(rotation.x, sign * rotation.y, sign * rotation.z, rotation.w)
}
