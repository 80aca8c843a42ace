// The wake's second stage, in wavenumber space. Each wave advances at its deep-water frequency, and short ones decay.

@group(0) @binding(1) var<storage, read_write> waves: array<vec2f>;

// Every wave decays at the first rate. The second removes the waves that are too short for the map.
const DECAY_PER_S = 0.015;
const SHORT_WAVE_DECAY_PER_S = 9.0;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) bin: vec3u) {
    let cycles_per_texel = length(fract(vec2f(bin.xy) / f32(WAKE_SIZE) + 0.5) - 0.5);
    let k = 2.0 * PI * cycles_per_texel * f32(WAKE_SIZE) / frame.wake_span_m;
    let phase_rad = -sqrt(frame.gravity_m_s2 * k) * frame.time_step_s;
    let decay_per_s = DECAY_PER_S + SHORT_WAVE_DECAY_PER_S * pow(cycles_per_texel, 2.5);
    // Neither transform is normalised, so that is done here.
    let gain = exp(-decay_per_s * frame.time_step_s) / f32(WAKE_SIZE * WAKE_SIZE);
    let wave = waves[cell_index(bin.xy)] * gain;
    waves[cell_index(bin.xy)] = wave * cos(phase_rad) + vec2f(-wave.y, wave.x) * sin(phase_rad);
}
