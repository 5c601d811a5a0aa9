//! A model as plain, editable data.

use std::{path::Path, sync::Arc};

use super::{
    LoadOptions, Material, Meta, Node, Texture,
    gltf::{Animation, Gltf, Mesh, Skin},
    migrate,
    schema::{animation::VrmAnimation, spring::SpringBone, v0, v1},
};
use crate::{
    Family, Fault, Image, LoadError, Source, Warning,
    load::{Input, Report, Wanted},
};

/// A model's file as plain data, with 0.x already in the terms of 1.0.
///
/// A [`Model`](crate::vrm::Model) never changes. To change one, edit a clone of its document and
/// [build](crate::vrm::Model::from_document) another; the clone shares meshes and images. Building checks every
/// reference again, so no edit can do harm.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Document {
    /// The name and the licence. A plain glTF file has none.
    pub meta: Option<Meta>,
    /// The file's nodes, then an end for each 0.x spring chain.
    pub nodes: Vec<Node>,
    /// The file's materials.
    pub materials: Vec<Material>,
    /// Which node is which bone.
    pub humanoid: v1::Humanoid,
    /// The face's expressions.
    pub expressions: v1::Expressions,
    /// Which expressions each kind of override holds back.
    pub override_groups: OverrideGroups,
    /// How the eyes move.
    pub look_at: Option<v1::LookAt>,
    /// What the avatar sees of itself.
    pub first_person: v1::FirstPerson,
    /// The springs and their colliders.
    pub spring_bone: SpringBone,
    /// The material of the primitives that name none, once a model has been built.
    pub(crate) default_material: Option<usize>,
    pub(crate) assets: Arc<Assets>,
}

/// The names of the expressions that each kind of override holds back. By default, the presets for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OverrideGroups {
    /// For `overrideBlink`.
    pub blink: Vec<String>,
    /// For `overrideLookAt`.
    pub look_at: Vec<String>,
    /// For `overrideMouth`.
    pub mouth: Vec<String>,
}

impl Default for OverrideGroups {
    fn default() -> Self {
        Self {
            blink: ["blink", "blinkLeft", "blinkRight"].map(String::from).into(),
            look_at: ["lookUp", "lookDown", "lookLeft", "lookRight"].map(String::from).into(),
            mouth: ["aa", "ih", "ou", "ee", "oh"].map(String::from).into(),
        }
    }
}

/// The part of a document that cannot be edited.
#[derive(Debug)]
pub(crate) struct Assets {
    pub(crate) file: String,
    pub(crate) warnings: Vec<Warning>,
    /// The size of its files, as they were handed over.
    pub(crate) upload_bytes: u64,
    /// Whether the file is 0.x, whose models face -Z.
    pub(crate) faces_back: bool,
    pub(crate) node_count: usize,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) textures: Vec<Texture>,
    pub(crate) images: Vec<Option<Image>>,
    pub(crate) animations: Vec<Animation>,
}

impl Document {
    /// Reads a `.vrm`, `.glb` or `.gltf` file, or the only one in a folder or a zip.
    ///
    /// # Errors
    /// If it is unreadable, of another kind, over a limit, or so damaged that nothing can be shown.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::open_with(path, &LoadOptions::default())
    }

    /// As [`open`](Self::open), with options.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        Self::load(Input::File(path.as_ref()), options)
    }

    /// Reads the bytes of a zip, or of a file that refers to no other. `name` is what errors call it.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self, LoadError> {
        Self::load(Input::Bytes { name, bytes }, options)
    }

    /// Reads the file or folder at `path` in a source, which also has the files that it refers to.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_source(
        source: &dyn Source,
        path: &str,
        options: &LoadOptions,
    ) -> Result<Self, LoadError> {
        Self::load(Input::Source { source, path }, options)
    }

    /// The picture that the author chose for the model.
    #[must_use]
    pub fn thumbnail(&self) -> Option<&Image> {
        let image = self.meta.as_ref()?.thumbnail_image(&self.assets.textures)?;
        self.assets.images.get(image)?.as_ref()
    }

    fn load(input: Input<'_>, options: &LoadOptions) -> Result<Self, LoadError> {
        let (mut document, warnings) =
            options.read(input, Wanted::Model(Family::Vrm), Self::read)?;
        Arc::get_mut(&mut document.assets).expect("a new document is not shared").warnings =
            warnings;
        Ok(document)
    }

    fn read(gltf: &mut Gltf<'_>, report: &mut Report) -> Result<Self, Fault> {
        gltf.check_required_extensions()?;
        let new: Option<v1::Vrm> = gltf.extension("VRMC_vrm", report)?;
        let old: Option<v0::Vrm> =
            if new.is_none() { gltf.extension("VRM", report)? } else { None };
        let is_vrm = new.is_some() || old.is_some();
        if !is_vrm && gltf.extension::<VrmAnimation>("VRMC_vrm_animation", report)?.is_some() {
            return Err(Fault::WrongKind("a model, but an animation"));
        }

        let first_children = gltf.first_children();
        let nodes = gltf.nodes(report)?;
        let textures = gltf.textures(report)?;
        let thumbnail = new.as_ref().and_then(|vrm| vrm.meta.thumbnail_image);
        let shown = textures.iter().filter_map(|texture| texture.image).chain(thumbnail);
        let assets = Assets {
            file: report.file().to_owned(),
            warnings: Vec::new(),
            faces_back: old.is_some(),
            node_count: nodes.len(),
            meshes: gltf.meshes(report)?,
            skins: gltf.skins(nodes.len(), report)?,
            images: gltf.images(shown, report)?,
            textures,
            animations: gltf.animations(nodes.len(), report)?,
            upload_bytes: gltf.data.files.upload_bytes(),
        };
        let vrm = new.unwrap_or_default();
        let mut document = Self {
            meta: is_vrm.then(|| Meta::V1(vrm.meta.into())),
            nodes,
            materials: gltf.materials(report)?,
            humanoid: vrm.humanoid,
            expressions: vrm.expressions,
            override_groups: OverrideGroups::default(),
            look_at: vrm.look_at,
            first_person: vrm.first_person.unwrap_or_default(),
            spring_bone: gltf.extension("VRMC_springBone", report)?.unwrap_or_default(),
            default_material: None,
            assets: Arc::new(assets),
        };
        if let Some(old) = old {
            migrate::migrate(old, &mut document, &first_children, &gltf.data.budget, report)?;
        }
        Ok(document)
    }

    pub(crate) fn mesh_of(&self, node: usize) -> Option<&Mesh> {
        self.assets.meshes.get(self.nodes.get(node)?.mesh?)
    }

    /// A node as warnings name it.
    pub(crate) fn describe_node(&self, node: usize) -> String {
        let name = &self.nodes[node].name;
        format!("{:?} (node {node})", &name[..name.floor_char_boundary(80)])
    }
}
