// The blend modes of Cubism 5.3, which read a copy of the target. Modes have their numbers in a .moc3.

@group(3) @binding(0) var backdrop: texture_2d_array<f32>;

fn least(color: vec3f) -> f32 {
    return min(color.r, min(color.g, color.b));
}

fn greatest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn luminosity(color: vec3f) -> f32 {
    return dot(color, vec3f(0.3, 0.59, 0.11));
}

// Moves a colour to a luminosity, then towards that grey just enough to bring it into range.
fn with_luminosity(color: vec3f, grey: f32) -> vec3f {
    let chroma = color - luminosity(color);
    let room = vec2f(grey, 1.0 - grey) / max(vec2f(-least(chroma), greatest(chroma)), vec2f(1e-6));
    return grey + chroma * min(1.0, min(room.x, room.y));
}

fn with_saturation_of(color: vec3f, other: vec3f) -> vec3f {
    let spread = max(greatest(color) - least(color), 1e-6);
    return (color - least(color)) * (greatest(other) - least(other)) / spread;
}

fn hard_light(s: vec3f, d: vec3f) -> vec3f {
    return select(1.0 - 2.0 * (1.0 - s) * (1.0 - d), 2.0 * s * d, s < vec3f(0.5));
}

fn soft_light(s: vec3f, d: vec3f) -> vec3f {
    let lifted = select(sqrt(d), ((16.0 * d - 12.0) * d + 4.0) * d, d <= vec3f(0.25));
    return d + (2.0 * s - 1.0) * select(lifted - d, d * (1.0 - d), s <= vec3f(0.5));
}

fn color_dodge(s: vec3f, d: vec3f) -> vec3f {
    return saturate(d / max(1.0 - s, vec3f(1e-6)));
}

// The source and the destination have straight colours.
fn blend_colors(mode: u32, s: vec3f, d: vec3f) -> vec3f {
    switch mode {
        case 3u: { return min(s + d, vec3f(1.0)); }
        case 4u: { return s + d; }
        case 5u: { return min(s, d); }
        case 6u: { return s * d; }
        case 7u: { return 1.0 - color_dodge(1.0 - s, 1.0 - d); }
        case 8u: { return max(s + d - 1.0, vec3f(0.0)); }
        case 9u: { return max(s, d); }
        case 10u: { return s + d - s * d; }
        case 11u: { return color_dodge(s, d); }
        case 12u: { return hard_light(d, s); }
        case 13u: { return soft_light(s, d); }
        case 14u: { return hard_light(s, d); }
        case 15u: { return saturate(2.0 * s + d - 1.0); }
        case 16u: { return with_luminosity(with_saturation_of(s, d), luminosity(d)); }
        case 17u: { return with_luminosity(s, luminosity(d)); }
        default: { return s; }
    }
}

// The shares of a pixel that show both, the source alone, and the destination alone.
fn blend_coverages(mode: u32, s: f32, d: f32) -> vec3f {
    switch mode {
        case 1u: { return vec3f(s * d, 0.0, d * (1.0 - s)); }
        case 2u: { return vec3f(0.0, 0.0, d * (1.0 - s)); }
        case 3u: { return vec3f(min(s, d), max(s - d, 0.0), max(d - s, 0.0)); }
        case 4u: { return vec3f(max(s + d - 1.0, 0.0), min(s, 1.0 - d), min(d, 1.0 - s)); }
        default: { return vec3f(s * d, s * (1.0 - d), d * (1.0 - s)); }
    }
}

fn straight(color: vec4f) -> vec3f {
    return select(color.rgb / max(color.a, 1e-5), vec3f(0.0), color.a < 1e-5);
}

fn blend_with_backdrop(in: Varyings, color: vec4f) -> vec4f {
    // The copy covers this avatar's tile only, and lacks what this draw's other triangles wrote.
    if color.a <= 0.0 {
        discard;
    }
    let behind = textureLoad(backdrop, vec2u(in.position.xy), 0, 0);
    let s = straight(color);
    let d = straight(behind);
    let shares = blend_coverages((in.flags >> ALPHA_MODE_SHIFT) & 0xffu, color.a, behind.a);
    let both = blend_colors(in.flags & COLOR_MODE, s, d);
    return vec4f(mat3x3f(both, s, d) * shares, shares.x + shares.y + shares.z);
}

@fragment
fn mesh_backdrop_fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return blend_with_backdrop(in, shade(in, front, mesh_texel(in)));
}

@fragment
fn quad_backdrop_fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return blend_with_backdrop(in, shade(in, front, quad_texel(in)));
}
