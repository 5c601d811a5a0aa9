// Controlling a Live2D avatar, and reading the result.
#include "check.h"

#define PARAMETER(name) find(live2d_model, THRONG_LIST_PARAMETERS, name)
#define PART(name) find(live2d_model, THRONG_LIST_PARTS, name)
#define DRAWABLE(name) find(live2d_model, THRONG_LIST_DRAWABLES, name)

static ThrongLive2dAvatarInfo after(Solo it, int frames) {
    ThrongLive2dAvatarInfo info;
    advance(it.crowd, frames);
    OK(throng_live2d_avatar_get_info(IT, SIZED(info)));
    return info;
}

static void parameters(Solo it) {
    uint32_t cheek = PARAMETER("ParamCheek");
    OK(throng_live2d_avatar_set_parameter(IT, cheek, 1, 0.25f));
    OK(throng_live2d_avatar_add_parameter(IT, cheek, 0.25f));
    NEAR(after(it, 1).parameters[cheek], 0.5);
    OK(throng_live2d_avatar_hold_parameter(IT, cheek, 0.9f));
    OK(throng_live2d_crowd_set_parameters(it.crowd, &it.avatar, &(ThrongIndexedValue){cheek, 0.1f},
                                          1));
    NEAR(after(it, 1).parameters[cheek], 0.9);
    OK(throng_live2d_crowd_hold_parameters(it.crowd, &it.avatar, &(ThrongIndexedValue){cheek, 0.8f},
                                           1));
    NEAR(after(it, 1).parameters[cheek], 0.8);
    OK(throng_live2d_avatar_release_parameter(IT, cheek));
    NEAR(after(it, 1).parameters[cheek], 0.1);

    OK(throng_live2d_crowd_animate(it.crowd, DT));
    OK(throng_live2d_avatar_set_live_parameter(IT, cheek, 0.6f, 1));
    OK(throng_live2d_avatar_add_live_parameter(IT, cheek, 0.1f));
    NEAR(after(it, 0).parameters[cheek], 0.7);
    NEAR(after(it, 1).parameters[cheek], 0.1);
    OK(throng_live2d_avatar_reset_parameters(IT));
    NEAR(after(it, 1).parameters[cheek], 0);

    size_t count = after(it, 0).parameter_count;
    float *values = calloc(count, sizeof *values);
    values[cheek] = 1;
    CHECK(after(it, 0).drawables[DRAWABLE("CheekL")].opacity < 0.9f);
    FAILS(INVALID_ARGUMENT,
          throng_live2d_crowd_set_live_parameters(it.crowd, &it.avatar, 1, values, count - 1));
    OK(throng_live2d_crowd_set_live_parameters(it.crowd, &it.avatar, 1, values, count));
    OK(throng_crowd_run_stage(it.crowd, THRONG_STAGE_DEFORM, 0));
    NEAR(after(it, 0).drawables[DRAWABLE("CheekL")].opacity, 1);
    free(values);
}

static void parameters_of_several_models(Solo it) {
    ThrongModel old;
    OK(throng_model_open("cubism2", NULL, &old));
    Solo other = {it.crowd, spawn(it.crowd, old, 1)};
    const ThrongAvatar both[] = {it.avatar, other.avatar};
    ThrongIndexedValue values[] = {{PARAMETER("ParamCheek"), 0.25f}, {999, 0.75f}};
    FAILS(NOT_FOUND, throng_live2d_crowd_set_parameters(it.crowd, both, values, 2));
    NEAR(after(it, 1).parameters[values[0].index], 0);
    values[1].index = find(old, THRONG_LIST_PARAMETERS, "PARAM_MOUTH_FORM");
    OK(throng_live2d_crowd_set_parameters(it.crowd, both, values, 2));
    NEAR(after(it, 1).parameters[values[0].index], 0.25);
    NEAR(after(other, 0).parameters[values[1].index], 0.75);
    OK(throng_model_destroy(old));
}

static void pose_groups(Solo it) {
    uint32_t bow = PARAMETER("PartBow"), flower = PARAMETER("PartFlower");
    CHECK(flower >= count_of(live2d_model, THRONG_LIST_PARAMETERS));
    advance(it.crowd, 1);
    OK(throng_live2d_avatar_set_parameter(IT, bow, 0, 1));
    OK(throng_live2d_avatar_set_parameter(IT, flower, 1, 1));
    NEAR(after(it, 60).part_opacities[PART("PartFlower")], 1);
    OK(throng_live2d_avatar_reset_pose(IT));
    NEAR(after(it, 0).part_opacities[PART("PartFlower")], 0);
}

static void clips_and_events(Solo it) {
    ThrongClip added, drawn;
    ThrongPlayOptions options;
    ThrongPlayback playback;
    ThrongEvents drained;
    bool started = true;
    OK(throng_clip_open("cubism3/Wave.motion3.json", live2d_model, NULL, &added));
    OK(throng_play_options_init(SIZED(options)));
    options.priority = THRONG_PRIORITY_NORMAL;
    OK(throng_avatar_play(IT, added, &options, NULL));
    OK(throng_avatar_play(IT, clip_for(live2d_model), &options, &started));
    OK(throng_live2d_avatar_play_random(IT, NULL, &options, &drawn));
    CHECK(!started && drawn.id == 0);

    advance(it.crowd, 130);
    OK(throng_crowd_drain_events(it.crowd, &drained));
    // The events last while the host answers them.
    OK(throng_live2d_avatar_play_random(IT, "Idle", NULL, &drawn));
    advance(it.crowd, 1);
    const ThrongEventKind kinds[] = {THRONG_EVENT_KIND_STARTED, THRONG_EVENT_KIND_USER,
                                     THRONG_EVENT_KIND_FINISHED};
    CHECK(drained.count == LENGTH(kinds));
    for (size_t n = 0; n < drained.count; n++) {
        ThrongEvent event = drained.events[n];
        CHECK(event.kind == kinds[n] && event.clip.id == added.id &&
              !strcmp(event.text, n == 1 ? "middle" : ""));
    }
    OK(throng_avatar_get_playback(IT, 0, SIZED(playback)));
    CHECK(drawn.id == clip_for(live2d_model).id && playback.clip.id == drawn.id);
    OK(throng_live2d_avatar_fade_out_motions(IT));
    advance(it.crowd, 60);
    OK(throng_avatar_get_playback(IT, 0, SIZED(playback)));
    CHECK(!playback.is_playing);
    OK(throng_clip_destroy(added));
}

static void expressions(Solo unused) {
    (void)unused;
    ThrongModel model;
    OK(throng_model_open("cubism3", NULL, &model));
    Solo it = solo(model);
    uint32_t cheek = PARAMETER("ParamCheek"), form = PARAMETER("ParamMouthForm"), shy, blush, drawn;
    uint32_t smile = find(model, THRONG_LIST_EXPRESSIONS, "smile"),
             listed = count_of(model, THRONG_LIST_EXPRESSIONS);
    const char file[] = "{\"Parameters\": [{\"Id\": \"ParamCheek\", \"Value\": 0.5}]}";
    OK(throng_live2d_model_open_expression(model, "cubism3/shy.exp3.json", NULL, &shy));
    OK(throng_live2d_model_expression_from_bytes(model, "blush", file, strlen(file), NULL, &blush));
    CHECK(shy == listed && find(model, THRONG_LIST_EXPRESSIONS, "blush") == blush);

    OK(throng_live2d_avatar_set_expression(IT, smile, THRONG_AUTO));
    OK(throng_live2d_avatar_set_expression(IT, shy, 2));
    NEAR(after(it, 90).parameters[cheek], 1);
    CHECK(after(it, 0).expression == shy && after(it, 120).expression == smile);
    OK(throng_live2d_avatar_stack_expression(IT, blush));
    NEAR(after(it, 90).parameters[cheek], 0.5);
    OK(throng_live2d_avatar_remove_expression(IT, blush));
    NEAR(after(it, 90).parameters[cheek], 0);
    NEAR(after(it, 0).parameters[form], 1);
    OK(throng_live2d_avatar_stack_expression(IT, blush));
    OK(throng_live2d_avatar_unset_expression(IT));
    NEAR(after(it, 90).parameters[cheek], 0.5);
    CHECK(after(it, 0).expression == THRONG_NONE);
    OK(throng_avatar_reset_expressions(IT));
    NEAR(after(it, 1).parameters[cheek], 0);
    OK(throng_live2d_avatar_set_random_expression(IT, THRONG_AUTO, &drawn));
    CHECK(drawn < listed && after(it, 1).expression == drawn);
    OK(throng_crowd_destroy(it.crowd));
    OK(throng_model_destroy(model));
}

static void gaze_mouth_and_wind(Solo it) {
    uint32_t eyes = PARAMETER("ParamEyeBallX"), mouth = PARAMETER("ParamMouthOpenY"),
             hair = PARAMETER("ParamHairSide");
    OK(throng_live2d_avatar_set_stage_enabled(IT, THRONG_STAGE_BREATH, false));
    NEAR(after(it, 60).parameters[hair], 0);
    OK(throng_live2d_avatar_set_wind(IT, (ThrongVec2){0.3f, 0}));
    OK(throng_live2d_avatar_set_mouth_level(IT, 0.25f));
    CHECK(fabsf(after(it, 60).parameters[hair]) > 0.05f);
    float open = after(it, 0).parameters[mouth];
    OK(throng_live2d_crowd_set_mouth_levels(it.crowd, &it.avatar, &(float){0.5f}, 1));
    CHECK(open > 0.1f && after(it, 1).parameters[mouth] > 1.9f * open);

    OK(throng_live2d_avatar_set_gaze(IT, (ThrongVec2){1, 0}));
    CHECK(after(it, 90).parameters[eyes] > 0.9f);
    OK(throng_live2d_crowd_set_gazes(it.crowd, &it.avatar, &(ThrongVec2){-1, 0}, 1));
    CHECK(after(it, 90).parameters[eyes] < -0.9f);
}

static void looks(Solo it) {
    uint32_t face = DRAWABLE("Face");
    OK(throng_live2d_avatar_set_opacity(IT, 0.5f));
    NEAR(after(it, 0).instance->opacity, 0.5);
    OK(throng_live2d_crowd_set_opacities(it.crowd, &it.avatar, &(float){0.25f}, 1));
    NEAR(after(it, 0).instance->opacity, 0.25);

    OK(throng_live2d_avatar_set_part_opacity(IT, PART("PartFace"), 0.75f));
    OK(throng_live2d_avatar_set_part_color(IT, PART("PartFace"), THRONG_TINT_MULTIPLY,
                                           &(ThrongRgb){0.1f, 0.2f, 0.3f}));
    OK(throng_live2d_avatar_set_drawable_color(IT, face, THRONG_TINT_SCREEN,
                                               &(ThrongRgb){0.4f, 0.5f, 0.6f}));
    ThrongLive2dAppearance look = after(it, 1).drawables[face];
    CHECK(look.opacity == 0.75f && look.multiply.g == 0.2f && look.screen.b == 0.6f);
    OK(throng_live2d_avatar_set_drawable_color(IT, face, THRONG_TINT_SCREEN, NULL));
    NEAR(after(it, 1).drawables[face].screen.b, 0);
}

ThrongVec2 middle_of(Solo it, uint32_t index) {
    ThrongLive2dDrawable drawable;
    ThrongLive2dAvatarInfo info = after(it, 0);
    OK(throng_live2d_model_get_drawable(live2d_model, index, SIZED(drawable)));
    ThrongVec2 point = info.instance->origin, x = info.instance->x_axis, y = info.instance->y_axis;
    for (uint32_t n = 0; n < drawable.vertices.count; n++) {
        ThrongVec2 vertex = info.vertices[drawable.vertices.first + n];
        point.x += (vertex.x * x.x + vertex.y * y.x) / drawable.vertices.count;
        point.y += (vertex.x * x.y + vertex.y * y.y) / drawable.vertices.count;
    }
    return point;
}

static void clicks(Solo it) {
    ThrongLive2dPlacement placement;
    OK(throng_live2d_placement_fitting((ThrongBox2){{-1, -1}, {1, 1}}, (ThrongBox2){{8, 0}, {12, 6}},
                                   &placement));
    CHECK(placement.translation.x == 10 && placement.translation.y == 3 && placement.scale.x == 2);
    OK(throng_live2d_avatar_set_placement(IT, &placement));

    ThrongVec2 point = middle_of(it, DRAWABLE("Dress"));
    ThrongAvatar picked;
    uint32_t hits[8];
    size_t count;
    FAILS(NOT_FOUND, throng_live2d_crowd_avatar_at(it.crowd, (ThrongVec2){0, 0}, &picked));
    OK(throng_live2d_crowd_avatar_at(it.crowd, point, &picked));
    CHECK(SAME(picked, it.avatar));
    OK(throng_live2d_avatar_hit(IT, point, THRONG_LIST_HIT_AREAS, hits, LENGTH(hits), &count));
    CHECK(count == 1 && hits[0] == find(live2d_model, THRONG_LIST_HIT_AREAS, "Body"));
    OK(throng_live2d_avatar_hit(IT, point, THRONG_LIST_DRAWABLES, hits, 1, &count));
    CHECK(count >= 1 && hits[0] == DRAWABLE("Dress"));
    OK(throng_live2d_avatar_hit(IT, point, THRONG_LIST_PARTS, hits, 1, &count));
    CHECK(count >= 1 && hits[0] == PART("PartBody"));
    FAILS(INVALID_ARGUMENT,
          throng_live2d_avatar_hit(IT, point, THRONG_LIST_CLIPS, hits, 1, &count));

    ThrongPin pin;
    ThrongPinned pinned;
    FAILS(NOT_FOUND, throng_live2d_avatar_pin(IT, DRAWABLE("Mouth"), point, &pin));
    OK(throng_live2d_avatar_pin(IT, DRAWABLE("Dress"), point, &pin));
    placement.rotation = 0.5f;
    OK(throng_live2d_crowd_set_placements(it.crowd, &it.avatar, &placement, 1));
    OK(throng_live2d_avatar_get_pinned(IT, pin, &pinned));
    NEAR(pinned.position.x, middle_of(it, DRAWABLE("Dress")).x);
    NEAR(pinned.rotation, 0.5);
    OK(throng_pin_destroy(pin));
}

void test_live2d(void) {
    void (*const tests[])(Solo) = {parameters,  parameters_of_several_models, pose_groups,
                                   expressions, clips_and_events,             gaze_mouth_and_wind,
                                   looks,       clicks};
    for (size_t n = 0; n < LENGTH(tests); n++) {
        Solo it = solo(live2d_model);
        tests[n](it);
        OK(throng_crowd_destroy(it.crowd));
    }
}
