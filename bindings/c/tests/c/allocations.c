// Once its first frames are over, a crowd's frame allocates nothing. Only ASan can count that.
#include "check.h"

#ifdef __SANITIZE_ADDRESS__
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));

static _Thread_local size_t allocations;

static void count(const volatile void *memory, size_t size) {
    (void)memory, (void)size, allocations++;
}

static void ignore(const volatile void *memory) {
    (void)memory;
}

static void in_turn(void *context, void (*run)(void *), void *tasks, size_t count) {
    (void)context;
    while (count--) run(tasks);
}

static void set_vrm(Solo it) {
    ThrongVrmPose pose;
    const ThrongTransform placement = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const ThrongVrmCollider floor = {.shape = THRONG_SHAPE_PLANE, .b = {0, 1, 0}};
    const ThrongVrmReach reach = {.position = {0, 1, 1}, .weight = 1};
    OK(throng_vrm_avatar_get_pose(IT, &pose));
    OK(throng_vrm_crowd_set_poses(it.crowd, &it.avatar, &pose, 1));
    OK(throng_vrm_crowd_set_placements(it.crowd, &it.avatar, &placement, 1));
    OK(throng_vrm_crowd_set_reaches(it.crowd, &it.avatar, THRONG_LIMB_LEFT_ARM, &reach, 1));
    OK(throng_vrm_crowd_set_gazes(it.crowd, &it.avatar, &(ThrongVrmGaze){0}, 1));
    OK(throng_vrm_crowd_set_expressions(it.crowd, &it.avatar, &(ThrongIndexedValue){0, 1}, 1));
    OK(throng_vrm_crowd_set_morphs(it.crowd, &it.avatar, &(ThrongIndexedValue){0, 1}, 1));
    OK(throng_vrm_crowd_set_colliders(it.crowd, &floor, 1));
}

static void set_live2d(Solo it) {
    const ThrongLive2dPlacement placement = {{0, 0}, {1, 1}, 0, 0, false};
    const ThrongIndexedValue bow = {find(live2d_model, THRONG_LIST_PARAMETERS, "PartBow"), 1};
    OK(throng_live2d_crowd_set_placements(it.crowd, &it.avatar, &placement, 1));
    OK(throng_live2d_crowd_set_parameters(it.crowd, &it.avatar, &bow, 1));
    OK(throng_live2d_crowd_hold_parameters(it.crowd, &it.avatar, &bow, 1));
}

// Plays for more than a lap, and gives the number of allocations.
static size_t play(Solo it, void (*set)(Solo)) {
    const ThrongViewpoint viewpoint = {{1, [5] = 1, [10] = 1, [15] = 1}, 1000};
    ThrongEvents drained;
    ThrongPlayback playback;
    size_t events = 0;
    allocations = 0;
    for (int frame = 0; frame < 50; frame++) {
        set(it);
        OK(throng_crowd_set_viewpoints(it.crowd, &viewpoint, 1));
        OK(throng_crowd_set_importances(it.crowd, &it.avatar, &(float){INFINITY}, 1));
        OK(throng_crowd_update(it.crowd, 0.1f));
        OK(throng_crowd_drain_events(it.crowd, &drained));
        OK(throng_avatar_get_playback(IT, 0, SIZED(playback)));
        CHECK(fingerprint(it.crowd) != 0);
        events += drained.count;
    }
    CHECK(events > 0);
    return allocations;
}

static void check_steady(ThrongModel model, ThrongClip clip, void (*set)(Solo)) {
    ThrongCrowdOptions options;
    OK(throng_crowd_options_init(SIZED(options)));
    options.parallel_for = in_turn;
    ThrongCrowd crowd = crowd_for(model, &options);
    Solo it = {crowd, spawn(crowd, model, 0)};
    OK(throng_crowd_enable_detail(crowd, NULL));
    loop(IT, clip);
    CHECK(play(it, set) > 0);
    CHECK(play(it, set) == 0);
    OK(throng_crowd_destroy(crowd));
}

void test_allocations(void) {
    ThrongClip with_user_event;
    CHECK(__sanitizer_install_malloc_and_free_hooks(count, ignore));
    OK(throng_live2d_model_find_clip(live2d_model, "Wave", 0, &with_user_event));
    check_steady(vrm_model, walk, set_vrm);
    check_steady(live2d_model, with_user_event, set_live2d);
}
#endif
