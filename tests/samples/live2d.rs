//! The Live2D sample, in both generations.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};
use throng_core::{AvatarId, MemorySource, live2d::*};
use throng_samples::live2d::{SETTINGS, avatar, avatar_cubism2, look};

/// Cubism 4.2, then Cubism 2.
static MODELS: LazyLock<[Model; 2]> = LazyLock::new(|| {
    let mut options = LoadOptions::default();
    options.strict = true;
    [avatar(), avatar_cubism2()].map(|files| {
        let files: MemorySource = files.into_iter().collect();
        Model::from_source(&files, SETTINGS, &options).unwrap()
    })
});

/// One avatar, which moves only as it is told to.
struct Puppet(Crowd, AvatarId);

impl Puppet {
    fn new(model: &Model) -> Self {
        let mut crowd = Crowd::new();
        let id = crowd.spawn(model, Placement::default()).unwrap();
        let mut puppet = Self(crowd, id);
        puppet.control().set_stage_enabled(Stage::Breath, false);
        puppet.control().set_stage_enabled(Stage::Blink, false);
        puppet.run(1);
        puppet
    }

    fn control(&mut self) -> AvatarMut<'_> {
        self.0.avatar_mut(self.1).unwrap()
    }

    fn run(&mut self, frames: usize) -> Avatar<'_> {
        (0..frames).for_each(|_| self.0.update(1.0 / 30.0).unwrap());
        self.0.avatar(self.1).unwrap()
    }

    /// The furthest that any vertex gets from where it is now.
    fn travel(&mut self, frames: usize) -> f32 {
        let start = self.run(0).vertices().to_vec();
        let steps = (0..frames).map(|_| {
            let pairs = self.run(1).vertices().iter().zip(&start);
            pairs.map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).fold(0.0, f32::max)
        });
        steps.fold(0.0, f32::max)
    }
}

#[test]
fn both_generations_load_strictly_and_stand_alike() {
    assert!(MODELS.iter().all(|model| model.warnings().is_empty()));
    let [mut new, mut old] = MODELS.each_ref().map(Puppet::new);
    let (new, old) = (new.run(0), old.run(0));
    assert_eq!(new.order(), old.order());
    for (drawable, appearance) in new.model().drawables().iter().zip(new.drawables()) {
        let [a, b] = [&new, &old].map(|avatar| avatar.drawable_vertices(&*drawable.name).unwrap());
        let mut pairs = a.as_flattened().iter().zip(b.as_flattened());
        let alike = appearance.opacity == 0.0 || pairs.all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(alike, "{}", drawable.name);
    }
}

#[test]
fn meshes_cut_off_no_paint() {
    let texture = image::load_from_memory(MODELS[0].textures()[0].encoded()).unwrap();
    let mut unseen = texture.into_rgba8();
    let size = UVec2::from(unseen.dimensions()).as_vec2();
    for Drawable { uvs, indices, .. } in MODELS[0].drawables() {
        for triangle in indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|i| Vec2::from(uvs[usize::from(triangle[i])]) * size);
            let (min, max) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).ceil().as_uvec2());
            for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
                let at = UVec2::new(x, y).as_vec2() + 0.5;
                let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| (q - p).perp_dot(at - p));
                if sides.iter().all(|&side| side <= 0.01) {
                    unseen[(x, y)][3] = 0;
                }
            }
        }
    }
    assert_eq!(unseen.pixels().filter(|texel| texel[3] > 0).count(), 0);
}

#[test]
fn every_motion_and_expression_moves_something() {
    for model in &*MODELS {
        for name in ["Idle", "Wave", "Walk", "Cheer"] {
            let mut puppet = Puppet::new(model);
            puppet.control().play(model.motion(name, 0).unwrap(), Play::once()).unwrap();
            assert!(puppet.travel(45) > 0.04, "{name}");
        }
        for name in ["smile", "shy", "surprised", "sad", "angry", "wink"] {
            let mut puppet = Puppet::new(model);
            puppet.control().set_expression(model.expression(name).unwrap()).unwrap();
            assert!(puppet.travel(35) > 0.01, "{name}");
        }
    }
}

#[test]
fn no_motion_inherits_a_lifted_leg() {
    let (model, mut puppet) = (&MODELS[0], Puppet::new(&MODELS[0]));
    for (name, frames, lift) in [("Walk", 38, 1.0), ("Idle", 15, 0.0)] {
        let play = Play::looped().with_priority(Priority::Force);
        puppet.control().play(model.motion(name, 0).unwrap(), play).unwrap();
        assert!((puppet.run(frames).parameter("ParamLegL").unwrap() - lift).abs() < 0.1, "{name}");
    }
}

#[test]
fn hair_swings_on_after_the_head_stops_and_then_settles() {
    for (model, turn) in MODELS.iter().zip(["ParamAngleX", "PARAM_ANGLE_X"]) {
        let mut puppet = Puppet::new(model);
        puppet.run(2);
        puppet.control().set_parameter(turn, 30.0).unwrap();
        puppet.run(2);
        assert!(puppet.travel(30) > 0.02, "{turn}");
        puppet.run(300);
        assert!(puppet.travel(30) < 0.005, "{turn}");
    }
}

#[test]
fn hit_areas_cover_the_head_and_the_body() {
    for model in &*MODELS {
        let mut puppet = Puppet::new(model);
        let avatar = puppet.run(0);
        let hits = |point| avatar.hit_areas(point).map(|area| &*area.name).collect::<Vec<_>>();
        assert_eq!(
            [[0.0, 0.1], [0.0, -0.25], [0.45, -0.5]].map(hits),
            [&["Head"][..], &["Body"], &[]]
        );
    }
}

#[test]
fn looks_differ_and_outlast_motions() {
    let model = &MODELS[0];
    let colors_and_opacities = |values: Vec<(&str, f32)>| {
        let mut puppet = Puppet::new(model);
        for &(name, value) in &values {
            puppet.control().set_parameter(name, value).unwrap();
        }
        puppet.control().play(model.motion("Walk", 0).unwrap(), Play::once()).unwrap();
        let avatar = puppet.run(10);
        assert!(values.iter().all(|&(name, value)| avatar.parameter(name).unwrap() == value));
        avatar.drawables().iter().map(|each| (each.multiply, each.opacity)).collect::<Vec<_>>()
    };
    let looks: Vec<_> = (0..24).map(|number| colors_and_opacities(look(number))).collect();
    assert_eq!(looks[0], colors_and_opacities(Vec::new()));
    assert!(looks.iter().enumerate().all(|(number, look)| !looks[..number].contains(look)));
}
