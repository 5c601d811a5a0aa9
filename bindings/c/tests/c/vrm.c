// Controlling a VRM avatar, and reading the result.
#include "check.h"

static const ThrongQuat QUARTER_TURN = {0, 0, 0.70710678f, 0.70710678f};

static uint32_t node_of(ThrongBone bone) {
    uint32_t node;
    OK(throng_vrm_model_find_bone(vrm_model, bone, &node));
    return node;
}

// Each of these first lets new inputs arrive.
static ThrongVec3 position(Solo it, uint32_t node) {
    ThrongMatrix matrix;
    OK(throng_crowd_update(it.crowd, 0));
    OK(throng_vrm_avatar_get_world_matrix(IT, node, &matrix));
    return (ThrongVec3){matrix.rows[0][3], matrix.rows[1][3], matrix.rows[2][3]};
}

static ThrongVrmPose pose_of(Solo it) {
    ThrongVrmPose pose;
    OK(throng_crowd_update(it.crowd, 0));
    OK(throng_vrm_avatar_get_pose(IT, &pose));
    return pose;
}

static ThrongVrmAvatarInfo rows_of(Solo it) {
    ThrongVrmAvatarInfo info;
    OK(throng_crowd_update(it.crowd, 0));
    OK(throng_vrm_avatar_get_info(IT, SIZED(info)));
    return info;
}

static void placement(Solo it) {
    bool clockwise[64];
    size_t count;
    OK(throng_vrm_avatar_set_placement(IT, &(ThrongTransform){{1, 2, 3}, {0, 0, 0, 1}, {1, 1, 1}}));
    OK(throng_vrm_avatar_set_tint(IT, (ThrongRgba){0.1f, 0.2f, 0.3f, 0.4f}));
    ThrongVrmAvatarInfo rows = rows_of(it);
    CHECK(rows.palette[0].rows[2][3] == 3 && rows.placement.translation.y == 2 &&
          rows.instance->tint[3] == 0.4f);
    OK(throng_vrm_crowd_set_tints(it.crowd, &it.avatar, &(ThrongRgba){1, 0.5f, 1, 1}, 1));
    CHECK(rows_of(it).instance->tint[1] == 0.5f);
    OK(throng_vrm_avatar_get_mirrored_parts(IT, clockwise, LENGTH(clockwise), &count));
    CHECK(count == count_of(vrm_model, THRONG_LIST_MESH_PARTS) && !clockwise[0]);

    OK(throng_vrm_crowd_set_placements(it.crowd, &it.avatar,
                                       &(ThrongTransform){{5, 0, 0}, {0, 0, 0, 1}, {-1, 1, 1}}, 1));
    NEAR(position(it, node_of(THRONG_BONE_HIPS)).x, 5);
    OK(throng_vrm_avatar_get_mirrored_parts(IT, clockwise, 1, &count));
    CHECK(clockwise[0] && !clockwise[1]);
    ThrongMatrix skin[2];
    OK(throng_vrm_avatar_get_skin_matrices(IT, 0, skin, LENGTH(skin), &count));
    CHECK(count > THRONG_BONE_COUNT / 2);
    NEAR(skin[1].rows[0][0], -1);
}

// The header spells out bytes that the core keeps private, so each is switched by itself.
static void the_flags_of_an_instance(Solo it) {
    OK(throng_crowd_enable_detail(it.crowd, NULL));
    for (int flags = 0; flags < 8; flags++) {
        bool is_shown = flags & 1, is_asleep = flags & 2, has_morphs = flags & 4;
        OK(throng_avatar_set_visible(IT, is_shown));
        OK(throng_vrm_avatar_set_morph(IT, 0, has_morphs));
        OK(throng_avatar_set_importance(IT, INFINITY));
        advance(it.crowd, 2);
        OK(throng_avatar_set_importance(IT, is_asleep ? 0 : INFINITY));
        const ThrongVrmInstance *instance = rows_of(it).instance;
        CHECK(instance->is_shown == is_shown && instance->is_asleep == is_asleep);
        CHECK(instance->has_morphs == has_morphs);
        CHECK(info_of(IT).is_visible == (is_shown && !is_asleep));
    }
}

static void bones(Solo it) {
    uint32_t hand = node_of(THRONG_BONE_LEFT_HAND), arm = node_of(THRONG_BONE_LEFT_UPPER_ARM);
    ThrongVec3 rest = position(it, hand), shoulder = position(it, arm);
    OK(throng_vrm_avatar_set_bone(IT, THRONG_BONE_LEFT_UPPER_ARM, QUARTER_TURN));
    OK(throng_vrm_avatar_set_hips_offset(IT, (ThrongVec3){0, 0, 2}));
    ThrongVec3 raised = position(it, hand);
    NEAR(raised.y - shoulder.y, rest.x - shoulder.x);
    NEAR(raised.z, rest.z + 2);

    ThrongVrmPose pose = pose_of(it);
    OK(throng_vrm_avatar_reset_pose(IT));
    NEAR(position(it, hand).y, rest.y);
    OK(throng_vrm_avatar_set_pose(IT, &pose));
    NEAR(position(it, hand).y, raised.y);
    pose.hips_offset.y = 1;
    OK(throng_vrm_crowd_set_poses(it.crowd, &it.avatar, &pose, 1));
    NEAR(position(it, hand).y, raised.y + 1);

    OK(throng_vrm_avatar_set_follows_humanoid(IT, false));
    NEAR(position(it, hand).y, rest.y);
    OK(throng_vrm_avatar_set_node_rotation(IT, arm, QUARTER_TURN));
    NEAR(position(it, hand).y, raised.y);
}

static void reaching(Solo it) {
    uint32_t hand = node_of(THRONG_BONE_RIGHT_HAND), elbow = node_of(THRONG_BONE_RIGHT_LOWER_ARM);
    ThrongVec3 rest = position(it, hand);
    ThrongVrmReach reach = {.position = {rest.x / 2, rest.y, 0.2f}, .weight = 1};
    OK(throng_vrm_avatar_set_reach(IT, THRONG_LIMB_RIGHT_ARM, &reach));
    NEAR(position(it, hand).z, 0.2);
    reach.has_pole = true;
    reach.pole = (ThrongVec3){rest.x / 2, 10, 0};
    OK(throng_vrm_crowd_set_reaches(it.crowd, &it.avatar, THRONG_LIMB_RIGHT_ARM, &reach, 1));
    CHECK(position(it, elbow).y > rest.y + 0.05f);
    OK(throng_vrm_avatar_set_reach(IT, THRONG_LIMB_RIGHT_ARM, NULL));
    NEAR(position(it, hand).x, rest.x);
}

static void a_derived_model_has_more_to_set(Solo plain) {
    uint32_t head = node_of(THRONG_BONE_HEAD),
             skirt = find(vrm_model, THRONG_LIST_MATERIALS, "skirt");
    const ThrongRgba red = {0.5f, 0, 0, 1};
    FAILS(NOT_FOUND,
          throng_vrm_avatar_set_node_scale(plain.crowd, plain.avatar, head, (ThrongVec3){2, 2, 2}));
    FAILS(NOT_FOUND, throng_vrm_avatar_set_material_color(plain.crowd, plain.avatar, skirt,
                                                          THRONG_MATERIAL_COLOR_SHADE, red));

    ThrongModel model;
    FAILS(NOT_FOUND,
          throng_vrm_model_derive(vrm_model, &(uint32_t){THRONG_NONE}, 1, NULL, 0, &model));
    OK(throng_vrm_model_derive(vrm_model, &head, 1, &skirt, 1, &model));
    Solo it = solo(model);
    ThrongVrmMaterial material;
    ThrongTransform local;
    OK(throng_vrm_avatar_set_node_scale(IT, head, (ThrongVec3){2, 2, 2}));
    OK(throng_vrm_avatar_set_node_translation(IT, head, (ThrongVec3){0, 0.5f, 0}));
    OK(throng_vrm_avatar_set_material_color(IT, skirt, THRONG_MATERIAL_COLOR_SHADE, red));
    OK(throng_vrm_model_get_material(model, skirt, SIZED(material)));
    NEAR(rows_of(it).material_values[material.values_index].shade[0], 0.5);
    OK(throng_vrm_avatar_get_local_transform(IT, head, &local));
    NEAR(local.scale.x, 2);
    NEAR(local.translation.y, 0.5);
    OK(throng_crowd_destroy(it.crowd));
    OK(throng_model_destroy(model));
}

static void layers(Solo it) {
    ThrongPlayOptions options;
    ThrongPlayback playback;
    OK(throng_play_options_init(SIZED(options)));
    OK(throng_bone_get_subtree(THRONG_BONE_LEFT_UPPER_ARM, &options.mask));
    options.layer = 7;
    options.looping = true;
    OK(throng_avatar_play(IT, walk, &options, NULL));
    ThrongVrmPose pose = pose_of(it);
    CHECK(pose.rotations[THRONG_BONE_LEFT_UPPER_ARM].w < 0.99f);
    NEAR(pose.rotations[THRONG_BONE_RIGHT_UPPER_ARM].w, 1);

    FAILS(NOT_FOUND, throng_vrm_avatar_seek(IT, 0, 0.25f));
    OK(throng_vrm_avatar_seek(IT, 7, 0.25f));
    OK(throng_vrm_avatar_set_speed(IT, 7, 2));
    OK(throng_vrm_avatar_set_weight(IT, 7, 0.5f));
    advance(it.crowd, 3);
    OK(throng_avatar_get_playback(IT, 7, SIZED(playback)));
    NEAR(playback.time, 0.35);
    NEAR(playback.weight, 0.5);

    ThrongEvents drained;
    OK(throng_crowd_update(it.crowd, playback.duration / 2));
    OK(throng_crowd_drain_events(it.crowd, &drained));
    CHECK(drained.count == 1 && drained.events[0].layer == 7 &&
          drained.events[0].kind == THRONG_EVENT_KIND_LOOPED);
    OK(throng_vrm_avatar_stop_layer(IT, 7, 0.1f));
    advance(it.crowd, 10);
    NEAR(pose_of(it).rotations[THRONG_BONE_LEFT_UPPER_ARM].w, 1);
}

static void face(Solo it) {
    uint32_t happy = find(vrm_model, THRONG_LIST_EXPRESSIONS, "happy");
    uint32_t smile = find(vrm_model, THRONG_LIST_MORPHS, "happy"),
             aa = find(vrm_model, THRONG_LIST_MORPHS, "aa");
    OK(throng_vrm_avatar_set_expression(IT, happy, 0.5f));
    NEAR(rows_of(it).morph_weights[smile], 0.5);
    const ThrongAvatar twice[] = {it.avatar, it.avatar};
    FAILS(NOT_FOUND, throng_vrm_crowd_set_expressions(it.crowd, twice,
                                                      (ThrongIndexedValue[]){{happy, 1}, {999, 1}}, 2));
    OK(throng_vrm_crowd_set_morphs(it.crowd, twice, (ThrongIndexedValue[]){{smile, 0.1f}, {aa, 0.2f}},
                                   2));
    NEAR(rows_of(it).morph_weights[smile], 0.6);
    OK(throng_vrm_crowd_set_expressions(it.crowd, twice, &(ThrongIndexedValue){happy, 0.25f}, 1));
    NEAR(rows_of(it).morph_weights[smile], 0.35);
    OK(throng_avatar_reset_expressions(IT));
    NEAR(rows_of(it).morph_weights[smile], 0.1);

    OK(throng_vrm_avatar_set_gaze(IT, (ThrongVrmGaze){THRONG_GAZE_KIND_ANGLES, {30, 10, 0}}));
    NEAR(rows_of(it).gaze_angles.x, 30);
    NEAR(rows_of(it).gaze_angles.y, 10);
    ThrongVec3 eyes = rows_of(it).gaze_origin;
    ThrongVrmGaze aside = {THRONG_GAZE_KIND_TARGET, {eyes.x - 3, eyes.y, eyes.z + 4}};
    OK(throng_vrm_crowd_set_gazes(it.crowd, &it.avatar, &aside, 1));
    NEAR(rows_of(it).gaze_direction.x, -0.6);
}

// Where the end of the first spring joint's bone settles, along x.
static float settled(Solo it) {
    const char *name;
    ThrongMatrix matrix;
    OK(throng_model_get_name(vrm_model, THRONG_LIST_SPRING_JOINTS, 0, &name));
    advance(it.crowd, 200);
    OK(throng_vrm_avatar_get_world_matrix(IT, find(vrm_model, THRONG_LIST_NODES, name), &matrix));
    return -matrix.rows[0][1];
}

static void springs(Solo it) {
    float calm = settled(it);
    OK(throng_vrm_crowd_set_wind(it.crowd, (ThrongVec3){-0.5f, 0, 0}));
    float blown = settled(it);
    CHECK(blown < calm - 0.05f);

    ThrongVrmSpringSettings spring, stiff;
    OK(throng_vrm_avatar_get_spring_settings(IT, 0, &spring));
    stiff = spring;
    stiff.stiffness *= 100;
    OK(throng_vrm_avatar_set_spring_settings(IT, 0, &stiff));
    CHECK(settled(it) > blown + 0.03f);
    OK(throng_vrm_avatar_reset_spring_settings(IT));
    OK(throng_vrm_avatar_get_spring_settings(IT, 0, &stiff));
    CHECK(SAME(stiff, spring));

    ThrongVrmCollider wall = {.shape = THRONG_SHAPE_PLANE, .a = {5, 0, 0}, .b = {1, 0, 0}};
    OK(throng_vrm_crowd_set_colliders(it.crowd, &wall, 1));
    CHECK(settled(it) > calm + 0.05f);

    ThrongVrmSpringOptions options;
    OK(throng_vrm_spring_options_init(SIZED(options)));
    options.disabled = true;
    OK(throng_vrm_avatar_set_spring_options(IT, &options));
    NEAR(settled(it), 0);
}

void test_vrm(void) {
    void (*const tests[])(Solo) = {placement, bones, reaching, a_derived_model_has_more_to_set,
                                   layers,    face,  springs,  the_flags_of_an_instance};
    for (size_t n = 0; n < LENGTH(tests); n++) {
        Solo it = solo(vrm_model);
        tests[n](it);
        OK(throng_crowd_destroy(it.crowd));
    }
}
