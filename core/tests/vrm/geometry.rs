//! What a renderer gets: skinning our vertices with our palette gives what glTF defines.

use glam::{Mat4, Quat, Vec3};
use serde_json::json;
use throng_core::vrm::{Avatar, Bone, Placement};
use throng_fixtures::vrm::{Glb, humanoid};

use crate::support::{Solo, affine, assert_near, load, sample};

const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

pub(crate) fn posed_vertices(avatar: &Avatar<'_>) -> Vec<Vec3> {
    let geometry = avatar.model().geometry();
    let pose = |vertex: &throng_core::vrm::Vertex| {
        let morphs = geometry.morphs()[vertex.morphs[0] as usize..vertex.morphs[1] as usize].iter();
        let rest = Vec3::from(vertex.position)
            + morphs
                .map(|morph| {
                    Vec3::from(morph.position) * avatar.morph_weights()[morph.weight as usize]
                })
                .sum::<Vec3>();
        let influences = vertex.joints.iter().zip(vertex.weights);
        influences
            .map(|(&joint, weight)| {
                affine(avatar.palette()[usize::from(joint)]).transform_point3(rest) * weight
            })
            .sum()
    };
    geometry.vertices().iter().map(pose).collect()
}

/// A triangle on two joints, the second of which was bound elsewhere.
fn skinned(weights: [[f32; 4]; 3]) -> (Glb, [usize; 2], [Mat4; 2]) {
    let mut glb = humanoid();
    let joints = [glb.bone("spine"), glb.bone("leftHand")];
    let binds = [
        Mat4::from_translation(Vec3::NEG_Y),
        Mat4::from_rotation_x(0.5) * Mat4::from_scale(Vec3::splat(2.0)),
    ];
    let skin = json!({"joints": joints, "inverseBindMatrices": glb.accessor(&binds.map(|bind| bind.to_cols_array()))});
    let attributes = json!({"POSITION": glb.accessor(&TRIANGLE), "JOINTS_0": glb.accessor(&[[0_u16, 1, 0, 0]; 3]), "WEIGHTS_0": glb.accessor(&weights)});
    let mesh = json!({"primitives": [{"attributes": attributes}]});
    let node = json!({"mesh": glb.push("meshes", mesh), "skin": glb.push("skins", skin), "translation": [5, 5, 5]});
    glb.node(None, node);
    (glb, joints, binds)
}

#[test]
fn skinning_matches_gltf_whatever_the_bind_pose_and_the_sum_of_weights() {
    let (glb, joints, binds) = skinned([[0.0; 4], [1.0, 3.0, 0.0, 0.0], [0.0, 0.2, 0.0, 0.0]]);
    let mut solo = Solo::at(&load(&glb), Placement::at([1.0, 2.0, 3.0]));
    solo.set().set_bone(Bone::LeftUpperArm, Quat::from_rotation_z(1.0).into()).unwrap();
    solo.run(1, 0.0);
    let skinned = |joint: usize, vertex: usize| {
        (Mat4::from(solo.world(joints[joint])) * binds[joint])
            .transform_point3(TRIANGLE[vertex].into())
    };
    let found = posed_vertices(&solo.get());
    assert_near(found[0], skinned(0, 0));
    assert_near(found[1], skinned(0, 1).lerp(skinned(1, 1), 0.75));
    assert_near(found[2], skinned(1, 2));
    for (joint, matrix) in solo.get().skin_matrices(0).unwrap().enumerate() {
        assert_near(affine(matrix).transform_point3(TRIANGLE[1].into()), skinned(joint, 1));
    }
}

#[test]
fn a_rigid_mesh_follows_a_mirrored_stretched_node_and_keeps_its_front() {
    let mut glb = humanoid();
    let primitive = json!({"attributes": {"POSITION": glb.accessor(&TRIANGLE)}});
    let mesh = glb.push("meshes", json!({"primitives": [primitive]}));
    let node = glb.node(
        glb.bone("head"),
        json!({"mesh": mesh, "scale": [-2, 3, 0.5], "translation": [0, 1, 0]}),
    );
    let solo = Solo::new(&load(&glb));
    let head = solo.bone_position(Bone::Head) + Vec3::Y;
    let (found, geometry) = (posed_vertices(&solo.get()), solo.get().model().geometry());
    let [a, b, c] = [0, 1, 2].map(|corner| found[geometry.indices()[corner] as usize]);
    assert_near(a + b + c, 3.0 * head + Vec3::new(-2.0, 3.0, 0.0));
    assert_near((b - a).cross(c - a).normalize(), Vec3::Z);
    assert_near(solo.get().local_transform(node).unwrap().scale.into(), Vec3::new(-2.0, 3.0, 0.5));
    assert!(geometry.parts()[0].first_person.is_empty());
}

#[test]
fn primitives_share_their_vertices_and_morphs_are_sparse() {
    let mut glb = humanoid();
    let attributes = json!({"POSITION": glb.accessor(&[TRIANGLE; 2].concat()), "NORMAL": glb.accessor(&[[0.0_f32, 0.0, 1.0]; 6])});
    let mut deltas = [[0.0_f32; 3]; 6];
    let still = glb.accessor(&deltas);
    deltas[1] = [0.5, 0.0, 0.0];
    let targets = json!([{"POSITION": still}, {"POSITION": glb.accessor(&deltas)}]);
    let primitives = [[0_u16, 1, 2], [2, 1, 3]].map(|indices| json!({"attributes": attributes, "targets": targets, "indices": glb.accessor(&indices)}));
    let mesh = glb.push("meshes", json!({"primitives": primitives, "weights": [0, 1, 1]}));
    glb.node(None, json!({"mesh": mesh}));
    let model = load(&glb);
    assert_eq!(
        (model.geometry().vertices().len(), model.geometry().morphs().len(), model.morph_count()),
        (4, 1, 2)
    );
    assert_near(posed_vertices(&Solo::new(&model).get())[1], Vec3::new(1.5, 0.0, 0.0));
}

#[test]
fn a_node_that_nothing_moves_takes_no_matrix() {
    let mut glb = humanoid();
    (0..100)
        .fold(glb.bone("head"), |parent, _| glb.node(parent, json!({"translation": [0, 0.01, 0]})));
    assert_eq!(load(&glb).palette_len(), 1 + Bone::ALL.len());
    let model = sample();
    assert_eq!(model.palette_len(), 1 + Bone::ALL.len() + model.spring_joints().len());
}
