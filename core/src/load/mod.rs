//! What the loaders of both families share: sources of bytes, limits, errors, JSON and images.

mod error;
mod family;
mod files;
mod find;
mod folder;
mod image;
mod inflate;
mod input;
pub(crate) mod json;
mod json_faults;
mod json_text;
mod limits;
mod printable;
mod reference;
mod report;
mod source;
pub(crate) mod text;
mod zip;

pub use self::{
    error::{Fault, LoadError, Warning},
    family::Family,
    folder::{Folder, Root},
    image::{Image, Pixels},
    json::parse_json,
    limits::{Cost, Limits},
    printable::Printable,
    source::{MemorySource, Source},
    zip::Zip,
};
pub(crate) use self::{
    files::Files,
    find::Wanted,
    input::{Input, Opened},
    limits::Budget,
    report::Report,
};
