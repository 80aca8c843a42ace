// The uniforms that every stage of a picture shares. `src/render/frame.rs` fills them in.
//
// Positions come in two frames. A `relative_m` is measured from the camera. An `anchored_m` is measured from
// `frame.anchor`, a point on the still water near the camera, so its y is a height above that. Both stay precise
// anywhere.

// A floating body, which keeps the sea out and makes a bow wave.
struct Hull {
    // Three rows that take a point into the body's bounding box, which runs from 0 to 1 along each axis.
    box_from_relative: mat3x4f,
    // Its bounding sphere, relative to the camera.
    centre_m: vec3f,
    radius_m: f32,
    // The sides of its bounding box.
    size_m: vec3f,
    // Where its mask begins in `hull_masks`.
    mask_offset: u32,
    // Its velocity through the water.
    velocity_m_s: vec3f,
}

struct Lamp {
    relative_m: vec3f,
    // It shines where the cosine of the angle from its direction is over this.
    min_cosine: f32,
    colour: vec3f,
    direction: vec3f,
}

// The sun or the moon, as it lights the air: the strength of its own rays, and of the light that they spread.
struct SkyLight {
    direction: vec3f,
    direct: vec3f,
    diffuse: vec3f,
}

struct SkyState {
    lights: array<SkyLight, 2>,
    // The key light's strength above the air, as far as it still reaches the clouds.
    key_on_clouds: vec3f,
    light_count: u32,
    // Where the sun and the moon really are, which may be under the horizon.
    sun_direction: vec3f,
    lamps_lit: f32,
    moon_direction: vec3f,
    moon: f32,
    // Where the camera is in the clouds' pattern.
    cloud_offset_km: vec2f,
    rain_mm_h: f32,
    rain_extinction_per_m: f32,
    spray_extinction_per_m: f32,
    // From 0 by day to 1 at night.
    night: f32,
    // How far that offset has moved since each strip of the sky map was baked.
    strip_lags_km: array<vec4f, 16>,
}

struct Frame {
    clip_from_relative: mat4x4f,
    // The last frame's, without its jitter.
    previous_clip_from_relative: mat4x4f,
    // The projections of the shadow map's layers: from the key light, and from straight above.
    shadow_from_relative: array<mat4x4f, 2>,
    // The view ray through clip (x, y) is this times (x, y, 1).
    ray_from_clip: mat3x3f,
    // The camera's anchored position.
    camera_m: vec3f,
    exposure_gain: f32,
    // Here and in every shader, "the sun" is the key light, which at night is the moon.
    sun_direction: vec3f,
    cloud_cover: f32,
    // The sun's irradiance at sea level under a clear sky. In space it is 1.
    sun_irradiance: vec3f,
    // How dark and thick the clouds are, from 0 to 1.
    gloom: f32,
    // The water's absorption and scattering coefficients, for red, green and blue.
    absorption_per_m: vec3f,
    visibility_m: f32,
    scattering_per_m: vec3f,
    // How far the panorama is turned. It is negative if there is none.
    panorama_turns: f32,
    // The minimum and the maximum corner of the sea's grid, anchored.
    grid_bounds_m: vec4f,
    // A world (x, z) in whole metres.
    anchor: vec2i,
    // A patch's side in quads, and the distance out to which each size of patch is used, in sides.
    patch_quads: f32,
    patch_range: f32,
    downwind: vec2f,
    wind_m_s: f32,
    // No wave of the open sea reaches farther than this from still water.
    wave_reach_m: f32,
    // The anchor along and across the wind, modulo the length after which every pattern repeats.
    wind_aligned_anchor_m: vec2f,
    viewport_size: vec2f,
    // For each level of the wakes' clipmap: its anchored centre, its side and its texel. With no wakes they are zero.
    wake_levels: array<vec4f, 4>,
    hull_count: u32,
    lamp_count: u32,
    // Whether the picture is left as linear radiance, for the host to tone-map.
    is_hdr: u32,
    // The time since the spray last moved.
    time_step_s: f32,
    gravity_m_s2: f32,
    // The phase of the cycle in which a flow map carries the foam's pattern.
    flow_turns: f32,
    // The row at which this frame's strips of the sky map begin.
    sky_first_row: u32,
    // The land's greatest height, or zero if there is no land.
    terrain_top_m: f32,
    // The anchor's texture coordinates in the near terrain map, and that map's sides.
    terrain_uv: vec2f,
    terrain_size_m: vec2f,
    // Those two for the far terrain map, which holds whatever land the near one leaves out. With none they are zero.
    far_terrain_uv: vec2f,
    far_terrain_size_m: vec2f,
    // The distance of the near plane.
    near_m: f32,
    // The depth-buffer value at which the sea is drawn where it lies beyond the far plane.
    farthest_sea_depth: f32,
    current_m_s: vec2f,
    // The bounding sphere of the mesh that looks largest, relative to the camera.
    focus_mesh_centre_m: vec3f,
    focus_mesh_radius_m: f32,
    jitter: vec2f,
    // Whether a host's own picture is in the water views.
    has_backdrop: u32,
    inverse_far_per_m: f32,
    sky: SkyState,
    hulls: array<Hull, 16>,
    lamps: array<Lamp, 16>,
}

// What `metering.wgsl` measures for each frame.
struct Metering {
    // The sky's mean radiance, as level ground receives it.
    ambient: vec3f,
    exposure: f32,
    // The sun's irradiance under the clouds.
    sun: vec3f,
    // How far the camera is under the surface. It is negative in the air.
    camera_depth_m: f32,
    // The surface's normal at the camera.
    surface_normal: vec3f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
