//! Text that is lent to the host.

use std::{
    collections::HashMap,
    ffi::{CString, c_char},
    fmt::Display,
    ptr,
    sync::{Mutex, PoisonError},
};

/// Copies with a NUL at their end. Each is made once, when it is first asked for, and stays where
/// it is until this is dropped or forgets it.
#[derive(Default)]
pub(crate) struct Strings(Mutex<HashMap<String, Vec<u8>>>);

impl Strings {
    pub(crate) fn lend(&self, text: &str) -> *const c_char {
        let mut copies = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !copies.contains_key(text) {
            copies.insert(text.into(), terminated(text).into_bytes_with_nul());
        }
        copies[text].as_ptr().cast()
    }

    pub(crate) fn forget_if_more_than(&mut self, most: usize) {
        let copies = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if copies.len() > most {
            copies.clear();
        }
    }

    pub(crate) fn lend_or_null(&self, text: Option<&str>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.lend(text))
    }

    pub(crate) fn lend_lines(&self, lines: &[impl Display]) -> *const c_char {
        self.lend(&lines.iter().map(|line| format!("{line}\n")).collect::<String>())
    }
}

/// A NUL inside a file's text would cut it short, so that becomes the replacement character.
pub(crate) fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
