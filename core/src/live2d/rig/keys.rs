//! The tables that turn parameter values into the weights of keyforms.

use super::{Span, parameters::Range};
use crate::live2d::format::moc::{self, Moc};

/// The binding with no axes, which is always on its one keyform.
pub(crate) const CONSTANT: u32 = 0;
/// A binding that is always out of range. It stands for a switch that the file has turned off.
pub(crate) const NEVER: u32 = 1;
const RESERVED_BINDINGS: usize = 2;

#[derive(Default)]
pub(crate) struct Keys {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) keys: Vec<f32>,
    pub(crate) axes: Vec<Axis>,
    /// From the first binding after the reserved ones.
    pub(crate) bindings: Vec<Span>,
    pub(crate) binding_axes: Vec<BindingAxis>,
    /// Room for the corners of all bindings at once.
    pub(crate) most_corners: usize,
    pub(crate) shapes: Vec<ShapeDriver>,
    pub(crate) limits: Vec<ShapeLimit>,
}

pub(crate) struct Parameter {
    pub(crate) range: Range,
    pub(crate) repeats: bool,
}

pub(crate) struct Axis {
    pub(crate) parameter: u32,
    pub(crate) keys: Span,
    pub(crate) snap: f32,
}

pub(crate) struct BindingAxis {
    pub(crate) axis: u32,
    /// Keyforms from one key to the next.
    pub(crate) stride: u32,
}

pub(crate) struct ShapeDriver {
    pub(crate) parameter: u32,
    pub(crate) keys: Span,
    pub(crate) base_key: u32,
    pub(crate) limits: Span,
}

pub(crate) struct ShapeLimit {
    pub(crate) parameter: u32,
    pub(crate) keys: Span,
    /// Also in the table of keys.
    pub(crate) weights: Span,
}

/// Compiles only the bindings and axes that an object uses: nothing bounds the others.
pub(super) struct KeysBuilder<'a> {
    moc: &'a Moc,
    table: Keys,
    axes: Vec<Option<u32>>,
    bindings: Vec<Option<u32>>,
}

impl<'a> KeysBuilder<'a> {
    pub(super) fn new(moc: &'a Moc) -> Self {
        let parameters = moc.parameters.iter().map(|parameter| Parameter {
            range: Range { min: parameter.min, max: parameter.max },
            repeats: parameter.repeats,
        });
        let mut table =
            Keys { parameters: parameters.collect(), most_corners: 1, ..Keys::default() };
        moc.shape_drivers.iter().for_each(|driver| table.push_shape(driver));
        let (axes, bindings) = (vec![None; moc.axes.len()], vec![None; moc.bindings.len()]);
        Self { moc, table, axes, bindings }
    }

    pub(super) fn binding(&mut self, binding: usize) -> u32 {
        let compiled = self.bindings[binding].unwrap_or_else(|| self.push_binding(binding));
        self.bindings[binding] = Some(compiled);
        compiled
    }

    /// The same, or [`CONSTANT`] if its keys cover the ranges so that it is never outside them.
    pub(super) fn gate(&mut self, binding: usize) -> u32 {
        let covers = |&axis: &usize| {
            let moc::Axis { parameter, keys } = &self.moc.axes[axis];
            parameter.map(|parameter| &self.moc.parameters[parameter]).is_none_or(|parameter| {
                parameter.min > keys[0] - parameter.snap
                    && parameter.max < keys[keys.len() - 1] + parameter.snap
            })
        };
        if self.moc.bindings[binding].iter().all(covers) { CONSTANT } else { self.binding(binding) }
    }

    fn push_binding(&mut self, binding: usize) -> u32 {
        let (mut axes, mut stride, mut corners) = (Vec::new(), 1, 1);
        for &axis in &self.moc.bindings[binding] {
            let moc::Axis { parameter, keys } = &self.moc.axes[axis];
            if let Some(parameter) = *parameter {
                axes.push(BindingAxis { axis: self.axis(axis, parameter), stride });
                corners *= keys.len().min(2);
            }
            stride *= keys.len() as u32;
        }
        if axes.is_empty() {
            return CONSTANT;
        }
        self.table.most_corners += corners;
        self.table.bindings.push(Span::push(&mut self.table.binding_axes, axes));
        self.table.binding_count() as u32 - 1
    }

    fn axis(&mut self, axis: usize, parameter: usize) -> u32 {
        *self.axes[axis].get_or_insert_with(|| {
            let keys = self.table.push_keys(&self.moc.axes[axis].keys);
            let snap = self.moc.parameters[parameter].snap;
            self.table.axes.push(Axis { parameter: parameter as u32, keys, snap });
            self.table.axes.len() as u32 - 1
        })
    }

    pub(super) fn finish(self) -> Keys {
        self.table
    }
}

impl Keys {
    pub(crate) fn binding_count(&self) -> usize {
        RESERVED_BINDINGS + self.bindings.len()
    }

    /// The slot after the parameters' values, which always holds 0.
    pub(crate) fn undriven(&self) -> usize {
        self.parameters.len()
    }

    fn push_keys(&mut self, keys: &[f32]) -> Span {
        Span::push(&mut self.keys, keys.iter().copied())
    }

    fn push_shape(&mut self, driver: &moc::ShapeDriver) {
        let limits = driver.limits.iter().filter(|limit| !limit.keys.is_empty());
        let limits: Vec<_> = limits
            .map(|limit| ShapeLimit {
                parameter: limit.parameter as u32,
                keys: self.push_keys(&limit.keys),
                weights: self.push_keys(&limit.weights),
            })
            .collect();
        let (parameter, keys) = match driver.axis.parameter {
            Some(parameter) => (parameter, &driver.axis.keys[..]),
            None => (self.undriven(), &driver.axis.keys[..1]),
        };
        let shape = ShapeDriver {
            parameter: parameter as u32,
            keys: self.push_keys(keys),
            base_key: driver.base_key as u32,
            limits: Span::push(&mut self.limits, limits),
        };
        self.shapes.push(shape);
    }
}
