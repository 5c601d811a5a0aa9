//! `view`, driven as a user drives it. The title and the screen say when each step has happened.
//!
//! It looks only at avatars that were spawned during a pause, so no pose depends on the machine's speed.

mod display;

use std::{cell::RefCell, env, iter, process::Stdio};

use image::{Rgb, RgbImage, imageops};
use serde_json::{Value, json};

use self::display::{Display, Process, wait_for};
use crate::support::{Desk, refusal, skip};

const SIZE: [u16; 2] = [400, 300];
/// It crosses the heads of two avatars that stand side by side.
const HEAD_ROW: u32 = 80;
const BONE: [u8; 3] = [0, 89, 255];
const SPRING: [u8; 3] = [255, 0, 153];
const COLLIDER: [u8; 3] = [0, 178, 51];
const MARK: [u8; 3] = [255, 140, 0];
const ALARM: [u8; 3] = [178, 26, 31];

struct Session {
    desk: Desk,
    viewer: RefCell<Process>,
    display: Display,
}

impl Session {
    #[track_caller]
    fn wait_for<T>(&self, what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
        wait_for(what, || {
            let mut viewer = self.viewer.borrow_mut();
            assert!(viewer.0.try_wait().unwrap().is_none(), "before {what}: {}", viewer.errors());
            ask()
        })
    }

    /// Waits until the title has this text, and gives the window.
    #[track_caller]
    fn expect_title(&self, text: &str) -> u32 {
        self.wait_for(text, || self.display.titled().filter(|(_, title)| title.contains(text))).0
    }

    #[track_caller]
    fn expect_screen(
        &self,
        what: &str,
        size: [u16; 2],
        holds: impl Fn(&RgbImage) -> bool,
    ) -> RgbImage {
        self.wait_for(what, || Some(self.display.screenshot(size)).filter(&holds))
    }

    #[track_caller]
    fn key(&self, key: &str, title: &str) {
        self.display.xdotool(&format!("key {key}"));
        self.expect_title(title);
    }

    /// Does something that changes the picture below the figures and above the news.
    #[track_caller]
    fn expect_change(&self, action: &str, least_pixels: usize) {
        let stage = |screen: &RgbImage| imageops::crop_imm(screen, 0, 36, 400, 224).to_image();
        let before = stage(&self.display.screenshot(SIZE));
        self.display.xdotool(action);
        self.expect_screen(action, SIZE, |screen| {
            stage(screen).pixels().zip(before.pixels()).filter(|(a, b)| a != b).count()
                >= least_pixels
        });
    }

    /// Shows the help and hides it. The screen, which lags behind the title, then has all earlier input.
    fn flash_help(&self) {
        let is_dark = |pixel: &&Rgb<u8>| pixel.0.iter().all(|value| (30..100).contains(value));
        for is_shown in [true, false] {
            self.display.xdotool("key h");
            self.expect_screen("the help to come and go", SIZE, |screen| {
                (screen.pixels().filter(is_dark).count() > 40_000) == is_shown
            });
        }
    }

    /// Does something that changes the title, and gives the new one.
    #[track_caller]
    fn next_title(&self, action: &str) -> String {
        let (_, old) = self.display.titled().unwrap();
        self.display.xdotool(action);
        self.wait_for(action, || self.display.titled().filter(|(_, new)| *new != old)).1
    }

    fn drop_file(&self, name: &str) {
        self.display.drop_file(self.expect_title("throng"), &self.desk.0.path().join(name));
    }
}

fn count(screen: &RgbImage, color: [u8; 3]) -> usize {
    screen
        .pixels()
        .filter(|pixel| pixel.0.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 6))
        .count()
}

/// The topmost pixel of the middle column, below the figures, that is not the background.
fn crown(screen: &RgbImage) -> Option<u32> {
    let (x, background) =
        (screen.width() / 2, screen.get_pixel(screen.width() - 1, screen.height() - 1));
    (34..screen.height() / 2)
        .find(|&y| screen.get_pixel(x, y) != background)
        .filter(|_| background.0 != [0; 3])
}

/// The middle of each long stretch of [`HEAD_ROW`] that is not the background.
fn bodies(screen: &RgbImage) -> Vec<u32> {
    let is_drawn = |&x: &u32| screen.get_pixel(x, HEAD_ROW) != screen.get_pixel(0, HEAD_ROW);
    let drawn: Vec<_> = (0..screen.width()).filter(is_drawn).collect();
    let stretches = drawn.chunk_by(|a, b| a + 1 == *b).filter(|stretch| stretch.len() > 12);
    stretches.map(|stretch| stretch[stretch.len() / 2]).collect()
}

/// A VRM file with more expressions, which move nothing.
fn with_presets(glb: &[u8], names: &[&str]) -> Vec<u8> {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
    let (text, rest) = glb[20..].split_at(length as usize);
    let mut gltf: Value = serde_json::from_slice(text).unwrap();
    for name in names {
        gltf["extensions"]["VRMC_vrm"]["expressions"]["preset"][name] = json!({});
    }
    let mut text = gltf.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let lengths = [20 + text.len() + rest.len(), text.len()].map(|len| (len as u32).to_le_bytes());
    [&glb[..8], lengths.as_flattened(), b"JSON", &text, rest].concat()
}

#[test]
fn a_user_can_do_all_that_the_help_lists() {
    let Some(display) = Display::start() else {
        assert!(env::var_os("CI").is_none(), "Xvfb or xdotool is missing");
        return skip("a_user_can_do_all_that_the_help_lists", "Xvfb or xdotool is missing");
    };
    let desk = Desk::new();
    missing_libraries(&desk, &display);
    let mut command =
        desk.command("view avatar.vrm --animation walk.vrma --size 400x300 --samples 4");
    let viewer =
        Process(command.env("DISPLAY", &display.name).stderr(Stdio::piped()).spawn().unwrap());
    let session = Session { desk, viewer: viewer.into(), display };
    let window = session.expect_title("1 avatar");
    session.display.xdotool(&format!("windowfocus {window}"));

    clicks_and_keys(&session);
    sizes(&session, window);
    drops(&session);

    session.display.xdotool("key q");
    let mut viewer = session.viewer.into_inner();
    let status = wait_for("the end", || viewer.0.try_wait().unwrap());
    let errors = viewer.errors();
    assert!(
        status.success() && errors.lines().count() == 1 && errors.contains("bad.vrm"),
        "{errors}"
    );
}

/// An empty file in the place of a library keeps that from loading.
fn missing_libraries(desk: &Desk, display: &Display) {
    for (library, version) in [("libxkbcommon-x11", 0), ("libXcursor", 1)] {
        desk.write(&format!("{library}/{library}.so"), "");
        desk.write(&format!("{library}/{library}.so.{version}"), "");
        let mut command = desk.command("view");
        let message =
            refusal(command.env("DISPLAY", &display.name).env("LD_LIBRARY_PATH", library));
        assert!(message.contains("apt install") && !message.contains(".rs"), "{message}");
    }
}

fn clicks_and_keys(session: &Session) {
    session.key("space", "paused");
    session
        .desk
        .write("avatar.vrm", with_presets(&session.desk.read("avatar.vrm"), &["lookUp", "sad"]));
    session.drop_file("avatar.vrm");
    session.expect_title("1 avatar, paused - loaded avatar.vrm");
    session.flash_help();
    let top =
        crown(&session.expect_screen("an avatar", SIZE, |screen| crown(screen).is_some())).unwrap();
    session.display.xdotool(&format!("mousemove 200 {} click 1", top + 12));
    session.expect_title("avatar 0 (avatar.vrm): head, playing wave");
    session.expect_screen("the mark", SIZE, |screen| count(screen, MARK) > 20);
    session.display.xdotool("key Escape");
    session.expect_screen("no mark", SIZE, |screen| count(screen, MARK) < 5);

    for (key, color) in [(1, BONE), (2, SPRING), (3, COLLIDER)] {
        session.display.xdotool(&format!("key {key}"));
        session.expect_screen("an overlay", SIZE, |screen| count(screen, color) > 20);
        session.display.xdotool(&format!("key {key}"));
        session.expect_screen("no overlay", SIZE, |screen| count(screen, color) < 5);
    }
    // Nothing but the eyes can move.
    session.expect_change("mousemove 5 60", 2);
    session.expect_change("mousemove 395 60", 2);
    let titles = iter::repeat_with(|| session.next_title("key e"));
    let cycle: Vec<_> = titles.take_while(|title| !title.ends_with("expression: none")).collect();
    assert!(cycle.iter().any(|title| title.ends_with("expression: sad")), "{cycle:?}");
    assert!(!cycle.iter().any(|title| title.contains("look")), "{cycle:?}");
    session.key("c", "playing: wave");
    session.expect_change("mousemove 20 150 mousedown 1 mousemove 90 150 mouseup 1", 1000);
    session.expect_change("mousedown 3 mousemove 150 150 mouseup 3", 3000);
    session.expect_change("click --repeat 2 --delay 1 4", 3000);
    session.expect_change("key f", 3000);
    session.key("ctrl+q plus plus", "4 avatars");
    session.key("minus minus space", "1 avatar -");
    session.key("space", "1 avatar, paused");
}

fn sizes(session: &Session, window: u32) {
    // The mask atlas takes a share of the window, however small that is.
    session.display.xdotool(&format!("key 4 windowsize {window} 1 1"));
    session.key("c", "playing: walk");
    session.display.xdotool(&format!("key 4 windowunmap {window}"));
    session.display.xdotool(&format!("windowmap {window} windowsize {window} 640 480"));
    session.expect_screen("a larger picture", [640, 480], |screen| crown(screen).is_some());
    session.display.xdotool(&format!("windowsize {window} 400 300 windowfocus {window}"));
    session.expect_screen("the first size", SIZE, |screen| crown(screen).is_some());
}

fn drops(session: &Session) {
    session.desk.write("bad.vrm", &session.desk.read("avatar.vrm")[..999]);
    session.drop_file("bad.vrm");
    session.expect_title("bad.vrm: ");
    session.expect_screen("the error", SIZE, |screen| count(screen, ALARM) > 2000);

    let files = throng_fixtures::live2d::avatar();
    session.desk.write("flat.zip", throng_fixtures::zip(files.clone()));
    session.drop_file("flat.zip");
    session.expect_title("2 avatars, paused - loaded flat.zip");
    let motion = &files.iter().find(|(path, _)| path.ends_with(".motion3.json")).unwrap().0;
    for name in ["walk.vrma", motion] {
        session.drop_file(name);
        session.expect_title(&format!("loaded {}", name.rsplit('/').next().unwrap()));
    }

    // The newcomer stands on one side or the other.
    session.flash_help();
    let screen = session.expect_screen("two avatars", SIZE, |screen| bodies(screen).len() >= 2);
    let bodies = bodies(&screen);
    let titles = [bodies[0], bodies[bodies.len() - 1]]
        .map(|x| session.next_title(&format!("mousemove {x} {HEAD_ROW} click 1")));
    assert!(titles.iter().any(|title| title.contains("avatar 1 (flat.zip): Head")), "{titles:?}");
    session.expect_change("key 4", 2000);
}

#[test]
fn with_no_display_it_says_so_in_one_line() {
    let message = refusal(Desk::new().command("view").env_remove("DISPLAY"));
    assert!(message.contains("DISPLAY is not set"), "{message}");
}
