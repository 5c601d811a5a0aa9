//! Parts, deformers and meshes, in the order of evaluation.
//!
//! The file's y points down. It is turned up here, once, in every space but a warp's unit square,
//! so the kernels work in the output's coordinates throughout.

use super::{
    Span,
    keyforms::{Keyforms, POINTS_PER_QUAD, Track, quads},
    keys::{CONSTANT, Keys, KeysBuilder, NEVER},
    order::DrawGroups,
};
use crate::{
    lanes::Lanes,
    live2d::format::moc::{self, DeformerKind, Keyed, Moc, Point},
};

pub(crate) struct Geometry {
    pub(crate) keys: Keys,
    /// Keyforms of one vector: tints, pivots and the intensities of glue.
    pub(crate) values: Keyforms,
    pub(crate) points: Keyforms,
    pub(crate) parts: Vec<Part>,
    pub(crate) deformers: Vec<Deformer>,
    /// The few deformers that can tint, fade or disable what is below them.
    pub(crate) tinters: Vec<Object>,
    pub(crate) pivots: Vec<Pivot>,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) glues: Vec<Glue>,
    pub(crate) glue_pairs: Vec<GluePair>,
    pub(crate) offscreens: Vec<Offscreen>,
    pub(crate) draw_groups: DrawGroups,
    /// The vectors of all warps' grids, of all meshes, and of the largest single one of either.
    pub(crate) grid_quads: usize,
    pub(crate) vertex_quads: usize,
    pub(crate) widest_quads: usize,
    /// -1 if the file's y was turned up, else 1.
    pub(crate) y_sign: f32,
}

/// The index of a part, a deformer or a tinter, plus 1. Slot 0 is a neutral root, so no parent is optional.
pub(crate) type Slot = u32;

/// What parts, deformers and meshes have in common.
pub(crate) struct Object {
    /// The object is disabled while this binding is out of range.
    pub(crate) gate: u32,
    pub(crate) part: Slot,
    /// The nearest of the [tinters](Geometry::tinters) above it.
    pub(crate) tinter: Slot,
    /// In the layout of an [`Appearance`](crate::live2d::Appearance).
    pub(crate) tint: Track,
}

pub(crate) struct Part {
    pub(crate) object: Object,
    pub(crate) is_offscreen: bool,
}

pub(crate) struct Deformer {
    pub(crate) parent: Slot,
    pub(crate) map: Map,
}

pub(crate) enum Map {
    Warp { grid: Grid, points: Track },
    Rotation { pivot: u32 },
}

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    /// Where its resolved points go among those of all warps.
    pub(crate) quads: Span,
    pub(crate) cells: [u32; 2],
    pub(crate) bilinear: bool,
}

pub(crate) struct Pivot {
    /// In the layout of [`PivotForm`].
    pub(crate) track: Track,
    pub(crate) base_degrees: f32,
}

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct PivotForm {
    pub(crate) origin: Point,
    pub(crate) degrees: f32,
    pub(crate) scale: f32,
    /// -1 along an axis that is reflected, else 1.
    pub(crate) signs: [f32; 2],
    pub(crate) unused: [f32; 2],
}

pub(crate) struct Mesh {
    pub(crate) object: Object,
    pub(crate) parent: Slot,
    pub(crate) points: Track,
    /// Where it is in an avatar's vertices.
    pub(crate) quads: Span,
    /// Whether something reads its vertices while it is hidden: a mask, glue or a hit area.
    pub(crate) always_needed: bool,
}

pub(crate) struct Glue {
    pub(crate) gate: u32,
    pub(crate) meshes: [u32; 2],
    pub(crate) intensity: Track,
    pub(crate) pairs: Span,
}

pub(crate) struct GluePair {
    /// Among all of an avatar's vertices.
    pub(crate) vertices: [u32; 2],
    pub(crate) weights: [f32; 2],
}

pub(crate) struct Offscreen {
    pub(crate) part: Slot,
    pub(crate) tint: Track,
}

impl Geometry {
    /// `watched` lists meshes whose vertices the host reads even while they are hidden.
    pub(crate) fn new(moc: &Moc, watched: impl Iterator<Item = usize>) -> Self {
        let geometry = Self {
            keys: Keys::default(),
            values: Keyforms::default(),
            points: Keyforms::default(),
            parts: Vec::new(),
            deformers: Vec::new(),
            tinters: Vec::new(),
            pivots: Vec::new(),
            meshes: Vec::new(),
            glues: Vec::new(),
            glue_pairs: Vec::new(),
            offscreens: Vec::new(),
            draw_groups: DrawGroups::new(moc),
            grid_quads: 0,
            vertex_quads: 0,
            widest_quads: 0,
            y_sign: if moc.canvas.y_down { -1.0 } else { 1.0 },
        };
        let mut builder = Builder {
            moc,
            keys: KeysBuilder::new(moc),
            geometry,
            tinters: vec![0],
            sure_parts: vec![true],
        };
        moc.parts.iter().for_each(|part| builder.push_part(part));
        moc.deformers.iter().for_each(|deformer| builder.push_deformer(deformer));
        moc.meshes.iter().for_each(|mesh| builder.push_mesh(mesh));
        moc.glues.iter().for_each(|glue| builder.push_glue(glue));
        moc.offscreens.iter().for_each(|offscreen| builder.push_offscreen(offscreen));

        let mut geometry = Self { keys: builder.keys.finish(), ..builder.geometry };
        let masked = moc.meshes.iter().map(|mesh| &mesh.compositing);
        let masked = masked.chain(moc.offscreens.iter().map(|group| &group.compositing));
        let masks = masked.flat_map(|compositing| compositing.masks.iter().copied());
        for mesh in masks.chain(moc.glues.iter().flat_map(|glue| glue.meshes)).chain(watched) {
            geometry.meshes[mesh].always_needed = true;
        }
        geometry.points.vectors.shrink_to_fit();
        geometry
    }
}

struct Builder<'a> {
    moc: &'a Moc,
    keys: KeysBuilder<'a>,
    geometry: Geometry,
    /// By slot: the tinter that a deformer passes on, and whether a part is always enabled.
    tinters: Vec<Slot>,
    sure_parts: Vec<bool>,
}

fn slot(index: Option<usize>) -> Slot {
    index.map_or(0, |index| index as Slot + 1)
}

impl Builder<'_> {
    fn value<T>(&mut self, keyed: &Keyed<T>, encode: impl Fn(&T) -> [f32; 8]) -> Track {
        self.geometry.values.push(&mut self.keys, keyed, |form| [Lanes(encode(form))])
    }

    fn tint(&mut self, keyed: &Keyed<moc::Tint>) -> Track {
        self.value(keyed, |tint| {
            let ([r, g, b], [screen_r, screen_g, screen_b]) = (tint.multiply, tint.screen);
            [r, g, b, tint.opacity, screen_r, screen_g, screen_b, tint.draw_order]
        })
    }

    fn object(&mut self, object: &moc::Object) -> Object {
        Object {
            gate: if object.enabled { self.keys.gate(object.tint.binding) } else { NEVER },
            part: slot(object.part),
            tinter: self.tinters[slot(object.deformer) as usize],
            tint: self.tint(&object.tint),
        }
    }

    /// What the y of the object's own points is multiplied by.
    fn y_sign_of(&self, object: &moc::Object) -> f32 {
        match object.deformer.map(|parent| &self.moc.deformers[parent].kind) {
            Some(DeformerKind::Warp { .. }) => 1.0,
            _ => self.geometry.y_sign,
        }
    }

    /// The track, and how many vectors each of its keyforms has.
    fn points(&mut self, object: &moc::Object, keyed: &Keyed<Vec<Point>>) -> (Track, usize) {
        let (y_sign, size) =
            (self.y_sign_of(object), keyed.forms[0].len().div_ceil(POINTS_PER_QUAD));
        self.geometry.widest_quads = self.geometry.widest_quads.max(size);
        (self.geometry.points.push(&mut self.keys, keyed, |form| quads(form, y_sign)), size)
    }

    fn is_sure(&self, object: &Object) -> bool {
        object.gate == CONSTANT && self.sure_parts[object.part as usize]
    }

    fn push_tinter(&mut self, deformer: &moc::Object) {
        let tint = &deformer.tint;
        let is_neutral =
            tint.shapes.is_empty() && tint.forms.iter().all(|&form| form == moc::Tint::NEUTRAL);
        let object = self.object(deformer);
        if is_neutral && self.is_sure(&object) {
            self.tinters.push(object.tinter);
        } else {
            self.geometry.tinters.push(object);
            self.tinters.push(self.geometry.tinters.len() as Slot);
        }
    }

    fn push_part(&mut self, part: &moc::Part) {
        let object = self.object(&part.object);
        self.sure_parts.push(self.is_sure(&object));
        self.geometry.parts.push(Part { object, is_offscreen: part.offscreen.is_some() });
    }

    fn push_deformer(&mut self, deformer: &moc::Deformer) {
        self.push_tinter(&deformer.object);
        let map = match deformer.kind {
            DeformerKind::Warp { cells, bilinear, ref grid } => {
                let (points, size) = self.points(&deformer.object, grid);
                let quads = Span::new(self.geometry.grid_quads, size);
                self.geometry.grid_quads += size;
                Map::Warp { grid: Grid { quads, cells: cells.map(|n| n as u32), bilinear }, points }
            }
            DeformerKind::Rotation { base_degrees, ref pivot } => {
                let (y_sign, turn_sign) = (self.y_sign_of(&deformer.object), self.geometry.y_sign);
                let track = self.value(pivot, |form| {
                    bytemuck::cast(PivotForm {
                        origin: [form.origin[0], form.origin[1] * y_sign],
                        degrees: form.degrees * turn_sign,
                        scale: form.scale,
                        signs: form.reflect.map(|reflected| if reflected { -1.0 } else { 1.0 }),
                        unused: [0.0; 2],
                    })
                });
                self.geometry.pivots.push(Pivot { track, base_degrees: base_degrees * turn_sign });
                Map::Rotation { pivot: self.geometry.pivots.len() as u32 - 1 }
            }
        };
        self.geometry.deformers.push(Deformer { parent: slot(deformer.object.deformer), map });
    }

    fn push_mesh(&mut self, mesh: &moc::Mesh) {
        let object = self.object(&mesh.object);
        let (points, size) = self.points(&mesh.object, &mesh.vertices);
        let quads = Span::new(self.geometry.vertex_quads, size);
        self.geometry.vertex_quads += size;
        let parent = slot(mesh.object.deformer);
        self.geometry.meshes.push(Mesh { object, parent, points, quads, always_needed: false });
    }

    fn push_glue(&mut self, glue: &moc::Glue) {
        let firsts = glue.meshes.map(|mesh| self.geometry.meshes[mesh].quads.start);
        let pairs = glue.pairs.iter().map(|ends| GluePair {
            vertices: [0, 1]
                .map(|end| firsts[end] * POINTS_PER_QUAD as u32 + u32::from(ends[end].0)),
            weights: ends.map(|(_, weight)| weight),
        });
        let glue = Glue {
            gate: self.keys.gate(glue.intensity.binding),
            meshes: glue.meshes.map(|mesh| mesh as u32),
            intensity: self.value(&glue.intensity, |&intensity| [intensity; 8]),
            pairs: Span::push(&mut self.geometry.glue_pairs, pairs),
        };
        self.geometry.glues.push(glue);
    }

    fn push_offscreen(&mut self, offscreen: &moc::Offscreen) {
        let tint = self.tint(&offscreen.tint);
        self.geometry.offscreens.push(Offscreen { part: slot(Some(offscreen.part)), tint });
    }
}
