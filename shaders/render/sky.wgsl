// Draws the sky behind everything else. The prelude gives SHARP_CLOUDS: whether to work them out for each pixel.

const SUN_RADIUS_RAD = 0.0065;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Varyings(vec4f(corner, 0.0, 1.0), frame.ray_from_clip * vec3f(corner, 1.0));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    var radiance: vec3f;
    if SHARP_CLOUDS {
        radiance = sky_radiance(direction);
    } else {
        radiance = sky_light(direction, 0.0);
    }
    let from_the_sun = distance(direction, frame.sun_direction) / SUN_RADIUS_RAD;
    let glare = 60.0 * (1.0 - smoothstep(0.9, 1.1, from_the_sun)) + 2.0 / (1.0 + from_the_sun * from_the_sun);
    return developed(radiance + direct_light() * frame.sunshine * glare);
}
