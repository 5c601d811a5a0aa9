//! A progress bar on standard error, if that is a terminal.

use std::{
    cell::Cell,
    sync::LazyLock,
    time::{Duration, Instant},
};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

/// Work that is over sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// It draws only within [`advance`](Self::advance), and is wiped when it is dropped.
pub(crate) struct Progress {
    bar: ProgressBar,
    start: Instant,
    done: Cell<u64>,
}

impl Progress {
    pub(crate) fn new(task: &'static str, frames: usize) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
        let bar = ProgressBar::hidden().with_style(style.expect("it is valid")).with_message(task);
        bar.set_length(frames as u64);
        Self { bar: BARS.add(bar), start: Instant::now(), done: 0.into() }
    }

    pub(crate) fn advance(&self) {
        self.done.update(|done| done + 1);
        if self.start.elapsed() > PATIENCE {
            self.bar.set_position(self.done.get());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Takes the bar off the terminal while `print` writes there.
pub(super) fn set_aside<T>(print: impl FnOnce() -> T) -> T {
    BARS.suspend(print)
}
