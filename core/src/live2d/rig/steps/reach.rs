//! Where in a warp's grid its children can ever be.
//!
//! A blended point stays in the box around its keyforms. That tells which points can never leave
//! their cell or their grid, and which nodes of a grid nothing ever reads.

use glam::{UVec2, Vec2};

use crate::live2d::format::moc::{DeformerKind, Keyed, Moc, Point};

/// How far along a warp's y a rotation looks to find which way is up.
pub(crate) const PROBE_STEP: f32 = 0.1;

/// For each blend shape, the least weight that it can get. A limit may turn a shape round.
pub(super) struct LeastGains(Vec<f32>);

impl LeastGains {
    pub(super) fn new(moc: &Moc) -> Self {
        let gains = moc.shape_drivers.iter().map(|driver| {
            driver.limits.iter().flat_map(|limit| &limit.weights).copied().fold(0.0, f32::min)
        });
        Self(gains.collect())
    }
}

/// A box that a point never leaves.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    min: Vec2,
    max: Vec2,
}

impl Reach {
    pub(super) fn of<T>(gains: &LeastGains, keyed: &Keyed<T>, point: impl Fn(&T) -> Point) -> Self {
        let around = |forms: &[T], empty: Self| {
            forms.iter().fold(empty, |reach, form| reach.with(point(form).into()))
        };
        let mut reach = around(&keyed.forms, Self { min: Vec2::MAX, max: Vec2::MIN });
        for shape in &keyed.shapes {
            let deltas = around(&shape.deltas, Self { min: Vec2::ZERO, max: Vec2::ZERO });
            let gain = gains.0[shape.driver];
            let deltas = deltas.with(deltas.min * gain).with(deltas.max * gain);
            reach = Self { min: reach.min + deltas.min, max: reach.max + deltas.max };
        }
        reach
    }

    fn with(self, point: Vec2) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    fn widened(self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The one cell of a grid that holds all of it, if any does.
    pub(super) fn cell(self, cells: [u32; 2]) -> Option<[u32; 2]> {
        let counts = UVec2::from(cells).as_vec2();
        let cell = (self.min * counts).floor().min(counts - 1.0);
        let holds = !self.leaves_unit_square() && (self.max * counts).cmple(cell + 1.0).all();
        holds.then(|| cell.as_uvec2().into())
    }

    pub(super) fn leaves_unit_square(self) -> bool {
        self.min.min_element() < 0.0 || self.max.max_element() > 1.0
    }
}

/// For each deformer, whether each node of its grid can be read. A rotation has none.
pub(super) fn nodes_in_use(moc: &Moc, gains: &LeastGains) -> Vec<Vec<bool>> {
    let covers = moc.deformers.iter().map(|deformer| match deformer.kind {
        DeformerKind::Warp { cells, .. } => Some(Cover::new(cells)),
        DeformerKind::Rotation { .. } => None,
    });
    let mut covers: Vec<_> = covers.collect();
    for mesh in &moc.meshes {
        if let Some(cover) = mesh.object.deformer.and_then(|parent| covers[parent].as_mut()) {
            cover.add_points(gains, &mesh.vertices, 0..mesh.uvs.len());
        }
    }
    let mut in_use = vec![Vec::new(); covers.len()];
    for (index, deformer) in moc.deformers.iter().enumerate().rev() {
        let own = covers[index].take().map_or_else(Vec::new, Cover::nodes);
        if let Some(cover) = deformer.object.deformer.and_then(|parent| covers[parent].as_mut()) {
            match &deformer.kind {
                DeformerKind::Warp { grid, .. } => {
                    cover.add_points(gains, grid, (0..own.len()).filter(|&node| own[node]));
                }
                DeformerKind::Rotation { pivot, .. } => {
                    let origin = Reach::of(gains, pivot, |form| form.origin);
                    cover.add(origin.widened(Vec2::Y * PROBE_STEP));
                }
            }
        }
        in_use[index] = own;
    }
    in_use
}

/// Counts the boxes over each node of a grid. It holds the differences between neighbouring counts,
/// so that a box costs the same whatever its size.
struct Cover {
    cells: [usize; 2],
    differences: Vec<i32>,
}

impl Cover {
    fn new(cells: [usize; 2]) -> Self {
        Self { cells, differences: vec![0; (cells[0] + 2) * (cells[1] + 2)] }
    }

    fn add_points(
        &mut self,
        gains: &LeastGains,
        keyed: &Keyed<Vec<Point>>,
        points: impl Iterator<Item = usize>,
    ) {
        points.for_each(|point| self.add(Reach::of(gains, keyed, |form| form[point])));
    }

    fn add(&mut self, reach: Reach) {
        // Far more than a blend can be off by through rounding.
        let size = reach.min.abs().max(reach.max.abs()).max(Vec2::ONE);
        let (reach, cells) = (reach.widened(size * 1e-4), self.cells);
        let cell =
            |point: Vec2| [0, 1].map(|i| ((point[i] * cells[i] as f32) as usize).min(cells[i] - 1));
        self.add_nodes(cell(reach.min), cell(reach.max).map(|cell| cell + 1));
        if reach.leaves_unit_square() {
            // The map outside is fitted to the corners.
            for corner in [[0, 0], [cells[0], 0], [0, cells[1]], cells] {
                self.add_nodes(corner, corner);
            }
        }
    }

    fn add_nodes(&mut self, [left, top]: [usize; 2], [right, bottom]: [usize; 2]) {
        let width = self.cells[0] + 2;
        for (row, sign) in [(top, 1), (bottom + 1, -1)] {
            self.differences[row * width + left] += sign;
            self.differences[row * width + right + 1] -= sign;
        }
    }

    fn nodes(self) -> Vec<bool> {
        let (mut counts, mut nodes) = (vec![0; self.cells[0] + 1], Vec::new());
        for row in self.differences.chunks(self.cells[0] + 2).take(self.cells[1] + 1) {
            let mut along = 0;
            for (count, difference) in counts.iter_mut().zip(row) {
                along += difference;
                *count += along;
                nodes.push(*count > 0);
            }
        }
        nodes
    }
}
