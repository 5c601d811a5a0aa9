//! Reads WAV files.

use std::io::Read;

use hound::{SampleFormat, WavReader};

use super::Audio;
use crate::load::{Budget, Fault};

pub(super) fn read(bytes: &[u8], budget: &Budget) -> Result<Audio, Fault> {
    let fault = |error| match error {
        hound::Error::Unsupported | hound::Error::TooWide => {
            Fault::Unsupported("this WAV file's sample encoding".into())
        }
        error => Fault::invalid("WAV data", error),
    };
    let reader = WavReader::new(plain_wav(bytes)?).map_err(fault)?;
    let spec = reader.spec();
    if spec.sample_rate == 0 {
        return Err(Fault::invalid("WAV data", "its sample rate is 0"));
    }
    budget.spend::<f64>(reader.duration() as usize)?;
    let samples: Box<dyn Iterator<Item = hound::Result<f32>>> = match spec.sample_format {
        SampleFormat::Float => Box::new(reader.into_samples()),
        SampleFormat::Int => Box::new(reader.into_samples::<i32>().map(|n| Ok(n? as f32))),
    };
    let mut outcome = Ok(());
    let samples = samples.map_while(|sample| {
        let finite = sample.map_err(fault).and_then(|sample| match sample.is_finite() {
            true => Ok(sample),
            false => Err(Fault::invalid("WAV data", "a sample is not finite")),
        });
        finite.map_err(|fault| outcome = Err(fault)).ok()
    });
    let audio = Audio::measure(samples, spec.channels, spec.sample_rate);
    outcome.map(|()| audio)
}

/// The file with its format and data chunks alone. The decoder stumbles over the padding of other
/// chunks, and over the false length that a recorder leaves when it writes to a pipe.
fn plain_wav(bytes: &[u8]) -> Result<impl Read, Fault> {
    const UNKNOWN_LENGTH: usize = 0x7fff_0000;
    let chunks = bytes.strip_prefix(b"RIFF").and_then(|rest| rest.get(4..)?.strip_prefix(b"WAVE"));
    let mut rest = chunks.ok_or(Fault::WrongKind("a WAV file"))?;
    let mut header = b"RIFF\0\0\0\0WAVE".to_vec();
    let mut frame_size = 1;
    while let Some((&[a, b, c, d, length @ ..], body)) = rest.split_first_chunk::<8>() {
        let (kind, length) = ([a, b, c, d], u32::from_le_bytes(length) as usize);
        let is_open_ended = kind == *b"data" && (length == 0 || length >= UNKNOWN_LENGTH);
        let length = if is_open_ended { body.len() - body.len() % frame_size } else { length };
        let content = body.get(..length);
        let content =
            content.ok_or_else(|| Fault::truncated("a chunk", length as u64, body.len()))?;
        if matches!(&kind, b"fmt " | b"data") {
            header.extend([kind, (length as u32).to_le_bytes()].as_flattened());
        }
        match &kind {
            b"fmt " => {
                let size = content.get(12..).and_then(|rest| rest.first_chunk().copied());
                frame_size = size.map_or(1, u16::from_le_bytes).max(1).into();
                header.extend(content);
            }
            b"data" => return Ok(std::io::Cursor::new(header).chain(content)),
            _ => {}
        }
        rest = body.get(length.next_multiple_of(2)..).unwrap_or_default();
    }
    Err(Fault::invalid("WAV data", "the file ends before its samples"))
}
