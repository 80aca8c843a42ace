// The light that comes up through the sea's surface: from the deep or the seabed, through thin crests, from bubbles,
// and from meshes. The unnamed factors are tuned by eye.

// The seabed is skipped where less of its light than this would arrive.
const MIN_SEABED_TRANSMITTANCE = 0.02;

// How far a refracted ray goes from the surface to a level bed.
fn distance_to_bed_m(surface_height_m: f32, bed_height_m: f32, ray: vec3f) -> f32 {
    return max(surface_height_m - bed_height_m, 0.0) / max(-ray.y, 0.3);
}

// Blends the seabed into the water's own colour. One step of refinement finds where the refracted ray meets it.
fn add_seabed(water: vec3f, surface: SurfacePoint, to_eye: vec3f) -> vec3f {
    let anchored_m = surface.relative_m + frame.camera_m;
    // A flatter normal keeps the bed from breaking up into noise.
    let ray = refract(-to_eye, normalize(surface.normal + vec3f(0.0, 0.5, 0.0)), 1.0 / WATER_REFRACTIVE_INDEX);
    var along_m = distance_to_bed_m(anchored_m.y, surface.terrain.height_m, ray);
    if !OCEAN_HAS_MAPS || luminance(view_transmittance(along_m)) < MIN_SEABED_TRANSMITTANCE {
        return water;
    }
    let terrain = terrain_at(anchored_m.xz + ray.xz * along_m, surface.footprint_m);
    along_m = 0.5 * (along_m + distance_to_bed_m(anchored_m.y, terrain.height_m, ray));

    let bed_m = surface.relative_m + ray * along_m;
    var material = terrain_material(bed_m + frame.camera_m, terrain.slope, surface.footprint_m + 0.01 * along_m);
    material.albedo *= WET_ALBEDO;
    let bed = shade_terrain(material, bed_m, -ray.y * along_m, sun_visibility(bed_m, 3.0), surface.footprint_m);
    // The bed has faded out just before it is skipped.
    return mix(water, bed, saturate(1.03 * view_transmittance(along_m) - 0.03));
}

// Subsurface scattering: the light that crosses a high, thin crest that faces the eye.
fn light_through_crest(surface: SurfacePoint, to_eye: vec3f, sunlit: f32) -> vec3f {
    let relative_height = (surface.relative_m.y + frame.camera_m.y) / (0.35 * frame.wave_reach_m + 0.05);
    let facing_eye = saturate(3.0 * dot(surface.normal.xz, to_eye.xz) + 0.3);
    // A wave that is about to break stands up as a thin wall.
    let surf = surface.surf;
    let wall = smoothstep(0.35, 0.9, surf.steepness) * saturate(0.3 + surf.wave_m / (surf.unbroken_amplitude_m + 0.2));
    let thinness = saturate(0.5 * relative_height + 0.9 * surface.compression + 0.2 + 0.8 * wall) * facing_eye;
    let phase = henyey_greenstein(-dot(to_eye.xz, frame.sun_direction.xz), 0.45);
    let backlight = phase * (1.0 - 0.6 * frame.sun_direction.y);
    return (metering.sun * sunlit * backlight + 0.3 * metering.ambient) * thinness * thinness;
}

fn upwelling_light(surface: SurfacePoint, to_eye: vec3f, sunlit: f32) -> vec3f {
    const SHALLOW_PATH_M = 5.0;
    const REFRACTION_OFFSET_M = 0.9;
    // Light scatters sideways into a shadow, which is therefore never black.
    let downwelling = metering.ambient + metering.sun * frame.sun_direction.y / PI * mix(0.45, 1.0, sunlit);
    let deep = add_seabed(deep_water_reflectance() * downwelling, surface, to_eye);

    let shallow_tint = frame.scattering_per_m * view_transmittance(SHALLOW_PATH_M);
    let bubbles = 3.5 * pow(min(surface.foam, 1.0) + 1e-9, 1.5) * downwelling;
    let water = deep + shallow_tint * (4.5 * light_through_crest(surface, to_eye, sunlit) + bubbles);

    let refracted_m = surface.relative_m - REFRACTION_OFFSET_M * vec3f(surface.normal.x, 0.0, surface.normal.z);
    let meshes = textureSampleLevel(water_views, trilinear, screen_uv(refracted_m), REFRACTION_LAYER, 0.0);
    return water * (1.0 - meshes.a) + meshes.rgb;
}
