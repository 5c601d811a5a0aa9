//! The committed header is what the source gives. With `THRONG_UPDATE_HEADER` set, it is made so.

use std::{env, fs, path::Path};

/// The types by which the Rust side knows the host's promises. To C they are plain pointers.
const WRAPPERS: [&str; 6] = ["Text", "Context", "Size", "In_", "Out_", "Fill_"];

fn generate(folder: &Path) -> String {
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    without_wrappers(str::from_utf8(&header).unwrap())
}

/// Drops the wrappers' typedefs, and puts what they stood for where they were used.
fn without_wrappers(header: &str) -> String {
    let (typedefs, kept): (Vec<_>, Vec<_>) =
        header.split("\n\n").partition(|it| wrapper(it).is_some());
    let mut header = kept.join("\n\n");
    for (name, meaning) in typedefs.into_iter().filter_map(wrapper) {
        for before in ["(", ", ", "  "] {
            header = header.replace(&format!("{before}{name} "), &format!("{before}{meaning}"));
        }
    }
    // Every struct has a typedef of its own name.
    ["(", ", ", "  ", "const "]
        .iter()
        .fold(header, |header, before| header.replace(&format!("{before}struct "), before))
}

/// The name and the meaning, if the paragraph is the typedef of a wrapper.
fn wrapper(paragraph: &str) -> Option<(&str, &str)> {
    let typedef = paragraph.lines().last()?.strip_prefix("typedef ")?.strip_suffix(';')?;
    let (meaning, name) = typedef.split_at(typedef.rfind([' ', '*'])? + 1);
    WRAPPERS.iter().any(|wrapper| name.starts_with(wrapper)).then_some((name, meaning))
}

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (header, path) = (generate(folder), folder.join("include/throng.h"));
    if env::var_os("THRONG_UPDATE_HEADER").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == header, "run scripts/test-c --update-header");

    let functions = header.split("\n\n").filter(|it| it.contains("throng_") && it.ends_with(");"));
    let (with_rule, without): (Vec<_>, Vec<_>) =
        functions.filter(|it| !it.contains("typedef")).partition(|it| it.contains("// Threads: "));
    assert!(!with_rule.is_empty() && without.is_empty(), "these lack a thread rule: {without:#?}");

    let version = env!("CARGO_PKG_VERSION")
        .split('.')
        .fold(0, |sum, part| 1000 * sum + part.parse::<u32>().unwrap());
    assert!(header.contains(&format!("#define THRONG_VERSION {version}\n")));
}
