//! A motion bound to a model's parameters, with every kind of segment as one kind of cubic.

use super::{Span, effects::Effects, parameters::Parameters};
use crate::live2d::{
    Generation,
    format::motion::{self as file, Key, Path, Segment, Target},
};

pub(super) const DEFAULT_FADE_SECONDS: f32 = 1.0;

pub(crate) struct Clip {
    pub(crate) generation: Generation,
    pub(crate) duration: f64,
    pub(crate) period: f64,
    /// In and out, in seconds.
    pub(crate) fades: [f32; 2],
    pub(crate) curves: Curves,
    pub(crate) channels: Vec<Channel>,
    pub(crate) part_channels: Vec<PartChannel>,
    pub(crate) blink: Option<GroupChannel>,
    pub(crate) lip_sync: Option<GroupChannel>,
    pub(crate) opacity: Option<Curve>,
}

#[derive(Default)]
pub(crate) struct Curves {
    /// When each piece ends. They never fall within a curve.
    pub(crate) ends: Vec<f32>,
    pub(crate) pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
pub(crate) struct Curve {
    /// The last of them leads back to the start, and only a loop plays it.
    pub(crate) pieces: Span,
    pub(crate) last_value: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Piece {
    pub(crate) start: f32,
    pub(crate) inverse_duration: f32,
    /// The coefficients of the value, from the constant one.
    pub(crate) value: [f32; 4],
    /// The second and third coefficient of the share of time that has passed. With both 0, that
    /// share is the cubic's argument itself.
    pub(crate) easing: [f32; 2],
}

pub(crate) struct Channel {
    pub(crate) curve: Curve,
    pub(crate) parameter: u32,
    /// Its own times in and out, if it has either.
    pub(crate) fades: Option<[f32; 2]>,
    pub(crate) is_eye: bool,
    pub(crate) is_mouth: bool,
}

pub(crate) struct PartChannel {
    pub(crate) curve: Curve,
    pub(crate) switch: Option<u32>,
    pub(crate) part: Option<u32>,
}

/// A curve for all eyes or for all mouths.
pub(crate) struct GroupChannel {
    pub(crate) curve: Curve,
    /// The group's parameters that have no channel of their own.
    pub(crate) others: Vec<u32>,
}

impl Clip {
    /// Motions are shared between models, so a parameter that this one lacks is no fault.
    pub(crate) fn new(motion: &file::Motion, parameters: &Parameters, effects: &Effects) -> Self {
        let fades = motion.fades.map(|fade| fade.unwrap_or(DEFAULT_FADE_SECONDS));
        let of = |target| motion.curves.iter().filter(move |curve| curve.target == target);
        let mut curves = Curves::default();

        let channels = of(Target::Parameter).filter_map(|curve| {
            let parameter = parameters.find(&curve.name)?;
            let range = parameters.ranges[parameter as usize];
            Some(Channel {
                curve: curves.push(curve, motion, range.max - range.min),
                parameter,
                fades: (curve.fades != [None; 2])
                    .then(|| [0, 1].map(|end| curve.fades[end].unwrap_or(fades[end]))),
                is_eye: effects.eyes.contains(&parameter),
                is_mouth: effects.mouths.contains(&parameter),
            })
        });
        let channels: Vec<_> = channels.collect();
        let part_channels = of(Target::PartOpacity).filter_map(|curve| {
            let switch = parameters.find(&parameters.switch_name(&curve.name));
            let part = parameters.find_part(&curve.name);
            switch.or(part)?;
            Some(PartChannel { curve: curves.push(curve, motion, 1.0), switch, part })
        });
        let part_channels = part_channels.collect();

        let [blink, lip_sync, opacity] = ["EyeBlink", "LipSync", "Opacity"].map(|name| {
            of(Target::Model).rfind(|curve| curve.name == name).map(|c| curves.push(c, motion, 1.0))
        });
        let group = |curve, members: &[u32]| {
            let has_none = |member: &u32| channels.iter().all(|own| own.parameter != *member);
            GroupChannel { curve, others: members.iter().copied().filter(has_none).collect() }
        };
        Self {
            generation: motion.generation,
            duration: motion.duration,
            period: motion.period,
            fades,
            blink: blink.map(|curve| group(curve, &effects.eyes)),
            lip_sync: lip_sync.map(|curve| group(curve, &effects.mouths)),
            opacity,
            curves,
            channels,
            part_channels,
        }
    }
}

impl Curves {
    /// `span` is the size of the range of what the curve drives.
    fn push(&mut self, curve: &file::Curve, motion: &file::Motion, span: f32) -> Curve {
        let first_piece = self.pieces.len();
        let mut from = curve.first;
        for segment in &curve.segments {
            let piece = Piece::new(from, segment, span);
            let own = first_piece..self.pieces.len();
            match (self.pieces[own.clone()].last(), self.ends[own].last_mut()) {
                (Some(last), Some(end)) if last == &piece => *end = end.max(segment.end.time),
                (_, end) => {
                    let end = end.map_or(segment.end.time, |end| end.max(segment.end.time));
                    self.ends.push(end);
                    self.pieces.push(piece);
                }
            }
            from = segment.end;
        }
        let path = match (motion.generation, curve.segments.last().map(|segment| segment.path)) {
            (Generation::Cubism2, _) => Path::Stepped,
            (_, Some(path @ (Path::Stepped | Path::InverseStepped))) => path,
            _ => Path::Linear,
        };
        let end = Key { time: motion.period as f32, value: curve.first.value };
        self.ends.push(f32::INFINITY);
        self.pieces.push(Piece::new(from, &Segment { path, end }, span));
        Curve {
            pieces: Span::new(first_piece, self.pieces.len() - first_piece),
            last_value: from.value,
        }
    }
}

impl Piece {
    fn new(from: Key, &Segment { path, end }: &Segment, span: f32) -> Self {
        /// Cubism 2 takes a larger step from one frame to the next as a cut.
        const LONGEST_GLIDE: f32 = 0.4;
        let (rise, inverse_duration) = (end.value - from.value, (end.time - from.time).recip());
        let inverse_duration = if inverse_duration.is_finite() { inverse_duration } else { 0.0 };
        let mut easing = [0.0; 2];
        let value = match path {
            Path::Stepped => [from.value, 0.0, 0.0, 0.0],
            Path::InverseStepped => [end.value, 0.0, 0.0, 0.0],
            Path::LinearOrCut if rise.abs() > LONGEST_GLIDE * span => [from.value, 0.0, 0.0, 0.0],
            Path::Linear | Path::LinearOrCut => [from.value, rise, 0.0, 0.0],
            Path::Cubic([a, b]) => bezier([from.value, a, b, end.value]),
            Path::Bezier([a, b]) => {
                let share = |key: Key| (key.time - from.time) * inverse_duration;
                [_, _, easing[0], easing[1]] = bezier([0.0, share(a), share(b), 1.0]);
                bezier([from.value, a.value, b.value, end.value])
            }
        };
        // Constant pieces of one value are equal, and so they merge.
        if value[1..] == [0.0; 3] {
            return Self { start: 0.0, inverse_duration: 0.0, value, easing: [0.0; 2] };
        }
        Self { start: from.time, inverse_duration, value, easing }
    }
}

/// The coefficients of the cubic with these control values.
fn bezier([a, b, c, d]: [f32; 4]) -> [f32; 4] {
    [a, 3.0 * (b - a), 3.0 * ((a - b) + (c - b)), (d - a) + 3.0 * (b - c)]
}
