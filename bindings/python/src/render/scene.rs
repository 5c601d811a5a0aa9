//! The arguments of `Renderer.render`, as Rust data.

use std::sync::Arc;

use pyo3::prelude::*;
use throng_core::{AvatarId, Error};
use throng_vulkan::{
    Camera, Card, Content, DebugView, Fog, FrameStats, Light, Lighting,
    headless::{Headless, Output},
};

use super::residents::Residents;
use crate::{
    arrays::{Numbers, transposed},
    convert::{Keywords, Object, expected, is_record, member, require_record, word},
    crowd::{BaseCrowd, Either, SharedState},
    error::{Failure, Result},
    live2d, pool, vrm,
};

/// A crowd, or some of its avatars as cards.
struct Item {
    state: SharedState,
    cards: Option<Vec<Card>>,
}

pub(super) struct Scene {
    items: Vec<Item>,
    /// The output on which its content blends as it should.
    pub(super) natural_output: Output,
    camera: Camera,
    background: [f32; 4],
    lights: Vec<Light>,
    lighting: Lighting<'static>,
    first_person: Option<AvatarId>,
    detail_px: Option<f32>,
    debug: DebugView,
}

impl Scene {
    pub(super) fn new(
        content: &Object<'_>,
        camera: Camera,
        options: &Keywords<'_>,
    ) -> Result<Self> {
        use DebugView::{LitRate, Normals, Off, Uv};
        let is_one =
            content.is_instance_of::<BaseCrowd>() || is_record(content, "throng", "Cards")?;
        let contents = if is_one {
            vec![content.clone()]
        } else {
            content.try_iter().map_err(|_| no_content(content))?.collect::<PyResult<_>>()?
        };
        let has_vrm = contents.iter().any(Bound::is_instance_of::<vrm::Crowd>);
        let (lights, lighting) =
            options.take("lighting")?.map(lighting).transpose()?.unwrap_or_default();
        let first_person = options.take::<Bound<vrm::Avatar>>("first_person")?;
        let debug_views = [("normals", Normals), ("lit_rate", LitRate), ("uv", Uv)];
        let debug = options.take::<String>("debug")?;
        Ok(Self {
            items: contents.iter().filter_map(|c| item(c).transpose()).collect::<Result<_>>()?,
            natural_output: if has_vrm { Output::Srgb } else { Output::Unorm },
            camera,
            background: options.take("background")?.map_or(Ok([0.0; 4]), background)?,
            lights,
            lighting,
            first_person: first_person.map(|avatar| avatar.get().0.id),
            detail_px: options.take("detail_px")?,
            debug: debug.map_or(Ok(Off), |debug| word("debug view", &debug, &debug_views))?,
        })
    }

    /// Starts to draw. The crowds are locked only until their data has been copied.
    pub(super) fn draw(
        &self,
        host: &mut Headless,
        residents: &mut Residents,
    ) -> Result<FrameStats> {
        // Each once, and in an order that all threads agree on.
        let mut states: Vec<_> = self.items.iter().map(|item| &item.state).collect();
        states.sort_by_key(|state| Arc::as_ptr(state));
        states.dedup_by_key(|state| Arc::as_ptr(state));
        let locked: Vec<_> = states.iter().map(|state| state.lock()).collect();
        let contents = self.items.iter().map(|Item { state, cards }| {
            let position = states.partition_point(|other| Arc::as_ptr(other) < Arc::as_ptr(state));
            Ok(match (&locked[position].crowd, cards) {
                (Either::Vrm(crowd), _) => Content::Vrm(crowd),
                (Either::Live2d(crowd), None) => Content::Live2d(crowd),
                (Either::Live2d(crowd), Some(cards)) => {
                    let all_there = cards.iter().all(|card| crowd.contains(card.avatar));
                    all_there.then_some(Content::Cards(crowd, cards)).ok_or(Error::StaleAvatar)?
                }
            })
        });
        let contents = contents.collect::<Result<Vec<_>>>()?;

        let mut models = Vec::new();
        for (state, locked) in states.iter().zip(&locked) {
            let known = models.len();
            models.extend(locked.models());
            residents.note(&models[known..], state);
        }

        let mut view = host.view(self.camera);
        (view.lighting, view.first_person, view.debug) =
            (self.lighting, self.first_person, self.debug);
        view.lighting.lights = &self.lights;
        view.detail_px = self.detail_px.unwrap_or(view.detail_px);
        pool::current()?.install(|| {
            // Where memory is short, a model takes several frames to arrive. Another scene's may never.
            loop {
                let stats = host.draw(self.background, &contents, &[view])?;
                if stats.waiting_models == 0
                    || models.iter().all(|&id| host.renderer().is_ready(id))
                {
                    return Ok(stats);
                }
            }
        })
    }
}

fn no_content(given: &Object<'_>) -> Failure {
    expected("a Crowd, Cards or a list of those", given)
}

/// None for cards with no avatar.
fn item(content: &Object<'_>) -> Result<Option<Item>> {
    if let Ok(crowd) = content.cast::<BaseCrowd>() {
        return Ok(Some(Item { state: crowd.get().state.clone(), cards: None }));
    }
    if !is_record(content, "throng", "Cards")? {
        return Err(no_content(content));
    }
    let avatars: Vec<Bound<live2d::Avatar>> = member(content, "avatars")?;
    let transforms = Numbers::new("transforms", &content.getattr("transforms")?)?;
    let transforms = transforms.rows(avatars.len(), &[4, 4])?;
    let Some(state) = avatars.first().map(|first| first.get().0.state.clone()) else {
        return Ok(None);
    };
    let cards = avatars.iter().zip(transforms).map(|(avatar, transform)| {
        Ok(Card::new(avatar.get().0.id_in(&state)?, transposed(transform)))
    });
    let cards = Some(cards.collect::<Result<_>>()?);
    Ok(Some(Item { state, cards }))
}

fn background(color: Vec<f32>) -> Result<[f32; 4]> {
    let is_unit = color.iter().all(|value| (0.0..=1.0).contains(value));
    match color[..] {
        [red, green, blue] if is_unit => Ok([red, green, blue, 1.0]),
        [red, green, blue, alpha] if is_unit => Ok([red, green, blue, alpha]),
        _ => Err(Failure::invalid("background must be three or four numbers from 0 to 1")),
    }
}

fn lighting(given: Object<'_>) -> Result<(Vec<Light>, Lighting<'static>)> {
    require_record(&given, "throng", "Lighting")?;
    let mut lighting = Lighting::default();
    (lighting.sky, lighting.ground) = (member(&given, "sky")?, member(&given, "ground")?);
    lighting.fog = member::<Option<Object>>(&given, "fog")?.as_ref().map(fog).transpose()?;
    let lights: Vec<Object> = member(&given, "lights")?;
    Ok((lights.iter().map(light).collect::<Result<_>>()?, lighting))
}

fn light(light: &Object<'_>) -> Result<Light> {
    if is_record(light, "throng", "PointLight")? {
        let (position, range) = (member(light, "position")?, member(light, "range")?);
        return Ok(Light::Point { position, color: member(light, "color")?, range });
    }
    require_record(light, "throng", "DirectionalLight")?;
    Ok(Light::Directional {
        direction: member(light, "direction")?,
        color: member(light, "color")?,
    })
}

fn fog(fog: &Object<'_>) -> Result<Fog> {
    if is_record(fog, "throng", "ExponentialFog")? {
        let (color, density) = (member(fog, "color")?, member(fog, "density")?);
        return Ok(Fog::ExponentialSquared { color, density });
    }
    require_record(fog, "throng", "LinearFog")?;
    let (start, end) = (member(fog, "start")?, member(fog, "end")?);
    Ok(Fog::Linear { color: member(fog, "color")?, start, end })
}
