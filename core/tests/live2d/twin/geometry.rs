//! From parameter values to meshes, layers and their order.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, dvec2};
use throng_fixtures::live2d::{DeformerKind, Design, Object};

use super::keyforms::{State, blend};

/// What is disabled is none.
pub(crate) struct Frame {
    pub(crate) meshes: Vec<Option<State>>,
    /// For each part, with its ancestors' opacity.
    pub(crate) parts: Vec<Option<State>>,
    /// The visible meshes, from back to front.
    pub(crate) order: Vec<usize>,
}

/// A deformer whose points, scale, angle and tint are those in the model's own space.
struct Resolved {
    kind: DeformerKind,
    state: State,
}

impl Resolved {
    fn map(&self, point: DVec2) -> DVec2 {
        let State { points, degrees, scale, reflect, .. } = &self.state;
        match self.kind {
            DeformerKind::Warp { cells, bilinear } => warp(points, cells, bilinear, point),
            DeformerKind::Rotation { .. } => {
                let signs =
                    DVec2::from(reflect.map(|reflected| if reflected { -1.0 } else { 1.0 }));
                points[0] + DVec2::from_angle(degrees.to_radians()).rotate(point * signs * *scale)
            }
        }
    }

    /// Takes a child's state from this deformer's space to the model's.
    fn adopt(&self, child: &mut State) {
        child.points.iter_mut().for_each(|point| *point = self.map(*point));
        child.opacity *= self.state.opacity;
        child.multiply *= self.state.multiply;
        child.screen = child.screen + self.state.screen - child.screen * self.state.screen;
    }

    fn turn_degrees_at(&self, point: DVec2) -> f64 {
        let step = if matches!(self.kind, DeformerKind::Warp { .. }) { -0.1 } else { -10.0 };
        let direction = self.map(point + dvec2(0.0, step)) - self.map(point);
        (direction.to_angle() + FRAC_PI_2).to_degrees()
    }
}

fn warp(grid: &[DVec2], cells: [usize; 2], bilinear: bool, point: DVec2) -> DVec2 {
    let node = |column: usize, row: usize| grid[row * (cells[0] + 1) + column];
    let [a, b, c, d] = [node(0, 0), node(cells[0], 0), node(0, cells[1]), node(cells[0], cells[1])];
    let fit = |at: DVec2| {
        (a + b + c + d) / 4.0
            + (at.x - 0.5) * (b - a + d - c) / 2.0
            + (at.y - 0.5) * (c - a + d - b) / 2.0
    };
    if point.min_element() <= -2.0 || point.max_element() >= 3.0 {
        return fit(point);
    }
    // The grid's lines, with one more on either side.
    let lines = cells.map(|count| {
        let inner = (0..=count).map(|line| line as f64 / count as f64);
        [-2.0].into_iter().chain(inner).chain([3.0]).collect::<Vec<_>>()
    });
    let [column, row] =
        [0, 1].map(|axis| lines[axis].iter().rposition(|&line| line <= point[axis]).unwrap());
    let place = |column: usize, row: usize| dvec2(lines[0][column], lines[1][row]);
    let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
        let at = place(column + right, row + down);
        let on_grid = at.min_element() >= 0.0 && at.max_element() <= 1.0;
        if on_grid { node(column + right - 1, row + down - 1) } else { fit(at) }
    });
    let DVec2 { x: s, y: t } =
        (point - place(column, row)) / (place(column + 1, row + 1) - place(column, row));
    if bilinear && point.min_element() >= 0.0 && point.max_element() < 1.0 {
        a.lerp(b, s).lerp(c.lerp(d, s), t)
    } else if s + t <= 1.0 {
        a * (1.0 - s - t) + b * s + c * t
    } else {
        d * (s + t - 1.0) + c * (1.0 - s) + b * (1.0 - t)
    }
}

struct Evaluator<'a> {
    design: &'a Design,
    version: u8,
    values: Vec<f32>,
    parts: Vec<Option<State>>,
    /// What each part multiplies its content's opacity by.
    passed: Vec<f64>,
    deformers: Vec<Option<Resolved>>,
}

impl Evaluator<'_> {
    /// The object's own state, and its parent deformer.
    fn own(&self, object: &Object) -> Option<(State, Option<&Resolved>)> {
        let enabled = object.enabled && object.part.is_none_or(|part| self.parts[part].is_some());
        let parent = match object.deformer {
            Some(parent) => Some(self.deformers[parent].as_ref()?),
            None => None,
        };
        Some((blend(&object.keyed, &self.values, self.version).filter(|_| enabled)?, parent))
    }

    fn deformer(&self, object: &Object, kind: DeformerKind) -> Option<Resolved> {
        let (mut state, parent) = self.own(object)?;
        match kind {
            DeformerKind::Warp { .. } => state.scale = 1.0,
            DeformerKind::Rotation { base_degrees } => {
                state.degrees += f64::from(base_degrees)
                    + parent.map_or(0.0, |up| up.turn_degrees_at(state.points[0]));
            }
        }
        if let Some(parent) = parent {
            state.scale *= parent.state.scale;
            parent.adopt(&mut state);
        }
        Some(Resolved { kind, state })
    }

    fn mesh(&self, object: &Object) -> Option<State> {
        let (mut state, parent) = self.own(object)?;
        if let Some(parent) = parent {
            parent.adopt(&mut state);
            state.multiply = state.multiply.clamp(DVec3::ZERO, DVec3::ONE);
            state.screen = state.screen.clamp(DVec3::ZERO, DVec3::ONE);
        }
        state.opacity *= object.part.map_or(1.0, |part| self.passed[part]);
        Some(state)
    }

    fn glue(&self, meshes: &mut [Option<State>]) {
        for glue in &self.design.glues {
            let enabled = glue.meshes.iter().all(|&mesh| meshes[mesh].is_some());
            let Some(state) = blend(&glue.keyed, &self.values, self.version).filter(|_| enabled)
            else {
                continue;
            };
            for ends in &glue.pairs {
                let at = |end: usize| {
                    meshes[glue.meshes[end]].as_ref().unwrap().points[usize::from(ends[end].0)]
                };
                let gap = (at(1) - at(0)) * state.opacity;
                for (end, sign) in [(0, 1.0), (1, -1.0)] {
                    let points = &mut meshes[glue.meshes[end]].as_mut().unwrap().points;
                    points[usize::from(ends[end].0)] += gap * sign * f64::from(ends[end].1);
                }
            }
        }
    }

    /// Each mesh sorts by the orders of the units around it, outermost first, and then its own.
    fn sort_key(&self, index: usize, mesh: &State) -> Vec<(i32, bool, usize)> {
        let parts = &self.design.parts;
        let ancestors = std::iter::successors(self.design.meshes[index].object.part, |&part| {
            parts[part].object.part
        });
        let units =
            ancestors.filter(|&part| parts[part].sorts_as_unit || parts[part].offscreen.is_some());
        let units = units.map(|part| (self.parts[part].as_ref().unwrap().order as i32, true, part));
        let mut key: Vec<_> =
            [(mesh.order as i32, false, index)].into_iter().chain(units).collect();
        key.reverse();
        key
    }
}

pub(crate) fn evaluate(
    design: &Design,
    version: u8,
    values: &[f32],
    part_opacities: &[f32],
) -> Frame {
    let values = design.parameters.iter().zip(values).map(|(parameter, &value)| {
        let [min, max] = parameter.range;
        if parameter.repeats && value == max { min } else { value }
    });
    let (parts, passed, deformers) = Default::default();
    let mut twin =
        Evaluator { design, version, values: values.collect(), parts, passed, deformers };
    for (part, &opacity) in design.parts.iter().zip(part_opacities) {
        let opacity =
            f64::from(opacity) * part.object.part.map_or(1.0, |parent| twin.passed[parent]);
        let state = twin.own(&Object { deformer: None, ..part.object.clone() });
        twin.parts
            .push(state.map(|(state, _)| State { opacity: state.opacity * opacity, ..state }));
        twin.passed.push(if part.offscreen.is_some() { 1.0 } else { opacity });
    }
    for deformer in &design.deformers {
        twin.deformers.push(twin.deformer(&deformer.object, deformer.kind));
    }
    let mut meshes: Vec<_> = design.meshes.iter().map(|mesh| twin.mesh(&mesh.object)).collect();
    twin.glue(&mut meshes);
    for point in meshes.iter_mut().flatten().flat_map(|mesh| &mut mesh.points) {
        point.y *= if design.canvas.y_up { 1.0 } else { -1.0 };
    }
    let mut order: Vec<_> = (0..meshes.len())
        .filter(|&mesh| meshes[mesh].as_ref().is_some_and(|m| m.opacity > 0.0))
        .collect();
    order.sort_by_key(|&mesh| twin.sort_key(mesh, meshes[mesh].as_ref().unwrap()));
    Frame { meshes, parts: twin.parts, order }
}
