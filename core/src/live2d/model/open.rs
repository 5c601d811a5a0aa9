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
    load::{Family, Fault, Input, Limits, LoadError, Report, Source, Wanted, Warning},
};

/// Loading. A model is named by its settings file, a `model3.json` or Cubism 2's `model.json`,
/// whatever that is called, or by a folder or a zip that holds just one.
impl Model {
    /// Loads the model at `path`, which may go on inside a zip, as in `pack.zip/hero`.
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
        Self::load(Input::File(path.as_ref()), options)
    }

    /// Loads the model in the bytes of a zip. `name` is what errors call them.
    ///
    /// # Errors
    /// As for [`open_with`](Self::open_with).
    pub fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self, LoadError> {
        Self::load(Input::Bytes { name, bytes }, options)
    }

    /// Loads the model at `path` in `source`. An empty path stands for the whole source.
    ///
    /// # Errors
    /// As for [`open_with`](Self::open_with).
    pub fn from_source(
        source: &dyn Source,
        path: &str,
        options: &LoadOptions,
    ) -> Result<Self, LoadError> {
        Self::load(Input::Source { source, path }, options)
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
        Self::load(Input::Beside { name, bytes: settings, source }, options)
    }

    fn load(input: Input<'_>, options: &LoadOptions) -> Result<Self, LoadError> {
        input.open(Wanted::Model(Family::Live2d), &options.root, &options.limits, |settings| {
            Ok(Self(Arc::new(load(settings, options)?)))
        })
    }

    /// Checks a `.moc3` or `.moc` by itself, and gives its generation.
    ///
    /// # Errors
    /// If a model could not be loaded from it.
    pub fn check_moc(name: &str, bytes: &[u8], limits: &Limits) -> Result<Generation, LoadError> {
        let read = |report: &mut Report| moc::read(bytes, limits, report);
        Ok(Report::new(name, limits).in_file(name, read)?.0.generation)
    }

    /// Loads a `motion3.json` or `.mtn` that the settings need not list, under the model's own
    /// [options](LoadOptions).
    ///
    /// # Errors
    /// If the file is missing or unusable.
    pub fn open_motion(&self, path: impl AsRef<Path>) -> Result<Motion, LoadError> {
        self.add_motion(Input::File(path.as_ref()))
    }

    /// The same from a file's bytes.
    ///
    /// # Errors
    /// If they are unusable.
    pub fn motion_from_bytes(&self, name: &str, bytes: &[u8]) -> Result<Motion, LoadError> {
        self.add_motion(Input::Bytes { name, bytes })
    }

    /// The same from the file at `path` in a source.
    ///
    /// # Errors
    /// If it is missing or unusable.
    pub fn motion_from_source(&self, source: &dyn Source, path: &str) -> Result<Motion, LoadError> {
        self.add_motion(Input::Source { source, path })
    }

    fn add_motion(&self, input: Input<'_>) -> Result<Motion, LoadError> {
        let (name, motion, warnings) = self.read_added(input, motion::read)?;
        let mut data = MotionData::new(self.id(), self.rig(), name, &motion);
        data.warnings = warnings;
        Ok(Motion(Arc::new(data)))
    }

    /// Loads an `exp3.json` or `exp.json` that the settings need not list, under the model's own
    /// [options](LoadOptions).
    ///
    /// # Errors
    /// If the file is missing or unusable.
    pub fn open_expression(&self, path: impl AsRef<Path>) -> Result<Expression, LoadError> {
        self.add_expression(Input::File(path.as_ref()))
    }

    /// The same from a file's bytes.
    ///
    /// # Errors
    /// If they are unusable.
    pub fn expression_from_bytes(&self, name: &str, bytes: &[u8]) -> Result<Expression, LoadError> {
        self.add_expression(Input::Bytes { name, bytes })
    }

    /// The same from the file at `path` in a source.
    ///
    /// # Errors
    /// If it is missing or unusable.
    pub fn expression_from_source(
        &self,
        source: &dyn Source,
        path: &str,
    ) -> Result<Expression, LoadError> {
        self.add_expression(Input::Source { source, path })
    }

    fn add_expression(&self, input: Input<'_>) -> Result<Expression, LoadError> {
        let (name, expression, warnings) = self.read_added(input, expression::read)?;
        let changes = Changes::new(&expression, &self.rig().parameters);
        Ok(Expression(Arc::new(ExpressionData { model: self.id(), name, warnings, changes })))
    }

    fn read_added<T>(
        &self,
        input: Input<'_>,
        read: fn(&[u8], &mut Report) -> Result<T, Fault>,
    ) -> Result<(String, T, Vec<Warning>), LoadError> {
        input.open(Wanted::File, &self.0.root, &self.0.limits, |file| {
            let mut report = file.files.report(file.name);
            let read = report.in_file(file.name, |report| read(file.bytes, report))?;
            Ok((file.name.into(), read, report.finish(self.0.strict)?))
        })
    }
}
