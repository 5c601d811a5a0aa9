//! Loading a model, and reading what it holds.

use std::path::{Path, PathBuf};

use pyo3::{
    prelude::*,
    types::{PyDict, PyMappingProxy, PyString, PyTuple},
};
use throng_core::{
    Source,
    live2d::{self, Generation, ParameterId},
};

use super::{
    animation::{Expression, Motion},
    arguments::{ExpressionArg, MotionArg, load_options},
    records,
};
use crate::{
    convert::{Key, Listing, Object, Options, Tuple, model_object, record, warnings},
    error::{Failure, Result},
    load::{Bytes, LimitsArg, cost, load},
    media::Image,
    render::Held,
    source::{load_file_from, load_from},
};

fn generation_number(generation: Generation) -> u8 {
    if generation == Generation::Cubism2 { 2 } else { 3 }
}

/// Checks the bytes of a .moc3 or a .moc by themselves. It gives the generation, or raises `LoadError`.
#[pyfunction]
#[pyo3(signature = (data, *, name="bytes", limits=None))]
pub(super) fn check_moc(
    py: Python<'_>,
    data: Bytes,
    name: &str,
    limits: Option<LimitsArg>,
) -> Result<u8> {
    let limits = LimitsArg::or_default(limits);
    load(py, || live2d::Model::check_moc(name, &data.0, &limits)).map(generation_number)
}

/// A Live2D model of any generation. It never changes, and any number of avatars share it.
#[pyclass(module = "throng.live2d", frozen, weakref)]
pub(crate) struct Model {
    pub(crate) model: live2d::Model,
    _held: Held,
    parameters: Listing,
    parts: Listing,
    drawables: Listing,
}

impl Model {
    pub(crate) fn object(py: Python<'_>, model: live2d::Model) -> Result<Object<'_>> {
        let [parameters, parts, drawables] = Default::default();
        model_object(py, model.id(), || {
            Bound::new(
                py,
                Self { _held: Held::new(model.id()), model, parameters, parts, drawables },
            )
        })
    }

    /// Settings may name parameters that the moc lacks, and those have no index in Python.
    fn declared(&self, ids: impl Iterator<Item = ParameterId>) -> Tuple<Vec<usize>> {
        let count = self.model.parameters().len();
        Tuple(ids.map(ParameterId::index).filter(|&index| index < count).collect())
    }
}

#[pymethods]
impl Model {
    /// Loads a model by its settings file, or by the folder or zip that holds it.
    ///
    /// strict: refuses a model that needs any repair.
    /// limits: a `Limits` in place of the defaults.
    /// root: the folder that references may not leave. Default: the model's own. "/" allows all.
    /// load_unlisted: also loads the motions, as the group "unlisted", and the expressions beside it.
    /// pose: False leaves out the pose file.
    /// physics_rate: steps per second, in place of the file's.
    /// eye_parameters, mouth_parameters: names, in place of those that the settings list.
    /// wrap_parameters: lets writes take a repeating parameter round, where Cubism clamps them.
    /// deform_hidden: keeps the vertices of hidden drawables up to date too.
    #[staticmethod]
    #[pyo3(signature = (path, **options))]
    fn open<'py>(
        py: Python<'py>,
        path: PathBuf,
        options: Option<Options<'py>>,
    ) -> Result<Object<'py>> {
        let options = load_options(options)?;
        Self::object(py, load(py, || live2d::Model::open_with(path, &options))?)
    }

    /// Loads the model in the bytes of a zip. `name` is what errors call them. See `open` for the options.
    #[staticmethod]
    #[pyo3(signature = (data, *, name="bytes", **options))]
    fn from_bytes<'py>(
        py: Python<'py>,
        data: Bytes,
        name: &str,
        options: Option<Options<'py>>,
    ) -> Result<Object<'py>> {
        let options = load_options(options)?;
        Self::object(py, load(py, || live2d::Model::from_bytes(name, &data.0, &options))?)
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
            live2d::Model::from_source(source, path, &options)
        })?;
        Self::object(source.py(), model)
    }

    /// Loads a model from the JSON of settings that you have made, whose paths lie in a source.
    #[staticmethod]
    #[pyo3(signature = (settings, source, *, name="settings", **options))]
    fn from_settings<'py>(
        settings: Object<'py>,
        source: Object<'py>,
        name: &str,
        options: Option<Options<'py>>,
    ) -> Result<Object<'py>> {
        let is_text = settings.is_instance_of::<PyString>();
        let Bytes(json) =
            if is_text { settings.call_method0("encode")? } else { settings }.extract()?;
        let options = load_options(options)?;
        let model = load_from(&source, (&options.root, &options.limits), |source| {
            live2d::Model::from_settings(name, &json, source, &options)
        })?;
        Self::object(source.py(), model)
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

    /// 2 for Cubism 2, and 3 for Cubism 3 and later.
    #[getter]
    fn generation(&self) -> u8 {
        generation_number(self.model.generation())
    }

    /// The version of its moc's format, which each generation counts anew.
    #[getter]
    fn moc_version(&self) -> u8 {
        self.model.moc_version()
    }

    /// The page on which it was made.
    #[getter]
    fn canvas<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        let canvas = self.model.canvas();
        let bounds = records::bounds(py, canvas.bounds)?;
        record!(py, "throng.live2d", Canvas(bounds, canvas.pixels_per_unit))
    }

    /// Where the Layout of its settings puts it, in a view that spans -1 to 1.
    #[getter]
    fn layout<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        records::placement(py, self.model.layout())
    }

    /// The parameters that its moc declares.
    #[getter]
    fn parameters<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        let parameters = self.model.parameters().iter();
        self.parameters.get(py, parameters.map(|item| records::parameter(py, item)))
    }

    /// The editor's folders of parameters.
    #[getter]
    fn parameter_groups<'py>(&self, py: Python<'py>) -> Result<Tuple<Vec<Object<'py>>>> {
        let groups = self.model.parameter_groups().iter().map(|group| {
            let (name, display_name) = (&group.name, &group.display_name);
            record!(py, "throng.live2d", ParameterGroup(name, display_name, &group.parent))
        });
        groups.collect::<Result<_>>().map(Tuple)
    }

    /// The indices of the parameters that the editor joins as the x and y of one control.
    #[getter]
    fn paired_parameters(&self) -> Tuple<Vec<(usize, usize)>> {
        let pairs = self.model.paired_parameters().iter().map(|[x, y]| (x.index(), y.index()));
        Tuple(pairs.filter(|&(x, y)| x.max(y) < self.model.parameters().len()).collect())
    }

    /// The indices of the parameters that blink.
    #[getter]
    fn eye_parameters(&self) -> Tuple<Vec<usize>> {
        self.declared(self.model.eye_parameters())
    }

    /// The indices of the parameters that lip sync moves.
    #[getter]
    fn mouth_parameters(&self) -> Tuple<Vec<usize>> {
        self.declared(self.model.mouth_parameters())
    }

    /// Its parts, parents first.
    #[getter]
    fn parts<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        self.parts.get(py, self.model.parts().iter().map(|item| records::part(py, item)))
    }

    /// Its drawables.
    #[getter]
    fn drawables<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        let drawables = self.model.drawables().iter();
        self.drawables.get(py, drawables.map(|item| records::drawable(py, &self.model, item)))
    }

    /// Its off-screen groups. Only Cubism 5.3 has any.
    #[getter]
    fn offscreens<'py>(&self, py: Python<'py>) -> Result<Tuple<Vec<Object<'py>>>> {
        let groups = self.model.offscreens().iter();
        groups
            .map(|item| records::offscreen(py, &self.model, item))
            .collect::<Result<_>>()
            .map(Tuple)
    }

    /// Its named regions for clicks.
    #[getter]
    fn hit_areas<'py>(&self, py: Python<'py>) -> Result<Tuple<Vec<Object<'py>>>> {
        let areas = self.model.hit_areas().iter();
        let areas = areas
            .map(|area| record!(py, "throng.live2d", HitArea(&area.name, area.drawable.index())));
        areas.collect::<Result<_>>().map(Tuple)
    }

    /// Its textures.
    #[getter]
    fn textures(&self) -> Tuple<Vec<Image>> {
        Tuple(self.model.textures().iter().cloned().map(Image).collect())
    }

    /// The length of an avatar's vertices, with the padding between drawables.
    #[getter]
    fn vertex_count(&self) -> usize {
        self.model.vertex_count()
    }

    /// Its motions by the name of their group. One that could not be loaded leaves a None.
    #[getter]
    fn motions<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyMappingProxy>> {
        let groups = PyDict::new(py);
        for group in self.model.motion_groups() {
            let motions = Tuple(group.motions.iter().map(|motion| motion.clone().map(Motion)));
            groups.call_method1("setdefault", (&group.name, motions))?;
        }
        Ok(PyMappingProxy::new(py, groups.as_mapping()))
    }

    /// The expressions that its settings list.
    #[getter]
    fn expressions(&self) -> Tuple<Vec<Expression>> {
        Tuple(self.model.expressions().iter().cloned().map(Expression).collect())
    }

    /// The motion files beside it that its settings do not list, on disk or in its source.
    #[getter]
    fn unlisted_motions(&self) -> Tuple<Vec<&Path>> {
        Tuple(self.model.unlisted_motions().iter().map(Path::new).collect())
    }

    /// The expression files beside it that its settings do not list, on disk or in its source.
    #[getter]
    fn unlisted_expressions(&self) -> Tuple<Vec<&Path>> {
        Tuple(self.model.unlisted_expressions().iter().map(Path::new).collect())
    }

    /// One of `parameters`, by its name or its index.
    fn parameter<'py>(&self, py: Python<'py>, parameter: Key) -> Result<Object<'py>> {
        let index = parameter.parameter(&self.model)?.index();
        let undeclared = |_| Failure::not_found(format!("the moc has no parameter {parameter}"));
        self.parameters(py)?.get_item(index).map_err(undeclared)
    }

    /// One of `parts`, by its name or its index.
    fn part<'py>(&self, py: Python<'py>, part: Key) -> Result<Object<'py>> {
        Ok(self.parts(py)?.get_item(part.part(&self.model)?.index())?)
    }

    /// One of `drawables`, by its name or its index.
    fn drawable<'py>(&self, py: Python<'py>, drawable: Key) -> Result<Object<'py>> {
        Ok(self.drawables(py)?.get_item(drawable.drawable(&self.model)?.index())?)
    }

    /// One of `motions`.
    #[pyo3(signature = (group, index=0))]
    fn motion(&self, group: String, index: i64) -> Result<Motion> {
        MotionArg::Listed(group, index).resolve(&self.model).cloned().map(Motion)
    }

    /// One of `expressions`, by its name or its index.
    fn expression(&self, expression: Key) -> Result<Expression> {
        ExpressionArg::Listed(expression).resolve(&self.model).cloned().map(Expression)
    }

    /// Loads a motion3.json or a .mtn that the settings need not list, under the model's own options.
    fn open_motion(&self, py: Python<'_>, path: PathBuf) -> Result<Motion> {
        load(py, || self.model.open_motion(path)).map(Motion)
    }

    /// Loads a motion from a file's bytes.
    #[pyo3(signature = (data, *, name="bytes"))]
    fn motion_from_bytes(&self, py: Python<'_>, data: Bytes, name: &str) -> Result<Motion> {
        load(py, || self.model.motion_from_bytes(name, &data.0)).map(Motion)
    }

    /// Loads a motion from the file at `path` in a source.
    fn motion_from_source(&self, source: Object<'_>, path: PathBuf) -> Result<Motion> {
        let read = |source: &dyn Source, path: &str| self.model.motion_from_source(source, path);
        load_file_from(&source, &path, self.model.limits(), read).map(Motion)
    }

    /// Loads an exp3.json or an exp.json that the settings need not list, under the model's own options.
    fn open_expression(&self, py: Python<'_>, path: PathBuf) -> Result<Expression> {
        load(py, || self.model.open_expression(path)).map(Expression)
    }

    /// Loads an expression from a file's bytes.
    #[pyo3(signature = (data, *, name="bytes"))]
    fn expression_from_bytes(&self, py: Python<'_>, data: Bytes, name: &str) -> Result<Expression> {
        load(py, || self.model.expression_from_bytes(name, &data.0)).map(Expression)
    }

    /// Loads an expression from the file at `path` in a source.
    fn expression_from_source(&self, source: Object<'_>, path: PathBuf) -> Result<Expression> {
        let read =
            |source: &dyn Source, path: &str| self.model.expression_from_source(source, path);
        load_file_from(&source, &path, self.model.limits(), read).map(Expression)
    }

    fn __repr__(&self) -> String {
        let [parameters, drawables] = [self.model.parameters().len(), self.model.drawables().len()];
        format!("<throng.live2d.Model with {parameters} parameters and {drawables} drawables>")
    }
}
