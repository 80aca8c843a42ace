// A material's bind group, and the reading of its maps. The prelude gives MATERIAL_GROUP.

const BASE_COLOUR_MAP = 0;
const EMISSIVE_MAP = 1;
const METALLIC_ROUGHNESS_MAP = 2;
const NORMAL_MAP = 3;
const OCCLUSION_MAP = 4;

struct MaterialMap {
    // Its coordinates, from a vertex's two sets.
    u_from_uvs: vec4f,
    v_from_uvs: vec4f,
    offset: vec2f,
    // It is negative if the material has no such map.
    layer: i32,
}

// `appearance/material.rs` says what each number is.
struct Material {
    maps: array<MaterialMap, 5>,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    translucency: f32,
    transmission: f32,
    // The alpha from which a fragment is drawn as opaque.
    min_opaque_alpha: f32,
    is_blended: u32,
    is_unlit: u32,
}

@group(MATERIAL_GROUP) @binding(0) var<uniform> material: Material;
@group(MATERIAL_GROUP) @binding(1) var colour_maps: texture_2d_array<f32>;
@group(MATERIAL_GROUP) @binding(2) var number_maps: texture_2d_array<f32>;
@group(MATERIAL_GROUP) @binding(3) var base_colour_sampler: sampler;
@group(MATERIAL_GROUP) @binding(4) var emissive_sampler: sampler;
@group(MATERIAL_GROUP) @binding(5) var metallic_roughness_sampler: sampler;
@group(MATERIAL_GROUP) @binding(6) var normal_sampler: sampler;
@group(MATERIAL_GROUP) @binding(7) var occlusion_sampler: sampler;

fn map_uv(kind: i32, uvs: vec4f) -> vec2f {
    let map = material.maps[kind];
    return vec2f(dot(map.u_from_uvs, uvs), dot(map.v_from_uvs, uvs)) + map.offset;
}

// A map that is not there is white.
fn read_map(maps: texture_2d_array<f32>, its_sampler: sampler, kind: i32, uvs: vec4f) -> vec4f {
    let layer = material.maps[kind].layer;
    return select(vec4f(1.0), textureSample(maps, its_sampler, map_uv(kind, uvs), max(layer, 0)), layer >= 0);
}

// Whether a fragment stops the light, for the views that cannot blend.
fn is_solid(alpha: f32) -> bool {
    return alpha >= select(material.min_opaque_alpha, 0.5, material.is_blended != 0u) && material.transmission < 0.5;
}
