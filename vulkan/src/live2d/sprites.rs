//! Finds the avatars that each view sees, in the order of drawing.

use glam::{Mat4, Vec2, Vec3, Vec4};
use throng_core::live2d::{Appearance, Avatar, Crowd, Instance};

use super::{Model, Piece};
use crate::{
    Card, Content, View,
    error::{Error, Result},
    gpu::Rect,
    plan::screen_box,
    ring::Bindings,
    shared::{Models, Shared},
};

/// One avatar in one view.
#[derive(Clone)]
pub(crate) struct Sprite<'a> {
    pub(super) model: &'a Model,
    pub(super) instance: &'a Instance,
    pub(super) positions: &'a [[f32; 2]],
    pub(super) meshes: &'a [Appearance],
    pub(super) groups: &'a [Appearance],
    pub(super) order: &'a [u32],

    pub(super) view: usize,
    pub(super) is_card: bool,
    /// From the model's plane to the view's clip space.
    pub(super) to_clip: Mat4,
    /// The pixels of the view that it may touch.
    pub(crate) rect: Rect,
    /// How far ahead of the eye it is. One on the screen is nearer than all.
    pub(crate) depth: f32,

    /// Where its mask sets begin in [`Masks::tiles`](super::Masks::tiles).
    pub(super) first_mask: usize,
    /// The number of its tile among the layers, if it needs one.
    pub(super) layer: Option<usize>,
    pub(super) chunk: Bindings,
    pub(super) first_instance: u32,
}

/// The sprites of all views, view by view, each from back to front.
pub(crate) fn gather<'a>(
    models: &'a Models<Model>,
    contents: &[Content<'a>],
    views: &[View<'_>],
    shared: &Shared,
) -> Result<Vec<Sprite<'a>>> {
    let mut placed = Vec::new();
    for (index, content) in contents.iter().enumerate() {
        let avatars = match *content {
            Content::Vrm(_) => continue,
            Content::Live2d(crowd) => stacked(crowd),
            Content::Cards(crowd, cards) => {
                cards.iter().map(|card| carded(crowd, card)).collect::<Result<_>>()?
            }
        };
        let ready = avatars
            .into_iter()
            .filter(|(avatar, _)| !shared.uploads.is_waiting(avatar.model().id()));
        let made = ready
            .filter_map(|(avatar, card)| Sprite::new(&models[&avatar.model().id()], avatar, card));
        placed.extend(made.map(|sprite| (index, sprite)));
    }
    placed.sort_by_key(|(_, sprite)| !sprite.is_card);

    let mut sprites = Vec::with_capacity(placed.len());
    for (index, view) in views.iter().enumerate() {
        if shared.targets[view.target.0].has_color() {
            let (camera, depth_of) = (view.clip_from_world(), view.depth_of());
            let shown = placed.iter().filter(|(content, _)| view.shows(*content));
            sprites.extend(
                shown.filter_map(|(_, sprite)| sprite.seen(index, view, &camera, &depth_of)),
            );
        }
    }
    Ok(sprites)
}

pub(crate) fn of_view<'s, 'a>(sprites: &'s [Sprite<'a>], view: usize) -> &'s [Sprite<'a>] {
    let first_of = |view| sprites.partition_point(|sprite| sprite.view < view);
    &sprites[first_of(view)..first_of(view + 1)]
}

/// An avatar, and the transform of its card.
type Staged<'a> = (Avatar<'a>, Option<Mat4>);

fn stacked(crowd: &Crowd) -> Vec<Staged<'_>> {
    let mut avatars: Vec<_> =
        crowd.batches().flat_map(|batch| batch.rows()).map(|avatar| (avatar, None)).collect();
    avatars.sort_by(|(a, _), (b, _)| {
        let (a, b) = (a.instance(), b.instance());
        // Adding 0 makes the two zeros equal.
        (a.depth + 0.0).total_cmp(&(b.depth + 0.0)).then(a.serial.cmp(&b.serial))
    });
    avatars
}

fn carded<'a>(crowd: &'a Crowd, card: &Card) -> Result<Staged<'a>> {
    let avatar = crowd
        .avatar(card.avatar)
        .map_err(|_| Error::Invalid("card: its avatar is not in the crowd"))?;
    let transform = Mat4::from_cols_array(&card.transform);
    transform
        .is_finite()
        .then_some((avatar, Some(transform)))
        .ok_or(Error::Invalid("card: its transform is not finite"))
}

impl<'a> Sprite<'a> {
    /// An avatar that is in no view yet, so that `to_clip` leads only as far as the world.
    fn new(model: &'a Model, avatar: Avatar<'a>, card: Option<Mat4>) -> Option<Self> {
        let instance = avatar.instance();
        let axis = |[x, y]: [f32; 2], w| Vec4::new(x, y, 0.0, w);
        let placement = Mat4::from_cols(
            axis(instance.x_axis, 0.0),
            axis(instance.y_axis, 0.0),
            Vec4::Z,
            axis(instance.origin, 1.0),
        );
        (avatar.is_visible() && instance.opacity > 0.0).then(|| Self {
            model,
            instance,
            positions: avatar.vertices(),
            meshes: avatar.drawables(),
            groups: avatar.offscreens(),
            order: avatar.order(),
            view: 0,
            is_card: card.is_some(),
            to_clip: card.map_or(placement, |card| card * placement),
            rect: Rect::default(),
            depth: f32::NEG_INFINITY,
            first_mask: 0,
            layer: None,
            chunk: Bindings::default(),
            first_instance: 0,
        })
    }

    fn seen(
        &self,
        index: usize,
        view: &View<'_>,
        camera: &Mat4,
        depth_of: &impl Fn(Vec3) -> f32,
    ) -> Option<Self> {
        let (bounds, mut to_clip, mut depth) = (self.bounds(), *camera * self.to_clip, self.depth);
        if self.is_card {
            depth = depth_of(self.to_clip.transform_point3(bounds[0].midpoint(bounds[1])));
        } else {
            // Halfway into the depth range, so that no camera's near or far plane cuts it.
            to_clip = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::ZERO, Vec4::new(0.0, 0.0, 0.5, 1.0))
                * to_clip;
        }
        let rect = screen_box(&to_clip, bounds, view.size.into())?;
        Some(Self { view: index, to_clip, rect, depth, ..self.clone() })
    }

    /// A little more than all its visible meshes, so that a quad of this size covers their edges.
    pub(super) fn bounds(&self) -> [Vec3; 2] {
        let (min, max) =
            (Vec2::from(self.instance.bounds.min), Vec2::from(self.instance.bounds.max));
        let margin = (max - min) / 256.0;
        [(min - margin).extend(0.0), (max + margin).extend(0.0)]
    }

    /// An item of the order, if it is a mesh that shows.
    pub(super) fn visible_mesh(&self, item: usize) -> Option<&'a Piece> {
        let mesh = self.model.meshes.get(item)?;
        (self.meshes[item].is_visible() && !mesh.indices.is_empty()).then_some(mesh)
    }

    pub(super) fn needs_layer(&self) -> bool {
        self.instance.opacity < 1.0 || self.model.reads_backdrop || self.model.depth > 0
    }
}
