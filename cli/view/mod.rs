//! `throng view`.

mod controls;
mod drops;
mod gizmos;
mod gpu;
mod hud;
mod pick;
mod skeleton;
mod sketch;
mod viewer;

use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;
use throng_core::SimdLevel;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

use self::viewer::Viewer;
use crate::scene::{self, Scene};

/// Not every window manager says when it brings a window back.
const HIDDEN_POLL: Duration = Duration::from_millis(250);

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    scene: scene::Options,
    /// Samples to a pixel [default: 4, or 1 on a software driver]
    #[arg(long, value_name = "N")]
    samples: Option<u32>,
}

pub(crate) fn run(options: &Options, simd: SimdLevel) -> Result<()> {
    let events = connect()?;
    let mut scene = Scene::load(&options.scene, simd)?;
    scene.enable_detail();
    let mut app = App { options, scene: Some(scene), viewer: None, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome?;
    // The viewer is gone, so this includes leaks.
    Ok(gpu::check_validation()?)
}

fn connect() -> Result<EventLoop<()>> {
    #[cfg(target_os = "linux")]
    {
        anyhow::ensure!(
            std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty()),
            "view needs an X11 or XWayland display, and DISPLAY is not set; demo draws without one"
        );
        // winit would panic.
        if xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
            return Err(no_window("libxkbcommon-x11 is missing"));
        }
    }
    // winit puts a place in its own source before the cause.
    EventLoop::new().map_err(|error| {
        let text = error.to_string();
        no_window(
            text.strip_prefix("os error at ")
                .and_then(|text| text.split_once(": "))
                .map_or(&text, |(_, cause)| cause),
        )
    })
}

fn no_window(cause: &str) -> anyhow::Error {
    anyhow!(
        "view cannot open a window: {cause}; it needs a running display, and the libraries of \
         `apt install libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0`"
    )
}

struct App<'a> {
    options: &'a Options,
    /// Until the window can be opened.
    scene: Option<Scene>,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl App<'_> {
    fn end(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        (self.viewer, self.outcome) = (None, outcome);
        events.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.scene.take().map(|scene| Viewer::open(events, self.options, scene)) {
            Some(Ok(viewer)) => self.viewer = Some(viewer),
            Some(Err(error)) => self.end(events, Err(error)),
            None => {}
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = &mut self.viewer else { return };
        let outcome = viewer.hear(event);
        if outcome.is_err() || viewer.is_done {
            self.end(events, outcome);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(viewer) = &mut self.viewer else { return };
        events.set_control_flow(ControlFlow::wait_duration(HIDDEN_POLL));
        if viewer.is_hidden() {
            viewer.note_break();
        } else {
            viewer.window.request_redraw();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.viewer = None;
    }
}
