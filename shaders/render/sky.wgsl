// Draws what is behind everything else. The prelude gives SHARP_CLOUDS: whether to work them out for each pixel.

const SUN_RADIUS_RAD = 0.0052;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Varyings(vec4f(corner, round(frame.farthest), 1.0), frame.ray_from_clip * vec3f(corner, 1.0));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let direction = normalize(in.ray);
    // A ray that goes down and never meets the surface must have started under it.
    if is_under_water(-direction.y) {
        return dithered(developed(murk(direction) * sunbeams(direction, 1e3)), in.clip.xy);
    }
    var sky: vec4f;
    if SHARP_CLOUDS || frame.panorama_turns >= 0.0 {
        sky = sky_radiance(direction);
    } else {
        let uv = sky_uv(direction);
        sky = textureSampleLevel(sky_map, trilinear, vec2f(uv.x, clamp(uv.y, 0.004, 0.996)), 0, 0.0);
    }
    let from_the_sun = distance(direction, frame.sun_direction) / SUN_RADIUS_RAD;
    let glare = 400.0 * (1.0 - smoothstep(0.9, 1.1, from_the_sun)) + 5.0 / (1.0 + from_the_sun * from_the_sun);
    return dithered(developed(sky.rgb + frame.sunlight * sky.a * sky.a * glare), in.clip.xy);
}
