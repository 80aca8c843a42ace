//! Watertight compartments, and where a volume of water settles in one at any heel and trim.
//!
//! The space in a compartment is approximated by a grid of upright columns, each cut where it leaves the hull.

use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::hull::geometry::{height_above, submerged_fraction};
use crate::{Error, Hull, Result};

/// The number of columns along each side of the grid.
const COLUMNS: u32 = 10;
/// Moves a column's ray off its middle by this fraction of its width, so as to miss the edges of a regular mesh.
const RAY_OFFSET: DVec2 = DVec2::new(1.3e-6, 0.7e-6);

/// A watertight compartment, which is the part of a box that lies inside the hull.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Compartment {
    /// A name for display, such as "forepeak" or "hold".
    pub name: String,
    /// The middle of its box.
    pub position_m: DVec3,
    /// The sides of its box.
    pub size_m: DVec3,
    /// The fraction of it that water can fill, from 0.01 to the default of 1.
    pub permeability: f64,
    /// The rate at which its pumps remove water when worked in full. The default is zero.
    pub pump_m3_s: f64,
    /// Whether it is open to the sky, so that water comes in and spills out over its rail. By default it is decked.
    #[doc(alias = "swamp")]
    pub is_open: bool,
    /// The area of the scuppers at the aft end of its floor, which let water out and none in. The default is zero.
    pub drain_m2: f64,
}

impl Compartment {
    /// Creates an empty compartment with no pumps.
    pub fn new(name: impl Into<String>, position_m: DVec3, size_m: DVec3) -> Self {
        Self { name: name.into(), position_m, size_m, permeability: 1.0, pump_m3_s: 0.0, is_open: false, drain_m2: 0.0 }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position_aboard(self.position_m)?;
        for side_m in self.size_m.to_array() {
            check("a compartment's size (m)", side_m, 1e-3..=1e4)?;
        }
        check("a compartment's permeability", self.permeability, 0.01..=1.0)?;
        check("a compartment's drain (m²)", self.drain_m2, 0.0..=1e4)?;
        check("a compartment's pump (m³/s)", self.pump_m3_s, 0.0..=1e4)
    }
}

/// A compartment that has been fitted to its hull.
#[derive(Clone, Debug)]
pub(super) struct CompartmentModel {
    /// Sister ships share it.
    pub grid: Arc<CompartmentGrid>,
    pub permeability: f64,
    pub pump_m3_s: f64,
    pub is_open: bool,
    pub drain_m2: f64,
}

impl CompartmentModel {
    /// Fits a ship's compartments to its hull. If there are none, the whole hull is one.
    pub fn all(hull: &Hull, compartments: &[Compartment]) -> Result<Vec<Self>> {
        let [min_m, max_m] = hull.loading.shape.bounds_m(DMat3::IDENTITY);
        let fit = |compartment: &Compartment| {
            let corner_m = |side: f64| (compartment.position_m + side * compartment.size_m).clamp(min_m, max_m);
            let bounds_m = [corner_m(-0.5), corner_m(0.5)];
            let grids = &hull.shared.compartment_grids;
            let shared = grids.find(|grid| grid.bounds_m == bounds_m);
            let grid = shared.unwrap_or_else(|| grids.insert(CompartmentGrid::new(hull, bounds_m)));
            let Compartment { permeability, pump_m3_s, is_open, drain_m2, .. } = *compartment;
            Self { grid, permeability, pump_m3_s, is_open, drain_m2 }
        };
        if compartments.is_empty() {
            return Ok(vec![fit(&Compartment::new("", min_m.midpoint(max_m), max_m - min_m))]);
        }
        let fit_inside = |compartment: &Compartment| {
            let model = fit(compartment);
            if model.capacity_m3() > 0.0 {
                return Ok(model);
            }
            Err(Error::Invalid(format!("the compartment {:?} lies outside the hull; move it", compartment.name)))
        };
        compartments.iter().map(fit_inside).collect()
    }

    pub fn capacity_m3(&self) -> f64 {
        self.grid.volume_m3 * self.permeability
    }
}

/// A body of water at rest in a compartment.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Pool {
    /// The height of its surface above the ship's centre of mass.
    pub level_m: f64,
    /// Its centroid, in the hull's axes.
    pub centre_m: DVec3,
}

/// The part of a box that lies inside a hull, as upright cells.
#[derive(Debug)]
pub(in crate::hull) struct CompartmentGrid {
    /// The minimum and the maximum corner of the box.
    pub(super) bounds_m: [DVec3; 2],
    /// The top of its edge, where that is the hull's own.
    pub(super) rail: Vec<RailPoint>,
    /// The lowest point of its aft end.
    pub(super) drain_m: DVec3,
    cells: Vec<Cell>,
    volume_m3: f64,
}

/// A stretch of the rail of an open compartment.
#[derive(Clone, Copy, Debug)]
pub(super) struct RailPoint {
    pub position_m: DVec3,
    pub length_m: f64,
    /// The nearest patch of the hull, whose sample of the water it uses.
    pub patch: usize,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    centre_m: DVec3,
    size_m: DVec3,
}

/// Integrals over the part of a grid that is below a level.
#[derive(Default)]
struct Filling {
    volume_m3: f64,
    free_surface_m2: f64,
    moment_m4: DVec3,
}

impl CompartmentGrid {
    fn new(hull: &Hull, bounds_m: [DVec3; 2]) -> Self {
        let [min_m, max_m] = bounds_m;
        let step_m = (max_m - min_m).xz() / f64::from(COLUMNS);
        let mut cells = Vec::new();
        for along in 0..COLUMNS {
            for across in 0..COLUMNS {
                let middle_m = min_m.xz() + step_m * (DVec2::new(along.into(), across.into()) + 0.5);
                let ray_m = middle_m + step_m * RAY_OFFSET;
                let mut crossings_m: Vec<f64> = hull.panels().filter_map(|panel| height_above(panel, ray_m)).collect();
                crossings_m.sort_by(f64::total_cmp);

                // The ray enters and leaves the hull by turns.
                let (spans_m, _) = crossings_m.as_chunks::<2>();
                for span_m in spans_m {
                    let [bottom_m, top_m] = span_m.map(|y_m| y_m.clamp(min_m.y, max_m.y));
                    if top_m > bottom_m {
                        let centre_m = DVec3::new(middle_m.x, bottom_m.midpoint(top_m), middle_m.y);
                        cells.push(Cell { centre_m, size_m: DVec3::new(step_m.x, top_m - bottom_m, step_m.y) });
                    }
                }
            }
        }
        let floors_m = cells.iter().map(|cell| cell.centre_m - DVec3::Y * 0.5 * cell.size_m.y);
        let drain_m = floors_m.min_by(|first, second| first.x.total_cmp(&second.x).then(first.y.total_cmp(&second.y)));
        let (rail, drain_m) = (find_rail(hull, &cells), drain_m.unwrap_or_default());
        Self { bounds_m, rail, drain_m, volume_m3: cells.iter().map(|cell| cell.size_m.element_product()).sum(), cells }
    }

    /// Finds where this much water lies, when `up` is the world's up direction. This is Newton's method from the level
    /// `guess_m`, which falls back on bisection. No part of the hull is farther than `reach_m` from its centre of mass.
    pub(super) fn settle(&self, volume_m3: f64, up: DVec3, guess_m: f64, reach_m: f64) -> Pool {
        const MAX_ITERATIONS: usize = 40;
        const RELATIVE_TOLERANCE: f64 = 1e-5;
        let (mut too_low_m, mut too_high_m) = (-2.0 * reach_m, 2.0 * reach_m);
        let mut pool = Pool { level_m: guess_m, centre_m: DVec3::ZERO };
        for _ in 0..MAX_ITERATIONS {
            let filling = self.fill_to(pool.level_m, up);
            pool.centre_m = filling.moment_m4 / filling.volume_m3.max(f64::MIN_POSITIVE);
            if (filling.volume_m3 - volume_m3).abs() <= RELATIVE_TOLERANCE * volume_m3 {
                break;
            }
            if filling.volume_m3 < volume_m3 {
                too_low_m = pool.level_m;
            } else {
                too_high_m = pool.level_m;
            }
            let newton_m = pool.level_m + (volume_m3 - filling.volume_m3) / filling.free_surface_m2;
            let is_in_bracket = too_low_m < newton_m && newton_m < too_high_m;
            pool.level_m = if is_in_bracket { newton_m } else { too_low_m.midpoint(too_high_m) };
        }
        pool
    }

    fn fill_to(&self, level_m: f64, up: DVec3) -> Filling {
        let mut filling = Filling::default();
        for &Cell { centre_m, size_m } in &self.cells {
            // A tilted cell fills as the upright one with the same variance of heights does.
            let (height_m, cell_m3) = ((size_m * up).length(), size_m.element_product());
            let fill = submerged_fraction(level_m - centre_m.dot(up), height_m);
            let water_centre_m = centre_m - size_m * size_m * up * (0.5 * (1.0 - fill) / height_m);
            filling.volume_m3 += cell_m3 * fill;
            filling.free_surface_m2 += if 0.0 < fill && fill < 1.0 { cell_m3 / height_m } else { 0.0 };
            filling.moment_m4 += cell_m3 * fill * water_centre_m;
        }
        filling
    }
}

/// Returns the top of each cell's side that has the sea beyond it. Two cells away the hull has ended if it is going to,
/// even where the compartment's box stops a little short of it.
fn find_rail(hull: &Hull, cells: &[Cell]) -> Vec<RailPoint> {
    let is_over_hull =
        |point_m: DVec3| hull.panels().any(|panel| height_above(panel, point_m.xz() + RAY_OFFSET).is_some());
    let mut rail = Vec::new();
    for cell in cells {
        for outward in [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z] {
            let step_m = outward * cell.size_m;
            let is_neighbour =
                |other: &Cell| (cell.centre_m + step_m - other.centre_m).xz().length() < 0.1 * step_m.length();
            if cells.iter().any(is_neighbour) || is_over_hull(cell.centre_m + 2.0 * step_m) {
                continue;
            }
            let position_m = cell.centre_m + 0.5 * (step_m + DVec3::Y * cell.size_m.y);
            let length_m = (outward.zyx() * cell.size_m).length();
            rail.push(RailPoint { position_m, length_m, patch: hull.mesh().nearest_patch(position_m) });
        }
    }
    rail
}
