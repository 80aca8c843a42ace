// Draws the glare round each lamp, which is added to the picture. It is tuned by eye.

const CORNERS = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1));

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) corner: vec2f,
    @location(1) @interpolate(flat) radiance: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) lamp: u32) -> Varyings {
    let centre_m = frame.lamps[lamp].relative_m;
    let distance_m = length(centre_m);
    let size = sqrt(sqrt(luminance(frame.lamps[lamp].colour)));
    let radius_m = size * (0.6 + 0.02 * distance_m);
    let across_m = radius_m * (normalize(frame.ray_from_clip[0]) * CORNERS[index].x + normalize(frame.ray_from_clip[1]) * CORNERS[index].y);
    // It is brought forward, out of its own lantern.
    let relative_m = (centre_m + across_m) * max(1.0 - size * size * 0.4 / distance_m, 0.5);
    let seen = lamplight(lamp, vec3f()).irradiance * distance_m * distance_m / (radius_m * radius_m);
    let radiance = (apply_haze(seen, centre_m) - apply_haze(vec3f(), centre_m)) * f32(metering.camera_depth_m <= 0.0);
    return Varyings(frame.clip_from_relative * vec4f(relative_m, 1.0), CORNERS[index], radiance);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let squared = dot(in.corner, in.corner);
    let glare = 3.0 * exp(-130.0 * squared) + 0.12 * saturate(1.0 - squared) / (1.0 + 60.0 * squared);
    return vec4f(tone_map(in.radiance * glare).rgb, 0.0);
}
