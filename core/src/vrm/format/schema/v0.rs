//! `VRM`: all of VRM 0.x. Members keep the specification's spelling, mistakes included.

use std::collections::BTreeMap;

use super::read;

objects! {
    /// The `VRM` extension.
    Vrm {
        /// The program that wrote the file.
        exporter_version: Option<String>,
        /// The specification's version.
        spec_version: Option<String>,
        /// The title, author and licence.
        meta: Meta,
        /// Which node is which bone.
        humanoid: Humanoid,
        /// What the avatar sees of itself, and how its eyes move.
        first_person: Option<FirstPerson>,
        /// The expressions.
        blend_shape_master: BlendShapeMaster,
        /// The spring bones.
        secondary_animation: SecondaryAnimation,
        /// One entry per glTF material.
        material_properties: Vec<Material>,
    }

    /// The title, author and licence of a 0.x model. Exporters vary the words, so they stay text.
    Meta {
        /// The model's name.
        title: Option<String>,
        /// The model's version.
        version: Option<String>,
        /// Who made it.
        author: Option<String>,
        /// How to reach the author.
        contact_information: Option<String>,
        /// The work that it derives from.
        reference: Option<String>,
        /// The glTF texture that shows it.
        #[serde(deserialize_with = "read::index")]
        texture: Option<usize>,
        /// Who may act as it: `OnlyAuthor`, `ExplicitlyLicensedPerson` or `Everyone`.
        allowed_user_name: Option<String>,
        /// `Allow` or `Disallow`.
        violent_ussage_name: Option<String>,
        /// `Allow` or `Disallow`.
        sexual_ussage_name: Option<String>,
        /// `Allow` or `Disallow`.
        commercial_ussage_name: Option<String>,
        /// Further terms of use.
        other_permission_url: Option<String>,
        /// `Redistribution_Prohibited`, `Other`, or a Creative Commons licence such as `CC_BY`.
        license_name: Option<String>,
        /// The licence, if it is `Other`.
        other_license_url: Option<String>,
    }

    /// Which node is which bone. Unity's muscle settings are among the `other` members.
    Humanoid {
        /// The bones.
        human_bones: Vec<HumanBone>,
    }

    /// One bone.
    HumanBone {
        /// Its 0.x name.
        bone: String,
        /// Its node.
        #[serde(deserialize_with = "read::index")]
        node: Option<usize>,
    }

    /// A vector in Unity's axes, whose z is glTF's -z.
    Vector {
        /// To the right.
        x: f32,
        /// Up.
        y: f32,
        /// Forward.
        z: f32,
    }

    /// What an avatar sees of itself, and how its eyes move.
    FirstPerson {
        /// The node that carries the camera.
        #[serde(deserialize_with = "read::index")]
        first_person_bone: Option<usize>,
        /// The point between the eyes, in that node's space.
        first_person_bone_offset: Option<Vector>,
        /// Who sees which mesh.
        mesh_annotations: Vec<MeshAnnotation>,
        /// `Bone` or `BlendShape`.
        look_at_type_name: Option<String>,
        /// For the eye that turns towards the nose.
        look_at_horizontal_inner: Option<DegreeMap>,
        /// For the eye that turns away from the nose.
        look_at_horizontal_outer: Option<DegreeMap>,
        /// For looking down.
        look_at_vertical_down: Option<DegreeMap>,
        /// For looking up.
        look_at_vertical_up: Option<DegreeMap>,
    }

    /// Who sees a mesh.
    MeshAnnotation {
        /// The mesh.
        #[serde(deserialize_with = "read::index")]
        mesh: Option<usize>,
        /// `Auto`, `Both`, `ThirdPersonOnly` or `FirstPersonOnly`.
        first_person_flag: String,
    }

    /// A map from the gaze's angle to an eye's angle or an expression's weight.
    DegreeMap {
        /// Keys of time, value and two tangents. Evaluation takes the map as linear.
        curve: Vec<f32>,
        /// The angle in degrees at which the output stops growing.
        x_range: f32 = 90.0,
        /// The output there.
        y_range: Option<f32>,
    }

    /// The expressions.
    BlendShapeMaster {
        /// One per expression.
        blend_shape_groups: Vec<BlendShapeGroup>,
    }

    /// An expression.
    BlendShapeGroup {
        /// Its name, if it is no preset.
        name: String,
        /// Its 0.x preset, or `unknown`.
        preset_name: Option<String>,
        /// Morph targets.
        binds: Vec<BlendShapeBind>,
        /// Colours and texture transforms.
        material_values: Vec<MaterialValue>,
        /// Whether the weight snaps to 0 or 1.
        is_binary: bool,
    }

    /// A morph target that an expression moves.
    BlendShapeBind {
        /// The mesh.
        #[serde(deserialize_with = "read::index")]
        mesh: Option<usize>,
        /// The target.
        #[serde(deserialize_with = "read::index")]
        index: Option<usize>,
        /// In per cent.
        weight: f32 = 100.0,
    }

    /// A shader property that an expression moves.
    MaterialValue {
        /// The material's name.
        material_name: String,
        /// The property, such as `_Color` or `_MainTex_ST`.
        property_name: String,
        /// Its value at a weight of 1.
        target_value: Vec<f32>,
    }

    /// The spring bones.
    SecondaryAnimation {
        /// Trees that swing.
        bone_groups: Vec<BoneGroup>,
        /// Spheres that they avoid.
        collider_groups: Vec<ColliderGroup>,
    }

    /// Trees of nodes that swing alike.
    BoneGroup {
        /// Its name.
        comment: Option<String>,
        /// How hard they return to rest.
        stiffiness: f32 = 1.0,
        /// How hard gravity pulls.
        gravity_power: f32,
        /// Where gravity pulls; down if absent.
        gravity_dir: Option<Vector>,
        /// The share of their speed that they lose in each step.
        drag_force: f32 = 0.5,
        /// A node whose own movement causes no swing.
        #[serde(deserialize_with = "read::index")]
        center: Option<usize>,
        /// The radius of their tails in collisions, in metres.
        hit_radius: f32,
        /// The roots of the trees.
        #[serde(deserialize_with = "read::indices")]
        bones: Vec<usize>,
        /// The groups that they avoid.
        #[serde(deserialize_with = "read::indices")]
        collider_groups: Vec<usize>,
    }

    /// The spheres on one node.
    ColliderGroup {
        /// The node.
        #[serde(deserialize_with = "read::index")]
        node: Option<usize>,
        /// The spheres.
        colliders: Vec<Collider>,
    }

    /// A sphere.
    Collider {
        /// The centre, in its node's space.
        offset: Vector,
        /// The radius in metres.
        radius: f32,
    }

    /// A Unity material.
    Material {
        /// Its name.
        name: Option<String>,
        /// Such as `VRM/MToon`. With `VRM_USE_GLTFSHADER`, the glTF material stands.
        shader: String,
        /// Unity's order of drawing.
        render_queue: Option<i32>,
        /// Numbers by name.
        float_properties: BTreeMap<String, f32>,
        /// Colours and texture transforms by name.
        vector_properties: BTreeMap<String, Vec<f32>>,
        /// Textures by name.
        #[serde(deserialize_with = "read::named_indices")]
        texture_properties: BTreeMap<String, usize>,
        /// Shader switches.
        keyword_map: BTreeMap<String, bool>,
        /// Unity's tags.
        tag_map: BTreeMap<String, String>,
    }
}

impl Vector {
    pub(crate) fn to_gltf(&self) -> [f32; 3] {
        [self.x, self.y, -self.z]
    }
}
