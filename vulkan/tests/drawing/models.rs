//! The models that the tests draw.

use serde_json::{Value, json};
use throng_core::{MemorySource, live2d, vrm};
use throng_fixtures::{
    live2d::{Compositing, Design, Files, Mesh, Part, SETTINGS, package, png},
    vrm::Glb,
};

pub(crate) const RED: [f32; 3] = [1.0, 0.0, 0.0];
pub(crate) const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
pub(crate) const BLUE: [f32; 3] = [0.0, 0.0, 1.0];
pub(crate) const WHITE: [f32; 3] = [1.0; 3];

pub(crate) fn vrm_from(bytes: &[u8]) -> vrm::Model {
    vrm::Model::from_bytes("test.vrm", bytes, &Default::default()).unwrap()
}

pub(crate) fn vrm_sample() -> vrm::Model {
    vrm_from(&throng_fixtures::vrm::avatar())
}

/// The same with other materials.
pub(crate) fn repainted(model: &vrm::Model, change: impl FnMut(&mut vrm::Material)) -> vrm::Model {
    let mut document = model.document().clone();
    document.materials.iter_mut().for_each(change);
    vrm::Model::from_document(document, &Default::default()).unwrap()
}

pub(crate) fn vrm_crowd(model: &vrm::Model, positions: &[[f32; 3]]) -> vrm::Crowd {
    let mut crowd = vrm::Crowd::new();
    for &position in positions {
        crowd.spawn(model, vrm::Placement::at(position)).unwrap();
    }
    crowd
}

/// Adds a unit square in the XY plane, which faces +Z. Returns its mesh.
pub(crate) fn add_square(glb: &mut Glb, material: Value) -> usize {
    let corners = [[0.0f32, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
    let attributes = json!({
        "POSITION": glb.accessor(&corners.map(|[u, v]| [u - 0.5, 0.5 - v, 0.0])),
        "TEXCOORD_0": glb.accessor(&corners),
    });
    let (indices, material) =
        (glb.accessor(&[0u16, 1, 2, 0, 2, 3]), glb.push("materials", material));
    let primitive = json!({"attributes": attributes, "indices": indices, "material": material});
    let mesh = glb.push("meshes", json!({"primitives": [primitive]}));
    glb.node(None, json!({"mesh": mesh}));
    mesh
}

/// A model of squares in one place, in this order in its file.
pub(crate) fn squares(materials: impl IntoIterator<Item = Value>) -> vrm::Model {
    let mut glb = Glb::new();
    materials.into_iter().for_each(|material| _ = add_square(&mut glb, material));
    vrm_from(&glb.bytes())
}

/// Black in the shade.
pub(crate) fn toon([red, green, blue]: [f32; 3], alpha: f32) -> Value {
    json!({
        "alphaMode": if alpha < 1.0 { "BLEND" } else { "OPAQUE" },
        "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, alpha]},
        "extensions": {"VRMC_materials_mtoon": {"shadeColorFactor": [0, 0, 0]}},
    })
}

pub(crate) fn live2d_from(files: Files) -> live2d::Model {
    let source: MemorySource = files.into_iter().collect();
    live2d::Model::from_source(&source, SETTINGS, &Default::default()).unwrap()
}

pub(crate) fn live2d_sample() -> live2d::Model {
    live2d_from(throng_fixtures::live2d::avatar())
}

pub(crate) fn live2d_crowd(model: &live2d::Model, offsets: &[[f32; 2]]) -> live2d::Crowd {
    let mut crowd = live2d::Crowd::new();
    for &offset in offsets {
        crowd.spawn(model, live2d::Placement::at(offset)).unwrap();
    }
    crowd
}

/// A Live2D model of plain rectangles, each in front of those before it.
#[derive(Default)]
pub(crate) struct Collage(pub(crate) Design);

impl Collage {
    /// One rectangle that fills the canvas.
    pub(crate) fn plain(color: [f32; 3]) -> live2d::Model {
        let mut collage = Self::default();
        collage.band([0.0, 1.0], color, 1.0);
        collage.model()
    }

    /// Adds a band over the canvas's whole height, between two shares of its width.
    pub(crate) fn band(
        &mut self,
        [left, right]: [f32; 2],
        color: [f32; 3],
        opacity: f32,
    ) -> &mut Mesh {
        self.patch([left, 0.0], [right, 1.0], color, opacity)
    }

    /// Adds a rectangle, in shares of the canvas from its top left.
    pub(crate) fn patch(
        &mut self,
        min: [f32; 2],
        max: [f32; 2],
        color: [f32; 3],
        opacity: f32,
    ) -> &mut Mesh {
        let number = self.0.meshes.len();
        let [min, max] = [min, max].map(|corner| corner.map(|share| share - 0.5));
        let mut mesh = Mesh::rectangle(&format!("mesh{number}"), min, max);
        let form = &mut mesh.object.keyed.forms[0];
        (form.multiply, form.opacity, form.draw_order) = (color, opacity, number as f32);
        self.0.meshes.push(mesh);
        &mut self.0.meshes[number]
    }

    /// Adds an off-screen part, in front of the meshes so far.
    pub(crate) fn group(
        &mut self,
        parent: Option<usize>,
        opacity: f32,
        compositing: Compositing,
    ) -> Option<usize> {
        let number = self.0.parts.len();
        let mut part = Part {
            offscreen: Some(compositing),
            sorts_as_unit: true,
            ..Part::new(&format!("part{number}"))
        };
        let form = &mut part.object.keyed.forms[0];
        (form.opacity, form.draw_order) = (opacity, self.0.meshes.len() as f32);
        part.object.part = parent;
        self.0.parts.push(part);
        Some(number)
    }

    pub(crate) fn model(&self) -> live2d::Model {
        live2d_from(package(self.0.moc3(6)))
    }

    pub(crate) fn crowd(&self) -> live2d::Crowd {
        live2d_crowd(&self.model(), &[[0.0; 2]])
    }
}

pub(crate) fn blended(color: u8, alpha: u8) -> Compositing {
    Compositing { blend: [color, alpha], ..Compositing::default() }
}

pub(crate) fn masked_by(mesh: usize) -> Compositing {
    Compositing { masks: vec![mesh], ..Compositing::default() }
}

/// Overlapping bands with nested groups, a masked group, and modes that read the target.
pub(crate) fn layered() -> live2d::Model {
    let mut collage = Collage::default();
    collage.band([0.1, 0.7], RED, 0.8);
    collage.patch([0.2, 0.2], [0.8, 0.6], WHITE, 0.0);
    let outer = collage.group(None, 0.7, masked_by(1));
    collage.band([0.3, 0.9], GREEN, 1.0).object.part = outer;
    let inner = collage.group(outer, 0.9, blended(10, 1));
    collage.band([0.5, 0.6], BLUE, 1.0).object.part = inner;
    collage.patch([0.0, 0.5], [1.0, 0.7], [0.3, 0.6, 0.9], 0.6).compositing = blended(12, 0);
    collage.model()
}

/// A square with a texture of so many texels a side, in one-texel stripes of black and white.
pub(crate) fn striped(side: u32) -> vrm::Model {
    textured(&png([side; 2], |u, _| [255 * ((u * side as f32) as u32 % 2) as u8, 0, 0, 255]))
}

pub(crate) fn textured(png: &[u8]) -> vrm::Model {
    let (mut glb, mut material) = (Glb::new(), toon(WHITE, 1.0));
    let view = glb.view(png);
    let image = glb.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
    material["pbrMetallicRoughness"]["baseColorTexture"] =
        json!({"index": glb.push("textures", json!({"source": image}))});
    add_square(&mut glb, material);
    vrm_from(&glb.bytes())
}
