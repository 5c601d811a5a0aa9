//! Sorts drawables and off-screen groups from back to front.

use super::{Outputs, room};
use crate::live2d::rig::order::{DrawGroups, Item};

#[derive(Default)]
pub(super) struct OrderSpace {
    /// A draw order and the item's place in the file, which settles ties without a stable sort.
    keys: Vec<(i32, u32)>,
    /// Where each group starts in the final order.
    starts: Vec<u32>,
}

impl OrderSpace {
    /// Few frames sort, so room is made apart from that: the first to do so must not allocate.
    pub(super) fn fit(&mut self, tree: &DrawGroups) {
        room(&mut self.keys, tree.items.len());
        room(&mut self.starts, tree.groups.len());
    }
}

pub(super) fn sort(tree: &DrawGroups, outputs: &mut Outputs, space: &mut OrderSpace) {
    for (index, group) in tree.groups.iter().enumerate() {
        let (items, [min, max]) = (group.items.of(&tree.items), group.order_range);
        let keys = &mut space.keys[..items.len()];
        for ((key, item), position) in keys.iter_mut().zip(items).zip(0..) {
            let order = match *item {
                Item::Mesh(mesh) => outputs.drawables[mesh as usize].draw_order,
                Item::Part { part, .. } => outputs.part_orders[part as usize],
            };
            *key = ((order as i32).clamp(min, max), position);
        }
        keys.sort_unstable();

        let mut next = if index == 0 { 0 } else { space.starts[index] };
        for &(_, position) in &*keys {
            let (entry, inner) = match items[position as usize] {
                Item::Mesh(mesh) => (Some(mesh), None),
                Item::Part { group, offscreen, .. } => {
                    let first_offscreen = outputs.drawables.len() as u32;
                    (offscreen.map(|offscreen| first_offscreen + offscreen), Some(group as usize))
                }
            };
            if let Some(entry) = entry {
                outputs.order[next as usize] = entry;
                next += 1;
            }
            if let Some(inner) = inner {
                space.starts[inner] = next;
                next += tree.groups[inner].places;
            }
        }
    }
}
