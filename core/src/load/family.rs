//! Tells VRM from Live2D.

use std::path::Path;

use super::{
    Input, Limits, LoadError, Root, Wanted,
    find::{has_extension, parsed},
    folder::first_bytes,
};

/// The two kinds of avatar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// [`vrm`](crate::vrm), with plain glTF.
    Vrm,
    /// [`live2d`](crate::live2d).
    Live2d,
}

impl Family {
    /// The family whose loader is for the file, folder or zip at `path`. That loader may still refuse it.
    ///
    /// # Errors
    /// If it is unreadable, or a folder or a zip that holds no model or several.
    pub fn of(path: impl AsRef<Path>, root: &Root, limits: &Limits) -> Result<Self, LoadError> {
        root.check(&path)?;
        if first_bytes(path.as_ref()) == Some(*b"glTF") {
            return Ok(Self::Vrm);
        }
        Self::of_input(Input::File(path.as_ref()), root, limits)
    }

    /// The same for the bytes of a file or a zip. `name` is what errors call them.
    ///
    /// # Errors
    /// If they are a zip that is damaged, or holds no model or several.
    pub fn of_bytes(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self, LoadError> {
        Self::of_input(Input::Bytes { name, bytes }, &Root::default(), limits)
    }

    fn of_input(input: Input<'_>, root: &Root, limits: &Limits) -> Result<Self, LoadError> {
        input.open(Wanted::AnyModel, root, limits, |file| {
            let is_gltf = file.bytes.starts_with(b"glTF")
                || has_extension(file.name, &["vrm", "vrma", "glb", "gltf"])
                || parsed(file.bytes, limits).is_some_and(|json| json["asset"].is_object());
            Ok(if is_gltf { Self::Vrm } else { Self::Live2d })
        })
    }
}
