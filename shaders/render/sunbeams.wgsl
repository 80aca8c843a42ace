// Sunlight under the surface, gathered into beams and bright lines by the lenses that the waves make.

// How much brighter than its mean the sunlight is at a point. Crests focus it.
fn caustic(relative_m: vec3f, blur_m: f32) -> f32 {
    let sun = -refract(-frame.sun_direction, vec3f(0.0, 1.0, 0.0), 1.0 / WATER_INDEX);
    let at_m = relative_m + frame.camera_m;
    let entry_m = at_m.xz - sun.xz * at_m.y / sun.y;
    let crest = 1.0 - ocean_surface(frame.anchor, entry_m, vec2f(blur_m, 0.0), vec2f(0.0, blur_m)).jacobian;
    let sunny = luminance(lens.direct) / luminance(lens.direct + PI * lens.ambient);
    return mix(1.0, 0.8 * exp(clamp(5.0 * crest, -1.5, 1.8)), sunny);
}

// The same for the murk along a ray, out to `distance_m`.
fn sunbeams(direction: vec3f, distance_m: f32) -> f32 {
    const STEPS = 6;
    var sum = 0.0;
    for (var step = 0; step < STEPS; step++) {
        let along_m = 2.0 * pow(1.45, f32(step));
        sum += mix(1.0, caustic(direction * along_m, 0.12 + 0.03 * along_m), saturate(distance_m / along_m - 1.0));
    }
    return mix(1.0, sum / f32(STEPS), 0.55);
}
