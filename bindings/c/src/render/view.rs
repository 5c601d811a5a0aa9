//! One picture of a frame's content.

use throng_core::AvatarId;
use throng_vulkan::{DebugView, Light, View};

use super::{
    camera::ThrongCamera,
    lighting::{ThrongFog, ThrongLight},
    target::ThrongTarget,
};
use crate::{boundary::prelude::*, crowd::ThrongAvatar};

/// What VRM surfaces show in place of their colour.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongDebugView(u32);

impl ThrongDebugView {
    pub const OFF: Self = Self(0);
    pub const NORMALS: Self = Self(1);
    pub const LIT_RATE: Self = Self(2);
    pub const UV: Self = Self(3);
}

impl ThrongDebugView {
    fn checked(self) -> Result<DebugView> {
        match self {
            Self::OFF => Ok(DebugView::Off),
            Self::NORMALS => Ok(DebugView::Normals),
            Self::LIT_RATE => Ok(DebugView::LitRate),
            Self::UV => Ok(DebugView::Uv),
            _ => Err(Failure::unknown(self)),
        }
    }
}

/// One picture of a frame's content, such as an eye, a mirror or a shadow cascade. Set at least its
/// target, its width and height, and its camera.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongView {
    /// Set by `throng_view_init`.
    pub size: usize,
    /// The kind of pass that it is drawn in. It stays null for a headless renderer.
    pub target: ThrongTarget,
    /// Its top left pixel in that pass. Default: (0, 0).
    pub x: u32,
    pub y: u32,
    /// In pixels. With a 0, nothing is drawn.
    pub width: u32,
    pub height: u32,
    pub camera: ThrongCamera,
    /// At most 16. Default: none.
    pub lights: *const ThrongLight,
    pub light_count: usize,
    /// Which of the frame's contents it shows, by position. Default: null, for all.
    pub only: *const usize,
    pub only_count: usize,
    /// The linear ambient light from above. Default: 1.
    pub sky: ThrongRgb,
    /// That from below. Default: 1.
    pub ground: ThrongRgb,
    /// Default: none.
    pub fog: ThrongFog,
    /// The VRM avatar whose eyes these are, in one of the frame's crowds. Default: null.
    pub first_person: ThrongAvatar,
    /// Default: off.
    pub debug: ThrongDebugView,
    /// Detail that is smaller than this may be dropped, and with 0 none is. Default: 1/3.
    pub detail_px: f32,
}
options!(ThrongView);

impl Default for ThrongView {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            target: ThrongTarget::default(),
            x: 0,
            y: 0,
            width: 0,
            height: 0,
            camera: ThrongCamera::default(),
            lights: std::ptr::null(),
            light_count: 0,
            only: std::ptr::null(),
            only_count: 0,
            sky: [1.0; 3].into(),
            ground: [1.0; 3].into(),
            fog: ThrongFog::default(),
            first_person: ThrongAvatar::default(),
            debug: ThrongDebugView::OFF,
            detail_px: 1.0 / 3.0,
        }
    }
}

/// Fills `view`, of `size` bytes, with the defaults.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_view_init(view: Fill<ThrongView>, size: Size) -> ThrongStatus {
    view.init(size)
}

/// A view with its arrays.
pub(super) struct Viewed<'a> {
    pub(super) given: ThrongView,
    lights: Vec<Light>,
    only: Option<&'a [usize]>,
}

impl Viewed<'_> {
    /// # Safety
    /// The view's arrays are as long as it says, and outlive this.
    pub(super) unsafe fn new(given: ThrongView) -> Result<Self> {
        // SAFETY: passed on to the caller.
        let (lights, only) = unsafe {
            (
                array(given.lights, given.light_count, "lights")?,
                array(given.only, given.only_count, "only")?,
            )
        };
        let lights = lights.iter().map(ThrongLight::checked).collect::<Result<_>>()?;
        Ok(Self { given, lights, only: (!given.only.is_null()).then_some(only) })
    }

    pub(super) fn first_person(&self) -> Option<AvatarId> {
        let avatar = self.given.first_person;
        (avatar != ThrongAvatar::default()).then(|| avatar.into())
    }

    pub(super) fn on(&self, target: throng_vulkan::Target) -> Result<View<'_>> {
        let given = &self.given;
        let mut view = View::new(target, [given.width, given.height], given.camera.into());
        (view.origin, view.only, view.detail_px) = ([given.x, given.y], self.only, given.detail_px);
        (view.lighting.sky, view.lighting.ground) = (given.sky.into(), given.ground.into());
        (view.lighting.lights, view.lighting.fog) = (&self.lights, given.fog.checked()?);
        view.debug = given.debug.checked()?;
        view.first_person = self.first_person();
        Ok(view)
    }
}
