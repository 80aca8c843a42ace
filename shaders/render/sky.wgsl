// Draws the background: the sky with the sun's disc, or open water for a camera under the surface.
//
// The prelude gives HAS_PER_PIXEL_CLOUDS. If it is false, the clouds come from the baked sky map.

const SUN_RADIUS_RAD = 0.0052;
// The radiance of the disc and of the glow round it, for a unit of the sun's irradiance. Both are tuned by eye.
const SUN_DISC_RADIANCE = 400.0;
const SUN_GLOW_RADIANCE = 5.0;
const OPEN_WATER_M = 1e3;

@fragment
fn fragment(in: ScreenVaryings) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    // A ray that goes down and never meets the surface must have started under it.
    if is_seen_under_water(-direction.y) {
        return dither(tone_map(open_water_radiance(direction) * light_shafts(direction, OPEN_WATER_M)), in.clip.xy);
    }
    var sky: vec4f;
    if HAS_PER_PIXEL_CLOUDS || frame.panorama_turns >= 0.0 {
        sky = sky_radiance(direction);
    } else {
        // The sampler repeats, which would mix the horizon with the zenith.
        let uv = sky_uv(direction);
        sky = textureSampleLevel(sky_map, trilinear, vec2f(uv.x, clamp(uv.y, 0.004, 0.996)), 0, 0.0);
    }
    let sun_radii = distance(direction, frame.sun_direction) / SUN_RADIUS_RAD;
    let disc = SUN_DISC_RADIANCE * (1.0 - smoothstep(0.9, 1.1, sun_radii));
    let glow = SUN_GLOW_RADIANCE / (1.0 + sun_radii * sun_radii);
    return dither(tone_map(sky.rgb + frame.sun_irradiance * sky.a * sky.a * (disc + glow)), in.clip.xy);
}
