//! The crowds that are timed: one per family among the models.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use throng_core::{Detail, Family, Root, SimdLevel};

use super::{Options, field::Field, live2d, vrm};
use crate::{
    input::{FAMILIES, ModelName},
    script::AnyCrowd,
};

pub(super) const DT: f32 = 1.0 / 60.0;
/// The size of the picture that a workload is laid out for in [`Mode::Draw`].
pub(super) const SCREEN: [u32; 2] = [1280, 720];

/// The size of each workload's part of the picture, where so many stand side by side.
pub(super) fn screen_share(workloads: usize) -> [u32; 2] {
    [SCREEN[0] / workloads.max(1) as u32, SCREEN[1]]
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mode {
    /// Live2D only: deform from recorded parameter values
    Core,
    /// Simulate everything
    Full,
    /// Simulate, draw at 1280×720, and wait for the GPU
    Draw,
}

/// One family's share of a run.
pub(super) struct Setup {
    /// Avatar `i` takes model `i` modulo their number.
    pub(super) models: Vec<ModelName>,
    pub(super) instances: usize,
    /// A motion of this family, in place of the default one.
    pub(super) animation: Option<PathBuf>,
    pub(super) root: Root,
    pub(super) mode: Mode,
    /// The size of its part of the picture.
    pub(super) screen: [u32; 2],
    /// Whether each avatar loads its model again.
    pub(super) is_distinct: bool,
    /// The field that it stands on, in place of the peers' layout.
    pub(super) field: Option<Field>,
    pub(super) simd: SimdLevel,
}

pub(super) trait Workload {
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
pub(super) struct Checksum(pub(super) u64);

impl Checksum {
    pub(super) fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub(super) fn add(&mut self, values: &[impl bytemuck::NoUninit]) {
        for &byte in bytemuck::cast_slice::<_, u8>(values) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
}

/// Loads each model once, and gives one empty workload for each family that gets an avatar.
pub(super) fn load(
    options: &Options,
    field: Option<Field>,
    simd: SimdLevel,
) -> Result<Vec<Box<dyn Workload>>> {
    let (models, total) = (options.crowd.models(), options.crowd.instances());
    let families = models.iter().map(ModelName::family).collect::<Result<Vec<_>>>()?;
    let animation = options.crowd.animation(&families)?;
    let mut workloads = Vec::new();
    for family in FAMILIES {
        let turns = families.iter().cycle().take(total);
        let instances = turns.filter(|&&other| other == family).count();
        if instances == 0 {
            continue;
        }
        let own = models.iter().zip(&families).filter(|&(_, &other)| other == family);
        let setup = Setup {
            models: own.map(|(model, _)| model.clone()).collect(),
            instances,
            animation: animation.filter(|&(_, other)| other == family).map(|(path, _)| path.into()),
            root: options.crowd.root.get(),
            mode: options.mode,
            screen: screen_share(if instances < total { 2 } else { 1 }),
            is_distinct: options.distinct,
            field,
            simd,
        };
        workloads.push(match family {
            Family::Vrm => vrm::workload(setup)?,
            Family::Live2d => live2d::workload(setup)?,
        });
    }
    Ok(workloads)
}
