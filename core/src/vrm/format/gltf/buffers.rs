//! Buffers and their views, wherever the bytes lie and however they are packed.

use std::{borrow::Cow, cell::OnceCell, fmt::Display};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use gltf::json::{Index, buffer::View};
use serde_json::Value;

use super::{Budget, element, existing, extension_of, meshopt, take_list};
use crate::{
    Fault,
    load::{Files, Report},
};

pub(super) struct Buffers<'a> {
    buffers: Vec<Option<Buffer<'a>>>,
    views: Vec<Option<Slice>>,
}

/// A file that cannot be read spoils only the views of it, with this place and problem.
type Buffer<'a> = Result<Cow<'a, [u8]>, [String; 2]>;

enum Slice {
    Plain(View),
    /// It is unpacked when it is first read.
    Packed(meshopt::Packed, OnceCell<Vec<u8>>),
}

impl<'a> Buffers<'a> {
    pub(super) fn new(
        json: &mut Value,
        binary: Option<&'a [u8]>,
        files: &Files<'_>,
        report: &mut Report,
    ) -> Result<Self, Fault> {
        let (listed, mut buffers) = (take_list(json, "buffers"), Vec::new());
        report.limits().check_count("the number of buffers", listed.len())?;
        for (index, buffer) in listed.iter().enumerate() {
            buffers.push(match buffer["uri"].as_str().filter(|uri| !uri.is_empty()) {
                // It has the packed views again, for loaders that cannot unpack them.
                _ if meshopt::is_fallback(buffer) => None,
                Some(uri) => {
                    Some(match fetch(uri, format_args!("buffers[{index}]"), files, report) {
                        Err(Fault::Invalid { place, problem }) => {
                            report.warn(&place, format_args!("{problem}; it is ignored"));
                            Err([place, problem])
                        }
                        bytes => Ok(bytes?.into()),
                    })
                }
                None => binary.filter(|_| index == 0).map(|bytes| Ok(bytes.into())),
            });
        }
        let view = |(index, mut value): (usize, Value)| {
            let place = format_args!("bufferViews[{index}]");
            report.check_repairs()?;
            let mut names = meshopt::EXTENSIONS.into_iter();
            Ok(match names.find_map(|name| extension_of(&mut value, name, place, report)) {
                Some(packed) => Some(Slice::Packed(packed, OnceCell::new())),
                None => element(value, place, report).map(Slice::Plain),
            })
        };
        let views = take_list(json, "bufferViews").into_iter().enumerate().map(view);
        let views = views.collect::<Result<_, Fault>>()?;
        Ok(Self { buffers, views })
    }

    /// A view's bytes, and its stride if it has one.
    pub(super) fn view(
        &self,
        index: Index<View>,
        budget: &Budget,
    ) -> Result<(&[u8], Option<usize>), Fault> {
        let place = format_args!("bufferViews[{index}]");
        match existing(&self.views, index.value(), place)? {
            Slice::Plain(view) => {
                let start = view.byte_offset.map_or(0, |offset| offset.0);
                let bytes = self.range(view.buffer.value(), start, view.byte_length.0, place)?;
                Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
            }
            Slice::Packed(packed, unpacked) => {
                if let Some(bytes) = unpacked.get() {
                    return Ok((bytes, packed.stride()));
                }
                let bytes =
                    self.range(packed.buffer, packed.byte_offset, packed.byte_length, place)?;
                budget.spend::<u8>(packed.unpacked_size())?;
                let bytes = packed.unpack(bytes).map_err(|error| {
                    Fault::invalid(place, format_args!("it cannot be unpacked: {error}"))
                })?;
                Ok((unpacked.get_or_init(|| bytes), packed.stride()))
            }
        }
    }

    fn range(
        &self,
        buffer: usize,
        start: u64,
        length: u64,
        place: impl Display,
    ) -> Result<&[u8], Fault> {
        let bytes = existing(&self.buffers, buffer, format_args!("buffers[{buffer}]"))?;
        let bytes = bytes.as_ref().map_err(|[place, problem]| Fault::invalid(place, problem))?;
        let end = start.saturating_add(length);
        if end > bytes.len() as u64 {
            return Err(Fault::truncated(place, end, bytes.len()));
        }
        Ok(&bytes[start as usize..end as usize])
    }
}

/// The references to all other files that the document may read.
pub(super) fn outside_files(json: &Value) -> impl Iterator<Item = Cow<'_, str>> {
    let items =
        ["buffers", "images"].into_iter().filter_map(|list| json[list].as_array()).flatten();
    let uris = items.filter_map(|item| item["uri"].as_str());
    uris.filter(|uri| !uri.starts_with("data:")).map(unescaped)
}

fn unescaped(uri: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(uri).decode_utf8().unwrap_or(uri.into())
}

/// The bytes of a `data:` address, or of a file beside the model. Nothing comes from a network.
pub(super) fn fetch(
    uri: &str,
    place: impl Display,
    files: &Files<'_>,
    report: &mut Report,
) -> Result<Vec<u8>, Fault> {
    if let Some(address) = uri.strip_prefix("data:") {
        let text = address.split_once(";base64,").map(|(_, text)| text.trim_end_matches('='));
        let text = text.ok_or_else(|| Fault::invalid(&place, "its data is not in base64"))?;
        return STANDARD_NO_PAD.decode(text).map_err(|error| Fault::invalid(place, error));
    }
    // Some exporters do not escape the name, which may have a `%` of its own.
    let path = unescaped(uri);
    let bytes = files.read(&path, report).or_else(|fault| match fault {
        Fault::Io(_) if path != uri => files.read(uri, report).map_err(|_| fault),
        fault => Err(fault),
    });
    bytes.map_err(|fault| match fault {
        Fault::OverLimit { .. } => fault,
        _ => Fault::invalid(place, format_args!("{}: {fault}", files.name(&path))),
    })
}
