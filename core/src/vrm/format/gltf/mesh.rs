//! Meshes: triangles over shared sets of vertices, with sparse morph targets.

use std::{
    collections::{HashMap, hash_map::Entry},
    fmt::Display,
};

use glam::Vec3;
use gltf::json::{
    Index,
    mesh::{self, Mode},
    validation::Checked,
};
use serde::Deserialize;
use serde_json::Value;

use super::{Data, Gltf, VertexSet, element, take_list, vertices::read_vertices, warn_unless_list};
use crate::{Fault, load::Report};

const DRACO: &str = "KHR_draco_mesh_compression";

#[derive(Debug, Default)]
pub(crate) struct Mesh {
    /// Exporters split one body into many primitives that all name the same vertices.
    pub(crate) vertex_sets: Vec<VertexSet>,
    pub(crate) primitives: Vec<Primitive>,
    /// The default weight of each morph target.
    pub(crate) weights: Vec<f32>,
    /// One per target; empty where the file gives none.
    pub(crate) target_names: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Primitive {
    pub(crate) vertex_set: usize,
    /// Every index lies within the vertex set.
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) material: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MeshHead {
    weights: Vec<f32>,
}

impl Gltf<'_> {
    /// The meshes. A primitive that is unusable is left out, unless that leaves nothing to show.
    pub(crate) fn meshes(&mut self, report: &mut Report) -> Result<Vec<Mesh>, Fault> {
        self.declared.afford_meshes(&self.data)?;
        let (mut meshes, mut faults) = (Vec::new(), Vec::new());
        for (index, value) in
            self.take_list("meshes", "the number of meshes")?.into_iter().enumerate()
        {
            meshes.push(read_mesh(
                value,
                &self.data,
                format_args!("meshes[{index}]"),
                &mut faults,
                report,
            )?);
        }
        if !faults.is_empty()
            && meshes
                .iter()
                .flat_map(|mesh| &mesh.primitives)
                .all(|primitive| primitive.triangles.is_empty())
        {
            return Err(faults.swap_remove(0));
        }
        faults.into_iter().for_each(|fault| report.skip(fault));
        Ok(meshes)
    }
}

fn read_mesh(
    mut value: Value,
    data: &Data<'_>,
    place: impl Display,
    faults: &mut Vec<Fault>,
    report: &mut Report,
) -> Result<Mesh, Fault> {
    let mut mesh = Mesh { target_names: target_names(&value), ..Mesh::default() };
    let mut set_of_accessors = HashMap::new();
    let mut target_count = 0;
    warn_unless_list(&value["primitives"], format_args!("{place}.primitives"), report);
    for (index, value) in take_list(&mut value, "primitives").into_iter().enumerate() {
        let place = format_args!("{place}.primitives[{index}]");
        report.check_repairs()?;
        let accessors = format!("{}{}", value["attributes"], value["targets"]);
        if mesh.target_names.is_empty() {
            mesh.target_names = target_names(&value);
        }
        let is_draco = value["extensions"].get(DRACO).is_some();
        let Some(primitive) = element::<mesh::Primitive>(value, place, report) else { continue };
        let positions = primitive.attributes.get(&Checked::Valid(mesh::Semantic::Positions));
        if positions.is_none() {
            report.warn(place, "it has no positions; it is not drawn");
        }
        target_count = target_count.max(primitive.targets.as_ref().map_or(0, Vec::len));

        let read = || {
            // Its exporter should have required the extension, or written plain data too.
            if is_draco && positions.is_some_and(|&index| !data.has_view(index)) {
                return Err(Fault::Unsupported(format!("the extension {DRACO}")));
            }
            let vertex_set = match set_of_accessors.entry(accessors) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    mesh.vertex_sets.push(read_vertices(&primitive, data, report)?);
                    *new.insert(mesh.vertex_sets.len() - 1)
                }
            };
            let triangles = read_triangles(
                &primitive,
                &mesh.vertex_sets[vertex_set].positions,
                data,
                place,
                report,
            )?;
            Ok(Primitive {
                vertex_set,
                triangles,
                material: primitive.material.as_ref().map(Index::value),
            })
        };
        match read() {
            Ok(primitive) => mesh.primitives.push(primitive),
            Err(fault @ Fault::OverLimit { .. }) => return Err(fault),
            Err(fault) => faults.push(fault),
        }
    }
    data.limits.check_count("the number of a mesh's morph targets", target_count)?;
    mesh.weights = element::<MeshHead>(value, place, report).unwrap_or_default().weights;
    mesh.weights.resize(target_count, 0.0);
    mesh.target_names.resize(target_count, String::new());
    Ok(mesh)
}

/// By convention, in the `extras` of the mesh or, from older exporters, of a primitive.
fn target_names(object: &Value) -> Vec<String> {
    let names = object["extras"]["targetNames"].as_array().into_iter().flatten();
    names.map(|name| name.as_str().unwrap_or_default().to_owned()).collect()
}

fn read_triangles(
    primitive: &mesh::Primitive,
    positions: &[[f32; 3]],
    data: &Data<'_>,
    place: impl Display,
    report: &mut Report,
) -> Result<Vec<[u32; 3]>, Fault> {
    let vertex_count = positions.len();
    let indices = match primitive.indices {
        Some(indices) => data.integers::<1>(indices)?.into_flattened(),
        None => {
            data.budget.spend::<u32>(vertex_count).map(|()| (0..vertex_count as u32).collect())?
        }
    };
    let is_list = primitive.mode == Checked::Valid(Mode::Triangles);
    data.budget.spend::<[u32; 3]>(indices.len() / if is_list { 3 } else { 1 })?;
    let mut triangles: Vec<_> = match primitive.mode {
        Checked::Valid(Mode::Triangles) => indices.as_chunks().0.into(),
        Checked::Valid(Mode::TriangleStrip) => {
            let turn = |(start, corners): (usize, &[u32])| {
                [corners[0], corners[1 + start % 2], corners[2 - start % 2]]
            };
            indices.windows(3).enumerate().map(turn).collect()
        }
        Checked::Valid(Mode::TriangleFan) => {
            indices.windows(3).map(|corners| [corners[1], corners[2], indices[0]]).collect()
        }
        _ => {
            report.warn(place, "it is not made of triangles; it is not drawn");
            return Ok(Vec::new());
        }
    };
    let count = triangles.len();
    let is_usable = |&corner: &u32| {
        positions.get(corner as usize).is_some_and(|&position| Vec3::from(position).is_finite())
    };
    triangles.retain(|corners| corners.iter().all(is_usable));
    if triangles.len() < count {
        let dropped = count - triangles.len();
        report.warn(
            place,
            format_args!("{dropped} triangles name vertices that are absent or not finite; they are not drawn"),
        );
    }
    Ok(triangles)
}
