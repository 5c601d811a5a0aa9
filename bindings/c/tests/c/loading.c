// Paths, bytes and the host's reader; limits, roots and warnings.
#include "check.h"

#include <dirent.h>
#include <sys/stat.h>

// A reader of one folder, which can be told to misbehave.
typedef struct {
    const char *folder;
    int opened, closed;
    int64_t forced_count;
    char name[256];
} Shelf;

static const char *on(Shelf *shelf, const char *path) {
    CHECK(path[0] != '/' && !strstr(path, "./") && !strstr(path, "..") && !strpbrk(path, "\\:"));
    snprintf(shelf->name, sizeof shelf->name, "%s/%s", shelf->folder, path);
    return shelf->name;
}

static ThrongStatus shelf_open(void *shelf, const char *path, void **file) {
    struct stat status;
    if (stat(on(shelf, path), &status) != 0 || !S_ISREG(status.st_mode))
        return THRONG_STATUS_NOT_FOUND;
    *file = fopen(on(shelf, path), "rb");
    ((Shelf *)shelf)->opened++;
    return THRONG_STATUS_OK;
}

static int64_t shelf_read(void *shelf, void *file, void *buffer, size_t capacity) {
    int64_t forced = ((Shelf *)shelf)->forced_count;
    return forced ? forced : (int64_t)fread(buffer, 1, capacity < 1000 ? capacity : 1000, file);
}

static void shelf_close(void *shelf, void *file) {
    ((Shelf *)shelf)->closed++;
    fclose(file);
}

static int64_t shelf_size(void *shelf, const char *path) {
    struct stat status;
    return stat(on(shelf, path), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

static const char *shelf_list(void *context, const char *folder, size_t index) {
    Shelf *shelf = context;
    DIR *listing = opendir(on(shelf, folder));
    struct dirent *entry = NULL;
    while (listing && (entry = readdir(listing)) && (entry->d_name[0] == '.' || index--)) {
    }
    if (entry) strcat(strcpy(shelf->name, entry->d_name), entry->d_type == DT_DIR ? "/" : "");
    if (listing) closedir(listing);
    return entry ? shelf->name : NULL;
}

static void through_a_reader(void) {
    Shelf shelf = {.folder = "cubism3"};
    ThrongReader reader;
    ThrongLoadOptions options;
    ThrongModel model;
    OK(throng_reader_init(SIZED(reader)));
    OK(throng_load_options_init(SIZED(options)));
    options.reader = &reader;
    options.family = THRONG_FAMILY_LIVE2D;
    FAILS(INVALID_ARGUMENT, throng_model_open("model.json", &options, &model));
    reader.context = &shelf;
    reader.open = shelf_open;
    reader.read = shelf_read;
    reader.close = shelf_close;
    OK(throng_model_open("model.json", &options, &model));
    CHECK(count_of(model, THRONG_LIST_CLIPS) == 2 && shelf.opened > 5);
    OK(throng_model_destroy(model));

    FAILS(IO, throng_model_open("MODEL.json", &options, &model));
    reader.list = shelf_list;
    OK(throng_model_open("", &options, &model));
    ThrongClip clip;
    OK(throng_clip_open("Wave.motion3.json", model, &options, &clip));
    OK(throng_clip_destroy(clip));
    OK(throng_model_destroy(model));

    shelf.folder = ".";
    options.family = THRONG_FAMILY_VRM;
    OK(throng_model_open("avatar.vrm", &options, &model));
    OK(throng_clip_open("walk.vrma", model, &options, &clip));
    OK(throng_clip_destroy(clip));
    OK(throng_model_destroy(model));

    ThrongAudio audio;
    const int64_t lies[] = {-1, INT64_MAX};
    for (size_t n = 0; n < LENGTH(lies); n++) {
        shelf.forced_count = lies[n];
        FAILS(IO, throng_model_open("avatar.vrm", &options, &model));
        FAILS(IO, throng_audio_open("voice.wav", &options, &audio));
        SAYS("voice.wav");
    }
    shelf.forced_count = 0;

    ThrongLimits limits;
    OK(throng_limits_init(SIZED(limits)));
    limits.file_bytes = 100;
    options.limits = &limits;
    FAILS(OVER_LIMIT, throng_audio_open("voice.wav", &options, &audio));
    // With its size known it is refused unread, so no read can fail.
    shelf.forced_count = -1;
    reader.file_size = shelf_size;
    FAILS(OVER_LIMIT, throng_audio_open("voice.wav", &options, &audio));
    CHECK(shelf.closed == shelf.opened);
}

static void a_reader_gets_only_plain_paths(void) {
    Shelf shelf = {.folder = "."};
    ThrongReader reader = {sizeof reader, &shelf,     shelf_open, shelf_read,
                           shelf_close,   shelf_size, shelf_list};
    ThrongLoadOptions options = {sizeof options, .reader = &reader, .family = THRONG_FAMILY_VRM};
    ThrongModel model;
    ThrongAudio audio;
    ThrongClip clip;
    uint32_t index;
    const char *outside[] = {"../x", "a/../../x", "..\\x", ".. /x", "/x", "\\x", "C:x", "a/../C:x"};
    for (size_t n = 0; n < LENGTH(outside); n++) {
        const char *path = outside[n];
        FAILS(BAD_FILE, throng_audio_open(path, &options, &audio));
        FAILS(BAD_FILE, throng_clip_open(path, live2d_model, &options, &clip));
        FAILS(BAD_FILE, throng_clip_open(path, vrm_model, &options, &clip));
        FAILS(BAD_FILE, throng_model_open(path, &options, &model));
        FAILS(BAD_FILE, throng_live2d_model_open_expression(live2d_model, path, &options, &index));
        SAYS("leads outside");
    }
    OK(throng_audio_open("./cubism3/../VOICE.wav", &options, &audio));
    OK(throng_clip_open("Cubism3\\wave.motion3.json", live2d_model, &options, &clip));
    OK(throng_audio_destroy(audio));
    OK(throng_clip_destroy(clip));
}

static ThrongStatus load_clip(const char *path, bool as_bytes, const ThrongLoadOptions *options) {
    ThrongClip clip;
    ThrongClipInfo info;
    size_t count;
    void *bytes = read_file(path, &count);
    ThrongStatus status =
        as_bytes ? throng_clip_from_bytes("../upload", bytes, count, vrm_model, options, &clip)
                 : throng_clip_open(path, vrm_model, options, &clip);
    free(bytes);
    if (status != THRONG_STATUS_OK) return status;
    OK(throng_clip_get_info(clip, SIZED(info)));
    CHECK(*info.name == '0' + (int)options->clip_index);
    return throng_clip_destroy(clip);
}

static void a_pack_of_clips_loads_alike_in_every_way(void) {
    ThrongLimits limits;
    ThrongLoadOptions options = {sizeof options, .limits = &limits};
    OK(throng_limits_init(SIZED(limits)));
    for (int way = 0; way < 8; way++) {
        options.clip_index = way / 4 * 7;
        CHECK(load_clip(way & 2 ? "pack.zip" : "pack.vrma", way & 1, &options) == THRONG_STATUS_OK);
    }
    FAILS(BAD_FILE, load_clip("voice.wav", true, &options));
    SAYS("../upload");

    // A budget that is just enough for the first animation.
    options.clip_index = 0;
    limits.decoded_bytes = 256;
    while (load_clip("pack.vrma", true, &options) == THRONG_STATUS_OVER_LIMIT)
        limits.decoded_bytes += limits.decoded_bytes / 4;
    CHECK(load_clip("pack.vrma", false, &options) == THRONG_STATUS_OK);
    options.clip_index = 7;
    FAILS(OVER_LIMIT, load_clip("pack.vrma", false, &options));
}

static void strict_holds_for_what_is_added_to_a_model(void) {
    const char motion[] = "{\"Meta\": {\"Duration\": 1}, \"Curves\": [{\"Id\": \"A\"}]}",
               face[] = "{\"FadeInTime\": \"slow\", \"Parameters\": []}";
    ThrongLoadOptions strict = {sizeof strict, .strict = true};
    ThrongModel model;
    ThrongClip clip;
    uint32_t index;
    const char *warnings;
    OK(throng_model_open("cubism3", NULL, &model));
    uint32_t listed = count_of(model, THRONG_LIST_EXPRESSIONS);
    FAILS(BAD_FILE, throng_clip_from_bytes("nod", motion, strlen(motion), model, &strict, &clip));
    SAYS("nod: Curves[0]");
    FAILS(BAD_FILE, throng_live2d_model_expression_from_bytes(model, "grin", face, strlen(face),
                                                              &strict, &index));
    OK(throng_clip_from_bytes("nod", motion, strlen(motion), model, NULL, &clip));
    OK(throng_live2d_model_expression_from_bytes(model, "grin", face, strlen(face), NULL, &index));
    OK(throng_live2d_model_get_expression_warnings(model, index, &warnings));
    CHECK(index == listed && strstr(warnings, "grin"));
    OK(throng_live2d_model_open_expression(model, "cubism3/shy.exp3.json", &strict, &index));
    OK(throng_clip_destroy(clip));
    OK(throng_model_destroy(model));
}

static void from_bytes(void) {
    const char *paths[] = {"avatar.vrm", "live2d.zip"},
               *clips[] = {"walk.vrma", "cubism3/Wave.motion3.json"};
    for (uint32_t n = 0; n < LENGTH(paths); n++) {
        size_t count;
        ThrongModel model;
        ThrongModelInfo info;
        void *bytes = read_file(paths[n], &count);
        FAILS(BAD_FILE, throng_model_from_bytes("upload", bytes, 40, NULL, &model));
        SAYS("upload");
        OK(throng_model_from_bytes("upload", bytes, count, NULL, &model));
        free(bytes);
        OK(throng_model_get_info(model, SIZED(info)));
        CHECK(info.family == THRONG_FAMILY_VRM + n && !*info.warnings && info.triangles > 10);

        ThrongClip clip;
        ThrongClipInfo about;
        bytes = read_file(clips[n], &count);
        OK(throng_clip_from_bytes("wave", bytes, count, model, NULL, &clip));
        free(bytes);
        OK(throng_model_destroy(model));
        OK(throng_clip_get_info(clip, SIZED(about)));
        CHECK(about.family == info.family && !strcmp(about.name, n ? "wave" : "walk"));
        CHECK(about.duration > 0.5f && !about.group && about.index_in_group == THRONG_NONE);
        OK(throng_clip_destroy(clip));
    }
}

static void limits_and_roots(void) {
    ThrongLimits limits;
    ThrongLoadOptions options;
    ThrongModel model;
    ThrongModelInfo info;
    ThrongClip clip;
    OK(throng_limits_init(SIZED(limits)));
    OK(throng_load_options_init(SIZED(options)));
    OK(throng_model_get_info(vrm_model, SIZED(info)));
    FAILS(IO, throng_model_open("absent.vrm", NULL, &model));
    SAYS("absent.vrm");
    options.limits = &limits;
    limits.triangles = info.triangles - 1;
    FAILS(OVER_LIMIT, throng_model_open("avatar.vrm", &options, &model));
    options.clip_index = 1;
    FAILS(NOT_FOUND, throng_clip_open("walk.vrma", vrm_model, &options, &clip));

    size_t count;
    void *bytes = read_file("walk.vrma", &count);
    FAILS(NOT_FOUND, throng_clip_from_bytes("walk", bytes, count, vrm_model, &options, &clip));
    free(bytes);

    options.root = "cubism2";
    FAILS(OUTSIDE_ROOT, throng_model_open("cubism3", &options, &model));
    FAILS(OUTSIDE_ROOT,
          throng_clip_open("cubism3/Wave.motion3.json", live2d_model, &options, &clip));
    OK(throng_model_open("cubism2", &options, &model));
    FAILS(OUTSIDE_ROOT, throng_clip_open("cubism3/Wave.motion3.json", model, NULL, &clip));
    OK(throng_model_destroy(model));
    options.unconfined = true;
    OK(throng_model_open("cubism3", &options, &model));
    OK(throng_model_destroy(model));
}

static void warnings_and_unlisted_files(void) {
    ThrongLoadOptions options;
    ThrongModel model;
    ThrongModelInfo info;
    OK(throng_load_options_init(SIZED(options)));
    CHECK(rename("cubism2/Wave.mtn", "cubism2/Spare.mtn") == 0);
    OK(throng_model_open("cubism2", &options, &model));
    OK(throng_model_get_info(model, SIZED(info)));
    CHECK(strstr(info.warnings, "Wave.mtn") && count_of(model, THRONG_LIST_CLIPS) == 1);

    const char *spare;
    ThrongClip clip;
    OK(throng_model_get_name(model, THRONG_LIST_UNLISTED_CLIPS, 0, &spare));
    OK(throng_clip_open(spare, model, NULL, &clip));
    OK(throng_clip_destroy(clip));
    OK(throng_model_destroy(model));

    ThrongLive2dParameter cheek;
    options.load_unlisted = true;
    options.mouth_parameters = "PARAM_BREATH\nPARAM_CHEEK";
    OK(throng_model_open("cubism2", &options, &model));
    OK(throng_live2d_model_find_clip(model, "unlisted", 0, &clip));
    OK(throng_live2d_model_get_parameter(model, find(model, THRONG_LIST_PARAMETERS, "PARAM_CHEEK"),
                                         SIZED(cheek)));
    CHECK(cheek.speaks && !cheek.blinks);
    OK(throng_model_destroy(model));

    options.strict = true;
    FAILS(BAD_FILE, throng_model_open("cubism2", &options, &model));
    CHECK(rename("cubism2/Spare.mtn", "cubism2/Wave.mtn") == 0);
}

static void recordings(void) {
    size_t count;
    void *bytes = read_file("voice.wav", &count);
    const float samples[] = {0, 0, 1, 1, 0, 0, 1, 1};
    ThrongAudio audio[3];
    OK(throng_audio_open("voice.wav", NULL, &audio[0]));
    OK(throng_audio_from_bytes("voice", bytes, count, NULL, &audio[1]));
    OK(throng_audio_from_samples(samples, LENGTH(samples), 2, 20, &audio[2]));
    free(bytes);
    for (size_t n = 0; n < LENGTH(audio); n++) {
        double seconds;
        OK(throng_audio_get_duration(audio[n], &seconds));
        NEAR(seconds, 0.2);
        OK(throng_audio_destroy(audio[n]));
    }
}

void test_loading(void) {
    through_a_reader();
    a_reader_gets_only_plain_paths();
    a_pack_of_clips_loads_alike_in_every_way();
    strict_holds_for_what_is_added_to_a_model();
    from_bytes();
    limits_and_roots();
    warnings_and_unlisted_files();
    recordings();
}
