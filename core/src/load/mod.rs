//! What the loaders of both families share: sources of bytes, limits, errors, JSON and images.

mod image;
pub(crate) mod json;
mod json_text;
mod limits;
mod report;
mod source;

pub use self::image::{Image, Pixels};
pub use json::parse_json;
pub(crate) use json_text::decode as decode_text;
pub use limits::Limits;
pub(crate) use report::Report;
pub use report::{Fault, LoadError, Warning};
pub(crate) use source::read_file;
pub use source::{Folder, MemorySource, Source};
