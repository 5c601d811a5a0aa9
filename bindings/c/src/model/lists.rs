//! The things in a model, by index and by name.

use std::{borrow::Cow, ffi::c_char};

use throng_core::{live2d, vrm};

use super::{Model, ThrongModel};
use crate::boundary::prelude::*;

/// A list of things in a model. Calls name each thing by its index there, which holds for that
/// model alone. A model of the other family has an empty list.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongList(u32);

impl ThrongList {
    /// The model's own. For Live2D, those that loaded, group after group.
    pub const CLIPS: Self = Self(0);
    /// VRM's presets have their 1.0 names, such as `happy` and `aa`.
    pub const EXPRESSIONS: Self = Self(1);
    /// They have no names.
    pub const IMAGES: Self = Self(2);
    /// VRM.
    pub const NODES: Self = Self(3);
    /// VRM. A name may stand in several meshes.
    pub const MORPHS: Self = Self(4);
    /// VRM.
    pub const MATERIALS: Self = Self(5);
    /// VRM. They have no names.
    pub const MESH_PARTS: Self = Self(6);
    /// VRM. They have no names.
    pub const SKINS: Self = Self(7);
    /// VRM. Each has the name of its node.
    pub const SPRING_JOINTS: Self = Self(8);
    /// Live2D.
    pub const PARAMETERS: Self = Self(9);
    /// Live2D.
    pub const PARTS: Self = Self(10);
    /// Live2D.
    pub const DRAWABLES: Self = Self(11);
    /// Live2D. Each has the name of its part.
    pub const OFFSCREENS: Self = Self(12);
    /// Live2D.
    pub const HIT_AREAS: Self = Self(13);
    /// Live2D: the paths of files beside the model that its settings do not list.
    pub const UNLISTED_CLIPS: Self = Self(14);
    /// Likewise.
    pub const UNLISTED_EXPRESSIONS: Self = Self(15);
}

/// A list's length, and the name at one index if it has that.
type Entry<'a> = (usize, Option<Cow<'a, str>>);

fn entry<'a, T>(items: &'a [T], index: usize, name: impl Fn(&'a T) -> &'a str) -> Entry<'a> {
    (items.len(), items.get(index).map(|item| name(item).into()))
}

fn nameless(len: usize, index: usize) -> Entry<'static> {
    (len, (index < len).then_some("".into()))
}

impl Model {
    fn entry(&self, list: ThrongList, index: usize) -> Result<Entry<'_>> {
        if list.0 > ThrongList::UNLISTED_EXPRESSIONS.0 {
            return Err(Failure::unknown(list));
        }
        Ok(match (&self.of, list) {
            (Either::Vrm(of), ThrongList::EXPRESSIONS) => entry(&of.expressions, index, |it| &it.1),
            (Either::Vrm(of), ThrongList::MORPHS) => entry(&of.morphs, index, |it| &it.1),
            (Either::Vrm(of), _) => vrm_entry(&of.core, list, index),
            (Either::Live2d(of), ThrongList::CLIPS) => entry(&of.listed, index, |it| it.name()),
            (Either::Live2d(of), ThrongList::EXPRESSIONS) => {
                let expressions = of.expressions();
                (expressions.len(), expressions.get(index).map(|it| it.name().to_owned().into()))
            }
            (Either::Live2d(of), _) => live2d_entry(&of.core, list, index),
        })
    }

    fn find(&self, list: ThrongList, name: &str) -> Result<Option<usize>> {
        let mut indices = 0..self.entry(list, 0)?.0;
        let fits = |&index: &usize| {
            self.entry(list, index).is_ok_and(|(_, found)| found.is_some_and(|it| it == name))
        };
        Ok(match (&self.of, list) {
            (Either::Live2d(of), ThrongList::PARAMETERS) => {
                let found = of.core.parameter(name).map(|id| id.index());
                found.filter(|&index| of.parameter(index as u32).is_ok())
            }
            (Either::Live2d(_), ThrongList::EXPRESSIONS) => indices.rfind(fits),
            _ => indices.find(fits),
        })
    }
}

fn vrm_entry(model: &vrm::Model, list: ThrongList, index: usize) -> Entry<'_> {
    match list {
        ThrongList::CLIPS => entry(model.clips(), index, vrm::Clip::name),
        ThrongList::IMAGES => nameless(model.images().len(), index),
        ThrongList::NODES => entry(model.nodes(), index, |node| &node.name),
        ThrongList::MATERIALS => entry(model.materials(), index, |material| &material.name),
        ThrongList::MESH_PARTS => nameless(model.geometry().parts().len(), index),
        ThrongList::SKINS => nameless(model.skin_lens().len(), index),
        ThrongList::SPRING_JOINTS => {
            entry(model.spring_joints(), index, |joint| &model.nodes()[joint.node].name)
        }
        _ => (0, None),
    }
}

fn live2d_entry(model: &live2d::Model, list: ThrongList, index: usize) -> Entry<'_> {
    match list {
        ThrongList::IMAGES => nameless(model.textures().len(), index),
        ThrongList::PARAMETERS => entry(model.parameters(), index, |parameter| &parameter.name),
        ThrongList::PARTS => entry(model.parts(), index, |part| &part.name),
        ThrongList::DRAWABLES => entry(model.drawables(), index, |drawable| &drawable.name),
        ThrongList::OFFSCREENS => {
            entry(model.offscreens(), index, |group| &model.parts()[group.part.index()].name)
        }
        ThrongList::HIT_AREAS => entry(model.hit_areas(), index, |area| &area.name),
        ThrongList::UNLISTED_CLIPS => entry(model.unlisted_motions(), index, String::as_str),
        ThrongList::UNLISTED_EXPRESSIONS => {
            entry(model.unlisted_expressions(), index, String::as_str)
        }
        _ => (0, None),
    }
}

/// Gives the length of one of a model's lists.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_count(
    model: ThrongModel,
    list: ThrongList,
    count: Out<u32>,
) -> ThrongStatus {
    count.answer(|| Ok(model.get()?.entry(list, 0)?.0 as u32))
}

/// Lends the name at an index, as the file has it: it may be empty, or repeat. It lasts until the
/// model is destroyed.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_get_name(
    model: ThrongModel,
    list: ThrongList,
    index: u32,
    name: Out<*const c_char>,
) -> ThrongStatus {
    name.answer(|| {
        let model = model.get()?;
        let (_, name) = model.entry(list, index as usize)?;
        Ok(model.strings.lend(&name.ok_or_else(|| Failure::missing("entry", index))?))
    })
}

/// Gives the first index with that name; for a Live2D expression the last, as Cubism does. It
/// searches, so keep the result. The switch of a part in a Live2D pose group is a parameter with an
/// index past the list's end. It has the part's name, after `VISIBLE:` in Cubism 2.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_find(
    model: ThrongModel,
    list: ThrongList,
    name: Text,
    index: Out<u32>,
) -> ThrongStatus {
    index.answer(|| {
        let name = name.get("name")?;
        let found = model.get()?.find(list, name)?;
        Ok(found.ok_or_else(|| Failure::missing("entry named", name))? as u32)
    })
}
