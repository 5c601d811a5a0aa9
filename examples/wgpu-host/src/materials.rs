//! A bind group for each of a model's materials.

use std::collections::{HashMap, hash_map::Entry};

use anyhow::{Context, Result};
use image::{Rgba, RgbaImage};
use throng_core::vrm::{Filter, Model, Sampler, Wrap};
use throng_shaders::mtoon;
use wgpu::{BindingResource, TextureFormat, util::DeviceExt};

use crate::{
    gpu::{Gpu, texture_desc},
    pipelines::Layouts,
};

pub(crate) fn bind_groups(
    gpu: &Gpu,
    layouts: &Layouts,
    model: &Model,
) -> Result<Vec<wgpu::BindGroup>> {
    let white = upload(gpu, RgbaImage::from_pixel(1, 1, Rgba([255; 4])), false);
    let (mut textures, mut groups) = (HashMap::new(), Vec::new());
    for (material, block) in model.materials().iter().zip(mtoon::Material::all(model)) {
        let slots = mtoon::texture_slots(model, material);
        for slot in slots.iter().flatten() {
            if let Entry::Vacant(vacant) = textures.entry((slot.image, slot.is_srgb)) {
                let pixels =
                    model.images()[slot.image].as_ref().context("a material's image")?.decode()?;
                let image = RgbaImage::from_raw(pixels.size[0], pixels.size[1], pixels.rgba)
                    .context("its size")?;
                vacant.insert(upload(gpu, image, slot.is_srgb));
            }
        }
        let uniform = gpu.buffer(&[block], wgpu::BufferUsages::UNIFORM);
        let views = slots
            .iter()
            .map(|slot| slot.map_or(&white, |slot| &textures[&(slot.image, slot.is_srgb)]));
        let samplers = Vec::from_iter(
            slots
                .iter()
                .map(|slot| sampler(gpu, slot.map(|slot| slot.sampler).unwrap_or_default())),
        );
        let pairs = views.zip(&samplers).flat_map(|(view, sampler)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        });
        groups.push(
            gpu.bind_group(
                &layouts.material,
                [uniform.as_entire_binding()].into_iter().chain(pairs),
            ),
        );
    }
    Ok(groups)
}

/// With mipmaps, which WebGPU does not make.
fn upload(gpu: &Gpu, mut image: RgbaImage, is_srgb: bool) -> wgpu::TextureView {
    let format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let mut desc =
        texture_desc(image.dimensions().into(), format, wgpu::TextureUsages::TEXTURE_BINDING);
    let mut levels = image.to_vec();
    while image.dimensions() != (1, 1) {
        image = halved(&image, if is_srgb { 2.2 } else { 1.0 });
        levels.extend(image.iter());
        desc.mip_level_count += 1;
    }
    gpu.device
        .create_texture_with_data(&gpu.queue, &desc, Default::default(), &levels)
        .create_view(&Default::default())
}

/// Averages in linear light, which a power of the stored colour comes close to.
fn halved(image: &RgbaImage, gamma: f32) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let four = [0, 1, 2, 3]
            .map(|i| image[((2 * x + i % 2).min(width - 1), (2 * y + i / 2).min(height - 1))]);
        Rgba([(0, gamma), (1, gamma), (2, gamma), (3, 1.0)].map(|(channel, gamma)| {
            let sum: f32 = four.iter().map(|texel| f32::from(texel[channel]).powf(gamma)).sum();
            (sum / 4.0).powf(gamma.recip()).round() as u8
        }))
    })
}

fn sampler(gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
    let filter = |filter| {
        if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest }
    };
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
        Wrap::ClampToEdge => wgpu::AddressMode::ClampToEdge,
    });
    let is_trilinear = sampler.mipmap == Some(Filter::Linear);
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter(sampler.magnify),
        min_filter: filter(sampler.minify),
        mipmap_filter: if is_trilinear {
            wgpu::MipmapFilterMode::Linear
        } else {
            wgpu::MipmapFilterMode::Nearest
        },
        lod_max_clamp: if sampler.mipmap.is_some() { 32.0 } else { 0.25 },
        ..Default::default()
    })
}
