//! One picture of a frame's content.

use glam::{Mat4, UVec2, Vec3, Vec4};
use throng_core::AvatarId;
use throng_shaders::{Camera, DebugView, Lighting};

use super::Target;
use crate::{
    error::{Error, Result},
    gpu::{Gpu, Rect},
};

/// One picture of a frame's content.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// The kind of pass that it is drawn in.
    pub target: Target,
    /// Its top left pixel in that pass. Default: (0, 0).
    pub origin: [u32; 2],
    /// Its width and height in pixels. With a 0, nothing is drawn.
    pub size: [u32; 2],
    /// Where it is seen from.
    pub camera: Camera,
    /// What lights its VRM avatars. Live2D avatars are neither lit nor fogged.
    pub lighting: Lighting<'a>,
    /// Default: off.
    pub debug: DebugView,
    /// Draws the Live2D masks of the whole frame over its content, from its top left corner and as
    /// large as they fit. Each page has four cells: red, green, blue and white. For the masks alone,
    /// set [`only`](Self::only) to an empty list. Default: false.
    pub mask_atlas: bool,
    /// The VRM avatar whose eyes these are. It alone is drawn as its first-person annotations say.
    pub first_person: Option<AvatarId>,
    /// Which of the frame's contents it shows, by position. Default: all.
    pub only: Option<&'a [usize]>,
    /// Detail that is smaller than so many pixels may be dropped, and with 0 none is. Default: ⅓.
    pub detail_px: f32,
}

impl View<'_> {
    /// A view with the default lighting.
    #[must_use]
    pub fn new(target: Target, size: [u32; 2], camera: Camera) -> Self {
        Self {
            target,
            origin: [0; 2],
            size,
            camera,
            lighting: Lighting::default(),
            debug: DebugView::Off,
            mask_atlas: false,
            first_person: None,
            only: None,
            detail_px: 1.0 / 3.0,
        }
    }

    pub(crate) fn check(&self, gpu: &Gpu, targets: usize, contents: usize) -> Result<()> {
        let require = |holds: bool, what| holds.then_some(()).ok_or(Error::Invalid(what));
        require(self.target.0 < targets, "view: its target is unknown")?;
        let end = UVec2::from(self.origin).saturating_add(self.size.into());
        require(
            end.cmple(gpu.limits.max_viewport_dimensions.into()).all(),
            "view: it is too large",
        )?;
        require(self.clip_from_world().is_finite(), "view: its camera is not finite")?;
        require(self.detail_px >= 0.0, "view: its detail is negative")?;
        require(
            self.lighting.lights.len() <= Lighting::MAX_LIGHTS,
            "view: it has too many lights",
        )?;
        let known = self.only.into_iter().flatten().all(|&index| index < contents);
        require(known, "view: it shows content that the frame lacks")
    }

    pub(crate) fn shows(&self, content: usize) -> bool {
        !self.size.contains(&0) && self.only.is_none_or(|only| only.contains(&content))
    }

    pub(crate) fn viewport(&self) -> Rect {
        Rect::at(self.origin.into(), self.size.into())
    }

    pub(crate) fn clip_from_world(&self) -> Mat4 {
        Mat4::from_cols_array(&self.camera.clip_from_world())
    }

    /// How far ahead of the eye a world point is.
    pub(crate) fn depth_of(&self) -> impl Fn(Vec3) -> f32 + use<> {
        let plane = Vec4::from(self.camera.depth_plane());
        move |point| plane.dot(point.extend(1.0))
    }
}
