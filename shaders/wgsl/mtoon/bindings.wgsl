// What the MToon shaders read. The Rust side documents each member.

const NONE = 0xffffffffu;

// What a pipeline has to be able to do: a bit for each texture slot, and those below. Clearing a bit
// that neither the material nor the view needs changes no pixel.
override abilities: u32 = 0xfffffffu;
const DOES_MTOON = 0x200u;
const DOES_PBR = 0x400u;
const DOES_RIM = 0x800u;
const DOES_UV_ANIMATION = 0x1000u;
const DOES_AVATAR_VALUES = 0x2000u;
const DOES_UV_TRANSFORM = 0x4000u;
const DOES_VERTEX_COLOR = 0x8000u;
const DOES_FOG = 0x10000u;
const DOES_DEBUG = 0x20000u;
const DOES_ENCODING = 0x40000u;

fn can(ability: u32) -> bool {
    return (abilities & ability) != 0u;
}

struct ViewLight {
    position: vec4f,
    color: vec3f,
    inverse_range: f32,
}

struct View {
    clip_from_world: mat4x4f,
    eye: vec4f,
    depth_plane: vec4f,
    sky: vec3f,
    light_count: u32,
    ground: vec3f,
    unit_height: f32,
    fog_color: vec3f,
    fog_density: f32,
    fog_start: f32,
    fog_slope: f32,
    debug: u32,
    output: u32,
    lights: array<ViewLight, 16>,
}

// `View.debug`
const SHOW_NORMALS = 1u;
const SHOW_LIT_RATE = 2u;
const SHOW_UV = 3u;

// `View.output`
const ENCODED = 1u;
const HDR = 2u;

// The core's `MaterialValues`.
struct Values {
    base: vec4f,
    emission: vec4f,
    shade: vec4f,
    matcap: vec4f,
    rim: vec4f,
    outline: vec4f,
    uv_add: vec4f,
    uv_keep: vec4f,
}

// The core's `Morph`.
struct Morph {
    position: vec3f,
    weight: u32,
    normal: vec3f,
}

struct TextureTransform {
    offset_scale: vec4f,
    rotation: vec2f,
    uv_set: u32,
    flags: u32,
}

// `TextureTransform.flags`, which are 0 without a texture.
const CLAMPS = vec2u(2u, 4u);

struct Material {
    values: Values,
    textures: array<TextureTransform, 9>,
    uv_speed: vec3f,
    shading: u32,
    row: u32,
    blends: u32,
    alpha_cutoff: f32,
    emissive_strength: f32,
    normal_scale: f32,
    shading_shift: f32,
    shading_shift_scale: f32,
    shading_toony: f32,
    gi_equalization: f32,
    rim_lighting_mix: f32,
    rim_power: f32,
    rim_lift: f32,
    outline_metres: f32,
    outline_heights: f32,
    outline_lighting_mix: f32,
    metallic: f32,
    roughness: f32,
}

// `Material.shading`
const MTOON = 0u;
const UNLIT = 1u;
const PBR = 2u;

// `Material.textures`. PBR keeps its metallic-roughness texture in the shade's place.
const BASE = 0;
const SHADE = 1;
const SHIFT = 2;
const NORMAL = 3;
const EMISSION = 4;
const MATCAP = 5;
const RIM = 6;
const WIDTH = 7;
const MASK = 8;

@group(0) @binding(0) var<uniform> view: View;

@group(1) @binding(0) var<storage> palettes: array<mat3x4f>;
@group(1) @binding(1) var<storage> morph_weights: array<f32>;
@group(1) @binding(2) var<storage> avatar_values: array<Values>;

@group(2) @binding(0) var<storage> morphs: array<Morph>;

@group(3) @binding(0) var<uniform> material: Material;
@group(3) @binding(1) var base_texture: texture_2d<f32>;
@group(3) @binding(2) var base_sampler: sampler;
@group(3) @binding(3) var shade_texture: texture_2d<f32>;
@group(3) @binding(4) var shade_sampler: sampler;
@group(3) @binding(5) var shift_texture: texture_2d<f32>;
@group(3) @binding(6) var shift_sampler: sampler;
@group(3) @binding(7) var normal_texture: texture_2d<f32>;
@group(3) @binding(8) var normal_sampler: sampler;
@group(3) @binding(9) var emission_texture: texture_2d<f32>;
@group(3) @binding(10) var emission_sampler: sampler;
@group(3) @binding(11) var matcap_texture: texture_2d<f32>;
@group(3) @binding(12) var matcap_sampler: sampler;
@group(3) @binding(13) var rim_texture: texture_2d<f32>;
@group(3) @binding(14) var rim_sampler: sampler;
@group(3) @binding(15) var width_texture: texture_2d<f32>;
@group(3) @binding(16) var width_sampler: sampler;
@group(3) @binding(17) var mask_texture: texture_2d<f32>;
@group(3) @binding(18) var mask_sampler: sampler;

// Both stages read textures through what follows. Browsers refuse a sample with implicit derivatives
// under a condition that differs between avatars, so such conditions come from uniforms alone.

fn has_texture(slot: i32) -> bool {
    return can(1u << u32(slot)) && material.textures[slot].flags != 0u;
}

// `row` is the avatar's place in `avatar_values`, if it has values of its own for this material.
fn values_of(row: u32) -> Values {
    if !can(DOES_AVATAR_VALUES) || row == NONE {
        return material.values;
    }
    return avatar_values[row];
}

struct Coordinates {
    // Both UV sets.
    uvs: vec4f,
    // How expressions move the textures, as in `Values`.
    add: vec4f,
    keep: f32,
    // Scrolling that `uvs` leaves out: so far in each of so many laps of time.
    lap_scroll: vec2f,
    laps: f32,
}

// Time comes as whole laps and the seconds since. Dropping whole periods from what moved during the
// laps leaves the seconds their precision, however long the avatar lives.
const LAP_SECONDS = 4096.0;

// `step * count`, less whole periods of a plain or a mirrored repeat.
fn repeated(step: vec2f, count: f32) -> vec2f {
    return 2.0 * fract(fract(0.5 * step) * count);
}

// Where a slot reads its texture.
fn texture_uv(slot: i32, at: Coordinates) -> vec2f {
    if !can(DOES_UV_TRANSFORM) {
        return at.uvs.xy;
    }
    let own = material.textures[slot];
    let offset_scale = own.offset_scale * at.keep + at.add;
    var uv = offset_scale.xy + turn(select(at.uvs.xy, at.uvs.zw, own.uv_set == 1u) * offset_scale.zw, own.rotation);
    if is_animated() {
        // Only the texture's own axes have a period, and only where they repeat.
        let step = turn(at.lap_scroll * offset_scale.zw, own.rotation);
        uv += select(repeated(step, at.laps), step * at.laps, (vec2u(own.flags) & CLAMPS) != vec2u(0u));
    }
    return uv;
}

fn turn(uv: vec2f, cos_sin: vec2f) -> vec2f {
    return vec2f(dot(uv, cos_sin), uv.y * cos_sin.x - uv.x * cos_sin.y);
}

fn is_animated() -> bool {
    return can(DOES_UV_ANIMATION) && any(material.uv_speed != vec3f(0.0));
}

// Scrolls and turns both UV sets.
fn animate(at: Coordinates, mask: f32, time: vec2f) -> Coordinates {
    const TURN = 6.2831853;
    let speed = material.uv_speed * mask;
    let angle = TURN * fract(fract(speed.z * (LAP_SECONDS / TURN)) * time.x) + speed.z * time.y;
    let cos_sin = vec2f(cos(angle), sin(angle));
    let turned = vec4f(turn(at.uvs.xy - 0.5, cos_sin), turn(at.uvs.zw - 0.5, cos_sin)) + 0.5;
    return Coordinates(turned + speed.xyxy * time.y, at.add, at.keep, speed.xy * LAP_SECONDS, time.x);
}

fn unit_or_zero(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}
