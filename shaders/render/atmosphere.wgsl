// The sky's radiance: sunlight scattered by air and haze, behind one layer of cloud. The noon sun's irradiance is 1.

// Optical depths straight up. `render/frame.rs` has the same.
const AIR_DEPTH = vec3f(0.046, 0.108, 0.265);
const HAZE_DEPTH = 0.035;

// How many zeniths' worth of air a ray at this height passes through (Rozenberg).
fn air_mass(up: f32) -> f32 {
    return 1.0 / (up + 0.025 * exp(-11.0 * up));
}

fn henyey_greenstein(cosine: f32, g: f32) -> f32 {
    return (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
}

fn clear_sky(direction: vec3f) -> vec3f {
    let cosine = dot(direction, frame.sun_direction);
    let depth = AIR_DEPTH + HAZE_DEPTH;
    let opacity = 1.0 - exp(-depth * air_mass(max(direction.y, 0.0)) * 0.6);
    let rayleigh = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
    let phase = (AIR_DEPTH * rayleigh + HAZE_DEPTH * henyey_greenstein(cosine, 0.72)) / depth;
    // Light scattered high up has crossed less air than what reaches the sea. What scatters again is bluer still.
    let once = pow(frame.sunlight, vec3f(mix(0.9, 0.25, sqrt(saturate(direction.y))))) * phase;
    let again = vec3f(0.028, 0.050, 0.069) * sqrt(frame.sun_direction.y + 0.02) * 1.4;
    return opacity * (once + again) * 1.25;
}

fn cloud_shape(start: vec2f, octaves: u32) -> f32 {
    var at = start;
    var sum = 0.0;
    var weight = 1.0;
    for (var octave = 0u; octave < octaves; octave++) {
        sum += weight * gradient_noise(at, 256);
        at = mat2x2f(1.7, 1.2, -1.2, 1.7) * at + 7.3;
        weight *= 0.54;
    }
    return sum;
}

fn sky_radiance(direction: vec3f) -> vec3f {
    let up = max(direction.y, 0.0);
    // The layer curves down to the horizon, so it is never seen quite edge on.
    let at = direction.xz / (up + 0.16) * 1.15 + vec2f(3.1, 11.4);
    let edge = mix(0.62, -0.95, frame.clouds);
    let thickness = max(cloud_shape(at, 7u) - edge, 0.0);
    let sunward = max(cloud_shape(at + 0.14 * frame.sun_direction.xz - 0.08 * direction.xz, 4u) - edge, 0.0);

    let cosine = dot(direction, frame.sun_direction);
    let lit = exp(-2.6 * sunward - 0.6 * thickness) * (0.13 + 0.3 * henyey_greenstein(cosine, 0.6));
    let shade = vec3f(0.088, 0.102, 0.128) * sqrt(frame.sun_direction.y + 0.02) * (0.65 + 0.6 * exp(-2.0 * thickness));
    let cloud = frame.sunlight * (lit + 0.02) + shade;
    let cover = (1.0 - exp(-14.0 * thickness * thickness - 2.0 * thickness)) * smoothstep(0.0, 0.1, frame.clouds);

    let clear = clear_sky(direction);
    let horizon = mix(clear, shade + 0.045 * frame.sunlight, smoothstep(0.4, 1.0, frame.clouds));
    return mix(horizon, mix(clear, cloud, cover), smoothstep(0.0, 0.16, up));
}
