//! A `.moc3`'s parameters, and the axes and blend shapes that they drive.

use super::{columns::*, file::File};
use crate::{
    live2d::format::moc::{Axis, Parameter, ShapeDriver, ShapeLimit},
    load::Fault,
};

const MOST_DECIMALS: usize = 30;

pub(super) fn parameters(file: &File) -> Result<Vec<Parameter>, Fault> {
    file.each_row(parameter::TABLE, |row| {
        Ok(Parameter {
            name: file.name(parameter::NAME, row)?,
            min: file.get(parameter::MIN, row)?,
            max: file.get(parameter::MAX, row)?,
            default: file.get(parameter::DEFAULT, row)?,
            repeats: file.flag(parameter::REPEATS, row)?,
            snap: 0.1_f32.powf(file.below(parameter::DECIMALS, row, MOST_DECIMALS + 1)? as f32),
        })
    })
}

pub(super) fn axes(file: &File) -> Result<Vec<Axis>, Fault> {
    driven_axes(file, axis::KEYS, parameter::AXES, false)
}

/// Each parameter drives either its ordinary axes or its blend shape axes, by its kind.
fn driven_axes(
    file: &File,
    keys: Column<Rows>,
    owned: Column<Rows>,
    for_shapes: bool,
) -> Result<Vec<Axis>, Fault> {
    let mut axes = file.each_row(keys.table, |row| {
        let keys = file.list(key::VALUE, file.rows(keys, row, key::TABLE)?)?;
        Ok(Axis { parameter: None, keys })
    })?;
    for row in 0..file.count(parameter::TABLE) {
        if file.flag(parameter::KIND, row)? == for_shapes {
            file.each(file.rows(owned, row, keys.table)?, |axis| {
                Ok(axes[axis].parameter.replace(row))
            })?;
        }
    }
    Ok(axes)
}

pub(super) fn bindings(file: &File) -> Result<Vec<Vec<usize>>, Fault> {
    file.each_row(binding::TABLE, |row| {
        let entries = file.rows(binding::AXES, row, binding_axis::TABLE)?;
        file.each(entries, |entry| file.index(binding_axis::AXIS, entry, axis::TABLE))
    })
}

pub(super) fn shape_drivers(file: &File) -> Result<Vec<ShapeDriver>, Fault> {
    let axes = driven_axes(file, shape_axis::KEYS, parameter::SHAPE_AXES, true)?;
    file.each_row(shape::TABLE, |row| {
        let axis = file.index(shape::AXIS, row, shape_axis::TABLE)?;
        let Axis { parameter, keys } = &axes[axis];
        let keys = file.each(0..keys.len(), |key| Ok(keys[key]))?;
        let limits = file.rows(shape::LIMITS, row, shape_limit::TABLE)?;
        Ok(ShapeDriver {
            axis: Axis { parameter: *parameter, keys },
            base_key: file.size(shape_axis::BASE_KEY, axis)?,
            limits: file.each(limits, |entry| shape_limit(file, entry))?,
        })
    })
}

fn shape_limit(file: &File, entry: usize) -> Result<ShapeLimit, Fault> {
    let row = file.index(shape_limit::LIMIT, entry, limit::TABLE)?;
    let points = file.rows(limit::POINTS, row, limit_point::TABLE)?;
    Ok(ShapeLimit {
        parameter: file.index(limit::PARAMETER, row, parameter::TABLE)?,
        keys: file.list(limit_point::KEY, points.clone())?,
        weights: file.list(limit_point::WEIGHT, points)?,
    })
}
