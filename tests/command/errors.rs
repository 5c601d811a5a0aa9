//! A bad file gives one line with its name, and status 1.

use serde_json::json;
use throng_fixtures::live2d::SETTINGS;

use crate::support::{Desk, refusal};

#[test]
fn a_truncated_file_is_named() {
    let moc = throng_fixtures::live2d::avatar()
        .into_iter()
        .map(|file| file.0)
        .find(|path| path.ends_with(".moc3"))
        .unwrap();
    for (file, arguments) in [
        ("avatar.vrm", "avatar.vrm"),
        ("walk.vrma", "avatar.vrm --animation walk.vrma"),
        (&moc, SETTINGS),
        (SETTINGS, SETTINGS),
    ] {
        let desk = Desk::new();
        let whole = desk.read(file);
        for length in [0, 10, whole.len() / 2] {
            desk.write(file, &whole[..length]);
            let message = refusal(&mut desk.command(&format!("bench {arguments}")));
            assert!(
                message.starts_with("throng: ") && message.contains(&format!("{file}: ")),
                "{message}"
            );
        }
    }
}

#[test]
fn a_wrong_or_absent_file_is_named_and_the_old_picture_stays() {
    let desk = Desk::new();
    desk.write("notes.txt", "hello");
    desk.write("old.png", "precious");
    for (arguments, start) in [
        ("demo notes.txt --out old.png", "throng: notes.txt: "),
        ("demo walk.vrma --out old.png", "throng: walk.vrma: not a model, but an animation"),
        (
            "demo avatar.vrm --animation avatar.vrm --out old.png",
            "throng: avatar.vrm: not an animation",
        ),
        ("demo absent.vrm --out old.png", "throng: absent.vrm: "),
        ("render avatar.vrm --out old.png", "throng: avatar.vrm: not valid JSON"),
        ("bake notes.txt", "throng: notes.txt: not valid JSON"),
    ] {
        let message = refusal(&mut desk.command(arguments));
        assert!(message.starts_with(start), "{message}");
    }
    assert_eq!(desk.read("old.png"), b"precious");
}

#[test]
fn a_scripts_mistake_is_named_with_its_place() {
    let desk = Desk::new();
    for (member, value, expected) in [
        (
            "events",
            json!([{"frame": 0, "do": "set_expression", "name": "no\u{1b}pe", "weight": 1}]),
            r#"events[0]: the model has no expression "no\u{1b}pe""#,
        ),
        (
            "events",
            json!([{"frame": 1.0, "do": "dance\n"}]),
            r"events[0]: unknown variant `dance\n`",
        ),
        (
            "events",
            json!([{"frame": 0, "do": "set_root", "rotaton": [0, 0, 0, 1]}]),
            "events[0]: unknown field `rotaton`",
        ),
        ("events", json!([{"frame": 0, "do": "set_dt", "dt": -1}]), "events[0]: dt is -1"),
        ("options", json!({"springs": "no"}), "options: springs: invalid type"),
        ("record", json!({"frames": [2]}), "record: there is no frame 2"),
        ("record", json!({"sections": ["hats"]}), r#"record: a VRM script has no section "hats""#),
    ] {
        let mut script = json!({"model": "avatar.vrm", "dt": 0.1, "frames": 2});
        script[member] = value;
        desk.write("script.json", script.to_string());
        let message = refusal(&mut desk.command("bake script.json"));
        assert!(message.starts_with(&format!("throng: script.json: {expected}")), "{message}");
    }
}

#[test]
fn an_unknown_simd_level_lists_the_known_ones() {
    let message = refusal(Desk::new().command("bench").env("THRONG_SIMD", "mmx"));
    assert!(message.contains(throng_core::SimdLevel::default().name()), "{message}");
}
