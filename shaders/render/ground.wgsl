// Reads the maps of the land.

// For each level in turn, a layer with the heightfields' height (m), their slopes along x and z, and the distance (m) to
// anything dry; and then, if any has one, a layer with their own colour and how much of that they have.
@group(0) @binding(11) var ground_map: texture_2d_array<f32>;
// A layer for each level. See `bake_shade.wgsl`.
@group(0) @binding(12) var shade_map: texture_2d_array<f32>;

// A place in the maps.
struct GroundPlace {
    uv: vec2f,
    width_m: f32,
    level: u32,
}

fn ground_layers_a_level() -> u32 {
    return textureNumLayers(ground_map) / textureNumLayers(shade_map);
}

// In the first level.
fn ground_uv(at_m: vec2f) -> vec2f {
    return frame.ground_uv + vec2f(at_m.y, -at_m.x) / frame.ground_size_m;
}

fn is_inside_the_rim(uv: vec2f) -> bool {
    return all(abs(uv - 0.5) < vec2f(0.497));
}

fn ground_place(at_m: vec2f) -> GroundPlace {
    if frame.far_ground_size_m.x > 0.0 && !is_inside_the_rim(ground_uv(at_m)) {
        let uv = frame.far_ground_uv + vec2f(at_m.y, -at_m.x) / frame.far_ground_size_m;
        return GroundPlace(uv, frame.far_ground_size_m.x, 1u);
    }
    return GroundPlace(ground_uv(at_m), frame.ground_size_m.x, 0u);
}

fn is_over_the_ground(at_m: vec2f) -> bool {
    return frame.ground_top_m > 0.0 && is_inside_the_rim(ground_place(at_m).uv);
}

fn ground_layer(at_m: vec2f, layer: u32, blur_m: f32) -> vec4f {
    let place = ground_place(at_m);
    let mip = log2(max(blur_m / place.width_m * f32(textureDimensions(ground_map).x), 1.0));
    return textureSampleLevel(ground_map, trilinear, place.uv, place.level * ground_layers_a_level() + layer, mip);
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
    let place = ground_place(at_m.xz);
    let shade = textureSampleLevel(shade_map, trilinear, place.uv, place.level, 0.0);
    return vec2f(smoothstep(-1.0, 1.0, (max(at_m.y, 0.0) - shade.x) / shade.y + 0.6), shade.z);
}
