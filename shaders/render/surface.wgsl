// Shades the sea, from above and from below.
//
// From above, a pixel is its reflection and its upwelling light, mixed by Fresnel's law, with glitter and foam on top.

const FOAM_ALBEDO = vec3f(0.80, 0.83, 0.84);
// Gusts roughen the sea in patches, which repeat over these lengths along and across the wind.
const GUST_TILE_M = vec2f(2048.0, 1024.0);
const GUST_STRENGTH = 1.1;
// Mip levels blur more than a pixel does, so the footprint is taken to be this much of its true size.
const FOOTPRINT_SCALE = 0.65;
// How much of the roughness that the spectrum lacks is drawn as steeper ripples.
const RIPPLE_SHARE = 0.75;

// The sea within one pixel.
struct SurfacePoint {
    relative_m: vec3f,
    source_m: vec2f,
    footprint_m: f32,
    normal: vec3f,
    // The mean square of the slopes within the pixel.
    slope_variance: f32,
    // One minus the Jacobian, which is positive on crests.
    compression: f32,
    // The cover of foam, and the fraction of it that the wind made.
    foam: f32,
    windblown: f32,
    terrain: Terrain,
    surf: OceanSurf,
}

fn surface_point(geometry: SurfaceGeometry) -> SurfacePoint {
    let relative_m = geometry.relative_m;
    let source_m = geometry.source_m;
    let side_m = geometry.side_m;
    let other_side_m = geometry.other_side_m;
    let footprint_m = sqrt(length(side_m) * length(other_side_m));
    let anchored_m = relative_m + frame.camera_m;

    let gust_pattern = patterns(wind_aligned(source_m) / GUST_TILE_M, footprint_m / GUST_TILE_M.y).grain;
    let gust = 1.0 + GUST_STRENGTH * (gust_pattern - 0.5);
    let waves = ocean_rippled_surface(frame.anchor, source_m, FOOTPRINT_SCALE * side_m, FOOTPRINT_SCALE * other_side_m,
        RIPPLE_SHARE, gust);
    let compression = 1.0 - waves.jacobian;
    let wake = wake_at(anchored_m.xz, FOOTPRINT_SCALE * footprint_m);

    let terrain = terrain_at(anchored_m.xz, 0.5 * footprint_m);
    let surf = waves.surf;
    let white_water = white_water_at(surf, source_m, anchored_m.y - terrain.height_m, footprint_m);
    let churned_foam = max(wake.foam, white_water.cover);
    let caps = whitecaps(source_m, anchored_m.y, waves, footprint_m);
    let rain = rain_rings(source_m, footprint_m);
    let slope = wake.slope + white_water.slope + caps.slope + rain.xy;
    let normal = normalize(waves.normal - waves.normal.y * vec3f(slope.x, 0.0, slope.y));
    let foam = max(caps.cover, churned_foam);
    let windblown = 1.0 - churned_foam / (foam + 1e-3);
    return SurfacePoint(relative_m, source_m, footprint_m, normal, waves.slope_variance + rain.z, compression, foam,
        windblown, terrain, surf);
}

fn shade_from_above(surface: SurfacePoint, to_eye: vec3f) -> vec3f {
    // A point that is drawn cannot be facing away, so its normal is bent toward the eye if need be.
    let normal = normalize(surface.normal + to_eye * max(0.015 - dot(surface.normal, to_eye), 0.0));
    let sunlit = sun_visibility(surface.relative_m, 2.5);
    let reflection =
        surface_reflection(surface.relative_m, normal, to_eye, surface.slope_variance, surface.terrain.shore_distance_m);
    var glitter = metering.sun * sunlit * light_glitter(normal, to_eye, frame.sun_direction, surface.slope_variance);
    var lamplight_on_foam = vec3f();
    for (var index = 0u; HAS_NIGHT && index < frame.lamp_count; index++) {
        let lamp = lamplight(index, surface.relative_m);
        glitter += lamp.irradiance * light_glitter(normal, to_eye, lamp.direction, surface.slope_variance);
        lamplight_on_foam += lamp.irradiance * max(lamp.direction.y, 0.0) / PI;
    }
    let water = reflection.rgb + (1.0 - reflection.a) * upwelling_light(surface, to_eye, sunlit) + glitter;

    let foam = foam_look(surface.source_m - surface.surf.excursion_m, surface.foam, surface.windblown, surface.footprint_m);
    let wrapped_lambert = saturate(0.15 + 0.85 * dot(normal, frame.sun_direction));
    let foam_light = metering.ambient * sqrt(foam.relief) + metering.sun * sunlit * foam.relief * wrapped_lambert / PI
        + lamplight_on_foam;
    return apply_haze(mix(water, FOAM_ALBEDO * foam_light, foam.opacity), surface.relative_m);
}

// The whole sky shows in a cone overhead, which is Snell's window. Outside it, total internal reflection shows the deep.
fn shade_from_below(surface: SurfacePoint, to_eye: vec3f) -> vec3f {
    // Two facets soften the window's edge.
    let cosine = saturate(-dot(surface.normal, to_eye));
    let sigma = sqrt(0.5 * surface.slope_variance);
    let reflectance = 0.5 * (fresnel(saturate(cosine + 0.5 * sigma), 1.0 / WATER_REFRACTIVE_INDEX)
        + fresnel(saturate(cosine - 0.5 * sigma), 1.0 / WATER_REFRACTIVE_INDEX));

    // Snell's law, with a ray that lies along the surface where there is none.
    let tangential = (-to_eye - surface.normal * cosine) * WATER_REFRACTIVE_INDEX;
    let ray = normalize(tangential + surface.normal * sqrt(max(1.0 - dot(tangential, tangential), 0.0)));
    let from_sun = ray - frame.sun_direction;
    let sun_spread = 0.0015 + 0.12 * surface.slope_variance;
    let sun = metering.sun * exp(-dot(from_sun, from_sun) / sun_spread) / (PI * sun_spread);
    // Radiance grows as the square of the refractive index.
    let uv = screen_uv(surface.relative_m - 0.1 * length(surface.relative_m) * vec3f(surface.normal.x, 0.0, surface.normal.z));
    let above = textureSampleLevel(water_views, trilinear, uv, REFRACTION_LAYER, 0.0);
    let mirrored = textureSampleLevel(water_views, trilinear, uv, REFLECTION_LAYER, 0.0);
    let window = ((sky_light(ray, sigma) + sun) * (1.0 - above.a) + above.rgb) * WATER_REFRACTIVE_INDEX * WATER_REFRACTIVE_INDEX;
    let deep = open_water_radiance(reflect(-to_eye, -surface.normal)) * (1.0 - mirrored.a) + mirrored.rgb;
    var radiance = mix(window, deep, reflectance);

    let foam = foam_look(surface.source_m - surface.surf.excursion_m, surface.foam, surface.windblown, surface.footprint_m);
    radiance = mix(radiance, 0.4 * daylight(), 0.8 * foam.opacity);
    let distance_m = length(surface.relative_m);
    let fog = open_water_radiance(-to_eye) * light_shafts(-to_eye, distance_m);
    return mix(fog, radiance, view_transmittance(distance_m));
}

// The colour of one pixel of the sea.
fn shade_sea(geometry: SurfaceGeometry) -> vec4f {
    const AT_THE_SURFACE_M = 0.012;
    let relative_m = geometry.relative_m;
    let to_eye = -normalize(relative_m);
    let surface = surface_point(geometry);

    // This is 1 on the near plane.
    let nearness = frame.near_m / (frame.clip_from_relative * vec4f(relative_m, 1.0)).w;
    // The side that is seen is the one on which this pixel's ray starts. The triangle's facing would be wrong on a
    // folded crest, so it decides only where the near plane is at the surface.
    let ray_start_depth_m = metering.camera_depth_m - dot(relative_m * nearness, metering.surface_normal);
    let is_from_above = select(ray_start_depth_m < 0.0, geometry.is_front, abs(ray_start_depth_m) < AT_THE_SURFACE_M);

    var radiance: vec3f;
    if is_from_above {
        radiance = shade_from_above(surface, to_eye);
    } else {
        radiance = shade_from_below(surface, to_eye);
    }
    // Where the surface meets a real lens, its meniscus shows as a dark line.
    return tone_map(radiance * mix(1.0, 0.35, smoothstep(0.8, 0.95, nearness)));
}
