// The look of the surf's foam: the tumbling heaps of a roller, and the rim of the swash. It is tuned by eye.

const ROLLER_TILE_M = 12.8;
// A sheet of swash has a rim of foam where it is thinner than this.
const SWASH_RIM_M = 0.03;

struct WhiteWater {
    // Over 1, the foam is so thick that its pattern opens no holes in it.
    cover: f32,
    // The slope of its heaps, which only shade it.
    slope: vec2f,
}

fn white_water_at(surf: OceanSurf, source_m: vec2f, thickness_m: f32, footprint_m: f32) -> WhiteWater {
    if !OCEAN_HAS_MAPS || surf.foam <= 0.0 {
        return WhiteWater();
    }
    // The heaps go forward faster than the water under them.
    let heaps = terrain_detail(wind_aligned(source_m - 1.6 * surf.excursion_m), ROLLER_TILE_M, footprint_m);
    let ahead_of_the_heaps = 1.0 - smoothstep(0.0, 0.015, surf.age - 0.11 * (1.0 - heaps.pattern.billows));
    let roller = mix(surf.foam + 0.9 * surf.breaking, min(surf.foam, 0.2), ahead_of_the_heaps);

    let thinness = 1.0 - smoothstep(0.0, SWASH_RIM_M, thickness_m);
    let rim = 0.8 * thinness * smoothstep(0.02, 0.2, surf.unbroken_amplitude_m) * (1.0 - 0.7 * surf.age);
    let slope = mat2x2f(frame.downwind, vec2f(-frame.downwind.y, frame.downwind.x)) * heaps.slope;
    return WhiteWater(max(roller, rim), 1.2 * slope * surf.breaking * (1.0 - ahead_of_the_heaps));
}
