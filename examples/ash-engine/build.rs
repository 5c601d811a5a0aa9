//! Compiles the floor's shader.

use std::{env, error::Error, fs, path::Path};

use naga::{
    back::spv,
    valid::{Capabilities, ValidationFlags, Validator},
};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/floor.wgsl");
    let module = naga::front::wgsl::parse_str(&fs::read_to_string("src/floor.wgsl")?)?;
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES).validate(&module)?;
    // The default options turn y down, as Vulkan's ordinary viewport wants it.
    let words = spv::write_vec(&module, &info, &spv::Options::default(), None)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("floor.rs"), format!("{words:?}"))?)
}
