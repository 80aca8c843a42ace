//! The room inside a hull as upright cells, and where water settles in it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::Hull;
use crate::hull::shape::{height_above, share_under};

const COLUMNS: u32 = 10;

#[derive(Clone, Copy, Debug)]
struct Cell {
    centre_m: DVec3,
    size_m: DVec3,
}

#[derive(Clone, Debug)]
pub(super) struct Cells {
    cells: Vec<Cell>,
    pub volume_m3: f64,
}

/// Water at rest in a room.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pool {
    /// Its surface's height above the centre of mass.
    pub level_m: f64,
    pub centre_m: DVec3,
}

impl Cells {
    /// The part of a box that lies inside the hull.
    pub fn within(hull: &Hull, [least_m, greatest_m]: [DVec3; 2]) -> Self {
        let step_m = (greatest_m - least_m).xz() / f64::from(COLUMNS);
        let mut cells = Vec::new();
        for (i, j) in (0..COLUMNS).flat_map(|i| (0..COLUMNS).map(move |j| (i, j))) {
            // A hair off the middle, so as to miss the edges of a regular mesh.
            let middle_m = least_m.xz() + step_m * (DVec2::new(i.into(), j.into()) + 0.5);
            let line_m = middle_m + step_m * DVec2::new(1.3e-6, 0.7e-6);
            let mut crossings_m: Vec<f64> = hull.panels().filter_map(|panel| height_above(panel, line_m)).collect();
            crossings_m.sort_by(f64::total_cmp);
            for [bottom_m, top_m] in
                crossings_m.as_chunks().0.iter().map(|it: &[f64; 2]| it.map(|y| y.clamp(least_m.y, greatest_m.y)))
            {
                let size_m = DVec3::new(step_m.x, top_m - bottom_m, step_m.y);
                let centre_m = DVec3::new(middle_m.x, bottom_m.midpoint(top_m), middle_m.y);
                cells.extend((top_m > bottom_m).then_some(Cell { centre_m, size_m }));
            }
        }
        Self { volume_m3: cells.iter().map(|cell| cell.size_m.element_product()).sum(), cells }
    }

    /// Where this much water lies when `up` is up: Newton's method from `guess_m`, kept inside a bracket.
    pub fn settle(&self, volume_m3: f64, up: DVec3, guess_m: f64, reach_m: f64) -> Pool {
        let (mut low_m, mut high_m) = (-2.0 * reach_m, 2.0 * reach_m);
        let mut pool = Pool { level_m: guess_m, centre_m: DVec3::ZERO };
        for _ in 0..40 {
            let (held_m3, surface_m2, moment_m4) = self.below(pool.level_m, up);
            pool.centre_m = moment_m4 / held_m3.max(f64::MIN_POSITIVE);
            if (held_m3 - volume_m3).abs() <= 1e-5 * volume_m3 {
                break;
            }
            *(if held_m3 < volume_m3 { &mut low_m } else { &mut high_m }) = pool.level_m;
            let newton_m = pool.level_m + (volume_m3 - held_m3) / surface_m2;
            pool.level_m = if low_m < newton_m && newton_m < high_m { newton_m } else { low_m.midpoint(high_m) };
        }
        pool
    }

    /// The volume under a level, the area of its surface, and its first moment.
    fn below(&self, level_m: f64, up: DVec3) -> (f64, f64, DVec3) {
        let (mut volume_m3, mut surface_m2, mut moment_m4) = (0.0, 0.0, DVec3::ZERO);
        for &Cell { centre_m, size_m } in &self.cells {
            // A tilted cell fills as the upright one with the same spread of heights does.
            let (height_m, whole_m3) = ((size_m * up).length(), size_m.element_product());
            let fill = share_under(level_m - centre_m.dot(up), height_m);
            volume_m3 += whole_m3 * fill;
            surface_m2 += if 0.0 < fill && fill < 1.0 { whole_m3 / height_m } else { 0.0 };
            moment_m4 += whole_m3 * fill * (centre_m - size_m * size_m * up * (0.5 * (1.0 - fill) / height_m));
        }
        (volume_m3, surface_m2, moment_m4)
    }
}
