//! Builds a design from shapes that are all given in model units, wherever they hang in the tree.

use glam::Vec2;

use super::{texture::Picture, *};

/// A box at rest.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) center: Vec2,
    pub(super) reach: Vec2,
}

pub(super) const fn area([x, y]: Point, [half_width, half_height]: Point) -> Area {
    Area { center: Vec2::new(x, y), reach: Vec2::new(half_width, half_height) }
}

/// A deformer, and how a point at rest is taken to its children's space.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    deformer: Option<usize>,
    origin: Vec2,
    scale: Vec2,
    under_rotation: bool,
}

impl Parent {
    pub(super) const CANVAS: Self =
        Self { deformer: None, origin: Vec2::ZERO, scale: Vec2::ONE, under_rotation: false };

    fn local(&self, point: Vec2) -> Point {
        ((point - self.origin) * self.scale).into()
    }
}

/// How a sheet moves: by the value of each named parameter, and a point's place from -1 to 1.
pub(super) type Bend<'a> = (&'a [&'a str], &'a dyn Fn(&[f32], Vec2) -> Vec2);
pub(super) const STILL: Bend = (&[], &|_, _| Vec2::ZERO);

#[derive(Default)]
pub(super) struct Sketch {
    pub(super) design: Design,
}

impl Sketch {
    /// What is added from now on goes into this part.
    pub(super) fn part(&mut self, name: &str) {
        self.design.parts.push(Part::new(name));
    }

    /// Each parameter has a key at both ends of its range, and at 0.
    pub(super) fn axes(&self, names: &[&str]) -> Vec<Axis> {
        let axes = names.iter().map(|name| {
            let parameters = &self.design.parameters;
            let parameter = parameters
                .iter()
                .position(|other| other.name == *name)
                .expect("a declared parameter");
            let mut keys =
                vec![parameters[parameter].range[0], 0.0, parameters[parameter].range[1]];
            keys.dedup();
            Axis { parameter, keys }
        });
        axes.collect()
    }

    fn object(&self, name: &str, parent: Parent, keyed: Keyed) -> Object {
        Object {
            part: self.design.parts.len().checked_sub(1),
            deformer: parent.deformer,
            ..Object::new(name, keyed)
        }
    }

    fn sheet(&self, parent: Parent, area: Area, cells: [usize; 2], (names, shift): Bend) -> Keyed {
        Keyed::new(self.axes(names), |values| {
            let places = lattice([-1.0; 2], [1.0; 2], cells).into_iter().map(Vec2::from);
            Form::of(
                places
                    .map(|at| parent.local(area.center + at * area.reach + shift(values, at)))
                    .collect(),
            )
        })
    }

    fn deformer(&mut self, object: Object, kind: DeformerKind) -> Option<usize> {
        self.design.deformers.push(Deformer { object, kind });
        Some(self.design.deformers.len() - 1)
    }

    pub(super) fn warp(&mut self, name: &str, parent: Parent, area: Area, bend: Bend) -> Parent {
        const CELLS: [usize; 2] = [5, 5];
        let object = self.object(name, parent, self.sheet(parent, area, CELLS, bend));
        let deformer = self.deformer(object, DeformerKind::Warp { cells: CELLS, bilinear: false });
        Parent { deformer, origin: area.center - area.reach, scale: 0.5 / area.reach, ..parent }
    }

    /// Turns clockwise by `degrees` for each unit of `parameter`. Its children are in pixels.
    pub(super) fn rotation(
        &mut self,
        name: &str,
        parent: Parent,
        pivot: Point,
        parameter: &str,
        degrees: f32,
    ) -> Parent {
        let (origin, pixels) = (Vec2::from(pivot), self.design.canvas.size[0]);
        let scale = if parent.under_rotation { 1.0 } else { pixels.recip() };
        let keyed = Keyed::new(self.axes(&[parameter]), |values| Form {
            degrees: degrees * values[0],
            scale,
            ..Form::of(vec![parent.local(origin)])
        });
        let deformer = self.deformer(
            self.object(name, parent, keyed),
            DeformerKind::Rotation { base_degrees: 0.0 },
        );
        Parent { deformer, origin, scale: Vec2::splat(pixels), under_rotation: true }
    }

    /// Adds a mesh in front of those before it, and gives its index.
    pub(super) fn mesh(
        &mut self,
        name: &str,
        parent: Parent,
        picture: Picture,
        area: Area,
        bend: Bend,
    ) -> usize {
        const CELLS: [usize; 2] = [6, 6];
        let mut mesh =
            Mesh::sheet(self.object(name, parent, self.sheet(parent, area, CELLS, bend)), CELLS);
        let index = self.design.meshes.len();
        mesh.uvs.iter_mut().for_each(|uv| *uv = picture.uv(*uv));
        mesh.object.keyed.forms.iter_mut().for_each(|form| form.draw_order += index as f32);
        self.design.meshes.push(mesh);
        index
    }
}
