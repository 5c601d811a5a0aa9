//! `corpus FOLDER` runs each target on its seeds, and on all that lies in the folder of its name there.

use std::{env, fs, path::Path};

use anyhow::{Context, Result};
use throng_fuzz::TARGETS;

fn main() -> Result<()> {
    let corpus = env::args_os().nth(1).context("usage: corpus FOLDER")?;
    for target in TARGETS {
        let folder = Path::new(&corpus).join(target.name);
        target.write_seeds(&folder)?;
        for entry in fs::read_dir(folder)? {
            (target.run)(&fs::read(entry?.path())?);
        }
    }
    Ok(())
}
