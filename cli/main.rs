//! The `throng` command: an ordinary host of the libraries.

mod bench;
mod demo;
mod draw;
mod family;
mod field;
mod inspect;
mod live2d;
mod output;
mod script;
mod vrm;
mod workload;

use std::{env, num::NonZeroUsize, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};
use throng_core::SimdLevel;

use crate::{family::RootOption, script::Script};

/// Animates and draws crowds of VRM and Live2D avatars.
#[derive(Parser)]
#[command(
    version,
    after_help = "THRONG_SIMD picks a lower instruction set than the CPU's best, such as sse2."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Animate a crowd, draw it into a picture, and print its speed
    Demo(demo::Options),
    /// Run a script and print the recorded frames as JSON
    Bake(ScriptOptions),
    /// Run a script and draw its last frame
    Render {
        #[command(flatten)]
        script: ScriptOptions,
        /// The picture to write
        #[arg(long, value_name = "FILE.png")]
        out: PathBuf,
    },
    /// Print what a model holds, its licence, its repairs and its cost
    Inspect(inspect::Options),
    /// Time a crowd
    Bench(bench::Options),
}

#[derive(Args)]
struct ScriptOptions {
    /// The script, a JSON file
    script: PathBuf,
    /// Run the avatar amid others of its model, N in all, which are neither printed nor drawn
    #[arg(long, value_name = "N", default_value = "1")]
    crowd: NonZeroUsize,
    #[command(flatten)]
    root: RootOption,
}

fn main() -> ExitCode {
    match run(Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("throng: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    let simd = simd_level()?;
    match command {
        Command::Demo(options) => demo::run(&options, simd),
        Command::Bench(options) => bench::run(&options, simd),
        Command::Inspect(options) => inspect::run(&options),
        Command::Bake(options) => {
            let script = Script::open(&options.script, options.root.get())?;
            let mut performer = script.performer(options.crowd.get(), simd)?;
            output::print_json(&script.trace(&mut *performer)?)
        }
        Command::Render { script: options, out } => {
            let script = Script::open(&options.script, options.root.get())?;
            let mut performer = script.performer(options.crowd.get(), simd)?;
            script.perform(&mut *performer, |_, _| Ok(()))?;
            output::save_picture(&out, &draw::script_view(&script, performer.crowd())?)
        }
    }
}

fn simd_level() -> Result<SimdLevel> {
    match env::var_os("THRONG_SIMD").filter(|name| !name.is_empty()) {
        Some(name) => name.to_string_lossy().parse().context("THRONG_SIMD"),
        None => Ok(SimdLevel::default()),
    }
}
