// The bind group that the ocean's sampling functions read. The prelude gives OCEAN_GROUP, and two flags that
// leave code out: OCEAN_HAS_MAPS for shelter, surf and flow maps, and OCEAN_HAS_WAKES for wakes and rings.
//
// Hosts put this source in front of their own, so every name in it begins with `ocean`, in some letter case.

struct OceanCascade {
    // The matrix from world metres to tiles, column by column. It is given in units of 2⁻³², then as what those round
    // away, and then in plain floats. `gpu/ocean/fixed_point.rs` says why.
    fixed_tile_from_world: vec4u,
    tile_from_world_remainder: vec4f,
    tile_from_world: vec4f,
    // A 1 in the place of this cascade's weight among the shelter's four.
    shelter_mask: vec4f,
    texel_m: f32,
    longest_wave_m: f32,
    // How much its strain counts toward breaking, from 0 to 1.
    breaking_weight: f32,
    // Its mean square slope if its waves are short enough to stand in for ripples, and otherwise zero.
    ripple_variance: f32,
}

// What only the pass that ages the foam reads.
struct OceanFoamStep {
    // How far the centre of the maps has moved through the water since the last step.
    @align(16) moved_m: vec2f,
    elapsed_s: f32,
    // The time constants with which foam builds and fades.
    build_s: f32,
    decay_s: f32,
    // Which of the two copies of the covers is read, and which is written. They differ only if there is a flow map.
    read_copy: u32,
    written_copy: u32,
}

struct Ocean {
    cascades: array<OceanCascade, 8>,
    shelter: OceanShelter,
    surf_parts: array<OceanSurfPart, 8>,
    // Where the flow map lies, which is nowhere if there is none.
    flow_grid: OceanGrid,
    foam_step: OceanFoamStep,
    cascade_count: u32,
    inversion_steps: u32,
    // The mean square slope of the ripples that are too short for any cascade.
    ripple_variance: f32,
    // The share of the sea that foam covers.
    mean_foam: f32,
    // Breaking starts where the Jacobian falls under x, and is full at y.
    breaking_jacobian: vec2f,
    // The centre of the foam maps, and its texture coordinates in the coarsest of them.
    foam_anchor: vec2i,
    foam_anchor_uv: vec2f,
    // The side of the finest foam map. Each of the others is four times as wide as the one before.
    foam_span_m: f32,
    // The most taps that anisotropic filtering may take along a footprint.
    anisotropy: f32,
    // The weights in a step of `ocean_invert`: of the shift that it finds, of its estimate, and of the estimate before.
    inversion_weights: vec3f,
    // No cascade from this one on counts toward breaking.
    breaking_cascade_count: u32,
    // The height of the still water, and how far that is above its mean.
    level_m: f32,
    tide_m: f32,
    surf_part_count: u32,
    // A row of `ocean_memory` holds a power of two of texels.
    log2_memory_width: u32,
    // What the flow map's values are multiplied by at this stage of the tide.
    flow_scale_m_s: f32,
    wake_count: u32,
    ring_count: u32,
    gravity_m_s2: f32,
}

@group(OCEAN_GROUP) @binding(0) var<uniform> ocean: Ocean;
@group(OCEAN_GROUP) @binding(1) var ocean_bilinear: sampler;
@group(OCEAN_GROUP) @binding(2) var ocean_displacement_map: texture_2d_array<f32>;
@group(OCEAN_GROUP) @binding(3) var ocean_normal_map: texture_2d_array<f32>;
@group(OCEAN_GROUP) @binding(4) var ocean_jacobian_map: texture_2d_array<f32>;
@group(OCEAN_GROUP) @binding(5) var ocean_foam_map: texture_2d_array<f32>;
@group(OCEAN_GROUP) @binding(6) var ocean_shelter_map: texture_2d_array<f32>;
@group(OCEAN_GROUP) @binding(7) var ocean_memory: texture_2d<u32>;

const OCEAN_FOAM_LEVELS = 3u;

