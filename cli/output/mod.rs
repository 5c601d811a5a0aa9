//! All that the command writes.

mod film;
mod progress;
mod spool;

use std::{
    fmt::Display,
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use anyhow::{Context, Result};
use serde::Serialize;
use throng_core::{Printable, Warning};

pub(crate) use self::{
    film::{Film, PictureOptions, save_picture},
    progress::Progress,
};

static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// Prints a result. A reader that stops early, as `head` does, is no error.
pub(crate) fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("standard output")
        }
        _ => Ok(()),
    }
}

/// Prints one line of JSON. Its strings may come from a file, and JSON itself escapes only some of
/// what can steer a terminal.
pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    let mut line = String::new();
    for character in serde_json::to_string(value)?.chars() {
        match matches!(character, ' '..='~')
            || Printable(character).to_string().starts_with(character)
        {
            true => line.push(character),
            false => line.push_str(&format!("\\u{:04x}", u32::from(character))),
        }
    }
    print(&line)
}

/// Prints one line to standard error. It may quote a file, so control characters are escaped.
pub(crate) fn note(message: impl Display) {
    if !IS_QUIET.load(Ordering::Relaxed) {
        // With standard error gone, there is nowhere left to report to.
        let _ = progress::set_aside(|| writeln!(io::stderr().lock(), "{}", Printable(message)));
    }
}

/// Drops the notes of work that will be done again.
pub(crate) fn quietly<T>(work: impl FnOnce() -> T) -> T {
    IS_QUIET.store(true, Ordering::Relaxed);
    let result = work();
    IS_QUIET.store(false, Ordering::Relaxed);
    result
}

pub(crate) fn warn(warnings: &[Warning]) {
    for warning in warnings {
        note(format_args!("warning: {warning}"));
    }
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn milliseconds(duration: Duration) -> f64 {
    1000.0 * duration.as_secs_f64()
}
