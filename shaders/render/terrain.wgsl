// Draws a heightfield, wet as far up as the swash runs. The prelude gives IS_REFLECTION.

@group(2) @binding(0) var<uniform> field: Heightfield;
@group(2) @binding(1) var<storage> heights_m: array<f32>;

const WET_SAND_TINT = vec3f(0.95, 0.85, 0.72);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative_m: vec3f,
}

// The height at a fractional (column, row), on the same two triangles to a cell as `Heightfield::height_m`.
fn field_height_m(on_grid: vec2f) -> f32 {
    let node = min(vec2u(on_grid), field.nodes - 2u);
    let within = on_grid - vec2f(node);
    let index = node.y * field.nodes.x + node.x;
    let first_m = heights_m[index];
    let between_m = heights_m[index + select(field.nodes.x, 1u, within.x > within.y)];
    let opposite_m = heights_m[index + field.nodes.x + 1u];
    return first_m + (between_m - first_m) * max(within.x, within.y) + (opposite_m - between_m) * min(within.x, within.y);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) tile: vec3f) -> Varyings {
    let eye_m = vec3f(frame.camera_m.x, field.eye_height_m, frame.camera_m.z);
    let offset_m = patch_vertex(index, tile, field.patch_quads, frame.patch_range, eye_m) - field.north_west_m;
    let on_grid = clamp(vec2f(offset_m.y, -offset_m.x) / field.cell_m, vec2f(), vec2f(field.nodes - 1u));
    let level_m = field.north_west_m + (on_grid * field.cell_m).yx * vec2f(-1.0, 1.0);
    let anchored_m = vec3f(level_m.x, field_height_m(on_grid) - field.level_m, level_m.y);
    let apparent_m = anchored_m * vec3f(1.0, select(1.0, -1.0, IS_REFLECTION), 1.0) - frame.camera_m;
    return Varyings(frame.clip_from_relative * vec4f(apparent_m, 1.0), anchored_m - frame.camera_m);
}

// How wet the ground is. Both run from 0 to 1.
struct Wetness {
    // Ground is dark as far up as the highest swash runs.
    damp: f32,
    // It shines where the last wave ran, until that water has soaked in.
    film: f32,
}

fn wetness_at(anchored_m: vec3f, footprint_m: f32) -> Wetness {
    // Still water wets this much of the ground above it.
    const MIN_RUN_UP_M = 0.06;
    let surf = ocean_surf(frame.anchor, anchored_m.xz, 0.0);
    let run_up_m = MIN_RUN_UP_M + surf.run_up_m;
    let grain = patterns(near_terrain_uv(anchored_m.xz) * frame.terrain_size_m / 23.0, 0.04 * footprint_m).grain;
    let height_m = anchored_m.y + 0.3 * run_up_m * (grain - 0.5);
    let damp = 1.0 - smoothstep(0.85 * run_up_m, 1.05 * run_up_m, height_m);
    let under_last_wave = 1.0 - smoothstep(-0.02, 0.25 * run_up_m, height_m - max(surf.swash_top_m, 0.35 * run_up_m));
    return Wetness(max(damp, under_last_wave), under_last_wave);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var anchored_m = in.relative_m + frame.camera_m;
    let footprint_m = sqrt(length(dpdx(anchored_m)) * length(dpdy(anchored_m)));
    let is_under_water = !IS_REFLECTION && is_seen_under_water(-anchored_m.y);
    // From the air, the sea's own shader draws the seabed. A distant sea is coarse, and so needs more overlap.
    let lowest_m = select(-0.3 * length(in.relative_m) / 40.0 - 1.0, 0.0, IS_REFLECTION);
    if (anchored_m.y < lowest_m && !is_under_water) || (IS_REFLECTION && metering.camera_depth_m > 0.0) {
        discard;
    }
    let terrain = sample_terrain(anchored_m.xz, footprint_m);
    let depth_m = select(0.0, -anchored_m.y, is_under_water);
    // The map is finer than a distant mesh, and the shadows go by the map.
    anchored_m.y = terrain.height_m;
    var material = terrain_material(anchored_m, terrain.slope, footprint_m);

    var wetness = Wetness();
    if anchored_m.y < frame.wave_reach_m + 0.2 {
        wetness = wetness_at(anchored_m, footprint_m);
        material.albedo *= mix(vec3f(1.0), WET_ALBEDO * WET_SAND_TINT, wetness.damp);
    }
    let relative_m = anchored_m - frame.camera_m;
    let sunlit = sun_visibility(relative_m + vec3f(0.0, 0.1, 0.0), 1.5);
    var radiance = shade_terrain(material, relative_m, depth_m, sunlit, footprint_m);
    if IS_REFLECTION {
        return vec4f(apply_haze(radiance, in.relative_m), 1.0);
    }
    if is_under_water {
        return tone_map(apply_underwater_fog(radiance, in.relative_m));
    }

    // Wet sand reflects the sky. The film of water on it is smoother than the sand.
    let film_normal = normalize(vec3f(-terrain.slope.x, 1.0, -terrain.slope.y) + 0.3 * material.normal);
    let ray = reflect(normalize(in.relative_m), film_normal);
    let reflectance = (0.15 * wetness.damp + 0.6 * wetness.film) * fresnel(saturate(ray.y + 0.1), WATER_REFRACTIVE_INDEX);
    radiance = mix(radiance, sky_light(ray, 0.15), reflectance);
    return tone_map(apply_haze(radiance, in.relative_m));
}
