//! Finds the avatars that each view sees, and gives those a place in the ring.

use std::collections::HashMap;

use throng_shaders::mtoon::Instance;

use super::{
    Model,
    lens::{Lens, Sight},
    source::{Placed, Run, Source},
    squads::ViewPlan,
};
use crate::{
    Content, View,
    error::Result,
    ring::{Pending, Ring},
    shared::{Models, Shared},
    upload::Uploads,
};

/// Avatars that agree in this, and in their wave, can share an instanced draw.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub(super) source: u32,
    pub(super) is_first_person: bool,
    chunk: u32,
    mirroring: u64,
}

/// One avatar in one view.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    /// 0 until the avatar has been queued for blending.
    pub(super) wave: u32,
    /// The number of its [`Kind`].
    pub(super) kind: u32,
    pub(super) avatar: u32,
    pub(super) sight: Sight,
}

/// Memory that frames reuse.
#[derive(Default)]
pub(super) struct Scratch {
    avatars: Vec<Placed>,
    runs: Vec<Run>,
    /// For each avatar, one for each view.
    sights: Vec<Option<Sight>>,
    /// Those of the view that is being planned.
    seen: Vec<Seen>,
    kinds: Vec<Kind>,
    kind_numbers: HashMap<Kind, u32>,
}

/// The VRM avatars of one frame.
pub(crate) struct Culled<'a> {
    sources: Vec<Source<'a>>,
    view_count: usize,
    scratch: &'a mut Scratch,
}

/// What a view's draws are made from.
#[derive(Clone, Copy)]
pub(super) struct Cast<'a> {
    pub(super) sources: &'a [Source<'a>],
    pub(super) avatars: &'a [Placed],
    pub(super) runs: &'a [Run],
    pub(super) kinds: &'a [Kind],
}

impl<'a> Cast<'a> {
    pub(super) fn source(&self, seen: &Seen) -> &'a Source<'a> {
        &self.sources[self.kinds[seen.kind as usize].source as usize]
    }

    pub(super) fn run(&self, seen: &Seen) -> &'a Run {
        &self.runs[self.avatars[seen.avatar as usize].run as usize]
    }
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
            let (Content::Vrm(crowd), true) = (shown, views.iter().any(|view| view.shows(content)))
            else {
                continue;
            };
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
        // Looking overwrites all that is read later.
        scratch.avatars.resize(count, Placed::default());
        scratch.sights.resize(count * views.len(), None);
        let lenses: Vec<_> = views.iter().map(Lens::new).collect();
        for source in &sources {
            let sights = source.avatars.start * views.len()..source.avatars.end * views.len();
            source.look(
                &lenses,
                &mut scratch.avatars[source.avatars.clone()],
                &mut scratch.sights[sights],
            );
        }
        Self { sources, view_count: views.len(), scratch }
    }

    /// How many avatars are seen, counted once for each view.
    pub(crate) fn len(&self) -> usize {
        self.scratch.sights.iter().flatten().count()
    }

    /// About how much of the ring they take.
    pub(crate) fn bytes(&self) -> usize {
        let rows =
            |source: &Source<'_>| source.bytes(&self.scratch.avatars[source.avatars.clone()]);
        self.sources.iter().map(rows).sum::<usize>() + Ring::bytes::<Instance>(2 * self.len())
    }

    /// Reserves each seen avatar's rows, once for all views.
    pub(crate) fn place(&mut self, ring: &mut Ring, pending: &mut Vec<Pending<'a>>) -> Result<()> {
        let Scratch { avatars, runs, .. } = self.scratch;
        runs.clear();
        self.sources.iter().try_for_each(|source| {
            source.place(&mut avatars[source.avatars.clone()], runs, ring, pending)
        })
    }

    pub(crate) fn view<'v>(
        &'v mut self,
        index: usize,
        view: &View<'_>,
        shared: &mut Shared,
    ) -> Result<ViewPlan<'v>> {
        let Scratch { avatars, runs, sights, seen, kinds, kind_numbers } = &mut *self.scratch;
        seen.clear();
        kinds.clear();
        kind_numbers.clear();
        let mut last = None;
        for (number, source) in (0..).zip(&self.sources) {
            for (avatar, &id) in source.avatars.clone().zip(source.batch.avatars()) {
                let Some(sight) = sights[avatar * self.view_count + index] else { continue };
                let Placed { run, mirroring, .. } = avatars[avatar];
                let (chunk, is_first_person) =
                    (runs[run as usize].chunk.number, view.first_person == Some(id));
                let kind = Kind { source: number, is_first_person, chunk, mirroring };
                // Neighbours are mostly of one kind, which spares the look-up.
                let kind = last.filter(|&last| kinds[last as usize] == kind).unwrap_or_else(|| {
                    *kind_numbers.entry(kind).or_insert_with(|| {
                        kinds.push(kind);
                        kinds.len() as u32 - 1
                    })
                });
                last = Some(kind);
                seen.push(Seen { wave: 0, kind, avatar: avatar as u32, sight });
            }
        }
        ViewPlan::new(view, Cast { sources: &self.sources, avatars, runs, kinds }, seen, shared)
    }
}
