//! Finds the avatars that each view sees, and gives those a place in the ring.

use std::ops::Range;

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;
use throng_core::vrm::{self, Batch};
use throng_shaders::mtoon::Instance;

use super::{Model, squads::ViewPlan};
use crate::{
    Content, View,
    error::Result,
    plan::{Rect, screen_box},
    renderer::{Models, Shared},
    ring::{Bindings, Pending, Ring},
    upload::Uploads,
};

/// A batch whose model is on the device.
pub(super) struct Source<'a> {
    content: usize,
    batch: Batch<'a>,
    pub(super) model: &'a Model,
    /// Its avatars' range in [`Scratch::avatars`].
    avatars: Range<usize>,
}

/// One avatar, whichever views see it.
#[derive(Clone, Copy, Default)]
pub(super) struct Placed {
    /// None if it is hidden.
    bounds: Option<[Vec3; 2]>,
    is_seen: bool,
    pub(super) chunk: Bindings,
    pub(super) instance: Instance,
    /// The most that its morphs move a vertex now, in metres.
    pub(super) morph_reach: f32,
}

/// Avatars that agree in this can share an instanced draw.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SquadKey {
    /// 0 until the avatar has been queued for blending.
    pub(super) wave: u32,
    pub(super) source: u32,
    pub(super) chunk: u32,
    pub(super) is_first_person: bool,
    /// A digest of which of its parts are mirrored.
    mirroring: u64,
}

/// One avatar in one view.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub(super) key: SquadKey,
    pub(super) avatar: u32,
    pub(super) rect: Rect,
    pub(super) depth: f32,
    /// The most pixels that a metre of its model or of the world takes.
    pub(super) pixels_per_metre: f32,
}

/// Memory that frames reuse.
#[derive(Default)]
pub(super) struct Scratch {
    avatars: Vec<Placed>,
    seen: Vec<Seen>,
    /// Each view's range in `seen`.
    views: Vec<Range<usize>>,
}

/// The VRM avatars of one frame.
pub(crate) struct Culled<'a> {
    sources: Vec<Source<'a>>,
    scratch: &'a mut Scratch,
}

impl<'a> Culled<'a> {
    pub(super) fn new(
        scratch: &'a mut Scratch,
        models: &'a Models<Model>,
        contents: &[Content<'a>],
        views: &[View<'_>],
        uploads: &Uploads,
    ) -> Self {
        let (mut sources, mut count) = (Vec::new(), 0);
        for (content, shown) in contents.iter().enumerate() {
            let Content::Vrm(crowd) = shown else { continue };
            for batch in crowd.batches().filter(|batch| !uploads.is_waiting(batch.model().id())) {
                let avatars = count..count + batch.avatars().len();
                count = avatars.end;
                sources.push(Source {
                    content,
                    model: &models[&batch.model().id()],
                    batch,
                    avatars,
                });
            }
        }
        scratch.avatars.clear();
        scratch.avatars.resize(count, Placed::default());
        sources
            .iter()
            .for_each(|source| source.measure(&mut scratch.avatars[source.avatars.clone()]));
        scratch.seen.clear();
        scratch.views.clear();
        for view in views {
            let (start, lens) = (scratch.seen.len(), Lens::new(view));
            for (index, source) in
                (0..).zip(&sources).filter(|(_, source)| view.shows(source.content))
            {
                let rows = scratch.avatars[source.avatars.clone()].iter().enumerate();
                scratch.seen.extend(
                    rows.filter_map(|(row, avatar)| lens.see(index, source, row, avatar.bounds?)),
                );
            }
            scratch.views.push(start..scratch.seen.len());
        }
        scratch.seen.iter().for_each(|seen| scratch.avatars[seen.avatar as usize].is_seen = true);
        Self { sources, scratch }
    }

    /// How many avatars are seen, counted once for each view.
    pub(crate) fn len(&self) -> usize {
        self.scratch.seen.len()
    }

    /// About how much of the ring they take.
    pub(crate) fn bytes(&self) -> usize {
        let rows = |source: &Source<'_>| {
            let seen =
                self.scratch.avatars[source.avatars.clone()].iter().filter(|avatar| avatar.is_seen);
            seen.count() * source.row_bytes()
        };
        self.sources.iter().map(rows).sum::<usize>() + Ring::bytes::<Instance>(2 * self.len())
    }

    /// Reserves each seen avatar's rows, once for all views.
    pub(crate) fn place(&mut self, ring: &mut Ring, pending: &mut Vec<Pending<'a>>) -> Result<()> {
        for source in &self.sources {
            let bytes = source.row_bytes();
            let rows = self.scratch.avatars[source.avatars.clone()].iter_mut().enumerate();
            for (row, placed) in rows.filter(|(_, placed)| placed.is_seen) {
                let Some(avatar) = source.batch.avatar(row) else { continue };
                let weights = avatar.instance().has_morphs().then(|| avatar.morph_weights());
                let total_weight: f32 =
                    weights.into_iter().flatten().map(|weight| weight.abs()).sum();
                placed.morph_reach = total_weight * source.model.morph_reach;
                placed.chunk = ring.open(bytes)?;
                placed.instance = Instance::new(
                    avatar.instance(),
                    ring.defer(avatar.palette(), pending),
                    weights.map(|weights| ring.defer(weights, pending)),
                    ring.defer(avatar.material_values(), pending),
                );
            }
        }
        let Scratch { avatars, seen, .. } = self.scratch;
        seen.iter_mut()
            .for_each(|seen| seen.key.chunk = avatars[seen.avatar as usize].chunk.number);
        Ok(())
    }

    pub(crate) fn view<'v>(
        &'v mut self,
        index: usize,
        view: &View<'_>,
        shared: &mut Shared,
    ) -> Result<ViewPlan<'v>> {
        let Scratch { avatars, seen, views } = &mut *self.scratch;
        ViewPlan::new(view, &self.sources, avatars, &mut seen[views[index].clone()], shared)
    }
}

impl Source<'_> {
    pub(super) fn palette(&self, avatar: u32) -> &[vrm::Matrix] {
        let length = self.batch.model().palette_len();
        &self.batch.palettes()[(avatar as usize - self.avatars.start) * length..][..length]
    }

    /// Finds each visible avatar's posed bounds, which is most of the cost of culling.
    fn measure(&self, avatars: &mut [Placed]) {
        const AVATARS_PER_TASK: usize = 256;
        avatars.par_iter_mut().with_min_len(AVATARS_PER_TASK).enumerate().for_each(
            |(row, placed)| {
                let avatar = self.batch.avatar(row).filter(|avatar| avatar.instance().is_visible());
                placed.bounds = avatar
                    .map(|avatar| avatar.bounds())
                    .map(|bounds| [bounds.min.into(), bounds.max.into()]);
            },
        );
    }

    /// The most that one avatar's rows take of the ring.
    fn row_bytes(&self) -> usize {
        let model = self.batch.model();
        Ring::bytes::<vrm::Matrix>(model.palette_len())
            + Ring::bytes::<f32>(model.morph_count())
            + Ring::bytes::<vrm::MaterialValues>(model.per_avatar_materials().len())
    }
}

/// A view, ready to measure avatars.
struct Lens<'a> {
    view: &'a View<'a>,
    clip_from_world: Mat4,
    depth_plane: Vec4,
    unit_height: f32,
}

impl<'a> Lens<'a> {
    fn new(view: &'a View<'a>) -> Self {
        let (depth_plane, unit_height) =
            (view.camera.depth_plane().into(), view.camera.unit_height());
        Self { view, clip_from_world: view.clip_from_world(), depth_plane, unit_height }
    }

    fn see(
        &self,
        index: u32,
        source: &Source<'_>,
        row: usize,
        [min, max]: [Vec3; 2],
    ) -> Option<Seen> {
        let centre = min.midpoint(max).extend(1.0);
        // The picture's height in metres, at the nearest and the furthest corner.
        let w = self.clip_from_world.row(3);
        let spread = w.xyz().abs().dot(max - min) / 2.0;
        let [near, far] =
            [-spread, spread].map(|offset| (w.dot(centre) + offset).max(0.0) * self.unit_height);

        let [metres, heights] = source.model.outline;
        let outline = metres + heights * far;
        let rect = screen_box(
            &self.clip_from_world,
            [min - outline, max + outline],
            self.view.size.into(),
        )?;
        let avatar = source.batch.avatar(row)?;
        let key = SquadKey {
            wave: 0,
            source: index,
            chunk: 0,
            is_first_person: self.view.first_person == Some(avatar.id()),
            mirroring: mirroring(source.model, avatar.palette()),
        };
        let scale = largest_scale(&avatar.palette()[0]);
        Some(Seen {
            key,
            avatar: (source.avatars.start + row) as u32,
            rect,
            depth: self.depth_plane.dot(centre),
            pixels_per_metre: (scale.max(1.0) * self.view.size[1] as f32 / near).min(f32::MAX),
        })
    }
}

fn mirroring(model: &Model, palette: &[vrm::Matrix]) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    model.windings.iter().fold(0, |digest: u64, winding| {
        digest.wrapping_mul(GOLDEN_RATIO).rotate_left(32) ^ u64::from(winding.is_clockwise(palette))
    })
}

/// How much the avatar's root, which is the first matrix of its palette, enlarges it.
fn largest_scale(root: &vrm::Matrix) -> f32 {
    let [x, y, z] = root.map(|row| Vec3::from_slice(&row));
    (x * x + y * y + z * z).max_element().sqrt()
}
