// The sheet of water that a bow throws up, which curls over beside a ship and flies from a planing boat's chines.
//
// Each point of it is water that left the waterline a moment ago, and has been in free flight since. It is tuned by eye.

@group(2) @binding(0) var<storage> waterlines: array<Waterline>;

// A sheet is a grid of quads, with a column for each of the first stations, and rows along the flight.
const SHEET_QUADS = vec2u(18u, 8u);
const QUAD_CORNERS = array(vec2u(0, 0), vec2u(1, 0), vec2u(1, 1), vec2u(0, 0), vec2u(1, 1), vec2u(0, 1));
// Each side throws this many sheets at different speeds, which gives the spray some thickness.
const LAYERS = 3u;
// The pattern moves through a whole number of its tiles while `frame.flow_turns` goes round once in 4 s.
const TILES_PER_CYCLE = 3.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative_m: vec3f,
    @location(1) uv: vec2f,
    // The share of its flight that this water has made, and how much of it there is.
    @location(2) flight_and_density: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let hull = instance / (2u * LAYERS);
    let layer = f32(instance / 2u % LAYERS) / f32(LAYERS - 1u);
    let side = instance % 2u;
    let wave = waterlines[hull].bow_wave;
    let presence = smoothstep(0.1, 0.3, wave.height_m) * smoothstep(2.0, 4.0, wave.speed_m_s);
    if presence <= 0.0 || wave.length_m <= 0.0 || metering.camera_depth_m > 0.0 {
        return Varyings();
    }
    let node = vec2u(index / 6u % SHEET_QUADS.x, index / 6u / SHEET_QUADS.x) + QUAD_CORNERS[index % 6u];
    let share = vec2f(node) / vec2f(SHEET_QUADS);
    let station = select(node.x, node.x * 3u / 2u, wave.planing > 0.5);
    let waterline_m = waterlines[hull].points_m[waterline_index(station, side)].xyz;
    let middle = STATIONS / 2u;
    let across_m = waterlines[hull].points_m[waterline_index(middle, side)] - waterlines[hull].points_m[waterline_index(middle, 1u - side)];
    let sideways = vec2f(-wave.aft.y, wave.aft.x);
    let outward = sideways * sign(dot(across_m.xz, sideways));

    // It leaves a planing hull at the chine, and a ship where the bow wave meets the flare.
    let inside_chine_m = max(0.42 * wave.beam_m - dot(waterline_m.xz - wave.stem_m, outward), 0.0);
    let clearance_m = mix(0.45 * wave.height_m, 0.7 * inside_chine_m, wave.planing) * smoothstep(0.0, 0.15, share.x);
    let root_m = waterline_m + vec3f(outward.x, 0.0, outward.y) * clearance_m;
    let strength = mix(0.7, 1.0, smoothstep(0.0, 0.25, share.x)) * (1.0 - 0.7 * share.x * share.x);
    let start_m = wave.height_m * strength * mix(0.8, 0.25, wave.planing);
    let throw_m = wave.height_m * strength * mix(0.55, 0.8, wave.planing) * (0.45 + 1.1 * layer);
    let upward_m_s = sqrt(2.0 * frame.gravity_m_s2 * throw_m);
    let landing_s = (upward_m_s + sqrt(upward_m_s * upward_m_s + 2.0 * frame.gravity_m_s2 * start_m)) / frame.gravity_m_s2;
    let flight_s = share.y * landing_s;
    let level_m_s = wave.speed_m_s * (outward * strength * mix(0.55, 0.3, wave.planing) * (1.15 - 0.45 * layer) + wave.aft * mix(0.15, 0.4, wave.planing));
    let height_m = start_m + flight_s * (upward_m_s - 0.5 * frame.gravity_m_s2 * flight_s);
    let relative_m = root_m + vec3f(level_m_s.x * flight_s, height_m, level_m_s.y * flight_s) - frame.camera_m;

    let along = dot(root_m.xz - wave.stem_m, wave.aft) / (14.0 * wave.height_m) + 0.37 * f32(instance % 16u);
    let uv = vec2f(along, (flight_s / 4.0 - frame.flow_turns) * TILES_PER_CYCLE + 0.3 * layer);
    let density = presence * (1.0 - smoothstep(0.55, 1.0, share.x)) * (1.0 - 0.35 * layer);
    return Varyings(frame.clip_from_relative * vec4f(relative_m, 1.0), relative_m, uv, vec2f(share.y, density));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let flight = in.flight_and_density.x;
    let blur = 0.5 * length(fwidth(in.uv));
    let jets = patterns(in.uv, blur);
    let drops = patterns(in.uv * vec2f(3.0, 5.0), 4.0 * blur);

    // It leaves the hull whole, and tears into jets and then drops.
    let thickness = in.flight_and_density.y * (1.0 - 0.75 * flight) + 2.4 * (jets.grain - 0.5) + 1.4 * (drops.grain - 0.5);
    let edges = (1.0 - smoothstep(0.75, 1.0, flight)) * saturate(4.0 * in.flight_and_density.y);
    let opacity = saturate(smoothstep(0.3, 1.0, thickness) + 1.2 * drops.dots * smoothstep(0.0, 0.4, thickness)) * edges * 0.92;

    let phase = henyey_greenstein(dot(normalize(in.relative_m), frame.sun_direction), 0.5);
    let sunlight = metering.sun * sun_visibility(in.relative_m, 2.0) * (0.17 + 0.4 * phase);
    let radiance = (0.95 * metering.ambient + sunlight) * (0.65 + 0.6 * drops.grain);
    return vec4f(tone_map(apply_haze(radiance, in.relative_m)).rgb, 1.0) * opacity;
}
