//! Pictures and movies: PNG, APNG and GIF, encoded a frame at a time.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::Args;
use image::RgbaImage;

use super::spool::Spool;

/// An APNG's ticks to a second. All the usual frame rates divide it.
const APNG_RATE: u16 = 6000;
const GIF_RATE: u16 = 100;
/// Players show a GIF frame of fewer ticks for a tenth of a second instead.
const SHORTEST_GIF_DELAY: u64 = 2;
/// The palette is learnt from one pixel in so many.
const GIF_SAMPLING: i32 = 10;

#[derive(Args)]
pub(crate) struct PictureOptions {
    /// Write a movie even to a .png, as an APNG
    #[arg(long)]
    movie: bool,
    /// Leave the background transparent
    #[arg(long)]
    pub(crate) transparent: bool,
}

impl PictureOptions {
    pub(crate) fn is_movie(&self, path: &Path) -> bool {
        self.movie || has_extension(path, "apng") || has_extension(path, "gif")
    }

    pub(crate) fn background(&self, usual: [f32; 4]) -> [f32; 4] {
        if self.transparent { [0.0; 4] } else { usual }
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(crate) fn save_picture(path: &Path, picture: RgbaImage) -> Result<()> {
    let mut film = Film::new(path, 1)?;
    film.add(picture, 0.0)?;
    film.save()
}

/// A file of frames of one size: a GIF if its name says so, and else a PNG. A movie loops.
pub(crate) struct Film {
    path: PathBuf,
    spool: Spool,
    /// The first frame makes it.
    encoder: Option<Encoder>,
    frames: u32,
    added: u32,
    seconds: f64,
    /// The sum of the delays so far. Each makes up for the rounding of those before it.
    ticks: u64,
}

enum Encoder {
    Png(png::Writer<BufWriter<File>>),
    Gif(gif::Encoder<BufWriter<File>>),
}

impl Film {
    /// Nothing happens to `path` until [`save`](Self::save).
    pub(crate) fn new(path: &Path, frames: u32) -> Result<Self> {
        let spool = Spool::new(path).with_context(|| path.display().to_string())?;
        let path = path.to_owned();
        Ok(Self { path, spool, encoder: None, frames, added: 0, seconds: 0.0, ticks: 0 })
    }

    /// Adds a frame with straight alpha, which shows for so many seconds.
    pub(crate) fn add(&mut self, picture: RgbaImage, seconds: f64) -> Result<()> {
        self.added += 1;
        self.seconds += seconds;
        self.encode(picture).with_context(|| self.path.display().to_string())
    }

    /// Puts the file in its place, once it has all its frames.
    pub(crate) fn save(self) -> Result<()> {
        let Self { path, spool, encoder, .. } = self;
        let deliver = || -> Result<()> {
            match encoder.context("there is no frame")? {
                Encoder::Png(writer) => writer.finish()?,
                Encoder::Gif(writer) => writer.into_inner()?.flush()?,
            }
            Ok(spool.deliver()?)
        };
        deliver().with_context(|| path.display().to_string())
    }

    fn encode(&mut self, picture: RgbaImage) -> Result<()> {
        let encoder = match self.encoder.take() {
            Some(encoder) => encoder,
            None => self.start(&picture)?,
        };
        let due = |rate: u16| (self.seconds * f64::from(rate)).round() as u64 - self.ticks;
        match self.encoder.insert(encoder) {
            Encoder::Png(writer) => {
                let delay = due(APNG_RATE);
                if self.frames > 1 {
                    let (numerator, denominator) = fraction(delay);
                    writer.set_frame_delay(numerator, denominator)?;
                }
                writer.write_image_data(&picture)?;
                self.ticks += delay;
            }
            Encoder::Gif(writer) => {
                // A frame that is too short is left out, and the next one takes its time.
                let delay = due(GIF_RATE);
                if delay >= SHORTEST_GIF_DELAY || self.added == self.frames {
                    writer.write_frame(&gif_frame(picture, delay.max(SHORTEST_GIF_DELAY))?)?;
                    self.ticks += delay;
                }
            }
        }
        Ok(())
    }

    fn start(&self, first: &RgbaImage) -> Result<Encoder> {
        let file = BufWriter::new(self.spool.writer()?);
        if has_extension(&self.path, "gif") {
            let [width, height] = gif_size(first)?;
            let mut encoder = gif::Encoder::new(file, width, height, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            return Ok(Encoder::Gif(encoder));
        }
        let mut encoder = png::Encoder::new(file, first.width(), first.height());
        encoder.set_color(png::ColorType::Rgba);
        if self.frames > 1 {
            encoder.set_animated(self.frames, 0)?;
        }
        Ok(Encoder::Png(encoder.write_header()?))
    }
}

/// APNG ticks as seconds, in the finest fraction whose terms have 16 bits.
fn fraction(ticks: u64) -> (u16, u16) {
    let in_units =
        |unit: u16| Some((u16::try_from(ticks / u64::from(unit)).ok()?, APNG_RATE / unit));
    [1, 60, APNG_RATE].into_iter().find_map(in_units).unwrap_or((u16::MAX, 1))
}

fn gif_size(picture: &RgbaImage) -> Result<[u16; 2]> {
    let side = |side| u16::try_from(side).context("the picture is too large for a GIF");
    Ok([side(picture.width())?, side(picture.height())?])
}

fn gif_frame(mut picture: RgbaImage, delay: u64) -> Result<gif::Frame<'static>> {
    let [width, height] = gif_size(&picture)?;
    // A GIF's pixel is there or not.
    picture.pixels_mut().filter(|pixel| pixel[3] < 128).for_each(|pixel| pixel.0 = [0; 4]);
    Ok(gif::Frame {
        delay: delay.try_into().unwrap_or(u16::MAX),
        dispose: gif::DisposalMethod::Background,
        ..gif::Frame::from_rgba_speed(width, height, &mut picture, GIF_SAMPLING)
    })
}
