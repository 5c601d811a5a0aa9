//! A `.moc`'s tree of objects as the file has it: in canvas pixels, and linked by name.

use super::stream::{Stream, tag};
use crate::{
    live2d::format::moc::{Parameter, Pivot, Point},
    load::Fault,
};

/// The first versions with each feature.
mod since {
    pub(super) const MESH_FLAGS: u8 = 8;
    pub(super) const END_MARKER: u8 = 8;
    pub(super) const DEFORMER_OPACITY: u8 = 10;
    pub(super) const REFLECTION: u8 = 10;
    pub(super) const MASKS: u8 = 11;
}

pub(super) struct Model {
    pub(super) parameters: Vec<Parameter>,
    pub(super) parts: Vec<Part>,
    pub(super) canvas: [f32; 2],
}

pub(super) struct Part {
    pub(super) name: String,
    pub(super) visible: bool,
    pub(super) deformers: Vec<Deformer>,
    pub(super) meshes: Vec<Mesh>,
}

pub(super) struct Axis {
    pub(super) parameter: String,
    pub(super) keys: Vec<f32>,
}

pub(super) struct Deformer {
    pub(super) name: String,
    pub(super) parent: String,
    pub(super) axes: Vec<Axis>,
    pub(super) forms: DeformerForms,
    pub(super) opacities: Vec<f32>,
}

pub(super) enum DeformerForms {
    Warp { cells: [usize; 2], grids: Vec<Vec<Point>> },
    Rotation(Vec<Pivot>),
}

pub(super) struct Mesh {
    pub(super) name: String,
    pub(super) parent: String,
    pub(super) axes: Vec<Axis>,
    pub(super) draw_orders: Vec<i32>,
    pub(super) opacities: Vec<f32>,
    /// Names with commas between them.
    pub(super) masks: String,
    pub(super) texture: i32,
    pub(super) indices: Vec<u16>,
    pub(super) forms: Vec<Vec<Point>>,
    pub(super) uvs: Vec<Point>,
    pub(super) flags: i32,
}

pub(super) fn model(stream: &mut Stream) -> Result<Model, Fault> {
    let model = stream.object(tag::MODEL, |stream| {
        Ok(Model {
            parameters: stream.object(tag::PARAMETER_SET, |set| set.list(tag::LIST, parameter))?,
            parts: stream.list(tag::LIST, part)?,
            canvas: [stream.int()? as f32, stream.int()? as f32],
        })
    })?;
    if stream.version >= since::END_MARKER && stream.array()? != [0x88; 4] {
        return Err(stream.fault("the end marker is missing"));
    }
    Ok(model)
}

fn parameter(stream: &mut Stream) -> Result<Parameter, Fault> {
    stream.object(tag::PARAMETER, |stream| {
        let (min, max, default) = (stream.float()?, stream.float()?, stream.float()?);
        Ok(Parameter { min, max, default, ..Parameter::undeclared(&stream.name()?) })
    })
}

fn part(stream: &mut Stream) -> Result<Part, Fault> {
    const VISIBLE: u8 = 0x40;
    stream.object(tag::PART, |stream| {
        Ok(Part {
            visible: stream.byte()? & VISIBLE != 0,
            name: stream.name()?,
            deformers: stream.list(tag::LIST, deformer)?,
            meshes: stream.list(tag::LIST, |stream| stream.object(tag::MESH, mesh))?,
        })
    })
}

fn axes(stream: &mut Stream) -> Result<Vec<Axis>, Fault> {
    let axis = |stream: &mut Stream| {
        let (parameter, count) = (stream.name()?, stream.size()?);
        let keys = stream.list(tag::FLOATS, Stream::float)?;
        if keys.len() != count {
            return Err(stream.fault("an axis has the wrong number of keys"));
        }
        Ok(Axis { parameter, keys })
    };
    stream.object(tag::BINDING, |binding| binding.list(tag::LIST, |s| s.object(tag::AXIS, axis)))
}

fn points(stream: &mut Stream) -> Result<Vec<Point>, Fault> {
    match stream.list(tag::FLOATS, Stream::float)?.as_chunks() {
        (points, []) => Ok(points.to_vec()),
        _ => Err(stream.fault("a point lacks its y")),
    }
}

fn deformer(stream: &mut Stream) -> Result<Deformer, Fault> {
    let deformer = stream.optional(tag::DEFORMER, |stream, kind| {
        let (name, parent) = (stream.name()?, stream.name()?);
        let (axes, count, forms) = if kind == tag::WARP {
            let (down, across) = (stream.size()?, stream.size()?);
            let (axes, grids) = (axes(stream)?, stream.list(tag::LIST, points)?);
            (axes, grids.len(), DeformerForms::Warp { cells: [across, down], grids })
        } else {
            let (axes, pivots) = (axes(stream)?, stream.list(tag::LIST, pivot)?);
            (axes, pivots.len(), DeformerForms::Rotation(pivots))
        };
        let opacities = match stream.version {
            since::DEFORMER_OPACITY.. => stream.counted(Stream::float)?,
            _ => vec![1.0; count],
        };
        Ok(Deformer { name, parent, axes, forms, opacities })
    })?;
    deformer.ok_or_else(|| stream.fault("a deformer is missing"))
}

fn pivot(stream: &mut Stream) -> Result<Pivot, Fault> {
    stream.object(tag::PIVOT, |stream| {
        let origin = [stream.float()?, stream.float()?];
        let (scale, _unused_y_scale, degrees) = (stream.float()?, stream.int()?, stream.float()?);
        let reflect = match stream.version {
            since::REFLECTION.. => stream.array()?.map(|byte| byte != 0),
            _ => [false; 2],
        };
        Ok(Pivot { origin, degrees, scale, reflect })
    })
}

fn mesh(stream: &mut Stream) -> Result<Mesh, Fault> {
    const ONE_MORE_WORD: i32 = 1;
    let (name, parent, axes) = (stream.name()?, stream.name()?, axes(stream)?);
    let _mean_draw_order = stream.int()?;
    let (draw_orders, opacities) = (stream.counted(Stream::int)?, stream.counted(Stream::float)?);
    let masks = if stream.version >= since::MASKS { stream.name()? } else { String::new() };
    let (texture, vertices, triangles) = (stream.int()?, stream.size()?, stream.size()?);
    let indices = stream.list(tag::INTS, Stream::int)?;
    let indices = indices
        .get(..triangles.saturating_mul(3))
        .and_then(|used| used.iter().map(|&index| u16::try_from(index).ok()).collect())
        .ok_or_else(|| stream.fault("a mesh lacks indices, or has one out of range"))?;
    let (forms, uvs) = (stream.list(tag::LIST, points)?, points(stream)?);
    if uvs.len() != vertices || draw_orders.len() != opacities.len() {
        return Err(stream.fault("the lists of a mesh disagree in length"));
    }
    let flags = if stream.version >= since::MESH_FLAGS { stream.int()? } else { 0 };
    if flags & ONE_MORE_WORD != 0 {
        stream.int()?;
    }
    Ok(Mesh {
        name,
        parent,
        axes,
        draw_orders,
        opacities,
        masks,
        texture,
        indices,
        forms,
        uvs,
        flags,
    })
}
