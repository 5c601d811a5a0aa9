//! Keyframe tracks.

use glam::Vec4;
use gltf::json::{animation, validation::Checked};

use super::{Data, Gltf, elements, take_list};
use crate::{Fault, load::Report};

#[derive(Debug)]
pub(crate) struct Animation {
    pub(crate) name: String,
    pub(crate) tracks: Vec<Track>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    /// The weight of that morph target. The file's one track for all targets is split up.
    Weight(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

#[derive(Debug)]
pub(crate) struct Track {
    pub(crate) node: usize,
    pub(crate) property: Property,
    pub(crate) interpolation: Interpolation,
    /// At least one; they never fall.
    pub(crate) times: Vec<f32>,
    /// One per time, or if cubic three: the tangent in, the value and the tangent out.
    pub(crate) values: Vec<Vec4>,
}

impl Gltf<'_> {
    /// The animations. A track that is unusable is left out.
    pub(crate) fn animations(
        &mut self,
        node_count: usize,
        report: &mut Report,
    ) -> Result<Vec<Animation>, Fault> {
        let (values, mut animations) =
            (self.take_list("animations", "the number of animations")?, Vec::new());
        self.data.limits.check_animations("the number of animations", values.len())?;
        self.data.budget.afford(self.declared.animation_bytes)?;
        for (index, mut value) in values.into_iter().enumerate() {
            let samplers: Vec<Option<animation::Sampler>> = elements(
                take_list(&mut value, "samplers"),
                format_args!("animations[{index}].samplers"),
                report,
            )?;
            let mut channels = take_list(&mut value, "channels");
            // Such a channel is valid, and animates something that an extension names.
            channels.retain(|channel| channel["target"].get("node").is_some());

            let place = format_args!("animations[{index}].channels");
            let mut tracks = Vec::new();
            for (number, channel) in
                elements::<animation::Channel>(channels, place, report)?.into_iter().enumerate()
            {
                let Some(channel) = channel else { continue };
                let place = format_args!("{place}[{number}]");
                let read = match samplers.get(channel.sampler.value()) {
                    Some(Some(sampler)) if channel.target.node.value() < node_count => {
                        read_tracks(&channel.target, sampler, &self.data, place)
                    }
                    _ => Err(Fault::invalid(place, "its node or its sampler does not exist")),
                };
                tracks.extend(report.tolerate(read)?.into_iter().flatten());
            }
            animations.push(Animation {
                name: value["name"].as_str().unwrap_or_default().to_owned(),
                tracks,
            });
        }
        Ok(animations)
    }
}

fn read_tracks(
    target: &animation::Target,
    sampler: &animation::Sampler,
    data: &Data<'_>,
    place: impl std::fmt::Display,
) -> Result<Vec<Track>, Fault> {
    let (Checked::Valid(path), Checked::Valid(interpolation)) =
        (target.path, sampler.interpolation)
    else {
        return Err(Fault::invalid(place, "its path or its interpolation is unknown"));
    };
    let (interpolation, per_key) = match interpolation {
        animation::Interpolation::Step => (Interpolation::Step, 1),
        animation::Interpolation::Linear => (Interpolation::Linear, 1),
        animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let times = data.finite_floats::<1>(sampler.input)?.into_flattened();
    if times.is_empty() || !times.is_sorted() {
        return Err(Fault::invalid(place, "it has no key times, or they fall"));
    }
    let needed = times.len() * per_key;
    let track = |property, values: Vec<Vec4>| {
        data.budget.spend::<Track>(1)?;
        data.budget.spend::<(f32, Vec4)>(needed)?;
        if values.len() < needed {
            return Err(Fault::invalid(&place, "it has fewer values than key times"));
        }
        Ok(Track {
            node: target.node.value(),
            property,
            interpolation,
            times: times.clone(),
            values,
        })
    };
    let property = match path {
        animation::Property::Translation => Property::Translation,
        animation::Property::Rotation => Property::Rotation,
        animation::Property::Scale => Property::Scale,
        animation::Property::MorphTargetWeights => {
            let weights = data.finite_floats::<1>(sampler.output)?;
            let targets = weights.len() / needed;
            let column = |target| {
                weights[target..]
                    .iter()
                    .step_by(targets)
                    .map(|&[weight]| Vec4::splat(weight))
                    .collect()
            };
            return (0..targets)
                .map(|target| track(Property::Weight(target), column(target)))
                .collect();
        }
    };
    Ok(vec![track(
        property,
        data.finite_floats::<4>(sampler.output)?.into_iter().map(Vec4::from).collect(),
    )?])
}
