//! The device, and the chores of wgpu. It knows nothing of throng.

use anyhow::Result;
use wgpu::{BufferUsages, TextureUsages, util::DeviceExt};

use crate::scene::{self, SIZE};

pub(crate) const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
pub(crate) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
}

impl Gpu {
    pub(crate) fn new() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        // WebGPU's default limits, and no optional feature.
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        Ok(Self { device, queue })
    }

    /// WebGPU binds no empty buffer, so an empty slice becomes one element.
    pub(crate) fn buffer<T: bytemuck::Pod>(
        &self,
        values: &[T],
        usage: BufferUsages,
    ) -> wgpu::Buffer {
        let one = [T::zeroed()];
        let contents = bytemuck::cast_slice(if values.is_empty() { &one } else { values });
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    pub(crate) fn bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    /// Runs one pass, and reads its colour back.
    pub(crate) fn picture(&self, draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> Result<Vec<u8>> {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let [color, depth] = [COLOR, DEPTH]
            .map(|format| self.device.create_texture(&texture_desc(SIZE, format, usage)));
        let [r, g, b] = scene::SKY.map(f64::from);
        let (sky, store) =
            (wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), wgpu::StoreOp::Store);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: sky, store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));

        let buffer = self.buffer(
            &vec![0u32; (SIZE[0] * SIZE[1]) as usize],
            BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        );
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
        encoder.copy_texture_to_buffer(
            color.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            color.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }
}

pub(crate) fn texture_desc(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
