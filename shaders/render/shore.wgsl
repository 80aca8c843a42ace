// The look of the ground, above water and under it, and of the surf.

const SAND = vec3f(0.50, 0.40, 0.27);
const ROCK = vec3f(0.15, 0.125, 0.10);
const SCRUB = vec3f(0.022, 0.042, 0.012);
const GRASS = vec3f(0.11, 0.125, 0.035);
const WEED = vec3f(0.05, 0.06, 0.03);

struct Soil {
    albedo: vec3f,
    normal: vec3f,
}

// The patterns at a place, repeating over `span_m`; and in `slope`, how their billows rise along x and z.
struct Grain {
    found: vec4f,
    slope: vec2f,
}

fn grain(place_m: vec2f, span_m: f32, footprint_m: f32) -> Grain {
    let uv = place_m / span_m;
    let step = max(footprint_m / span_m, 0.003);
    let found = patterns(uv, 0.7 * step);
    let ahead = vec2f(patterns(uv + vec2f(step, 0.0), 0.7 * step).y, patterns(uv + vec2f(0.0, step), 0.7 * step).y);
    return Grain(found, 0.03 * (ahead - found.y) / step);
}

// Sand where it is low, rock where it is steep, and grass and scrub elsewhere; or else the heightfield's own colour.
fn soil_at(at_m: vec3f, slope: vec2f, footprint_m: f32) -> Soil {
    let place_m = (ground_uv(at_m.xz) * frame.ground_size_m).yx * vec2f(-1.0, 1.0);
    let broad = patterns(place_m / 310.0, footprint_m / 310.0);
    let middling = grain(place_m + 0.7 * at_m.y, 47.0, footprint_m);
    let fine = grain(place_m + 0.7 * at_m.y, 5.3, footprint_m);
    let mottle = middling.found.z + fine.found.z - 1.0;

    let rocky = smoothstep(0.0, 0.14, length(slope) + 0.3 * mottle - mix(0.36, 0.78, smoothstep(2.5, 12.0, at_m.y)));
    let grown = smoothstep(2.75, 3.3, at_m.y + 0.8 * mottle - 0.15);
    let bushy = smoothstep(0.46, 0.6, 0.5 * broad.z + 0.4 * middling.found.y + 0.2 * fine.found.y);
    let weedy = smoothstep(0.55, 0.68, 0.7 * broad.y + 0.35 * middling.found.z) * smoothstep(1.0, 3.5, -at_m.y);
    let strata = patterns(vec2f(0.01 * (place_m.x + place_m.y), at_m.y / 19.0 + 0.3 * broad.z), footprint_m / 19.0).z;

    let specks = patterns(place_m / 0.9, 0.3 * footprint_m);
    var albedo = mix(SAND * (0.9 + 0.22 * mottle + 0.3 * specks.z - 0.35 * specks.w), WEED, 0.85 * weedy);
    albedo = mix(albedo, mix(GRASS * (0.6 + broad.y), SCRUB * (0.2 + 3.6 * middling.found.y * fine.found.y), bushy) * (1.0 + mottle),
        grown);
    let cracks = smoothstep(0.0, 0.5, middling.found.x) * (0.5 + 0.5 * smoothstep(0.0, 0.4, fine.found.x));
    albedo = mix(albedo, ROCK * (0.1 + 1.3 * strata + 0.7 * fine.found.y) * (0.45 + 0.75 * cracks), rocky);
    var bumps = middling.slope * mix(mix(0.03, 0.3 + bushy, grown), 1.6, rocky)
        + fine.slope * mix(mix(0.3, 0.9, grown), 1.3, rocky);
    if ground_layers_a_level() > 1u {
        let own = ground_layer(at_m.xz, 1u, footprint_m);
        albedo = albedo * (1.0 - own.a) + own.rgb * (1.0 + 0.3 * mottle);
        bumps = mix(bumps, 0.2 * fine.slope, own.a);
    }
    return Soil(albedo, normalize(vec3f(-slope.x - bumps.x, 1.0, -slope.y - bumps.y)));
}

// The light that ground sends out, `depth_m` under the surface. `sunny` is the share of the sun that reaches it.
fn lit_soil(soil: Soil, relative_m: vec3f, depth_m: f32, sunny: f32, footprint_m: f32) -> vec3f {
    var sun = lens.direct * sunny * saturate(dot(soil.normal, frame.sun_direction)) / PI;
    if depth_m > 0.0 {
        sun *= caustic_net(relative_m, depth_m, footprint_m);
    }
    let sky = lens.ambient * (0.6 + 0.4 * soil.normal.y) * land_shade(relative_m).y;
    return soil.albedo * (sun + sky) * daylight_left(depth_m);
}

// The RMS height (m) of the waves that a shelter leaves.
fn waves_left_m(shelter: vec4f) -> f32 {
    return sqrt(dot(shelter * shelter, frame.wave_variances_m2));
}

// How hard the sea beats on the shore near a place, from 0 to 1.
fn exposure(at_m: vec2f) -> f32 {
    var most = vec4f();
    for (var tap = 0.0; tap < 5.0; tap += 1.0) {
        most = max(most, ocean_shelter(frame.anchor, at_m + 22.0 * vec2f(cos(1.257 * tap), sin(1.257 * tap))));
    }
    return 1.0 - exp(-7.0 * waves_left_m(most));
}

// Where a place is in the rhythm of the wash, in turns.
fn wash_turns(at_m: vec2f) -> f32 {
    return frame.wash_turns + 2.2 * patterns(ground_uv(at_m) * frame.ground_size_m / 420.0, 0.02).z;
}

// Foam on the crests of waves that are too high for the depth, and bands of it that run up to the shore.
fn surf(at_m: vec3f, ground: vec4f, shelter: vec4f, crest: f32) -> f32 {
    let waves_m = waves_left_m(shelter);
    let is_breaking = smoothstep(0.05, 0.11, waves_m / max(-ground.x, 0.1)) * smoothstep(0.03, 0.15, waves_m);
    var cover = is_breaking * (0.05 + 0.9 * smoothstep(0.7, 2.4, at_m.y / (waves_m + 1e-3) + 7.0 * crest));
    if ground.w < 30.0 {
        let beaten = exposure(at_m.xz);
        let nearness = saturate(1.0 - ground.w / (1.5 + 26.0 * beaten * beaten));
        let band = fract(ground.w / 9.0 + wash_turns(at_m.xz));
        cover = max(cover, nearness * (0.15 + 0.85 * beaten) * (0.22 + 2.6 * sqrt(band) * pow(1.0 - band, 4.0)));
    }
    return cover;
}
