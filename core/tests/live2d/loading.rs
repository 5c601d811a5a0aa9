//! Untidy files load, and broken ones get an error that names them.

use serde_json::json;
use throng_core::{
    Fault, Limits, MemorySource,
    live2d::{Generation, LoadOptions, Model, Play},
};
use throng_fixtures::live2d::*;

use crate::support::*;

fn error_of(files: Files) -> String {
    load_with(files, &LoadOptions::default()).unwrap_err().to_string()
}

#[test]
fn the_samples_load_strictly_and_their_generation_is_told_by_content() {
    let mut options = LoadOptions::default();
    options.strict = true;
    for (files, generation) in
        [(avatar(), Generation::Cubism3), (avatar_cubism2(), Generation::Cubism2)]
    {
        let model = load_with(files, &options).unwrap();
        assert_eq!(
            (model.generation(), model.textures()[0].decode().unwrap().size),
            (generation, [512; 2])
        );
    }
}

#[test]
fn a_truncated_moc_is_an_error_that_names_it() {
    for moc in [random_design(1, 6).moc3(6), random_design(1, 0).moc(11)] {
        // A `.moc3` ends in up to 63 bytes of padding.
        for length in (0..moc.len() - 64).step_by(moc.len() / 300) {
            let error = Model::check_moc("cut", &moc[..length], &Limits::default()).unwrap_err();
            assert!(
                matches!(error.fault(), Fault::Truncated { .. } | Fault::WrongKind(_)),
                "{length}: {error}"
            );
            assert_eq!(error.file(), "cut");
        }
    }
}

#[test]
fn wrong_files_are_named() {
    let mut files = avatar();
    *file(&mut files, "model.moc3") = b"MOC3\x07".repeat(20);
    assert_eq!(
        error_of(files.clone()),
        "model.moc3: version 7 of the .moc3 format is not supported"
    );
    *file(&mut files, "model.moc3") = b"hello".into();
    assert_eq!(error_of(files.clone()), "model.moc3: not a Live2D .moc3 or .moc file");
    *file(&mut files, SETTINGS) = file(&mut files, "Idle.motion3.json").clone();
    assert!(error_of(files).starts_with("model.json: not a Live2D model's settings"));

    let mut files = avatar();
    edit_json(&mut files, SETTINGS, |json| json["FileReferences"]["Textures"] = json!([]));
    assert_eq!(
        error_of(files),
        "model.json: textures: mesh \"TailL\" needs texture 0, but 0 are listed"
    );
    for bytes in [&b"{\"Groups\": []}"[..], b"", b"\x89PNG\r\n"] {
        assert!(
            sample()
                .motion_from_bytes("odd", bytes)
                .unwrap_err()
                .to_string()
                .starts_with("odd: not a Live2D motion")
        );
    }
}

#[test]
fn inconsistent_designs_are_refused() {
    type Edit = fn(&mut Design);
    let edits: [(Edit, &str); 5] = [
        (|design| design.meshes[0].indices[0] = 9999, "a triangle names a vertex"),
        (|design| design.parameters[0].range = [1.0, -1.0], "its range is empty"),
        (|design| design.canvas.size[0] = 0.0, "canvas"),
        (
            |design| {
                design.meshes[0].object.keyed.axes.push(Axis { parameter: 0, keys: vec![0.0, 1.0] })
            },
            "keyforms",
        ),
        (|design| design.deformers[0].object.deformer = Some(0), "deformer"),
    ];
    for (edit, cause) in edits {
        let mut design = random_design(2, 0);
        // The writer of a `.moc` follows a rotation's ancestors, so the cycle must hold none.
        design.deformers.iter_mut().skip(1).for_each(|deformer| deformer.object.deformer = None);
        edit(&mut design);
        for moc in [design.moc3(3), design.moc(11)] {
            let error = error_of(package(moc));
            assert!(error.starts_with("model.moc: ") && error.contains(cause), "{error}");
        }
    }
}

#[test]
fn limits_refuse_a_model_before_it_is_built() {
    let edits: [fn(&mut Limits); 3] =
        [|l| l.objects = 3, |l| l.frame_work = 100, |l| l.decoded_bytes = 1000];
    for edit in edits {
        for files in [avatar(), avatar_cubism2()] {
            let mut options = LoadOptions::default();
            edit(&mut options.limits);
            assert!(matches!(
                load_with(files, &options).unwrap_err().fault(),
                Fault::OverLimit { .. }
            ));
        }
    }
}

#[test]
fn missing_companions_cost_warnings_and_motions_keep_their_numbers() {
    let mut files = avatar();
    files.retain(|(path, _)| path != "model.physics3.json" && path != "shy.exp3.json");
    files.push(("voice/hello.wav".into(), throng_fixtures::voice()));
    *file(&mut files, "model.pose3.json") = b"{\"Groups\": [[".into();
    edit_json(&mut files, SETTINGS, |json| {
        let wave = json!({"File": "Wave.motion3.json", "Sound": "voice\\hello.wav"});
        let mute = json!({"File": "Wave.motion3.json", "Sound": "gone.wav"});
        json["FileReferences"]["Motions"] =
            json!({"": [{"File": "gone.json"}, {"File": ""}, wave, mute]});
        json["HitAreas"][0]["Id"] = json!("Nose");
    });
    let model = load(files.clone());
    let places: Vec<_> = model.warnings().iter().map(|warning| warning.place.as_str()).collect();
    let expected = [
        "hit area \"Head\"",
        "model.pose3.json",
        "model.physics3.json",
        "gone.json",
        "motion /1",
        "gone.wav",
        "shy.exp3.json",
    ];
    assert_eq!(places, expected);
    let wave = model.motion("", 2).unwrap();
    assert_eq!(
        (model.motion("", 0), wave.listing(), wave.sound()),
        (None, Some(("", 2)), Some("voice/hello.wav"))
    );

    let mut options = LoadOptions::default();
    options.strict = true;
    assert!(load_with(files, &options).is_err());
}

#[test]
fn paths_are_relative_to_the_settings_however_they_are_spelt() {
    let mut files = package(random_design(1, 3).moc3(3));
    edit_json(&mut files, SETTINGS, |json| {
        json["FileReferences"] =
            json!({"Moc": "..\\shared 100%\\#1.moc3", "Textures": ["./絵//texture.png"]});
    });
    let paths = ["pack/hero/index.json", "pack/shared 100%/#1.moc3", "pack/hero/絵/texture.png"];
    let source: MemorySource =
        paths.into_iter().zip(files.into_iter().map(|file| file.1)).collect();
    assert_eq!(
        Model::from_source(&source, paths[0], &LoadOptions::default()).unwrap().textures().len(),
        1
    );
}

#[test]
fn display_names_and_user_data_are_read() {
    let mut files = avatar();
    let names = json!({
        "Parameters": [{"Id": "ParamAngleY", "GroupId": "Face", "Name": "角度 Y"}],
        "ParameterGroups": [
            {"Id": "All", "GroupId": "", "Name": "全体"},
            {"Id": "Face", "GroupId": "All", "Name": "顔"},
        ],
        "Parts": [{"Id": "PartBody", "Name": "体"}],
        "CombinedParameters": [["ParamAngleX", "ParamAngleY"]],
    });
    let data = json!({"UserData": [{"Target": "ArtMesh", "Id": "TailL", "Value": "soft"}]});
    for (member, json) in [("DisplayInfo", names), ("UserData", data)] {
        files.push((member.into(), json.to_string().into_bytes()));
        edit_json(&mut files, SETTINGS, |json| json["FileReferences"][member] = member.into());
    }
    let model = load(files);
    let [x, y, ..] = model.parameters() else { panic!() };
    assert_eq!(
        (y.display_name.as_deref(), y.group, model.paired_parameters()),
        (Some("角度 Y"), Some(1), &[[x.id, y.id]][..])
    );
    assert_eq!(model.parameter_groups()[1].parent.as_deref(), Some("All"));
    assert_eq!(
        (model.parts()[1].display_name.as_deref(), model.drawables()[0].user_data.as_deref()),
        (Some("体"), Some("soft"))
    );
}

#[test]
fn layouts_and_initial_values_are_applied() {
    let mut files = avatar_cubism2();
    edit_json(&mut files, SETTINGS, |json| {
        json["layout"] = json!({"width": 3, "center_x": 0.5, "y": 1.25});
        json["init_param"] = json!([{"id": "PARAM_ANGLE_X", "val": 99}]);
        json["init_opacities"] = json!([{"id": "PartBody", "value": "0.5"}]);
    });
    let model = load(files);
    // The canvas is 1 by 1.2, so its centre lies 1.8 below its top.
    assert_near(
        &[model.layout().translation, model.layout().scale].concat(),
        &[0.5, -0.55, 3.0, 3.0],
        1e-6,
    );
    let mut solo = Solo::new(&model);
    assert_eq!(
        (solo.run(1).value("PARAM_ANGLE_X"), solo.read().part_opacity("PartBody")),
        (30.0, Ok(0.5))
    );

    let mut files = avatar();
    edit_json(&mut files, SETTINGS, |json| {
        json["Layout"] = json!({"Height": 2.4, "CenterX": 0, "Bottom": 1})
    });
    let layout = load(files).layout();
    assert_near(&[layout.translation, layout.scale].concat(), &[-1.0, -1.4, 2.0, 2.0], 1e-6);
}

#[test]
fn physics_that_could_stall_a_frame_is_refused() {
    let mut files = avatar();
    edit_json(&mut files, "model.physics3.json", |json| {
        json["Meta"]["Fps"] = json!(1e9);
        json["PhysicsSettings"][0]["Vertices"] = vec![json!({"Radius": 1}); 4000].into();
    });
    assert!(error_of(files).starts_with("model.physics3.json: the work of one frame is"));
}

#[test]
fn numbers_in_quotes_mean_the_same() {
    let mut files = avatar();
    edit_json(&mut files, "model.physics3.json", |json| {
        let output = &mut json["PhysicsSettings"][1]["Output"][0];
        (output["VertexIndex"], output["Scale"]) = (json!("1"), json!(" 2.5"));
    });
    let [quoted, plain] = [files, avatar()].map(|files| {
        Solo::new(&load(files)).with("ParamAngleX", 20.0).run(9).value("ParamHairSide")
    });
    assert!(quoted == plain && plain != 0.0);
}

#[test]
fn a_moc_may_refer_back_to_an_earlier_name() {
    let parameters = ["First", "Second"].map(|name| Parameter::new(name, [0.0, 1.0], 0.0)).into();
    let moc = Design { parameters, ..Design::default() }.moc(11);
    let name = moc.windows(8).position(|bytes| bytes == b"\x3c\x06Second").unwrap();
    // Objects are numbered as they end, so the first name is 0 and its parameter is 1.
    for (object, expected) in [(0, Some("First")), (1, None), (2, None)] {
        let mut moc = moc.clone();
        moc.splice(name..name + 8, [33, 0, 0, 0, object]);
        let model = load_with(package(moc), &LoadOptions::default()).ok();
        assert_eq!(model.as_ref().map(|model| model.parameters()[1].name.as_str()), expected);
    }
}

#[test]
fn a_path_in_the_wrong_letter_case_is_found_in_memory_and_on_disk() {
    let mut files = package(random_design(1, 3).moc3(3));
    files[2].0 = "Art/Texture.PNG".into();
    edit_json(&mut files, SETTINGS, |json| {
        json["FileReferences"]["Textures"] = json!(["art/texture.png"])
    });
    assert!(load(files.clone()).warnings()[0].problem.contains("Art/Texture.PNG"));

    let desk = tempfile::TempDir::new().unwrap();
    let folder = desk.path();
    std::fs::create_dir_all(folder.join("Art")).unwrap();
    files.iter().for_each(|(path, bytes)| std::fs::write(folder.join(path), bytes).unwrap());
    assert_eq!(Model::open(folder.join(SETTINGS)).unwrap().textures().len(), 1);

    files.push(("ART/texture.png".into(), files[2].1.clone()));
    assert!(error_of(files).starts_with("art/texture.png: "), "two files fit, so neither is taken");
}

#[test]
fn a_bad_item_costs_only_itself() {
    let mut files = avatar();
    edit_json(&mut files, SETTINGS, |json| {
        json["FileReferences"]["Textures"] = json!(["texture.png", "gone.png", "", null]);
        json["Groups"][1]["Ids"] = json!([null, 7, "ParamCheek"]);
        let blank = json!({"File": "Wave.motion3.json", "FadeInTime": "", "FadeOutTime": ""});
        json["FileReferences"]["Motions"]["Many"] = vec![blank; 130].into();
    });
    let model = load(files);
    assert_eq!((model.textures().len(), model.eye_parameters().len()), (4, 2));
    assert!(
        model.mouth_parameters().eq(model.parameter("ParamCheek"))
            && model.motion("Many", 129).is_some()
    );

    let cut =
        motion(&model, &[("Parameter", "ParamAngleX", json!([0, 0, 0, 0.25, 8, 0, 0.5, null]))]);
    let mut solo = Solo::new(&model);
    solo.control().play(&cut, Play::once()).unwrap();
    assert!(solo.run(40).value("ParamAngleX") == 8.0 && !cut.warnings().is_empty());
}

#[test]
fn files_that_change_nothing_load() {
    let [_, model] = both_samples();
    assert!(model.expression_from_bytes("neutral", br#"{"fade_in": 500}"#).is_ok());
    assert!(model.expression_from_bytes("pose", br#"{"FadeInTime": 1, "Groups": []}"#).is_err());
    let still =
        model.motion_from_bytes("still", b"# Live2D Animator Motion Data\r\n$fps=30\r\n").unwrap();
    let mut solo = Solo::new(&model);
    solo.control().play(&still, Play::once()).unwrap();
    assert!(solo.run(2).read().motion().is_none());
}
