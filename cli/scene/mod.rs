//! The scene of `demo` and `view`: VRM avatars, and Live2D avatars on cards among them.

mod actor;
mod crowds;
mod direction;
mod eye;
mod frame;
mod layout;
mod shadow;
pub(crate) mod style;
mod variety;

use std::ops::Range;

use anyhow::{Context, Result};
use clap::Args;
use glam::Vec3;
use throng_core::{AvatarId, SimdLevel, vrm};
use throng_vulkan::Card;

pub(crate) use self::{
    actor::{Actor, Animation, Model},
    eye::{Eye, Orbit, Ray},
};
use self::{
    crowds::Crowds,
    layout::Spots,
    style::{CROWD_FROM, HEADROOM, MOODS, PITCH, SHADOW_RADIUS},
    variety::Trait,
};
use crate::input::CrowdOptions;

#[derive(Args)]
#[group(id = "scene")]
pub(crate) struct Options {
    #[command(flatten)]
    pub(crate) crowd: CrowdOptions,
    /// The picture's width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub(crate) size: [u32; 2],
}

fn parse_size(text: &str) -> Result<[u32; 2]> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=16384).contains(side));
    let size = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.context("it must be two numbers from 1 to 16384, such as 1280x720")
}

/// One avatar. Its number is its index among the members.
pub(crate) struct Member {
    pub(crate) id: AvatarId,
    pub(crate) spot: Vec3,
    shadow: AvatarId,
    /// An index in the cast, and how many avatars of that actor came before this one.
    actor: usize,
    turn: usize,
    /// Indices in the actor's lists. A greeting hides both for a while.
    animation: usize,
    expression: Option<usize>,
}

pub(crate) struct Scene {
    pub(crate) has_shadows: bool,
    crowds: Crowds,
    shadows: vrm::Crowd,
    shadow: vrm::Model,
    /// The members take turns among these, of which there is at least one.
    cast: Vec<Actor>,
    /// The user's own animations, for actors that join later.
    lessons: Vec<Animation>,
    members: Vec<Member>,
    /// The spot of each number that has ever been used.
    spots: Vec<Vec3>,
    free_spots: Spots,
    /// The members that answer a click, with the seconds that are left of that.
    greeters: Vec<(usize, f32)>,
    /// As of the last update, from far to near.
    cards: Vec<Card>,
}

impl Scene {
    /// It has no members yet.
    pub(crate) fn load(options: &Options, simd: SimdLevel) -> Result<Self> {
        let Options { crowd, size } = options;
        let cast = crowd.models().into_iter().map(Actor::load).collect::<Result<Vec<_>>>()?;
        let models: Vec<_> = cast.iter().map(|actor| actor.model.clone()).collect();
        let families: Vec<_> = models.iter().map(Model::family).collect();
        let lessons = match crowd.animation(&families)? {
            Some((path, family)) => Animation::open(path, family, &models, &crowd.root.get())?,
            None => Vec::new(),
        };
        let mut scene = Self {
            has_shadows: true,
            crowds: Crowds::new(simd),
            shadows: vrm::Crowd::with_simd(simd),
            shadow: shadow::model()?,
            cast: Vec::new(),
            lessons,
            members: Vec::new(),
            spots: Vec::new(),
            free_spots: Spots::for_picture(*size),
            greeters: Vec::new(),
            cards: Vec::new(),
        };
        cast.into_iter().for_each(|actor| scene.hire(actor));
        Ok(scene)
    }

    pub(crate) fn crowds(&self) -> &Crowds {
        &self.crowds
    }

    pub(crate) fn cast(&self) -> &[Actor] {
        &self.cast
    }

    pub(crate) fn members(&self) -> &[Member] {
        &self.members
    }

    pub(crate) fn actor_of(&self, number: usize) -> &Actor {
        &self.cast[self.members[number].actor]
    }

    /// Lets an actor join those that `stays` keeps, and fills the crowd anew, with room for all.
    pub(crate) fn recast(&mut self, actor: Actor, stays: impl Fn(&Actor) -> bool) -> Result<()> {
        let count = self.members.len();
        self.set_count(0)?;
        self.cast.retain(stays);
        self.hire(actor);
        self.set_count(count.max(self.cast.len()))
    }

    fn hire(&mut self, mut actor: Actor) {
        for lesson in &self.lessons {
            actor.learn(lesson);
        }
        self.cast.push(actor);
    }

    /// Adds or removes avatars at the edge of the crowd. Drawing needs an update first.
    pub(crate) fn set_count(&mut self, count: usize) -> Result<()> {
        self.cards.clear();
        self.greeters.retain(|&(number, _)| number < count);
        for member in self.members.drain(count.min(self.members.len())..) {
            self.crowds.despawn(&self.cast[member.actor], member.id)?;
            self.shadows.despawn(member.shadow)?;
        }
        (self.members.len()..count).try_for_each(|number| self.spawn(number))
    }

    fn spawn(&mut self, number: usize) -> Result<()> {
        if number == self.spots.len() {
            self.spots.push(self.free_spots.take());
        }
        let (index, turn) = (number % self.cast.len(), number / self.cast.len());
        let (actor, spot) = (&self.cast[index], self.spots[number]);
        let id = self.crowds.spawn(actor, number, turn, spot)?;
        let animation = actor.usual_animation(turn);
        if let Some(animation) = actor.animations.get(animation) {
            self.crowds.start(id, animation, Trait::Phase.share(turn))?;
        }
        let mood = MOODS[Trait::Mood.choice(turn, MOODS.len())];
        let expression = mood.and_then(|name| actor.expression(name));
        self.crowds.express(actor, id, expression)?;
        let shadow = self.shadows.spawn(&self.shadow, vrm::Placement::at(spot.into()))?;
        self.members.push(Member { id, spot, shadow, actor: index, turn, animation, expression });
        Ok(())
    }

    /// The view of one member, or of all, that fills a picture of this size.
    pub(crate) fn framing(&self, only: Option<usize>, size: [u32; 2]) -> Orbit {
        let members = &self.members[self.numbers(only)];
        let crowdedness =
            (members.len().saturating_sub(1) as f32 / (CROWD_FROM - 1) as f32).min(1.0);
        let pitch = (PITCH[0] + (PITCH[1] - PITCH[0]) * crowdedness).to_radians();
        let corners = members.iter().flat_map(|member| {
            let actor = &self.cast[member.actor];
            let (x, y) = (actor.figure.size.x / 2.0 + HEADROOM, actor.figure.size.y + HEADROOM);
            // A card leans back to face the camera, and a body has depth: either reaches this high.
            let top = y * Vec3::new(0.0, pitch.cos(), -pitch.sin());
            let toes = Vec3::new(0.0, -HEADROOM, SHADOW_RADIUS);
            [toes, top]
                .into_iter()
                .flat_map(move |end| [-x, x].map(|x| member.spot + end.with_x(x)))
        });
        Orbit::framing(corners, pitch, size)
    }

    fn numbers(&self, only: Option<usize>) -> Range<usize> {
        only.map_or(0..self.members.len(), |number| number..number + 1)
    }
}
