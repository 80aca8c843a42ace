// Caustics and light shafts: sunlight that the waves focus under the surface.
//
// Both are read from the horizontal strain of the waves where the light came in, since a crest is a converging lens.
// Each function returns a gain on the mean light, and its shape is tuned by eye.

// Where the sunlight that reaches a point came through the surface, anchored.
fn sun_entry_m(relative_m: vec3f) -> vec2f {
    let sun = refracted_sun_direction();
    let anchored_m = relative_m + frame.camera_m;
    return anchored_m.xz - sun.xz * anchored_m.y / sun.y;
}

// The caustics on a surface `depth_m` down. A bright line runs wherever a ripple's focal length is just that depth.
// The deeper the surface, the longer the waves that do it.
fn caustics(relative_m: vec3f, depth_m: f32, footprint_m: f32) -> f32 {
    const COMPRESSION_IN_FOCUS = 0.35;
    let entry_m = sun_entry_m(relative_m);
    let blur_m = 0.09 + 0.035 * depth_m;
    var compression = 0.0;
    for (var index = 0u; index < ocean.cascade_count; index++) {
        let cascade = ocean.cascades[index];
        if cascade.ripple_variance > 0.0 {
            let uv = ocean_uv(index, frame.anchor, entry_m);
            let strain = textureSampleLevel(ocean_jacobian_map, ocean_bilinear, uv, index, log2(blur_m / cascade.texel_m));
            compression -= (strain.x + strain.y) * inverseSqrt(cascade.ripple_variance + 1e-4);
        }
    }
    let contrast = smoothstep(0.0, 0.5, depth_m) / (1.0 + 0.12 * depth_m + pow(footprint_m / blur_m, 2.0));
    return mix(1.0, 0.5 + 0.3 / (0.1 + abs(compression - COMPRESSION_IN_FOCUS)), contrast);
}

// The far softer caustics within the water itself.
fn volume_caustics(relative_m: vec3f, blur_m: f32) -> f32 {
    let surface = ocean_surface(frame.anchor, sun_entry_m(relative_m), vec2f(blur_m, 0.0), vec2f(0.0, blur_m));
    let compression = 1.0 - surface.jacobian;
    let sun_fraction = luminance(metering.sun) / luminance(metering.sun + PI * metering.ambient);
    return mix(1.0, 0.8 * exp(clamp(5.0 * compression, -1.5, 1.8)), sun_fraction);
}

// The mean of the volume's caustics along a view ray, out to `distance_m`.
fn light_shafts(direction: vec3f, distance_m: f32) -> f32 {
    const STEPS = 6;
    const STRENGTH = 0.55;
    var sum = 0.0;
    for (var step = 0; step < STEPS; step++) {
        let along_m = 2.0 * pow(1.45, f32(step));
        let before_the_end = saturate(distance_m / along_m - 1.0);
        sum += mix(1.0, volume_caustics(direction * along_m, 0.12 + 0.03 * along_m), before_the_end);
    }
    return mix(1.0, sum / f32(STEPS), STRENGTH);
}
