//! A hull's lines: the hull cut into cross-sections, and the tables that the forces under way read from them.
//!
//! All of it follows from the hull's panels, in a few milliseconds, so a stored hull need not hold it.

mod michell;
mod offsets;
mod section;
mod strip;

use glam::{DMat3, DVec3};

pub(super) use michell::WaveMaking;
use offsets::Offsets;
use section::Section;
pub(super) use strip::{Strip, StripLevel};

use super::hydro_mesh::HydroMesh;
use super::prepared::LoadingCondition;
use super::shape::Shape;

/// The number of strips along the hull.
pub(super) const STRIPS: usize = 18;
/// The number of sections among which each end of the hull is looked for.
const SEARCH_SECTIONS: usize = 96;
/// The ends are those of the hull up to this fraction of the draught above the waterline, which is wet under way.
const SQUAT_OVER_DRAUGHT: f64 = 0.3;
/// A step in the sectional area is a transom, or a square bow, where the area changes by more than this many times
/// the square root of the greatest area in each unit of length.
const ABRUPT_CHANGE: f64 = 2.0;

/// What the forces under way know of a hull's form.
pub(crate) struct Lines {
    /// Evenly spaced, from the stern to the bow.
    pub(super) strips: Vec<Strip>,
    pub strip_spacing_m: f64,
    /// The length of the part that is under water at rest.
    pub length_m: f64,
    /// Its beam, which for a catamaran is that of both hulls put together.
    pub beam_m: f64,
    /// Its draught, without any thin keel.
    pub draught_m: f64,
    /// The area of its largest section.
    pub midship_area_m2: f64,
    /// The number of hulls that lie side by side.
    pub hull_count: f64,
    /// How far each of those hulls is from the centreline.
    pub hull_offset_m: f64,
    /// The volume over length·beam·draught.
    pub block_coefficient: f64,
    /// How square the stern and the bow are, from 0 for a fine or a rounded end to 1 for a box's.
    pub squareness: [f64; 2],
    /// The area of the transom that is under water at rest, over that of the largest section.
    pub transom_fraction: f64,
    pub(super) wave_making: WaveMaking,
}

impl Lines {
    pub(super) fn new(loading: &LoadingCondition, mesh: &HydroMesh) -> Self {
        let LoadingCondition { shape, upright, .. } = loading;
        let [min_m, max_m] = shape.bounds_m(DMat3::IDENTITY);
        let centreline_z_m = min_m.z.midpoint(max_m.z);
        let [stern_x_m, bow_x_m] = ends_x_m(shape, -upright.height_m + SQUAT_OVER_DRAUGHT * upright.draught_m);
        let offsets = Offsets::new(loading, stern_x_m);

        // The strips run on to the stem's head, since a wave may wet the whole bow.
        let stem_x_m = max_m.x - 0.5 * (max_m.x - min_m.x) / SEARCH_SECTIONS as f64;
        let is_square_bow = bow_x_m < stem_x_m && offsets.has_square_bow();
        let last_x_m = if is_square_bow { bow_x_m } else { stem_x_m };
        let strip_spacing_m = (last_x_m - stern_x_m) / (STRIPS - 1) as f64;
        let strip_at =
            |index: usize| Strip::new(shape, stern_x_m + index as f64 * strip_spacing_m, centreline_z_m, mesh);
        let mut strips: Vec<Strip> = (0..STRIPS).map(strip_at).collect();
        strip::find_slopes(&mut strips, strip_spacing_m, -upright.height_m);

        let (length_m, beam_m, draught_m) = (offsets.length_m(), offsets.beam_m(), offsets.body_draught_m());
        let midship_area_m2 = offsets.midship_area_m2();
        let squareness = [0, 1].map(|end| {
            let wet_m2 = mesh.patches.iter().map(|patch| patch.bluff_area_m2[end] * patch.resting_wetness);
            (wet_m2.sum::<f64>() / midship_area_m2).min(1.0).powi(2)
        });
        Self {
            strips,
            strip_spacing_m,
            length_m,
            beam_m,
            draught_m,
            midship_area_m2,
            hull_count: offsets.hull_count,
            hull_offset_m: offsets.hull_offset_m,
            block_coefficient: (upright.volume_m3 / (length_m * beam_m * draught_m)).min(1.0),
            squareness,
            transom_fraction: offsets.area_m2(0) / midship_area_m2,
            wave_making: WaveMaking::new(&offsets, upright.volume_m3),
        }
    }

    /// Returns the lowest point of the aftmost strip.
    #[cfg(feature = "import")]
    pub fn stern_keel_m(&self) -> DVec3 {
        DVec3::new(self.strips[0].x_m, self.strips[0].keel_y_m, self.strips[0].centreline_z_m)
    }

    /// Returns the wake fraction at a point: the part of the ship's speed that the hull's boundary layer takes from the
    /// flow there. This is Taylor's rule for a single screw, which fades away from the space behind the stern.
    pub fn wake_fraction(&self, point_m: DVec3, waterline_y_m: f64) -> f64 {
        let behind_stern = 0.5 * self.block_coefficient - 0.05;
        let aft = 1.0 - (point_m.x - self.strips[0].x_m) / self.length_m;
        let depth = (waterline_y_m - point_m.y) / self.draught_m;
        let outboard = 2.0 * self.hull_count * (point_m.z.abs() - self.hull_offset_m).abs() / self.beam_m;
        let fade = |value: f64, full: f64, gone: f64| ((value - gone) / (full - gone)).clamp(0.0, 1.0);
        behind_stern.max(0.0) * fade(aft, 0.9, 0.6) * fade(depth, 0.8, 1.6) * fade(outboard, 0.2, 1.2)
    }
}

/// Returns the x of the last sections at the stern and at the bow, for the hull below `level_y_m`. Each is just inside
/// a transom or a square bow, or else is the last that has any area.
fn ends_x_m(shape: &Shape, level_y_m: f64) -> [f64; 2] {
    let [min_m, max_m] = shape.bounds_m(DMat3::IDENTITY);
    let step_m = (max_m.x - min_m.x) / SEARCH_SECTIONS as f64;
    let x_m = |index: usize| min_m.x + (index as f64 + 0.5) * step_m;
    let area_m2 = |index: usize| Section::cut(shape, DMat3::IDENTITY, x_m(index)).area_below_m2(level_y_m);
    let areas_m2: Vec<f64> = (0..SEARCH_SECTIONS).map(area_m2).collect();
    let abrupt_m2 = ABRUPT_CHANGE * areas_m2.iter().copied().fold(0.0, f64::max).sqrt() * step_m;

    let end = |inward: Vec<usize>| {
        let outermost = inward.iter().position(|&index| areas_m2[index] > 0.0).unwrap_or(0);
        let mut pairs = inward[outermost..].windows(2).take(SEARCH_SECTIONS / 8);
        let last_step = pairs.rfind(|pair| areas_m2[pair[1]] - areas_m2[pair[0]] > abrupt_m2);
        last_step.map_or(inward[outermost], |pair| pair[1])
    };
    let stern = end((0..SEARCH_SECTIONS).collect());
    let bow = end((0..SEARCH_SECTIONS).rev().collect());
    if stern < bow { [x_m(stern), x_m(bow)] } else { [x_m(0), x_m(SEARCH_SECTIONS - 1)] }
}
