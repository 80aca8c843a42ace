// The wake's first stage. Hulls press on the water and leave foam, and a sponge layer at the map's rim absorbs waves.

@group(0) @binding(2) var<storage, read_write> waves: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> history: array<WakeHistory>;

const FOAM_DECAY_S = 16.0;
// After a longer time step the map is cleared.
const MAX_TIME_STEP_S = 2.0;
// The sponge layer begins this far from the centre, in sides of the map, and damps at up to this rate.
const SPONGE_START = 0.38;
const SPONGE_DAMPING_PER_S = 8.0;

// The pressure head that stands for a hull, widened by `spread_m`. What a hull displaces deep down makes little of a
// wave, so the head grows more slowly than the draught, and fades once the hull is submerged. It is tuned by eye.
fn pressure_head_m(hull: u32, relative_m: vec3f, spread_m: f32) -> f32 {
    let size_m = frame.hulls[hull].size_m;
    let in_box = in_hull_box(hull, relative_m);
    let span = hull_span(hull, 0.5 + (in_box.xz - 0.5) / (1.0 + spread_m * 2.0 / size_m.xz));
    let draught_m = max(min(in_box.y, span.top) - span.bottom, 0.0) * size_m.y;
    let submergence = max(in_box.y - span.top, 0.0);
    return 1.6 * draught_m / (1.0 + 26.0 * draught_m / size_m.x) * exp(-3.0 * submergence);
}

// The cover of foam in a band round a hull, which widens and whitens with its speed.
fn hull_foam(hull: u32, relative_m: vec3f) -> f32 {
    let speed_m_s = length(frame.hulls[hull].velocity_m_s);
    let band_m = min(wake_texel_m() + 0.04 * speed_m_s, 0.3 * frame.hulls[hull].radius_m);
    return saturate(12.0 * pressure_head_m(hull, relative_m, band_m)) * min(0.05 + 0.07 * speed_m_s, 0.5);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let offset = offset_from_centre(texel.xy);
    let source_m = frame.wake_centre_m + offset * frame.wake_span_m;
    var relative_m = vec3f(source_m.x, 0.0, source_m.y) - frame.camera_m;

    var head_m = 0.0;
    // A hull that has only just appeared makes no splash, so its head is kept apart.
    var new_hulls_head_m = 0.0;
    var foam = 0.0;
    // The waves are sampled only for the texels that are near a hull.
    var is_displaced = false;
    for (var hull = 0u; hull < frame.hull_count; hull++) {
        if is_near_hull(hull, relative_m, select(2.0 * frame.wave_reach_m, 0.0, is_displaced) + 1.0) {
            if !is_displaced {
                relative_m += ocean_sum_mesh_displacement(frame.anchor, source_m, wake_texel_m());
                is_displaced = true;
            }
            let hull_head_m = pressure_head_m(hull, relative_m, 0.0);
            head_m += hull_head_m;
            new_hulls_head_m += select(hull_head_m, 0.0, frame.hulls[hull].was_in_last_frame != 0u);
            foam = max(foam, hull_foam(hull, relative_m));
        }
    }

    let cell = cell_index(texel.xy);
    let is_reset = frame.time_step_s > MAX_TIME_STEP_S;
    let sponge = smoothstep(SPONGE_START, 0.5, max(abs(offset.x), abs(offset.y)));
    let damping = exp(-SPONGE_DAMPING_PER_S * sponge * sponge * frame.time_step_s) * f32(sponge < 0.98);
    let kept = select(damping, 0.0, is_reset);
    let head_change_m = (head_m - new_hulls_head_m - history[cell].head_m) * f32(!is_reset);
    waves[cell] = waves[cell] * kept + vec2f(head_change_m * (1.0 - sponge), 0.0);
    let old_foam = history[cell].foam * kept * exp(-frame.time_step_s / FOAM_DECAY_S);
    history[cell] = WakeHistory(head_m, max(old_foam, foam));
}
