// MToon 1.0 and glTF's metallic-roughness model. A light of 1 shows a surface in its base colour.

struct Shaded {
    color: vec3f,
    // The light on the lit side, for the debug view.
    lit: vec3f,
}

struct Ray {
    to_light: vec3f,
    color: vec3f,
}

// A directional light has a w of 0, and a unit offset that does not fade it.
fn ray_from(light: ViewLight, position: vec3f) -> Ray {
    let offset = light.position.xyz - position * light.position.w;
    let distance_squared = max(dot(offset, offset), 1e-4);
    let reach = distance_squared * light.inverse_range * light.inverse_range;
    return Ray(offset * inverseSqrt(distance_squared), light.color * saturate(1.0 - reach * reach) / distance_squared);
}

fn ambient(normal: vec3f) -> vec3f {
    return mix(view.ground, view.sky, 0.5 + 0.5 * normal.y);
}

fn emission(s: Surface) -> vec3f {
    let texel = read(EMISSION, emission_texture, emission_sampler, s.at);
    return s.values.emission.rgb * texel.rgb * material.emissive_strength;
}

fn rim(s: Surface) -> vec3f {
    var color = vec3f(0.0);
    let fresnel = saturate(1.0 - dot(s.normal, s.to_eye) + material.rim_lift);
    if can(DOES_RIM) && fresnel > 0.0 {
        color = s.values.rim.rgb * pow(fresnel, material.rim_power);
    }
    if has_texture(MATCAP) {
        // The nudge keeps the axes defined when looking straight down.
        let right = unit_or_zero(vec3f(s.to_eye.z + 1e-9, 0.0, -s.to_eye.x));
        let uv = 0.5 + 0.495 * vec2f(dot(right, s.normal), -dot(cross(s.to_eye, right), s.normal));
        let unmoved = Coordinates(uv.xyxy, vec4f(0.0), 1.0, vec2f(0.0), 0.0);
        color += s.values.matcap.rgb * read(MATCAP, matcap_texture, matcap_sampler, unmoved).rgb;
    }
    return color * read(RIM, rim_texture, rim_sampler, s.at).rgb;
}

fn shade_mtoon(s: Surface) -> Shaded {
    let shade = s.values.shade.rgb * read(SHADE, shade_texture, shade_sampler, s.at).rgb;
    let shift = material.shading_shift
        + material.shading_shift_scale * read(SHIFT, shift_texture, shift_sampler, s.at).r;
    let sharpness = 0.5 / max(1.0 - material.shading_toony, 1e-6);

    var all_light = vec3f(0.0);
    var lit = vec3f(0.0);
    for (var index = 0u; index < view.light_count; index++) {
        let ray = ray_from(view.lights[index], s.position);
        all_light += ray.color;
        lit += ray.color * saturate(0.5 + sharpness * (dot(s.normal, ray.to_light) + shift));
    }
    let raw_ambient = ambient(s.normal);
    let even_ambient = mix(raw_ambient, 0.5 * (view.sky + view.ground), material.gi_equalization);
    let rim_light = mix(vec3f(1.0), raw_ambient + all_light, material.rim_lighting_mix);
    let color = s.base.rgb * (lit + even_ambient) + shade * (all_light - lit) + rim(s) * rim_light;
    return Shaded(color + emission(s), lit);
}

// GGX's distribution and Smith's visibility, times pi.
fn specular(alpha_squared: f32, n_l: f32, n_v: f32, n_h: f32) -> f32 {
    let spread = n_h * n_h * (alpha_squared - 1.0) + 1.0;
    let cosines = vec2f(n_l, n_v);
    let hidden = cosines + sqrt(alpha_squared + (1.0 - alpha_squared) * cosines * cosines);
    return alpha_squared / (spread * spread * hidden.x * hidden.y);
}

fn shade_pbr(s: Surface) -> Shaded {
    // Below this, a highlight is smaller than a float can place.
    const LEAST_ROUGHNESS = 0.05;
    let texel = read(SHADE, shade_texture, shade_sampler, s.at);
    let metallic = material.metallic * texel.b;
    let alpha_squared = pow(clamp(material.roughness * texel.g, LEAST_ROUGHNESS, 1.0), 4.0);
    let diffuse = s.base.rgb * (1.0 - metallic);
    let head_on = mix(vec3f(0.04), s.base.rgb, metallic);

    var out = Shaded(ambient(s.normal) * diffuse + emission(s), vec3f(0.0));
    for (var index = 0u; index < view.light_count; index++) {
        let ray = ray_from(view.lights[index], s.position);
        let halfway = unit_or_zero(ray.to_light + s.to_eye);
        let n_l = saturate(dot(s.normal, ray.to_light));
        let grazing = max(1.0 - dot(s.to_eye, halfway), 1e-6);
        let fresnel = mix(head_on, vec3f(1.0), pow(grazing, 5.0));
        let gloss = specular(alpha_squared, n_l, saturate(dot(s.normal, s.to_eye)), saturate(dot(s.normal, halfway)));
        out.color += ray.color * n_l * mix(diffuse, vec3f(gloss), fresnel);
        out.lit += ray.color * n_l;
    }
    return out;
}

fn shade(s: Surface) -> Shaded {
    if can(DOES_MTOON) && material.shading == MTOON {
        return shade_mtoon(s);
    }
    if can(DOES_PBR) && material.shading == PBR {
        return shade_pbr(s);
    }
    return Shaded(s.base.rgb, vec3f(1.0));
}
