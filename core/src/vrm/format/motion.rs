//! A file of humanoid animations: `.vrma`, or glTF on a skeleton with Mixamo's names.

use std::collections::HashMap;

use super::{
    Animation, Bone, BoneMap, Hierarchy, Node, Skin,
    check::{bone_map, existing},
    gltf::Gltf,
    schema::animation::VrmAnimation,
};
use crate::{Fault, load::Report};

/// Animations, and what their nodes stand for.
pub(crate) struct Motion {
    pub(crate) nodes: Vec<Node>,
    pub(crate) hierarchy: Hierarchy,
    pub(crate) bones: BoneMap,
    /// The nodes whose x is an expression's weight.
    pub(crate) expressions: Vec<(String, usize)>,
    /// The node whose +Z is the gaze.
    pub(crate) gaze: Option<usize>,
    /// At least one of them has a track.
    pub(crate) animations: Vec<Animation>,
    /// Whether the skeleton was recognised by name. Nothing then promises a T-pose that faces +Z.
    pub(crate) is_foreign: bool,
    /// Of a foreign skeleton that has a mesh.
    pub(crate) skins: Vec<Skin>,
}

impl Motion {
    pub(crate) fn read(gltf: &mut Gltf<'_>, report: &mut Report) -> Result<Self, Fault> {
        let extension: Option<VrmAnimation> = gltf.extension("VRMC_vrm_animation", report)?;
        let mut nodes = gltf.nodes(report)?;
        let hierarchy = Hierarchy::repair(&mut nodes, report);
        let animations = gltf.animations(nodes.len(), report)?;
        if animations.iter().all(|animation| animation.tracks.is_empty()) {
            gltf.check_required_extensions()?;
            return Err(Fault::WrongKind("an animation: it has no usable track"));
        }

        let Some(extension) = extension else {
            let bones = mixamo_bones(&nodes);
            if bones.node(Bone::Hips).is_none() {
                return Err(Fault::WrongKind(
                    "a humanoid animation: it is not VRMA, and no node has Mixamo's name for the hips",
                ));
            }
            let skins = gltf.skins(nodes.len(), report);
            let skins = report.tolerate(skins)?.unwrap_or_default();
            return Ok(Self {
                nodes,
                hierarchy,
                bones,
                expressions: Vec::new(),
                gaze: None,
                animations,
                is_foreign: true,
                skins,
            });
        };
        let bones = bone_map(&extension.humanoid.unwrap_or_default(), nodes.len(), report);
        let named = extension
            .expressions
            .into_iter()
            .flat_map(|all| all.preset.into_iter().chain(all.custom));
        let expressions = named.filter_map(|(name, reference)| {
            let node = existing(
                reference.node,
                nodes.len(),
                "node",
                format_args!("expressions.{name}"),
                report,
            )?;
            Some((name, node))
        });
        let expressions: Vec<_> = expressions.collect();
        gltf.data.limits.check_animations("the number of expressions", expressions.len())?;
        // Each clip keeps the names.
        let names: usize =
            expressions.iter().map(|(name, _)| size_of::<String>() + name.len()).sum();
        gltf.data.budget.spend::<u8>(names.saturating_mul(animations.len()))?;
        let gaze = existing(
            extension.look_at.and_then(|look_at| look_at.node),
            nodes.len(),
            "node",
            "lookAt",
            report,
        );
        Ok(Self {
            nodes,
            hierarchy,
            bones,
            expressions,
            gaze,
            animations,
            is_foreign: false,
            skins: Vec::new(),
        })
    }
}

fn mixamo_bones(nodes: &[Node]) -> BoneMap {
    let mut by_name = HashMap::new();
    for (index, node) in nodes.iter().enumerate() {
        // Exporters write `mixamorig:Hips`, `mixamorig7_Hips`, `mixamorigHips` or plain `Hips`.
        let name = node.name.rsplit([':', '|']).next().unwrap_or_default().to_ascii_lowercase();
        let name = name
            .trim_start_matches("mixamorig")
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
        // Some also number every node, as in `Spine1_03`.
        let numbered = name
            .rsplit_once('_')
            .filter(|(_, number)| number.bytes().all(|byte| byte.is_ascii_digit()));
        let name = numbered.map_or(name, |(name, _)| name);
        by_name.entry(name.to_owned()).or_insert(index);
    }
    BoneMap::from_fn(|bone| by_name.get(&mixamo_name(bone)).copied())
}

/// In lower case.
fn mixamo_name(bone: Bone) -> String {
    const RENAMED: [(&str, &str); 17] = [
        ("upperChest", "spine2"),
        ("chest", "spine1"),
        ("UpperLeg", "UpLeg"),
        ("LowerLeg", "Leg"),
        ("Toes", "ToeBase"),
        ("UpperArm", "Arm"),
        ("LowerArm", "ForeArm"),
        ("ThumbMetacarpal", "Thumb1"),
        ("ThumbProximal", "Thumb2"),
        ("Proximal", "1"),
        ("Intermediate", "2"),
        ("Distal", "3"),
        ("Thumb", "HandThumb"),
        ("Index", "HandIndex"),
        ("Middle", "HandMiddle"),
        ("Ring", "HandRing"),
        ("Little", "HandPinky"),
    ];
    RENAMED
        .iter()
        .fold(bone.name().to_owned(), |name, (vrm, mixamo)| name.replace(vrm, mixamo))
        .to_ascii_lowercase()
}
