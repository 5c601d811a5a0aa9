//! Runs and times a crowd's frames.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{studio::Studio, workload::Workload};
use crate::output::Progress;

/// Prime, so that its multiples meet every avatar, and far apart.
const CHURN_STRIDE: usize = 7919;

/// What happens in each frame besides the update.
#[derive(Default)]
pub(super) struct Frames {
    /// For the update of all workloads together.
    budget: Option<Duration>,
    /// The avatars that each workload replaces.
    churn: f64,
    frames: usize,
    replaced: usize,
    replacing: Duration,
}

impl Frames {
    pub(super) fn new(budget: Option<Duration>, churn: f64) -> Self {
        Self { budget, churn, ..Self::default() }
    }

    /// Runs `count` frames, drawn if there is a studio, and gives the time of each.
    pub(super) fn time(
        &mut self,
        task: &'static str,
        workloads: &mut [Box<dyn Workload>],
        mut studio: Option<&mut Studio>,
        count: usize,
    ) -> Result<Vec<Duration>> {
        // It is drawn between the frames, and so is no part of their time.
        let progress = Progress::new(task, count);
        let frames = (0..count).map(|_| self.time_one(workloads, studio.as_deref_mut()));
        frames.inspect(|_| progress.advance()).collect()
    }

    fn time_one(
        &mut self,
        workloads: &mut [Box<dyn Workload>],
        studio: Option<&mut Studio>,
    ) -> Result<Duration> {
        workloads.iter_mut().try_for_each(|workload| workload.prepare())?;
        let start = Instant::now();
        self.replace_avatars(workloads)?;
        workloads.iter_mut().try_for_each(|workload| workload.frame())?;
        if let Some(budget) = self.budget {
            let elapsed = start.elapsed();
            for workload in &mut *workloads {
                workload.enable_detail().keep_budget(budget, elapsed);
            }
        }
        if let Some(studio) = studio {
            studio.draw(workloads)?;
        }
        Ok(start.elapsed())
    }

    fn replace_avatars(&mut self, workloads: &mut [Box<dyn Workload>]) -> Result<()> {
        self.frames += 1;
        let start = Instant::now();
        let due = (self.churn * self.frames as f64) as usize;
        for turn in std::mem::replace(&mut self.replaced, due)..due {
            let number = turn.wrapping_mul(CHURN_STRIDE);
            workloads.iter_mut().try_for_each(|workload| workload.replace(number))?;
        }
        self.replacing += start.elapsed();
        Ok(())
    }

    /// The mean time to replace one avatar in each workload, if any was.
    pub(super) fn time_to_replace(&self) -> Option<Duration> {
        (self.replaced > 0).then(|| self.replacing.div_f64(self.replaced as f64))
    }
}
