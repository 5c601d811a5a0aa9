//! One batch in one frame: which of its avatars each view sees, and where their rows go.

use std::{hint::black_box, ops::Range};

use rayon::prelude::*;
use throng_core::vrm::{self, Batch};
use throng_shaders::mtoon::Instance;

use super::{
    Model,
    lens::{Figure, Lens, Sight},
};
use crate::{
    error::Result,
    ring::{Bindings, Pending, Ring},
};

/// A batch whose model is on the device.
pub(super) struct Source<'a> {
    pub(super) content: usize,
    pub(super) batch: Batch<'a>,
    pub(super) model: &'a Model,
    /// Its avatars' numbers among all of the frame.
    pub(super) avatars: Range<usize>,
}

/// One avatar, whichever views see it.
#[derive(Clone, Copy, Default)]
pub(super) struct Placed {
    is_seen: bool,
    /// A digest of which of its parts are mirrored, and 0 if none is.
    pub(super) mirroring: u64,
    /// The most that its morphs move a vertex now, in metres.
    pub(super) morph_reach: f32,
    /// The number of its [`Run`].
    pub(super) run: u32,
}

/// Neighbouring avatars, whose rows are copied in one piece.
pub(super) struct Run {
    pub(super) chunk: Bindings,
    first_row: usize,
    /// Where its matrices, its morph weights and its material values begin.
    firsts: [u32; 3],
}

impl<'a> Source<'a> {
    /// `sights` has one for each avatar and lens.
    pub(super) fn look(
        &self,
        lenses: &[Lens<'_>],
        placed: &mut [Placed],
        sights: &mut [Option<Sight>],
    ) {
        const AVATARS_PER_TASK: usize = 256;
        let tasks = placed
            .par_chunks_mut(AVATARS_PER_TASK)
            .zip(sights.par_chunks_mut(AVATARS_PER_TASK * lenses.len()));
        tasks.enumerate().for_each(|(task, (placed, sights))| {
            let rows = task * AVATARS_PER_TASK..task * AVATARS_PER_TASK + placed.len();
            let avatars = rows.clone().filter_map(|row| self.batch.avatar(row));
            self.fetch_roots(rows);
            let outputs = placed.iter_mut().zip(sights.chunks_exact_mut(lenses.len()));
            for (avatar, (placed, sights)) in avatars.zip(outputs) {
                let mut figure =
                    avatar.instance().is_visible().then(|| Figure::of(self.model, &avatar));
                for (sight, lens) in sights.iter_mut().zip(lenses) {
                    let figure = figure.as_mut().filter(|_| lens.view.shows(self.content));
                    *sight = figure.and_then(|figure| lens.see(self.model, &avatar, figure));
                }
                placed.is_seen = sights.iter().any(Option::is_some);
                if placed.is_seen {
                    (placed.mirroring, placed.morph_reach) =
                        (self.mirroring(avatar.palette()), avatar.morph_reach());
                }
            }
        });
    }

    /// Culling mostly reads the first two matrices of a palette, the root's and the hips', and each
    /// misses the cache. In a loop this short, the misses overlap.
    fn fetch_roots(&self, rows: Range<usize>) {
        let length = self.batch.model().palette_len();
        let palettes =
            self.batch.palettes()[rows.start * length..rows.end * length].chunks_exact(length);
        let ends = palettes
            .filter_map(|palette| palette.first_chunk())
            .map(|[root, hips]| root[0][0].to_bits() ^ hips[2][3].to_bits());
        black_box(ends.fold(0, u32::wrapping_add));
    }

    fn mirroring(&self, palette: &[vrm::Matrix]) -> u64 {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        self.model.windings.iter().fold(0, |digest: u64, winding| {
            digest.wrapping_mul(GOLDEN_RATIO).rotate_left(32)
                ^ u64::from(winding.is_clockwise(palette))
        })
    }

    /// An avatar's matrices, morph weights and material values.
    fn row_lengths(&self) -> [usize; 3] {
        let model = self.batch.model();
        [model.palette_len(), model.morph_count(), model.per_avatar_materials().len()]
    }

    /// The most that a run of so many avatars takes of the ring.
    fn run_bytes(&self, count: usize) -> usize {
        let [matrices, weights, values] = self.row_lengths().map(|length| count * length);
        Ring::bytes::<vrm::Matrix>(matrices)
            + Ring::bytes::<f32>(weights)
            + Ring::bytes::<vrm::MaterialValues>(values)
    }

    /// The most that `place` takes of the ring.
    pub(super) fn bytes(&self, placed: &[Placed]) -> usize {
        placed.iter().filter(|placed| placed.is_seen).count() * self.run_bytes(1)
    }

    /// Reserves the rows of the avatars that are seen.
    pub(super) fn place(
        &self,
        placed: &mut [Placed],
        runs: &mut Vec<Run>,
        ring: &mut Ring,
        pending: &mut Vec<Pending<'a>>,
    ) -> Result<()> {
        let (least, each) = (self.run_bytes(1), self.run_bytes(1) - self.run_bytes(0));
        let mut row = 0;
        while let Some(unseen) = placed[row..].iter().position(|placed| placed.is_seen) {
            row += unseen;
            let chunk = ring.open(least)?;
            let fitting = placed[row..].iter().take(1 + (ring.room() - least) / each);
            let rows = row..row + fitting.take_while(|placed| placed.is_seen).count();
            placed[rows.clone()].iter_mut().for_each(|placed| placed.run = runs.len() as u32);

            let [matrices, mut weights, values] =
                self.row_lengths().map(|length| rows.start * length..rows.end * length);
            if !self.has_morphs(rows.clone()) {
                weights = 0..0;
            }
            let firsts = [
                ring.defer(&self.batch.palettes()[matrices], pending),
                ring.defer(&self.batch.morph_weights()[weights], pending),
                ring.defer(&self.batch.material_values()[values], pending),
            ];
            runs.push(Run { chunk, first_row: row, firsts });
            row = rows.end;
        }
        Ok(())
    }

    fn has_morphs(&self, rows: Range<usize>) -> bool {
        self.batch.instances()[rows].iter().any(vrm::Instance::has_morphs)
    }

    pub(super) fn palette(&self, avatar: u32) -> &[vrm::Matrix] {
        let length = self.batch.model().palette_len();
        &self.batch.palettes()[(avatar as usize - self.avatars.start) * length..][..length]
    }

    /// Makes the instances of its avatars, from the run of each and whether its morphs show.
    pub(super) fn instance_maker(&self) -> impl Fn(u32, &Run, bool) -> Instance {
        let (instances, lengths) = (self.batch.instances(), self.row_lengths());
        move |avatar, run, morphs_show| {
            let row = avatar as usize - self.avatars.start;
            let [palette, weights, values] = [0, 1, 2]
                .map(|kind| run.firsts[kind] + ((row - run.first_row) * lengths[kind]) as u32);
            let weights = (morphs_show && instances[row].has_morphs()).then_some(weights);
            Instance::new(&instances[row], palette, weights, values)
        }
    }
}
