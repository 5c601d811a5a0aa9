// The three classic blend modes in one pipeline: target = added + target * kept.

struct DualSource {
    @location(0) @blend_src(0) added: vec4f,
    @location(0) @blend_src(1) kept: vec4f,
}

@fragment
fn mesh_dual_source_fragment(in: Varyings, @builtin(front_facing) front: bool) -> DualSource {
    let color = classic(in, shade(in, front, mesh_texel(in)));
    if (in.flags & COLOR_MODE) == CLASSIC_MULTIPLY {
        return DualSource(vec4f(0.0), vec4f(color.rgb + (1.0 - color.a), 1.0));
    }
    return DualSource(color, vec4f(1.0 - color.a));
}
