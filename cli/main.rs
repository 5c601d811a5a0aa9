//! The `throng` command: an ordinary host of the libraries.

mod bake;
mod bench;
mod demo;
mod draw;
mod input;
mod inspect;
mod output;
mod render;
mod scene;
mod script;
mod view;

use std::{env, process::ExitCode};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use throng_core::SimdLevel;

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
    /// Show a crowd in a window
    View(view::Options),
    /// Animate a crowd, draw it into a picture or a movie, and print its speed
    Demo(demo::Options),
    /// Run a script and print the recorded frames as JSON
    Bake(bake::Options),
    /// Run a script and draw its last frame, or all as a movie
    Render(render::Options),
    /// Print what a model holds, its licence, its repairs and its cost
    Inspect(inspect::Options),
    /// Time a crowd
    Bench(bench::Options),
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
        Command::View(options) => view::run(&options, simd),
        Command::Demo(options) => demo::run(&options, simd),
        Command::Bench(options) => bench::run(&options, simd),
        Command::Inspect(options) => inspect::run(&options),
        Command::Bake(options) => bake::run(&options, simd),
        Command::Render(options) => render::run(&options, simd),
    }
}

fn simd_level() -> Result<SimdLevel> {
    match env::var_os("THRONG_SIMD").filter(|name| !name.is_empty()) {
        Some(name) => name.to_string_lossy().parse().context("THRONG_SIMD"),
        None => Ok(SimdLevel::default()),
    }
}
