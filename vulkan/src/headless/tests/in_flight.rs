//! Runs each frame as late as a host may, so that later frames have every chance to disturb it.

use throng_core::{live2d, vrm};

use crate::{
    Camera, Content, Phase,
    gpu::Commands,
    headless::{Headless, Output, Settings, canvas::Canvas},
};

const FRAMES: usize = 8;

/// The crowds grow and shrink, so that buffers and pages are remade on the way.
fn crowds(
    (solid, flat): &(vrm::Model, live2d::Model),
    frame: usize,
) -> (vrm::Crowd, live2d::Crowd) {
    let (mut solids, mut flats) = (vrm::Crowd::new(), live2d::Crowd::new());
    for number in 0..[2, 50, 7][frame % 3] {
        let cell = (number + frame) % 50;
        let [x, y] = [(cell % 10) as f32 - 4.5, 1.0 - (cell / 10) as f32 / 2.0];
        if number < 3 {
            solids.spawn(solid, vrm::Placement::at([x, -y, 0.0])).unwrap();
        }
        let id = flats.spawn(flat, live2d::Placement::at([x, y])).unwrap();
        flats.avatar_mut(id).unwrap().set_opacity([1.0, 0.6][number % 2]).unwrap();
    }
    (solids, flats)
}

/// Each frame has its own canvas, and is submitted only when its slot is needed again.
fn pictures(frames_in_flight: usize, force_staging: bool) -> Vec<Vec<u8>> {
    let mut settings =
        Settings { validate: true, output: Output::Unorm, ..Settings::new([100, 50]) };
    let options = &mut settings.renderer;
    (options.frames_in_flight, options.force_staging) = (frames_in_flight, force_staging);
    (options.simplify_meshes, options.max_texture_side) = (false, 16);
    let (mut host, models) = (Headless::new(&settings).unwrap(), super::models());
    let (gpu, view) = (host.renderer.gpu().clone(), host.view(Camera::flat([0.0; 2], [10.0, 5.0])));
    let canvas = |_| Canvas::new(&gpu, settings.size, Canvas::target(&gpu, &settings)).unwrap();
    let mut canvases = Vec::from_iter((0..FRAMES).map(canvas));

    for number in 0..FRAMES + frames_in_flight {
        let slot = &mut host.frames[number % frames_in_flight];
        if number >= frames_in_flight {
            slot.submit(&host.device).unwrap();
        }
        let Some(canvas) = canvases.get(number) else { continue };
        let (solids, flats) = crowds(&models, number);
        let contents = [Content::Vrm(&solids), Content::Live2d(&flats)];
        // SAFETY: `record` has waited for the oldest frame, and the loop submits all in order.
        let recorded = slot.record(&host.device, |raw| unsafe {
            let (frame, commands) =
                (host.renderer.prepare(raw, &contents, &[view])?, Commands::new(&gpu, raw));
            canvas.pass(&commands, [0.0; 4], || {
                frame.draw(raw, 0, Phase::Opaque);
                frame.draw(raw, 0, Phase::Transparent);
            });
            canvas.read_back(&commands);
            Ok(frame.stats())
        });
        assert!(recorded.is_ok_and(|stats| stats.mask_passes > 0 && stats.layer_passes > 0));
        host.unload([models.0.id(), models.1.id()][number % 2]);
    }
    host.wait().unwrap();
    canvases.iter_mut().map(|canvas| canvas.readback.mapped().to_vec()).collect()
}

#[test]
fn every_frame_in_flight_looks_as_it_does_alone() {
    let alone = pictures(1, false);
    assert!(alone.windows(2).all(|pair| pair[0] != pair[1]));
    for force_staging in [false, true] {
        for (number, picture) in pictures(3, force_staging).iter().enumerate() {
            assert!(*picture == alone[number], "frame {number}, staged: {force_staging}");
        }
    }
}
