//! From the core's plain data to the dataclasses of `throng.live2d`.

use pyo3::{
    prelude::*,
    types::{PyDict, PySlice},
};
use throng_core::live2d::{
    Blend, Bounds, Drawable, Mask, Model, Offscreen, Parameter, Part, PartId, Placement,
};

use crate::{
    arrays::{Dtype, array, read_only},
    convert::{Object, Tuple, record, word_for},
    error::Result,
};

pub(super) const APPEARANCE: Dtype = Dtype::Record("throng.live2d", "APPEARANCE");
pub(super) const INSTANCE: Dtype = Dtype::Record("throng.live2d", "INSTANCE");

pub(super) fn bounds(py: Python<'_>, bounds: Bounds) -> Result<Object<'_>> {
    record!(py, "throng.live2d", Bounds(Tuple(bounds.min), Tuple(bounds.max)))
}

pub(super) fn placement(py: Python<'_>, placement: Placement) -> Result<Object<'_>> {
    let keywords = PyDict::new(py);
    keywords.set_item("rotation", placement.rotation)?;
    keywords.set_item("scale", Tuple(placement.scale))?;
    keywords.set_item("mirror", placement.mirror)?;
    keywords.set_item("depth", placement.depth)?;
    record!(py, "throng.live2d", Placement(Tuple(placement.translation)), &keywords)
}

pub(super) fn parameter<'py>(py: Python<'py>, parameter: &Parameter) -> Result<Object<'py>> {
    let Parameter { id, name, display_name, group, min, max, default, repeats, .. } = parameter;
    record!(
        py,
        "throng.live2d",
        Parameter(id.index(), name, display_name, group, min, max, default, repeats)
    )
}

pub(super) fn part<'py>(py: Python<'py>, part: &Part) -> Result<Object<'py>> {
    let Part { id, name, display_name, parent, offscreen, .. } = part;
    let parent = parent.map(PartId::index);
    record!(py, "throng.live2d", Part(id.index(), name, display_name, parent, offscreen))
}

pub(super) fn drawable<'py>(
    py: Python<'py>,
    model: &Model,
    item: &Drawable,
) -> Result<Object<'py>> {
    let Drawable { vertices, uvs, indices, .. } = item;
    record!(
        py,
        "throng.live2d",
        Drawable(
            item.id.index(),
            &item.name,
            item.part.map(PartId::index),
            item.offscreen,
            py.get_type::<PySlice>().call1((vertices.start, vertices.end))?,
            read_only(array(py, Dtype::F32, &[uvs.len(), 2], uvs)?)?,
            read_only(array(py, Dtype::Plain("uint16"), &[indices.len() / 3, 3], indices)?)?,
            item.texture,
            blend(item.blend),
            item.double_sided,
            mask(py, model, item.mask)?,
            &item.user_data,
        )
    )
}

pub(super) fn offscreen<'py>(
    py: Python<'py>,
    model: &Model,
    item: &Offscreen,
) -> Result<Object<'py>> {
    let mask = mask(py, model, item.mask)?;
    record!(py, "throng.live2d", Offscreen(item.part.index(), item.parent, blend(item.blend), mask))
}

fn blend(blend: Blend) -> (String, String) {
    (word_for(blend.color), word_for(blend.alpha))
}

fn mask<'py>(py: Python<'py>, model: &Model, mask: Option<Mask>) -> Result<Option<Object<'py>>> {
    let Some(Mask { set, inverted, .. }) = mask else { return Ok(None) };
    record!(py, "throng.live2d", Mask(Tuple(&model.mask_sets()[set]), inverted)).map(Some)
}
