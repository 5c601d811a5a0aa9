//! The loudness of a recording over time, which moves the mouths of both families.

mod wav;

use std::{fmt, path::Path, sync::Arc};

use crate::{
    Error,
    load::{Budget, Input, Limits, LoadError, Root, Source, Wanted},
};

/// A recording to move a mouth to. It keeps the loudness alone; playing the sound is up to the
/// host. Cheap to clone.
#[derive(Clone)]
pub struct Audio {
    /// The sum of the mean squares of all frames before each, so any window costs two reads.
    energy: Arc<Vec<f64>>,
    peak: f32,
    rate: u32,
}

impl Audio {
    /// Reads a WAV file of 8 to 32 bit integers or 32 bit floats, with any number of channels.
    ///
    /// # Errors
    /// If the file cannot be read or is no such file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::open_with(path, &Limits::default())
    }

    /// The same with other limits. A frame takes 8 bytes of [`Limits::decoded_bytes`], so the
    /// default is 23 minutes at 48 kHz.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_with(path: impl AsRef<Path>, limits: &Limits) -> Result<Self, LoadError> {
        Self::load(Input::File(path.as_ref()), limits)
    }

    /// The same from a file's bytes. `name` is what errors call it.
    ///
    /// # Errors
    /// If the bytes are no such file.
    pub fn from_bytes(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self, LoadError> {
        Self::load(Input::Bytes { name, bytes }, limits)
    }

    /// The same from the file at `path` in a source, such as a motion's [sound](crate::live2d::Motion::sound).
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_source(
        source: &dyn Source,
        path: &str,
        limits: &Limits,
    ) -> Result<Self, LoadError> {
        Self::load(Input::Source { source, path }, limits)
    }

    fn load(input: Input<'_>, limits: &Limits) -> Result<Self, LoadError> {
        input.open(Wanted::File, &Root::default(), limits, |file| {
            let budget = Budget::new(&limits.for_upload(file.files.upload_bytes()));
            wav::read(file.bytes, &budget).map_err(|fault| fault.in_file(file.name))
        })
    }

    /// Takes interleaved samples of any scale, with `rate` frames in a second.
    ///
    /// # Errors
    /// If a sample is not finite, the last frame is incomplete, or `channels` or `rate` is 0.
    pub fn from_samples(samples: &[f32], channels: u16, rate: u32) -> Result<Self, Error> {
        Error::check_finite("sample", samples)?;
        if channels == 0 || rate == 0 {
            return Err(Error::OutOfRange("channel count or sample rate"));
        }
        Error::check_length(samples.len().next_multiple_of(channels.into()), samples.len())?;
        Ok(Self::measure(samples.iter().copied(), channels, rate))
    }

    fn measure(samples: impl Iterator<Item = f32>, channels: u16, rate: u32) -> Self {
        let (mut energy, mut sum, mut peak) = (vec![0.0], 0.0, 0.0_f32);
        for (sample, channel) in samples.zip((1..=channels).cycle()) {
            sum += f64::from(sample).powi(2) / f64::from(channels);
            peak = peak.max(sample.abs());
            energy.extend((channel == channels).then_some(sum));
        }
        Self { energy: energy.into(), peak, rate }
    }

    /// The length in seconds.
    #[must_use]
    pub fn duration(&self) -> f64 {
        self.frames() as f64 / f64::from(self.rate)
    }

    fn frames(&self) -> usize {
        self.energy.len() - 1
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Audio({} frames at {} Hz)", self.frames(), self.rate)
    }
}

/// A place in a recording that is being played.
#[derive(Clone, Debug)]
pub(crate) struct AudioCursor {
    audio: Audio,
    seconds: f64,
    frame: usize,
    level: f32,
}

impl AudioCursor {
    pub(crate) fn new(audio: &Audio) -> Self {
        Self { audio: audio.clone(), seconds: 0.0, frame: 0, level: 0.0 }
    }

    pub(crate) fn is_used_up(&self) -> bool {
        self.frame == self.audio.frames()
    }

    /// The root mean square of the next `dt` seconds over the recording's peak, from 0 to 1. A `dt`
    /// that covers no sample repeats the last level. None once the recording is used up.
    pub(crate) fn advance(&mut self, dt: f32) -> Option<f32> {
        let Audio { energy, peak, rate } = &self.audio;
        if self.is_used_up() {
            return None;
        }
        self.seconds += f64::from(dt);
        let end = ((self.seconds * f64::from(*rate)) as usize).min(self.audio.frames());
        if end > self.frame && *peak > 0.0 {
            let mean_square = (energy[end] - energy[self.frame]) / (end - self.frame) as f64;
            self.level = (mean_square.sqrt() / f64::from(*peak)).min(1.0) as f32;
        }
        self.frame = end;
        Some(self.level)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use hound::{SampleFormat, WavSpec, WavWriter};

    use super::*;

    /// Stereo at 8 Hz: half a second at the peak, then half a second with one channel at half of it.
    fn wav(bits_per_sample: u16, sample_format: SampleFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        let spec = WavSpec { channels: 2, sample_rate: 8, bits_per_sample, sample_format };
        let mut writer = WavWriter::new(&mut bytes, spec).unwrap();
        for half_peaks in [[[2_i8, -2]; 4], [[-1, 0]; 4]].as_flattened().as_flattened() {
            match sample_format {
                SampleFormat::Float => writer.write_sample(f32::from(*half_peaks) / 8.0),
                SampleFormat::Int => {
                    writer.write_sample(i32::from(*half_peaks) << (bits_per_sample - 3))
                }
            }
            .unwrap();
        }
        writer.finalize().unwrap();
        bytes.into_inner()
    }

    fn levels(bytes: &[u8]) -> [Option<f32>; 4] {
        let mut cursor =
            AudioCursor::new(&Audio::from_bytes("voice.wav", bytes, &Limits::default()).unwrap());
        [0.5, 0.0, 60.0, 0.5].map(|dt| cursor.advance(dt))
    }

    fn expected() -> [Option<f32>; 4] {
        [Some(1.0), Some(1.0), Some(0.125_f32.sqrt()), None]
    }

    #[test]
    fn every_sample_format_gives_the_same_levels() {
        for bits in [8, 16, 24, 32] {
            assert_eq!(levels(&wav(bits, SampleFormat::Int)), expected(), "{bits} bits");
        }
        assert_eq!(levels(&wav(32, SampleFormat::Float)), expected());
    }

    #[test]
    fn padded_chunks_and_an_unknown_length_are_read() {
        let mut bytes = wav(16, SampleFormat::Int);
        let data = bytes.windows(4).position(|kind| kind == b"data").unwrap();
        bytes[data + 4..data + 8].fill(0xff);
        bytes.splice(data..data, *b"LIST\x03\0\0\0abc\0");
        assert_eq!(levels(&bytes), expected());
        bytes[data + 16..data + 20].fill(0);
        bytes.push(1);
        assert_eq!(levels(&bytes), expected());
    }

    #[test]
    fn every_truncation_is_an_error_that_names_the_file() {
        let bytes = wav(16, SampleFormat::Int);
        for length in 0..bytes.len() {
            assert_eq!(
                Audio::from_bytes("cut.wav", &bytes[..length], &Limits::default())
                    .unwrap_err()
                    .file(),
                "cut.wav"
            );
        }
    }

    #[test]
    fn silence_is_level_zero_and_bad_samples_are_refused() {
        let silence = Audio::from_samples(&[0.0; 8], 1, 8).unwrap();
        assert_eq!(AudioCursor::new(&silence).advance(0.5), Some(0.0));
        assert_eq!(Audio::from_samples(&[f32::NAN], 1, 8).unwrap_err(), Error::NonFinite("sample"));
        assert!(
            Audio::from_samples(&[0.0; 3], 2, 8).is_err()
                && Audio::from_samples(&[], 0, 8).is_err()
        );
    }
}
