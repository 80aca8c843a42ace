// Reads a fragment's material from its vertices and its maps, and wets it. The prelude gives HAS_DETAIL_MAPS.

const WINDOW_GLOW = vec3f(2.6, 1.2, 0.35);
// Everything higher than this above the water is dry, unless it rains or the spray flies.
const DRY_HEIGHT_M = 0.5;
const WET_ROUGHNESS = 0.2;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative_m: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    @location(3) uvs: vec4f,
    @location(4) finish: vec4f,
}

// The tangents are those of the map's own coordinates across the screen (Schüler 2006). A map's green points up its image.
fn mapped_normal(in: Varyings, normal: vec3f) -> vec3f {
    let texel = read_map(number_maps, normal_sampler, NORMAL_MAP, in.uvs).xyz;
    let uv = map_uv(NORMAL_MAP, in.uvs);
    let across_x = cross(dpdy(in.relative_m), normal);
    let across_y = cross(normal, dpdx(in.relative_m));
    let handedness = sign(dot(dpdx(in.relative_m), across_x));
    let rightward = across_x * dpdx(uv.x) + across_y * dpdy(uv.x);
    let downward = across_x * dpdx(uv.y) + across_y * dpdy(uv.y);
    let has_map = material.maps[NORMAL_MAP].layer >= 0 && length(rightward) > 0.0 && length(downward) > 0.0;
    let tilt = (2.0 * texel.xy - 1.0) * material.normal_scale * handedness;
    let mapped = normalize(rightward) * tilt.x - normalize(downward) * tilt.y + normal * max(2.0 * texel.z - 1.0, 1e-3);
    return select(normal, normalize(mapped), has_map);
}

fn mesh_surface(in: Varyings) -> MeshSurface {
    let colour = in.colour * read_map(colour_maps, base_colour_sampler, BASE_COLOUR_MAP, in.uvs);
    let finish = in.finish.xyz * vec3f(material.roughness, material.metallic, material.translucency);
    let normal = normalize(in.normal);
    var surface = MeshSurface(in.relative_m, normal, colour.rgb, colour.a, finish.x, finish.y, finish.z, 1.0, material.emissive);
    if HAS_DETAIL_MAPS {
        let numbers = read_map(number_maps, metallic_roughness_sampler, METALLIC_ROUGHNESS_MAP, in.uvs);
        surface.roughness *= numbers.g;
        surface.metallic *= numbers.b;
        surface.normal = mapped_normal(in, normal);
        surface.occlusion = mix(1.0, read_map(number_maps, occlusion_sampler, OCCLUSION_MAP, in.uvs).r, material.occlusion_strength);
        surface.emission *= read_map(colour_maps, emissive_sampler, EMISSIVE_MAP, in.uvs).rgb;
    }
    surface.normal *= select(1.0, -1.0, dot(normal, in.relative_m) > 0.0);
    surface.emission += WINDOW_GLOW * in.finish.w * frame.sky.lamps_lit;
    return surface;
}

// Water darkens what is porous, and gives it a gloss. A normal that turns within a pixel counts as roughness, so that thin
// things do not sparkle (Kaplanyan and others 2016).
fn wetted(dry: MeshSurface, depth_m: f32, normal_change: f32) -> MeshSurface {
    // The albedo makes the wet stain's edge follow the texture.
    let stain = smoothstep(-DRY_HEIGHT_M, -0.15, depth_m + 0.5 * luminance(dry.albedo));
    let sprayed = smoothstep(14.0, 24.0, frame.wind_m_s) * (1.0 - smoothstep(3.0, 9.0, -depth_m));
    let wetness = max(stain, 0.8 * max(sprayed, smoothstep(0.0, 4.0, frame.sky.rain_mm_h)));
    var surface = dry;
    surface.albedo *= mix(1.0, WET_ALBEDO, wetness * saturate(1.6 * dry.roughness) * (1.0 - dry.metallic));
    let roughness = mix(dry.roughness, min(dry.roughness, WET_ROUGHNESS + 1.5 * dry.translucency), wetness);
    surface.roughness = clamp(pow(pow(roughness + 1e-6, 4.0) + min(0.3 * normal_change * normal_change, 0.18), 0.25), MIN_ROUGHNESS, 1.0);
    return surface;
}
