//! Coarse meshes keep what only shows in a pose, in a colour or in the order of triangles.

use glam::{Mat4, Quat, Vec2, Vec3};
use serde_json::{Value, json};
use throng_core::vrm::{AvatarMut, Crowd, Model, Placement};
use throng_fixtures::vrm::Glb;
use throng_vulkan::{Content, headless::Output};

use crate::{models::*, stage::*};

/// Flat grids in the XY plane, which at rest need two triangles each.
#[derive(Default)]
struct Sheets {
    points: Vec<Vec2>,
    indices: Vec<u32>,
}

impl Sheets {
    fn grid(cells: [u32; 2], size: [f32; 2]) -> Self {
        let mut sheets = Self::default();
        sheets.add(cells, size);
        sheets
    }

    fn add(&mut self, [columns, rows]: [u32; 2], size: [f32; 2]) {
        let (first, width) = (self.points.len() as u32, columns + 1);
        self.points.extend((0..width * (rows + 1)).map(|index| {
            let cell = Vec2::new((index % width) as f32, (index / width) as f32);
            (cell / Vec2::new(columns as f32, rows as f32) - 0.5) * Vec2::from(size)
        }));
        for corner in
            (0..columns * rows).map(|cell| first + cell / columns * width + cell % columns)
        {
            self.indices.extend([0, 1, width + 1, 0, width + 1, width].map(|step| corner + step));
        }
    }

    fn each<T>(&self, value: impl Fn(Vec2) -> T) -> Vec<T> {
        self.points.iter().copied().map(value).collect()
    }

    /// An unlit primitive with the given attributes besides.
    fn primitive(&self, glb: &mut Glb, mut attributes: Value) -> Value {
        attributes["POSITION"] = glb.accessor(&self.each(|at| [at.x, at.y, 0.0])).into();
        attributes["NORMAL"] = glb.accessor(&self.each(|_| [0.0_f32, 0.0, 1.0])).into();
        let unlit = json!({"doubleSided": true, "extensions": {"KHR_materials_unlit": {}}});
        let (material, indices) = (glb.push("materials", unlit), glb.accessor(&self.indices));
        json!({"attributes": attributes, "indices": indices, "material": material})
    }
}

/// Adds a finely cut patch out of view, so that the part has coarser levels whatever else it keeps.
fn with_ballast(mut sheets: Sheets) -> Sheets {
    let first = sheets.points.len();
    sheets.add([30, 30], [0.2; 2]);
    sheets.points[first..].iter_mut().for_each(|point| point.y -= 1.0);
    sheets
}

fn model_of(mut glb: Glb, primitive: Value, mut node: Value) -> Model {
    node["mesh"] = glb.push("meshes", json!({"primitives": [primitive]})).into();
    glb.node(None, node);
    let mut document = vrm_from(&glb.bytes()).document().clone();
    document.nodes.iter_mut().for_each(|node| node.posable = true);
    Model::from_document(document, &Default::default()).unwrap()
}

#[track_caller]
fn assert_keeps_its_looks(model: &Model, pose: impl FnOnce(&mut AvatarMut<'_>), what: &str) {
    let mut crowd = Crowd::new();
    let id = crowd.spawn(model, Placement::IDENTITY).unwrap();
    pose(&mut crowd.avatar_mut(id).unwrap());
    crowd.update(0.0).unwrap();
    let mut stage = Stage::new([128, 128], Output::Srgb);
    let [full, coarse] = [0.0, 1.0 / 3.0].map(|detail_px| {
        let mut view = stage.flat(1.5);
        view.detail_px = detail_px;
        stage.draw(&[Content::Vrm(&crowd)], view)
    });
    assert!(coarse.stats.triangles < full.stats.triangles / 2, "{what} was not simplified");
    let share = full.share_unlike(&coarse, 48);
    assert!(share < 0.05, "{what}: {share} of the pixels differ");
}

#[test]
fn a_straight_limb_still_bends() {
    for (rings, blend_length) in [(2, 1.0), (8, 1.0), (60, 0.1)] {
        let (mut glb, sheets) = (Glb::new(), with_ballast(Sheets::grid([rings, 1], [1.0, 0.1])));
        let upper = glb.node(None, json!({}));
        let lower = glb.node(upper, json!({}));
        let binds = glb.accessor(&[Mat4::IDENTITY.to_cols_array(); 2]);
        let skin =
            glb.push("skins", json!({"joints": [upper, lower], "inverseBindMatrices": binds}));
        let weights = sheets.each(|at| {
            let lower = if at.y < -0.5 { 0.0 } else { (at.x / blend_length + 0.5).clamp(0.0, 1.0) };
            [1.0 - lower, lower, 0.0, 0.0]
        });
        let attributes = json!({
            "JOINTS_0": glb.accessor(&sheets.each(|_| [0_u16, 1, 0, 0])),
            "WEIGHTS_0": glb.accessor(&weights),
        });
        let primitive = sheets.primitive(&mut glb, attributes);
        let bend = |avatar: &mut AvatarMut<'_>| {
            avatar.set_node_rotation(lower, Quat::from_rotation_z(1.5).into()).unwrap();
        };
        let model = model_of(glb, primitive, json!({"skin": skin}));
        assert_keeps_its_looks(&model, bend, &format!("a limb of {rings} rings"));
    }
}

#[test]
fn morphs_still_open_what_is_flat_or_collapsed() {
    let lip = |at: Vec2| (0.2 - at.x.abs()).max(0.0) * (at.y * 10.0).clamp(-1.0, 1.0);
    let cases: [(_, _, &dyn Fn(usize, Vec2) -> Vec2); 2] = [
        ("a flat mouth", Sheets::grid([20, 4], [1.0, 0.1]), &|_, at| Vec2::Y * lip(at)),
        ("a collapsed shape", Sheets::grid([1, 1], [0.0; 2]), &|index, _| {
            0.4 * Vec2::new((index % 2) as f32, (index / 2) as f32)
        }),
    ];
    for (what, sheets, delta) in cases {
        let (count, sheets, mut glb) = (sheets.points.len(), with_ballast(sheets), Glb::new());
        let mut deltas = sheets.each(|_| [0.0; 3]);
        for (index, &at) in sheets.points[..count].iter().enumerate() {
            deltas[index] = delta(index, at).extend(0.0).into();
        }
        // The second target undoes the first, which must not hide either.
        let undone: Vec<[f32; 3]> =
            deltas.iter().map(|&delta| (-Vec3::from(delta)).into()).collect();
        let mut primitive = sheets.primitive(&mut glb, json!({}));
        primitive["targets"] = [deltas, undone]
            .map(|deltas| json!({"POSITION": glb.accessor(&deltas)}))
            .to_vec()
            .into();
        let model = model_of(glb, primitive, json!({"weights": [1.0, 0.0]}));
        assert_keeps_its_looks(&model, |_| {}, what);
    }
}

#[test]
fn vertex_colours_stay() {
    let (mut glb, sheets) = (Glb::new(), with_ballast(Sheets::grid([16, 16], [1.0; 2])));
    let colors = sheets.each(|at| if at.length() < 0.3 { RED } else { WHITE });
    let attributes = json!({"COLOR_0": glb.accessor(&colors)});
    let primitive = sheets.primitive(&mut glb, attributes);
    assert_keeps_its_looks(&model_of(glb, primitive, json!({})), |_| {}, "a spot");
}

#[test]
fn a_decal_stays_on_top() {
    let (mut glb, mut sheets) = (Glb::new(), Sheets::grid([8, 8], [1.0; 2]));
    let mut colors = sheets.each(|_| WHITE);
    sheets.add([1, 1], [0.5; 2]);
    let sheets = with_ballast(sheets);
    colors.resize(sheets.points.len(), RED);
    let attributes = json!({"COLOR_0": glb.accessor(&colors)});
    let mut primitive = sheets.primitive(&mut glb, attributes);
    // With the base's rim bent back, the decal is the outer of the two, which is best drawn first.
    let bent = sheets.each(|at| [at.x, at.y, if at.x.abs() > 0.45 { -0.3 } else { 0.0 }]);
    primitive["attributes"]["POSITION"] = glb.accessor(&bent).into();
    assert_keeps_its_looks(&model_of(glb, primitive, json!({})), |_| {}, "a decal");
}
