var<immediate> clip_from_world: mat4x4f;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ground: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Varyings {
    let ground = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 28.0 - 14.0;
    // A little below 0, since a walk's soles dip.
    return Varyings(clip_from_world * vec4f(ground.x, -0.04, ground.y, 1.0), ground);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let cell = vec2i(floor(in.ground));
    return vec4f(vec3f(0.2 + 0.1 * f32((cell.x + cell.y) & 1)), 1.0);
}
