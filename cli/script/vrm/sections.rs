//! What a VRM script can record.

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::Value;
use throng_core::vrm::{
    AlphaMode, Avatar, Bone, Material, MaterialColor, MaterialValues, Matrix, Meta, Model, Shading,
    SpringJoint, schema::mtoon::TextureInfo,
};

use super::ScriptedAvatar;
use crate::script::trace::{Entry, Section};

pub(super) fn read(scripted: &ScriptedAvatar, name: &str) -> Result<Section> {
    let avatar = scripted.crowd.avatar(scripted.star)?;
    let model = avatar.model();
    match name {
        "nodes" => (0..model.nodes().len())
            .map(|node| Ok((node.to_string(), columns(avatar.world_matrix(node)?))))
            .collect(),
        "skins" => skins(&avatar),
        "expressions" => model
            .expressions()
            .map(|(id, name)| Ok((name.to_owned(), Entry::Number(avatar.expression_weight(id)?))))
            .collect(),
        "morphs" => {
            let morphed =
                model.geometry().mesh_nodes().iter().filter(|mesh| !mesh.morphs.is_empty());
            Ok(morphed
                .map(|mesh| {
                    (mesh.node.to_string(), numbers(&avatar.morph_weights()[mesh.morphs.clone()]))
                })
                .collect())
        }
        "gaze" => {
            let (yaw, pitch) = avatar.sight().map_or((0.0, 0.0), |sight| (sight.yaw, sight.pitch));
            Ok(named([("yaw", Entry::Number(yaw)), ("pitch", Entry::Number(pitch))]))
        }
        "materials" => materials(&avatar),
        "meta" => meta(model),
        "bones" => Ok(named(
            Bone::ALL
                .iter()
                .filter_map(|&bone| Some((bone.name(), integer(model.bone_node(bone)?)))),
        )),
        "joints" => model.spring_joints().iter().map(|one| joint(one, &avatar)).collect(),
        "first_person" => first_person(model),
        "root" => {
            let root = avatar.placement();
            Ok(named([
                ("translation", numbers(&root.translation)),
                ("rotation", numbers(&root.rotation)),
                ("scale", numbers(&root.scale)),
            ]))
        }
        "motions" => Ok(named([("log", Entry::Texts(scripted.log.clone()))])),
        _ => bail!("a VRM script has no section {name:?}"),
    }
}

fn named<'a>(entries: impl IntoIterator<Item = (&'a str, Entry)>) -> Section {
    entries.into_iter().map(|(name, entry)| (name.to_owned(), entry)).collect()
}

fn numbers(values: &[f32]) -> Entry {
    Entry::Numbers(values.into())
}

fn integer(value: usize) -> Entry {
    Entry::Integer(value as i64)
}

fn columns(matrix: Matrix) -> Entry {
    Entry::Numbers((0..4).flat_map(|column| matrix.map(|row| row[column])).collect())
}

/// A schema's value as an entry. Objects and mixed lists have none.
fn plain(value: &Value) -> Option<Entry> {
    let number = |value: &Value| value.as_f64().map(|number| number as f32);
    match value {
        Value::Bool(flag) => Some(Entry::Integer((*flag).into())),
        Value::Number(_) => number(value).map(Entry::Number),
        Value::String(text) => Some(Entry::Text(text.clone())),
        Value::Array(items) => {
            let texts = || {
                items
                    .iter()
                    .map(|item| item.as_str().map(String::from))
                    .collect::<Option<_>>()
                    .map(Entry::Texts)
            };
            items.iter().map(number).collect::<Option<_>>().map(Entry::Numbers).or_else(texts)
        }
        Value::Null | Value::Object(_) => None,
    }
}

fn plain_members(object: &impl Serialize) -> Result<Section> {
    let object = serde_json::to_value(object)?;
    Ok(object
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(name, value)| Some((name.clone(), plain(value)?)))
        .collect())
}

fn skins(avatar: &Avatar<'_>) -> Result<Section> {
    let mut section = Section::new();
    for skin in 0..avatar.model().skin_lens().len() {
        section.extend(
            avatar
                .skin_matrices(skin)?
                .enumerate()
                .map(|(joint, matrix)| (format!("{skin}.{joint}"), columns(matrix))),
        );
    }
    Ok(section)
}

fn joint(joint: &SpringJoint, avatar: &Avatar<'_>) -> Result<(String, Entry)> {
    let settings = avatar.spring_settings(joint.node)?;
    let values = [
        settings.stiffness,
        settings.drag,
        settings.gravity_power,
        settings.hit_radius,
        joint.colliders().len() as f32,
    ];
    Ok((joint.node.to_string(), numbers(&values)))
}

fn meta(model: &Model) -> Result<Section> {
    let (version, mut section, thumbnail) = match model.meta() {
        Some(Meta::V0(meta)) => ("0", plain_members(meta)?, "texture"),
        Some(Meta::V1(meta)) => ("1", plain_members(meta)?, "thumbnailImage"),
        _ => return Ok(Section::new()),
    };
    section.remove(thumbnail);
    if version == "1" {
        // A schema leaves an empty list out.
        for list in ["authors", "references"] {
            section.entry(list.into()).or_insert(Entry::Texts(Vec::new()));
        }
    }
    section.insert("metaVersion".into(), Entry::Text(version.into()));
    Ok(section)
}

fn first_person(model: &Model) -> Result<Section> {
    let mut section = Section::new();
    for mesh in model.geometry().mesh_nodes() {
        let parts = model.geometry().parts().iter().filter(|part| part.node == mesh.node);
        section.insert(
            format!("{}.triangles", mesh.node),
            integer(parts.map(|part| part.first_person.len() / 3).sum()),
        );
        section.extend(
            plain(&serde_json::to_value(mesh.annotation)?)
                .map(|entry| (format!("{}.type", mesh.node), entry)),
        );
    }
    Ok(section)
}

fn materials(avatar: &Avatar<'_>) -> Result<Section> {
    let model = avatar.model();
    let mut section = Section::new();
    for (index, material) in model.materials().iter().enumerate() {
        let values = model
            .per_avatar_materials()
            .binary_search(&index)
            .ok()
            .map(|row| &avatar.material_values()[row]);
        let properties = material_properties(material, values)?.into_iter();
        section.extend(properties.map(|(name, entry)| (format!("{index}.{name}"), entry)));
    }
    Ok(section)
}

fn material_properties(material: &Material, values: Option<&MaterialValues>) -> Result<Section> {
    let texture = |info: &Option<TextureInfo>| {
        info.as_ref().and_then(|info| info.index).map_or(Entry::Integer(-1), integer)
    };
    let mut properties = material.mtoon().map(plain_members).transpose()?.unwrap_or_default();
    let mut add = |name: &str, entry| properties.insert(name.to_owned(), entry);

    let kind = match material.shading {
        Shading::MToon(_) => "mtoon",
        Shading::Unlit => "unlit",
        _ => "pbr",
    };
    let alpha_mode = match material.alpha_mode {
        AlphaMode::Opaque => "OPAQUE",
        AlphaMode::Blend => "BLEND",
        AlphaMode::Mask { cutoff } => {
            add("alphaCutoff", Entry::Number(cutoff));
            "MASK"
        }
    };
    add("type", Entry::Text(kind.into()));
    add("alphaMode", Entry::Text(alpha_mode.into()));
    add("doubleSided", Entry::Integer(material.double_sided.into()));
    add("baseColorTexture", texture(&material.base_color_texture));
    if let Some(transform) = material.base_color_texture.as_ref().map(TextureInfo::transform) {
        let own = [transform.offset, transform.scale].concat();
        let moved = |index: usize| {
            values.map_or(own[index], |values| {
                own[index] * values.uv_keep[index] + values.uv_add[index]
            })
        };
        add("uvTransform", Entry::Numbers((0..4).map(moved).collect()));
    }
    for (name, which, channels) in [
        ("baseColorFactor", MaterialColor::Base, 4),
        ("emissiveFactor", MaterialColor::Emission, 3),
        ("shadeColorFactor", MaterialColor::Shade, 3),
        ("matcapFactor", MaterialColor::Matcap, 3),
        ("parametricRimColorFactor", MaterialColor::Rim, 3),
        ("outlineColorFactor", MaterialColor::Outline, 3),
    ] {
        if let Some(own) = material.color(which) {
            add(name, numbers(&values.map_or(own, |values| values.color(which))[..channels]));
        }
    }
    if material.shading != Shading::Unlit {
        add("emissiveStrength", Entry::Number(material.emissive_strength));
        add("emissiveTexture", texture(&material.emissive_texture));
        add("normalTexture", texture(&material.normal_texture));
    }
    if let Some(mtoon) = material.mtoon() {
        add("shadeMultiplyTexture", texture(&mtoon.shade_multiply_texture));
        add("shadingShiftTexture", texture(&mtoon.shading_shift_texture));
        add("matcapTexture", texture(&mtoon.matcap_texture));
        add("rimMultiplyTexture", texture(&mtoon.rim_multiply_texture));
        add("outlineWidthMultiplyTexture", texture(&mtoon.outline_width_multiply_texture));
        add("uvAnimationMaskTexture", texture(&mtoon.uv_animation_mask_texture));
    }
    Ok(properties)
}
