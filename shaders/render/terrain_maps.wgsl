// Reads the top-down maps of the land. There is a near level, and a far one if the land is too spread out for one map.
//
// A map's u runs east and its v runs south.

// For each level, a layer that holds a `Terrain`. If any heightfield has colours, a second layer holds those, with
// premultiplied alpha.
@group(0) @binding(11) var terrain_map: texture_2d_array<f32>;
// One layer for each level. `bake_terrain_shadow.wgsl` describes it.
@group(0) @binding(12) var terrain_shadow_map: texture_2d_array<f32>;

const TERRAIN_SHAPE_LAYER = 0u;
const TERRAIN_COLOUR_LAYER = 1u;
// The depth and the distance from shore that stand for open sea.
const OPEN_SEA_M = 1e3;
// The sampler repeats, so a map is used only this far from its middle. Shadows fade out over the last part of that.
const RIM = 0.497;
const SHADOW_FADE_WIDTH = 0.08;

struct Terrain {
    // The height above the still water. The map has it above the mean level.
    height_m: f32,
    // ∂height/∂x and ∂height/∂z.
    slope: vec2f,
    // The distance to anything dry.
    shore_distance_m: f32,
}

struct TerrainCoordinates {
    uv: vec2f,
    map_size_m: vec2f,
    level: u32,
}

fn terrain_layers_per_level() -> u32 {
    return textureNumLayers(terrain_map) / textureNumLayers(terrain_shadow_map);
}

fn near_terrain_uv(anchored_m: vec2f) -> vec2f {
    return frame.terrain_uv + vec2f(anchored_m.y, -anchored_m.x) / frame.terrain_size_m;
}

fn is_inside_the_rim(uv: vec2f) -> bool {
    return all(abs(uv - 0.5) < vec2f(RIM));
}

fn terrain_coordinates(anchored_m: vec2f) -> TerrainCoordinates {
    let near_uv = near_terrain_uv(anchored_m);
    if frame.far_terrain_size_m.x > 0.0 && !is_inside_the_rim(near_uv) {
        let far_uv = frame.far_terrain_uv + vec2f(anchored_m.y, -anchored_m.x) / frame.far_terrain_size_m;
        return TerrainCoordinates(far_uv, frame.far_terrain_size_m, 1u);
    }
    return TerrainCoordinates(near_uv, frame.terrain_size_m, 0u);
}

fn is_over_terrain(anchored_m: vec2f) -> bool {
    return frame.terrain_top_m > 0.0 && is_inside_the_rim(terrain_coordinates(anchored_m).uv);
}

fn sample_terrain_layer(anchored_m: vec2f, layer: u32, blur_m: f32) -> vec4f {
    let at = terrain_coordinates(anchored_m);
    let mip = log2(max(blur_m / at.map_size_m.x * f32(textureDimensions(terrain_map).x), 1.0));
    return textureSampleLevel(terrain_map, trilinear, at.uv, at.level * terrain_layers_per_level() + layer, mip);
}

// The terrain at a point that is known to be on the maps.
fn sample_terrain(anchored_m: vec2f, blur_m: f32) -> Terrain {
    let texel = sample_terrain_layer(anchored_m, TERRAIN_SHAPE_LAYER, blur_m);
    return Terrain(texel.x - ocean.tide_m, texel.yz, texel.w);
}

// The terrain at any point. Beyond the maps it is open sea, and its distance to shore goes on growing from their rim.
fn terrain_at(anchored_m: vec2f, blur_m: f32) -> Terrain {
    if !OCEAN_HAS_MAPS || frame.terrain_top_m == 0.0 {
        return Terrain(-OPEN_SEA_M, vec2f(), OPEN_SEA_M);
    }
    let at = terrain_coordinates(anchored_m);
    let beyond_uv = at.uv - clamp(at.uv, vec2f(0.5 - RIM), vec2f(0.5 + RIM));
    let beyond_m = (beyond_uv * at.map_size_m).yx * vec2f(-1.0, 1.0);
    var terrain = sample_terrain(anchored_m - 1.001 * beyond_m, blur_m);
    terrain.height_m -= length(beyond_m);
    terrain.shore_distance_m += length(beyond_m);
    return terrain;
}

// The fractions of the sun and of the sky that the land does not hide from a point.
struct TerrainVisibility {
    sun: f32,
    sky: f32,
}

fn terrain_visibility(relative_m: vec3f) -> TerrainVisibility {
    // This many penumbras of bias keep sunlit ground out of its own shadow.
    const BIAS = 0.6;
    let anchored_m = relative_m + frame.camera_m;
    if !OCEAN_HAS_MAPS || !is_over_terrain(anchored_m.xz) {
        return TerrainVisibility(1.0, 1.0);
    }
    let at = terrain_coordinates(anchored_m.xz);
    let texel = textureSampleLevel(terrain_shadow_map, trilinear, at.uv, at.level, 0.0);
    let penumbras_above_shadow = (max(anchored_m.y + ocean.tide_m, 0.0) - texel.x) / texel.y;
    let sun = smoothstep(-1.0, 1.0, penumbras_above_shadow + BIAS);
    let is_at_sea = anchored_m.y < frame.wave_reach_m;
    let fade = smoothstep(RIM - SHADOW_FADE_WIDTH, RIM, max(abs(at.uv.x - 0.5), abs(at.uv.y - 0.5))) * f32(is_at_sea);
    return TerrainVisibility(mix(sun, 1.0, fade), mix(texel.z, 1.0, fade));
}
