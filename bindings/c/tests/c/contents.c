// What models hold, as a host with its own renderer reads it.
#include "check.h"

static void every_name_is_found(ThrongModel model) {
    for (ThrongList list = 0; list <= THRONG_LIST_UNLISTED_EXPRESSIONS; list++) {
        const char *name, *found;
        uint32_t count = count_of(model, list);
        for (uint32_t index = 0; index < count; index++) {
            OK(throng_model_get_name(model, list, index, &name));
            OK(throng_model_get_name(model, list, find(model, list, name), &found));
            CHECK(name == found);
        }
        FAILS(NOT_FOUND, throng_model_get_name(model, list, count, &name));
    }
}

static void vrm_specimen(void) {
    ThrongModel model;
    ThrongVrmModelInfo info;
    ThrongVrmMaterial it;
    OK(throng_model_open("specimen.vrm", NULL, &model));
    OK(throng_vrm_model_get_info(model, SIZED(info)));
    CHECK(!strcmp(info.name, "Specimen") && info.spec_version == 1 &&
          strstr(info.meta_json, "\"licenseUrl\""));

    OK(throng_vrm_model_get_material(model, 0, SIZED(it)));
    CHECK(it.shading == THRONG_SHADING_MTOON && it.alpha_mode == THRONG_ALPHA_MODE_MASK &&
          it.double_sided);
    const float numbers[] = {
        it.outline_metres,
        it.alpha_cutoff,
        it.values.base[0],
        it.values.shade[0],
        it.shading_shift,
        it.shading_toony,
        it.gi_equalization,
        it.rim_lighting_mix,
        it.rim_fresnel_power,
        it.rim_lift,
        it.outline_heights,
        it.outline_lighting_mix,
        it.uv_speed[0],
        it.uv_speed[1],
        it.uv_speed[2],
        it.normal_texture.strength,
        it.normal_texture.offset[0],
        it.normal_texture.scale[0],
        it.normal_texture.rotation,
    };
    for (size_t n = 0; n < LENGTH(numbers); n++) NEAR(numbers[n], 0.01 * n);
    const ThrongVrmTexture textures[] = {
        it.base_texture,  it.normal_texture,        it.emissive_texture,
        it.shade_texture, it.shading_shift_texture, it.matcap_texture,
        it.rim_texture,   it.outline_width_texture, it.uv_animation_mask_texture,
    };
    ThrongImage image;
    uint8_t rgba[4 * 9 * 2];
    for (size_t n = 0; n < LENGTH(textures); n++) {
        OK(throng_model_get_image(model, textures[n].image, SIZED(image)));
        CHECK(image.width == n + 1 && image.height == 2 && !strcmp(image.media_type, "image/png"));
        CHECK(image.encoded_bytes > 8 && !memcmp(image.encoded, "\x89PNG", 4));
        FAILS(INVALID_ARGUMENT,
              throng_model_decode_image(model, textures[n].image, rgba, 8 * image.width - 1));
        OK(throng_model_decode_image(model, textures[n].image, rgba, 8 * image.width));
        CHECK(rgba[0] == n && rgba[8 * image.width - 1] == 40);
    }
    CHECK(it.metallic_roughness_texture.image == THRONG_NONE && it.values_index == THRONG_NONE);
    OK(throng_model_get_image(model, THRONG_THUMBNAIL, SIZED(image)));
    CHECK(image.width == 5);

    const char *name;
    OK(throng_model_get_name(model, THRONG_LIST_MATERIALS, 0, &name));
    CHECK(!strcmp(name, "a\xef\xbf\xbd"
                        "b"));
    OK(throng_model_destroy(model));
}

static void vrm_nodes(void) {
    uint32_t head, neck;
    ThrongVrmNode node;
    OK(throng_vrm_model_find_bone(vrm_model, THRONG_BONE_HEAD, &head));
    OK(throng_vrm_model_find_bone(vrm_model, THRONG_BONE_NECK, &neck));
    OK(throng_vrm_model_get_node(vrm_model, head, SIZED(node)));
    CHECK(node.parent == neck && node.rest.translation.y > 0 && node.morphs.count == 0);
    OK(throng_vrm_model_get_node(vrm_model, find(vrm_model, THRONG_LIST_NODES, "face"),
                                 SIZED(node)));
    CHECK(node.morphs.count == count_of(vrm_model, THRONG_LIST_MORPHS) && node.morphs.count > 0);

    ThrongBone bone;
    uint64_t mask;
    OK(throng_bone_find("rightLittleDistal", &bone));
    CHECK(bone == THRONG_BONE_RIGHT_LITTLE_DISTAL);
    OK(throng_bone_find("leftUpperArm", &bone));
    CHECK(bone == THRONG_BONE_LEFT_UPPER_ARM);
    OK(throng_bone_get_subtree(THRONG_BONE_LEFT_FOOT, &mask));
    CHECK(mask == (1ull << THRONG_BONE_LEFT_FOOT | 1ull << THRONG_BONE_LEFT_TOES));
}

// Skins every drawn vertex as the header says to. The library's bounds must hold it, and snugly.
static void vrm_geometry(void) {
    Solo it = solo(vrm_model);
    ThrongVrmGeometry geometry;
    ThrongVrmAvatarInfo posed;
    ThrongBox3 bounds, rough;
    OK(throng_vrm_avatar_teleport(IT, &(ThrongTransform){{0, 10, 0}, {0, 0, 0, 1}, {1, 1, 1}}));
    OK(throng_vrm_avatar_set_morph(IT, find(vrm_model, THRONG_LIST_MORPHS, "aa"), 1));
    loop(IT, walk);
    advance(it.crowd, 20);
    OK(throng_vrm_model_get_geometry(vrm_model, SIZED(geometry)));
    OK(throng_vrm_avatar_get_info(IT, SIZED(posed)));
    OK(throng_vrm_avatar_get_bounds(IT, false, &bounds));
    OK(throng_vrm_avatar_get_bounds(IT, true, &rough));

    float top = 0, morphed = 0;
    for (uint32_t index = 0; index < count_of(vrm_model, THRONG_LIST_MESH_PARTS); index++) {
        ThrongVrmMeshPart part;
        OK(throng_vrm_model_get_mesh_part(vrm_model, index, SIZED(part)));
        CHECK(part.third_person.first + part.third_person.count <= geometry.index_count);
        for (uint32_t corner = 0; corner < part.third_person.count; corner++) {
            ThrongVrmVertex vertex =
                geometry.vertices[geometry.indices[part.third_person.first + corner]];
            for (uint32_t n = vertex.morphs[0]; n < vertex.morphs[1]; n++) {
                float shift = posed.morph_weights[geometry.morph_deltas[n].weight] *
                              geometry.morph_deltas[n].position[1];
                vertex.position[1] += shift;
                morphed += fabsf(shift);
            }
            float y = 0, *p = vertex.position;
            for (int n = 0; n < 4; n++) {
                const float *row = posed.palette[vertex.joints[n]].rows[1];
                y += vertex.weights[n] * (row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3]);
            }
            CHECK(y >= bounds.min.y - 1e-3f && y <= bounds.max.y + 1e-3f);
            top = fmaxf(top, y);
        }
    }
    CHECK(top > 11 && top > bounds.max.y - 0.2f && morphed > 0 && rough.max.x > bounds.max.x);
    OK(throng_crowd_destroy(it.crowd));
}

static void live2d_sample(void) {
    ThrongLive2dModelInfo info;
    ThrongLive2dParameter eye;
    ThrongClip wave, listed;
    ThrongClipInfo about;
    OK(throng_live2d_model_get_info(live2d_model, SIZED(info)));
    CHECK(info.generation == 3 && info.moc_version == 3 && info.canvas.min.x < info.canvas.max.x);
    OK(throng_live2d_model_get_parameter(
        live2d_model, find(live2d_model, THRONG_LIST_PARAMETERS, "ParamEyeLOpen"), SIZED(eye)));
    CHECK(eye.min == 0 && eye.max == 1 && eye.rest == 1 && eye.blinks && !eye.speaks);

    OK(throng_live2d_model_find_clip(live2d_model, "Wave", 0, &wave));
    FAILS(NOT_FOUND, throng_live2d_model_find_clip(live2d_model, "Wave", 1, &wave));
    OK(throng_model_get_clip(live2d_model, 1, &listed));
    OK(throng_clip_get_info(wave, SIZED(about)));
    CHECK(wave.id == listed.id && !strcmp(about.group, "Wave") && about.duration == 2 &&
          !about.sound);

    for (uint32_t index = 0; index < count_of(live2d_model, THRONG_LIST_DRAWABLES); index++) {
        ThrongLive2dDrawable it;
        OK(throng_live2d_model_get_drawable(live2d_model, index, SIZED(it)));
        CHECK(it.vertices.first + it.vertices.count <= info.vertex_count && it.index_count > 0);
        for (size_t corner = 0; corner < it.index_count; corner++) {
            CHECK(it.indices[corner] < it.vertices.count &&
                  fabsf(it.uvs[it.indices[corner]].y - 0.5f) <= 0.5f);
        }
    }
}

static void live2d_specimen(void) {
    ThrongModel model;
    ThrongLive2dPart part;
    ThrongLive2dDrawable content;
    ThrongLive2dOffscreen layer;
    OK(throng_model_open("specimen", NULL, &model));
    OK(throng_live2d_model_get_part(model, 0, SIZED(part)));
    OK(throng_live2d_model_get_drawable(model, find(model, THRONG_LIST_DRAWABLES, "Content"),
                                        SIZED(content)));
    OK(throng_live2d_model_get_offscreen(model, find(model, THRONG_LIST_OFFSCREENS, "Layer"),
                                         SIZED(layer)));
    CHECK(part.offscreen == 0 && part.parent == THRONG_NONE && content.offscreen == 0 &&
          content.part == 0);
    CHECK(content.compositing.mask_set == THRONG_NONE && !content.compositing.mask_drawables);
    ThrongLive2dCompositing it = layer.compositing;
    CHECK(it.color_blend == THRONG_COLOR_BLEND_OVERLAY &&
          it.alpha_blend == THRONG_ALPHA_BLEND_CONJOINT_OVER);
    CHECK(it.is_mask_inverted && it.mask_drawable_count == 1 &&
          it.mask_drawables[0] == find(model, THRONG_LIST_DRAWABLES, "Mask"));

    Solo one = solo(model);
    ThrongLive2dBatch batch;
    size_t count;
    OK(throng_live2d_crowd_get_batches(one.crowd, SIZED(batch), 1, &count));
    CHECK(batch.drawable_count == 2 && batch.offscreen_count == 1 &&
          batch.offscreens[0].opacity == 1);
    CHECK(batch.orders[0] + batch.orders[1] + batch.orders[2] == 3 &&
          SAME(batch.avatars[0], one.avatar));
    OK(throng_crowd_destroy(one.crowd));
    OK(throng_model_destroy(model));
}

void test_contents(void) {
    every_name_is_found(vrm_model);
    every_name_is_found(live2d_model);
    vrm_specimen();
    vrm_nodes();
    vrm_geometry();
    live2d_sample();
    live2d_specimen();
}
