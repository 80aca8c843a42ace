// Shades the sea, from above and from below. The prelude gives HAS_LAND.

// The meshes as the surface mirrors them, and as they show through it.
@group(2) @binding(0) var mirror_map: texture_2d_array<f32>;

const FOAM_COLOUR = vec3f(0.80, 0.83, 0.84);
// Gusts roughen the sea in patches, which repeat over this many metres along and across the wind.
const GUSTS_M = vec2f(2048.0, 1024.0);
// Mip levels blur more than a pixel does, so the footprint is taken to be this much of its size.
const SHARPNESS = 0.65;

struct Facet {
    normal: vec3f,
    // The mean square of the slopes within the pixel.
    variance: f32,
    // How far the water is squeezed into a crest.
    crest: f32,
    foam: f32,
    windblown: f32,
    footprint_m: f32,
    // As `ground_at` gives it.
    ground: vec4f,
}

fn facet_at(source_m: vec2f, at_m: vec3f) -> Facet {
    let side_m = dpdx(source_m);
    let other_side_m = dpdy(source_m);
    let footprint_m = sqrt(length(side_m) * length(other_side_m));
    let gust = 1.0 + 1.1 * (patterns(windward(source_m) / GUSTS_M, footprint_m / GUSTS_M.y).z - 0.5);
    let surface = ocean_rippled_surface(frame.anchor, source_m, SHARPNESS * side_m, SHARPNESS * other_side_m, 0.75,
        gust);
    let wake = wake_at(source_m, footprint_m);
    let normal = normalize(surface.normal - surface.normal.y * vec3f(wake.y, 0.0, wake.z));
    let ground = ground_at(at_m.xz, 0.5 * footprint_m);
    var stirred = wake.w;
    if HAS_LAND && ground.w < 900.0 {
        stirred = max(stirred, surf(at_m, ground, surface.shelter, 1.0 - surface.jacobian));
    }
    let foam = max(max(whitecaps(source_m, 1.0 - surface.jacobian, footprint_m), 0.8 * surface.breaking), stirred);
    return Facet(normal, surface.slope_variance, 1.0 - surface.jacobian, foam, 1.0 - stirred / (foam + 1e-3),
        footprint_m, ground);
}

// The sun in facets whose slopes are Gaussian about `normal`, as Cox and Munk found them.
fn glitter(normal: vec3f, to_eye: vec3f, variance: f32) -> f32 {
    let halfway = normalize(to_eye + frame.sun_direction);
    let cosine2 = pow(max(dot(normal, halfway), 1e-3), 2.0);
    let facets = exp((cosine2 - 1.0) / (cosine2 * variance)) / (PI * variance * cosine2 * cosine2);
    // At a grazing angle facets hide each other, which keeps this finite.
    let seen = length(vec2f(dot(normal, to_eye), 0.45 * sqrt(variance)));
    let lit = smoothstep(-0.5, 1.0, dot(normal, frame.sun_direction) * inverseSqrt(variance));
    return facets * lit * fresnel(saturate(dot(halfway, to_eye)), WATER_INDEX) / (4.0 * seen);
}

fn on_the_screen(relative_m: vec3f) -> vec2f {
    let clip = frame.clip_from_relative * vec4f(relative_m, 1.0);
    return clamp(clip.xy / max(clip.w, 0.1) * vec2f(0.5, -0.5) + 0.5, vec2f(0.004), vec2f(0.996));
}

// What a mirrored ray finds of the meshes. It is taken to go as far as the body that looms largest.
fn mirrored_meshes(relative_m: vec3f, ray: vec3f, reach_m: f32, blur_rad: f32) -> vec4f {
    let along_m = reach_m / max(length(ray.xz), 0.4);
    let level = log2(1.0 + blur_rad * along_m / (length(relative_m) + along_m) * 0.3 * frame.size.y);
    return textureSampleLevel(mirror_map, trilinear, on_the_screen(relative_m + ray * vec3f(1.0, -1.0, 1.0) * along_m),
        0, level);
}

// The mirrored light, and in `a` the share that is mirrored. The ripples within a pixel are stood for by three facets
// (Gauss and Hermite's rule), each as large as it looks. Those that lean toward the eye show most.
fn reflection(relative_m: vec3f, normal: vec3f, to_eye: vec3f, variance: f32, shore_m: f32) -> vec4f {
    var reach_m = distance(relative_m.xz, frame.largest_m.xz);
    var radius_m = frame.largest_m.w;
    if (shore_m + 40.0) * radius_m <= reach_m * 0.5 * frame.ground_top_m && frame.ground_top_m > 0.0 {
        reach_m = shore_m + 40.0;
        radius_m = 0.5 * frame.ground_top_m + 30.0;
    }
    for (var hull = 0u; hull < frame.hull_count; hull++) {
        let gap_m = distance(relative_m.xz, frame.hulls[hull].centre_m.xz);
        if gap_m * radius_m <= reach_m * frame.hulls[hull].radius_m {
            reach_m = gap_m;
            radius_m = frame.hulls[hull].radius_m;
        }
    }
    let sigma = sqrt(0.5 * variance);
    let toward = normalize(to_eye - normal * dot(normal, to_eye) + 1e-5);
    var sum = vec4f();
    var seen = 1e-6;
    for (var lean = -1.0; lean <= 1.0; lean += 1.0) {
        let tilted = normal + toward * (1.732 * sigma * lean);
        let area = max(dot(tilted, to_eye), 0.0) * (4.0 - 3.0 * abs(lean));
        var ray = reflect(-to_eye, normalize(tilted));
        // A ray that goes down is mirrored again by the next wave, which takes some of it.
        let kept = 1.0 - 0.6 * saturate(-8.0 * ray.y);
        ray.y = abs(ray.y);
        var light = sky_light(ray, 1.5 * sigma);
        if reach_m < 30.0 * radius_m {
            let meshes = mirrored_meshes(relative_m, ray, max(reach_m - 0.2 * radius_m, 0.3 * reach_m), sigma);
            light = light * (1.0 - meshes.a) + meshes.rgb;
        }
        sum += area * fresnel(saturate(dot(normalize(tilted), to_eye)), WATER_INDEX) * vec4f(kept * light, 1.0);
        seen += area;
    }
    return sum / seen;
}

// `water` with the seabed showing through it, where the refracted ray meets that.
fn over_the_seabed(water: vec3f, in: Varyings, facet: Facet, to_eye: vec3f) -> vec3f {
    let at_m = in.relative_m + frame.camera_m;
    let ray = refract(-to_eye, normalize(facet.normal + vec3f(0.0, 0.5, 0.0)), 1.0 / WATER_INDEX);
    var along_m = max(at_m.y - facet.ground.x, 0.0) / max(-ray.y, 0.3);
    if !HAS_LAND || luminance(clearness(along_m)) < 0.02 {
        return water;
    }
    let ground = ground_at(at_m.xz + ray.xz * along_m, facet.footprint_m);
    along_m = 0.5 * (along_m + max(at_m.y - ground.x, 0.0) / max(-ray.y, 0.3));
    let bed_m = in.relative_m + ray * along_m;
    var soil = soil_at(bed_m + frame.camera_m, ground.yz, facet.footprint_m + 0.01 * along_m);
    soil.albedo *= WET;
    let bed = lit_soil(soil, bed_m, -ray.y * along_m, sunniness(bed_m, 3.0), facet.footprint_m);
    return mix(water, bed, saturate(1.03 * clearness(along_m) - 0.03));
}

// The light that comes up through the surface: from the deep or the seabed, through thin crests, from bubbles, and
// from meshes.
fn upwelling(in: Varyings, facet: Facet, to_eye: vec3f, sunny: f32) -> vec3f {
    let light = lens.ambient + lens.direct * frame.sun_direction.y / PI * mix(0.45, 1.0, sunny);
    let height = (in.relative_m.y + frame.camera_m.y) / (0.35 * frame.wave_reach_m + 0.05);
    let thinness = saturate(0.5 * height + 0.9 * facet.crest + 0.2)
        * saturate(3.0 * dot(facet.normal.xz, to_eye.xz) + 0.3);
    let behind = henyey_greenstein(-dot(to_eye.xz, frame.sun_direction.xz), 0.45) * (1.0 - 0.6 * frame.sun_direction.y);
    let through = (lens.direct * sunny * behind + 0.3 * lens.ambient) * thinness * thinness;
    let shallow = frame.scattering * clearness(5.0);
    let water = over_the_seabed(deep_colour() * light, in, facet, to_eye)
        + shallow * (4.5 * through + 3.5 * sqrt(facet.foam) * facet.foam * light);

    let bent_m = in.relative_m - 0.9 * vec3f(facet.normal.x, 0.0, facet.normal.z);
    let meshes = textureSampleLevel(mirror_map, trilinear, on_the_screen(bent_m), 1, 0.0);
    return water * (1.0 - meshes.a) + meshes.rgb;
}

fn from_above(in: Varyings, facet: Facet, to_eye: vec3f) -> vec3f {
    // A facet that is drawn cannot be facing away.
    let normal = normalize(facet.normal + to_eye * max(0.015 - dot(facet.normal, to_eye), 0.0));
    let sunny = sunniness(in.relative_m, 2.5);
    let mirrored = reflection(in.relative_m, normal, to_eye, facet.variance, facet.ground.w);
    let water = mirrored.rgb + (1.0 - mirrored.a) * upwelling(in, facet, to_eye, sunny)
        + lens.direct * sunny * glitter(normal, to_eye, facet.variance);
    let lace = whiteness(in.source_m, facet.foam, facet.windblown, facet.footprint_m);
    let foam = FOAM_COLOUR * (lens.ambient * sqrt(lace.y) + lens.direct * sunny * lace.y
        * saturate(0.15 + 0.85 * dot(normal, frame.sun_direction)) / PI);
    return hazed(mix(water, foam, lace.x), in.relative_m);
}

// The whole sky shows in a cone overhead, Snell's window. Outside it the surface mirrors the deep.
fn from_below(in: Varyings, facet: Facet, to_eye: vec3f) -> vec3f {
    let cosine = saturate(-dot(facet.normal, to_eye));
    let sigma = sqrt(0.5 * facet.variance);
    let mirrored = 0.5 * (fresnel(saturate(cosine + 0.5 * sigma), 1.0 / WATER_INDEX)
        + fresnel(saturate(cosine - 0.5 * sigma), 1.0 / WATER_INDEX));
    let level = (-to_eye - facet.normal * cosine) * WATER_INDEX;
    let ray = normalize(level + facet.normal * sqrt(max(1.0 - dot(level, level), 0.0)));
    let spread = 0.0015 + 0.12 * facet.variance;
    let sun = lens.direct * exp(-dot(ray - frame.sun_direction, ray - frame.sun_direction) / spread) / (PI * spread);
    var radiance = mix((sky_light(ray, sigma) + sun) * WATER_INDEX * WATER_INDEX,
        murk(reflect(-to_eye, -facet.normal)), mirrored);
    let lace = whiteness(in.source_m, facet.foam, facet.windblown, facet.footprint_m);
    radiance = mix(radiance, 0.4 * daylight(), 0.8 * lace.x);
    let distance_m = length(in.relative_m);
    return mix(murk(-to_eye) * sunbeams(-to_eye, distance_m), radiance, clearness(distance_m));
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let facet = facet_at(in.source_m, in.relative_m + frame.camera_m);
    if is_in_a_hull(in.relative_m) {
        discard;
    }
    let to_eye = -normalize(in.relative_m);
    var radiance: vec3f;
    // A folded crest shows its back, and an outline its front. So the facing decides only for the part of the lens that
    // is within a hair of the surface.
    // Not from `in.clip.w`, which Direct3D gives as the reciprocal of what the others do.
    let nearness = frame.near_m / dot(in.relative_m, frame.ray_from_clip[2]);
    let lens_depth_m = lens.depth_m - dot(in.relative_m * nearness, lens.normal);
    if select(lens_depth_m < 0.0, is_front, abs(lens_depth_m) < 0.012) {
        radiance = from_above(in, facet, to_eye);
    } else {
        radiance = from_below(in, facet, to_eye);
    }
    // Where the surface meets the lens it climbs the glass a little, and shows as a dark line.
    return developed(radiance * mix(1.0, 0.35, smoothstep(0.8, 0.95, nearness)));
}
