//! Turns the avatars of one view into instanced draws.
//!
//! A squad's avatars go from large to small on the screen. Each level of detail is then one range of
//! its instances, and those that keep an outline come first.

use ash::vk;
use throng_shaders::mtoon::{self, Instance};

use super::{
    cull::{Cast, Seen},
    detail::LEVELS,
    model::Draw,
    pipelines::{Pipelines, Variant},
};
use crate::{
    View,
    error::Result,
    gpu::{DrawState, Raster, Record},
    plan::{Steps, Waves},
    ring::Ring,
    shared::Shared,
};

pub(crate) struct ViewPlan<'a> {
    drafter: Drafter<'a>,
    /// After `draw_opaque`, only those with blended parts, from far to near.
    seen: &'a mut [Seen],
    /// How many of them have their wave.
    queued: usize,
}

impl<'a> ViewPlan<'a> {
    pub(super) fn new(
        view: &View<'_>,
        cast: Cast<'a>,
        seen: &'a mut [Seen],
        shared: &mut Shared,
    ) -> Result<Self> {
        let output = shared.targets[view.target.0].color_space;
        let block = mtoon::View::new(&view.camera, &view.lighting, view.debug, output);
        let drafter = Drafter {
            cast,
            uniform: shared.ring.push_uniform(&block)?,
            abilities: block.abilities(),
            mirrors: view.camera.mirrors(),
            height_px: view.size[1] as f32,
            detail_px: view.detail_px,
        };
        Ok(Self { drafter, seen, queued: 0 })
    }

    pub(crate) fn draw_opaque(
        &mut self,
        pipelines: &mut Pipelines,
        Shared { ring, list, .. }: &mut Shared,
    ) -> Result<()> {
        let drafter = &self.drafter;
        let is_shadow = !pipelines.target.has_color();
        for squad in squads(self.seen) {
            let model = drafter.cast.source(&squad[0]).model;
            let draws = if is_shadow { &model.shadow } else { &model.opaque };
            drafter.draft(squad, draws, pipelines, ring, |state, record| {
                list.push(state, &[record])
            })?;
        }

        let mut kept = 0;
        for index in 0..self.seen.len() {
            if !is_shadow && !drafter.cast.source(&self.seen[index]).model.blended.is_empty() {
                self.seen.swap(kept, index);
                kept += 1;
            }
        }
        self.seen = &mut std::mem::take(&mut self.seen)[..kept];
        self.seen.sort_unstable_by(|a, b| {
            b.sight.depth.total_cmp(&a.sight.depth).then(a.avatar.cmp(&b.avatar))
        });
        Ok(())
    }

    /// Gives their place in the order to the avatars that are further than `depth`.
    pub(crate) fn queue_blended(&mut self, depth: f32, waves: &mut Waves) {
        while let Some(seen) =
            self.seen.get_mut(self.queued).filter(|seen| seen.sight.depth > depth)
        {
            seen.wave = waves.place(seen.sight.rect);
            self.queued += 1;
        }
    }

    pub(crate) fn draw_blended(
        self,
        pipelines: &mut Pipelines,
        ring: &mut Ring,
        steps: &mut Steps<u32>,
    ) -> Result<()> {
        let drafter = &self.drafter;
        for squad in squads(self.seen) {
            let draws = &drafter.cast.source(&squad[0]).model.blended;
            steps.begin(squad[0].wave);
            drafter
                .draft(squad, draws, pipelines, ring, |state, record| steps.push(state, record))?;
        }
        Ok(())
    }
}

fn squads(seen: &mut [Seen]) -> impl Iterator<Item = &[Seen]> {
    // Floats that are not negative sort as their bits do.
    seen.sort_unstable_by_key(|&Seen { wave, kind, avatar, sight }| {
        let ranks = [wave, kind, !sight.pixels_per_metre.to_bits(), avatar];
        ranks.into_iter().fold(0, |key, rank| key << 32 | u128::from(rank))
    });
    seen.chunk_by(|a, b| (a.wave, a.kind) == (b.wave, b.kind))
}

/// What all squads of a view have in common.
struct Drafter<'a> {
    cast: Cast<'a>,
    uniform: (vk::DescriptorSet, u32),
    abilities: mtoon::Abilities,
    mirrors: bool,
    height_px: f32,
    detail_px: f32,
}

impl Drafter<'_> {
    /// Writes a squad's instances, and hands on the records of each of its draws.
    fn draft(
        &self,
        squad: &[Seen],
        draws: &[Draw],
        pipelines: &mut Pipelines,
        ring: &mut Ring,
        mut emit: impl FnMut(&DrawState, Record),
    ) -> Result<()> {
        if draws.is_empty() {
            return Ok(());
        }
        let (source, chunk) = (self.cast.source(&squad[0]), self.cast.run(&squad[0]).chunk);
        let is_first_person = self.cast.kinds[squad[0].kind as usize].is_first_person;
        let (model, palette) = (source.model, source.palette(squad[0].avatar));
        let (instances, first) = self.write_instances(squad, ring)?;
        // The end of the instances on which so many metres, and so many pixels more, would show.
        let showing = |metres: f32, pixels: f32| {
            first
                + squad.partition_point(|seen| {
                    metres * seen.sight.pixels_per_metre + pixels >= self.detail_px
                }) as u32
        };
        // A level serves from where its own error stops showing to where the next one's does.
        let level_starts: [u32; LEVELS + 1] = std::array::from_fn(|level| match level {
            0 => first,
            _ if level == LEVELS || is_first_person => first + squad.len() as u32,
            _ => showing(model.errors[level], 0.0),
        });

        for draw in draws {
            let end = draw
                .outline
                .map_or(u32::MAX, |[metres, heights]| showing(metres, heights * self.height_px));
            if end == first {
                continue;
            }
            let (is_outline, abilities) = (draw.outline.is_some(), draw.abilities | self.abilities);
            let state = DrawState {
                pipeline: pipelines.get(Variant {
                    coverage: draw.coverage,
                    is_outline,
                    abilities,
                })?,
                layout: pipelines.layout.raw(),
                sets: [self.uniform.0, chunk.storage, model.morphs, draw.material],
                uniform_offset: Some(self.uniform.1),
                geometry: model.geometry,
                instances,
                raster: Raster {
                    cull: draw.cull,
                    front: if draw.winding.is_clockwise(palette) != self.mirrors {
                        vk::FrontFace::CLOCKWISE
                    } else {
                        vk::FrontFace::COUNTER_CLOCKWISE
                    },
                    depth_test: pipelines.target.depth_test(is_outline),
                    depth_write: draw.writes_depth,
                },
            };
            for (level, third_person) in draw.third_person.iter().enumerate() {
                let indices = if is_first_person { &draw.first_person } else { third_person };
                let instances = level_starts[level]..level_starts[level + 1].min(end);
                if !instances.is_empty() && !indices.is_empty() {
                    emit(&state, Record::new(indices, instances));
                }
            }
        }
        Ok(())
    }

    /// Returns their buffer, and the index of the first.
    fn write_instances(&self, squad: &[Seen], ring: &mut Ring) -> Result<(vk::Buffer, u32)> {
        let buffer = ring.open(Ring::bytes::<Instance>(squad.len()))?.buffer;
        let span = ring.take::<Instance>(squad.len());
        let instance = self.cast.source(&squad[0]).instance_maker();
        for (index, seen) in squad.iter().enumerate() {
            let morph_reach = self.cast.avatars[seen.avatar as usize].morph_reach;
            let morphs_show = morph_reach * seen.sight.pixels_per_metre >= self.detail_px;
            ring.write(span, index, &[instance(seen.avatar, self.cast.run(seen), morphs_show)]);
        }
        Ok((buffer, span.first))
    }
}
