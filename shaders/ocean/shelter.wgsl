// Reads the sea's shelter, which is four weights at each position, for four classes of wavelength.
//
// A shelter may have many maps. They are packed in an atlas, and found by a stackless traversal of the bounding volume
// hierarchy (BVH) that `sea/chart_bvh.rs` builds.

// A rectangle in the BVH. A leaf is one map, and a branch lies round the nodes that follow it.
struct OceanShelterNode {
    // A point in whole metres, where in the rectangle that is (from 0 to 1), and how that changes with world z and x.
    corner: vec2i,
    corner_uv: vec2f,
    uv_per_m: vec2f,
    // Where a leaf's rectangle starts in the atlas, and its size there.
    atlas_uv: vec2f,
    atlas_span: vec2f,
    // The side of a leaf's cells. A branch has zero.
    cell_m: f32,
    // The node to visit next from outside the rectangle. The root's is the number of nodes.
    skip_to: u32,
}

struct OceanShelter {
    // Each array layer's share of each weight. A layer is one bake of the mix.
    shares: array<vec4f, 8>,
    root: OceanShelterNode,
    // How many layers are being mixed. It is zero in the open sea.
    layer_count: u32,
    // A row of the texture holds a power of two of nodes, because division is slow on a software adapter.
    log2_nodes_per_row: u32,
}

const OCEAN_SHELTER_NODE_WORDS = 12u;

// `ocean_shelter_from` takes this many fixed-point steps.
const OCEAN_SHELTER_STEPS = 5;

// Loads any node but the root. They are in the texture's first rows, with one 32-bit word to a texel.
fn ocean_shelter_node(index: u32) -> OceanShelterNode {
    let row = (index - 1u) >> ocean.shelter.log2_nodes_per_row;
    let index_in_row = index - 1u - (row << ocean.shelter.log2_nodes_per_row);
    let first_texel = vec2u(index_in_row * OCEAN_SHELTER_NODE_WORDS, row);
    var pairs: array<vec2u, 6>;
    for (var word = 0u; word < OCEAN_SHELTER_NODE_WORDS; word++) {
        let texel = textureLoad(ocean_shelter_map, first_texel + vec2u(word, 0u), 0, 0);
        pairs[word / 2u][word % 2u] = pack4x8unorm(texel);
    }
    return OceanShelterNode(bitcast<vec2i>(pairs[0]), bitcast<vec2f>(pairs[1]), bitcast<vec2f>(pairs[2]),
        bitcast<vec2f>(pairs[3]), bitcast<vec2f>(pairs[4]), bitcast<f32>(pairs[5].x), pairs[5].y);
}

// Where a position is in a node's rectangle. Both coordinates are from 0 to 1 inside it.
fn ocean_shelter_uv(node: OceanShelterNode, anchor: vec2i, position_m: vec2f) -> vec2f {
    return node.corner_uv + (vec2f(anchor - node.corner) + position_m).yx * node.uv_per_m;
}

struct OceanLocalShelter {
    // The lowest weights that any map gives.
    weights: vec4f,
    // The side of the cells of the finest map there, or zero in the open sea.
    cell_m: f32,
}

// The shelter at a position. This function is long, and each call to it is inlined, so callers that need it several
// times call it in a loop.
fn ocean_local_shelter(anchor: vec2i, position_m: vec2f) -> OceanLocalShelter {
    var found = OceanLocalShelter(vec4f(1.0), 0.0);
    var node = ocean.shelter.root;
    for (var index = 0u; OCEAN_HAS_MAPS && index < ocean.shelter.root.skip_to;) {
        if index > 0u {
            node = ocean_shelter_node(index);
        }
        let uv = ocean_shelter_uv(node, anchor, position_m);
        let is_inside = all(uv == saturate(uv));
        let is_leaf = node.cell_m > 0.0;
        if is_inside && is_leaf {
            var weights = vec4f();
            for (var slot = 0u; slot < ocean.shelter.layer_count; slot++) {
                weights += ocean.shelter.shares[slot] * textureSampleLevel(ocean_shelter_map, ocean_bilinear,
                    node.atlas_uv + uv * node.atlas_span, slot, 0.0);
            }
            found.weights = min(found.weights, weights);
            found.cell_m = select(min(found.cell_m, node.cell_m), node.cell_m, found.cell_m == 0.0);
        }
        index = select(node.skip_to, index + 1u, is_inside);
    }
    return found;
}

// Whether a position is in the rectangle round all the maps.
fn ocean_is_on_the_shelter_map(anchor: vec2i, position_m: vec2f) -> bool {
    let uv = ocean_shelter_uv(ocean.shelter.root, anchor, position_m);
    return OCEAN_HAS_MAPS && ocean.shelter.layer_count > 0u && all(uv == saturate(uv));
}

// The share of the open sea's waves that is left at a position. The longest waves are in x, and ripples are in w.
fn ocean_shelter(anchor: vec2i, position_m: vec2f) -> vec4f {
    return ocean_local_shelter(anchor, position_m).weights;
}

// The shelter at the position that the water from a source has moved to. That position depends on the shelter, so this
// is a fixed-point iteration. `open_sea_m` is how far each class of wave would move the water with no shelter.
fn ocean_shelter_from(anchor: vec2i, source_m: vec2f, open_sea_m: mat4x3f) -> vec4f {
    if !OCEAN_HAS_MAPS {
        return vec4f(1.0);
    }
    var weights = vec4f();
    for (var step = 0; step < OCEAN_SHELTER_STEPS; step++) {
        let found = ocean_local_shelter(anchor, source_m + (open_sea_m * weights).xz);
        weights = found.weights;
        let is_open_sea = found.cell_m == 0.0;
        if step == 0 && is_open_sea {
            break;
        }
    }
    return weights;
}

// Tilts a normal by the slope that comes from the shelter's own change round a position, by central differences.
fn ocean_sheltered_normal(anchor: vec2i, position_m: vec2f, open_sea_m: mat4x3f, normal: vec3f) -> vec3f {
    let outward_m = normal * open_sea_m;
    var cell_m = 0.0;
    var slope = vec2f();
    // The first tap is at the position, and gives the size of a cell. The other four are a cell away along ±x and ±z.
    for (var tap = 0; tap < 5 && (tap == 0 || cell_m > 0.0); tap++) {
        let direction = vec2f(f32(tap == 1) - f32(tap == 2), f32(tap == 3) - f32(tap == 4));
        let found = ocean_local_shelter(anchor, position_m + direction * cell_m);
        cell_m = select(cell_m, found.cell_m, tap == 0);
        slope += direction * dot(found.weights, outward_m) / max(2.0 * cell_m, 1e-6);
    }
    return normalize(normal - vec3f(slope.x, 0.0, slope.y));
}
