// What both families do in the same words. Each test runs on both.
#include "check.h"

static ThrongCrowdInfo state_of(ThrongCrowd crowd) {
    ThrongCrowdInfo info;
    OK(throng_crowd_get_info(crowd, SIZED(info)));
    return info;
}

static void joining_and_leaving(ThrongModel model, Solo it) {
    bool contains;
    OK(throng_crowd_reserve(it.crowd, model, 100));
    ThrongAvatar second = spawn(it.crowd, model, 1);
    OK(throng_avatar_set_user_data(it.crowd, second, UINT64_MAX));
    CHECK(state_of(it.crowd).avatar_count == 2 && info_of(it.crowd, second).row == 1);
    OK(throng_crowd_despawn(IT));
    OK(throng_crowd_shrink_to_fit(it.crowd));
    OK(throng_crowd_contains(IT, &contains));
    CHECK(!contains && info_of(it.crowd, second).row == 0 &&
          info_of(it.crowd, second).user_data == UINT64_MAX);
    OK(throng_crowd_despawn(it.crowd, second));
    CHECK(state_of(it.crowd).batch_count == 0);
}

static void a_bulk_call_does_all_or_nothing(ThrongModel model, Solo it) {
    ThrongAvatar avatars[] = {it.avatar, spawn(it.crowd, model, 1), {{0}}};
    const bool visible[] = {false, true, false};
    FAILS(INVALID_HANDLE, throng_crowd_set_visibilities(it.crowd, avatars, visible, 3));
    CHECK(info_of(IT).is_visible);
    OK(throng_crowd_set_visibilities(it.crowd, avatars, visible, 2));
    OK(throng_crowd_set_visibilities(it.crowd, NULL, NULL, 0));
    CHECK(!info_of(IT).is_visible && info_of(it.crowd, avatars[1]).is_visible);
    OK(throng_avatar_set_visible(IT, true));
    CHECK(info_of(IT).is_visible);
}

static void a_clip_finishes_once(ThrongModel model, Solo it) {
    ThrongPlayback playback;
    bool started = false;
    OK(throng_avatar_set_user_data(IT, 42));
    OK(throng_avatar_play(IT, clip_for(model), NULL, &started));
    advance(it.crowd, 13);
    OK(throng_avatar_get_playback(IT, 0, SIZED(playback)));
    CHECK(started && playback.is_playing && fabsf(playback.time - 0.21f) < 0.02f);
    CHECK(playback.clip.id == clip_for(model).id);

    int finishes = 0;
    for (int frame = 0; frame < 60; frame++) {
        ThrongEvents drained;
        OK(throng_crowd_update(it.crowd, 0.1f));
        OK(throng_crowd_drain_events(it.crowd, &drained));
        for (size_t n = 0; n < drained.count; n++) {
            CHECK(SAME(drained.events[n].avatar, it.avatar) && drained.events[n].user_data == 42);
            finishes += drained.events[n].kind == THRONG_EVENT_KIND_FINISHED;
        }
    }
    OK(throng_avatar_get_playback(IT, 0, SIZED(playback)));
    CHECK(finishes == 1 && !playback.is_playing);

    loop(IT, clip_for(model));
    advance(it.crowd, 1);
    OK(throng_avatar_stop(IT));
    OK(throng_avatar_get_playback(IT, 0, SIZED(playback)));
    CHECK(!playback.is_playing);
}

static void a_lap_is_no_finish_and_a_clip_outlives_its_handle(ThrongModel model, Solo it) {
    ThrongClip clip;
    ThrongPlayback playback;
    ThrongEvents drained;
    const char *path = model.id == vrm_model.id ? "walk.vrma" : "cubism3/Wave.motion3.json";
    OK(throng_clip_open(path, model, NULL, &clip));
    loop(IT, clip);
    advance(it.crowd, 150);
    OK(throng_crowd_drain_events(it.crowd, &drained));
    int laps = 0;
    for (size_t n = 0; n < drained.count; n++) {
        CHECK(drained.events[n].kind != THRONG_EVENT_KIND_FINISHED);
        laps += drained.events[n].kind == THRONG_EVENT_KIND_LOOPED;
    }
    OK(throng_avatar_get_playback(IT, 0, SIZED(playback)));
    CHECK(laps == 1 && playback.clip.id == clip.id);
    OK(throng_clip_destroy(clip));
    OK(throng_avatar_get_playback(IT, 0, SIZED(playback)));
    CHECK(playback.is_playing && playback.clip.id == 0);
}

static void detail_follows_importance(ThrongModel model, Solo it) {
    ThrongAvatar far = spawn(it.crowd, model, 100);
    ThrongDetailOptions options;
    ThrongCamera camera;
    ThrongViewpoint viewpoint;
    FAILS(INVALID_ARGUMENT, throng_crowd_note_cut(it.crowd));
    OK(throng_detail_options_init(SIZED(options)));
    options.face = -2;
    FAILS(INVALID_ARGUMENT, throng_crowd_enable_detail(it.crowd, &options));
    CHECK(!state_of(it.crowd).has_detail);

    OK(throng_crowd_enable_detail(it.crowd, NULL));
    OK(throng_camera_perspective((ThrongVec3){0, 0.5f, 3}, (ThrongVec3){0, 0.5f, 0}, 0.8f, 1, 0.1f,
                                 50, &camera));
    OK(throng_camera_get_viewpoint(&camera, 2000, &viewpoint));
    OK(throng_crowd_set_viewpoints(it.crowd, &viewpoint, 1));
    OK(throng_crowd_note_cut(it.crowd));
    advance(it.crowd, 1);
    CHECK(info_of(IT).update_interval == 1 && !info_of(it.crowd, far).is_visible);

    OK(throng_avatar_set_importance(it.crowd, far, 70));
    advance(it.crowd, 20);
    CHECK(info_of(it.crowd, far).update_interval == 4);
    options.face = THRONG_AUTO;
    options.full_rate = 100;
    options.smooth = 10;
    OK(throng_crowd_enable_detail(it.crowd, &options));
    advance(it.crowd, 20);
    CHECK(info_of(it.crowd, far).update_interval == 2);
    OK(throng_crowd_set_importances(it.crowd, (ThrongAvatar[]){it.avatar, far},
                                    (float[]){0, THRONG_AUTO}, 2));
    advance(it.crowd, 20);
    CHECK(info_of(IT).update_interval == 0 && info_of(it.crowd, far).update_interval == 0);

    for (int frame = 0; frame < 10; frame++) OK(throng_crowd_keep_budget(it.crowd, 0.001, 0.01));
    CHECK(state_of(it.crowd).allowance < 0.9f);
    OK(throng_crowd_drop_budget(it.crowd));
    CHECK(state_of(it.crowd).allowance == 1);
    OK(throng_crowd_disable_detail(it.crowd));
    advance(it.crowd, 1);
    CHECK(info_of(it.crowd, far).is_visible && !state_of(it.crowd).has_detail);
}

static void a_snapshot_replays_in_another_crowd(ThrongModel model, Solo it) {
    ThrongSnapshot snapshot;
    loop(IT, clip_for(model));
    advance(it.crowd, 10);
    OK(throng_crowd_snapshot(it.crowd, &snapshot));
    advance(it.crowd, 10);

    ThrongCrowd other = crowd_for(model, NULL),
                alien = crowd_for(model.id == vrm_model.id ? live2d_model : vrm_model, NULL);
    FAILS(WRONG_FAMILY, throng_crowd_restore(alien, snapshot));
    OK(throng_crowd_restore(other, snapshot));
    OK(throng_snapshot_destroy(snapshot));
    CHECK(fingerprint(other) != fingerprint(it.crowd) &&
          info_of(other, it.avatar).model.id == model.id);
    advance(other, 10);
    CHECK(fingerprint(other) == fingerprint(it.crowd));
    OK(throng_crowd_destroy(other));
    OK(throng_crowd_destroy(alien));
}

// The `aa` and `blink` expressions, or their Live2D parameters.
static float mouth(ThrongModel model, Solo it, bool eyes_instead) {
    if (model.id == vrm_model.id) {
        float weight;
        OK(throng_vrm_avatar_get_expression_weight(
            IT, find(model, THRONG_LIST_EXPRESSIONS, eyes_instead ? "blink" : "aa"), &weight));
        return weight;
    }
    ThrongLive2dAvatarInfo info;
    OK(throng_live2d_avatar_get_info(IT, SIZED(info)));
    float value = info.parameters[find(model, THRONG_LIST_PARAMETERS,
                                       eyes_instead ? "ParamEyeLOpen" : "ParamMouthOpenY")];
    return eyes_instead ? 1 - value : value;
}

static int first_blink(ThrongModel model, bool enabled, uint64_t seed) {
    Solo it = solo(model);
    int frame = 0;
    OK(throng_avatar_set_seed(IT, seed));
    OK(throng_avatar_set_auto_blink(IT, enabled));
    while (frame < 300 && mouth(model, it, true) < 0.3f) {
        OK(throng_crowd_update(it.crowd, 2 * DT));
        frame++;
    }
    OK(throng_crowd_destroy(it.crowd));
    return frame;
}

static void speech_and_blinking(ThrongModel model, Solo it) {
    ThrongAudio audio;
    OK(throng_audio_open("voice.wav", NULL, &audio));
    OK(throng_avatar_speak(IT, audio, 3));
    OK(throng_audio_destroy(audio));
    advance(it.crowd, 6);
    CHECK(mouth(model, it, false) > 0.3f && info_of(IT).is_speaking);
    OK(throng_avatar_stop_speaking(IT));
    advance(it.crowd, 1);
    CHECK(mouth(model, it, false) == 0 && !info_of(IT).is_speaking);

    int first = first_blink(model, true, 1);
    CHECK(first < 300 && first != first_blink(model, true, 2) &&
          first_blink(model, false, 1) == 300);
}

static void physics_runs_apart_and_resets(ThrongModel model, Solo it) {
    ThrongCrowd other = crowd_for(model, NULL);
    ThrongSnapshot snapshot;
    loop(IT, clip_for(model));
    advance(it.crowd, 30);
    OK(throng_crowd_snapshot(it.crowd, &snapshot));
    OK(throng_crowd_restore(other, snapshot));
    OK(throng_avatar_reset_physics(other, it.avatar));
    advance(it.crowd, 3);
    advance(other, 3);
    CHECK(fingerprint(other) != fingerprint(it.crowd));

    ThrongPlayback before, after;
    OK(throng_avatar_get_playback(IT, 0, SIZED(before)));
    OK(throng_crowd_run_stage(it.crowd, THRONG_STAGE_PHYSICS, 0.2f));
    OK(throng_crowd_run_stage(it.crowd, THRONG_STAGE_CLIPS, 0.1f));
    OK(throng_avatar_get_playback(IT, 0, SIZED(after)));
    NEAR(after.time - before.time, 0.1);
    OK(throng_snapshot_destroy(snapshot));
    OK(throng_crowd_destroy(other));
}

static void the_instruction_set_is_chosen(ThrongModel model, Solo it) {
    ThrongCrowdOptions options;
    ThrongCrowd crowd;
    OK(throng_crowd_options_init(SIZED(options)));
    options.simd = "abacus";
    FAILS(UNSUPPORTED, throng_crowd_create(state_of(it.crowd).family, &options, &crowd));
#ifdef __x86_64__
    options.simd = "sse2";
#else
    options.simd = state_of(it.crowd).simd;
#endif
    crowd = crowd_for(model, &options);
    CHECK(!strcmp(state_of(crowd).simd, options.simd));
    OK(throng_crowd_destroy(crowd));
}

void test_crowds(void) {
    void (*const tests[])(ThrongModel, Solo) = {
        joining_and_leaving,
        a_bulk_call_does_all_or_nothing,
        a_clip_finishes_once,
        a_lap_is_no_finish_and_a_clip_outlives_its_handle,
        detail_follows_importance,
        a_snapshot_replays_in_another_crowd,
        speech_and_blinking,
        physics_runs_apart_and_resets,
        the_instruction_set_is_chosen,
    };
    for (size_t n = 0; n < 2 * LENGTH(tests); n++) {
        ThrongModel model = n % 2 ? live2d_model : vrm_model;
        Solo it = solo(model);
        tests[n / 2](model, it);
        OK(throng_crowd_destroy(it.crowd));
    }
}
