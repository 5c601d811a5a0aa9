//! What is blended over what.

use glam::Quat;
use throng_core::{live2d, vrm};
use throng_vulkan::{Content, headless::Output};

use crate::{models::*, stage::*};

/// Lays half-transparent colours over black, first to last.
fn stacked(colors: &[[f32; 3]]) -> [f32; 3] {
    colors.iter().fold([0.0; 3], |under, over| {
        [0, 1, 2].map(|channel| under[channel].midpoint(over[channel]))
    })
}

#[test]
fn blended_materials_go_by_queue_within_an_avatar_and_by_distance_between_avatars() {
    let queued = |color, offset: i32| {
        let mut material = toon(color, 0.5);
        material["extensions"]["VRMC_materials_mtoon"]["renderQueueOffsetNumber"] = offset.into();
        material
    };
    // In both files the later queue stands first.
    let (warm, cool) = (
        squares([queued(RED, 0), queued(GREEN, -3)]),
        squares([queued(BLUE, -1), queued(WHITE, -2)]),
    );
    let mut crowd = vrm::Crowd::new();
    for (model, z) in [(&warm, 0.2), (&warm, -0.2), (&cool, 0.0)] {
        crowd.spawn(model, vrm::Placement::at([0.0, 0.0, z])).unwrap();
    }
    let mut stage = Stage::new([32, 32], Output::Srgb);
    let picture = stage.draw(&[Content::Vrm(&crowd)], stage.flat(2.0));
    assert_light(
        picture.centre(),
        stacked(&[GREEN, RED, WHITE, BLUE, GREEN, RED]),
        "three avatars",
    );
}

#[test]
fn blended_avatars_stack_alike_at_any_size() {
    let (back, front) = (squares([toon(RED, 0.5)]), squares([toon(BLUE, 0.5)]));
    let mut crowd = vrm::Crowd::new();
    // Its tilt brings its first corner before the other square, but not its centre.
    let tilted =
        vrm::Placement { rotation: Quat::from_rotation_y(0.5).into(), ..Default::default() };
    crowd.spawn(&back, tilted).unwrap();
    crowd.spawn(&front, vrm::Placement::at([0.0, 0.0, 0.1])).unwrap();
    let mut stage = Stage::new([64, 64], Output::Srgb);
    let [large, small] =
        [2.0, 12.0].map(|height| stage.draw(&[Content::Vrm(&crowd)], stage.flat(height)).centre());
    assert!(large[2] > large[0] && small == large, "{large:?} and {small:?}");
}

#[test]
fn live2d_avatars_stack_by_depth_and_then_by_age() {
    let models = [[RED, GREEN], [BLUE, WHITE]].map(|colors| {
        let mut collage = Collage::default();
        colors.into_iter().for_each(|color| _ = collage.band([0.0, 1.0], color, 0.5));
        collage.model()
    });
    let mut crowd = live2d::Crowd::new();
    let placed = [(0, 1.0), (0, 0.0), (1, 0.0)];
    for (model, depth) in placed {
        crowd.spawn(&models[model], live2d::Placement::IDENTITY.with_depth(depth)).unwrap();
    }
    let mut stage = Stage::new([32, 32], Output::Unorm);
    let [red, green, blue] = stacked(&[RED, GREEN, BLUE, WHITE, RED, GREEN]);
    let picture = stage.draw(&[Content::Live2d(&crowd)], stage.flat(2.0));
    assert_stored(picture.centre(), [red, green, blue, 1.0], "three avatars");
}
