//! A Live2D model on the device.

use std::{collections::BTreeMap, iter, ops::Range, sync::Arc};

use ash::vk;
use throng_core::live2d::{self, Blend, ColorBlend, Mask};
use throng_shaders::live2d::{Vertex, flags};

use super::Layouts;
use crate::{
    error::Result,
    gpu::{Buffer, DescriptorPool, Geometry, Image, Owned, Resource},
    shared::Shared,
    upload::{Encoding, ModelUpload},
};

/// The blend modes that need pipelines of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// Normal and classic add.
    Over,
    Multiply,
    /// Any mode that reads a copy of the target.
    Backdrop,
}

/// A drawable's mesh, or the quad that shows a layer.
pub(super) struct Piece {
    pub(super) indices: Range<u32>,
    pub(super) mode: Mode,
    /// Null for a quad.
    pub(super) texture: vk::DescriptorSet,
    /// The nearest off-screen group around it.
    pub(super) group: Option<usize>,
}

/// The users and the makers of one mask.
#[derive(Default)]
pub(super) struct MaskSet {
    /// The drawables that make it, in the order of their indices.
    pub(super) meshes: Vec<usize>,
    /// The drawables that it clips, and their vertices.
    pub(super) clipped: Vec<(usize, Range<usize>)>,
    pub(super) clipped_groups: Vec<usize>,
}

pub(crate) struct Model {
    pub(super) geometry: Geometry,
    pub(super) meshes: Vec<Piece>,
    pub(super) groups: Vec<Piece>,
    /// The quad of the finished avatar.
    pub(super) whole: Piece,
    pub(super) mask_sets: Vec<MaskSet>,
    /// How deep its groups nest.
    pub(super) depth: usize,
    pub(super) reads_backdrop: bool,
    _buffer: Arc<Buffer>,
    _textures: Textures,
}

impl Model {
    pub(super) fn new(
        model: &live2d::Model,
        layouts: &Layouts,
        shared: &mut Shared,
    ) -> Result<Self> {
        let mut upload = shared.uploads.begin();
        let textures = Textures::new(model, layouts, &mut upload)?;
        let vertices = vec![Vertex::default(); model.vertex_count()];
        let mut builder = Builder { vertices, indices: Vec::new() };
        let meshes = builder.meshes(model, &textures);
        let group = |(index, group): (usize, &live2d::Offscreen)| {
            builder.quad(index, group.blend, group.mask, group.parent)
        };
        let groups: Vec<_> = model.offscreens().iter().enumerate().map(group).collect();
        let whole = builder.quad(0, Blend::default(), None, None);
        let (buffer, geometry) = upload.geometry(&builder.vertices, &builder.indices)?;
        shared.uploads.push(model.id(), upload);

        let mut made = Self {
            geometry,
            mask_sets: mask_sets(model, &meshes),
            depth: 0,
            reads_backdrop: meshes.iter().chain(&groups).any(|piece| piece.mode == Mode::Backdrop),
            meshes,
            groups,
            whole,
            _buffer: buffer,
            _textures: textures,
        };
        let depths = (0..made.groups.len()).map(|group| made.groups_from(Some(group)).count());
        made.depth = depths.max().unwrap_or(0);
        Ok(made)
    }

    /// A group and those around it, from the inside out.
    pub(super) fn groups_from(&self, group: Option<usize>) -> impl Iterator<Item = usize> {
        iter::successors(group, |&group| self.groups[group].group)
    }
}

fn mask_sets(model: &live2d::Model, meshes: &[Piece]) -> Vec<MaskSet> {
    let set = |makers: &[usize]| {
        let mut makers = makers.to_vec();
        makers.retain(|&mesh| !meshes[mesh].indices.is_empty());
        makers.sort_by_key(|&mesh| meshes[mesh].indices.start);
        MaskSet { meshes: makers, ..MaskSet::default() }
    };
    let mut sets: Vec<_> = model.mask_sets().iter().map(|makers| set(makers)).collect();
    for (index, drawable) in model.drawables().iter().enumerate() {
        if let Some(mask) = drawable.mask {
            sets[mask.set].clipped.push((index, drawable.vertices.clone()));
        }
    }
    for (index, group) in model.offscreens().iter().enumerate() {
        if let Some(mask) = group.mask {
            sets[mask.set].clipped_groups.push(index);
        }
    }
    sets
}

/// Textures of one size form an array, so that their meshes share draw calls.
struct Textures {
    /// The array and the layer of each of the model's textures.
    places: Vec<(vk::DescriptorSet, u32)>,
    _pool: DescriptorPool,
    _arrays: Vec<(Owned<vk::ImageView>, Arc<Image>)>,
}

impl Textures {
    fn new(model: &live2d::Model, layouts: &Layouts, upload: &mut ModelUpload) -> Result<Self> {
        let images = model.textures();
        let mut by_size = BTreeMap::<_, Vec<usize>>::new();
        for (index, image) in images.iter().enumerate() {
            by_size.entry(image.size()).or_default().push(index);
        }
        let most = upload.gpu.limits.max_image_array_layers as usize;
        let mut pool = DescriptorPool::new(&upload.gpu, &[(&layouts.texture, images.len())])?;
        let (mut places, mut arrays) = (vec![Default::default(); images.len()], Vec::new());
        for members in by_size.values().flat_map(|members| members.chunks(most)) {
            let layers: Vec<_> = members.iter().map(|&index| &images[index]).collect();
            let array = upload.texture(&layers, Encoding::Premultiplied, true)?;
            let view = array.array_view()?;
            let resources = [Resource::Image(view.raw()), Resource::Sampler(layouts.model_sampler)];
            let set = pool.add(&layouts.texture, &resources)?;
            (0..).zip(members).for_each(|(layer, &index)| places[index] = (set, layer));
            arrays.push((view, array));
        }
        Ok(Self { places, _pool: pool, _arrays: arrays })
    }
}

/// The vertices lie as an avatar's positions do, and those of quads follow.
struct Builder {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Builder {
    /// The indices follow the order at rest, so that an avatar is mostly a few long runs of them.
    fn meshes(&mut self, model: &live2d::Model, textures: &Textures) -> Vec<Piece> {
        let mut meshes = Vec::new();
        for index in model.rest_order().iter().map(|&item| item as usize) {
            let Some(drawable) = model.drawables().get(index) else { continue };
            let (texture, layer) = textures.places[drawable.texture];
            let mut vertex =
                Vertex { layer, ..shared_vertex(index, drawable.blend, drawable.mask) };
            vertex.flags |= if drawable.double_sided { flags::DOUBLE_SIDED } else { 0 };
            for (slot, &uv) in
                self.vertices[drawable.vertices.clone()].iter_mut().zip(&drawable.uvs)
            {
                *slot = Vertex { uv, ..vertex };
            }
            let piece = self.piece(drawable.vertices.start, &drawable.indices, drawable.blend);
            meshes.push((index, Piece { texture, group: drawable.offscreen, ..piece }));
        }
        meshes.sort_by_key(|&(index, _)| index);
        meshes.into_iter().map(|(_, mesh)| mesh).collect()
    }

    fn quad(
        &mut self,
        appearance: usize,
        blend: Blend,
        mask: Option<Mask>,
        group: Option<usize>,
    ) -> Piece {
        let (first, mut vertex) = (self.vertices.len(), shared_vertex(appearance, blend, mask));
        vertex.flags |= flags::DOUBLE_SIDED;
        self.vertices.extend(
            [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|uv| Vertex { uv, ..vertex }),
        );
        Piece { group, ..self.piece(first, &[0, 1, 2, 0, 2, 3], blend) }
    }

    fn piece(&mut self, first_vertex: usize, indices: &[u16], blend: Blend) -> Piece {
        let start = self.indices.len() as u32;
        self.indices.extend(indices.iter().map(|&index| first_vertex as u32 + u32::from(index)));
        let mode = match blend.color {
            ColorBlend::ClassicMultiply => Mode::Multiply,
            _ if blend.is_classic() => Mode::Over,
            _ => Mode::Backdrop,
        };
        Piece {
            indices: start..self.indices.len() as u32,
            mode,
            texture: vk::DescriptorSet::null(),
            group: None,
        }
    }
}

/// What all vertices of a piece have in common.
fn shared_vertex(appearance: usize, blend: Blend, mask: Option<Mask>) -> Vertex {
    let masking = match mask {
        Some(mask) if mask.inverted => flags::MASKED | flags::MASK_INVERTED,
        Some(_) => flags::MASKED,
        None => 0,
    };
    Vertex {
        appearance: appearance as u32,
        tile: mask.map_or(0, |mask| mask.set as u32),
        flags: blend.color as u32 | (blend.alpha as u32) << flags::ALPHA_MODE_SHIFT | masking,
        ..Vertex::default()
    }
}
