// What the wake simulation's stages share. The prelude gives WAKE_SIZE.
//
// Each texel holds height + i·(velocity potential, scaled to match). Every linear wave of that field just rotates in
// the complex plane at its own frequency. So a step is: add the hulls' forcing, transform, rotate, and transform back.

// What a texel remembers besides its waves.
struct WakeHistory {
    // The pressure head with which hulls pressed on it in the last step.
    head_m: f32,
    foam: f32,
}

// A texel's offset from the map's centre, in sides of the map. The map wraps round.
fn offset_from_centre(texel: vec2u) -> vec2f {
    return fract((vec2f(texel) + 0.5) / f32(WAKE_SIZE) - frame.wake_uv + 0.5) - 0.5;
}

fn cell_index(texel: vec2u) -> u32 {
    return texel.y % WAKE_SIZE * WAKE_SIZE + texel.x % WAKE_SIZE;
}

fn wake_texel_m() -> f32 {
    return frame.wake_span_m / f32(WAKE_SIZE);
}
