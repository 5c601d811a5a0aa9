//! Drawing into arrays.

mod camera;
mod residents;
mod scene;

use std::{mem::forget, process, sync::Arc};

use pyo3::{prelude::*, types::PyTuple};
use throng_vulkan::{
    FrameStats,
    headless::{Headless, Output, Settings},
};

pub(crate) use self::{camera::Camera, residents::Held};
use self::{residents::Residents, scene::Scene};
use crate::{
    arrays::{Dtype, Sink, export},
    convert::{Keywords, Object, Options, quoted, record, word},
    crowd::AnyModel,
    error::{Failure, Result, guard},
    shared::Shared,
};

const OUTPUTS: [(&str, Output); 4] = [
    ("srgb", Output::Srgb),
    ("unorm", Output::Unorm),
    ("hdr", Output::Hdr),
    ("depth", Output::Depth),
];

#[derive(Clone, Copy, PartialEq)]
struct Picture {
    size: [u32; 2],
    output: Output,
    samples: u32,
}

impl Picture {
    fn dtype(self) -> Dtype {
        match self.output {
            Output::Hdr => Dtype::Plain("float16"),
            Output::Depth => Dtype::F32,
            _ => Dtype::U8,
        }
    }

    fn shape(self) -> Vec<usize> {
        let [width, height] = self.size.map(|side| side as usize);
        if self.output == Output::Depth { vec![height, width] } else { vec![height, width, 4] }
    }
}

struct Host {
    headless: Headless,
    picture: Option<Picture>,
    residents: Residents,
    stats: FrameStats,
}

impl Host {
    fn render(
        &mut self,
        scene: &Scene,
        picture: Picture,
        premultiplied: bool,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        if self.picture != Some(picture) {
            self.headless.set_picture(picture.size, picture.output, picture.samples)?;
            self.picture = Some(picture);
        }
        let drawn = scene.draw(&mut self.headless, &mut self.residents);
        self.residents.unload_unused(&mut self.headless);
        self.stats = drawn?;
        if premultiplied && picture.output != Output::Srgb {
            return sink.fill(&picture.shape(), self.headless.pixels()?);
        }
        let mut pixels = self.headless.straight_pixels()?;
        if premultiplied {
            premultiply(&mut pixels);
        }
        sink.fill(&picture.shape(), &pixels)
    }
}

/// An sRGB picture is premultiplied in linear light, and toolkits want that done to the stored values.
fn premultiply(pixels: &mut [u8]) {
    for [color @ .., alpha] in pixels.as_chunks_mut::<4>().0 {
        // Colour without alpha is added light.
        if !matches!(*alpha, 0 | 255) {
            *color = color.map(|value| ((u16::from(value) * u16::from(*alpha) + 127) / 255) as u8);
        }
    }
}

/// Draws crowds into numpy arrays, on a Vulkan device of its own. It needs no display.
///
/// One renderer serves any number of crowds and picture sizes. Textures larger than `max_texture_side`
/// are halved. `simplify_meshes` builds coarser VRM meshes for distant avatars. `atlas_budget` bounds
/// the bytes of Live2D's masks, and `memory_limit` all bytes. `validate` turns each message of Vulkan's
/// validation layer into an error.
#[pyclass(module = "throng", frozen, weakref)]
pub(crate) struct Renderer {
    /// None once it is closed.
    host: Arc<Shared<Option<Host>>>,
    /// The one that made it. A fork has none of the driver's threads, and must leave the device alone.
    process: u32,
    device_name: String,
}

impl Drop for Renderer {
    fn drop(&mut self) {
        forget(self.is_inherited().then(|| self.host.clone()));
    }
}

impl Renderer {
    fn is_inherited(&self) -> bool {
        self.process != process::id()
    }

    fn with<R: Send>(&self, work: impl FnOnce(&mut Host) -> Result<R> + Send) -> Result<R> {
        if self.is_inherited() {
            return Err(Failure::render("a forked process cannot use its parent's renderer"));
        }
        let closed = || Failure::render("the renderer is closed");
        self.host.without_gil(|host| work(host.as_mut().ok_or_else(closed)?))
    }
}

#[pymethods]
impl Renderer {
    #[new]
    #[pyo3(signature = (
        *, max_texture_side=None, simplify_meshes=true, atlas_budget=None, memory_limit=None, validate=false
    ))]
    fn new(
        py: Python<'_>,
        max_texture_side: Option<u32>,
        simplify_meshes: bool,
        atlas_budget: Option<u64>,
        memory_limit: Option<u64>,
        validate: bool,
    ) -> Result<Self> {
        let mut settings = Settings::new([1, 1]);
        settings.validate = validate;
        let options = &mut settings.renderer;
        (options.frames_in_flight, options.simplify_meshes) = (1, simplify_meshes);
        options.max_texture_side = max_texture_side.unwrap_or(options.max_texture_side);
        options.atlas_budget = atlas_budget.unwrap_or(options.atlas_budget);
        options.memory_limit = memory_limit.unwrap_or(options.memory_limit);
        let headless = py.detach(|| guard(|| Ok(Headless::new(&settings)?)))?;
        let device_name = headless.device_name().to_owned();
        let host = Host {
            headless,
            picture: None,
            residents: Residents::default(),
            stats: FrameStats::default(),
        };
        Ok(Self { host: Arc::new(Shared::new(Some(host))), process: process::id(), device_name })
    }

    /// Draws a crowd, `Cards`, or a list of those, into a picture of `size`: (width, height).
    ///
    /// It returns RGBA of the shape (height, width, 4), with straight alpha and the top row first, in
    /// `out` or in a new array. It releases the GIL.
    ///
    /// output: "srgb" blends in linear light, as VRM expects, and "unorm" on stored values, as Live2D
    ///     expects. Both give uint8, and the default suits the content. "hdr" gives linear, premultiplied
    ///     float16, and "depth" float32 of the shape (height, width).
    /// background: sRGB or sRGBA from 0 to 1. Default: transparent.
    /// premultiplied: gives the stored colours times alpha, which keeps the glow of additive meshes.
    /// samples: for each pixel, to smooth edges. Every device has 1, the default, and 4.
    /// lighting: a `Lighting` for VRM avatars. Default: an even ambient of 1.
    /// first_person: the VRM avatar that is drawn as its own eyes see it.
    /// detail_px: detail that is smaller than this may be dropped. Default: a third of a pixel.
    /// debug: "normals", "lit_rate" or "uv", in place of the colours of VRM avatars.
    #[pyo3(signature = (content, camera, size, *, output=None, out=None, **options))]
    fn render<'py>(
        &self,
        content: Object<'py>,
        camera: &Camera,
        size: [i64; 2],
        output: Option<&str>,
        out: Option<Object<'py>>,
        options: Option<Options<'py>>,
    ) -> Result<Object<'py>> {
        let (scene, samples, premultiplied) = Keywords::read(options, |options| {
            let scene = Scene::new(&content, camera.0, options)?;
            Ok((scene, options.take("samples")?, options.take("premultiplied")?))
        })?;
        let [Ok(width @ 1..), Ok(height @ 1..)] = size.map(u32::try_from) else {
            return Err(Failure::invalid(format!("a picture cannot have the size {size:?}")));
        };
        let output =
            output.map_or(Ok(scene.natural_output), |name| word("output", name, &OUTPUTS))?;
        let picture = Picture { size: [width, height], output, samples: samples.unwrap_or(1) };
        export(content.py(), picture.dtype(), out, &mut |sink| {
            self.with(|host| host.render(&scene, picture, premultiplied.unwrap_or(false), sink))
        })
    }

    /// The name that the driver gives its device.
    #[getter]
    fn device_name(&self) -> &str {
        &self.device_name
    }

    /// What the last picture took.
    #[getter]
    fn stats<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        let FrameStats { avatars, draw_calls, triangles, mask_passes, layer_passes, .. } =
            self.with(|host| Ok(host.stats))?;
        record!(py, "throng", FrameStats(avatars, draw_calls, triangles, mask_passes, layer_passes))
    }

    /// The bytes that it holds on the device.
    #[getter]
    fn allocated_bytes(&self) -> Result<u64> {
        self.with(|host| Ok(host.headless.renderer().allocated_bytes()))
    }

    /// Frees what the device holds of a model. That happens by itself once you and its crowd drop it.
    fn unload(&self, model: AnyModel) -> Result<()> {
        self.with(|host| Ok(host.headless.unload(model.id())))
    }

    /// Frees at once all but the models in use, as later pictures would by and by.
    fn trim(&self) -> Result<()> {
        self.with(|host| {
            host.residents.unload_unused(&mut host.headless);
            Ok(host.headless.trim()?)
        })
    }

    /// Frees the device, as leaving a `with` block or dropping the last reference does.
    fn close(&self) -> Result<()> {
        if self.is_inherited() {
            return Ok(());
        }
        self.host
            .without_gil(|host| Ok(host.take().map_or(Ok(()), |host| host.headless.close())?))
    }

    fn __enter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: Bound<'_, PyTuple>) -> Result<()> {
        self.close()
    }

    fn __repr__(&self) -> String {
        format!("<throng.Renderer on {}>", quoted(&self.device_name))
    }
}
