// The water within about a beam of a moving hull, where the wake's closed form does not hold: the bow wave, the hollow
// amidships and the stern wave. It is only drawn, and its shapes are tuned by eye.

// The vector to a position from the nearest point of a waterline, and then −1 if the position is inside it, or else 1.
fn from_waterline_m(hull: u32, position_m: vec2f) -> vec3f {
    var nearest_m = vec2f(1e6);
    var sign = 1.0;
    var start_m = waterlines[hull].points_m[2u * STATIONS - 1u].xz - position_m;
    for (var point = 0u; point < 2u * STATIONS; point++) {
        let end_m = waterlines[hull].points_m[point].xz - position_m;
        let edge_m = end_m - start_m;
        let closest_m = start_m + edge_m * saturate(-dot(start_m, edge_m) / (dot(edge_m, edge_m) + 1e-9));
        nearest_m = select(nearest_m, closest_m, dot(closest_m, closest_m) < dot(nearest_m, nearest_m));
        let is_crossed = (start_m.y > 0.0) != (end_m.y > 0.0) && determinant(mat2x2f(start_m, edge_m)) * edge_m.y > 0.0;
        sign = select(sign, -sign, is_crossed);
        start_m = end_m;
    }
    return vec3f(-nearest_m, sign);
}

fn bell(x: f32) -> f32 {
    return exp(-min(x * x, 60.0));
}

// A position by its distances behind the stem, to the side of the centreline, and outside the waterline.
struct BesideHull {
    aft_m: f32,
    aside_m: f32,
    outside_m: f32,
}

// The height and the foam of the crest that climbs the stem, and then leaves the hull and breaks outward.
fn bow_crest(wave: BowWave, place: BesideHull, blur_m: f32) -> vec2f {
    let past_m = max(place.aft_m - wave.crest_m, 0.0);
    let shed_m = mix(0.24, 0.17, wave.planing) * past_m;
    // Behind the stern there is no waterline to measure from.
    let is_astern = smoothstep(0.5, 0.85, place.aft_m / wave.length_m);
    let beyond_m = mix(place.outside_m, place.aside_m - 0.42 * wave.beam_m, is_astern) - shed_m;

    let rise = mix(0.75, 1.0, smoothstep(0.0, wave.crest_m, place.aft_m));
    let fade = 1.0 - smoothstep(0.3, 1.0, place.aft_m / wave.reach_m);
    let left = rise * fade * inverseSqrt(1.0 + past_m / (2.0 * wave.height_m + 0.05 * wave.reach_m + 0.2 * wave.reach_m * wave.planing));
    let front_m = 0.9 * wave.height_m + mix(0.035, 0.02, wave.planing) * past_m + 1e-3;
    let width_m = select(front_m + 0.3 * shed_m, front_m, beyond_m > 0.0);
    let blurred_m = length(vec2f(width_m, blur_m));
    let crest = bell(beyond_m / blurred_m) * sqrt(front_m / length(vec2f(front_m, blur_m)));

    let breaking = smoothstep(0.04, 0.3, wave.height_m);
    let roller = 1.7 * left * left * mix(1.0, left * left, wave.planing) * bell((beyond_m - 0.25 * front_m) / blurred_m) * width_m / blurred_m;
    let lace = mix(0.3, 0.2 * left, wave.planing) * fade * (1.0 - smoothstep(-blurred_m, 0.0, beyond_m));
    return vec2f(wave.height_m * left * crest, breaking * max(roller, lace));
}

// Behind that crest, the water along the hull follows a wave that keeps up with it, whose first trough is the hollow.
fn side_wave_m(wave: BowWave, place: BesideHull, blur_m: f32) -> f32 {
    let head_m = clamp(wave.speed_m_s * wave.speed_m_s / frame.gravity_m_s2, 1e-3, 0.2 * wave.length_m);
    let phase_rad = (place.aft_m - wave.crest_m) / head_m;
    let ends = smoothstep(1.2, 2.6, phase_rad) * (1.0 - smoothstep(0.8, 1.1, place.aft_m / wave.length_m));
    let reach = bell(place.outside_m / (0.5 * wave.beam_m)) * bell(blur_m / head_m) * bell(phase_rad / 10.0);
    return 0.5 * wave.height_m * (1.0 - wave.planing) * cos(phase_rad) * ends * reach;
}

// The height and the foam where the water closes behind the stern. A fast transom leaves a trough before that.
fn stern_wave(wave: BowWave, place: BesideHull, blur_m: f32) -> vec2f {
    let fall_s = sqrt(2.0 * wave.draught_m / frame.gravity_m_s2);
    let trough_m = clamp(0.6 * wave.speed_m_s * fall_s, blur_m, 0.5 * wave.length_m + blur_m);
    let astern = (place.aft_m - wave.length_m) / trough_m;
    let across = bell(place.aside_m / length(vec2f(0.42 * wave.beam_m, blur_m)));
    let crest = bell(astern - mix(0.6, 1.7, wave.planing));
    let height_m = wave.height_m * across * (0.6 * crest - 0.6 * wave.planing * bell(astern - 0.3));
    return vec2f(height_m, 1.3 * smoothstep(0.1, 0.5, wave.height_m) * crest * across * across);
}

fn near_height_and_foam(wave: BowWave, place: BesideHull, blur_m: f32) -> vec2f {
    let bow = bow_crest(wave, place, blur_m);
    let stern = stern_wave(wave, place, blur_m);
    return vec2f(bow.x + stern.x + side_wave_m(wave, place, blur_m), max(bow.y, stern.y));
}

// The height, the two slopes and the foam that one hull adds at an anchored position.
fn near_field(hull: u32, position_m: vec2f, texel_m: f32) -> vec4f {
    let wave = waterlines[hull].bow_wave;
    let sideways = vec2f(-wave.aft.y, wave.aft.x);
    let from_stem_m = (position_m - wave.stem_m) * mat2x2f(wave.aft, sideways);
    let margin_m = 0.7 * wave.beam_m + 0.5 + 2.0 * texel_m;
    let is_in_reach = from_stem_m.x > -margin_m && from_stem_m.x < wave.reach_m + wave.length_m + margin_m
        && abs(from_stem_m.y) < wave.beam_m + 0.25 * wave.reach_m + margin_m;
    if wave.length_m <= 0.0 || !is_in_reach {
        return vec4f();
    }
    let away = from_waterline_m(hull, position_m);
    let place = BesideHull(from_stem_m.x, abs(from_stem_m.y), length(away.xy) * away.z);
    let outward = away.xy * away.z / (length(away.xy) + 1e-6);

    let blur_m = 0.7 * texel_m;
    let step_m = 0.25 * texel_m;
    var probes = array<vec2f, 3>();
    for (var probe = 0; probe < 3; probe++) {
        let moved_m = step_m * vec2f(f32(probe == 1), f32(probe == 2));
        let aside_m = abs(from_stem_m.y + dot(moved_m, sideways));
        let moved = BesideHull(place.aft_m + dot(moved_m, wave.aft), aside_m, place.outside_m + dot(moved_m, outward));
        probes[probe] = near_height_and_foam(wave, moved, blur_m);
    }
    let slope = (vec2f(probes[1].x, probes[2].x) - probes[0].x) / step_m;

    // Even a hull at rest has a little foam along its waterline.
    let speed_m_s = length(frame.hulls[hull].velocity_m_s);
    let band_m = min(0.3 + 0.05 * speed_m_s, 0.3 * wave.beam_m);
    let blurred_m = length(vec2f(band_m, blur_m));
    let band = min(0.08 + 0.08 * speed_m_s, 0.55) * bell(max(place.outside_m, 0.0) / blurred_m) * band_m / blurred_m;
    let is_resolved = saturate(wave.beam_m / texel_m - 0.5);
    // Green water that comes over a deck is all foam.
    let on_deck = smoothstep(0.1, 0.25, -place.outside_m / wave.beam_m) * smoothstep(0.5, 2.0, speed_m_s);
    return vec4f(probes[0].x, slope, max(max(probes[0].y, band), on_deck)) * is_resolved;
}
