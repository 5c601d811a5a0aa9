//! The text in the window: the figures, the help and the latest news.

use std::{
    fmt::Display,
    time::{Duration, Instant},
};

use glam::Vec2;
use throng_core::Printable;

use super::{
    controls::help,
    sketch::{Color, LETTER, Sketch},
};
use crate::output::{self, milliseconds};

const INK: Color = [1.0; 4];
const PANEL: Color = [0.1, 0.12, 0.18, 0.95];
const ALARM: Color = [0.7, 0.1, 0.12, 1.0];
const MARGIN: f32 = 8.0;
const LINE_HEIGHT: f32 = LETTER.y + 2.0;
const NEWS_TIME: Duration = Duration::from_secs(8);
/// A name in a file may have any length.
const LONGEST_NEWS: usize = 400;
/// The figures are means over this long, so that they can be read.
const METER_TIME: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Hud {
    pub(super) shows_help: bool,
    news: Option<News>,
    /// The frames since the figures were made: their count, their time, and the update's share.
    meter: (u32, Duration, Duration),
    figures: String,
}

struct News {
    text: String,
    color: Color,
    /// None for an error, which stays until there is other news.
    until: Option<Instant>,
}

impl Hud {
    pub(super) fn say(&mut self, text: impl Display) {
        self.post(text, PANEL, Some(Instant::now() + NEWS_TIME));
    }

    /// Shows an error that the viewer gets over, and prints it too.
    pub(super) fn complain(&mut self, text: impl Display) {
        output::note(format_args!("throng: {text}"));
        self.post(text, ALARM, None);
    }

    fn post(&mut self, text: impl Display, color: Color, until: Option<Instant>) {
        let text = Printable(text).to_string().chars().take(LONGEST_NEWS).collect();
        self.news = Some(News { text, color, until });
    }

    pub(super) fn count_frame(&mut self, frame: Duration, update: Duration) {
        // The first frame after a break has no length, and would flatter the mean.
        if frame.is_zero() {
            return;
        }
        let (count, frames, updates) = &mut self.meter;
        (*count, *frames, *updates) = (*count + 1, *frames + frame, *updates + update);
        if *frames >= METER_TIME {
            let [frame, update] = [*frames, *updates].map(|sum| milliseconds(sum / *count));
            self.figures = format!("frame {frame:.1} ms  update {update:.2} ms  ");
            self.meter = Default::default();
        }
    }

    /// The window's title has the news too, in any script, where the font has only Latin letters.
    pub(super) fn title(&self, state: &str) -> String {
        match &self.news {
            Some(news) => format!("throng: {state} - {}", news.text),
            None => format!("throng: {state}"),
        }
    }

    pub(super) fn draw(&self, sketch: &mut Sketch, state: &str, picture: Vec2) {
        let mut lines = vec![format!("{state}  {}H: help", self.figures)];
        if self.shows_help {
            lines.push(String::new());
            lines.extend(help());
        }
        panel(sketch, &lines, PANEL, |_| 0.0);

        let is_fresh = |news: &&News| news.until.is_none_or(|until| Instant::now() < until);
        if let Some(news) = self.news.as_ref().filter(is_fresh) {
            let columns = (picture.x / sketch.scale - 4.0 * MARGIN) / LETTER.x;
            let letters: Vec<_> = news.text.chars().collect();
            let lines: Vec<_> =
                letters.chunks(columns.max(1.0) as usize).map(String::from_iter).collect();
            panel(sketch, &lines, news.color, |height| picture.y - height);
        }
    }
}

/// The pixels to one of the font's: the screen's own factor, as far as the help then fits the picture.
pub(super) fn scale(density: f32, picture: Vec2) -> f32 {
    let help_height = (help().count() + 2) as f32 * LINE_HEIGHT + 3.0 * MARGIN;
    density.round().min((picture.y / help_height).floor()).max(1.0)
}

/// At the left edge. `top` places it, given its height with its margins.
fn panel(sketch: &mut Sketch, lines: &[String], color: Color, top: impl Fn(f32) -> f32) {
    let columns = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let (margin, step) = (MARGIN * sketch.scale, Vec2::new(LETTER.x, LINE_HEIGHT) * sketch.scale);
    let size = Vec2::new(columns as f32, lines.len() as f32) * step + Vec2::new(2.0, 1.0) * margin;
    let corner = Vec2::new(0.0, top(size.y + 2.0 * margin)) + margin;
    sketch.fill([corner, corner + size], color);
    for (row, line) in lines.iter().enumerate() {
        let offset = Vec2::new(margin, margin / 2.0 + sketch.scale + row as f32 * step.y);
        sketch.text(corner + offset, line, INK);
    }
}
