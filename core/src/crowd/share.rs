//! Neighbouring avatars of a crowd, across models, that can be cut anywhere by cost.

use super::{Arena, Group, Run};

/// Some rows of one model, whole groups, and some rows of another model.
pub(crate) struct Share<'a, M, A: Arena + 'a> {
    front: Option<Rows<'a, M, A>>,
    groups: &'a mut [Option<Group<M, A>>],
    back: Option<Rows<'a, M, A>>,
    cost: u64,
}

struct Rows<'a, M, A: Arena + 'a> {
    model: &'a M,
    run: A::Run<'a>,
    cost_each: u64,
}

impl<'a, M, A: Arena> Rows<'a, M, A> {
    fn of(group: &'a mut Group<M, A>) -> Self {
        Self { model: &group.model, run: group.arena.run(), cost_each: group.cost_each }
    }

    /// Splits off the first rows, as many as come nearest to the wanted cost, and lowers that by theirs.
    fn take(&mut self, wanted: &mut u64) -> (Self, u64) {
        let rows = ((*wanted + self.cost_each / 2) / self.cost_each).min(self.run.len() as u64);
        let cost = rows * self.cost_each;
        *wanted = wanted.saturating_sub(cost);
        (Self { run: self.run.take_rows(rows as usize), ..*self }, cost)
    }
}

impl<'a, M, A: Arena> Share<'a, M, A> {
    pub(super) fn new(groups: &'a mut [Option<Group<M, A>>], cost: u64) -> Self {
        Self { front: None, groups, back: None, cost }
    }

    /// Splits off about `parts` in `whole` of the cost. With all parts, that is every avatar.
    pub(super) fn split_off_front(&mut self, parts: usize, whole: usize) -> Self {
        let mut taken = Self::new(&mut [], 0);
        if parts == whole {
            return std::mem::replace(self, taken);
        }
        let mut wanted = self.cost / whole as u64 * parts as u64;
        taken.front = self.take_front_rows(&mut wanted, &mut taken.cost);
        if self.front.as_ref().is_none_or(|rows| rows.run.len() == 0) {
            taken.groups = self.take_groups(&mut wanted, &mut taken.cost);
            self.front = match self.groups.split_off_first_mut() {
                Some(group) => group.as_mut().map(Rows::of),
                None => self.back.take(),
            };
            taken.back = self.take_front_rows(&mut wanted, &mut taken.cost);
        }
        self.cost -= taken.cost;
        taken
    }

    fn take_front_rows(&mut self, wanted: &mut u64, taken: &mut u64) -> Option<Rows<'a, M, A>> {
        let (rows, cost) = self.front.as_mut()?.take(wanted);
        *taken += cost;
        Some(rows)
    }

    fn take_groups(&mut self, wanted: &mut u64, taken: &mut u64) -> &'a mut [Option<Group<M, A>>] {
        let mut count = 0;
        for cost in self.groups.iter().map(|group| group.as_ref().map_or(0, Group::cost)) {
            let Some(left) = wanted.checked_sub(cost) else { break };
            (*wanted, *taken, count) = (left, *taken + cost, count + 1);
        }
        self.groups.split_off_mut(..count).unwrap_or_default()
    }

    /// Calls `work` on each run of rows.
    pub(crate) fn for_each(self, mut work: impl FnMut(&'a M, A::Run<'a>)) {
        let whole = self.groups.iter_mut().flatten().map(Rows::of);
        let runs = self.front.into_iter().chain(whole).chain(self.back);
        runs.filter(|rows| rows.run.len() > 0).for_each(|rows| work(rows.model, rows.run));
    }
}
