// throng: animates and draws crowds of VRM and Live2D avatars. MIT or Apache-2.0, at your choice.
// Generated from the Rust source by `scripts/test-c --update-header`. Do not edit.
//
// These rules hold for every function. Its own comment adds to them.
//
// Errors     A call that can fail returns a ThrongStatus, and throng_last_error() has the message.
//            A call that fails has written no output and, if it is a setter, changed nothing.
// Handles    They are small values, and all zeros are null. One that is null, destroyed or of
//            another kind gives THRONG_STATUS_INVALID_HANDLE. Objects may be destroyed in any order.
// Inputs     A pointer may be null only where its comment says so, or if its count is 0. The library
//            copies what it needs before it returns. Text is UTF-8, with a NUL at its end; so are
//            paths, but on Unix a path on disk may be any bytes. A bool is one byte, and 0 or 1.
// Outputs    What the library lends, the host neither changes nor frees. An empty array is null.
//            Of a crowd's arrays, only those of avatars may be passed to a call that changes it.
// Sizes      A struct that starts with `size` is filled by its init function, which takes its sizeof.
//            A struct that the library fills is passed with its sizeof. So later versions can add
//            members to both. An option that is added has 0 as its default, which means what earlier
//            versions do. Other structs never change.
// Setters    An avatar's input holds until it is set again, and shows after the next update. A setter
//            for many avatars checks all of its input first.
// Threads    Any thread may make any call. Any number of calls may *read* an object at once, but one
//            that *changes* it needs it alone. A call that would break this rule waits for nothing,
//            and gives THRONG_STATUS_BUSY. Calls on different objects do not hold each other up.
//            Reading what an object has lent counts as reading it, and is not checked.
// Floats     On x86-64 and AArch64, a call or a task runs in the default floating-point mode, with its
//            callbacks, and then restores the thread's own. Elsewhere, call in the default mode.
// Callbacks  They must return: no exception or longjmp may leave one.

#ifndef THRONG_H
#define THRONG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of this header: a million times the major number, plus a thousand times the minor,
// plus the patch.
#define THRONG_VERSION 1000

// An index that names nothing.
#define THRONG_NONE UINT32_MAX

// In place of a number that cannot be negative, it leaves the choice to the library.
#define THRONG_AUTO -1.0

// In place of an image's index, it names the picture that a VRM model's author chose for it.
#define THRONG_THUMBNAIL (UINT32_MAX - 1)

// The number of `ThrongBone`s.
#define THRONG_BONE_COUNT 55

// All that a clip can move. In a mask, bit `n` stands for `ThrongBone` `n`, and bits that stand
// for nothing are ignored.
#define THRONG_MASK_ALL UINT64_MAX

// The gaze, the expressions and the morphs.
#define THRONG_MASK_FACE (1ull << 62)

// The nodes that are no bones.
#define THRONG_MASK_OTHER_NODES (1ull << 63)

// What a `VkCommandBuffer` points to.
typedef struct VkCommandBuffer_T VkCommandBuffer_T;

// What a `VkDevice` points to.
typedef struct VkDevice_T VkDevice_T;

// What a `VkInstance` points to. So the host passes its handles as they are, and this header needs
// no `vulkan.h`.
typedef struct VkInstance_T VkInstance_T;

// What a `VkPhysicalDevice` points to.
typedef struct VkPhysicalDevice_T VkPhysicalDevice_T;

// How a call ended. Later versions may add failures, so compare with `THRONG_STATUS_OK`.
typedef uint32_t ThrongStatus;
#define THRONG_STATUS_OK 0
// A pointer is null, a constant is unknown, or a number means nothing.
#define THRONG_STATUS_INVALID_ARGUMENT 1
// A handle is null, destroyed or of another kind, or belongs to another object.
#define THRONG_STATUS_INVALID_HANDLE 2
// A VRM call got a Live2D object, or the other way round.
#define THRONG_STATUS_WRONG_FAMILY 3
// The model has nothing of that name or index.
#define THRONG_STATUS_NOT_FOUND 4
// Another call is using the object: on another thread, or around this callback.
#define THRONG_STATUS_BUSY 5
// A file could not be read.
#define THRONG_STATUS_IO 6
// A file is damaged or of another kind, or a folder holds several models.
#define THRONG_STATUS_BAD_FILE 7
// A file refers to one outside the root.
#define THRONG_STATUS_OUTSIDE_ROOT 8
// A file is past one of the `ThrongLimits`.
#define THRONG_STATUS_OVER_LIMIT 9
// A file, an option or a target needs what this library or this device lacks.
#define THRONG_STATUS_UNSUPPORTED 10
// There is no Vulkan driver, or no validation layer where one was asked for.
#define THRONG_STATUS_NO_DRIVER 11
// The renderer has no room. It stays usable.
#define THRONG_STATUS_OUT_OF_MEMORY 12
// Destroy the renderer, and make one on a new device.
#define THRONG_STATUS_DEVICE_LOST 13
// Another Vulkan call failed, or the validation layer spoke up.
#define THRONG_STATUS_VULKAN 14
// A bug in throng. An object that the call was changing can now only be destroyed.
#define THRONG_STATUS_INTERNAL 15

// The most that a file may ask for. The defaults lie well above real avatars.
typedef struct ThrongLimits {
    // Set by `throng_limits_init`.
    size_t size;
    // One file, and all that a model reads. Default: 512 MiB.
    uint64_t file_bytes;
    // All that a zip holds. Default: 2 GiB.
    uint64_t unzipped_bytes;
    // One JSON or text file while it is parsed. Default: 192 MiB.
    uint64_t parsed_bytes;
    // Meshes and keys, in each stage of loading. Default: 512 MiB.
    uint64_t decoded_bytes;
    // All images, decoded. Default: 2 GiB.
    uint64_t texture_bytes;
    // Of one avatar. Default: 4 million.
    uint64_t triangles;
    // The steps of one avatar's frame. Default: 16 million.
    uint64_t frame_work;
    // How many times its size an upload may grow, beyond a first 64 MiB. Default: 32.
    uint32_t expansion;
    // An image's width or height. Default: 16,384.
    uint32_t image_side;
    // Things of one kind, such as nodes or files. Default: 65,535.
    uint32_t objects;
    // Clips, and expressions. Default: 4,096.
    uint32_t animations;
    // Of JSON, and of Live2D's off-screen groups. Default: 64.
    uint32_t nesting;
    // Of one Live2D object. Default: 65,536.
    uint32_t keyforms;
} ThrongLimits;

// The host's own files, such as those in its archives. The callbacks run on the thread that loads,
// and only during that call. Each gets `context` first. The strings that they get last until they
// return.
//
// Every path that they get is relative, with `/` between its parts and no `.` or `..` among those.
// One that leads outside gives `THRONG_STATUS_BAD_FILE`, whether it is the caller's or a reference
// in a file.
typedef struct ThrongReader {
    // Set by `throng_reader_init`.
    size_t size;
    // The host's own.
    void *context;
    // Opens a file, and puts anything of the host's in `*file`. It returns `THRONG_STATUS_OK`,
    // `THRONG_STATUS_NOT_FOUND` if there is no such file, or `THRONG_STATUS_IO`.
    ThrongStatus (*open)(void *context, const char *path, void **file);
    // Reads the next bytes, up to `capacity`. It returns how many: 0 at the end, and -1 on an
    // error.
    int64_t (*read)(void *context, void *file, void *buffer, size_t capacity);
    // Optional. It is called once for each file that was opened.
    void (*close)(void *context, void *file);
    // Optional. A file's size, or -1. With it, a file that is over a limit is refused unread.
    int64_t (*file_size)(void *context, const char *path);
    // Optional. The name at `index` in a folder, or null past the last; it must last until the
    // next callback. `folder` is empty for the top, and otherwise ends in `/`, as the names of
    // folders do. With it, a model is found in a folder, and a name in another letter case.
    const char *(*list)(void *context, const char *folder, size_t index);
} ThrongReader;

// The kind of avatar that a model, a clip or a crowd is for.
typedef uint32_t ThrongFamily;
// Only for loading a model: its files tell.
#define THRONG_FAMILY_ANY 0
// VRM 0.x, VRM 1.0 and plain glTF.
#define THRONG_FAMILY_VRM 1
// Cubism 2 to 5.3.
#define THRONG_FAMILY_LIVE2D 2

// How to load a file. A call ignores the members that do not concern its kind of file. All
// defaults are 0, false or null.
typedef struct ThrongLoadOptions {
    // Set by `throng_load_options_init`.
    size_t size;
    // Null for the defaults.
    const ThrongLimits *limits;
    // Where paths lead, in place of the disk. It is its own root.
    const ThrongReader *reader;
    // The folder on disk that no path or reference may leave. With null, references stay in the
    // model's own.
    const char *root;
    // The family that a model must be of. A model that comes through a reader needs it named.
    ThrongFamily family;
    // VRM: which of a clip file's animations to load. With any but 0, the limits and the
    // warnings are those of all its animations together.
    uint32_t clip_index;
    // Fail on anything that would be a warning. A Live2D model that was loaded so stays strict
    // with the clips and expressions that are loaded for it.
    bool strict;
    // Let references lead anywhere on the disk, whatever `root` is. Never do so for a stranger's
    // files.
    bool unconfined;
    // VRM: leave a 0.x model facing -Z. By default it is turned to face +Z, as 1.0 does.
    bool keep_file_axes;
    // Live2D: also load the clips and expressions that lie beside the model unlisted. The clips
    // form the group `unlisted`.
    bool load_unlisted;
    // Live2D: do not load the pose file.
    bool skip_pose_groups;
    // Live2D: let a repeating parameter wrap round. Cubism clamps it.
    bool wrap_parameters;
    // Live2D: keep the vertices of hidden drawables up to date too.
    bool deform_hidden;
    // Live2D: steps per second of Cubism 3 physics, in place of the file's.
    float physics_rate;
    // Live2D: the names of the parameters that blink, one to a line, in place of the file's.
    const char *eye_parameters;
    // Live2D: likewise those that speech moves.
    const char *mouth_parameters;
} ThrongLoadOptions;

// A loaded model of either family, which any number of avatars share.
typedef struct ThrongModel {
    uint64_t id;
} ThrongModel;

// What any model has.
typedef struct ThrongModelInfo {
    // The repairs that loading made, each on a line of its own. Empty if there were none.
    const char *warnings;
    // Of one avatar. This and the next two are what `ThrongLimits` bounds.
    uint64_t triangles;
    uint64_t texture_bytes;
    uint64_t frame_work;
    ThrongFamily family;
} ThrongModelInfo;

// An image as its file has it.
typedef struct ThrongImage {
    // `image/png`, `image/jpeg` or `image/webp`.
    const char *media_type;
    // The file.
    const void *encoded;
    size_t encoded_bytes;
    // In pixels; never 0.
    uint32_t width;
    uint32_t height;
} ThrongImage;

// A list of things in a model. Calls name each thing by its index there, which holds for that
// model alone. A model of the other family has an empty list.
typedef uint32_t ThrongList;
// The model's own. For Live2D, those that loaded, group after group.
#define THRONG_LIST_CLIPS 0
// VRM's presets have their 1.0 names, such as `happy` and `aa`.
#define THRONG_LIST_EXPRESSIONS 1
// They have no names.
#define THRONG_LIST_IMAGES 2
// VRM.
#define THRONG_LIST_NODES 3
// VRM. A name may stand in several meshes.
#define THRONG_LIST_MORPHS 4
// VRM.
#define THRONG_LIST_MATERIALS 5
// VRM. They have no names.
#define THRONG_LIST_MESH_PARTS 6
// VRM. They have no names.
#define THRONG_LIST_SKINS 7
// VRM. Each has the name of its node.
#define THRONG_LIST_SPRING_JOINTS 8
// Live2D.
#define THRONG_LIST_PARAMETERS 9
// Live2D.
#define THRONG_LIST_PARTS 10
// Live2D.
#define THRONG_LIST_DRAWABLES 11
// Live2D. Each has the name of its part.
#define THRONG_LIST_OFFSCREENS 12
// Live2D.
#define THRONG_LIST_HIT_AREAS 13
// Live2D: the paths of files beside the model that its settings do not list.
#define THRONG_LIST_UNLISTED_CLIPS 14
// Likewise.
#define THRONG_LIST_UNLISTED_EXPRESSIONS 15

// An animation: a `.vrma` file, a Mixamo skeleton or a glTF animation; or a Live2D motion.
typedef struct ThrongClip {
    uint64_t id;
} ThrongClip;

// What a clip is.
typedef struct ThrongClipInfo {
    // VRM: its name in the file, which may be empty. Live2D: its file's name.
    const char *name;
    // The repairs that loading made, each on a line of its own. Those of a model's own clip are
    // the model's.
    const char *warnings;
    // Live2D: the group in which the model's settings list it. Otherwise null.
    const char *group;
    // Live2D: the path of the sound that the host should play with it, or null. It is on disk
    // if the model was, and otherwise in the model's reader or zip. It lies within the root.
    // For a zip in memory, the host opens it through a `ThrongReader` of its own.
    const char *sound;
    // Or `THRONG_NONE`.
    uint32_t index_in_group;
    ThrongFamily family;
    // In seconds.
    float duration;
    // Live2D: whether its file asks for it to loop. Only `ThrongPlayOptions` decides that.
    bool is_marked_as_loop;
} ThrongClipInfo;

// The loudness of a recording, to move a mouth to. Playing the sound is up to the host.
typedef struct ThrongAudio {
    uint64_t id;
} ThrongAudio;

// The host's job system. It calls `run(tasks)` `count` times, on any threads and at once if it
// likes, and returns on the calling thread when all those calls have. `tasks` is not valid after
// that. A call too many does nothing, and the library makes up for any that were left out.
typedef void (*ThrongParallelFor)(void *context,
                                  void (*run)(void *tasks),
                                  void *tasks,
                                  size_t count);

// How a crowd runs.
typedef struct ThrongCrowdOptions {
    // Set by `throng_crowd_options_init`.
    size_t size;
    // The host's job system, which then runs all updates. Default: null, for the library's
    // threads.
    ThrongParallelFor parallel_for;
    // What that gets first. It must last as long as the crowd.
    void *parallel_for_context;
    // An instruction set that the CPU has, such as `sse2`, for the same bits on all machines that
    // have it. Default: null, for the CPU's best.
    const char *simd;
    // The most tasks that `parallel_for` gets for one update. Ask for several per thread. Default:
    // 64.
    uint32_t max_tasks;
    // Live2D: animate in steps of this many seconds, so that all frame rates look alike. VRM has
    // it in `ThrongVrmSpringOptions`. Default: 0, for one step per update.
    float fixed_step;
    // Live2D: keep showing the swing of hair while no time passes. Default: false, as in Cubism.
    bool show_paused_physics;
} ThrongCrowdOptions;

// Avatars of one family and of any number of models, which are updated together.
typedef struct ThrongCrowd {
    uint64_t id;
} ThrongCrowd;

// The state of a crowd as a whole.
typedef struct ThrongCrowdInfo {
    // The instruction set in use.
    const char *simd;
    size_t avatar_count;
    // The number of models that have an avatar.
    size_t batch_count;
    ThrongFamily family;
    // The share of their importance that a budget leaves the avatars, up to 1.
    float allowance;
    // Whether detail levels are on.
    bool has_detail;
} ThrongCrowdInfo;

// An avatar. Only its own crowd accepts it, and only until it is despawned. A crowd that restores
// a snapshot of that one counts as the same. All zeros are null. Compare two with `memcmp`.
typedef struct ThrongAvatar {
    uint32_t bits[3];
} ThrongAvatar;

// Sets one avatar's inputs during `throng_crowd_update_with`. It runs on several threads at once,
// and must return on the one that it was called on.
//
// `avatar` is no handle, but stands for the avatar at hand, which `user_data` identifies. Pass it
// with `crowd` to the functions that say they run in a control callback. Any other use of the
// crowd gives `THRONG_STATUS_BUSY`.
typedef void (*ThrongControl)(void *context,
                              ThrongCrowd crowd,
                              ThrongAvatar avatar,
                              uint64_t user_data);

// A step of an update, in the order in which they run. A VRM update is `CLIPS` and then `PHYSICS`;
// the others are Live2D's alone.
typedef uint32_t ThrongStage;
// Applies the clips. For VRM, it is all but the springs. For Live2D, it starts from the saved
// parameters and saves the result; what later stages write lasts for one frame.
#define THRONG_STAGE_CLIPS 0
// Blinks, while no clip plays.
#define THRONG_STAGE_BLINK 1
#define THRONG_STAGE_EXPRESSION 2
#define THRONG_STAGE_GAZE 3
#define THRONG_STAGE_BREATH 4
// Writes the held parameters: here, and again after lip sync.
#define THRONG_STAGE_HOLD 5
// Swings hair and clothes.
#define THRONG_STAGE_PHYSICS 6
// Fades between parts that exclude one another.
#define THRONG_STAGE_POSE_GROUPS 7
#define THRONG_STAGE_LIP_SYNC 8
// Turns parameters into vertices, colours, order and bounds.
#define THRONG_STAGE_DEFORM 9

// What any avatar has.
typedef struct ThrongAvatarInfo {
    // The handle that it was spawned with, even if that has been destroyed.
    ThrongModel model;
    uint64_t user_data;
    // Its row in its model's batch, until the next despawn.
    size_t row;
    // The updates from one simulation of it to the next: 1 at full detail, and 0 while it sleeps
    // or before its first.
    uint32_t update_interval;
    // Whether it is to be drawn: it is not hidden, and does not sleep.
    bool is_visible;
    // Whether a recording still moves its mouth.
    bool is_speaking;
} ThrongAvatarInfo;

// A switch that the library can be left to set.
typedef uint32_t ThrongChoice;
#define THRONG_CHOICE_AUTO 0
#define THRONG_CHOICE_NO 1
#define THRONG_CHOICE_YES 2

// Whether a Live2D clip may replace the one that plays.
typedef uint32_t ThrongPriority;
// Starts only if nothing plays.
#define THRONG_PRIORITY_IDLE 0
// Also replaces an idle clip.
#define THRONG_PRIORITY_NORMAL 1
// Always starts.
#define THRONG_PRIORITY_FORCE 2

// How to play a clip. Each family ignores the other's members. The defaults of the switches are
// false.
typedef struct ThrongPlayOptions {
    // Set by `throng_play_options_init`.
    size_t size;
    // VRM: what it may move, as `THRONG_MASK_ALL` describes. Default: all.
    uint64_t mask;
    // The seconds over which it takes over from what played. Default: `THRONG_AUTO`, which is 0
    // for VRM and the file's for Live2D.
    float fade_in;
    // Live2D: the seconds over which it fades out. Default: `THRONG_AUTO`, the file's.
    float fade_out;
    // VRM: clip seconds per second; negative plays it backwards. Default: 1.
    float speed;
    // VRM: where to start, in seconds. Default: 0.
    float start;
    // VRM: how far it replaces what lies below it, from 0 to 1. Default: 1.
    float weight;
    // VRM: 0 to 7. Higher layers apply later. Default: 0.
    uint32_t layer;
    // VRM: whether the hips shift so that the feet touch the floor when the clip's own do. By
    // default, only Mixamo's clips do so.
    ThrongChoice grounded;
    // Live2D. Default: `THRONG_PRIORITY_FORCE`.
    ThrongPriority priority;
    // Whether it starts again at its end.
    bool looping;
    // VRM: whether it adds its change since its first key to what lies below it.
    bool additive;
    // VRM: whether the hips' horizontal travel moves the placement, as far as the hips follow it.
    bool root_motion;
    // Live2D: whether a loop runs straight on. Cubism fades in again at each lap.
    bool seamless;
    // Live2D: whether its opacity curves fade the avatar, and the parts in no pose group.
    bool drive_opacity;
} ThrongPlayOptions;

// The newest clip that an avatar plays. If there is none, all is 0.
typedef struct ThrongPlayback {
    // The clip, or null if its handle has been destroyed.
    ThrongClip clip;
    // The seconds into the clip.
    float time;
    // The clip's length.
    float duration;
    // For Live2D, 1.
    float speed;
    // VRM: its weight now, with its fade. For Live2D, 1.
    float weight;
    // False once it has finished. A VRM clip then still holds its last pose.
    bool is_playing;
} ThrongPlayback;

// The importances, in pixels of height, below which an avatar loses something. With 0 it never
// does. Each default is `THRONG_AUTO`, which stands for the figure given.
typedef struct ThrongDetailOptions {
    // Set by `throng_detail_options_init`.
    size_t size;
    // Below this it is simulated in every second update, below half of it in every fourth, and so
    // on. 256.
    float full_rate;
    // Below this its outputs change in every second update, and so on. 64 for VRM, and 128 for
    // Live2D.
    float smooth;
    // VRM: below this its hair passes through colliders. 128.
    float collisions;
    // Below this its hair stops swinging. 64.
    float springs;
    // Below this its eyes and its mouth rest, or move seldom. 64.
    float face;
} ThrongDetailOptions;

// A camera, as far as detail depends on it. `throng_camera_get_viewpoint` makes one.
typedef struct ThrongViewpoint {
    // The projection times the view, column-major. Its depth range and the sign of y do not
    // matter.
    float clip_from_world[16];
    // Of its picture, in pixels. Give less for a view that matters less.
    float height;
} ThrongViewpoint;

// What can happen to a clip. Later versions may add kinds, so skip those that are unknown.
typedef uint32_t ThrongEventKind;
// Live2D: an update has first applied it. That is the moment to play its sound.
#define THRONG_EVENT_KIND_STARTED 0
// It does not loop, and has reached its own end. One that is stopped never does.
// One that is giving way to another does for Live2D, as in Cubism, but not for VRM.
#define THRONG_EVENT_KIND_FINISHED 1
// Live2D: it passed a user event of its file.
#define THRONG_EVENT_KIND_USER 2
// It loops, and has started another lap.
#define THRONG_EVENT_KIND_LOOPED 3

// Something that happened to a clip.
typedef struct ThrongEvent {
    // That of a user event. Otherwise empty.
    const char *text;
    // Live2D: the clip, or null if its handle has been destroyed. For VRM it is null, and
    // `throng_avatar_get_playback` tells what the layer plays now.
    ThrongClip clip;
    // The avatar's.
    uint64_t user_data;
    ThrongAvatar avatar;
    ThrongEventKind kind;
    // VRM: where the clip plays. For Live2D, 0.
    uint32_t layer;
    uint32_t reserved[5];
} ThrongEvent;

// The events of a crowd.
typedef struct ThrongEvents {
    // Avatar by avatar, and each one's in order.
    const ThrongEvent *events;
    size_t count;
} ThrongEvents;

// All that a crowd was at one moment. It shares the models and the clips, and copies the rest.
typedef struct ThrongSnapshot {
    uint64_t id;
} ThrongSnapshot;

// A bone of the VRM 1.0 humanoid. Parents come first.
typedef uint32_t ThrongBone;
#define THRONG_BONE_HIPS 0
#define THRONG_BONE_SPINE 1
#define THRONG_BONE_CHEST 2
#define THRONG_BONE_UPPER_CHEST 3
#define THRONG_BONE_NECK 4
#define THRONG_BONE_HEAD 5
#define THRONG_BONE_LEFT_EYE 6
#define THRONG_BONE_RIGHT_EYE 7
#define THRONG_BONE_JAW 8
#define THRONG_BONE_LEFT_UPPER_LEG 9
#define THRONG_BONE_LEFT_LOWER_LEG 10
#define THRONG_BONE_LEFT_FOOT 11
#define THRONG_BONE_LEFT_TOES 12
#define THRONG_BONE_RIGHT_UPPER_LEG 13
#define THRONG_BONE_RIGHT_LOWER_LEG 14
#define THRONG_BONE_RIGHT_FOOT 15
#define THRONG_BONE_RIGHT_TOES 16
#define THRONG_BONE_LEFT_SHOULDER 17
#define THRONG_BONE_LEFT_UPPER_ARM 18
#define THRONG_BONE_LEFT_LOWER_ARM 19
#define THRONG_BONE_LEFT_HAND 20
#define THRONG_BONE_RIGHT_SHOULDER 21
#define THRONG_BONE_RIGHT_UPPER_ARM 22
#define THRONG_BONE_RIGHT_LOWER_ARM 23
#define THRONG_BONE_RIGHT_HAND 24
#define THRONG_BONE_LEFT_THUMB_METACARPAL 25
#define THRONG_BONE_LEFT_THUMB_PROXIMAL 26
#define THRONG_BONE_LEFT_THUMB_DISTAL 27
#define THRONG_BONE_LEFT_INDEX_PROXIMAL 28
#define THRONG_BONE_LEFT_INDEX_INTERMEDIATE 29
#define THRONG_BONE_LEFT_INDEX_DISTAL 30
#define THRONG_BONE_LEFT_MIDDLE_PROXIMAL 31
#define THRONG_BONE_LEFT_MIDDLE_INTERMEDIATE 32
#define THRONG_BONE_LEFT_MIDDLE_DISTAL 33
#define THRONG_BONE_LEFT_RING_PROXIMAL 34
#define THRONG_BONE_LEFT_RING_INTERMEDIATE 35
#define THRONG_BONE_LEFT_RING_DISTAL 36
#define THRONG_BONE_LEFT_LITTLE_PROXIMAL 37
#define THRONG_BONE_LEFT_LITTLE_INTERMEDIATE 38
#define THRONG_BONE_LEFT_LITTLE_DISTAL 39
#define THRONG_BONE_RIGHT_THUMB_METACARPAL 40
#define THRONG_BONE_RIGHT_THUMB_PROXIMAL 41
#define THRONG_BONE_RIGHT_THUMB_DISTAL 42
#define THRONG_BONE_RIGHT_INDEX_PROXIMAL 43
#define THRONG_BONE_RIGHT_INDEX_INTERMEDIATE 44
#define THRONG_BONE_RIGHT_INDEX_DISTAL 45
#define THRONG_BONE_RIGHT_MIDDLE_PROXIMAL 46
#define THRONG_BONE_RIGHT_MIDDLE_INTERMEDIATE 47
#define THRONG_BONE_RIGHT_MIDDLE_DISTAL 48
#define THRONG_BONE_RIGHT_RING_PROXIMAL 49
#define THRONG_BONE_RIGHT_RING_INTERMEDIATE 50
#define THRONG_BONE_RIGHT_RING_DISTAL 51
#define THRONG_BONE_RIGHT_LITTLE_PROXIMAL 52
#define THRONG_BONE_RIGHT_LITTLE_INTERMEDIATE 53
#define THRONG_BONE_RIGHT_LITTLE_DISTAL 54

// A VRM model's name and licence.
typedef struct ThrongVrmModelInfo {
    // It may be empty.
    const char *name;
    // The file's `meta` object in the terms of its own version, since licences do not translate.
    // Null for plain glTF.
    const char *meta_json;
    // 0 or 1, or `THRONG_NONE` for plain glTF.
    uint32_t spec_version;
} ThrongVrmModelInfo;

// A point or a direction in space: right-handed, with y up, in metres.
typedef struct ThrongVec3 {
    float x;
    float y;
    float z;
} ThrongVec3;

// A rotation, of any length but 0. `{0, 0, 0, 1}` turns nothing.
typedef struct ThrongQuat {
    float x;
    float y;
    float z;
    float w;
} ThrongQuat;

// Scale, then rotation, then translation. `{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}` changes nothing.
typedef struct ThrongTransform {
    ThrongVec3 translation;
    ThrongQuat rotation;
    ThrongVec3 scale;
} ThrongTransform;

// A run of elements in an array.
typedef struct ThrongRange {
    uint32_t first;
    uint32_t count;
} ThrongRange;

// A node of a VRM model.
typedef struct ThrongVrmNode {
    // Relative to its parent.
    ThrongTransform rest;
    // Or `THRONG_NONE`.
    uint32_t parent;
    // Those of its mesh, in `THRONG_LIST_MORPHS`.
    ThrongRange morphs;
    // See `throng_vrm_model_derive`.
    bool is_posable;
} ThrongVrmNode;

// A vertex at rest. To pose it, add its morph deltas times the avatar's morph weights, then apply
// the weighted sum of its four palette matrices.
typedef struct ThrongVrmVertex {
    float position[3];
    float normal[3];
    // Sets 0 and 1. A mesh with one set has it twice.
    float uvs[2][2];
    // They sum to 1, heaviest first.
    float weights[4];
    // Indices into an avatar's palette.
    uint16_t joints[4];
    // Linear, with 65,535 for 1.
    uint16_t color[4];
    // With 32,767 for 1, and the bitangent's sign last; all 0 if the file has none.
    int16_t tangent[4];
    // The start and the end of its range in the morph deltas.
    uint32_t morphs[2];
} ThrongVrmVertex;

// What one morph adds to one vertex.
typedef struct ThrongVrmMorphDelta {
    float position[3];
    // The index into an avatar's morph weights.
    uint32_t weight;
    float normal[3];
    uint32_t reserved;
} ThrongVrmMorphDelta;

// All of a model's meshes, ready to upload. Every index lies within what it indexes.
typedef struct ThrongVrmGeometry {
    const ThrongVrmVertex *vertices;
    size_t vertex_count;
    // Triangle lists, counted from the first vertex.
    const uint32_t *indices;
    size_t index_count;
    // Those that are not zero, vertex after vertex.
    const ThrongVrmMorphDelta *morph_deltas;
    size_t morph_delta_count;
} ThrongVrmGeometry;

// Triangles with one material. At rest their front faces are counter-clockwise;
// `throng_vrm_avatar_get_mirrored_parts` tells in a pose.
typedef struct ThrongVrmMeshPart {
    // The node that has the mesh.
    uint32_t node;
    uint32_t material;
    // The indices that others see.
    ThrongRange third_person;
    // The indices that the avatar itself sees.
    ThrongRange first_person;
} ThrongVrmMeshPart;

// The linear colours of a material. One that its shading lacks is 0.
typedef struct ThrongVrmMaterialValues {
    // With the alpha.
    float base[4];
    // Before its strength.
    float emission[4];
    float shade[4];
    float matcap[4];
    float rim[4];
    float outline[4];
    // The offset and the scale of each texture but the matcap, as four numbers, become their own
    // times `uv_keep`, plus this.
    float uv_add[4];
    float uv_keep[4];
} ThrongVrmMaterialValues;

// How a material takes light.
typedef uint32_t ThrongShading;
// Toon shading. It ignores vertex colours.
#define THRONG_SHADING_MTOON 0
#define THRONG_SHADING_UNLIT 1
// glTF's metallic-roughness model.
#define THRONG_SHADING_PBR 2

// What a material's alpha means, as in glTF.
typedef uint32_t ThrongAlphaMode;
#define THRONG_ALPHA_MODE_OPAQUE 0
#define THRONG_ALPHA_MODE_MASK 1
#define THRONG_ALPHA_MODE_BLEND 2

// How texels, or mip levels, are mixed.
typedef uint32_t ThrongFilter;
// Only the top mip level is read.
#define THRONG_FILTER_NONE 0
#define THRONG_FILTER_NEAREST 1
#define THRONG_FILTER_LINEAR 2

// What lies outside an image.
typedef uint32_t ThrongWrap;
#define THRONG_WRAP_REPEAT 0
#define THRONG_WRAP_MIRRORED_REPEAT 1
#define THRONG_WRAP_CLAMP_TO_EDGE 2

// A material's use of an image. Its UVs are scaled, then rotated, then offset.
typedef struct ThrongVrmTexture {
    // Or `THRONG_NONE`, if the material has no such texture.
    uint32_t image;
    uint32_t uv_set;
    float offset[2];
    float scale[2];
    // In radians.
    float rotation;
    // That of a normal map or a shading shift.
    float strength;
    ThrongFilter magnify;
    ThrongFilter minify;
    ThrongFilter mipmap;
    // Along u and v.
    ThrongWrap wrap[2];
} ThrongVrmTexture;

// A material, in the words of glTF and MToon 1.0. The base, shade, emissive, matcap and rim
// textures are sRGB. The members of another shading than its own mean nothing.
typedef struct ThrongVrmMaterial {
    ThrongVrmMaterialValues values;
    // Its place among an avatar's material values, which then replace `values`; or `THRONG_NONE`.
    uint32_t values_index;
    ThrongShading shading;
    ThrongAlphaMode alpha_mode;
    float alpha_cutoff;
    // Blended materials are drawn by it, from low to high, and those that write depth first.
    int32_t render_queue_offset;
    float emissive_strength;
    float metallic;
    float roughness;
    float shading_shift;
    float shading_toony;
    float gi_equalization;
    float rim_lighting_mix;
    float rim_fresnel_power;
    float rim_lift;
    // The outline's width, if that is in the world. Otherwise 0.
    float outline_metres;
    // The outline's width, if that is a share of the picture's height. Otherwise 0.
    float outline_heights;
    float outline_lighting_mix;
    // Per second: along u, along v, and in radians.
    float uv_speed[3];
    ThrongVrmTexture base_texture;
    ThrongVrmTexture normal_texture;
    ThrongVrmTexture emissive_texture;
    ThrongVrmTexture metallic_roughness_texture;
    ThrongVrmTexture shade_texture;
    ThrongVrmTexture shading_shift_texture;
    ThrongVrmTexture matcap_texture;
    ThrongVrmTexture rim_texture;
    ThrongVrmTexture outline_width_texture;
    ThrongVrmTexture uv_animation_mask_texture;
    bool double_sided;
    bool blend_writes_depth;
} ThrongVrmMaterial;

// A pose that fits every model: each bone's turn from the T-pose, in the model's axes.
typedef struct ThrongVrmPose {
    // By `ThrongBone`.
    ThrongQuat rotations[THRONG_BONE_COUNT];
    // How far the hips are from their rest position.
    ThrongVec3 hips_offset;
} ThrongVrmPose;

// An arm or a leg.
typedef uint32_t ThrongLimb;
#define THRONG_LIMB_LEFT_ARM 0
#define THRONG_LIMB_RIGHT_ARM 1
#define THRONG_LIMB_LEFT_LEG 2
#define THRONG_LIMB_RIGHT_LEG 3

// Where a hand or a foot should be, in the world.
typedef struct ThrongVrmReach {
    // The wrist or the ankle. If that is too far, the limb points at it.
    ThrongVec3 position;
    // How far the limb leaves its pose for this, from 0 to 1.
    float weight;
    // The hand's or the foot's turn from the T-pose, if `has_rotation`.
    ThrongQuat rotation;
    // A point that the elbow or the knee turns towards, if `has_pole`.
    ThrongVec3 pole;
    bool has_rotation;
    bool has_pole;
} ThrongVrmReach;

// The value of an expression, a morph or a parameter.
typedef struct ThrongIndexedValue {
    // In the list of the avatar's own model.
    uint32_t index;
    float value;
} ThrongIndexedValue;

// How a VRM avatar is told where to look.
typedef uint32_t ThrongGazeKind;
// Degrees from the head's direction: x to its left, and y down. A clip's gaze replaces them.
#define THRONG_GAZE_KIND_ANGLES 0
// A point in the world, whatever a clip says.
#define THRONG_GAZE_KIND_TARGET 1
// The eyes are left to the host and to clips.
#define THRONG_GAZE_KIND_OFF 2

// Where a VRM avatar looks. All zeros are straight ahead.
typedef struct ThrongVrmGaze {
    ThrongGazeKind kind;
    ThrongVec3 value;
} ThrongVrmGaze;

// A colour and its alpha, which is not premultiplied.
typedef struct ThrongRgba {
    float r;
    float g;
    float b;
    float a;
} ThrongRgba;

// A colour of a material.
typedef uint32_t ThrongMaterialColor;
// Only this one uses the alpha.
#define THRONG_MATERIAL_COLOR_BASE 0
#define THRONG_MATERIAL_COLOR_EMISSION 1
#define THRONG_MATERIAL_COLOR_SHADE 2
#define THRONG_MATERIAL_COLOR_MATCAP 3
#define THRONG_MATERIAL_COLOR_RIM 4
#define THRONG_MATERIAL_COLOR_OUTLINE 5

// How one avatar's springs run. The defaults, all 0 or false, are what the specification
// describes.
typedef struct ThrongVrmSpringOptions {
    // Set by `throng_vrm_spring_options_init`.
    size_t size;
    // Steps of this many seconds, 0.001 or more, so that hair moves alike at any frame rate. With
    // 0, one step per update.
    float fixed_step;
    // Whether forces and radii grow with the placement, so that hair moves alike at any size.
    bool follow_scale;
    // Whether the springs stay at rest.
    bool disabled;
} ThrongVrmSpringOptions;

// How a spring joint swings.
typedef struct ThrongVrmSpringSettings {
    float stiffness;
    // The share of its speed that it loses in each step.
    float drag;
    // In metres.
    float hit_radius;
    float gravity_power;
    // In the world.
    ThrongVec3 gravity_direction;
} ThrongVrmSpringSettings;

// The shape of a collider.
typedef uint32_t ThrongShape;
// Around `a`.
#define THRONG_SHAPE_SPHERE 0
// Around the segment from `a` to `b`.
#define THRONG_SHAPE_CAPSULE 1
// Through `a`, with the normal `b` on the side that hair keeps to.
#define THRONG_SHAPE_PLANE 2

// A shape in the world that hair avoids.
typedef struct ThrongVrmCollider {
    ThrongShape shape;
    ThrongVec3 a;
    ThrongVec3 b;
    float radius;
    // Whether a sphere or a capsule keeps hair in, not out.
    bool inside;
} ThrongVrmCollider;

// What a renderer needs of a VRM avatar as a whole. Draw it if it is shown and not asleep.
typedef struct ThrongVrmInstance {
    // Multiplies its colour and its alpha; linear.
    float tint[4];
    // The seconds that it has been updated for, which drive UV animation.
    double time;
    bool is_shown;
    bool is_asleep;
    // Whether any of its morph weights is not 0.
    bool has_morphs;
    // Any values.
    uint8_t reserved[5];
} ThrongVrmInstance;

// An affine transform. Row `i`, times `(x, y, z, 1)`, gives coordinate `i`.
typedef struct ThrongMatrix {
    float rows[3][4];
} ThrongMatrix;

// The avatars of one VRM model. Each array has `count` rows, and uploads as it is.
typedef struct ThrongVrmBatch {
    // The handle that they were spawned with, even if that has been destroyed.
    ThrongModel model;
    size_t count;
    const ThrongAvatar *avatars;
    const ThrongVrmInstance *instances;
    // Skin matrices, from the rest pose to the world. The first of each row is the placement.
    const ThrongMatrix *palettes;
    // Matrices in a row.
    size_t palette_len;
    const float *morph_weights;
    // Weights in a row.
    size_t morph_count;
    const ThrongVrmMaterialValues *material_values;
    // Values in a row.
    size_t material_value_count;
} ThrongVrmBatch;

// A point or a direction in a plane, with y up.
typedef struct ThrongVec2 {
    float x;
    float y;
} ThrongVec2;

// One VRM avatar: its rows of its batch, and where it stands and looks.
typedef struct ThrongVrmAvatarInfo {
    const ThrongVrmInstance *instance;
    const ThrongMatrix *palette;
    size_t palette_len;
    const float *morph_weights;
    size_t morph_count;
    const ThrongVrmMaterialValues *material_values;
    size_t material_value_count;
    // As it was last set, plus any root motion since.
    ThrongTransform placement;
    // As in `THRONG_GAZE_KIND_ANGLES`.
    ThrongVec2 gaze_angles;
    // The point between the eyes, in the world.
    ThrongVec3 gaze_origin;
    // A unit vector in the world. This and the last two are 0 if the model has no look-at.
    ThrongVec3 gaze_direction;
} ThrongVrmAvatarInfo;

// A box along the world's axes. Around nothing, `min` is the greater.
typedef struct ThrongBox3 {
    ThrongVec3 min;
    ThrongVec3 max;
} ThrongBox3;

// A box along the axes of a plane.
typedef struct ThrongBox2 {
    ThrongVec2 min;
    ThrongVec2 max;
} ThrongBox2;

// Takes a Live2D model to the scene: mirror, scale, rotation, then translation. `{{0, 0}, {1, 1},
// 0, 0, false}` changes nothing.
typedef struct ThrongLive2dPlacement {
    ThrongVec2 translation;
    ThrongVec2 scale;
    // Counter-clockwise, in radians.
    float rotation;
    // Greater is in front. Among equals, the avatar that was spawned later is.
    float depth;
    // Swaps left and right.
    bool mirror;
} ThrongLive2dPlacement;

// A Live2D model as a whole. Its positions are in model units, with x to the right and y up.
typedef struct ThrongLive2dModelInfo {
    // The length of an avatar's row of vertices, with the padding between drawables.
    size_t vertex_count;
    // The page on which it was made. Drawables may reach beyond it.
    ThrongBox2 canvas;
    // How many of the editor's pixels make a model unit.
    float pixels_per_unit;
    // Where its settings put it, in a view that spans -1 to 1.
    ThrongLive2dPlacement layout;
    // 2 for Cubism 2, and 3 for Cubism 3 to 5.3.
    uint32_t generation;
    // The version of its moc's format, which each generation counts anew.
    uint32_t moc_version;
} ThrongLive2dModelInfo;

// A number that shapes a Live2D model.
typedef struct ThrongLive2dParameter {
    // What the editor shows, or null.
    const char *display_name;
    // What the editor calls its folder, or null.
    const char *group;
    float min;
    float max;
    // Its default value.
    float rest;
    // Whether the greatest value is the least one again, as for an angle.
    bool repeats;
    // Whether blinking moves it.
    bool blinks;
    // Whether speech moves it.
    bool speaks;
} ThrongLive2dParameter;

// A folder of drawables with one opacity.
typedef struct ThrongLive2dPart {
    // What the editor shows, or null.
    const char *display_name;
    // The part that holds it, which has a lower index; or `THRONG_NONE`.
    uint32_t parent;
    // The off-screen group that it owns, or `THRONG_NONE`.
    uint32_t offscreen;
} ThrongLive2dPart;

// How colours combine, by the numbers of a `.moc3`. Before Cubism 5.3 there are only the first
// three. The others are those of painting programs, on straight colours.
typedef uint32_t ThrongColorBlend;
#define THRONG_COLOR_BLEND_NORMAL 0
// Adds the premultiplied source, and keeps the destination's alpha.
#define THRONG_COLOR_BLEND_CLASSIC_ADD 1
// Multiplies by the source as far as it covers, and keeps the destination's alpha.
#define THRONG_COLOR_BLEND_CLASSIC_MULTIPLY 2
#define THRONG_COLOR_BLEND_ADD 3
#define THRONG_COLOR_BLEND_ADD_GLOW 4
#define THRONG_COLOR_BLEND_DARKEN 5
#define THRONG_COLOR_BLEND_MULTIPLY 6
#define THRONG_COLOR_BLEND_COLOR_BURN 7
#define THRONG_COLOR_BLEND_LINEAR_BURN 8
#define THRONG_COLOR_BLEND_LIGHTEN 9
#define THRONG_COLOR_BLEND_SCREEN 10
#define THRONG_COLOR_BLEND_COLOR_DODGE 11
#define THRONG_COLOR_BLEND_OVERLAY 12
#define THRONG_COLOR_BLEND_SOFT_LIGHT 13
#define THRONG_COLOR_BLEND_HARD_LIGHT 14
#define THRONG_COLOR_BLEND_LINEAR_LIGHT 15
#define THRONG_COLOR_BLEND_HUE 16
#define THRONG_COLOR_BLEND_COLOR 17

// How coverages combine, by the numbers of a `.moc3`. The classic colour modes ignore it.
typedef uint32_t ThrongAlphaBlend;
#define THRONG_ALPHA_BLEND_OVER 0
#define THRONG_ALPHA_BLEND_ATOP 1
#define THRONG_ALPHA_BLEND_OUT 2
#define THRONG_ALPHA_BLEND_CONJOINT_OVER 3
#define THRONG_ALPHA_BLEND_DISJOINT_OVER 4

// How a drawable or a layer is clipped, and laid over what is behind it.
typedef struct ThrongLive2dCompositing {
    // It is clipped to the union of their texture alpha, whatever their opacity.
    const size_t *mask_drawables;
    size_t mask_drawable_count;
    // The same for all with the same mask drawables; or `THRONG_NONE`, if nothing clips it.
    uint32_t mask_set;
    ThrongColorBlend color_blend;
    ThrongAlphaBlend alpha_blend;
    // Whether it shows what lies outside the mask instead.
    bool is_mask_inverted;
} ThrongLive2dCompositing;

// A textured mesh.
typedef struct ThrongLive2dDrawable {
    // One for each vertex, with (0, 0) at the image's top left.
    const ThrongVec2 *uvs;
    // Triangles, counted from its own first vertex. Front faces are counter-clockwise.
    const uint16_t *indices;
    size_t index_count;
    // Free text from the model's author, or null.
    const char *user_data;
    ThrongLive2dCompositing compositing;
    // Where it is in an avatar's row of vertices.
    ThrongRange vertices;
    // Its values are blended as they are stored, not as sRGB.
    uint32_t image;
    // The part that holds it directly, or `THRONG_NONE`.
    uint32_t part;
    // The nearest off-screen group around it, or `THRONG_NONE`.
    uint32_t offscreen;
    bool double_sided;
} ThrongLive2dDrawable;

// A part whose content is drawn into a layer, which is then drawn as one picture. Only Cubism 5.3
// has any.
typedef struct ThrongLive2dOffscreen {
    ThrongLive2dCompositing compositing;
    uint32_t part;
    // The nearest off-screen group around it, or `THRONG_NONE`.
    uint32_t parent;
} ThrongLive2dOffscreen;

// One of the two colours that a texel is tinted with.
typedef uint32_t ThrongTint;
// Darkens. White changes nothing.
#define THRONG_TINT_MULTIPLY 0
// Lightens. Black changes nothing.
#define THRONG_TINT_SCREEN 1

// A colour, with 1 for full.
typedef struct ThrongRgb {
    float r;
    float g;
    float b;
} ThrongRgb;

// What a renderer needs of a Live2D avatar as a whole. A vertex (x, y) lies at `origin + x *
// x_axis + y * y_axis` in the scene. Avatars are drawn by rising `depth`, and then by rising
// `serial`.
typedef struct ThrongLive2dInstance {
    ThrongVec2 x_axis;
    ThrongVec2 y_axis;
    ThrongVec2 origin;
    float depth;
    // Fades its finished picture.
    float opacity;
    // Around its visible drawables, in model units.
    ThrongBox2 bounds;
    // 1 if it is to be drawn, and 0 if it is hidden or sleeps.
    uint32_t visible;
    uint32_t serial;
    uint32_t reserved[2];
} ThrongLive2dInstance;

// How a drawable or an off-screen group looks. A texel's colour `c` becomes `c * multiply`, and
// then `c + screen - c * screen`.
typedef struct ThrongLive2dAppearance {
    ThrongRgb multiply;
    // With that of its parts, up to the nearest off-screen group. At 0 it is not drawn, but may
    // still be a mask.
    float opacity;
    ThrongRgb screen;
    // What `orders` is sorted by.
    float draw_order;
} ThrongLive2dAppearance;

// The avatars of one Live2D model. Each array has `count` rows, and uploads as it is.
typedef struct ThrongLive2dBatch {
    // The handle that they were spawned with, even if that has been destroyed.
    ThrongModel model;
    size_t count;
    const ThrongAvatar *avatars;
    const ThrongLive2dInstance *instances;
    // In model units. Those of a hidden drawable may be old.
    const ThrongVec2 *vertices;
    // Vertices in a row.
    size_t vertex_count;
    const ThrongLive2dAppearance *drawables;
    // Drawables in a row.
    size_t drawable_count;
    const ThrongLive2dAppearance *offscreens;
    // Off-screen groups in a row.
    size_t offscreen_count;
    // A row has all drawables and off-screen groups, from back to front. A group appears as its
    // index plus `drawable_count`. It opens there, and closes before the next entry that is not
    // inside it.
    const uint32_t *orders;
} ThrongLive2dBatch;

// One Live2D avatar: its rows of its batch, and its state.
typedef struct ThrongLive2dAvatarInfo {
    const ThrongLive2dInstance *instance;
    const ThrongVec2 *vertices;
    size_t vertex_count;
    const ThrongLive2dAppearance *drawables;
    size_t drawable_count;
    const ThrongLive2dAppearance *offscreens;
    size_t offscreen_count;
    // Of `drawable_count + offscreen_count` entries.
    const uint32_t *order;
    // The live values.
    const float *parameters;
    size_t parameter_count;
    // Each without its ancestors'.
    const float *part_opacities;
    size_t part_count;
    ThrongLive2dPlacement placement;
    // The one that is set, or `THRONG_NONE`.
    uint32_t expression;
} ThrongLive2dAvatarInfo;

// A point that stays on a drawable as that deforms, for a hat or a speech bubble. It fits every
// avatar of the model.
typedef struct ThrongPin {
    uint64_t id;
} ThrongPin;

// Where a pin is, in the scene.
typedef struct ThrongPinned {
    ThrongVec2 position;
    // Counter-clockwise, in radians: the avatar's own, and how far the mesh has turned since the
    // pin was made.
    float rotation;
} ThrongPinned;

// Where a picture is seen from. Both matrices are column-major.
typedef struct ThrongCamera {
    // From the world to the eye's space, which looks down -Z. It may mirror.
    float view[16];
    // From there to clip space, with y up and depth from 0 to 1. Negate the second row of a
    // projection that was made for Vulkan's y down.
    float projection[16];
} ThrongCamera;

// A kind of pass. Its renderer owns it, and no other accepts it.
typedef struct ThrongTarget {
    uint64_t id;
} ThrongTarget;

// A kind of light.
typedef uint32_t ThrongLightKind;
// It is infinitely far away, and `vector` points towards it.
#define THRONG_LIGHT_KIND_DIRECTIONAL 0
// It is at `vector`, and fades with the square of the distance.
#define THRONG_LIGHT_KIND_POINT 1

// A light on VRM avatars. It casts no shadow.
typedef struct ThrongLight {
    ThrongLightKind kind;
    ThrongVec3 vector;
    // Linear, times its strength; for a point light, one metre away. A light of 1 shows a surface
    // in its base colour.
    ThrongRgb color;
    // Where a point light has faded out. With 0, it never has.
    float range;
} ThrongLight;

// A kind of fog.
typedef uint32_t ThrongFogKind;
#define THRONG_FOG_KIND_NONE 0
// It rises evenly from `start` to `end`.
#define THRONG_FOG_KIND_LINEAR 1
// It lets `exp(-(density * depth)^2)` of the light through.
#define THRONG_FOG_KIND_EXPONENTIAL_SQUARED 2

// Fog on VRM avatars, by their depth in metres.
typedef struct ThrongFog {
    ThrongFogKind kind;
    // Linear.
    ThrongRgb color;
    float start;
    float end;
    float density;
} ThrongFog;

// What VRM surfaces show in place of their colour.
typedef uint32_t ThrongDebugView;
#define THRONG_DEBUG_VIEW_OFF 0
#define THRONG_DEBUG_VIEW_NORMALS 1
#define THRONG_DEBUG_VIEW_LIT_RATE 2
#define THRONG_DEBUG_VIEW_UV 3

// One picture of a frame's content, such as an eye, a mirror or a shadow cascade. Set at least its
// target, its width and height, and its camera.
typedef struct ThrongView {
    // Set by `throng_view_init`.
    size_t size;
    // The kind of pass that it is drawn in. It stays null for a headless renderer.
    ThrongTarget target;
    // Its top left pixel in that pass. Default: (0, 0).
    uint32_t x;
    uint32_t y;
    // In pixels. With a 0, nothing is drawn.
    uint32_t width;
    uint32_t height;
    ThrongCamera camera;
    // At most 16. Default: none.
    const ThrongLight *lights;
    size_t light_count;
    // Which of the frame's contents it shows, by position. Default: null, for all.
    const size_t *only;
    size_t only_count;
    // The linear ambient light from above. Default: 1.
    ThrongRgb sky;
    // That from below. Default: 1.
    ThrongRgb ground;
    // Default: none.
    ThrongFog fog;
    // The VRM avatar whose eyes these are, in one of the frame's crowds. Default: null.
    ThrongAvatar first_person;
    // Default: off.
    ThrongDebugView debug;
    // Detail that is smaller than this may be dropped, and with 0 none is. Default: 1/3.
    float detail_px;
} ThrongView;

// A `PFN_vkVoidFunction`.
typedef void (*ThrongVulkanFunction)(void);

// The host's `vkGetInstanceProcAddr`, through which the renderer finds every Vulkan function.
typedef ThrongVulkanFunction (*ThrongVulkanLoader)(VkInstance_T *instance, const char *name);

// A set of optional device features. They save draw calls, and change no picture.
typedef uint32_t ThrongFeatures;
// `dualSrcBlend`.
#define THRONG_FEATURES_DUAL_SOURCE_BLEND 1
// `multiDrawIndirect` and `drawIndirectFirstInstance`.
#define THRONG_FEATURES_MULTI_DRAW 2

// How a renderer uses its device.
typedef struct ThrongRendererOptions {
    // Set by `throng_renderer_options_init`.
    size_t size;
    // Bytes of model data that one frame uploads. A model appears once all of it has arrived.
    // Default: no limit.
    uint64_t upload_budget;
    // Bytes of Live2D's masks, and again of its layers, past which they lose resolution. Default:
    // 64 MiB.
    uint64_t atlas_budget;
    // Bytes of buffers and images, past which calls fail. Default: no limit.
    uint64_t memory_limit;
    // Those that the device was made with. Default: none. A headless renderer takes all that its
    // device has.
    ThrongFeatures features;
    // How many prepared frames may be unfinished at once, from 1 to 64. Default: 2.
    uint32_t frames_in_flight;
    // Larger textures are halved until they fit. Default: the device's limit.
    uint32_t max_texture_side;
    // Bytes of the largest buffer of per-frame data. Default: 128 MiB.
    uint32_t max_frame_buffer;
    // Whether each kind of VRM material gets pipelines of its own. By default, only on a software
    // rasteriser.
    ThrongChoice specialize_shaders;
    // Whether loading a VRM model builds coarser meshes, for small avatars. Default: true.
    bool simplify_meshes;
} ThrongRendererOptions;

// How a colour attachment holds its values.
typedef uint32_t ThrongColorSpace;
// As its format suggests.
#define THRONG_COLOR_SPACE_AUTO 0
// It takes and blends linear light up to 1: an sRGB format. MToon is exact on it.
#define THRONG_COLOR_SPACE_LINEAR 1
// It takes and blends sRGB-encoded values: a UNORM format. Live2D is exact on it.
#define THRONG_COLOR_SPACE_ENCODED 2
// It takes and blends linear light of any brightness: a float format.
#define THRONG_COLOR_SPACE_HDR 3

// The attachments of a host's dynamic-rendering pass. Each format is a `VkFormat` of Vulkan 1.3
// itself, and by default 0, for none.
typedef struct ThrongTargetOptions {
    // Set by `throng_target_options_init`.
    size_t size;
    // It receives premultiplied alpha. With none, the target is for shadows, and gets the depth of
    // VRM avatars alone.
    int32_t color_format;
    // VRM avatars need one to look right.
    int32_t depth_format;
    // It is left alone.
    int32_t stencil_format;
    // Per pixel. Default: 1.
    uint32_t samples;
    ThrongColorSpace color_space;
    // The constant and the slope factor, for shadows. Default: none.
    float depth_bias[2];
    // Whether nearer means greater depth. Default: false.
    bool reverse_z;
} ThrongTargetOptions;

// Draws crowds inside the host's frame. It records into the host's command buffers, and never
// submits or waits.
typedef struct ThrongRenderer {
    uint64_t id;
} ThrongRenderer;

// A Live2D avatar that stands in the 3D scene.
typedef struct ThrongCard {
    ThrongAvatar avatar;
    // From the plane that the avatar is placed in to the world, column-major.
    float transform[16];
} ThrongCard;

// Something to draw. VRM avatars are in the world. Live2D avatars are on the screen, over all else
// and whatever the depth buffer holds, unless they are cards.
typedef struct ThrongContent {
    ThrongCrowd crowd;
    // With `as_cards`, the avatars to draw, from far to near. They test depth and never write it.
    const ThrongCard *cards;
    size_t card_count;
    bool as_cards;
} ThrongContent;

// One of the two parts of a view. The host draws its own opaque things before the second.
typedef uint32_t ThrongPhase;
// Opaque and cut-out VRM materials. For a target without colour, all that casts a shadow.
#define THRONG_PHASE_OPAQUE 0
// Blended VRM materials, and Live2D.
#define THRONG_PHASE_TRANSPARENT 1

// A renderer's memory, and the cost of its last frame over all views.
typedef struct ThrongRenderStats {
    // All its buffers and images now.
    uint64_t allocated_bytes;
    uint64_t triangles;
    // Those that were not culled, once for each view.
    size_t avatars;
    // A multi-draw counts once.
    size_t draw_calls;
    // The indexed draws that they hold.
    size_t draw_records;
    size_t mask_passes;
    size_t layer_passes;
    size_t uploaded_bytes;
    // Those that are not drawn yet, since their upload is spread over frames.
    size_t waiting_models;
    // Texels of the coarsest mask to a pixel: 1, unless the atlas's budget has taken resolution.
    float mask_scale;
    // Likewise for layers.
    float layer_scale;
} ThrongRenderStats;

// What the pixels of a headless renderer are.
typedef uint32_t ThrongPixels;
// 4 bytes of RGBA, blended in linear light, as MToon expects.
#define THRONG_PIXELS_SRGB 0
// 4 bytes of RGBA, blended as they are stored, as Live2D expects.
#define THRONG_PIXELS_UNORM 1
// 8 bytes: RGBA of half floats, in linear light of any brightness.
#define THRONG_PIXELS_HDR 2
// 4 bytes: the depth as a float.
#define THRONG_PIXELS_DEPTH 3

// How to make a headless renderer.
typedef struct ThrongHeadlessOptions {
    // Set by `throng_headless_options_init`.
    size_t size;
    // Null for the defaults.
    const ThrongRendererOptions *renderer;
    // Default: sRGB.
    ThrongPixels pixels;
    // Per pixel. Every device has 1 and 4. Default: 1.
    uint32_t samples;
    // Whether the cameras have reversed depth. Default: false.
    bool reverse_z;
    // Whether to run under the validation layer, and fail on its messages. Default: false.
    bool validate;
} ThrongHeadlessOptions;

// A device, a renderer and a picture, for a host that has no Vulkan of its own.
typedef struct ThrongHeadless {
    uint64_t id;
} ThrongHeadless;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `THRONG_VERSION` of the library that is running.
// Threads: any.
uint32_t throng_version(void);

// What went wrong in the last call on this thread that failed, or an empty string; never null. The
// library owns it, and it lasts until the next call on this thread that fails.
// Threads: any; each has its own message.
const char *throng_last_error(void);

// The number of handles that exist, of all kinds. Once the host has destroyed all of its own, it
// is 0. A leak checker cannot tell, since the library still reaches them.
// Threads: any.
size_t throng_object_count(void);

// Starts the library's worker threads, 1 to 1,024 of them. They last as long as the process.
// Without this call, one for each core starts when they are first needed: by a renderer, by a
// stage that is run apart, or by the update of a crowd that has no `parallel_for`. Once they run,
// it fails with `THRONG_STATUS_BUSY`.
// Threads: any.
ThrongStatus throng_start_threads(uint32_t count);

// Fills `limits`, of `size` bytes, with the defaults.
// Threads: any.
ThrongStatus throng_limits_init(ThrongLimits *limits, size_t size);

// Fills `options`, of `size` bytes, with the defaults.
// Threads: any.
ThrongStatus throng_load_options_init(ThrongLoadOptions *options, size_t size);

// Fills `reader`, of `size` bytes, with no callbacks yet.
// Threads: any.
ThrongStatus throng_reader_init(ThrongReader *reader, size_t size);

// Loads the model in a file, a folder or a zip. The path may go on inside a zip, as in
// `pack.zip/hero`. With a reader it is a path in that, and may be empty for the reader's top.
// `options` may be null. The caller destroys `*model`.
// Threads: any.
ThrongStatus throng_model_open(const char *path, const ThrongLoadOptions *options, ThrongModel *model);

// Loads a model from the `count` bytes of a zip, or of a file that refers to no other. `name` is
// what messages call them. `options` may be null. The caller destroys `*model`.
// Threads: any.
ThrongStatus throng_model_from_bytes(const char *name,
                                     const void *bytes,
                                     size_t count,
                                     const ThrongLoadOptions *options,
                                     ThrongModel *model);

// Ends the handle, those of the model's own clips, and all that was lent from them. Its avatars
// live on. Once no crowd or snapshot has one, a renderer unloads the model at its next frame, load
// or trim.
// Threads: changes `model`.
ThrongStatus throng_model_destroy(ThrongModel model);

// Fills `info`, of `size` bytes. Its text lasts until the model is destroyed.
// Threads: reads `model`.
ThrongStatus throng_model_get_info(ThrongModel model, ThrongModelInfo *info, size_t size);

// Fills `image`, of `size` bytes. What it points to lasts until the model is destroyed. An image
// of a VRM model that nothing uses gives `THRONG_STATUS_NOT_FOUND`.
// Threads: reads `model`.
ThrongStatus throng_model_get_image(ThrongModel model,
                                    uint32_t index,
                                    ThrongImage *image,
                                    size_t size);

// Decodes an image into the caller's `rgba`: four bytes a pixel with straight alpha, top row
// first, with no gap between rows. `capacity` must be at least 4 * width * height.
// Threads: reads `model`.
ThrongStatus throng_model_decode_image(ThrongModel model,
                                       uint32_t index,
                                       uint8_t *rgba,
                                       size_t capacity);

// Gives the length of one of a model's lists.
// Threads: reads `model`.
ThrongStatus throng_model_count(ThrongModel model, ThrongList list, uint32_t *count);

// Lends the name at an index, as the file has it: it may be empty, or repeat. It lasts until the
// model is destroyed.
// Threads: reads `model`.
ThrongStatus throng_model_get_name(ThrongModel model,
                                   ThrongList list,
                                   uint32_t index,
                                   const char **name);

// Gives the first index with that name; for a Live2D expression the last, as Cubism does. It
// searches, so keep the result. The switch of a part in a Live2D pose group is a parameter with an
// index past the list's end. It has the part's name, after `VISIBLE:` in Cubism 2.
// Threads: reads `model`.
ThrongStatus throng_model_find(ThrongModel model, ThrongList list, const char *name, uint32_t *index);

// Loads a clip. A Live2D one fits `model` alone, and is held to the limits and the root that
// the model was loaded with. A VRM one fits every VRM model, so `model` may be null for it.
// `options` may be null. The caller destroys `*clip`.
// Threads: reads `model`.
ThrongStatus throng_clip_open(const char *path,
                              ThrongModel model,
                              const ThrongLoadOptions *options,
                              ThrongClip *clip);

// As `throng_clip_open`, from the `count` bytes of a file. `name` is what messages call them. The
// caller destroys `*clip`.
// Threads: reads `model`.
ThrongStatus throng_clip_from_bytes(const char *name,
                                    const void *bytes,
                                    size_t count,
                                    ThrongModel model,
                                    const ThrongLoadOptions *options,
                                    ThrongClip *clip);

// Gives the clip at an index of `THRONG_LIST_CLIPS`. It fits that model alone. The model owns it,
// so the caller does not destroy it.
// Threads: reads `model`.
ThrongStatus throng_model_get_clip(ThrongModel model, uint32_t index, ThrongClip *clip);

// Ends the handle of a clip that the caller loaded, and the text that was lent from it. Avatars
// that play it go on.
// Threads: changes `clip`.
ThrongStatus throng_clip_destroy(ThrongClip clip);

// Fills `info`, of `size` bytes. Its text lasts until the clip is destroyed.
// Threads: reads `clip`.
ThrongStatus throng_clip_get_info(ThrongClip clip, ThrongClipInfo *info, size_t size);

// Loads a WAV file. `options` may be null. The caller destroys `*audio`.
// Threads: any.
ThrongStatus throng_audio_open(const char *path, const ThrongLoadOptions *options, ThrongAudio *audio);

// As `throng_audio_open`, from the `count` bytes of a file. `name` is what messages call them. The
// caller destroys `*audio`.
// Threads: any.
ThrongStatus throng_audio_from_bytes(const char *name,
                                     const void *bytes,
                                     size_t count,
                                     const ThrongLoadOptions *options,
                                     ThrongAudio *audio);

// Takes `count` samples of any scale, with the channels interleaved and `rate` frames in a second.
// The caller destroys `*audio`.
// Threads: any.
ThrongStatus throng_audio_from_samples(const float *samples,
                                       size_t count,
                                       uint16_t channels,
                                       uint32_t rate,
                                       ThrongAudio *audio);

// Gives a recording's length.
// Threads: reads `audio`.
ThrongStatus throng_audio_get_duration(ThrongAudio audio, double *seconds);

// Ends the handle. Avatars that speak the recording go on.
// Threads: changes `audio`.
ThrongStatus throng_audio_destroy(ThrongAudio audio);

// Makes an empty crowd for VRM or for Live2D. `options` may be null. The caller destroys `*crowd`.
// Threads: any.
ThrongStatus throng_crowd_create(ThrongFamily family,
                                 const ThrongCrowdOptions *options,
                                 ThrongCrowd *crowd);

// Ends the crowd, its avatars and all that was lent from it.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_destroy(ThrongCrowd crowd);

// Fills `info`, of `size` bytes. Its text lasts until the crowd is destroyed.
// Threads: reads `crowd`.
ThrongStatus throng_crowd_get_info(ThrongCrowd crowd, ThrongCrowdInfo *info, size_t size);

// Makes room for `more` avatars of a model, so that no spawn has to move the others. The room, and
// with it the model's memory, lasts until its last avatar leaves or the crowd is shrunk.
// Threads: changes `crowd`, and reads `model`.
ThrongStatus throng_crowd_reserve(ThrongCrowd crowd, ThrongModel model, size_t more);

// Frees the room that no avatar takes.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_shrink_to_fit(ThrongCrowd crowd);

// Removes an avatar. The last one of its batch moves into its row, and keeps its own handle.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_despawn(ThrongCrowd crowd, ThrongAvatar avatar);

// Tells whether an avatar is in the crowd.
// Threads: reads `crowd`.
ThrongStatus throng_crowd_contains(ThrongCrowd crowd,
                                   ThrongAvatar avatar,
                                   bool *contains);

// Fills `options`, of `size` bytes, with the defaults.
// Threads: any.
ThrongStatus throng_crowd_options_init(ThrongCrowdOptions *options, size_t size);

// Advances every avatar by `dt` seconds, and returns when all are done. With 0 no time passes, but
// new inputs still arrive. The result is the same, bit for bit, on any threads.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_update(ThrongCrowd crowd, float dt);

// As `throng_crowd_update`, but `control` first sets each avatar's inputs. That runs in parallel,
// so it scales where a loop over handles does not. `context` is used only during this call.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_update_with(ThrongCrowd crowd,
                                      float dt,
                                      ThrongControl control,
                                      void *context);

// Runs one stage for every avatar, at full detail and on the library's threads, so that the host
// can act between stages.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_run_stage(ThrongCrowd crowd, ThrongStage stage, float dt);

// Fills `info`, of `size` bytes.
// Threads: reads `crowd`.
ThrongStatus throng_avatar_get_info(ThrongCrowd crowd,
                                    ThrongAvatar avatar,
                                    ThrongAvatarInfo *info,
                                    size_t size);

// Sets the host's own number for an avatar, which is 0 at first.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_avatar_set_user_data(ThrongCrowd crowd,
                                         ThrongAvatar avatar,
                                         uint64_t user_data);

// Shows or hides an avatar. With detail on, a hidden one sleeps unless it has an importance of its
// own.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_avatar_set_visible(ThrongCrowd crowd,
                                       ThrongAvatar avatar,
                                       bool visible);

// Sets the height in pixels that an avatar counts as while detail is on. At 0 it sleeps, and at
// infinity it loses nothing. With `THRONG_AUTO`, as at first, the viewpoints decide.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_avatar_set_importance(ThrongCrowd crowd,
                                          ThrongAvatar avatar,
                                          float importance);

// Seeds an avatar's blinking and its random choices. All start with one seed, and so blink
// together.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_avatar_set_seed(ThrongCrowd crowd,
                                    ThrongAvatar avatar,
                                    uint64_t seed);

// Sets whether an avatar blinks by itself. At first a Live2D one does, and a VRM one does not.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_avatar_set_auto_blink(ThrongCrowd crowd,
                                          ThrongAvatar avatar,
                                          bool enabled);

// Drops all of an avatar's expressions at once.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_avatar_reset_expressions(ThrongCrowd crowd, ThrongAvatar avatar);

// Moves an avatar's mouth to a recording, from its start: by `gain` times the loudness over its
// peak. A gain of 3 suits speech. The avatar keeps the recording for as long as it needs it.
// Threads: changes `crowd`, or runs in its control callback; reads `audio`.
ThrongStatus throng_avatar_speak(ThrongCrowd crowd,
                                 ThrongAvatar avatar,
                                 ThrongAudio audio,
                                 float gain);

// Ends an avatar's speech, or the mouth level of a Live2D one.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_avatar_stop_speaking(ThrongCrowd crowd, ThrongAvatar avatar);

// Lets an avatar's hair and clothes hang at rest, as after a spawn. For VRM, those are its springs.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_avatar_reset_physics(ThrongCrowd crowd, ThrongAvatar avatar);

// Fills `options`, of `size` bytes, with the defaults.
// Threads: any.
ThrongStatus throng_play_options_init(ThrongPlayOptions *options, size_t size);

// Plays a clip in place of what played; for VRM, on its layer. The avatar keeps the clip for as
// long as it needs it. `options` may be null, and so may `started`, which is false only if a
// Live2D clip's priority was too low.
// Threads: changes `crowd`, or runs in its control callback; reads `clip`.
ThrongStatus throng_avatar_play(ThrongCrowd crowd,
                                ThrongAvatar avatar,
                                ThrongClip clip,
                                const ThrongPlayOptions *options,
                                bool *started);

// Drops all of an avatar's clips at once, with no event.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_avatar_stop(ThrongCrowd crowd, ThrongAvatar avatar);

// Fills `playback`, of `size` bytes. Live2D has only layer 0.
// Threads: reads `crowd`.
ThrongStatus throng_avatar_get_playback(ThrongCrowd crowd,
                                        ThrongAvatar avatar,
                                        uint32_t layer,
                                        ThrongPlayback *playback,
                                        size_t size);

// `throng_avatar_set_visible` for `count` avatars, with as many values.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_set_visibilities(ThrongCrowd crowd,
                                           const ThrongAvatar *avatars,
                                           const bool *visible,
                                           size_t count);

// `throng_avatar_set_importance` for `count` avatars, with as many values.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_set_importances(ThrongCrowd crowd,
                                          const ThrongAvatar *avatars,
                                          const float *importances,
                                          size_t count);

// Fills `options`, of `size` bytes, with the defaults.
// Threads: any.
ThrongStatus throng_detail_options_init(ThrongDetailOptions *options, size_t size);

// Lets avatars lose detail by their importance, or changes where they do. One that no viewpoint
// sees sleeps: its clocks and events go on, but it is not drawn. `options` may be null.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_enable_detail(ThrongCrowd crowd, const ThrongDetailOptions *options);

// Simulates every avatar in full again, and forgets the viewpoints and the budget.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_disable_detail(ThrongCrowd crowd);

// Sets all `count` views that the next frames are drawn in, those of shadows and mirrors too. They
// see Live2D's scene as the plane z = 0. With none, only a budget takes detail away. Detail must
// be on.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_set_viewpoints(ThrongCrowd crowd,
                                         const ThrongViewpoint *viewpoints,
                                         size_t count);

// Says that the viewpoints have jumped, so that distant avatars notice at once. Detail must be on.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_note_cut(ThrongCrowd crowd);

// Steers the time of an update towards a little under `budget`. Call it once a frame, with the
// time that the last update took. Both are in seconds. Detail must be on.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_keep_budget(ThrongCrowd crowd, double budget, double last_update);

// Gives back at once all that a budget has taken. Detail must be on.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_drop_budget(ThrongCrowd crowd);

// Takes what has happened since the last call. The crowd owns the array and its text. Unlike all
// else that it lends, they last until its next drain or its end, so the host may act on the crowd
// while it reads them.
// Threads: changes `crowd`.
ThrongStatus throng_crowd_drain_events(ThrongCrowd crowd, ThrongEvents *events);

// Copies a crowd, with its undrained events and its detail schedule. The caller destroys
// `*snapshot`, which may outlive the crowd.
// Threads: reads `crowd`.
ThrongStatus throng_crowd_snapshot(ThrongCrowd crowd, ThrongSnapshot *snapshot);

// Makes any crowd of the same family that of a snapshot, in all but its job system. The same calls
// then give the same handles, events and bits. The avatars of that moment are valid again; forget
// all others, since a spawn may give one out anew. The snapshot can be used again.
//
// If the snapshot is of another crowd, the two then share their avatars' handles, even those of
// later spawns. Neither can tell the other's from its own, and nor can a view's `first_person`.
// Threads: changes `crowd`, and reads `snapshot`.
ThrongStatus throng_crowd_restore(ThrongCrowd crowd, ThrongSnapshot snapshot);

// Frees a snapshot.
// Threads: changes `snapshot`.
ThrongStatus throng_snapshot_destroy(ThrongSnapshot snapshot);

// Finds a bone by its name in VRM 1.0, such as `leftUpperArm`.
// Threads: any.
ThrongStatus throng_bone_find(const char *name, ThrongBone *bone);

// Gives the mask of a bone and all below it.
// Threads: any.
ThrongStatus throng_bone_get_subtree(ThrongBone bone, uint64_t *mask);

// Fills `info`, of `size` bytes. Its text lasts until the model is destroyed.
// Threads: reads `model`.
ThrongStatus throng_vrm_model_get_info(ThrongModel model,
                                       ThrongVrmModelInfo *info,
                                       size_t size);

// Fills `node`, of `size` bytes.
// Threads: reads `model`.
ThrongStatus throng_vrm_model_get_node(ThrongModel model,
                                       uint32_t index,
                                       ThrongVrmNode *node,
                                       size_t size);

// Gives the node of a bone, or `THRONG_STATUS_NOT_FOUND` if the model lacks it.
// Threads: reads `model`.
ThrongStatus throng_vrm_model_find_bone(ThrongModel model, ThrongBone bone, uint32_t *node);

// Builds a model in which each avatar can also set the whole transform of `node_count` nodes, and
// the colours of `material_count` materials. A model leaves that out where it can, since what
// nothing changes costs nothing. The caller destroys `*derived`, which does not depend on `model`.
// Threads: reads `model`.
ThrongStatus throng_vrm_model_derive(ThrongModel model,
                                     const uint32_t *nodes,
                                     size_t node_count,
                                     const uint32_t *materials,
                                     size_t material_count,
                                     ThrongModel *derived);

// Fills `geometry`, of `size` bytes. Its arrays last until the model is destroyed.
// Threads: reads `model`.
ThrongStatus throng_vrm_model_get_geometry(ThrongModel model,
                                           ThrongVrmGeometry *geometry,
                                           size_t size);

// Fills `part`, of `size` bytes.
// Threads: reads `model`.
ThrongStatus throng_vrm_model_get_mesh_part(ThrongModel model,
                                            uint32_t index,
                                            ThrongVrmMeshPart *part,
                                            size_t size);

// Fills `material`, of `size` bytes.
// Threads: reads `model`.
ThrongStatus throng_vrm_model_get_material(ThrongModel model,
                                           uint32_t index,
                                           ThrongVrmMaterial *material,
                                           size_t size);

// Adds an avatar at rest, whose outputs are valid at once. The crowd owns it, and keeps the
// model's data for as long as it needs that.
// Threads: changes `crowd`, and reads `model`.
ThrongStatus throng_vrm_crowd_spawn(ThrongCrowd crowd,
                                    ThrongModel model,
                                    const ThrongTransform *placement,
                                    ThrongAvatar *avatar);

// Moves an avatar. Its hair feels that.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_placement(ThrongCrowd crowd,
                                             ThrongAvatar avatar,
                                             const ThrongTransform *placement);

// Moves an avatar so that its hair feels nothing, and swings on as it did.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_teleport(ThrongCrowd crowd,
                                        ThrongAvatar avatar,
                                        const ThrongTransform *placement);

// `throng_vrm_avatar_set_placement` for `count` avatars, with as many placements.
// Threads: changes `crowd`.
ThrongStatus throng_vrm_crowd_set_placements(ThrongCrowd crowd,
                                             const ThrongAvatar *avatars,
                                             const ThrongTransform *placements,
                                             size_t count);

// Sets a bone's turn from the T-pose, in the model's axes. Clips play over it.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_bone(ThrongCrowd crowd,
                                        ThrongAvatar avatar,
                                        ThrongBone bone,
                                        ThrongQuat rotation);

// Sets how far the hips are from their rest position, in the model's axes.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_hips_offset(ThrongCrowd crowd,
                                               ThrongAvatar avatar,
                                               ThrongVec3 offset);

// Sets every bone and the hips. A bone that the model lacks passes its rotation to those below it.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_pose(ThrongCrowd crowd,
                                        ThrongAvatar avatar,
                                        const ThrongVrmPose *pose);

// `throng_vrm_avatar_set_pose` for `count` avatars, with as many poses.
// Threads: changes `crowd`.
ThrongStatus throng_vrm_crowd_set_poses(ThrongCrowd crowd,
                                        const ThrongAvatar *avatars,
                                        const ThrongVrmPose *poses,
                                        size_t count);

// Returns what was set for bones and nodes to rest.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_reset_pose(ThrongCrowd crowd, ThrongAvatar avatar);

// Chooses what the bones' nodes follow: the pose and the clips, as at first, or else what is set
// for the nodes themselves.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_follows_humanoid(ThrongCrowd crowd,
                                                    ThrongAvatar avatar,
                                                    bool follows);

// Sets the local rotation of a bone's node or a posable one. Whatever else turns the node wins.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_node_rotation(ThrongCrowd crowd,
                                                 ThrongAvatar avatar,
                                                 uint32_t node,
                                                 ThrongQuat rotation);

// Sets the local translation of the hips' node or a posable one.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_node_translation(ThrongCrowd crowd,
                                                    ThrongAvatar avatar,
                                                    uint32_t node,
                                                    ThrongVec3 translation);

// Sets the local scale of the hips' node or a posable one.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_node_scale(ThrongCrowd crowd,
                                              ThrongAvatar avatar,
                                              uint32_t node,
                                              ThrongVec3 scale);

// Bends a limb so that it reaches a goal, after the clips. With a null `reach`, the pose decides
// again.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_reach(ThrongCrowd crowd,
                                         ThrongAvatar avatar,
                                         ThrongLimb limb,
                                         const ThrongVrmReach *reach);

// `throng_vrm_avatar_set_reach` on one limb of `count` avatars, with as many reaches.
// Threads: changes `crowd`.
ThrongStatus throng_vrm_crowd_set_reaches(ThrongCrowd crowd,
                                          const ThrongAvatar *avatars,
                                          ThrongLimb limb,
                                          const ThrongVrmReach *reaches,
                                          size_t count);

// Fades out whatever a layer plays, over that many seconds.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_stop_layer(ThrongCrowd crowd,
                                          ThrongAvatar avatar,
                                          uint32_t layer,
                                          float seconds);

// Moves a layer's clip to a time, with no event and no root motion.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_seek(ThrongCrowd crowd,
                                    ThrongAvatar avatar,
                                    uint32_t layer,
                                    float seconds);

// Sets the speed of a layer's clip.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_speed(ThrongCrowd crowd,
                                         ThrongAvatar avatar,
                                         uint32_t layer,
                                         float speed);

// Sets the weight of a layer's clip, from 0 to 1.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_weight(ThrongCrowd crowd,
                                          ThrongAvatar avatar,
                                          uint32_t layer,
                                          float weight);

// Sets an expression's weight, which is clamped to 0 to 1.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_expression(ThrongCrowd crowd,
                                              ThrongAvatar avatar,
                                              uint32_t expression,
                                              float weight);

// Sets a morph's weight, as a face tracker does. Expressions add to it.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_morph(ThrongCrowd crowd,
                                         ThrongAvatar avatar,
                                         uint32_t morph,
                                         float weight);

// `throng_vrm_avatar_set_expression` for `count` avatars, which may repeat, with as many weights.
// Threads: changes `crowd`.
ThrongStatus throng_vrm_crowd_set_expressions(ThrongCrowd crowd,
                                              const ThrongAvatar *avatars,
                                              const ThrongIndexedValue *weights,
                                              size_t count);

// `throng_vrm_avatar_set_morph` for `count` avatars, which may repeat, with as many weights.
// Threads: changes `crowd`.
ThrongStatus throng_vrm_crowd_set_morphs(ThrongCrowd crowd,
                                         const ThrongAvatar *avatars,
                                         const ThrongIndexedValue *weights,
                                         size_t count);

// Sets where an avatar looks. On a model with no look-at, that does nothing.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_gaze(ThrongCrowd crowd,
                                        ThrongAvatar avatar,
                                        ThrongVrmGaze gaze);

// `throng_vrm_avatar_set_gaze` for `count` avatars, with as many gazes.
// Threads: changes `crowd`.
ThrongStatus throng_vrm_crowd_set_gazes(ThrongCrowd crowd,
                                        const ThrongAvatar *avatars,
                                        const ThrongVrmGaze *gazes,
                                        size_t count);

// Sets the linear colour and the alpha that renderers multiply an avatar by.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_tint(ThrongCrowd crowd,
                                        ThrongAvatar avatar,
                                        ThrongRgba tint);

// `throng_vrm_avatar_set_tint` for `count` avatars, with as many tints.
// Threads: changes `crowd`.
ThrongStatus throng_vrm_crowd_set_tints(ThrongCrowd crowd,
                                        const ThrongAvatar *avatars,
                                        const ThrongRgba *tints,
                                        size_t count);

// Sets a linear colour of a material that has a `values_index`; see `throng_vrm_model_derive`.
// Expressions start from it.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_material_color(ThrongCrowd crowd,
                                                  ThrongAvatar avatar,
                                                  uint32_t material,
                                                  ThrongMaterialColor which,
                                                  ThrongRgba color);

// Fills `options`, of `size` bytes, with the defaults.
// Threads: any.
ThrongStatus throng_vrm_spring_options_init(ThrongVrmSpringOptions *options, size_t size);

// Sets how an avatar's springs run. `options` may be null.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_spring_options(ThrongCrowd crowd,
                                                  ThrongAvatar avatar,
                                                  const ThrongVrmSpringOptions *options);

// Gives the settings that one of an avatar's spring joints has now.
// Threads: reads `crowd`.
ThrongStatus throng_vrm_avatar_get_spring_settings(ThrongCrowd crowd,
                                                   ThrongAvatar avatar,
                                                   uint32_t joint,
                                                   ThrongVrmSpringSettings *spring);

// Gives one of an avatar's spring joints settings of its own.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_set_spring_settings(ThrongCrowd crowd,
                                                   ThrongAvatar avatar,
                                                   uint32_t joint,
                                                   const ThrongVrmSpringSettings *spring);

// Gives all of an avatar's spring joints the model's settings again.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_vrm_avatar_reset_spring_settings(ThrongCrowd crowd,
                                                     ThrongAvatar avatar);

// Sets a pull on every spring joint of the crowd, in the world. It adds to gravity, and has its
// unit.
// Threads: changes `crowd`.
ThrongStatus throng_vrm_crowd_set_wind(ThrongCrowd crowd, ThrongVec3 wind);

// Sets all `count` shapes, such as a floor, that the hair of the whole crowd avoids.
// Threads: changes `crowd`.
ThrongStatus throng_vrm_crowd_set_colliders(ThrongCrowd crowd,
                                            const ThrongVrmCollider *colliders,
                                            size_t count);

// Lists the crowd's batches: up to `capacity` of them, of `size` bytes each, and in `*count` how
// many there are. Their arrays last until the next call that changes the crowd.
// Threads: reads `crowd`.
ThrongStatus throng_vrm_crowd_get_batches(ThrongCrowd crowd,
                                          ThrongVrmBatch *batches,
                                          size_t size,
                                          size_t capacity,
                                          size_t *count);

// Fills `info`, of `size` bytes. Its arrays last until the next call that changes the crowd.
// Threads: reads `crowd`.
ThrongStatus throng_vrm_avatar_get_info(ThrongCrowd crowd,
                                        ThrongAvatar avatar,
                                        ThrongVrmAvatarInfo *info,
                                        size_t size);

// Measures a box around an avatar's posed vertices. A `rough` one is looser and far cheaper, so
// cull by it first.
// Threads: reads `crowd`.
ThrongStatus throng_vrm_avatar_get_bounds(ThrongCrowd crowd,
                                          ThrongAvatar avatar,
                                          bool rough,
                                          ThrongBox3 *bounds);

// Gives the pose that an avatar shows, after clips, IK, the gaze and constraints.
// Threads: reads `crowd`.
ThrongStatus throng_vrm_avatar_get_pose(ThrongCrowd crowd,
                                        ThrongAvatar avatar,
                                        ThrongVrmPose *pose);

// Gives a node's world matrix, as an attachment needs it.
// Threads: reads `crowd`.
ThrongStatus throng_vrm_avatar_get_world_matrix(ThrongCrowd crowd,
                                                ThrongAvatar avatar,
                                                uint32_t node,
                                                ThrongMatrix *matrix);

// Gives a node's transform relative to its parent.
// Threads: reads `crowd`.
ThrongStatus throng_vrm_avatar_get_local_transform(ThrongCrowd crowd,
                                                   ThrongAvatar avatar,
                                                   uint32_t node,
                                                   ThrongTransform *transform);

// Gives the weight with which an expression was applied, after clips and overrides.
// Threads: reads `crowd`.
ThrongStatus throng_vrm_avatar_get_expression_weight(ThrongCrowd crowd,
                                                     ThrongAvatar avatar,
                                                     uint32_t expression,
                                                     float *weight);

// Lists a skin's matrices as glTF defines and orders them, for a host that draws the file's own
// meshes: up to `capacity` of them, and in `*count` how many there are.
// Threads: reads `crowd`.
ThrongStatus throng_vrm_avatar_get_skin_matrices(ThrongCrowd crowd,
                                                 ThrongAvatar avatar,
                                                 uint32_t skin,
                                                 ThrongMatrix *matrices,
                                                 size_t capacity,
                                                 size_t *count);

// Lists, for each mesh part, whether the pose or the placement mirrors it, so that its front faces
// are clockwise: up to `capacity` of them, and in `*count` how many there are.
// Threads: reads `crowd`.
ThrongStatus throng_vrm_avatar_get_mirrored_parts(ThrongCrowd crowd,
                                                  ThrongAvatar avatar,
                                                  bool *clockwise,
                                                  size_t capacity,
                                                  size_t *count);

// Fills `info`, of `size` bytes.
// Threads: reads `model`.
ThrongStatus throng_live2d_model_get_info(ThrongModel model,
                                          ThrongLive2dModelInfo *info,
                                          size_t size);

// Fills `parameter`, of `size` bytes. Its text lasts until the model is destroyed.
// Threads: reads `model`.
ThrongStatus throng_live2d_model_get_parameter(ThrongModel model,
                                               uint32_t index,
                                               ThrongLive2dParameter *parameter,
                                               size_t size);

// Fills `part`, of `size` bytes. Its text lasts until the model is destroyed.
// Threads: reads `model`.
ThrongStatus throng_live2d_model_get_part(ThrongModel model,
                                          uint32_t index,
                                          ThrongLive2dPart *part,
                                          size_t size);

// Gives the clip that the settings list at an index of a group, such as `Idle`. The model owns it,
// so the caller does not destroy it.
// Threads: reads `model`.
ThrongStatus throng_live2d_model_find_clip(ThrongModel model,
                                           const char *group,
                                           uint32_t index,
                                           ThrongClip *clip);

// Loads an expression onto the end of a model's list, where it stays, and gives its index. It is
// held to the limits and the root that the model was loaded with. `options` may be null.
// Threads: reads `model`.
ThrongStatus throng_live2d_model_open_expression(ThrongModel model,
                                                 const char *path,
                                                 const ThrongLoadOptions *options,
                                                 uint32_t *index);

// As `throng_live2d_model_open_expression`, from the `count` bytes of a file. `name` is what the
// list and messages call it.
// Threads: reads `model`.
ThrongStatus throng_live2d_model_expression_from_bytes(ThrongModel model,
                                                       const char *name,
                                                       const void *bytes,
                                                       size_t count,
                                                       const ThrongLoadOptions *options,
                                                       uint32_t *index);

// Gives the repairs that loading an added expression made, each on a line of its own. Those of a
// listed one are the model's. The text lasts until the model is destroyed.
// Threads: reads `model`.
ThrongStatus throng_live2d_model_get_expression_warnings(ThrongModel model,
                                                         uint32_t index,
                                                         const char **warnings);

// Fills `drawable`, of `size` bytes. Its arrays and text last until the model is destroyed.
// Threads: reads `model`.
ThrongStatus throng_live2d_model_get_drawable(ThrongModel model,
                                              uint32_t index,
                                              ThrongLive2dDrawable *drawable,
                                              size_t size);

// Fills `offscreen`, of `size` bytes. Its array lasts until the model is destroyed.
// Threads: reads `model`.
ThrongStatus throng_live2d_model_get_offscreen(ThrongModel model,
                                               uint32_t index,
                                               ThrongLive2dOffscreen *offscreen,
                                               size_t size);

// Gives the placement that makes `content`, such as a model's canvas, as large as fits in the
// middle of `frame`.
// Threads: any.
ThrongStatus throng_live2d_placement_fitting(ThrongBox2 content,
                                             ThrongBox2 frame,
                                             ThrongLive2dPlacement *placement);

// Adds an avatar at rest, whose outputs are valid at once. The crowd owns it, and keeps the
// model's data for as long as it needs that.
// Threads: changes `crowd`, and reads `model`.
ThrongStatus throng_live2d_crowd_spawn(ThrongCrowd crowd,
                                       ThrongModel model,
                                       const ThrongLive2dPlacement *placement,
                                       ThrongAvatar *avatar);

// Moves an avatar, at once. Its hair feels nothing.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_placement(ThrongCrowd crowd,
                                                ThrongAvatar avatar,
                                                const ThrongLive2dPlacement *placement);

// `throng_live2d_avatar_set_placement` for `count` avatars, with as many placements.
// Threads: changes `crowd`.
ThrongStatus throng_live2d_crowd_set_placements(ThrongCrowd crowd,
                                                const ThrongAvatar *avatars,
                                                const ThrongLive2dPlacement *placements,
                                                size_t count);

// Runs all stages but `THRONG_STAGE_DEFORM`, at full detail and on the library's threads. The host
// can then change live parameters, before it runs that stage.
// Threads: changes `crowd`.
ThrongStatus throng_live2d_crowd_animate(ThrongCrowd crowd, float dt);

// Switches a stage of an avatar's updates on or off. At first all are on.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_stage_enabled(ThrongCrowd crowd,
                                                    ThrongAvatar avatar,
                                                    ThrongStage stage,
                                                    bool enabled);

// Plays a clip that the avatar's seed draws from `group`; with null, from a group that is drawn
// first. `options` may be null. So may `clip`, which gets the model's own handle, or null if the
// priority was too low.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_play_random(ThrongCrowd crowd,
                                              ThrongAvatar avatar,
                                              const char *group,
                                              const ThrongPlayOptions *options,
                                              ThrongClip *clip);

// Fades out all of an avatar's clips, each over its own time.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_fade_out_motions(ThrongCrowd crowd,
                                                   ThrongAvatar avatar);

// Turns an avatar's head, body and eyes. (0, 0) is straight ahead, and 1 is as far right or up as
// it can turn.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_gaze(ThrongCrowd crowd,
                                           ThrongAvatar avatar,
                                           ThrongVec2 gaze);

// `throng_live2d_avatar_set_gaze` for `count` avatars, with as many gazes.
// Threads: changes `crowd`.
ThrongStatus throng_live2d_crowd_set_gazes(ThrongCrowd crowd,
                                           const ThrongAvatar *avatars,
                                           const ThrongVec2 *gazes,
                                           size_t count);

// Holds an avatar's mouth open by `level`, from 0 to 1, in place of any recording.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_mouth_level(ThrongCrowd crowd,
                                                  ThrongAvatar avatar,
                                                  float level);

// `throng_live2d_avatar_set_mouth_level` for `count` avatars, with as many levels.
// Threads: changes `crowd`.
ThrongStatus throng_live2d_crowd_set_mouth_levels(ThrongCrowd crowd,
                                                  const ThrongAvatar *avatars,
                                                  const float *levels,
                                                  size_t count);

// Sets a pull on an avatar's Cubism 3 physics, in which gravity is about (0, 1).
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_wind(ThrongCrowd crowd,
                                           ThrongAvatar avatar,
                                           ThrongVec2 wind);

// Shows the first part of each pose group, at once.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_reset_pose(ThrongCrowd crowd, ThrongAvatar avatar);

// Fades to an expression from the one that is set. It lasts for `seconds`, and then the last
// lasting one returns; with `THRONG_AUTO`, it is the lasting one.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_expression(ThrongCrowd crowd,
                                                 ThrongAvatar avatar,
                                                 uint32_t expression,
                                                 float seconds);

// As `throng_live2d_avatar_set_expression`, with one that the avatar's seed draws from those that
// the settings list. `expression` gets its index, and may be null.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_random_expression(ThrongCrowd crowd,
                                                        ThrongAvatar avatar,
                                                        float seconds,
                                                        uint32_t *expression);

// Fades in an expression on top of the others. It stays when another is set, as a change of
// costume should.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_stack_expression(ThrongCrowd crowd,
                                                   ThrongAvatar avatar,
                                                   uint32_t expression);

// Fades out an expression that is set or stacked. One that was set for a time gives way early.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_remove_expression(ThrongCrowd crowd,
                                                    ThrongAvatar avatar,
                                                    uint32_t expression);

// Drops the expression that is set, at once. Stacked ones stay.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_unset_expression(ThrongCrowd crowd,
                                                   ThrongAvatar avatar);

// Moves a parameter `weight` of the way to `value`, so all the way with 1. That lasts until a clip
// or another call changes it.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_parameter(ThrongCrowd crowd,
                                                ThrongAvatar avatar,
                                                uint32_t parameter,
                                                float value,
                                                float weight);

// Adds to a parameter. That lasts until a clip or another call changes it.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_add_parameter(ThrongCrowd crowd,
                                                ThrongAvatar avatar,
                                                uint32_t parameter,
                                                float value);

// As `throng_live2d_avatar_set_parameter`, for one frame. Call it after
// `throng_live2d_crowd_animate`.
// Threads: changes `crowd`.
ThrongStatus throng_live2d_avatar_set_live_parameter(ThrongCrowd crowd,
                                                     ThrongAvatar avatar,
                                                     uint32_t parameter,
                                                     float value,
                                                     float weight);

// As `throng_live2d_avatar_add_parameter`, for one frame. Call it after
// `throng_live2d_crowd_animate`.
// Threads: changes `crowd`.
ThrongStatus throng_live2d_avatar_add_live_parameter(ThrongCrowd crowd,
                                                     ThrongAvatar avatar,
                                                     uint32_t parameter,
                                                     float value);

// Keeps a parameter at `value` until it is released, whatever else writes it. Physics feels it.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_hold_parameter(ThrongCrowd crowd,
                                                 ThrongAvatar avatar,
                                                 uint32_t parameter,
                                                 float value);

// Ends the hold on a parameter.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_release_parameter(ThrongCrowd crowd,
                                                    ThrongAvatar avatar,
                                                    uint32_t parameter);

// Gives an avatar's parameters the values that they had at the spawn, and undoes what clips have
// done to its opacity. Holds stay.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_reset_parameters(ThrongCrowd crowd,
                                                   ThrongAvatar avatar);

// `throng_live2d_avatar_set_parameter` with a weight of 1, for `count` avatars, which may repeat,
// with as many values.
// Threads: changes `crowd`.
ThrongStatus throng_live2d_crowd_set_parameters(ThrongCrowd crowd,
                                                const ThrongAvatar *avatars,
                                                const ThrongIndexedValue *values,
                                                size_t count);

// `throng_live2d_avatar_hold_parameter` for `count` avatars, which may repeat, with as many values.
// Threads: changes `crowd`.
ThrongStatus throng_live2d_crowd_hold_parameters(ThrongCrowd crowd,
                                                 const ThrongAvatar *avatars,
                                                 const ThrongIndexedValue *values,
                                                 size_t count);

// Sets all live parameters of `count` avatars, for a host that animates by itself and then runs
// `THRONG_STAGE_DEFORM`. The `value_count` values are each avatar's whole list, one after another.
// Threads: changes `crowd`.
ThrongStatus throng_live2d_crowd_set_live_parameters(ThrongCrowd crowd,
                                                     const ThrongAvatar *avatars,
                                                     size_t count,
                                                     const float *values,
                                                     size_t value_count);

// Fades an avatar's finished picture, at once, so that covered layers stay covered. It is clamped
// to 0 to 1.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_opacity(ThrongCrowd crowd,
                                              ThrongAvatar avatar,
                                              float opacity);

// `throng_live2d_avatar_set_opacity` for `count` avatars, with as many opacities.
// Threads: changes `crowd`.
ThrongStatus throng_live2d_crowd_set_opacities(ThrongCrowd crowd,
                                               const ThrongAvatar *avatars,
                                               const float *opacities,
                                               size_t count);

// Sets a part's own opacity, clamped to 0 to 1. It lasts, unless the part is in a pose group.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_part_opacity(ThrongCrowd crowd,
                                                   ThrongAvatar avatar,
                                                   uint32_t part,
                                                   float opacity);

// Replaces a colour of all drawables below a part. With a null `color`, they have their own again.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_part_color(ThrongCrowd crowd,
                                                 ThrongAvatar avatar,
                                                 uint32_t part,
                                                 ThrongTint tint,
                                                 const ThrongRgb *color);

// Replaces a colour of one drawable. With a null `color`, it has its own again.
// Threads: changes `crowd`, or runs in its control callback.
ThrongStatus throng_live2d_avatar_set_drawable_color(ThrongCrowd crowd,
                                                     ThrongAvatar avatar,
                                                     uint32_t drawable,
                                                     ThrongTint tint,
                                                     const ThrongRgb *color);

// Lists the crowd's batches: up to `capacity` of them, of `size` bytes each, and in `*count` how
// many there are. Their arrays last until the next call that changes the crowd.
// Threads: reads `crowd`.
ThrongStatus throng_live2d_crowd_get_batches(ThrongCrowd crowd,
                                             ThrongLive2dBatch *batches,
                                             size_t size,
                                             size_t capacity,
                                             size_t *count);

// Fills `info`, of `size` bytes. Its arrays last until the next call that changes the crowd.
// Threads: reads `crowd`.
ThrongStatus throng_live2d_avatar_get_info(ThrongCrowd crowd,
                                           ThrongAvatar avatar,
                                           ThrongLive2dAvatarInfo *info,
                                           size_t size);

// Gives the frontmost avatar that is drawn and has a triangle under a point of the scene, or
// `THRONG_STATUS_NOT_FOUND`. Texture alpha and masks play no role.
// Threads: reads `crowd`.
ThrongStatus throng_live2d_crowd_avatar_at(ThrongCrowd crowd,
                                           ThrongVec2 point,
                                           ThrongAvatar *avatar);

// Lists what an avatar has under a point of the scene: up to `capacity` indices, and in `*count`
// how many there are. `list` is `THRONG_LIST_HIT_AREAS`, in the model's order; or
// `THRONG_LIST_DRAWABLES` or `THRONG_LIST_PARTS`, from front to back.
// Threads: reads `crowd`.
ThrongStatus throng_live2d_avatar_hit(ThrongCrowd crowd,
                                      ThrongAvatar avatar,
                                      ThrongVec2 point,
                                      ThrongList list,
                                      uint32_t *indices,
                                      size_t capacity,
                                      size_t *count);

// Pins a point of the scene to a drawable, or gives `THRONG_STATUS_NOT_FOUND` if no triangle of
// that holds it. The caller destroys `*pin`.
// Threads: reads `crowd`.
ThrongStatus throng_live2d_avatar_pin(ThrongCrowd crowd,
                                      ThrongAvatar avatar,
                                      uint32_t drawable,
                                      ThrongVec2 point,
                                      ThrongPin *pin);

// Gives where a pin is on an avatar now.
// Threads: reads `crowd` and `pin`.
ThrongStatus throng_live2d_avatar_get_pinned(ThrongCrowd crowd,
                                             ThrongAvatar avatar,
                                             ThrongPin pin,
                                             ThrongPinned *pinned);

// Frees a pin.
// Threads: changes `pin`.
ThrongStatus throng_pin_destroy(ThrongPin pin);

// Makes a camera at `position` that looks at `target`, with +Y up. `fov_y` is the full angle in
// radians, and `aspect` the width over the height.
// Threads: any.
ThrongStatus throng_camera_perspective(ThrongVec3 position,
                                       ThrongVec3 target,
                                       float fov_y,
                                       float aspect,
                                       float near_plane,
                                       float far_plane,
                                       ThrongCamera *camera);

// Makes a camera that shows a rectangle of the XY plane, as Live2D's scene needs it.
// Threads: any.
ThrongStatus throng_camera_flat(ThrongVec2 center,
                                ThrongVec2 extent,
                                ThrongCamera *camera);

// Gives the same camera with depth 1 at the near plane and 0 at the far one. The two may be one
// variable.
// Threads: any.
ThrongStatus throng_camera_reverse_z(const ThrongCamera *camera, ThrongCamera *reversed);

// Gives the viewpoint of a camera whose picture is `height` pixels high.
// Threads: any.
ThrongStatus throng_camera_get_viewpoint(const ThrongCamera *camera,
                                         float height,
                                         ThrongViewpoint *viewpoint);

// Fills `view`, of `size` bytes, with the defaults.
// Threads: any.
ThrongStatus throng_view_init(ThrongView *view, size_t size);

// Gives the optional features that a physical device of `instance` has, or
// `THRONG_STATUS_UNSUPPORTED` if it cannot run the renderer. The host makes its device with those
// that it wants, and with `dynamicRendering` and `synchronization2`.
// Threads: any.
ThrongStatus throng_vulkan_get_features(ThrongVulkanLoader loader,
                                        VkInstance_T *instance,
                                        VkPhysicalDevice_T *physical_device,
                                        ThrongFeatures *features);

// Fills `options`, of `size` bytes, with the defaults.
// Threads: any.
ThrongStatus throng_renderer_options_init(ThrongRendererOptions *options, size_t size);

// Fills `options`, of `size` bytes, with the defaults.
// Threads: any.
ThrongStatus throng_target_options_init(ThrongTargetOptions *options, size_t size);

// Makes a renderer with no target yet. `instance` was made for Vulkan 1.3 or later, and `device`
// from its `physical_device`, with `dynamicRendering`, `synchronization2` and the options'
// features. The host keeps them, and they outlive the renderer. `options` may be null. The caller
// destroys `*renderer`.
// Threads: any.
ThrongStatus throng_renderer_create(ThrongVulkanLoader loader,
                                    VkInstance_T *instance,
                                    VkPhysicalDevice_T *physical_device,
                                    VkDevice_T *device,
                                    const ThrongRendererOptions *options,
                                    ThrongRenderer *renderer);

// Frees the renderer, its targets and all that it has on the device. Every frame that it prepared
// must have finished.
// Threads: changes `renderer`.
ThrongStatus throng_renderer_destroy(ThrongRenderer renderer);

// Builds the pipelines for a kind of pass, which takes a while. A repeat gives the same target,
// which lasts as long as the renderer.
// Threads: changes `renderer`.
ThrongStatus throng_renderer_add_target(ThrongRenderer renderer,
                                        const ThrongTargetOptions *options,
                                        ThrongTarget *target);

// Queues a model for upload ahead of its first avatar. A frame does so for any that it meets. It
// stays on the device until it is unloaded, or as `throng_model_destroy` says.
// Threads: changes `renderer`, and reads `model`.
ThrongStatus throng_renderer_load(ThrongRenderer renderer, ThrongModel model);

// Tells whether all of a model has been uploaded, so that its avatars are drawn.
// Threads: reads `renderer` and `model`.
ThrongStatus throng_renderer_is_ready(ThrongRenderer renderer,
                                      ThrongModel model,
                                      bool *ready);

// Frees what the device holds of a model, once the frames in flight have finished.
// Threads: changes `renderer`, and reads `model`.
ThrongStatus throng_renderer_unload(ThrongRenderer renderer, ThrongModel model);

// Frees at once all but the loaded models. Every frame that was prepared must have finished.
// Threads: changes `renderer`.
ThrongStatus throng_renderer_trim(ThrongRenderer renderer);

// Plans a frame of `content_count` contents in `view_count` views, and records all that comes
// before the host's passes. It copies what it needs, so the crowds may change as soon as it
// returns. The frame can be drawn until the next call that changes the renderer.
//
// `commands` is recording, outside any pass. Unless the call fails, which records nothing, the
// host submits it to the same graphics queue as all earlier frames, and after them. The frame that
// was prepared `frames_in_flight` frames ago has finished.
// Threads: changes `renderer` and `commands`, and reads the crowds.
ThrongStatus throng_renderer_prepare(ThrongRenderer renderer,
                                     VkCommandBuffer_T *commands,
                                     const ThrongContent *contents,
                                     size_t content_count,
                                     const ThrongView *views,
                                     size_t view_count);

// Records one phase of the view at that position in the prepared frame. It leaves its own
// pipeline, descriptor sets, buffers, viewport and scissor bound.
//
// `commands` is recording inside a dynamic-rendering pass that matches the view's target and holds
// its area. It runs after the commands of this frame's preparation, on the same queue, and before
// those of the next.
// Threads: reads `renderer`, and changes `commands`.
ThrongStatus throng_renderer_draw(ThrongRenderer renderer,
                                  VkCommandBuffer_T *commands,
                                  size_t view,
                                  ThrongPhase phase);

// Fills `stats`, of `size` bytes.
// Threads: reads `renderer`.
ThrongStatus throng_renderer_get_stats(ThrongRenderer renderer,
                                       ThrongRenderStats *stats,
                                       size_t size);

// Fills `options`, of `size` bytes, with the defaults.
// Threads: any.
ThrongStatus throng_headless_options_init(ThrongHeadlessOptions *options, size_t size);

// Opens the best Vulkan device, with a picture of `width` by `height` pixels. `options` may be
// null. The caller destroys `*headless`.
// Threads: any.
ThrongStatus throng_headless_create(uint32_t width,
                                    uint32_t height,
                                    const ThrongHeadlessOptions *options,
                                    ThrongHeadless *headless);

// Waits for the device, and frees everything. It does so even if it reports what validation has
// found.
// Threads: changes `headless`.
ThrongStatus throng_headless_destroy(ThrongHeadless headless);

// Starts to draw `content_count` contents in `view_count` views, in order and with one depth
// buffer, on an sRGB-encoded background. Each view lies within the picture. The crowds may change
// as soon as it returns.
// Threads: changes `headless`, and reads the crowds.
ThrongStatus throng_headless_draw(ThrongHeadless headless,
                                  ThrongRgba background,
                                  const ThrongContent *contents,
                                  size_t content_count,
                                  const ThrongView *views,
                                  size_t view_count);

// Waits for the last picture, and copies it into the caller's `pixels`: top row first, with no gap
// between rows. `capacity` is in bytes, and must hold all of it. Alpha is premultiplied, unless
// 8-bit pixels are asked for with `straight_alpha`, as image files have it.
// Threads: changes `headless`.
ThrongStatus throng_headless_read_pixels(ThrongHeadless headless,
                                         bool straight_alpha,
                                         void *pixels,
                                         size_t capacity);

// Frees what the device holds of a model, once the frames in flight have finished.
// Threads: changes `headless`, and reads `model`.
ThrongStatus throng_headless_unload(ThrongHeadless headless, ThrongModel model);

// Waits until all is drawn, and frees all but the loaded models.
// Threads: changes `headless`.
ThrongStatus throng_headless_trim(ThrongHeadless headless);

// Fills `stats`, of `size` bytes.
// Threads: reads `headless`.
ThrongStatus throng_headless_get_stats(ThrongHeadless headless,
                                       ThrongRenderStats *stats,
                                       size_t size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* THRONG_H */
