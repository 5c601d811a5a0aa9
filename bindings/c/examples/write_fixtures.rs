//! Writes the files that the C example and the C tests load into a folder.

use std::{env, error::Error, fs, path::PathBuf};

use serde_json::json;
use throng_fixtures::{
    live2d::{self, Compositing, Design, Mesh, Part},
    vrm,
};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: write_fixtures FOLDER")?);
    let mut files = vec![
        ("avatar.vrm".to_owned(), vrm::avatar()),
        ("specimen.vrm".into(), vrm_specimen()),
        ("walk.vrma".into(), vrm::walk()),
        ("pack.vrma".into(), clip_pack()),
        ("pack.zip".into(), throng_fixtures::zip([("clips/pack.vrma", clip_pack())])),
        ("voice.wav".into(), throng_fixtures::voice()),
        ("live2d.zip".into(), throng_fixtures::zip(live2d::avatar())),
    ];
    let folders = [
        ("live2d", live2d::avatar()),
        ("cubism2", live2d::avatar_cubism2()),
        ("specimen", live2d_specimen()),
    ];
    for (name, model) in folders {
        fs::create_dir_all(folder.join(name))?;
        files.extend(model.into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
    }
    Ok(files.into_iter().try_for_each(|(path, bytes)| fs::write(folder.join(path), bytes))?)
}

/// Eight animations, each named by its index.
fn clip_pack() -> Vec<u8> {
    let mut glb = vrm::specimens::vrma();
    let mut animation = glb.json["animations"][0].take();
    let named = |index: u32| {
        animation["name"] = json!(index.to_string());
        animation.clone()
    };
    glb.json["animations"] = (0..8).map(named).collect();
    glb.bytes()
}

/// No two of its material's numbers or images are alike, so the tests see any that are swapped.
fn vrm_specimen() -> Vec<u8> {
    let mut glb = vrm::humanoid();
    let images: [_; 9] =
        std::array::from_fn(|n| glb.texture([n as u32 + 1, 2], |_, _| [n as u8, 20, 30, 40]));
    let [base, normal, emissive, shade, shift, matcap, rim, outline, mask] =
        images.map(|index| json!({"index": index}));
    let mut material = json!({
        "name": "a\0b", "alphaMode": "MASK", "alphaCutoff": 0.01, "doubleSided": true,
        "pbrMetallicRoughness": {"baseColorFactor": [0.02, 0, 0, 1], "baseColorTexture": base},
        "normalTexture": normal, "emissiveTexture": emissive,
        "extensions": {"VRMC_materials_mtoon": {
            "specVersion": "1.0", "shadeColorFactor": [0.03, 0, 0], "shadingShiftFactor": 0.04,
            "shadingToonyFactor": 0.05, "giEqualizationFactor": 0.06, "rimLightingMixFactor": 0.07,
            "parametricRimFresnelPowerFactor": 0.08, "parametricRimLiftFactor": 0.09,
            "outlineWidthMode": "screenCoordinates", "outlineWidthFactor": 0.1,
            "outlineLightingMixFactor": 0.11, "uvAnimationScrollXSpeedFactor": 0.12,
            "uvAnimationScrollYSpeedFactor": 0.13, "uvAnimationRotationSpeedFactor": 0.14,
            "shadeMultiplyTexture": shade, "shadingShiftTexture": shift, "matcapTexture": matcap,
            "rimMultiplyTexture": rim, "outlineWidthMultiplyTexture": outline,
            "uvAnimationMaskTexture": mask,
        }},
    });
    material["normalTexture"]["scale"] = json!(0.15);
    material["normalTexture"]["extensions"] = json!({"KHR_texture_transform": {"offset": [0.16, 0], "scale": [0.17, 1], "rotation": 0.18}});
    glb.use_extension("VRMC_materials_mtoon");
    glb.push("materials", material);
    glb.json["extensions"]["VRMC_vrm"]["meta"]["name"] = json!("Specimen");
    glb.json["extensions"]["VRMC_vrm"]["meta"]["thumbnailImage"] = json!(4);
    glb.bytes()
}

/// One mesh in an off-screen part, which another mesh masks.
fn live2d_specimen() -> live2d::Files {
    let compositing = Compositing { blend: [12, 3], masks: vec![0], inverted_mask: true };
    let layer = Part { sorts_as_unit: true, offscreen: Some(compositing), ..Part::new("Layer") };
    let mut meshes = ["Mask", "Content"].map(|name| Mesh::rectangle(name, [-0.2; 2], [0.2; 2]));
    meshes[1].object.part = Some(0);
    live2d::package(
        Design { parts: vec![layer], meshes: meshes.into(), ..Design::default() }.moc3(6),
    )
}
