// Strokes, boxes and letters over the scene, in pixels from the top left.

var<immediate> picture: vec2f;

// The columns and rows of a bitmap.
const CELL = vec2u(7u, 14u);

struct Shape {
    // A stroke's two ends, or a bitmap's two corners.
    @location(0) ends: vec4f,
    // Linear, with straight alpha.
    @location(1) color: vec4f,
    @location(2) bitmap: vec4u,
    // A stroke's. It is 0 for a bitmap.
    @location(3) radius: f32,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) ends: vec4f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) bitmap: vec4u,
    @location(3) @interpolate(flat) radius: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, shape: Shape) -> Varyings {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u));
    var pixel = mix(shape.ends.xy, shape.ends.zw, corner);
    if shape.radius > 0.0 {
        let span = shape.ends.zw - shape.ends.xy;
        let along = select(vec2f(1.0, 0.0), normalize(span), length(span) > 1e-3);
        let reach = (2.0 * corner - 1.0) * (shape.radius + 1.0);
        pixel = shape.ends.xy + corner.x * span + reach.x * along + reach.y * vec2f(-along.y, along.x);
    }
    let clip = (2.0 * pixel / picture - 1.0) * vec2f(1.0, -1.0);
    return Varyings(vec4f(clip, 0.0, 1.0), shape.ends, shape.color, shape.bitmap, shape.radius);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let offset = in.position.xy - in.ends.xy;
    let span = in.ends.zw - in.ends.xy;
    var coverage: f32;
    if in.radius > 0.0 {
        let nearest = span * saturate(dot(offset, span) / max(dot(span, span), 1e-6));
        coverage = saturate(in.radius + 0.5 - distance(offset, nearest));
    } else {
        let texel = min(vec2u(offset / span * vec2f(CELL)), CELL - 1u);
        let bit = texel.y * CELL.x + texel.x;
        coverage = f32((in.bitmap[bit / 32u] >> (bit % 32u)) & 1u);
    }
    return vec4f(in.color.rgb, 1.0) * in.color.a * coverage;
}
