// The wake layer: the waves and the foam that hulls leave, and rings.
//
// The waves are the twin of `water/wake/`, and `water/exact/wake.rs` explains each step. `gpu/ocean/wakes.rs` lays out
// the memory. A sum here is a height (m) in x, and its slopes along world x and z in y and z.

const OCEAN_TRACK_TEXELS = 4u;
const OCEAN_PUSH_TEXELS = 6u;
const OCEAN_RING_TEXELS = 4u;
const OCEAN_TRACK_KNOTS = 9u;
const OCEAN_RING_KNOTS = 8u;
const OCEAN_RING_TABLE_RADII = 256u;
const OCEAN_RING_TABLE_STEP = 0.25;
const OCEAN_RING_LAST_RADIUS = 63.5;
// Waves fade from this share of their way to land on.
const OCEAN_WAKE_FADE_START = 0.7;
// A wave has fallen to 1/e where its phase changes by this much from one point to the next.
const OCEAN_WAKE_CUTOFF_RAD = 2.2;

// One hull's log, as seen from one position.
struct OceanTrack {
    // That position, measured as the pushes are.
    point_m: vec2f,
    // The addresses of its pushes. There are none if the position is out of their reach.
    first: u32,
    end: u32,
    size_m: vec2f,
    interval_s: f32,
    meets_land: bool,
    // The share of its waves that is left there, which is none under the hull itself.
    waves_left: f32,
}

fn ocean_memory_floats(address: u32) -> vec4f {
    return bitcast<vec4f>(ocean_memory_texel(address));
}

fn ocean_track(index: u32, anchor: vec2i, position_m: vec2f) -> OceanTrack {
    let bounds_m = ocean_memory_floats(index * OCEAN_TRACK_TEXELS);
    let place = ocean_memory_texel(index * OCEAN_TRACK_TEXELS + 1u);
    let rest = ocean_memory_texel(index * OCEAN_TRACK_TEXELS + 2u);
    let point_m = vec2f(anchor - bitcast<vec2i>(place.xy)) + position_m;
    let is_in_reach = all(point_m > bounds_m.xy) && all(point_m < bounds_m.zw);
    let end = select(place.z, place.w, is_in_reach);
    let size_m = bitcast<vec2f>(rest.xy);
    let footprint = ocean_memory_floats(index * OCEAN_TRACK_TEXELS + 3u);
    let presence = length(footprint.zw);
    let in_hull_m = (point_m - footprint.xy) * mat2x2f(footprint.zw, vec2f(-footprint.w, footprint.z)) / (presence + 1e-9);
    let waves_left = 1.0 - presence * (1.0 - smoothstep(0.6, 1.2, length(2.0 * in_hull_m / size_m)));
    return OceanTrack(point_m, place.z, end, size_m, bitcast<f32>(rest.z), rest.w != 0u, waves_left);
}

// The share of a wave that land lets through. `knots` picks two of the distances to land that are at an address.
fn ocean_wake_visibility(address: u32, knots: vec2u, fraction: f32, distance_m: f32) -> f32 {
    let before_m = ocean_memory_floats(address + knots.x / 4u)[knots.x % 4u];
    let after_m = ocean_memory_floats(address + knots.y / 4u)[knots.y % 4u];
    return 1.0 - smoothstep(OCEAN_WAKE_FADE_START, 1.0, distance_m / ((1.0 - fraction) * before_m + fraction * after_m));
}

// This is 1 within Kelvin's wedge, and falls to 0 over a margin outside it.
fn ocean_wake_mask(track: OceanTrack) -> f32 {
    var mask = 0.0;
    for (var address = track.first; address < track.end && mask < 1.0; address += OCEAN_PUSH_TEXELS) {
        let motion = ocean_memory_floats(address);
        let life = ocean_memory_floats(address + 1u);
        let quarter_way_m = 0.25 * life.x * motion.zw;
        let outside_m = distance(track.point_m, motion.xy + quarter_way_m) - length(quarter_way_m);
        mask = max(mask, life.y * (1.0 - smoothstep(0.0, 1.0, outside_m / life.z)));
    }
    return mask;
}

fn ocean_complex_product(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn ocean_push_waves(track: OceanTrack, address: u32, spacing_m: f32) -> vec3f {
    let motion = ocean_memory_floats(address);
    let age_s = ocean_memory_floats(address + 1u).x;
    let shape = ocean_memory_floats(address + 2u);
    let across_m2 = shape.y * shape.y;
    let offset_m = track.point_m - motion.xy;
    let distance_m = length(offset_m);
    let complex_m2 = distance_m * distance_m + shape.z * shape.z + 1e-4;
    let outward = offset_m * inverseSqrt(distance_m * distance_m + across_m2);

    let omega = vec2f(distance_m, shape.z) * (0.5 * ocean.gravity_m_s2 * age_s / complex_m2);
    let k = ocean_complex_product(omega, omega) / ocean.gravity_m_s2;
    let k_size = dot(omega, omega) / ocean.gravity_m_s2;
    let in_time = (k.x * dot(motion.zw, outward) - omega.x) * track.interval_s / 4.0;
    let phase_steps = min(abs(vec2f(in_time, k_size * spacing_m / OCEAN_WAKE_CUTOFF_RAD)), vec2f(10.0));
    let aliasing = dot(phase_steps * phase_steps, phase_steps * phase_steps);
    let damping = 0.5 * (k_size * k_size * across_m2 + omega.y * age_s) + aliasing;

    var size = -shape.x * select(0.0, exp(-damping), damping < 30.0) * inverseSqrt(0.5 * (complex_m2 + across_m2)) / OCEAN_TAU;
    if OCEAN_HAS_MAPS && track.meets_land {
        let sine = determinant(mat2x2f(normalize(motion.zw), outward));
        let place = 0.5 * (sine + 1.0) * f32(OCEAN_TRACK_KNOTS - 1u);
        let before = min(u32(place), OCEAN_TRACK_KNOTS - 2u);
        size *= ocean_wake_visibility(address + 3u, vec2u(before, before + 1u), place - f32(before), distance_m);
    }
    let phase_rad = OCEAN_TAU * (fract(0.5 * omega.x * age_s / OCEAN_TAU + 0.5) - 0.5);
    let wave_m = ocean_complex_product(ocean_complex_product(size * vec2f(cos(phase_rad), sin(phase_rad)), k), omega);

    let inverse = vec2f(distance_m, shape.z) / complex_m2;
    let growth = inverse.x * (2.0 * k_size * k_size * across_m2 - 1.0);
    let radial = vec2f(k.y + growth, -k.x) - 3.0 * inverse;
    let closing_m_s = dot(motion.zw, outward);
    let step_gradient = outward * ocean_complex_product(omega - 2.0 * k * closing_m_s, inverse).x
        + k.x * (motion.zw - outward * closing_m_s) * inverseSqrt(distance_m * distance_m + across_m2);
    let step = clamp(in_time, -10.0, 10.0);
    let slope = outward * ocean_complex_product(radial, wave_m).y - step_gradient * step * step * step * track.interval_s * wave_m.y;
    return vec3f(wave_m.y, slope);
}

// One ring, as seen from one position. Its radius and its age are in the units of the table.
struct OceanRing {
    address: u32,
    offset_m: vec2f,
    radius: f32,
    sigma_m: f32,
    scale_m: f32,
    age: f32,
    age_s: f32,
}

fn ocean_ring(index: u32, anchor: vec2i, position_m: vec2f) -> OceanRing {
    let address = ocean.wake_count * OCEAN_TRACK_TEXELS + index * OCEAN_RING_TEXELS;
    let centre = ocean_memory_texel(address);
    let size = ocean_memory_floats(address + 1u);
    let offset_m = vec2f(anchor - bitcast<vec2i>(centre.xy)) + position_m - bitcast<vec2f>(centre.zw);
    return OceanRing(address, offset_m, length(offset_m) / size.x, size.x, size.y, size.z, size.w);
}

fn ocean_ring_waves(ring: OceanRing, spacing_m: f32) -> vec3f {
    if ring.radius >= OCEAN_RING_LAST_RADIUS {
        return vec3f();
    }
    let place = vec2f(ring.radius, ring.age) / OCEAN_RING_TABLE_STEP;
    let first = OCEAN_RING_TABLE_ADDRESS + u32(place.y) * OCEAN_RING_TABLE_RADII + u32(place.x);
    let corners = mat4x2f(ocean_memory_floats(first).xy, ocean_memory_floats(first + 1u).xy,
        ocean_memory_floats(first + OCEAN_RING_TABLE_RADII).xy, ocean_memory_floats(first + OCEAN_RING_TABLE_RADII + 1u).xy);
    let height_and_slope = corners * ocean_corner_weights(fract(place));

    let k = min((ring.age * ring.age + 4.0) / (4.0 * ring.radius * ring.radius + 4.0), 2.0) / ring.sigma_m;
    let phase_step = k * spacing_m / OCEAN_WAKE_CUTOFF_RAD;
    var size_m = ring.scale_m * exp(-min(phase_step * phase_step * phase_step * phase_step, 80.0));
    let distance_m = ring.radius * ring.sigma_m;
    if OCEAN_HAS_MAPS {
        let knot = (atan2(ring.offset_m.y, ring.offset_m.x + 1e-9) / OCEAN_TAU + 1.0) * f32(OCEAN_RING_KNOTS);
        size_m *= ocean_wake_visibility(ring.address + 2u, (u32(knot) + vec2u(0u, 1u)) % OCEAN_RING_KNOTS, fract(knot), distance_m);
    }
    return size_m * vec3f(height_and_slope.x, height_and_slope.y / ring.sigma_m * ring.offset_m / (distance_m + 1e-9));
}

// Every wake and ring at a position. Waves that are too short for points `spacing_m` apart fade out.
fn ocean_wakes(anchor: vec2i, position_m: vec2f, spacing_m: f32) -> vec3f {
    if !OCEAN_HAS_WAKES {
        return vec3f();
    }
    var sum = vec3f();
    for (var index = 0u; index < ocean.wake_count; index++) {
        let track = ocean_track(index, anchor, position_m);
        let mask = ocean_wake_mask(track) * track.waves_left;
        for (var address = track.first; address < track.end && mask > 0.0; address += OCEAN_PUSH_TEXELS) {
            sum += mask * ocean_push_waves(track, address, spacing_m);
        }
    }
    for (var index = 0u; index < ocean.ring_count; index++) {
        sum += ocean_ring_waves(ocean_ring(index, anchor, position_m), spacing_m);
    }
    return sum;
}
