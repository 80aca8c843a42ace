// The procedural material of the ground, above water and under it. Its thresholds and weights are tuned by eye.

const SAND = vec3f(0.50, 0.40, 0.27);
const ROCK = vec3f(0.15, 0.125, 0.10);
const SCRUB = vec3f(0.022, 0.042, 0.012);
const GRASS = vec3f(0.11, 0.125, 0.035);
const WEED = vec3f(0.05, 0.06, 0.03);

// The patterns are laid over the ground at these scales.
const BROAD_TILE_M = 310.0;
const MEDIUM_TILE_M = 47.0;
const FINE_TILE_M = 5.3;
const SPECK_TILE_M = 0.9;
const STRATA_TILE_M = 19.0;

struct TerrainMaterial {
    albedo: vec3f,
    normal: vec3f,
}

// The patterns at a point, with the slope of their billows for bump mapping.
struct TerrainDetail {
    pattern: Patterns,
    slope: vec2f,
}

fn terrain_detail(point_m: vec2f, tile_m: f32, footprint_m: f32) -> TerrainDetail {
    const BUMP_HEIGHT = 0.03;
    let uv = point_m / tile_m;
    let step = max(footprint_m / tile_m, 0.003);
    let blur = 0.7 * step;
    let here = patterns(uv, blur);
    let ahead = vec2f(patterns(uv + vec2f(step, 0.0), blur).billows, patterns(uv + vec2f(0.0, step), blur).billows);
    return TerrainDetail(here, BUMP_HEIGHT * (ahead - here.billows) / step);
}

// Sand where the ground is low, rock where it is steep, and grass and scrub elsewhere. A heightfield's own colours
// cover all of those.
fn terrain_material(anchored_m: vec3f, slope: vec2f, footprint_m: f32) -> TerrainMaterial {
    // The patterns are fixed to the map, and sheared with height so that cliffs are not streaked.
    let height_m = anchored_m.y + ocean.tide_m;
    let on_map_m = (near_terrain_uv(anchored_m.xz) * frame.terrain_size_m).yx * vec2f(-1.0, 1.0);
    let broad = patterns(on_map_m / BROAD_TILE_M, footprint_m / BROAD_TILE_M);
    let medium = terrain_detail(on_map_m + 0.7 * height_m, MEDIUM_TILE_M, footprint_m);
    let fine = terrain_detail(on_map_m + 0.7 * height_m, FINE_TILE_M, footprint_m);
    let specks = patterns(on_map_m / SPECK_TILE_M, 0.3 * footprint_m);
    let strata_uv = vec2f(0.01 * (on_map_m.x + on_map_m.y), height_m / STRATA_TILE_M + 0.3 * broad.grain);
    let strata = patterns(strata_uv, footprint_m / STRATA_TILE_M).grain;
    let mottle = medium.pattern.grain + fine.pattern.grain - 1.0;

    // How much of each cover there is.
    let rock_slope = mix(0.36, 0.78, smoothstep(2.5, 12.0, height_m));
    let rock = smoothstep(0.0, 0.14, length(slope) + 0.3 * mottle - rock_slope);
    let plants = smoothstep(2.75, 3.3, height_m + 0.8 * mottle - 0.15);
    let scrub = smoothstep(0.46, 0.6, 0.5 * broad.grain + 0.4 * medium.pattern.billows + 0.2 * fine.pattern.billows);
    let weed = smoothstep(0.55, 0.68, 0.7 * broad.billows + 0.35 * medium.pattern.grain) * smoothstep(1.0, 3.5, -height_m);

    let sand_albedo = SAND * (0.9 + 0.22 * mottle + 0.3 * specks.grain - 0.35 * specks.dots);
    let grass_albedo = GRASS * (0.6 + broad.billows);
    let scrub_albedo = SCRUB * (0.2 + 3.6 * medium.pattern.billows * fine.pattern.billows);
    let uncracked = smoothstep(0.0, 0.5, medium.pattern.lace) * (0.5 + 0.5 * smoothstep(0.0, 0.4, fine.pattern.lace));
    let rock_albedo = ROCK * (0.1 + 1.3 * strata + 0.7 * fine.pattern.billows) * (0.45 + 0.75 * uncracked);

    var albedo = mix(sand_albedo, WEED, 0.85 * weed);
    albedo = mix(albedo, mix(grass_albedo, scrub_albedo, scrub) * (1.0 + mottle), plants);
    albedo = mix(albedo, rock_albedo, rock);
    var bumps = medium.slope * mix(mix(0.03, 0.3 + scrub, plants), 1.6, rock)
        + fine.slope * mix(mix(0.3, 0.9, plants), 1.3, rock);
    if terrain_layers_per_level() > TERRAIN_COLOUR_LAYER {
        let painted = sample_terrain_layer(anchored_m.xz, TERRAIN_COLOUR_LAYER, footprint_m);
        albedo = albedo * (1.0 - painted.a) + painted.rgb * (1.0 + 0.3 * mottle);
        bumps = mix(bumps, 0.2 * fine.slope, painted.a);
    }
    return TerrainMaterial(albedo, normalize(vec3f(-slope.x - bumps.x, 1.0, -slope.y - bumps.y)));
}

// The radiance of ground that is `depth_m` under the surface, by Lambert's law. `sunlit` is the sun's visibility.
fn shade_terrain(material: TerrainMaterial, relative_m: vec3f, depth_m: f32, sunlit: f32, footprint_m: f32) -> vec3f {
    var sun = metering.sun * sunlit * saturate(dot(material.normal, frame.sun_direction)) / PI;
    if depth_m > 0.0 {
        sun *= caustics(relative_m, depth_m, footprint_m);
    }
    let sky = metering.ambient * (0.6 + 0.4 * material.normal.y) * terrain_visibility(relative_m).sky;
    return material.albedo * (sun + sky) * daylight_transmittance(depth_m);
}
