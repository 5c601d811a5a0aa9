//! The typed schemas read and write with serde.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use throng_core::vrm::schema::{animation, constraint, mtoon, spring, v0, v1};

fn holds(written: &Value, given: &Value) -> bool {
    match (written, given) {
        (Value::Object(written), Value::Object(given)) => given
            .iter()
            .all(|(name, value)| written.get(name).is_some_and(|found| holds(found, value))),
        (Value::Array(written), Value::Array(given)) => {
            written.len() == given.len() && written.iter().zip(given).all(|(a, b)| holds(a, b))
        }
        (Value::Number(written), Value::Number(given)) => written.as_f64() == given.as_f64(),
        _ => written == given,
    }
}

#[track_caller]
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(given: Value) -> T {
    let typed: T = serde_json::from_value(given.clone()).unwrap();
    let written = serde_json::to_value(&typed).unwrap();
    assert!(holds(&written, &given) && !written.to_string().contains("null"), "{written}");
    assert_eq!(serde_json::from_value::<T>(written).unwrap(), typed);
    typed
}

#[test]
fn every_schema_keeps_what_it_reads_and_what_it_does_not_know() {
    let new: v1::Vrm = round_trip(json!({
        "meta": {"name": "a \"b\"", "authors": ["c"], "commercialUsage": "personalProfit", "extras": {"mine": 1}},
        "humanoid": {"humanBones": {"hips": {"node": 0}}},
        "lookAt": {"type": "expression", "rangeMapVerticalUp": {"inputMaxValue": 45, "outputScale": 0.5}},
        "expressions": {"custom": {"x": {"overrideBlink": "block", "materialColorBinds": [{"material": 1, "type": "rimColor"}]}}},
    }));
    assert_eq!(
        (new.meta.commercial_usage, new.meta.modification),
        (v1::CommercialUsage::PersonalProfit, v1::Modification::Prohibited)
    );
    assert_eq!(
        new.expressions.custom["x"].material_color_binds[0].kind,
        Some(v1::MaterialColor::Rim)
    );

    let old: v0::Vrm = round_trip(
        json!({"meta": {"sexualUssageName": "Disallow"}, "secondaryAnimation": {"boneGroups": [{"stiffiness": 2, "bones": [4]}]}, "humanoid": {"armStretch": 0.5}}),
    );
    assert_eq!(old.secondary_animation.bone_groups[0].stiffiness, 2.0);

    let extended =
        json!({"VRMC_springBone_extended_collider": {"shape": {"plane": {"normal": [0, 1, 0]}}}});
    let springs: spring::SpringBone = round_trip(
        json!({"colliders": [{"node": 1, "shape": {"sphere": {"radius": 1}}, "extensions": extended}], "springs": [{"joints": [{"node": 2}]}]}),
    );
    assert!(springs.colliders[0].effective_shape().plane.is_some());
    assert_eq!(springs.springs[0].joints[0].drag_force, 0.5);

    let aim: constraint::NodeConstraint =
        round_trip(json!({"constraint": {"aim": {"source": 3, "aimAxis": "NegativeZ"}}}));
    assert_eq!(aim.constraint.aim.unwrap().aim_axis, constraint::AimAxis::NegativeZ);
    let toon: mtoon::MToon = round_trip(
        json!({"transparentWithZWrite": true, "uvAnimationScrollXSpeedFactor": 2, "shadingShiftTexture": {"index": 0, "scale": 0.25}}),
    );
    assert!(
        toon.transparent_with_z_write
            && toon.uv_animation_scroll_x_speed_factor == 2.0
            && toon.other.is_empty()
    );
    assert_eq!(
        round_trip::<mtoon::HdrEmissiveMultiplier>(json!({"emissiveMultiplier": 4}))
            .emissive_multiplier,
        4.0
    );
    assert_eq!(
        round_trip::<animation::VrmAnimation>(json!({"lookAt": {"node": 9}})).look_at.unwrap().node,
        Some(9)
    );
}

#[test]
fn a_negative_index_is_absent() {
    let group: v0::BoneGroup =
        serde_json::from_value(json!({"center": -1, "bones": [3, -1, 5]})).unwrap();
    assert_eq!((group.center, group.bones), (None, vec![3, 5]));
}
