// The rings that raindrops make. Each cell of a few grids has one drop a second. It is tuned by eye.

// The slope of the rings, and then the mean square of the slopes that are too fine for the footprint.
fn rain_rings(source_m: vec2f, footprint_m: f32) -> vec3f {
    const CELL_M = 0.5;
    if !HAS_RAIN || frame.sky.rain_mm_h == 0.0 {
        return vec3f();
    }
    let share_of_cells = min(sqrt(frame.sky.rain_mm_h / 25.0), 1.0);
    let resolved = 1.0 - smoothstep(0.015, 0.06, footprint_m);
    var slope = vec2f();
    for (var grid = 0; grid < 3; grid++) {
        let point = (source_m + vec2f(frame.anchor & vec2i(63))) / CELL_M + vec2f(0.37, 0.61) * f32(grid);
        let cell = (vec2i(floor(point)) & vec2i(127)) + 200 * grid;
        let clock = 4.0 * frame.flow_turns + cell_random(cell).x;
        let random = cell_random(cell + 1000 * (1 + (i32(clock) & 3)));
        let offset = fract(point) - 0.5 - 0.3 * (random - 0.5);
        let age = fract(clock);
        let from_crest = (length(offset) - 0.3 * age) / 0.04;
        let wave = sin(2.5 * from_crest) * exp(-0.5 * from_crest * from_crest) * (1.0 - age) * (1.0 - age);
        slope += offset / (length(offset) + 1e-3) * wave * f32(fract(7.0 * random.x) < share_of_cells);
    }
    return vec3f(0.55 * resolved * slope, 0.012 * share_of_cells * (1.0 - resolved));
}
