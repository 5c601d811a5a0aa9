//! Feeds damaged files to the loaders. Whatever loads is spawned and stepped, since the kernels
//! trust the loaders, and its outputs are held to what a renderer relies on.
//!
//! `scripts/fuzz` runs the [`TARGETS`] under libFuzzer. This crate's test runs them on seeded damage.

mod edits;
mod exercise;
mod live2d;
mod others;
mod vrm;

#[allow(dead_code, reason = "this is a link to the command's module, and it uses the rest")]
mod script;

/// Where scripts print their warnings.
mod output {
    pub(crate) fn note(_: impl std::fmt::Display) {}
    pub(crate) fn warn(_: &[throng_core::Warning]) {}
}

#[cfg(test)]
mod tests;

use std::{fs, io, path::Path};

/// A way to feed bytes to the library.
pub struct Target {
    /// Its name for `cargo fuzz run`.
    pub name: &'static str,
    /// Panics if the library does, or breaks a promise. Tells whether the input loaded.
    pub run: fn(&[u8]) -> bool,
    /// Inputs that load.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

const fn target(name: &'static str, run: fn(&[u8]) -> bool, seeds: fn() -> Vec<Vec<u8>>) -> Target {
    Target { name, run, seeds }
}

/// Most take a file. Those that end in `_edits` take a list of edits to a valid one, and so they get
/// past its syntax.
pub const TARGETS: &[Target] = &[
    target("vrm", vrm::model, vrm::model_seeds),
    target("vrm_edits", vrm::edited_model, edits::seeds),
    target("vrma", vrm::clip, vrm::clip_seeds),
    target("vrma_edits", vrm::edited_clip, edits::seeds),
    target("moc3", live2d::moc, || live2d::moc_seeds(b"MOC3")),
    target("moc", live2d::moc, || live2d::moc_seeds(b"moc")),
    target("moc_edits", live2d::edited_moc, edits::seeds),
    target("settings", live2d::settings, || live2d::seeds("model.json")),
    target("motion3", live2d::motion, || live2d::seeds(".motion3.json")),
    target("mtn", live2d::motion, || live2d::seeds(".mtn")),
    target("expression", live2d::expression, || live2d::seeds(".exp")),
    target("physics", |bytes| live2d::companion(&["Physics"], bytes), || live2d::seeds("physics")),
    target("pose", |bytes| live2d::companion(&["Pose"], bytes), || live2d::seeds("pose")),
    target("labels", live2d::labels, || live2d::seeds("labels.")),
    target("companion_edits", live2d::edited_companions, edits::seeds),
    target("image", others::image, others::image_seeds),
    target("wav", others::wav, || vec![throng_fixtures::voice()]),
    target("zip", others::zip, others::zip_seeds),
    target("script", others::script, others::script_seeds),
];

impl Target {
    /// # Panics
    /// If there is none of that name.
    #[must_use]
    pub fn named(name: &str) -> &'static Self {
        TARGETS.iter().find(|target| target.name == name).expect("the target is listed")
    }

    /// Puts its seeds into `folder`, which need not exist.
    ///
    /// # Errors
    /// If they cannot be written.
    pub fn write_seeds(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let mut seeds = (self.seeds)().into_iter().enumerate();
        seeds.try_for_each(|(number, seed)| fs::write(folder.join(format!("seed-{number}")), seed))
    }
}

/// The entry point of a target's program: libFuzzer's, or else one that replays the named files.
///
/// The first writes its seeds into the folder that `THRONG_FUZZ_SEEDS` names, if it is set.
#[macro_export]
macro_rules! target {
    ($name:literal) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(
            init: if let Some(folder) = std::env::var_os("THRONG_FUZZ_SEEDS") {
                $crate::Target::named($name).write_seeds(folder.as_ref()).expect("it is writable");
            },
            |bytes: &[u8]| {
                ($crate::Target::named($name).run)(bytes);
            }
        );

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            for path in std::env::args_os().skip(1) {
                ($crate::Target::named($name).run)(&std::fs::read(path)?);
            }
            Ok(())
        }
    };
}
