//! The hair, and what is worn in it.

use super::*;
use crate::live2d::{
    art::{hair::*, ornaments},
    looks::Style,
};

const SWING: &[&str] = &["ParamHairBack", "ParamBounce"];

pub(super) fn back(layers: &mut Layers, neck: Parent) {
    let nape = shell(&mut layers.sketch, "Nape", neck, -3.0, 0.0);
    for (side, sign) in SIDES {
        let named = |name: &str| format!("{name}{side}");
        let swing = |v: &[f32], at: Vec2| {
            let outwards = 90.0 * sign * v[0] + 40.0 * v[1];
            vec2(outwards, -0.2 * outwards - 50.0 * v[1]) * slack(at.y, -40.0, 560.0)
        };
        let long = layers.worn(&named("LongRoot"), nape, [0.0, -200.0], &[Style::Long]);
        for (name, x, degrees) in [("Under", 14.0, 1.0), ("Long", 108.0, -1.0)] {
            let place = placed(sign, [x, -200.0], degrees, 1.0);
            layers.add(&named(name), &TAIL, long, place, (SWING, &swing));
        }

        let root = [226.0, -356.0];
        let styles = &[Style::TwinTails, Style::SideTail][..if sign < 0.0 { 2 } else { 1 }];
        let tied = layers.worn(&named("TailRoot"), nape, [sign * root[0], root[1]], styles);
        layers.add(&named("Tail"), &TAIL, tied, on_side(sign, root), (SWING, &swing));
        layers.add(&named("TailShine"), &TAIL_SHINE, tied, on_side(sign, root), STILL);
        let place = placed(sign, [root[0] + 4.0, root[1] - 6.0], 56.0, 1.0);
        layers.add(&named("Scrunchie"), &ornaments::SCRUNCHIE, tied, place, STILL);

        let root = [206.0, -412.0];
        let pinned =
            layers.worn(&named("BunRoot"), nape, [sign * root[0], root[1]], &[Style::Buns]);
        layers.add(&named("Bun"), &BUN, pinned, on_side(sign, root), STILL);

        let root = [158.0, -408.0];
        let perked =
            layers.worn(&named("EarRoot"), nape, [sign * root[0], root[1]], &[Style::CatEars]);
        let twitch = |v: &[f32], at: Vec2| vec2(-20.0 * v[0] * slack(at.y, 20.0, -120.0), 0.0);
        let place = placed(sign, root, 28.0, 1.0);
        layers.add(&named("Ear"), &CAT_EAR, perked, place, (&["ParamBounce"], &twitch));
    }
    let sway = |v: &[f32], at: Vec2| {
        vec2(16.0 * v[0] + 0.04 * v[1] * at.x, -10.0 * v[1]) * slack(at.y, -260.0, 80.0)
    };
    layers.add("BackHair", &BACK, nape, IN_PLACE, (SWING, &sway));
}

/// Gives the shell that the fringe lies on.
pub(super) fn front(layers: &mut Layers, neck: Parent) -> Parent {
    let crown = shell(&mut layers.sketch, "FrontHair", neck, 10.0, 62.0);
    for (side, sign) in SIDES {
        let swing = |v: &[f32], at: Vec2| vec2(26.0 * sign * v[0] * slack(at.y, -220.0, 60.0), 0.0);
        let (name, place) = (format!("SideLock{side}"), on_side(sign, [0.0; 2]));
        layers.add(&name, &SIDE_LOCK, crown, place, (&["ParamHairSide"], &swing));
    }
    let nod = |v: &[f32], at: Vec2| at.perp() * (0.25 * v[0] - 0.3 * v[1]) * (at.length() / 100.0);
    let parameters = ["ParamHairFront", "ParamBounce"];
    layers.add(
        "Cowlick",
        &COWLICK,
        crown,
        placed(1.0, [-6.0, -454.0], 0.0, 0.9),
        (&parameters, &nod),
    );
    let sway = |v: &[f32], at: Vec2| vec2(12.0 * v[0] * slack(at.y, -360.0, -160.0), 0.0);
    layers.add("Fringe", &FRINGE, crown, IN_PLACE, (&["ParamHairFront"], &sway));
    layers.add("Shine", &SHINE, crown, IN_PLACE, STILL);
    crown
}

/// Each has a part of its own, and the pose shows one of them.
pub(super) fn clips(layers: &mut Layers, crown: Parent) {
    for (name, picture) in [("Bow", &ornaments::BOW), ("Flower", &ornaments::FLOWER)] {
        layers.sketch.part(&format!("Part{name}"));
        layers.add(name, picture, crown, placed(1.0, [180.0, -300.0], 24.0, 0.85), STILL);
    }
}
