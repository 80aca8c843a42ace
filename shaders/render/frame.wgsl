// What every drawing stage shares. Positions are relative to the camera, so they stay precise anywhere in the world.

struct Frame {
    clip_from_relative: mat4x4f,
    // The view ray through clip (x, y) is this times (x, y, 1).
    ray_from_clip: mat3x3f,
    // The camera, from `anchor`.
    camera_m: vec3f,
    exposure: f32,
    sun_direction: vec3f,
    clouds: f32,
    // The sun's irradiance at sea level, above the clouds.
    sunlight: vec3f,
    // The share of it that comes through them.
    sunshine: f32,
    // The least and greatest corner of the surface's grid, from `anchor`.
    grid_bounds_m: vec4f,
    anchor: vec2i,
    // A patch's side in quads, and the distance out to which each size is used, in patches.
    patch_quads: f32,
    patch_range: f32,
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
