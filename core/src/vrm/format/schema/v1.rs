//! `VRMC_vrm`: the core of VRM 1.0.

use std::collections::BTreeMap;

use super::read;

objects! {
    /// The `VRMC_vrm` extension.
    Vrm {
        /// The specification's version.
        spec_version: String = "1.0".into(),
        /// The name, authors and licence.
        meta: Meta,
        /// Which node is which bone.
        humanoid: Humanoid,
        /// What the avatar sees of itself.
        first_person: Option<FirstPerson>,
        /// How the eyes move.
        look_at: Option<LookAt>,
        /// The face's expressions.
        expressions: Expressions,
    }

    /// The name, authors and licence of a 1.0 model. Each permission defaults to the strictest.
    Meta {
        /// The model's name.
        name: String,
        /// The model's version.
        version: Option<String>,
        /// Who made it.
        authors: Vec<String>,
        /// Who holds the copyright.
        copyright_information: Option<String>,
        /// How to reach the authors.
        contact_information: Option<String>,
        /// The works that it derives from.
        references: Vec<String>,
        /// The licences of parts by others.
        third_party_licenses: Option<String>,
        /// The glTF image that shows it.
        #[serde(deserialize_with = "read::index")]
        thumbnail_image: Option<usize>,
        /// The licence that the permissions refer to.
        license_url: String,
        /// Who may act as this avatar.
        avatar_permission: AvatarPermission,
        /// Whether it may appear in excessively violent content.
        allow_excessively_violent_usage: bool,
        /// Whether it may appear in excessively sexual content.
        allow_excessively_sexual_usage: bool,
        /// Who may profit from it.
        commercial_usage: CommercialUsage,
        /// Whether it may serve politics or religion.
        allow_political_or_religious_usage: bool,
        /// Whether it may appear in antisocial or hateful content.
        allow_antisocial_or_hate_usage: bool,
        /// Whether it must be credited.
        credit_notation: CreditNotation,
        /// Whether it may be passed on.
        allow_redistribution: bool,
        /// Whether it may be changed.
        modification: Modification,
        /// Further terms.
        other_license_url: Option<String>,
    }

    /// Which node is which bone.
    Humanoid {
        /// By the bone's [name](crate::vrm::Bone::name).
        human_bones: BTreeMap<String, NodeReference>,
    }

    /// An object that names a node.
    NodeReference {
        /// The node.
        #[serde(deserialize_with = "read::index")]
        node: Option<usize>,
    }

    /// What an avatar sees of itself.
    FirstPerson {
        /// A mesh that is not listed is `auto`.
        mesh_annotations: Vec<MeshAnnotation>,
    }

    /// Who sees a mesh.
    MeshAnnotation {
        /// The node that has the mesh.
        #[serde(deserialize_with = "read::index")]
        node: Option<usize>,
        /// Who sees it.
        #[serde(rename = "type")]
        kind: Annotation,
    }

    /// How the eyes move. A range map that is absent takes 90° to 10°, or to a weight of 1.
    LookAt {
        /// The point between the eyes, in the head's space.
        offset_from_head_bone: [f32; 3] = [0.0, 0.06, 0.0],
        /// What moves.
        #[serde(rename = "type")]
        kind: LookAtKind,
        /// For the eye that turns towards the nose.
        range_map_horizontal_inner: Option<RangeMap>,
        /// For the eye that turns away from the nose, and for expressions.
        range_map_horizontal_outer: Option<RangeMap>,
        /// For looking down.
        range_map_vertical_down: Option<RangeMap>,
        /// For looking up.
        range_map_vertical_up: Option<RangeMap>,
    }

    /// A linear map from the gaze's angle to an eye's angle or an expression's weight.
    RangeMap {
        /// The angle in degrees at which the output stops growing.
        input_max_value: f32 = 90.0,
        /// The output there.
        output_scale: Option<f32>,
    }

    /// Expressions by name.
    Expressions {
        /// Those that the specification names, such as `happy`.
        preset: BTreeMap<String, Expression>,
        /// The model's own.
        custom: BTreeMap<String, Expression>,
    }

    /// What one weight moves.
    Expression {
        /// Morph targets.
        morph_target_binds: Vec<MorphTargetBind>,
        /// Material colours.
        material_color_binds: Vec<MaterialColorBind>,
        /// Texture transforms.
        texture_transform_binds: Vec<TextureTransformBind>,
        /// Whether the weight snaps to 0 or 1.
        is_binary: bool,
        /// Its effect on blinking.
        override_blink: Override,
        /// Its effect on the gaze's expressions.
        override_look_at: Override,
        /// Its effect on speech.
        override_mouth: Override,
    }

    /// A morph target that an expression moves.
    MorphTargetBind {
        /// The node that has the mesh.
        #[serde(deserialize_with = "read::index")]
        node: Option<usize>,
        /// The target.
        #[serde(deserialize_with = "read::index")]
        index: Option<usize>,
        /// The target's weight when the expression's is 1.
        weight: f32 = 1.0,
    }

    /// A colour that an expression moves.
    MaterialColorBind {
        /// The material.
        #[serde(deserialize_with = "read::index")]
        material: Option<usize>,
        /// Which of its colours. A bind without one does nothing.
        #[serde(rename = "type")]
        kind: Option<MaterialColor>,
        /// The linear colour at a weight of 1. Only `color` uses the alpha.
        target_value: [f32; 4] = [1.0; 4],
    }

    /// The texture transform that an expression moves, in every texture but the matcap.
    TextureTransformBind {
        /// The material.
        #[serde(deserialize_with = "read::index")]
        material: Option<usize>,
        /// The scale at a weight of 1.
        scale: [f32; 2] = [1.0; 2],
        /// The offset at a weight of 1.
        offset: [f32; 2],
    }
}

words! {
    /// Who may act as an avatar.
    AvatarPermission {
        OnlyAuthor = "onlyAuthor",
        OnlySeparatelyLicensedPerson = "onlySeparatelyLicensedPerson",
        Everyone = "everyone"
    }

    /// Who may profit from a model.
    CommercialUsage {
        PersonalNonProfit = "personalNonProfit",
        PersonalProfit = "personalProfit",
        Corporation = "corporation"
    }

    /// Whether a model must be credited.
    CreditNotation { Required = "required", Unnecessary = "unnecessary" }

    /// Whether a model may be changed.
    Modification {
        Prohibited = "prohibited",
        AllowModification = "allowModification",
        AllowModificationRedistribution = "allowModificationRedistribution"
    }

    /// Who sees a mesh. With `auto`, the avatar itself sees all but its head.
    Annotation {
        Auto = "auto",
        Both = "both",
        ThirdPersonOnly = "thirdPersonOnly",
        FirstPersonOnly = "firstPersonOnly"
    }

    /// What the gaze moves.
    LookAtKind { Bone = "bone", Expression = "expression" }

    /// How an expression holds a group of others back: not at all, wholly, or by its own weight.
    Override { None = "none", Block = "block", Blend = "blend" }

    /// A colour of a material.
    MaterialColor {
        Base = "color",
        Emission = "emissionColor",
        Shade = "shadeColor",
        Matcap = "matcapColor",
        Rim = "rimColor",
        Outline = "outlineColor"
    }
}

impl NodeReference {
    /// A reference to `node`.
    #[must_use]
    pub fn new(node: usize) -> Self {
        Self { node: Some(node), ..Self::default() }
    }
}

impl Expressions {
    /// The names of the presets.
    pub const PRESETS: &[&str] = &[
        "happy",
        "angry",
        "sad",
        "relaxed",
        "surprised",
        "aa",
        "ih",
        "ou",
        "ee",
        "oh",
        "blink",
        "blinkLeft",
        "blinkRight",
        "lookUp",
        "lookDown",
        "lookLeft",
        "lookRight",
        "neutral",
    ];

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &Expression)> {
        self.preset.iter().chain(&self.custom)
    }
}
