//! Hit tests and pins, through placements.

use std::f32::consts::FRAC_PI_2;

use throng_core::live2d::{Crowd, Placement};

use crate::support::*;

/// On the sample's left iris, in model units.
const IRIS: [f32; 2] = [0.1, 0.15];

#[test]
fn hits_come_front_to_back_and_follow_the_placement() {
    let mut placement = Placement::at([10.0, 20.0]).with_rotation(FRAC_PI_2).with_mirror(true);
    placement.scale = [2.0, 4.0];
    for model in both_samples() {
        let mut solo = Solo::new(&model);
        solo.control().set_placement(placement).unwrap();
        let (avatar, point) = (solo.read(), [9.4, 19.8]);
        assert_near(&avatar.instance().to_scene(IRIS), &point, 1e-5);
        let drawables: Vec<_> =
            avatar.hit_drawables(point).map(|id| &*model.drawables()[id.index()].name).collect();
        assert_eq!(drawables, ["Fringe", "LashL", "IrisL", "EyeWhiteL", "Face", "BackHair"]);
        let parts: Vec<_> =
            avatar.hit_parts(point).map(|id| &*model.parts()[id.index()].name).collect();
        assert_eq!(parts, ["PartFrontHair", "PartFace", "PartBackHair"]);
        assert!(avatar.hit_areas(point).map(|area| &area.name).eq(["Head"]));
        assert!(avatar.instance().is_mirrored() && avatar.hit_drawables(IRIS).next().is_none());

        solo.control().set_placement(Placement::IDENTITY.with_scale(0.0)).unwrap();
        assert_eq!(solo.read().hit_drawables([0.0; 2]).count(), 0);
    }
}

#[test]
fn the_avatar_under_a_point_is_the_nearest_that_is_drawn() {
    let ([model, other], mut crowd) = (both_samples(), Crowd::new());
    let near = crowd.spawn(&other, Placement::IDENTITY.with_depth(1.0)).unwrap();
    let [earlier, later] =
        [&model, &other].map(|model| crowd.spawn(model, Placement::IDENTITY).unwrap());
    let aside = crowd.spawn(&model, Placement::at([5.0, 0.0]).with_depth(9.0)).unwrap();
    assert_eq!(
        [IRIS, [5.0, 0.0], [2.5, 0.0]].map(|point| crowd.avatar_at(point)),
        [Some(near), Some(aside), None]
    );
    crowd.set_visibilities(&[near], &[false]).unwrap();
    assert_eq!(crowd.avatar_at(IRIS), Some(later));
    crowd.set_opacities(&[later], &[0.0]).unwrap();
    assert_eq!(crowd.avatar_at(IRIS), Some(earlier));
}

#[test]
fn a_pin_rides_its_mesh() {
    let mut solo = Solo::new(&sample());
    assert_eq!(solo.read().pin("Dress", IRIS), Ok(None));
    let pin = solo.read().pin("Face", IRIS).unwrap().unwrap();
    // The neck, at the origin, turns clockwise by 0.45 degrees for each unit.
    let turn = -9_f32.to_radians();
    let [x, y] = glam::Vec2::from_angle(turn).rotate(IRIS.into()).into();
    let pinned = solo.with("ParamAngleZ", 20.0).read().pinned(&pin).unwrap();
    assert_near(&[pinned.position[0], pinned.position[1], pinned.rotation], &[x, y, turn], 1e-5);

    solo.control().set_placement(Placement::at([1.0, 0.0]).with_mirror(true)).unwrap();
    let pinned = solo.read().pinned(&pin).unwrap();
    assert_near(
        &[pinned.position[0], pinned.position[1], pinned.rotation],
        &[1.0 - x, y, -turn],
        1e-5,
    );
    assert!(Solo::new(&sample()).read().pinned(&pin).is_err());
}
