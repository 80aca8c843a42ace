// Turns a share of foam cover into a pattern: dense where it is new, and lace and streaks as it thins.

// Along and across the wind, the fine and the coarse pattern repeat over this many metres.
const FINE_LACE_M = vec2f(10.24, 8.0);
const COARSE_LACE_M = vec2f(102.4, 32.0);

// Beyond the ocean's foam maps, whitecaps are dots that repeat over this many metres and cover this share.
const FAR_WHITECAPS_M = vec2f(512.0, 1024.0);
const DOT_COVER = 0.085;

// The ocean's foam. Where that is only its mean, it is gathered into whitecaps, which light up as crests pass.
fn whitecaps(source_m: vec2f, crest: f32, footprint_m: f32) -> f32 {
    let cover = ocean_foam(frame.anchor, source_m, footprint_m);
    let from_middle_m = abs(vec2f(frame.anchor - ocean.foam_anchor) + source_m);
    let far = smoothstep(4.8, 7.2, max(from_middle_m.x, from_middle_m.y) / ocean.foam_span_m);
    if far == 0.0 {
        return cover;
    }
    let dots = patterns(windward(source_m) / FAR_WHITECAPS_M, 0.7 * footprint_m / FAR_WHITECAPS_M.x);
    return cover + far * ocean.mean_foam * (dots.w / DOT_COVER
        * clamp(1.0 + 14.0 * crest + 5.0 * (dots.z - 0.5), 0.0, 2.5) - 1.0);
}

// How white a pixel is, where foam covers `cover` of the water.
fn whiteness(source_m: vec2f, cover: f32, footprint_m: f32) -> f32 {
    if cover < 0.002 {
        return 0.0;
    }
    let place_m = windward(source_m);
    let fine = patterns(place_m / FINE_LACE_M, 0.7 * footprint_m / FINE_LACE_M.y);
    let coarse = patterns(place_m / COARSE_LACE_M, 0.5 * footprint_m / COARSE_LACE_M.y);
    // The coarse pattern draws the cover out into streaks, and the fine one opens holes in those. Its contrast is kept up
    // as a pixel blurs it, so that a whitecap from the air is ragged and not a blot.
    let strands = saturate(0.5 - (coarse.x - 0.5) * (1.0 + min(2.5 * footprint_m, 4.0)));
    let streaks = mix(0.1 + strands * (1.0 + 1.5 * strands), 1.0, smoothstep(2.5, 7.0, footprint_m));
    let streaked = cover * streaks * (0.35 + 1.3 * fine.z);
    let lace = smoothstep(0.0, 0.65, min(1.35 * streaked, 0.8 + 0.3 * streaked) - 0.9 * fine.x + 0.2)
        * saturate(7.0 * streaked);
    let bubbles = 0.45 + 1.1 * patterns(place_m.yx / 2.0, 0.3 * footprint_m).z;
    return mix(saturate(lace * bubbles * (1.15 - 0.45 * fine.x)), saturate(streaked),
        smoothstep(0.1, 0.5, footprint_m)) * mix(0.8, 1.0, saturate(streaked));
}
