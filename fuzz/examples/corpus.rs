//! `corpus seed FOLDER` writes each target's seeds into a folder of its name.
//! `corpus replay FOLDER` runs each target on all that lies there.

use std::{env, fs, path::Path};

use anyhow::{Result, bail};
use throng_fuzz::TARGETS;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [command, corpus] = &arguments[..] else { bail!("usage: corpus seed|replay FOLDER") };
    for target in TARGETS {
        let folder = Path::new(corpus).join(target.name);
        fs::create_dir_all(&folder)?;
        match command.as_str() {
            "seed" => {
                for (number, seed) in (target.seeds)().iter().enumerate() {
                    fs::write(folder.join(format!("seed-{number}")), seed)?;
                }
            }
            "replay" => {
                for entry in fs::read_dir(folder)? {
                    (target.run)(&fs::read(entry?.path())?);
                }
            }
            other => bail!("{other} is neither seed nor replay"),
        }
    }
    Ok(())
}
