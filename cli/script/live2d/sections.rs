//! What `bake` records of a Live2D avatar.

use anyhow::{Result, bail};
use throng_core::live2d::{Appearance, Avatar, DrawableId, PartId};

use crate::script::trace::{Entry, Section};

const NAMES: &str = "parameters, parts, opacities, vertices, colors, order, offscreens, motions, \
                     hit_areas, hit_drawables and hit_parts";

pub(super) fn record(
    name: &str,
    avatar: Avatar,
    log: &[String],
    points: &[[f32; 2]],
) -> Result<Section> {
    let model = avatar.model();
    let drawable = |id: DrawableId| model.drawables()[id.index()].name.clone();
    let part = |id: PartId| model.parts()[id.index()].name.clone();
    let per_visible = |numbers: &dyn Fn(usize) -> Vec<f32>| {
        avatar
            .visible_drawables()
            .map(|id| (drawable(id), Entry::Numbers(numbers(id.index()))))
            .collect()
    };
    let per_point = |names: &dyn Fn([f32; 2]) -> Vec<String>| {
        (0..)
            .zip(points)
            .map(|(key, &point)| (u32::to_string(&key), Entry::Texts(names(point))))
            .collect()
    };
    Ok(match name {
        "parameters" => {
            numbers(model.parameters().iter().map(|p| &p.name), avatar.parameters().iter().copied())
        }
        "parts" => {
            numbers(model.parts().iter().map(|p| &p.name), avatar.part_opacities().iter().copied())
        }
        "opacities" => numbers(
            model.drawables().iter().map(|d| &d.name),
            avatar.drawables().iter().map(|row| row.opacity),
        ),
        "vertices" => per_visible(&|index| {
            avatar.vertices()[model.drawables()[index].vertices.clone()].concat()
        }),
        "colors" => per_visible(&|index| colors(&avatar.drawables()[index])),
        "order" => texts("drawables", avatar.visible_drawables().map(drawable).collect()),
        "offscreens" => {
            let groups = model.offscreens().iter().zip(avatar.offscreens());
            let entry =
                |row: &Appearance| Entry::Numbers([vec![row.opacity], colors(row)].concat());
            groups.map(|(group, row)| (part(group.part), entry(row))).collect()
        }
        "motions" => texts("log", log.to_vec()),
        "hit_areas" => {
            per_point(&|point| avatar.hit_areas(point).map(|area| area.name.clone()).collect())
        }
        "hit_drawables" => per_point(&|point| avatar.hit_drawables(point).map(drawable).collect()),
        "hit_parts" => per_point(&|point| avatar.hit_parts(point).map(part).collect()),
        _ => bail!("there is no section {name:?}; Live2D has {NAMES}"),
    })
}

fn numbers<'a>(
    keys: impl Iterator<Item = &'a String>,
    values: impl Iterator<Item = f32>,
) -> Section {
    keys.cloned().zip(values.map(Entry::Number)).collect()
}

fn texts(key: &str, texts: Vec<String>) -> Section {
    Section::from([(key.to_owned(), Entry::Texts(texts))])
}

fn colors(row: &Appearance) -> Vec<f32> {
    [row.multiply, row.screen].concat()
}
