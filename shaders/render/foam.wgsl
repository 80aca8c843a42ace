// Turns a fraction of foam cover into a pattern: dense where it is new, and lace and streaks as it thins.
//
// The cover comes from the simulation. The shapes are tuned by eye.

// The patterns repeat over these lengths, along and across the wind.
const BUBBLE_TILE_M = 2.56;
const FINE_LACE_TILE_M = vec2f(10.24, 8.0);
const COARSE_LACE_TILE_M = vec2f(102.4, 32.0);
const FAR_WHITECAP_TILE_M = vec2f(512.0, 1024.0);
// The mean of the dots pattern.
const MEAN_DOT_COVER = 0.085;
const MIN_VISIBLE_COVER = 0.002;
// A flow map carries each of two copies of the pattern for this long, before it starts again.
const FLOW_PERIOD_S = 4.0;

// The cover of whitecaps. Where the ocean's foam maps are coarse, it is drawn toward the crests. Beyond them, where
// there is only a mean, it is gathered into dots that light up as crests pass.
fn whitecap_cover(source_m: vec2f, compression: f32, footprint_m: f32) -> f32 {
    var cover = ocean_whitecaps(frame.anchor, source_m, footprint_m);
    let from_centre_m = abs(vec2f(frame.anchor - ocean.foam_anchor) + source_m);
    let spans_away = max(from_centre_m.x, from_centre_m.y) / ocean.foam_span_m;
    let beyond_maps = smoothstep(4.8, 7.2, spans_away);
    if beyond_maps > 0.0 {
        let pattern = patterns(wind_aligned(source_m) / FAR_WHITECAP_TILE_M, 0.7 * footprint_m / FAR_WHITECAP_TILE_M.x);
        let clustering = clamp(1.0 + 9.0 * (pattern.grain - 0.5), 0.0, 3.0);
        cover += beyond_maps * ocean_mean_foam(frame.anchor, source_m) * (pattern.dots / MEAN_DOT_COVER * clustering - 1.0);
    }
    let crest_gain = 0.6 * exp(min(9.0 * compression, 1.8));
    return cover * mix(1.0, crest_gain, smoothstep(0.6, 1.8, spans_away));
}

struct FoamLook {
    opacity: f32,
    // A gain on the sunlight, from the foam's own lumps.
    relief: f32,
}

// The foam in one pixel, where it covers `cover` of the water. The wind has streaked the fraction `windblown` of it.
//
// A flow map would stretch a pattern without end. So two copies take turns, and each fades out before it is put back
// (Vlachos, "Water Flow in Portal 2", 2010).
fn foam_look(source_m: vec2f, cover: f32, windblown: f32, footprint_m: f32) -> FoamLook {
    if cover < MIN_VISIBLE_COVER {
        return FoamLook();
    }
    let flow_m_s = ocean_flow(frame.anchor, source_m);
    let copies = select(1.0, 2.0, any(flow_m_s != vec2f()));
    var sum = FoamLook();
    for (var copy = 0.0; copy < copies; copy += 1.0) {
        let from_middle = fract(frame.flow_turns + 0.5 * copy) - 0.5;
        let weight = select(1.0, 1.0 - 2.0 * abs(from_middle), copies > 1.0);
        let look = foam_pattern(source_m - flow_m_s * from_middle * FLOW_PERIOD_S, cover, windblown, footprint_m);
        sum = FoamLook(sum.opacity + weight * look.opacity, sum.relief + weight * look.relief);
    }
    return sum;
}

fn foam_pattern(source_m: vec2f, cover: f32, windblown: f32, footprint_m: f32) -> FoamLook {
    let aligned_m = wind_aligned(source_m);
    let fine_blur = 0.45 * footprint_m / FINE_LACE_TILE_M.y;
    let fine = patterns(aligned_m / FINE_LACE_TILE_M, fine_blur);
    let coarse = patterns(aligned_m / COARSE_LACE_TILE_M, 0.5 * footprint_m / COARSE_LACE_TILE_M.y);
    let bubbles = patterns(aligned_m.yx / BUBBLE_TILE_M, 0.2 * footprint_m);

    // The coarse pattern draws the cover out into streaks.
    let strands = saturate(0.5 - (coarse.lace - 0.5) * (1.0 + min(footprint_m, 1.0)));
    let evenness = max(smoothstep(1.0, 4.0, footprint_m), 0.75 - windblown);
    let streaks = mix(0.2 + strands * (0.9 + 1.3 * strands), 1.0, evenness);
    let streaked = cover * streaks * (0.3 + 1.4 * fine.grain);

    // The finer patterns open holes in those. Far away the holes are too small to see, and only their mean is drawn.
    let solid = min(1.2 * streaked, 0.7 + 0.35 * streaked);
    let thickness = max(solid - 0.75 * fine.lace - 0.4 * bubbles.lace + 0.42, 0.0) * saturate(5.0 * streaked);
    let near_opacity = saturate((1.0 - exp(-2.0 * thickness * thickness)) * (0.55 + 0.9 * bubbles.grain));
    let far_opacity = saturate(streaked * (0.8 + 0.4 * streaked));
    let opacity = mix(near_opacity, far_opacity, smoothstep(0.15, 0.7, footprint_m));

    let toward_sun = patterns(wind_aligned(source_m + 0.12 * frame.sun_direction.xz) / FINE_LACE_TILE_M, fine_blur);
    return FoamLook(opacity, clamp(1.0 + 2.2 * (fine.grain - toward_sun.grain), 0.45, 1.3));
}
