//! How to load a model, a clip, an expression or a recording.

use throng_core::{Limits, Root, Warning, live2d, vrm};

use super::{limits::ThrongLimits, reader::ThrongReader};
use crate::{boundary::prelude::*, family::ThrongFamily};

/// How to load a file. A call ignores the members that do not concern its kind of file. All
/// defaults are 0, false or null.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ThrongLoadOptions {
    /// Set by `throng_load_options_init`.
    pub size: usize,
    /// Null for the defaults.
    pub limits: In<ThrongLimits>,
    /// Where paths lead, in place of the disk. It is its own root.
    pub reader: In<ThrongReader>,
    /// The folder on disk that no path or reference may leave. With null, references stay in the
    /// model's own.
    pub root: Text,
    /// The family that a model must be of. A model that comes through a reader needs it named.
    pub family: ThrongFamily,
    /// VRM: which of a clip file's animations to load. With any but 0, the limits and the
    /// warnings are those of all its animations together.
    pub clip_index: u32,
    /// Fail on anything that would be a warning. A Live2D model that was loaded so stays strict
    /// with the clips and expressions that are loaded for it.
    pub strict: bool,
    /// Let references lead anywhere on the disk, whatever `root` is. Never do so for a stranger's
    /// files.
    pub unconfined: bool,
    /// VRM: leave a 0.x model facing -Z. By default it is turned to face +Z, as 1.0 does.
    pub keep_file_axes: bool,
    /// Live2D: also load the clips and expressions that lie beside the model unlisted. The clips
    /// form the group `unlisted`.
    pub load_unlisted: bool,
    /// Live2D: do not load the pose file.
    pub skip_pose_groups: bool,
    /// Live2D: let a repeating parameter wrap round. Cubism clamps it.
    pub wrap_parameters: bool,
    /// Live2D: keep the vertices of hidden drawables up to date too.
    pub deform_hidden: bool,
    /// Live2D: steps per second of Cubism 3 physics, in place of the file's.
    pub physics_rate: f32,
    /// Live2D: the names of the parameters that blink, one to a line, in place of the file's.
    pub eye_parameters: Text,
    /// Live2D: likewise those that speech moves.
    pub mouth_parameters: Text,
}
options!(ThrongLoadOptions);

impl ThrongLoadOptions {
    pub(crate) fn limits(&self) -> Result<Limits> {
        Ok(self.limits.options()?.into())
    }

    pub(crate) fn root(&self) -> Result<Root> {
        Ok(match self.root.given() {
            _ if self.unconfined => Root::Anywhere,
            Some(folder) => Root::At(folder.path("root")?.into()),
            None => Root::ModelFolder,
        })
    }

    /// For the core's loaders that take no options.
    pub(crate) fn accept(&self, warnings: &[Warning]) -> Result {
        match warnings {
            [first, ..] if self.strict => {
                let message = format_args!("{first} (strict loading refuses this repair)");
                Err(Failure::new(ThrongStatus::BAD_FILE, message))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn for_vrm(&self) -> Result<vrm::LoadOptions> {
        let mut options = vrm::LoadOptions::default();
        (options.limits, options.root, options.strict) =
            (self.limits()?, self.root()?, self.strict);
        options.keep_file_axes = self.keep_file_axes;
        Ok(options)
    }

    pub(crate) fn for_live2d(&self) -> Result<live2d::LoadOptions> {
        if !(0.0..f32::INFINITY).contains(&self.physics_rate) {
            return Err(Failure::invalid("physics_rate is negative or not finite"));
        }
        let mut options = live2d::LoadOptions::default();
        (options.limits, options.root, options.strict) =
            (self.limits()?, self.root()?, self.strict);
        options.load_unlisted = self.load_unlisted;
        options.pose = !self.skip_pose_groups;
        options.wrap_parameters = self.wrap_parameters;
        options.deform_hidden = self.deform_hidden;
        options.physics_rate = unless_zero(self.physics_rate);
        options.eye_parameters = lines(&self.eye_parameters, "eye_parameters")?;
        options.mouth_parameters = lines(&self.mouth_parameters, "mouth_parameters")?;
        Ok(options)
    }
}

fn lines(text: &Text, what: &str) -> Result<Option<Vec<String>>> {
    text.given().map(|text| Ok(text.get(what)?.lines().map(String::from).collect())).transpose()
}

/// Fills `options`, of `size` bytes, with the defaults.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_load_options_init(
    options: Fill<ThrongLoadOptions>,
    size: Size,
) -> ThrongStatus {
    options.init(size)
}
