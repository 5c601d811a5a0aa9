//! Splits a frame into tasks of whole avatars and runs them on the caller's rayon pool.
//!
//! The groups and a slice of scratch spaces are halved together until one scratch space is left. So
//! each task owns its memory, and a frame needs no allocation, lock or thread-local.

use super::{Arena, Group, Roster, Run};

/// Spare tasks let a thread that finishes early steal from the others.
const TASKS_PER_THREAD: usize = 8;
/// Below this, in nanoseconds, a task costs more to hand over than it saves.
const LEAST_TASK_COST: usize = 20_000;

/// A model whose avatars can be balanced against those of others.
pub(crate) trait Workload: Send + Sync {
    /// A rough guess at the nanoseconds that one avatar's frame takes; at least 1.
    fn cost(&self) -> usize;
}

/// One scratch space of type `S` per task. They keep their memory from frame to frame.
#[derive(Default)]
pub(crate) struct Workers<S> {
    scratch: Vec<S>,
}

impl<S: Default + Send> Workers<S> {
    /// A scratch space for work on the calling thread.
    pub(crate) fn local(&mut self) -> &mut S {
        &mut self.first(1)[0]
    }

    pub(crate) fn all(&mut self) -> &mut [S] {
        &mut self.scratch
    }

    fn first(&mut self, count: usize) -> &mut [S] {
        if self.scratch.len() < count {
            self.scratch.resize_with(count, S::default);
        }
        &mut self.scratch[..count]
    }

    /// Calls `work` on runs of rows that together hold each avatar once.
    pub(crate) fn run<M: Workload, A: Arena>(
        &mut self,
        roster: &mut Roster<M, A>,
        work: impl Fn(&M, A::Run<'_>, &mut S) + Sync,
    ) {
        let avatars = roster.len();
        let groups = roster.group_entries();
        let cost = groups.iter().map(cost_of).sum::<u64>();
        let worthwhile = (cost / LEAST_TASK_COST as u64).min(avatars as u64) as usize;
        let tasks = match worthwhile {
            0 | 1 => 1,
            _ if rayon::current_num_threads() == 1 => 1,
            _ => worthwhile.min(rayon::current_num_threads() * TASKS_PER_THREAD),
        };
        split_groups(groups, cost, self.first(tasks), &work);
    }
}

fn cost_of<M: Workload, A>(entry: &Option<Group<M, A>>) -> u64 {
    entry.as_ref().map_or(0, |group| group.model.cost() as u64 * group.ids().len() as u64)
}

fn split_groups<M: Workload, A: Arena, S: Send>(
    groups: &mut [Option<Group<M, A>>],
    cost: u64,
    scratch: &mut [S],
    work: &(impl Fn(&M, A::Run<'_>, &mut S) + Sync),
) {
    if groups.len() <= 1 || scratch.len() == 1 {
        for Group { model, arena, .. } in groups.iter_mut().flatten() {
            split_rows(arena.run(), scratch, &|run, scratch| work(model, run, scratch));
        }
        return;
    }
    let (left, right) = groups.split_at_mut(groups.len() / 2);
    let left_cost = left.iter().map(cost_of).sum::<u64>();
    let right_cost = cost - left_cost;
    let share = (scratch.len() as u64 * left_cost + cost / 2) / cost.max(1);
    if share == 0 || share == scratch.len() as u64 {
        // One side is not worth a task, and must not take a scratch space from the other.
        let (left_tasks, right_tasks) =
            (share.max(1) as usize, (scratch.len() - share as usize).max(1));
        split_groups(left, left_cost, &mut scratch[..left_tasks], work);
        split_groups(right, right_cost, &mut scratch[..right_tasks], work);
    } else {
        let (left_scratch, right_scratch) = scratch.split_at_mut(share as usize);
        rayon::join(
            || split_groups(left, left_cost, left_scratch, work),
            || split_groups(right, right_cost, right_scratch, work),
        );
    }
}

fn split_rows<R: Run, S: Send>(mut rows: R, scratch: &mut [S], work: &(impl Fn(R, &mut S) + Sync)) {
    if rows.len() <= 1 || scratch.len() == 1 {
        return work(rows, &mut scratch[0]);
    }
    let (tasks, left_tasks) = (scratch.len(), scratch.len() / 2);
    let left = rows.take_rows((rows.len() * left_tasks).div_ceil(tasks));
    let (left_scratch, right_scratch) = scratch.split_at_mut(left_tasks);
    rayon::join(|| split_rows(left, left_scratch, work), || split_rows(rows, right_scratch, work));
}
