//! Images, samplers and textures.

use gltf::json::{
    self,
    texture::{MagFilter, MinFilter, WrappingMode},
    validation::Checked,
};
use serde::Deserialize;

use super::{Gltf, elements};
use crate::{Fault, Image, load::Report, vrm::format::schema::read};

/// An image and the way to sample it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// The image's index. No material uses a texture whose image is absent or unusable.
    pub image: Option<usize>,
    /// How to sample it.
    pub sampler: Sampler,
}

/// How to sample a texture. The default is trilinear and repeating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Where a texel is larger than a pixel.
    pub magnify: Filter,
    /// Where it is smaller.
    pub minify: Filter,
    /// Between mip levels. With `None`, only the top level is read.
    pub mipmap: Option<Filter>,
    /// Outside the image, along u and v.
    pub wrap: [Wrap; 2],
}

/// How neighbouring texels are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Not at all.
    Nearest,
    /// Linearly.
    Linear,
}

/// What lies outside an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// Its copies.
    Repeat,
    /// Its copies, every other one mirrored.
    MirroredRepeat,
    /// Its edge.
    ClampToEdge,
}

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
}

impl Gltf<'_> {
    pub(crate) fn textures(&mut self, report: &mut Report) -> Result<Vec<Texture>, Fault> {
        let samplers = elements(self.take_list("samplers")?, "samplers", report);
        let textures = elements::<TextureJson>(self.take_list("textures")?, "textures", report);
        let texture = |TextureJson { source, sampler }| {
            let sampler = sampler.and_then(|index| samplers.get(index)?.as_ref());
            Texture { image: source, sampler: sampler.map(Sampler::new).unwrap_or_default() }
        };
        Ok(textures.into_iter().map(Option::unwrap_or_default).map(texture).collect())
    }

    /// The images whose index is `wanted` and that are usable; `None` for the others.
    pub(crate) fn images(
        &mut self,
        wanted: impl Fn(usize) -> bool,
        report: &mut Report,
    ) -> Result<Vec<Option<Image>>, Fault> {
        let images = elements::<json::Image>(self.take_list("images")?, "images", report);
        let read =
            |(index, image): (usize, Option<json::Image>)| match image.filter(|_| wanted(index)) {
                Some(image) => report.tolerate(self.image(&image, index, report.file())),
                None => Ok(None),
            };
        images.into_iter().enumerate().map(read).collect()
    }

    fn image(&self, image: &json::Image, index: usize, file: &str) -> Result<Image, Fault> {
        let place = format_args!("images[{index}]");
        let encoded = match (image.buffer_view, &image.uri) {
            (Some(view), _) => {
                let (bytes, _) = self.data.view(view)?;
                self.data.budget.spend::<u8>(bytes.len())?;
                bytes.into()
            }
            (None, Some(uri)) => self.data.fetch(uri, place)?.into(),
            (None, None) => return Err(Fault::invalid(place, "it has no data")),
        };
        Image::new(&format!("{file}: {place}"), encoded, &self.data.limits).map_err(|fault| {
            match fault {
                Fault::OverLimit { .. } => fault,
                _ => Fault::invalid(place, fault),
            }
        })
    }
}
