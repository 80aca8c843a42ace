// Lights glTF's metallic-roughness material by the sun, the sky, the sea and lamps. The prelude gives OCCLUSION_TAPS.
//
// The specular lobe is Trowbridge and Reitz's (GGX), with Smith's shadowing. The diffuse part has only the light that the
// specular part leaves, so no material gives back more than it gets.

const DIELECTRIC_REFLECTANCE = 0.04;
const MIN_ROUGHNESS = 0.07;
// Ambient occlusion looks this far round a point. What is higher above it than the second length counts for less.
const OCCLUSION_RADIUS_M = 1.5;
const OCCLUSION_HEIGHT_M = 1.8;

// One point of a mesh.
struct MeshSurface {
    relative_m: vec3f,
    // It faces the eye.
    normal: vec3f,
    albedo: vec3f,
    alpha: f32,
    roughness: f32,
    metallic: f32,
    translucency: f32,
    occlusion: f32,
    // It is exposed radiance, so a lamp's glass glows by day as it does by night.
    emission: vec3f,
}

// The share of an even light that the specular lobe reflects: Karis's (2014) fit to the split-sum integral.
fn specular_albedo(at_normal: vec3f, roughness: f32, eye_cosine: f32) -> vec3f {
    let fit = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(fit.x * fit.x, exp2(-9.28 * eye_cosine)) * fit.x + fit.y;
    let scale_and_bias = vec2f(-1.04, 1.04) * grazing + fit.zw;
    return saturate(at_normal * scale_and_bias.x + scale_and_bias.y);
}

// The radiance that a unit of irradiance from one direction gives.
fn reflected_light(surface: MeshSurface, diffuse: vec3f, at_normal: vec3f, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let cosine = dot(surface.normal, to_light);
    let lit = max(cosine, 0.0);
    let seen = max(dot(surface.normal, to_eye), 0.05);
    let halfway = normalize(to_eye + to_light + 1e-6);
    let width = surface.roughness * surface.roughness;
    let alignment = saturate(dot(surface.normal, halfway));
    let root = width / (alignment * alignment * (width * width - 1.0) + 1.0);
    let visibility = 0.5 / mix(2.0 * lit * seen, lit + seen, width);
    let reflectance = mix(at_normal, vec3f(1.0), pow(1.0 - saturate(dot(halfway, to_eye)), 5.0));
    let lambert = mix(lit, max(-cosine, 0.0), surface.translucency);
    return (diffuse * lambert + reflectance * root * root * visibility * lit) / PI;
}

// The sun's irradiance at a point. The lookup is offset along the normal, so that a face does not shadow itself.
fn sunlight_on_mesh(relative_m: vec3f, normal: vec3f, depth_m: f32) -> vec3f {
    let shadow_scale = length(transpose(frame.shadow_from_relative[0])[0].xyz);
    let texel_m = 2.0 / (shadow_scale * f32(textureDimensions(shadow_map).x));
    let offset_m = (2.0 * normal * sign(dot(normal, frame.sun_direction)) + frame.sun_direction) * texel_m;
    var sun = metering.sun * sun_visibility(relative_m + offset_m, 1.0);
    if depth_m > 0.0 {
        sun *= daylight_transmittance(depth_m) * caustics(relative_m, depth_m, 0.001 * length(relative_m));
    }
    return sun;
}

// The mean radiance over a hemisphere. Half of what an upright face sees is sea, which sends back a little daylight.
fn ambient_on_mesh(normal: vec3f) -> vec3f {
    let sky = sky_light(normalize(vec3f(normal.x, max(normal.y, 0.0) + 0.6, normal.z)), 1.2);
    return mix(0.16 * sky + 0.035 * daylight(), sky, 0.5 + 0.5 * normal.y);
}

// What a ray finds: the sky, or the sea with the sky mirrored in it.
fn surroundings(ray: vec3f, roughness: f32) -> vec3f {
    let blur_rad = 1.6 * roughness * roughness;
    let sky = sky_light(vec3f(ray.x, abs(ray.y), ray.z), blur_rad);
    let sea = mix(deep_water_reflectance() * daylight(), sky, fresnel(saturate(0.15 - ray.y), WATER_REFRACTIVE_INDEX));
    return mix(sea, sky, smoothstep(-1.0, 1.0, ray.y / (0.02 + blur_rad)));
}

// The share of the sky that the meshes round a point leave open, from their heights as seen from above. The taps are on
// a spiral, which each pixel turns by its own angle.
fn open_sky(relative_m: vec3f, normal: vec3f, pixel: vec2f) -> f32 {
    let projection = frame.shadow_from_relative[1];
    let rows = transpose(projection);
    let size = vec2f(textureDimensions(shadow_map));
    let start_m = relative_m + normal * 5.0 / (length(rows[0].xyz) * size.x);
    let noise = interleaved_gradient_noise(pixel);
    var hidden = 0.0;
    for (var tap = 0; tap < OCCLUSION_TAPS; tap++) {
        let share = (f32(tap) + fract(7.0 * noise)) / max(f32(OCCLUSION_TAPS), 1.0);
        var offset_m = OCCLUSION_RADIUS_M * share * sqrt(share) * unit_circle(GOLDEN_ANGLE * f32(tap) + 2.0 * PI * noise);
        // A wall sees nothing of what is behind it.
        offset_m *= select(1.0, -1.0, dot(offset_m, normal.xz) < 0.0 && normal.y < 0.7);
        let in_map = (projection * vec4f(start_m + vec3f(offset_m.x, 0.0, offset_m.y), 1.0)).xyz;
        let texel = vec2i((saturate(in_map.xy * vec2f(0.5, -0.5) + 0.5)) * (size - 1.0) + 0.5);
        let top = textureLoad(shadow_map, texel, 1, 0);
        let rise_m = (top - in_map.z) / rows[2].y;
        let toward = normalize(vec3f(offset_m.x, rise_m + 1e-6, offset_m.y));
        let height = select(0.0, saturate(mix(toward.y, dot(toward, normal), saturate(normal.y))), top > 0.0);
        hidden += height * mix(1.0, 0.4, smoothstep(1.0, 2.0, rise_m / OCCLUSION_HEIGHT_M));
    }
    return max(1.0 - 1.35 * hidden / max(f32(OCCLUSION_TAPS), 1.0), 0.15);
}

// The radiance toward the eye, and in `a` the share of what is behind that the surface hides.
fn shade_mesh(surface: MeshSurface, depth_m: f32) -> vec4f {
    let to_eye = -normalize(surface.relative_m);
    let at_normal = mix(vec3f(DIELECTRIC_REFLECTANCE * f32(depth_m < 0.0)), surface.albedo, surface.metallic);
    let specular = specular_albedo(at_normal, surface.roughness, saturate(dot(surface.normal, to_eye)));
    let entering = surface.albedo * (1.0 - surface.metallic) * (1.0 - specular);
    let diffuse = entering * (1.0 - material.transmission);

    var ambient = ambient_on_mesh(surface.normal);
    var mirrored = mix(surroundings(reflect(-to_eye, surface.normal), surface.roughness), ambient, pow(surface.roughness, 3.0));
    if depth_m > 0.0 {
        // Sunlight that the water has scattered comes from all round.
        let scattered = (0.25 + 12.0 * deep_water_reflectance()) * daylight() * (1.0 + 0.8 * surface.normal.y);
        ambient = (ambient + scattered) * daylight_transmittance(depth_m);
        mirrored = ambient * surface.metallic;
    }
    ambient = mix(ambient, metering.ambient * (0.6 - 0.4 * surface.normal.y), surface.translucency);
    var radiance = (diffuse * ambient + specular * mirrored) * surface.occlusion;

    let sun = sunlight_on_mesh(surface.relative_m, surface.normal, depth_m);
    radiance += sun * reflected_light(surface, diffuse, at_normal, to_eye, frame.sun_direction);
    for (var index = 0u; HAS_NIGHT && index < frame.lamp_count; index++) {
        let lamp = lamplight(index, surface.relative_m);
        radiance += lamp.irradiance * reflected_light(surface, diffuse, at_normal, to_eye, lamp.direction);
    }
    radiance = select(radiance + surface.emission / metering.exposure, surface.albedo / metering.exposure, material.is_unlit != 0u);
    return vec4f(radiance, 1.0 - material.transmission * luminance(entering));
}
