//! Sorts a moc's deformers and meshes into steps.
//!
//! The file's y points down. It is turned up here, once, in every space but a warp's unit square,
//! so the kernels work in the output's coordinates throughout.

use super::{
    Anchored, Deformer, Lattice, Map, Move, PivotForm, QuadStep, Quads, Rotation, Step, Steps,
    reach::{LeastGains, Reach, nodes_in_use},
};
use crate::{
    lanes::Lanes,
    live2d::{
        format::moc::{self, DeformerKind, Keyed, Moc, Point},
        rig::{
            Span,
            blends::{Blends, BlendsBuilder},
            geometry::Mesh,
            keyforms::{Keyforms, POINTS_PER_QUAD},
            keys::KeysBuilder,
            looks::slot,
        },
    },
};

impl Steps {
    pub(in crate::live2d::rig) fn new<'a>(
        moc: &'a Moc,
        meshes: &[Mesh],
        keys: &mut KeysBuilder<'a>,
        values: &mut Keyforms,
    ) -> (Self, Blends) {
        let steps = Self {
            deformers: vec![Deformer::default(); moc.deformers.len()],
            meshes: vec![Quads::default(); meshes.len()],
            y_sign: if moc.canvas.y_down { -1.0 } else { 1.0 },
            ..Self::default()
        };
        let (blends, maps) = (BlendsBuilder::default(), vec![Map::default(); moc.deformers.len()]);
        let gains = LeastGains::new(moc);
        let mut builder =
            Builder { moc, gains, keys, values, blends, steps, maps, bank_quads: [0; 2] };
        builder.push_deformers();
        builder.push_meshes(meshes);

        let (mut steps, (blends, slots)) = (builder.steps, builder.blends.finish());
        steps.bank_quads = builder.bank_quads[0].max(builder.bank_quads[1]);
        let moves = steps.moves.iter_mut().map(|quad| &mut quad.source);
        let anchored = steps.anchored.iter_mut().map(|quad| &mut quad.source);
        let pivots = steps.rotations.iter_mut().map(|rotation| &mut rotation.source);
        for source in moves.chain(anchored).chain(pivots) {
            *source = slots.get(*source as usize).copied().unwrap_or(*source);
        }
        (steps, blends)
    }
}

struct Builder<'a, 'b> {
    moc: &'a Moc,
    gains: LeastGains,
    keys: &'b mut KeysBuilder<'a>,
    values: &'b mut Keyforms,
    blends: BlendsBuilder,
    steps: Steps,
    /// For each deformer that has been pushed.
    maps: Vec<Map>,
    bank_quads: [usize; 2],
}

impl Builder<'_, '_> {
    fn push_deformers(&mut self) {
        let (kinds, in_use) = (step_kinds(self.moc), nodes_in_use(self.moc, &self.gains));
        for members in indices_by_kind(&kinds) {
            let StepKind { depth, parents, .. } = kinds[members[0]];
            let rotations = Span::new(self.steps.rotations.len(), members.len());
            let step = self.quad_step(parents, |builder| {
                members.iter().for_each(|&own| builder.push_deformer(own, depth, &in_use[own]));
            });
            self.steps.of_deformers.push(match self.maps[members[0]].lattice {
                Some(Lattice { bank, .. }) => Step::Grids { step, bank },
                None => Step::Rotations(rotations),
            });
        }
    }

    fn push_meshes(&mut self, placed: &[Mesh]) {
        let meshes = &self.moc.meshes;
        let kinds: Vec<_> = meshes.iter().map(|mesh| self.parent(&mesh.object).lattice).collect();
        // Rigid ones go last. They are too quick to hide the wait for the vertices' memory.
        for members in indices_by_kind(&kinds).into_iter().rev() {
            let step = self.quad_step(kinds[members[0]], |builder| {
                for index in members {
                    let (mesh, first) =
                        (&meshes[index], placed[index].quads.start as usize * POINTS_PER_QUAD);
                    let (parent, in_use) =
                        (builder.parent(&mesh.object), vec![true; mesh.uvs.len()]);
                    builder.steps.meshes[index] =
                        builder.push_points(parent, &mesh.vertices, &in_use, first);
                }
            });
            self.steps.of_meshes.push(step);
        }
    }

    /// The step of the quads that `push` adds.
    fn quad_step(&mut self, lattice: Option<Lattice>, push: impl FnOnce(&mut Self)) -> QuadStep {
        let first_stray = self.steps.strays.len();
        let quads = self.added_by(push);
        QuadStep { lattice, quads, strays: Span::since(first_stray, &self.steps.strays) }
    }

    fn added_by(&mut self, push: impl FnOnce(&mut Self)) -> Quads {
        let (moves, anchored) = (self.steps.moves.len(), self.steps.anchored.len());
        push(self);
        Quads {
            moves: Span::since(moves, &self.steps.moves),
            anchored: Span::since(anchored, &self.steps.anchored),
        }
    }

    fn parent(&self, object: &moc::Object) -> Map {
        object.deformer.map_or(Map::default(), |parent| self.maps[parent])
    }

    fn push_deformer(&mut self, index: usize, depth: u32, in_use: &[bool]) {
        let moc::Deformer { object, kind } = &self.moc.deformers[index];
        let (parent, lattice) = (self.parent(object), Lattice::of(kind, depth));
        let mut deformer = Deformer { parent: slot(object.deformer), ..Deformer::default() };
        self.maps[index] = match kind {
            DeformerKind::Warp { grid, cells, .. } => {
                let bank = &mut self.bank_quads[depth as usize % 2];
                let first = *bank * POINTS_PER_QUAD;
                *bank += in_use.len().div_ceil(POINTS_PER_QUAD);
                deformer.quads = self.push_points(parent, grid, in_use, first);
                self.steps.widest_row = self.steps.widest_row.max(cells[0] + 1);
                Map { lattice, place: first as u32, ..parent }
            }
            DeformerKind::Rotation { base_degrees, pivot } => {
                deformer.rotation = Some(self.steps.rotations.len() as u32);
                self.push_rotation(parent, *base_degrees, pivot);
                let place = self.steps.rotations.len() as u32;
                Map { lattice, place, rotation: place }
            }
        };
        self.steps.deformers[index] = deformer;
    }

    fn push_rotation(&mut self, parent: Map, base_degrees: f32, pivot: &Keyed<moc::Pivot>) {
        let turn_sign = self.steps.y_sign;
        let y_sign = if parent.lattice.is_some() { 1.0 } else { turn_sign };
        let encode = |form: &moc::Pivot| {
            let origin = [form.origin[0], form.origin[1] * y_sign];
            let (degrees, scale) = (form.degrees * turn_sign, form.scale);
            bytemuck::cast(PivotForm { origin, degrees, scale, unused: [0.0; 4] })
        };
        let source = self.blends.push(self.keys, pivot, encode, Lanes::default());
        let signs = self.values.push(self.keys, pivot, |form| {
            Lanes(std::array::from_fn(|lane| if form.reflect[lane % 2] { -1.0 } else { 1.0 }))
        });
        let (base_degrees, has_shapes) = (base_degrees * turn_sign, !pivot.shapes.is_empty());
        self.steps.rotations.push(Rotation { source, base_degrees, has_shapes, parent, signs });
    }

    /// Covers the points in use with the fewest quads. Copies of a used point stand in for padding
    /// and for unused ones, which so are never outside a grid or a box that the others are inside.
    fn push_points(
        &mut self,
        parent: Map,
        keyed: &Keyed<Vec<Point>>,
        in_use: &[bool],
        first_target: usize,
    ) -> Quads {
        let (room, mut next) = (in_use.len().next_multiple_of(POINTS_PER_QUAD), 0);
        self.added_by(|builder| {
            while let Some(used) = (next..in_use.len()).find(|&point| in_use[point]) {
                let first = used.min(room - POINTS_PER_QUAD);
                let or_used = |point| if in_use.get(point) == Some(&true) { point } else { used };
                let points = std::array::from_fn(|point| or_used(first + point));
                builder.push_quad(parent, keyed, points, (first_target + first) as u32);
                next = first + POINTS_PER_QUAD;
            }
        })
    }

    fn push_quad(
        &mut self,
        parent: Map,
        keyed: &Keyed<Vec<Point>>,
        points: [usize; POINTS_PER_QUAD],
        target: u32,
    ) {
        let y_sign = self.steps.y_sign;
        let encode = |form: &Vec<Point>| match (parent.lattice, points.map(|point| form[point])) {
            (Some(lattice), points) => lattice.encode(points),
            (None, points) => bytemuck::cast(points.map(|[x, y]| [x, y * y_sign])),
        };
        if let Some(lattice) = parent.lattice {
            let reaches = points.map(|point| Reach::of(&self.gains, keyed, |form| form[point]));
            if let [Some(a), Some(b), Some(c), Some(d)] = reaches.map(|own| own.cell(lattice.cells))
            {
                let origin = [0, 1].map(|axis| [a, b, c, d].map(|cell| cell[axis] as f32));
                let nodes = [a, b, c, d].map(|[x, y]| parent.place + y * lattice.stride() + x);
                let source = self.blends.push(self.keys, keyed, encode, bytemuck::cast(origin));
                return self.steps.anchored.push(Anchored { source, target, nodes });
            }
            if reaches.into_iter().any(Reach::leaves_unit_square) {
                self.steps.strays.push(self.steps.moves.len() as u32);
            }
        }
        let source = self.blends.push(self.keys, keyed, encode, Lanes::default());
        self.steps.moves.push(Move { source, target, parent: parent.place });
    }
}

/// Deformers of one kind share a step, and the kinds sort into an order of evaluation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct StepKind {
    /// The number of warps above. Rotations go one by one, so a chain of them needs no more steps.
    depth: u32,
    is_warp: bool,
    parents: Option<Lattice>,
}

fn step_kinds(moc: &Moc) -> Vec<StepKind> {
    let mut kinds: Vec<StepKind> = Vec::new();
    for moc::Deformer { object, kind } in &moc.deformers {
        let depth = object.deformer.map_or(0, |parent| kinds[parent].depth);
        let above = object.deformer.and_then(|own| Lattice::of(&moc.deformers[own].kind, depth));
        let is_warp = matches!(kind, DeformerKind::Warp { .. });
        let depth = depth + u32::from(above.is_some());
        kinds.push(StepKind { depth, is_warp, parents: above.filter(|_| is_warp) });
    }
    kinds
}

/// By rising kind, and rising within each.
fn indices_by_kind<T: Ord>(kinds: &[T]) -> Vec<Vec<usize>> {
    let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
    kinds.iter().enumerate().for_each(|(index, kind)| groups.entry(kind).or_default().push(index));
    groups.into_values().collect()
}
