// Bakes the land's shadows and ambient occlusion, by marching over its height map.
//
// A texel holds the height (m) under which the sun is hidden, the width (m) of that shadow's penumbra, and the
// fraction of the sky that the ground sees. Storing a height lets meshes and waves at any level look up their shadow.

@group(0) @binding(1) var trilinear: sampler;
@group(0) @binding(2) var terrain_map: texture_2d_array<f32>;
@group(0) @binding(3) var terrain_shadow_map: texture_storage_2d_array<rgba16float, write>;

const MAX_SHADOW_TEXELS = 400.0;
// A height that no point is under.
const UNSHADOWED_M = -9.0;
// The penumbra widens by this much for each metre from the ridge that casts it.
const PENUMBRA_PER_M = 0.02;
const OCCLUSION_TAPS = 16.0;

// A point in one level of the terrain map.
struct MapPoint {
    uv: vec2f,
    map_size_m: vec2f,
    layer: u32,
}

// The height of the land or the sea, whichever is higher, at an offset from a point.
fn height_m(point: MapPoint, offset_m: vec2f) -> f32 {
    // The sampler repeats, so the lookup stays inside the map's rim.
    let uv = clamp(point.uv + vec2f(offset_m.y, -offset_m.x) / point.map_size_m, vec2f(0.003), vec2f(0.997));
    return max(textureSampleLevel(terrain_map, trilinear, uv, point.layer, 0.0).x, 0.0);
}

// Marches toward the sun in growing steps, and returns the highest shadow found with its penumbra.
fn shadow_and_penumbra_m(point: MapPoint, texel_m: f32) -> vec2f {
    let horizontal = max(length(frame.sun_direction.xz), 1e-3);
    let toward_sun = frame.sun_direction.xz / horizontal;
    var highest_m = vec2f(UNSHADOWED_M, 1.0);
    for (var along_m = texel_m; along_m < MAX_SHADOW_TEXELS * texel_m; along_m = 1.06 * along_m + 0.5 * texel_m) {
        let shadow_m = height_m(point, toward_sun * along_m) - along_m * frame.sun_direction.y / horizontal;
        if shadow_m > highest_m.x {
            highest_m = vec2f(shadow_m, 0.3 * texel_m + PENUMBRA_PER_M * along_m);
        }
    }
    return highest_m;
}

// Averages the sine of the horizon's elevation over a spiral of taps.
fn sky_visibility(point: MapPoint, texel_m: f32) -> f32 {
    const STRENGTH = 1.5;
    var occlusion = 0.0;
    for (var tap = 0.0; tap < OCCLUSION_TAPS; tap += 1.0) {
        let along_m = texel_m * pow(1.25, tap);
        let rise_m = height_m(point, along_m * unit_circle(GOLDEN_ANGLE * tap)) - height_m(point, vec2f());
        let slope = rise_m / along_m;
        occlusion += saturate(slope * inverseSqrt(1.0 + slope * slope)) / OCCLUSION_TAPS;
    }
    return saturate(1.0 - STRENGTH * occlusion);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let size = vec2f(textureDimensions(terrain_shadow_map));
    let map_size_m = select(frame.terrain_size_m, frame.far_terrain_size_m, texel.z > 0u);
    let layer = texel.z * textureNumLayers(terrain_map) / textureNumLayers(terrain_shadow_map);
    let point = MapPoint((vec2f(texel.xy) + 0.5) / size, map_size_m, layer);
    let texel_m = max(map_size_m.x, map_size_m.y) / size.x;
    let baked = vec4f(shadow_and_penumbra_m(point, texel_m), sky_visibility(point, texel_m), 0.0);
    textureStore(terrain_shadow_map, texel.xy, texel.z, baked);
}
