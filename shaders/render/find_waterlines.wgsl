// Cuts each hull's mask by the water's surface. A workgroup takes one hull, and a thread one side of one station.

@group(0) @binding(2) var<storage, read_write> waterlines: array<Waterline>;

// A section is searched in this many steps from each side of the box to the other.
const STEPS_ACROSS = 47.0;

// The water's height in the box at evenly spaced stations, along its two sides.
var<workgroup> water_levels: array<array<f32, 2>, STATIONS>;
// For each of those stations: how far the surface is within the hull, the draught and the freeboard, in the box.
var<workgroup> sections: array<vec3f, STATIONS>;

fn box_axis_m(hull: u32, axis: u32) -> vec3f {
    let side_m = frame.hulls[hull].size_m[axis];
    return frame.hulls[hull].box_from_relative[axis].xyz * side_m * side_m;
}

fn anchored_from_box(hull: u32, in_box: vec3f) -> vec3f {
    let axes_m = mat3x3f(box_axis_m(hull, 0u), box_axis_m(hull, 1u), box_axis_m(hull, 2u));
    return frame.camera_m + frame.hulls[hull].centre_m + axes_m * (in_box - 0.5);
}

fn water_level(on_floor: vec2f) -> f32 {
    let place = on_floor.x * f32(STATIONS - 1u);
    let before = min(u32(place), STATIONS - 2u);
    let first = mix(water_levels[before][0], water_levels[before][1], on_floor.y);
    let second = mix(water_levels[before + 1u][0], water_levels[before + 1u][1], on_floor.y);
    return mix(first, second, place - f32(before));
}

// This is positive where the surface lies between the hull's bottom and its top. Then come the draught and the freeboard.
fn immersion(hull: u32, on_floor: vec2f) -> vec3f {
    let span = hull_span(hull, on_floor);
    let level = water_level(on_floor);
    let within = min(level - span.bottom, span.top - level);
    return select(vec3f(-0.5, 0.0, 0.0), vec3f(within, level - span.bottom, span.top - level), span.bottom < span.top);
}

fn deepest_in_section(hull: u32, along: f32) -> vec3f {
    var deepest = vec3f(-1.0, 0.0, 0.0);
    for (var step = 0.0; step <= STEPS_ACROSS; step += 1.0) {
        deepest = max(deepest, immersion(hull, vec2f(along, step / STEPS_ACROSS)));
    }
    return deepest;
}

// Where a section's waterline is across the box, as seen from one side. A dry section gives its lowest point.
fn waterline_across(hull: u32, along: f32, side: f32) -> f32 {
    var before = -1.0;
    var nearest = vec2f(0.5, -0.49);
    for (var step = 0.0; step <= STEPS_ACROSS; step += 1.0) {
        let within = immersion(hull, vec2f(along, abs(side - step / STEPS_ACROSS))).x;
        if within > 0.0 {
            return abs(side - max(step - within / (within - before), 0.0) / STEPS_ACROSS);
        }
        nearest = select(nearest, vec2f(abs(side - step / STEPS_ACROSS), within), within > nearest.y);
        before = within;
    }
    return nearest.x;
}

struct WetLength {
    // The wet ends along the box. They are the wrong way round if nothing is wet.
    ends: vec2f,
    draught: f32,
    mean_freeboard: f32,
}

fn wet_length() -> WetLength {
    var wet = WetLength(vec2f(f32(STATIONS), 0.0), 0.0, 0.0);
    var count = 1e-6;
    for (var station = 0u; station < STATIONS; station++) {
        let section = sections[station];
        if section.x > 0.0 {
            let neighbours = vec2f(sections[max(station, 1u) - 1u].x, sections[min(station + 1u, STATIONS - 1u)].x);
            let beyond = section.x / (section.x - min(neighbours, vec2f()));
            wet.ends = vec2f(min(wet.ends.x, f32(station) - beyond.x), f32(station) + beyond.y);
            wet.draught = max(wet.draught, section.y);
            wet.mean_freeboard += section.z;
            count += 1.0;
        }
    }
    return WetLength(saturate(wet.ends / f32(STATIONS - 1u)), wet.draught, wet.mean_freeboard / count);
}

// The crest's height and place are from Noblesse and others, "Simple analytical relations for ship bow waves" (2008),
// for an entrance of 18° a side. The limits are tuned by eye.
fn bow_wave(hull: u32, wet: WetLength, stem_m: vec2f, aft: vec2f) -> BowWave {
    let size_m = frame.hulls[hull].size_m;
    let length_m = max(wet.ends.y - wet.ends.x, 0.0) * size_m.x;
    let draught_m = max(wet.draught * size_m.y, 1e-3);
    let speed_m_s = abs(dot(frame.hulls[hull].velocity_m_s.xz, aft));
    let scale_m = speed_m_s * speed_m_s / frame.gravity_m_s2 / (1.0 + speed_m_s / sqrt(frame.gravity_m_s2 * draught_m));
    let highest_m = min(min(0.17 * size_m.z, 0.7 * wet.mean_freeboard * size_m.y), 0.3 * length_m);
    let planing = smoothstep(0.5, 1.1, speed_m_s / sqrt(frame.gravity_m_s2 * size_m.x));
    let crest_m = min(1.1 * scale_m, 0.3 * length_m) + 1e-3;
    let height_m = min(0.75 * scale_m, highest_m);
    let reach_m = mix(1.7 * length_m, 5.0 * size_m.x, planing);
    return BowWave(stem_m, aft, length_m, size_m.z, draught_m, speed_m_s, height_m, crest_m, planing, reach_m);
}

@compute @workgroup_size(2u * STATIONS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    // A box that is tipped further than this has no waterline that its mask can give.
    const MIN_UPRIGHTNESS = 0.4;
    let hull = workgroup.x;
    if hull >= frame.hull_count {
        return;
    }
    let station = thread / 2u;
    let side = thread % 2u;
    let share = f32(station) / f32(STATIONS - 1u);

    let rise_m = box_axis_m(hull, 1u).y;
    let is_upright = abs(rise_m) > MIN_UPRIGHTNESS * frame.hulls[hull].size_m.y;
    let middle_m = anchored_from_box(hull, vec3f(share, 0.5, f32(side)));
    let depth_m = ocean_rough_surface_point(ocean_query(frame.anchor, middle_m.xz)).y - middle_m.y;
    water_levels[station][side] = select(-1.0, 0.5 + depth_m / rise_m, is_upright);
    workgroupBarrier();
    if side == 0u {
        sections[station] = deepest_in_section(hull, share);
    }
    workgroupBarrier();

    let wet = wet_length();
    let is_going_ahead = dot(frame.hulls[hull].velocity_m_s, box_axis_m(hull, 0u)) >= 0.0;
    let ends = select(wet.ends, wet.ends.yx, is_going_ahead);
    // The stations are closest at the bow.
    let along = mix(ends.x, ends.y, share * (0.4 + 0.6 * share));
    let on_floor = vec2f(along, waterline_across(hull, along, f32(side)));
    let point_m = anchored_from_box(hull, vec3f(on_floor.x, water_level(on_floor), on_floor.y));
    waterlines[hull].points_m[waterline_index(station, side)] = vec4f(point_m, 0.0);
    if thread == 0u {
        let stem_m = anchored_from_box(hull, vec3f(along, water_level(vec2f(along, 0.5)), 0.5)).xz;
        let aft = normalize(box_axis_m(hull, 0u).xz + 1e-9) * select(1.0, -1.0, is_going_ahead);
        waterlines[hull].bow_wave = bow_wave(hull, wet, stem_m, aft);
    }
}
