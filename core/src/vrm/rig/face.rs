//! Expressions as lists of what each moves.

use std::ops::Range;

use glam::Vec4;

use super::{Geometry, append};
use crate::vrm::{
    MaterialValues,
    format::{
        Checked,
        schema::v1::{MaterialColor, Override},
    },
};

/// One expression's ranges in the lists of binds.
pub(crate) struct Binds {
    pub(crate) morphs: Range<usize>,
    pub(crate) materials: Range<usize>,
}

pub(crate) struct MaterialBind {
    pub(crate) target: Vec4,
    /// The position among the per-avatar materials.
    pub(crate) row: usize,
    /// `None` for the texture transform.
    pub(crate) color: Option<MaterialColor>,
}

/// Expressions that others can hold back.
pub(crate) struct OverrideGroup {
    pub(crate) members: Vec<usize>,
    pub(crate) overriders: Vec<(usize, Override)>,
}

#[derive(Default)]
pub(crate) struct Face {
    pub(crate) binds: Vec<Binds>,
    /// A morph weight's index, and what a weight of 1 adds to it.
    pub(crate) morph_binds: Vec<(u32, f32)>,
    pub(crate) material_binds: Vec<MaterialBind>,
    pub(crate) binary: Vec<usize>,
    /// Only the groups that something overrides.
    pub(crate) groups: Vec<OverrideGroup>,
    /// The per-avatar materials, rising.
    pub(crate) materials: Vec<usize>,
    pub(crate) rest_materials: Vec<MaterialValues>,
    pub(crate) names: Vec<String>,
}

impl Face {
    pub(super) fn new(model: &Checked, geometry: &Geometry) -> Self {
        let materials =
            model.document.materials.iter().enumerate().filter(|(_, material)| material.per_avatar);
        let (materials, rest_materials) =
            materials.map(|(index, material)| (index, MaterialValues::at_rest(material))).unzip();
        let mut face =
            Self { materials, rest_materials, groups: override_groups(model), ..Self::default() };

        for (index, expression) in model.expressions.iter().enumerate() {
            let morphs = expression
                .morphs
                .iter()
                .map(|&(node, target, weight)| (geometry.morph_index(node, target) as u32, weight));
            let colors = expression.colors.iter().map(|&(material, color, target)| {
                let target = if color == MaterialColor::Base {
                    target.into()
                } else {
                    Vec4::from(target).with_w(1.0)
                };
                (material, Some(color), target)
            });
            let transforms = expression
                .transforms
                .iter()
                .map(|&(material, target)| (material, None, target.into()));
            let materials =
                colors.chain(transforms).map(|(material, color, target)| MaterialBind {
                    target,
                    row: face.materials.partition_point(|&other| other < material),
                    color,
                });
            let materials = append(&mut face.material_binds, materials);
            face.binds.push(Binds { morphs: append(&mut face.morph_binds, morphs), materials });
            face.binary.extend(expression.is_binary.then_some(index));
            face.names.push(expression.name.clone());
        }
        face
    }

    pub(crate) fn expression(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|found| found == name)
    }
}

fn override_groups(model: &Checked) -> Vec<OverrideGroup> {
    let names = &model.document.override_groups;
    let groups = [&names.blink, &names.look_at, &names.mouth].into_iter().enumerate().map(
        |(kind, names)| {
            // An expression cannot override its own group.
            let (members, others): (Vec<_>, Vec<_>) = (0..model.expressions.len())
                .partition(|&index| names.contains(&model.expressions[index].name));
            let overriders =
                others.into_iter().map(|index| (index, model.expressions[index].overrides[kind]));
            OverrideGroup {
                members,
                overriders: overriders.filter(|&(_, mode)| mode != Override::None).collect(),
            }
        },
    );
    groups.filter(|group| !group.overriders.is_empty()).collect()
}
