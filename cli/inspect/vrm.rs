//! The summary of a VRM model.

use anyhow::Result;
use serde_json::{Value, json};
use throng_core::vrm::{Crowd, LoadOptions, Meta, Model, Placement};

use super::{Summary, avatar_bytes, weighed};
use crate::family::ModelName;

pub(super) fn summary(name: &ModelName, strict: bool) -> Result<Summary> {
    let mut options = LoadOptions::default();
    options.strict = strict;
    let (model, model_bytes) = weighed(|| name.load_vrm(options))?;
    if strict {
        model.images().iter().flatten().try_for_each(|image| image.decode().map(drop))?;
    }
    let (version, licence) = match model.meta() {
        Some(Meta::V0(meta)) => ("VRM 0.x", serde_json::to_value(meta)?),
        Some(Meta::V1(meta)) => ("VRM 1.0", serde_json::to_value(meta)?),
        _ => ("glTF 2.0", Value::Null),
    };
    Ok(Summary {
        family: "vrm",
        version: version.into(),
        name: model.meta().map(Meta::name).filter(|name| !name.is_empty()).map(String::from),
        licence,
        contents: contents(&model),
        cost: cost(&model, model_bytes)?,
        warnings: model.warnings().into(),
    })
}

fn contents(model: &Model) -> Value {
    let springs = model.document().spring_bone.springs.iter();
    let clips =
        model.clips().iter().map(|clip| json!({"name": clip.name(), "seconds": clip.duration()}));
    json!({
        "nodes": model.nodes().len(),
        "bones": model.rest_pose().map(|(bone, _)| bone.name()).collect::<Value>(),
        "expressions": model.expressions().map(|(_, name)| name).collect::<Value>(),
        "morph_targets": model.morph_count(),
        "springs": springs.map(|spring| spring.name.as_deref().unwrap_or_default()).collect::<Value>(),
        "colliders": model.colliders().len(),
        "materials": model.materials().iter().map(|material| material.name.as_str()).collect::<Value>(),
        "textures": model.images().iter().flatten().map(|image| json!(image.size())).collect::<Value>(),
        "motions": clips.collect::<Value>(),
    })
}

fn cost(model: &Model, model_bytes: usize) -> Result<Value> {
    let mut crowd = Crowd::new();
    let avatar_bytes = avatar_bytes(|| crowd.spawn(model, Placement::IDENTITY))?;
    let (cost, joints) = (model.cost(), model.spring_joints());
    Ok(json!({
        "memory_bytes": model_bytes,
        "avatar_bytes": avatar_bytes,
        "texture_bytes": cost.texture_bytes,
        "triangles": cost.triangles,
        "vertices": model.geometry().vertices().len(),
        "joints": model.palette_len(),
        "spring_joints": joints.len(),
        "collision_checks": joints.iter().map(|joint| joint.colliders().len()).sum::<usize>(),
        "frame_work": cost.frame_work,
    }))
}
