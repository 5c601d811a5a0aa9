//! Sorts dependent work into few, wide waves, and cuts the cycles.

use std::collections::VecDeque;

use crate::{Fault, Limits};

/// The kinds of work, most urgent first. Springs wait longest, so that most chains share a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Capture,
    Copy,
    Link,
    Gaze,
    Aim,
    Chain,
}

const KINDS: [Kind; 6] =
    [Kind::Capture, Kind::Copy, Kind::Link, Kind::Gaze, Kind::Aim, Kind::Chain];

/// What it costs to leave a dependency unmet, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// The unit reads the last frame's result instead.
    Fresh,
    /// The constraint is switched off.
    Source,
    /// A parent, or the like. Such needs alone form no cycle.
    Hard,
}

/// A cycle, by the units on it, and where it was cut.
pub(super) struct Cycle {
    pub(super) units: Vec<usize>,
    pub(super) cut_unit: usize,
    pub(super) cut_need: Need,
}

struct Edge {
    unit: usize,
    on: usize,
    need: Need,
    is_open: bool,
}

#[derive(Default)]
struct Unit {
    /// Edges to the units that it waits for. Closed ones are dropped when met.
    waits: Vec<usize>,
    open_waits: usize,
    wakes: Vec<usize>,
}

pub(super) struct Graph {
    kinds: Vec<Kind>,
    units: Vec<Unit>,
    edges: Vec<Edge>,
    ready: [VecDeque<usize>; KINDS.len()],
}

pub(super) type Wave = (Kind, Vec<usize>);

impl Graph {
    /// A unit of each given kind, numbered from 0.
    pub(super) fn new(kinds: Vec<Kind>) -> Self {
        let units = kinds.iter().map(|_| Unit::default()).collect();
        Self { kinds, units, edges: Vec::new(), ready: Default::default() }
    }

    pub(super) fn depend(&mut self, unit: usize, on: Option<usize>, need: Need) {
        let Some(on) = on else { return };
        self.units[unit].waits.push(self.edges.len());
        self.units[unit].open_waits += 1;
        self.units[on].wakes.push(self.edges.len());
        self.edges.push(Edge { unit, on, need, is_open: true });
    }

    /// The units of a wave do not depend on each other, except links, which come in a usable order.
    pub(super) fn sort(
        mut self,
        limits: &Limits,
        mut on_cycle: impl FnMut(Cycle),
    ) -> Result<Vec<Wave>, Fault> {
        for (index, unit) in self.units.iter().enumerate() {
            if unit.open_waits == 0 {
                self.ready[self.kinds[index] as usize].push_back(index);
            }
        }
        let (mut waves, mut first_waiting, mut walked) = (Vec::new(), 0, 0);
        loop {
            while let Some(kind) =
                KINDS.into_iter().find(|&kind| !self.ready[kind as usize].is_empty())
            {
                waves.push((kind, self.take_wave(kind)));
            }
            match (first_waiting..self.units.len()).find(|&unit| self.units[unit].open_waits > 0) {
                Some(unit) => first_waiting = unit,
                None => return Ok(waves),
            }
            on_cycle(self.cut_cycle_above(first_waiting, &mut walked));
            Fault::check_limit("the work of untangling cycles", walked, limits.frame_work / 16)?;
        }
    }

    fn take_wave(&mut self, kind: Kind) -> Vec<usize> {
        let mut wave = Vec::new();
        let width = if kind == Kind::Link { usize::MAX } else { self.ready[kind as usize].len() };
        while let Some(unit) = self.ready[kind as usize].pop_front_if(|_| wave.len() < width) {
            wave.push(unit);
            std::mem::take(&mut self.units[unit].wakes)
                .into_iter()
                .for_each(|edge| self.close(edge));
        }
        wave
    }

    fn close(&mut self, edge: usize) {
        let Edge { unit, is_open, .. } = &mut self.edges[edge];
        if std::mem::take(is_open) {
            self.units[*unit].open_waits -= 1;
            if self.units[*unit].open_waits == 0 {
                self.ready[self.kinds[*unit] as usize].push_back(*unit);
            }
        }
    }

    /// With nothing ready, each waiting unit waits for another. Following them must come round.
    fn cut_cycle_above(&mut self, start: usize, walked: &mut u64) -> Cycle {
        let (mut path, mut position) = (Vec::new(), std::collections::HashMap::new());
        let mut unit = start;
        while *position.entry(unit).or_insert(path.len()) == path.len() {
            let waits = &mut self.units[unit].waits;
            while waits.pop_if(|edge| !self.edges[*edge].is_open).is_some() {}
            let edge = *waits.last().expect("a waiting unit has an open edge");
            path.push(edge);
            unit = self.edges[edge].on;
        }
        *walked += path.len() as u64;
        let cycle = &path[position[&unit]..];
        let cut =
            *cycle.iter().min_by_key(|&&edge| self.edges[edge].need).expect("a cycle has an edge");
        self.close(cut);
        let units = cycle.iter().map(|&edge| self.edges[edge].unit).collect();
        Cycle { units, cut_unit: self.edges[cut].unit, cut_need: self.edges[cut].need }
    }
}
