//! `throng bake`.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::Result;
use clap::Args;
use throng_core::SimdLevel;

use crate::{
    input::RootOption,
    output::{self, Progress},
    script::Script,
};

#[derive(Args)]
#[group(id = "run")]
pub(crate) struct Options {
    /// The script, a JSON file
    script: PathBuf,
    /// Run the avatar amid others of its model, N in all, which are neither printed nor drawn
    #[arg(long, value_name = "N", default_value = "1")]
    pub(crate) crowd: NonZeroUsize,
    #[command(flatten)]
    root: RootOption,
}

impl Options {
    pub(crate) fn open(&self) -> Result<Script> {
        Script::open(&self.script, self.root.get())
    }
}

pub(crate) fn run(options: &Options, simd: SimdLevel) -> Result<()> {
    let script = options.open()?;
    let mut performer = script.performer(options.crowd.get(), simd)?;
    let progress = Progress::new("running", script.frames as usize);
    let trace = script.trace(&mut *performer, move || progress.advance())?;
    output::print_json(&trace)
}
