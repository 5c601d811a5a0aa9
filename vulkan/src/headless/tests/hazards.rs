//! Shows that the validation layer reports each kind of hazard, so that its silence means something.

use std::io::Write;

use ash::vk::BufferUsageFlags;
use glam::UVec2;

use crate::{
    gpu::{Attachment, Buffer, Commands, Image, ImageDesc, Rect, Residence, Usage},
    headless::{Headless, Settings, validation::Checks},
};

fn host() -> Headless {
    Headless::new(&Settings { validate: true, ..Settings::new([1, 1]) }).unwrap()
}

fn is_skipped(test: &str) -> bool {
    // SAFETY: as in `Instance::new`.
    let is_basic = Checks::of(&unsafe { ash::Entry::load() }.unwrap()).unwrap() == Checks::Basic;
    if is_basic {
        assert!(
            std::env::var_os("THRONG_NEW_LAYER").is_none(),
            "the validation layer is an old one"
        );
        // Past the test harness, which would swallow it.
        writeln!(std::io::stderr(), "SKIPPED {test}: the layer is too old; run scripts/validate")
            .unwrap();
    }
    is_basic
}

/// Submits each recording without waiting for the last, and returns whether a hazard is reported.
fn is_hazard(host: &mut Headless, recordings: &[&dyn Fn(&Commands<'_>)]) -> bool {
    let gpu = host.renderer.gpu().clone();
    for (frame, record) in host.frames.iter_mut().zip(recordings) {
        let run = frame.run(&host.device, |raw| {
            // SAFETY: `run` is recording `raw`, and the resources outlive the wait.
            record(&unsafe { Commands::new(&gpu, raw) });
            Ok(())
        });
        run.unwrap();
    }
    host.wait()
        .inspect_err(|error| {
            assert!(error.to_string().to_lowercase().contains("hazard"), "{error}")
        })
        .is_err()
}

fn buffers(host: &Headless) -> [Buffer; 2] {
    let usage = BufferUsageFlags::TRANSFER_SRC | BufferUsageFlags::TRANSFER_DST;
    [(); 2].map(|()| Buffer::new(host.renderer.gpu(), "test", 4, usage, Residence::Device).unwrap())
}

#[test]
fn a_missing_barrier_between_copies_is_caught() {
    let mut host = host();
    let [a, b] = &buffers(&host);
    let there_and_back = |commands: &Commands<'_>| {
        commands.copy_buffer(a, b, 0..4);
        commands.copy_buffer(b, a, 0..4);
    };
    assert!(is_hazard(&mut host, &[&there_and_back]));
}

#[test]
fn a_missing_barrier_between_submissions_is_caught() {
    if is_skipped("hazards between submissions") {
        return;
    }
    let mut host = host();
    let [a, b] = &buffers(&host);
    let copy = |commands: &Commands<'_>| commands.copy_buffer(a, b, 0..4);
    let copy_later = |commands: &Commands<'_>| {
        commands.barrier(Usage::COPY_TARGET, Usage::COPY_TARGET);
        copy(commands);
    };
    assert!(!is_hazard(&mut host, &[&copy, &copy_later]));
    assert!(is_hazard(&mut host, &[&copy, &copy]));
}

#[test]
fn a_missing_barrier_after_a_pass_is_caught() {
    if is_skipped("hazards on attachments") {
        return;
    }
    let mut host = host();
    let usage = ash::vk::ImageUsageFlags::COLOR_ATTACHMENT | ash::vk::ImageUsageFlags::TRANSFER_SRC;
    let desc = ImageDesc::new(UVec2::ONE, ash::vk::Format::R8G8B8A8_UNORM, usage);
    let image = Image::new(host.renderer.gpu(), "test", desc).unwrap();
    let view = image.layer_view(0).unwrap();
    let color = Attachment { view: view.raw(), clear: Some(Default::default()), resolve: None };
    for (awaited, is_wrong) in [(Usage::COLOR, false), (Usage::NEW, true)] {
        let draw_and_move_on = |commands: &Commands<'_>| {
            commands.transition(&image, Usage::NEW, Usage::COLOR);
            commands.pass(Rect::of_size(UVec2::ONE), Some(color), None, || ());
            commands.transition(&image, awaited, Usage::COPY_SOURCE);
        };
        assert_eq!(is_hazard(&mut host, &[&draw_and_move_on]), is_wrong);
    }
}
