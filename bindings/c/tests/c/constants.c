// Constants that their types lack.
#include "check.h"

void test_constants(void) {
    Solo it = solo(vrm_model), flat = solo(live2d_model);
    ThrongCrowd crowd;
    ThrongPlayOptions play;
    uint32_t count;
    FAILS(INVALID_ARGUMENT, throng_crowd_create(THRONG_FAMILY_LIVE2D + 1, NULL, &crowd));
    SAYS("ThrongFamily(3)");
    FAILS(INVALID_ARGUMENT, throng_crowd_create(THRONG_FAMILY_ANY, NULL, &crowd));
    FAILS(INVALID_ARGUMENT,
          throng_model_count(vrm_model, THRONG_LIST_UNLISTED_EXPRESSIONS + 1, &count));
    FAILS(INVALID_ARGUMENT, throng_crowd_run_stage(flat.crowd, THRONG_STAGE_DEFORM + 1, DT));
    FAILS(INVALID_ARGUMENT,
          throng_vrm_avatar_set_bone(IT, THRONG_BONE_COUNT, (ThrongQuat){0, 0, 0, 1}));
    FAILS(INVALID_ARGUMENT, throng_vrm_avatar_set_reach(IT, THRONG_LIMB_RIGHT_LEG + 1, NULL));
    FAILS(INVALID_ARGUMENT,
          throng_vrm_avatar_set_gaze(IT, (ThrongVrmGaze){.kind = THRONG_GAZE_KIND_OFF + 1}));
    FAILS(INVALID_ARGUMENT, throng_vrm_avatar_set_material_color(IT, 0, 6, (ThrongRgba){0}));
    FAILS(INVALID_ARGUMENT, throng_vrm_avatar_stop_layer(IT, 256, 0));
    FAILS(INVALID_ARGUMENT,
          throng_vrm_crowd_set_colliders(it.crowd, &(ThrongVrmCollider){.shape = 3}, 1));
    FAILS(INVALID_ARGUMENT,
          throng_live2d_avatar_set_part_color(flat.crowd, flat.avatar, 0, 2, NULL));
    OK(throng_play_options_init(SIZED(play)));
    play.grounded = play.priority = 3;
    FAILS(INVALID_ARGUMENT, throng_avatar_play(IT, walk, &play, NULL));
    FAILS(INVALID_ARGUMENT,
          throng_avatar_play(flat.crowd, flat.avatar, clip_for(live2d_model), &play, NULL));
    OK(throng_crowd_destroy(it.crowd));
    OK(throng_crowd_destroy(flat.crowd));
}
