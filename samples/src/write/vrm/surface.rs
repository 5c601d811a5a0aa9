//! Skinned triangle meshes made of parametric patches.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use serde_json::{Value, json};

use crate::write::Glb;

/// Up to four joints and their weights. The skin lists every node, so a joint is a node.
#[derive(Clone, Copy)]
pub struct Binding([(usize, f32); 4]);

impl Binding {
    pub fn to(node: usize) -> Self {
        Self::between(node, 0, 0.0)
    }

    pub fn between(from: usize, to: usize, share: f32) -> Self {
        if from == to {
            return Self([(from, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]);
        }
        Self([(from, 1.0 - share), (to, share), (0, 0.0), (0, 0.0)])
    }

    /// Mixes two bindings of two joints each.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let scaled = |(node, weight): (usize, f32), factor: f32| (node, weight * factor);
        let ([a, b, ..], [c, d, ..]) = (self.0, other.0);
        Self([scaled(a, 1.0 - share), scaled(b, 1.0 - share), scaled(c, share), scaled(d, share)])
    }
}

/// A cross-section of a tube.
#[derive(Clone, Copy)]
pub struct Ring {
    pub centre: Vec3,
    /// Across the tube, and along the tube's `depth` direction.
    pub radii: [f32; 2],
    pub joint: usize,
}

/// One primitive.
#[derive(Default)]
pub struct Surface {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    joints: Vec<[u8; 4]>,
    weights: Vec<[f32; 4]>,
    indices: Vec<u16>,
}

impl Surface {
    /// Adds a grid of quads over the unit square. Seen from outside, u runs right and v down.
    pub fn patch(&mut self, cells: [u16; 2], at: impl Fn(f32, f32) -> (Vec3, Binding)) {
        const STEP: f32 = 0.01;
        let ([columns, rows], first) = (cells, self.positions.len() as u16);
        for (row, column) in (0..=rows).flat_map(|r| (0..=columns).map(move |c| (r, c))) {
            let (u, v) = (f32::from(column) / f32::from(columns), f32::from(row) / f32::from(rows));
            let (position, Binding(binding)) = at(u, v);
            // A pole has no tangent, so the normal is taken just inside.
            let inside = v.clamp(STEP, 1.0 - STEP);
            let right = at(u + STEP, inside).0 - at(u - STEP, inside).0;
            let down = at(u, inside + STEP).0 - at(u, inside - STEP).0;
            self.positions.push(position.into());
            self.normals.push(down.cross(right).normalize_or(Vec3::Z).into());
            self.uvs.push([u, v]);
            self.joints
                .push(binding.map(|(node, weight)| if weight > 0.0 { node as u8 } else { 0 }));
            self.weights.push(binding.map(|(_, weight)| weight));
            if row < rows && column < columns {
                let top = first + row * (columns + 1) + column;
                let bottom = top + columns + 1;
                self.indices.extend([top, bottom, top + 1, top + 1, bottom, bottom + 1]);
            }
        }
    }

    pub fn ellipsoid(&mut self, centre: Vec3, radii: Vec3, joint: usize, detail: u16) {
        let at = |u: f32, v: f32| (centre + radii * on_sphere(u * TAU, v * PI), Binding::to(joint));
        self.patch([2 * detail, detail], at);
    }

    /// Adds a tube through `rings`. `depth` is a direction across it.
    pub fn tube(&mut self, rings: &[Ring], depth: Vec3, sides: u16) {
        let spans = rings.len() - 1;
        let across = depth.cross(rings[spans].centre - rings[0].centre).normalize();
        self.patch([sides, 2 * spans as u16], |u, v| {
            let (index, share) = locate(v, spans);
            let (from, to) = (rings[index], rings[index + 1]);
            let radius = |axis: usize| from.radii[axis] * (1.0 - share) + to.radii[axis] * share;
            let (sin, cos) = (u * TAU).sin_cos();
            let offset = across * sin * radius(0) + depth * cos * radius(1);
            let binding = Binding::between(from.joint, to.joint, share);
            (from.centre.lerp(to.centre, share) + offset, binding)
        });
    }

    /// The morph target that turns this surface into `shape`, which has the same vertices.
    pub fn target(&self, glb: &mut Glb, shape: &Self) -> Value {
        let delta = |(&to, &from)| (Vec3::from_array(to) - Vec3::from_array(from)).to_array();
        let deltas: Vec<_> = shape.positions.iter().zip(&self.positions).map(delta).collect();
        json!({"POSITION": glb.accessor(&deltas)})
    }

    pub fn write(&self, glb: &mut Glb, material: usize) -> Value {
        json!({
            "attributes": {
                "POSITION": glb.accessor(&self.positions),
                "NORMAL": glb.accessor(&self.normals),
                "TEXCOORD_0": glb.accessor(&self.uvs),
                "JOINTS_0": glb.accessor(&self.joints),
                "WEIGHTS_0": glb.accessor(&self.weights),
            },
            "indices": glb.accessor(&self.indices),
            "material": material,
        })
    }
}

impl FromIterator<Self> for Surface {
    fn from_iter<I: IntoIterator<Item = Self>>(pieces: I) -> Self {
        let mut whole = Self::default();
        for piece in pieces {
            let first = whole.positions.len() as u16;
            whole.indices.extend(piece.indices.iter().map(|index| first + index));
            whole.positions.extend(piece.positions);
            whole.normals.extend(piece.normals);
            whole.uvs.extend(piece.uvs);
            whole.joints.extend(piece.joints);
            whole.weights.extend(piece.weights);
        }
        whole
    }
}

/// The direction at an angle about +Y from the front, and an angle down from the top.
pub fn on_sphere(around: f32, down: f32) -> Vec3 {
    vec3(around.sin() * down.sin(), down.cos(), around.cos() * down.sin())
}

/// Which of `spans` equal parts of 0 to 1 holds `t`, and how far into it.
pub fn locate(t: f32, spans: usize) -> (usize, f32) {
    let scaled = t * spans as f32;
    let index = (scaled as usize).min(spans - 1);
    (index, scaled - index as f32)
}
