//! Runs a frame's tasks on the calling thread, with help from the pool.
//!
//! A Rust host is itself one of its pool's threads, but Python's thread is not. If it handed the frame
//! over and slept, each frame would wait for two threads to wake, one after the other.

use std::{
    collections::VecDeque,
    num::NonZeroUsize,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use rayon::ThreadPool;

use crate::error::Result;

/// Spare tasks let a thread that finishes early take some from the others.
const TASKS_PER_THREAD: usize = 16;
/// The last task ends sooner than a thread wakes, so the caller yields this often before it sleeps.
const PATIENCE: usize = 200;

/// The calling thread, and the pool if that is of any use.
pub(crate) struct Team(Option<Arc<ThreadPool>>);

impl Team {
    pub(crate) fn for_avatars(count: usize) -> Result<Self> {
        let pool = (count > 1).then(super::current).transpose()?;
        Ok(Self(pool.filter(|pool| pool.current_num_threads() > 1)))
    }

    pub(crate) fn most_tasks(&self) -> NonZeroUsize {
        let most = self.0.as_ref().map(|pool| TASKS_PER_THREAD * pool.current_num_threads());
        most.and_then(NonZeroUsize::new).unwrap_or(NonZeroUsize::MIN)
    }

    pub(crate) fn run<T: Send>(&self, tasks: impl ExactSizeIterator<Item = T>, run: fn(T)) {
        let Some(pool) = self.0.as_ref().filter(|_| tasks.len() > 1) else {
            return tasks.for_each(run);
        };
        let threads = pool.current_num_threads().min(tasks.len());
        let (queues, helpers) = (Queues::new(tasks, threads), AtomicUsize::new(threads - 1));
        let help = &|thread| {
            queues.work(thread, run);
            helpers.fetch_sub(1, Relaxed);
        };
        pool.in_place_scope(|scope| {
            // The first helper wakes the rest.
            scope.spawn(move |scope| {
                (2..threads).for_each(|thread| scope.spawn(move |_| help(thread)));
                help(1);
            });
            queues.work(0, run);
            (0..PATIENCE)
                .take_while(|_| helpers.load(Relaxed) > 0)
                .for_each(|_| thread::yield_now());
        });
    }
}

/// A run of neighbouring tasks for each thread, so that avatars tend to stay in one core's cache.
struct Queues<T>(Vec<Mutex<VecDeque<T>>>);

impl<T> Queues<T> {
    fn new(mut tasks: impl ExactSizeIterator<Item = T>, threads: usize) -> Self {
        let queue = |thread| {
            let share = tasks.len().div_ceil(threads - thread);
            Mutex::new(tasks.by_ref().take(share).collect())
        };
        Self((0..threads).map(queue).collect())
    }

    /// Empties the thread's own queue from the front, and then the others' from the back.
    fn work(&self, thread: usize, run: fn(T)) {
        for owner in (thread..self.0.len()).chain(0..thread) {
            let pop = if owner == thread { VecDeque::pop_front } else { VecDeque::pop_back };
            let next = || pop(&mut self.0[owner].lock().unwrap_or_else(PoisonError::into_inner));
            std::iter::from_fn(next).for_each(run);
        }
    }
}
