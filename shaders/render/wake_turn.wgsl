// Moves each of the wake's waves on by its own frequency in deep water, and damps the short ones.

@group(0) @binding(1) var<storage, read_write> waves: array<vec2f>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let cycles = length(fract(vec2f(texel.xy) / f32(WAKE_SIZE) + 0.5) - 0.5);
    let k = 2.0 * PI * cycles * f32(WAKE_SIZE) / frame.wake_span_m;
    let angle = -sqrt(frame.gravity_m_s2 * k) * frame.seconds;
    let kept = exp(-(0.015 + 9.0 * pow(cycles, 2.5)) * frame.seconds) / f32(WAKE_SIZE * WAKE_SIZE);
    let wave = waves[cell_of(texel.xy)] * kept;
    waves[cell_of(texel.xy)] = wave * cos(angle) + vec2f(-wave.y, wave.x) * sin(angle);
}
