//! A Live2D model's parameters, parts, clips and expressions.

use std::{
    ffi::{c_char, c_void},
    sync::{PoisonError, RwLock, RwLockReadGuard},
};

use throng_core::live2d::{self, DrawableId, Expression, Generation, Motion, ParameterId, PartId};

use super::placement::{ThrongBox2, ThrongLive2dPlacement};
use crate::{
    boundary::prelude::*,
    clip::ThrongClip,
    load::{Input, options::ThrongLoadOptions},
    model::ThrongModel,
};

pub(crate) struct Live2dModel {
    pub(crate) core: live2d::Model,
    /// The motions of all groups.
    pub(crate) listed: Vec<Motion>,
    /// The listed ones, then those that the host has added.
    expressions: RwLock<Vec<Expression>>,
    /// Those of a pose lie past the listed parameters.
    switches: Vec<ParameterId>,
}

impl Live2dModel {
    pub(crate) fn new(core: live2d::Model) -> Self {
        let listed = core.motion_groups().iter().flat_map(|group| &group.motions).flatten();
        let (listed, expressions) = (listed.cloned().collect(), core.expressions().to_vec().into());
        let prefix = if core.generation() == Generation::Cubism2 { "VISIBLE:" } else { "" };
        let switch = |part: &live2d::Part| core.parameter(&format!("{prefix}{}", part.name));
        Self {
            switches: core.parts().iter().filter_map(switch).collect(),
            core,
            listed,
            expressions,
        }
    }

    pub(crate) fn expressions(&self) -> RwLockReadGuard<'_, Vec<Expression>> {
        self.expressions.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn expression(&self, index: u32) -> Result<Expression> {
        item(&self.expressions(), index, "expression").cloned()
    }

    pub(super) fn index_of(&self, expression: Option<&Expression>) -> u32 {
        index_or_none(self.expressions().iter().position(|known| Some(known) == expression))
    }

    pub(crate) fn parameter(&self, index: u32) -> Result<ParameterId> {
        let listed = self.core.parameters().get(index as usize).map(|it| it.id);
        let switch = || self.switches.iter().copied().find(|it| it.index() == index as usize);
        listed.or_else(switch).ok_or_else(|| Failure::missing("parameter", index))
    }

    pub(super) fn part(&self, index: u32) -> Result<PartId> {
        Ok(item(self.core.parts(), index, "part")?.id)
    }

    pub(super) fn drawable(&self, index: u32) -> Result<DrawableId> {
        Ok(item(self.core.drawables(), index, "drawable")?.id)
    }
}

/// A Live2D model as a whole. Its positions are in model units, with x to the right and y up.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dModelInfo {
    /// The length of an avatar's row of vertices, with the padding between drawables.
    pub vertex_count: usize,
    /// The page on which it was made. Drawables may reach beyond it.
    pub canvas: ThrongBox2,
    /// How many of the editor's pixels make a model unit.
    pub pixels_per_unit: f32,
    /// Where its settings put it, in a view that spans -1 to 1.
    pub layout: ThrongLive2dPlacement,
    /// 2 for Cubism 2, and 3 for Cubism 3 to 5.3.
    pub generation: u32,
    /// The version of its moc's format, which each generation counts anew.
    pub moc_version: u32,
}

/// Fills `info`, of `size` bytes.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_model_get_info(
    model: ThrongModel,
    info: Fill<ThrongLive2dModelInfo>,
    size: Size,
) -> ThrongStatus {
    info.answer(size, || {
        let model = model.get()?;
        let model = &model.of.live2d()?.core;
        Ok(ThrongLive2dModelInfo {
            vertex_count: model.vertex_count(),
            canvas: model.canvas().bounds.into(),
            pixels_per_unit: model.canvas().pixels_per_unit,
            layout: model.layout().into(),
            generation: if model.generation() == Generation::Cubism2 { 2 } else { 3 },
            moc_version: model.moc_version().into(),
        })
    })
}

/// A number that shapes a Live2D model.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dParameter {
    /// What the editor shows, or null.
    pub display_name: *const c_char,
    /// What the editor calls its folder, or null.
    pub group: *const c_char,
    pub min: f32,
    pub max: f32,
    /// Its default value.
    pub rest: f32,
    /// Whether the greatest value is the least one again, as for an angle.
    pub repeats: bool,
    /// Whether blinking moves it.
    pub blinks: bool,
    /// Whether speech moves it.
    pub speaks: bool,
}

/// Fills `parameter`, of `size` bytes. Its text lasts until the model is destroyed.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_model_get_parameter(
    model: ThrongModel,
    index: u32,
    parameter: Fill<ThrongLive2dParameter>,
    size: Size,
) -> ThrongStatus {
    parameter.answer(size, || {
        let model = model.get()?;
        let core = &model.of.live2d()?.core;
        let parameter = item(core.parameters(), index, "parameter")?;
        let group = parameter.group.map(|group| &*core.parameter_groups()[group].display_name);
        Ok(ThrongLive2dParameter {
            display_name: model.strings.lend_or_null(parameter.display_name.as_deref()),
            group: model.strings.lend_or_null(group),
            min: parameter.min,
            max: parameter.max,
            rest: parameter.default,
            repeats: parameter.repeats,
            blinks: core.eye_parameters().any(|id| id == parameter.id),
            speaks: core.mouth_parameters().any(|id| id == parameter.id),
        })
    })
}

/// A folder of drawables with one opacity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongLive2dPart {
    /// What the editor shows, or null.
    pub display_name: *const c_char,
    /// The part that holds it, which has a lower index; or `THRONG_NONE`.
    pub parent: u32,
    /// The off-screen group that it owns, or `THRONG_NONE`.
    pub offscreen: u32,
}

/// Fills `part`, of `size` bytes. Its text lasts until the model is destroyed.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_model_get_part(
    model: ThrongModel,
    index: u32,
    part: Fill<ThrongLive2dPart>,
    size: Size,
) -> ThrongStatus {
    part.answer(size, || {
        let model = model.get()?;
        let part = item(model.of.live2d()?.core.parts(), index, "part")?;
        Ok(ThrongLive2dPart {
            display_name: model.strings.lend_or_null(part.display_name.as_deref()),
            parent: index_or_none(part.parent.map(PartId::index)),
            offscreen: index_or_none(part.offscreen),
        })
    })
}

/// Gives the clip that the settings list at an index of a group, such as `Idle`. The model owns it,
/// so the caller does not destroy it.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_model_find_clip(
    model: ThrongModel,
    group: Text,
    index: u32,
    clip: Out<ThrongClip>,
) -> ThrongStatus {
    clip.answer(|| {
        let (model, group) = (model.get()?, group.get("group")?);
        let motion = model.of.live2d()?.core.motion(group, index as usize);
        motion.map(ThrongClip::of_live2d).ok_or_else(|| Failure::missing("clip", (group, index)))
    })
}

fn add_expression(
    model: ThrongModel,
    input: Input<'_>,
    options: &ThrongLoadOptions,
) -> Result<u32> {
    let model = model.get()?;
    let Live2dModel { core, expressions, .. } = model.of.live2d()?;
    let added = input.load(
        options,
        |path| core.open_expression(path),
        |name, bytes| core.expression_from_bytes(name, bytes),
        |source, path| core.expression_from_source(source, path),
    )?;
    options.accept(added.warnings())?;
    let mut expressions = expressions.write().unwrap_or_else(PoisonError::into_inner);
    expressions.push(added);
    Ok(expressions.len() as u32 - 1)
}

/// Loads an expression onto the end of a model's list, where it stays, and gives its index. It is
/// held to the limits and the root that the model was loaded with. `options` may be null.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_model_open_expression(
    model: ThrongModel,
    path: Text,
    options: In<ThrongLoadOptions>,
    index: Out<u32>,
) -> ThrongStatus {
    index.answer(|| {
        let options = options.options()?;
        add_expression(model, Input::at(&path, &options)?, &options)
    })
}

/// As `throng_live2d_model_open_expression`, from the `count` bytes of a file. `name` is what the
/// list and messages call it.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_live2d_model_expression_from_bytes(
    model: ThrongModel,
    name: Text,
    bytes: *const c_void,
    count: usize,
    options: In<ThrongLoadOptions>,
    index: Out<u32>,
) -> ThrongStatus {
    index.answer(|| {
        // SAFETY: the header asks for `count` bytes.
        let input = unsafe { Input::bytes(&name, bytes, count)? };
        add_expression(model, input, &options.options()?)
    })
}

/// Gives the repairs that loading an added expression made, each on a line of its own. Those of a
/// listed one are the model's. The text lasts until the model is destroyed.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_live2d_model_get_expression_warnings(
    model: ThrongModel,
    index: u32,
    warnings: Out<*const c_char>,
) -> ThrongStatus {
    warnings.answer(|| {
        let model = model.get()?;
        Ok(model.strings.lend_lines(model.of.live2d()?.expression(index)?.warnings()))
    })
}
