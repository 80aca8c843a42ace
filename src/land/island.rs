//! The built-in island: hills, cliffs to the north-east, a beach to the west, and a harbour to the south.

use glam::{DVec2, DVec3, FloatExt, IVec2, UVec2, Vec3Swizzles};

use super::{Heightfield, Land, Look, Structure};
use crate::Chart;

const BASIN_M: DVec2 = DVec2::new(-150.0, 20.0);
/// The two moles overlap, so that no straight line leads from the open sea to the jetty.
const OUTER_MOLE_M: [[f64; 2]; 4] = [[-160.0, -52.0], [-235.0, -44.0], [-274.0, 4.0], [-278.0, 104.0]];
const INNER_MOLE_M: [[f64; 2]; 3] = [[-150.0, 96.0], [-218.0, 82.0], [-232.0, 30.0]];
const MOLE_HEIGHT_M: f64 = 2.6;
/// The least and the greatest corner of the jetty's deck.
pub(crate) const JETTY_M: [DVec3; 2] = [DVec3::new(-152.0, 1.45, 13.0), DVec3::new(-72.0, 1.6, 17.0)];
/// The same for the lighthouse, and for each house up to its eaves.
pub(crate) const LIGHTHOUSE_M: [DVec3; 2] = [DVec3::new(-279.5, 2.0, 101.0), DVec3::new(-276.5, 16.0, 104.0)];
pub(crate) const HOUSES_M: [[DVec3; 2]; 3] = [
    [DVec3::new(-66.0, 0.0, 22.0), DVec3::new(-60.0, 5.6, 32.0)],
    [DVec3::new(-67.0, 0.0, -4.0), DVec3::new(-61.0, 5.6, 4.0)],
    [DVec3::new(-72.0, 0.0, 42.0), DVec3::new(-67.0, 5.2, 49.0)],
];

impl Land {
    /// An island 400 m across, round the origin, with a beach, a harbour and a jetty. It is made by code.
    pub fn island() -> Self {
        let chart = Chart::new(DVec2::ZERO, DVec2::splat(896.0), UVec2::splat(897));
        let ground = Heightfield::new(chart, chart.positions_m().map(|it| height_m(it) as f32));
        let jetty = Structure::new(piles_m().chain([JETTY_M, LIGHTHOUSE_M]).chain(HOUSES_M).flat_map(faces));
        let jetty = Structure { look: Look::Harbour, ..jetty.expect("it has triangles").open_to_waves() };
        Self::default().with_heightfield(ground.expect("its heights are finite")).with_structure(jetty)
    }
}

/// The box round each of the jetty's piles.
pub(crate) fn piles_m() -> impl Iterator<Item = [DVec3; 2]> {
    let pair = |bay| [JETTY_M[0].z, JETTY_M[1].z].map(|z| DVec2::new(JETTY_M[0].x + 0.3 + 4.0 * f64::from(bay), z));
    (0..20)
        .flat_map(pair)
        .map(|at_m| [(at_m - 0.18).extend(height_m(at_m) - 0.5), (at_m + 0.18).extend(2.2)].map(|it| it.xzy()))
}

fn faces([least_m, greatest_m]: [DVec3; 2]) -> impl Iterator<Item = [DVec3; 3]> {
    let corner =
        move |bits: u8| least_m + (greatest_m - least_m) * DVec3::from([1, 2, 4].map(|it| f64::from(bits & it != 0)));
    let quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    quads.into_iter().flat_map(move |[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)])
}

pub(crate) fn height_m(at_m: DVec2) -> f64 {
    let (outward, radius_m) = at_m.normalize_and_length();
    let rocky = (outward.dot(DVec2::new(0.55, 0.83)) + 0.5 * noise(at_m / 90.0)).smoothstep(-0.1, 0.75);
    let from_basin_m = at_m.distance(BASIN_M) - 66.0 + 7.0 * noise(at_m / 45.0);
    let bay_m = 55.0 * (1.0 - at_m.distance(DVec2::new(0.0, -235.0)).smoothstep(0.0, 150.0));
    let from_basin_m = from_basin_m.min(at_m.distance(BASIN_M + DVec2::new(-50.0, -8.0)) - 42.0);
    let coast_m = 212.0 - radius_m - bay_m + 24.0 * noise(at_m / 130.0) + 26.0 * rocky * fractal(at_m / 50.0, 4);
    let inland_m = -9.0 * ((-coast_m / 9.0).exp() + (-from_basin_m / 9.0).exp()).ln();

    let ground_m = if inland_m > 0.0 {
        let ridges = 1.0 - fractal(at_m / 150.0 + 7.3, 6).abs() * 1.3;
        let cliffs_m = 17.0
            * rocky
            * inland_m.smoothstep(0.0, 7.0 + 25.0 * (1.0 - from_basin_m.smoothstep(0.0, 90.0)))
            * (1.0 + 0.8 * fractal(at_m / 22.0, 5));
        2.6 * (1.0 - (-inland_m / 32.0).exp()) + cliffs_m + 62.0 * inland_m.smoothstep(14.0, 165.0) * ridges
    } else {
        let out_m = -inland_m;
        let reefs_m = out_m.smoothstep(4.0, 50.0) * (0.9 + 3.0 * rocky) * fractal(at_m / 30.0, 4);
        let dredged_m = 4.5 * out_m.smoothstep(4.0, 20.0) * (1.0 - from_basin_m.smoothstep(60.0, 130.0));
        reefs_m - dredged_m - out_m * (0.045 + 0.09 * rocky) - 30.0 * (out_m / 230.0).powi(3)
    };
    let from_moles_m = from_line_m(&OUTER_MOLE_M, at_m).min(from_line_m(&INNER_MOLE_M, at_m));
    let rubble_m = (from_moles_m - 3.0).max(0.0);
    ground_m.max(MOLE_HEIGHT_M - 0.62 * rubble_m + 0.55 * rubble_m.min(1.0) * noise(at_m / 1.7)).max(-60.0)
}

fn from_line_m(corners_m: &[[f64; 2]], at_m: DVec2) -> f64 {
    let from_leg_m = |ends_m: &[[f64; 2]]| {
        let (offset_m, leg_m) = (at_m - DVec2::from(ends_m[0]), DVec2::from(ends_m[1]) - DVec2::from(ends_m[0]));
        offset_m.distance(leg_m * (offset_m.dot(leg_m) / leg_m.length_squared()).clamp(0.0, 1.0))
    };
    corners_m.windows(2).map(from_leg_m).fold(f64::INFINITY, f64::min)
}

/// From −1 to 1, for each cell of a grid.
pub(crate) fn cell_random(cell: IVec2) -> f64 {
    let bits = (cell.x as u32).wrapping_mul(0x9e37_79b1) ^ (cell.y as u32).wrapping_mul(0x85eb_ca77);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    f64::from((bits ^ (bits >> 12)).wrapping_mul(0x297a_2d39) as i32) / f64::from(i32::MAX)
}

pub(crate) fn noise(at: DVec2) -> f64 {
    let cell = (at + 4096.0).as_ivec2();
    let within = (at + 4096.0 - cell.as_dvec2()).map(|it| it.smoothstep(0.0, 1.0));
    let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| cell_random(cell + corner));
    (a + (b - a) * within.x) * (1.0 - within.y) + (c + (d - c) * within.x) * within.y
}

fn fractal(at: DVec2, octaves: usize) -> f64 {
    let layers =
        std::iter::successors(Some((at, 0.55)), |(at, weight)| Some((DVec2::new(1.6, 1.2).rotate(*at), 0.5 * weight)));
    layers.take(octaves).map(|(at, weight)| weight * noise(at)).sum()
}
