//! The threads that crowds and renderers run on.

mod team;

use std::{
    mem::forget,
    process,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub(crate) use self::team::Team;
use crate::error::{Failure, Result};

const MOST_THREADS: usize = 1024;

/// Not rayon's global pool, which can neither change its size nor outlive a fork.
static POOL: Mutex<Option<Pool>> = Mutex::new(None);

struct Pool {
    threads: Arc<ThreadPool>,
    process: u32,
}

fn lock() -> MutexGuard<'static, Option<Pool>> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A `count` of 0 leaves the choice to rayon.
fn start(pool: &mut Option<Pool>, count: usize) -> Result<Arc<ThreadPool>> {
    let builder = ThreadPoolBuilder::new().num_threads(count);
    let built = builder.thread_name(|number| format!("throng-{number}")).build();
    let threads = Arc::new(built.map_err(|error| PyErr::from(std::io::Error::other(error)))?);
    let old = pool.replace(Pool { threads: threads.clone(), process: process::id() });
    // A fork has none of its parent's threads, so there is nothing that it could stop.
    forget(old.filter(|old| old.process != process::id()));
    Ok(threads)
}

/// The pool of this process, which the first call starts.
pub(crate) fn current() -> Result<Arc<ThreadPool>> {
    let mut pool = lock();
    match &*pool {
        Some(own) if own.process == process::id() => Ok(own.threads.clone()),
        parents => {
            let count = parents.as_ref().map_or(0, |pool| pool.threads.current_num_threads());
            start(&mut pool, count)
        }
    }
}

/// Sets how many threads crowds and renderers use. With None, as at first, there is one for each core.
///
/// Results are the same at any count.
#[pyfunction]
pub(crate) fn set_thread_count(count: Option<i64>) -> Result<()> {
    let count = match count.map(usize::try_from) {
        None => 0,
        Some(Ok(count @ 1..=MOST_THREADS)) => count,
        Some(_) => {
            return Err(Failure::invalid(format!("the count must be from 1 to {MOST_THREADS}")));
        }
    };
    start(&mut lock(), count).map(drop)
}

/// How many threads crowds and renderers use.
#[pyfunction]
pub(crate) fn thread_count() -> Result<usize> {
    Ok(current()?.current_num_threads())
}
