// Live2D meshes, masks and layers. Colours are premultiplied, and blended as they are stored.

// 0 on a target that takes encoded values.
override is_linear_target: u32 = 0xfffffffu;

// `Vertex.mesh.w`
const COLOR_MODE = 0xffu;
const ALPHA_MODE_SHIFT = 8u;
const DOUBLE_SIDED = 0x10000u;
const MASKED = 0x20000u;
const MASK_INVERTED = 0x40000u;
// `Instance.firsts.w`
const MIRRORED = 0x80000u;
const CHANNEL_SHIFT = 24u;

const CLASSIC_ADD = 1u;
const CLASSIC_MULTIPLY = 2u;

struct Vertex {
    @location(0) uv: vec2f,
    // Its appearance and its mask's tile, counted within the avatar; its texture layer; flags.
    @location(1) mesh: vec4u,
}

struct Instance {
    // From the model's plane to clip space.
    @location(2) x_axis: vec4f,
    @location(3) y_axis: vec4f,
    @location(4) origin: vec4f,
    // The pixels that may be touched. A scissor would split the draw call.
    @location(5) bounds: vec4f,
    // The tile that a quad shows.
    @location(6) source: vec4f,
    // The avatar's first position, appearance and tile; flags.
    @location(7) firsts: vec4u,
}

struct Appearance {
    multiply: vec3f,
    opacity: f32,
    screen: vec3f,
}

@group(0) @binding(0) var<storage> positions: array<vec2f>;
@group(0) @binding(1) var<storage> appearances: array<Appearance>;
// A tile takes a pixel to the texel `pixel * z + xy`. Its w is 4 times the page, plus the channel.
@group(0) @binding(2) var<storage> tiles: array<vec4f>;
// A model's textures for a mesh, a layer for a quad.
@group(1) @binding(0) var source: texture_2d_array<f32>;
@group(1) @binding(1) var source_sampler: sampler;
@group(2) @binding(0) var masks: texture_2d_array<f32>;
@group(2) @binding(1) var mask_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) multiply_opacity: vec4f,
    @location(2) @interpolate(flat) screen: vec3f,
    @location(3) @interpolate(flat) bounds: vec4f,
    @location(4) @interpolate(flat) mask: vec4f,
    // A quad's tile. For a mesh, w is its texture layer.
    @location(5) @interpolate(flat) source: vec4f,
    @location(6) @interpolate(flat) flags: u32,
}

fn place(vertex: Vertex, instance: Instance, point: vec2f, source_tile: vec4f) -> Varyings {
    let appearance = appearances[instance.firsts.y + vertex.mesh.x];
    var out: Varyings;
    out.position = instance.x_axis * point.x + instance.y_axis * point.y + instance.origin;
    out.uv = vertex.uv;
    out.multiply_opacity = vec4f(appearance.multiply, appearance.opacity);
    out.screen = appearance.screen;
    out.bounds = instance.bounds;
    out.source = source_tile;
    out.flags = vertex.mesh.w | instance.firsts.w;
    if (out.flags & MASKED) != 0u {
        out.mask = tiles[instance.firsts.z + vertex.mesh.y];
    }
    return out;
}

@vertex
fn mesh_vertex(@builtin(vertex_index) index: u32, vertex: Vertex, instance: Instance) -> Varyings {
    return place(vertex, instance, positions[instance.firsts.x + index], vec4f(f32(vertex.mesh.z)));
}

// A quad's UVs are the corners of the unit square, which its instance stretches over the avatar.
@vertex
fn quad_vertex(vertex: Vertex, instance: Instance) -> Varyings {
    return place(vertex, instance, vertex.uv, instance.source);
}

// Culling happens here and not in the pipeline, so that all meshes can share a draw call.
fn is_drawn(in: Varyings, front: bool) -> bool {
    let inside = all(in.position.xy > in.bounds.xy) && all(in.position.xy < in.bounds.zw);
    let faces_us = front != ((in.flags & MIRRORED) != 0u);
    return inside && ((in.flags & DOUBLE_SIDED) != 0u || faces_us);
}

fn read_tile(atlas: texture_2d_array<f32>, filtering: sampler, tile: vec4f, pixel: vec2f) -> vec4f {
    let uv = (pixel * tile.z + tile.xy) / vec2f(textureDimensions(atlas));
    return textureSampleLevel(atlas, filtering, uv, u32(tile.w) / 4u, 0.0);
}

fn channel_unit(channel: u32) -> vec4f {
    return vec4f(vec4u(channel % 4u) == vec4u(0u, 1u, 2u, 3u));
}

fn mesh_texel(in: Varyings) -> vec4f {
    return textureSample(source, source_sampler, in.uv, u32(in.source.w));
}

fn quad_texel(in: Varyings) -> vec4f {
    return read_tile(source, source_sampler, in.source, in.position.xy);
}

// Applies the colours, the opacity and the mask. Transparent black changes nothing in any mode.
fn shade(in: Varyings, front: bool, texel: vec4f) -> vec4f {
    var coverage = select(0.0, in.multiply_opacity.w, is_drawn(in, front));
    if (in.flags & MASKED) != 0u {
        let channels = read_tile(masks, mask_sampler, in.mask, in.position.xy);
        // A mask that was too small to draw has a tile of no size.
        let mask = select(0.0, dot(channels, channel_unit(u32(in.mask.w))), in.mask.z > 0.0);
        coverage *= select(mask, 1.0 - mask, (in.flags & MASK_INVERTED) != 0u);
    }
    var color = texel.rgb * in.multiply_opacity.rgb;
    color += in.screen * (texel.a - color);
    if is_linear_target != 0u {
        // Additive meshes leave a layer with more colour than alpha.
        let scale = max(max(texel.a, color.r), max(max(color.g, color.b), 1e-6));
        color = srgb_to_linear(color / scale) * scale;
    }
    return vec4f(color, texel.a) * coverage;
}

// With an alpha of 0, the normal mode's blend factors add.
fn classic(in: Varyings, color: vec4f) -> vec4f {
    return vec4f(color.rgb, select(color.a, 0.0, (in.flags & COLOR_MODE) == CLASSIC_ADD));
}

@fragment
fn mesh_fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return classic(in, shade(in, front, mesh_texel(in)));
}

@fragment
fn quad_fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return classic(in, shade(in, front, quad_texel(in)));
}

@fragment
fn mask_fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return channel_unit(in.flags >> CHANNEL_SHIFT) * select(0.0, mesh_texel(in).a, is_drawn(in, front));
}
