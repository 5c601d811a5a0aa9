//! The specification's formulas, one node at a time, with local transforms and world matrices.
//!
//! It shares no table and no trick with the kernels. It takes the nodes in the order of their indices.

use std::collections::HashMap;

use glam::{Affine3A, Quat, Vec3};
use throng_core::vrm::{
    Bone, Collider, Model, SpringJoint, Transform,
    schema::{
        constraint::{AimAxis, Constraint, RollAxis},
        v1::{LookAtKind, Override, RangeMap},
    },
};

use crate::random_rig::{Keys, TARGETS};

pub(crate) struct Twin {
    model: Model,
    pub(crate) root: Transform,
    pub(crate) locals: Vec<Transform>,
    pub(crate) normalized: HashMap<Bone, Quat>,
    pub(crate) weights: HashMap<&'static str, f32>,
    pub(crate) target: Vec3,
    pub(crate) world: Vec<Affine3A>,
    /// How often a collider has pushed.
    pub(crate) hits: usize,
    rest_world: Vec<Affine3A>,
    /// Current and previous, by node.
    tails: HashMap<usize, [Vec3; 2]>,
}

fn matrix(transform: &Transform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        transform.scale.into(),
        turn(transform),
        transform.translation.into(),
    )
}

fn turn(transform: &Transform) -> Quat {
    Quat::from_array(transform.rotation)
}

fn rotation_of(matrix: Affine3A) -> Quat {
    matrix.to_scale_rotation_translation().1.normalize()
}

/// glam's own snaps small turns to none.
fn from_to(from: Vec3, to: Vec3) -> Quat {
    let (from, to) = (from.normalize(), to.normalize());
    let axis = from.cross(to);
    Quat::from_scaled_axis(axis.normalize_or_zero() * axis.length().atan2(from.dot(to)))
}

impl Keys {
    pub(crate) fn sample(&self, time: f32) -> Quat {
        let next = self.times.iter().position(|&key| key > time).unwrap_or(self.times.len());
        if next == 0 || next == self.times.len() {
            return self.rotations[next.saturating_sub(1)];
        }
        let share = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        self.rotations[next - 1].slerp(self.rotations[next], share).normalize()
    }
}

impl Twin {
    pub(crate) fn new(model: &Model) -> Self {
        let mut world: Vec<Affine3A> = Vec::new();
        for node in model.nodes() {
            world.push(
                node.parent.map_or(Affine3A::IDENTITY, |parent| world[parent]) * matrix(&node.rest),
            );
        }
        let tails = model.spring_joints().iter().map(|joint| {
            let to_center =
                joint.center.map_or(Affine3A::IDENTITY, |center| world[center].inverse());
            (joint.node, [(to_center * world[joint.node]).transform_point3(joint.tail.into()); 2])
        });
        Self {
            model: model.clone(),
            root: Transform::IDENTITY,
            locals: model.nodes().iter().map(|node| node.rest).collect(),
            normalized: HashMap::new(),
            weights: HashMap::new(),
            target: Vec3::Z,
            tails: tails.collect(),
            rest_world: world.clone(),
            world,
            hits: 0,
        }
    }

    pub(crate) fn update(&mut self, dt: f32) {
        let model = self.model.clone();
        for (index, node) in model.nodes().iter().enumerate() {
            let parent = node.parent.map_or(matrix(&self.root), |parent| self.world[parent]);
            let rest = turn(&node.rest);
            let bone = Bone::ALL.iter().find(|&&bone| model.bone_node(bone) == Some(index));
            let rotation = if let Some(&bone) = bone {
                let above = node
                    .parent
                    .map_or(Quat::IDENTITY, |parent| rotation_of(self.rest_world[parent]));
                above.inverse() * self.normalized_rotation(bone) * above * rest
            } else if let Some(constraint) = &node.constraint {
                self.constrain(index, &constraint.constraint, parent)
            } else if let Some(joint) =
                model.spring_joints().iter().find(|joint| joint.node == index)
            {
                self.swing(joint, parent, dt)
            } else {
                turn(&self.locals[index])
            };
            self.locals[index].rotation = rotation.normalize().into();
            self.world[index] = parent * matrix(&self.locals[index]);
        }
    }

    fn normalized_rotation(&self, bone: Bone) -> Quat {
        let look_at = self.model.document().look_at.as_ref().unwrap();
        if look_at.kind != LookAtKind::Bone || !matches!(bone, Bone::LeftEye | Bone::RightEye) {
            return self.normalized.get(&bone).copied().unwrap_or_default();
        }
        let (yaw, pitch) = self.gaze();
        let (inner, outer) =
            (&look_at.range_map_horizontal_inner, &look_at.range_map_horizontal_outer);
        let (left, right) = if bone == Bone::LeftEye { (outer, inner) } else { (inner, outer) };
        let down = map(&look_at.range_map_vertical_down, pitch)
            - map(&look_at.range_map_vertical_up, -pitch);
        Quat::from_rotation_y((map(left, yaw) - map(right, -yaw)).to_radians())
            * Quat::from_rotation_x(down.to_radians())
    }

    fn gaze(&self) -> (f32, f32) {
        let head = self.model.bone_node(Bone::Head).unwrap();
        let eyes = self.world[head].transform_point3(
            self.model.document().look_at.as_ref().unwrap().offset_from_head_bone.into(),
        );
        let seen = rotation_of(self.rest_world[head])
            * rotation_of(self.world[head]).inverse()
            * (self.target - eyes);
        (seen.x.atan2(seen.z).to_degrees(), (-seen.y).atan2(seen.x.hypot(seen.z)).to_degrees())
    }

    fn constrain(&self, node: usize, constraint: &Constraint, parent: Affine3A) -> Quat {
        let rest = |node: usize| turn(&self.model.nodes()[node].rest);
        let now = |node: usize| turn(&self.locals[node]);
        let (goal, weight) = if let Some(rotation) = &constraint.rotation {
            let source = rotation.source.unwrap();
            (rest(node) * rest(source).inverse() * now(source), rotation.weight)
        } else if let Some(roll) = &constraint.roll {
            let source = roll.source.unwrap();
            let axis = Vec3::AXES[[RollAxis::X, RollAxis::Y, RollAxis::Z]
                .iter()
                .position(|&axis| axis == roll.roll_axis)
                .unwrap()];
            let change = rest(node).inverse() * now(source) * rest(source).inverse() * rest(node);
            (rest(node) * from_to(change * axis, axis) * change, roll.weight)
        } else {
            let aim = constraint.aim.as_ref().unwrap();
            let axis = match aim.aim_axis {
                AimAxis::PositiveX => Vec3::X,
                AimAxis::NegativeY => Vec3::NEG_Y,
                _ => Vec3::Z,
            };
            let towards = Vec3::from(self.world[aim.source.unwrap()].translation)
                - parent.transform_point3(self.locals[node].translation.into());
            (
                from_to(rest(node) * axis, rotation_of(parent).inverse() * towards) * rest(node),
                aim.weight,
            )
        };
        rest(node).slerp(goal.normalize(), weight)
    }

    fn swing(&mut self, joint: &SpringJoint, parent: Affine3A, dt: f32) -> Quat {
        let (rest, settings, offset) =
            (turn(&self.model.nodes()[joint.node].rest), joint.settings, Vec3::from(joint.tail));
        let at_rest =
            parent * matrix(&Transform { rotation: rest.into(), ..self.locals[joint.node] });
        let (head, length) =
            (Vec3::from(at_rest.translation), at_rest.transform_vector3(offset).length());
        let hold = |point: Vec3| head + (point - head).normalize() * length;
        let center = joint.center.map_or(Affine3A::IDENTITY, |center| self.world[center]);

        let [tail, previous] = self.tails[&joint.node];
        let force = rotation_of(at_rest) * offset.normalize() * settings.stiffness
            + Vec3::from(settings.gravity_direction) * settings.gravity_power;
        let mut next = hold(
            center.transform_point3(tail + (tail - previous) * (1.0 - settings.drag)) + force * dt,
        );
        for &collider in joint.colliders().iter() {
            let throng_core::vrm::NodeCollider { node, shape, .. } =
                self.model.colliders()[collider];
            let (depth, direction) =
                penetration(shape, self.world[node], next, settings.hit_radius);
            if depth > 0.0 {
                next = hold(next + direction * depth);
                self.hits += 1;
            }
        }
        self.tails.insert(joint.node, [center.inverse().transform_point3(next), tail]);
        rest * from_to(offset, rotation_of(at_rest).inverse() * (next - head))
    }

    pub(crate) fn morph_weights(&self) -> [f32; TARGETS] {
        let document = self.model.document();
        let look_at = document.look_at.as_ref().unwrap();
        let mut wanted = self.weights.clone();
        if look_at.kind == LookAtKind::Expression {
            let (yaw, pitch) = self.gaze();
            let outer = &look_at.range_map_horizontal_outer;
            wanted.extend([
                ("lookLeft", map(outer, yaw)),
                ("lookRight", map(outer, -yaw)),
                ("lookUp", map(&look_at.range_map_vertical_up, -pitch)),
            ]);
        }
        let expressions = &document.expressions.preset;
        let snapped = |name: &str| {
            let weight = wanted.get(name).map_or(0.0, |weight| weight.clamp(0.0, 1.0));
            if expressions[name].is_binary { f32::from(weight > 0.5) } else { weight }
        };
        let groups = [
            &document.override_groups.blink,
            &document.override_groups.look_at,
            &document.override_groups.mouth,
        ];

        let mut morphs = [0.0; TARGETS];
        for (name, expression) in expressions {
            let mut weight = snapped(name);
            for (kind, group) in groups.iter().enumerate().filter(|(_, group)| group.contains(name))
            {
                let others = expressions.iter().filter(|(other, _)| !group.contains(other));
                let amounts = others.map(|(name, other)| {
                    match [other.override_blink, other.override_look_at, other.override_mouth][kind]
                    {
                        Override::Block => f32::from(snapped(name) > 0.0),
                        Override::Blend => snapped(name),
                        _ => 0.0,
                    }
                });
                weight *= (1.0 - amounts.sum::<f32>()).max(0.0);
            }
            if !expression.is_binary || weight >= 1.0 {
                expression
                    .morph_target_binds
                    .iter()
                    .for_each(|bind| morphs[bind.index.unwrap()] += weight * bind.weight);
            }
        }
        morphs
    }
}

fn map(map: &Option<RangeMap>, angle: f32) -> f32 {
    let map = map.as_ref().unwrap();
    map.output_scale.unwrap() * (angle / map.input_max_value).clamp(0.0, 1.0)
}

fn penetration(shape: Collider, world: Affine3A, point: Vec3, hit_radius: f32) -> (f32, Vec3) {
    let (ends, radius, inside) = match shape {
        Collider::Sphere { center, radius, inside } => ([center; 2], radius, inside),
        Collider::Capsule { ends, radius, inside } => (ends, radius, inside),
        Collider::Plane { point: origin, normal } => {
            let normal = world.transform_vector3(normal.into()).normalize();
            return (
                hit_radius - (point - world.transform_point3(origin.into())).dot(normal),
                normal,
            );
        }
        _ => unreachable!(),
    };
    let [start, end] = ends.map(|end| world.transform_point3(end.into()));
    let along = if start == end {
        0.0
    } else {
        (point - start).dot(end - start) / start.distance_squared(end)
    };
    let offset = point - start.lerp(end, along.clamp(0.0, 1.0));
    if inside {
        (offset.length() + hit_radius - radius, -offset.normalize())
    } else {
        (radius + hit_radius - offset.length(), offset.normalize())
    }
}
