// What the sea's surface reflects: the sun's glitter, the sky, and the meshes and land near it.
//
// Waves too small for a pixel are treated as microfacets with Gaussian slopes, as Cox and Munk (1954) measured them.

// The meshes as a flat sea would mirror them, and as they show through it, with premultiplied alpha.
@group(2) @binding(0) var water_views: texture_2d_array<f32>;
const REFLECTION_LAYER = 0;
const REFRACTION_LAYER = 1;

// Farther than this many of its radii from the nearest object, a ray is taken to find only sky.
const MAX_REFLECTION_RADII = 30.0;

// The microfacet reflection of a light, for a unit of its irradiance. The distribution is Beckmann's.
fn light_glitter(normal: vec3f, to_eye: vec3f, to_light: vec3f, slope_variance: f32) -> f32 {
    let halfway = normalize(to_eye + to_light);
    let cos2 = pow(max(dot(normal, halfway), 1e-3), 2.0);
    let distribution = exp((cos2 - 1.0) / (cos2 * slope_variance)) / (PI * slope_variance * cos2 * cos2);
    // At a grazing angle the facets mask and shadow each other, which keeps the result finite.
    let visible_area = length(vec2f(dot(normal, to_eye), 0.45 * sqrt(slope_variance)));
    let unshadowed = smoothstep(-0.5, 1.0, dot(normal, to_light) * inverseSqrt(slope_variance));
    let reflectance = fresnel(saturate(dot(halfway, to_eye)), WATER_REFRACTIVE_INDEX);
    return distribution * unshadowed * reflectance / (4.0 * visible_area);
}

fn screen_uv(relative_m: vec3f) -> vec2f {
    let clip = frame.clip_from_relative * vec4f(relative_m, 1.0);
    // The sampler repeats, so the lookup stays inside the picture's edge.
    return clamp(clip.xy / max(clip.w, 0.1) * vec2f(0.5, -0.5) + 0.5, vec2f(0.004), vec2f(0.996));
}

struct ReflectedObject {
    distance_m: f32,
    radius_m: f32,
}

// The mesh, hull or land that looks largest from a point of the sea.
fn largest_object(relative_m: vec3f, shore_distance_m: f32) -> ReflectedObject {
    var largest = ReflectedObject(distance(relative_m.xz, frame.focus_mesh_centre_m.xz), frame.focus_mesh_radius_m);
    // High ground is taken to stand a little way inland.
    let land_distance_m = shore_distance_m + 40.0;
    let land_radius_m = 0.5 * frame.terrain_top_m;
    if land_radius_m > 0.0 && land_distance_m * largest.radius_m <= largest.distance_m * land_radius_m {
        largest = ReflectedObject(land_distance_m, land_radius_m + 30.0);
    }
    // Where a host's own things are is not known, so they are taken to be this near, and this large.
    const BACKDROP_M = 8.0;
    if frame.has_backdrop != 0u && largest.distance_m >= largest.radius_m {
        largest = ReflectedObject(BACKDROP_M, BACKDROP_M);
    }
    for (var hull = 0u; hull < frame.hull_count; hull++) {
        let distance_m = distance(relative_m.xz, frame.hulls[hull].centre_m.xz);
        if distance_m * largest.radius_m <= largest.distance_m * frame.hulls[hull].radius_m {
            largest = ReflectedObject(distance_m, frame.hulls[hull].radius_m);
        }
    }
    return largest;
}

// What a reflected ray finds in the planar reflection, if it ends at the near side of an object.
fn reflected_meshes(relative_m: vec3f, ray: vec3f, object: ReflectedObject, blur_rad: f32) -> vec4f {
    let range_m = max(object.distance_m - 0.2 * object.radius_m, 0.3 * object.distance_m);
    let along_m = range_m / max(length(ray.xz), 0.4);
    let blur_pixels = blur_rad * along_m / (length(relative_m) + along_m) * 0.3 * frame.viewport_size.y;
    let uv = screen_uv(relative_m + ray * vec3f(1.0, -1.0, 1.0) * along_m);
    return textureSampleLevel(water_views, trilinear, uv, REFLECTION_LAYER, log2(1.0 + blur_pixels));
}

// The reflected light, with the mean reflectance in `a`.
//
// Three facets stand for all those in a pixel, by Gauss–Hermite quadrature. Each is weighted by how large it looks, so
// those that lean toward the eye count for most.
fn surface_reflection(relative_m: vec3f, normal: vec3f, to_eye: vec3f, slope_variance: f32, shore_distance_m: f32)
    -> vec4f {
    // The rule's nodes are at 0 and ±√3 standard deviations, with weights of 4 and 1.
    const NODE = 1.732;
    let object = largest_object(relative_m, shore_distance_m);
    let sigma = sqrt(0.5 * slope_variance);
    let toward_eye = normalize(to_eye - normal * dot(normal, to_eye) + 1e-5);
    var sum = vec4f();
    var total_weight = 1e-6;
    for (var side = -1.0; side <= 1.0; side += 1.0) {
        let tilted = normal + toward_eye * (NODE * sigma * side);
        let weight = max(dot(tilted, to_eye), 0.0) * (4.0 - 3.0 * abs(side));
        var ray = reflect(-to_eye, normalize(tilted));
        // A ray that goes down is reflected again by the next wave, which takes some of it.
        let second_bounce = 1.0 - 0.6 * saturate(-8.0 * ray.y);
        ray.y = abs(ray.y);

        var radiance = sky_light(ray, 1.5 * sigma);
        if object.distance_m < MAX_REFLECTION_RADII * object.radius_m {
            let meshes = reflected_meshes(relative_m, ray, object, sigma);
            radiance = radiance * (1.0 - meshes.a) + meshes.rgb;
        }
        let reflectance = fresnel(saturate(dot(normalize(tilted), to_eye)), WATER_REFRACTIVE_INDEX);
        sum += weight * reflectance * vec4f(second_bounce * radiance, 1.0);
        total_weight += weight;
    }
    return sum / total_weight;
}
