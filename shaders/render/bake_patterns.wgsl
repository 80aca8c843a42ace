// Bakes the four tiling patterns that `patterns.wgsl` reads, from Perlin and Worley noise. The weights are tuned by eye.
//
// Lace is what foam thins into. A texel is white while the foam's cover exceeds its value, so the low values, which
// last longest, run along the walls between bubbles.

@group(0) @binding(0) var pattern_map: texture_storage_2d_array<rgba16float, write>;

// Farther than any point of the neighbouring cells can be.
const FAR = 9.0;
const FINEST_PERIOD = 256;

// Worley's (1996) F1 and F2: the distances to the nearest and the second nearest of some scattered points.
fn worley(uv: vec2f, period: i32) -> vec2f {
    let point = uv * f32(period);
    var nearest = vec2f(FAR);
    for (var neighbour = 0; neighbour < 9; neighbour++) {
        let cell = vec2i(floor(point)) + vec2i(neighbour % 3, neighbour / 3) - 1;
        let gap = distance(point, vec2f(cell) + cell_random((cell & vec2i(period - 1)) + period));
        nearest = vec2f(min(nearest.x, gap), clamp(gap, nearest.x, nearest.y));
    }
    return nearest;
}

// F2 − F1, which is zero on the walls between cells.
fn wall_distance(uv: vec2f, period: i32) -> f32 {
    let nearest = worley(uv, period);
    return nearest.y - nearest.x;
}

// Fractional Brownian motion: octaves of gradient noise, each `persistence` times as strong as the last.
fn fbm(uv: vec2f, first_period: i32, persistence: f32) -> f32 {
    var sum = 0.0;
    var weight = 1.0;
    for (var period = first_period; period <= FINEST_PERIOD; period *= 2) {
        // The offset keeps the octaves' lattices from lining up.
        sum += weight * gradient_noise(uv * f32(period) + f32(period) * 0.37, period);
        weight *= persistence;
    }
    return sum;
}

fn lace(uv: vec2f, warped_uv: vec2f) -> f32 {
    let walls = 0.7 * wall_distance(warped_uv, 16) + 0.5 * wall_distance(warped_uv, 32)
        + 0.35 * wall_distance(warped_uv, 128);
    return smoothstep(-0.05, 0.95, walls + 0.55 * fbm(uv + 0.25, 8, 0.85));
}

fn billows(uv: vec2f, warped_uv: vec2f) -> f32 {
    const MEAN_F1 = 0.42;
    var sum = 0.5 + 0.55 * fbm(uv, 4, 0.45);
    var weight = 0.36;
    for (var period = 8; period <= 128; period *= 2) {
        sum += weight * (MEAN_F1 - worley(mix(uv, warped_uv, 0.3), period).x);
        weight *= 0.52;
    }
    return saturate(sum);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let uv = (vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(pattern_map));
    // Domain warping bends the cells' straight walls.
    let warped_uv = uv + 0.04 * vec2f(fbm(uv, 8, 0.5), fbm(uv.yx + 0.5, 8, 0.5));
    let grain = saturate(0.5 + 0.7 * fbm(uv.yx, 8, 0.65));
    let dots = saturate(1.0 - 3.5 * worley(uv, 64).x);
    textureStore(pattern_map, texel.xy, 0, vec4f(lace(uv, warped_uv), billows(uv, warped_uv), grain, dots));
}
