#include "check.h"

ThrongModel vrm_model, live2d_model;
ThrongClip walk;
static FILE *called;

void check(bool holds, const char *what, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, what, throng_last_error());
    _Exit(EXIT_FAILURE);
}

void check_near(double found, double expected, const char *what, const char *file, int line) {
    bool is_near = fabs(found - expected) < 1e-3;
    if (!is_near) fprintf(stderr, "%g is not %g\n", found, expected);
    check(is_near, what, file, line);
}

void check_status(ThrongStatus found, ThrongStatus expected, const char *call, const char *file,
                  int line) {
    if (found != expected) fprintf(stderr, "the status is %u, not %u\n", found, expected);
    check(found == expected, call, file, line);
    if (found == THRONG_STATUS_OK) note_call(call);
}

void note_call(const char *call) {
    fprintf(called, "%.*s\n", (int)strcspn(call, "("), call);
}

ThrongCrowd crowd_for(ThrongModel model, const ThrongCrowdOptions *options) {
    ThrongModelInfo info;
    ThrongCrowd crowd;
    OK(throng_model_get_info(model, SIZED(info)));
    OK(throng_crowd_create(info.family, options, &crowd));
    return crowd;
}

static bool is_vrm(ThrongCrowd crowd) {
    ThrongCrowdInfo info;
    OK(throng_crowd_get_info(crowd, SIZED(info)));
    return info.family == THRONG_FAMILY_VRM;
}

ThrongAvatar spawn(ThrongCrowd crowd, ThrongModel model, float x) {
    ThrongAvatar avatar;
    if (is_vrm(crowd)) {
        OK(throng_vrm_crowd_spawn(crowd, model,
                                  &(ThrongTransform){{x, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, &avatar));
    } else {
        OK(throng_live2d_crowd_spawn(
            crowd, model, &(ThrongLive2dPlacement){{x, 0}, {1, 1}, 0, 0, false}, &avatar));
    }
    return avatar;
}

Solo solo(ThrongModel model) {
    ThrongCrowd crowd = crowd_for(model, NULL);
    return (Solo){crowd, spawn(crowd, model, 0)};
}

ThrongClip clip_for(ThrongModel model) {
    ThrongClip clip = walk;
    if (count_of(model, THRONG_LIST_CLIPS))
        OK(throng_live2d_model_find_clip(model, "Idle", 0, &clip));
    return clip;
}

void loop(ThrongCrowd crowd, ThrongAvatar avatar, ThrongClip clip) {
    ThrongPlayOptions options;
    OK(throng_play_options_init(SIZED(options)));
    options.looping = true;
    OK(throng_avatar_play(crowd, avatar, clip, &options, NULL));
}

void advance(ThrongCrowd crowd, int frames) {
    while (frames--) OK(throng_crowd_update(crowd, DT));
}

uint32_t find(ThrongModel model, ThrongList list, const char *name) {
    uint32_t index;
    OK(throng_model_find(model, list, name, &index));
    return index;
}

uint32_t count_of(ThrongModel model, ThrongList list) {
    uint32_t count;
    OK(throng_model_count(model, list, &count));
    return count;
}

ThrongAvatarInfo info_of(ThrongCrowd crowd, ThrongAvatar avatar) {
    ThrongAvatarInfo info;
    OK(throng_avatar_get_info(crowd, avatar, SIZED(info)));
    return info;
}

static uint64_t hash(const void *bytes, size_t count) {
    uint64_t sum = 0;
    for (size_t at = 0; at < count; at++) sum = sum * 1099511628211u + ((const uint8_t *)bytes)[at];
    return sum;
}

uint64_t fingerprint(ThrongCrowd crowd) {
    ThrongVrmBatch vrm;
    ThrongLive2dBatch live2d;
    size_t count;
    if (is_vrm(crowd)) {
        OK(throng_vrm_crowd_get_batches(crowd, SIZED(vrm), 1, &count));
        CHECK(count == 1);
        return hash(vrm.palettes, vrm.count * vrm.palette_len * sizeof *vrm.palettes);
    }
    OK(throng_live2d_crowd_get_batches(crowd, SIZED(live2d), 1, &count));
    CHECK(count == 1);
    return hash(live2d.vertices, live2d.count * live2d.vertex_count * sizeof *live2d.vertices);
}

void *read_file(const char *path, size_t *count) {
    FILE *file = fopen(path, "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0);
    void *bytes = malloc(*count = (size_t)ftell(file));
    rewind(file);
    CHECK(fread(bytes, 1, *count, file) == *count && fclose(file) == 0);
    return bytes;
}

// Each suite must destroy all that it makes.
static void run(const char *name, void (*suite)(void)) {
    size_t objects = throng_object_count();
    suite();
    CHECK(throng_object_count() == objects);
    printf("%s ... ok\n", name);
}
#define RUN(suite) run(#suite, suite)

int main(int argc, char **argv) {
    CHECK((called = fopen("called.txt", "w")));
    CHECK(throng_version() == THRONG_VERSION && !*throng_last_error() &&
          throng_object_count() == 0);
    note_call("throng_version");
    note_call("throng_last_error");
    note_call("throng_object_count");
    OK(throng_model_open("avatar.vrm", NULL, &vrm_model));
    OK(throng_model_open("cubism3", NULL, &live2d_model));
    OK(throng_clip_open("walk.vrma", (ThrongModel){0}, NULL, &walk));

    // Two suites take too long under valgrind.
    bool runs_all = argc < 2 || strcmp(argv[1], "--for-valgrind") != 0;
    // This goes first, since it shows that nothing has started a thread.
    if (runs_all) RUN(test_threads);
    RUN(test_busy_crowds);
    RUN(test_handles);
    RUN(test_structs);
    RUN(test_loading);
    RUN(test_contents);
    RUN(test_crowds);
    RUN(test_vrm);
    RUN(test_live2d);
    RUN(test_constants);
#ifdef __SANITIZE_ADDRESS__
    RUN(test_allocations);
#endif
    RUN(test_sweep);
    if (runs_all) RUN(test_drawing);

    OK(throng_clip_destroy(walk));
    OK(throng_model_destroy(live2d_model));
    OK(throng_model_destroy(vrm_model));
    CHECK(throng_object_count() == 0);
    return fclose(called);
}
