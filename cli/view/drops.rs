//! Brings dropped files into the scene, one after the other, while frames go on.

use std::{
    collections::VecDeque,
    mem, panic,
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

use anyhow::{Context, Result};
use throng_core::{Family, Root};

use super::gpu::{Painter, Screen};
use crate::{
    input::{ModelName, short_name},
    scene::{Actor, Animation, Model, Scene},
};

pub(super) struct Drops {
    root: Root,
    waiting: VecDeque<PathBuf>,
    stage: Stage,
}

enum Stage {
    Idle,
    Loading(PathBuf, JoinHandle<Result<Loaded>>),
    /// The old crowd stays until the device has all of the new model.
    Uploading(Actor, JoinHandle<Result<Painter>>),
}

enum Loaded {
    Actor(Actor),
    Animations(Vec<Animation>),
}

pub(super) enum Step {
    Began(String),
    Recast(String),
    Taught(String),
}

impl Drops {
    pub(super) fn new(root: Root) -> Self {
        Self { root, waiting: VecDeque::new(), stage: Stage::Idle }
    }

    pub(super) fn add(&mut self, path: PathBuf) {
        self.waiting.push_back(path);
    }

    /// Takes the next step if it is due, and never waits. An error ends only that file.
    pub(super) fn advance(
        &mut self,
        scene: &mut Scene,
        screen: &mut Screen,
    ) -> Result<Option<Step>> {
        match mem::replace(&mut self.stage, Stage::Idle) {
            Stage::Idle => {
                let Some(path) = self.waiting.pop_front() else { return Ok(None) };
                let models: Vec<_> = scene.cast().iter().map(|actor| actor.model.clone()).collect();
                let (name, root, own_path) = (short_name(&path), self.root.clone(), path.clone());
                let thread =
                    thread::Builder::new().spawn(move || load(&own_path, &root, &models))?;
                self.stage = Stage::Loading(path, thread);
                return Ok(Some(Step::Began(name)));
            }
            Stage::Loading(path, thread) if thread.is_finished() => match outcome(thread)? {
                Loaded::Animations(all) => {
                    all.into_iter().try_for_each(|animation| scene.teach(animation))?;
                    return Ok(Some(Step::Taught(short_name(&path))));
                }
                Loaded::Actor(actor) => {
                    let staying = scene.cast().iter().filter(|old| stays(old, &actor.name));
                    let models: Vec<_> =
                        staying.chain([&actor]).map(|actor| actor.model.clone()).collect();
                    let workshop = screen.workshop.clone();
                    let upload = move || {
                        workshop
                            .stocked_painter(&models)
                            .with_context(|| path.display().to_string())
                    };
                    self.stage = Stage::Uploading(actor, thread::Builder::new().spawn(upload)?);
                }
            },
            Stage::Uploading(actor, thread) if thread.is_finished() => {
                screen.set_painter(outcome(thread)?);
                let name = actor.name.clone();
                scene.recast(actor, |old| stays(old, &name))?;
                return Ok(Some(Step::Recast(name.to_string())));
            }
            busy => self.stage = busy,
        }
        Ok(None)
    }
}

impl Drop for Drops {
    fn drop(&mut self) {
        // A driver may crash if the process ends while a thread is inside it.
        if let Stage::Uploading(_, thread) = mem::replace(&mut self.stage, Stage::Idle) {
            let _ = thread.join();
        }
    }
}

fn outcome<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// The samples only hold the stage, and a file that comes again has been edited.
fn stays(old: &Actor, new: &ModelName) -> bool {
    old.name.path().is_some_and(|path| Some(path) != new.path())
}

fn load(path: &Path, root: &Root, models: &[Model]) -> Result<Loaded> {
    let animations = |family| Animation::open(path, family, models, root).map(Loaded::Animations);
    let name = short_name(path).to_lowercase();
    root.check(path)?;
    if name.ends_with(".vrma") {
        return animations(Family::Vrm);
    }
    if name.ends_with(".motion3.json") || name.ends_with(".mtn") {
        return animations(Family::Live2d);
    }
    match Actor::load(ModelName::File(path.to_owned(), root.clone())) {
        // A Mixamo clip is a glTF that loads as a model too, though with nothing to draw.
        Ok(actor) if matches!(&actor.model, Model::Vrm(model) if model.geometry().parts().is_empty()) => {
            animations(Family::Vrm)
        }
        Ok(actor) => Ok(Loaded::Actor(actor)),
        // It may be an animation under another name, or in a folder or a zip.
        Err(error) => {
            animations(Family::Vrm).or_else(|_| animations(Family::Live2d)).or(Err(error))
        }
    }
}
