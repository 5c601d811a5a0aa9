//! Setting, stacking and removing expressions.

use throng_core::live2d::{Expression, Model};

use crate::support::*;

/// How far the mouth smiles and the cheeks blush.
fn face(solo: &Solo) -> [f32; 2] {
    [10, 11].map(|parameter| solo.read().parameters()[parameter])
}

fn smile_and_shy(model: &Model) -> [&Expression; 2] {
    ["smile", "shy"].map(|name| model.expression(name).unwrap())
}

#[test]
fn one_expression_replaces_another_but_not_a_stacked_one() {
    for model in both_samples() {
        let (mut solo, [smile, shy]) = (Solo::new(&model), smile_and_shy(&model));
        solo.control().set_expression(shy).unwrap();
        assert_near(&face(solo.run(33)), &[0.0, 0.5], 1e-6);
        solo.control().set_expression(smile).unwrap();
        assert_eq!(face(solo.run(80)), [1.0, 0.0]);

        solo.control().stack_expression(shy).unwrap();
        solo.control().stack_expression(shy).unwrap();
        assert_near(&face(solo.run(33)), &[1.0, 0.5], 1e-6);
        solo.control().set_expression(smile).unwrap();
        assert_eq!(face(solo.run(80)), [1.0, 1.0]);
        assert!(
            solo.read().expression() == Some(smile) && solo.read().stacked_expressions().eq([shy])
        );
        solo.control().reset_expressions();
        assert_eq!(face(solo.run(1)), [0.0, 0.0]);
    }
}

#[test]
fn a_removed_expression_fades_out() {
    for model in both_samples() {
        let (mut solo, [smile, shy]) = (Solo::new(&model), smile_and_shy(&model));
        solo.control().set_expression(smile).unwrap();
        solo.control().stack_expression(shy).unwrap();
        solo.run(80).control().remove_expression(smile).unwrap();
        assert_near(&face(solo.run(32)), &[0.5, 1.0], 0.03);
        solo.control().remove_expression(shy).unwrap();
        assert_eq!((face(solo.run(80)), solo.read().expression()), ([0.0, 0.0], None));
    }
}

#[test]
fn a_passing_expression_gives_way_to_the_lasting_one() {
    for model in both_samples() {
        let (mut solo, [smile, shy]) = (Solo::new(&model), smile_and_shy(&model));
        solo.control().set_expression(smile).unwrap();
        solo.run(80).control().set_expression_for(shy, 2.0).unwrap();
        assert_eq!(face(solo.run(128)), [0.0, 1.0]);
        assert_eq!(face(solo.run(80)), [1.0, 0.0]);
    }
}

#[test]
fn an_expression_can_be_added_after_loading() {
    let model = sample();
    let json = br#"{"FadeInTime": 0,
        "Parameters": [{"Id": "ParamEyeLOpen", "Value": 0.25, "Blend": "Multiply"}]}"#;
    let mut solo = Solo::new(&model);
    solo.control().set_expression(&model.expression_from_bytes("wink", json).unwrap()).unwrap();
    assert_eq!(solo.run(3).value("ParamEyeLOpen"), 0.25);
}

#[test]
fn removing_an_expression_during_a_cross_fade_makes_no_jump() {
    for model in both_samples() {
        let (mut solo, [smile, shy]) = (Solo::new(&model), smile_and_shy(&model));
        solo.control().set_expression(smile).unwrap();
        solo.run(80).control().set_expression(shy).unwrap();
        let before = face(solo.run(8));
        solo.control().remove_expression(shy).unwrap();
        assert_near(&face(solo.run(1)), &before, 0.03);
        assert_eq!(face(solo.run(80)), [0.0, 0.0]);
    }
}

#[test]
fn a_random_expression_can_pass_and_a_reset_spares_the_stack() {
    let model = sample();
    let (mut solo, [smile, shy]) = (Solo::new(&model), smile_and_shy(&model));
    solo.control().set_random_expression_for(0.5).unwrap();
    assert!(
        solo.run(31).read().expression().is_some() && solo.run(1).read().expression().is_none()
    );
    solo.control().set_expression(smile).unwrap();
    solo.control().stack_expression(shy).unwrap();
    solo.run(80).control().unset_expression();
    assert_eq!(face(solo.run(1)), [0.0, 1.0]);
}

#[test]
fn removing_a_passing_expression_goes_back_to_the_lasting_one() {
    let model = sample();
    let (mut solo, [smile, shy]) = (Solo::new(&model), smile_and_shy(&model));
    solo.control().set_expression(smile).unwrap();
    solo.run(80).control().set_expression_for(shy, 60.0).unwrap();
    solo.run(80).control().remove_expression(shy).unwrap();
    assert_eq!(face(solo.run(80)), [1.0, 0.0]);
}
