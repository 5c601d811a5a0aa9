//! The tables of a `.moc3`, and their layout in the file as the editor writes it.

/// Numbered as in the file's block of counts.
#[derive(Clone, Copy)]
#[rustfmt::skip]
pub(super) enum Table {
    Part, Deformer, Warp, Rotation, Mesh, Parameter, PartForm, WarpForm, RotationForm, MeshForm,
    Position, BindingAxis, Binding, Axis, Key, Uv, Index, Mask, Group, Item, Glue, GlueEnd, GlueForm,
    Multiply, Screen, ShapeAxis, Shape, WarpShapes, MeshShapes, ShapeLimit, Limit, LimitPoint,
    PartShapes, RotationShapes, GlueShapes, Offscreen, OffscreenForm, OffscreenShapes,
}

/// For each table, the runs of slots that hold its columns. Each later version appends a run.
#[rustfmt::skip]
const SLOTS: [&[(usize, usize)]; 38] = [
    &[(2, 9), (152, 152)], &[(10, 18)], &[(19, 24), (101, 101), (105, 105)], &[(25, 28), (106, 106)],
    &[(29, 48), (107, 107), (153, 153)], &[(49, 57), (102, 104), (114, 116)], &[(58, 58), (160, 160)],
    &[(59, 60), (137, 138)], &[(61, 67), (139, 140)], &[(68, 70), (141, 142)],
    &[(71, 71)], &[(72, 72)], &[(73, 74)], &[(75, 76)], &[(77, 77)], &[(78, 78)], &[(79, 79)],
    &[(80, 80)], &[(81, 85)], &[(86, 88)], &[(89, 97)], &[(98, 99)], &[(100, 100)],
    &[(108, 110)], &[(111, 113)], &[(117, 119)], &[(120, 124)], &[(125, 127)], &[(128, 130)],
    &[(131, 131)], &[(132, 134)], &[(135, 136)],
    &[(143, 145)], &[(146, 148)], &[(149, 151)], &[(154, 159)], &[(161, 163)], &[(164, 166)],
];
const NAME_SLOTS: [usize; 5] = [3, 11, 33, 50, 90];
/// How many slots and tables each version has.
const VERSIONS: [(usize, usize); 6] =
    [(101, 23), (102, 23), (102, 23), (137, 32), (152, 35), (167, 38)];

/// The bytes of one value.
pub(super) struct Cell(Vec<u8>);

/// A column that Cubism keeps for its own pointers.
pub(super) struct Reserved;

macro_rules! cells {
    ($($kind:ty: |$value:pat_param| $bytes:expr;)*) => {$(
        impl From<$kind> for Cell {
            fn from($value: $kind) -> Self {
                Self($bytes.into())
            }
        }
    )*};
}
cells! {
    u8: |value| [value];
    u16: |value| value.to_le_bytes();
    i32: |value| value.to_le_bytes();
    f32: |value| value.to_le_bytes();
    bool: |value| i32::from(value).to_le_bytes();
    usize: |value| (value as i32).to_le_bytes();
    Option<usize>: |value| value.map_or(-1, |index| index as i32).to_le_bytes();
    Reserved: |_| [0; 8];
    &String: |name| name.bytes().take(63).chain([0; 64]).take(64).collect::<Vec<_>>();
}

/// Adds a row to a table, with a value for each column of the newest version, and gives its index.
macro_rules! row {
    ($tables:expr, $table:expr $(, $value:expr)* $(,)?) => {{
        let cells = vec![$($crate::write::moc::moc3::tables::Cell::from($value)),*];
        $tables.push($table, cells)
    }};
}
pub(super) use row;

pub(super) struct Tables {
    columns: Vec<Vec<u8>>,
    counts: [usize; SLOTS.len()],
}

impl Tables {
    pub(super) fn new() -> Self {
        Self { columns: vec![Vec::new(); VERSIONS[5].0], counts: [0; SLOTS.len()] }
    }

    pub(super) fn count(&self, table: Table) -> usize {
        self.counts[table as usize]
    }

    pub(super) fn push(&mut self, table: Table, cells: Vec<Cell>) -> usize {
        let slots = SLOTS[table as usize].iter().flat_map(|&(first, last)| first..=last);
        assert_eq!(slots.clone().count(), cells.len(), "the columns of table {}", table as usize);
        slots.zip(cells).for_each(|(slot, cell)| self.columns[slot].extend(cell.0));
        self.counts[table as usize] += 1;
        self.count(table) - 1
    }

    /// Adds rows to a table of one column, and gives the index of the first.
    pub(super) fn list<T: Into<Cell>>(
        &mut self,
        table: Table,
        values: impl IntoIterator<Item = T>,
    ) -> usize {
        let first = self.count(table);
        for value in values {
            self.push(table, vec![value.into()]);
        }
        first
    }

    /// Leaves out the columns that `version` lacks.
    pub(super) fn bytes(mut self, version: u8, canvas: Vec<u8>) -> Vec<u8> {
        const ALIGNMENT: usize = 64;
        let (slots, tables) = VERSIONS[usize::from(version) - 1];
        self.columns[0] =
            self.counts[..tables].iter().flat_map(|&count| Cell::from(count).0).collect();
        self.columns[0].resize(if version < 5 { 128 } else { 256 }, 0);
        self.columns[1] = canvas;

        let mut file = vec![0; if version < 6 { 1984 } else { 5824 }];
        file[..5].copy_from_slice(&[b'M', b'O', b'C', b'3', version]);
        for (slot, column) in self.columns[..slots].iter().enumerate() {
            if !NAME_SLOTS.contains(&slot) {
                file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
            }
            let offset = Cell::from(file.len()).0;
            file[64 + 4 * slot..][..4].copy_from_slice(&offset);
            file.extend(column);
        }
        file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
        file
    }
}
