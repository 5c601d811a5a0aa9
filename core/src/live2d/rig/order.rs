//! The tree of groups within which drawables are sorted.

use super::Span;
use crate::live2d::format::moc::{self, Moc};

/// Parents come first.
pub(crate) struct DrawGroups {
    pub(crate) groups: Vec<Group>,
    pub(crate) items: Vec<Item>,
}

pub(crate) struct Group {
    pub(crate) items: Span,
    pub(crate) order_range: [i32; 2],
    /// How many places of the final order it fills, its subgroups' included.
    pub(crate) places: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Item {
    Mesh(u32),
    Part { part: u32, group: u32, offscreen: Option<u32> },
}

impl DrawGroups {
    pub(super) fn new(moc: &Moc) -> Self {
        let item = |item: &moc::Item| match *item {
            moc::Item::Mesh(mesh) => Item::Mesh(mesh as u32),
            moc::Item::Part { part, group } => Item::Part {
                part: part as u32,
                group: group as u32,
                offscreen: moc.parts[part].offscreen.map(|offscreen| offscreen as u32),
            },
        };
        let mut items = Vec::new();
        let groups = moc.groups.iter().map(|group| Group {
            items: Span::push(&mut items, group.items.iter().map(item)),
            order_range: group.order_range,
            places: 0,
        });
        let mut groups: Vec<_> = groups.collect();
        for index in (0..groups.len()).rev() {
            let places = groups[index].items.of(&items).iter().map(|item| match *item {
                Item::Mesh(_) => 1,
                Item::Part { group, offscreen, .. } => {
                    groups[group as usize].places + u32::from(offscreen.is_some())
                }
            });
            groups[index].places = places.sum();
        }
        Self { groups, items }
    }
}
