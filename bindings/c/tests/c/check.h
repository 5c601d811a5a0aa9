// What all the C tests share. They run in the folder that write_fixtures has filled.
#pragma once
#define _DEFAULT_SOURCE

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <throng.h>

#define HERE __FILE__, __LINE__
#define CHECK(condition) check((condition), #condition, HERE)
#define NEAR(found, expected) check_near((found), (expected), #found, HERE)
#define OK(call) check_status((call), THRONG_STATUS_OK, #call, HERE)
#define FAILS(status, call) check_status((call), THRONG_STATUS_##status, #call, HERE)
#define SAYS(words) CHECK(strstr(throng_last_error(), words))
#define SAME(a, b) (memcmp(&(a), &(b), sizeof(a)) == 0)
#define LENGTH(array) (sizeof(array) / sizeof *(array))
// The two arguments of a struct that is passed with its size.
#define SIZED(value) &(value), sizeof(value)

#define DT (1.0f / 60)

void check(bool holds, const char *what, const char *file, int line);
void check_near(double found, double expected, const char *what, const char *file, int line);
void check_status(ThrongStatus found, ThrongStatus expected, const char *call, const char *file,
                  int line);
// Puts a function on the list of those that have been called with success.
void note_call(const char *call);

// The mannequins, loaded once.
extern ThrongModel vrm_model, live2d_model;
extern ThrongClip walk;

// A crowd with one avatar at the origin.
typedef struct {
    ThrongCrowd crowd;
    ThrongAvatar avatar;
} Solo;
#define IT it.crowd, it.avatar

Solo solo(ThrongModel model);
ThrongCrowd crowd_for(ThrongModel model, const ThrongCrowdOptions *options);
ThrongAvatar spawn(ThrongCrowd crowd, ThrongModel model, float x);
ThrongClip clip_for(ThrongModel model);
void loop(ThrongCrowd crowd, ThrongAvatar avatar, ThrongClip clip);
void advance(ThrongCrowd crowd, int frames);
uint32_t find(ThrongModel model, ThrongList list, const char *name);
uint32_t count_of(ThrongModel model, ThrongList list);
ThrongAvatarInfo info_of(ThrongCrowd crowd, ThrongAvatar avatar);
// A hash of all palettes or all vertices.
uint64_t fingerprint(ThrongCrowd crowd);
// The middle of a drawable, for an avatar of the Live2D mannequin.
ThrongVec2 middle_of(Solo it, uint32_t drawable);
// Passes each to all the functions that take one.
void sweep_stale_renderers(ThrongRenderer renderer, ThrongHeadless headless);
// The caller frees it.
void *read_file(const char *path, size_t *count);

void test_handles(void);
void test_structs(void);
void test_loading(void);
void test_contents(void);
void test_crowds(void);
void test_threads(void);
void test_busy_crowds(void);
void test_vrm(void);
void test_live2d(void);
void test_constants(void);
void test_allocations(void);
void test_sweep(void);
void test_drawing(void);
