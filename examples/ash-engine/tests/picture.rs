//! Runs the example.

#[path = "../common/compare.rs"]
mod compare;

#[test]
fn the_crowd_stands_on_the_floor_and_matches_the_command() {
    let scenery = compare::scenery_around_matching_avatars(env!("CARGO_BIN_EXE_ash-engine"));
    let sky = compare::sky_share(&scenery);
    assert!((0.05..0.5).contains(&sky), "the floor should leave a band of sky, not {sky}");
}
