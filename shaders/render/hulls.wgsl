// The room that bodies take up. Each has an outline: the heights of its keel and its top, over a grid on its box.
// The prelude gives OUTLINE_BINDING.

@group(0) @binding(OUTLINE_BINDING) var<storage> outlines: array<u32>;

const OUTLINE_SIZE = vec2u(96u, 48u);

fn in_box(hull: u32, relative_m: vec3f) -> vec3f {
    return vec4f(relative_m, 1.0) * frame.hulls[hull].unit_from_relative;
}

// The keel and the top at a place on the box's floor. Where there is no hull, the keel is above the top.
fn outline_at(hull: u32, place: vec2f) -> vec2f {
    if any(place != saturate(place)) {
        return vec2f(1.0, 0.0);
    }
    let at = place * vec2f(OUTLINE_SIZE - 1u) * 0.99999;
    let first = frame.hulls[hull].outline + u32(at.y) * OUTLINE_SIZE.x + u32(at.x);
    let near = mix(unpack2x16unorm(outlines[first]), unpack2x16unorm(outlines[first + 1u]), fract(at.x));
    let far = mix(unpack2x16unorm(outlines[first + OUTLINE_SIZE.x]),
        unpack2x16unorm(outlines[first + OUTLINE_SIZE.x + 1u]), fract(at.x));
    return mix(near, far, fract(at.y));
}

fn is_near(hull: u32, relative_m: vec3f, margin_m: f32) -> bool {
    return distance(relative_m, frame.hulls[hull].centre_m) < frame.hulls[hull].radius_m + margin_m;
}

fn is_in_a_hull(relative_m: vec3f) -> bool {
    for (var hull = 0u; hull < frame.hull_count; hull++) {
        if is_near(hull, relative_m, 0.0) {
            let at = in_box(hull, relative_m);
            let outline = outline_at(hull, at.xz);
            if outline.x < at.y && at.y < outline.y {
                return true;
            }
        }
    }
    return false;
}
