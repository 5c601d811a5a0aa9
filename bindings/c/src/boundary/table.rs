//! The objects behind the handles.
//!
//! A handle is a kind, a generation and a slot's index. Slots are never freed or moved, so any 64
//! bits can be checked. Finding one takes no shared lock: calls on different objects touch no common
//! cache line but to read it. Each slot has its own lock, which no call waits for, so a host that
//! breaks the thread rules gets an error in place of a race or a deadlock.

use std::{
    ops::{Deref, DerefMut},
    sync::{
        Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard,
        TryLockError,
        atomic::{AtomicU64, Ordering},
    },
};

use super::status::{Failure, Result, ThrongStatus};

const INDEX_BITS: u32 = 24;
const KIND_SHIFT: u32 = 56;
const NEXT_GENERATION: u64 = 1 << INDEX_BITS;
const HOLDS_VALUE: &str = "a slot has a value while it has an id";

/// The top byte of a handle. None is 0, so 0 is null.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Model = 1,
    Clip,
    Audio,
    Crowd,
    Snapshot,
    Pin,
    Renderer,
    Headless,
}

pub(crate) struct Table<T> {
    kind: Kind,
    /// Page `n` has `2ⁿ` slots.
    pages: [OnceLock<Box<[Slot<T>]>>; INDEX_BITS as usize],
    /// Only creation and destruction take this.
    stock: Mutex<Stock>,
}

struct Stock {
    /// The next id of each slot that has been used and is free.
    free: Vec<u64>,
    used: u64,
    live: usize,
}

#[repr(align(128))]
struct Slot<T> {
    /// 0 while it is free. It changes only under the write lock.
    id: AtomicU64,
    value: RwLock<Option<Box<T>>>,
}

impl<T> Table<T> {
    pub(crate) const fn new(kind: Kind) -> Self {
        let stock = Mutex::new(Stock { free: Vec::new(), used: 0, live: 0 });
        Self { kind, pages: [const { OnceLock::new() }; _], stock }
    }

    pub(crate) fn len(&self) -> usize {
        self.stock().live
    }

    pub(crate) fn insert(&self, value: T) -> Result<u64> {
        let id = self.claim()?;
        let (page, offset) = locate(id);
        let empty = |_| Slot { id: AtomicU64::new(0), value: RwLock::new(None) };
        let slot = &self.pages[page].get_or_init(|| (0..1 << page).map(empty).collect())[offset];
        // Only a call that raced with the slot's last destruction can hold this, and not for long.
        let mut held = slot.value.write().unwrap_or_else(PoisonError::into_inner);
        slot.value.clear_poison();
        *held = Some(Box::new(value));
        slot.id.store(id, Ordering::Release);
        Ok(id)
    }

    pub(crate) fn read(&self, id: u64) -> Result<Read<'_, T>> {
        self.lock(id, RwLock::try_read).map(Read)
    }

    pub(crate) fn write(&self, id: u64) -> Result<Write<'_, T>> {
        self.lock(id, RwLock::try_write).map(Write)
    }

    /// It also takes an object that a panic has left broken.
    pub(crate) fn remove(&self, id: u64) -> Result<Box<T>> {
        let mut held = self.lock(id, |lock| match lock.try_write() {
            Err(TryLockError::Poisoned(broken)) => Ok(broken.into_inner()),
            tried => tried,
        })?;
        self.slot(id)?.id.store(0, Ordering::Release);
        let value = held.take().expect(HOLDS_VALUE);
        drop(held);

        let mut stock = self.stock();
        stock.live -= 1;
        // A slot whose generations are used up retires, or an old handle would come back to life.
        let next = id + NEXT_GENERATION;
        stock.free.extend((next >> KIND_SHIFT == self.kind as u64).then_some(next));
        Ok(value)
    }

    fn claim(&self) -> Result<u64> {
        let mut stock = self.stock();
        let id = match stock.free.pop() {
            Some(id) => id,
            None if stock.used + 1 < NEXT_GENERATION => {
                stock.used += 1;
                (self.kind as u64) << KIND_SHIFT | stock.used
            }
            None => return Err(self.failure(ThrongStatus::OVER_LIMIT, "is one too many")),
        };
        stock.live += 1;
        Ok(id)
    }

    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.stock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The id is checked before the lock, so that a stale handle never holds up the slot's new
    /// owner, and again under it, in case the object was destroyed between the two.
    fn lock<'a, G>(
        &'a self,
        id: u64,
        try_lock: impl FnOnce(&'a RwLock<Option<Box<T>>>) -> std::result::Result<G, TryLockError<G>>,
    ) -> Result<G> {
        let held = try_lock(&self.slot(id)?.value).map_err(|error| match error {
            TryLockError::WouldBlock => {
                self.failure(ThrongStatus::BUSY, "is in use by another call")
            }
            TryLockError::Poisoned(_) => {
                self.failure(ThrongStatus::INTERNAL, "names what a bug in throng has left broken")
            }
        })?;
        self.slot(id).map(|_| held)
    }

    fn slot(&self, id: u64) -> Result<&Slot<T>> {
        let problem = match id {
            0 => "is null",
            _ if id >> KIND_SHIFT != self.kind as u64 => "is of another kind",
            _ => {
                let (page, offset) = locate(id);
                match self.pages[page].get().map(|slots| &slots[offset]) {
                    Some(slot) if slot.id.load(Ordering::Acquire) == id => return Ok(slot),
                    _ => "names nothing: its object has been destroyed",
                }
            }
        };
        Err(self.failure(ThrongStatus::INVALID_HANDLE, problem))
    }

    fn failure(&self, status: ThrongStatus, problem: &str) -> Failure {
        Failure::new(status, format_args!("the Throng{:?} {problem}", self.kind))
    }
}

/// The page and the offset of a handle's slot. Indices start at 1.
fn locate(id: u64) -> (usize, usize) {
    let index = (id % NEXT_GENERATION).max(1) as usize;
    let page = index.ilog2() as usize;
    (page, index - (1 << page))
}

pub(crate) struct Read<'a, T>(RwLockReadGuard<'a, Option<Box<T>>>);

pub(crate) struct Write<'a, T>(RwLockWriteGuard<'a, Option<Box<T>>>);

impl<T> Deref for Read<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect(HOLDS_VALUE)
    }
}

impl<T> Deref for Write<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect(HOLDS_VALUE)
    }
}

impl<T> DerefMut for Write<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect(HOLDS_VALUE)
    }
}
