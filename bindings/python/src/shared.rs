//! A value that Python's threads take turns at.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::Python;

use crate::error::{Result, guard};

/// Two rules keep it from deadlocking with the GIL. No thread waits for it while holding the GIL. And
/// no Python code, which might call back, runs while it is held: work is `Send`, which the GIL's
/// token is not.
pub(crate) struct Shared<T> {
    /// The next in line holds this. A mutex is not fair, so without it a thread that updates in a
    /// loop would starve the others.
    turnstile: Mutex<()>,
    value: Mutex<T>,
}

impl<T: Send> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { turnstile: Mutex::new(()), value: Mutex::new(value) }
    }

    /// For short work. It keeps the GIL, unless it has to wait.
    pub(crate) fn with<R: Send>(&self, work: impl FnOnce(&mut T) -> Result<R> + Send) -> Result<R> {
        let free = self.turnstile.try_lock().ok().and_then(|_turn| self.value.try_lock().ok());
        match free {
            Some(mut value) => guard(|| work(&mut value)),
            None => self.without_gil(work),
        }
    }

    /// For long work, during which other threads run.
    pub(crate) fn without_gil<R: Send>(
        &self,
        work: impl FnOnce(&mut T) -> Result<R> + Send,
    ) -> Result<R> {
        let (mut work, mut result) = (Some(work), None);
        self.detached(&mut |value| result = work.take().map(|work| guard(|| work(value))));
        result.expect("the work runs once")
    }

    /// Apart, so that it is compiled once and not for each method of the binding.
    fn detached(&self, work: &mut (dyn FnMut(&mut T) + Send)) {
        Python::attach(|py| py.detach(|| work(&mut self.lock())));
    }

    /// The caller does not hold the GIL.
    pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
        let _turn = self.turnstile.lock().unwrap_or_else(PoisonError::into_inner);
        self.value.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
