//! Holds every Cubism 5.3 blend mode, on meshes and on groups, to a plain twin of its formula.

use glam::{Vec3, vec3};
use throng_vulkan::{Content, headless::Output};

use crate::{models::*, stage::*};

fn separable(mode: u8, s: f32, d: f32) -> f32 {
    let light = |dark: bool| if dark { 2.0 * s * d } else { 1.0 - 2.0 * (1.0 - s) * (1.0 - d) };
    match mode {
        3 => (s + d).min(1.0),
        4 => s + d,
        5 => s.min(d),
        6 => s * d,
        7 => 1.0 - ((1.0 - d) / s).min(1.0),
        8 => (s + d - 1.0).max(0.0),
        9 => s.max(d),
        10 => s + d - s * d,
        11 => (d / (1.0 - s)).min(1.0),
        12 => light(d < 0.5),
        13 if s <= 0.5 => d - (1.0 - 2.0 * s) * d * (1.0 - d),
        13 if d <= 0.25 => d + (2.0 * s - 1.0) * (((16.0 * d - 12.0) * d + 4.0) * d - d),
        13 => d + (2.0 * s - 1.0) * (d.sqrt() - d),
        14 => light(s < 0.5),
        15 => (2.0 * s + d - 1.0).clamp(0.0, 1.0),
        _ => s,
    }
}

fn with_luminosity_of(color: Vec3, other: Vec3) -> Vec3 {
    let weights = vec3(0.3, 0.59, 0.11);
    let grey = other.dot(weights);
    let mut color = color + grey - color.dot(weights);
    if color.min_element() < 0.0 {
        color = grey + (color - grey) * grey / (grey - color.min_element());
    }
    if color.max_element() > 1.0 {
        color = grey + (color - grey) * (1.0 - grey) / (color.max_element() - grey);
    }
    color
}

/// The premultiplied result of straight colours.
fn blend([color_mode, alpha_mode]: [u8; 2], (s, a): (Vec3, f32), (d, b): (Vec3, f32)) -> [f32; 4] {
    let spread = |color: Vec3| color.max_element() - color.min_element();
    let mixed = match color_mode {
        16 => with_luminosity_of((s - s.min_element()) * spread(d) / spread(s), d),
        17 => with_luminosity_of(s, d),
        _ => {
            Vec3::from_array([0, 1, 2].map(|channel| separable(color_mode, s[channel], d[channel])))
        }
    };
    let [both, source, destination] = match alpha_mode {
        0 => [a * b, a * (1.0 - b), b * (1.0 - a)],
        1 => [a * b, 0.0, b * (1.0 - a)],
        2 => [0.0, 0.0, b * (1.0 - a)],
        3 => [a.min(b), (a - b).max(0.0), (b - a).max(0.0)],
        _ => [(a + b - 1.0).max(0.0), a.min(1.0 - b), b.min(1.0 - a)],
    };
    (mixed * both + s * source + d * destination).extend(both + source + destination).into()
}

#[test]
fn every_pair_of_modes_follows_its_formula() {
    let modes: Vec<_> = [0]
        .into_iter()
        .chain(3..18)
        .flat_map(|color| (0..5).map(move |alpha| [color, alpha]))
        .collect();
    let (first, second) = ((vec3(0.8, 0.3, 0.6), 0.6), (vec3(0.2, 0.7, 0.45), 0.8));
    let mut stage = Stage::new([2 * modes.len() as u32; 2], Output::Unorm);
    stage.background = CLEAR;
    for (in_group, source, destination) in [(false, first, second), (true, second, first)] {
        let mut collage = Collage::default();
        collage.band([0.0, 1.0], destination.0.into(), destination.1);
        let share = |columns: f32| columns / modes.len() as f32;
        for (column, &[color, alpha]) in (0u8..).map(f32::from).zip(&modes) {
            let group = in_group.then(|| collage.group(None, 1.0, blended(color, alpha))).flatten();
            let mesh =
                collage.band([share(column), share(column + 1.0)], source.0.into(), source.1);
            mesh.object.part = group;
            mesh.compositing = if in_group { blended(0, 0) } else { blended(color, alpha) };
        }
        let picture = stage.draw(&[Content::Live2d(&collage.crowd())], stage.flat(1.0));
        for (column, &mode) in (0u8..).map(f32::from).zip(&modes) {
            let what = format!("{mode:?}, in a group: {in_group}");
            assert_stored(
                picture.at(share(column + 0.5), 0.5),
                blend(mode, source, destination),
                &what,
            );
        }
    }
}
