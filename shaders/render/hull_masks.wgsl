// Reads the hull masks, which give the volume that each floating body takes up. The prelude gives HULL_MASK_BINDING.
//
// A mask is a grid over the floor of the body's bounding box. Each node packs the heights of the hull's bottom and top.

@group(0) @binding(HULL_MASK_BINDING) var<storage> hull_masks: array<u32>;

const HULL_MASK_SIZE = vec2u(96u, 48u);

// Heights in a hull's box, from 0 to 1. Where there is no hull, the bottom is above the top.
struct HullSpan {
    bottom: f32,
    top: f32,
}

fn in_hull_box(hull: u32, relative_m: vec3f) -> vec3f {
    return vec4f(relative_m, 1.0) * frame.hulls[hull].box_from_relative;
}

// Interpolates along one row of a mask.
fn hull_mask_row(index: u32, fraction: f32) -> vec2f {
    return mix(unpack2x16unorm(hull_masks[index]), unpack2x16unorm(hull_masks[index + 1u]), fraction);
}

fn hull_span(hull: u32, on_floor: vec2f) -> HullSpan {
    if any(on_floor != saturate(on_floor)) {
        return HullSpan(1.0, 0.0);
    }
    // The far edges stay just inside the last cell.
    let on_grid = on_floor * vec2f(HULL_MASK_SIZE - 1u) * 0.99999;
    let index = frame.hulls[hull].mask_offset + u32(on_grid.y) * HULL_MASK_SIZE.x + u32(on_grid.x);
    let within = fract(on_grid);
    let span = mix(hull_mask_row(index, within.x), hull_mask_row(index + HULL_MASK_SIZE.x, within.x), within.y);
    return HullSpan(span.x, span.y);
}

fn is_near_hull(hull: u32, relative_m: vec3f, margin_m: f32) -> bool {
    return distance(relative_m, frame.hulls[hull].centre_m) < frame.hulls[hull].radius_m + margin_m;
}

fn is_inside_a_hull(relative_m: vec3f) -> bool {
    for (var hull = 0u; hull < frame.hull_count; hull++) {
        if is_near_hull(hull, relative_m, 0.0) {
            let in_box = in_hull_box(hull, relative_m);
            let span = hull_span(hull, in_box.xz);
            if span.bottom < in_box.y && in_box.y < span.top {
                return true;
            }
        }
    }
    return false;
}
