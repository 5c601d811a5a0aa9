//! Meshes: triangles over shared sets of vertices, with sparse morph targets.

use std::{collections::HashMap, fmt::Display};

use glam::Vec3;
use gltf::json::{
    Accessor, Index,
    mesh::{self, Mode, Semantic},
    validation::Checked,
};
use serde::Deserialize;
use serde_json::Value;

use super::{Data, Gltf, element, take_list};
use crate::{Fault, load::Report};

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

/// Each list has one entry per position, or none.
#[derive(Debug, Default)]
pub(crate) struct VertexSet {
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) normals: Vec<[f32; 3]>,
    pub(crate) tangents: Vec<[f32; 4]>,
    pub(crate) uvs: [Vec<[f32; 2]>; 2],
    pub(crate) colors: Vec<[f32; 4]>,
    pub(crate) joints: [Vec<[u32; 4]>; 2],
    pub(crate) weights: [Vec<[f32; 4]>; 2],
    /// The deltas that are not zero, sorted by vertex.
    pub(crate) morphs: Vec<MorphDelta>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MorphDelta {
    pub(crate) vertex: u32,
    pub(crate) target: u32,
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MeshHead {
    weights: Vec<f32>,
}

impl Gltf<'_> {
    pub(crate) fn meshes(&mut self, report: &mut Report) -> Result<Vec<Mesh>, Fault> {
        let meshes = self.take_list("meshes")?.into_iter().enumerate();
        meshes
            .map(|(index, value)| {
                read_mesh(value, &self.data, format_args!("meshes[{index}]"), report)
            })
            .collect()
    }
}

fn read_mesh(
    mut value: Value,
    data: &Data<'_>,
    place: impl Display,
    report: &mut Report,
) -> Result<Mesh, Fault> {
    let mut mesh = Mesh { target_names: target_names(&value), ..Mesh::default() };
    let mut set_of_accessors = HashMap::new();
    let mut target_count = 0;
    for (index, value) in take_list(&mut value, "primitives").into_iter().enumerate() {
        let place = format_args!("{place}.primitives[{index}]");
        let accessors = format!("{}{}", value["attributes"], value["targets"]);
        if mesh.target_names.is_empty() {
            mesh.target_names = target_names(&value);
        }
        let Some(primitive) = element::<mesh::Primitive>(value, place, report) else { continue };
        target_count = target_count.max(primitive.targets.as_ref().map_or(0, Vec::len));

        let vertex_set = *set_of_accessors.entry(accessors).or_insert(mesh.vertex_sets.len());
        if vertex_set == mesh.vertex_sets.len() {
            mesh.vertex_sets.push(read_vertices(&primitive, data, place, report)?);
        }
        let vertex_count = mesh.vertex_sets[vertex_set].positions.len();
        let triangles = read_triangles(&primitive, vertex_count, data, place, report)?;
        mesh.primitives.push(Primitive {
            vertex_set,
            triangles,
            material: primitive.material.as_ref().map(Index::value),
        });
    }
    Fault::check_limit(
        "the number of a mesh's morph targets",
        target_count as u64,
        data.limits.objects.into(),
    )?;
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

/// Reads the attributes of one primitive. One that is unusable is left out, unless it is the position.
struct Attributes<'a, P> {
    count: usize,
    place: P,
    report: &'a mut Report,
}

impl<P: Display> Attributes<'_, P> {
    fn read<T>(
        &mut self,
        accessor: Option<Index<Accessor>>,
        read: impl FnOnce(Index<Accessor>) -> Result<Vec<T>, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        match self.report.tolerate(read(accessor))? {
            Some(mut values) if values.len() >= self.count => {
                values.truncate(self.count);
                return Ok(values);
            }
            Some(_) => {
                let problem = format_args!(
                    "accessor {accessor} has fewer elements than there are positions; it is ignored"
                );
                self.report.warn(&self.place, problem);
            }
            None => {}
        }
        Ok(Vec::new())
    }
}

fn read_vertices(
    primitive: &mesh::Primitive,
    data: &Data<'_>,
    place: impl Display,
    report: &mut Report,
) -> Result<VertexSet, Fault> {
    let accessor = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let Some(positions) = accessor(Semantic::Positions) else { return Ok(VertexSet::default()) };
    let mut set =
        VertexSet { positions: data.floats(positions, [0.0; 3])?, ..VertexSet::default() };

    let mut attributes = Attributes { count: set.positions.len(), place, report };
    set.normals =
        attributes.read(accessor(Semantic::Normals), |index| data.floats(index, [0.0; 3]))?;
    set.tangents =
        attributes.read(accessor(Semantic::Tangents), |index| data.floats(index, [1.0; 4]))?;
    set.colors =
        attributes.read(accessor(Semantic::Colors(0)), |index| data.floats(index, [1.0; 4]))?;
    for (slot, number) in (0..2).zip(0..) {
        set.uvs[slot] = attributes
            .read(accessor(Semantic::TexCoords(number)), |index| data.floats(index, [0.0; 2]))?;
        set.joints[slot] =
            attributes.read(accessor(Semantic::Joints(number)), |index| data.integers(index))?;
        set.weights[slot] = attributes
            .read(accessor(Semantic::Weights(number)), |index| data.floats(index, [0.0; 4]))?;
    }

    for (accessors, target) in primitive.targets.iter().flatten().zip(0..) {
        let positions =
            attributes.read(accessors.positions, |index| data.floats(index, [0.0; 3]))?;
        let normals = attributes.read(accessors.normals, |index| data.floats(index, [0.0; 3]))?;
        let before = set.morphs.len();
        for vertex in 0..positions.len().max(normals.len()) {
            let [position, normal] =
                [&positions, &normals].map(|all| all.get(vertex).map_or(Vec3::ZERO, |&v| v.into()));
            if position != Vec3::ZERO || normal != Vec3::ZERO {
                set.morphs.push(MorphDelta { vertex: vertex as u32, target, position, normal });
            }
        }
        data.budget.spend::<MorphDelta>(set.morphs.len() - before)?;
    }
    set.morphs.sort_by_key(|delta| delta.vertex);
    Ok(set)
}

fn read_triangles(
    primitive: &mesh::Primitive,
    vertex_count: usize,
    data: &Data<'_>,
    place: impl Display,
    report: &mut Report,
) -> Result<Vec<[u32; 3]>, Fault> {
    let indices = match primitive.indices {
        Some(indices) => data.integers::<1>(indices)?.into_flattened(),
        None => {
            data.budget.spend::<u32>(vertex_count).map(|()| (0..vertex_count as u32).collect())?
        }
    };
    data.budget.spend::<[u32; 3]>(indices.len())?;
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
    triangles.retain(|corners| corners.iter().all(|&corner| (corner as usize) < vertex_count));
    if triangles.len() < count {
        let dropped = count - triangles.len();
        report.warn(
            place,
            format_args!("{dropped} triangles name vertices that do not exist; they are not drawn"),
        );
    }
    Ok(triangles)
}
