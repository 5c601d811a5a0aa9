//! Short ways to make a model and one avatar of it.

use serde_json::{Value, json};
use throng_core::{
    AvatarId, LoadError, MemorySource, SimdLevel,
    live2d::{Avatar, AvatarMut, Crowd, EventKind, LoadOptions, Model, Motion, Placement, Stage},
};
use throng_fixtures::live2d::{Design, Files, SETTINGS, avatar, avatar_cubism2, package};

/// Exact in binary, so that clocks land on whole frames.
pub(crate) const DT: f32 = 1.0 / 64.0;

pub(crate) fn load_with(files: Files, options: &LoadOptions) -> Result<Model, LoadError> {
    Model::from_source(&files.into_iter().collect::<MemorySource>(), SETTINGS, options)
}

pub(crate) fn load(files: Files) -> Model {
    load_with(files, &LoadOptions::default()).unwrap()
}

pub(crate) fn model_of(design: &Design) -> Model {
    load(package(design.moc3(6)))
}

pub(crate) fn sample() -> Model {
    load(avatar())
}

pub(crate) fn both_samples() -> [Model; 2] {
    [sample(), load(avatar_cubism2())]
}

pub(crate) fn file<'a>(files: &'a mut Files, path: &str) -> &'a mut Vec<u8> {
    &mut files.iter_mut().find(|file| file.0 == path).unwrap().1
}

pub(crate) fn edit_json(files: &mut Files, path: &str, edit: impl FnOnce(&mut Value)) {
    let mut json = serde_json::from_slice(file(files, path)).unwrap();
    edit(&mut json);
    *file(files, path) = json.to_string().into_bytes();
}

/// A motion of one second that does not fade, from its targets, ids and segments.
pub(crate) fn motion(model: &Model, curves: &[(&str, &str, Value)]) -> Motion {
    let curves = curves
        .iter()
        .map(|(target, id, segments)| json!({"Target": target, "Id": id, "Segments": segments}));
    let meta = json!({"Duration": 1, "Fps": 32, "FadeInTime": 0, "FadeOutTime": 0});
    let json = json!({"Meta": meta, "Curves": curves.collect::<Vec<_>>()});
    model.motion_from_bytes("test", json.to_string().as_bytes()).unwrap()
}

pub(crate) fn bits(avatar: Avatar) -> Vec<u8> {
    use bytemuck::{bytes_of, cast_slice};
    let (drawables, offscreens) = (cast_slice(avatar.drawables()), cast_slice(avatar.offscreens()));
    let (parameters, vertices) = (cast_slice(avatar.parameters()), cast_slice(avatar.vertices()));
    [
        parameters,
        vertices,
        drawables,
        offscreens,
        cast_slice(avatar.order()),
        bytes_of(&avatar.instance().bounds),
    ]
    .concat()
}

#[track_caller]
pub(crate) fn assert_near(found: &[f32], expected: &[f32], tolerance: f32) {
    let near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

/// One avatar that neither blinks nor breathes.
pub(crate) struct Solo {
    pub(crate) crowd: Crowd,
    pub(crate) id: AvatarId,
}

impl Solo {
    pub(crate) fn new(model: &Model) -> Self {
        Self::at_level(model, SimdLevel::default())
    }

    pub(crate) fn at_level(model: &Model, level: SimdLevel) -> Self {
        let mut crowd = Crowd::with_simd(level);
        let id = crowd.spawn(model, Placement::IDENTITY).unwrap();
        let mut solo = Self { crowd, id };
        solo.control().set_stage_enabled(Stage::Blink, false);
        solo.control().set_stage_enabled(Stage::Breath, false);
        solo
    }

    pub(crate) fn read(&self) -> Avatar<'_> {
        self.crowd.avatar(self.id).unwrap()
    }

    pub(crate) fn control(&mut self) -> AvatarMut<'_> {
        self.crowd.avatar_mut(self.id).unwrap()
    }

    pub(crate) fn run(&mut self, frames: usize) -> &mut Self {
        (0..frames).for_each(|_| self.crowd.update(DT).unwrap());
        self
    }

    /// Sets a parameter and runs a frame.
    pub(crate) fn with(&mut self, parameter: &str, value: f32) -> &mut Self {
        self.control().set_parameter(parameter, value).unwrap();
        self.run(1)
    }

    pub(crate) fn value(&self, parameter: &str) -> f32 {
        self.read().parameter(parameter).unwrap()
    }

    pub(crate) fn vertices(&self, drawable: &str) -> &[f32] {
        self.read().drawable_vertices(drawable).unwrap().as_flattened()
    }

    pub(crate) fn events(&mut self) -> Vec<EventKind> {
        self.crowd.drain_events().map(|event| event.kind).collect()
    }
}
