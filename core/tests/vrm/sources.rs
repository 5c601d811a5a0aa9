//! A model loads alike from a file, a folder, a zip or bytes, and reads nothing outside its root.

use std::{fs, path::Path};

use serde_json::json;
use tempfile::TempDir;
use throng_core::{
    Family, Fault, Limits, MemorySource, Root, Source, Zip,
    vrm::{Clip, LoadOptions, Model},
};
use throng_fixtures::{vrm::walk, zip, zip_with_unicode_paths};

use crate::{
    loading::{chunks, triangle},
    support::{load, strict},
};

/// A JSON glTF whose buffer is at `uri`, and that buffer.
fn split(uri: &str) -> (Vec<u8>, Vec<u8>) {
    let bytes = triangle().bytes();
    let (mut json, binary) = chunks(&bytes);
    json["buffers"][0]["uri"] = json!(uri);
    (json.to_string().into_bytes(), binary.into())
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

#[test]
fn every_way_to_open_a_model_gives_the_same() {
    let (gltf, binary) = split("data/%E9%A1%94%201.bin");
    let files = [
        ("pack/hero.gltf", gltf),
        ("pack/data/顔 1.bin", binary),
        ("pack/walk.vrma", walk()),
        ("__MACOSX/pack/._hero.gltf", b"junk".into()),
    ];
    let (desk, zipped) = (TempDir::new().unwrap(), zip(files.clone()));
    files.iter().for_each(|(path, bytes)| write(&desk.path().join("loose").join(path), bytes));
    write(&desk.path().join("pack.zip"), &zipped);

    let paths =
        ["loose/pack/hero.gltf", "loose", "pack.zip", "pack.zip/pack", "pack.zip/pack/hero.gltf"];
    let paths = paths.map(|path| desk.path().join(path));
    let source = MemorySource::from_iter(files);
    let others =
        [Model::from_bytes("zip", &zipped, &strict()), Model::from_source(&source, "", &strict())];
    for model in paths.iter().map(|path| Model::open_with(path, &strict())).chain(others) {
        assert_eq!(model.unwrap().geometry().vertices(), load(&triangle()).geometry().vertices());
    }
    for path in &paths {
        assert_eq!(Family::of(path, &Root::default(), &Limits::default()).unwrap(), Family::Vrm);
    }
    assert_eq!(Clip::open(&paths[2]).unwrap().name(), "walk");
}

#[test]
fn a_vrm_wins_over_props_and_several_are_listed() {
    let open = |names: &[&str]| {
        let zipped = zip(names.iter().map(|name| (name, triangle().bytes())));
        Model::from_bytes("pack.zip", &zipped, &strict()).map(|model| format!("{model:?}"))
    };
    assert_eq!(open(&["prop.glb", "a/HERO.VRM"]).unwrap(), r#"Model("pack.zip/a/HERO.VRM")"#);
    let several = open(&["b.vrm", "a/a.vrm"]).unwrap_err();
    assert!(matches!(several.fault(), Fault::Several(paths) if paths == &["a/a.vrm", "b.vrm"]));
    assert!(
        open(&["notes.txt", "../up.vrm"])
            .unwrap_err()
            .to_string()
            .starts_with("pack.zip: not a folder or zip with")
    );
}

#[test]
fn a_buffer_is_found_however_it_is_spelt() {
    for (uri, path, warnings) in [
        ("Data\\Body.BIN", "data/body.bin", 1),
        ("100%25.bin", "100%25.bin", 0),
        ("50% #1.bin", "50% #1.bin", 0),
        ("ボディ.bin", "ホ\u{3099}テ\u{3099}ィ.bin", 0),
    ] {
        let (gltf, binary) = split(uri);
        let source =
            MemorySource::from_iter([("in/a.gltf".into(), gltf), (format!("in/{path}"), binary)]);
        let model = Model::from_source(&source, "in/a.gltf", &LoadOptions::default()).unwrap();
        assert_eq!(model.warnings().len(), warnings, "{uri}");
    }
}

#[test]
fn a_reference_leaves_the_folder_only_within_a_wider_root() {
    let desk = TempDir::new().unwrap();
    let (model, secret) = (desk.path().join("uploads/hero/a.gltf"), desk.path().join("secret.bin"));
    write(&secret, split("").1);
    write(&model, "");
    let mut uris = vec!["../../secret.bin", "x/../../..%2Fsecret.bin", secret.to_str().unwrap()];
    #[cfg(unix)]
    for (target, link, uri) in
        [(&*secret, "link.bin", "link.bin"), (desk.path(), "door", "door/secret.bin")]
    {
        std::os::unix::fs::symlink(target, model.with_file_name(link)).unwrap();
        uris.push(uri);
    }
    let open = |uri: &str, root: Root| {
        write(&model, split(uri).0);
        let mut options = strict();
        options.root = root;
        Model::open_with(&model, &options).map(drop).map_err(|error| error.to_string())
    };
    for uri in uris {
        for root in [Root::ModelFolder, Root::At(desk.path().join("uploads"))] {
            let refusal = open(uri, root).unwrap_err();
            assert!(
                refusal.contains("outside the root") && refusal.contains("LoadOptions::root"),
                "{refusal}"
            );
        }
        assert_eq!(
            [open(uri, Root::At(desk.path().into())), open(uri, Root::Anywhere)],
            [Ok(()), Ok(())]
        );
    }
    let absent = open("../../absent.bin", Root::ModelFolder).unwrap_err();
    assert_eq!(
        absent.replace("absent", "secret"),
        open("../../secret.bin", Root::ModelFolder).unwrap_err()
    );
    for uri in ["file:///a.bin", "https://host.invalid/a.bin"] {
        assert!(open(uri, Root::Anywhere).unwrap_err().ends_with("nothing is fetched"));
    }
}

#[test]
fn a_reference_never_leaves_a_zip() {
    for (uri, entry) in
        [("../a.bin", "../a.bin"), ("/a.bin", "/a.bin"), ("C%3A%5Ca.bin", "C:/a.bin")]
    {
        let (gltf, binary) = split(uri);
        let zipped = zip([("a.gltf", gltf), (entry, binary)]);
        let error = Model::from_bytes("pack.zip", &zipped, &strict()).unwrap_err().to_string();
        assert!(error.ends_with("it leads outside the files that were handed over"), "{error}");
    }
}

#[test]
fn what_is_wrong_with_a_zip_is_named() {
    let whole = zip([("a.vrm", triangle().bytes())]);
    let record = whole.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    let error =
        |bytes: &[u8]| Model::from_bytes("pack.zip", bytes, &strict()).unwrap_err().to_string();
    assert!(error(&whole[..whole.len() / 2]).starts_with("pack.zip: not a whole zip"));
    for (offset, patch, cause) in [
        (8, &[1][..], "password"),
        (10, &[14], "compression"),
        (16, &[1, 2, 3], "checksum"),
        (24, &[9, 0, 0, 0], "size"),
        (40, &[0xff, 0xa1], "link"),
    ] {
        let mut bytes = whole.clone();
        bytes[record + 5] = 3;
        bytes[record + offset..][..patch.len()].copy_from_slice(patch);
        let error = error(&bytes);
        assert!(error.starts_with("pack.zip/a.vrm: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_failed_load_leaves_a_crowd_as_it_was() {
    let [mut disturbed, mut calm] =
        [(); 2].map(|()| crate::support::Solo::new(&crate::support::sample()));
    let bytes = throng_fixtures::vrm::avatar();
    for length in [0, 100, bytes.len() - 100] {
        [&mut disturbed, &mut calm].into_iter().for_each(|solo| solo.run(2, 0.1));
        assert!(Model::from_bytes("cut.vrm", &bytes[..length], &strict()).is_err());
        let mut document = disturbed.get().model().document().clone();
        document.nodes.clear();
        assert!(Model::from_document(document, &strict()).is_err());
    }
    assert_eq!(crate::support::bits(&disturbed.get()), crate::support::bits(&calm.get()));
}

#[test]
fn a_zip_entry_cannot_hide_behind_endless_empty_blocks() {
    let whole = zip([("a.vrm", b"")]);
    let position = |magic: &[u8]| whole.windows(4).position(|found| found == magic).unwrap();
    let (record, end, data) =
        (position(b"PK\x01\x02"), position(b"PK\x05\x06"), 30 + "a.vrm".len());
    let error = |count: usize| {
        // Five bytes hold four blocks.
        let (blocks, mut bytes) = ([2, 8, 32, 128, 0].repeat(count), whole.clone());
        for size_or_offset in [record + 20, end + 16] {
            let field = bytes[size_or_offset..].first_chunk_mut().unwrap();
            *field = (u32::from_le_bytes(*field) + blocks.len() as u32).to_le_bytes();
        }
        bytes.splice(data..data, blocks);
        Model::from_bytes("pack.zip", &bytes, &strict()).unwrap_err().to_string()
    };
    assert_eq!(error(10), "pack.zip/a.vrm: not a VRM or glTF file");
    assert_eq!(error(100_000), "pack.zip/a.vrm: its compressed data is damaged");
}

#[test]
fn a_zips_unicode_path_counts_unless_it_is_stale_or_leads_outside() {
    let (gltf, binary) = split("얼굴.bin");
    let pack = |unicode| {
        zip_with_unicode_paths([("a.gltf", None, &gltf), ("__.bin", Some(unicode), &binary)])
    };
    let open = |zipped: &[u8]| Model::from_bytes("pack.zip", zipped, &strict());
    let mut zipped = pack("얼굴.bin");
    assert_eq!(
        open(&zipped).unwrap().geometry().vertices(),
        load(&triangle()).geometry().vertices()
    );

    // A tool that knows nothing of the field renames the file.
    let name = zipped.windows(6).rposition(|name| name == b"__.bin").unwrap();
    zipped[name] = b'x';
    let names = |zipped: &[u8]| Zip::from_bytes("", zipped, &Limits::default()).unwrap().list("");
    assert_eq!(names(&zipped), ["a.gltf", "x_.bin"]);
    assert_eq!(names(&pack("../얼굴.bin")), ["a.gltf"]);
}

#[test]
fn a_zip_in_a_zip_is_named_and_never_unpacked() {
    let inner = zip([("a.vrm", triangle().bytes())]);
    let nested = zip([("pack/inner.zip", &inner)]);
    assert_eq!(
        Model::from_bytes("outer.zip", &nested, &strict()).unwrap_err().to_string(),
        "outer.zip: pack/inner.zip: an archive in there must be opened by itself"
    );
    let disguised = zip([("b.vrm", &inner)]);
    assert_eq!(
        Model::from_bytes("outer.zip", &disguised, &strict()).unwrap_err().to_string(),
        "outer.zip/b.vrm: not a VRM or glTF file"
    );
    let beside = zip([("backup.zip", inner), ("b.vrm", triangle().bytes())]);
    let model = Model::from_bytes("outer.zip", &beside, &strict()).unwrap();
    assert_eq!(format!("{model:?}"), r#"Model("outer.zip/b.vrm")"#);
}

#[cfg(unix)]
#[test]
fn a_model_that_links_lead_to_is_found_once_and_by_its_own_path() {
    let desk = TempDir::new().unwrap();
    let open = || Model::open(desk.path()).map(|model| format!("{model:?}"));
    let link =
        |path: &str, target| std::os::unix::fs::symlink(target, desk.path().join(path)).unwrap();
    write(&desk.path().join("versions/2/hero.vrm"), triangle().bytes());
    for (path, target) in [
        ("current", "versions/2"),
        ("a.vrm", "versions/2/hero.vrm"),
        ("versions/up", ".."),
        ("versions/2/here", "."),
        ("versions/2/again", "."),
        ("versions/2/and again", "."),
    ] {
        link(path, target);
        assert!(open().unwrap().ends_with(r#"/versions/2/hero.vrm")"#), "{path}");
    }

    // What only a link leads to still counts.
    write(&desk.path().join(".store/other.vrm"), triangle().bytes());
    link("other", ".store");
    let several = open().unwrap_err();
    assert!(
        matches!(several.fault(), Fault::Several(paths) if paths == &["versions/2/hero.vrm", "other/other.vrm"]),
        "{several}"
    );
}
