//! The crowds that `bench` and `demo` run: one per family among the models.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use throng_core::{Detail, Root, SimdLevel};

use crate::{
    family::{self, AnyCrowd, FAMILIES, ModelName, RootOption},
    field::Field,
};

pub(crate) const DT: f32 = 1.0 / 60.0;
/// The size of the picture that a workload is laid out for in [`Mode::Draw`].
pub(crate) const SCREEN: [u32; 2] = [1280, 720];

/// The size of each workload's part of the picture, where so many stand side by side.
pub(crate) fn screen_share(workloads: usize) -> [u32; 2] {
    [SCREEN[0] / workloads.max(1) as u32, SCREEN[1]]
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// Live2D only: deform from recorded parameter values
    Core,
    /// Simulate everything
    Full,
    /// Simulate, draw at 1280×720, and wait for the GPU
    Draw,
}

/// One family's share of a run.
pub(crate) struct Setup {
    /// Avatar `i` takes model `i` modulo their number.
    pub(crate) models: Vec<ModelName>,
    pub(crate) instances: usize,
    /// A motion of this family, in place of the default one.
    pub(crate) animation: Option<PathBuf>,
    pub(crate) root: Root,
    pub(crate) mode: Mode,
    /// The size of its part of the picture.
    pub(crate) screen: [u32; 2],
    pub(crate) casting: Casting,
    /// The field that it stands on, in place of the peers' layout.
    pub(crate) field: Option<Field>,
    pub(crate) simd: SimdLevel,
}

/// How the avatars differ from one another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Casting {
    /// By their time offsets, as in the peers' benchmarks.
    Copies,
    /// Likewise, but each loads its model again.
    Distinct,
    /// As much as they can, to be looked at.
    Varied,
}

/// Spreads numbers evenly from 0 to 1, with neighbours far apart.
pub(crate) fn scatter(number: usize) -> f32 {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    (number as f64 * GOLDEN_RATIO).fract() as f32
}

pub(crate) trait Workload {
    /// Spawns the avatars. The memory that this keeps is put down to them.
    fn populate(&mut self) -> Result<()>;
    /// Work before a frame that the peers do not time either.
    fn prepare(&mut self) -> Result<()> {
        Ok(())
    }
    fn frame(&mut self) -> Result<()>;
    /// Despawns avatar `number`, modulo their count, and spawns another in its place.
    fn replace(&mut self, number: usize) -> Result<()>;
    fn enable_detail(&mut self) -> &mut Detail;
    /// Each avatar's frames from one simulation to the next.
    fn update_intervals(&self) -> Vec<Option<u32>>;
    /// Adds every output of the last frame.
    fn hash_outputs(&self, checksum: &mut Checksum);
    fn crowd(&self) -> AnyCrowd<'_>;
}

/// 64-bit FNV-1a, which anyone can repeat from its definition.
pub(crate) struct Checksum(pub(crate) u64);

impl Checksum {
    pub(crate) fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub(crate) fn add(&mut self, values: &[impl bytemuck::NoUninit]) {
        for &byte in bytemuck::cast_slice::<_, u8>(values) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
}

#[derive(Args)]
pub(crate) struct CrowdOptions {
    /// Model files, folders or zips, or sample:vrm and sample:live2d; the avatars take turns among them
    #[arg(value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// How many avatars
    #[arg(long, value_name = "N", default_value = "100")]
    pub(crate) instances: NonZeroUsize,
    /// A .vrma or .glb clip for the VRM avatars, or a motion for the Live2D ones
    #[arg(long, value_name = "FILE")]
    animation: Option<PathBuf>,
    #[command(flatten)]
    root: RootOption,
}

impl CrowdOptions {
    /// The models that were named, or else both samples.
    pub(crate) fn models(&self) -> Vec<ModelName> {
        match self.models.as_slice() {
            [] => FAMILIES.map(ModelName::Sample).into(),
            models => models.iter().map(|path| ModelName::new(path, &self.root)).collect(),
        }
    }

    /// Loads the models, and gives one empty workload for each family that gets an avatar.
    pub(crate) fn load(
        &self,
        mode: Mode,
        casting: Casting,
        field: Option<Field>,
        simd: SimdLevel,
    ) -> Result<Vec<Box<dyn Workload>>> {
        let models = self.models();
        let families = models.iter().map(ModelName::family).collect::<Result<Vec<_>>>()?;
        let mixed = families.iter().any(|&family| family != families[0]);
        self.animation.iter().try_for_each(|path| self.root.get().check(path))?;
        let shared = self.animation.as_ref().filter(|_| mixed);
        let animated = shared.map(|path| ModelName::new(path, &self.root).family()).transpose()?;
        let mut workloads = Vec::new();
        for family in FAMILIES {
            let turns = families.iter().cycle().take(self.instances.get());
            let instances = turns.filter(|&&other| other == family).count();
            if instances == 0 {
                continue;
            }
            let own = models.iter().zip(&families).filter(|&(_, &other)| other == family);
            let models = own.map(|(model, _)| model.clone()).collect();
            let animation = self.animation.clone().filter(|_| !mixed || animated == Some(family));
            let root = self.root.get();
            let screen = screen_share(if instances < self.instances.get() { 2 } else { 1 });
            let setup =
                Setup { models, instances, animation, root, mode, screen, casting, field, simd };
            workloads.push(family::workload(family, setup)?);
        }
        Ok(workloads)
    }
}
