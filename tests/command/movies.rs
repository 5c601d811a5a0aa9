//! Movies, transparent backgrounds, and the safety of the files that they replace.

use std::{fs, io::Cursor};

use image::{AnimationDecoder, RgbaImage, codecs::png::PngDecoder};
use serde_json::{Value, json};

use crate::support::{Desk, refusal};

/// Seven frames of 1/60 s, and then two of 1/4 s.
fn write_walk(desk: &Desk, last_event: &Value) {
    let script = json!({
        "model": "avatar.vrm", "dt": 1.0 / 60.0, "frames": 9,
        "events": [
            {"frame": 0, "do": "play", "animation": "walk.vrma", "loop": true},
            {"frame": 7, "do": "set_dt", "dt": 0.25},
            last_event,
        ],
        "view": {"width": 96, "height": 64, "samples": 4},
    });
    desk.write("walk.json", script.to_string());
}

fn step_aside() -> Value {
    json!({"frame": 8, "do": "teleport", "translation": [2, 0, 0]})
}

/// Each frame, with its seconds.
fn apng_frames(bytes: Vec<u8>) -> Vec<(RgbaImage, f64)> {
    let frames = PngDecoder::new(Cursor::new(bytes)).unwrap().apng().unwrap().into_frames();
    let timed = frames.map(Result::unwrap).map(|frame| {
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        (frame.into_buffer(), f64::from(numerator) / f64::from(denominator) / 1000.0)
    });
    timed.collect()
}

fn gif_frames(bytes: &[u8]) -> Vec<gif::Frame<'static>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.read_info(bytes).unwrap().into_iter().map(Result::unwrap).collect()
}

#[test]
fn an_apng_has_every_frame_of_a_script_for_its_own_time_and_keeps_the_avatar_in_view() {
    let desk = Desk::new();
    write_walk(&desk, &step_aside());
    let frames = apng_frames(desk.draw("render walk.json --movie --transparent", "out.png"));
    assert_eq!(frames.len(), 9);
    for (index, (picture, seconds)) in frames.iter().enumerate() {
        let expected = if index < 7 { 1.0 / 60.0 } else { 0.25 };
        assert!((seconds - expected).abs() < 1e-6, "frame {index}: {seconds}");
        // The avatar stands on the left until the last frame, and leaves nothing behind.
        let drawn = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0);
        let sides: Vec<_> = drawn.map(|(x, _, _)| x > 48).collect();
        assert!(
            sides.len() > 100 && sides.iter().all(|&right| right == (index == 8)),
            "frame {index}"
        );
    }
    assert!(frames[0].0 != frames[7].0);
}

#[test]
fn a_gif_keeps_the_time_with_no_frame_that_players_would_stretch() {
    let desk = Desk::new();
    write_walk(&desk, &step_aside());
    let frames = gif_frames(&desk.draw("render walk.json --transparent", "out.gif"));
    let delays: Vec<_> = frames.iter().map(|frame| frame.delay).collect();
    assert_eq!(delays, [2, 3, 2, 3, 2, 25, 25]);
    for frame in frames {
        assert_eq!((frame.buffer[3], frame.dispose), (0, gif::DisposalMethod::Background));
        assert!(frame.buffer.chunks(4).filter(|pixel| pixel[3] == 255).count() > 100);
    }
}

#[test]
fn the_demos_movie_has_the_frames_and_the_rate_that_were_asked_for() {
    let arguments = "demo avatar.vrm model.json --instances 2 --size 96x64 --frames 3 --fps 8";
    let frames = apng_frames(Desk::new().draw(arguments, "out.png"));
    assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame.1)), [0.125; 3]);
    assert!(frames[0].0 != frames[1].0 && frames[1].0 != frames[2].0);
}

#[test]
fn a_transparent_picture_laid_over_white_is_the_picture_drawn_on_white() {
    let desk = Desk::new();
    let view = json!({"width": 64, "height": 64, "samples": 4, "background": [1, 1, 1]});
    desk.write(
        "script.json",
        json!({"model": "model.json", "dt": 0, "frames": 1, "view": view}).to_string(),
    );
    let [on_white, alone] =
        ["render script.json", "render script.json --transparent"].map(|arguments| {
            image::load_from_memory(&desk.draw(arguments, "out.png")).unwrap().into_rgba8()
        });
    assert!(alone.pixels().filter(|pixel| (32..224).contains(&pixel[3])).count() > 20);
    for (expected, pixel) in on_white.pixels().zip(alone.pixels()) {
        let alpha = f32::from(pixel[3]) / 255.0;
        for channel in 0..3 {
            let laid = alpha * f32::from(pixel[channel]) + (1.0 - alpha) * 255.0;
            assert!((laid - f32::from(expected[channel])).abs() <= 4.0, "{pixel:?}, {expected:?}");
        }
    }
}

#[test]
fn a_movie_that_fails_halfway_leaves_the_old_file_and_no_other() {
    let desk = Desk::new();
    write_walk(&desk, &json!({"frame": 8, "do": "dance"}));
    // With a camera there is no rehearsal, which would fail before the first frame.
    let mut script: Value = serde_json::from_slice(&desk.read("walk.json")).unwrap();
    script["view"]["camera"] = json!({});
    desk.write("walk.json", script.to_string());
    desk.write("movies/old.gif", "precious");
    let message = refusal(&mut desk.command("render walk.json --out movies/old.gif"));
    assert!(message.contains("dance"), "{message}");
    assert_eq!(desk.read("movies/old.gif"), b"precious");
    assert_eq!(fs::read_dir(desk.0.path().join("movies")).unwrap().count(), 1);

    let message = refusal(&mut desk.command("demo avatar.vrm --out absent/new.gif"));
    assert!(message.starts_with("throng: absent/new.gif: "), "{message}");
}
