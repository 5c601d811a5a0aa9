//! Short ways to build models and clips, and to read avatars.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use serde_json::json;
use throng_core::{
    AvatarId, Thresholds,
    vrm::{Avatar, AvatarMut, Bone, Clip, Crowd, LoadOptions, Matrix, Model, Placement},
};
use throng_fixtures::vrm::{Element, Glb, humanoid};

pub(crate) const DT: f32 = 1.0 / 60.0;

pub(crate) fn load(glb: &Glb) -> Model {
    Model::from_bytes("test.vrm", &glb.bytes(), &LoadOptions::default()).unwrap()
}

pub(crate) fn load_clip(glb: &Glb) -> Clip {
    Clip::from_bytes("test.vrma", &glb.bytes(), &LoadOptions::default()).unwrap()
}

pub(crate) fn strict() -> LoadOptions {
    let mut options = LoadOptions::default();
    options.strict = true;
    options
}

pub(crate) fn sample() -> Model {
    Model::from_bytes("sample.vrm", &throng_fixtures::vrm::avatar(), &strict()).unwrap()
}

pub(crate) fn walk() -> Clip {
    Clip::from_bytes("walk.vrma", &throng_fixtures::vrm::walk(), &strict()).unwrap()
}

/// Thresholds at which nothing is ever lost, but for those that `set` raises.
pub(crate) fn thresholds(set: impl Fn(&mut Thresholds)) -> Thresholds {
    let mut all = Thresholds::VRM;
    [all.full_rate, all.smooth, all.collisions, all.springs, all.face] = [0.0; 5];
    set(&mut all);
    all
}

/// A file of the shared references, or a loud `None`.
pub(crate) fn shared(path: &str) -> Option<std::path::PathBuf> {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(path);
    if !path.exists() {
        assert!(std::env::var_os("CI").is_none(), "CI needs {}", path.display());
        // The test harness swallows `eprintln!`.
        let message = format!("SKIPPED a test that needs {}\n", path.display());
        std::io::Write::write_all(&mut std::io::stderr(), message.as_bytes()).unwrap();
    }
    path.exists().then_some(path)
}

/// A `.vrma` on the plain humanoid, with an empty animation.
pub(crate) fn vrma() -> Glb {
    let mut glb = humanoid();
    let bones = glb.json["extensions"]["VRMC_vrm"]["humanoid"].take();
    glb.json["extensions"] =
        json!({"VRMC_vrm_animation": {"specVersion": "1.0", "humanoid": bones}});
    glb
}

/// Adds a track to the first animation.
pub(crate) fn track<T: Element>(
    glb: &mut Glb,
    node: usize,
    path: &str,
    interpolation: &str,
    times: &[f32],
    values: &[T],
) {
    let sampler = json!({"input": glb.accessor(times), "output": glb.accessor(values), "interpolation": interpolation});
    if glb.json["animations"].is_null() {
        glb.push("animations", json!({"name": "first", "samplers": [], "channels": []}));
    }
    let animation = &mut glb.json["animations"][0];
    let channel = json!({"sampler": animation["samplers"].as_array().unwrap().len(), "target": {"node": node, "path": path}});
    animation["samplers"].as_array_mut().unwrap().push(sampler);
    animation["channels"].as_array_mut().unwrap().push(channel);
}

/// Adds a chain of `joints` bones that hangs from `parent`, and gives its nodes, the end included.
pub(crate) fn hang_chain(
    glb: &mut Glb,
    parent: impl Into<Option<usize>>,
    joints: usize,
    spring: serde_json::Value,
) -> Vec<usize> {
    let mut nodes =
        vec![glb.node(parent, json!({"name": "chain", "translation": [0.0, 0.1, -0.1]}))];
    for _ in 0..joints {
        nodes.push(glb.node(nodes[nodes.len() - 1], json!({"translation": [0.0, -0.1, -0.02]})));
    }
    let mut spring = spring;
    spring["joints"] = nodes
        .iter()
        .map(|node| json!({"node": node, "gravityPower": 0.3, "hitRadius": 0.01}))
        .collect();
    append(&mut glb.json["extensions"]["VRMC_springBone"]["springs"], spring);
    nodes
}

/// Appends to a list that may not exist yet, and gives the index.
pub(crate) fn append(list: &mut serde_json::Value, item: serde_json::Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

/// A crowd with one avatar of interest.
pub(crate) struct Solo {
    pub(crate) crowd: Crowd,
    pub(crate) id: AvatarId,
}

impl Solo {
    pub(crate) fn new(model: &Model) -> Self {
        Self::at(model, Placement::IDENTITY)
    }

    pub(crate) fn at(model: &Model, placement: Placement) -> Self {
        let mut crowd = Crowd::new();
        Self { id: crowd.spawn(model, placement).unwrap(), crowd }
    }

    pub(crate) fn get(&self) -> Avatar<'_> {
        self.crowd.avatar(self.id).unwrap()
    }

    pub(crate) fn set(&mut self) -> AvatarMut<'_> {
        self.crowd.avatar_mut(self.id).unwrap()
    }

    pub(crate) fn run(&mut self, frames: usize, dt: f32) {
        (0..frames).for_each(|_| self.crowd.update(dt).unwrap());
    }

    pub(crate) fn world(&self, node: usize) -> Affine3A {
        affine(self.get().world_matrix(node).unwrap())
    }

    pub(crate) fn position(&self, node: usize) -> Vec3 {
        self.world(node).translation.into()
    }

    pub(crate) fn bone_position(&self, bone: Bone) -> Vec3 {
        self.position(self.get().model().bone_node(bone).unwrap())
    }

    pub(crate) fn rotation(&self, bone: Bone) -> Quat {
        Quat::from_array(self.get().bone_rotation(bone).unwrap())
    }

    /// The world position of every spring joint's tail.
    pub(crate) fn tails(&self) -> Vec<Vec3> {
        let joints = self.get().model().spring_joints().iter();
        joints.map(|joint| self.world(joint.node).transform_point3(joint.tail.into())).collect()
    }

    pub(crate) fn weight(&self, expression: &str) -> f32 {
        self.get().expression_weight(self.get().model().expression(expression).unwrap()).unwrap()
    }
}

pub(crate) fn affine([x, y, z]: Matrix) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols(x.into(), y.into(), z.into(), Vec4::W).transpose())
}

pub(crate) fn furthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert!(!a.is_empty() && a.len() == b.len());
    let distances = a.iter().zip(b).map(|(a, b)| a.distance(*b));
    distances.inspect(|distance| assert!(distance.is_finite())).fold(0.0, f32::max)
}

/// The angle between two rotations. glam's own cannot tell small ones from 0.
pub(crate) fn angle(a: Quat, b: Quat) -> f32 {
    let turn = a.conjugate() * b;
    2.0 * turn.xyz().length().atan2(turn.w.abs())
}

#[track_caller]
pub(crate) fn assert_turn(found: Quat, expected: Quat) {
    assert!(angle(found, expected) < 3e-4, "{found} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 2e-4, "{found} is not {expected}");
}

/// Every output of an avatar, as bits.
pub(crate) fn bits(avatar: &Avatar<'_>) -> Vec<u32> {
    let parts: [&[u32]; 3] = [
        bytemuck::cast_slice(avatar.palette()),
        bytemuck::cast_slice(avatar.morph_weights()),
        bytemuck::cast_slice(avatar.material_values()),
    ];
    parts.concat()
}
