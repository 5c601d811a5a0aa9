//! What a frame shows, and what that costs.

use std::sync::Arc;

use throng_core::Error;
use throng_vulkan::{Card, Content, FrameStats, Target, View};

use super::{
    target::ThrongTarget,
    view::{ThrongView, Viewed},
};
use crate::{
    boundary::{options::options_array, prelude::*, table::Read},
    crowd::{Crowd, ThrongAvatar, ThrongCrowd},
    model::Model,
};

/// A Live2D avatar that stands in the 3D scene.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongCard {
    pub avatar: ThrongAvatar,
    /// From the plane that the avatar is placed in to the world, column-major.
    pub transform: [f32; 16],
}

/// Something to draw. VRM avatars are in the world. Live2D avatars are on the screen, over all else
/// and whatever the depth buffer holds, unless they are cards.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongContent {
    pub crowd: ThrongCrowd,
    /// With `as_cards`, the avatars to draw, from far to near. They test depth and never write it.
    pub cards: *const ThrongCard,
    pub card_count: usize,
    pub as_cards: bool,
}

/// The host's contents and views, with their crowds held.
pub(super) struct Scene<'a> {
    crowds: Vec<(Read<'static, Crowd>, Option<Vec<Card>>)>,
    views: Vec<Viewed<'a>>,
}

impl Scene<'_> {
    /// # Safety
    /// Both arrays, and those that their elements point to, are as long as is said and outlive this.
    pub(super) unsafe fn new(
        contents: *const ThrongContent,
        content_count: usize,
        views: *const ThrongView,
        view_count: usize,
    ) -> Result<Self> {
        let hold = |content: &ThrongContent| {
            // SAFETY: passed on to the caller.
            let cards = content
                .as_cards
                .then(|| unsafe { array(content.cards, content.card_count, "cards") });
            let card = |card: &ThrongCard| Card::new(card.avatar.into(), card.transform);
            Ok((
                content.crowd.read()?,
                cards.transpose()?.map(|cards| cards.iter().map(card).collect()),
            ))
        };
        // SAFETY: likewise.
        let scene = unsafe {
            let contents = array(contents, content_count, "contents")?.iter();
            let views = options_array(views, view_count, "views")?.into_iter();
            Self {
                crowds: contents.map(hold).collect::<Result<_>>()?,
                views: views.map(|view| Viewed::new(view)).collect::<Result<_>>()?,
            }
        };
        if scene.has_its_avatars() { Ok(scene) } else { Err(Error::StaleAvatar.into()) }
    }

    fn has_its_avatars(&self) -> bool {
        let has = |crowd: &Crowd, avatar| both!(&crowd.of, crowd => crowd.contains(avatar));
        let mut eyes = self.views.iter().filter_map(Viewed::first_person);
        eyes.all(|avatar| self.crowds.iter().any(|(crowd, _)| has(crowd, avatar)))
            && self
                .crowds
                .iter()
                .all(|(crowd, cards)| cards.iter().flatten().all(|card| has(crowd, card.avatar)))
    }

    pub(super) fn models(&self) -> impl Iterator<Item = &Arc<Model>> {
        self.crowds.iter().flat_map(|(crowd, _)| crowd.cast.models())
    }

    pub(super) fn contents(&self) -> Result<Vec<Content<'_>>> {
        let contents = self.crowds.iter().map(|(crowd, cards)| match (&crowd.of, cards) {
            (of, Some(cards)) => Ok(Content::Cards(of.live2d()?, cards)),
            (Either::Vrm(crowd), None) => Ok(Content::Vrm(crowd)),
            (Either::Live2d(crowd), None) => Ok(Content::Live2d(crowd)),
        });
        contents.collect()
    }

    pub(super) fn views(
        &self,
        target: impl Fn(ThrongTarget) -> Option<Target>,
    ) -> Result<Vec<View<'_>>> {
        let foreign =
            || Failure::new(ThrongStatus::INVALID_HANDLE, "a view's target is not this renderer's");
        self.views
            .iter()
            .map(|view| view.on(target(view.given.target).ok_or_else(foreign)?))
            .collect()
    }
}

/// A renderer's memory, and the cost of its last frame over all views.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongRenderStats {
    /// All its buffers and images now.
    pub allocated_bytes: u64,
    pub triangles: u64,
    /// Those that were not culled, once for each view.
    pub avatars: usize,
    /// A multi-draw counts once.
    pub draw_calls: usize,
    /// The indexed draws that they hold.
    pub draw_records: usize,
    pub mask_passes: usize,
    pub layer_passes: usize,
    pub uploaded_bytes: usize,
    /// Those that are not drawn yet, since their upload is spread over frames.
    pub waiting_models: usize,
    /// Texels of the coarsest mask to a pixel: 1, unless the atlas's budget has taken resolution.
    pub mask_scale: f32,
    /// Likewise for layers.
    pub layer_scale: f32,
}

impl ThrongRenderStats {
    pub(super) fn new(renderer: &throng_vulkan::Renderer, frame: FrameStats) -> Self {
        Self {
            allocated_bytes: renderer.allocated_bytes(),
            triangles: frame.triangles,
            avatars: frame.avatars,
            draw_calls: frame.draw_calls,
            draw_records: frame.draw_records,
            mask_passes: frame.mask_passes,
            layer_passes: frame.layer_passes,
            uploaded_bytes: frame.uploaded_bytes,
            waiting_models: frame.waiting_models,
            mask_scale: frame.mask_scale,
            layer_scale: frame.layer_scale,
        }
    }
}
