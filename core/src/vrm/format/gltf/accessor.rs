//! Checked reading of buffers, views and accessors.

use std::{borrow::Cow, fmt::Display};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use gltf::json::{
    Accessor, Buffer, Index,
    accessor::{ComponentType, sparse::Sparse},
    buffer::View,
    validation::{Checked, USize64},
};
use serde_json::Value;

use super::{Budget, elements, take_list};
use crate::{Fault, Limits, Source, load::Report};

/// A file's binary data.
pub(crate) struct Data<'a> {
    buffers: Vec<Option<Cow<'a, [u8]>>>,
    views: Vec<Option<View>>,
    accessors: Vec<Option<Accessor>>,
    source: &'a dyn Source,
    pub(super) limits: Limits,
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

impl<'a> Data<'a> {
    pub(super) fn new(
        json: &mut Value,
        binary: Option<&'a [u8]>,
        source: &'a dyn Source,
        limits: &Limits,
        report: &mut Report,
    ) -> Result<Self, Fault> {
        let mut data = Self {
            buffers: Vec::new(),
            views: elements(take_list(json, "bufferViews"), "bufferViews", report),
            accessors: elements(take_list(json, "accessors"), "accessors", report),
            source,
            limits: *limits,
            budget: Budget::new(limits),
        };
        for (index, buffer) in elements::<Buffer>(take_list(json, "buffers"), "buffers", report)
            .into_iter()
            .enumerate()
        {
            let bytes = match buffer.and_then(|buffer| buffer.uri) {
                Some(uri) => Some(data.fetch(&uri, format_args!("buffers[{index}]"))?.into()),
                None => binary.filter(|_| index == 0).map(Cow::from),
            };
            data.buffers.push(bytes);
        }
        Ok(data)
    }

    /// The bytes of a `data:` address, or of a file in the source. Nothing comes from a network.
    pub(super) fn fetch(&self, uri: &str, place: impl Display) -> Result<Vec<u8>, Fault> {
        let bytes = if let Some((_, text)) =
            uri.strip_prefix("data:").and_then(|uri| uri.split_once(";base64,"))
        {
            STANDARD_NO_PAD
                .decode(text.trim_end_matches('='))
                .map_err(|error| Fault::invalid(place, error))?
        } else if uri.contains(':') || uri.starts_with(['/', '\\']) {
            return Err(Fault::invalid(place, format_args!("{uri:.80} is not a relative path")));
        } else {
            let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            let bytes = self.source.read(&path, &self.limits);
            bytes.map_err(|fault| {
                Fault::invalid(place, format_args!("{}: {fault}", self.source.name(&path)))
            })?
        };
        self.budget.spend::<u8>(bytes.len())?;
        Ok(bytes)
    }

    /// A view's bytes, and its stride if it has one.
    pub(super) fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), Fault> {
        let place = format_args!("bufferViews[{index}]");
        let view = existing(&self.views, index.value(), place)?;
        let buffer =
            existing(&self.buffers, view.buffer.value(), format_args!("buffers[{}]", view.buffer))?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let end = start.saturating_add(view.byte_length.0);
        if end > buffer.len() as u64 {
            return Err(Fault::truncated(place, end, buffer.len()));
        }
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        Ok((&buffer[start as usize..end as usize], stride))
    }

    /// Elements of `N` finite numbers. Those that the accessor lacks are taken from `fill`.
    pub(crate) fn floats<const N: usize>(
        &self,
        index: Index<Accessor>,
        fill: [f32; N],
    ) -> Result<Vec<[f32; N]>, Fault> {
        let values = self.read(index, fill, |number| number as f32)?;
        if !values.as_flattened().iter().all(|number| number.is_finite()) {
            return Err(Fault::invalid(
                format_args!("accessors[{index}]"),
                "it holds a number that is not finite",
            ));
        }
        Ok(values)
    }

    /// Elements of `N` indices. What is no index becomes `u32::MAX`, which the caller's checks refuse.
    pub(crate) fn integers<const N: usize>(
        &self,
        index: Index<Accessor>,
    ) -> Result<Vec<[u32; N]>, Fault> {
        self.read(index, [0; N], to_index)
    }

    fn read<T: Copy + Default, const N: usize>(
        &self,
        index: Index<Accessor>,
        mut fill: [T; N],
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, Fault> {
        let place = format_args!("accessors[{index}]");
        let accessor = existing(&self.accessors, index.value(), place)?;
        let (Checked::Valid(kind), Checked::Valid(component)) =
            (accessor.type_, accessor.component_type)
        else {
            return Err(Fault::invalid(place, "its type is unknown"));
        };
        let (width, component) = (kind.multiplicity(), component.0);
        // Only a colour may lack its last number.
        if width != N && (width, N) != (3, 4) {
            return Err(Fault::invalid(
                place,
                format_args!("its elements have {width} numbers, not {N}"),
            ));
        }
        let count = saturating_usize(accessor.count);
        self.budget.spend::<[T; N]>(count)?;

        let scale = if accessor.normalized { normalizing_scale(component) } else { None };
        let decode = |bytes: &[u8], element: &mut [T; N]| {
            for (number, bytes) in element.iter_mut().zip(bytes.chunks_exact(component.size())) {
                let raw = number_from(bytes, component);
                *number = convert(scale.map_or(raw, |scale| (raw * scale).max(-1.0)));
            }
        };
        let layout = |view, offset, count| Layout { view, offset, count, width, component };
        let dense = accessor
            .buffer_view
            .map(|view| self.elements(layout(view, accessor.byte_offset, count), place));
        let dense = dense.transpose()?;

        fill[..width].fill(T::default());
        let mut values = vec![fill; count];
        dense
            .into_iter()
            .flatten()
            .zip(&mut values)
            .for_each(|(bytes, element)| decode(bytes, element));
        if let Some(sparse) = &accessor.sparse {
            let replacements = layout(
                sparse.values.buffer_view,
                Some(sparse.values.byte_offset),
                saturating_usize(sparse.count),
            );
            self.budget.spend::<[T; N]>(replacements.count)?;
            for (target, bytes) in
                self.sparse_indices(sparse, place)?.zip(self.elements(replacements, place)?)
            {
                let element = values.get_mut(target);
                decode(
                    bytes,
                    element
                        .ok_or_else(|| Fault::invalid(place, "a sparse index is past its end"))?,
                );
            }
        }
        Ok(values)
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

fn existing<T>(list: &[Option<T>], index: usize, place: impl Display) -> Result<&T, Fault> {
    list.get(index)
        .and_then(Option::as_ref)
        .ok_or_else(|| Fault::invalid(place, "it does not exist"))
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
