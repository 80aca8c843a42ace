// Sums the surf's wave trains at one position. It is the twin of `water/surf/trains.rs`.
//
// Each `vec3f` here holds three *probes*: the value at the position, a small step along x, and a small step along z.

const OCEAN_PROBE_STEP_M = 1.0 / 256.0;
const OCEAN_TAU = 6.28318531;
// A node of a map is eight texels of trains and two of its shore, and a node of the BVH is three texels.
const OCEAN_TRAIN_TEXELS = 8u;
const OCEAN_BVH_NODE_TEXELS = 3u;

// One bake of the mix, at the present time.
struct OceanSurfPart {
    // What each train's amplitude is multiplied by, and how far its phase has gone back since time zero.
    weights: array<vec4f, 8>,
    elapsed_turns: array<vec4f, 8>,
    // The address of the BVH that finds its maps, and the number of nodes in that.
    @align(16) bvh_address: u32,
    bvh_nodes: u32,
    // Its share of the energy.
    share: f32,
}

struct OceanSurfCell {
    // The address of each corner's node. They are all zero where there is no surf.
    corners: vec4u,
    fraction: vec2f,
    cells_per_m: f32,
    amplitude_unit_m: f32,
    phase_unit_turns: f32,
}

// Traverses one bake's BVH, as `sea/chart_bvh.rs` does.
fn ocean_surf_cell(part: u32, anchor: vec2i, position_m: vec2f) -> OceanSurfCell {
    for (var index = 0u; index < ocean.surf_parts[part].bvh_nodes;) {
        let address = ocean.surf_parts[part].bvh_address + OCEAN_BVH_NODE_TEXELS * index;
        let first = ocean_memory_texel(address);
        let second = ocean_memory_texel(address + 1u);
        let third = ocean_memory_texel(address + 2u);
        let grid = OceanGrid(bitcast<vec2i>(first.xy), bitcast<vec2f>(first.zw), bitcast<vec2f>(second.xy), second.zw);
        let skip_to = third.x;
        let directory_word_address = third.y;

        let place = ocean_grid_place(grid, anchor, position_m);
        let is_inside = ocean_is_on_grid(grid, place);
        if is_inside && directory_word_address > 0u {
            let corners = ocean_corner_words(grid, directory_word_address, place);
            let units = bitcast<vec2f>(third.zw);
            let is_stored = all(corners > vec4u());
            return OceanSurfCell(select(vec4u(), corners, is_stored), fract(place), grid.cells_per_m.x, units.x, units.y);
        }
        index = select(skip_to, index + 1u, is_inside);
    }
    return OceanSurfCell();
}

// The analytic signal Z = Σ amplitude · e^(i·phase), and the fields that shape it. `sea/surf.rs` describes those.
struct OceanTrainSum {
    real_m: vec3f,
    imaginary_m: vec3f,
    variance_m2: vec3f,
    // Each of these five is a sum that is weighted by variance.
    bed_m: vec3f,
    gain: vec3f,
    skewness: vec3f,
    asymmetry: vec3f,
    wavenumber_rad_m: vec3f,
    setup_m: vec3f,
    infragravity_m: vec3f,
}

// Four words of each corner's node, with one corner to a column.
fn ocean_corner_texels(cell: OceanSurfCell, texel: u32) -> array<vec4u, 4> {
    let at = cell.corners + texel;
    return array(ocean_memory_texel(at.x), ocean_memory_texel(at.y), ocean_memory_texel(at.z), ocean_memory_texel(at.w));
}

fn ocean_add_trains(sum: ptr<function, OceanTrainSum>, part: u32, cell: OceanSurfCell, probes: mat3x4f) {
    let steps = mat2x4f(probes[1] - probes[0], probes[2] - probes[0]);
    var real = vec3f();
    var imaginary = vec3f();
    for (var texel = 0u; texel < OCEAN_TRAIN_TEXELS; texel++) {
        let words = ocean_corner_texels(cell, texel);
        let low = vec4u(0xffffu);
        let amplitudes = mat4x4f(vec4f(words[0] & low), vec4f(words[1] & low), vec4f(words[2] & low), vec4f(words[3] & low));
        // The subtraction wraps just as the phases do, and the shift keeps its sign.
        let first = words[0] & ~low;
        let phase_steps = mat4x4f(
            vec4f(),
            vec4f(bitcast<vec4i>(words[1] - first) >> vec4u(16u)),
            vec4f(bitcast<vec4i>(words[2] - first) >> vec4u(16u)),
            vec4f(bitcast<vec4i>(words[3] - first) >> vec4u(16u)),
        );
        let turns = (vec4f(first >> vec4u(16u)) + phase_steps * probes[0]) * cell.phase_unit_turns
            - ocean.surf_parts[part].elapsed_turns[texel];
        let angles_rad = OCEAN_TAU * (turns - round(turns));
        let cosines = cos(angles_rad) * ocean.surf_parts[part].weights[texel];
        let sines = sin(angles_rad) * ocean.surf_parts[part].weights[texel];

        // The other two probes follow by the product rule.
        let here = amplitudes * probes[0];
        let growths = amplitudes * steps;
        let advances_rad = phase_steps * steps * (OCEAN_TAU * cell.phase_unit_turns);
        real += vec3f(dot(here, cosines), cosines * growths - (here * sines) * advances_rad);
        imaginary += vec3f(dot(here, sines), sines * growths + (here * cosines) * advances_rad);
    }
    (*sum).real_m += cell.amplitude_unit_m * (real.x + vec3f(0.0, real.yz));
    (*sum).imaginary_m += cell.amplitude_unit_m * (imaginary.x + vec3f(0.0, imaginary.yz));
}

// Four of a shore's fields, with one field to a column.
fn ocean_shore_fields(cell: OceanSurfCell, texel: u32, probes: mat3x4f) -> mat4x3f {
    let words = ocean_corner_texels(cell, OCEAN_TRAIN_TEXELS + texel);
    let corners = mat4x4f(bitcast<vec4f>(words[0]), bitcast<vec4f>(words[1]), bitcast<vec4f>(words[2]), bitcast<vec4f>(words[3]));
    return transpose(corners * probes);
}

fn ocean_add_shore(sum: ptr<function, OceanTrainSum>, share: f32, cell: OceanSurfCell, probes: mat3x4f) {
    let first = ocean_shore_fields(cell, 0u, probes);
    let second = ocean_shore_fields(cell, 1u, probes);
    let variance_m2 = share * (first[1] * first[1] + 1e-12);
    (*sum).variance_m2 += variance_m2;
    (*sum).bed_m += variance_m2 * first[0];
    (*sum).gain += variance_m2 * first[2];
    (*sum).skewness += variance_m2 * first[3];
    (*sum).asymmetry += variance_m2 * second[0];
    (*sum).wavenumber_rad_m += variance_m2 * second[1];
    (*sum).setup_m += share * second[2];
    (*sum).infragravity_m += share * second[3];
}

// The sum over every bake of the mix. Its variance is zero where there is no surf.
fn ocean_sum_trains(anchor: vec2i, position_m: vec2f) -> OceanTrainSum {
    var sum = OceanTrainSum();
    for (var part = 0u; part < ocean.surf_part_count; part++) {
        let cell = ocean_surf_cell(part, anchor, position_m);
        if cell.corners.x > 0u {
            // South is −x, and east is +z.
            let step = OCEAN_PROBE_STEP_M * cell.cells_per_m;
            let probes = mat3x4f(
                ocean_corner_weights(cell.fraction),
                ocean_corner_weights(cell.fraction - vec2f(0.0, step)),
                ocean_corner_weights(cell.fraction + vec2f(step, 0.0)),
            );
            ocean_add_trains(&sum, part, cell, probes);
            ocean_add_shore(&sum, ocean.surf_parts[part].share, cell, probes);
        }
    }
    return sum;
}

