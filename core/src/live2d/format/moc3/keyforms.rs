//! The keyforms and blend shapes of a `.moc3`'s objects.

use std::{collections::HashMap, ops::Range};

use super::{columns::*, file::File};
use crate::{
    live2d::format::moc::{Keyed, Point, Shape, Tint},
    load::Fault,
};

/// The blend shapes of the objects of one table.
pub(super) struct Shapes(HashMap<usize, Vec<usize>>);

impl Shapes {
    pub(super) fn read(file: &File, columns: ShapeTargets, objects: Table) -> Result<Self, Fault> {
        let mut of_object = HashMap::<_, Vec<_>>::new();
        for row in 0..file.count(columns.target.table) {
            let shapes = file.each(file.rows(columns.shapes, row, shape::TABLE)?, Ok)?;
            of_object.entry(file.index(columns.target, row, objects)?).or_default().extend(shapes);
        }
        Ok(Self(of_object))
    }

    pub(super) fn of(&self, object: usize) -> &[usize] {
        self.0.get(&object).map_or(&[], Vec::as_slice)
    }
}

/// The columns of a tint. Those of the colours came with later versions.
pub(super) struct TintColumns {
    pub(super) opacity: Column<f32>,
    pub(super) draw_order: Option<Column<f32>>,
    /// In the table of keyforms: the colour rows of a blend shape's delta.
    pub(super) delta_colors: Column<i32>,
}

/// Where one object's keyforms are.
pub(super) struct Keyforms<'a> {
    pub(super) file: &'a File<'a>,
    pub(super) binding: usize,
    pub(super) table: Table,
    pub(super) rows: Range<usize>,
    pub(super) shapes: &'a [usize],
}

impl<'a> Keyforms<'a> {
    /// Those of the object in `row`, which are rows of `table`.
    pub(super) fn of(
        file: &'a File<'a>,
        [binding, forms]: [Column<i32>; 2],
        row: usize,
        table: Table,
        shapes: &'a Shapes,
    ) -> Result<Self, Fault> {
        Ok(Self {
            file,
            binding: file.index(binding, row, binding::TABLE)?,
            table,
            rows: file.rows(forms, row, table)?,
            shapes: shapes.of(row),
        })
    }

    pub(super) fn read<T>(
        &self,
        form: impl Fn(usize) -> Result<T, Fault>,
    ) -> Result<Keyed<T>, Fault> {
        let forms = self.file.each(self.rows.clone(), &form)?;
        Ok(Keyed { binding: self.binding, forms, shapes: self.deltas(form)? })
    }

    fn deltas<T>(&self, delta: impl Fn(usize) -> Result<T, Fault>) -> Result<Vec<Shape<T>>, Fault> {
        let file = self.file;
        file.each(0..self.shapes.len(), |index| {
            let driver = self.shapes[index];
            let deltas = file.each(file.rows(shape::FORMS, driver, self.table)?, &delta)?;
            Ok(Shape { driver, deltas })
        })
    }

    pub(super) fn points(
        &self,
        positions: Column<i32>,
        count: usize,
    ) -> Result<Keyed<Vec<Point>>, Fault> {
        self.read(|row| self.file.points(position::VALUE, self.file.size(positions, row)?, count))
    }

    /// `first_color` is the colour row of the first keyform, if the version has colours.
    pub(super) fn tint(
        &self,
        columns: &TintColumns,
        first_color: Option<usize>,
    ) -> Result<Keyed<Tint>, Fault> {
        let file = self.file;
        let tint = |row, colors: Option<[usize; 2]>| {
            let mut tint = Tint { opacity: file.get(columns.opacity, row)?, ..Tint::NEUTRAL };
            if let Some(draw_order) = columns.draw_order {
                tint.draw_order = file.get(draw_order, row)?;
            }
            if let Some([multiply, screen]) = colors {
                tint.multiply = color(file, multiply::RED, multiply)?;
                tint.screen = color(file, screen::RED, screen)?;
            }
            Ok(tint)
        };
        let form = |row| tint(row, first_color.map(|first| [first + (row - self.rows.start); 2]));
        let delta = |row| {
            let colors = columns.delta_colors;
            tint(row, Some([file.size(colors, row)?, file.size(colors.next(), row)?]))
        };
        // Before version 5 a blend shape only moves points.
        let shapes = if file.has(&columns.delta_colors) { self.deltas(delta)? } else { Vec::new() };
        Ok(Keyed { binding: self.binding, forms: file.each(self.rows.clone(), form)?, shapes })
    }
}

fn color(file: &File, red: Column<f32>, row: usize) -> Result<[f32; 3], Fault> {
    Ok([file.get(red, row)?, file.get(red.next(), row)?, file.get(red.next().next(), row)?])
}
