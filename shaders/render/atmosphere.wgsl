// The clear sky: sunlight scattered by air and haze round a round Earth, and absorbed by ozone. Lengths are in km.

const EARTH_RADIUS = 6360.0;
// Optical depths straight up, and the heights over which air and haze thin. `render/sky_pass.rs` has the same.
const AIR_DEPTH = vec3f(0.046, 0.108, 0.265);
const OZONE_DEPTH = vec3f(0.0098, 0.0282, 0.0013);
const AIR_HEIGHT = 8.0;
const HAZE_HEIGHT = 1.2;
const OZONE_HEIGHT = 25.0;

// Some haze lies higher than the visibility at sea level tells of.
fn haze_depth() -> f32 {
    return 0.02 + 1e3 / max(frame.visibility_m, 8e3);
}

// How many zeniths' worth of a layer a ray crosses that climbs at this sine: Chapman's function, after Schüler.
fn air_mass(up: f32, height: f32) -> f32 {
    let grazing = sqrt(0.5 * PI * EARTH_RADIUS / height);
    return grazing / ((grazing - 1.0) * max(up, 0.0) + 1.0);
}

fn sunlight_at(height: f32, up: f32) -> vec3f {
    let ozone = inverseSqrt(up * up + 2.0 * OZONE_HEIGHT / EARTH_RADIUS) * saturate(1.5 - 0.5 * height / OZONE_HEIGHT);
    let air = AIR_DEPTH * exp(-height / AIR_HEIGHT) * air_mass(up, AIR_HEIGHT);
    return exp(-air - OZONE_DEPTH * ozone - haze_depth() * exp(-height / HAZE_HEIGHT) * air_mass(up, HAZE_HEIGHT));
}

fn clear_sky(direction: vec3f) -> vec3f {
    const STEPS = 12;
    const TOP = 50.0;
    let up = max(direction.y, 0.004);
    let reach = sqrt(EARTH_RADIUS * (EARTH_RADIUS * up * up + 2.0 * TOP)) - EARTH_RADIUS * up;
    let cosine = dot(direction, frame.sun_direction);
    let rayleigh = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let mie = 0.62 * henyey_greenstein(cosine, 0.55) + 0.09 * henyey_greenstein(cosine, 0.9);
    // Light that has scattered before comes from all round, and is the blue of the sky higher up.
    let again = sunlight_at(12.0, frame.sun_direction.y) * vec3f(0.024, 0.037, 0.056)
        * sqrt(frame.sun_direction.y + 0.1);
    let hazy = again + sunlight_at(1.0, frame.sun_direction.y) * 0.085 * frame.sun_direction.y;

    var radiance = vec3f();
    var clearness = vec3f(1.0);
    for (var step = 0; step < STEPS; step++) {
        let ends = reach * pow(vec2f(f32(step), f32(step + 1)) / f32(STEPS), vec2f(2.5));
        let along = 0.5 * (ends.x + ends.y);
        let height = along * (up + 0.5 * along / EARTH_RADIUS);
        let air = AIR_DEPTH / AIR_HEIGHT * exp(-height / AIR_HEIGHT);
        let haze = haze_depth() / HAZE_HEIGHT * exp(-height / HAZE_HEIGHT);
        let sun = sunlight_at(height, frame.sun_direction.y + along / EARTH_RADIUS * cosine);
        let through = exp(-(air + haze) * (ends.y - ends.x));
        radiance += clearness * (1.0 - through) * (air * (sun * rayleigh + again) + haze * (sun * mie + hazy))
            / (air + haze);
        clearness *= through;
    }
    return radiance;
}
