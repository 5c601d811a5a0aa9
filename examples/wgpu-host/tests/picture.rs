//! Runs the example.

#[path = "../common/compare.rs"]
mod compare;

#[test]
fn the_crowd_matches_the_command() {
    let scenery = compare::scenery_around_matching_avatars(env!("CARGO_BIN_EXE_wgpu-host"));
    assert!(compare::sky_share(&scenery) > 0.999);
}
