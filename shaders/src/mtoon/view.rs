//! The uniform block of a view.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::{Camera, ColorSpace, DebugView, Fog, Light, Lighting};

/// A light as the shaders read it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewLight {
    /// A point with a w of 1, or a unit direction with a w of 0.
    pub(super) position: [f32; 4],
    pub(super) color: [f32; 3],
    pub(super) inverse_range: f32,
}

impl From<Light> for ViewLight {
    fn from(light: Light) -> Self {
        let (position, color, range) = match light {
            Light::Directional { direction, color } => {
                (Vec3::from(direction).normalize_or(Vec3::Y).extend(0.0), color, f32::INFINITY)
            }
            Light::Point { position, color, range } => {
                (Vec3::from(position).extend(1.0), color, range)
            }
        };
        Self { position: position.into(), color, inverse_range: range.max(1e-6).recip() }
    }
}

/// The uniform block of group 0.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct View {
    pub(super) clip_from_world: [f32; 16],
    pub(super) eye: [f32; 4],
    pub(super) depth_plane: [f32; 4],
    pub(super) sky: [f32; 3],
    pub(super) light_count: u32,
    pub(super) ground: [f32; 3],
    pub(super) unit_height: f32,
    pub(super) fog_color: [f32; 3],
    /// 0 unless the fog is exponential.
    pub(super) fog_density: f32,
    pub(super) fog_start: f32,
    /// 0 unless the fog is linear.
    pub(super) fog_slope: f32,
    pub(super) debug: u32,
    /// The target's [`ColorSpace`].
    pub(super) output: u32,
    pub(super) lights: [ViewLight; Lighting::MAX_LIGHTS],
}

impl View {
    /// The block for a view on a target that holds its colours in `output`.
    #[must_use]
    pub fn new(
        camera: &Camera,
        lighting: &Lighting<'_>,
        debug: DebugView,
        output: ColorSpace,
    ) -> Self {
        let mut view = Self {
            clip_from_world: camera.clip_from_world(),
            eye: camera.eye(),
            depth_plane: camera.depth_plane(),
            unit_height: camera.unit_height(),
            sky: lighting.sky,
            ground: lighting.ground,
            light_count: lighting.lights.len().min(Lighting::MAX_LIGHTS) as u32,
            debug: debug as u32,
            output: output as u32,
            ..Self::zeroed()
        };
        for (slot, &light) in view.lights.iter_mut().zip(lighting.lights) {
            *slot = light.into();
        }
        match lighting.fog {
            Some(Fog::Linear { color, start, end }) => {
                (view.fog_color, view.fog_start) = (color, start);
                view.fog_slope = (end - start).max(1e-6).recip();
            }
            Some(Fog::ExponentialSquared { color, density }) => {
                (view.fog_color, view.fog_density) = (color, density)
            }
            None => {}
        }
        view
    }
}
