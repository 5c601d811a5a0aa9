//! Draws a VRM crowd with wgpu, from the frame's slices and throng's MToon WGSL.
//!
//! ```sh
//! cargo run --release -p wgpu-host -- OUT.png [AVATARS] [MODEL.vrm]
//! ```
//!
//! It draws one frame of unmirrored avatars. An engine would keep its buffers, and cull.

mod materials;
mod pipelines;
#[path = "../../common/scene.rs"]
mod scene;
mod squad;

use anyhow::Result;
use throng_shaders::{Camera, ColorSpace, DebugView, Light, Lighting, mtoon};
use wgpu::{BufferUsages, TextureUsages, util::DeviceExt};

use crate::{pipelines::Layouts, scene::SIZE, squad::Squad};

const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

fn main() -> Result<()> {
    let (out, mut crowd) = scene::from_arguments()?;
    for _ in 0..scene::FRAMES {
        crowd.update(scene::DT)?;
    }

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    // WebGPU's default limits, and no optional feature.
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let gpu = Gpu { device, queue };
    let layouts = Layouts::new(&gpu.device);

    let (fov_y, aspect) = (scene::FOV_Y_DEGREES.to_radians(), SIZE[0] as f32 / SIZE[1] as f32);
    let camera = Camera::perspective(scene::EYE, scene::LOOK_AT, fov_y, aspect, scene::DEPTH_RANGE);
    let lights = [Light::Directional { direction: scene::TO_SUN, color: scene::SUNLIGHT }];
    let view = mtoon::View::new(
        &camera,
        &Lighting::new(&lights, scene::AMBIENT),
        DebugView::Off,
        ColorSpace::Linear,
    );
    let view = gpu.bind_group(
        &layouts.view,
        [gpu.buffer(&[view], BufferUsages::UNIFORM).as_entire_binding()],
    );
    let squads = crowd.batches().map(|batch| Squad::new(&gpu, &layouts, batch, &camera));
    let squads = squads.collect::<Result<Vec<_>>>()?;

    let pixels = gpu.picture(|pass| {
        pass.set_bind_group(0, &view, &[]);
        squads.iter().for_each(|squad| squad.draw_opaque(pass));
        squads.iter().for_each(|squad| squad.draw_blended(pass));
    })?;
    Ok(image::save_buffer(out, &pixels, SIZE[0], SIZE[1], image::ColorType::Rgba8)?)
}

impl Gpu {
    /// WebGPU binds no empty buffer, so an empty slice becomes one element.
    fn buffer<T: bytemuck::Pod>(&self, values: &[T], usage: BufferUsages) -> wgpu::Buffer {
        let one = [T::zeroed()];
        let contents = bytemuck::cast_slice(if values.is_empty() { &one } else { values });
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    fn bind_group<'a>(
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
    fn picture(&self, draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> Result<Vec<u8>> {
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

fn texture_desc(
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
