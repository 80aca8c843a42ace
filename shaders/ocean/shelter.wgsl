// The public functions that read the sea's shelter: four weights at each position, for four lengths of wave.

// A rectangle in the tree that finds the shelter's maps. A leaf is one map, and a branch lies round the nodes after it.
struct OceanShelterNode {
    // A point in whole metres, where in the rectangle that is (from 0 to 1), and how that changes with world z and x.
    corner: vec2i,
    corner_uv: vec2f,
    uv_per_m: vec2f,
    // Where a leaf's rectangle lies in the texture.
    atlas_uv: vec2f,
    atlas_span: vec2f,
    // A leaf's cell. A branch has zero.
    cell_m: f32,
    // The node to go on to from outside the rectangle. The root's is the number of nodes.
    skip_to: u32,
}

struct OceanShelter {
    // The layers that are being mixed, and each one's share of each weight.
    shares: array<vec4f, 4>,
    layers: vec4u,
    root: OceanShelterNode,
    count: u32,
    // A row of the texture holds two to this power of the other nodes. Division would be slow on a software adapter.
    row_shift: u32,
}

// The nodes after the root are in its first rows, a word to a texel.
@group(OCEAN_GROUP) @binding(6) var ocean_shelter_map: texture_2d_array<f32>;

const OCEAN_SHELTER_NODE_WORDS = 12u;

fn ocean_shelter_node(index: u32) -> OceanShelterNode {
    let row = (index - 1u) >> ocean.shelter.row_shift;
    let first = vec2u((index - 1u - (row << ocean.shelter.row_shift)) * OCEAN_SHELTER_NODE_WORDS, row);
    var pairs: array<vec2u, 6>;
    for (var word = 0u; word < OCEAN_SHELTER_NODE_WORDS; word++) {
        pairs[word / 2u][word % 2u] = pack4x8unorm(textureLoad(ocean_shelter_map, first + vec2u(word, 0u), 0, 0));
    }
    return OceanShelterNode(bitcast<vec2i>(pairs[0]), bitcast<vec2f>(pairs[1]), bitcast<vec2f>(pairs[2]),
        bitcast<vec2f>(pairs[3]), bitcast<vec2f>(pairs[4]), bitcast<f32>(pairs[5].x), pairs[5].y);
}

fn ocean_shelter_uv(node: OceanShelterNode, anchor: vec2i, position_m: vec2f) -> vec2f {
    return node.corner_uv + (vec2f(anchor - node.corner) + position_m).yx * node.uv_per_m;
}

struct OceanLocalShelter {
    // The lowest that any map gives.
    weights: vec4f,
    // Of the finest map there, or zero in the open sea.
    cell_m: f32,
}

// Each call is compiled afresh, and is long. So the functions below make their calls in loops.
fn ocean_local_shelter(anchor: vec2i, position_m: vec2f) -> OceanLocalShelter {
    var found = OceanLocalShelter(vec4f(1.0), 0.0);
    var node = ocean.shelter.root;
    for (var index = 0u; index < ocean.shelter.root.skip_to;) {
        if index > 0u {
            node = ocean_shelter_node(index);
        }
        let uv = ocean_shelter_uv(node, anchor, position_m);
        let is_inside = all(uv == saturate(uv));
        if is_inside && node.cell_m > 0.0 {
            var weights = vec4f();
            for (var slot = 0u; slot < ocean.shelter.count; slot++) {
                weights += ocean.shelter.shares[slot] * textureSampleLevel(ocean_shelter_map, ocean_bilinear,
                    node.atlas_uv + uv * node.atlas_span, ocean.shelter.layers[slot], 0.0);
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
    return ocean.shelter.count > 0u && all(uv == saturate(uv));
}

// The share of the open sea's waves that is left at a position: of the longest in x, down to ripples in w.
fn ocean_shelter(anchor: vec2i, position_m: vec2f) -> vec4f {
    return ocean_local_shelter(anchor, position_m).weights;
}

// The shelter where the water from a source has got to, which depends on that shelter. `open_m` is how far each length
// of wave would move it in the open sea.
fn ocean_shelter_from(anchor: vec2i, source_m: vec2f, open_m: mat4x3f) -> vec4f {
    var weights = vec4f();
    for (var step = 0; step < 5; step++) {
        let found = ocean_local_shelter(anchor, source_m + (open_m * weights).xz);
        weights = found.weights;
        if step == 0 && found.cell_m == 0.0 {
            break;
        }
    }
    return weights;
}

// A normal, tilted by the way that the shelter changes round a position.
fn ocean_sheltered_normal(anchor: vec2i, position_m: vec2f, open_m: mat4x3f, normal: vec3f) -> vec3f {
    let outward_m = normal * open_m;
    var cell_m = 0.0;
    var tilt = vec2f();
    // The position itself gives the cell, and then come a cell ahead and behind along x and z.
    for (var tap = 0; tap < 5 && (tap == 0 || cell_m > 0.0); tap++) {
        let way = vec2f(f32(tap == 1) - f32(tap == 2), f32(tap == 3) - f32(tap == 4));
        let found = ocean_local_shelter(anchor, position_m + way * cell_m);
        cell_m = select(cell_m, found.cell_m, tap == 0);
        tilt += way * dot(found.weights, outward_m) / max(2.0 * cell_m, 1e-6);
    }
    return normalize(normal - vec3f(tilt.x, 0.0, tilt.y));
}
