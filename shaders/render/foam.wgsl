// Turns a fraction of foam cover into a pattern: dense where it is new, and lace and streaks as it thins.
//
// The cover comes from the simulation. The shapes are tuned by eye.

// The patterns repeat over these lengths, along and across the wind.
const BUBBLE_TILE_M = 2.56;
const FINE_LACE_TILE_M = vec2f(10.24, 8.0);
const COARSE_LACE_TILE_M = vec2f(102.4, 32.0);
const GROUP_TILE_M = 512.0;
const STREAK_TILE_M = vec2f(1024.0, 64.0);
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

// The wind's foam at one point.
struct Whitecaps {
    cover: f32,
    // The slope of the heaps on a toppling crest, which only shade it.
    slope: vec2f,
}

// The cover is only moved about here, and its mean stays about Monahan's.
fn whitecaps(source_m: vec2f, height_m: f32, waves: OceanSurface, footprint_m: f32) -> Whitecaps {
    let aligned_m = wind_aligned(source_m);
    let cover = max(whitecap_cover(source_m, 1.0 - waves.jacobian, footprint_m), 0.8 * waves.breaking);
    // Waves break in groups, so whitecaps gather in patches.
    let group = patterns(aligned_m / GROUP_TILE_M, max(footprint_m / GROUP_TILE_M, 0.006)).billows;
    let grouped = cover * mix(0.4, 2.5, smoothstep(0.38, 0.62, group));
    if !HAS_GALE {
        return Whitecaps(min(grouped, 1.0), vec2f());
    }
    let gale = smoothstep(12.0, 18.0, frame.wind_m_s);
    let mean_cover = ocean.mean_foam * smoothstep(OCEAN_MIN_SHELTER_FOR_FOAM, 1.0, waves.shelter.y);

    // From force 7, old foam is drawn out into streaks along the wind, which widen as it rises.
    let wander_m = 14.0 * (group - 0.5);
    let lines = patterns((aligned_m + vec2f(0.0, wander_m)) / STREAK_TILE_M, 0.5 * footprint_m / STREAK_TILE_M.y);
    let streak = 1.0 - smoothstep(0.0, 0.25 + 1.1 * mean_cover, lines.lace);
    let streaks = gale * min(0.2 + 0.9 * mean_cover, 4.5 * mean_cover) * mix(streak, 0.2, smoothstep(0.7, 3.0, footprint_m)) * (0.3 + 1.4 * lines.grain);

    // From force 9, the highest crests topple as one sheet.
    let crest = height_m / (0.2 * frame.wave_reach_m + 0.01);
    let toppling = smoothstep(17.0, 24.0, frame.wind_m_s) * saturate(8.0 * mean_cover) * smoothstep(0.6, 1.9, crest + 4.0 * (group - 0.5));
    let heaps = terrain_detail(aligned_m, 2.0 * ROLLER_TILE_M, footprint_m);
    let sheet = 1.7 * toppling * smoothstep(0.1, 0.6, 2.2 * (1.0 - waves.jacobian) + cover + 1.2 * (heaps.pattern.billows - 0.5));
    let slope = mat2x2f(frame.downwind, vec2f(-frame.downwind.y, frame.downwind.x)) * heaps.slope * saturate(sheet);
    return Whitecaps(max(max(min(grouped, 1.0) * (1.0 - 0.2 * gale), streaks), sheet), 1.3 * slope);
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
