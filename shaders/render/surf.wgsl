// Surf and swash near a shore. Both are drawn only, and their shapes are tuned by eye.

// Bands of foam run in from this far out, this far apart.
const SWASH_ZONE_M = 30.0;
const SWASH_BAND_SPACING_M = 9.0;

// The RMS height (m) of the waves that a shelter leaves.
fn sheltered_rms_height_m(shelter: vec4f) -> f32 {
    return sqrt(dot(shelter * shelter, frame.wave_variances_m2));
}

// How hard the sea beats on the shore near a point, from 0 to 1. The water at the shore itself is always sheltered,
// so this takes the roughest of a ring of points round it.
fn shore_exposure(anchored_m: vec2f) -> f32 {
    const TAPS = 5.0;
    const TAP_ANGLE_RAD = 1.257;
    const RING_RADIUS_M = 22.0;
    var roughest = vec4f();
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        let point_m = anchored_m + RING_RADIUS_M * unit_circle(TAP_ANGLE_RAD * tap);
        roughest = max(roughest, ocean_shelter(frame.anchor, point_m));
    }
    return 1.0 - exp(-7.0 * sheltered_rms_height_m(roughest));
}

// The phase of the swash at a point, in turns. It wanders along the shore, so that the beach is not washed all at once.
fn swash_turns(anchored_m: vec2f) -> f32 {
    const TILE_M = 420.0;
    return frame.swash_turns + 2.2 * patterns(near_terrain_uv(anchored_m) * frame.terrain_size_m / TILE_M, 0.02).grain;
}

// The cover of foam on the crests of waves that are too high for the depth, and in bands that run up to the shore.
fn surf_foam(anchored_m: vec3f, terrain: Terrain, shelter: vec4f, compression: f32) -> f32 {
    let rms_height_m = sheltered_rms_height_m(shelter);
    let height_over_depth = rms_height_m / max(-terrain.height_m, 0.1);
    let breaking = smoothstep(0.05, 0.11, height_over_depth) * smoothstep(0.03, 0.15, rms_height_m);
    let on_crest = smoothstep(0.7, 2.4, anchored_m.y / (rms_height_m + 1e-3) + 7.0 * compression);
    var cover = breaking * (0.05 + 0.9 * on_crest);

    if terrain.shore_distance_m < SWASH_ZONE_M {
        let exposure = shore_exposure(anchored_m.xz);
        let nearness = saturate(1.0 - terrain.shore_distance_m / (1.5 + 26.0 * exposure * exposure));
        let phase = fract(terrain.shore_distance_m / SWASH_BAND_SPACING_M + swash_turns(anchored_m.xz));
        let band = 0.22 + 2.6 * sqrt(phase) * pow(1.0 - phase, 4.0);
        cover = max(cover, nearness * (0.15 + 0.85 * exposure) * band);
    }
    return cover;
}
