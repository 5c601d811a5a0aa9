//! Cubism 3 physics, chain by chain, for parameters that span -1 to 1 and one step per update.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DVec2, dvec2};
use serde_json::{Value, json};

/// A parameter, a weight in percent, and whether it is reflected.
type Link = (usize, f64, bool);

pub(crate) struct Chain {
    /// For x, y and the angle.
    inputs: [Link; 3],
    /// With the particle that each reads.
    outputs: Vec<(Link, usize)>,
    /// Mobility, delay, acceleration and radius, from the root.
    settings: Vec<[f64; 4]>,
    positions: Vec<DVec2>,
    velocities: Vec<DVec2>,
    gravity: DVec2,
}

const REACH: f64 = 10.0;
const SCALE: f64 = 1.5;

fn angle(from: DVec2, to: DVec2) -> f64 {
    (to.to_angle() - from.to_angle() + PI).rem_euclid(TAU) - PI
}

fn skew(vector: DVec2, radians: f64) -> DVec2 {
    let x = vector.x * radians.cos() - vector.y * radians.sin();
    dvec2(x, x * radians.sin() + vector.y * radians.cos())
}

impl Chain {
    pub(crate) fn random(random: &mut Rng, parameters: usize) -> Self {
        let count = random.usize(2..6);
        let settings: Vec<_> = (0..count)
            .map(|_| {
                [(0.5, 0.4), (0.5, 0.5), (1.0, 1.0), (4.0, 6.0)]
                    .map(|(least, span)| least + span * random.f64())
            })
            .collect();
        let depths = settings[1..].iter().scan(0.0, |depth, particle| {
            *depth += particle[3];
            Some(dvec2(0.0, *depth))
        });
        let link =
            |random: &mut Rng| (random.usize(..parameters), random.u8(..40).into(), random.bool());
        Self {
            inputs: [(); 3].map(|()| link(random)),
            outputs: (0..random.usize(1..3))
                .map(|_| (link(random), random.usize(1..count)))
                .collect(),
            positions: [DVec2::ZERO].into_iter().chain(depths).collect(),
            velocities: vec![DVec2::ZERO; count],
            gravity: DVec2::Y,
            settings,
        }
    }

    /// Its position extent has no positive maximum, which keeps the snap's jump out of the result.
    pub(crate) fn json(&self) -> Value {
        let id = |parameter| json!({"Id": format!("Param{parameter}")});
        let inputs = self.inputs.iter().zip(["X", "Y", "Angle"]);
        let inputs = inputs.map(|(&(parameter, weight, reflect), kind)| {
            json!({"Source": id(parameter), "Type": kind, "Weight": weight, "Reflect": reflect})
        });
        let outputs = self.outputs.iter().map(|&((parameter, weight, reflect), particle)| {
            json!({
                "Destination": id(parameter), "Type": "Angle", "Weight": weight, "Reflect": reflect,
                "VertexIndex": particle, "Scale": SCALE,
            })
        });
        let vertices = self.settings.iter().map(|[mobility, delay, acceleration, radius]| {
            json!({"Mobility": mobility, "Delay": delay, "Acceleration": acceleration, "Radius": radius})
        });
        let extent = json!({"Minimum": REACH, "Default": 0, "Maximum": -REACH});
        json!({
            "Input": Value::from_iter(inputs), "Output": Value::from_iter(outputs),
            "Vertices": Value::from_iter(vertices),
            "Normalization": {"Position": extent, "Angle": extent},
        })
    }

    /// Gives the bend of each output, and writes them to `values` for later chains.
    pub(crate) fn step(&mut self, dt: f64, values: &mut [f64]) -> Vec<f64> {
        let [x, y, degrees] = self.inputs.map(|(parameter, weight, reflect)| {
            values[parameter] * REACH * weight / if reflect { 100.0 } else { -100.0 }
        });
        let gravity = DVec2::from(degrees.to_radians().sin_cos());
        let turn = angle(std::mem::replace(&mut self.gravity, gravity), gravity) / 5.0;
        self.positions[0] = skew(dvec2(x, y), -degrees.to_radians());
        for (index, &[mobility, delay, acceleration, radius]) in
            self.settings.iter().enumerate().skip(1)
        {
            let (parent, old, delay) =
                (self.positions[index - 1], self.positions[index], 30.0 * dt * delay);
            let reach = skew(old - parent, turn)
                + self.velocities[index] * delay
                + gravity * acceleration * delay * delay;
            self.positions[index] = parent + reach.normalize() * radius;
            self.velocities[index] = (self.positions[index] - old) * mobility / delay;
        }
        let link = |index: usize| {
            if index == 0 { DVec2::Y } else { self.positions[index] - self.positions[index - 1] }
        };
        let bends: Vec<_> =
            self.outputs.iter().map(|&(_, index)| angle(link(index - 1), link(index))).collect();
        self.write(&bends, values);
        bends
    }

    pub(crate) fn write(&self, bends: &[f64], values: &mut [f64]) {
        for (index, &((parameter, weight, reflect), _)) in self.outputs.iter().enumerate() {
            let target = bends.get(index).unwrap_or(&0.0) * if reflect { -SCALE } else { SCALE };
            values[parameter] += (target.clamp(-1.0, 1.0) - values[parameter]) * weight / 100.0;
        }
    }
}
