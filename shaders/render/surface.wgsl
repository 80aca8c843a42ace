// Draws the sea: patches of a level-of-detail grid (Strugar's CDLOD), displaced and shaded through `ocean/sample.wgsl`.

// The share of the light going down that the deep scatters back up, and the colour of light through a thin crest.
const DEEP_COLOUR = vec3f(0.0020, 0.0165, 0.0270);
const CREST_COLOUR = vec3f(0.010, 0.115, 0.100);
const FOAM_COLOUR = vec3f(0.72, 0.75, 0.76);
// The foam's pattern repeats over this many metres: a power of two.
const LACE_M = 16;
// The grid's outermost vertices are thrown this many times as far, to reach the horizon.
const SKIRT = 200.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative_m: vec3f,
    @location(1) source_m: vec2f,
    @location(2) @interpolate(flat) ambient: vec3f,
}

fn distance_to(source_m: vec2f) -> f32 {
    return distance(vec3f(source_m.x, 0.0, source_m.y), frame.camera_m);
}

// `tile` is the patch's least corner, and its side (m).
@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) tile: vec3f) -> Varyings {
    let row_length = u32(frame.patch_quads) + 1u;
    let node = vec2u(index % row_length, index / row_length);
    let spacing_m = tile.z / frame.patch_quads;
    var source_m = tile.xy + vec2f(node) * spacing_m;

    // Toward the end of its range every odd vertex slides onto its even neighbour, so the patch meets the next size.
    let morph = saturate((distance_to(source_m) / (tile.z * frame.patch_range) - 0.8) / 0.19);
    source_m -= vec2f(node & vec2u(1u)) * spacing_m * morph;
    if any(source_m <= frame.grid_bounds_m.xy) || any(source_m >= frame.grid_bounds_m.zw) {
        source_m *= SKIRT;
    }

    // Detail depends on distance alone, so patches of different sizes agree where they touch.
    let detail_m = 1.2 * distance_to(source_m) / (frame.patch_range * frame.patch_quads);
    let displacement_m = ocean_displacement(frame.anchor, source_m, detail_m);
    let relative_m = vec3f(source_m.x, 0.0, source_m.y) - frame.camera_m + displacement_m;
    return Varyings(frame.clip_from_relative * vec4f(relative_m, 1.0), relative_m, source_m, ambient_light());
}

// Fresnel's reflectance of water, averaged over slopes of deviation `sigma` (Bruneton, Neyret and Holzschuch 2010).
fn mean_fresnel(cosine: f32, sigma: f32) -> f32 {
    return 0.02 + 0.98 * pow(1.0 - cosine, 5.0 * exp(-2.69 * sigma)) / (1.0 + 22.7 * pow(sigma, 1.5));
}

// The sun in facets whose slopes are Gaussian about `normal`, as Cox and Munk found them.
fn glitter(normal: vec3f, to_eye: vec3f, slope_variance: f32) -> f32 {
    let halfway = normalize(to_eye + frame.sun_direction);
    let cosine2 = pow(max(dot(normal, halfway), 1e-3), 2.0);
    let facets = exp((cosine2 - 1.0) / (cosine2 * slope_variance)) / (PI * slope_variance * cosine2 * cosine2);
    // At a grazing angle facets hide each other, which keeps this finite.
    let seen = max(dot(normal, to_eye), 0.0) + 0.5 * sqrt(slope_variance);
    return facets * mean_fresnel(saturate(dot(halfway, to_eye)), 0.0) / (4.0 * seen);
}

// How white a pixel is, where foam covers `cover` of the water.
fn lace(source_m: vec2f, cover: f32, footprint_m: f32) -> f32 {
    let uv = (vec2f(frame.anchor & vec2i(LACE_M - 1)) + source_m) / f32(LACE_M);
    let level = log2(max(footprint_m / f32(LACE_M) * f32(textureDimensions(lace_map).x), 1.0));
    let threshold = textureSampleLevel(lace_map, trilinear, uv, 0, level).x;
    let near = smoothstep(0.0, 0.7, 1.35 * cover - 0.9 * threshold + 0.08) * saturate(8.0 * cover);
    return mix(near * (1.0 - 0.3 * threshold), cover, smoothstep(0.1, 1.0, footprint_m));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let side_m = dpdx(in.source_m);
    let other_side_m = dpdy(in.source_m);
    let surface = ocean_surface(frame.anchor, in.source_m, side_m, other_side_m);
    let to_eye = -normalize(in.relative_m);
    // A facet that is drawn cannot be facing away.
    let normal = normalize(surface.normal + to_eye * max(0.02 - dot(surface.normal, to_eye), 0.0));
    let cosine = saturate(dot(normal, to_eye));
    let sigma = sqrt(0.5 * surface.slope_variance);

    // Of the ripples within a pixel, those that lean toward the eye show most, and they mirror higher sky.
    var mirrored = reflect(-to_eye, normal);
    mirrored = normalize(vec3f(mirrored.x, abs(mirrored.y) + 1.25 * sigma * (1.0 - cosine), mirrored.z));
    let reflected = sky_light(mirrored, 2.0 * sigma);

    let daylight = in.ambient + direct_light() * frame.sun_direction.y / PI;
    let crest = saturate(1.5 * (1.0 - surface.jacobian) + 0.15);
    let toward_the_sun = saturate(0.5 - 0.5 * dot(to_eye, frame.sun_direction));
    let backlit = pow(toward_the_sun, 3.0) * saturate(2.5 * dot(normal.xz, to_eye.xz) + 0.2);
    let footprint_m = sqrt(length(side_m) * length(other_side_m));
    let cover = max(ocean_foam(frame.anchor, in.source_m, footprint_m), 0.7 * surface.breaking);
    // Bubbles under the foam light the water up.
    let upwelling = (DEEP_COLOUR + 0.5 * CREST_COLOUR * (cover + crest * backlit)) * daylight;

    var water = mix(upwelling, reflected, mean_fresnel(cosine, sigma));
    // Real glitter is points far brighter than white among dark water, so a pixel of it is seldom wholly white.
    let glint = frame.sunshine * frame.sunshine * glitter(normal, to_eye, surface.slope_variance) * frame.exposure;
    water += frame.sunlight * glint / (frame.exposure * (1.5 + 0.5 * glint));
    let foam = FOAM_COLOUR * (in.ambient + direct_light() * saturate(dot(normal, frame.sun_direction)) / PI);
    return developed(hazed(mix(water, foam, lace(in.source_m, cover, footprint_m)), in.relative_m));
}
