//! A model's name and licence.

use std::path::Path;

use super::{
    LoadOptions, Texture,
    gltf::Gltf,
    schema::{v0, v1},
};
use crate::{
    Family, Fault, Image, LoadError, Source,
    load::{Input, Report, Wanted},
};

/// A model's name, authors and licence, in the terms of its own version: they do not translate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Meta {
    /// Of a VRM 0.x file.
    V0(Box<v0::Meta>),
    /// Of a VRM 1.0 file.
    V1(Box<v1::Meta>),
}

impl Meta {
    /// The model's name, which may be empty.
    #[must_use]
    pub fn name(&self) -> &str {
        match self {
            Self::V0(meta) => meta.title.as_deref().unwrap_or_default(),
            Self::V1(meta) => &meta.name,
        }
    }

    pub(super) fn thumbnail_image(&self, textures: &[Texture]) -> Option<usize> {
        match self {
            Self::V0(meta) => textures.get(meta.texture?)?.image,
            Self::V1(meta) => meta.thumbnail_image,
        }
    }
}

/// What a list of avatars or a licence check needs, read without decoding a mesh or a texture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preview {
    /// The name and the licence.
    pub meta: Meta,
    /// The picture that the author chose.
    pub thumbnail: Option<Image>,
}

impl Preview {
    /// Reads a VRM file.
    ///
    /// # Errors
    /// If it is unreadable, or not VRM.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::open_with(path, &LoadOptions::default())
    }

    /// As [`open`](Self::open), with options.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        Self::load(Input::File(path.as_ref()), options)
    }

    /// Reads the bytes of a VRM file. `name` is what errors call it.
    ///
    /// # Errors
    /// If they are not VRM.
    pub fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self, LoadError> {
        Self::load(Input::Bytes { name, bytes }, options)
    }

    /// Reads the file at `path` in a source.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_source(
        source: &dyn Source,
        path: &str,
        options: &LoadOptions,
    ) -> Result<Self, LoadError> {
        Self::load(Input::Source { source, path }, options)
    }

    fn load(input: Input<'_>, options: &LoadOptions) -> Result<Self, LoadError> {
        Ok(options.read(input, Wanted::Model(Family::Vrm), Self::read)?.0)
    }

    fn read(gltf: &mut Gltf<'_>, report: &mut Report) -> Result<Self, Fault> {
        let meta = match gltf.extension::<v1::Vrm>("VRMC_vrm", report)? {
            Some(vrm) => Meta::V1(vrm.meta.into()),
            None => Meta::V0(
                gltf.extension::<v0::Vrm>("VRM", report)?
                    .ok_or(Fault::WrongKind("a VRM file"))?
                    .meta
                    .into(),
            ),
        };
        let image = meta.thumbnail_image(&gltf.textures(report)?);
        let thumbnail = gltf.images(image.into_iter(), report)?.into_iter().flatten().next();
        Ok(Self { meta, thumbnail })
    }
}
