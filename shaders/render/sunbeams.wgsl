// Sunlight under the surface, gathered into beams and bright lines by the lenses that the waves make.

// Where the sunlight that reaches a point came through the surface.
fn sun_entry_m(relative_m: vec3f) -> vec2f {
    let sun = -refract(-frame.sun_direction, vec3f(0.0, 1.0, 0.0), 1.0 / WATER_INDEX);
    let at_m = relative_m + frame.camera_m;
    return at_m.xz - sun.xz * at_m.y / sun.y;
}

// How much brighter than its mean the sunlight is on something `depth_m` down. A wave is a lens, and a bright line runs
// wherever its power just suits the depth. The deeper, the longer the waves that do it.
fn caustic_net(relative_m: vec3f, depth_m: f32, footprint_m: f32) -> f32 {
    let entry_m = sun_entry_m(relative_m);
    let blur_m = 0.09 + 0.035 * depth_m;
    var squeeze = 0.0;
    for (var cascade = 0u; cascade < ocean.cascade_count; cascade++) {
        let it = ocean.cascades[cascade];
        if it.ripple_variance > 0.0 {
            let uv = ocean_uv(cascade, frame.anchor, entry_m);
            let strain = textureSampleLevel(ocean_jacobian_map, ocean_bilinear, uv, cascade, log2(blur_m / it.texel_m));
            squeeze -= (strain.x + strain.y) * inverseSqrt(it.ripple_variance + 1e-4);
        }
    }
    let sharpness = smoothstep(0.0, 0.5, depth_m) / (1.0 + 0.12 * depth_m + pow(footprint_m / blur_m, 2.0));
    return mix(1.0, 0.5 + 0.3 / (0.1 + abs(squeeze - 0.35)), sharpness);
}

// The same for the light within the water, which is far softer. Crests focus it.
fn caustic(relative_m: vec3f, blur_m: f32) -> f32 {
    let entry_m = sun_entry_m(relative_m);
    let crest = 1.0 - ocean_surface(frame.anchor, entry_m, vec2f(blur_m, 0.0), vec2f(0.0, blur_m)).jacobian;
    let sunny = luminance(lens.direct) / luminance(lens.direct + PI * lens.ambient);
    return mix(1.0, 0.8 * exp(clamp(5.0 * crest, -1.5, 1.8)), sunny);
}

// Its mean along a ray, out to `distance_m`.
fn sunbeams(direction: vec3f, distance_m: f32) -> f32 {
    const STEPS = 6;
    var sum = 0.0;
    for (var step = 0; step < STEPS; step++) {
        let along_m = 2.0 * pow(1.45, f32(step));
        sum += mix(1.0, caustic(direction * along_m, 0.12 + 0.03 * along_m), saturate(distance_m / along_m - 1.0));
    }
    return mix(1.0, sum / f32(STEPS), 0.55);
}
