// The public functions that read the sea's shelter: four weights at each position, for four lengths of wave.

struct OceanShelter {
    // The layers that are being mixed, and each one's share of each weight.
    shares: array<vec4f, 4>,
    layers: vec4u,
    // A point in whole metres, where in the map that is, and how that changes with world z and x.
    corner: vec2i,
    corner_uv: vec2f,
    uv_per_m: vec2f,
    cell_m: f32,
    count: u32,
}

@group(OCEAN_GROUP) @binding(6) var ocean_shelter_map: texture_2d_array<f32>;

fn ocean_shelter_uv(anchor: vec2i, position_m: vec2f) -> vec2f {
    return ocean.shelter.corner_uv + (vec2f(anchor - ocean.shelter.corner) + position_m).yx * ocean.shelter.uv_per_m;
}

fn ocean_is_on_the_shelter_map(anchor: vec2i, position_m: vec2f) -> bool {
    let uv = ocean_shelter_uv(anchor, position_m);
    return ocean.shelter.count > 0u && all(uv == saturate(uv));
}

// The share of the open sea's waves that is left at a position: of the longest in x, down to ripples in w.
fn ocean_shelter(anchor: vec2i, position_m: vec2f) -> vec4f {
    if !ocean_is_on_the_shelter_map(anchor, position_m) {
        return vec4f(1.0);
    }
    let uv = ocean_shelter_uv(anchor, position_m);
    var weights = vec4f();
    for (var slot = 0u; slot < ocean.shelter.count; slot++) {
        weights += ocean.shelter.shares[slot]
            * textureSampleLevel(ocean_shelter_map, ocean_bilinear, uv, ocean.shelter.layers[slot], 0.0);
    }
    return weights;
}

// The shelter where the water from a source has got to, which depends on that shelter. `open_m` is how far each length
// of wave would move it in the open sea.
fn ocean_shelter_from(anchor: vec2i, source_m: vec2f, open_m: mat4x3f) -> vec4f {
    var weights = ocean_shelter(anchor, source_m);
    if ocean_is_on_the_shelter_map(anchor, source_m) {
        for (var step = 0; step < 4; step++) {
            weights = ocean_shelter(anchor, source_m + (open_m * weights).xz);
        }
    }
    return weights;
}

// A normal, tilted by the way that the shelter changes round a position.
fn ocean_sheltered_normal(anchor: vec2i, position_m: vec2f, open_m: mat4x3f, normal: vec3f) -> vec3f {
    let step_m = vec2f(ocean.shelter.cell_m, 0.0);
    let x = ocean_shelter(anchor, position_m + step_m) - ocean_shelter(anchor, position_m - step_m);
    let z = ocean_shelter(anchor, position_m + step_m.yx) - ocean_shelter(anchor, position_m - step_m.yx);
    let outward = normal * open_m / (2.0 * step_m.x);
    return normalize(normal - vec3f(dot(x, outward), 0.0, dot(z, outward)));
}
