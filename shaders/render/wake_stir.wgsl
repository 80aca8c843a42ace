// Hulls push the water aside, and leave foam. The map's rim soaks up whatever reaches it.

@group(0) @binding(2) var<storage, read_write> waves: array<vec2f>;
// The head (m) with which hulls pressed in the last step, and the foam's cover.
@group(0) @binding(3) var<storage, read_write> traces: array<vec2f>;

const FOAM_DECAY_S = 16.0;

// A hull is stood for by a pressure on the surface. What it displaces deep down makes little of a wave.
fn head_m(hull: u32, relative_m: vec3f, spread: f32) -> f32 {
    let at = in_box(hull, relative_m);
    let outline = outline_at(hull, 0.5 + (at.xz - 0.5) / (1.0 + spread * 2.0 / frame.hulls[hull].size_m.xz));
    let size_m = frame.hulls[hull].size_m;
    let draught_m = max(min(at.y, outline.y) - outline.x, 0.0) * size_m.y;
    return 1.6 * draught_m / (1.0 + 26.0 * draught_m / size_m.x) * exp(-3.0 * max(at.y - outline.y, 0.0));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let place = from_the_middle(texel.xy);
    let source_m = frame.wake_middle_m + place * frame.wake_span_m;
    var relative_m = vec3f(source_m.x, 0.0, source_m.y) - frame.camera_m;
    let cell = cell_of(texel.xy);
    let texel_m = frame.wake_span_m / f32(WAKE_SIZE);

    var pressed_m = 0.0;
    var new_m = 0.0;
    var churn = 0.0;
    var is_displaced = false;
    for (var hull = 0u; hull < frame.hull_count; hull++) {
        if is_near(hull, relative_m, select(2.0 * frame.wave_reach_m, 0.0, is_displaced) + 1.0) {
            if !is_displaced {
                relative_m += ocean_displacement(frame.anchor, source_m, texel_m);
                is_displaced = true;
            }
            let head = head_m(hull, relative_m, 0.0);
            pressed_m += head;
            new_m += select(head, 0.0, frame.hulls[hull].has_past != 0u);
            let speed_m_s = length(frame.hulls[hull].velocity_m_s);
            let ring_m = head_m(hull, relative_m, min(texel_m + 0.04 * speed_m_s, 0.3 * frame.hulls[hull].radius_m));
            churn = max(churn, saturate(12.0 * ring_m) * min(0.05 + 0.07 * speed_m_s, 0.5));
        }
    }

    let rim = smoothstep(0.38, 0.5, max(abs(place.x), abs(place.y)));
    let kept = select(exp(-8.0 * rim * rim * frame.seconds) * f32(rim < 0.98), 0.0, frame.seconds > 2.0);
    let stirred_m = (pressed_m - new_m - traces[cell].x) * f32(frame.seconds <= 2.0);
    waves[cell] = waves[cell] * kept + vec2f(stirred_m * (1.0 - rim), 0.0);
    traces[cell] = vec2f(pressed_m, max(traces[cell].y * kept * exp(-frame.seconds / FOAM_DECAY_S), churn));
}
