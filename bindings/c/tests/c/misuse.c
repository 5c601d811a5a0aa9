// Calls every function in the header with nonsense. scripts/test-c lists them in calls.inc.
#include "check.h"

typedef struct {
    ThrongCrowd crowd;
    ThrongAvatar avatar;
    ThrongModel model;
    ThrongClip clip;
    size_t count;
    uint32_t index;
    float number;
} Nonsense;

// An argument of that type. Every pointer is null.
#define ARG(type)                                                                                  \
    _Generic((type){0},                                                                            \
        ThrongCrowd: given.crowd,                                                                  \
        ThrongAvatar: given.avatar,                                                                \
        ThrongModel: given.model,                                                                  \
        ThrongClip: given.clip,                                                                    \
        size_t: given.count,                                                                       \
        uint32_t: given.index,                                                                     \
        float: given.number,                                                                       \
        double: given.number,                                                                      \
        default: (type){0})

static void all_fail(Nonsense given) {
#define CALL(function, ...)                                                                        \
    check(function(__VA_ARGS__) != THRONG_STATUS_OK && *throng_last_error(), #function, HERE);
#include "calls.inc"
#undef CALL
}

static void none_breaks(Nonsense given) {
#define CALL(function, ...)                                                                        \
    if (!strstr(#function, "destroy") && !strstr(#function, "despawn"))                            \
        check(function(__VA_ARGS__) != THRONG_STATUS_INTERNAL, #function, HERE);
#include "calls.inc"
#undef CALL
}

static void unknown_constants_are_refused(void) {
    Solo it = solo(vrm_model), flat = solo(live2d_model);
    ThrongCrowd crowd;
    ThrongPlayOptions play;
    uint32_t count;
    FAILS(INVALID_ARGUMENT, throng_crowd_create(THRONG_FAMILY_LIVE2D + 1, NULL, &crowd));
    SAYS("ThrongFamily(3)");
    FAILS(INVALID_ARGUMENT, throng_crowd_create(THRONG_FAMILY_ANY, NULL, &crowd));
    FAILS(INVALID_ARGUMENT,
          throng_model_count(vrm_model, THRONG_LIST_UNLISTED_EXPRESSIONS + 1, &count));
    FAILS(INVALID_ARGUMENT, throng_crowd_run_stage(flat.crowd, THRONG_STAGE_DEFORM + 1, DT));
    FAILS(INVALID_ARGUMENT,
          throng_vrm_avatar_set_bone(IT, THRONG_BONE_COUNT, (ThrongQuat){0, 0, 0, 1}));
    FAILS(INVALID_ARGUMENT, throng_vrm_avatar_set_reach(IT, THRONG_LIMB_RIGHT_LEG + 1, NULL));
    FAILS(INVALID_ARGUMENT,
          throng_vrm_avatar_set_gaze(IT, (ThrongVrmGaze){.kind = THRONG_GAZE_KIND_OFF + 1}));
    FAILS(INVALID_ARGUMENT, throng_vrm_avatar_set_material_color(IT, 0, 6, (ThrongRgba){0}));
    FAILS(INVALID_ARGUMENT, throng_vrm_avatar_fade_out(IT, 256, 0));
    FAILS(INVALID_ARGUMENT,
          throng_vrm_crowd_set_colliders(it.crowd, &(ThrongVrmCollider){.shape = 3}, 1));
    FAILS(INVALID_ARGUMENT,
          throng_live2d_avatar_set_part_color(flat.crowd, flat.avatar, 0, 2, NULL));
    OK(throng_play_options_init(SIZED(play)));
    play.grounded = play.priority = 3;
    FAILS(INVALID_ARGUMENT, throng_avatar_play(IT, walk, &play, NULL));
    FAILS(INVALID_ARGUMENT,
          throng_avatar_play(flat.crowd, flat.avatar, clip_for(live2d_model), &play, NULL));
    OK(throng_crowd_destroy(it.crowd));
    OK(throng_crowd_destroy(flat.crowd));
}

void test_misuse(void) {
    unknown_constants_are_refused();
    all_fail((Nonsense){0});

    const char *paths[] = {"avatar.vrm", "live2d"};
    for (size_t n = 0; n < LENGTH(paths); n++) {
        ThrongModel model;
        OK(throng_model_open(paths[n], NULL, &model));
        Solo it = solo(model);
        ThrongClip clip = clip_for(model);
        OK(throng_crowd_enable_detail(it.crowd, NULL));
        none_breaks((Nonsense){IT, model, clip, 0, 0, 0});
        none_breaks((Nonsense){IT, model, clip, 8, 1, 1e30f});
        none_breaks((Nonsense){IT, model, clip, SIZE_MAX, 0, NAN});
        none_breaks((Nonsense){IT, model, clip, 1, UINT32_MAX, -INFINITY});
        OK(throng_crowd_update(it.crowd, DT));

        OK(throng_crowd_destroy(it.crowd));
        OK(throng_model_destroy(model));
        all_fail((Nonsense){IT, model, n ? clip : (ThrongClip){model.id}, 0, 0, 0});
    }
}
