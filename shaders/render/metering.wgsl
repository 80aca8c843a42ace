// Runs once a frame. It measures the light, sets the exposure, and finds whether the camera is under water.

@group(0) @binding(1) var trilinear: sampler;
@group(0) @binding(2) var sky_map: texture_2d_array<f32>;
@group(0) @binding(3) var<storage, read_write> metering: Metering;

// Auto-exposure makes up only this power of a change in the light, so that dusk still looks darker than noon.
const ADAPTATION = 0.62;
const EXPOSURE_KEY = 1.95;

// The mip level at which the sky map is eight texels high.
fn coarse_sky_level() -> f32 {
    return log2(f32(textureDimensions(sky_map).y) / 8.0);
}

// Averages the sky over a golden spiral of directions, spread as the cosine of the zenith angle.
fn ambient_radiance() -> vec3f {
    const TAPS = 32;
    const GOLDEN_TURN = 0.618;
    // Nearer the zenith than this, the repeating sampler would reach round to the horizon.
    const MAX_V = 0.93;
    var mean = vec3f();
    for (var tap = 0; tap < TAPS; tap++) {
        let uv = vec2f(f32(tap) * GOLDEN_TURN, min(pow((f32(tap) + 0.5) / f32(TAPS), 0.25), MAX_V));
        mean += textureSampleLevel(sky_map, trilinear, uv, 0, coarse_sky_level()).rgb / f32(TAPS);
    }
    return mean;
}

// Single clouds cast their own shadows. This is what an overcast and rain take away everywhere.
fn sun_under_clouds() -> vec3f {
    let past_overcast = select(1.0, 1.0 - smoothstep(0.55, 0.9, frame.cloud_cover), frame.panorama_turns < 0.0);
    return frame.sun_irradiance * past_overcast * exp(-300.0 * frame.sky.rain_extinction_per_m);
}

@compute @workgroup_size(1)
fn main() {
    let ambient = ambient_radiance();
    let sun = sun_under_clouds();

    let source_m = ocean_source(frame.anchor, frame.camera_m.xz);
    let depth_m = ocean_sum_mesh_displacement(frame.anchor, source_m, 0.0).y - frame.camera_m.y;
    let normal = ocean_surface(frame.anchor, source_m, vec2f(0.1, 0.0), vec2f(0.0, 0.1)).normal;

    let scene_luminance = luminance(ambient + sun * (0.2 + 0.35 * frame.sun_direction.y) / PI);
    let underwater_gain = (1.0 + 0.2 * smoothstep(0.0, 1.5, depth_m)) * exp(0.03 * clamp(depth_m, 0.0, 60.0));
    let exposure = frame.exposure_gain * underwater_gain * EXPOSURE_KEY / pow(scene_luminance + 3e-5, ADAPTATION);
    metering = Metering(ambient, exposure, sun, depth_m, normal);
}
