//! From the core's plain data to the dataclasses of `throng.vrm`.

use std::ops::Range;

use pyo3::{
    prelude::*,
    types::{PyDict, PySlice},
};
use throng_core::vrm::{
    Bone, Collider, Geometry, HumanoidPose, Meta, Node, NodeCollider, Part, SpringJoint,
    SpringSettings, Texture, Transform,
};

use super::{arguments::BONES, document::to_python};
use crate::{
    arrays::{Dtype, array},
    convert::{Object, Tuple, record, word_for},
    error::{Failure, Result},
};

pub(super) const MATERIAL_VALUES: Dtype = Dtype::Record("throng.vrm", "MATERIAL_VALUES");

pub(super) fn placement(py: Python<'_>, transform: Transform) -> Result<Object<'_>> {
    let keywords = PyDict::new(py);
    keywords.set_item("rotation", Tuple(transform.rotation))?;
    keywords.set_item("scale", Tuple(transform.scale))?;
    record!(py, "throng.vrm", Placement(Tuple(transform.translation)), &keywords)
}

pub(super) fn pose<'py>(py: Python<'py>, pose: &HumanoidPose) -> Result<Object<'py>> {
    let rotations: Vec<_> = Bone::ALL.iter().map(|&bone| pose[bone]).collect();
    let rotations = array(py, Dtype::F32, &[BONES, 4], &rotations)?;
    record!(py, "throng.vrm", Pose(rotations, Tuple(pose.hips_offset)))
}

pub(super) fn meta<'py>(py: Python<'py>, meta: &Meta) -> Result<Object<'py>> {
    let (version, members) = match meta {
        Meta::V0(members) => (Some(0), to_python(py, members)?),
        Meta::V1(members) => (Some(1), to_python(py, members)?),
        _ => (None, PyDict::new(py).into_any()),
    };
    record!(py, "throng.vrm", Meta(meta.name(), version, members))
}

pub(super) fn node<'py>(py: Python<'py>, index: usize, node: &Node) -> Result<Object<'py>> {
    let rest = placement(py, node.rest)?;
    record!(py, "throng.vrm", Node(index, &node.name, node.parent, rest, node.posable))
}

pub(super) fn texture<'py>(py: Python<'py>, texture: &Texture) -> Result<Object<'py>> {
    let sampler = texture.sampler;
    let [magnify, minify] = [sampler.magnify, sampler.minify].map(word_for);
    let (mipmap, wrap) = (sampler.mipmap.map(word_for), Tuple(sampler.wrap.map(word_for)));
    record!(py, "throng.vrm", Texture(texture.image, magnify, minify, mipmap, wrap))
}

pub(super) fn spring_settings(py: Python<'_>, settings: SpringSettings) -> Result<Object<'_>> {
    let SpringSettings { stiffness, drag, gravity_power, hit_radius, .. } = settings;
    let direction = Tuple(settings.gravity_direction);
    record!(py, "throng.vrm", SpringSettings(stiffness, drag, gravity_power, direction, hit_radius))
}

pub(super) fn spring_joint<'py>(py: Python<'py>, joint: &SpringJoint) -> Result<Object<'py>> {
    let settings = spring_settings(py, joint.settings)?;
    record!(py, "throng.vrm", SpringJoint(joint.node, Tuple(joint.tail), settings, joint.center))
}

pub(super) fn node_collider<'py>(py: Python<'py>, collider: &NodeCollider) -> Result<Object<'py>> {
    let shape = match collider.shape {
        Collider::Sphere { center, radius, inside } => {
            record!(py, "throng.vrm", Sphere(Tuple(center), radius, inside))
        }
        Collider::Capsule { ends: [start, end], radius, inside } => {
            record!(py, "throng.vrm", Capsule(Tuple(start), Tuple(end), radius, inside))
        }
        Collider::Plane { point, normal } => {
            record!(py, "throng.vrm", Plane(Tuple(point), Tuple(normal)))
        }
        other => Err(Failure::internal(format_args!("{other:?} has no class"))),
    }?;
    record!(py, "throng.vrm", NodeCollider(collider.node, shape))
}

pub(super) fn geometry<'py>(py: Python<'py>, geometry: &Geometry) -> Result<Object<'py>> {
    let (vertices, indices, morphs) = (geometry.vertices(), geometry.indices(), geometry.morphs());
    let parts = geometry.parts().iter().map(|item| part(py, item)).collect::<Result<Vec<_>>>()?;
    record!(
        py,
        "throng.vrm",
        Geometry(
            array(py, Dtype::Record("throng.vrm", "VERTEX"), &[vertices.len()], vertices)?,
            array(py, Dtype::U32, &[indices.len()], indices)?,
            array(py, Dtype::Record("throng.vrm", "MORPH"), &[morphs.len()], morphs)?,
            Tuple(parts),
        )
    )
}

fn part<'py>(py: Python<'py>, part: &Part) -> Result<Object<'py>> {
    let slice = |range: &Range<u32>| py.get_type::<PySlice>().call1((range.start, range.end));
    let (third_person, first_person) = (slice(&part.third_person)?, slice(&part.first_person)?);
    record!(py, "throng.vrm", Part(part.node, part.material, third_person, first_person))
}
