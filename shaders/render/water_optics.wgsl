// Light in water: reflection at the surface, and absorption and scattering under it.

const WATER_REFRACTIVE_INDEX = 1.335;
// What is left of a thing's albedo when it is wet.
const WET_ALBEDO = 0.55;
// The fraction of scattered light that is turned back.
const BACKSCATTER_RATIO = 0.03;

// Fresnel's reflectance for unpolarised light, going into a medium whose index is `ratio` times as high.
fn fresnel(cosine: f32, ratio: f32) -> f32 {
    let refracted = sqrt(max(ratio * ratio - 1.0 + cosine * cosine, 0.0));
    let perpendicular = (cosine - refracted) / (cosine + refracted + 1e-6);
    let parallel = (ratio * ratio * cosine - refracted) / (ratio * ratio * cosine + refracted + 1e-6);
    let is_total_reflection = refracted == 0.0;
    return select(0.5 * (perpendicular * perpendicular + parallel * parallel), 1.0, is_total_reflection);
}

// The fraction of daylight that deep water sends back up (Gordon, Brown and Jacobs 1975).
fn deep_water_reflectance() -> vec3f {
    let backscattering_per_m = BACKSCATTER_RATIO * frame.scattering_per_m;
    return 0.4 * backscattering_per_m / (frame.absorption_per_m + backscattering_per_m);
}

// The fraction of daylight that is left this far down. Its path is a little longer than the depth.
fn daylight_transmittance(depth_m: f32) -> vec3f {
    return exp(-1.1 * (frame.absorption_per_m + BACKSCATTER_RATIO * frame.scattering_per_m) * max(depth_m, 0.0));
}

// The fraction of a thing's own light that crosses this much water. Light that is scattered forward still arrives.
fn view_transmittance(distance_m: f32) -> vec3f {
    return exp(-(frame.absorption_per_m + 0.6 * frame.scattering_per_m) * distance_m);
}

// The direction of the sun from under a flat surface.
fn refracted_sun_direction() -> vec3f {
    return -refract(-frame.sun_direction, vec3f(0.0, 1.0, 0.0), 1.0 / WATER_REFRACTIVE_INDEX);
}

// The radiance of open water, for an eye under the surface. It is brightest upward and toward the sun.
fn open_water_radiance(direction: vec3f) -> vec3f {
    let glow = metering.sun * frame.sun_direction.y * henyey_greenstein(dot(direction, refracted_sun_direction()), 0.6);
    let light = 2.6 * daylight() * exp(1.3 * direction.y) + 2.0 * glow;
    return light * deep_water_reflectance() * daylight_transmittance(metering.camera_depth_m * (1.0 - 0.5 * direction.y));
}

// Whether a point this deep is seen through water alone. A camera near the surface sees into both air and water.
fn is_seen_under_water(depth_m: f32) -> bool {
    const NEAR_SURFACE_M = 0.3;
    return metering.camera_depth_m > NEAR_SURFACE_M || (metering.camera_depth_m > -NEAR_SURFACE_M && depth_m > 0.0);
}

fn apply_underwater_fog(radiance: vec3f, relative_m: vec3f) -> vec3f {
    return mix(open_water_radiance(normalize(relative_m)), radiance, view_transmittance(length(relative_m)));
}
