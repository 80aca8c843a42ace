// Where the clouds are, which the sky and the clouds' shadows share, and where the rain is heaviest.

const CLOUD_BASE_KM = 1.0;
// Every pattern of the clouds repeats a whole number of times in this length.
const CLOUD_PERIOD_KM = 56.0;
const SHAPE_TILE_KM = CLOUD_PERIOD_KM / 4.0;

// The field without its noise. A point's y is its height above the cloud base.
fn coarse_field(point_km: vec3f) -> f32 {
    let uv = point_km.xz / SHAPE_TILE_KM + vec2f(0.31, 0.57);
    let weather = patterns(uv * 0.25 + 0.4, 0.01).billows - 0.5;
    let threshold = mix(0.76, 0.13, pow(frame.cloud_cover, 1.3));
    let shape = patterns(uv, 0.008).billows + 0.5 * weather - threshold;
    // The cloud narrows with height, and its tallest tops are flattened.
    return 1.7 * shape / (1.0 + 2.0 * max(shape, 0.0)) - point_km.y * (0.25 + 0.65 * point_km.y);
}

// The share of the sun that the clouds let through to a point. Thin cloud still lets some by.
fn past_clouds(relative_m: vec3f) -> f32 {
    const HEIGHT_IN_CLOUD_KM = 0.2;
    const THROUGH_CLOUD = 0.2;
    if frame.cloud_cover == 0.0 || frame.panorama_turns >= 0.0 {
        return 1.0;
    }
    let toward_sun_km = frame.sun_direction.xz * (CLOUD_BASE_KM + HEIGHT_IN_CLOUD_KM) / max(frame.sun_direction.y, 0.1);
    let place_km = frame.sky.cloud_offset_km + 1e-3 * relative_m.xz + toward_sun_km;
    let shadow = smoothstep(0.04, 0.2, coarse_field(vec3f(place_km.x, HEIGHT_IN_CLOUD_KM, place_km.y)));
    // A low sun shines under the clouds.
    return mix(1.0, THROUGH_CLOUD, shadow * smoothstep(0.08, 0.25, frame.sun_direction.y));
}

// How much heavier the rain is at a place than its mean.
fn squall(relative_km: vec2f) -> f32 {
    let pattern = patterns((frame.sky.cloud_offset_km + relative_km) / SHAPE_TILE_KM, 0.012).billows;
    return 0.25 + 2.5 * smoothstep(0.42, 0.72, pattern);
}
