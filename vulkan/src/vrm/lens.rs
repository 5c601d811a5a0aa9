//! Measures avatars as one view sees them.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
use throng_core::vrm::{self, Bounds};

use super::Model;
use crate::{View, gpu::Rect, plan::screen_box};

/// One avatar on the screen.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub(super) rect: Rect,
    pub(super) depth: f32,
    /// The most pixels that a metre of its model or of the world takes.
    pub(super) pixels_per_metre: f32,
}

/// What all views need to know of an avatar.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    bounds: Bounds,
    is_exact: bool,
    /// What it is sorted by. Unlike the bounds, that is the same at any size and in every view.
    centre: Vec3,
    /// How much it is enlarged, and at least 1. With rough bounds, only its placement counts.
    scale: f32,
}

impl Figure {
    pub(super) fn of(model: &Model, avatar: &vrm::Avatar<'_>) -> Self {
        let (root, bounds) = (&avatar.palette()[..1], avatar.rough_bounds());
        let placed = Vec3::from(root[0].map(|row| Vec4::from(row).dot(model.centre.extend(1.0))));
        // A clip may carry the body away from its placement.
        let centre = placed.max(bounds.min.into()).min(bounds.max.into());
        Self { bounds, is_exact: false, centre, scale: greatest_scale(root) }
    }
}

fn greatest_scale(matrices: &[vrm::Matrix]) -> f32 {
    let squares = matrices.iter().fold(Vec4::ONE, |greatest, matrix| {
        let [x, y, z] = matrix.map(Vec4::from);
        greatest.max(x * x + y * y + z * z)
    });
    squares.xyz().max_element().sqrt()
}

pub(super) struct Lens<'a> {
    pub(super) view: &'a View<'a>,
    clip_from_world: Mat4,
    depth_plane: Vec4,
    unit_height: f32,
}

impl<'a> Lens<'a> {
    pub(super) fn new(view: &'a View<'a>) -> Self {
        let (depth_plane, unit_height) =
            (view.camera.depth_plane().into(), view.camera.unit_height());
        Self { view, clip_from_world: view.clip_from_world(), depth_plane, unit_height }
    }

    /// Exact bounds read the whole palette. They are worth that only for an avatar that may be large
    /// on the screen, and then stay in `figure` for the other views.
    pub(super) fn see(
        &self,
        model: &Model,
        avatar: &vrm::Avatar<'_>,
        figure: &mut Figure,
    ) -> Option<Sight> {
        const SMALL_PIXELS: f32 = 48.0;
        let sight = self.measure(model, figure)?;
        let Bounds { min, max } = figure.bounds;
        if figure.is_exact
            || (max[1] - min[1]) * sight.pixels_per_metre / figure.scale < SMALL_PIXELS
        {
            return Some(sight);
        }
        (figure.bounds, figure.is_exact) = (avatar.bounds(), true);
        figure.scale = greatest_scale(avatar.palette());
        self.measure(model, figure)
    }

    fn measure(&self, model: &Model, figure: &Figure) -> Option<Sight> {
        let (min, max) = (Vec3::from(figure.bounds.min), Vec3::from(figure.bounds.max));
        let centre = min.midpoint(max).extend(1.0);
        // The picture's height in metres, at the nearest and the furthest corner.
        let w = self.clip_from_world.row(3);
        let spread = w.xyz().abs().dot(max - min) / 2.0;
        let [near, far] =
            [-spread, spread].map(|offset| (w.dot(centre) + offset).max(0.0) * self.unit_height);

        let [metres, heights] = model.outline;
        let outline = metres + heights * far;
        Some(Sight {
            rect: screen_box(
                &self.clip_from_world,
                [min - outline, max + outline],
                self.view.size.into(),
            )?,
            depth: self.depth_plane.dot(figure.centre.extend(1.0)),
            pixels_per_metre: (figure.scale * self.view.size[1] as f32 / near).min(f32::MAX),
        })
    }
}
