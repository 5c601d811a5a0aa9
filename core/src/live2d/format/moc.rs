//! The geometry of a model, from a `.moc3` or a `.moc`.
//!
//! In a [`Moc`] every index is in range, every number is finite, and parents come before their
//! children. An object's points are in its parent deformer's space: the unit square under a warp,
//! offsets from the pivot under a rotation, and model units with no parent.

use super::{Generation, moc2, moc3};
use crate::{
    live2d::Blend,
    load::{Budget, Fault, Limits, Report},
};

pub(crate) type Point = [f32; 2];

pub(crate) struct Moc {
    pub(crate) generation: Generation,
    pub(crate) canvas: Canvas,
    pub(crate) parameters: Vec<Parameter>,
    /// How many of the parameters the file declares. A `.moc` may use others.
    pub(crate) declared_parameters: usize,
    pub(crate) axes: Vec<Axis>,
    /// Lists of axes. Keyforms form a dense array over them, with the first varying fastest.
    pub(crate) bindings: Vec<Vec<usize>>,
    pub(crate) shape_drivers: Vec<ShapeDriver>,
    pub(crate) parts: Vec<Part>,
    pub(crate) deformers: Vec<Deformer>,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) glues: Vec<Glue>,
    pub(crate) offscreens: Vec<Offscreen>,
    /// A tree under the first, parents first, that holds each mesh and each off-screen part once.
    pub(crate) groups: Vec<Group>,
}

/// In pixels, from the top left corner.
pub(crate) struct Canvas {
    pub(crate) pixels_per_unit: f32,
    pub(crate) origin: Point,
    pub(crate) size: [f32; 2],
    /// Whether y, and v in the texture, grow downwards. The editor always writes them so.
    pub(crate) y_down: bool,
}

pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) min: f32,
    pub(crate) max: f32,
    pub(crate) default: f32,
    pub(crate) repeats: bool,
    /// A value this close to a key counts as on it.
    pub(crate) snap: f32,
}

impl Parameter {
    /// One that a file uses and the moc does not declare.
    pub(crate) fn undeclared(name: &str) -> Self {
        Self { name: name.into(), min: -1e6, max: 1e6, default: 0.0, repeats: false, snap: 1e-4 }
    }
}

#[derive(Clone)]
pub(crate) struct Axis {
    /// With none, the axis stays at its first key.
    pub(crate) parameter: Option<usize>,
    pub(crate) keys: Vec<f32>,
}

/// What sets the weights of a blend shape's deltas.
pub(crate) struct ShapeDriver {
    pub(crate) axis: Axis,
    /// The key at which the shape adds nothing.
    pub(crate) base_key: usize,
    pub(crate) limits: Vec<ShapeLimit>,
}

/// A polyline over a parameter that caps a blend shape's weight.
pub(crate) struct ShapeLimit {
    pub(crate) parameter: usize,
    pub(crate) keys: Vec<f32>,
    pub(crate) weights: Vec<f32>,
}

/// A value with one keyform for each combination of its binding's keys.
pub(crate) struct Keyed<T> {
    pub(crate) binding: usize,
    pub(crate) forms: Vec<T>,
    pub(crate) shapes: Vec<Shape<T>>,
}

/// Deltas that add to a keyed value, one for each key of their driver.
pub(crate) struct Shape<T> {
    pub(crate) driver: usize,
    pub(crate) deltas: Vec<T>,
}

/// All of a keyform but its geometry.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tint {
    pub(crate) opacity: f32,
    pub(crate) draw_order: f32,
    pub(crate) multiply: [f32; 3],
    pub(crate) screen: [f32; 3],
}

impl Tint {
    pub(crate) const NEUTRAL: Self =
        Self { opacity: 1.0, draw_order: 0.0, multiply: [1.0; 3], screen: [0.0; 3] };
}

/// What parts, deformers and meshes have in common.
pub(crate) struct Object {
    pub(crate) name: String,
    pub(crate) enabled: bool,
    pub(crate) part: Option<usize>,
    pub(crate) deformer: Option<usize>,
    pub(crate) tint: Keyed<Tint>,
}

pub(crate) struct Part {
    pub(crate) object: Object,
    pub(crate) opacity: f32,
    pub(crate) offscreen: Option<usize>,
}

pub(crate) struct Deformer {
    pub(crate) object: Object,
    pub(crate) kind: DeformerKind,
}

pub(crate) enum DeformerKind {
    /// `cells` counts across and down. The grid's points run across first.
    Warp {
        cells: [usize; 2],
        bilinear: bool,
        grid: Keyed<Vec<Point>>,
    },
    Rotation {
        base_degrees: f32,
        pivot: Keyed<Pivot>,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Pivot {
    pub(crate) origin: Point,
    pub(crate) degrees: f32,
    pub(crate) scale: f32,
    pub(crate) reflect: [bool; 2],
}

pub(crate) struct Mesh {
    pub(crate) object: Object,
    pub(crate) vertices: Keyed<Vec<Point>>,
    pub(crate) uvs: Vec<Point>,
    pub(crate) indices: Vec<u16>,
    pub(crate) texture: usize,
    pub(crate) double_sided: bool,
    pub(crate) compositing: Compositing,
}

pub(crate) struct Compositing {
    pub(crate) blend: Blend,
    pub(crate) masks: Vec<usize>,
    pub(crate) inverted_mask: bool,
}

/// Pulls vertices of two meshes together.
pub(crate) struct Glue {
    pub(crate) meshes: [usize; 2],
    /// The vertex and its weight in each mesh.
    pub(crate) pairs: Vec<[(u16, f32); 2]>,
    pub(crate) intensity: Keyed<f32>,
}

pub(crate) struct Offscreen {
    pub(crate) part: usize,
    pub(crate) tint: Keyed<Tint>,
    pub(crate) compositing: Compositing,
}

/// Items that are sorted among themselves by draw order.
pub(crate) struct Group {
    pub(crate) items: Vec<Item>,
    pub(crate) order_range: [i32; 2],
}

#[derive(Clone, Copy)]
pub(crate) enum Item {
    Mesh(usize),
    Part { part: usize, group: usize },
}

pub(crate) fn is_moc(bytes: &[u8]) -> bool {
    bytes.starts_with(moc3::MAGIC) || bytes.starts_with(moc2::MAGIC)
}

/// The number in the header of a moc that [`read`] accepts.
pub(crate) fn version(bytes: &[u8]) -> u8 {
    bytes[if bytes.starts_with(moc3::MAGIC) { moc3::MAGIC.len() } else { moc2::MAGIC.len() }]
}

/// The moc, and the most values that a frame of it can blend.
pub(crate) fn read(
    bytes: &[u8],
    limits: &Limits,
    report: &mut Report,
) -> Result<(Moc, u64), Fault> {
    /// The editor repeats nothing, so its files stay far below this.
    const MOST_EXPANSION: u64 = 6;
    const FOR_ANY_FILE: u64 = 16 << 20;
    let decoded_bytes =
        limits.decoded_bytes.min(bytes.len() as u64 * MOST_EXPANSION + FOR_ANY_FILE);
    let budget = Budget::new(&Limits { decoded_bytes, ..*limits });
    let moc = if bytes.starts_with(moc3::MAGIC) {
        moc3::read(bytes, budget)?
    } else if bytes.starts_with(moc2::MAGIC) {
        moc2::read(bytes, budget, report)?
    } else {
        return Err(Fault::WrongKind("a Live2D .moc3 or .moc file"));
    };
    super::moc_check::check(&moc, limits).map(|work| (moc, work))
}
