//! Draws a VRM crowd with wgpu, from the frame's slices and throng's MToon WGSL.
//!
//! ```sh
//! cargo run --release -p wgpu-host -- OUT.png [AVATARS] [MODEL.vrm]
//! ```
//!
//! It draws one frame of unmirrored avatars. An engine would keep its buffers, and cull.

mod gpu;
mod materials;
mod pipelines;
#[path = "../common/scene.rs"]
mod scene;
mod squad;

use anyhow::Result;
use throng_shaders::{Camera, ColorSpace, DebugView, Light, Lighting, mtoon};
use wgpu::BufferUsages;

use crate::{gpu::Gpu, pipelines::Layouts, scene::SIZE, squad::Squad};

fn main() -> Result<()> {
    let (out, mut crowd) = scene::from_arguments()?;
    for _ in 0..scene::FRAMES {
        crowd.update(scene::DT)?;
    }

    let gpu = Gpu::new()?;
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
