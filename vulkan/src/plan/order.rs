//! Batches draws whose order matters.
//!
//! Order matters only where avatars overlap. So each gets a *wave*, later than that of everything
//! under it. Within a wave nothing overlaps, and the avatars go through their *steps* side by side:
//! the first of all, then the second, with equal states sharing a call.

use std::ops::Range;

use glam::UVec2;

use super::DrawList;
use crate::gpu::{DrawState, Record, Rect};

const CELL_PIXELS: u32 = 8;

/// The last wave to touch each cell of a coarse grid over the view.
#[derive(Default)]
pub(crate) struct Waves {
    cells: Vec<u32>,
    columns: usize,
}

impl Waves {
    pub(crate) fn reset(&mut self, viewport: UVec2) {
        self.columns = viewport.x.div_ceil(CELL_PIXELS) as usize;
        self.cells.clear();
        self.cells.resize(self.columns * viewport.y.div_ceil(CELL_PIXELS) as usize, 0);
    }

    /// The wave of something drawn over all that has been placed so far.
    pub(crate) fn place(&mut self, rect: Rect) -> u32 {
        let cells =
            |min: u32, max: u32| (min / CELL_PIXELS) as usize..max.div_ceil(CELL_PIXELS) as usize;
        let (columns, rows) = (cells(rect.min.x, rect.max.x), cells(rect.min.y, rect.max.y));
        let band = &mut self.cells[rows.start * self.columns..rows.end * self.columns];
        let under = band.chunks_exact(self.columns).flat_map(|row| &row[columns.clone()]);
        let wave = under.fold(0, |last, &wave| wave.max(last)) + 1;
        band.chunks_exact_mut(self.columns).for_each(|row| row[columns.clone()].fill(wave));
        wave
    }
}

struct Step<W> {
    wave: W,
    number: u32,
    state: DrawState,
    records: Range<usize>,
}

/// The steps of many avatars. `W` is any ordered name of a wave.
#[derive(Default)]
pub(crate) struct Steps<W> {
    steps: Vec<Step<W>>,
    records: Vec<Record>,
    wave: W,
    /// How many steps the current avatar has.
    count: u32,
}

impl<W: Copy + Ord> Steps<W> {
    pub(crate) fn clear(&mut self) {
        self.steps.clear();
        self.records.clear();
    }

    /// Starts an avatar.
    pub(crate) fn begin(&mut self, wave: W) {
        (self.wave, self.count) = (wave, 0);
    }

    /// Adds the current avatar's next draw. If it takes up where the last left off, they become one.
    pub(crate) fn push(&mut self, state: &DrawState, record: Record) {
        let end = self.records.len();
        match self.steps.last_mut() {
            Some(step) if self.count > 0 && step.state == *state => {
                let last = &mut self.records[end - 1];
                let first_index = last.first_index + last.index_count;
                if record == (Record { first_index, index_count: record.index_count, ..*last }) {
                    last.index_count += record.index_count;
                    return;
                }
                step.records.end += 1;
            }
            _ => {
                let (wave, number) = (self.wave, self.count);
                self.steps.push(Step { wave, number, state: *state, records: end..end + 1 });
                self.count += 1;
            }
        }
        self.records.push(record);
    }

    /// Puts the steps in drawing order, for `emit` and `emit_wave`.
    pub(crate) fn sort(&mut self) {
        self.steps.sort_unstable_by(|a, b| {
            (a.wave, a.number, &a.state, a.records.start).cmp(&(
                b.wave,
                b.number,
                &b.state,
                b.records.start,
            ))
        });
    }

    pub(crate) fn emit(&self, list: &mut DrawList) {
        self.emit_steps(&self.steps, list);
    }

    pub(crate) fn emit_wave(&self, wave: W, list: &mut DrawList) {
        let later = &self.steps[self.steps.partition_point(|step| step.wave < wave)..];
        self.emit_steps(&later[..later.partition_point(|step| step.wave == wave)], list);
    }

    fn emit_steps(&self, steps: &[Step<W>], list: &mut DrawList) {
        for step in steps {
            list.push(&step.state, &self.records[step.records.clone()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;
    use glam::uvec2;

    use super::*;

    /// Draws each rectangle as an avatar with the given states. A record names its avatar and step.
    fn batch(avatars: &[(Rect, Vec<u32>)]) -> DrawList {
        let (mut waves, mut steps, mut list) =
            (Waves::default(), Steps::default(), DrawList::new(u32::MAX));
        waves.reset(uvec2(250, 250));
        for (first_instance, (rect, states)) in (0..).zip(avatars) {
            steps.begin(waves.place(*rect));
            for (first_index, &state) in (0..).zip(states) {
                let state = DrawState { uniform_offset: Some(state), ..DrawState::default() };
                steps.push(&state, Record { first_instance, first_index, ..Record::zeroed() });
            }
        }
        steps.sort();
        steps.emit(&mut list);
        list
    }

    #[test]
    fn draws_that_share_a_pixel_keep_their_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut avatar = || {
            let rect = Rect::at(
                uvec2(rng.u32(..200), rng.u32(..200)),
                uvec2(rng.u32(1..50), rng.u32(1..50)),
            );
            (rect, (0..rng.u32(1..6)).map(|_| rng.u32(..3)).collect())
        };
        let avatars: Vec<(Rect, Vec<u32>)> = (0..150).map(|_| avatar()).collect();
        let list = batch(&avatars);
        assert_eq!(
            list.records().len(),
            avatars.iter().map(|(_, states)| states.len()).sum::<usize>()
        );
        for (index, earlier) in list.records().iter().enumerate() {
            for later in &list.records()[index + 1..] {
                let [a, b] =
                    [earlier, later].map(|record| avatars[record.first_instance as usize].0);
                if a.min.cmplt(b.max).all() && b.min.cmplt(a.max).all() {
                    let name = |record: &Record| (record.first_instance, record.first_index);
                    assert!(name(earlier) < name(later));
                }
            }
        }
    }

    #[test]
    fn calls_grow_with_overlap_and_steps_only() {
        let cell = |index: u32| Rect::at(uvec2(index % 10, index / 10) * 24, uvec2(24, 24));
        let crowd = |place: &dyn Fn(u32) -> Rect, states: &[u32]| {
            batch(&(0..100).map(|index| (place(index), states.to_vec())).collect::<Vec<_>>())
                .call_count()
        };
        assert_eq!(crowd(&cell, &[0, 1, 2]), 3);
        assert_eq!(crowd(&|index| cell(index % 50), &[0, 1, 2]), 6);
        assert_eq!(crowd(&|_| cell(0), &[0, 0]), 1);
    }
}
