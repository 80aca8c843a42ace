//! The built-in island, which has hills, cliffs to the north-east, a beach to the west and a harbour to the south.
//!
//! The terrain is procedural. A signed distance to the coast is roughened with fractal value noise, and the height is a
//! profile of that distance. The numbers in the formulas are metres, and were chosen for the look.

use std::sync::LazyLock;

use glam::{DVec2, DVec3, FloatExt, IVec2, UVec2, Vec3Swizzles};

use super::structure::Look;
use super::{Heightfield, Land, Structure};
use crate::Chart;

/// The heightfield's side. It has a node for each metre.
const SIDE_M: u32 = 896;
const RADIUS_M: f64 = 212.0;
const MAX_DEPTH_M: f64 = 60.0;
/// The direction in which the cliffs lie from the island's middle.
const CLIFFS_DIRECTION: DVec2 = DVec2::new(0.55, 0.83);
const BEACH_BAY_M: DVec2 = DVec2::new(0.0, -235.0);
const HARBOUR_BASIN_M: DVec2 = DVec2::new(-150.0, 20.0);
/// The distance over which the coast and the harbour's shore are rounded into each other.
const SHORE_BLEND_M: f64 = 9.0;

/// The centrelines of the two breakwaters. They overlap, so that no straight line leads from the open sea to the jetty.
const OUTER_BREAKWATER_M: [[f64; 2]; 4] = [[-160.0, -52.0], [-235.0, -44.0], [-274.0, 4.0], [-278.0, 104.0]];
const INNER_BREAKWATER_M: [[f64; 2]; 3] = [[-150.0, 96.0], [-218.0, 82.0], [-232.0, 30.0]];
const BREAKWATER_HEIGHT_M: f64 = 2.6;
const BREAKWATER_CREST_HALF_WIDTH_M: f64 = 3.0;
const BREAKWATER_SLOPE: f64 = 0.62;

/// The minimum and maximum corners of the jetty's deck.
pub(crate) const JETTY_M: [DVec3; 2] = [DVec3::new(-152.0, 1.45, 13.0), DVec3::new(-72.0, 1.6, 17.0)];
/// The minimum and maximum corners of the lighthouse.
pub(crate) const LIGHTHOUSE_M: [DVec3; 2] = [DVec3::new(-279.5, 2.0, 101.0), DVec3::new(-276.5, 16.0, 104.0)];
/// The minimum and maximum corners of each house, up to its eaves.
pub(crate) const HOUSES_M: [[DVec3; 2]; 3] = [
    [DVec3::new(-66.0, 0.0, 22.0), DVec3::new(-60.0, 5.6, 32.0)],
    [DVec3::new(-67.0, 0.0, -4.0), DVec3::new(-61.0, 5.6, 4.0)],
    [DVec3::new(-72.0, 0.0, 42.0), DVec3::new(-67.0, 5.2, 49.0)],
];

const PILE_PAIRS: u32 = 20;
const PILE_SPACING_M: f64 = 4.0;
/// How far the first piles are from the jetty's end.
const PILE_INSET_M: f64 = 0.3;
const PILE_HALF_WIDTH_M: f64 = 0.18;
const PILE_TOP_M: f64 = 2.2;
/// How far a pile goes into the seabed.
const PILE_FOOTING_M: f64 = 0.5;

impl Land {
    /// The built-in procedural island, which is 400 m across and lies round the origin. It has a beach, a harbour and a
    /// jetty.
    ///
    /// The first call generates it. Later calls share its heights.
    pub fn island() -> Self {
        static ISLAND: LazyLock<Land> = LazyLock::new(Land::generate_island);
        ISLAND.clone()
    }

    fn generate_island() -> Self {
        let chart = Chart::new(DVec2::ZERO, DVec2::splat(SIDE_M.into()), UVec2::splat(SIDE_M + 1));
        let heights_m = chart.positions_m().map(|position_m| height_m(position_m) as f32);
        let ground = Heightfield::new(chart, heights_m).expect("the island's heights are finite");

        let boxes_m = piles_m().chain([JETTY_M, LIGHTHOUSE_M]).chain(HOUSES_M);
        let buildings = Structure::new(boxes_m.flat_map(box_triangles_m)).expect("the harbour has triangles");
        let harbour = Structure { look: Look::Harbour, ..buildings.open_to_waves() };
        Self::default().with_heightfield(ground).with_structure(harbour)
    }
}

/// The minimum and maximum corners of each of the jetty's piles.
pub(crate) fn piles_m() -> impl Iterator<Item = [DVec3; 2]> {
    let [jetty_min_m, jetty_max_m] = JETTY_M;
    let pair_m = move |number: u32| {
        let x_m = jetty_min_m.x + PILE_INSET_M + PILE_SPACING_M * f64::from(number);
        [DVec2::new(x_m, jetty_min_m.z), DVec2::new(x_m, jetty_max_m.z)]
    };
    (0..PILE_PAIRS).flat_map(pair_m).map(|middle_m| {
        let foot_m = (middle_m - PILE_HALF_WIDTH_M).extend(height_m(middle_m) - PILE_FOOTING_M);
        let top_m = (middle_m + PILE_HALF_WIDTH_M).extend(PILE_TOP_M);
        [foot_m.xzy(), top_m.xzy()]
    })
}

/// The twelve triangles of a box, wound outward.
fn box_triangles_m([min_m, max_m]: [DVec3; 2]) -> impl Iterator<Item = [DVec3; 3]> {
    // Bits 0, 1 and 2 of a corner's number say whether it is at the maximum of x, y and z.
    const FACES: [[u8; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corner_m = move |number: u8| {
        let is_at_max = DVec3::from([1, 2, 4].map(|bit| f64::from(number & bit != 0)));
        min_m + (max_m - min_m) * is_at_max
    };
    FACES.into_iter().flat_map(move |[a, b, c, d]| [[a, b, c].map(corner_m), [a, c, d].map(corner_m)])
}

/// The height of the ground or the seabed at a world (x, z).
pub(crate) fn height_m(position_m: DVec2) -> f64 {
    let place = Place::new(position_m);
    let natural_m = if place.inland_m > 0.0 { place.land_height_m() } else { place.seabed_height_m() };
    natural_m.max(breakwater_height_m(position_m)).max(-MAX_DEPTH_M)
}

/// Where a point lies in relation to the island's features.
struct Place {
    position_m: DVec2,
    /// How rocky the coast is, from 0 on the beach to 1 at the cliffs.
    rockiness: f64,
    /// The signed distance to the harbour's shore, which is negative in the harbour.
    from_harbour_m: f64,
    /// The signed distance to any shore, which is negative at sea.
    inland_m: f64,
}

impl Place {
    fn new(position_m: DVec2) -> Self {
        let (outward, radius_m) = position_m.normalize_and_length();
        let rockiness = (outward.dot(CLIFFS_DIRECTION) + 0.5 * noise(position_m / 90.0)).smoothstep(-0.1, 0.75);

        let from_basin_m = position_m.distance(HARBOUR_BASIN_M) - 66.0 + 7.0 * noise(position_m / 45.0);
        let from_outer_basin_m = position_m.distance(HARBOUR_BASIN_M + DVec2::new(-50.0, -8.0)) - 42.0;
        let from_harbour_m = from_basin_m.min(from_outer_basin_m);

        let bay_m = 55.0 * (1.0 - position_m.distance(BEACH_BAY_M).smoothstep(0.0, 150.0));
        let headlands_m = 24.0 * noise(position_m / 130.0);
        let crags_m = 26.0 * rockiness * fractal_noise(position_m / 50.0, 4);
        let from_coast_m = RADIUS_M - radius_m - bay_m + headlands_m + crags_m;

        // This is a smooth minimum of the two distances.
        let exponentials = (-from_coast_m / SHORE_BLEND_M).exp() + (-from_harbour_m / SHORE_BLEND_M).exp();
        Self { position_m, rockiness, from_harbour_m, inland_m: -SHORE_BLEND_M * exponentials.ln() }
    }

    fn land_height_m(&self) -> f64 {
        let Self { position_m, rockiness, from_harbour_m, inland_m } = *self;
        let beach_m = 2.6 * (1.0 - (-inland_m / 32.0).exp());

        // The cliffs slope more gently near the harbour.
        let cliff_width_m = 7.0 + 25.0 * (1.0 - from_harbour_m.smoothstep(0.0, 90.0));
        let cliff_roughness = 1.0 + 0.8 * fractal_noise(position_m / 22.0, 5);
        let cliffs_m = 17.0 * rockiness * inland_m.smoothstep(0.0, cliff_width_m) * cliff_roughness;

        let ridges = 1.0 - fractal_noise(position_m / 150.0 + 7.3, 6).abs() * 1.3;
        let hills_m = 62.0 * inland_m.smoothstep(14.0, 165.0) * ridges;
        beach_m + cliffs_m + hills_m
    }

    fn seabed_height_m(&self) -> f64 {
        let Self { position_m, rockiness, from_harbour_m, inland_m } = *self;
        let offshore_m = -inland_m;
        let reefs_m = offshore_m.smoothstep(4.0, 50.0) * (0.9 + 3.0 * rockiness) * fractal_noise(position_m / 30.0, 4);
        let dredging_m = 4.5 * offshore_m.smoothstep(4.0, 20.0) * (1.0 - from_harbour_m.smoothstep(60.0, 130.0));
        let shelf_m = offshore_m * (0.045 + 0.09 * rockiness);
        let drop_off_m = 30.0 * (offshore_m / 230.0).powi(3);
        reefs_m - dredging_m - shelf_m - drop_off_m
    }
}

/// The height of the breakwaters, which have a level crest and rough slopes of rubble.
fn breakwater_height_m(position_m: DVec2) -> f64 {
    let from_outer_m = distance_to_polyline_m(&OUTER_BREAKWATER_M, position_m);
    let from_inner_m = distance_to_polyline_m(&INNER_BREAKWATER_M, position_m);
    let from_crest_m = (from_outer_m.min(from_inner_m) - BREAKWATER_CREST_HALF_WIDTH_M).max(0.0);
    let rubble_m = 0.55 * from_crest_m.min(1.0) * noise(position_m / 1.7);
    BREAKWATER_HEIGHT_M - BREAKWATER_SLOPE * from_crest_m + rubble_m
}

fn distance_to_polyline_m(corners_m: &[[f64; 2]], position_m: DVec2) -> f64 {
    let to_segment_m = |&[start_m, end_m]: &[[f64; 2]; 2]| {
        let offset_m = position_m - DVec2::from(start_m);
        let segment_m = DVec2::from(end_m) - DVec2::from(start_m);
        let nearest_fraction = (offset_m.dot(segment_m) / segment_m.length_squared()).clamp(0.0, 1.0);
        offset_m.distance(segment_m * nearest_fraction)
    };
    corners_m.array_windows().map(to_segment_m).fold(f64::INFINITY, f64::min)
}

/// A pseudo-random number from −1 to 1 for each cell of a grid, by a multiply and xorshift hash.
pub(crate) fn cell_random(cell: IVec2) -> f64 {
    let mut bits = (cell.x as u32).wrapping_mul(0x9e37_79b1) ^ (cell.y as u32).wrapping_mul(0x85eb_ca77);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ (bits >> 12)).wrapping_mul(0x297a_2d39);
    f64::from(bits as i32) / f64::from(i32::MAX)
}

/// Value noise from −1 to 1, with features that are one unit apart.
pub(crate) fn noise(point: DVec2) -> f64 {
    // The shift makes every coordinate positive, so that truncation rounds down.
    let shifted = point + 4096.0;
    let cell = shifted.as_ivec2();
    let blend = (shifted - cell.as_dvec2()).map(|fraction| fraction.smoothstep(0.0, 1.0));
    let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| cell_random(cell + corner));
    (a + (b - a) * blend.x) * (1.0 - blend.y) + (c + (d - c) * blend.x) * blend.y
}

/// Fractional Brownian motion, in which each octave of noise is twice as fine and half as strong as the last.
fn fractal_noise(mut point: DVec2, octaves: usize) -> f64 {
    // As a complex factor this doubles the frequency, and turns the grid so that the octaves do not line up.
    const NEXT_OCTAVE: DVec2 = DVec2::new(1.6, 1.2);
    let mut amplitude = 0.55;
    let mut sum = 0.0;
    for _ in 0..octaves {
        sum += amplitude * noise(point);
        point = NEXT_OCTAVE.rotate(point);
        amplitude *= 0.5;
    }
    sum
}
