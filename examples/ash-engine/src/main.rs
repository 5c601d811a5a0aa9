//! A small engine that owns its Vulkan device, and draws its own floor and a crowd in one pass.
//!
//! ```sh
//! cargo run --release -p ash-engine -- OUT.png [AVATARS] [MODEL.vrm]
//! ```
//!
//! This file has all that concerns throng. The others are the engine.
#![expect(unsafe_code)]

mod canvas;
mod device;
mod floor;
#[path = "../common/scene.rs"]
mod scene;

use anyhow::Result;
use throng_vulkan::{Camera, Content, Light, Lighting, Options, Phase, Renderer, TargetDesc, View};

use crate::{canvas::Canvas, device::Device, floor::Floor, scene::SIZE};

const SUN: Light = Light::Directional { direction: scene::TO_SUN, color: scene::SUNLIGHT };

fn main() -> Result<()> {
    let (out, mut crowd) = scene::from_arguments()?;
    let device = Device::new()?;
    let (canvas, floor) = (Canvas::new(&device)?, Floor::new(&device)?);

    let mut options = Options::default();
    options.features = device.features;
    options.frames_in_flight = device::FRAMES_IN_FLIGHT;
    options.allocator = Some(device.allocator());
    // SAFETY: the device has what `Features::enable` asked for, and outlives the renderer.
    let mut renderer =
        unsafe { Renderer::new(&device.instance, device.physical, &device.raw, &options)? };
    // Declared after all that the frames use, so that it waits before any of that is dropped.
    let idle = device.idle_on_drop();

    let mut target = TargetDesc::new(canvas::COLOR, canvas::DEPTH);
    target.reverse_z = true;
    let (fov_y, aspect) = (scene::FOV_Y_DEGREES.to_radians(), SIZE[0] as f32 / SIZE[1] as f32);
    let camera = Camera::perspective(scene::EYE, scene::LOOK_AT, fov_y, aspect, scene::DEPTH_RANGE)
        .reverse_z();
    let mut view = View::new(renderer.add_target(&target)?, SIZE, camera);
    view.lighting = Lighting::new(&[SUN], scene::AMBIENT);
    view.detail_px = 0.0;

    for number in 0..scene::FRAMES {
        crowd.update(scene::DT)?;
        // SAFETY: `frame` has waited for the oldest frame in flight, and submits what we record.
        // `prepare` is outside the pass, and `draw` inside one that matches the view's target.
        device.frame(number, |commands| unsafe {
            let frame = renderer.prepare(commands, &[Content::Vrm(&crowd)], &[view])?;
            canvas.begin_pass(commands, scene::SKY);
            frame.draw(commands, 0, Phase::Opaque);
            floor.draw(commands, &camera.clip_from_world());
            frame.draw(commands, 0, Phase::Transparent);
            canvas.end_pass_and_copy(commands);
            Ok(())
        })?;
    }
    drop(idle);
    Ok(image::save_buffer(out, canvas.pixels()?, SIZE[0], SIZE[1], image::ColorType::Rgba8)?)
}
