//! All that the command writes.

use std::{
    fmt::Display,
    io::{self, Cursor, Write},
    path::Path,
};

use anyhow::{Context, Result};
use image::{ImageFormat, RgbaImage};
use serde::Serialize;
use throng_core::{Printable, Warning};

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
    // With standard error gone, there is nowhere left to report to.
    let _ = writeln!(io::stderr().lock(), "{}", Printable(message));
}

pub(crate) fn warn(warnings: &[Warning]) {
    for warning in warnings {
        note(format_args!("warning: {warning}"));
    }
}

/// Writes a PNG. An existing file is replaced whole or not at all.
pub(crate) fn save_picture(path: &Path, picture: &RgbaImage) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png)?;
    replace_file(path, png.get_ref()).with_context(|| path.display().to_string())
}

fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would replace a link, a pipe or a device, where the user means what lies behind it.
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, bytes);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut file = tempfile::Builder::new()
        .make_in(folder.unwrap_or(Path::new(".")), |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(path)?;
    Ok(())
}
