// What every stage of a picture shares. Positions are relative to the camera, so they stay precise anywhere.

// A body that keeps the sea out and stirs it.
struct Hull {
    // Three rows that take a point into the box around the body, which runs from 0 to 1 each way.
    unit_from_relative: mat3x4f,
    centre_m: vec3f,
    radius_m: f32,
    // The box's sides.
    size_m: vec3f,
    // Where its keel and top lines begin in `outlines`.
    outline: u32,
    // Through the water.
    velocity_m_s: vec3f,
    // Whether it stirred the water in the last step too.
    has_past: u32,
}

struct Frame {
    clip_from_relative: mat4x4f,
    shadow_from_relative: mat4x4f,
    // The view ray through clip (x, y) is this times (x, y, 1).
    ray_from_clip: mat3x3f,
    // The camera, from `anchor`.
    camera_m: vec3f,
    exposure_gain: f32,
    sun_direction: vec3f,
    clouds: f32,
    // The sun's irradiance at sea level, above the clouds. In space it is 1.
    sunlight: vec3f,
    gloom: f32,
    // The water's, per metre.
    absorption: vec3f,
    visibility_m: f32,
    scattering: vec3f,
    // How far the panorama is turned; negative if there is none.
    panorama_turns: f32,
    // The least and greatest corner of the surface's grid, from `anchor`.
    grid_bounds_m: vec4f,
    anchor: vec2i,
    // A patch's side in quads, and the distance out to which each size is used, in patches.
    patch_quads: f32,
    patch_range: f32,
    downwind: vec2f,
    wind_m_s: f32,
    wave_reach_m: f32,
    // The anchor along and across the wind, modulo the length after which every pattern repeats.
    windward_anchor_m: vec2f,
    // The picture's, in pixels.
    size: vec2f,
    // The middle of the wake's map from `anchor`, where in the map that is, and its side.
    wake_middle_m: vec2f,
    wake_uv: vec2f,
    wake_span_m: f32,
    hull_count: u32,
    // Whether the picture is left as radiance, for the host to develop.
    is_linear: u32,
    // Since the wakes and the spray last moved.
    seconds: f32,
    gravity_m_s2: f32,
    // The time, in the rhythm of the wash on a beach.
    wash_turns: f32,
    // Where this picture's share of the sky's map begins.
    sky_first_row: u32,
    // The land's greatest height, or zero if there is none; where in its map the anchor is; and that map's sides.
    ground_top_m: f32,
    ground_uv: vec2f,
    ground_size_m: vec2f,
    // Those two for the second map, which holds whatever land is too far off for the first. With none they are zero.
    far_ground_uv: vec2f,
    far_ground_size_m: vec2f,
    // The lens's distance, and the farthest depth that the sea may have.
    near_m: f32,
    farthest: f32,
    current_m_s: vec2f,
    // The open sea's, in each of a shelter's four lengths of wave.
    wave_variances_m2: vec4f,
    // The sphere round the mesh that looks largest: its centre, and its radius.
    largest_m: vec4f,
    hulls: array<Hull, 16>,
}

// What `lens.wgsl` measures for each picture.
struct Lens {
    // The sky's mean radiance, as level ground receives it.
    ambient: vec3f,
    exposure: f32,
    // The sun's irradiance under the clouds.
    direct: vec3f,
    // Of the camera, under the surface.
    depth_m: f32,
    // The surface's, at the camera.
    normal: vec3f,
}

@group(0) @binding(0) var<uniform> frame: Frame;

const PI = 3.14159265359;

// The sky map is longitude by the square root of height, which spends its texels near the horizon.
fn sky_direction(uv: vec2f) -> vec3f {
    let up = uv.y * uv.y;
    let bearing = 2.0 * PI * uv.x;
    let level = sqrt(1.0 - up * up);
    return vec3f(level * cos(bearing), up, level * sin(bearing));
}

fn sky_uv(direction: vec3f) -> vec2f {
    return vec2f(atan2(direction.z, direction.x + 1e-20) / (2.0 * PI), sqrt(saturate(direction.y)));
}

fn henyey_greenstein(cosine: f32, g: f32) -> f32 {
    return (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
}

fn luminance(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.2126, 0.7152, 0.0722));
}

// A source's place along and across the wind, for patterns that drift with the water.
fn windward(source_m: vec2f) -> vec2f {
    return frame.windward_anchor_m + vec2f(dot(source_m, frame.downwind),
        dot(source_m, frame.downwind.yx * vec2f(-1.0, 1.0)));
}
