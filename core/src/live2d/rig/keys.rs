//! The tables that turn parameter values into the weights of keyforms.

use std::collections::HashMap;

use super::{Span, parameters::Range};
use crate::{
    lanes::{LANES, Lanes},
    live2d::format::moc::{self, Moc},
};

/// Rows of [`Keys::binding_axes`]. With none, it is always on its one keyform.
pub(crate) type Binding = Span;
/// A binding to an axis with no keys. It stands for a switch that the file has turned off.
const NEVER: Binding = Span { start: 0, len: 1 };

#[derive(Default)]
pub(crate) struct Keys {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) packs: Vec<AxisPack>,
    /// The keys of each pack, one to a row. Infinity follows an axis's last.
    pub(crate) key_rows: Vec<Lanes>,
    pub(crate) binding_axes: Vec<BindingAxis>,
    pub(crate) shapes: Vec<ShapeDriver>,
    pub(crate) limits: Vec<ShapeLimit>,
    /// The keys of blend shapes, and the keys and weights of their limits.
    pub(crate) shape_keys: Vec<f32>,
}

pub(crate) struct Parameter {
    pub(crate) range: Range,
    pub(crate) repeats: bool,
}

/// Eight axes side by side.
pub(crate) struct AxisPack {
    pub(crate) parameters: [u32; LANES],
    pub(crate) snaps: Lanes,
    /// At least two.
    pub(crate) rows: Span,
}

pub(crate) struct BindingAxis {
    pub(crate) axis: u32,
    /// Keyforms from one key to the next.
    pub(crate) stride: u32,
}

pub(crate) struct ShapeDriver {
    pub(crate) parameter: u32,
    /// The value at the base key, where the shape adds nothing.
    pub(crate) idle_value: f32,
    pub(crate) base_key: u32,
    pub(crate) keys: Span,
    pub(crate) limits: Span,
}

pub(crate) struct ShapeLimit {
    pub(crate) parameter: u32,
    pub(crate) keys: Span,
    pub(crate) weights: Span,
}

/// Compiles only the bindings and axes that an object uses: nothing bounds the others.
pub(super) struct KeysBuilder<'a> {
    moc: &'a Moc,
    table: Keys,
    /// The parameter and the keys of each compiled axis.
    axes: Vec<(usize, &'a [f32])>,
    compiled_axes: Vec<Option<u32>>,
    bindings: HashMap<Vec<u32>, Binding>,
}

impl<'a> KeysBuilder<'a> {
    pub(super) fn new(moc: &'a Moc) -> Self {
        let parameters = moc.parameters.iter().map(|parameter| Parameter {
            range: Range { min: parameter.min, max: parameter.max },
            repeats: parameter.repeats,
        });
        let mut table = Keys { parameters: parameters.collect(), ..Keys::default() };
        moc.shape_drivers.iter().for_each(|driver| table.push_shape(driver));
        table.binding_axes.push(BindingAxis { axis: NEVER.start, stride: 0 });
        let (axes, compiled_axes) = (vec![(table.undriven(), &[][..])], vec![None; moc.axes.len()]);
        Self { moc, table, axes, compiled_axes, bindings: HashMap::new() }
    }

    /// Binds the keyforms of one vector to those axes of the moc's `binding` along which they vary,
    /// and drops the repeats. An object's parameters seldom all move all of it.
    pub(super) fn bind(&mut self, binding: usize, forms: &mut Vec<Lanes>) -> Binding {
        let (moc, mut axes, mut stride) = (self.moc, Vec::new(), 1);
        for &axis in moc.bindings[binding].iter().filter(|&&axis| moc.axes[axis].keys.len() > 1) {
            let block = stride * moc.axes[axis].keys.len();
            let varies = forms.chunks(block).any(|run| run[stride..] != run[..block - stride]);
            if let Some(parameter) = moc.axes[axis].parameter.filter(|_| varies) {
                axes.push(self.axis(axis, parameter));
                stride = block;
            } else {
                *forms = forms.chunks(block).flat_map(|run| &run[..stride]).copied().collect();
            }
        }
        self.binding(axes)
    }

    /// The axes of the moc's `binding` whose keys a parameter can leave.
    pub(super) fn gate(&mut self, binding: usize, enabled: bool) -> Binding {
        let moc = self.moc;
        let axes = moc.bindings[binding].iter().filter_map(|&axis| {
            let moc::Axis { parameter, ref keys } = moc.axes[axis];
            let moc::Parameter { min, max, snap, .. } = moc.parameters[parameter?];
            let covers = min > keys[0] - snap && max < keys[keys.len() - 1] + snap;
            parameter.filter(|_| !covers).map(|parameter| self.axis(axis, parameter))
        });
        let axes = axes.collect();
        if enabled { self.binding(axes) } else { NEVER }
    }

    /// The parameters that a binding reads.
    pub(super) fn parameters(&self, binding: Binding) -> impl Iterator<Item = usize> {
        let axes = binding.of(&self.table.binding_axes).iter();
        axes.map(|axis| self.axes[axis.axis as usize].0).filter(|&own| own != self.table.undriven())
    }

    fn binding(&mut self, axes: Vec<u32>) -> Binding {
        *self.bindings.entry(axes).or_insert_with_key(|axes| {
            let rows = axes.iter().scan(1, |stride, &axis| {
                let next = *stride * self.axes[axis as usize].1.len() as u32;
                Some(BindingAxis { axis, stride: std::mem::replace(stride, next) })
            });
            Span::push(&mut self.table.binding_axes, rows)
        })
    }

    fn axis(&mut self, axis: usize, parameter: usize) -> u32 {
        *self.compiled_axes[axis].get_or_insert_with(|| {
            self.axes.push((parameter, &self.moc.axes[axis].keys));
            self.axes.len() as u32 - 1
        })
    }

    pub(super) fn finish(mut self) -> Keys {
        self.axes.resize(self.axes.len().next_multiple_of(LANES), self.axes[0]);
        for axes in self.axes.as_chunks::<LANES>().0 {
            let rows = 0..axes.iter().map(|(_, keys)| keys.len()).fold(2, usize::max);
            let row = |row| Lanes(axes.map(|(_, keys)| *keys.get(row).unwrap_or(&f32::INFINITY)));
            let snap = |index: usize| self.moc.parameters.get(index).map_or(0.0, |own| own.snap);
            self.table.packs.push(AxisPack {
                parameters: axes.map(|(parameter, _)| parameter as u32),
                snaps: Lanes(axes.map(|(parameter, _)| snap(parameter))),
                rows: Span::push(&mut self.table.key_rows, rows.map(row)),
            });
        }
        self.table
    }
}

impl Keys {
    /// The slot after the parameters' values, which always holds 0.
    pub(crate) fn undriven(&self) -> usize {
        self.parameters.len()
    }

    fn push_keys(&mut self, keys: &[f32]) -> Span {
        Span::push(&mut self.shape_keys, keys.iter().copied())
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
            idle_value: keys.get(driver.base_key).copied().unwrap_or(f32::NAN),
            base_key: driver.base_key as u32,
            keys: self.push_keys(keys),
            limits: Span::push(&mut self.limits, limits),
        };
        self.shapes.push(shape);
    }
}
