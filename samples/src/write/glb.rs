//! Writes binary glTF. It checks nothing, so that tests can write broken files too.

use bytemuck::Pod;
use serde_json::{Value, json};

use super::png;

/// A glTF document and its one binary buffer.
#[derive(Clone, Debug)]
pub struct Glb {
    /// The document, free to edit. [`bytes`](Self::bytes) adds the first of `buffers`.
    pub json: Value,
    /// The first buffer.
    pub binary: Vec<u8>,
}

/// What an accessor can hold.
pub trait Element: Pod {
    /// glTF's `componentType`.
    const COMPONENT: u32;
    /// glTF's `type`.
    const SHAPE: &str;
}

macro_rules! elements {
    ($($scalar:ty = $component:literal),*) => {$(
        elements!(@one $component; $scalar = "SCALAR", [$scalar; 2] = "VEC2", [$scalar; 3] = "VEC3",
            [$scalar; 4] = "VEC4", [$scalar; 16] = "MAT4");
    )*};
    (@one $component:literal; $($element:ty = $shape:literal),*) => {$(
        impl Element for $element {
            const COMPONENT: u32 = $component;
            const SHAPE: &str = $shape;
        }
    )*};
}
elements!(i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126);

impl Default for Glb {
    fn default() -> Self {
        Self::new()
    }
}

impl Glb {
    /// A document with one empty scene.
    #[must_use]
    pub fn new() -> Self {
        let asset = json!({"version": "2.0", "generator": "throng-samples"});
        let json = json!({"asset": asset, "scene": 0, "scenes": [{"nodes": []}]});
        Self { json, binary: Vec::new() }
    }

    /// Appends to a top-level list such as `materials`, and returns the item's index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    /// Adds a node under `parent`, or with `None` to the scene.
    pub fn node(&mut self, parent: impl Into<Option<usize>>, node: Value) -> usize {
        let index = self.push("nodes", node);
        let siblings = match parent.into() {
            Some(parent) => &mut self.json["nodes"][parent]["children"],
            None => &mut self.json["scenes"][0]["nodes"],
        };
        append(siblings, index.into());
        index
    }

    /// The first node of that name. A humanoid's nodes are named as its bones.
    ///
    /// # Panics
    /// If there is none.
    #[must_use]
    pub fn bone(&self, name: &str) -> usize {
        let mut nodes = self.json["nodes"].as_array().into_iter().flatten();
        nodes.position(|node| node["name"] == name).unwrap_or_else(|| panic!("no node {name:?}"))
    }

    /// Lists an extension in `extensionsUsed`, once.
    pub fn use_extension(&mut self, name: &str) {
        let used = &mut self.json["extensionsUsed"];
        if !used.as_array().is_some_and(|used| used.iter().any(|other| other == name)) {
            append(used, name.into());
        }
    }

    /// Adds a buffer view.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        pad(&mut self.binary, 0);
        self.push("bufferViews", view)
    }

    /// Adds an accessor with a view of its own. Floats get their `min` and `max`.
    pub fn accessor<T: Element>(&mut self, values: &[T]) -> usize {
        let view = self.view(bytemuck::cast_slice(values));
        let mut accessor = json!({
            "bufferView": view, "componentType": T::COMPONENT, "type": T::SHAPE, "count": values.len(),
        });
        if T::COMPONENT == f32::COMPONENT && !values.is_empty() {
            let (floats, width) = (bytemuck::cast_slice::<T, f32>(values), size_of::<T>() / 4);
            let column = |index| floats[index..].iter().step_by(width).copied();
            accessor["min"] = (0..width).map(|i| column(i).fold(f32::MAX, f32::min)).collect();
            accessor["max"] = (0..width).map(|i| column(i).fold(f32::MIN, f32::max)).collect();
        }
        self.push("accessors", accessor)
    }

    /// Adds a PNG image. `paint` gives the RGBA of a texel's centre, from (0, 0) at the top left to
    /// (1, 1).
    ///
    /// # Panics
    /// If a side is 0.
    pub fn image(&mut self, size: [u32; 2], paint: impl Fn(f32, f32) -> [u8; 4]) -> usize {
        let view = self.view(&png(size, paint));
        self.push("images", json!({"bufferView": view, "mimeType": "image/png"}))
    }

    /// Adds an [`image`](Self::image) and a texture of it with the default sampler.
    pub fn texture(&mut self, size: [u32; 2], paint: impl Fn(f32, f32) -> [u8; 4]) -> usize {
        let image = self.image(size, paint);
        self.push("textures", json!({"source": image}))
    }

    /// The file.
    #[must_use]
    pub fn bytes(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if !self.binary.is_empty() {
            let first = json!({"byteLength": self.binary.len()});
            match json.pointer_mut("/buffers/0") {
                Some(buffer) => *buffer = first,
                None => json["buffers"] = json!([first]),
            }
        }
        let mut text = json.to_string().into_bytes();
        pad(&mut text, b' ');

        let mut chunks = Vec::new();
        for (kind, data) in [(b"JSON", &text), (b"BIN\0", &self.binary)] {
            if !data.is_empty() {
                chunks.extend([&(data.len() as u32).to_le_bytes()[..], kind, data].concat());
            }
        }
        let length = 12 + chunks.len() as u32;
        [&b"glTF"[..], &2u32.to_le_bytes(), &length.to_le_bytes(), &chunks].concat()
    }
}

pub fn append(list: &mut Value, item: Value) -> usize {
    if let Value::Array(items) = list {
        items.push(item);
        return items.len() - 1;
    }
    *list = json!([item]);
    0
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}
