// Bakes the land's shade: the height (m) under which the sun is hidden, how soft that edge is (m), and the share of the
// sky that the ground sees.

@group(0) @binding(1) var trilinear: sampler;
@group(0) @binding(2) var ground_map: texture_2d_array<f32>;
@group(0) @binding(3) var shade_map: texture_storage_2d_array<rgba16float, write>;

// A place in one level of the ground's map.
struct Place {
    uv: vec2f,
    size_m: vec2f,
    layer: u32,
}

fn height_m(place: Place, step_m: vec2f) -> f32 {
    let there = clamp(place.uv + vec2f(step_m.y, -step_m.x) / place.size_m, vec2f(0.003), vec2f(0.997));
    return max(textureSampleLevel(ground_map, trilinear, there, place.layer, 0.0).x, 0.0);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let uv = (vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(shade_map));
    let size_m = select(frame.ground_size_m, frame.far_ground_size_m, texel.z > 0u);
    let at = Place(uv, size_m, texel.z * textureNumLayers(ground_map) / textureNumLayers(shade_map));
    let texel_m = max(size_m.x, size_m.y) / f32(textureDimensions(shade_map).x);
    let level = max(length(frame.sun_direction.xz), 1e-3);
    var shadow_m = vec2f(-9.0, 1.0);
    for (var along_m = texel_m; along_m < 400.0 * texel_m; along_m = 1.06 * along_m + 0.5 * texel_m) {
        let hidden_m = height_m(at, frame.sun_direction.xz / level * along_m) - along_m * frame.sun_direction.y / level;
        shadow_m = select(shadow_m, vec2f(hidden_m, 0.3 * texel_m + 0.02 * along_m), hidden_m > shadow_m.x);
    }
    var hidden = 0.0;
    for (var tap = 0.0; tap < 16.0; tap += 1.0) {
        let along_m = texel_m * pow(1.25, tap);
        let climb = (height_m(at, along_m * vec2f(cos(2.4 * tap), sin(2.4 * tap))) - height_m(at, vec2f())) / along_m;
        hidden += saturate(climb * inverseSqrt(1.0 + climb * climb)) / 16.0;
    }
    textureStore(shade_map, texel.xy, texel.z, vec4f(shadow_m, saturate(1.0 - 1.5 * hidden), 0.0));
}
