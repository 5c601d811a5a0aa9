//! Writes a model's settings, and gathers the files that they name.

use serde_json::{Value, json};

use super::{
    Motion, Pendulum, cubism2_name,
    physics::{physics2, physics3},
};
use crate::{
    live2d::Files,
    write::{moc::Design, png},
};

/// The path of the settings among the files of every model here.
pub const SETTINGS: &str = "model.json";
const MOC: &str = "model.moc";
const TEXTURE: &str = "texture.png";

/// Its name, and what it adds to parameters.
pub type Expression = (&'static str, &'static [(&'static str, f32)]);

/// A model whose parameters have the standard names of Cubism 3.
#[derive(Clone, Debug)]
pub struct Package {
    /// Its moc.
    pub design: Design,
    /// Its one PNG.
    pub texture: Vec<u8>,
    /// Each in a group of its own.
    pub motions: Vec<Motion>,
    /// Its expressions.
    pub expressions: &'static [Expression],
    /// Its physics.
    pub pendulums: Vec<Pendulum>,
    /// Parts of which one shows at a time.
    pub pose: &'static [&'static str],
    /// The name and the mesh of each.
    pub hit_areas: &'static [(&'static str, &'static str)],
    /// For Cubism 3, parts and their display names.
    pub part_names: &'static [(&'static str, &'static str)],
}

impl Package {
    /// Its files, around a `.moc3` of `version`.
    #[must_use]
    pub fn cubism3(self, version: u8) -> Files {
        let path = |name: &str, kind: &str| format!("{name}.{kind}3.json");
        let motions = self.motions.iter();
        let motions =
            motions.map(|&Motion { name, .. }| (name, json!([{"File": path(name, "motion")}])));
        let expressions =
            list(self.expressions, |(name, _)| json!({"Name": name, "File": path(name, "exp")}));
        let mut settings = json!({
            "Version": 3,
            "FileReferences": {
                "Moc": "model.moc3", "Textures": [TEXTURE],
                "Physics": path("model", "physics"), "Pose": path("model", "pose"),
                "Motions": Value::from_iter(motions), "Expressions": expressions,
            },
            "Groups": [
                {"Target": "Parameter", "Name": "EyeBlink", "Ids": ["ParamEyeLOpen", "ParamEyeROpen"]},
                {"Target": "Parameter", "Name": "LipSync", "Ids": ["ParamMouthOpenY"]},
            ],
            "HitAreas": list(self.hit_areas, |(name, mesh)| json!({"Name": name, "Id": mesh})),
        });
        let group = list(self.pose, |part| json!({"Id": part, "Link": []}));
        let mut files = vec![
            ("model.moc3".into(), self.design.moc3(version)),
            (TEXTURE.into(), self.texture),
            file(&path("model", "physics"), &physics3(&self.pendulums)),
            file(&path("model", "pose"), &json!({"Type": "Live2D Pose", "Groups": [group]})),
        ];
        for motion in &self.motions {
            files.push(file(&path(motion.name, "motion"), &motion.motion3(self.pose)));
        }
        files.extend(self.expressions.iter().map(|(name, changes)| {
            let changes = list(changes, |(id, by)| json!({"Id": id, "Value": by, "Blend": "Add"}));
            file(&path(name, "exp"), &json!({"Type": "Live2D Expression", "Parameters": changes}))
        }));
        if !self.part_names.is_empty() {
            let parts = list(self.part_names, |(id, name)| json!({"Id": id, "Name": name}));
            settings["FileReferences"]["DisplayInfo"] = path("model", "cdi").into();
            files.push(file(&path("model", "cdi"), &json!({"Version": 3, "Parts": parts})));
        }
        files.insert(0, file(SETTINGS, &settings));
        files
    }

    /// Its files for Cubism 2, whose parameters are spelt like `PARAM_ANGLE_X`.
    #[must_use]
    pub fn cubism2(mut self) -> Files {
        let physics = physics2(&self.pendulums, &self.design);
        for parameter in &mut self.design.parameters {
            parameter.name = cubism2_name(&parameter.name);
        }
        let motions = self.motions.iter();
        let motions =
            motions.map(|&Motion { name, .. }| (name, json!([{"file": format!("{name}.mtn")}])));
        let expressions = list(
            self.expressions,
            |(name, _)| json!({"name": name, "file": format!("{name}.exp.json")}),
        );
        let settings = json!({
            "model": MOC, "textures": [TEXTURE], "physics": "physics.json", "pose": "pose.json",
            "motions": Value::from_iter(motions), "expressions": expressions,
            "hit_areas": list(self.hit_areas, |(name, mesh)| json!({"name": name, "id": mesh})),
        });
        let group = list(self.pose, |part| json!({"id": part}));
        let mut files = vec![
            file(SETTINGS, &settings),
            (MOC.into(), self.design.moc(11)),
            (TEXTURE.into(), self.texture),
            file("physics.json", &physics),
            file("pose.json", &json!({"parts_visible": [{"group": group}]})),
        ];
        for motion in &self.motions {
            files.push((format!("{}.mtn", motion.name), motion.mtn(self.pose).into_bytes()));
        }
        files.extend(self.expressions.iter().map(|(name, changes)| {
            let changes = list(changes, |(id, by)| json!({"id": cubism2_name(id), "val": by}));
            file(
                &format!("{name}.exp.json"),
                &json!({"type": "Live2D Expression", "params": changes}),
            )
        }));
        files
    }
}

/// A moc of either generation with a white texture and nothing else.
#[must_use]
pub fn bare_package(moc: Vec<u8>) -> Files {
    let settings = match moc.starts_with(b"MOC3") {
        true => json!({"Version": 3, "FileReferences": {"Moc": MOC, "Textures": [TEXTURE]}}),
        false => json!({"model": MOC, "textures": [TEXTURE]}),
    };
    let white = png([1, 1], |_, _| [u8::MAX; 4]);
    vec![file(SETTINGS, &settings), (MOC.into(), moc), (TEXTURE.into(), white)]
}

fn list<T>(items: &[T], entry: impl Fn(&T) -> Value) -> Value {
    items.iter().map(entry).collect()
}

fn file(path: &str, json: &Value) -> (String, Vec<u8>) {
    (path.into(), format!("{json:#}\n").into_bytes())
}
