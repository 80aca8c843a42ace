// Seeded noise, for clouds and foam.

// Two numbers from 0 to 1 for each cell of a grid.
fn cell_random(cell: vec2i) -> vec2f {
    var bits = bitcast<u32>(cell.x) * 0x9e3779b1u ^ bitcast<u32>(cell.y) * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    bits ^= bits >> 15u;
    return vec2f(vec2u(bits & 0xffffu, bits >> 16u)) / 65535.0;
}

fn corner_slope(cell: vec2i, corner: vec2i, within: vec2f, period: i32) -> f32 {
    return dot(cell_random((cell + corner) & vec2i(period - 1)) * 2.0 - 1.0, within - vec2f(corner));
}

// Perlin's gradient noise, from about −0.5 to 0.5. It repeats after `period`, a power of two.
fn gradient_noise(at: vec2f, period: i32) -> f32 {
    let cell = vec2i(floor(at));
    let f = fract(at);
    let blend = f * f * f * (10.0 + f * (6.0 * f - 15.0));
    let low = mix(corner_slope(cell, vec2i(0, 0), f, period), corner_slope(cell, vec2i(1, 0), f, period), blend.x);
    let high = mix(corner_slope(cell, vec2i(0, 1), f, period), corner_slope(cell, vec2i(1, 1), f, period), blend.x);
    return mix(low, high, blend.y);
}
