// Calls every function in the header with bad arguments. scripts/test-c lists them in calls.inc.
#include "check.h"

// All that a call needs to get past its checks, and as far as the argument under test.
typedef struct {
    ThrongCrowd crowd;
    ThrongAvatar avatar;
    ThrongModel model;
    ThrongClip clip;
    ThrongAudio audio;
    ThrongSnapshot snapshot;
    ThrongPin pin;
    ThrongRenderer renderer;
    ThrongHeadless headless;
    size_t count;
    uint32_t index;
    float number;
    bool without_pointers;
} Given;

enum { MOST = 8, ROOM = MOST * sizeof(ThrongVrmPose) };
static void *output, *zeros;

static void idle(void *context, ThrongCrowd crowd, ThrongAvatar avatar, uint64_t user_data) {
    (void)context, (void)crowd, (void)avatar, (void)user_data;
}

#define ALL(type, ...)                                                                             \
    (const type[MOST]) {                                                                           \
        __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, \
            __VA_ARGS__                                                                            \
    }
#define POINTER(value) (it->without_pointers ? NULL : (value))

// The arguments, by how the header declares them.
#define ARG(type)                                                                                  \
    _Generic((type){0},                                                                            \
        ThrongCrowd: it->crowd,                                                                    \
        ThrongAvatar: it->avatar,                                                                  \
        ThrongModel: it->model,                                                                    \
        ThrongClip: it->clip,                                                                      \
        ThrongAudio: it->audio,                                                                    \
        ThrongSnapshot: it->snapshot,                                                              \
        ThrongPin: it->pin,                                                                        \
        ThrongRenderer: it->renderer,                                                              \
        ThrongHeadless: it->headless,                                                              \
        ThrongControl: POINTER(idle),                                                              \
        size_t: it->count,                                                                         \
        uint32_t: it->index,                                                                       \
        float: it->number,                                                                         \
        double: it->number,                                                                        \
        ThrongVec2: (ThrongVec2){it->number, it->number},                                          \
        ThrongVec3: (ThrongVec3){it->number, it->number, it->number},                              \
        ThrongQuat: (ThrongQuat){it->number, 0, 0, 1},                                             \
        default: (type){0})
#define IN(type)                                                                                   \
    POINTER(                                                                                       \
        _Generic((type *)0,                                                                        \
            char *: "Idle",                                                                        \
            ThrongAvatar *: ALL(ThrongAvatar, it->avatar),                                         \
            ThrongTransform *: ALL(ThrongTransform, {{.x = it->number}, {0, 0, 0, 1}, {1, 1, 1}}), \
            ThrongLive2dPlacement *: ALL(ThrongLive2dPlacement,                                    \
                                         {{.x = it->number}, {1, 1}, 0, 0, false}),                \
            ThrongIndexedValue *: ALL(ThrongIndexedValue, {it->index, it->number}),                \
            uint32_t *: ALL(uint32_t, it->index),                                                  \
            float *: ALL(float, it->number),                                                       \
            default: zeros))
#define OUT POINTER(output)

#define CALL(function, ...)                                                                        \
    static ThrongStatus call_##function(const Given *it) {                                         \
        return function(__VA_ARGS__);                                                              \
    }
#include "calls.inc"
#undef CALL

typedef struct {
    const char *name, *arguments;
    ThrongStatus (*call)(const Given *);
} Function;

static const Function FUNCTIONS[] = {
#define CALL(function, ...) {#function, #__VA_ARGS__, call_##function},
#include "calls.inc"
};
#define EACH(function)                                                                             \
    for (const Function *function = FUNCTIONS; function < FUNCTIONS + LENGTH(FUNCTIONS); function++)

// Checks that a failure has its own message and no output, and destroys what a success has made.
static ThrongStatus call(const Function *function, Given given) {
    size_t objects = throng_object_count();
    ThrongBone bone;
    FAILS(NOT_FOUND, throng_bone_find("an earlier failure", &bone));
    output = calloc(1, ROOM), zeros = calloc(1, ROOM);
    ThrongStatus status = function->call(&given);
    if (status != THRONG_STATUS_OK) {
        check(!strstr(throng_last_error(), "an earlier failure"), function->name, HERE);
        check(!memcmp(output, zeros, ROOM), function->name, HERE);
    } else if (throng_object_count() > objects) {
        uint64_t id = *(uint64_t *)output;
        throng_model_destroy((ThrongModel){id});
        throng_audio_destroy((ThrongAudio){id});
        throng_crowd_destroy((ThrongCrowd){id});
        throng_snapshot_destroy((ThrongSnapshot){id});
        throng_pin_destroy((ThrongPin){id});
    }
    free(output), free(zeros);
    return status;
}

static bool has(const char *text, const char *part) {
    return strstr(text, part);
}

static void all_refuse(const char *type, const char *other_family, Given given) {
    int calls = 0;
    EACH(function) {
        if (!has(function->arguments, type) || has(function->name, other_family) ||
            has(function->name, "contains"))
            continue;
        // This one takes only the lists that can be hit.
        given.index = has(function->name, "_hit") ? THRONG_LIST_HIT_AREAS : 0;
        check(call(function, given) == THRONG_STATUS_INVALID_HANDLE, function->name, HERE);
        calls++;
    }
    CHECK(calls > 0);
}

static void none_breaks(Given given, size_t count, uint32_t index, float number) {
    given.count = count, given.index = index, given.number = number;
    EACH(function) {
        const char *name = function->name;
        if (has(name, "destroy") || has(name, "despawn") || has(name, "restore") ||
            has(name, "start_threads") || has(name, "headless_create"))
            continue;
        check(call(function, given) != THRONG_STATUS_INTERNAL, name, HERE);
    }
}

static ThrongPin pin_anywhere(void) {
    Solo it = solo(live2d_model);
    ThrongPin pin;
    advance(it.crowd, 1);
    uint32_t dress = find(live2d_model, THRONG_LIST_DRAWABLES, "Dress");
    OK(throng_live2d_avatar_pin(IT, dress, middle_of(it, dress), &pin));
    OK(throng_crowd_destroy(it.crowd));
    return pin;
}

static Given create(bool is_vrm) {
    Given it = {.count = 1, .number = 0.5f, .pin = pin_anywhere()};
    OK(throng_model_open(is_vrm ? "avatar.vrm" : "cubism3", NULL, &it.model));
    OK(throng_clip_open(is_vrm ? "walk.vrma" : "cubism3/Wave.motion3.json", it.model, NULL,
                        &it.clip));
    OK(throng_audio_open("voice.wav", NULL, &it.audio));
    it.crowd = crowd_for(it.model, NULL);
    it.avatar = spawn(it.crowd, it.model, 0);
    OK(throng_crowd_enable_detail(it.crowd, NULL));
    OK(throng_crowd_snapshot(it.crowd, &it.snapshot));
    return it;
}

static void destroy(Given it) {
    OK(throng_snapshot_destroy(it.snapshot));
    OK(throng_crowd_destroy(it.crowd));
    OK(throng_audio_destroy(it.audio));
    OK(throng_clip_destroy(it.clip));
    OK(throng_model_destroy(it.model));
    OK(throng_pin_destroy(it.pin));
}

static void sweep(bool is_vrm) {
    const char *other_family = is_vrm ? "_live2d_" : "_vrm_";
    Given stale = create(is_vrm), live = create(is_vrm), given;
    destroy(stale);
    stale.avatar = spawn(live.crowd, live.model, 0);
    OK(throng_crowd_despawn(live.crowd, stale.avatar));
#define ONLY_STALE(member, type)                                                                   \
    (given = live, given.member = stale.member, all_refuse("(" #type ")", other_family, given))
    ONLY_STALE(crowd, ThrongCrowd);
    ONLY_STALE(avatar, ThrongAvatar);
    ONLY_STALE(model, ThrongModel);
    ONLY_STALE(clip, ThrongClip);
    ONLY_STALE(audio, ThrongAudio);
    ONLY_STALE(snapshot, ThrongSnapshot);
    ONLY_STALE(pin, ThrongPin);

    for (int pass = 0; pass < 2; pass++) {
        live.without_pointers = pass;
        none_breaks(live, 0, 0, 0);
        none_breaks(live, MOST, 1, 1e30f);
        none_breaks(live, SIZE_MAX, 0, NAN);
        none_breaks(live, 1, 0, NAN);
        none_breaks(live, 1, UINT32_MAX, -INFINITY);
        OK(throng_crowd_update(live.crowd, DT));
    }
    destroy(live);
}

void sweep_stale_renderers(ThrongRenderer renderer, ThrongHeadless headless) {
    Given given = {.model = vrm_model, .renderer = renderer, .headless = headless};
    all_refuse("(ThrongRenderer)", "_live2d_", given);
    all_refuse("(ThrongHeadless)", "_live2d_", given);
}

void test_sweep(void) {
    EACH(function) {
        ThrongStatus status = call(function, (Given){.without_pointers = true});
        check(status != THRONG_STATUS_OK, function->name, HERE);
    }
    sweep(true);
    sweep(false);
}
