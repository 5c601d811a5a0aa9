//! The handle to a loaded model.

use std::{fmt, path::Path, sync::Arc};

use super::{
    Bone, Clip, Document, Geometry, LoadOptions, Material, Meta, Node, NodeCollider, SpringJoint,
    Texture, Transform,
    format::Checked,
    rig::{Rig, own_clips},
};
use crate::{Cost, Image, LoadError, ModelId, Source, Warning, id::model_item_id, load::Report};

model_item_id! {
    /// An expression of one model.
    ExpressionId, "expression"
}

model_item_id! {
    /// A morph target of one model. Its index is its place in an avatar's morph weights.
    MorphId, "morph target"
}

/// An immutable model that any number of avatars share. Cheap to clone.
///
/// Nodes, skins, materials, textures and images go by their index in the file.
#[derive(Clone)]
pub struct Model(Arc<Shared>);

struct Shared {
    id: ModelId,
    rig: Rig,
    clips: Vec<Clip>,
    document: Document,
    joints: Vec<SpringJoint>,
    colliders: Vec<NodeCollider>,
    cost: Cost,
    warnings: Vec<Warning>,
}

impl Model {
    /// Loads a `.vrm`, `.glb` or `.gltf` file, or the only one in a folder or a zip. The path may go
    /// on inside a zip, as in `pack.zip/hero.vrm`.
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
        Self::from_document(Document::open_with(path, options)?, options)
    }

    /// Loads the bytes of a zip, or of a file that refers to no other. `name` is what errors call it.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self, LoadError> {
        Self::from_document(Document::from_bytes(name, bytes, options)?, options)
    }

    /// Loads the file at `path` in a source, which also has the files that it refers to. If `path`
    /// is empty or a folder, it loads the only model there.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_source(
        source: &dyn Source,
        path: &str,
        options: &LoadOptions,
    ) -> Result<Self, LoadError> {
        Self::from_document(Document::from_source(source, path, options)?, options)
    }

    /// Builds a model from a document, edited or not.
    ///
    /// # Errors
    /// If it is over a limit, or needs a repair and the options are strict.
    pub fn from_document(document: Document, options: &LoadOptions) -> Result<Self, LoadError> {
        let (id, assets) = (ModelId::unique(), document.assets.clone());
        let mut report = Report::new(&assets.file, &options.limits);
        let limits = options.limits.for_upload(assets.upload_bytes);
        let options = &LoadOptions { limits, ..options.clone() };
        let (checked, rig, clips) = report.in_file(&assets.file, |report| {
            let checked = Checked::new(document, options, report)?;
            let rig = Rig::new(&checked, options, report)?;
            let clips = own_clips(&checked, &rig, &options.limits)?;
            Ok((checked, rig, clips))
        })?;
        let Checked { document, joints, colliders, cost, .. } = checked;
        let clips = clips.into_iter().map(|baked| Clip::of_model(baked, id)).collect();
        let warnings = [assets.warnings.clone(), report.finish(options.strict)?].concat();
        Ok(Self(Arc::new(Shared { id, rig, clips, document, joints, colliders, cost, warnings })))
    }

    /// Its identity, which its clones share.
    #[inline]
    #[must_use]
    pub fn id(&self) -> ModelId {
        self.0.id
    }

    /// The repairs that loading made.
    #[must_use]
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// What it asks of the host.
    #[must_use]
    pub fn cost(&self) -> Cost {
        self.0.cost
    }

    /// The data that it was built from.
    #[must_use]
    pub fn document(&self) -> &Document {
        &self.0.document
    }

    /// The name and the licence. A plain glTF file has none.
    #[must_use]
    pub fn meta(&self) -> Option<&Meta> {
        self.0.document.meta.as_ref()
    }

    /// The nodes, with their names, parents and rest transforms.
    #[must_use]
    pub fn nodes(&self) -> &[Node] {
        &self.0.document.nodes
    }

    /// The first node of that name.
    #[must_use]
    pub fn node(&self, name: &str) -> Option<usize> {
        self.nodes().iter().position(|node| node.name == name)
    }

    /// The node of a bone, if the model has it.
    #[must_use]
    pub fn bone_node(&self, bone: Bone) -> Option<usize> {
        self.0.rig.bones.node(bone)
    }

    /// The local rest transform of each bone's node.
    pub fn rest_pose(&self) -> impl Iterator<Item = (Bone, Transform)> {
        self.0.rig.bones.iter().map(|(bone, node)| (bone, self.nodes()[node].rest))
    }

    /// Every expression with its name: the presets, then the model's own.
    pub fn expressions(&self) -> impl ExactSizeIterator<Item = (ExpressionId, &str)> {
        self.0
            .rig
            .face
            .names
            .iter()
            .enumerate()
            .map(|(index, name)| (ExpressionId::new(self.id(), index), name.as_str()))
    }

    /// The expression of that name. Presets have their 1.0 names, such as `happy` and `aa`.
    #[must_use]
    pub fn expression(&self, name: &str) -> Option<ExpressionId> {
        self.0.rig.face.expression(name).map(|index| ExpressionId::new(self.id(), index))
    }

    /// Every morph target with its name, which may be empty or stand in several meshes.
    pub fn morphs(&self) -> impl Iterator<Item = (MorphId, &str)> {
        let meshes = self
            .geometry()
            .mesh_nodes()
            .iter()
            .filter_map(|mesh_node| self.0.document.mesh_of(mesh_node.node));
        let names = meshes.flat_map(|mesh| &mesh.target_names).enumerate();
        names.map(|(index, name)| (MorphId::new(self.id(), index), name.as_str()))
    }

    /// The morph targets of that name in every mesh, whatever its case, as face trackers vary it.
    pub fn morphs_named(&self, name: &str) -> impl Iterator<Item = MorphId> {
        self.morphs().filter(move |(_, found)| found.eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }

    /// The animations in the model's own file.
    #[must_use]
    pub fn clips(&self) -> &[Clip] {
        &self.0.clips
    }

    /// The nodes that springs turn.
    #[must_use]
    pub fn spring_joints(&self) -> &[SpringJoint] {
        &self.0.joints
    }

    /// The usable colliders.
    #[must_use]
    pub fn colliders(&self) -> &[NodeCollider] {
        &self.0.colliders
    }

    /// The meshes, ready to upload.
    #[must_use]
    pub fn geometry(&self) -> &Geometry {
        &self.0.rig.geometry
    }

    /// The materials. If a primitive names none, glTF's default follows the file's own.
    #[must_use]
    pub fn materials(&self) -> &[Material] {
        &self.0.document.materials
    }

    /// The materials for which an avatar has [values](super::MaterialValues), in the order of those.
    #[must_use]
    pub fn per_avatar_materials(&self) -> &[usize] {
        &self.0.rig.face.materials
    }

    /// The textures.
    #[must_use]
    pub fn textures(&self) -> &[Texture] {
        &self.0.document.assets.textures
    }

    /// The images; `None` for one that is unusable or unused.
    #[must_use]
    pub fn images(&self) -> &[Option<Image>] {
        &self.0.document.assets.images
    }

    /// The number of joints of each of the file's skins.
    pub fn skin_lens(&self) -> impl ExactSizeIterator<Item = usize> {
        self.0.rig.skins.iter().map(|joints| joints.len())
    }

    /// The number of matrices in an avatar's palette. The first is its placement.
    #[must_use]
    pub fn palette_len(&self) -> usize {
        self.0.rig.slot_count
    }

    /// The number of an avatar's morph weights.
    #[must_use]
    pub fn morph_count(&self) -> usize {
        self.geometry().morph_count()
    }

    #[inline]
    pub(super) fn rig(&self) -> &Rig {
        &self.0.rig
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({:?})", self.0.document.assets.file)
    }
}
