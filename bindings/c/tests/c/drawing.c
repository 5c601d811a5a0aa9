// The renderer on the host's handles, and the headless one. Both must draw the same picture.
#include "host.h"

// A VRM avatar on the left, a Live2D one at the top right, and that again as a card below it.
typedef struct {
    Solo body, flat;
    ThrongCard card;
    ThrongContent contents[3];
    ThrongView views[3];
} Scene;

static void set_up(Scene *scene) {
    static const size_t POSITIONS[] = {0, 1, 2};
    static const ThrongLight RED = {THRONG_LIGHT_KIND_DIRECTIONAL, {0, 0, 1}, {1, 0, 0}, 0};
    scene->body = solo(vrm_model);
    scene->flat = solo(live2d_model);
    scene->card =
        (ThrongCard){scene->flat.avatar, {0.5f, 0, 0, 0, 0, 0.5f, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    scene->contents[0] = (ThrongContent){.crowd = scene->body.crowd};
    scene->contents[1] = (ThrongContent){.crowd = scene->flat.crowd};
    scene->contents[2] = (ThrongContent){scene->flat.crowd, &scene->card, 1, true};
    for (uint32_t n = 0; n < 3; n++) {
        ThrongView *view = &scene->views[n];
        OK(throng_view_init(SIZED(*view)));
        view->x = n ? SIDE / 2 : 0;
        view->y = n == 2 ? SIDE / 2 : 0;
        view->width = SIDE / 2;
        view->height = n ? SIDE / 2 : SIDE;
        view->only = &POSITIONS[n];
        view->only_count = 1;
        OK(throng_camera_flat((ThrongVec2){0, 0}, (ThrongVec2){1.3f, 1.3f}, &view->camera));
    }
    ThrongView *lit = &scene->views[0];
    OK(throng_camera_perspective((ThrongVec3){0, 0.8f, 4}, (ThrongVec3){0, 0.8f, 0}, 0.5f, 0.5f,
                                 0.1f, 20, &lit->camera));
    lit->lights = &RED;
    lit->light_count = 1;
    lit->sky = lit->ground = (ThrongRgb){0, 0, 0};
}

// The sum of one channel over a view.
static int total(const uint8_t *pixels, const ThrongView *view, int channel) {
    int sum = 0;
    for (uint32_t y = view->y; y < view->y + view->height; y++) {
        for (uint32_t x = view->x; x < view->x + view->width; x++)
            sum += pixels[4 * (y * SIDE + x) + channel];
    }
    return sum / 255;
}

static PFN_vkVoidFunction find_nothing(VkInstance instance, const char *name) {
    (void)instance, (void)name;
    return NULL;
}

static ThrongRenderer create_renderer(Host *host) {
    ThrongRendererOptions options;
    ThrongRenderer renderer;
    OK(throng_renderer_options_init(SIZED(options)));
    options.features = 4;
    FAILS(INVALID_ARGUMENT,
          throng_renderer_create(vkGetInstanceProcAddr, host->instance, host->adapter, host->device,
                                 &options, &renderer));
    options.features = host->features;
    FAILS(UNSUPPORTED, throng_renderer_create(find_nothing, host->instance, host->adapter,
                                              host->device, &options, &renderer));
    FAILS(INVALID_HANDLE, throng_renderer_create(vkGetInstanceProcAddr, host->instance,
                                                 host->adapter, NULL, &options, &renderer));
    OK(throng_renderer_create(vkGetInstanceProcAddr, host->instance, host->adapter, host->device,
                              &options, &renderer));
    return renderer;
}

static ThrongTarget add_target(ThrongRenderer renderer) {
    ThrongTargetOptions options;
    ThrongTarget target, again;
    OK(throng_target_options_init(SIZED(options)));
    options.color_format = 123456;
    FAILS(INVALID_ARGUMENT, throng_renderer_add_target(renderer, &options, &target));
    options.color_format = HOST_COLOR;
    options.depth_format = HOST_DEPTH;
    OK(throng_renderer_add_target(renderer, &options, &target));
    OK(throng_renderer_add_target(renderer, &options, &again));
    CHECK(target.id == again.id);
    return target;
}

static void bad_frames_are_refused(ThrongRenderer renderer, VkCommandBuffer commands,
                                   const Scene *good) {
#define REFUSED(status, change)                                                                    \
    do {                                                                                           \
        Scene it = *good;                                                                          \
        change;                                                                                    \
        FAILS(status, throng_renderer_prepare(renderer, commands, it.contents, 3, it.views, 3));   \
    } while (0)
    REFUSED(INVALID_HANDLE, it.views[1].target.id++);
    REFUSED(INVALID_HANDLE, it.contents[1].crowd.id = 0);
    REFUSED(INVALID_HANDLE, it.contents[2].cards = &it.card; it.card.avatar.bits[0]++);
    REFUSED(INVALID_HANDLE, it.views[0].first_person = it.body.avatar;
            it.views[0].first_person.bits[0]++);
    REFUSED(WRONG_FAMILY, it.contents[0].as_cards = true);
    REFUSED(INVALID_ARGUMENT, it.contents[2].cards = NULL);
    REFUSED(INVALID_ARGUMENT, it.views[2].size -= 8);
    REFUSED(INVALID_ARGUMENT, it.views[1].light_count = 1);
    REFUSED(INVALID_ARGUMENT, it.views[0].debug = THRONG_DEBUG_VIEW_UV + 1);
    REFUSED(INVALID_ARGUMENT, it.views[0].fog.kind = THRONG_FOG_KIND_EXPONENTIAL_SQUARED + 1);
    REFUSED(INVALID_ARGUMENT, it.views[0].camera.view[0] = NAN);
    FAILS(INVALID_HANDLE,
          throng_renderer_prepare(renderer, NULL, good->contents, 3, good->views, 3));
    FAILS(INVALID_ARGUMENT, throng_renderer_draw(renderer, commands, 0, THRONG_PHASE_OPAQUE));
}

// An avatar whose model has lost its handle. A clip for that model lives on.
static Solo orphan(const char *path, const char *clip_path, ThrongClip *clip) {
    ThrongModel model;
    OK(throng_model_open(path, NULL, &model));
    OK(throng_clip_open(clip_path, model, NULL, clip));
    Solo it = solo(model);
    OK(throng_model_destroy(model));
    return it;
}

static uint64_t hosted_bytes(ThrongRenderer renderer) {
    ThrongRenderStats stats;
    OK(throng_renderer_trim(renderer));
    OK(throng_renderer_get_stats(renderer, SIZED(stats)));
    return stats.allocated_bytes;
}

static void hosted_frame(Host *host, ThrongRenderer renderer, ThrongContent content,
                         ThrongView view) {
    static uint8_t pixels[PICTURE_BYTES];
    host_begin_frame(host);
    OK(throng_renderer_prepare(renderer, host->commands, &content, 1, &view, 1));
    host_begin_pass(host);
    host_finish(host, pixels);
}

static void a_renderer_lets_go_of_destroyed_models(Host *host, ThrongRenderer renderer,
                                                   ThrongView view) {
    uint64_t before = hosted_bytes(renderer);
    ThrongClip clip;
    Solo it = orphan("avatar.vrm", "walk.vrma", &clip);
    hosted_frame(host, renderer, (ThrongContent){.crowd = it.crowd}, view);
    CHECK(hosted_bytes(renderer) > before);
    OK(throng_crowd_despawn(IT));
    CHECK(hosted_bytes(renderer) == before);

    // A host that never trims gets the memory back in later frames.
    ThrongModel model;
    ThrongRenderStats loaded, later;
    OK(throng_model_open("avatar.vrm", NULL, &model));
    OK(throng_renderer_load(renderer, model));
    for (int n = 0; n < 8; n++) {
        hosted_frame(host, renderer, (ThrongContent){.crowd = it.crowd}, view);
        OK(throng_renderer_get_stats(renderer, n < 4 ? &loaded : &later, sizeof later));
        if (n == 3) OK(throng_model_destroy(model));
    }
    CHECK(later.allocated_bytes < loaded.allocated_bytes && hosted_bytes(renderer) == before);
    OK(throng_crowd_destroy(it.crowd));
    OK(throng_clip_destroy(clip));
}

static uint64_t headless_bytes(ThrongHeadless headless) {
    ThrongRenderStats stats;
    OK(throng_headless_trim(headless));
    OK(throng_headless_get_stats(headless, SIZED(stats)));
    return stats.allocated_bytes;
}

static void so_does_a_headless_one(ThrongHeadless headless, ThrongView view) {
    uint64_t before = headless_bytes(headless);
    ThrongClip clip;
    Solo it = orphan("cubism3", "cubism3/Wave.motion3.json", &clip);
    OK(throng_headless_draw(headless, (ThrongRgba){0}, &(ThrongContent){.crowd = it.crowd}, 1,
                            &view, 1));
    CHECK(headless_bytes(headless) > before);
    OK(throng_crowd_destroy(it.crowd));
    CHECK(headless_bytes(headless) == before);
    OK(throng_clip_destroy(clip));
}

static ThrongRenderer draw_in_a_host(Scene scene, uint8_t *pixels) {
    Host host = host_create();
    ThrongRenderer renderer = create_renderer(&host);
    scene.views[0].target = scene.views[1].target = scene.views[2].target = add_target(renderer);
    bool ready;
    OK(throng_renderer_load(renderer, vrm_model));
    OK(throng_renderer_is_ready(renderer, vrm_model, &ready));
    CHECK(!ready);

    host_begin_frame(&host);
    bad_frames_are_refused(renderer, host.commands, &scene);
    OK(throng_renderer_prepare(renderer, host.commands, scene.contents, 3, scene.views, 3));
    host_begin_pass(&host);
    FAILS(INVALID_ARGUMENT, throng_renderer_draw(renderer, host.commands, 3, THRONG_PHASE_OPAQUE));
    FAILS(INVALID_ARGUMENT,
          throng_renderer_draw(renderer, host.commands, 0, THRONG_PHASE_TRANSPARENT + 1));
    for (size_t n = 0; n < 6; n++) OK(throng_renderer_draw(renderer, host.commands, n / 2, n % 2));
    host_finish(&host, pixels);

    ThrongRenderStats full, trimmed;
    OK(throng_renderer_is_ready(renderer, vrm_model, &ready));
    OK(throng_renderer_get_stats(renderer, SIZED(full)));
    CHECK(ready && full.avatars == 3 && full.draw_calls >= 3 && full.uploaded_bytes > 0);
    OK(throng_renderer_unload(renderer, vrm_model));
    FAILS(INVALID_ARGUMENT, throng_renderer_draw(renderer, host.commands, 0, THRONG_PHASE_OPAQUE));
    OK(throng_renderer_trim(renderer));
    OK(throng_renderer_is_ready(renderer, vrm_model, &ready));
    OK(throng_renderer_get_stats(renderer, SIZED(trimmed)));
    CHECK(!ready && trimmed.allocated_bytes < full.allocated_bytes);
    a_renderer_lets_go_of_destroyed_models(&host, renderer, scene.views[0]);
    OK(throng_renderer_destroy(renderer));
    FAILS(INVALID_HANDLE, throng_renderer_draw(renderer, host.commands, 0, THRONG_PHASE_OPAQUE));
    host_destroy(&host);
    return renderer;
}

// Its depth is reversed, and its views are those of a program with a shorter ThrongView.
static ThrongHeadless draw_headless(Scene scene, uint8_t *pixels) {
    ThrongHeadlessOptions options;
    ThrongHeadless headless;
    OK(throng_headless_options_init(SIZED(options)));
    options.pixels = THRONG_PIXELS_DEPTH + 1;
    FAILS(INVALID_ARGUMENT, throng_headless_create(SIDE, SIDE, &options, &headless));
    options.pixels = THRONG_PIXELS_SRGB;
    FAILS(UNSUPPORTED, throng_headless_create(SIDE, 0, &options, &headless));
    FAILS(UNSUPPORTED, throng_headless_create(UINT32_MAX, UINT32_MAX, &options, &headless));
    options.validate = options.reverse_z = true;
    OK(throng_headless_create(SIDE, SIDE, &options, &headless));
    FAILS(INVALID_ARGUMENT, throng_headless_read_pixels(headless, false, pixels, PICTURE_BYTES));

    size_t size = offsetof(ThrongView, fog);
    char *older = malloc(3 * size);
    for (size_t n = 0; n < 3; n++) {
        OK(throng_camera_reverse_z(&scene.views[n].camera, &scene.views[n].camera));
        scene.views[n].size = size;
        memcpy(older + n * size, &scene.views[n], size);
    }
    OK(throng_headless_draw(headless, (ThrongRgba){0, 0, 0, 0}, scene.contents, 3, (void *)older,
                            3));
    free(older);
    FAILS(INVALID_ARGUMENT,
          throng_headless_read_pixels(headless, false, pixels, PICTURE_BYTES - 1));
    OK(throng_headless_read_pixels(headless, false, pixels, PICTURE_BYTES));

    ThrongRenderStats full, trimmed, unloaded;
    OK(throng_headless_get_stats(headless, SIZED(full)));
    OK(throng_headless_trim(headless));
    OK(throng_headless_get_stats(headless, SIZED(trimmed)));
    OK(throng_headless_unload(headless, live2d_model));
    OK(throng_headless_trim(headless));
    OK(throng_headless_get_stats(headless, SIZED(unloaded)));
    CHECK(full.allocated_bytes > trimmed.allocated_bytes &&
          trimmed.allocated_bytes > unloaded.allocated_bytes);
    so_does_a_headless_one(headless, scene.views[0]);
    OK(throng_headless_destroy(headless));
    return headless;
}

void test_drawing(void) {
    static uint8_t hosted[PICTURE_BYTES], headless[PICTURE_BYTES];
    enum { RED, GREEN, BLUE, ALPHA };
    Scene scene;
    set_up(&scene);
    ThrongRenderer destroyed = draw_in_a_host(scene, hosted);
    CHECK(total(hosted, &scene.views[0], RED) > 200 && total(hosted, &scene.views[0], GREEN) < 60);
    int whole = total(hosted, &scene.views[1], ALPHA), card = total(hosted, &scene.views[2], ALPHA);
    CHECK(whole > 300 && abs(4 * card - whole) < whole / 10);

    sweep_stale_renderers(destroyed, draw_headless(scene, headless));
    int differing = 0;
    for (int n = 0; n < PICTURE_BYTES; n++) differing += abs(hosted[n] - headless[n]) > 2;
    CHECK(differing < 40);
    OK(throng_crowd_destroy(scene.body.crowd));
    OK(throng_crowd_destroy(scene.flat.crowd));
}
