//! A script's `view`, and the picture that it gives.

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;
use image::{RgbaImage, imageops};
use serde::Deserialize;
use throng_core::{live2d, vrm};
use throng_vulkan::{
    Camera, DebugView, Fog, Light, Lighting, View,
    headless::{Headless, Output},
};

use super::{
    AMBIENT, LIVE2D_BACKGROUND, SUN, VRM_BACKGROUND, content, draw_whole, picture, settings,
};
use crate::{family::AnyCrowd, script::Script};

/// The members that both families have.
#[derive(Deserialize)]
#[serde(default)]
struct Canvas {
    width: u32,
    height: u32,
    /// Red, green and blue, and perhaps alpha.
    background: Option<Vec<f32>>,
    samples: u32,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { width: 384, height: 384, background: None, samples: 1 }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Live2dView {
    center: Option<[f32; 2]>,
    span: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VrmView {
    camera: Option<ScriptCamera>,
    lights: Option<Vec<ScriptLight>>,
    ambient: Option<Ambient>,
    fog: Option<ScriptFog>,
    debug: Option<ScriptDebug>,
    first_person: bool,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ScriptCamera {
    position: [f32; 3],
    target: [f32; 3],
    fov_y: f32,
    near: f32,
    far: f32,
}

impl Default for ScriptCamera {
    fn default() -> Self {
        Self {
            position: [0.0, 1.0, 4.0],
            target: [0.0, 1.0, 0.0],
            fov_y: 30.0,
            near: 0.1,
            far: 100.0,
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a color, with a direction or a position")]
enum ScriptLight {
    Directional { direction: [f32; 3], color: [f32; 3] },
    Point { position: [f32; 3], color: [f32; 3], range: Option<f32> },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Ambient {
    sky: [f32; 3],
    ground: [f32; 3],
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a color, with a start and an end or a density")]
enum ScriptFog {
    Linear { color: [f32; 3], start: f32, end: f32 },
    ExponentialSquared { color: [f32; 3], density: f32 },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum ScriptDebug {
    Normals,
    LitRate,
    Uv,
}

/// Draws a crowd as the script's `view` says, at full detail.
pub(crate) fn script_view(script: &Script, crowd: AnyCrowd<'_>) -> Result<RgbaImage> {
    let canvas: Canvas = script.view()?;
    let picture = match crowd {
        AnyCrowd::Vrm(avatars) => script.view::<VrmView>()?.draw(&canvas, avatars),
        AnyCrowd::Live2d(avatars) => script.view::<Live2dView>()?.draw(&canvas, avatars),
    };
    picture.with_context(|| script.name())
}

impl Canvas {
    fn aspect(&self) -> Result<f32> {
        ensure!(
            self.width > 0 && self.height > 0,
            "view: the width and the height must be 1 or more"
        );
        Ok(self.width as f32 / self.height as f32)
    }

    fn draw<'a>(
        &self,
        crowd: AnyCrowd<'_>,
        camera: Camera,
        set_up: impl FnOnce(&mut View<'a>),
    ) -> Result<RgbaImage> {
        let (output, usual_background) = match crowd {
            AnyCrowd::Vrm(_) => (Output::Srgb, VRM_BACKGROUND),
            AnyCrowd::Live2d(_) => (Output::Unorm, LIVE2D_BACKGROUND),
        };
        let background = match self.background.as_deref() {
            None => usual_background,
            Some(&[red, green, blue]) => [red, green, blue, 1.0],
            Some(&[red, green, blue, alpha]) => [red, green, blue, alpha],
            Some(_) => bail!("view: the background must be three or four numbers"),
        };
        let mut settings = settings([self.width, self.height], output);
        (settings.samples, settings.renderer.simplify_meshes) = (self.samples, false);
        let mut host = Headless::new(&settings)?;
        let mut view = host.view(upside_down(camera));
        view.detail_px = 0.0;
        set_up(&mut view);
        draw_whole(&mut host, background, &[content(crowd)], &[view])?;
        let mut picture = picture(&mut host, settings.size)?;
        imageops::flip_vertical_in_place(&mut picture);
        host.close()?;
        Ok(picture)
    }
}

/// OpenGL counts rows from the bottom, and so gives a pixel on a horizontal edge to the other side of
/// it than Vulkan does. Scripts are drawn in its way, since their pictures are compared with its own.
fn upside_down(mut camera: Camera) -> Camera {
    camera.projection.iter_mut().skip(1).step_by(4).for_each(|y| *y = -*y);
    camera
}

impl Live2dView {
    fn draw(&self, canvas: &Canvas, crowd: &live2d::Crowd) -> Result<RgbaImage> {
        let whole = crowd.batches().next().context("there is no avatar")?.model().canvas().bounds;
        let (aspect, [width, height]) = (canvas.aspect()?, whole.size());
        let span = self.span.unwrap_or(height.max(width / aspect));
        ensure!(span > 0.0, "view: the span must be above 0");
        let camera = Camera::flat(self.center.unwrap_or(whole.center()), [span * aspect, span]);
        canvas.draw(AnyCrowd::Live2d(crowd), camera, |_| {})
    }
}

impl VrmView {
    fn draw(self, canvas: &Canvas, crowd: &vrm::Crowd) -> Result<RgbaImage> {
        let avatars =
            crowd.batches().flat_map(|batch| (0..).map_while(move |row| batch.avatar(row)));
        let avatar = avatars
            .max_by_key(|avatar| avatar.instance().is_visible())
            .context("there is no avatar")?;
        let camera = self.camera.unwrap_or_else(|| ScriptCamera::framing(&avatar, canvas));
        let lights: Vec<_> =
            self.lights.map_or(vec![SUN], |lights| lights.into_iter().map(Into::into).collect());
        let Ambient { sky, ground } =
            self.ambient.unwrap_or(Ambient { sky: AMBIENT, ground: AMBIENT });
        let mut lighting = Lighting::new(&lights, sky);
        (lighting.ground, lighting.fog) = (ground, self.fog.map(Into::into));

        canvas.draw(AnyCrowd::Vrm(crowd), camera.checked(canvas.aspect()?)?, |view| {
            view.lighting = lighting;
            view.first_person = self.first_person.then_some(avatar.id());
            view.debug = match self.debug {
                None => DebugView::Off,
                Some(ScriptDebug::Normals) => DebugView::Normals,
                Some(ScriptDebug::LitRate) => DebugView::LitRate,
                Some(ScriptDebug::Uv) => DebugView::Uv,
            };
        })
    }
}

impl ScriptCamera {
    /// Shows all of an avatar from its front, which in a script is −Z for VRM 0.x.
    fn framing(avatar: &vrm::Avatar<'_>, canvas: &Canvas) -> Self {
        let (bounds, usual) = (avatar.bounds(), Self::default());
        let (min, max) = (Vec3::from(bounds.min), Vec3::from(bounds.max));
        let size = max - min;
        let height = size.y.max(size.x * canvas.height as f32 / canvas.width as f32);
        let distance = 0.52 * height / (usual.fov_y / 2.0).to_radians().tan() + size.z / 2.0;
        if !(distance.is_normal() && distance > 0.0) {
            return usual;
        }
        let front = if matches!(avatar.model().meta(), Some(vrm::Meta::V0(_))) {
            Vec3::NEG_Z
        } else {
            Vec3::Z
        };
        let target = min.midpoint(max);
        let position = (target + front * distance).into();
        Self {
            position,
            target: target.into(),
            near: distance / 20.0,
            far: 2.0 * distance,
            ..usual
        }
    }

    fn checked(&self, aspect: f32) -> Result<Camera> {
        ensure!(0.0 < self.fov_y && self.fov_y < 180.0, "view: fov_y must be between 0 and 180");
        ensure!(0.0 < self.near && self.near < self.far, "view: near must be between 0 and far");
        ensure!(self.position != self.target, "view: the camera's position is its target");
        Ok(Camera::perspective(
            self.position,
            self.target,
            self.fov_y.to_radians(),
            aspect,
            [self.near, self.far],
        ))
    }
}

impl From<ScriptLight> for Light {
    fn from(light: ScriptLight) -> Self {
        match light {
            ScriptLight::Directional { direction, color } => Self::Directional { direction, color },
            ScriptLight::Point { position, color, range } => {
                Self::Point { position, color, range: range.unwrap_or(f32::INFINITY) }
            }
        }
    }
}

impl From<ScriptFog> for Fog {
    fn from(fog: ScriptFog) -> Self {
        match fog {
            ScriptFog::Linear { color, start, end } => Self::Linear { color, start, end },
            ScriptFog::ExponentialSquared { color, density } => {
                Self::ExponentialSquared { color, density }
            }
        }
    }
}
