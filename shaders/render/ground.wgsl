// Reads the maps of the land.

// Layer 0: the heightfields' height (m), their slopes along x and z, and the distance (m) to anything dry. Layer 1, if
// there is one: their own colour, and how much of that they have.
@group(0) @binding(11) var ground_map: texture_2d_array<f32>;
// See `bake_shade.wgsl`.
@group(0) @binding(12) var shade_map: texture_2d_array<f32>;

fn ground_uv(at_m: vec2f) -> vec2f {
    return frame.ground_uv + vec2f(at_m.y, -at_m.x) / frame.ground_size_m;
}

fn is_over_the_ground(at_m: vec2f) -> bool {
    return frame.ground_top_m > 0.0 && all(abs(ground_uv(at_m) - 0.5) < vec2f(0.497));
}

fn ground_layer(at_m: vec2f, layer: u32, blur_m: f32) -> vec4f {
    let level = log2(max(blur_m / frame.ground_size_m.x * f32(textureDimensions(ground_map).x), 1.0));
    return textureSampleLevel(ground_map, trilinear, ground_uv(at_m), layer, level);
}

fn ground_at(at_m: vec2f, blur_m: f32) -> vec4f {
    if !is_over_the_ground(at_m) {
        return vec4f(-1e3, 0.0, 0.0, 1e3);
    }
    return ground_layer(at_m, 0u, blur_m);
}

// The shares of the sun and of the sky that the land leaves to a point.
fn land_shade(relative_m: vec3f) -> vec2f {
    let at_m = relative_m + frame.camera_m;
    if !is_over_the_ground(at_m.xz) {
        return vec2f(1.0);
    }
    let shade = textureSampleLevel(shade_map, trilinear, ground_uv(at_m.xz), 0, 0.0);
    return vec2f(smoothstep(-1.0, 1.0, (max(at_m.y, 0.0) - shade.x) / shade.y + 0.6), shade.z);
}
