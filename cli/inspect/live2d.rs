//! The summary of a Live2D model.

use anyhow::Result;
use serde_json::{Value, json};
use throng_core::live2d::{Crowd, Generation, LoadOptions, Model, Placement};

use super::{Summary, avatar_bytes, weighed};
use crate::input::ModelName;

pub(super) fn summary(name: &ModelName, strict: bool) -> Result<Summary> {
    let mut options = LoadOptions::default();
    options.strict = strict;
    let (model, model_bytes) = weighed(|| name.load_live2d(options))?;
    if strict {
        model.textures().iter().try_for_each(|image| image.decode().map(drop))?;
    }
    let editor = match (model.generation(), model.moc_version()) {
        (Generation::Cubism2, _) => "2",
        (_, 1) => "3.0",
        (_, 2) => "3.3",
        (_, 3) => "4.0",
        (_, 4) => "4.2",
        (_, 5) => "5.0",
        _ => "5.3",
    };
    Ok(Summary {
        family: "live2d",
        version: format!("Cubism {editor}"),
        name: None,
        licence: Value::Null,
        contents: contents(&model),
        cost: cost(&model, model_bytes)?,
        warnings: model.warnings().into(),
    })
}

fn contents(model: &Model) -> Value {
    let parameters = model.parameters().iter().map(
        |one| json!({"name": one.name, "min": one.min, "max": one.max, "default": one.default}),
    );
    let motions = model.motion_groups().iter().flat_map(|group| group.motions.iter().flatten());
    let motions = motions.map(|motion| {
        let (group, index) = motion.listing().unwrap_or_default();
        json!({"name": format!("{group}/{index}"), "seconds": motion.duration()})
    });
    json!({
        "parameters": parameters.collect::<Value>(),
        "parts": model.parts().iter().map(|part| part.name.as_str()).collect::<Value>(),
        "drawables": model.drawables().len(),
        "textures": model.textures().iter().map(|image| json!(image.size())).collect::<Value>(),
        "hit_areas": model.hit_areas().iter().map(|area| area.name.as_str()).collect::<Value>(),
        "motions": motions.collect::<Value>(),
        "expressions": model.expressions().iter().map(|one| one.name()).collect::<Value>(),
        "unlisted_motions": model.unlisted_motions(),
        "unlisted_expressions": model.unlisted_expressions(),
    })
}

fn cost(model: &Model, model_bytes: usize) -> Result<Value> {
    let mut crowd = Crowd::new();
    let avatar_bytes = avatar_bytes(|| crowd.spawn(model, Placement::IDENTITY))?;
    let cost = model.cost();
    Ok(json!({
        "memory_bytes": model_bytes,
        "avatar_bytes": avatar_bytes,
        "texture_bytes": cost.texture_bytes,
        "triangles": cost.triangles,
        "vertices": model.drawables().iter().map(|drawable| drawable.uvs.len()).sum::<usize>(),
        "mask_sets": model.mask_sets().len(),
        "offscreens": model.offscreens().len(),
        "frame_work": cost.frame_work,
    }))
}
