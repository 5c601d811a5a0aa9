//! Random models, clips and inputs. All that a node depends on has a lower index.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use throng_core::vrm::{Bone, Document, LoadOptions, Model, Placement, Transform};
use throng_fixtures::vrm::{Glb, humanoid};

use crate::support::{append, track, vrma};

pub(crate) const EXPRESSIONS: [&str; 7] =
    ["aa", "oh", "blink", "happy", "lookUp", "lookLeft", "lookRight"];
pub(crate) const TARGETS: usize = 5;

pub(crate) fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

pub(crate) fn vector(random: &mut Rng, size: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| between(random, -size, size)))
}

pub(crate) fn rotation(random: &mut Rng, size: f32) -> Quat {
    Quat::from_scaled_axis(vector(random, size))
}

fn pick<'a>(random: &mut Rng, words: &[&'a str]) -> &'a str {
    words[random.usize(..words.len())]
}

pub(crate) fn transform(random: &mut Rng, size: f32) -> Transform {
    let scale = if random.u8(..4) == 0 { between(random, 0.8, 1.25) } else { 1.0 };
    Transform {
        translation: vector(random, size).into(),
        rotation: rotation(random, 2.0).into(),
        scale: [scale; 3],
    }
}

/// Near the origin, where `f32` has digits to spare.
pub(crate) fn placement(random: &mut Rng) -> Placement {
    Placement {
        rotation: rotation(random, 0.15).into(),
        ..Placement::at(vector(random, 0.03).into())
    }
}

fn node_json(transform: Transform) -> Value {
    json!({"translation": transform.translation, "rotation": transform.rotation, "scale": transform.scale})
}

fn node_count(glb: &Glb) -> usize {
    glb.json["nodes"].as_array().unwrap().len()
}

fn add_node(glb: &mut Glb, random: &mut Rng, parent: usize) -> usize {
    let mut transform = transform(random, 0.1);
    transform.translation =
        (Vec3::from(transform.translation).normalize() * between(random, 0.05, 0.15)).into();
    glb.node(parent, node_json(transform))
}

/// Some nodes of the result are posable.
pub(crate) fn model(random: &mut Rng) -> Model {
    let mut glb = humanoid();
    for node in glb.json["nodes"].as_array_mut().unwrap() {
        node["rotation"] = json!(rotation(random, 0.5).to_array());
    }
    for _ in 0..random.usize(..45) {
        let (parent, source) = (random.usize(..node_count(&glb)), random.usize(..node_count(&glb)));
        match random.u8(..3) {
            0 => add_spring(&mut glb, random, parent),
            1 => {
                let node = add_node(&mut glb, random, parent);
                glb.json["nodes"][node]["extensions"]["VRMC_node_constraint"] =
                    constraint(random, source);
            }
            _ => drop(add_node(&mut glb, random, parent)),
        }
    }
    add_face(&mut glb, random);

    let options = crate::support::strict();
    let mut document =
        Document::from_bytes("random.vrm", &glb.bytes(), &LoadOptions::default()).unwrap();
    document.nodes.iter_mut().for_each(|node| node.posable = random.u8(..8) == 0);
    Model::from_document(document, &options).unwrap()
}

fn constraint(random: &mut Rng, source: usize) -> Value {
    let weight = if random.bool() { 1.0 } else { random.f32() };
    let constraint = match random.u8(..3) {
        0 => json!({"rotation": {"source": source, "weight": weight}}),
        1 => {
            json!({"roll": {"source": source, "weight": weight, "rollAxis": pick(random, &["X", "Y", "Z"])}})
        }
        _ => {
            json!({"aim": {"source": source, "weight": weight, "aimAxis": pick(random, &["PositiveX", "NegativeY", "PositiveZ"])}})
        }
    };
    json!({"specVersion": "1.0", "constraint": constraint})
}

fn shape(random: &mut Rng) -> Value {
    let (offset, tail) = (vector(random, 0.15).to_array(), vector(random, 0.15).to_array());
    let inside = random.u8(..6) == 0;
    let radius = if inside { between(random, 0.2, 0.4) } else { between(random, 0.03, 0.12) };
    match random.u8(..5) {
        0 => json!({"plane": {"offset": offset, "normal": tail}}),
        1 | 2 => {
            json!({"capsule": {"offset": offset, "tail": tail, "radius": radius, "inside": inside}})
        }
        _ => json!({"sphere": {"offset": offset, "radius": radius, "inside": inside}}),
    }
}

fn add_spring(glb: &mut Glb, random: &mut Rng, parent: usize) {
    let earlier = node_count(glb);
    let springs = &mut glb.json["extensions"]["VRMC_springBone"];
    let colliders: Vec<_> = (0..random.usize(..3))
        .map(|_| {
            let extended = json!({"VRMC_springBone_extended_collider": {"shape": shape(random)}});
            append(&mut springs["colliders"], json!({"node": parent, "extensions": extended}))
        })
        .collect();
    let own_group = append(&mut springs["colliderGroups"], json!({"colliders": colliders}));
    let mut groups = vec![own_group, random.usize(..=own_group)];
    random.shuffle(&mut groups);

    let mut above = parent;
    let mut joints = Vec::new();
    for _ in 0..random.usize(2..6) {
        if random.u8(..6) == 0 {
            above = add_node(glb, random, above);
        }
        above = add_node(glb, random, above);
        joints.push(json!({
            "node": above,
            "stiffness": between(random, 0.5, 2.0),
            "dragForce": between(random, 0.3, 0.9),
            "gravityPower": random.f32(),
            "gravityDir": vector(random, 1.0).to_array(),
            "hitRadius": between(random, 0.0, 0.03),
        }));
    }
    let center = (random.u8(..3) == 0).then(|| random.usize(..earlier.min(3)));
    append(
        &mut glb.json["extensions"]["VRMC_springBone"]["springs"],
        json!({"joints": joints, "colliderGroups": groups, "center": center}),
    );
}

/// A skinned mesh whose joints were bound anywhere, with morphs, expressions and a look-at.
fn add_face(glb: &mut Glb, random: &mut Rng) {
    let joints: Vec<_> = (0..8).map(|_| random.usize(..node_count(glb))).collect();
    let bind = |_| {
        Mat4::from_rotation_translation(rotation(random, 1.0), vector(random, 0.5)).to_cols_array()
    };
    let binds = glb.accessor(&joints.iter().map(bind).collect::<Vec<_>>());
    let skin = glb.push("skins", json!({"joints": joints, "inverseBindMatrices": binds}));

    let mut points = |size| [(); 6].map(|()| vector(random, size).to_array());
    let targets: Vec<_> =
        (0..TARGETS).map(|_| json!({"POSITION": glb.accessor(&points(0.05))})).collect();
    let attributes = json!({
        "POSITION": glb.accessor(&points(0.3)),
        "JOINTS_0": glb.accessor(&[(); 6].map(|()| [(); 4].map(|()| random.u16(..8)))),
        "WEIGHTS_0": glb.accessor(&[[0.4_f32, 0.3, 0.2, 0.1]; 6]),
    });
    let mesh =
        glb.push("meshes", json!({"primitives": [{"attributes": attributes, "targets": targets}]}));
    let node = glb.node(None, json!({"mesh": mesh, "skin": skin}));

    let vrm = &mut glb.json["extensions"]["VRMC_vrm"];
    for name in EXPRESSIONS {
        let mut mode = || pick(random, &["none", "none", "none", "blend", "block"]);
        let mut expression =
            json!({"overrideBlink": mode(), "overrideLookAt": mode(), "overrideMouth": mode()});
        expression["isBinary"] = json!(random.u8(..4) == 0);
        expression["morphTargetBinds"] = (0..2)
            .map(
                |_| json!({"node": node, "index": random.usize(..TARGETS), "weight": random.f32()}),
            )
            .collect();
        vrm["expressions"]["preset"][name] = expression;
    }
    let kind = pick(random, &["bone", "expression"]);
    vrm["lookAt"] = json!({"type": kind, "offsetFromHeadBone": vector(random, 0.1).to_array()});
    for map in ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"] {
        let output =
            if kind == "bone" { between(random, 5.0, 40.0) } else { between(random, 0.5, 1.5) };
        vrm["lookAt"][format!("rangeMap{map}")] =
            json!({"inputMaxValue": between(random, 20.0, 90.0), "outputScale": output});
    }
}

/// Linear keys on a humanoid with no rest rotations, so that they are normalized rotations.
pub(crate) struct Keys {
    pub(crate) bone: Bone,
    pub(crate) times: Vec<f32>,
    pub(crate) rotations: Vec<Quat>,
}

pub(crate) fn clip(random: &mut Rng) -> (Glb, Vec<Keys>) {
    let (mut glb, mut tracks) = (vrma(), Vec::new());
    for &bone in Bone::ALL.iter().step_by(random.usize(1..4)) {
        let times: Vec<_> =
            (0..random.u8(1..6)).map(|key| 0.25 * (f32::from(key) + random.f32())).collect();
        let rotations: Vec<_> = times
            .iter()
            .map(|_| rotation(random, 0.5) * if random.bool() { 1.0 } else { -1.0 })
            .collect();
        let node = glb.bone(bone.name());
        track(
            &mut glb,
            node,
            "rotation",
            "LINEAR",
            &times,
            &rotations.iter().map(Quat::to_array).collect::<Vec<_>>(),
        );
        tracks.push(Keys { bone, times, rotations });
    }
    (glb, tracks)
}
