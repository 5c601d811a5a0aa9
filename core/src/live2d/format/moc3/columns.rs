//! Where a `.moc3` keeps what: its tables, and the slot of each column that evaluation needs.

use std::marker::PhantomData;

/// A table, by its place in the file's block of row counts.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub(super) number: usize,
    pub(super) name: &'static str,
}

/// A packed array with one `T` per row of its table. The file's header has its offset at `slot`.
#[derive(Clone, Copy)]
pub(super) struct Column<T> {
    pub(super) table: Table,
    pub(super) slot: usize,
    pub(super) name: &'static str,
    value: PhantomData<T>,
}

/// A zero-terminated name.
pub(super) type Name = [u8; 64];

/// The first row of a range in another table. The next slot holds the range's length.
pub(super) type Rows = i32;

macro_rules! tables {
    ($($table:ident = $number:literal { $($column:ident: $value:ty = $slot:literal),* })*) => {$(
        pub(super) mod $table {
            use super::*;

            pub(in super::super) const TABLE: Table =
                Table { number: $number, name: stringify!($table) };
            $(pub(in super::super) const $column: Column<$value> =
                Column::new(TABLE, $slot, stringify!($column));)*
        }
    )*};
}

impl<T> Column<T> {
    const fn new(table: Table, slot: usize, name: &'static str) -> Self {
        Self { table, slot, name, value: PhantomData }
    }

    pub(super) const fn next(&self) -> Self {
        Self::new(self.table, self.slot + 1, self.name)
    }
}

/// A table whose rows name an object and the blend shapes that add to it.
pub(super) struct ShapeTargets {
    pub(super) target: Column<i32>,
    pub(super) shapes: Column<Rows>,
}

const fn shape_targets(number: usize, name: &'static str, slot: usize) -> ShapeTargets {
    let table = Table { number, name };
    ShapeTargets {
        target: Column::new(table, slot, "TARGET"),
        shapes: Column::new(table, slot + 1, "SHAPES"),
    }
}

pub(super) const WARP_SHAPES: ShapeTargets = shape_targets(27, "warp_shapes", 125);
pub(super) const MESH_SHAPES: ShapeTargets = shape_targets(28, "mesh_shapes", 128);
pub(super) const PART_SHAPES: ShapeTargets = shape_targets(32, "part_shapes", 143);
pub(super) const ROTATION_SHAPES: ShapeTargets = shape_targets(33, "rotation_shapes", 146);
pub(super) const GLUE_SHAPES: ShapeTargets = shape_targets(34, "glue_shapes", 149);
pub(super) const OFFSCREEN_SHAPES: ShapeTargets = shape_targets(37, "offscreen_shapes", 164);

// Green and blue follow each RED in the next two slots, and a screen colour's row follows MULTIPLY.
tables! {
    part = 0 {
        NAME: Name = 3, BINDING: i32 = 4, FORMS: Rows = 5, VISIBLE: i32 = 7, ENABLED: i32 = 8,
        PARENT: i32 = 9, OFFSCREEN: i32 = 152
    }
    deformer = 1 {
        NAME: Name = 11, ENABLED: i32 = 14, PART: i32 = 15, PARENT: i32 = 16, KIND: i32 = 17,
        DETAIL: i32 = 18
    }
    warp = 2 {
        BINDING: i32 = 19, FORMS: Rows = 20, POINTS: i32 = 22, ROWS: i32 = 23, COLUMNS: i32 = 24,
        BILINEAR: i32 = 101, COLORS: i32 = 105
    }
    rotation = 3 { BINDING: i32 = 25, FORMS: Rows = 26, BASE_ANGLE: f32 = 28, COLORS: i32 = 106 }
    mesh = 4 {
        NAME: Name = 33, BINDING: i32 = 34, FORMS: Rows = 35, ENABLED: i32 = 38, PART: i32 = 39,
        PARENT: i32 = 40, TEXTURE: i32 = 41, FLAGS: u8 = 42, VERTICES: i32 = 43, UVS: i32 = 44,
        INDICES: Rows = 45, MASKS: Rows = 47, COLORS: i32 = 107, BLEND: i32 = 153
    }
    parameter = 5 {
        NAME: Name = 50, MAX: f32 = 51, MIN: f32 = 52, DEFAULT: f32 = 53, REPEATS: i32 = 54,
        DECIMALS: i32 = 55, AXES: Rows = 56, KIND: i32 = 114, SHAPE_AXES: Rows = 115
    }
    part_form = 6 { DRAW_ORDER: f32 = 58, OFFSCREEN_FORM: i32 = 160 }
    warp_form = 7 { OPACITY: f32 = 59, POSITIONS: i32 = 60, MULTIPLY: i32 = 137 }
    rotation_form = 8 {
        OPACITY: f32 = 61, ANGLE: f32 = 62, X: f32 = 63, Y: f32 = 64, SCALE: f32 = 65,
        REFLECT_X: i32 = 66, REFLECT_Y: i32 = 67, MULTIPLY: i32 = 139
    }
    mesh_form = 9 {
        OPACITY: f32 = 68, DRAW_ORDER: f32 = 69, POSITIONS: i32 = 70, MULTIPLY: i32 = 141
    }
    position = 10 { VALUE: f32 = 71 }
    binding_axis = 11 { AXIS: i32 = 72 }
    binding = 12 { AXES: Rows = 73 }
    axis = 13 { KEYS: Rows = 75 }
    key = 14 { VALUE: f32 = 77 }
    uv = 15 { VALUE: f32 = 78 }
    index = 16 { VALUE: u16 = 79 }
    mask = 17 { MESH: i32 = 80 }
    group = 18 { ITEMS: Rows = 81, MAX_ORDER: i32 = 84, MIN_ORDER: i32 = 85 }
    item = 19 { KIND: i32 = 86, OBJECT: i32 = 87, GROUP: i32 = 88 }
    glue = 20 {
        BINDING: i32 = 91, FORMS: Rows = 92, MESH_A: i32 = 94, MESH_B: i32 = 95, ENDS: Rows = 96
    }
    glue_end = 21 { WEIGHT: f32 = 98, VERTEX: u16 = 99 }
    glue_form = 22 { INTENSITY: f32 = 100 }
    multiply = 23 { RED: f32 = 108 }
    screen = 24 { RED: f32 = 111 }
    shape_axis = 25 { KEYS: Rows = 117, BASE_KEY: i32 = 119 }
    shape = 26 { AXIS: i32 = 120, FORMS: Rows = 121, LIMITS: Rows = 123 }
    shape_limit = 29 { LIMIT: i32 = 131 }
    limit = 30 { PARAMETER: i32 = 132, POINTS: Rows = 133 }
    limit_point = 31 { KEY: f32 = 135, WEIGHT: f32 = 136 }
    offscreen = 35 { PART: i32 = 155, FLAGS: u8 = 156, BLEND: i32 = 157, MASKS: Rows = 158 }
    offscreen_form = 36 { OPACITY: f32 = 161, MULTIPLY: i32 = 162 }
}
