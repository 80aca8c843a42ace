// Seeded noise, for clouds, foam and spray.

// Two numbers from 0 to 1 for each cell of a grid, from a multiply-and-xorshift hash.
fn cell_random(cell: vec2i) -> vec2f {
    var bits = (bitcast<u32>(cell.x) * 0x9e3779b1u) ^ (bitcast<u32>(cell.y) * 0x85ebca77u);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    bits ^= bits >> 15u;
    return vec2f(vec2u(bits & 0xffffu, bits >> 16u)) / 65535.0;
}

// What the random gradient at one corner of a cell gives at a point within the cell.
fn corner_value(cell: vec2i, corner: vec2i, within: vec2f, period: i32) -> f32 {
    let gradient = cell_random((cell + corner) & vec2i(period - 1)) * 2.0 - 1.0;
    return dot(gradient, within - vec2f(corner));
}

// Perlin's gradient noise, from about −0.5 to 0.5. It repeats after `period`, a power of two.
fn gradient_noise(point: vec2f, period: i32) -> f32 {
    let cell = vec2i(floor(point));
    let t = fract(point);
    let fade = t * t * t * (10.0 + t * (6.0 * t - 15.0));
    let low = mix(corner_value(cell, vec2i(0, 0), t, period), corner_value(cell, vec2i(1, 0), t, period), fade.x);
    let high = mix(corner_value(cell, vec2i(0, 1), t, period), corner_value(cell, vec2i(1, 1), t, period), fade.x);
    return mix(low, high, fade.y);
}
