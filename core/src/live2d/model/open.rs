//! The ways to load a model, and to add motions and expressions to it.

use std::{path::Path, sync::Arc};

use super::{
    Expression, LoadOptions, Model, Motion,
    animation::{ExpressionData, MotionData},
    load::load,
};
use crate::{
    live2d::{
        Generation,
        format::{expression, moc, motion},
        rig::expression::Changes,
    },
    load::{Fault, Folder, Limits, LoadError, Report, Source, Warning, read_file},
};

/// Loading. A model is named by its settings file, a `model3.json` or Cubism 2's `model.json`,
/// whatever that is called.
impl Model {
    /// Loads the model whose settings are at `path`.
    ///
    /// # Errors
    /// If the settings, the moc or a texture is missing or unusable.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::open_with(path, &LoadOptions::default())
    }

    /// The same with options.
    ///
    /// # Errors
    /// As for [`open`](Self::open), and if strict loading meets a repair.
    pub fn open_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        let (name, settings) = read_named(path.as_ref(), &options.limits)?;
        let folder = Folder::new(path.as_ref().parent().unwrap_or(Path::new("")));
        Self::from_settings(&name, &settings, &folder, options)
    }

    /// Loads the model whose settings are at `path` in `source`.
    ///
    /// # Errors
    /// As for [`open_with`](Self::open_with).
    pub fn from_source(
        source: &dyn Source,
        path: &str,
        options: &LoadOptions,
    ) -> Result<Self, LoadError> {
        let name = source.name(path);
        let settings = source.read(path, &options.limits).map_err(|fault| fault.in_file(&name))?;
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        Ok(Self(Arc::new(load(&name, &settings, source, folder, options)?)))
    }

    /// Loads a model from settings that the host has made or edited, whose paths start at the top
    /// of `source`. `name` is what errors call them.
    ///
    /// # Errors
    /// As for [`open_with`](Self::open_with).
    pub fn from_settings(
        name: &str,
        settings: &[u8],
        source: &dyn Source,
        options: &LoadOptions,
    ) -> Result<Self, LoadError> {
        Ok(Self(Arc::new(load(name, settings, source, "", options)?)))
    }

    /// Checks a `.moc3` or `.moc` by itself, and gives its generation.
    ///
    /// # Errors
    /// If a model could not be loaded from it.
    pub fn check_moc(name: &str, bytes: &[u8], limits: &Limits) -> Result<Generation, LoadError> {
        Ok(Report::new(name).in_file(name, |report| moc::read(bytes, limits, report))?.generation)
    }

    /// Loads a `motion3.json` or `.mtn` that the settings need not list.
    ///
    /// # Errors
    /// If the file is missing or unusable.
    pub fn open_motion(&self, path: impl AsRef<Path>) -> Result<Motion, LoadError> {
        let (name, bytes) = read_named(path.as_ref(), &self.0.limits)?;
        self.motion_from_bytes(&name, &bytes)
    }

    /// The same from a file's bytes.
    ///
    /// # Errors
    /// If they are unusable.
    pub fn motion_from_bytes(&self, name: &str, bytes: &[u8]) -> Result<Motion, LoadError> {
        let (motion, warnings) = self.read_added(name, bytes, motion::read)?;
        let mut data = MotionData::new(self.id(), self.rig(), name.into(), &motion);
        data.warnings = warnings;
        Ok(Motion(Arc::new(data)))
    }

    /// Loads an `exp3.json` or `exp.json` that the settings need not list.
    ///
    /// # Errors
    /// If the file is missing or unusable.
    pub fn open_expression(&self, path: impl AsRef<Path>) -> Result<Expression, LoadError> {
        let (name, bytes) = read_named(path.as_ref(), &self.0.limits)?;
        self.expression_from_bytes(&name, &bytes)
    }

    /// The same from a file's bytes.
    ///
    /// # Errors
    /// If they are unusable.
    pub fn expression_from_bytes(&self, name: &str, bytes: &[u8]) -> Result<Expression, LoadError> {
        let (expression, warnings) = self.read_added(name, bytes, expression::read)?;
        let changes = Changes::new(&expression, &self.rig().parameters);
        Ok(Expression(Arc::new(ExpressionData {
            model: self.id(),
            name: name.into(),
            warnings,
            changes,
        })))
    }

    fn read_added<T>(
        &self,
        name: &str,
        bytes: &[u8],
        read: fn(&[u8], &mut Report) -> Result<T, Fault>,
    ) -> Result<(T, Vec<Warning>), LoadError> {
        let mut report = Report::new(name);
        let file = report.in_file(name, |report| read(bytes, report))?;
        Ok((file, report.finish(self.0.strict)?))
    }
}

fn read_named(path: &Path, limits: &Limits) -> Result<(String, Vec<u8>), LoadError> {
    let name = path.display().to_string();
    let bytes = read_file(path, limits).map_err(|fault| fault.in_file(&name))?;
    Ok((name, bytes))
}
