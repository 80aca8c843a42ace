// Where a hull meets the water in this frame, and the size of the bow wave that it makes there.

const STATIONS = 32u;

struct BowWave {
    // The anchored (x, z) of the wet end that leads, and the way from there to the other end.
    stem_m: vec2f,
    aft: vec2f,
    // The wet length, which is zero for a hull that is clear of the surface.
    length_m: f32,
    beam_m: f32,
    draught_m: f32,
    // The speed through the water along the hull.
    speed_m_s: f32,
    // The crest's height, and how far behind the stem it leaves the hull.
    height_m: f32,
    crest_m: f32,
    // From 0 for a hull that floats to 1 for one that planes.
    planing: f32,
    // How far behind the stem the crest has faded.
    reach_m: f32,
}

struct Waterline {
    bow_wave: BowWave,
    // A closed loop of anchored points, which runs aft along one side and forward along the other.
    points_m: array<vec4f, 2u * STATIONS>,
}

// The index of a station's point on side 0 or 1.
fn waterline_index(station: u32, side: u32) -> u32 {
    return select(station, 2u * STATIONS - 1u - station, side == 1u);
}
