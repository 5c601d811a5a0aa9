//! Splits a frame into tasks of whole avatars, for the caller's rayon pool or the host's job system.
//!
//! Each task owns a share of the rows and a scratch space, so a frame needs no allocation, lock or
//! thread-local.

use std::num::NonZeroUsize;

use super::{Arena, Roster, Share};

/// Spare tasks let a thread that finishes early steal from the others.
const TASKS_PER_THREAD: usize = 16;
/// Below this, in nanoseconds, a task costs more to hand over than it saves.
const LEAST_TASK_COST: u64 = 20_000;

/// One scratch space of type `S` per task. They keep their memory from frame to frame.
#[derive(Default)]
pub(crate) struct Workers<S> {
    scratch: Vec<Apart<S>>,
}

/// Keeps two threads' scratch spaces out of each other's pair of cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Apart<S>(S);

impl<S: Default + Send> Workers<S> {
    /// A scratch space for work on the calling thread.
    pub(crate) fn local(&mut self) -> &mut S {
        &mut self.first(1)[0].0
    }

    pub(crate) fn all(&mut self) -> impl Iterator<Item = &mut S> {
        self.scratch.iter_mut().map(|scratch| &mut scratch.0)
    }

    fn first(&mut self, count: usize) -> &mut [Apart<S>] {
        if self.scratch.len() < count {
            self.scratch.resize_with(count, Apart::default);
        }
        &mut self.scratch[..count]
    }

    /// Calls `work` on runs of rows that together hold each avatar once, on the caller's rayon pool.
    pub(crate) fn run<M: Send + Sync, A: Arena>(
        &mut self,
        roster: &mut Roster<M, A>,
        work: impl Fn(&M, A::Run<'_>, &mut S) + Sync,
    ) {
        let tasks = match worthwhile_tasks(roster) {
            0 | 1 => 1,
            _ if rayon::current_num_threads() == 1 => 1,
            tasks => tasks.min(rayon::current_num_threads() * TASKS_PER_THREAD),
        };
        halve(roster.share(), self.first(tasks), &work);
    }

    /// Cuts the crowd into at most `most` shares of about equal cost, without rayon.
    pub(crate) fn tasks<'a, M, A: Arena>(
        &'a mut self,
        roster: &'a mut Roster<M, A>,
        most: NonZeroUsize,
    ) -> impl ExactSizeIterator<Item = (Share<'a, M, A>, &'a mut S)> {
        let count = worthwhile_tasks(roster).clamp(1, most.get());
        let mut rest = roster.share();
        let scratch = self.first(count).iter_mut().enumerate();
        scratch.map(move |(done, scratch)| (rest.split_off_front(1, count - done), &mut scratch.0))
    }
}

fn worthwhile_tasks<M, A: Arena>(roster: &Roster<M, A>) -> usize {
    (roster.cost() / LEAST_TASK_COST).min(roster.len() as u64) as usize
}

fn halve<M: Send + Sync, A: Arena, S: Send>(
    mut share: Share<'_, M, A>,
    scratch: &mut [Apart<S>],
    work: &(impl Fn(&M, A::Run<'_>, &mut S) + Sync),
) {
    if let [Apart(scratch)] = scratch {
        return share.for_each(|model, rows| work(model, rows, scratch));
    }
    let front = share.split_off_front(scratch.len() / 2, scratch.len());
    let (front_scratch, scratch) = scratch.split_at_mut(scratch.len() / 2);
    rayon::join(|| halve(front, front_scratch, work), || halve(share, scratch, work));
}
