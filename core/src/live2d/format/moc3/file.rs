//! Checked access to the columns of a `.moc3`.

use std::{fmt::Display, ops::Range};

use super::columns::{Column, Name, Rows, Table};
use crate::{
    live2d::format::moc::{Canvas, Point},
    load::{Budget, Fault},
};

const SLOT_TABLE: usize = 64;
/// How many slots and how many tables each version uses, from version 1.
const USED: [(usize, usize); 6] =
    [(101, 23), (102, 23), (102, 23), (137, 32), (152, 35), (167, 38)];

/// A little-endian value in a column.
pub(super) trait Value: Sized {
    fn decode(bytes: &[u8]) -> Option<Self>;
}

macro_rules! values {
    ($($value:ty: $usable:expr),*) => {$(
        impl Value for $value {
            fn decode(bytes: &[u8]) -> Option<Self> {
                Some(Self::from_le_bytes(bytes.try_into().ok()?)).filter($usable)
            }
        }
    )*};
}
values!(u8: |_| true, u16: |_| true, i32: |_| true, f32: |value| value.is_finite());

impl Value for Name {
    fn decode(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok()
    }
}

pub(super) struct File<'a> {
    bytes: &'a [u8],
    offsets: Vec<usize>,
    counts: Vec<usize>,
    budget: Budget,
}

impl<'a> File<'a> {
    pub(super) fn open(bytes: &'a [u8], budget: Budget) -> Result<Self, Fault> {
        let header = section(bytes, 0, SLOT_TABLE as u64, "the header")?;
        let (version, big_endian) = (header[4], header[5] != 0);
        let &(slots, tables) = USED
            .get(usize::from(version).wrapping_sub(1))
            .ok_or_else(|| Fault::Unsupported(format!("version {version} of the .moc3 format")))?;
        if big_endian {
            return Err(Fault::Unsupported("a big-endian .moc3".into()));
        }
        let words = |offset, count: usize, what| -> Result<Vec<usize>, Fault> {
            let words = section(bytes, offset, 4 * count as u64, what)?.as_chunks().0;
            Ok(words.iter().map(|&word| u32::from_le_bytes(word) as usize).collect())
        };
        let offsets = words(SLOT_TABLE, slots, "the table of sections")?;
        offsets.iter().try_for_each(|&offset| section(bytes, offset, 0, "a section").map(drop))?;
        let counts = words(offsets[0], tables, "the table of counts")?;
        let plausible = counts.iter().all(|&count| count <= i32::MAX as usize);
        Fault::ensure(plausible, "the table of counts", "a count is negative")?;
        Ok(Self { bytes, offsets, counts, budget })
    }

    pub(super) fn canvas(&self) -> Result<Canvas, Fault> {
        let bytes = section(self.bytes, self.offsets[1], 21, "the canvas")?;
        let numbers: Option<Vec<f32>> = bytes.chunks_exact(4).map(f32::decode).collect();
        let Some(&[pixels_per_unit, x, y, width, height]) = numbers.as_deref() else {
            return Err(Fault::invalid("canvas", "a number is not finite"));
        };
        let y_down = bytes[20] & 1 == 0;
        Ok(Canvas { pixels_per_unit, origin: [x, y], size: [width, height], y_down })
    }

    /// Whether the file's version has the column.
    pub(super) fn has<T>(&self, column: &Column<T>) -> bool {
        column.slot < self.offsets.len()
    }

    pub(super) fn count(&self, table: Table) -> usize {
        self.counts.get(table.number).copied().unwrap_or(0)
    }

    /// Reads something from each of `rows`, within the budget.
    pub(super) fn each<T>(
        &self,
        rows: Range<usize>,
        mut read: impl FnMut(usize) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        // Charged one by one, so that a false count is met as the truncation that it is.
        rows.map(|row| self.budget.spend::<T>(1).and_then(|()| read(row))).collect()
    }

    pub(super) fn each_row<T>(
        &self,
        table: Table,
        read: impl FnMut(usize) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.each(0..self.count(table), read)
    }

    fn cells<T>(&self, column: &Column<T>, rows: Range<usize>) -> Result<&'a [u8], Fault> {
        let (size, table) = (size_of::<T>(), column.table);
        let length = self.count(table) as u64 * size as u64;
        let offset = self.offsets.get(column.slot).copied().unwrap_or(0);
        let all = section(self.bytes, offset, length, format_args!("the {} table", table.name))?;
        let cells = all.get(rows.start.saturating_mul(size)..rows.end.saturating_mul(size));
        cells.ok_or_else(|| fault(column, rows.start, "it lies outside its table"))
    }

    pub(super) fn get<T: Value>(&self, column: Column<T>, row: usize) -> Result<T, Fault> {
        T::decode(self.cells(&column, row..row.saturating_add(1))?)
            .ok_or_else(|| fault(&column, row, NOT_FINITE))
    }

    pub(super) fn list<T: Value>(
        &self,
        column: Column<T>,
        rows: Range<usize>,
    ) -> Result<Vec<T>, Fault> {
        let cells = self.cells(&column, rows.clone())?;
        self.budget.spend::<u8>(cells.len())?;
        let values: Option<_> = cells.chunks_exact(size_of::<T>()).map(T::decode).collect();
        values.ok_or_else(|| fault(&column, rows.start, NOT_FINITE))
    }

    /// `count` points from a column of coordinates.
    pub(super) fn points(
        &self,
        column: Column<f32>,
        first: usize,
        count: usize,
    ) -> Result<Vec<Point>, Fault> {
        let end = first.saturating_add(count.saturating_mul(2));
        Ok(self.list(column, first..end)?.as_chunks().0.to_vec())
    }

    pub(super) fn name(&self, column: Column<Name>, row: usize) -> Result<String, Fault> {
        let name = self.get(column, row)?;
        let text = name.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(String::from_utf8_lossy(text).into_owned())
    }

    /// False if the version lacks the column.
    pub(super) fn flag(&self, column: Column<i32>, row: usize) -> Result<bool, Fault> {
        Ok(self.has(&column) && self.get(column, row)? != 0)
    }

    /// A number that is less than `end` and not negative.
    pub(super) fn below(
        &self,
        column: Column<i32>,
        row: usize,
        end: usize,
    ) -> Result<usize, Fault> {
        let value = self.get(column, row)?;
        let index = usize::try_from(value).ok().filter(|&index| index < end);
        index.ok_or_else(|| fault(&column, row, format_args!("{value} is out of range")))
    }

    /// The same, or none for -1 and if the version lacks the column.
    pub(super) fn optional(
        &self,
        column: Column<i32>,
        row: usize,
        end: usize,
    ) -> Result<Option<usize>, Fault> {
        let absent = !self.has(&column) || self.get(column, row)? == -1;
        if absent { Ok(None) } else { self.below(column, row, end).map(Some) }
    }

    pub(super) fn size(&self, column: Column<i32>, row: usize) -> Result<usize, Fault> {
        self.below(column, row, usize::MAX)
    }

    /// A row of `table`.
    pub(super) fn index(
        &self,
        column: Column<i32>,
        row: usize,
        table: Table,
    ) -> Result<usize, Fault> {
        self.below(column, row, self.count(table))
    }

    /// Rows of `table`.
    pub(super) fn rows(
        &self,
        column: Column<Rows>,
        row: usize,
        table: Table,
    ) -> Result<Range<usize>, Fault> {
        let length = self.below(column.next(), row, self.count(table) + 1)?;
        if length == 0 {
            return Ok(0..0);
        }
        let first = self.below(column, row, self.count(table) - length + 1)?;
        Ok(first..first + length)
    }
}

const NOT_FINITE: &str = "a number is not finite";

pub(super) fn fault<T>(column: &Column<T>, row: usize, problem: impl Display) -> Fault {
    let place = format!("{} {row}, {}", column.table.name, column.name);
    Fault::invalid(place.to_lowercase().replace('_', " "), problem)
}

fn section(bytes: &[u8], offset: usize, length: u64, what: impl Display) -> Result<&[u8], Fault> {
    let end = offset as u64 + length;
    let section = usize::try_from(end).ok().and_then(|end| bytes.get(offset..end));
    section.ok_or_else(|| Fault::truncated(what, end, bytes.len()))
}
