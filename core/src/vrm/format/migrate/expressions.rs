//! Blend shape groups as expressions.

use std::collections::HashMap;

use super::MeshNodes;
use crate::{
    Fault,
    load::{Budget, Report},
    vrm::format::{
        Material,
        schema::{
            v0,
            v1::{
                Expression, Expressions, MaterialColor, MaterialColorBind, MorphTargetBind,
                TextureTransformBind,
            },
        },
    },
};

pub(super) fn convert(
    old: &v0::BlendShapeMaster,
    materials: &[Material],
    mesh_nodes: &MeshNodes,
    budget: &Budget,
    report: &mut Report,
) -> Result<Expressions, Fault> {
    let mut materials_by_name = HashMap::<_, Vec<_>>::new();
    for (index, material) in materials.iter().enumerate() {
        materials_by_name.entry(material.name.as_str()).or_default().push(index);
    }

    let mut new = Expressions::default();
    for (index, group) in old.blend_shape_groups.iter().enumerate() {
        let place = format_args!("extensions.VRM.blendShapeMaster.blendShapeGroups[{index}]");
        let mut expression = Expression { is_binary: group.is_binary, ..Expression::default() };
        for bind in &group.binds {
            let nodes = mesh_nodes.of(bind.mesh);
            if let (Some(mesh), []) = (bind.mesh, nodes) {
                report.warn(place, format_args!("no node has mesh {mesh}; the bind is ignored"));
            }
            budget.spend::<MorphTargetBind>(nodes.len())?;
            expression.morph_target_binds.extend(nodes.iter().map(|&node| MorphTargetBind {
                node: Some(node),
                index: bind.index,
                weight: bind.weight / 100.0,
                ..MorphTargetBind::default()
            }));
        }
        for value in &group.material_values {
            let named =
                materials_by_name.get(value.material_name.as_str()).map_or(&[][..], Vec::as_slice);
            budget.spend::<MaterialColorBind>(named.len())?;
            if named.is_empty()
                || !named.iter().all(|&material| bind_material(&mut expression, material, value))
            {
                let v0::MaterialValue { material_name, property_name, .. } = value;
                report.warn(
                    place,
                    format_args!(
                        "{property_name} of {material_name:?} cannot be bound; it is ignored"
                    ),
                );
            }
        }

        let name = group.preset_name.as_deref().and_then(preset).unwrap_or(&group.name);
        let list =
            if Expressions::PRESETS.contains(&name) { &mut new.preset } else { &mut new.custom };
        if list.contains_key(name) {
            report.warn(place, format_args!("{name:?} is defined twice; the first counts"));
        } else {
            list.insert(name.to_owned(), expression);
        }
    }
    Ok(new)
}

/// False if the property has no counterpart.
fn bind_material(expression: &mut Expression, material: usize, value: &v0::MaterialValue) -> bool {
    let material = Some(material);
    let mut target_value = [0.0, 0.0, 0.0, 1.0];
    target_value.iter_mut().zip(&value.target_value).for_each(|(number, given)| *number = *given);
    let color = match value.property_name.as_str() {
        "_Color" => MaterialColor::Base,
        "_ShadeColor" => MaterialColor::Shade,
        "_EmissionColor" => MaterialColor::Emission,
        "_RimColor" => MaterialColor::Rim,
        "_OutlineColor" => MaterialColor::Outline,
        "_MainTex_ST" => {
            let [width, height, u, v] = target_value;
            let (scale, offset) = ([width, height], [u, 1.0 - height - v]);
            expression.texture_transform_binds.push(TextureTransformBind {
                material,
                scale,
                offset,
                ..Default::default()
            });
            return true;
        }
        _ => return false,
    };
    expression.material_color_binds.push(MaterialColorBind {
        material,
        kind: Some(color),
        target_value,
        ..Default::default()
    });
    true
}

fn preset(old: &str) -> Option<&'static str> {
    Some(match old.to_ascii_lowercase().as_str() {
        "a" => "aa",
        "i" => "ih",
        "u" => "ou",
        "e" => "ee",
        "o" => "oh",
        "joy" => "happy",
        "sorrow" => "sad",
        "fun" => "relaxed",
        "blink_l" => "blinkLeft",
        "blink_r" => "blinkRight",
        other => {
            return Expressions::PRESETS
                .iter()
                .copied()
                .find(|name| name.eq_ignore_ascii_case(other));
        }
    })
}
