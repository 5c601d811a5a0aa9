// Animates a crowd of one VRM or Live2D model for a second, and draws it into a picture.
//
//     cc crowd.c $(pkg-config --cflags --libs throng) -o crowd
//     ./crowd out.ppm hero.vrm walk.vrma
//     ./crowd out.ppm hiyori.zip

#include <stdio.h>
#include <stdlib.h>
#include <throng.h>

enum { COLUMNS = 10, ROWS = 4, WIDTH = 960, HEIGHT = 540 };

static void check(ThrongStatus status) {
    if (status != THRONG_STATUS_OK) {
        fprintf(stderr, "%s\n", throng_last_error());
        exit(EXIT_FAILURE);
    }
}

// VRM avatars stand in the world, in metres.
static ThrongAvatar spawn_vrm(ThrongCrowd crowd, ThrongModel model, float x, float row) {
    ThrongTransform placement = {{0.9f * x, 0, -1.6f * row}, {0, 0, 0, 1}, {1, 1, 1}};
    ThrongAvatar avatar;
    check(throng_vrm_crowd_spawn(crowd, model, &placement, &avatar));
    return avatar;
}

// Live2D avatars stand in a plane. Each gets a cell of it.
static ThrongAvatar spawn_live2d(ThrongCrowd crowd, ThrongModel model, float x, float row) {
    ThrongBox2 cell = {{x - 0.7f, 1.3f * row}, {x + 0.7f, 1.3f * row + 1.4f}};
    ThrongLive2dModelInfo info;
    ThrongLive2dPlacement placement;
    ThrongAvatar avatar;
    check(throng_live2d_model_get_info(model, &info, sizeof info));
    check(throng_live2d_placement_fitting(info.canvas, cell, &placement));
    placement.depth = -row;
    check(throng_live2d_crowd_spawn(crowd, model, &placement, &avatar));
    return avatar;
}

static void animate(ThrongCrowd crowd, ThrongModel model, ThrongClip clip, bool is_vrm) {
    ThrongPlayOptions play;
    check(throng_play_options_init(&play, sizeof play));
    play.looping = true;

    // One avatar joins in each frame, so that no two are in step.
    for (int frame = 0; frame < 60; frame++) {
        if (frame < COLUMNS * ROWS) {
            float row = (float)(frame / COLUMNS);
            float x = (float)(frame % COLUMNS) - 4.75f + 0.5f * (float)(frame / COLUMNS % 2);
            ThrongAvatar avatar = (is_vrm ? spawn_vrm : spawn_live2d)(crowd, model, x, row);
            check(throng_avatar_set_seed(crowd, avatar, (uint64_t)frame));
            check(throng_avatar_play(crowd, avatar, clip, &play, NULL));
        }
        check(throng_crowd_update(crowd, 1.0f / 30));
    }
}

static void draw(ThrongCrowd crowd, bool is_vrm, uint8_t *pixels) {
    const ThrongLight sun = {
        THRONG_LIGHT_KIND_DIRECTIONAL, {0.5f, 0.6f, 0.7f}, {0.8f, 0.8f, 0.8f}, 0};
    const ThrongRgb ambient = {0.2f, 0.2f, 0.2f};
    const ThrongRgba background = {0.55f, 0.7f, 0.85f, 1};
    const ThrongContent content = {crowd, NULL, 0, false};

    ThrongView view;
    check(throng_view_init(&view, sizeof view));
    view.width = WIDTH;
    view.height = HEIGHT;
    view.lights = &sun;
    view.light_count = 1;
    view.sky = view.ground = ambient;
    if (is_vrm) {
        const ThrongVec3 eye = {0, 4.5f, 8.5f}, target = {0, 0.6f, -2};
        check(throng_camera_perspective(eye, target, 0.58f, (float)WIDTH / HEIGHT, 0.1f, 100,
                                        &view.camera));
    } else {
        const ThrongVec2 center = {0, 2.65f}, extent = {11, 11.0f * HEIGHT / WIDTH};
        check(throng_camera_flat(center, extent, &view.camera));
    }

    ThrongHeadlessOptions options;
    ThrongHeadless headless;
    check(throng_headless_options_init(&options, sizeof options));
    options.pixels = is_vrm ? THRONG_PIXELS_SRGB : THRONG_PIXELS_UNORM;
    options.samples = 4;
    check(throng_headless_create(WIDTH, HEIGHT, &options, &headless));
    check(throng_headless_draw(headless, background, &content, 1, &view, 1));
    check(throng_headless_read_pixels(headless, true, pixels, 4 * WIDTH * HEIGHT));

    ThrongRenderStats stats;
    check(throng_headless_get_stats(headless, &stats, sizeof stats));
    printf("drew %zu avatars in %zu calls\n", stats.avatars, stats.draw_calls);
    check(throng_headless_destroy(headless));
}

static bool save(const char *path, const uint8_t *pixels) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) fwrite(pixels + 4 * pixel, 1, 3, file);
    bool is_whole = !ferror(file);
    return fclose(file) == 0 && is_whole;
}

int main(int argc, char **argv) {
    static uint8_t pixels[4 * WIDTH * HEIGHT];
    if (argc != 3 && argc != 4) {
        fprintf(stderr, "usage: %s OUT.ppm MODEL [CLIP]\n", argv[0]);
        return EXIT_FAILURE;
    }

    ThrongModel model;
    ThrongModelInfo info;
    check(throng_model_open(argv[2], NULL, &model));
    check(throng_model_get_info(model, &info, sizeof info));
    fputs(info.warnings, stderr);

    bool is_vrm = info.family == THRONG_FAMILY_VRM, has_clip_file = argc == 4;
    ThrongClip clip;
    check(has_clip_file ? throng_clip_open(argv[3], model, NULL, &clip)
                        : throng_model_get_clip(model, 0, &clip));

    ThrongCrowd crowd;
    check(throng_crowd_create(info.family, NULL, &crowd));
    animate(crowd, model, clip, is_vrm);
    draw(crowd, is_vrm, pixels);

    check(throng_crowd_destroy(crowd));
    if (has_clip_file) check(throng_clip_destroy(clip));
    check(throng_model_destroy(model));
    if (save(argv[1], pixels)) return EXIT_SUCCESS;
    perror(argv[1]);
    return EXIT_FAILURE;
}
