//! The examples of `docs/command.md`, taken from the page.

use serde_json::Value;

use crate::support::Desk;

fn block(language: &str) -> &'static str {
    let page = include_str!("../../docs/command.md");
    let (_, rest) = page.split_once(&format!("```{language}")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_script_bakes_what_it_records_and_draws_its_view() {
    let desk = Desk::new();
    desk.write("hero.vrm", desk.read("avatar.vrm"));
    desk.write("script.json", block("json"));
    let script: Value = serde_json::from_str(block("json")).unwrap();

    let baked = desk.json("bake script.json");
    let frames = baked["frames"].as_array().unwrap();
    let numbers = Value::from_iter(frames.iter().map(|frame| frame["frame"].clone()));
    assert_eq!(numbers, script["record"]["frames"]);
    for section in script["record"]["sections"].as_array().unwrap() {
        let entries = &frames[0][section.as_str().unwrap()];
        assert!(!entries.as_object().unwrap().is_empty(), "{section}");
    }
    assert_ne!(frames[0]["nodes"], frames[1]["nodes"]);

    let picture = image::load_from_memory(&desk.draw("render script.json", "out.png")).unwrap();
    assert_eq!(script["view"]["width"], picture.width());
    assert_eq!(script["view"]["height"], picture.height());
}
