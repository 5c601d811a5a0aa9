//! Chains packed side by side into lanes, and Cubism 2's pendulums.

use super::{
    Span,
    parameters::{Parameters, Range},
};
pub(crate) use crate::live2d::format::physics::{Quantity, Swing};
use crate::{
    lanes::{LANES, Lanes},
    live2d::format::physics as file,
    load::{Fault, Limits, Report},
};

/// A model has chains or pendulums, or neither.
#[derive(Default)]
pub(crate) struct Physics {
    pub(crate) chains: Chains,
    pub(crate) pendulums: Vec<Pendulum>,
}

#[derive(Default)]
pub(crate) struct Chains {
    /// In seconds. With none, each update is one step.
    pub(crate) step: Option<f32>,
    pub(crate) packs: Vec<Pack>,
    pub(crate) rows: Vec<Row>,
    pub(crate) inputs: Vec<Input>,
    pub(crate) outputs: Vec<Output>,
}

/// Up to eight chains that are neighbours in the file, of which none feeds a later one.
#[derive(Default)]
pub(crate) struct Pack {
    pub(crate) rows: Span,
    pub(crate) inputs: Span,
    pub(crate) outputs: Span,
    /// A particle nearer than this to the plumb line is put on it.
    pub(crate) snap: Lanes,
}

/// The particles at one depth of a pack, below the roots. Shorter chains are padded with zeros.
#[derive(Clone, Default)]
pub(crate) struct Row {
    pub(crate) mobility: Lanes,
    pub(crate) delay: Lanes,
    pub(crate) acceleration: Lanes,
    pub(crate) radius: Lanes,
}

/// Adds `offset`, and a gain times the parameter's distance from the middle of its range.
pub(crate) struct Input {
    pub(crate) parameter: u32,
    pub(crate) lane: u8,
    pub(crate) quantity: Quantity,
    pub(crate) middle: f32,
    /// Half the size of the range.
    pub(crate) reach: f32,
    pub(crate) offset: f32,
    /// Below and above the middle.
    pub(crate) gains: [f32; 2],
}

/// Moves a parameter towards the bend above one particle, in radians, times `scale`.
pub(crate) struct Output {
    pub(crate) parameter: u32,
    pub(crate) row: u32,
    pub(crate) lane: u8,
    pub(crate) scale: f32,
    pub(crate) weight: f32,
}

pub(crate) struct Pendulum {
    pub(crate) length: f32,
    /// Air resistance over mass.
    pub(crate) drag: f32,
    pub(crate) inputs: Vec<Link<Quantity>>,
    pub(crate) outputs: Vec<Link<Swing>>,
}

pub(crate) struct Link<T> {
    pub(crate) parameter: u32,
    pub(crate) kind: T,
    pub(crate) scale: f32,
    pub(crate) weight: f32,
}

/// A faster rate looks no different, and would let a long update take minutes.
const MOST_STEPS_PER_SECOND: f32 = 1000.0;

impl Physics {
    /// `rate` replaces the file's steps per second.
    pub(crate) fn new(
        file: &file::Physics,
        rate: Option<f32>,
        parameters: &mut Parameters,
        limits: &Limits,
        report: &mut Report,
    ) -> Result<Self, Fault> {
        let mut physics = Self::default();
        match file {
            file::Physics::Chains(file) => {
                let particles = file.physics_settings.iter().map(|chain| chain.vertices.len());
                limits.check_count("the number of particles", particles.sum())?;
                let rate = Some(rate.unwrap_or(file.meta.fps.0)).filter(|&rate| rate > 1e-3);
                physics.chains.step = rate.map(|rate| rate.min(MOST_STEPS_PER_SECOND).recip());
                physics.chains.push_all(&file.physics_settings, parameters, report);
                let work = physics.chains.most_work(parameters.len());
                Fault::check_limit("the work of one frame", work, limits.frame_work)?;
            }
            file::Physics::Pendulums(pendulums) => {
                for (index, pendulum) in pendulums.iter().enumerate() {
                    match Pendulum::new(pendulum, parameters) {
                        Some(pendulum) => physics.pendulums.push(pendulum),
                        None => report.warn(
                            format_args!("physics_hair[{index}]"),
                            "its length and mass must be positive; it is ignored",
                        ),
                    }
                }
            }
        }
        Ok(physics)
    }
}

impl Chains {
    /// After a longer stall, in seconds, the time is dropped and not caught up with.
    pub(crate) const LONGEST_BACKLOG: f32 = 5.0;

    fn most_work(&self, parameters: usize) -> u64 {
        let steps = self.step.map_or(1.0, |step| (Self::LONGEST_BACKLOG / step).ceil());
        steps as u64
            * (parameters + self.rows.len() + self.inputs.len() + self.outputs.len()) as u64
    }

    fn push_all(&mut self, chains: &[file::Chain], parameters: &Parameters, report: &mut Report) {
        for members in packs(chains, parameters) {
            self.open_pack();
            for (lane, index) in members.enumerate() {
                let mut skipped = |link: &file::Link| {
                    let place = format_args!("PhysicsSettings[{index}], {:?}", link.parameter.id);
                    let problem = "its parameter, type or particle does not exist; it is ignored";
                    report.warn(place, problem);
                };
                self.push_chain(&chains[index], lane, parameters, &mut skipped);
            }
        }
    }

    fn open_pack(&mut self) {
        let [rows, inputs, outputs] = [self.rows.len(), self.inputs.len(), self.outputs.len()]
            .map(|start| Span::new(start, 0));
        self.packs.push(Pack { rows, inputs, outputs, snap: Lanes::default() });
    }

    /// Adds the chain to the last pack.
    fn push_chain(
        &mut self,
        chain: &file::Chain,
        lane: usize,
        parameters: &Parameters,
        skipped: &mut impl FnMut(&file::Link),
    ) {
        let Some(pack) = self.packs.last_mut() else { return };
        let particles = chain.vertices.get(1..).unwrap_or_default();
        pack.snap.0[lane] = 0.001 * chain.normalization.position.maximum.0;
        pack.rows.len = pack.rows.len.max(particles.len() as u32);
        self.rows.resize(pack.rows.range().end, Row::default());
        for (row, particle) in pack.rows.of_mut(&mut self.rows).iter_mut().zip(particles) {
            row.mobility.0[lane] = particle.mobility.0;
            row.delay.0[lane] = particle.delay.0;
            row.acceleration.0[lane] = particle.acceleration.0;
            row.radius.0[lane] = particle.radius.0;
        }

        let inputs = chain.input.iter().filter_map(|link| {
            let input = Input::new(link, lane, &chain.normalization, parameters);
            input.or_else(|| {
                skipped(link);
                None
            })
        });
        pack.inputs.len += Span::push(&mut self.inputs, inputs).len;
        for link in &chain.output {
            match Output::new(link, lane, pack.rows.start, particles.len(), parameters) {
                Some(output) => self.outputs.push(output),
                None => skipped(link),
            }
        }
        pack.outputs.len = self.outputs.len() as u32 - pack.outputs.start;
    }
}

/// Cuts the chains into the packs that take the least work: a pack costs as much as its longest.
fn packs(chains: &[file::Chain], parameters: &Parameters) -> Vec<std::ops::Range<usize>> {
    let find = |link: &file::Link| parameters.find(&link.parameter.id).map(|at| at as usize);
    // By parameter, the chain after the last one that wrote it.
    let mut written_before = vec![0; parameters.len()];
    // By chain, the first that may share its pack.
    let mut earliest = Vec::new();
    // By number of chains: their least cost, and where their last pack then starts.
    let mut best = vec![(0, 0)];
    for (index, chain) in chains.iter().enumerate() {
        let feeders = chain.input.iter().filter_map(find).map(|source| written_before[source]);
        earliest.push(feeders.max().unwrap_or(0));
        chain.output.iter().filter_map(find).for_each(|target| written_before[target] = index + 1);

        let starts = (index + 1).saturating_sub(LANES)..=index;
        let starts = starts.filter(|&start| earliest[start..].iter().all(|&first| first <= start));
        let rows =
            |start| chains[start..=index].iter().map(|own| own.vertices.len()).fold(1, usize::max);
        let cheapest = starts.map(|start| (best[start].0 + rows(start), start)).min();
        best.push(cheapest.expect("a chain can be a pack of its own"));
    }
    let ends = std::iter::successors(Some(chains.len()), |&end| Some(best[end].1));
    let mut packs: Vec<_> = ends.take_while(|&end| end > 0).map(|end| best[end].1..end).collect();
    packs.reverse();
    packs
}

impl Input {
    fn new(
        link: &file::Link,
        lane: usize,
        normalization: &file::Normalization,
        parameters: &Parameters,
    ) -> Option<Self> {
        let (parameter, quantity) = (parameters.find(&link.parameter.id)?, link.r#type?);
        let extent = match quantity {
            Quantity::Angle => &normalization.angle,
            Quantity::X | Quantity::Y => &normalization.position,
        };
        let (a, b, rest) = (extent.minimum.0, extent.maximum.0, extent.default.0);
        let Range { min, max } = parameters.declared_ranges[parameter as usize];
        // Cubism negates an input unless it is reflected.
        let weight = link.weight.0 / if link.reflect { 100.0 } else { -100.0 };
        let per_unit = if max > min { weight * 2.0 / (max - min) } else { 0.0 };
        Some(Self {
            parameter,
            lane: lane as u8,
            quantity,
            middle: min.midpoint(max),
            reach: (max - min) / 2.0,
            offset: weight * rest,
            gains: [rest - a.min(b), a.max(b) - rest].map(|reach| reach * per_unit),
        })
    }
}

impl Output {
    fn new(
        link: &file::Link,
        lane: usize,
        first_row: u32,
        particles: usize,
        parameters: &Parameters,
    ) -> Option<Self> {
        let depth =
            (link.vertex_index.0 as usize).checked_sub(1).filter(|&depth| depth < particles)?;
        // Cubism never reads the scale of an output that is not an angle.
        let scale = if link.r#type? == Quantity::Angle { link.scale.0 } else { 0.0 };
        Some(Self {
            parameter: parameters.find(&link.parameter.id)?,
            row: first_row + depth as u32,
            lane: lane as u8,
            scale: if link.reflect { -scale } else { scale },
            weight: (link.weight.0 / 100.0).min(1.0),
        })
    }
}

impl Pendulum {
    fn new(pendulum: &file::Pendulum, parameters: &mut Parameters) -> Option<Self> {
        let file::Setup { length, resistance, mass } = pendulum.setup;
        (length.0 > 0.0 && mass.0 > 0.0).then(|| Self {
            length: length.0,
            drag: resistance.0 / mass.0,
            inputs: links(&pendulum.src, parameters),
            outputs: links(&pendulum.targets, parameters),
        })
    }
}

/// Cubism 2 applies them last to first, and an undeclared parameter can carry a value between them.
fn links<T: Copy>(links: &[file::PendulumLink<T>], parameters: &mut Parameters) -> Vec<Link<T>> {
    let link = |link: &file::PendulumLink<T>| {
        let (kind, scale, weight) = (link.ptype?, link.scale.0, link.weight.0);
        Some(Link { parameter: parameters.find_or_add(&link.id), kind, scale, weight })
    };
    links.iter().rev().filter_map(link).collect()
}
