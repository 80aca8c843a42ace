// The clear sky: sunlight scattered by air (Rayleigh) and haze (Mie) over a round Earth, and absorbed by ozone.
//
// Single scattering is ray-marched, and multiple scattering is a tuned ambient term. Lengths are in km.

const EARTH_RADIUS_KM = 6360.0;
const ATMOSPHERE_TOP_KM = 50.0;
// Optical depths straight up, for red, green and blue. `src/render/lighting.rs` has these constants too.
const AIR_OPTICAL_DEPTH = vec3f(0.046, 0.108, 0.265);
const OZONE_OPTICAL_DEPTH = vec3f(0.0098, 0.0282, 0.0013);
// Air and haze thin by a factor of e over these heights, and ozone lies in a shell at the third.
const AIR_SCALE_HEIGHT_KM = 8.0;
const HAZE_SCALE_HEIGHT_KM = 1.2;
const OZONE_HEIGHT_KM = 25.0;

// Some haze lies too high to affect the visibility at sea level. Thicker fog than 8 km's is left to `apply_haze`.
fn haze_optical_depth() -> f32 {
    return 0.02 + 1e3 / max(frame.visibility_m, 8e3);
}

// The relative air mass, which is how many zeniths' worth of a layer a ray crosses: Schüler's approximation of
// Chapman's function.
fn air_mass(sin_elevation: f32, scale_height_km: f32) -> f32 {
    let at_horizon = sqrt(0.5 * PI * EARTH_RADIUS_KM / scale_height_km);
    return at_horizon / ((at_horizon - 1.0) * max(sin_elevation, 0.0) + 1.0);
}

// The fraction of sunlight that reaches a height, by the Beer–Lambert law.
fn sun_transmittance(height_km: f32, sin_elevation: f32) -> vec3f {
    let ozone_above = saturate(1.5 - 0.5 * height_km / OZONE_HEIGHT_KM);
    let ozone_mass = inverseSqrt(sin_elevation * sin_elevation + 2.0 * OZONE_HEIGHT_KM / EARTH_RADIUS_KM);
    let ozone = OZONE_OPTICAL_DEPTH * (ozone_mass * ozone_above);
    let air = AIR_OPTICAL_DEPTH * exp(-height_km / AIR_SCALE_HEIGHT_KM) * air_mass(sin_elevation, AIR_SCALE_HEIGHT_KM);
    let haze = haze_optical_depth() * exp(-height_km / HAZE_SCALE_HEIGHT_KM)
        * air_mass(sin_elevation, HAZE_SCALE_HEIGHT_KM);
    return exp(-air - ozone - haze);
}

// The blue light of the upper sky, which stands in for light that has been scattered more than once.
fn upper_sky_light(light: SkyLight, tint: vec3f) -> vec3f {
    const HEIGHT_KM = 12.0;
    return light.diffuse * sun_transmittance(HEIGHT_KM, light.direction.y) * tint * sqrt(light.direction.y + 0.1);
}

fn clear_sky(direction: vec3f, light: SkyLight) -> vec3f {
    const STEPS = 12;
    // The steps grow by this power, since most of the air is near the ground.
    const STEP_POWER = 2.5;
    let up = max(direction.y, 0.004);
    let length_km = sqrt(EARTH_RADIUS_KM * (EARTH_RADIUS_KM * up * up + 2.0 * ATMOSPHERE_TOP_KM)) - EARTH_RADIUS_KM * up;

    let cosine = dot(direction, light.direction);
    let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let mie_phase = 0.62 * henyey_greenstein(cosine, 0.55) + 0.09 * henyey_greenstein(cosine, 0.9);
    let air_ambient = upper_sky_light(light, vec3f(0.024, 0.037, 0.056));
    let haze_ambient = air_ambient + light.direct * sun_transmittance(1.0, light.direction.y) * 0.085 * light.direction.y;

    var radiance = vec3f();
    var transmittance = vec3f(1.0);
    for (var step = 0; step < STEPS; step++) {
        let ends_km = length_km * pow(vec2f(f32(step), f32(step + 1)) / f32(STEPS), vec2f(STEP_POWER));
        let along_km = 0.5 * (ends_km.x + ends_km.y);
        let height_km = along_km * (up + 0.5 * along_km / EARTH_RADIUS_KM);
        let air_per_km = AIR_OPTICAL_DEPTH / AIR_SCALE_HEIGHT_KM * exp(-height_km / AIR_SCALE_HEIGHT_KM);
        let haze_per_km = haze_optical_depth() / HAZE_SCALE_HEIGHT_KM * exp(-height_km / HAZE_SCALE_HEIGHT_KM);

        // The Earth curves, so the sun stands higher over the part of the ray that runs toward it.
        let sun = light.direct * sun_transmittance(height_km, light.direction.y + along_km / EARTH_RADIUS_KM * cosine);
        let scattered = air_per_km * (sun * rayleigh_phase + air_ambient) + haze_per_km * (sun * mie_phase + haze_ambient);
        let step_transmittance = exp(-(air_per_km + haze_per_km) * (ends_km.y - ends_km.x));
        radiance += transmittance * (1.0 - step_transmittance) * scattered / (air_per_km + haze_per_km);
        transmittance *= step_transmittance;
    }
    return radiance;
}
