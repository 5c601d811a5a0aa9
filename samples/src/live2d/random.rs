//! Random models for property tests: deep trees, points far outside their grids, many key axes.

use fastrand::Rng;

use super::{design::lattice, *};

/// The parameters that drive keyforms. Those after them drive blend shapes.
const KEYED_PARAMETERS: usize = 7;
const PARAMETERS: usize = 10;

impl Design {
    /// A random model with all the features of a `.moc3` of `version`, or with 0, of a `.moc`.
    /// Every parameter spans -1 to 1.
    #[must_use]
    pub fn random(seed: u64, version: u8) -> Self {
        let mut maker = Maker { random: Rng::with_seed(seed), version, design: Self::default() };
        maker.design.canvas.y_up = maker.since(1, 0.2);
        for index in 0..PARAMETERS {
            let parameter =
                Parameter::new(&format!("Param{index}"), [-1.0, 1.0], maker.around(0.0, 1.0));
            let repeats = maker.since(1, 0.2);
            maker.design.parameters.push(Parameter { repeats, ..parameter });
        }
        (0..maker.random.usize(1..7)).for_each(|_| maker.add_part());
        (0..maker.random.usize(0..24)).for_each(|_| maker.add_deformer());
        (0..maker.random.usize(1..24)).for_each(|_| maker.add_mesh());
        (0..maker.random.usize(0..4)).filter(|_| version > 0).for_each(|_| maker.add_glue());
        if version == 0 {
            maker.design.meshes.sort_by_key(|mesh| mesh.object.part);
        }
        maker.design
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Part,
    Warp,
    Rotation,
    Mesh,
}

struct Maker {
    random: Rng,
    version: u8,
    design: Design,
}

impl Maker {
    fn around(&mut self, middle: f32, reach: f32) -> f32 {
        middle + reach * (2.0 * self.random.f32() - 1.0)
    }

    /// True by `chance`, if the version has a feature.
    fn since(&mut self, version: u8, chance: f32) -> bool {
        self.random.f32() < chance && self.version >= version
    }

    fn index_below(&mut self, end: usize) -> Option<usize> {
        (end > 0).then(|| self.random.usize(..end))
    }

    /// A few of them leave part of the range uncovered.
    fn axis(&mut self, parameter: usize) -> Axis {
        let keys = match self.random.u8(..40) {
            0 => vec![0.0],
            1 => vec![-0.75, 0.75],
            2..16 => vec![-1.0, 0.0, 1.0],
            16..20 => vec![-1.0, -0.5, 0.25, 1.0],
            _ => vec![-1.0, 1.0],
        };
        Axis { parameter, keys }
    }

    /// `rest` with noise on every member, or for a `delta` the noise alone.
    fn form(&mut self, rest: &Form, wobble: f32, delta: bool) -> Form {
        let share = f32::from(!delta);
        let tinted = self.since(if delta { 5 } else { 4 }, 0.5);
        let mut color =
            |rest: [f32; 3]| rest.map(|c| self.around(c * share, 0.3 * f32::from(tinted)));
        let (multiply, screen) = (color(rest.multiply), color(rest.screen));
        let moves = !delta || self.version >= 5;
        let noise = f32::from(moves && self.random.bool());
        let hidden = self.since(0, 0.03);
        Form {
            opacity: if hidden { 0.0 } else { self.around(rest.opacity * share, 0.1 * noise) },
            draw_order: self.around(rest.draw_order * share, 3.0 * noise).round(),
            multiply,
            screen,
            points: rest
                .points
                .iter()
                .map(|point| point.map(|v| self.around(v * share, wobble)))
                .collect(),
            degrees: self.around(rest.degrees * share, 40.0),
            scale: self.around(rest.scale * share, 0.15),
            reflect: [self.since(0, 0.15), self.since(0, 0.15)],
        }
    }

    fn keyed(&mut self, rest: &Form, wobble: f32, shapes_since: u8) -> Keyed {
        let mut parameters: Vec<usize> = (0..KEYED_PARAMETERS).collect();
        self.random.shuffle(&mut parameters);
        // Cubism 2 itself cannot blend more than four axes.
        let count =
            [0, 1, 1, 1, 2, 2, 3, if self.version == 0 { 4 } else { 5 }][self.random.usize(..8)];
        let axes = parameters[..count].iter().map(|&parameter| self.axis(parameter)).collect();
        let mut keyed = Keyed::new(axes, |_| self.form(rest, wobble, false));
        while self.since(shapes_since, 0.25) {
            let parameter = self.random.usize(KEYED_PARAMETERS..PARAMETERS);
            let axis = self.axis(parameter);
            let limits = (0..self.random.u8(..3)).map(|_| {
                let parameter = self.random.usize(..PARAMETERS);
                let axis = self.axis(parameter);
                Limit { weights: axis.keys.iter().map(|_| self.around(0.6, 0.6)).collect(), axis }
            });
            let limits = limits.collect();
            let deltas = axis.keys.iter().map(|_| self.form(rest, wobble, true)).collect();
            keyed.shapes.push(Shape {
                base_key: self.random.usize(..axis.keys.len()),
                axis,
                limits,
                deltas,
            });
        }
        keyed
    }

    /// Mostly the child of a late deformer, so that trees grow deep.
    fn object(
        &mut self,
        kind: Kind,
        number: usize,
        points: impl Fn(Point, Point) -> Vec<Point>,
    ) -> Object {
        let name = format!("{kind:?}{number}");
        let shapes_since = if matches!(kind, Kind::Warp | Kind::Mesh) { 4 } else { 5 };
        let count = self.design.deformers.len();
        let back = self.index_below(count.min(3)).filter(|_| self.random.u8(..10) > 0);
        let deformer = back.map(|back| count - 1 - back);
        let parent = deformer.map(|parent| self.design.deformers[parent].kind);
        let (middle, reach) = match parent {
            Some(DeformerKind::Warp { .. }) => {
                (0.5, [0.45, 0.45, 0.7, 3.0][self.random.usize(..4)])
            }
            _ => (0.0, 0.4),
        };
        let center = [self.around(middle, 0.1), self.around(middle, 0.1)];
        let mut rest = Form::of(points(center.map(|v| v - reach), center.map(|v| v + reach)));
        // A huge grid would magnify the rounding of all below it.
        if kind == Kind::Warp && reach > 1.0 {
            rest.points = points(center.map(|v| v - 1.0), center.map(|v| v + 0.2));
        }
        (rest.degrees, rest.draw_order) = (self.around(0.0, 400.0), self.around(500.0, 4.0));
        let part = self.index_below(self.design.parts.len()).filter(|_| !self.since(1, 0.2));
        Object {
            name,
            enabled: !self.since(1, 0.01),
            part,
            deformer,
            keyed: self.keyed(&rest, 0.03, shapes_since),
        }
    }

    fn add_part(&mut self) {
        let mut part = Part::new(&format!("Part{}", self.design.parts.len()));
        part.visible = !self.since(0, 0.1);
        if self.version > 0 {
            part.object = self.object(Kind::Part, self.design.parts.len(), |_, _| Vec::new());
            part.sorts_as_unit = self.random.bool();
            let blend = [self.random.u8(..18), self.random.u8(..5)];
            part.offscreen =
                self.since(6, 0.4).then(|| Compositing { blend, ..Compositing::default() });
        }
        self.design.parts.push(part);
    }

    fn add_deformer(&mut self) {
        let number = self.design.deformers.len();
        let deformer = if self.random.bool() {
            let cells = [self.random.usize(1..6), self.random.usize(1..6)];
            let object = self.object(Kind::Warp, number, |min, max| lattice(min, max, cells));
            Deformer { object, kind: DeformerKind::Warp { cells, bilinear: self.since(2, 0.5) } }
        } else {
            let [u, v] = [self.random.f32(), self.random.f32()];
            let pivot = |min: Point, max: Point| {
                vec![[min[0] + u * (max[0] - min[0]), min[1] + v * (max[1] - min[1])]]
            };
            let object = self.object(Kind::Rotation, number, pivot);
            Deformer {
                object,
                kind: DeformerKind::Rotation { base_degrees: self.around(0.0, 90.0) },
            }
        };
        self.design.deformers.push(deformer);
    }

    fn add_mesh(&mut self) {
        let (number, cells) =
            (self.design.meshes.len(), [self.random.usize(1..7), self.random.usize(1..5)]);
        let object = self.object(Kind::Mesh, number, |min, max| lattice(min, max, cells));
        let mut mesh = Mesh::sheet(object, cells);
        mesh.double_sided = self.random.bool();
        mesh.compositing.blend[0] = self.random.u8(..3);
        mesh.compositing.masks.extend(self.index_below(number).filter(|_| self.since(1, 0.2)));
        self.design.meshes.push(mesh);
    }

    fn add_glue(&mut self) {
        let meshes = [(); 2].map(|()| self.random.usize(..self.design.meshes.len()));
        let sizes = meshes.map(|mesh| self.design.meshes[mesh].uvs.len() as u16);
        let pairs = (0..self.random.u8(1..12))
            .map(|_| sizes.map(|size| (self.random.u16(..size), self.random.f32())));
        let pairs = pairs.collect();
        let keyed = self.keyed(&Form::of(Vec::new()), 0.0, 5);
        self.design.glues.push(Glue { meshes, pairs, keyed });
    }
}
