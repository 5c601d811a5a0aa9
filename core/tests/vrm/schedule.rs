//! Who gets which detail: viewpoints, staggering and the budget.

use std::time::Duration;

use glam::{Mat4, Vec3, camera::rh::proj::directx};
use throng_core::{
    AvatarId, Error, Viewpoint,
    vrm::{Bone, Crowd, Model, Placement, Play},
};
use throng_fixtures::vrm::humanoid;

use crate::support::{DT, Solo, bits, load, load_clip, sample, thresholds, track, vrma, walk};

/// At a height of 1 m, looking down -Z. A metre at a distance of a metre is 500 pixels.
fn viewpoint() -> Viewpoint {
    let projection = directx::perspective(90f32.to_radians(), 1.0, 0.1, 100.0);
    Viewpoint::new((projection * Mat4::from_translation(Vec3::NEG_Y)).to_cols_array(), 1000.0)
}

fn interval_at(model: &Model, placement: Placement, viewpoints: &[Viewpoint]) -> Option<u32> {
    let mut solo = Solo::at(model, placement);
    solo.crowd.enable_detail().set_viewpoints(viewpoints).unwrap();
    solo.run(1, DT);
    solo.get().update_interval()
}

#[test]
fn importance_is_the_height_in_the_nearest_viewpoint_that_sees_the_avatar() {
    let (model, front) = (sample(), [viewpoint()]);
    let interval =
        |at, viewpoints: &[Viewpoint]| interval_at(&model, Placement::at(at), viewpoints);
    // The sample is between 1.3 and 2 m tall.
    assert_eq!(interval([0.0, 0.0, -2.0], &front), Some(1));
    assert_eq!(interval([0.0, 0.0, -4.5], &front), Some(2));
    assert_eq!(interval([0.0, 0.0, -9.0], &front), Some(4));
    assert_eq!(interval([0.0, 0.0, -150.0], &front), Some(16), "the far plane does not count");
    assert_eq!(interval([0.0, 0.0, 0.0], &front), Some(1));
    assert_eq!(interval([9.5, 0.0, -9.0], &front), Some(4), "an arm may reach into view");
    for unseen in [[0.0, 0.0, 9.0], [15.0, 0.0, -9.0], [0.0, -15.0, -9.0]] {
        assert_eq!(interval(unseen, &front), None);
        assert_eq!(interval(unseen, &[]), Some(1));
    }

    let giant = Placement { scale: [-4.0, 4.0, 4.0], ..Placement::at([0.0, 0.0, -9.0]) };
    assert_eq!(interval_at(&model, giant, &front), Some(1));
    let shadows = directx::orthographic(-20.0, 20.0, -20.0, 20.0, -20.0, 20.0);
    let both = [viewpoint(), Viewpoint::new(shadows.to_cols_array(), 1000.0)];
    assert_eq!(interval([0.0, 0.0, 9.0], &both), Some(8));
    assert_eq!(interval([0.0, 0.0, -2.0], &both), Some(1));
}

#[test]
fn an_avatar_that_its_clip_carries_into_view_is_awake() {
    let (model, mut glb) = (load(&humanoid()), vrma());
    let hips = model.bone_node(Bone::Hips).unwrap();
    let rest = model.nodes()[hips].rest.translation;
    track(&mut glb, hips, "translation", "LINEAR", &[0.0, 1.0], &[rest, [-20.0, rest[1], 0.0]]);
    let mut solo = Solo::at(&model, Placement::at([20.0, 0.0, -5.0]));
    solo.crowd.enable_detail().set_viewpoints(&[viewpoint()]).unwrap();
    solo.run(1, DT);
    assert!(!solo.get().instance().is_visible());
    solo.set().play(&load_clip(&glb), Play::once()).unwrap();
    solo.run(80, DT);
    assert!(solo.get().instance().is_visible() && solo.bone_position(Bone::Hips).x.abs() < 0.01);
}

#[test]
fn after_a_cut_a_distant_avatar_is_at_full_detail_at_once() {
    for frames in 8..16 {
        let mut solo = Solo::at(&sample(), Placement::at([0.0, 0.0, -70.0]));
        solo.crowd.enable_detail().set_viewpoints(&[viewpoint()]).unwrap();
        solo.run(frames, DT);
        assert_eq!(solo.get().update_interval(), Some(8));
        solo.set().set_placement(Placement::at([0.0, 0.0, -2.0])).unwrap();
        solo.crowd.enable_detail().note_cut();
        solo.run(1, DT);
        assert_eq!((solo.get().update_interval(), solo.get().palette()[0][2][3]), (Some(1), -2.0));
    }
}

fn walkers(count: usize) -> (Crowd, Vec<AvatarId>) {
    let (model, walk, mut crowd) = (load(&humanoid()), walk(), Crowd::new());
    let ids: Vec<_> =
        (0..count).map(|_| crowd.spawn(&model, Placement::IDENTITY).unwrap()).collect();
    ids.iter().for_each(|&id| crowd.avatar_mut(id).unwrap().play(&walk, Play::looped()).unwrap());
    crowd.enable_detail();
    (crowd, ids)
}

#[test]
fn every_frame_has_an_equal_share_of_the_keys_whoever_is_awake() {
    for every in [1, 2, 4, 5] {
        let (mut crowd, ids) = walkers(160 * every);
        let importances: Vec<_> = (0..ids.len())
            .map(|number| Some(if number % every == 0 { 5.0 } else { 0.0 }))
            .collect();
        crowd.set_importances(&ids, &importances).unwrap();
        crowd.update(DT).unwrap();
        let outputs = |crowd: &Crowd| {
            ids.iter().map(|&id| bits(&crowd.avatar(id).unwrap())).collect::<Vec<_>>()
        };
        for _ in 0..16 {
            let before = outputs(&crowd);
            crowd.update(DT).unwrap();
            let keys =
                before.iter().zip(outputs(&crowd)).filter(|(before, after)| *before != after);
            assert!(keys.count().abs_diff(160 / 16) <= 3);
        }
    }
}

/// The frames here take what their rates imply, a microsecond a key, so no clock is read.
#[test]
fn a_budget_is_met_and_used_and_spares_a_pinned_avatar() {
    let (mut crowd, ids) = walkers(300);
    crowd.avatar_mut(ids[7]).unwrap().set_importance(Some(f32::INFINITY)).unwrap();
    let mut frame = |budget: Duration| {
        crowd.update(DT).unwrap();
        let intervals = ids.iter().map(|&id| crowd.avatar(id).unwrap().update_interval().unwrap());
        let time: Duration = intervals.map(|interval| Duration::from_micros(1) / interval).sum();
        crowd.enable_detail().keep_budget(budget, time);
        assert_eq!(crowd.avatar(ids[7]).unwrap().update_interval(), Some(1));
        time
    };
    for (micros, frames_to_settle) in [(200, 60), (90, 60), (15, 100), (120, 200)] {
        let budget = Duration::from_micros(micros);
        (0..frames_to_settle).for_each(|_| _ = frame(budget));
        for _ in 0..30 {
            let share = frame(budget).div_duration_f32(budget);
            assert!((0.7..1.0).contains(&share), "{share} of {budget:?}");
        }
    }
    let times: Vec<_> = (0..100).map(|_| frame(Duration::from_secs(1))).collect();
    assert_eq!(times[99], Duration::from_micros(300));
}

#[test]
fn refused_settings_change_nothing() {
    let (mut crowd, ids) = walkers(2);
    let refused = Err(Error::OutOfRange("importance"));
    assert_eq!(crowd.set_importances(&ids, &[Some(0.0), Some(f32::NAN)]), refused);
    assert_eq!(crowd.avatar_mut(ids[0]).unwrap().set_importance(Some(-1.0)), refused);
    let detail = crowd.enable_detail();
    assert!(detail.set_thresholds(thresholds(|lost| lost.face = f32::INFINITY)).is_err());
    assert!(
        detail
            .set_viewpoints(&[Viewpoint::new([0.0; 16], 9.0), Viewpoint::new([f32::NAN; 16], 9.0)])
            .is_err()
    );
    detail.keep_budget(Duration::ZERO, Duration::ZERO);
    crowd.update(DT).unwrap();
    assert_eq!(crowd.avatar(ids[0]).unwrap().update_interval(), Some(1));
}
