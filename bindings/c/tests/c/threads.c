// The host's job system, control callbacks, and calls from several threads.
#include "check.h"

#include <dirent.h>
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>

enum { AVATARS = 100, FRAMES = 5, MOST_TASKS = 4 };

static int thread_count(void) {
    DIR *threads = opendir("/proc/self/task");
    int count = 0;
    for (struct dirent *entry; (entry = readdir(threads));) count += entry->d_name[0] != '.';
    closedir(threads);
    return count;
}

static void on_threads(size_t count, void *(*body)(void *), void *argument) {
    pthread_t threads[MOST_TASKS + 1];
    for (size_t n = 0; n < count; n++)
        CHECK(pthread_create(&threads[n], NULL, body, argument) == 0);
    for (size_t n = 0; n < count; n++) CHECK(pthread_join(threads[n], NULL) == 0);
}

typedef struct {
    void (*run)(void *);
    void *tasks;
    // How many more calls it makes than it was asked to.
    int surplus;
    size_t most_seen;
} Pool;

static float a_third(void) {
    volatile float one = 1, third = one / 3;
    return third;
}

// The host's threads have a floating-point mode of their own, and keep it.
static void *run_one(void *pool) {
    fesetround(FE_DOWNWARD);
    float before = a_third();
    ((Pool *)pool)->run(((Pool *)pool)->tasks);
    CHECK(a_third() == before);
    return NULL;
}

static void thread_each(void *context, void (*run)(void *), void *tasks, size_t count) {
    Pool *pool = context;
    CHECK(count >= 1 && count <= MOST_TASKS);
    *pool = (Pool){run, tasks, pool->surplus, count > pool->most_seen ? count : pool->most_seen};
    on_threads(count + pool->surplus, run_one, pool);
}

typedef struct {
    ThrongClip clip;
    atomic_int visits[AVATARS];
} Script;

// The avatars start in different frames.
static void direct(void *context, ThrongCrowd crowd, ThrongAvatar avatar, uint64_t number) {
    Script *script = context;
    if (script->visits[number]++ == (int)number % FRAMES) loop(crowd, avatar, script->clip);
}

// Without `in_callback`, it makes the same calls from a loop over handles.
static uint64_t perform(ThrongModel model, Pool *pool, bool in_callback) {
    ThrongCrowdOptions options;
    OK(throng_crowd_options_init(SIZED(options)));
    options.parallel_for = pool ? thread_each : NULL;
    options.parallel_for_context = pool;
    options.max_tasks = MOST_TASKS;
    ThrongCrowd crowd = crowd_for(model, &options);
    ThrongAvatar avatars[AVATARS];
    Script script = {.clip = clip_for(model)};
    for (int n = 0; n < AVATARS; n++) {
        avatars[n] = spawn(crowd, model, n);
        OK(throng_avatar_set_user_data(crowd, avatars[n], n));
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        if (in_callback) {
            OK(throng_crowd_update_with(crowd, DT, direct, &script));
        } else {
            for (int n = 0; n < AVATARS; n++) direct(&script, crowd, avatars[n], n);
            advance(crowd, 1);
        }
    }
    for (int n = 0; n < AVATARS; n++) CHECK(script.visits[n] == FRAMES);
    uint64_t result = fingerprint(crowd);
    OK(throng_crowd_destroy(crowd));
    return result;
}

static void all_job_systems_give_the_same_bits(void) {
    const ThrongModel models[] = {vrm_model, live2d_model};
    uint64_t expected[2];
    for (int n = 0; n < 2; n++) {
        Pool pool = {0};
        expected[n] = perform(models[n], &pool, false);
        CHECK(pool.most_seen == MOST_TASKS);
        for (pool.surplus = -1; pool.surplus <= 1; pool.surplus++)
            CHECK(perform(models[n], &pool, true) == expected[n]);
    }
    // This would fail if anything so far had started the library's threads.
    FAILS(INVALID_ARGUMENT, throng_start_threads(0));
    fesetround(FE_TOWARDZERO);
    float before = a_third();
    OK(throng_start_threads(3));
    FAILS(BUSY, throng_start_threads(3));
    CHECK(thread_count() >= 4);
    for (int n = 0; n < 4; n++) CHECK(perform(models[n / 2], NULL, n % 2) == expected[n / 2]);
    CHECK(a_third() == before);
    fesetround(FE_TONEAREST);
}

typedef struct {
    Solo own, other;
    ThrongAvatar stand_in;
    int depth;
} Intruder;

static void *intrude(void *context) {
    Intruder *it = context;
    ThrongCrowdInfo info;
    CHECK(!*throng_last_error());
    FAILS(BUSY, throng_avatar_stop(it->own.crowd, it->stand_in));
    FAILS(BUSY, throng_crowd_get_info(it->own.crowd, SIZED(info)));
    FAILS(BUSY, throng_crowd_destroy(it->own.crowd));
    // Another crowd of the same model is not held up.
    advance(it->other.crowd, 1);
    return NULL;
}

static void misbehave(void *context, ThrongCrowd crowd, ThrongAvatar avatar, uint64_t user_data) {
    Intruder *it = context;
    (void)user_data;
    if (it->depth++) {
        FAILS(BUSY, throng_avatar_stop(it->own.crowd, avatar));
        OK(throng_avatar_set_user_data(crowd, avatar, 2));
        return;
    }
    it->stand_in = avatar;
    FAILS(BUSY, throng_crowd_update(crowd, DT));
    FAILS(BUSY, throng_crowd_destroy(crowd));
    FAILS(BUSY, throng_crowd_despawn(crowd, avatar));
    FAILS(BUSY, throng_avatar_stop(crowd, it->own.avatar));
    FAILS(INVALID_HANDLE, throng_avatar_stop(it->other.crowd, avatar));
    on_threads(1, intrude, it);
    OK(throng_crowd_update_with(it->other.crowd, DT, misbehave, it));
    OK(throng_avatar_set_user_data(crowd, avatar, 1));
}

void test_busy_crowds(void) {
    Intruder it = {.own = solo(vrm_model), .other = solo(vrm_model)};
    OK(throng_crowd_update_with(it.own.crowd, DT, misbehave, &it));
    CHECK(info_of(it.own.crowd, it.own.avatar).user_data == 1);
    CHECK(info_of(it.other.crowd, it.other.avatar).user_data == 2);
    FAILS(INVALID_HANDLE, throng_avatar_stop(it.own.crowd, it.stand_in));
    OK(throng_crowd_destroy(it.own.crowd));
    OK(throng_crowd_destroy(it.other.crowd));
}

// Each thread makes, uses and destroys crowds of its own, and so reuses the others' slots.
static void *churn(void *shared) {
    for (int round = 0; round < 200; round++) {
        ThrongModel model = round % 2 ? vrm_model : live2d_model;
        Solo it = solo(model);
        loop(IT, clip_for(model));
        advance(it.crowd, 1);
        CHECK(info_of(((Solo *)shared)->crowd, ((Solo *)shared)->avatar).is_visible);
        OK(throng_crowd_destroy(it.crowd));
        FAILS(INVALID_HANDLE, throng_crowd_update(it.crowd, DT));
    }
    return NULL;
}

// All threads break the rules on one crowd, until one of them has destroyed it.
static void *brawl(void *shared) {
    Solo it = *(Solo *)shared;
    ThrongStatus status;
    for (int round = 0; round < 100000; round++) {
        status = round < 300 ? throng_crowd_update(it.crowd, DT) : throng_crowd_destroy(it.crowd);
        if (status == THRONG_STATUS_INVALID_HANDLE) break;
        CHECK(status == THRONG_STATUS_OK || status == THRONG_STATUS_BUSY);
    }
    return NULL;
}

void test_threads(void) {
    all_job_systems_give_the_same_bits();
    Solo shared = solo(vrm_model);
    on_threads(MOST_TASKS, churn, &shared);
    on_threads(MOST_TASKS, brawl, &shared);
}
