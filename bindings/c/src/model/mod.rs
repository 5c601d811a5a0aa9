//! Models of either family.

mod images;
pub(crate) mod lists;

use std::{
    ffi::{c_char, c_void},
    sync::Arc,
};

use throng_core::{Family, ModelId, live2d, vrm};

use crate::{
    boundary::{
        prelude::*,
        strings::Strings,
        table::{Kind, Table},
    },
    clip::OwnClips,
    family::ThrongFamily,
    live2d::model::Live2dModel,
    load::{Input, options::ThrongLoadOptions},
    vrm::model::VrmModel,
};

/// A loaded model of either family, which any number of avatars share.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongModel {
    pub id: u64,
}

pub(crate) static MODELS: Table<Owner> = Table::new(Kind::Model);

/// What a handle owns. Crowds share the model, and may keep it for longer.
pub(crate) struct Owner {
    model: Arc<Model>,
    pub(crate) clips: OwnClips,
}

pub(crate) struct Model {
    pub(crate) of: Either<VrmModel, Live2dModel>,
    pub(crate) strings: Strings,
}

impl Model {
    pub(crate) fn id(&self) -> ModelId {
        both!(&self.of, model => model.core.id())
    }
}

impl ThrongModel {
    pub(crate) fn new(of: Either<VrmModel, Live2dModel>) -> Result<Self> {
        let model = Arc::new(Model { of, strings: Strings::default() });
        Ok(Self { id: MODELS.insert(Owner { clips: OwnClips::of(&model)?, model })? })
    }

    pub(crate) fn get(self) -> Result<Arc<Model>> {
        Ok(MODELS.read(self.id)?.model.clone())
    }
}

fn load(input: Input<'_>, options: &ThrongLoadOptions) -> Result<ThrongModel> {
    let family = match (options.family.checked()?, &input) {
        (Some(family), _) => family,
        (None, Input::Path(path)) => Family::of(path, &options.root()?, &options.limits()?)?,
        (None, Input::Bytes(name, bytes)) => Family::of_bytes(name, bytes, &options.limits()?)?,
        (None, Input::Reader(..)) => {
            return Err(Failure::invalid("with a reader, name the family"));
        }
    };
    macro_rules! load {
        ($model:ty, $options:expr) => {
            match input {
                Input::Path(path) => <$model>::open_with(path, $options),
                Input::Bytes(name, bytes) => <$model>::from_bytes(name, bytes, $options),
                Input::Reader(reader, path) => <$model>::from_source(&reader, path, $options),
            }?
        };
    }
    ThrongModel::new(match family {
        Family::Vrm => {
            let options = options.for_vrm()?;
            Either::Vrm(VrmModel::new(load!(vrm::Model, &options), options))
        }
        Family::Live2d => {
            Either::Live2d(Live2dModel::new(load!(live2d::Model, &options.for_live2d()?)))
        }
    })
}

/// Loads the model in a file, a folder or a zip. The path may go on inside a zip, as in
/// `pack.zip/hero`. With a reader it is a path in that, and may be empty for the reader's top.
/// `options` may be null. The caller destroys `*model`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_open(
    path: Text,
    options: In<ThrongLoadOptions>,
    model: Out<ThrongModel>,
) -> ThrongStatus {
    model.answer(|| {
        let options = options.options()?;
        load(Input::at(&path, &options)?, &options)
    })
}

/// Loads a model from the `count` bytes of a zip, or of a file that refers to no other. `name` is
/// what messages call them. `options` may be null. The caller destroys `*model`.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_model_from_bytes(
    name: Text,
    bytes: *const c_void,
    count: usize,
    options: In<ThrongLoadOptions>,
    model: Out<ThrongModel>,
) -> ThrongStatus {
    // SAFETY: the header asks for `count` bytes.
    model.answer(|| load(unsafe { Input::bytes(&name, bytes, count)? }, &options.options()?))
}

/// Ends the handle, those of the model's own clips, and all that was lent from them. Its avatars
/// live on. Once no crowd or snapshot has one, a renderer unloads the model at its next frame, load
/// or trim.
/// Threads: changes `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_destroy(model: ThrongModel) -> ThrongStatus {
    guard(|| MODELS.remove(model.id).map(drop))
}

/// What any model has.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongModelInfo {
    /// The repairs that loading made, each on a line of its own. Empty if there were none.
    pub warnings: *const c_char,
    /// Of one avatar. This and the next two are what `ThrongLimits` bounds.
    pub triangles: u64,
    pub texture_bytes: u64,
    pub frame_work: u64,
    pub family: ThrongFamily,
}

/// Fills `info`, of `size` bytes. Its text lasts until the model is destroyed.
/// Threads: reads `model`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_model_get_info(
    model: ThrongModel,
    info: Fill<ThrongModelInfo>,
    size: Size,
) -> ThrongStatus {
    info.answer(size, || {
        let model = model.get()?;
        let (cost, warnings) = both!(&model.of, of => (of.core.cost(), of.core.warnings()));
        Ok(ThrongModelInfo {
            warnings: model.strings.lend_lines(warnings),
            triangles: cost.triangles,
            texture_bytes: cost.texture_bytes,
            frame_work: cost.frame_work,
            family: model.of.family(),
        })
    })
}
