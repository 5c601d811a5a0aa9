//! Builds a design from shapes that are all given on the canvas, wherever they hang in the tree.

use glam::Vec2;

use crate::write::moc::*;

/// A box at rest.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    center: Vec2,
    reach: Vec2,
}

/// The box with this centre and half this size.
#[must_use]
pub const fn area([x, y]: Point, [half_width, half_height]: Point) -> Area {
    Area { center: Vec2::new(x, y), reach: Vec2::new(half_width, half_height) }
}

/// A deformer, and how a point at rest is taken to its children's space.
#[derive(Clone, Copy, Debug)]
pub struct Parent {
    deformer: Option<usize>,
    origin: Vec2,
    scale: Vec2,
    under_rotation: bool,
}

impl Parent {
    /// A point of the canvas in its children's space.
    #[must_use]
    pub fn local(&self, point: Vec2) -> Point {
        ((point - self.origin) * self.scale).into()
    }
}

/// The parameters that bend a sheet, and how far their values move a place on it.
pub type Bend<'a> = (&'a [&'a str], &'a dyn Fn(&[f32], Vec2) -> Vec2);
/// Moves nothing.
pub const STILL: Bend = (&[], &|_, _| Vec2::ZERO);

/// A design in the making.
#[derive(Debug)]
pub struct Sketch {
    /// What has been added so far.
    pub design: Design,
    width: f32,
}

impl Sketch {
    /// A canvas of `pixels` that is `width` wide in the units of the sketch, with the origin at its
    /// centre. Each parameter has its name, range and default.
    #[must_use]
    pub fn new(pixels: [f32; 2], width: f32, parameters: &[(&str, [f32; 2], f32)]) -> Self {
        let mut design = Design::default();
        design.canvas.size = pixels;
        let parameters = parameters.iter();
        design
            .parameters
            .extend(parameters.map(|&(name, range, rest)| Parameter::new(name, range, rest)));
        Self { design, width }
    }

    /// The parent of what has no deformer.
    #[must_use]
    pub fn canvas(&self) -> Parent {
        let scale = Vec2::splat(self.width.recip());
        Parent { deformer: None, origin: Vec2::ZERO, scale, under_rotation: false }
    }

    /// What is added from now on goes into this part.
    pub fn part(&mut self, name: &str) {
        self.design.parts.push(Part::new(name));
    }

    /// Each parameter has a key at both ends of its range, and at 0.
    #[must_use]
    pub fn axes(&self, names: &[&str]) -> Vec<Axis> {
        let axes = names.iter().map(|name| {
            let parameter = self.design.parameter(name);
            let [least, greatest] = self.design.parameters[parameter].range;
            let mut keys = vec![least, 0.0, greatest];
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

    /// The keyforms of a grid over `area`, whose places run from -1 to 1.
    #[must_use]
    pub fn sheet(&self, parent: Parent, area: Area, cells: [usize; 2], bend: Bend) -> Keyed {
        let (names, shift) = bend;
        Keyed::new(self.axes(names), |values| {
            let places = lattice([-1.0; 2], [1.0; 2], cells).into_iter().map(Vec2::from);
            let points = places.map(|at| area.center + at * area.reach + shift(values, at));
            Form::of(points.map(|point| parent.local(point)).collect())
        })
    }

    fn deformer(&mut self, object: Object, kind: DeformerKind) -> Option<usize> {
        self.design.deformers.push(Deformer { object, kind });
        Some(self.design.deformers.len() - 1)
    }

    /// Adds a [sheet](Self::sheet) that bends its children.
    pub fn warp(
        &mut self,
        name: &str,
        parent: Parent,
        area: Area,
        cells: [usize; 2],
        bend: Bend,
    ) -> Parent {
        let object = self.object(name, parent, self.sheet(parent, area, cells, bend));
        let deformer = self.deformer(object, DeformerKind::Warp { cells, bilinear: false });
        Parent { deformer, origin: area.center - area.reach, scale: 0.5 / area.reach, ..parent }
    }

    /// Adds a pivot, to which `pose` gives a shift and a clockwise turn in degrees for the values of
    /// `parameters`.
    pub fn joint(
        &mut self,
        name: &str,
        parent: Parent,
        pivot: Point,
        parameters: &[&str],
        pose: impl Fn(&[f32]) -> (Vec2, f32),
    ) -> Parent {
        // The children of a rotation are in pixels.
        let (origin, pixels) = (Vec2::from(pivot), self.design.canvas.size[0]);
        let scale = if parent.under_rotation { 1.0 } else { pixels.recip() };
        let keyed = Keyed::new(self.axes(parameters), |values| {
            let (shift, degrees) = pose(values);
            Form { degrees, scale, ..Form::of(vec![parent.local(origin + shift)]) }
        });
        let object = self.object(name, parent, keyed);
        let deformer = self.deformer(object, DeformerKind::Rotation { base_degrees: 0.0 });
        Parent { deformer, origin, scale: Vec2::splat(pixels / self.width), under_rotation: true }
    }

    /// Adds a joint that turns clockwise by `degrees` for each unit of `parameter`.
    pub fn rotation(
        &mut self,
        name: &str,
        parent: Parent,
        pivot: Point,
        parameter: &str,
        degrees: f32,
    ) -> Parent {
        self.joint(name, parent, pivot, &[parameter], |values| (Vec2::ZERO, degrees * values[0]))
    }

    /// Adds a grid of `cells` in front of the meshes before it, and gives its index.
    pub fn mesh(
        &mut self,
        name: &str,
        parent: Parent,
        cells: [usize; 2],
        mut keyed: Keyed,
    ) -> usize {
        let index = self.design.meshes.len();
        keyed.forms.iter_mut().for_each(|form| form.draw_order += index as f32);
        self.design.meshes.push(Mesh::sheet(self.object(name, parent, keyed), cells));
        index
    }
}
