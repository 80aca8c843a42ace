// Light in water.

const WATER_INDEX = 1.335;
// What is left of a thing's colour when it is wet.
const WET = 0.55;
// The share of scattered light that is turned back.
const BACKSCATTER = 0.03;

// Fresnel's reflectance for unpolarised light, going into a medium whose index is `ratio` times as high.
fn fresnel(cosine: f32, ratio: f32) -> f32 {
    let bent = sqrt(max(ratio * ratio - 1.0 + cosine * cosine, 0.0));
    let across = (cosine - bent) / (cosine + bent + 1e-6);
    let along = (ratio * ratio * cosine - bent) / (ratio * ratio * cosine + bent + 1e-6);
    return select(0.5 * (across * across + along * along), 1.0, bent == 0.0);
}

// The share of daylight that the deep sends back up (Gordon, Brown and Jacobs 1975).
fn deep_colour() -> vec3f {
    let back = BACKSCATTER * frame.scattering;
    return 0.4 * back / (frame.absorption + back);
}

// The share of daylight that is left this far down.
fn daylight_left(depth_m: f32) -> vec3f {
    return exp(-1.1 * (frame.absorption + BACKSCATTER * frame.scattering) * max(depth_m, 0.0));
}

// The share of a thing's own light that crosses this much water.
fn clearness(distance_m: f32) -> vec3f {
    return exp(-(frame.absorption + 0.6 * frame.scattering) * distance_m);
}

// The radiance of open water, for an eye under the surface. It is brightest toward the refracted sun.
fn murk(direction: vec3f) -> vec3f {
    let sun = -refract(-frame.sun_direction, vec3f(0.0, 1.0, 0.0), 1.0 / WATER_INDEX);
    let glow = lens.direct * frame.sun_direction.y * henyey_greenstein(dot(direction, sun), 0.6);
    let light = 2.6 * daylight() * exp(1.3 * direction.y) + 2.0 * glow;
    return light * deep_colour() * daylight_left(lens.depth_m * (1.0 - 0.5 * direction.y));
}

// Whether a point this deep is seen through water alone.
fn is_under_water(depth_m: f32) -> bool {
    return lens.depth_m > 0.3 || (lens.depth_m > -0.3 && depth_m > 0.0);
}

fn fogged(radiance: vec3f, relative_m: vec3f) -> vec3f {
    return mix(murk(normalize(relative_m)), radiance, clearness(length(relative_m)));
}
