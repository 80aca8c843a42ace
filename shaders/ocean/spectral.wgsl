// The spectral layer: reads the FFT cascades' maps, and scales them by the shelter. It is the twin of `water/spectral/`.
//
// The shelter belongs to the position that water has moved to, and not to its source. So displacement is first summed
// for each of the shelter's four classes of wave, as the columns of a matrix `open_sea_m`. That matrix times the four
// weights is the sheltered displacement.

const OCEAN_UNITS_PER_TILE = 4294967296.0;

// In full shelter the water keeps this share of the open sea's roughness. It is a tuned value.
const OCEAN_SHELTERED_ROUGHNESS = 0.3;

// Turns a short vector in world metres into one cascade's texture coordinates.
fn ocean_tile_step(cascade: u32, step_m: vec2f) -> vec2f {
    let tile_from_world = ocean.cascades[cascade].tile_from_world;
    return tile_from_world.xy * step_m.x + tile_from_world.zw * step_m.y;
}

// The texture coordinates of a source in one cascade's maps.
fn ocean_uv(cascade: u32, anchor: vec2i, source_m: vec2f) -> vec2f {
    let fixed_rates = ocean.cascades[cascade].fixed_tile_from_world;
    let remainders = ocean.cascades[cascade].tile_from_world_remainder;
    // An integer product wraps at a whole tile with no rounding.
    let metres = bitcast<vec2u>(anchor);
    let units = fixed_rates.xy * metres.x + fixed_rates.zw * metres.y;
    let remainder = remainders.xy * f32(anchor.x) + remainders.zw * f32(anchor.y);
    return vec2f(units) / OCEAN_UNITS_PER_TILE + remainder + ocean_tile_step(cascade, source_m);
}

// One cascade's displacement, by a bicubic B-spline made of four bilinear taps (Sigg and Hadwiger, GPU Gems 2).
fn ocean_spline(cascade: u32, uv: vec2f, mip_level: f32) -> vec3f {
    let size = vec2f(textureDimensions(ocean_displacement_map));
    let texel = fract(uv) * size - 0.5;
    let f = fract(texel);
    let g = 1.0 - f;
    // Along each axis, one tap blends the lower two of the spline's four texels, and the other the upper two.
    let upper_weight = (1.0 + f * (3.0 + f * (3.0 - 2.0 * f))) / 6.0;
    let lower = (floor(texel) + 0.5 - g * g * g / (6.0 - 6.0 * upper_weight)) / size;
    let upper = (floor(texel) + 1.5 + f * f * f / (6.0 * upper_weight)) / size;
    let tap00 = textureSampleLevel(ocean_displacement_map, ocean_bilinear, lower, cascade, mip_level);
    let tap10 = textureSampleLevel(ocean_displacement_map, ocean_bilinear, vec2f(upper.x, lower.y), cascade, mip_level);
    let tap01 = textureSampleLevel(ocean_displacement_map, ocean_bilinear, vec2f(lower.x, upper.y), cascade, mip_level);
    let tap11 = textureSampleLevel(ocean_displacement_map, ocean_bilinear, upper, cascade, mip_level);
    let blended_m = mix(mix(tap00, tap10, upper_weight.x), mix(tap01, tap11, upper_weight.x), upper_weight.y);
    // The fourth channel is what half precision rounded off the height.
    return vec3f(blended_m.x, blended_m.y + blended_m.w, blended_m.z);
}

// Puts one cascade's displacement in the column of its class of wave.
fn ocean_by_class(cascade: u32, displacement_m: vec3f) -> mat4x3f {
    let mask = ocean.cascades[cascade].shelter_mask;
    return mat4x3f(displacement_m * mask.x, displacement_m * mask.y, displacement_m * mask.z, displacement_m * mask.w);
}

// How far (m) each class of wave would move the water from a source, in the open sea. A rough answer takes one
// bilinear tap in place of the spline's four.
fn ocean_open_displacements(anchor: vec2i, source_m: vec2f, spacing_m: f32, is_rough: bool) -> mat4x3f {
    var open_sea_m = mat4x3f();
    for (var cascade = 0u; cascade < ocean.cascade_count; cascade++) {
        // A cascade fades out as its longest wave goes from spanning four vertices to spanning two.
        let fade = saturate(2.0 - 4.0 * spacing_m / ocean.cascades[cascade].longest_wave_m);
        if fade > 0.0 {
            let mip_level = log2(max(spacing_m / ocean.cascades[cascade].texel_m, 1.0));
            let uv = ocean_uv(cascade, anchor, source_m);
            var displacement_m: vec3f;
            if is_rough {
                displacement_m = textureSampleLevel(ocean_displacement_map, ocean_bilinear, uv, cascade, floor(mip_level)).xyz;
            } else {
                displacement_m = ocean_spline(cascade, uv, mip_level);
            }
            open_sea_m += ocean_by_class(cascade, fade * displacement_m);
        }
    }
    return open_sea_m;
}

// The layer's displacement at a source, for a query about a position whose shelter is known.
fn ocean_spectral_query_displacement(anchor: vec2i, source_m: vec2f, shelter: vec4f) -> vec3f {
    return ocean_open_displacements(anchor, source_m, 0.0, false) * shelter;
}

// A cheaper version of that, without the waves that are too short for points `spacing_m` apart.
fn ocean_spectral_rough_displacement(anchor: vec2i, source_m: vec2f, shelter: vec4f, spacing_m: f32) -> vec3f {
    return ocean_open_displacements(anchor, source_m, spacing_m, true) * shelter;
}

// The layer's displacement at a source, for a mesh whose vertices are `spacing_m` apart.
fn ocean_spectral_mesh_displacement(anchor: vec2i, source_m: vec2f, spacing_m: f32) -> vec3f {
    let open_sea_m = ocean_open_displacements(anchor, source_m, spacing_m, false);
    return open_sea_m * ocean_shelter_from(anchor, source_m, open_sea_m);
}

// The shelter over the water from one source, as shading needs it.
struct OceanShadedShelter {
    weights: vec4f,
    is_on_map: bool,
    // This is zero off the shelter's map, where it is not needed.
    open_sea_m: mat4x3f,
}

// Finds that shelter. Bilinear displacement is close enough for this, and cheaper than the spline.
fn ocean_shaded_shelter(anchor: vec2i, source_m: vec2f, footprint: OceanFootprint) -> OceanShadedShelter {
    let is_on_map = ocean_is_on_the_shelter_map(anchor, source_m);
    var open_sea_m = mat4x3f();
    for (var cascade = 0u; is_on_map && cascade < ocean.cascade_count; cascade++) {
        let uv = ocean_uv(cascade, anchor, source_m);
        let mip_level = log2(max(footprint.width_m / ocean.cascades[cascade].texel_m, 1.0));
        let displacement_m = textureSampleLevel(ocean_displacement_map, ocean_bilinear, uv, cascade, mip_level).xyz;
        open_sea_m += ocean_by_class(cascade, displacement_m);
    }
    return OceanShadedShelter(ocean_shelter_from(anchor, source_m, open_sea_m), is_on_map, open_sea_m);
}

// One cascade's normal and Jacobian maps, averaged over a footprint.
struct OceanFilteredCascade {
    // The mean slopes along x and z, and then their mean squares.
    slope_moments: vec4f,
    strain: vec3f,
}

// Anisotropic filtering: a long, thin footprint takes several round taps along its length. Samplers can do that, but
// each driver does it in its own way, and some software drivers do it badly.
fn ocean_filter_cascade(cascade: u32, anchor: vec2i, source_m: vec2f,
    footprint: OceanFootprint) -> OceanFilteredCascade {
    let texel_m = ocean.cascades[cascade].texel_m;
    let tap_m = max(footprint.width_m, texel_m);
    let needs_one_tap = footprint.length_m < tap_m || tap_m > ocean.cascades[cascade].longest_wave_m;
    let taps = select(ceil(footprint.length_m / tap_m - 0.25), 1.0, needs_one_tap);
    let mip_level = log2(tap_m / texel_m);
    let uv_step = ocean_tile_step(cascade, footprint.long_side_m / taps);

    var uv = ocean_uv(cascade, anchor, source_m) - 0.5 * (taps - 1.0) * uv_step;
    var slope_moments = vec4f();
    var strain = vec3f();
    for (var tap = 0.0; tap < taps; tap += 1.0) {
        slope_moments += textureSampleLevel(ocean_normal_map, ocean_bilinear, uv, cascade, mip_level) / taps;
        strain += textureSampleLevel(ocean_jacobian_map, ocean_bilinear, uv, cascade, mip_level).xyz / taps;
        uv += uv_step;
    }
    return OceanFilteredCascade(slope_moments, strain);
}

// The layer's derivatives over a footprint. `ocean_rippled_surface` says what `ripple_share` and `gust` do.
fn ocean_spectral_derivatives(anchor: vec2i, source_m: vec2f, footprint: OceanFootprint, shelter: vec4f,
    ripple_share: f32, gust: f32) -> OceanDerivatives {
    var short_wave_variance = 1e-9;
    for (var cascade = 0u; cascade < ocean.cascade_count; cascade++) {
        short_wave_variance += ocean.cascades[cascade].ripple_variance;
    }
    // The short waves take at most twice as much slope variance as they have of their own.
    let moved_variance = min(ripple_share * ocean.ripple_variance, 2.0 * short_wave_variance);
    let steepening = gust * sqrt(1.0 + moved_variance / short_wave_variance);

    var sum = OceanDerivatives();
    let sheltered_share = mix(OCEAN_SHELTERED_ROUGHNESS, 1.0, shelter.w * shelter.w);
    sum.slope_variance = (ocean.ripple_variance - moved_variance) * gust * gust * sheltered_share;
    for (var cascade = 0u; cascade < ocean.cascade_count; cascade++) {
        let filtered = ocean_filter_cascade(cascade, anchor, source_m, footprint);
        let moments = filtered.slope_moments;
        let weight = dot(shelter, ocean.cascades[cascade].shelter_mask);
        let slope_gain = weight * select(1.0, steepening, ocean.cascades[cascade].ripple_variance > 0.0);
        sum.slope += slope_gain * moments.xy;
        // The variance that filtering averaged away is the mean square less the square of the mean.
        sum.slope_variance += slope_gain * slope_gain * max(moments.z + moments.w - dot(moments.xy, moments.xy), 0.0);
        sum.strain += weight * filtered.strain;
        sum.breaking_strain += weight * filtered.strain * ocean.cascades[cascade].breaking_weight;
    }
    return sum;
}

// Corrects a finished normal for the shelter's own gradient, which the derivatives leave out.
fn ocean_tilt_normal_by_shelter(anchor: vec2i, source_m: vec2f, shelter: OceanShadedShelter, normal: vec3f) -> vec3f {
    if !shelter.is_on_map {
        return normal;
    }
    let position_m = source_m + (shelter.open_sea_m * shelter.weights).xz;
    return ocean_sheltered_normal(anchor, position_m, shelter.open_sea_m, normal);
}

