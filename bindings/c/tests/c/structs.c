// Programs that were built with older or newer structs than the library's.
#include "check.h"

static float speed_after(Solo it, const void *options) {
    ThrongPlayback playback;
    OK(throng_avatar_play(IT, walk, options, NULL));
    OK(throng_avatar_get_playback(IT, 0, SIZED(playback)));
    NEAR(playback.weight, 1);
    return playback.speed;
}

static void older_options_get_the_defaults_for_the_rest(Solo it) {
    // It ends after `speed` and `start`. On the heap, the checkers see any byte past its end.
    size_t size = offsetof(ThrongPlayOptions, weight);
    char *older = malloc(size);
    OK(throng_play_options_init((void *)older, size));
    NEAR(speed_after(it, older), 1);
    *(float *)(older + offsetof(ThrongPlayOptions, speed)) = 2;
    NEAR(speed_after(it, older), 2);
    free(older);
}

static void newer_options_work_until_a_new_member_is_set(Solo it) {
    struct {
        ThrongPlayOptions known;
        uint64_t added;
    } newer = {.added = 7};
    OK(throng_play_options_init(&newer.known, sizeof newer));
    CHECK(newer.known.size == sizeof newer && newer.added == 0);
    NEAR(speed_after(it, &newer), 1);
    newer.added = 1;
    FAILS(UNSUPPORTED, throng_avatar_play(IT, walk, &newer.known, NULL));
}

// An older library takes 0 as not set, so no other default would work there.
static void options_past_the_first_release_default_to_zero(void) {
    static const uint64_t ZEROS[128];
    uint64_t room[LENGTH(ZEROS)];
#define FIRST_SIZE(name, size)                                                                     \
    memset(room, 0xff, sizeof room);                                                               \
    CHECK(throng_##name##_init((void *)room, sizeof room) == THRONG_STATUS_OK &&                   \
          !memcmp((char *)room + size, ZEROS, sizeof room - size))
    FIRST_SIZE(limits, 88);
    FIRST_SIZE(reader, 56);
    FIRST_SIZE(load_options, 72);
    FIRST_SIZE(crowd_options, 48);
    FIRST_SIZE(play_options, 56);
    FIRST_SIZE(detail_options, 32);
    FIRST_SIZE(vrm_spring_options, 16);
    FIRST_SIZE(view, 264);
    FIRST_SIZE(renderer_options, 56);
    FIRST_SIZE(target_options, 40);
    FIRST_SIZE(headless_options, 32);
}

static void sizes_that_no_version_has_are_refused(Solo it) {
    ThrongPlayOptions options;
    OK(throng_play_options_init(SIZED(options)));
    const size_t sizes[] = {0, 1, 12, 1 << 20, SIZE_MAX};
    for (size_t n = 0; n < LENGTH(sizes); n++) {
        FAILS(INVALID_ARGUMENT, throng_play_options_init(&options, sizes[n]));
        options.size = sizes[n];
        FAILS(INVALID_ARGUMENT, throng_avatar_play(IT, walk, &options, NULL));
        SAYS("ThrongPlayOptions");
    }
}

static void answers_fit_the_size_that_is_given(Solo it) {
    ThrongModel *older = malloc(sizeof *older);
    OK(throng_avatar_get_info(IT, (void *)older, sizeof *older));
    CHECK(older->id == vrm_model.id);
    free(older);

    // A struct of 4-byte members may gain a pointer, so an older size need not be a multiple of 8.
    uint32_t words[4] = {7, 7, 7, 7};
    OK(throng_avatar_get_info(IT, (void *)words, 12));
    CHECK(words[2] == 0 && words[3] == 7);

    struct {
        ThrongAvatarInfo known;
        uint64_t added;
    } newer = {.added = 7};
    OK(throng_avatar_get_info(IT, &newer.known, sizeof newer));
    CHECK(newer.known.is_visible && newer.added == 0);
}

static void arrays_of_older_structs_keep_their_stride(Solo it) {
    ThrongModel second;
    OK(throng_model_open("specimen.vrm", NULL, &second));
    spawn(it.crowd, second, 1);
    spawn(it.crowd, second, 2);
    struct {
        ThrongModel model;
        size_t count;
    } older[3] = {0};
    size_t count;
    OK(throng_vrm_crowd_get_batches(it.crowd, NULL, sizeof *older, 0, &count));
    CHECK(count == 2);
    OK(throng_vrm_crowd_get_batches(it.crowd, (void *)older, sizeof *older, 1, &count));
    CHECK(count == 2 && older[0].count == 1 && older[1].count == 0);
    OK(throng_vrm_crowd_get_batches(it.crowd, (void *)older, sizeof *older, 3, &count));
    CHECK(older[1].model.id == second.id && older[1].count == 2 && older[2].count == 0);

    ThrongVrmBatch batches[2];
    OK(throng_vrm_crowd_get_batches(it.crowd, batches, sizeof *batches, 2, &count));
    OK(throng_crowd_set_visibilities(it.crowd, batches[1].avatars, (bool[]){false, true}, 2));
    OK(throng_vrm_crowd_get_batches(it.crowd, batches, sizeof *batches, 2, &count));
    CHECK(!batches[1].instances[0].is_shown && batches[1].instances[1].is_shown);
    OK(throng_model_destroy(second));
}

static void a_failure_writes_and_makes_nothing(Solo it) {
    uint32_t index = 77;
    FAILS(NOT_FOUND, throng_model_find(vrm_model, THRONG_LIST_NODES, "nowhere", &index));
    SAYS("nowhere");
    FAILS(INVALID_ARGUMENT, throng_model_find(vrm_model, THRONG_LIST_NODES, "\xff", &index));
    CHECK(index == 77);
    FAILS(INVALID_ARGUMENT, throng_crowd_create(THRONG_FAMILY_VRM, NULL, NULL));
    FAILS(INVALID_ARGUMENT,
          throng_crowd_set_importances(it.crowd, &it.avatar, &(float){1}, SIZE_MAX));
}

void test_structs(void) {
    Solo it = solo(vrm_model);
    older_options_get_the_defaults_for_the_rest(it);
    newer_options_work_until_a_new_member_is_set(it);
    options_past_the_first_release_default_to_zero();
    sizes_that_no_version_has_are_refused(it);
    answers_fit_the_size_that_is_given(it);
    arrays_of_older_structs_keep_their_stride(it);
    a_failure_writes_and_makes_nothing(it);
    OK(throng_crowd_destroy(it.crowd));
}
