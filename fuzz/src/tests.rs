//! The targets on seeded damage to every sample file: quick enough for each run of the tests.

use std::{fs, panic, path::Path};

use fastrand::Rng;
use throng_fixtures::live2d;

use crate::{TARGETS, Target};

/// Each target's seeds, and the full-size samples that are too slow to fuzz.
fn samples(target: &Target) -> Vec<Vec<u8>> {
    let large = match target.name {
        "vrm" => Some(throng_fixtures::vrm::avatar()),
        "vrma" => Some(throng_fixtures::vrm::walk()),
        "moc3" => Some(live2d::avatar().swap_remove(1).1),
        "moc" => Some(live2d::avatar_cubism2().swap_remove(1).1),
        "image" => Some(live2d::avatar().swap_remove(2).1),
        _ => None,
    };
    (target.seeds)().into_iter().chain(large).collect()
}

fn damaged(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    if random.u8(..4) == 0 {
        bytes.truncate(random.usize(..sample.len()));
        return bytes;
    }
    for _ in 0..random.u8(1..4) {
        // Most files keep their structure near their start.
        let reach = sample.len().div_ceil(1 << random.u8(..3));
        let byte = &mut bytes[random.usize(..reach)];
        *byte = match byte.is_ascii_digit() {
            true => b"0123456789-e"[random.usize(..12)],
            false => [random.u8(..), random.u8(..), 0, 1, 0x7f, 0xff][random.usize(..6)],
        };
    }
    bytes
}

/// A failure leaves its input behind, for the target's program to replay.
fn run(target: &Target, input: &[u8]) -> bool {
    panic::catch_unwind(|| (target.run)(input)).unwrap_or_else(|_| {
        let path = std::env::temp_dir().join(format!("throng-fuzz-{}", target.name));
        fs::write(&path, input).unwrap();
        panic!("the target {} failed on {}", target.name, path.display())
    })
}

#[test]
fn every_sample_loads_and_no_damage_to_it_does_harm() {
    const ROUNDS: usize = 240;
    for target in TARGETS {
        let (samples, mut random) = (samples(target), Rng::with_seed(7));
        assert!(samples.iter().all(|sample| run(target, sample)), "{}", target.name);
        let inputs = samples.iter().cycle().take(ROUNDS).map(|sample| damaged(sample, &mut random));
        let loaded = inputs.filter(|input| run(target, input)).count();
        assert!(loaded > 0, "no damaged input of {} got past the loader", target.name);
    }
}

#[test]
fn random_edits_get_past_the_syntax_and_do_no_harm() {
    const ROUNDS: usize = 400;
    for target in TARGETS.iter().filter(|target| target.name.ends_with("_edits")) {
        let mut random = Rng::with_seed(7);
        let mut input =
            |round: usize| Vec::from_iter((0..7 + round % 4 * 6).map(|_| random.u8(..)));
        let loaded = (0..ROUNDS).filter(|&round| run(target, &input(round))).count();
        assert!(loaded > ROUNDS / 3, "only {loaded} inputs of {} loaded", target.name);
    }
}

#[test]
fn every_target_has_its_program() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manifest = fs::read_to_string(root.join("Cargo.toml")).unwrap();
    for Target { name, .. } in TARGETS {
        let path = format!("fuzz_targets/{name}.rs");
        let program = fs::read_to_string(root.join(&path)).unwrap();
        assert!(
            manifest.contains(&path) && program.contains(&format!("target!({name:?})")),
            "{name}"
        );
    }
}
