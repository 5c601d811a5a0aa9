//! Builds the public description of a model.

use std::collections::HashMap;

use super::items::*;
use crate::{
    ModelId,
    live2d::{
        Bounds, Generation, Placement,
        format::{
            labels::{Label, Labels},
            moc::{Compositing, Moc},
            settings::Layout,
        },
        rig::{Rig, keyforms::POINTS_PER_QUAD},
    },
};

pub(super) struct Contents {
    pub(super) parameters: Vec<Parameter>,
    pub(super) parameter_groups: Vec<ParameterGroup>,
    pub(super) paired_parameters: Vec<[ParameterId; 2]>,
    pub(super) parts: Vec<Part>,
    pub(super) drawables: Vec<Drawable>,
    pub(super) offscreens: Vec<Offscreen>,
    pub(super) mask_sets: Vec<Box<[usize]>>,
}

impl Contents {
    pub(super) fn new(model: ModelId, moc: &Moc, rig: &Rig, [names, data]: &[Labels; 2]) -> Self {
        let mut masks = MaskSets::default();
        // For each part, the nearest off-screen group, which may be its own.
        let mut layers = Vec::<Option<usize>>::new();
        for part in &moc.parts {
            layers.push(part.offscreen.or(part.object.part.and_then(|parent| layers[parent])));
        }
        let drawables = drawables(model, moc, rig, &layers, &data.user_data, &mut masks);
        let offscreens = moc.offscreens.iter().map(|offscreen| Offscreen {
            part: PartId::new(model, offscreen.part),
            parent: moc.parts[offscreen.part].object.part.and_then(|parent| layers[parent]),
            blend: offscreen.compositing.blend,
            mask: masks.intern(&offscreen.compositing),
        });
        let groups = names.parameter_groups.iter().map(|label| ParameterGroup {
            name: label.id.clone(),
            display_name: label.text.clone(),
            parent: Some(label.group_id.clone()).filter(|parent| !parent.is_empty()),
        });
        let find = |name: &str| Some(ParameterId::new(model, rig.parameters.find(name)? as usize));
        let pairs = names.combined_parameters.iter().filter_map(|pair| match pair.as_slice() {
            [x, y] => Some([find(x)?, find(y)?]),
            _ => None,
        });
        Self {
            parameters: parameters(model, moc, rig, names),
            parameter_groups: groups.collect(),
            paired_parameters: pairs.collect(),
            parts: parts(model, moc, &names.parts),
            drawables,
            offscreens: offscreens.collect(),
            mask_sets: masks.sets,
        }
    }
}

/// Users take a label out, so that a long one is copied once however many things share its id.
fn by_id(labels: &[Label]) -> HashMap<&str, &Label> {
    labels.iter().map(|label| (label.id.as_str(), label)).collect()
}

fn parameters(model: ModelId, moc: &Moc, rig: &Rig, names: &Labels) -> Vec<Parameter> {
    let mut labels = by_id(&names.parameters);
    let groups: HashMap<_, _> =
        names.parameter_groups.iter().map(|group| &group.id).zip(0..).collect();
    let declared = moc.parameters[..moc.declared_parameters].iter().enumerate();
    let parameters = declared.map(|(index, parameter)| {
        let label = labels.remove(parameter.name.as_str());
        Parameter {
            id: ParameterId::new(model, index),
            name: parameter.name.clone(),
            display_name: label.map(|label| label.text.clone()),
            group: label.and_then(|label| groups.get(&label.group_id).copied()),
            min: parameter.min,
            max: parameter.max,
            default: rig.parameters.defaults[index],
            repeats: parameter.repeats,
        }
    });
    parameters.collect()
}

fn parts(model: ModelId, moc: &Moc, labels: &[Label]) -> Vec<Part> {
    let mut labels = by_id(labels);
    let parts = moc.parts.iter().enumerate().map(|(index, part)| Part {
        id: PartId::new(model, index),
        name: part.object.name.clone(),
        display_name: labels.remove(part.object.name.as_str()).map(|label| label.text.clone()),
        parent: part.object.part.map(|parent| PartId::new(model, parent)),
        offscreen: part.offscreen,
    });
    parts.collect()
}

fn drawables(
    model: ModelId,
    moc: &Moc,
    rig: &Rig,
    layers: &[Option<usize>],
    user_data: &[Label],
    masks: &mut MaskSets,
) -> Vec<Drawable> {
    let mut user_data = by_id(user_data);
    let drawables = moc.meshes.iter().enumerate().map(|(index, mesh)| {
        let (mut uvs, mut indices) = (mesh.uvs.clone(), mesh.indices.clone());
        if moc.canvas.y_down {
            indices.chunks_mut(3).for_each(<[u16]>::reverse);
        } else {
            uvs.iter_mut().for_each(|uv| uv[1] = 1.0 - uv[1]);
        }
        let first = rig.geometry.meshes[index].quads.start as usize * POINTS_PER_QUAD;
        Drawable {
            id: DrawableId::new(model, index),
            name: mesh.object.name.clone(),
            part: mesh.object.part.map(|part| PartId::new(model, part)),
            offscreen: mesh.object.part.and_then(|part| layers[part]),
            vertices: first..first + uvs.len(),
            uvs,
            indices,
            texture: mesh.texture,
            blend: mesh.compositing.blend,
            double_sided: mesh.double_sided,
            mask: masks.intern(&mesh.compositing),
            user_data: user_data.remove(mesh.object.name.as_str()).map(|label| label.text.clone()),
        }
    });
    drawables.collect()
}

#[derive(Default)]
struct MaskSets {
    sets: Vec<Box<[usize]>>,
    by_members: HashMap<Vec<usize>, usize>,
}

impl MaskSets {
    fn intern(&mut self, compositing: &Compositing) -> Option<Mask> {
        let mut members = Some(compositing.masks.clone()).filter(|masks| !masks.is_empty())?;
        members.sort_unstable();
        members.dedup();
        let set = *self.by_members.entry(members).or_insert_with_key(|members| {
            self.sets.push(members.as_slice().into());
            self.sets.len() - 1
        });
        Some(Mask { set, inverted: compositing.inverted_mask })
    }
}

pub(super) fn canvas(moc: &Moc) -> Canvas {
    let ([x, y], [width, height]) = (moc.canvas.origin, moc.canvas.size);
    let pixels_per_unit = moc.canvas.pixels_per_unit;
    let bottom = if moc.canvas.y_down { y - height } else { -y };
    let [min, max] = [[-x, bottom], [width - x, bottom + height]]
        .map(|corner| corner.map(|pixels| pixels / pixels_per_unit));
    Canvas { bounds: Bounds { min, max }, pixels_per_unit }
}

/// Cubism 2 positions the canvas's top left corner. Cubism 3 has the same formulas, with y turned
/// over, and applies them to the model's origin.
pub(super) fn layout(layout: &Layout, canvas: &Canvas, generation: Generation) -> Placement {
    let cubism2 = generation == Generation::Cubism2;
    let [width, height] = canvas.bounds.size();
    let by_size =
        layout.get("height").map(|v| v / height).or(layout.get("width").map(|v| v / width));
    let scale = by_size.unwrap_or(2.0 / if cubism2 { width } else { height });
    let (width, height) = (scale * width, scale * if cubism2 { -height } else { height });

    // Each key names a place, and how far across the canvas it is. The first that is given wins.
    let edge = |keys: [(&str, f32); 4], size: f32| {
        keys.iter().find_map(|&(key, share)| Some(layout.get(key)? - share * size))
    };
    let left = edge([("right", 1.0), ("left", 0.0), ("centerx", 0.5), ("x", 0.0)], width);
    let top = edge([("bottom", 1.0), ("top", 0.0), ("centery", 0.5), ("y", 0.0)], height);
    let offset = if cubism2 {
        let default_top = canvas.bounds.size()[1];
        [left.unwrap_or(-1.0) + width / 2.0, top.unwrap_or(default_top) + height / 2.0]
    } else {
        [left.unwrap_or(0.0), top.unwrap_or(0.0)]
    };
    Some(Placement::at(offset).with_scale(scale)).filter(|p| p.check().is_ok()).unwrap_or_default()
}
