//! Checked reading of accessors.

use std::fmt::Display;

use gltf::json::{
    Accessor, Index,
    accessor::{ComponentType, sparse::Sparse},
    buffer::View,
    validation::{Checked, USize64},
};
use serde_json::Value;

use super::{Budget, buffers::Buffers, elements, existing, take_list};
use crate::{
    Fault, Limits,
    load::{Files, Report},
};

/// A file's binary data.
pub(crate) struct Data<'a> {
    buffers: Buffers<'a>,
    accessors: Vec<Option<Accessor>>,
    pub(crate) files: &'a Files<'a>,
    pub(crate) limits: Limits,
    pub(crate) budget: Budget,
}

/// How a run of elements lies in a view.
struct Layout {
    view: Index<View>,
    offset: Option<USize64>,
    count: usize,
    width: usize,
    component: ComponentType,
}

/// Turns the bytes of one accessor's elements into `[T; N]`. It prints as the accessor's place.
struct Reader<'a, T, F, const N: usize> {
    index: Index<Accessor>,
    accessor: &'a Accessor,
    width: usize,
    component: ComponentType,
    /// Of normalized integers.
    scale: Option<f64>,
    /// An element for which the file has no bytes.
    blank: [T; N],
    convert: F,
}

impl<T: Copy, F: Fn(f64) -> T, const N: usize> Reader<'_, T, F, N> {
    fn layout(&self, view: Index<View>, offset: Option<USize64>, count: USize64) -> Layout {
        Layout {
            view,
            offset,
            count: saturating_usize(count),
            width: self.width,
            component: self.component,
        }
    }

    fn decode(&self, bytes: &[u8]) -> [T; N] {
        let mut element = self.blank;
        for (number, bytes) in element.iter_mut().zip(bytes.chunks_exact(self.component.size())) {
            let raw = number_from(bytes, self.component);
            *number = (self.convert)(self.scale.map_or(raw, |scale| (raw * scale).max(-1.0)));
        }
        element
    }
}

impl<T, F, const N: usize> Display for Reader<'_, T, F, N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "accessors[{}]", self.index)
    }
}

impl<'a> Data<'a> {
    pub(super) fn new(
        json: &mut Value,
        binary: Option<&'a [u8]>,
        files: &'a Files<'a>,
        report: &mut Report,
    ) -> Result<Self, Fault> {
        let buffers = Buffers::new(json, binary, files, report)?;
        let limits = report.limits().for_upload(files.upload_bytes());
        let accessors = elements(take_list(json, "accessors"), "accessors", report)?;
        Ok(Self { buffers, accessors, files, limits, budget: Budget::new(&limits) })
    }

    /// A view's bytes, and its stride if it has one.
    pub(super) fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), Fault> {
        self.buffers.view(index, &self.budget)
    }

    pub(super) fn has_view(&self, index: Index<Accessor>) -> bool {
        matches!(
            self.accessors.get(index.value()),
            Some(Some(Accessor { buffer_view: Some(_), .. }))
        )
    }

    /// Elements of `N` numbers, finite or not. A number that the accessor lacks is taken from `fill`.
    pub(super) fn floats<const N: usize>(
        &self,
        index: Index<Accessor>,
        fill: [f32; N],
    ) -> Result<Vec<[f32; N]>, Fault> {
        self.dense(self.reader(index, fill, |number| number as f32)?)
    }

    /// As [`floats`](Self::floats), where one number that is not finite spoils the whole.
    pub(super) fn finite_floats<const N: usize>(
        &self,
        index: Index<Accessor>,
    ) -> Result<Vec<[f32; N]>, Fault> {
        let values = self.floats(index, [0.0; N])?;
        if !values.as_flattened().iter().all(|number| number.is_finite()) {
            return Err(Fault::invalid(
                format_args!("accessors[{index}]"),
                "it holds a number that is not finite",
            ));
        }
        Ok(values)
    }

    /// Elements of `N` indices. What is no index becomes `u32::MAX`, which the caller's checks refuse.
    pub(super) fn integers<const N: usize>(
        &self,
        index: Index<Accessor>,
    ) -> Result<Vec<[u32; N]>, Fault> {
        self.dense(self.reader(index, [0; N], to_index)?)
    }

    /// The vectors that are not zero, with their positions. A sparse accessor is never expanded.
    pub(super) fn deltas(&self, index: Index<Accessor>) -> Result<Vec<(usize, [f32; 3])>, Fault> {
        let reader = self.reader(index, [0.0; 3], |number| number as f32)?;
        let mut deltas = match reader.accessor.buffer_view {
            Some(_) => self.dense(reader)?.into_iter().enumerate().collect(),
            None => self.replacements(&reader)?,
        };
        deltas.retain(|(_, delta)| *delta != [0.0; 3]);
        Ok(deltas)
    }

    /// How many [`deltas`](Self::deltas) are stored, without decoding any.
    pub(super) fn count_deltas(&self, index: Index<Accessor>) -> Result<usize, Fault> {
        let reader = self.reader(index, [0.0; 3], |number| number as f32)?;
        let layout = match *reader.accessor {
            Accessor { buffer_view: Some(view), byte_offset, count, .. } => {
                reader.layout(view, byte_offset, count)
            }
            Accessor { sparse: Some(Sparse { ref values, count, .. }), .. } => {
                reader.layout(values.buffer_view, Some(values.byte_offset), count)
            }
            _ => return Ok(0),
        };
        // Exporters that mirror an axis write negative zeros.
        let is_zero = |bytes: &[u8]| match reader.component {
            ComponentType::F32 => bytes.as_chunks().0.iter().all(|&n| f32::from_le_bytes(n) == 0.0),
            _ => bytes.iter().all(|&byte| byte == 0),
        };
        Ok(self.elements(layout, &reader)?.filter(|bytes| !is_zero(bytes)).count())
    }

    fn reader<T: Copy + Default, F, const N: usize>(
        &self,
        index: Index<Accessor>,
        mut blank: [T; N],
        convert: F,
    ) -> Result<Reader<'_, T, F, N>, Fault> {
        let place = format_args!("accessors[{index}]");
        let accessor = existing(&self.accessors, index.value(), place)?;
        let (Checked::Valid(kind), Checked::Valid(component)) =
            (accessor.type_, accessor.component_type)
        else {
            return Err(Fault::invalid(place, "its type is unknown"));
        };
        let (width, component) = (kind.multiplicity(), component.0);
        // Only a vector may lack its last number.
        if width != N && (width, N) != (3, 4) {
            return Err(Fault::invalid(
                place,
                format_args!("its elements have {width} numbers, not {N}"),
            ));
        }
        blank[..width].fill(T::default());
        let scale = normalizing_scale(component).filter(|_| accessor.normalized);
        Ok(Reader { index, accessor, width, component, scale, blank, convert })
    }

    fn dense<T: Copy, const N: usize>(
        &self,
        reader: Reader<'_, T, impl Fn(f64) -> T, N>,
    ) -> Result<Vec<[T; N]>, Fault> {
        let Accessor { buffer_view, byte_offset, count, .. } = *reader.accessor;
        self.budget.spend::<[T; N]>(saturating_usize(count))?;
        let mut values: Vec<_> = match buffer_view {
            Some(view) => {
                let elements = self.elements(reader.layout(view, byte_offset, count), &reader)?;
                elements.map(|bytes| reader.decode(bytes)).collect()
            }
            None => vec![reader.blank; saturating_usize(count)],
        };
        self.replacements(&reader)?
            .into_iter()
            .for_each(|(target, element)| values[target] = element);
        Ok(values)
    }

    /// The sparse part: positions within the accessor, and the elements there.
    fn replacements<T: Copy, const N: usize>(
        &self,
        reader: &Reader<'_, T, impl Fn(f64) -> T, N>,
    ) -> Result<Vec<(usize, [T; N])>, Fault> {
        let Some(sparse) = &reader.accessor.sparse else { return Ok(Vec::new()) };
        self.budget.spend::<(usize, [T; N])>(saturating_usize(sparse.count))?;
        let layout =
            reader.layout(sparse.values.buffer_view, Some(sparse.values.byte_offset), sparse.count);
        let pairs = self.sparse_indices(sparse, reader)?.zip(self.elements(layout, reader)?);
        let count = saturating_usize(reader.accessor.count);
        let pair = |(target, bytes)| (target < count).then(|| (target, reader.decode(bytes)));
        pairs
            .map(pair)
            .collect::<Option<_>>()
            .ok_or_else(|| Fault::invalid(reader, "a sparse index is past its end"))
    }

    fn sparse_indices(
        &self,
        sparse: &Sparse,
        place: impl Display,
    ) -> Result<impl Iterator<Item = usize>, Fault> {
        let Checked::Valid(component) = sparse.indices.component_type else {
            return Err(Fault::invalid(place, "the type of its sparse indices is unknown"));
        };
        let layout = Layout {
            view: sparse.indices.buffer_view,
            offset: Some(sparse.indices.byte_offset),
            count: saturating_usize(sparse.count),
            width: 1,
            component: component.0,
        };
        Ok(self
            .elements(layout, place)?
            .map(move |bytes| to_index(number_from(bytes, component.0)) as usize))
    }

    /// The bytes of each element.
    fn elements<P: Display>(
        &self,
        layout: Layout,
        place: P,
    ) -> Result<impl Iterator<Item = &[u8]> + use<'_, P>, Fault> {
        let (bytes, stride) = self.view(layout.view)?;
        let size = layout.width * layout.component.size();
        let (start, stride) = (layout.offset.map_or(0, saturating_usize), stride.unwrap_or(size));
        if let Some(last) = layout.count.checked_sub(1) {
            let end = last.saturating_mul(stride).saturating_add(start).saturating_add(size);
            if end > bytes.len() {
                return Err(Fault::truncated(place, end as u64, bytes.len()));
            }
        }
        Ok((0..layout.count).map(move |index| &bytes[start + index * stride..][..size]))
    }
}

fn saturating_usize(size: USize64) -> usize {
    usize::try_from(size.0).unwrap_or(usize::MAX)
}

fn to_index(number: f64) -> u32 {
    if number >= 0.0 { number as u32 } else { u32::MAX }
}

/// `f64` holds every component type exactly.
#[inline]
fn number_from(bytes: &[u8], component: ComponentType) -> f64 {
    let (two, four) = (|| [bytes[0], bytes[1]], || [bytes[0], bytes[1], bytes[2], bytes[3]]);
    match component {
        ComponentType::I8 => bytes[0].cast_signed().into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes(two()).into(),
        ComponentType::U16 => u16::from_le_bytes(two()).into(),
        ComponentType::U32 => u32::from_le_bytes(four()).into(),
        ComponentType::F32 => f32::from_le_bytes(four()).into(),
    }
}

fn normalizing_scale(component: ComponentType) -> Option<f64> {
    let greatest: f64 = match component {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 => u32::MAX.into(),
        ComponentType::F32 => return None,
    };
    Some(greatest.recip())
}
