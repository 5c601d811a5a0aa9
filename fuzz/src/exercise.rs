//! Spawns and steps a model as a host would, and checks every index that a renderer follows.

use throng_core::{Audio, Image, LoadError, Warning, live2d, vrm};

/// An ordinary frame, a pause, a stall, and the frame after it.
const STEPS: [f32; 4] = [1.0 / 60.0, 0.0, 7.0, 0.3];

/// What was loaded, if anything. An error must be one line.
pub(crate) fn loaded<T>(result: Result<T, LoadError>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().contains(char::is_control), "{error:?}")).ok()
}

fn check_warnings(warnings: &[Warning]) {
    assert!(warnings.iter().all(|warning| !warning.to_string().contains(char::is_control)));
}

/// Larger ones are within the limits, but too slow to be worth it.
pub(crate) fn decode(image: &Image) -> bool {
    let [width, height] = image.size().map(|side| side as usize);
    let pixels = (width * height <= 1 << 18).then(|| loaded(image.decode())).flatten();
    pixels.map(|pixels| assert_eq!(pixels.rgba.len(), 4 * width * height)).is_some()
}

pub(crate) fn vrm(model: &vrm::Model, clips: &[vrm::Clip], voice: Option<&Audio>) {
    check_warnings(model.warnings());
    check_geometry(model);
    let mut crowd = vrm::Crowd::new();
    let ids = [vrm::Placement::IDENTITY, vrm::Placement { scale: [2.0; 3], ..Default::default() }]
        .map(|placement| crowd.spawn(model, placement).expect("the placement is usable"));
    for (id, is_busy) in ids.into_iter().zip([false, true]) {
        let mut avatar = crowd.avatar_mut(id).expect("it was spawned");
        for (clip, layer) in clips.iter().chain(model.clips()).zip(0..4) {
            let mut play = vrm::Play::looped().on_layer(layer, vrm::BoneMask::ALL);
            if is_busy {
                (play.additive, play.root_motion, play.grounded) = (layer == 1, true, Some(true));
                play.fade = 0.2;
            }
            avatar.play(clip, play).expect("the clip fits");
        }
        if is_busy {
            keep_busy(&mut avatar, voice);
        }
    }
    for dt in STEPS {
        crowd.update(dt).expect("the step is usable");
        crowd.drain_events().count();
    }
    let avatar = crowd.avatar(ids[1]).expect("it was spawned");
    let sizes =
        [avatar.palette().len(), avatar.morph_weights().len(), avatar.material_values().len()];
    assert_eq!(
        sizes,
        [model.palette_len(), model.morph_count(), model.per_avatar_materials().len()]
    );
    assert!((0..model.nodes().len()).all(|node| avatar.local_transform(node).is_ok()));
    for (skin, joints) in model.skin_lens().enumerate() {
        assert_eq!(avatar.skin_matrices(skin).expect("the skin exists").count(), joints);
    }
    std::hint::black_box((avatar.pose(), avatar.bounds(), avatar.sight()));
}

fn keep_busy(avatar: &mut vrm::AvatarMut<'_>, voice: Option<&Audio>) {
    let mut springs = vrm::SpringOptions::default();
    (springs.fixed_step, springs.follow_scale) = (Some(0.1), true);
    avatar.set_spring_options(springs).expect("the options are usable");
    avatar.set_auto_blink(true);
    for (expression, _) in avatar.model().expressions() {
        avatar.set_expression(expression, 0.7).expect("the id is the model's");
    }
    // The model may lack what these need.
    avatar.set_gaze(vrm::Gaze::Target([1.0, 2.0, 3.0])).ok();
    avatar.set_reach(vrm::Limb::LeftArm, Some(vrm::Reach::to([0.3, 1.0, 0.3]))).ok();
    voice.map(|voice| avatar.speak(voice, 3.0));
}

fn check_geometry(model: &vrm::Model) {
    let geometry = model.geometry();
    assert!(geometry.indices().iter().all(|&index| (index as usize) < geometry.vertices().len()));
    assert!(geometry.morphs().iter().all(|morph| (morph.weight as usize) < model.morph_count()));
    for vertex in geometry.vertices() {
        assert!(vertex.joints.iter().all(|&joint| usize::from(joint) < model.palette_len()));
        assert!(
            geometry.morphs().get(vertex.morphs[0] as usize..vertex.morphs[1] as usize).is_some()
        );
    }
    for part in geometry.parts() {
        assert!(part.material < model.materials().len() && part.node < model.nodes().len());
        for range in [&part.first_person, &part.third_person] {
            assert!(range.end as usize <= geometry.indices().len() && range.len() % 3 == 0);
        }
    }
    assert!(
        model
            .textures()
            .iter()
            .flat_map(|texture| texture.image)
            .all(|image| image < model.images().len())
    );
    for material in model.materials() {
        let matcap = material.mtoon().and_then(|mtoon| mtoon.matcap_texture.as_ref());
        for info in material.base_color_texture.iter().chain(&material.normal_texture).chain(matcap)
        {
            let image = info.index.and_then(|texture| model.textures()[texture].image);
            assert!(model.images()[image.expect("it has an image")].is_some());
        }
    }
}

pub(crate) fn live2d(
    model: &live2d::Model,
    motion: Option<&live2d::Motion>,
    expression: Option<&live2d::Expression>,
    voice: Option<&Audio>,
) {
    check_warnings(model.warnings());
    check_drawables(model);
    let mut crowd = live2d::Crowd::new();
    let id = crowd.spawn(model, model.layout()).expect("its own layout is usable");
    let listed = model.motion_groups().iter().flat_map(|group| group.motions.iter().flatten());
    let mut motions = motion.into_iter().cycle().take(2).chain(listed);
    let mut expressions = expression.into_iter().chain(model.expressions());
    for (step, dt) in STEPS.into_iter().enumerate() {
        let mut avatar = crowd.avatar_mut(id).expect("it was spawned");
        for (number, parameter) in model.parameters().iter().enumerate() {
            let share = [0.0, 0.37, 1.0][(number + step) % 3];
            let value = parameter.min + (parameter.max - parameter.min) * share;
            avatar.set_parameter(parameter.id, value).ok();
        }
        if let Some(motion) = motions.next() {
            let play =
                [live2d::Play::looped, live2d::Play::seamless_loop, live2d::Play::once][step % 3];
            avatar.play(motion, play().with_priority(live2d::Priority::Force)).expect("it fits");
        }
        if let Some(expression) = expressions.next() {
            avatar.set_expression(expression).expect("it fits");
        }
        voice.filter(|_| step == 0).map(|voice| avatar.speak(voice, 3.0));
        crowd.update(dt).expect("the step is usable");
        crowd.drain_events().count();
        check_frame(&crowd.avatar(id).expect("it was spawned"));
    }
}

fn check_drawables(model: &live2d::Model) {
    let is_mask =
        |mask: Option<live2d::Mask>| mask.is_none_or(|mask| mask.set < model.mask_sets().len());
    let is_layer =
        |layer: Option<usize>| layer.is_none_or(|layer| layer < model.offscreens().len());
    for drawable in model.drawables() {
        assert!(drawable.vertices.end <= model.vertex_count());
        assert!(drawable.vertices.len() == drawable.uvs.len() && drawable.indices.len() % 3 == 0);
        assert!(drawable.indices.iter().all(|&index| usize::from(index) < drawable.uvs.len()));
        assert!(drawable.texture < model.textures().len());
        assert!(is_mask(drawable.mask) && is_layer(drawable.offscreen));
    }
    assert!(model.offscreens().iter().all(|layer| is_mask(layer.mask) && is_layer(layer.parent)));
    assert!(model.mask_sets().iter().flatten().all(|&mask| mask < model.drawables().len()));
}

fn check_frame(avatar: &live2d::Avatar<'_>) {
    let model = avatar.model();
    assert!(avatar.parameters().iter().all(|value| value.is_finite()));
    assert_eq!(avatar.vertices().len(), model.vertex_count());
    let mut order = avatar.order().to_vec();
    order.sort_unstable();
    assert!(order.into_iter().eq(0..(model.drawables().len() + model.offscreens().len()) as u32));
    std::hint::black_box(avatar.hit_areas([0.0; 2]).count() + avatar.hit_parts([0.0; 2]).count());
}
