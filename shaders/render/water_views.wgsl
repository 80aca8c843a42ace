// Where a point appears in the water's mirror, and through its surface. The prelude gives VIEW.
//
// From the air, the mirror shows what is above the water, and the surface shows what is under it. From under the water
// it is the other way round.

const DIRECT = 0;
const REFLECTION = 1;
const REFRACTION = 2;
const BLENDED = 3;

// The reflection and the refraction overlap by this much at the waterline, so that no gap shows.
const WATERLINE_OVERLAP_M = 0.05;

// How far a point is under the surface, near enough for a wet stain.
fn depth_under_water_m(relative_m: vec3f) -> f32 {
    let anchored_m = relative_m + frame.camera_m;
    if abs(anchored_m.y) > frame.wave_reach_m + 1.0 {
        return -anchored_m.y;
    }
    let water_m = ocean_rough_surface_point(ocean_query(frame.anchor, anchored_m.xz));
    return water_m.y + wake_at(anchored_m.xz, 0.0).height_m - anchored_m.y;
}

fn is_on_the_wrong_side(depth_m: f32) -> bool {
    let beyond_surface_m = select(depth_m, -depth_m, metering.camera_depth_m > 0.0);
    return (VIEW == REFLECTION && beyond_surface_m > WATERLINE_OVERLAP_M)
        || (VIEW == REFRACTION && beyond_surface_m < -WATERLINE_OVERLAP_M);
}

// Finds the ray that Snell's law bends from an eye under a level surface to a point in the air, by Newton's method.
// The unknown is the tangent of its angle from the vertical in the air.
fn seen_from_below_m(relative_m: vec3f, height_m: f32) -> vec3f {
    const INDEX_SQUARED = WATER_REFRACTIVE_INDEX * WATER_REFRACTIVE_INDEX;
    let eye_depth_m = max(relative_m.y - height_m, 0.01);
    let away_m = length(relative_m.xz) + 1e-4;
    var tangent = 0.0;
    var ratio = 0.0;
    for (var step = 0; step < 6; step++) {
        ratio = inverseSqrt(INDEX_SQUARED + (INDEX_SQUARED - 1.0) * tangent * tangent);
        let short_m = away_m - tangent * (height_m + eye_depth_m * ratio);
        tangent += short_m / (height_m + eye_depth_m * INDEX_SQUARED * ratio * ratio * ratio);
    }
    let in_water = tangent * inverseSqrt(INDEX_SQUARED + (INDEX_SQUARED - 1.0) * tangent * tangent);
    return normalize(vec3f(relative_m.x, away_m / max(in_water, 1e-5), relative_m.z)) * length(relative_m);
}

fn apparent_position_m(relative_m: vec3f) -> vec3f {
    if VIEW != REFLECTION && VIEW != REFRACTION {
        return relative_m;
    }
    let depth_m = depth_under_water_m(relative_m);
    var apparent_m = relative_m;
    if VIEW == REFLECTION {
        // What is low is mirrored in the water beside it, and what is high in the mean level.
        let height_m = relative_m.y + frame.camera_m.y;
        let lowness = saturate(1.0 - abs(height_m) / (frame.wave_reach_m + 1.0));
        apparent_m.y += 2.0 * (smoothstep(0.0, 0.4, lowness) * (depth_m + height_m) - height_m);
    } else if metering.camera_depth_m > 0.0 {
        apparent_m = seen_from_below_m(relative_m, max(-depth_m, 0.01));
    } else {
        // Refraction makes a thing look shallower, and the more so the lower the eye.
        let down = abs(normalize(relative_m).y);
        let depth_ratio = max(down, 0.3) / sqrt(WATER_REFRACTIVE_INDEX * WATER_REFRACTIVE_INDEX - 1.0 + down * down);
        apparent_m.y += max(depth_m, 0.0) * (1.0 - depth_ratio);
    }
    return apparent_m;
}

// What a water view holds for a thing with this radiance, with premultiplied alpha.
fn in_water_view(radiance: vec3f, depth_m: f32) -> vec4f {
    // A view ray's path through the water is longer than the depth.
    let transmittance = view_transmittance(1.4 * max(depth_m, 0.0));
    let is_leaving_the_water = VIEW == REFRACTION && metering.camera_depth_m <= 0.0;
    return vec4f(radiance * transmittance / select(1.0, WATER_REFRACTIVE_INDEX, is_leaving_the_water), luminance(transmittance));
}
