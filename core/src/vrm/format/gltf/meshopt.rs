//! Buffer views that meshoptimizer has packed.

use meshoptimizer_rs::{Error, Workspace, codec};
use serde::Deserialize;
use serde_json::Value;

/// The second adds a newer stream and a filter for colours.
pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) fn is_fallback(buffer: &Value) -> bool {
    EXTENSIONS.iter().any(|name| buffer["extensions"][name]["fallback"] == true)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Packed {
    pub(super) buffer: usize,
    #[serde(default)]
    pub(super) byte_offset: u64,
    pub(super) byte_length: u64,
    byte_stride: usize,
    count: usize,
    /// Both stay text, so that an unknown word spoils the view and does not fall back to a default.
    mode: String,
    filter: Option<String>,
}

impl Packed {
    pub(super) fn stride(&self) -> Option<usize> {
        (self.mode == "ATTRIBUTES").then_some(self.byte_stride)
    }

    pub(super) fn unpacked_size(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    pub(super) fn unpack(&self, bytes: &[u8]) -> Result<Vec<u8>, Error> {
        let (count, stride, workspace) = (self.count, self.byte_stride, &mut Workspace::default());
        let decode = match self.mode.as_str() {
            "ATTRIBUTES" => codec::decode_vertex_buffer,
            "TRIANGLES" => codec::decode_index_buffer,
            "INDICES" => codec::decode_index_sequence,
            _ => return Err(Error::InvalidParameter),
        };
        let mut data = decode(count, stride, bytes, workspace)?;
        let filter = match self.filter.as_deref() {
            None | Some("NONE") => return Ok(data),
            Some("OCTAHEDRAL") => codec::decode_filter_oct,
            Some("QUATERNION") => codec::decode_filter_quat,
            Some("EXPONENTIAL") => codec::decode_filter_exp,
            Some("COLOR") => codec::decode_filter_color,
            Some(_) => return Err(Error::InvalidParameter),
        };
        filter(&mut data, count, stride, workspace).map(|()| data)
    }
}
