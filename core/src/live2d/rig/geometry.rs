//! All that takes parameters and part opacities to a frame's outputs.

use super::{
    Span,
    blends::Blends,
    keyforms::{Keyforms, POINTS_PER_QUAD, Track},
    keys::{Binding, Keys, KeysBuilder},
    looks::{Looks, Slot, slot},
    order::DrawGroups,
    steps::Steps,
};
use crate::{
    lanes::Lanes,
    live2d::format::moc::{self, Moc},
};

pub(crate) struct Geometry {
    pub(crate) keys: Keys,
    pub(crate) values: Keyforms,
    pub(crate) looks: Looks,
    pub(crate) blends: Blends,
    pub(crate) steps: Steps,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) glues: Vec<Glue>,
    pub(crate) glue_pairs: Vec<GluePair>,
    pub(crate) draw_groups: DrawGroups,
    /// The vectors of all meshes.
    pub(crate) vertex_quads: usize,
}

pub(crate) struct Mesh {
    pub(crate) parent: Slot,
    /// Where it is in an avatar's vertices.
    pub(crate) quads: Span,
    /// Whether something reads its vertices while it is hidden: a mask, glue or a hit area.
    pub(crate) always_needed: bool,
}

pub(crate) struct Glue {
    pub(crate) gate: Binding,
    pub(crate) meshes: [u32; 2],
    pub(crate) intensity: Track,
    pub(crate) pairs: Span,
}

pub(crate) struct GluePair {
    /// Among all of an avatar's vertices.
    pub(crate) vertices: [u32; 2],
    pub(crate) weights: [f32; 2],
}

impl Geometry {
    /// `watched` lists meshes whose vertices the host reads even while they are hidden.
    pub(crate) fn new(moc: &Moc, watched: impl Iterator<Item = usize>) -> Self {
        let (mut keys, mut values) = (KeysBuilder::new(moc), Keyforms::default());
        let meshes = meshes(moc, watched);
        let looks = Looks::new(moc, &mut keys, &mut values);
        let (steps, blends) = Steps::new(moc, &meshes, &mut keys, &mut values);
        let mut glue_pairs = Vec::new();
        let glues = moc.glues.iter().map(|glue| Glue {
            gate: keys.gate(glue.intensity.binding, true),
            meshes: glue.meshes.map(|mesh| mesh as u32),
            intensity: values.push(&mut keys, &glue.intensity, |&value| Lanes::splat(value)),
            pairs: Span::push(&mut glue_pairs, pairs(glue, &meshes)),
        });
        Self {
            glues: glues.collect(),
            keys: keys.finish(),
            draw_groups: DrawGroups::new(moc),
            vertex_quads: meshes.last().map_or(0, |mesh| mesh.quads.range().end),
            values,
            looks,
            blends,
            steps,
            meshes,
            glue_pairs,
        }
    }
}

fn meshes(moc: &Moc, watched: impl Iterator<Item = usize>) -> Vec<Mesh> {
    let meshes = moc.meshes.iter().scan(0, |next, mesh| {
        let quads = Span::new(*next, mesh.uvs.len().div_ceil(POINTS_PER_QUAD));
        *next = quads.range().end;
        Some(Mesh { parent: slot(mesh.object.deformer), quads, always_needed: false })
    });
    let mut meshes: Vec<_> = meshes.collect();
    let masked = moc.meshes.iter().map(|mesh| &mesh.compositing);
    let masked = masked.chain(moc.offscreens.iter().map(|group| &group.compositing));
    let masks = masked.flat_map(|compositing| compositing.masks.iter().copied());
    for mesh in masks.chain(moc.glues.iter().flat_map(|glue| glue.meshes)).chain(watched) {
        meshes[mesh].always_needed = true;
    }
    meshes
}

fn pairs(glue: &moc::Glue, meshes: &[Mesh]) -> impl Iterator<Item = GluePair> {
    let firsts = glue.meshes.map(|mesh| meshes[mesh].quads.start * POINTS_PER_QUAD as u32);
    glue.pairs.iter().map(move |ends| GluePair {
        vertices: [0, 1].map(|end| firsts[end] + u32::from(ends[end].0)),
        weights: ends.map(|(_, weight)| weight),
    })
}
