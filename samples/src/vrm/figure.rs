//! Puts the avatar together.

use serde_json::{Value, json};

use super::{
    body, clothes,
    expressions::{self, FACES, REST},
    face, hair,
    headwear::{STYLES, Style},
    looks,
    materials::{self, Material},
    skeleton::PIP,
    springs,
};
use crate::write::{
    Glb,
    vrm::{Surface, skin_every_node},
};

/// The primitives of a mesh.
type Shape = Vec<(Material, Surface)>;

/// A VRM 1.0 file: a girl 1.4 m tall, in outlined MToon materials.
///
/// It has all 55 humanoid bones, springs and colliders for the hair and the skirt, a look-at that
/// moves the irises, and first-person annotations. Its expressions are `blink`, `blinkLeft`,
/// `blinkRight`, `aa`, `ih`, `ou`, `ee`, `oh`, `happy`, `angry`, `sad`, `relaxed`, `surprised`,
/// `lookLeft`, `lookRight`, `lookUp`, `lookDown`, and those of [`look`](super::look), whose names
/// start with `look.`.
#[must_use]
pub fn avatar() -> Vec<u8> {
    let mut glb = PIP.humanoid();
    let chains = springs::add(&mut glb);
    let (skin, head) = (skin_every_node(&mut glb), glb.bone("head"));
    materials::add(&mut glb);

    let mut body = clothes::surfaces(&glb, &chains);
    body.push((Material::Skin, body::skin(&glb)));
    let body = mesh(&mut glb, "body", skin, &body, &[]);

    let faces = FACES.map(|(name, face)| (name, face::surfaces(head, &face)));
    let face = mesh(&mut glb, "face", skin, &face::surfaces(head, &REST), &faces);

    let styled = |style: &Style| {
        let hair = [hair::on_head(head), style.hair(head)].into_iter().collect();
        let tails = hair::swinging(&chains);
        vec![
            (Material::Hair, hair),
            (Material::Tails, tails),
            (Material::Ribbon, style.ribbons(head)),
        ]
    };
    let [(_, own), others @ ..] = STYLES.map(|style| (style.name, styled(&style)));
    let hair = mesh(&mut glb, "hair", skin, &own, &others);

    let vrm = &mut glb.json["extensions"]["VRMC_vrm"];
    vrm["expressions"] =
        json!({"preset": expressions::presets(face), "custom": looks::expressions(hair)});
    vrm["lookAt"] = expressions::look_at();
    vrm["firstPerson"]["meshAnnotations"] = json!([
        {"node": body, "type": "both"},
        {"node": face, "type": "thirdPersonOnly"},
        {"node": hair, "type": "thirdPersonOnly"},
    ]);
    describe(&mut vrm["meta"]);
    glb.bytes()
}

/// Adds a skinned mesh with named morph targets, and returns its node.
fn mesh(glb: &mut Glb, name: &str, skin: usize, rest: &Shape, targets: &[(&str, Shape)]) -> usize {
    let mut mesh = json!({"name": name});
    let primitives = rest.iter().enumerate().map(|(index, (material, surface))| {
        let mut primitive = surface.write(glb, *material as usize);
        if !targets.is_empty() {
            primitive["targets"] =
                targets.iter().map(|(_, shape)| surface.target(glb, &shape[index].1)).collect();
        }
        primitive
    });
    mesh["primitives"] = primitives.collect();
    if !targets.is_empty() {
        mesh["extras"]["targetNames"] = targets.iter().map(|(name, _)| *name).collect();
    }
    let mesh = glb.push("meshes", mesh);
    glb.node(None, json!({"name": name, "mesh": mesh, "skin": skin}))
}

/// Completes the meta, which already has her name, her authors and the terms of use.
fn describe(meta: &mut Value) {
    meta["version"] = env!("CARGO_PKG_VERSION").into();
    meta["copyrightInformation"] =
        concat!("The throng authors, under ", env!("CARGO_PKG_LICENSE")).into();
    for use_ in
        ["ExcessivelyViolent", "ExcessivelySexual", "PoliticalOrReligious", "AntisocialOrHate"]
    {
        meta[format!("allow{use_}Usage")] = false.into();
    }
}
