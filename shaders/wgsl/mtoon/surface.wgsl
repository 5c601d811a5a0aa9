// What a material is like at one pixel, before any light falls on it.

struct Surface {
    values: Values,
    // Animated.
    at: Coordinates,
    base: vec4f,
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
}

fn read(slot: i32, image: texture_2d<f32>, filtering: sampler, at: Coordinates) -> vec4f {
    if !has_texture(slot) {
        return vec4f(1.0);
    }
    return textureSample(image, filtering, texture_uv(slot, at));
}

// `side` is −1 on the back of a double-sided surface.
fn surface_at(in: Varyings, side: f32) -> Surface {
    let values = values_of(in.row);
    var at = coordinates(in);
    if is_animated() {
        at = animate(at, read(MASK, mask_texture, mask_sampler, at).b, in.time_and_uv_keep.xy);
    }
    let base = values.base * select(vec4f(1.0), in.color, can(DOES_VERTEX_COLOR)) * read(BASE, base_texture, base_sampler, at);
    var normal = unit_or_zero(in.normal);
    if has_texture(NORMAL) {
        normal = mapped_normal(in, normal, texture_uv(NORMAL, at));
    }
    let to_eye = unit_or_zero(view.eye.xyz - in.position * view.eye.w);
    return Surface(values, at, base, in.position, normal * side, to_eye);
}

fn mapped_normal(in: Varyings, normal: vec3f, uv: vec2f) -> vec3f {
    let texel = textureSample(normal_texture, normal_sampler, uv).xyz * 2.0 - 1.0;

    // Without tangents, the map's +X follows u and its +Y runs against v.
    let along_x = dpdx(in.position);
    let along_y = dpdy(in.position);
    let facing = sign(dot(cross(along_x, along_y), normal));
    let gradients = mat2x3f(cross(along_y, normal), cross(normal, along_x)) * facing;
    let uv_x = dpdx(uv);
    let uv_y = dpdy(uv);
    var tangent = gradients * vec2f(uv_x.x, uv_y.x);
    var bitangent = gradients * -vec2f(uv_x.y, uv_y.y);
    if abs(in.tangent.w) > 0.5 {
        tangent = in.tangent.xyz - normal * dot(normal, in.tangent.xyz);
        bitangent = cross(normal, tangent) * in.tangent.w;
    }
    let frame = mat3x3f(unit_or_zero(tangent), unit_or_zero(bitangent), normal);
    return unit_or_zero(frame * vec3f(texel.xy * material.normal_scale, texel.z));
}
