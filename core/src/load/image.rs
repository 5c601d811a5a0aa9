//! A model's images. They stay encoded until a renderer asks, so simulation never pays for them.

use std::{fmt, io::Cursor, sync::Arc};

use image::{ImageFormat, ImageReader};

use super::{Fault, Limits, LoadError};

/// An encoded PNG, JPEG or WebP image with a valid header. Cheap to clone.
#[derive(Clone)]
pub struct Image {
    name: Arc<str>,
    encoded: Arc<[u8]>,
    format: ImageFormat,
    size: [u32; 2],
}

/// A decoded image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pixels {
    /// Width and height.
    pub size: [u32; 2],
    /// Four bytes per pixel with straight alpha, top row first.
    pub rgba: Vec<u8>,
}

impl Image {
    /// Reads the header alone. `name` is what a later decoding error calls the image.
    pub(crate) fn new(name: &str, encoded: Arc<[u8]>, limits: &Limits) -> Result<Self, Fault> {
        let format = image::guess_format(&encoded).ok();
        // A host may have turned on further formats of the same crate, which a stranger must not reach.
        let format = format.filter(|format| {
            matches!(format, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)
        });
        let format = format.ok_or(Fault::WrongKind("a PNG, JPEG or WebP image"))?;
        let (width, height) = match format {
            ImageFormat::Png => png_size(&encoded)?,
            _ => ImageReader::with_format(Cursor::new(&encoded), format)
                .into_dimensions()
                .map_err(|error| Fault::invalid("image header", error))?,
        };
        if width.min(height) == 0 {
            return Err(Fault::invalid("image header", "it has no pixels"));
        }
        Fault::check_limit("an image's side", width.max(height).into(), limits.image_side.into())?;
        Ok(Self { name: name.into(), encoded, format, size: [width, height] })
    }

    /// Width and height in pixels; neither is 0.
    #[must_use]
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The bytes as the file has them.
    #[must_use]
    pub fn encoded(&self) -> &[u8] {
        &self.encoded
    }

    /// The media type of [`encoded`](Self::encoded), such as `image/png`.
    #[must_use]
    pub fn media_type(&self) -> &'static str {
        self.format.to_mime_type()
    }

    /// Decodes the image.
    ///
    /// # Errors
    /// If the data after the header is damaged.
    pub fn decode(&self) -> Result<Pixels, LoadError> {
        /// Four channels of 16 bits.
        const MOST_BYTES_PER_PIXEL: u64 = 8;
        const METADATA_BYTES: u64 = 16 << 20;
        let [width, height] = self.size.map(u64::from);
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(width * height * MOST_BYTES_PER_PIXEL + METADATA_BYTES);

        let mut reader = ImageReader::with_format(Cursor::new(&self.encoded), self.format);
        reader.limits(limits);
        let decoded = reader.decode();
        let decoded =
            decoded.map_err(|error| Fault::invalid("pixels", error).in_file(&self.name))?;
        if [decoded.width(), decoded.height()] != self.size {
            return Err(Fault::invalid("pixels", "the header has another size").in_file(&self.name));
        }
        Ok(Pixels { size: self.size, rgba: decoded.into_rgba8().into_raw() })
    }
}

/// The decoder would also inflate the colour profile, which can be any size.
fn png_size(png: &[u8]) -> Result<(u32, u32), Fault> {
    match png.as_chunks::<4>().0 {
        [_, _, _, [b'I', b'H', b'D', b'R'], width, height, _, _, ..] => {
            Ok((u32::from_be_bytes(*width), u32::from_be_bytes(*height)))
        }
        _ => Err(Fault::invalid("image header", "it is damaged or cut short")),
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({:?}, {}×{})", self.name, self.size[0], self.size[1])
    }
}
