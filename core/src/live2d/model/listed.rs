//! The motions and expressions that come with a model, whether its settings list them or not.

use std::sync::Arc;

use super::{
    Expression, Motion, MotionGroup,
    animation::{ExpressionData, MotionData},
    load::Loader,
};
use crate::{
    LoadError,
    live2d::{
        format::{expression, motion, settings::MotionEntry},
        rig::{Rig, expression::Changes},
    },
};

const MOTION_ENDINGS: [&str; 2] = [".motion3.json", ".mtn"];
const EXPRESSION_ENDINGS: [&str; 2] = [".exp3.json", ".exp.json"];
const MOC_ENDINGS: [&str; 2] = [".moc3", ".moc"];
const NO_FILE: &str = "it names no file; it is left out";

#[derive(Default)]
pub(super) struct Animations {
    pub(super) motion_groups: Vec<MotionGroup>,
    pub(super) expressions: Vec<Expression>,
    /// The names of motions, and of expressions.
    pub(super) unlisted: [Vec<String>; 2],
}

impl Animations {
    pub(super) fn load(loader: &mut Loader<'_>, rig: &Rig) -> Result<Self, LoadError> {
        let mut all = Self::default();
        for (name, entries) in &loader.settings.motions {
            all.motion_groups.push(loader.motion_group(rig, name, entries)?);
        }
        for entry in &loader.settings.expressions {
            all.expressions.extend(loader.expression(rig, &entry.name, &entry.file)?);
        }
        all.add_unlisted(loader, rig).map(|()| all)
    }

    fn add_unlisted(&mut self, loader: &mut Loader<'_>, rig: &Rig) -> Result<(), LoadError> {
        let is_motion = |path: &str| ends_in(path, MOTION_ENDINGS);
        let is_either = |path: &str| is_motion(path) || ends_in(path, EXPRESSION_ENDINGS);
        // A folder with another moc belongs to another model.
        let mut found = loader.files.unread(is_either, |path| ends_in(path, MOC_ENDINGS));
        found.truncate(loader.options.limits.animations as usize);
        let (motions, expressions): (Vec<_>, _) =
            found.into_iter().partition(|path| is_motion(path));
        self.unlisted = [&motions, &expressions]
            .map(|paths| paths.iter().map(|path| loader.files.address_of_unread(path)).collect());
        if !loader.options.load_unlisted {
            return Ok(());
        }
        if !motions.is_empty() {
            let entries: Vec<_> = motions.into_iter().map(MotionEntry::of_file).collect();
            self.motion_groups.push(loader.motion_group(rig, "unlisted", &entries)?);
        }
        for path in &expressions {
            let name = path.rsplit('/').next().and_then(|file| file.split('.').next());
            self.expressions.extend(loader.expression(rig, name.unwrap_or_default(), path)?);
        }
        Ok(())
    }
}

fn ends_in(path: &str, endings: [&str; 2]) -> bool {
    let path = path.to_ascii_lowercase();
    endings.iter().any(|ending| path.ends_with(ending))
}

impl Loader<'_> {
    fn motion_group(
        &mut self,
        rig: &Rig,
        name: &str,
        entries: &[MotionEntry],
    ) -> Result<MotionGroup, LoadError> {
        let motions = entries.iter().enumerate();
        let motions = motions.map(|(index, entry)| self.motion(rig, (name.into(), index), entry));
        Ok(MotionGroup { name: name.into(), motions: motions.collect::<Result<_, _>>()? })
    }

    fn motion(
        &mut self,
        rig: &Rig,
        listing: (String, usize),
        entry: &MotionEntry,
    ) -> Result<Option<Motion>, LoadError> {
        if entry.file.is_empty() {
            self.report.warn(format_args!("motion {}/{}", listing.0, listing.1), NO_FILE);
        }
        let Some(mut motion) = self.optional(Some(&entry.file), motion::read)? else {
            return Ok(None);
        };
        motion.fades = [0, 1].map(|end| entry.fades()[end].or(motion.fades[end]));
        let mut data = MotionData::new(self.id, rig, self.files.name(&entry.file), &motion);
        data.listing = Some(listing);
        if !entry.sound.is_empty() {
            let sound = self.files.vouch_for(&entry.sound, &mut self.report);
            data.sound = sound.map_err(|fault| self.leave_out(&entry.sound, &fault)).ok();
        }
        Ok(Some(Motion(Arc::new(data))))
    }

    fn expression(
        &mut self,
        rig: &Rig,
        name: &str,
        file: &str,
    ) -> Result<Option<Expression>, LoadError> {
        if file.is_empty() {
            self.report.warn(format_args!("expression {name:?}"), NO_FILE);
        }
        Ok(self.optional(Some(file), expression::read)?.map(|expression| {
            let (name, changes) = (name.into(), Changes::new(&expression, &rig.parameters));
            Expression(Arc::new(ExpressionData {
                model: self.id,
                name,
                warnings: Vec::new(),
                changes,
            }))
        }))
    }
}
