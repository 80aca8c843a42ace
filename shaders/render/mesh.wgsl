// Draws meshes, lit by the sun and the sky, and wet where the sea has just been. The prelude gives VIEW: whether they
// are seen directly, mirrored in the surface, or through it. A last view blends what is translucent over the picture.

const DIRECT = 0;
const MIRRORED = 1;
const THROUGH = 2;
const TRANSLUCENT = 3;

@group(2) @binding(0) var colour_map: texture_2d_array<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative_m: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    @location(3) uv: vec2f,
    @location(4) opacity: f32,
    @location(5) @interpolate(flat) solid_from: f32,
}

// Two steps toward the water's source, among the longer waves, are near enough for a stain.
fn depth_of(relative_m: vec3f) -> f32 {
    let at_m = relative_m + frame.camera_m;
    if abs(at_m.y) > frame.wave_reach_m + 1.0 {
        return -at_m.y;
    }
    let source_m = at_m.xz - ocean_displacement(frame.anchor, at_m.xz, 2.0).xz;
    return ocean_displacement(frame.anchor, source_m, 0.5).y + wake_at(source_m, 0.5).x - at_m.y;
}

@vertex
fn vertex(in: Vertex, at: Placement) -> Varyings {
    let relative_m = placed(in, at);
    var seen_m = relative_m;
    if VIEW == MIRRORED {
        // What is low is mirrored in the water beside it, and what is high in the mean level.
        let height_m = relative_m.y + frame.camera_m.y;
        let lowness = saturate(1.0 - abs(height_m) / (frame.wave_reach_m + 1.0));
        seen_m.y += 2.0 * (smoothstep(0.0, 0.4, lowness) * (depth_of(relative_m) + height_m) - height_m);
    } else if VIEW == THROUGH {
        // Refraction makes a thing look shallower, and the more so the lower the eye.
        let down = abs(normalize(relative_m).y);
        seen_m.y += max(depth_of(relative_m), 0.0)
            * (1.0 - max(down, 0.3) / sqrt(WATER_INDEX * WATER_INDEX - 1.0 + down * down));
    }
    let cofactors = mat3x3f(cross(at.y_axis, at.z_axis), cross(at.z_axis, at.x_axis), cross(at.x_axis, at.y_axis));
    return Varyings(frame.clip_from_relative * vec4f(seen_m, 1.0), relative_m, normalize(cofactors * in.normal),
        in.colour, in.uv, in.alpha.x, in.alpha.y);
}

fn lit(in: Varyings, albedo: vec3f, normal: vec3f, depth_m: f32) -> vec3f {
    let to_eye = -normalize(in.relative_m);
    let facing = dot(normal, frame.sun_direction);
    let shadow_texel_m = 2.0 / (length(transpose(frame.shadow_from_relative)[0].xyz)
        * f32(textureDimensions(shadow_map).x));
    var sun = lens.direct * sunniness(in.relative_m + (2.0 * normal * sign(facing) + frame.sun_direction)
        * shadow_texel_m, 1.0);
    // Half of what an upright face sees is sea, which sends back a little of the sky and of the sun.
    let around = sky_light(normalize(vec3f(normal.x, max(normal.y, 0.0) + 0.6, normal.z)), 1.2);
    var sky = mix(0.16 * around + 0.035 * daylight(), around, 0.5 + 0.5 * normal.y) + in.colour.a * 0.6 * lens.ambient;
    if depth_m > 0.0 {
        sun *= daylight_left(depth_m) * caustic_net(in.relative_m, depth_m, 0.001 * length(in.relative_m));
        // Sunlight that the water has scattered comes from all round, and most from the side.
        sky = (sky + (0.25 + 12.0 * deep_colour()) * daylight() * (1.0 + 0.8 * normal.y)) * daylight_left(depth_m);
    }
    // Wet wood is darker, and shines.
    let wet = smoothstep(-0.5, -0.15, depth_m + 0.5 * luminance(albedo));
    let diffuse = albedo * mix(1.0, WET, wet)
        * (sky + sun * (max(facing, 0.0) + in.colour.a * max(-facing, 0.0)) / PI);
    let gloss = mix(14.0, 90.0, wet);
    let sheen = sun * max(facing, 0.0) * (gloss + 8.0) / (8.0 * PI)
        * pow(saturate(dot(normal, normalize(to_eye + frame.sun_direction))), gloss);
    let shine = mix(0.02, fresnel(saturate(dot(normal, to_eye)) * 0.7 + 0.3, 1.45), wet)
        * f32(depth_m < 0.0 && in.colour.a == 0.0);
    return diffuse + shine * (sheen + sky);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let paint = textureSample(colour_map, trilinear, in.uv, 0);
    let normal = faceForward(normalize(in.normal), in.relative_m, in.normal);
    var depth_m = depth_of(in.relative_m);
    let alpha = paint.a * in.opacity;
    // The water's own two views have no blended pass.
    let is_in_water = VIEW == MIRRORED || VIEW == THROUGH;
    let is_solid = alpha >= select(in.solid_from, min(in.solid_from, CUTOUT_ALPHA), is_in_water);
    let is_on_wrong_side = (VIEW == MIRRORED && depth_m > 0.05) || (VIEW == THROUGH && depth_m < -0.05);
    if is_solid == (VIEW == TRANSLUCENT) || is_on_wrong_side {
        discard;
    }
    if depth_m > -0.5 && is_in_a_hull(in.relative_m + 0.15 * normal) {
        depth_m = -0.5;
    }
    let radiance = lit(in, in.colour.rgb * paint.rgb, normal, depth_m);
    if VIEW == MIRRORED {
        return vec4f(radiance, 1.0);
    }
    if VIEW == THROUGH {
        let clear = clearness(1.4 * max(depth_m, 0.0));
        return vec4f(radiance * clear / WATER_INDEX, luminance(clear));
    }
    let coverage = select(1.0, alpha, VIEW == TRANSLUCENT);
    if is_under_water(depth_m) {
        return coverage * developed(fogged(radiance, in.relative_m));
    }
    return coverage * developed(hazed(radiance, in.relative_m));
}
