//! Draws the workloads, as the peers' benchmarks do.

use std::{
    mem::take,
    time::{Duration, Instant},
};

use anyhow::Result;
use image::RgbaImage;
use serde::Serialize;
use throng_vulkan::{Camera, FrameStats, Lighting, View, headless::Headless};

use super::{
    field::Field,
    workload::{SCREEN, Workload, screen_share},
};
use crate::{
    draw::{AMBIENT, SUN, backdrop, content, draw_whole, picture, settings},
    output::milliseconds,
    script::AnyCrowd,
};

/// The counts are those of the last frame.
#[derive(Serialize)]
pub(super) struct DrawFigures {
    device: String,
    /// The mean time to prepare, record and submit a frame.
    record_ms: f64,
    /// The mean time from then until the device has finished.
    wait_ms: f64,
    draw_calls: usize,
    draw_records: usize,
    triangles: u64,
    mask_passes: usize,
    layer_passes: usize,
}

pub(super) struct Studio {
    host: Headless,
    /// In place of the camera that shows a whole grid.
    pub(super) field: Option<Field>,
    background: [f32; 4],
    detail_px: f32,
    last: FrameStats,
    recording: Duration,
    waiting: Duration,
    frames: u32,
}

impl Studio {
    pub(super) fn new(
        workloads: &[Box<dyn Workload>],
        detail_px: f32,
        dry_run: bool,
    ) -> Result<Self> {
        // VRM comes first, and so decides for a mixed crowd.
        let (output, background) = backdrop(workloads[0].crowd());
        let mut settings = settings(SCREEN, output);
        settings.renderer.simplify_meshes = detail_px > 0.0;
        settings.dry_run = dry_run;
        let host = Headless::new(&settings)?;
        Ok(Self {
            host,
            field: None,
            background,
            detail_px,
            last: FrameStats::default(),
            recording: Duration::ZERO,
            waiting: Duration::ZERO,
            frames: 0,
        })
    }

    /// Draws one frame and waits for it. Several workloads stand side by side.
    pub(super) fn draw(&mut self, workloads: &[Box<dyn Workload>]) -> Result<()> {
        let start = Instant::now();
        let contents: Vec<_> = workloads.iter().map(|workload| content(workload.crowd())).collect();
        let numbers: Vec<_> = (0..workloads.len()).collect();
        let size = screen_share(workloads.len());
        let view = |(workload, only): (&dyn Workload, _)| -> View<'_> {
            let only: &[usize] = only;
            let mut view = self.host.view(match self.field {
                Some(field) => field.camera(size[0] as f32 / size[1] as f32),
                None => camera(workload.crowd(), size),
            });
            (view.origin, view.size, view.only) = ([only[0] as u32 * size[0], 0], size, Some(only));
            (view.lighting, view.detail_px) = (Lighting::new(&[SUN], AMBIENT), self.detail_px);
            view
        };
        let views: Vec<_> =
            workloads.iter().map(AsRef::as_ref).zip(numbers.chunks(1)).map(view).collect();
        self.last = draw_whole(&mut self.host, self.background, &contents, &views)?;
        let submitted = Instant::now();
        self.host.wait()?;
        self.recording += submitted - start;
        self.waiting += submitted.elapsed();
        self.frames += 1;
        Ok(())
    }

    /// The last frame.
    pub(super) fn picture(&mut self) -> Result<RgbaImage> {
        picture(&mut self.host, SCREEN)
    }

    /// The figures of the frames since the last call.
    pub(super) fn take_figures(&mut self) -> DrawFigures {
        let FrameStats { draw_calls, draw_records, triangles, mask_passes, layer_passes, .. } =
            self.last;
        let frames = f64::from(take(&mut self.frames).max(1));
        let [record_ms, wait_ms] =
            [&mut self.recording, &mut self.waiting].map(|sum| milliseconds(take(sum)) / frames);
        let device = self.host.device_name().to_owned();
        DrawFigures {
            device,
            record_ms,
            wait_ms,
            draw_calls,
            draw_records,
            triangles,
            mask_passes,
            layer_passes,
        }
    }
}

/// Shows a workload's whole crowd in a view of this size.
fn camera(crowd: AnyCrowd<'_>, size: [u32; 2]) -> Camera {
    let [width, height] = size.map(|side| side as f32);
    match crowd {
        AnyCrowd::Live2d(_) => Camera::flat([width / 2.0, height / 2.0], [width, height]),
        AnyCrowd::Vrm(crowd) => {
            let columns = (crowd.len() as f32).sqrt().ceil();
            let position = [0.0, 1.0 + 0.8 * columns, 3.0 + 1.6 * columns];
            // A view that is narrower than 4:3 zooms out to keep the grid's width.
            let half_height = 15f32.to_radians().tan() * (4.0 / 3.0 * height / width).max(1.0);
            let depths = [0.1, 10.0 + 4.0 * columns];
            Camera::perspective(
                position,
                [0.0, 0.6, 0.0],
                2.0 * half_height.atan(),
                width / height,
                depths,
            )
        }
    }
}
