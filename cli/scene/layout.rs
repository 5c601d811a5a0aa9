//! Where avatars stand.
//!
//! The spots lie on a loose grid, and are taken in the order in which a camera that backs away gets
//! to see them. So a crowd of any size has the shape that fills the picture, and as it grows nobody
//! has to move.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use glam::{Quat, Vec2, Vec3};

use super::{
    eye::half_view,
    style::{HEIGHT, HUMANOID_WIDTH, JITTER, PITCH, SPACING},
    variety::Trait,
};

/// A column and a row.
type Cell = [i32; 2];

/// Every spot, from the middle outwards.
pub(super) struct Spots {
    half_view: Vec2,
    /// The free cells beside taken ones, by the bits of their distance, which sort as that does.
    frontier: BinaryHeap<Reverse<(u32, Cell)>>,
    met: HashSet<Cell>,
}

impl Spots {
    pub(super) fn for_picture(size: [u32; 2]) -> Self {
        let frontier = [Reverse((0, [0, 0]))].into();
        Self { half_view: half_view(size), frontier, met: [[0, 0]].into() }
    }

    pub(super) fn take(&mut self) -> Vec3 {
        let Reverse((_, [column, row])) = self.frontier.pop().expect("the grid has no end");
        for cell in [[column - 1, row], [column + 1, row], [column, row - 1], [column, row + 1]] {
            if self.met.insert(cell) {
                self.frontier.push(Reverse((self.distance_to_see(spot(cell)).to_bits(), cell)));
            }
        }
        spot([column, row])
    }

    /// How far from the middle the camera must be to have a whole avatar on that spot in view.
    fn distance_to_see(&self, spot: Vec3) -> f32 {
        let center = Quat::from_rotation_x(PITCH[1].to_radians()) * spot;
        let reach = center.truncate().abs() + Vec2::new(HUMANOID_WIDTH, HEIGHT) / 2.0;
        (center.z + (reach / self.half_view).max_element()).max(0.0)
    }
}

fn spot([column, row]: Cell) -> Vec3 {
    // Every second row looks through the gaps of the one before it.
    let grid = Vec2::new(column as f32 + 0.5 * (row & 1) as f32, row as f32) * Vec2::from(SPACING);
    let number = (column + 1009 * row).unsigned_abs() as usize;
    let jitter = Vec2::new(Trait::Aside.signed(number), Trait::Ahead.signed(number));
    let Vec2 { x, y: z } = grid + jitter * Vec2::from(JITTER);
    Vec3::new(x, 0.0, z)
}
