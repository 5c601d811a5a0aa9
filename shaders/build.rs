//! Joins the WGSL files, and compiles every entry point to a SPIR-V module of its own.

use std::{env, fmt::Write, fs, path::Path};

use naga::{
    Module, TypeInner,
    back::spv,
    compact::{KeepUnused, compact},
    valid::{Capabilities, ValidationFlags, Validator},
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Shader {
    name: &'static str,
    preamble: &'static str,
    files: &'static [&'static str],
    capabilities: Capabilities,
    /// Structs that have a Rust twin of the same name, whose layout the compiler then checks.
    shared_structs: &'static [&'static str],
}

const SHADERS: [Shader; 2] = [
    Shader {
        name: "mtoon",
        preamble: "",
        files: &[
            "color",
            "mtoon/bindings",
            "mtoon/vertex",
            "mtoon/surface",
            "mtoon/lighting",
            "mtoon/fragment",
        ],
        // No more than every WebGPU device has.
        capabilities: Capabilities::empty(),
        shared_structs: &["View", "ViewLight", "Material", "TextureTransform"],
    },
    Shader {
        name: "live2d",
        preamble: "enable dual_source_blending;\n",
        files: &[
            "color",
            "live2d/draw",
            "live2d/dual_source",
            "live2d/blend_modes",
            "live2d/overlay",
        ],
        capabilities: Capabilities::DUAL_SOURCE_BLENDING,
        shared_structs: &[],
    },
];

fn main() {
    println!("cargo::rerun-if-changed=wgsl");
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    for shader in &SHADERS {
        shader.build(Path::new(&out)).unwrap_or_else(|error| panic!("{}: {error}", shader.name));
    }
}

impl Shader {
    fn build(&self, out: &Path) -> Result<()> {
        let mut wgsl = self.preamble.to_owned();
        for file in self.files {
            wgsl += &fs::read_to_string(format!("wgsl/{file}.wgsl"))?;
            wgsl += "\n";
        }
        // naga has no specialization constants. A variable keeps the value whole for `expose`.
        let source = wgsl.replace("\noverride ", "\nvar<private> ");
        let module =
            naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source))?;

        let mut rust = self.layout_checks(&module)?;
        for entry in &module.entry_points {
            let (name, words) = (&entry.name, expose(self.spirv(&module, &entry.name, &source)?));
            writeln!(rust, "/// The entry point `{name}`.")?;
            let value = format!("crate::Spirv {{ entry_point: c{name:?}, words: &{words:?} }}");
            writeln!(rust, "pub static {}: crate::Spirv = {value};", name.to_uppercase())?;
        }
        fs::write(out.join(format!("{}.wgsl", self.name)), wgsl)?;
        Ok(fs::write(out.join(format!("{}.rs", self.name)), rust)?)
    }

    /// The module holds only what the entry point uses, so it asks for no feature of another's.
    fn spirv(&self, module: &Module, entry_point: &str, wgsl: &str) -> Result<Vec<u32>> {
        let validate = |module: &Module| {
            let mut validator = Validator::new(ValidationFlags::all(), self.capabilities);
            validator.validate(module).map_err(|error| error.emit_to_string(wgsl))
        };
        let mut module = module.clone();
        module.entry_points.retain(|entry| entry.name == entry_point);
        validate(&module)?;
        compact(&mut module, KeepUnused::No);
        let options = spv::Options {
            lang_version: (1, 3),
            // The viewport flips y, so the code must not.
            flags: spv::WriterFlags::empty(),
            force_loop_bounding: false,
            ..Default::default()
        };
        Ok(spv::write_vec(&module, &validate(&module)?, &options, None)?)
    }

    fn layout_checks(&self, module: &Module) -> Result<String> {
        let mut rust = String::new();
        for &name in self.shared_structs {
            let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
            let Some(TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) else {
                return Err(format!("the WGSL has no struct {name}").into());
            };
            writeln!(rust, "const _: () = assert!(size_of::<super::{name}>() == {span});")?;
            for member in members {
                let (field, offset) = (member.name.as_deref().unwrap_or_default(), member.offset);
                let actual = format!("std::mem::offset_of!(super::{name}, {field})");
                writeln!(rust, "const _: () = assert!({actual} == {offset});")?;
            }
        }
        Ok(rust)
    }
}

/// Turns the default of the WGSL's `override`, if the module has it, into specialization constant 0.
fn expose(mut words: Vec<u32>) -> Vec<u32> {
    /// No other constant of the shaders has this value.
    const DEFAULT: u32 = 0x0fff_ffff;
    const HEADER_WORDS: usize = 5;
    const SPEC_ID: u32 = 1;
    let [constant, spec_constant, decorate] = [43, 50, 71];
    let four_words = |opcode: u32| 4 << 16 | opcode;

    let next = |&at: &usize| Some(at + (words[at] >> 16) as usize).filter(|&at| at < words.len());
    let starts: Vec<_> = std::iter::successors(Some(HEADER_WORDS), next).collect();
    let decorations = starts.iter().find(|&&at| words[at] & 0xffff == decorate);
    let default =
        starts.iter().find(|&&at| words[at] == four_words(constant) && words[at + 3] == DEFAULT);
    if let (Some(&decorations), Some(&default)) = (decorations, default) {
        words[default] = four_words(spec_constant);
        let decoration = [four_words(decorate), words[default + 2], SPEC_ID, 0];
        words.splice(decorations..decorations, decoration);
    }
    words
}
