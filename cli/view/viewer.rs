//! The open window: what each event does, and what each frame shows.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use glam::Vec2;
use throng_vulkan::View;
use winit::{dpi::PhysicalSize, event::WindowEvent, event_loop::ActiveEventLoop, window::Window};

use super::{
    Options,
    controls::{Command, Controls},
    drops::{Drops, Step},
    gizmos::{self, Overlays},
    gpu::Screen,
    hud::{self, Hud},
    pick::pick,
    sketch::Sketch,
};
use crate::{
    output::counted,
    scene::{Eye, Scene, style},
};

/// After a longer frame, the scene falls behind the clock rather than jump.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// Keys grow no crowd beyond this.
const MOST_AVATARS: usize = 1 << 15;

pub(super) struct Viewer {
    pub(super) window: Arc<Window>,
    pub(super) is_done: bool,
    screen: Screen,
    scene: Scene,
    eye: Eye,
    /// Whether the eye frames the crowd, and goes on doing so as that or the window changes.
    is_framing: bool,
    picked: Option<usize>,
    overlays: Overlays,
    is_paused: bool,
    is_occluded: bool,
    window_size: [u32; 2],
    /// When the last frame began, unless there has been a break since.
    last_frame: Option<Instant>,
    controls: Controls,
    drops: Drops,
    hud: Hud,
    sketch: Sketch,
    title: String,
}

impl Viewer {
    pub(super) fn open(
        events: &ActiveEventLoop,
        options: &Options,
        mut scene: Scene,
    ) -> Result<Self> {
        let size = options.scene.size;
        let attributes = Window::default_attributes()
            .with_title("throng")
            .with_inner_size(PhysicalSize::<u32>::from(size));
        let window =
            Arc::new(events.create_window(attributes).context("the window does not open")?);
        let screen = Screen::new(window.clone(), options.samples)?;
        scene.set_count(options.scene.crowd.instances_to_view(screen.is_software()))?;
        Ok(Self {
            screen,
            eye: Eye { orbit: scene.framing(None, size), size, pointer: None },
            is_done: false,
            is_framing: true,
            picked: None,
            overlays: Overlays::default(),
            is_paused: false,
            is_occluded: false,
            window_size: size,
            last_frame: None,
            controls: Controls::default(),
            drops: Drops::new(options.scene.crowd.root.get()),
            hud: Hud::default(),
            sketch: Sketch { shapes: Vec::new(), scale: 1.0 },
            title: String::new(),
            scene,
            window,
        })
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.is_occluded
            || self.window_size.contains(&0)
            || self.window.is_minimized() == Some(true)
    }

    pub(super) fn note_break(&mut self) {
        self.last_frame = None;
    }

    pub(super) fn hear(&mut self, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.is_done = true,
            WindowEvent::RedrawRequested if !self.is_done => self.frame()?,
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::DroppedFile(path) => self.drops.add(path),
            WindowEvent::Resized(size) => {
                self.window_size = size.into();
                self.screen.note_resize();
            }
            other => {
                return self.controls.hear(&other).map_or(Ok(()), |command| self.obey(command));
            }
        }
        Ok(())
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let (count, height) = (self.scene.members().len(), self.eye.pixels().y);
        self.is_framing &=
            !matches!(command, Command::Turn(_) | Command::Pan(_) | Command::Zoom(_));
        match command {
            Command::Turn(drag) => self.eye.orbit.turn(drag / height),
            Command::Pan(drag) => self.eye.orbit.pan(drag / height),
            Command::Zoom(drag) => self.eye.orbit.zoom(drag / height),
            Command::Pick(pixel) => self.pick(pixel)?,
            Command::Unpick => self.picked = None,
            Command::Frame => {
                self.is_framing = self.picked.is_none();
                self.eye.orbit = self.scene.framing(self.picked, self.eye.size);
                self.scene.note_cut();
            }
            Command::NextExpression => {
                let name = self.scene.next_expression(self.picked)?;
                self.hud.say(format_args!("expression: {}", name.as_deref().unwrap_or("none")));
            }
            Command::NextAnimation => {
                let name = self.scene.next_animation(self.picked)?;
                self.hud.say(format_args!("playing: {}", name.as_deref().unwrap_or("nothing")));
            }
            Command::Grow => self.set_count((2 * count).min(MOST_AVATARS).max(count))?,
            Command::Shrink => self.set_count(count.div_ceil(2))?,
            Command::Pause => self.is_paused ^= true,
            Command::Bones => self.overlays.bones ^= true,
            Command::Springs => self.overlays.springs ^= true,
            Command::Colliders => self.overlays.colliders ^= true,
            Command::Masks => self.overlays.masks ^= true,
            Command::Help => self.hud.shows_help ^= true,
            Command::Quit => self.is_done = true,
        }
        Ok(())
    }

    fn pick(&mut self, pixel: Vec2) -> Result<()> {
        let hit = pick(&self.scene, &self.eye, pixel);
        self.picked = hit.as_ref().map(|hit| hit.number);
        if let Some(hit) = hit {
            let playing = self.scene.greet(hit.number, &hit.part)?;
            let playing = playing.map(|name| format!(", playing {name}")).unwrap_or_default();
            let model = &self.scene.actor_of(hit.number).name;
            self.hud.say(format_args!("avatar {} ({model}): {}{playing}", hit.number, hit.part));
        }
        Ok(())
    }

    fn set_count(&mut self, count: usize) -> Result<()> {
        self.scene.set_count(count)?;
        self.picked = self.picked.filter(|&number| number < count);
        self.reframe();
        Ok(())
    }

    fn reframe(&mut self) {
        if self.is_framing {
            self.eye.orbit = self.scene.framing(None, self.eye.size);
            self.scene.note_cut();
        }
    }

    fn take_drops(&mut self) {
        match self.drops.advance(&mut self.scene, &mut self.screen) {
            Ok(None) => {}
            Ok(Some(Step::Began(name))) => self.hud.say(format_args!("loading {name}")),
            Ok(Some(Step::Taught(name))) => self.hud.say(format_args!("loaded {name}")),
            Ok(Some(Step::Recast(name))) => {
                self.hud.say(format_args!("loaded {name}"));
                (self.picked, self.is_framing) = (None, true);
                self.reframe();
            }
            Err(error) => self.hud.complain(format_args!("{error:#}")),
        }
        self.screen.drain_damaged().for_each(|error| self.hud.complain(error));
    }

    fn frame(&mut self) -> Result<()> {
        let Some(size) = self.screen.fit(self.window_size)? else { return Ok(()) };
        if std::mem::replace(&mut self.eye.size, size) != size {
            self.reframe();
        }
        self.take_drops();

        let start = Instant::now();
        let elapsed = self.last_frame.replace(start).map_or(Duration::ZERO, |last| start - last);
        let dt = if self.is_paused { 0.0 } else { elapsed.min(LONGEST_STEP).as_secs_f32() };
        self.eye.pointer = self.controls.pointer();
        self.scene.update(dt, &self.eye)?;
        self.hud.count_frame(elapsed, start.elapsed());
        self.draw()
    }

    fn draw(&mut self) -> Result<()> {
        let state = self.state();
        let Self { scene, eye, sketch, .. } = self;
        sketch.shapes.clear();
        sketch.scale = hud::scale(self.window.scale_factor() as f32, eye.pixels());
        gizmos::draw(sketch, scene, eye, self.overlays, self.picked);
        self.hud.draw(sketch, &state, eye.pixels());

        let mut view = View::new(self.screen.target(), eye.size, eye.camera());
        view.lighting = style::LIGHTING;
        // The atlas takes a part of the left side, below the figures.
        let mut atlas = view;
        atlas.origin[1] = eye.size[1] / 8;
        atlas.size = [eye.size[0].div_ceil(3), (eye.size[1] * 3).div_ceil(4)];
        (atlas.only, atlas.mask_atlas) = (Some(&[][..]), true);
        let views = &[view, atlas][..1 + usize::from(self.overlays.masks)];
        self.screen.draw(style::BACKGROUND, &scene.contents(), views, &sketch.shapes)?;

        let title = self.hud.title(&state);
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn state(&self) -> String {
        counted(self.scene.members().len(), "avatar") + if self.is_paused { ", paused" } else { "" }
    }
}
