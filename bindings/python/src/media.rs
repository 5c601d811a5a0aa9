//! Recordings and images.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::{
    arrays::{Dtype, Numbers, array},
    convert::Object,
    error::{Failure, Result},
    load::{Bytes, LimitsArg, load},
    source::load_file_from,
};

/// A recording to move a mouth to. It keeps the loudness alone; playing the sound is up to you.
#[pyclass(module = "throng", frozen)]
pub(crate) struct Audio(pub(crate) throng_core::Audio);

#[pymethods]
impl Audio {
    /// Reads a WAV file of integers or floats, with any number of channels.
    #[staticmethod]
    #[pyo3(signature = (path, *, limits=None))]
    fn open(py: Python<'_>, path: PathBuf, limits: Option<LimitsArg>) -> Result<Self> {
        load(py, || throng_core::Audio::open_with(path, &LimitsArg::or_default(limits))).map(Self)
    }

    /// The same from a file's bytes. `name` is what errors call it.
    #[staticmethod]
    #[pyo3(signature = (data, *, name="bytes", limits=None))]
    fn from_bytes(
        py: Python<'_>,
        data: Bytes,
        name: &str,
        limits: Option<LimitsArg>,
    ) -> Result<Self> {
        let limits = LimitsArg::or_default(limits);
        load(py, || throng_core::Audio::from_bytes(name, &data.0, &limits)).map(Self)
    }

    /// The same from the file at `path` in a source, such as the `sound` of a motion that came from there.
    #[staticmethod]
    #[pyo3(signature = (source, path, *, limits=None))]
    fn from_source(source: Object<'_>, path: PathBuf, limits: Option<LimitsArg>) -> Result<Self> {
        let limits = &LimitsArg::or_default(limits);
        let audio = load_file_from(&source, &path, limits, |source, path| {
            throng_core::Audio::from_source(source, path, limits)
        });
        audio.map(Self)
    }

    /// Takes samples around 0, of the shape (frames,) or (frames, channels), with `rate` frames a second.
    #[staticmethod]
    fn from_samples(samples: Object<'_>, rate: u32) -> Result<Self> {
        let samples = Numbers::new("samples", &samples)?;
        let channels = match *samples.shape() {
            [_] => Some(1),
            [_, channels] => u16::try_from(channels).ok(),
            _ => None,
        };
        let misshapen = "samples must have the shape (frames,) or (frames, channels)";
        let channels = channels.ok_or_else(|| Failure::invalid(misshapen))?;
        Ok(Self(throng_core::Audio::from_samples(&samples.to_vec()?, channels, rate)?))
    }

    /// The length in seconds.
    #[getter]
    fn duration(&self) -> f64 {
        self.0.duration()
    }

    fn __repr__(&self) -> String {
        format!("<throng.Audio of {:.2} s>", self.duration())
    }
}

/// A PNG, JPEG or WebP image of a model, still encoded.
#[pyclass(module = "throng", frozen)]
pub(crate) struct Image(pub(crate) throng_core::Image);

#[pymethods]
impl Image {
    /// Width and height in pixels.
    #[getter]
    fn size(&self) -> (u32, u32) {
        self.0.size().into()
    }

    /// Its kind, such as "image/png".
    #[getter]
    fn media_type(&self) -> &'static str {
        self.0.media_type()
    }

    /// The bytes as the file has them.
    fn encoded(&self) -> &[u8] {
        self.0.encoded()
    }

    /// Its pixels, of the shape (height, width, 4), with straight alpha and the top row first.
    fn decode<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        let pixels = load(py, || self.0.decode())?;
        let [width, height] = pixels.size.map(|side| side as usize);
        array(py, Dtype::U8, &[height, width, 4], &pixels.rgba)
    }

    fn __repr__(&self) -> String {
        let (width, height) = self.size();
        format!("<throng.Image {width}x{height} {}>", self.media_type())
    }
}
