//! All of the command that touches Vulkan.

use anyhow::{Result, bail};
use image::RgbaImage;

use crate::{family::AnyCrowd, script::Script, workload::Workload};

/// Draws a crowd as the script's `view` says.
pub(crate) fn script_view(_: &Script, _: AnyCrowd<'_>) -> Result<RgbaImage> {
    bail!("drawing is not built yet")
}

#[derive(Default, serde::Serialize)]
pub(crate) struct DrawFigures {}

/// Draws the workloads of `bench` and `demo`.
pub(crate) struct Studio;

impl Studio {
    pub(crate) fn new(_detail_px: f32) -> Result<Self> {
        bail!("drawing is not built yet")
    }

    /// Draws one frame and waits for it.
    pub(crate) fn draw(&mut self, _: &[Box<dyn Workload>]) -> Result<()> {
        bail!("drawing is not built yet")
    }

    /// The last frame.
    pub(crate) fn picture(&mut self) -> Result<RgbaImage> {
        bail!("drawing is not built yet")
    }

    /// The figures of the frames since the last call.
    pub(crate) fn take_figures(&mut self) -> DrawFigures {
        DrawFigures::default()
    }

    pub(crate) fn device_name(&self) -> &str {
        ""
    }
}
