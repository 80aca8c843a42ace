// The sea's motion vectors, from the change in its displacement map and from its current.

@group(2) @binding(0) var last_displacement_map: texture_2d_array<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) tile: vec3f) -> MotionVaryings {
    let place = place_sea_vertex(index, tile);
    let drift_m = frame.current_m_s * motion_step_s();
    let shelter = ocean_shelter(frame.anchor, place.source_m);
    var change_m = vec3f(drift_m.x, 0.0, drift_m.y);
    for (var cascade = 0u; cascade < ocean.cascade_count && motion_step_s() > 0.0; cascade++) {
        let level = log2(max(place.spacing_m / ocean.cascades[cascade].texel_m, 1.0));
        let now_m = textureSampleLevel(ocean_displacement_map, ocean_bilinear, ocean_uv(cascade, frame.anchor, place.source_m), cascade, level);
        let last_uv = ocean_uv(cascade, frame.anchor, place.source_m - drift_m);
        let before_m = textureSampleLevel(last_displacement_map, ocean_bilinear, last_uv, cascade, level);
        change_m += dot(shelter, ocean.cascades[cascade].shelter_mask) * (now_m - before_m).xyz;
    }
    return moved_vertex(place.clip, place.relative_m - change_m);
}

@fragment
fn fragment(in: MotionVaryings) -> @location(0) vec4f {
    return motion_vector(in.now, in.before);
}
