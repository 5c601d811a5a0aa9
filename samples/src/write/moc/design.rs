//! A model as plain data, from which a `.moc3` or a `.moc` is written.
//!
//! As in those files, y points down. An object's points are in its parent's space: model units with
//! none, the unit square under a warp, and offsets from the pivot under a rotation.

/// x and y.
pub type Point = [f32; 2];

/// A whole model. Objects refer to one another by index, and parents come first.
#[derive(Clone, Debug, Default)]
pub struct Design {
    /// Its page.
    pub canvas: Canvas,
    /// Its parameters.
    pub parameters: Vec<Parameter>,
    /// Its parts.
    pub parts: Vec<Part>,
    /// Its deformers.
    pub deformers: Vec<Deformer>,
    /// Its meshes.
    pub meshes: Vec<Mesh>,
    /// Its glue.
    pub glues: Vec<Glue>,
}

impl Design {
    /// The index of a parameter.
    ///
    /// # Panics
    /// If there is none of that name.
    #[must_use]
    pub fn parameter(&self, name: &str) -> usize {
        self.parameters.iter().position(|other| other.name == name).expect("a declared parameter")
    }
}

/// A page that is one unit wide, with the origin at its centre.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    /// Width and height in pixels.
    pub size: [f32; 2],
    /// Sets the flag by which a `.moc3` says that its y points up after all.
    pub y_up: bool,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { size: [1000.0; 2], y_up: false }
    }
}

/// A number that shapes the model.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// The least and the greatest value.
    pub range: [f32; 2],
    /// The value at rest.
    pub default: f32,
    /// Whether it wraps round.
    pub repeats: bool,
}

impl Parameter {
    /// One that does not repeat.
    #[must_use]
    pub fn new(name: &str, range: [f32; 2], default: f32) -> Self {
        Self { name: name.into(), range, default, repeats: false }
    }
}

/// Rising keys on a parameter. One parameter drives either keyforms or blend shapes, not both.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Axis {
    /// The parameter.
    pub parameter: usize,
    /// The keys.
    pub keys: Vec<f32>,
}

/// An object's state at one combination of keys. Each kind of object uses the members that it has.
#[derive(Clone, Debug)]
pub struct Form {
    /// For glue, its intensity. For a part, that of its off-screen layer, like the colours.
    pub opacity: f32,
    /// For meshes and parts.
    pub draw_order: f32,
    /// The multiply colour.
    pub multiply: [f32; 3],
    /// The screen colour.
    pub screen: [f32; 3],
    /// A mesh's vertices, a warp's grid with x running fastest, or a rotation's pivot.
    pub points: Vec<Point>,
    /// For rotations; clockwise.
    pub degrees: f32,
    /// For rotations.
    pub scale: f32,
    /// For rotations, along x and y.
    pub reflect: [bool; 2],
}

impl Form {
    /// These points, and all else neutral.
    #[must_use]
    pub fn of(points: Vec<Point>) -> Self {
        let (multiply, screen, reflect) = ([1.0; 3], [0.0; 3], [false; 2]);
        Self {
            opacity: 1.0,
            draw_order: 500.0,
            multiply,
            screen,
            points,
            degrees: 0.0,
            scale: 1.0,
            reflect,
        }
    }
}

/// An object's keyforms.
#[derive(Clone, Debug)]
pub struct Keyed {
    /// What they vary with.
    pub axes: Vec<Axis>,
    /// One for each combination of keys, with the first axis varying fastest.
    pub forms: Vec<Form>,
    /// What is added on top.
    pub shapes: Vec<Shape>,
}

impl Keyed {
    /// Makes each keyform from its key on each axis.
    pub fn new(axes: Vec<Axis>, mut form: impl FnMut(&[f32]) -> Form) -> Self {
        let count = axes.iter().map(|axis| axis.keys.len()).product();
        let forms = (0..count).map(|mut number: usize| {
            let keys = axes.iter().map(|axis| {
                let key = axis.keys[number % axis.keys.len()];
                number /= axis.keys.len();
                key
            });
            form(&keys.collect::<Vec<_>>())
        });
        Self { forms: forms.collect(), axes, shapes: Vec::new() }
    }
}

impl From<Form> for Keyed {
    fn from(form: Form) -> Self {
        Self { axes: Vec::new(), forms: vec![form], shapes: Vec::new() }
    }
}

/// A blend shape.
#[derive(Clone, Debug)]
pub struct Shape {
    /// What drives it.
    pub axis: Axis,
    /// The key at which it adds nothing.
    pub base_key: usize,
    /// What caps its weight.
    pub limits: Vec<Limit>,
    /// One for each key.
    pub deltas: Vec<Form>,
}

/// A polyline over a parameter that caps a blend shape's weight.
#[derive(Clone, Debug)]
pub struct Limit {
    /// The parameter and the polyline's keys.
    pub axis: Axis,
    /// One for each key.
    pub weights: Vec<f32>,
}

/// What parts, deformers and meshes have in common.
#[derive(Clone, Debug)]
pub struct Object {
    /// Its name.
    pub name: String,
    /// False switches it off, with all below it.
    pub enabled: bool,
    /// The part that holds it.
    pub part: Option<usize>,
    /// Its parent deformer. A part has none.
    pub deformer: Option<usize>,
    /// Its keyforms.
    pub keyed: Keyed,
}

impl Object {
    /// One with no parents.
    pub fn new(name: &str, keyed: impl Into<Keyed>) -> Self {
        Self { name: name.into(), enabled: true, part: None, deformer: None, keyed: keyed.into() }
    }
}

/// A folder of meshes.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its name, parent and keyforms.
    pub object: Object,
    /// Whether it starts opaque.
    pub visible: bool,
    /// Whether its content takes one place in the draw order, as that of an off-screen part does.
    pub sorts_as_unit: bool,
    /// How its layer is drawn, if it has one.
    pub offscreen: Option<Compositing>,
}

impl Part {
    /// A plain, visible one.
    #[must_use]
    pub fn new(name: &str) -> Self {
        let object = Object::new(name, Form::of(Vec::new()));
        Self { object, visible: true, sorts_as_unit: false, offscreen: None }
    }
}

/// A warp or a rotation.
#[derive(Clone, Debug)]
pub struct Deformer {
    /// Its name, parents and keyforms.
    pub object: Object,
    /// Which it is.
    pub kind: DeformerKind,
}

/// The two kinds of deformer.
#[derive(Clone, Copy, Debug)]
pub enum DeformerKind {
    /// A grid that bends what lies on it.
    Warp {
        /// Across and down.
        cells: [usize; 2],
        /// Or else each cell is two triangles.
        bilinear: bool,
    },
    /// A pivot that moves, turns and scales.
    Rotation {
        /// Added to each keyform's angle.
        base_degrees: f32,
    },
}

/// A textured mesh.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// Its name, parents and keyforms.
    pub object: Object,
    /// One for each vertex, from the top left of the texture.
    pub uvs: Vec<Point>,
    /// Triangles. Front faces are clockwise on screen.
    pub indices: Vec<u16>,
    /// Its texture's number.
    pub texture: usize,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
    /// How it is drawn.
    pub compositing: Compositing,
}

impl Mesh {
    /// A sheet of `cells` that shows the whole first texture, to be given its keyforms by `object`.
    #[must_use]
    pub fn sheet(object: Object, cells: [usize; 2]) -> Self {
        let stride = cells[0] as u16 + 1;
        let corners =
            (0..cells[1] as u16).flat_map(|row| (0..stride - 1).map(move |x| row * stride + x));
        let indices =
            corners.flat_map(|a| [a, a + 1, a + stride, a + 1, a + stride + 1, a + stride]);
        let (uvs, compositing) = (lattice([0.0; 2], [1.0; 2], cells), Compositing::default());
        Self {
            object,
            uvs,
            indices: indices.collect(),
            texture: 0,
            double_sided: true,
            compositing,
        }
    }

    /// A still sheet of one cell between two corners.
    #[must_use]
    pub fn rectangle(name: &str, top_left: Point, bottom_right: Point) -> Self {
        Self::sheet(Object::new(name, Form::of(lattice(top_left, bottom_right, [1, 1]))), [1, 1])
    }
}

/// How a mesh or a layer is laid over what is behind it.
#[derive(Clone, Debug, Default)]
pub struct Compositing {
    /// The numbers of the colour and the alpha mode. Before version 6 only colours 0 to 2 exist.
    pub blend: [u8; 2],
    /// The meshes that clip it.
    pub masks: Vec<usize>,
    /// Whether it shows outside them instead.
    pub inverted_mask: bool,
}

/// Pulls vertices of two meshes together.
#[derive(Clone, Debug)]
pub struct Glue {
    /// The meshes.
    pub meshes: [usize; 2],
    /// The vertex and its weight in each.
    pub pairs: Vec<[(u16, f32); 2]>,
    /// Its intensity, as each form's opacity.
    pub keyed: Keyed,
}

/// The corners of a grid's cells, with x running fastest.
pub fn lattice(min: Point, max: Point, cells: [usize; 2]) -> Vec<Point> {
    let at = |axis: usize, step: usize| {
        min[axis] + (max[axis] - min[axis]) * step as f32 / cells[axis] as f32
    };
    (0..=cells[1])
        .flat_map(|row| (0..=cells[0]).map(move |column| [at(0, column), at(1, row)]))
        .collect()
}
