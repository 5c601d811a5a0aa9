//! A script's `view`: the picture, the camera and the light.

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;
use serde::Deserialize;
use throng_core::{AvatarId, live2d, vrm};
use throng_vulkan::{Camera, DebugView, Fog, Light, Lighting, View};

use crate::{
    draw::{AMBIENT, SUN},
    script::{AnyCrowd, Script},
};

/// All that a view asks for, checked.
pub(super) struct Shot {
    pub(super) size: [u32; 2],
    pub(super) samples: u32,
    pub(super) background: Option<[f32; 4]>,
    pub(super) camera: Camera,
    lights: Vec<Light>,
    ambient: Ambient,
    fog: Option<Fog>,
    debug: DebugView,
    first_person: Option<AvatarId>,
}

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

impl Shot {
    /// A VRM view with no camera shows the box `reach`, or else the avatar as it stands.
    pub(super) fn new(
        script: &Script,
        crowd: AnyCrowd<'_>,
        reach: Option<[Vec3; 2]>,
    ) -> Result<Self> {
        let canvas: Canvas = script.view()?;
        let shot = match crowd {
            AnyCrowd::Vrm(crowd) => script.view::<VrmView>()?.shot(&canvas, crowd, reach),
            AnyCrowd::Live2d(crowd) => script.view::<Live2dView>()?.shot(&canvas, crowd),
        };
        shot.with_context(|| script.name())
    }

    /// Gives a view all but the camera, at full detail.
    pub(super) fn set_up<'a>(&'a self, view: &mut View<'a>) {
        view.lighting = Lighting::new(&self.lights, self.ambient.sky);
        (view.lighting.ground, view.lighting.fog) = (self.ambient.ground, self.fog);
        (view.debug, view.first_person, view.detail_px) = (self.debug, self.first_person, 0.0);
    }
}

/// Whether a VRM script leaves the camera to us.
pub(super) fn lacks_camera(script: &Script) -> Result<bool> {
    Ok(script.view::<VrmView>()?.camera.is_none())
}

/// The corners of the box around the scripted avatar.
pub(super) fn corners(crowd: &vrm::Crowd) -> Result<[Vec3; 2]> {
    let bounds = scripted(crowd)?.bounds();
    Ok([bounds.min, bounds.max].map(Vec3::from))
}

fn scripted(crowd: &vrm::Crowd) -> Result<vrm::Avatar<'_>> {
    let avatars = crowd.batches().flat_map(|batch| batch.rows());
    avatars.max_by_key(|avatar| avatar.is_visible()).context("there is no avatar")
}

impl Canvas {
    fn aspect(&self) -> Result<f32> {
        ensure!(
            self.width > 0 && self.height > 0,
            "view: the width and the height must be 1 or more"
        );
        Ok(self.width as f32 / self.height as f32)
    }

    /// In the usual light.
    fn shot(&self, camera: Camera) -> Result<Shot> {
        let background = match self.background.as_deref() {
            None => None,
            Some(&[red, green, blue]) => Some([red, green, blue, 1.0]),
            Some(&[red, green, blue, alpha]) => Some([red, green, blue, alpha]),
            Some(_) => bail!("view: the background must be three or four numbers"),
        };
        Ok(Shot {
            size: [self.width, self.height],
            samples: self.samples,
            background,
            camera,
            lights: vec![SUN],
            ambient: Ambient { sky: AMBIENT, ground: AMBIENT },
            fog: None,
            debug: DebugView::Off,
            first_person: None,
        })
    }
}

impl Live2dView {
    fn shot(&self, canvas: &Canvas, crowd: &live2d::Crowd) -> Result<Shot> {
        let whole = crowd.batches().next().context("there is no avatar")?.model().canvas().bounds;
        let (aspect, [width, height]) = (canvas.aspect()?, whole.size());
        let span = self.span.unwrap_or(height.max(width / aspect));
        ensure!(span > 0.0, "view: the span must be above 0");
        canvas.shot(Camera::flat(self.center.unwrap_or(whole.center()), [span * aspect, span]))
    }
}

impl VrmView {
    fn shot(self, canvas: &Canvas, crowd: &vrm::Crowd, reach: Option<[Vec3; 2]>) -> Result<Shot> {
        let (avatar, reach) = (scripted(crowd)?, reach.unwrap_or(corners(crowd)?));
        let camera =
            self.camera.unwrap_or_else(|| ScriptCamera::framing(avatar.model(), reach, canvas));
        let usual = canvas.shot(camera.checked(canvas.aspect()?)?)?;
        let lights = self.lights.map(|lights| lights.into_iter().map(Into::into).collect());
        Ok(Shot {
            lights: lights.unwrap_or(usual.lights),
            ambient: self.ambient.unwrap_or(usual.ambient),
            fog: self.fog.map(Into::into),
            debug: match self.debug {
                None => DebugView::Off,
                Some(ScriptDebug::Normals) => DebugView::Normals,
                Some(ScriptDebug::LitRate) => DebugView::LitRate,
                Some(ScriptDebug::Uv) => DebugView::Uv,
            },
            first_person: self.first_person.then_some(avatar.id()),
            ..usual
        })
    }
}

impl ScriptCamera {
    /// Shows a box from the model's front, which in a script is −Z for VRM 0.x.
    fn framing(model: &vrm::Model, [min, max]: [Vec3; 2], canvas: &Canvas) -> Self {
        let usual = Self::default();
        let size = max - min;
        let height = size.y.max(size.x * canvas.height as f32 / canvas.width as f32);
        let distance = 0.52 * height / (usual.fov_y / 2.0).to_radians().tan() + size.z / 2.0;
        if !(distance.is_normal() && distance > 0.0) {
            return usual;
        }
        let front =
            if matches!(model.meta(), Some(vrm::Meta::V0(_))) { Vec3::NEG_Z } else { Vec3::Z };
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
