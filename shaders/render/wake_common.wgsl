// Wakes: small linear waves on a map that follows the chief hull, and wraps round.
//
// Each texel holds height + i·(velocity potential, scaled to match). Every wave of that field just turns in the complex
// plane at its own frequency, so a step is: stir, transform, turn, and transform back. The prelude gives WAKE_SIZE.

// The source of a texel, from the map's middle and in sides of the map.
fn from_the_middle(texel: vec2u) -> vec2f {
    return fract((vec2f(texel) + 0.5) / f32(WAKE_SIZE) - frame.wake_uv + 0.5) - 0.5;
}

fn cell_of(texel: vec2u) -> u32 {
    return texel.y % WAKE_SIZE * WAKE_SIZE + texel.x % WAKE_SIZE;
}
