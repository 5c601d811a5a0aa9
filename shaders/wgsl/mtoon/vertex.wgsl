// Morphs, skinning and the outline's hull.

// The core's `Vertex`.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) weights: vec4f,
    @location(4) joints: vec4u,
    @location(5) color: vec4f,
    @location(6) tangent: vec4f,
    @location(7) morphs: vec2u,
}

struct Instance {
    @location(8) tint: vec4f,
    // The avatar's first matrix, morph weight and material values.
    @location(9) firsts: vec3u,
    @location(10) time: vec2f,
}

struct Varyings {
    // An outline of width 0 has to tie with its surface, to lose the depth test.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) tangent: vec4f,
    @location(5) @interpolate(flat) tint: vec4f,
    @location(6) @interpolate(flat) row: u32,
    // Derivatives depend on these, and lavapipe 22 reads no storage for pixels outside the triangle.
    @location(7) @interpolate(flat) uv_add: vec4f,
    @location(8) @interpolate(flat) time_and_uv_keep: vec3f,
}

fn coordinates(in: Varyings) -> Coordinates {
    return Coordinates(in.uvs, in.uv_add, in.time_and_uv_keep.z, vec2f(0.0), 0.0);
}

// Most vertices have only one or two joints. A loop would be shorter, but SwiftShader miscompiles it.
fn skin_matrix(joints: vec4u, weights: vec4f) -> mat3x4f {
    var sum = palettes[joints.x] * weights.x;
    if weights.y > 0.0 {
        sum += palettes[joints.y] * weights.y;
    }
    // The heaviest come first.
    if weights.z > 0.0 {
        sum += palettes[joints.z] * weights.z;
        if weights.w > 0.0 {
            sum += palettes[joints.w] * weights.w;
        }
    }
    return sum;
}

// Everything but the clip position.
fn pose(vertex: Vertex, instance: Instance) -> Varyings {
    var position = vertex.position;
    var normal = vertex.normal;
    if instance.firsts.y != NONE {
        for (var index = vertex.morphs.x; index < vertex.morphs.y; index++) {
            let weight = morph_weights[instance.firsts.y + morphs[index].weight];
            position += weight * morphs[index].position;
            normal += weight * morphs[index].normal;
        }
    }

    // The columns of a palette matrix are the rows of its transform, so vectors go on the left.
    let skin = skin_matrix(instance.firsts.x + vertex.joints, vertex.weights);
    // The cofactors are the inverse transpose times the determinant.
    let cofactors = mat3x3f(cross(skin[1].xyz, skin[2].xyz), cross(skin[2].xyz, skin[0].xyz), cross(skin[0].xyz, skin[1].xyz));
    let handedness = select(1.0, -1.0, dot(skin[0].xyz, cofactors[0]) < 0.0);

    var out: Varyings;
    out.position = vec4f(position, 1.0) * skin;
    out.normal = unit_or_zero(normal * cofactors) * handedness;
    out.tangent = vec4f(unit_or_zero(vec4f(vertex.tangent.xyz, 0.0) * skin), vertex.tangent.w * handedness);
    out.uvs = vertex.uvs;
    out.color = select(vertex.color, vec4f(1.0), material.shading == MTOON);
    out.tint = instance.tint;
    out.row = select(instance.firsts.z + material.row, NONE, material.row == NONE);
    let values = values_of(out.row);
    out.uv_add = values.uv_add;
    out.time_and_uv_keep = vec3f(instance.time, values.uv_keep.x);
    return out;
}

@vertex
fn surface_vertex(vertex: Vertex, instance: Instance) -> Varyings {
    var out = pose(vertex, instance);
    out.clip = view.clip_from_world * vec4f(out.position, 1.0);
    return out;
}

@vertex
fn outline_vertex(vertex: Vertex, instance: Instance) -> Varyings {
    var out = pose(vertex, instance);
    let picture_height = view.unit_height * (view.clip_from_world * vec4f(out.position, 1.0)).w;
    var width = material.outline_metres + material.outline_heights * picture_height;
    if has_texture(WIDTH) {
        var at = coordinates(out);
        if is_animated() {
            let mask = textureSampleLevel(mask_texture, mask_sampler, texture_uv(MASK, at), 0.0);
            at = animate(at, mask.b, instance.time);
        }
        width *= textureSampleLevel(width_texture, width_sampler, texture_uv(WIDTH, at), 0.0).g;
    }
    out.position += out.normal * width;
    out.clip = view.clip_from_world * vec4f(out.position, 1.0);
    return out;
}
