//! The choices that a host has when it loads a model.

use crate::{Limits, Root};

/// How to load a model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Refuse a model that needs any repair. Default: false.
    pub strict: bool,
    /// The most that its files may ask for.
    pub limits: Limits,
    /// The folder that references may not leave. Default: the model's own.
    pub root: Root,
    /// Also load the motions and expressions that lie beside it unlisted. The motions form the group
    /// `unlisted`, and an expression takes its file's name up to the first dot. Default: false.
    pub load_unlisted: bool,
    /// Load the pose file. Without it, parts keep the opacity that the moc gives them.
    /// Default: true.
    pub pose: bool,
    /// Steps per second for Cubism 3 physics, in place of the file's. A file that gives none takes
    /// one step per update. Default: none.
    pub physics_rate: Option<f32>,
    /// The parameters that blink, in place of those that the settings list. Default: none.
    pub eye_parameters: Option<Vec<String>>,
    /// The parameters that lip sync moves, in place of those that the settings list. Default: none.
    pub mouth_parameters: Option<Vec<String>>,
    /// Let writes take a repeating parameter past its range, so that it wraps round. Cubism clamps
    /// them. Default: false.
    pub wrap_parameters: bool,
    /// Keep the vertices of all hidden drawables up to date, and not only those of masks, glued
    /// meshes and hit areas. Default: false.
    pub deform_hidden: bool,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            strict: false,
            limits: Limits::default(),
            root: Root::default(),
            load_unlisted: false,
            pose: true,
            physics_rate: None,
            eye_parameters: None,
            mouth_parameters: None,
            wrap_parameters: false,
            deform_hidden: false,
        }
    }
}
