// Fills the wakes' clipmap with the water's own wakes and rings, and with each hull's near field.

@group(0) @binding(1) var<storage> waterlines: array<Waterline>;
@group(0) @binding(2) var wake_map: texture_storage_2d_array<rgba16float, write>;

// A wake's crest starts to break at the first slope, and is fully broken at the second.
const BREAKING_SLOPES = vec2f(0.3, 0.7);
const BREAKING_FOAM = 0.6;

// Whether any of a sphere may be within the four sides of the view.
fn may_be_seen(relative_m: vec3f, radius_m: f32) -> bool {
    let rows = transpose(frame.clip_from_relative);
    let planes = mat4x4f(rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]);
    let scales = vec4f(length(planes[0].xyz), length(planes[1].xyz), length(planes[2].xyz), length(planes[3].xyz));
    return all(vec4f(relative_m, 1.0) * planes > -radius_m * scales);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let square = frame.wake_levels[texel.z];
    let texel_m = square.w;
    let position_m = square.xy - 0.5 * square.z + (vec2f(texel.xy) + 0.5) * texel_m;
    let margin_m = 2.0 * frame.wave_reach_m + 2.0 + 6.0 * texel_m;

    var sum = vec4f();
    if may_be_seen(vec3f(position_m.x, 0.0, position_m.y) - frame.camera_m, margin_m) {
        let waves = ocean_wakes(frame.anchor, position_m, texel_m);
        let breaking = smoothstep(BREAKING_SLOPES.x, BREAKING_SLOPES.y, length(waves.yz)) * smoothstep(-0.05, 0.1, waves.x);
        sum = vec4f(waves, max(ocean_wake_foam(frame.anchor, position_m, texel_m), BREAKING_FOAM * breaking));
        for (var hull = 0u; hull < frame.hull_count; hull++) {
            let near = near_field(hull, position_m, texel_m);
            sum = vec4f(sum.xyz + near.xyz, max(sum.w, near.w));
        }
    }
    textureStore(wake_map, texel.xy, texel.z, sum);
}
