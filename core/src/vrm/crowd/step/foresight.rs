//! Fetches what is about to be used, where the CPU would not guess it.
//!
//! At low rates the avatars that work lie scattered among idle ones, where the CPU's own prefetching does not find
//! them. Fetching a piece during each of the turns before hides most of the wait.

use fearless_simd::Level;

use crate::{
    Detail,
    lanes::{CACHE_LINE, prefetch},
    vrm::{
        crowd::state::{AvatarRow, State},
        rig::Rig,
    },
};

/// How many avatars ahead it looks, and so the pieces of a row.
const AHEAD: usize = 4;

/// Bit `i` is set if the avatar `i + 1` rows on will use its palette, or its key's.
#[derive(Default)]
pub(super) struct Foresight {
    palettes: u8,
    keys: u8,
}

impl Foresight {
    /// Call it for each row in turn. `coming` are the states of those after it.
    #[inline]
    pub(super) fn fetch(
        &mut self,
        level: Level,
        detail: &Detail,
        row: &AvatarRow<'_>,
        coming: &[State],
    ) {
        let pace = coming.get(AHEAD - 1).map(|state| &state.pace);
        let works = pace.is_some_and(|pace| pace.is_likely_to_work(detail));
        let blends = works && pace.is_some_and(|pace| pace.has_key_aside());
        self.palettes = self.palettes >> 1 | u8::from(works) << (AHEAD - 1);
        self.keys = self.keys >> 1 | u8::from(blends) << (AHEAD - 1);

        // Hosts set expressions for idle avatars too.
        prefetch(level, row.values.as_ptr().wrapping_add(AHEAD * row.values.len()));
        if works {
            (0..AHEAD).for_each(|piece| fetch_piece(level, row.values, AHEAD, piece));
        }
        for (mut rows, palette) in [(self.palettes, &*row.palette), (self.keys, &*row.key_palette)]
        {
            while rows != 0 {
                let rows_on = rows.trailing_zeros() as usize + 1;
                fetch_piece(level, palette, rows_on, AHEAD - rows_on);
                rows &= rows - 1;
            }
        }
    }
}

/// For the first avatar of a model. In a room where all differ, each kernel would otherwise wait in
/// turn for its own tables.
pub(super) fn fetch_first(level: Level, rig: &Rig, row: &AvatarRow<'_>) {
    macro_rules! fetch {
        ($($table:expr),*) => { $(fetch_all(level, &$table[..]);)* };
    }
    let Rig { skeleton, springs, face, .. } = rig;
    fetch!(row.values, row.nodes, skeleton.linked_rows, skeleton.pivots, skeleton.steps);
    fetch!(skeleton.shapes, skeleton.links, row.palette, skeleton.copies, skeleton.aims);
    fetch!(springs.waves, springs.colliders, springs.packs, springs.tests, springs.rows);
    fetch!(springs.forces, row.tails, row.morphs, row.expressions, face.binds, face.morph_binds);
}

#[inline(always)]
fn fetch_all<T>(level: Level, table: &[T]) {
    let lines = (0..size_of_val(table)).step_by(CACHE_LINE);
    lines.for_each(|offset| prefetch(level, table.as_ptr().wrapping_byte_add(offset)));
}

/// One of [`AHEAD`] pieces of the row that lies `rows_on` after `row`.
#[inline(always)]
fn fetch_piece<T>(level: Level, row: &[T], rows_on: usize, piece: usize) {
    let (start, lines) = (
        row.as_ptr().wrapping_add(rows_on * row.len()),
        size_of_val(row).div_ceil(CACHE_LINE * AHEAD),
    );
    for line in piece * lines..(piece + 1) * lines {
        prefetch(level, start.wrapping_byte_add(line * CACHE_LINE));
    }
}
