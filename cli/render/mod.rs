//! `throng render`.

mod view;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use glam::Vec3;
use image::{RgbaImage, imageops};
use throng_core::SimdLevel;
use throng_vulkan::{Camera, headless::Headless};

use self::view::Shot;
use crate::{
    bake, draw,
    output::{self, Film, PictureOptions, Progress},
    script::{AnyCrowd, Script},
};

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    script: bake::Options,
    /// The picture to write: a PNG, or a movie of every frame for .apng and .gif
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    picture: PictureOptions,
}

pub(crate) fn run(options: &Options, simd: SimdLevel) -> Result<()> {
    let script = options.script.open()?;
    let mut performer = script.performer(options.script.crowd.get(), simd)?;
    let is_movie = options.picture.is_movie(&options.out);
    let is_vrm = matches!(performer.crowd(), AnyCrowd::Vrm(_));
    let must_rehearse = is_movie && is_vrm && view::lacks_camera(&script)?;
    let reach = must_rehearse.then(|| output::quietly(|| rehearse(&script, simd))).transpose()?;

    let first_drawn = if is_movie { 0 } else { script.frames - 1 };
    let mut film = Film::new(&options.out, script.frames - first_drawn)?;
    let mut studio = None;
    let progress = Progress::new("rendering", script.frames as usize);
    script.perform(&mut *performer, |frame, dt, performer| {
        let crowd = performer.crowd();
        if frame == first_drawn {
            let shot = Shot::new(&script, crowd, reach)?;
            studio = Some(Studio::new(shot, crowd, &options.picture).context(script.name())?);
        }
        if let Some(studio) = &mut studio {
            film.add(studio.draw(crowd).with_context(|| script.name())?, dt.into())?;
        }
        progress.advance();
        Ok(())
    })?;
    studio.map_or(Ok(()), |studio| studio.host.close())?;
    film.save()
}

/// Runs a VRM script unseen, for the box around all that its avatar does.
fn rehearse(script: &Script, simd: SimdLevel) -> Result<[Vec3; 2]> {
    let [mut min, mut max] = [Vec3::INFINITY, Vec3::NEG_INFINITY];
    script.perform(&mut *script.performer(1, simd)?, |_, _, performer| {
        if let AnyCrowd::Vrm(crowd) = performer.crowd() {
            let [low, high] = view::corners(crowd)?;
            (min, max) = (min.min(low), max.max(high));
        }
        Ok(())
    })?;
    Ok([min, max])
}

struct Studio {
    host: Headless,
    shot: Shot,
    background: [f32; 4],
}

impl Studio {
    fn new(shot: Shot, crowd: AnyCrowd<'_>, picture: &PictureOptions) -> Result<Self> {
        let (output, usual_background) = draw::backdrop(crowd);
        let background = picture.background(shot.background.unwrap_or(usual_background));
        let mut settings = draw::settings(shot.size, output);
        (settings.samples, settings.renderer.simplify_meshes) = (shot.samples, false);
        Ok(Self { host: Headless::new(&settings)?, shot, background })
    }

    fn draw(&mut self, crowd: AnyCrowd<'_>) -> Result<RgbaImage> {
        let mut view = self.host.view(upside_down(self.shot.camera));
        self.shot.set_up(&mut view);
        draw::draw_whole(&mut self.host, self.background, &[draw::content(crowd)], &[view])?;
        let mut picture = draw::picture(&mut self.host, self.shot.size)?;
        imageops::flip_vertical_in_place(&mut picture);
        Ok(picture)
    }
}

/// OpenGL counts rows from the bottom, and so gives a pixel on a horizontal edge to the other side of
/// it than Vulkan does. Scripts are drawn in its way, since their pictures are compared with its own.
fn upside_down(mut camera: Camera) -> Camera {
    camera.projection.iter_mut().skip(1).step_by(4).for_each(|y| *y = -*y);
    camera
}
