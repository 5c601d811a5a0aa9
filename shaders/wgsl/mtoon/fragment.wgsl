// The fragment entry points. They return premultiplied alpha. Cut-outs have their own, since a shader
// that may discard loses the early depth test.

fn fogged(color: vec3f, position: vec3f) -> vec3f {
    let depth = dot(view.depth_plane, vec4f(position, 1.0));
    let thickness = view.fog_density * depth;
    let clear = (1.0 - saturate((depth - view.fog_start) * view.fog_slope)) * exp(-thickness * thickness);
    return mix(view.fog_color, color, clear);
}

fn finish(in: Varyings, s: Surface, shaded: Shaded) -> vec4f {
    var color = shaded.color * in.tint.rgb;
    if can(DOES_FOG) {
        color = fogged(color, s.position);
    }
    switch select(0u, view.debug, can(DOES_DEBUG)) {
        case SHOW_NORMALS: { color = 0.5 + 0.5 * s.normal; }
        case SHOW_LIT_RATE: { color = shaded.lit; }
        case SHOW_UV: { color = vec3f(fract(s.at.uvs.xy + repeated(s.at.lap_scroll, s.at.laps)), 0.0); }
        default: {}
    }
    // The target would clip too, but only after the colour has been multiplied by its alpha.
    if view.output != HDR {
        color = saturate(color);
    }
    if can(DOES_ENCODING) && view.output == ENCODED {
        color = linear_to_srgb(color);
    }
    return vec4f(color, 1.0) * select(1.0, saturate(s.base.a * in.tint.a), material.blends != 0u);
}

fn shade_outline(s: Surface) -> Shaded {
    let shaded = shade_mtoon(s);
    return Shaded(s.values.outline.rgb * mix(vec3f(1.0), shaded.color, material.outline_lighting_mix), shaded.lit);
}

// It comes last, since a discarded pixel no longer helps its neighbours to their derivatives.
fn cut_out(s: Surface) {
    if s.base.a < material.alpha_cutoff {
        discard;
    }
}

@fragment
fn surface_fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let s = surface_at(in, select(-1.0, 1.0, front));
    return finish(in, s, shade(s));
}

@fragment
fn surface_cutout_fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let s = surface_at(in, select(-1.0, 1.0, front));
    let color = finish(in, s, shade(s));
    cut_out(s);
    return color;
}

@fragment
fn outline_fragment(in: Varyings) -> @location(0) vec4f {
    let s = surface_at(in, 1.0);
    return finish(in, s, shade_outline(s));
}

@fragment
fn outline_cutout_fragment(in: Varyings) -> @location(0) vec4f {
    let s = surface_at(in, 1.0);
    let color = finish(in, s, shade_outline(s));
    cut_out(s);
    return color;
}

@fragment
fn depth_cutout_fragment(in: Varyings) {
    cut_out(surface_at(in, 1.0));
}
