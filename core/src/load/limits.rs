//! Bounds on what a file may ask for.

use std::cell::Cell;

use super::{Fault, Image};

/// The most that a loader accepts. The defaults lie well above real avatars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of one file, and of all that a model reads together. Default: 512 MiB.
    pub file_bytes: u64,
    /// The size of all that a zip holds, read or not. Default: 2 GiB.
    pub unzipped_bytes: u64,
    /// The memory that one JSON or text file takes while it is parsed. Default: 192 MiB, which is
    /// about 200,000 objects or 6 million numbers.
    pub parsed_bytes: u64,
    /// What a model's meshes and keys may take in each stage of loading. Default: 512 MiB.
    pub decoded_bytes: u64,
    /// How many times its own size an upload may grow, beyond a first 64 MiB: by compression, or by
    /// naming the same data again. It lowers the sizes above for small uploads. Default: 32.
    pub expansion: u32,
    /// An image's width or height. Default: 16,384 pixels.
    pub image_side: u32,
    /// See [`Cost::texture_bytes`]. Default: 2 GiB.
    pub texture_bytes: u64,
    /// See [`Cost::triangles`]. Default: 4 million.
    pub triangles: u64,
    /// How many things of one kind a model has, such as nodes, meshes, files or repairs.
    /// Default: 65,535.
    pub objects: u32,
    /// How many motions or clips, and how many expressions, a model has. Default: 4,096.
    pub animations: u32,
    /// How deep JSON and Live2D's off-screen groups nest. JSON never goes past 127. Default: 64.
    pub nesting: u32,
    /// The keyforms of one Live2D object: the product of its numbers of keys. Default: 65,536.
    pub keyforms: u32,
    /// See [`Cost::frame_work`]. Default: 16 million.
    pub frame_work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 512 << 20,
            unzipped_bytes: 2 << 30,
            parsed_bytes: 192 << 20,
            decoded_bytes: 512 << 20,
            expansion: 32,
            image_side: 16_384,
            texture_bytes: 2 << 30,
            triangles: 4_000_000,
            objects: 65_535,
            animations: 4_096,
            nesting: 64,
            keyforms: 65_536,
            frame_work: 16_000_000,
        }
    }
}

impl Limits {
    /// What an upload of that size may grow to.
    pub(super) fn expanded(&self, upload_bytes: u64) -> u64 {
        const FOR_ANY_UPLOAD: u64 = 64 << 20;
        upload_bytes.saturating_mul(self.expansion.into()).saturating_add(FOR_ANY_UPLOAD)
    }

    /// The limits as they hold for an upload of that size.
    pub(crate) fn for_upload(&self, bytes: u64) -> Self {
        Self { decoded_bytes: self.decoded_bytes.min(self.expanded(bytes)), ..*self }
    }

    pub(super) fn check_file_size(&self, bytes: u64) -> Result<(), Fault> {
        Fault::check_limit("the size in bytes", bytes, self.file_bytes)
    }

    pub(crate) fn check_parsed_size(&self, bytes: u64) -> Result<(), Fault> {
        Fault::check_limit("the parsed size in bytes", bytes, self.parsed_bytes)
    }

    pub(crate) fn check_count(&self, what: &'static str, count: usize) -> Result<(), Fault> {
        Fault::check_limit(what, count as u64, self.objects.into())
    }

    pub(crate) fn check_animations(&self, what: &'static str, count: usize) -> Result<(), Fault> {
        Fault::check_limit(what, count as u64, self.animations.into())
    }

    pub(crate) fn check_cost(&self, cost: &Cost) -> Result<(), Fault> {
        Fault::check_limit("the number of triangles", cost.triangles, self.triangles)?;
        Fault::check_limit("the size of the textures", cost.texture_bytes, self.texture_bytes)?;
        Fault::check_limit("the work of one frame", cost.frame_work, self.frame_work)
    }
}

/// What a model asks of the host. Each figure has its member in [`Limits`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The triangles of one avatar, with a mesh counted as often as it is placed.
    pub triangles: u64,
    /// Its images when they are decoded, at four bytes a pixel and without mip maps.
    pub texture_bytes: u64,
    /// The most inner-loop steps of one avatar's frame, such as blended points or expression binds.
    /// A bone or a collision test counts as eight.
    pub frame_work: u64,
}

impl Cost {
    pub(crate) fn of_images<'a>(images: impl IntoIterator<Item = &'a Image>) -> u64 {
        let bytes = |image: &Image| image.size().map(u64::from).iter().product::<u64>();
        images.into_iter().map(bytes).fold(0, u64::saturating_add).saturating_mul(4)
    }
}

/// What a file may still expand to. Its ranges and references can repeat data without bound, so
/// readers pay for each thing before they allocate it.
pub(crate) struct Budget {
    spent: Cell<u64>,
    limit: u64,
}

impl Budget {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self { spent: Cell::new(0), limit: limits.decoded_bytes }
    }

    /// Call it before allocating `count` values of type `T`.
    pub(crate) fn spend<T>(&self, count: usize) -> Result<(), Fault> {
        let bytes = (count as u64).saturating_mul(size_of::<T>().max(1) as u64);
        self.spent.set(self.spent.get().saturating_add(bytes));
        self.afford(0)
    }

    /// Fails if that many more bytes could not be spent.
    pub(crate) fn afford(&self, bytes: u64) -> Result<(), Fault> {
        let total = self.spent.get().saturating_add(bytes);
        Fault::check_limit("the decoded size in bytes", total, self.limit)
    }
}
