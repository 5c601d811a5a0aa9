//! The attributes and morph targets of a primitive. What is unusable costs only itself.

use glam::Vec3;
use gltf::json::{
    Accessor, Index,
    mesh::{MorphTarget, Primitive, Semantic},
    validation::Checked,
};

use super::Data;
use crate::{Fault, load::Report};

/// Each list has one entry per position, or none. Only positions may be other than finite.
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

pub(super) fn read_vertices(
    primitive: &Primitive,
    data: &Data<'_>,
    report: &mut Report,
) -> Result<VertexSet, Fault> {
    let accessor = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let Some(positions) = accessor(Semantic::Positions) else { return Ok(VertexSet::default()) };
    let mut set =
        VertexSet { positions: data.floats(positions, [0.0; 3])?, ..VertexSet::default() };

    let mut attributes = Attributes { count: set.positions.len(), data, report };
    set.normals = attributes.floats(accessor(Semantic::Normals), [0.0; 3])?;
    set.tangents = attributes.floats(accessor(Semantic::Tangents), [0.0, 0.0, 0.0, 1.0])?;
    set.colors = attributes.floats(accessor(Semantic::Colors(0)), [1.0; 4])?;
    for (slot, number) in (0..2).zip(0..) {
        set.uvs[slot] = attributes.floats(accessor(Semantic::TexCoords(number)), [0.0; 2])?;
        set.joints[slot] =
            attributes.read(accessor(Semantic::Joints(number)), |index| data.integers(index))?;
        set.weights[slot] = attributes.floats(accessor(Semantic::Weights(number)), [0.0; 4])?;
    }
    for (accessors, target) in primitive.targets.iter().flatten().zip(0..) {
        attributes.add_target(accessors, target, &mut set.morphs)?;
    }

    // A target's position and its normal arrive apart, and are joined here.
    set.morphs.sort_by_key(|delta| (delta.vertex, delta.target));
    set.morphs.dedup_by(|next, kept| {
        let same = (next.vertex, next.target) == (kept.vertex, kept.target);
        if same {
            kept.position += next.position;
            kept.normal += next.normal;
        }
        same
    });
    set.morphs.shrink_to_fit();
    Ok(set)
}

struct Attributes<'a> {
    count: usize,
    data: &'a Data<'a>,
    report: &'a mut Report,
}

impl Attributes<'_> {
    /// One value per position, or none.
    fn read<T>(
        &mut self,
        accessor: Option<Index<Accessor>>,
        read: impl FnOnce(Index<Accessor>) -> Result<Vec<T>, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        let values = read(accessor).and_then(|mut values| {
            values.truncate(self.count);
            let short = || {
                Fault::invalid(
                    format_args!("accessors[{accessor}]"),
                    "it has fewer elements than there are positions",
                )
            };
            (values.len() == self.count).then_some(values).ok_or_else(short)
        });
        Ok(self.report.tolerate(values)?.unwrap_or_default())
    }

    /// A number that is absent or not finite is taken from `fill`.
    fn floats<const N: usize>(
        &mut self,
        accessor: Option<Index<Accessor>>,
        fill: [f32; N],
    ) -> Result<Vec<[f32; N]>, Fault> {
        let data = self.data;
        let mut values = self.read(accessor, |index| data.floats(index, fill))?;
        let numbers = values.as_flattened_mut().iter_mut().zip(fill.into_iter().cycle());
        let repairs = numbers
            .filter(|(number, _)| !number.is_finite())
            .map(|(number, fill)| *number = fill)
            .count();
        self.warn_of_repairs(accessor, repairs);
        Ok(values)
    }

    fn add_target(
        &mut self,
        accessors: &MorphTarget,
        target: u32,
        morphs: &mut Vec<MorphDelta>,
    ) -> Result<(), Fault> {
        for (accessor, is_normal) in [(accessors.positions, false), (accessors.normals, true)] {
            let Some(index) = accessor else { continue };
            let mut deltas = self.report.tolerate(self.data.deltas(index))?.unwrap_or_default();
            let repairs =
                deltas.extract_if(.., |(_, delta)| !Vec3::from(*delta).is_finite()).count();
            self.warn_of_repairs(accessor, repairs);
            self.data.budget.spend::<MorphDelta>(deltas.len())?;
            morphs.extend(deltas.into_iter().filter(|&(vertex, _)| vertex < self.count).map(
                |(vertex, delta)| {
                    let (position, normal) = if is_normal {
                        (Vec3::ZERO, delta.into())
                    } else {
                        (delta.into(), Vec3::ZERO)
                    };
                    MorphDelta { vertex: vertex as u32, target, position, normal }
                },
            ));
        }
        Ok(())
    }

    fn warn_of_repairs(&mut self, accessor: Option<Index<Accessor>>, repairs: usize) {
        if let Some(accessor) = accessor.filter(|_| repairs > 0) {
            self.report.warn(
                format_args!("accessors[{accessor}]"),
                format_args!("{repairs} values are not finite; they are ignored"),
            );
        }
    }
}
