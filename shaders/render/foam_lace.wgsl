// Turns a share of foam cover into a pattern: dense where it is new, and lace and streaks as it thins.

// Along and across the wind, the fine and the coarse pattern repeat over this many metres.
const FINE_LACE_M = vec2f(10.24, 8.0);
const COARSE_LACE_M = vec2f(102.4, 32.0);

// Beyond the ocean's foam maps, whitecaps are dots that repeat over this many metres and cover this share.
const FAR_WHITECAPS_M = vec2f(512.0, 1024.0);
const DOT_COVER = 0.085;

// The ocean's foam. Where its maps are coarse it is drawn toward the crests, and where it is only a mean it is gathered
// into whitecaps, which light up as crests pass.
fn whitecaps(source_m: vec2f, crest: f32, footprint_m: f32) -> f32 {
    var cover = ocean_foam(frame.anchor, source_m, footprint_m);
    let from_middle_m = abs(vec2f(frame.anchor - ocean.foam_anchor) + source_m);
    let reach = max(from_middle_m.x, from_middle_m.y) / ocean.foam_span_m;
    let far = smoothstep(4.8, 7.2, reach);
    if far > 0.0 {
        let dots = patterns(windward(source_m) / FAR_WHITECAPS_M, 0.7 * footprint_m / FAR_WHITECAPS_M.x);
        cover += far * ocean_mean_foam(frame.anchor, source_m)
            * (dots.w / DOT_COVER * clamp(1.0 + 9.0 * (dots.z - 0.5), 0.0, 3.0) - 1.0);
    }
    return cover * mix(1.0, 0.6 * exp(min(9.0 * crest, 1.8)), smoothstep(0.6, 1.8, reach));
}

// How white a pixel is, where foam covers `cover` of the water, and how its heaps shade it. The wind has streaked the
// share `windblown`.
fn whiteness(source_m: vec2f, cover: f32, windblown: f32, footprint_m: f32) -> vec2f {
    if cover < 0.002 {
        return vec2f();
    }
    let place_m = windward(source_m);
    let fine = patterns(place_m / FINE_LACE_M, 0.45 * footprint_m / FINE_LACE_M.y);
    let coarse = patterns(place_m / COARSE_LACE_M, 0.5 * footprint_m / COARSE_LACE_M.y);
    // The coarse pattern draws the cover out into streaks, and the fine one opens holes in those.
    let strands = saturate(0.5 - (coarse.x - 0.5) * (1.0 + min(footprint_m, 1.0)));
    let evenness = max(smoothstep(1.0, 4.0, footprint_m), 0.75 - windblown);
    let streaks = mix(0.2 + strands * (0.9 + 1.3 * strands), 1.0, evenness);
    let streaked = cover * streaks * (0.3 + 1.4 * fine.z);
    let bubbles = patterns(place_m.yx / 2.56, 0.2 * footprint_m);
    let thickness = max(min(1.2 * streaked, 0.7 + 0.35 * streaked) - 0.75 * fine.x - 0.4 * bubbles.x + 0.42, 0.0)
        * saturate(5.0 * streaked);
    let lace = (1.0 - exp(-2.0 * thickness * thickness)) * (0.55 + 0.9 * bubbles.z);
    let sunward = patterns(windward(source_m + 0.12 * frame.sun_direction.xz) / FINE_LACE_M, 0.45 * footprint_m
        / FINE_LACE_M.y);
    let blurred = saturate(streaked * (0.8 + 0.4 * streaked));
    return vec2f(mix(saturate(lace), blurred, smoothstep(0.15, 0.7, footprint_m)),
        clamp(1.0 + 2.2 * (fine.z - sunward.z), 0.45, 1.3));
}
