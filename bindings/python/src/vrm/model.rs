//! Loading a model, and reading what it holds.

use std::path::PathBuf;

use pyo3::{
    prelude::*,
    types::{IntoPyDict, PyMappingProxy, PyTuple},
};
use throng_core::vrm::{self, Bone, Preview};

use super::{
    arguments::load_options,
    clip::Clip,
    document::{DocumentData, to_python},
    records,
};
use crate::{
    convert::{Key, Listing, Object, Options, Tuple, model_object, quoted, record, warnings},
    error::Result,
    load::{Bytes, cost, load},
    media::Image,
    render::Held,
    source::load_from,
};

/// Each bone with its parent, parents first.
#[pyfunction]
pub(super) fn bone_parents() -> Vec<(&'static str, Option<&'static str>)> {
    Bone::ALL.iter().map(|bone| (bone.name(), bone.parent().map(Bone::name))).collect()
}

/// Reads a model's name, licence and thumbnail, and no mesh or texture. `model` is a path or bytes.
#[pyfunction]
#[pyo3(signature = (model, **options))]
pub(super) fn preview<'py>(
    model: Object<'py>,
    options: Option<Options<'py>>,
) -> Result<Object<'py>> {
    let (py, options) = (model.py(), load_options(options)?);
    let preview = if let Ok(Bytes(bytes)) = model.extract() {
        load(py, || Preview::from_bytes("bytes", &bytes, &options))?
    } else {
        let path: PathBuf = model.extract()?;
        load(py, || Preview::open_with(path, &options))?
    };
    let meta = records::meta(py, &preview.meta)?;
    record!(py, "throng.vrm", Preview(meta, preview.thumbnail.map(Image)))
}

/// A VRM 0.x, VRM 1.0 or plain glTF model. It never changes, and any number of avatars share it.
#[pyclass(module = "throng.vrm", frozen, weakref)]
pub(crate) struct Model {
    pub(crate) model: vrm::Model,
    _held: Held,
    nodes: Listing,
    spring_joints: Listing,
    colliders: Listing,
}

impl Model {
    pub(crate) fn object(py: Python<'_>, model: vrm::Model) -> Result<Object<'_>> {
        let [nodes, spring_joints, colliders] = Default::default();
        model_object(py, model.id(), || {
            Bound::new(
                py,
                Self { _held: Held::new(model.id()), model, nodes, spring_joints, colliders },
            )
        })
    }
}

#[pymethods]
impl Model {
    /// Loads a .vrm, .glb or .gltf file, or the only one in a folder or a zip.
    ///
    /// strict: refuses a model that needs any repair.
    /// limits: a `Limits` in place of the defaults.
    /// root: the folder that references may not leave. Default: the model's own. "/" allows all.
    /// keep_file_axes: leaves a 0.x model facing -Z. By default it is turned to face +Z, as 1.0 does.
    #[staticmethod]
    #[pyo3(signature = (path, **options))]
    fn open<'py>(
        py: Python<'py>,
        path: PathBuf,
        options: Option<Options<'py>>,
    ) -> Result<Object<'py>> {
        let options = load_options(options)?;
        Self::object(py, load(py, || vrm::Model::open_with(path, &options))?)
    }

    /// Loads the bytes of a file or a zip. `name` is what errors call them. See `open` for the options.
    #[staticmethod]
    #[pyo3(signature = (data, *, name="bytes", **options))]
    fn from_bytes<'py>(
        py: Python<'py>,
        data: Bytes,
        name: &str,
        options: Option<Options<'py>>,
    ) -> Result<Object<'py>> {
        let options = load_options(options)?;
        Self::object(py, load(py, || vrm::Model::from_bytes(name, &data.0, &options))?)
    }

    /// Loads the model at `path` in a source, or the only one there. See `open` for the options.
    ///
    /// A source is a mapping from paths to bytes, a folder, a zip or its bytes, or a function from a path
    /// to bytes or to a binary file. That raises `FileNotFoundError` or `KeyError` if there is no such
    /// file. A source is its own root.
    #[staticmethod]
    #[pyo3(signature = (source, path="", **options))]
    fn from_source<'py>(
        source: Object<'py>,
        path: &str,
        options: Option<Options<'py>>,
    ) -> Result<Object<'py>> {
        let options = load_options(options)?;
        let model = load_from(&source, (&options.root, &options.limits), |source| {
            vrm::Model::from_source(source, path, &options)
        })?;
        Self::object(source.py(), model)
    }

    /// A copy of its nodes, materials, humanoid, expressions, look-at and springs, as dicts and lists.
    ///
    /// The members have the names of VRM 1.0, for a 0.x file too. Change them, and call `edited`.
    fn document<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        to_python(py, &DocumentData::of(self.model.document()))
    }

    /// A new model with this one's meshes and images, and a changed `document()`.
    ///
    /// Nodes and materials keep their meshes by their index, so add new ones at the end and remove none.
    /// It is checked as a file is, with these options and not those that this one was loaded with.
    #[pyo3(signature = (document, **options))]
    fn edited<'py>(
        &self,
        document: Object<'py>,
        options: Option<Options<'py>>,
    ) -> Result<Object<'py>> {
        let (py, options) = (document.py(), load_options(options)?);
        let mut edited = self.model.document().clone();
        DocumentData::from_python(&document, &edited)?.write_to(&mut edited);
        Self::object(py, load(py, || vrm::Model::from_document(edited, &options))?)
    }

    /// The repairs that loading made, one line each.
    #[getter]
    fn warnings(&self) -> Tuple<Vec<String>> {
        warnings(self.model.warnings())
    }

    /// What it asks of the host.
    #[getter]
    fn cost<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        cost(py, self.model.cost())
    }

    /// Its name and licence. A plain glTF file has none.
    #[getter]
    fn meta<'py>(&self, py: Python<'py>) -> Result<Option<Object<'py>>> {
        self.model.meta().map(|meta| records::meta(py, meta)).transpose()
    }

    /// The picture that its author chose for it, if any.
    #[getter]
    fn thumbnail(&self) -> Option<Image> {
        self.model.document().thumbnail().cloned().map(Image)
    }

    /// Its nodes.
    #[getter]
    fn nodes<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        let nodes = self.model.nodes().iter().enumerate();
        self.nodes.get(py, nodes.map(|(index, node)| records::node(py, index, node)))
    }

    /// One of `nodes`, by its name, its bone's name or its index.
    fn node<'py>(&self, py: Python<'py>, node: Key) -> Result<Object<'py>> {
        Ok(self.nodes(py)?.get_item(node.node(&self.model)?)?)
    }

    /// The index of the node of each bone that it has.
    #[getter]
    fn bones<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyMappingProxy>> {
        let bones = Bone::ALL.iter().filter_map(|&b| Some((b.name(), self.model.bone_node(b)?)));
        Ok(PyMappingProxy::new(py, bones.into_py_dict(py)?.as_mapping()))
    }

    /// The names of its expressions: the presets, such as "happy" and "aa", and then its own.
    #[getter]
    fn expressions(&self) -> Tuple<Vec<&str>> {
        Tuple(self.model.expressions().map(|(_, name)| name).collect())
    }

    /// The names of its morph targets, which may be empty or repeat.
    #[getter]
    fn morphs(&self) -> Tuple<Vec<&str>> {
        Tuple(self.model.morphs().map(|(_, name)| name).collect())
    }

    /// The animations in its own file.
    #[getter]
    fn clips(&self) -> Tuple<Vec<Clip>> {
        Tuple(self.model.clips().iter().cloned().map(Clip).collect())
    }

    /// The nodes that springs turn.
    #[getter]
    fn spring_joints<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        let joints = self.model.spring_joints().iter();
        self.spring_joints.get(py, joints.map(|joint| records::spring_joint(py, joint)))
    }

    /// The shapes on its nodes that its springs avoid.
    #[getter]
    fn colliders<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        let colliders = self.model.colliders().iter();
        self.colliders.get(py, colliders.map(|collider| records::node_collider(py, collider)))
    }

    /// The names of its materials. `document()` has their values.
    #[getter]
    fn materials(&self) -> Tuple<Vec<&str>> {
        Tuple(self.model.materials().iter().map(|material| material.name.as_str()).collect())
    }

    /// The indices of the materials for which each avatar has `material_values()`.
    #[getter]
    fn per_avatar_materials(&self) -> Tuple<&[usize]> {
        Tuple(self.model.per_avatar_materials())
    }

    /// Its textures.
    #[getter]
    fn textures<'py>(&self, py: Python<'py>) -> Result<Tuple<Vec<Object<'py>>>> {
        let textures = self.model.textures().iter();
        textures.map(|texture| records::texture(py, texture)).collect::<Result<_>>().map(Tuple)
    }

    /// Its images, with None for one that is unusable or unused.
    #[getter]
    fn images(&self) -> Tuple<Vec<Option<Image>>> {
        Tuple(self.model.images().iter().map(|image| image.clone().map(Image)).collect())
    }

    /// The number of matrices in an avatar's palette. The first is its placement.
    #[getter]
    fn palette_len(&self) -> usize {
        self.model.palette_len()
    }

    /// The number of joints of each of the file's skins.
    #[getter]
    fn skin_lens(&self) -> Tuple<Vec<usize>> {
        Tuple(self.model.skin_lens().collect())
    }

    /// A copy of its meshes, for a renderer of your own.
    fn geometry<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        records::geometry(py, self.model.geometry())
    }

    fn __repr__(&self) -> String {
        let name = quoted(self.model.meta().map_or("", vrm::Meta::name));
        format!("<throng.vrm.Model {name} with {} triangles>", self.model.cost().triangles)
    }
}
