//! What `throng.samples` is made of.

use pyo3::prelude::*;

#[pymodule(submodule, module = "throng._native")]
pub(crate) mod samples {
    use std::collections::BTreeMap;

    use pyo3::prelude::*;
    use throng_samples::{live2d, voice, vrm};

    #[pymodule_export]
    const WALK_SPEED: f32 = vrm::WALK_SPEED;

    /// All the files by their paths.
    #[pyfunction]
    fn files() -> BTreeMap<String, Vec<u8>> {
        let single = [
            ("avatar.vrm", vrm::avatar()),
            ("idle.vrma", vrm::idle()),
            ("walk.vrma", vrm::walk()),
            ("wave.vrma", vrm::wave()),
            ("voice.wav", voice()),
        ];
        let mut files = BTreeMap::from(single.map(|(path, bytes)| (path.to_owned(), bytes)));
        for (folder, model) in
            [("cubism2", live2d::avatar_cubism2()), ("cubism3", live2d::avatar())]
        {
            files
                .extend(model.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)));
        }
        files
    }

    /// The expressions and weights that give the VRM avatar of that number a look of its own.
    #[pyfunction]
    fn vrm_look(number: usize) -> BTreeMap<&'static str, f32> {
        vrm::look(number).into_iter().collect()
    }

    /// The parameters and values that give the `cubism3` avatar of that number a look of its own.
    #[pyfunction]
    fn live2d_look(number: usize) -> BTreeMap<&'static str, f32> {
        live2d::look(number).into_iter().collect()
    }
}
