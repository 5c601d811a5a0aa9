//! Targets for Live2D's files. Each companion is tried on both generations.

use std::sync::LazyLock;

use serde_json::{Value, json};
use throng_core::{
    MemorySource,
    live2d::{LoadOptions, Model},
};
use throng_fixtures::live2d::{
    Design, Files, Mesh, Parameter, Part, SETTINGS, avatar, avatar_cubism2, package, random_design,
};

use crate::{
    edits,
    exercise::{self, loaded},
};

pub(crate) static SAMPLES: LazyLock<[Files; 2]> =
    LazyLock::new(|| [with_labels(avatar()), avatar_cubism2()].map(slim));
static SOURCES: LazyLock<[MemorySource; 2]> =
    LazyLock::new(|| SAMPLES.each_ref().map(|files| files.iter().cloned().collect()));
pub(crate) static MODELS: LazyLock<[Model; 2]> = LazyLock::new(|| {
    SOURCES.each_ref().map(|source| {
        Model::from_source(source, SETTINGS, &LoadOptions::default()).expect("it is valid")
    })
});
static BARE: LazyLock<Files> = LazyLock::new(|| package(Vec::new()));

/// For each version of both formats, a small random design that has something of everything.
static MOCS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let small = |version, skipped| {
        let designs = (0..).map(|seed| random_design(seed, version));
        let is_small = |design: &Design| {
            let has_layer = design.parts.iter().any(|part| part.offscreen.is_some());
            (2..5).contains(&design.meshes.len())
                && (3..7).contains(&design.deformers.len())
                && (version == 0 || !design.glues.is_empty())
                && (version < 6 || has_layer)
        };
        designs.filter(is_small).nth(skipped).expect("there is no end to them")
    };
    let new = [1, 2, 3, 4, 5, 6, 6].into_iter().zip([0, 0, 1, 0, 0, 0, 1]);
    let new = new.map(|(version, skipped)| small(version, skipped).moc3(version));
    let old =
        [9, 10, 11].into_iter().zip(0..).map(|(version, skipped)| small(0, skipped).moc(version));
    new.chain(old).collect()
});

/// Keeps the names that the companions refer to, and sheds what would only slow each run down.
fn slim(mut files: Files) -> Files {
    let source = MemorySource::from_iter(files.clone());
    let model =
        Model::from_source(&source, SETTINGS, &LoadOptions::default()).expect("it is valid");
    let parameters = model.parameters().iter();
    let meshes = ["Face", "Dress", "TailL"].into_iter().zip(0..).map(|(name, part)| {
        let mut mesh = Mesh::rectangle(name, [-0.2; 2], [0.2; 2]);
        mesh.object.part = Some(part);
        mesh
    });
    let design = Design {
        parameters: parameters
            .map(|own| Parameter::new(&own.name, [own.min, own.max], own.default))
            .collect(),
        parts: ["PartBow", "PartBody", "PartFlower"].map(Part::new).into(),
        meshes: meshes.collect(),
        ..Design::default()
    };
    files[1].1 = if files[1].1.starts_with(b"MOC3") { design.moc3(3) } else { design.moc(11) };
    files[2].1 = BARE[2].1.clone();
    for (_, bytes) in &mut files {
        if let Ok(json) = serde_json::from_slice::<Value>(bytes) {
            *bytes = json.to_string().into_bytes();
        }
    }
    files
}

fn with_labels(mut files: Files) -> Files {
    let names = json!({
        "Parameters": [{"Id": "ParamAngleY", "GroupId": "Face", "Name": "角度 Y"}],
        "ParameterGroups": [{"Id": "Face", "GroupId": "", "Name": "顔"}],
        "Parts": [{"Id": "PartBody", "Name": "体"}],
        "CombinedParameters": [["ParamAngleX", "ParamAngleY"]],
    });
    let data = json!({"UserData": [{"Target": "ArtMesh", "Id": "TailL", "Value": "soft"}]});
    let mut settings: Value = serde_json::from_slice(&files[0].1).expect("the settings come first");
    for (member, json) in [("DisplayInfo", names), ("UserData", data)] {
        settings["FileReferences"][member] = format!("labels.{member}").into();
        files.push((format!("labels.{member}"), json.to_string().into_bytes()));
    }
    settings["FileReferences"]["Motions"]["Wave"][0]["Sound"] = "voice.wav".into();
    settings["Layout"] = json!({"Width": 2, "CenterX": 0, "Bottom": 1});
    files[0].1 = settings.to_string().into_bytes();
    files.push(("voice.wav".into(), throng_fixtures::voice()));
    files
}

/// The samples' files that have `part` in their path.
pub(crate) fn seeds(part: &str) -> Vec<Vec<u8>> {
    let files = SAMPLES.iter().flatten().filter(|(path, _)| path.contains(part));
    files.map(|(_, bytes)| bytes.clone()).collect()
}

pub(crate) fn moc_seeds(magic: &[u8]) -> Vec<Vec<u8>> {
    MOCS.iter().cloned().chain(seeds(".moc")).filter(|moc| moc.starts_with(magic)).collect()
}

pub(crate) fn run(model: Result<Model, throng_core::LoadError>) -> bool {
    loaded(model).map(|model| exercise::live2d(&model, None, None, None)).is_some()
}

fn run_files(files: Files) -> bool {
    run(Model::from_source(&MemorySource::from_iter(files), SETTINGS, &LoadOptions::default()))
}

pub(crate) fn moc(bytes: &[u8]) -> bool {
    let mut files = BARE.clone();
    files[1].1 = bytes.into();
    run_files(files)
}

pub(crate) fn edited_moc(bytes: &[u8]) -> bool {
    let (original, edits) = edits::read(bytes, &MOCS);
    let mut file = original.clone();
    edits.for_each(|edit| edit.apply_to_words(&mut file, original.starts_with(b"moc")));
    moc(&file)
}

pub(crate) fn settings(bytes: &[u8]) -> bool {
    let mut options = LoadOptions::default();
    options.load_unlisted = bytes.len().is_multiple_of(8);
    on_both(|generation| {
        run(Model::from_settings("settings", bytes, &SOURCES[generation], &options))
    })
}

pub(crate) fn motion(bytes: &[u8]) -> bool {
    on_both(|generation| {
        let model = &MODELS[generation];
        let motion = loaded(model.motion_from_bytes("motion", bytes));
        motion.map(|motion| exercise::live2d(model, Some(&motion), None, None)).is_some()
    })
}

pub(crate) fn expression(bytes: &[u8]) -> bool {
    on_both(|generation| {
        let model = &MODELS[generation];
        let expression = loaded(model.expression_from_bytes("expression", bytes));
        expression
            .map(|expression| exercise::live2d(model, None, Some(&expression), None))
            .is_some()
    })
}

pub(crate) fn labels(bytes: &[u8]) -> bool {
    companion(&["DisplayInfo", "UserData"], bytes)
}

/// Loads a sample's moc with `bytes` as the file of each of those members of its settings.
pub(crate) fn companion(members: &[&str], bytes: &[u8]) -> bool {
    let mut references = json!({"Moc": "moc", "Textures": ["texture"]});
    members.iter().for_each(|&member| references[member] = "file".into());
    let settings = json!({"FileReferences": references}).to_string();
    on_both(|generation| {
        let files =
            [("moc", &SAMPLES[generation][1].1[..]), ("texture", &BARE[2].1), ("file", bytes)];
        let source = MemorySource::from_iter(files);
        run(Model::from_settings("settings", settings.as_bytes(), &source, &LoadOptions::default()))
    })
}

pub(crate) fn edited_companions(bytes: &[u8]) -> bool {
    let (files, edits) = edits::read(bytes, &*SAMPLES);
    let mut files = files.clone();
    let is_json = |bytes: &[u8]| bytes.starts_with(b"{");
    let texts: Vec<_> = (0..files.len()).filter(|&file| is_json(&files[file].1)).collect();
    for edit in edits {
        let file = &mut files[texts[usize::from(edit.kind >> 4) % texts.len()]].1;
        let mut json = serde_json::from_slice(file).expect("edits keep it valid");
        edit.apply_to_json(&mut json);
        *file = json.to_string().into_bytes();
    }
    run_files(files)
}

fn on_both(run: impl Fn(usize) -> bool) -> bool {
    run(0) | run(1)
}
