//! A frame's draw records, grouped into calls.

use std::ops::Range;

use ash::vk;

use crate::{
    error::Result,
    gpu::{Commands, DrawState, Gpu, Record},
    ring::Ring,
};

/// Consecutive calls of a [`DrawList`].
pub(crate) type Calls = Range<usize>;

struct Call {
    state: DrawState,
    records: Range<usize>,
}

/// Every draw of every pass.
pub(crate) struct DrawList {
    calls: Vec<Call>,
    records: Vec<Record>,
    /// The first call that `finish` has not handed out.
    open: usize,
    records_per_call: usize,
    /// The buffer that holds the records, and the index of the first.
    uploaded: (vk::Buffer, usize),
}

impl DrawList {
    pub(crate) fn for_device(gpu: &Gpu) -> Self {
        Self::new(if gpu.features.multi_draw { gpu.limits.max_draw_indirect_count } else { 1 })
    }

    pub(super) fn new(records_per_call: u32) -> Self {
        Self {
            calls: Vec::new(),
            records: Vec::new(),
            open: 0,
            records_per_call: records_per_call as usize,
            uploaded: Default::default(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.calls.clear();
        self.records.clear();
        self.open = 0;
    }

    /// Appends records, to the last call if it has the same state.
    pub(crate) fn push(&mut self, state: &DrawState, records: &[Record]) {
        let start = self.records.len();
        self.records.extend_from_slice(records);
        match self.calls[self.open..].last_mut() {
            Some(last) if last.state == *state => last.records.end = self.records.len(),
            _ => self.calls.push(Call { state: *state, records: start..self.records.len() }),
        }
    }

    /// The calls since the last `finish`.
    pub(crate) fn finish(&mut self) -> Calls {
        std::mem::replace(&mut self.open, self.calls.len())..self.calls.len()
    }

    pub(crate) fn call_count(&self) -> usize {
        self.calls.iter().map(|call| call.records.len().div_ceil(self.records_per_call)).sum()
    }

    pub(crate) fn triangle_count(&self) -> u64 {
        let triangles =
            |record: &Record| u64::from(record.index_count / 3) * u64::from(record.instance_count);
        self.records.iter().map(triangles).sum()
    }

    pub(crate) fn records(&self) -> &[Record] {
        &self.records
    }

    pub(crate) fn upload(&mut self, ring: &mut Ring) -> Result<()> {
        if self.records_per_call > 1 {
            let chunk = ring.open(Ring::bytes::<Record>(self.records.len()))?;
            self.uploaded = (chunk.buffer, ring.push(&self.records) as usize);
        }
        Ok(())
    }

    pub(crate) fn record(&self, commands: &Commands<'_>, calls: Calls) {
        let (buffer, base) = self.uploaded;
        let mut bound = None;
        for Call { state, records } in &self.calls[calls] {
            commands.bind(state, bound.replace(state));
            for first in records.clone().step_by(self.records_per_call) {
                match (records.end - first).min(self.records_per_call) {
                    1 => commands.draw(&self.records[first]),
                    count => commands.draw_many(buffer, base + first, count),
                }
            }
        }
    }
}
