// The last pass of deferred shading, which draws the sea's triangles in the picture with the colours already found.
//
// A pixel was shaded only for the triangle at its centre. Where a crest's outline crosses it, its other samples are on
// water at another distance. Each of those takes the neighbouring pixel that is nearest to it in distance, so the outline
// is still anti-aliased. This is the nearest-depth upsampling of inferred lighting (Kircher and Lawrance 2009).

@group(2) @binding(0) var shaded_sea: texture_2d_array<f32>;

// A sample whose distance key is within this fraction of its own pixel's is on the same stretch of water.
const SAME_WATER = 0.02;

fn shaded_pixel(pixel: vec2i) -> vec4f {
    return textureLoad(shaded_sea, clamp(pixel, vec2i(), vec2i(frame.viewport_size) - 1), 0, 0);
}

// Of two shaded pixels, the one whose distance is more like `key`. A pixel with no sea never is.
fn nearer_to(key: f32, best: vec4f, other: vec4f) -> vec4f {
    let is_better = other.a > 0.0 && (best.a == 0.0 || abs(other.a - key) < abs(best.a - key));
    return select(best, other, is_better);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // A host's viewport may be anywhere in its target, so the pixel is not taken from `in.clip`.
    let clip = frame.clip_from_relative * vec4f(in.relative_m, 1.0);
    let pixel = vec2i((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * frame.viewport_size);
    let key = distance_key(length(in.relative_m));
    var shaded = shaded_pixel(pixel);
    if abs(shaded.a - key) > SAME_WATER * key {
        shaded = nearer_to(key, shaded, shaded_pixel(pixel + vec2i(0, 1)));
        shaded = nearer_to(key, shaded, shaded_pixel(pixel - vec2i(0, 1)));
        shaded = nearer_to(key, shaded, shaded_pixel(pixel + vec2i(1, 0)));
        shaded = nearer_to(key, shaded, shaded_pixel(pixel - vec2i(1, 0)));
    }
    if shaded.a == 0.0 || is_kept_out_by_a_hull(in) {
        discard;
    }
    return vec4f(shaded.rgb, 1.0);
}
