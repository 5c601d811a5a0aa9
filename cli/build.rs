//! Compiles the shader of the viewer's overlay.

use std::{env, error::Error, fs, path::Path};

use naga::{back::spv, front::wgsl, valid};

const SHADER: &str = "cli/view/gpu/overlay.wgsl";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SHADER}");
    let module = wgsl::parse_str(&fs::read_to_string(SHADER)?)?;
    let mut validator =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::IMMEDIATES);
    let words = spv::write_vec(&module, &validator.validate(&module)?, &Default::default(), None)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("overlay.rs"), format!("{words:?}"))?)
}
