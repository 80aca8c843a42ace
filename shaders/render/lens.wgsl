// Measures the light, sets the exposure as a photographer would, and finds whether the camera is under water.

@group(0) @binding(1) var trilinear: sampler;
@group(0) @binding(2) var sky_map: texture_2d_array<f32>;
@group(0) @binding(3) var<storage, read_write> lens: Lens;

@compute @workgroup_size(1)
fn main() {
    let coarse = log2(f32(textureDimensions(sky_map).y) / 8.0);
    var ambient = vec3f();
    for (var index = 0; index < 32; index++) {
        // A golden spiral, spread as the cosine of the zenith angle.
        let uv = vec2f(f32(index) * 0.618, min(pow((f32(index) + 0.5) / 32.0, 0.25), 0.93));
        ambient += textureSampleLevel(sky_map, trilinear, uv, 0, coarse).rgb / 32.0;
    }
    let sun_uv = clamp(sky_uv(frame.sun_direction), vec2f(-1.0, 0.02), vec2f(1.0, 0.98));
    // A cloud over the sun shades only part of the sea, so the sun is never quite lost under a broken sky.
    let open = textureSampleLevel(sky_map, trilinear, sun_uv, 0, max(coarse - 3.0, 0.0)).a;
    let broken = select(1.0, 1.0 - smoothstep(0.45, 0.85, frame.clouds), frame.panorama_turns < 0.0);
    let direct = frame.sunlight * mix(open, broken, 0.7);

    let source_m = ocean_source(frame.anchor, frame.camera_m.xz);
    let depth_m = ocean_displacement(frame.anchor, source_m, 0.0).y - frame.camera_m.y;
    let normal = ocean_surface(frame.anchor, source_m, vec2f(0.1, 0.0), vec2f(0.0, 0.1)).normal;
    let daylight = luminance(ambient + direct * (0.2 + 0.35 * frame.sun_direction.y) / PI);
    let diving = (1.0 + 0.2 * smoothstep(0.0, 1.5, depth_m)) * exp(0.03 * clamp(depth_m, 0.0, 60.0));
    lens = Lens(ambient, frame.exposure_gain * diving * 1.95 / pow(daylight + 1e-4, 0.62), direct, depth_m, normal);
}
