//! Expressions with their references resolved.

use std::collections::HashSet;

use super::{all_finite, existing};
use crate::{
    load::Report,
    vrm::format::{
        Document,
        schema::v1::{self, MaterialColor, Override},
    },
};

#[derive(Debug)]
pub(crate) struct Expression {
    pub(crate) name: String,
    pub(crate) is_binary: bool,
    /// On blinking, on the gaze and on the mouth.
    pub(crate) overrides: [Override; 3],
    /// A node, a target of its mesh, and that target's weight.
    pub(crate) morphs: Vec<(usize, usize, f32)>,
    /// A material, a colour that it has, and that colour's target.
    pub(crate) colors: Vec<(usize, MaterialColor, [f32; 4])>,
    /// A material, and the target of its textures' offset and scale.
    pub(crate) transforms: Vec<(usize, [f32; 4])>,
}

/// Also marks the materials that are bound.
pub(super) fn check(document: &mut Document, report: &mut Report) -> Vec<Expression> {
    let mut names = HashSet::new();
    let mut expressions = Vec::new();
    for (name, expression) in document.expressions.iter() {
        if names.insert(name) {
            expressions.push(resolve(name, expression, document, report));
        } else {
            report.warn(
                format_args!("expressions.custom.{name}"),
                "a preset has that name; it is ignored",
            );
        }
    }
    for Expression { colors, transforms, .. } in &expressions {
        for material in colors.iter().map(|bind| bind.0).chain(transforms.iter().map(|bind| bind.0))
        {
            document.materials[material].per_avatar = true;
        }
    }
    expressions
}

fn resolve(
    name: &str,
    expression: &v1::Expression,
    document: &Document,
    report: &mut Report,
) -> Expression {
    let place = format_args!("expressions.{name}");
    let morphs = expression.morph_target_binds.iter().filter_map(|bind| {
        let node = existing(bind.node, document.nodes.len(), "node", place, report)?;
        let targets = document.mesh_of(node).map_or(0, |mesh| mesh.weights.len());
        let target = existing(bind.index, targets, "morph target", place, report)?;
        all_finite(&[bind.weight], place, report).then_some((node, target, bind.weight))
    });
    let morphs = morphs.collect();

    let materials = &document.materials;
    let colors = expression.material_color_binds.iter().filter_map(|bind| {
        let material = existing(bind.material, materials.len(), "material", place, report)?;
        let color = bind.kind.filter(|&color| materials[material].color(color).is_some())?;
        all_finite(&bind.target_value, place, report).then_some((
            material,
            color,
            bind.target_value,
        ))
    });
    let colors = colors.collect();

    let transforms = expression.texture_transform_binds.iter().filter_map(|bind| {
        let material = existing(bind.material, materials.len(), "material", place, report)?;
        let target = [bind.offset[0], bind.offset[1], bind.scale[0], bind.scale[1]];
        all_finite(&target, place, report).then_some((material, target))
    });
    Expression {
        name: name.to_owned(),
        is_binary: expression.is_binary,
        overrides: [
            expression.override_blink,
            expression.override_look_at,
            expression.override_mouth,
        ],
        morphs,
        colors,
        transforms: transforms.collect(),
    }
}
