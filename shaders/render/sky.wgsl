// Draws the background: the sky with the sun's disc, or open water for a camera under the surface.
//
// The prelude gives HAS_PER_PIXEL_CLOUDS. If it is false, the clouds come from the baked sky map.

const SUN_RADIUS_RAD = 0.0052;
// The radiance of the disc and of the glow round it, for a unit of the sun's irradiance. Both are tuned by eye.
const SUN_DISC_RADIANCE = 400.0;
const SUN_GLOW_RADIANCE = 5.0;
const OPEN_WATER_M = 1e3;

// The direction in which the cloud that is now seen this way was, when its strip of the sky map was baked.
fn as_baked(direction: vec3f) -> vec3f {
    let lag_km = frame.sky.strip_lags_km[min(u32(16.0 * sky_uv(direction).y), 15u)].xy;
    return normalize(direction + vec3f(lag_km.x, 0.0, lag_km.y) * max(direction.y, 0.0) / (CLOUD_BASE_KM + 0.2));
}

@fragment
fn fragment(in: ScreenVaryings) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    let pixel_rad = length(dpdx(direction));
    // A ray that goes down and never meets the surface must have started under it.
    if is_seen_under_water(-direction.y) {
        return dither(tone_map(open_water_radiance(direction) * light_shafts(direction, OPEN_WATER_M)), in.clip.xy);
    }
    var sky: vec4f;
    if HAS_PER_PIXEL_CLOUDS || frame.panorama_turns >= 0.0 {
        sky = sky_radiance(direction);
    } else {
        // The sampler repeats, which would mix the horizon with the zenith.
        let uv = sky_uv(as_baked(direction));
        sky = textureSampleLevel(sky_map, trilinear, vec2f(uv.x, clamp(uv.y, 0.004, 0.996)), 0, 0.0);
    }
    let sun_radii = distance(direction, frame.sky.sun_direction) / SUN_RADIUS_RAD;
    let disc = SUN_DISC_RADIANCE * (1.0 - smoothstep(0.9, 1.1, sun_radii));
    let glow = SUN_GLOW_RADIANCE / (1.0 + sun_radii * sun_radii);
    var beyond = frame.sun_irradiance * (disc + glow) * f32(frame.sky.night == 0.0);
    if HAS_NIGHT && frame.sky.lamps_lit > 0.0 {
        beyond += night_sky(direction, pixel_rad);
    }
    return dither(tone_map(sky.rgb + sky.a * sky.a * beyond), in.clip.xy);
}
