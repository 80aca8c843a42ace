// Reads the clipmap that `bake_wakes.wgsl` writes. Its coarser levels serve as the mip levels of the finer.

@group(0) @binding(9) var wake_map: texture_2d_array<f32>;

const WAKE_LEVELS = 4;
const WAKE_LEVEL_RATIO = 3.0;
// Each level hands over to the next between these distances from its centre, in its own sides.
const WAKE_HANDOVER_START = 0.39;
const WAKE_HANDOVER_END = 0.49;

struct Wake {
    height_m: f32,
    // ∂height/∂x and ∂height/∂z.
    slope: vec2f,
    // Over 1, the foam is so thick that its pattern opens no holes in it.
    foam: f32,
}

fn wake_level(level: i32, position_m: vec2f) -> vec4f {
    let square = frame.wake_levels[min(level, WAKE_LEVELS - 1)];
    let texel = textureSampleLevel(wake_map, trilinear, (position_m - square.xy) / square.z + 0.5, level, 0.0);
    return select(vec4f(), texel, level < WAKE_LEVELS);
}

// The wakes at an anchored position, over a footprint `blur_m` wide.
fn wake_at(position_m: vec2f, blur_m: f32) -> Wake {
    let finest_texel_m = frame.wake_levels[0].w;
    if finest_texel_m == 0.0 {
        return Wake();
    }
    var level_for_place = 0.0;
    for (var level = 0; level < WAKE_LEVELS; level++) {
        let from_centre = abs(position_m - frame.wake_levels[level].xy) / frame.wake_levels[level].z;
        level_for_place += smoothstep(WAKE_HANDOVER_START, WAKE_HANDOVER_END, max(from_centre.x, from_centre.y));
    }
    let level_for_blur = log2(max(blur_m / finest_texel_m, 1.0)) / log2(WAKE_LEVEL_RATIO);
    let level = min(max(level_for_place, level_for_blur), f32(WAKE_LEVELS));
    let texel = mix(wake_level(i32(level), position_m), wake_level(i32(level) + 1, position_m), fract(level));
    return Wake(texel.x, texel.yz, texel.w);
}
