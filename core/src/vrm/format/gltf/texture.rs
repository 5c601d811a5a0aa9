//! Images, samplers and textures.

use std::collections::HashSet;

use gltf::json::{
    self,
    texture::{MagFilter, MinFilter, WrappingMode},
    validation::Checked,
};
use serde::Deserialize;

use super::{Gltf, buffers::fetch, elements};
use crate::{
    Fault, Image,
    load::Report,
    vrm::format::{Filter, Sampler, Texture, Wrap, schema::read},
};

impl Default for Sampler {
    fn default() -> Self {
        Self::new(&json::texture::Sampler::default())
    }
}

impl Sampler {
    fn new(sampler: &json::texture::Sampler) -> Self {
        use Filter::{Linear, Nearest};
        let (minify, mipmap) = match sampler.min_filter {
            Some(Checked::Valid(MinFilter::Nearest)) => (Nearest, None),
            Some(Checked::Valid(MinFilter::Linear)) => (Linear, None),
            Some(Checked::Valid(MinFilter::NearestMipmapNearest)) => (Nearest, Some(Nearest)),
            Some(Checked::Valid(MinFilter::NearestMipmapLinear)) => (Nearest, Some(Linear)),
            Some(Checked::Valid(MinFilter::LinearMipmapNearest)) => (Linear, Some(Nearest)),
            _ => (Linear, Some(Linear)),
        };
        let magnify = if sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)) {
            Nearest
        } else {
            Linear
        };
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::ClampToEdge,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::MirroredRepeat,
            _ => Wrap::Repeat,
        });
        Self { magnify, minify, mipmap, wrap }
    }
}

/// The `gltf` crate's type insists on a source.
#[derive(Default, Deserialize)]
#[serde(default)]
struct TextureJson {
    #[serde(deserialize_with = "read::index")]
    source: Option<usize>,
    #[serde(deserialize_with = "read::index")]
    sampler: Option<usize>,
    extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    webp: OtherImage,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OtherImage {
    #[serde(deserialize_with = "read::index")]
    source: Option<usize>,
}

impl Gltf<'_> {
    /// Call it before `images`.
    pub(crate) fn textures(&mut self, report: &mut Report) -> Result<Vec<Texture>, Fault> {
        let samplers =
            elements(self.take_list("samplers", "the number of samplers")?, "samplers", report)?;
        let textures = elements::<TextureJson>(
            self.take_list("textures", "the number of textures")?,
            "textures",
            report,
        )?;
        let image_count = self.json["images"].as_array().map_or(0, Vec::len);
        let texture = |TextureJson { source, sampler, extensions }| {
            let sampler = sampler.and_then(|index| samplers.get(index)?.as_ref());
            let image = [extensions.webp.source, source]
                .into_iter()
                .flatten()
                .find(|&image| image < image_count);
            Texture { image, sampler: sampler.map(Sampler::new).unwrap_or_default() }
        };
        Ok(textures.into_iter().map(Option::unwrap_or_default).map(texture).collect())
    }

    /// The images whose index is `wanted` and that are usable; `None` for the others.
    pub(crate) fn images(
        &mut self,
        wanted: impl Iterator<Item = usize>,
        report: &mut Report,
    ) -> Result<Vec<Option<Image>>, Fault> {
        let wanted: HashSet<_> = wanted.collect();
        let images = elements::<json::Image>(
            self.take_list("images", "the number of images")?,
            "images",
            report,
        )?;
        let read = |(index, image): (usize, Option<json::Image>)| match image
            .filter(|_| wanted.contains(&index))
        {
            Some(image) => {
                let image = self.image(&image, index, report);
                report.tolerate(image)
            }
            None => Ok(None),
        };
        images.into_iter().enumerate().map(read).collect()
    }

    fn image(
        &self,
        image: &json::Image,
        index: usize,
        report: &mut Report,
    ) -> Result<Image, Fault> {
        let place = format_args!("images[{index}]");
        let encoded = match (image.buffer_view, &image.uri) {
            (Some(view), _) => {
                let (bytes, _) = self.data.view(view)?;
                self.data.budget.spend::<u8>(bytes.len())?;
                bytes.into()
            }
            (None, Some(uri)) => fetch(uri, place, self.data.files, report)?.into(),
            (None, None) => return Err(Fault::invalid(place, "it has no data")),
        };
        Image::new(&format!("{}: {place}", report.file()), encoded, &self.data.limits).map_err(
            |fault| match fault {
                Fault::OverLimit { .. } => fault,
                _ => Fault::invalid(place, fault),
            },
        )
    }
}
