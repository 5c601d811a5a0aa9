//! `inspect` and `--root`, with which a server judges a stranger's files.

use serde_json::json;
use throng_samples::{live2d, vrm::specimens, zip};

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
    desk.write("voice.wav", throng_samples::voice());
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
