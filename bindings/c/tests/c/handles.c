// Handles that are null, stale, foreign or made up.
#include "check.h"

static void stale_handles_stay_stale(void) {
    ThrongCrowd old = crowd_for(vrm_model, NULL);
    OK(throng_crowd_destroy(old));
    FAILS(INVALID_HANDLE, throng_crowd_destroy(old));
    SAYS("destroyed");

    // Enough to reuse its slot, and to fill several pages of the table.
    ThrongCrowd crowds[100];
    for (size_t n = 0; n < LENGTH(crowds); n++) crowds[n] = crowd_for(vrm_model, NULL);
    FAILS(INVALID_HANDLE, throng_crowd_update(old, DT));
    for (size_t n = 0; n < LENGTH(crowds); n++) OK(throng_crowd_destroy(crowds[n]));
}

static void no_other_bits_name_a_crowd(void) {
    Solo it = solo(vrm_model);
    FAILS(INVALID_HANDLE, throng_crowd_update((ThrongCrowd){0}, DT));
    SAYS("is null");
    FAILS(INVALID_HANDLE, throng_crowd_update((ThrongCrowd){vrm_model.id}, DT));
    SAYS("another kind");
    for (int bit = 0; bit < 64; bit++) {
        FAILS(INVALID_HANDLE, throng_crowd_update((ThrongCrowd){it.crowd.id ^ 1ull << bit}, DT));
    }
    for (int bit = 0; bit < 96; bit++) {
        ThrongAvatar forged = it.avatar;
        forged.bits[bit / 32] ^= 1u << bit % 32;
        FAILS(INVALID_HANDLE, throng_avatar_stop(it.crowd, forged));
    }
    OK(throng_crowd_destroy(it.crowd));
}

static void things_keep_to_their_own(void) {
    Solo it = solo(vrm_model), other = solo(vrm_model), flat = solo(live2d_model);
    FAILS(INVALID_HANDLE, throng_avatar_stop(it.crowd, other.avatar));
    FAILS(INVALID_HANDLE, throng_avatar_stop(it.crowd, (ThrongAvatar){0}));
    FAILS(WRONG_FAMILY, throng_live2d_avatar_set_opacity(IT, 1));
    FAILS(WRONG_FAMILY, throng_vrm_avatar_reset_pose(flat.crowd, flat.avatar));
    FAILS(WRONG_FAMILY, throng_avatar_play(IT, clip_for(live2d_model), NULL, NULL));
    FAILS(WRONG_FAMILY, throng_crowd_reserve(it.crowd, live2d_model, 1));

    ThrongModel twin;
    OK(throng_model_open("cubism3", NULL, &twin));
    FAILS(INVALID_HANDLE, throng_avatar_play(flat.crowd, flat.avatar, clip_for(twin), NULL, NULL));
    OK(throng_model_destroy(twin));

    OK(throng_crowd_despawn(IT));
    spawn(it.crowd, vrm_model, 0);
    FAILS(INVALID_HANDLE, throng_avatar_stop(IT));
    FAILS(INVALID_HANDLE, throng_crowd_despawn(IT));
    OK(throng_crowd_destroy(it.crowd));
    OK(throng_crowd_destroy(other.crowd));
    OK(throng_crowd_destroy(flat.crowd));
}

static void avatars_outlive_their_model(void) {
    ThrongModel model;
    OK(throng_model_open("cubism3", NULL, &model));
    Solo it = solo(model);
    ThrongClip own = clip_for(model);
    uint32_t cheek = find(model, THRONG_LIST_PARAMETERS, "ParamCheek");
    loop(IT, own);
    FAILS(INVALID_ARGUMENT, throng_clip_destroy(own));
    OK(throng_model_destroy(model));

    FAILS(INVALID_HANDLE, throng_avatar_play(IT, own, NULL, NULL));
    OK(throng_live2d_avatar_set_parameter(IT, cheek, 1, 1));
    uint64_t before = fingerprint(it.crowd);
    advance(it.crowd, 10);
    CHECK(fingerprint(it.crowd) != before && info_of(IT).model.id == model.id);
    ThrongEvents drained;
    OK(throng_crowd_drain_events(it.crowd, &drained));
    CHECK(drained.count == 1 && drained.events[0].clip.id == 0);
    OK(throng_crowd_destroy(it.crowd));
}

void test_handles(void) {
    stale_handles_stay_stale();
    no_other_bits_name_a_crowd();
    things_keep_to_their_own();
    avatars_outlive_their_model();
}
