// Shows one channel of the mask atlas: red, green, blue or white, and dim where it is empty.

@fragment
fn overlay_fragment(in: Varyings) -> @location(0) vec4f {
    let channel = channel_unit(u32(in.source.w));
    let color = (channel.rgb + channel.a) * mix(0.25, 1.0, dot(quad_texel(in), channel));
    return vec4f(select(color, srgb_to_linear(color), is_linear_target != 0u), 1.0);
}
