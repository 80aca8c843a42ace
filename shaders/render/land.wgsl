// Draws a heightfield, wet as far up as the sea washes. The prelude gives IS_MIRRORED.

@group(2) @binding(0) var<uniform> field: Field;
@group(2) @binding(1) var<storage> heights: array<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative_m: vec3f,
}

// As `Heightfield::height_m`.
fn field_height_m(place: vec2f) -> f32 {
    let node = min(vec2u(place), field.nodes - 2u);
    let within = place - vec2f(node);
    let first = node.y * field.nodes.x + node.x;
    let between_m = heights[first + select(field.nodes.x, 1u, within.x > within.y)];
    return heights[first] + (between_m - heights[first]) * max(within.x, within.y)
        + (heights[first + field.nodes.x + 1u] - between_m) * min(within.x, within.y);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) tile: vec3f) -> Varyings {
    let eye_m = vec3f(frame.camera_m.x, field.eye_height_m, frame.camera_m.z);
    let offset_m = patch_vertex(index, tile, field.patch_quads, frame.patch_range, eye_m) - field.north_west_m;
    let place = clamp(vec2f(offset_m.y, -offset_m.x) / field.cell_m, vec2f(), vec2f(field.nodes - 1u));
    let at_m = field.north_west_m + (place * field.cell_m).yx * vec2f(-1.0, 1.0);
    let point_m = vec3f(at_m.x, field_height_m(place), at_m.y);
    let seen_m = point_m * vec3f(1.0, select(1.0, -1.0, IS_MIRRORED), 1.0) - frame.camera_m;
    return Varyings(frame.clip_from_relative * vec4f(seen_m, 1.0), point_m - frame.camera_m);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var at_m = in.relative_m + frame.camera_m;
    let footprint_m = sqrt(length(dpdx(at_m)) * length(dpdy(at_m)));
    let is_seen_from_below = !IS_MIRRORED && is_under_water(-at_m.y);
    if at_m.y < select(-0.3 * length(in.relative_m) / 40.0 - 1.0, 0.0, IS_MIRRORED) && !is_seen_from_below {
        discard;
    }
    let ground = ground_layer(at_m.xz, 0u, footprint_m);
    let depth_m = select(0.0, -at_m.y, is_seen_from_below);
    // The map is finer than a distant mesh, and the shade goes by the map.
    at_m.y = ground.x;
    var soil = soil_at(at_m, ground.yz, footprint_m);

    var wet = 0.0;
    if at_m.y < 1.2 {
        let wettest_m = 0.1 + 0.6 * exposure(at_m.xz);
        let wash = fract(wash_turns(at_m.xz));
        let washed_m = 2.2 * wettest_m * sqrt(wash) * pow(1.0 - wash, 2.0);
        let lace = patterns(windward(at_m.xz) / 8.0, 0.07 * footprint_m);
        let height_m = at_m.y + 0.25 * wettest_m * (lace.z - 0.5);
        let foam = smoothstep(0.0, 0.02, washed_m - height_m) * f32(!is_seen_from_below) * (1.0 - wash)
            * saturate(1.2 * exp(12.0 * min(height_m - washed_m, 0.0)) + wettest_m - 1.3 * lace.x);
        wet = 1.0 - smoothstep(0.8, 1.15, height_m / wettest_m);
        soil.albedo = mix(soil.albedo * mix(vec3f(1.0), WET * vec3f(0.95, 0.85, 0.72), wet), vec3f(0.8), foam);
    }
    let relative_m = at_m - frame.camera_m;
    var radiance = lit_soil(soil, relative_m, depth_m, sunniness(relative_m + vec3f(0.0, 0.1, 0.0), 1.5), footprint_m);
    if IS_MIRRORED {
        return vec4f(hazed(radiance, in.relative_m), 1.0);
    }
    if is_seen_from_below {
        return developed(fogged(radiance, in.relative_m));
    }
    let ray = reflect(normalize(in.relative_m), normalize(vec3f(-ground.y, 1.0, -ground.z) + 0.3 * soil.normal));
    radiance = mix(radiance, sky_light(ray, 0.15), 0.3 * wet * fresnel(saturate(ray.y + 0.1), WATER_INDEX));
    return developed(hazed(radiance, in.relative_m));
}
