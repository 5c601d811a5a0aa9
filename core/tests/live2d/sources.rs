//! A model loads however it was packed and saved, and reads nothing outside its root.

use std::{
    cell::RefCell,
    fs,
    io::{self, Read},
    path::Path,
};

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_8};
use serde_json::{Value, json};
use tempfile::TempDir;
use throng_core::{
    Family, Fault, Limits, MemorySource, Root, Source,
    live2d::{LoadOptions, Model, Play},
};
use throng_fixtures::{live2d::*, zip};

use crate::support::*;

fn write(folder: &Path, files: &Files) {
    for (path, bytes) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

fn below(folder: &str, files: Files) -> Files {
    files.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)).collect()
}

/// The vertices after a motion, an expression, physics and the pose have all had their say.
fn performance(model: &Model) -> Vec<[f32; 2]> {
    let mut solo = Solo::new(model);
    solo.control().play(model.motion("Wave", 0).unwrap(), Play::once()).unwrap();
    solo.control().set_expression(model.expression("shy").unwrap()).unwrap();
    solo.run(30).read().vertices().into()
}

#[test]
fn settings_are_found_by_their_content_among_other_files() {
    for (original, settings) in [(avatar(), "hero.model3.json"), (avatar_cubism2(), "index.txt")] {
        let mut files = original.clone();
        files[0].0 = settings.into();
        files.extend([
            ("viewer.model.json".into(), br#"{"model": "hero", "version": 2}"#.into()),
            ("atlas.json".into(), br#"{"textures": []}"#.into()),
            ("hero.cmo3".into(), vec![0; 100]),
        ]);
        let (desk, files) = (TempDir::new().unwrap(), below("Hero v2/runtime", files));
        write(&desk.path().join("loose"), &files);
        let zipped = zip(files.clone());
        fs::write(desk.path().join("hero.zip"), &zipped).unwrap();

        let options = LoadOptions::default();
        assert_eq!(Family::of_bytes("zip", &zipped, &options.limits).unwrap(), Family::Live2d);
        for model in [
            Model::open(desk.path().join("loose")),
            Model::open(desk.path().join("hero.zip")),
            Model::from_bytes("hero.zip", &zipped, &options),
            Model::from_source(&MemorySource::from_iter(files), "Hero v2", &options),
        ] {
            let model = model.unwrap();
            assert_eq!(
                (model.warnings(), performance(&model)),
                (&[][..], performance(&load(original.clone())))
            );
        }
    }
}

#[test]
fn several_models_are_listed_and_each_can_be_named() {
    let (desk, files) =
        (TempDir::new().unwrap(), [below("new", avatar()), below("old", avatar_cubism2())]);
    let path = desk.path().join("pack.zip");
    fs::write(&path, zip(files.concat())).unwrap();
    let error = Model::open(&path).unwrap_err().to_string();
    assert!(
        error.ends_with(
            "pack.zip: 2 files fit, so name one of them: new/model.json, old/model.json"
        ),
        "{error}"
    );
    assert_eq!(Model::open(path.join("old/model.json")).unwrap().moc_version(), 11);
    assert_eq!(Model::open(path.join("new")).unwrap().moc_version(), 3);
}

#[test]
fn names_and_text_may_each_be_in_any_encoding() {
    for (legacy, name) in [
        (SHIFT_JIS, "表"),
        (SHIFT_JIS, "テクスチャ"),
        (GBK, "贴图"),
        (GBK, "图"),
        (BIG5, "貼圖"),
        (EUC_KR, "그림"),
    ] {
        let [settings, moc, texture] = package(random_design(1, 3).moc3(3)).try_into().unwrap();
        let path = format!("{name}.2048/{name}_00.png");
        let text = String::from_utf8(settings.1).unwrap().replace(&texture.0, &path);
        for (of_text, of_names) in [(UTF_8, legacy), (legacy, UTF_8), (legacy, legacy)] {
            let (text, path) = (of_text.encode(&text).0, of_names.encode(&path).0);
            let files = [(&b"a.json"[..], &*text), (moc.0.as_bytes(), &moc.1), (&path, &texture.1)];
            let model = Model::from_bytes("pack.zip", &zip(files), &LoadOptions::default());
            assert!(model.is_ok(), "{name}: text in {of_text:?}, names in {of_names:?}: {model:?}");

            // As an archiver leaves them that knows no encodings.
            #[cfg(target_os = "linux")]
            {
                let desk = TempDir::new().unwrap();
                for (path, bytes) in files {
                    let path: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(path);
                    let path = desk.path().join(path);
                    fs::create_dir_all(path.parent().unwrap()).unwrap();
                    fs::write(path, bytes).unwrap();
                }
                Model::open(desk.path()).unwrap();
            }
        }
    }
}

#[test]
fn every_text_file_means_the_same_however_it_was_saved() {
    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }
    let editors: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}\n\n\u{1a}").into(),
        |text| format!("\n {}", text.trim_end().replace('\n', " \t\n")).into(),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| {
            text.replace("\n  ]", ",\n  ]")
                .replace("Param", r"\u0050aram")
                .replace(".5,", ".5e0,")
                .into()
        },
    ];
    for original in [avatar(), avatar_cubism2()] {
        let expected = performance(&load(original.clone()));
        for (number, save) in editors.iter().enumerate() {
            let mut files = original.clone();
            for (_, bytes) in
                files.iter_mut().filter(|(path, _)| path.ends_with("json") || path.ends_with("mtn"))
            {
                *bytes = save(&str::from_utf8(bytes).unwrap().replace("\r\n", "\n"));
            }
            let model =
                Model::from_bytes("saved.zip", &zip(files), &LoadOptions::default()).unwrap();
            assert_eq!(
                (model.warnings(), &performance(&model)),
                (&[][..], &expected),
                "editor {number}"
            );
        }
    }
}

#[test]
fn unlisted_motions_and_expressions_are_listed_and_can_be_loaded() {
    let mut files = avatar();
    let [motion, expression] =
        ["Wave.motion3.json", "shy.exp3.json"].map(|path| file(&mut files, path).clone());
    files.extend([
        ("anim/Bow.Motion3.json".into(), motion.clone()),
        ("angry.exp3.json".into(), expression),
        ("pet/cat.moc3".into(), Vec::new()),
        ("pet/purr.motion3.json".into(), motion),
    ]);
    let desk = TempDir::new().unwrap();
    write(&desk.path().join("loose"), &files);
    fs::write(desk.path().join("hero.zip"), zip(files.clone())).unwrap();
    for path in ["loose", "hero.zip"] {
        let model = Model::open(desk.path().join(path)).unwrap();
        let ([motion], [expression]) = (model.unlisted_motions(), model.unlisted_expressions())
        else {
            panic!("{:?}", model.unlisted_motions())
        };
        assert_eq!(model.open_motion(motion).unwrap().duration(), 2.0);
        assert!(model.open_expression(expression).unwrap().name().ends_with("angry.exp3.json"));
    }
    let mut options = LoadOptions::default();
    options.load_unlisted = true;
    let model = load_with(files, &options).unwrap();
    assert_eq!(model.motion("unlisted", 0).unwrap().name(), "anim/Bow.Motion3.json");
    assert!(model.expression("angry").is_some());
}

#[cfg(unix)]
#[test]
fn a_linked_folder_repeats_neither_the_model_nor_its_unlisted_motions() {
    let mut files = avatar();
    let motion = file(&mut files, "Wave.motion3.json").clone();
    files.push(("motions/bow.motion3.json".into(), motion));
    let desk = TempDir::new().unwrap();
    write(&desk.path().join("hero"), &files);
    for (link, target) in [("current", "hero"), ("hero/anim", "motions")] {
        std::os::unix::fs::symlink(target, desk.path().join(link)).unwrap();
    }
    let model = Model::open(desk.path()).unwrap();
    let bow = desk.path().join("hero/motions/bow.motion3.json");
    assert_eq!(model.unlisted_motions(), [bow.to_str().unwrap()]);
}

#[test]
fn a_missing_mandatory_member_is_named_once() {
    let chain = "/PhysicsSettings/1";
    let new = [
        ("model.physics3.json", chain, "/Input/2/Weight"),
        ("model.physics3.json", chain, "/Output/0/Scale"),
        ("model.physics3.json", chain, "/Vertices/1/Radius"),
        ("model.physics3.json", chain, "/Normalization/Angle/Maximum"),
        ("shy.exp3.json", "/Parameters/1", "/Value"),
        ("Wave.motion3.json", "/Meta", "/Duration"),
        ("Wave.motion3.json", "/UserData/0", "/Time"),
    ];
    let old = [
        ("physics.json", "/physics_hair/0", "/setup/regist"),
        ("physics.json", "/physics_hair/0", "/src/1/scale"),
        ("physics.json", "/physics_hair/1", "/targets/0/ptype"),
        ("shy.exp.json", "/params/0", "/val"),
    ];
    for (original, cases) in [(avatar(), &new[..]), (avatar_cubism2(), &old)] {
        for (path, object, member) in cases {
            let pointer = format!("{object}{member}");
            for absent in [Value::Null, json!("")] {
                let mut files = original.clone();
                edit_json(&mut files, path, |json| *json.pointer_mut(&pointer).unwrap() = absent);
                let model = load(files);
                let [warning] = model.warnings() else {
                    panic!("{pointer}: {:?}", model.warnings())
                };
                let place = warning.place.replace(['.', '['], "/").replace(']', "");
                assert_eq!((&*warning.file, &*place), (*path, &pointer[1..]));
                assert!(warning.problem.starts_with("it is missing; "), "{warning}");
            }
        }
    }
    let mut files = avatar_cubism2();
    edit_json(&mut files, SETTINGS, |json| json["init_param"] = json!([{"id": "PARAM_CHEEK"}]));
    assert_eq!(load(files).warnings()[0].place, r#"initial value of "PARAM_CHEEK""#);
}

#[test]
fn costumes_share_files_only_within_the_root() {
    let mut files = below("hero", avatar());
    edit_json(&mut files, "hero/model.json", |json| {
        let wave = json!({"File": "../common/wave.json", "Sound": "../common/hello.wav"});
        let idle = json!({"File": "Idle.motion3.json", "Sound": "../common/hello.wav"});
        json["FileReferences"]["Motions"] = json!({"Wave": [wave], "Idle": [idle]});
    });
    let wave = file(&mut files, "hero/Wave.motion3.json").clone();
    files.extend([("common/wave.json".into(), wave), ("common/hello.wav".into(), Vec::new())]);
    let desk = TempDir::new().unwrap();
    write(desk.path(), &files);

    let (settings, mut options) = (desk.path().join("hero/model.json"), LoadOptions::default());
    let alone = Model::open(&settings).unwrap();
    assert_eq!((alone.motion("Wave", 0), alone.motion("Idle", 0).unwrap().sound()), (None, None));
    assert!(
        alone.warnings().len() == 2
            && alone.warnings().iter().all(|one| one.problem.contains("outside the root"))
    );
    options.root = Root::At(desk.path().into());
    for model in [Model::open_with(&settings, &options), Model::open(desk.path())] {
        assert!(Path::new(model.unwrap().motion("Wave", 0).unwrap().sound().unwrap()).is_file());
    }
    options.root = Root::At(desk.path().join("common"));
    assert!(matches!(
        Model::open_with(&settings, &options).unwrap_err().fault(),
        Fault::OutsideRoot { .. }
    ));
}

/// A host's reader that can do nothing but open.
struct Reader(MemorySource, RefCell<Vec<String>>);

impl Source for Reader {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        self.1.borrow_mut().push(path.into());
        if path.ends_with("endless") { Ok(Box::new(io::repeat(b' '))) } else { self.0.open(path) }
    }
}

#[test]
fn a_hosts_reader_is_never_asked_for_a_path_outside_it_nor_read_without_end() {
    let load = |paths: &[&str]| {
        let mut files = below("hero", package(random_design(1, 3).moc3(3)));
        let motions: Value =
            paths.iter().map(|path| json!({"File": path, "Sound": path})).collect();
        edit_json(&mut files, "hero/model.json", |json| {
            json["FileReferences"]["Motions"] = json!({"": motions})
        });
        let (reader, mut options) =
            (Reader(files.into_iter().collect(), RefCell::default()), LoadOptions::default());
        options.limits.file_bytes = 1 << 20;
        (Model::from_source(&reader, "hero/model.json", &options), reader.1.take())
    };
    let outside =
        ["../../a", "..\\..\\a", "/a", "C:\\a", "\\\\host.invalid\\a", "http://host.invalid/a"];
    let (model, asked) = load(&outside);
    assert_eq!(model.unwrap().warnings().len(), outside.len());
    assert_eq!(asked, ["hero/model.json", "hero/model.moc", "hero/texture.png"]);
    assert!(matches!(load(&["endless"]).0.unwrap_err().fault(), Fault::OverLimit { .. }));
}

#[test]
fn a_short_list_cannot_read_one_file_without_end() {
    let mut files = avatar();
    file(&mut files, "Idle.motion3.json").resize(1 << 20, b' ');
    edit_json(&mut files, SETTINGS, |json| {
        json["FileReferences"]["Motions"]["Idle"] =
            vec![json!({"File": "./idle.motion3.json"}); 200].into();
    });
    let error = load_with(files, &LoadOptions::default()).unwrap_err().to_string();
    assert!(
        error.starts_with("model.json: the size of the model's files in bytes is 2"),
        "{error}"
    );
}

#[test]
fn keyforms_and_layers_have_their_limits() {
    let mut design = Design::default();
    design.parameters.push(Parameter::new("Turn", [0.0, 1.0], 0.0));
    design.parts = (0..3_usize)
        .map(|depth| {
            let mut part =
                Part { offscreen: Some(Compositing::default()), ..Part::new(&depth.to_string()) };
            part.object.part = depth.checked_sub(1);
            part
        })
        .collect();
    let axes = vec![Axis { parameter: 0, keys: vec![0.0, 0.5, 1.0] }; 2];
    design.parts[0].object.keyed = Keyed::new(axes, |_| Form::of(Vec::new()));
    let check = |keyforms, nesting| {
        let mut limits = Limits::default();
        (limits.keyforms, limits.nesting) = (keyforms, nesting);
        Model::check_moc("moc", &design.moc3(6), &limits)
            .map(drop)
            .map_err(|error| error.to_string())
    };
    assert_eq!(check(9, 3), Ok(()));
    assert_eq!(
        check(8, 3).unwrap_err(),
        "moc: the number of an object's keyforms is 9, over the limit of 8"
    );
    assert_eq!(
        check(9, 2).unwrap_err(),
        "moc: the nesting of off-screen groups is 3, over the limit of 2"
    );
}

#[test]
fn declared_counts_and_names_that_the_model_lacks_change_nothing() {
    let mut files = avatar();
    edit_json(&mut files, "Wave.motion3.json", |json| {
        (json["Meta"]["CurveCount"], json["Meta"]["TotalPointCount"]) =
            (json!(1), json!(4_000_000_000_u32));
        let stranger = json!({"Target": "Parameter", "Id": "ParamTail", "Segments": [0, 1]});
        json["Curves"].as_array_mut().unwrap().insert(0, stranger);
        json["Tool"] = json!({"Name": "other"});
    });
    edit_json(&mut files, "model.physics3.json", |json| {
        json["Meta"]["PhysicsSettingCount"] = json!(0);
        let outputs = json["PhysicsSettings"][0]["Output"].as_array_mut().unwrap();
        let [mut past_the_end, mut stranger] = [(); 2].map(|()| outputs[0].clone());
        (past_the_end["VertexIndex"], stranger["Destination"]["Id"]) =
            (json!(7), json!("ParamTail"));
        outputs.extend([past_the_end, stranger]);
    });
    let model = load(files);
    assert_eq!((model.warnings().len(), performance(&model)), (2, performance(&sample())));
}

#[test]
fn the_host_can_name_the_mouth_that_the_settings_do_not() {
    let mut files = avatar();
    edit_json(&mut files, SETTINGS, |json| {
        (json["Groups"], json["HitAreas"]) = (Value::Null, Value::Null)
    });
    let mut options = LoadOptions::default();
    options.mouth_parameters = Some(vec!["ParamMouthOpenY".into()]);
    let mut solo = Solo::new(&load_with(files, &options).unwrap());
    solo.control().set_mouth_level(1.0).unwrap();
    assert!(solo.run(1).value("ParamMouthOpenY") > 0.5);
    assert!(solo.read().hit_drawables([0.0; 2]).next().is_some());
}

#[test]
fn a_sources_sounds_and_unlisted_files_open_from_that_source() {
    let mut files = avatar();
    let motion = file(&mut files, "Wave.motion3.json").clone();
    files
        .extend([("bow.motion3.json".into(), motion), ("hi.wav".into(), throng_fixtures::voice())]);
    edit_json(&mut files, SETTINGS, |json| {
        json["FileReferences"]["Motions"]["Wave"][0]["Sound"] = "hi.wav".into();
    });
    let limits = throng_core::Limits::default();
    let pack =
        throng_core::Zip::from_bytes("pack.zip", zip(below("hero", files)), &limits).unwrap();
    let model = Model::from_source(&pack, "", &LoadOptions::default()).unwrap();
    let sound = model.motion("Wave", 0).unwrap().sound().unwrap();
    assert_eq!(throng_core::Audio::from_source(&pack, sound, &limits).unwrap().duration(), 0.2);
    assert_eq!(model.unlisted_motions(), ["hero/bow.motion3.json"]);
    assert_eq!(model.motion_from_source(&pack, "hero/bow.motion3.json").unwrap().duration(), 2.0);
}

#[test]
fn a_zip_is_judged_alike_as_bytes_and_as_a_source() {
    let mut files = avatar();
    files.insert(0, (SETTINGS.into(), b"another".into()));
    let (bytes, options) = (zip(files), LoadOptions::default());
    let pack = throng_core::Zip::from_bytes("pack.zip", &bytes, &options.limits).unwrap();
    let warnings = Model::from_source(&pack, "", &options).unwrap().warnings().to_vec();
    assert_eq!(warnings.len(), 1);
    assert_eq!(warnings, Model::from_bytes("pack.zip", &bytes, &options).unwrap().warnings());
}

#[test]
fn an_added_motion_must_lie_in_the_models_root() {
    let desk = tempfile::tempdir().unwrap();
    let (inside, mut files) = (desk.path().join("uploads"), avatar());
    let outside = desk.path().join("bow.motion3.json");
    fs::write(&outside, file(&mut files, "Wave.motion3.json")).unwrap();
    fs::create_dir(&inside).unwrap();
    fs::write(inside.join("hero.zip"), zip(files)).unwrap();
    let mut options = LoadOptions::default();
    options.root = Root::At(inside.clone());
    let model = Model::open_with(inside.join("hero.zip"), &options).unwrap();
    assert!(matches!(model.open_motion(outside).unwrap_err().fault(), Fault::OutsideRoot { .. }));
    assert!(model.open_motion(inside.join("hero.zip/Wave.motion3.json")).is_ok());
}
