//! `inspect` and `--root`, with which a server judges a stranger's files.

use serde_json::json;
use throng_fixtures::{live2d, vrm::specimens, zip};

use crate::support::{Desk, refusal};

#[test]
fn inspect_gives_the_version_the_licence_the_contents_and_the_cost() {
    let desk = Desk::new();
    desk.write("old.zip", zip([("pack/old.vrm", specimens::vrm0().bytes())]));
    let old = desk.json("inspect old.zip --json");
    assert_eq!(
        [&old["version"], &old["name"], &old["licence"]["licenseName"]],
        ["VRM 0.x", "Pip", "CC0"]
    );
    assert_eq!(old["contents"]["expressions"], json!(["lookUp", "Glow"]));
    assert_eq!(
        [
            &old["cost"]["triangles"],
            &old["cost"]["spring_joints"],
            &old["cost"]["collision_checks"]
        ],
        [12, 5, 5]
    );

    desk.write(
        "hero.zip",
        zip(live2d::avatar().into_iter().filter(|(path, _)| path != "shy.exp3.json")),
    );
    let hero = desk.json("inspect hero.zip --json");
    assert_eq!([&hero["version"], &hero["warnings"][0]["place"]], ["Cubism 4.0", "shy.exp3.json"]);
    assert_eq!(hero["contents"]["motions"][1], json!({"name": "Wave/0", "seconds": 2.0}));
    assert_eq!(hero["cost"]["texture_bytes"], 512 * 512 * 4);
    let [model, avatar, vertices] = ["memory_bytes", "avatar_bytes", "vertices"]
        .map(|name| hero["cost"][name].as_u64().unwrap());
    assert!(model > avatar && avatar > 8 * vertices, "{}", hero["cost"]);
    assert!(refusal(&mut desk.command("inspect hero.zip --strict")).contains("shy.exp3.json"));

    let several = refusal(&mut desk.command("inspect ."));
    assert!(several.ends_with("name one of them: avatar.vrm, model.json"), "{several}");
}

#[test]
fn no_name_reaches_the_terminal_raw() {
    let (desk, name) = (Desk::new(), "顔\u{1b}[2J\u{9b}0m\u{7f}\u{202e}\r\nwarnings: 0");
    let mut glb = specimens::vrm1();
    let vrm = &mut glb.json["extensions"]["VRMC_vrm"];
    (vrm["meta"]["name"], vrm["meta"][name]) = (name.into(), json!({name: name}));
    vrm["expressions"]["custom"][name] = json!({"morphTargetBinds": [{"node": 999}]});
    desk.write("odd.vrm", glb.bytes());
    desk.write(
        "script.json",
        r#"{"model": "odd.vrm", "dt": 1, "frames": 1, "record": {"sections": ["meta"]}}"#,
    );
    for arguments in ["inspect odd.vrm", "inspect odd.vrm --json", "bake script.json"] {
        let output = desk.command(arguments).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            text.contains('顔') && !text.contains(['\u{1b}', '\u{9b}', '\u{7f}', '\u{202e}', '\r']),
            "{text:?}"
        );
        assert!(!text.contains("\nwarnings: 0"));
    }
    assert_eq!(desk.json("inspect odd.vrm --json")["name"], name);
}

#[test]
fn the_command_has_no_root_until_it_is_given_one() {
    let desk = Desk::new();
    desk.write("voice.wav", throng_fixtures::voice());
    desk.write("up/own.vrm", specimens::vrm1().bytes());
    desk.write(
        "up/model.json",
        json!({"FileReferences": {"Moc": "../model.moc3", "Textures": ["../texture.png"]}})
            .to_string(),
    );
    for (name, model, event) in [
        ("model", "..\\avatar.vrm", json!({"do": "stop"})),
        ("clip", "own.vrm", json!({"do": "play", "animation": "../walk.vrma"})),
        ("sound", "own.vrm", json!({"do": "lip_sync", "file": "../voice.wav"})),
    ] {
        let mut script = json!({"model": model, "dt": 0.1, "frames": 1, "events": [event]});
        script["events"][0]["frame"] = 0.into();
        desk.write(&format!("up/{name}.script"), script.to_string());
    }
    for arguments in [
        "inspect up/model.json --json",
        "bench up/model.json --instances 1 --frames 1 --json",
        "bench up/own.vrm --animation walk.vrma --instances 1 --frames 1 --json",
        "bake up/model.script",
        "bake up/clip.script",
        "bake up/sound.script",
    ] {
        desk.json(arguments);
        desk.json(&format!("{arguments} --root ."));
        let message = refusal(&mut desk.command(&format!("{arguments} --root up")));
        assert!(message.contains("outside the root"), "{message}");
    }
}

#[test]
fn a_script_means_the_same_however_it_was_saved() {
    let desk = Desk::new();
    let text = "{\n\"model\": \"avatar.vrm\", // Zoë\n\"dt\": 0.1,\n\"frames\": 2,\n}\n";
    let bake = |bytes: Vec<u8>| {
        desk.write("script.json", bytes);
        desk.json("bake script.json")
    };
    let expected = bake(text.into());
    assert_eq!(bake(format!("\u{feff}{}", text.replace('\n', "\r\n")).into()), expected);
    assert_eq!(
        bake(text.replace('\n', "\r").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        expected
    );
    desk.write("script.json", text.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    assert!(refusal(&mut desk.command("bake script.json")).ends_with("the text is not UTF-8"));
}

#[test]
fn untidy_packaging_loads_and_what_may_surprise_is_a_warning() {
    let desk = Desk::new();
    let (moc, png) = (desk.read("model.moc3"), desk.read("texture.png"));
    let pack = |references: serde_json::Value, more: &[(&[u8], &[u8])]| {
        let settings = json!({"FileReferences": references}).to_string();
        let own = [(&b"In/a.json"[..], settings.as_bytes()), (b"In/a.moc3", &moc)];
        desk.write("pack.zip", zip([&own[..], more].concat()));
    };
    let warnings = || desk.json("inspect pack.zip/in --json")["warnings"].to_string();
    for (name, stored) in [
        ("Zoé.png", &b"In/Zo\x82.png"[..]),
        ("лицо.png", b"In/\xab\xa8\xe6\xae.png"),
        ("診.png", b"In/\xd4\x5c.png"),
        ("face.png ", b"In/face.png"),
    ] {
        pack(json!({"Moc": "a.moc3", "Textures": [name]}), &[(stored, &png)]);
        assert_eq!(warnings(), "[]");
    }
    let (plain, texture) =
        (json!({"Moc": "a.moc3", "Textures": ["a.png"]}), (&b"In/a.png"[..], &*png));
    pack(json!({"Moc": "a.moc3", "textures": ["a.png"]}), &[texture]);
    assert!(warnings().contains("it is read as Textures"));
    pack(plain.clone(), &[(texture.0, b"other"), texture]);
    assert!(warnings().contains("two different files"));
    pack(plain.clone(), &[texture, (b"In/main.json", br#"{"FileReferences": {"Moc" "a.moc3"}}"#)]);
    assert!(warnings().contains("In/main.json"));
    pack(plain.clone(), &[(texture.0, &png[..png.len() / 2])]);
    assert!(refusal(&mut desk.command("inspect pack.zip --strict")).contains("a.png: pixels"));

    let slow = format!(r#"{{"Moc": [{}]}}"#, "1.,".repeat(1 << 20));
    pack(
        plain,
        &[texture, (b"In/slow.json", slow.as_bytes()), (b"In/slower.json", slow.as_bytes())],
    );
    assert!(refusal(&mut desk.command("inspect pack.zip")).contains("the parsed size"));
}

#[test]
fn a_gltf_fault_costs_only_what_depends_on_it() {
    let (desk, mut glb) = (Desk::new(), specimens::vrm1());
    glb.json["buffers"] = json!([{}, {"uri": "unused.bin", "byteLength": 4}]);
    let mut bytes = glb.bytes();
    bytes[8..12].fill(0);
    desk.write("odd.vrm", bytes);
    let odd = desk.json("inspect odd.vrm --json");
    assert_eq!(
        [&odd["warnings"][0]["place"], &odd["warnings"][1]["place"]],
        ["the header", "buffers[1]"]
    );
    assert_eq!(odd["cost"]["triangles"], 12);

    glb.json["accessors"][0]["bufferView"].take();
    let packed = json!({"attributes": {"POSITION": 0, "COLOR_0": 1}, "extensions": {"KHR_draco_mesh_compression": {}}});
    glb.json["meshes"][0]["primitives"] = json!([packed]);
    desk.write("odd.vrm", glb.bytes());
    assert!(refusal(&mut desk.command("inspect odd.vrm")).contains("KHR_draco_mesh_compression"));
}

#[test]
fn what_a_script_never_uses_is_a_warning() {
    let desk = Desk::new();
    let script =
        json!({"model": "avatar.vrm", "dt": 1, "frames": 1, "event": [], "events": [{"frame": 1}]});
    desk.write("script.json", script.to_string());
    let notes =
        String::from_utf8(desk.command("bake script.json").output().unwrap().stderr).unwrap();
    assert!(
        notes.contains(r#""event" is unknown"#) && notes.contains("after the last frame"),
        "{notes}"
    );
}
