//! Brings models' buffers and textures to the device, a budget of bytes per frame.
//!
//! Staging can fail and recording cannot, so they are two steps. A frame that fails in between
//! unstages, and so holds on to no memory.

mod job;
mod model;
mod texels;

use std::sync::Arc;

use rayon::prelude::*;
use throng_core::{LoadError, ModelId};

use self::job::{Job, Piece};
pub(crate) use self::{model::ModelUpload, texels::Encoding};
use crate::{
    Options,
    error::{Error, Result},
    gpu::{Commands, Gpu, Retired},
};

pub(crate) struct Uploads {
    gpu: Arc<Gpu>,
    budget: usize,
    max_texture_side: u32,
    /// First come, first served, so that some model is whole as early as possible.
    models: Vec<(ModelId, Vec<Job>)>,
    /// How many of them the staged pieces complete.
    whole: usize,
    staged: Vec<Piece>,
    damaged: Vec<LoadError>,
}

impl Uploads {
    pub(crate) fn new(gpu: &Arc<Gpu>, options: &Options) -> Self {
        Self {
            gpu: gpu.clone(),
            budget: usize::try_from(options.upload_budget.max(1)).unwrap_or(usize::MAX),
            max_texture_side: options.max_texture_side.min(gpu.limits.max_image_dimension2_d),
            models: Vec::new(),
            whole: 0,
            staged: Vec::new(),
            damaged: Vec::new(),
        }
    }

    pub(crate) fn begin(&self) -> ModelUpload {
        let (gpu, max_texture_side) = (self.gpu.clone(), self.max_texture_side);
        ModelUpload { gpu, max_texture_side, jobs: Vec::new() }
    }

    pub(crate) fn push(&mut self, model: ModelId, upload: ModelUpload) {
        self.models.push((model, upload.jobs));
    }

    pub(crate) fn cancel(&mut self, model: ModelId) {
        self.models.retain(|(other, _)| *other != model);
    }

    /// The models that will still lack something once what is staged has been recorded.
    pub(crate) fn waiting(&self) -> impl ExactSizeIterator<Item = ModelId> {
        self.models[self.whole..].iter().map(|&(model, _)| model)
    }

    pub(crate) fn is_waiting(&self, model: ModelId) -> bool {
        self.waiting().any(|other| other == model)
    }

    pub(crate) fn staged_bytes(&self) -> usize {
        self.staged.iter().map(Piece::len).sum()
    }

    /// Stages as much as the budget and the memory allow. It fails only for a damaged image or a
    /// lost device.
    pub(crate) fn stage(&mut self) -> Result<()> {
        let mut budget = self.budget;
        while self.whole < self.models.len() && self.stage_model(&mut budget)? {
            self.whole += 1;
        }
        self.damaged.pop().map_or(Ok(()), |error| Err(error.into()))
    }

    /// Returns whether all of the first waiting model is staged.
    fn stage_model(&mut self, budget: &mut usize) -> Result<bool> {
        let mut jobs = &mut self.models[self.whole].1[..];
        while !jobs.is_empty() {
            decode_ahead(jobs, *budget, &mut self.damaged);
            let row = jobs[0].row_bytes();
            let least = if self.staged.is_empty() { row } else { 0 };
            let count = (*budget / row * row).max(least).min(jobs[0].unstaged_bytes());
            if count == 0 {
                return Ok(false);
            }
            match jobs[0].stage(&self.gpu, count) {
                Ok(piece) => self.staged.push(piece),
                Err(Error::OutOfMemory) if count == row => return Ok(false),
                Err(Error::OutOfMemory) => {
                    *budget = count / 2;
                    continue;
                }
                Err(error) => return Err(error),
            }
            *budget = budget.saturating_sub(count);
            if jobs[0].unstaged_bytes() == 0 {
                jobs = &mut jobs[1..];
            }
        }
        Ok(true)
    }

    /// Frees what is staged.
    pub(crate) fn unstage(&mut self) {
        self.models.iter_mut().flat_map(|(_, jobs)| jobs).for_each(Job::unstage);
        self.whole = 0;
        self.staged.clear();
    }

    /// Records what is staged, in a frame that `retired` has counted. Buffers still need a barrier
    /// before they are drawn.
    pub(crate) fn record(&mut self, commands: &Commands<'_>, retired: &mut Retired) {
        for piece in self.staged.drain(..) {
            piece.record(commands);
            retired.push(piece);
        }
        self.models.drain(..std::mem::take(&mut self.whole));
        if let Some((_, jobs)) = self.models.first_mut() {
            jobs.retain_mut(Job::advance);
        }
    }
}

/// If the next job is an encoded image, decodes it, and in parallel those after it that the budget
/// reaches.
fn decode_ahead(jobs: &mut [Job], budget: usize, damaged: &mut Vec<LoadError>) {
    if jobs[0].is_decoded() {
        return;
    }
    let mut ahead = 0usize;
    let reached = jobs.iter().take_while(|job| {
        let starts_within = ahead < budget;
        ahead = ahead.saturating_add(job.unstaged_bytes());
        starts_within
    });
    let count = reached.count();
    damaged.par_extend(jobs[..count].par_iter_mut().filter_map(Job::decode));
}
