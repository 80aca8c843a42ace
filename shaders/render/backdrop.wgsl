// Draws each pixel of a host's own picture as a point in a water view. A `host_depth` file goes with this one.

@group(2) @binding(0) var host_colour: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let size = textureDimensions(host_colour);
    let columns = (size.x + 1u) / 2u;
    let pixel = vec2u(2u * (index % columns), index / columns);
    let depth = textureLoad(host_depth, pixel, 0);
    let reversed_depth = select(depth, 1.0 - depth, frame.farthest_sea_depth > 0.5);
    let ray = frame.ray_from_clip * vec3f((vec2f(pixel) + 0.5) / vec2f(size) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 1.0);
    let relative_m = ray / max(mix(frame.inverse_far_per_m, 1.0 / frame.near_m, reversed_depth), 1e-6);
    let depth_m = depth_under_water_m(relative_m);
    if reversed_depth <= 0.0 || is_on_the_wrong_side(depth_m) {
        return Varyings(vec4f(2.0, 2.0, 2.0, 1.0), vec4f());
    }
    let radiance = radiance_of(textureLoad(host_colour, pixel, 0).rgb);
    return Varyings(frame.clip_from_relative * vec4f(apparent_position_m(relative_m), 1.0), in_water_view(radiance, depth_m));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return in.colour;
}
