// Small functions that many stages use.

const PI = 3.14159265359;
// Successive points that are turned by this angle (rad) spread evenly round a circle.
const GOLDEN_ANGLE = 2.4;

// The sky map is bearing by the square root of the sine of elevation, which spends its texels near the horizon.
fn sky_direction(uv: vec2f) -> vec3f {
    let up = uv.y * uv.y;
    let horizontal = sqrt(1.0 - up * up);
    let bearing = 2.0 * PI * uv.x;
    return vec3f(horizontal * cos(bearing), up, horizontal * sin(bearing));
}

fn sky_uv(direction: vec3f) -> vec2f {
    // The tiny term keeps `atan2` defined at the zenith.
    return vec2f(atan2(direction.z, direction.x + 1e-20) / (2.0 * PI), sqrt(saturate(direction.y)));
}

// Henyey and Greenstein's phase function. `g` runs from −1 for back-scattering to 1 for forward scattering.
fn henyey_greenstein(cosine: f32, g: f32) -> f32 {
    return (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
}

// The luminance of a linear Rec. 709 colour.
fn luminance(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.2126, 0.7152, 0.0722));
}

fn unit_circle(angle_rad: f32) -> vec2f {
    return vec2f(cos(angle_rad), sin(angle_rad));
}

// A source's coordinates along and across the wind, for patterns that drift with the water.
fn wind_aligned(source_m: vec2f) -> vec2f {
    let across = vec2f(-frame.downwind.y, frame.downwind.x);
    return frame.wind_aligned_anchor_m + vec2f(dot(source_m, frame.downwind), dot(source_m, across));
}
