// Bakes four repeating patterns, each from 0 to 1.
//
// *Lace* is what foam thins into. A texel is white while the foam's cover exceeds its value, so the low values, which
// last longest, run along the walls between bubbles. *Billows* are the heaps of a cloud, *grain* is plain fractal
// noise, and *droplets* are scattered dots.

@group(0) @binding(0) var pattern_map: texture_storage_2d_array<rgba16float, write>;

// The distances to the nearest and the next of some scattered points (Worley 1996).
fn nearest_two(uv: vec2f, period: i32) -> vec2f {
    let at = uv * f32(period);
    var nearest = vec2f(9.0);
    for (var index = 0; index < 9; index++) {
        let cell = vec2i(floor(at)) + vec2i(index % 3, index / 3) - 1;
        let gap = distance(at, vec2f(cell) + cell_random((cell & vec2i(period - 1)) + period));
        nearest = vec2f(min(nearest.x, gap), clamp(gap, nearest.x, nearest.y));
    }
    return nearest;
}

fn from_a_wall(uv: vec2f, period: i32) -> f32 {
    let nearest = nearest_two(uv, period);
    return nearest.y - nearest.x;
}

fn fractal(uv: vec2f, first_period: i32, persistence: f32) -> f32 {
    var sum = 0.0;
    var weight = 1.0;
    for (var period = first_period; period <= 256; period *= 2) {
        sum += weight * gradient_noise(uv * f32(period) + f32(period) * 0.37, period);
        weight *= persistence;
    }
    return sum;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let uv = (vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(pattern_map));
    let bent = uv + 0.04 * vec2f(fractal(uv, 8, 0.5), fractal(uv.yx + 0.5, 8, 0.5));
    let walls = 0.7 * from_a_wall(bent, 16) + 0.5 * from_a_wall(bent, 32) + 0.35 * from_a_wall(bent, 128);
    let lace = smoothstep(-0.05, 0.95, walls + 0.55 * fractal(uv + 0.25, 8, 0.85));

    var billows = 0.5 + 0.55 * fractal(uv, 4, 0.45);
    var weight = 0.36;
    for (var period = 8; period <= 128; period *= 2) {
        billows += weight * (0.42 - nearest_two(mix(uv, bent, 0.3), period).x);
        weight *= 0.52;
    }
    let droplets = saturate(1.0 - 3.5 * nearest_two(uv, 64).x);
    textureStore(pattern_map, texel.xy, 0, vec4f(lace, saturate(billows),
        saturate(0.5 + 0.7 * fractal(uv.yx, 8, 0.65)), droplets));
}
