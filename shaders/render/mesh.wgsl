// Draws meshes, lit by the sun and the sky, and wet where the sea has just been.
//
// The prelude gives VIEW. Meshes are drawn once for the camera, and once each for the planar reflection and the
// refraction that the sea's shader reads. A last view blends their translucent fragments over the picture.

const DIRECT = 0;
const REFLECTION = 1;
const REFRACTION = 2;
const TRANSLUCENT = 3;

// The Blinn–Phong exponents of a dry and a wet surface, and their reflectances.
const DRY_GLOSS = 14.0;
const WET_GLOSS = 90.0;
const DRY_REFLECTANCE = 0.02;
const WET_REFRACTIVE_INDEX = 1.45;
// Everything higher than this above the water is dry.
const DRY_HEIGHT_M = 0.5;
// The reflection and the refraction overlap by this much at the waterline, so that no gap shows.
const WATERLINE_OVERLAP_M = 0.05;

@group(2) @binding(0) var colour_map: texture_2d_array<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative_m: vec3f,
    @location(1) normal: vec3f,
    // Its alpha is the translucency.
    @location(2) colour: vec4f,
    @location(3) uv: vec2f,
    @location(4) opacity: f32,
    @location(5) @interpolate(flat) min_opaque_alpha: f32,
}

// How far a point is under the surface, near enough for a wet stain.
fn depth_under_water_m(relative_m: vec3f) -> f32 {
    let anchored_m = relative_m + frame.camera_m;
    if abs(anchored_m.y) > frame.wave_reach_m + 1.0 {
        return -anchored_m.y;
    }
    let water_m = ocean_rough_surface_point(ocean_query(frame.anchor, anchored_m.xz));
    return water_m.y + wake_at(anchored_m.xz, 0.0).height_m - anchored_m.y;
}

// Where a point appears to be in this view.
fn apparent_position_m(relative_m: vec3f) -> vec3f {
    var apparent_m = relative_m;
    if VIEW == REFLECTION {
        // What is low is mirrored in the water beside it, and what is high in the mean level.
        let height_m = relative_m.y + frame.camera_m.y;
        let lowness = saturate(1.0 - abs(height_m) / (frame.wave_reach_m + 1.0));
        let mirror_height_m = smoothstep(0.0, 0.4, lowness) * (depth_under_water_m(relative_m) + height_m);
        apparent_m.y += 2.0 * (mirror_height_m - height_m);
    } else if VIEW == REFRACTION {
        // Refraction makes a thing look shallower, and the more so the lower the eye.
        let down = abs(normalize(relative_m).y);
        let depth_ratio = max(down, 0.3) / sqrt(WATER_REFRACTIVE_INDEX * WATER_REFRACTIVE_INDEX - 1.0 + down * down);
        apparent_m.y += max(depth_under_water_m(relative_m), 0.0) * (1.0 - depth_ratio);
    }
    return apparent_m;
}

@vertex
fn vertex(in: Vertex, instance: InstanceTransform) -> Varyings {
    let relative_m = relative_position_m(in, instance);
    let clip = frame.clip_from_relative * vec4f(apparent_position_m(relative_m), 1.0);
    // The cofactor matrix turns normals correctly under any scaling.
    let cofactors = mat3x3f(
        cross(instance.y_axis, instance.z_axis),
        cross(instance.z_axis, instance.x_axis),
        cross(instance.x_axis, instance.y_axis),
    );
    return Varyings(clip, relative_m, normalize(cofactors * in.normal), in.colour, in.uv, in.alpha.x, in.alpha.y);
}

// The sun's irradiance at a point. The lookup is offset along the normal, so that a face does not shadow itself.
fn sunlight_on_mesh(relative_m: vec3f, normal: vec3f, depth_m: f32) -> vec3f {
    let shadow_scale = length(transpose(frame.shadow_from_relative)[0].xyz);
    let texel_m = 2.0 / (shadow_scale * f32(textureDimensions(shadow_map).x));
    let offset_m = (2.0 * normal * sign(dot(normal, frame.sun_direction)) + frame.sun_direction) * texel_m;
    var sun = metering.sun * sun_visibility(relative_m + offset_m, 1.0);
    if depth_m > 0.0 {
        sun *= daylight_transmittance(depth_m) * caustics(relative_m, depth_m, 0.001 * length(relative_m));
    }
    return sun;
}

// The ambient light on a face. Half of what an upright face sees is sea, which sends back a little of the daylight.
fn ambient_on_mesh(normal: vec3f, translucency: f32, depth_m: f32) -> vec3f {
    let sky = sky_light(normalize(vec3f(normal.x, max(normal.y, 0.0) + 0.6, normal.z)), 1.2);
    let sea = 0.16 * sky + 0.035 * daylight();
    var ambient = mix(sea, sky, 0.5 + 0.5 * normal.y) + translucency * 0.6 * metering.ambient;
    if depth_m > 0.0 {
        // Sunlight that the water has scattered comes from all round.
        let scattered = (0.25 + 12.0 * deep_water_reflectance()) * daylight() * (1.0 + 0.8 * normal.y);
        ambient = (ambient + scattered) * daylight_transmittance(depth_m);
    }
    return ambient;
}

// Lambert's diffuse light, with a normalised Blinn–Phong highlight. A wet surface is darker and glossier.
fn shade_mesh(in: Varyings, albedo: vec3f, normal: vec3f, depth_m: f32) -> vec3f {
    let translucency = in.colour.a;
    let sun = sunlight_on_mesh(in.relative_m, normal, depth_m);
    let ambient = ambient_on_mesh(normal, translucency, depth_m);
    let sun_cosine = dot(normal, frame.sun_direction);
    // The albedo makes the wet stain's edge follow the texture.
    let wetness = smoothstep(-DRY_HEIGHT_M, -0.15, depth_m + 0.5 * luminance(albedo));

    let lambert = max(sun_cosine, 0.0) + translucency * max(-sun_cosine, 0.0);
    let diffuse = albedo * mix(1.0, WET_ALBEDO, wetness) * (ambient + sun * lambert / PI);

    let to_eye = -normalize(in.relative_m);
    let gloss = mix(DRY_GLOSS, WET_GLOSS, wetness);
    let lobe = pow(saturate(dot(normal, normalize(to_eye + frame.sun_direction))), gloss);
    let highlight = sun * max(sun_cosine, 0.0) * (gloss + 8.0) / (8.0 * PI) * lobe;
    let wet_reflectance = fresnel(saturate(dot(normal, to_eye)) * 0.7 + 0.3, WET_REFRACTIVE_INDEX);
    let has_specular = depth_m < 0.0 && translucency == 0.0;
    return diffuse + mix(DRY_REFLECTANCE, wet_reflectance, wetness) * f32(has_specular) * (highlight + ambient);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = textureSample(colour_map, trilinear, in.uv, 0);
    let normal = faceForward(normalize(in.normal), in.relative_m, in.normal);
    var depth_m = depth_under_water_m(in.relative_m);

    // The water's two views have no blended pass, so they alpha-test instead.
    let alpha = texel.a * in.opacity;
    let is_water_view = VIEW == REFLECTION || VIEW == REFRACTION;
    let is_opaque = alpha >= select(in.min_opaque_alpha, min(in.min_opaque_alpha, CUTOUT_ALPHA), is_water_view);
    let is_on_wrong_side = (VIEW == REFLECTION && depth_m > WATERLINE_OVERLAP_M)
        || (VIEW == REFRACTION && depth_m < -WATERLINE_OVERLAP_M);
    if is_opaque == (VIEW == TRANSLUCENT) || is_on_wrong_side {
        discard;
    }
    // The inside of a boat is dry, even below the waterline.
    if depth_m > -DRY_HEIGHT_M && is_inside_a_hull(in.relative_m + 0.15 * normal) {
        depth_m = -DRY_HEIGHT_M;
    }

    let radiance = shade_mesh(in, in.colour.rgb * texel.rgb, normal, depth_m);
    if VIEW == REFLECTION {
        return vec4f(radiance, 1.0);
    }
    if VIEW == REFRACTION {
        // A view ray's path through the water is longer than the depth.
        let transmittance = view_transmittance(1.4 * max(depth_m, 0.0));
        return vec4f(radiance * transmittance / WATER_REFRACTIVE_INDEX, luminance(transmittance));
    }
    let coverage = select(1.0, alpha, VIEW == TRANSLUCENT);
    if is_seen_under_water(depth_m) {
        return coverage * tone_map(apply_underwater_fog(radiance, in.relative_m));
    }
    return coverage * tone_map(apply_haze(radiance, in.relative_m));
}
