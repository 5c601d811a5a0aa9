//! A file's text, made safe to print.

use std::fmt::{self, Display, Write};

/// Prints text from a file on one line, with all escaped that could steer a terminal or forge a log.
///
/// Errors and warnings print so by themselves. A model's names are as its file has them.
///
/// ```
/// assert_eq!(throng_core::Printable("顔\u{1b}[2J\n").to_string(), r"顔\u{1b}[2J\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Line and paragraph separators, and what turns the direction of writing.
        let steers = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        self.0.to_string().chars().try_for_each(|c| match c.is_control() || steers(c) {
            true => write!(f, "{}", c.escape_default()),
            false => f.write_char(c),
        })
    }
}
