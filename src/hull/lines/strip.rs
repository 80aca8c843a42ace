//! One strip of a hull: a cross-section, tabulated against how deep it is in the water.

use glam::{DMat3, DVec3, FloatExt};

use super::section::Section;
use crate::hull::hydro_mesh::HydroMesh;
use crate::hull::shape::Shape;

const LEVELS: usize = 32;
/// A part of a section gives no planing lift once it is steeper than this, as a rise over a run. That is 60°.
const MAX_LIFTING_DEADRISE: f64 = 1.7;
/// It gives all its lift while it is flatter than this, which is 35°.
const FULL_LIFTING_DEADRISE: f64 = 0.7;
/// The steepest that the bottom is taken to rise along the hull. Slender-body theory does not hold beyond it.
const MAX_SLOPE: f64 = 0.25;
/// A thin keel, narrower than this fraction of its section, is not counted in the bottom's slope.
const KEEL_BREADTH_FRACTION: f64 = 0.2;

/// A section, as far up as one level.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::hull) struct StripLevel {
    pub area_m2: f64,
    /// The first moment of that area about the level, which times ρ·g is the hydrostatic force on it.
    pub moment_m3: f64,
    /// Half the greatest breadth.
    pub half_breadth_m: f64,
    /// The part of that which is flat enough to plane on. It stops growing at a chine.
    pub lifting_half_breadth_m: f64,
    /// The tangent of that part's mean deadrise.
    pub deadrise: f64,
}

pub(in crate::hull) struct Strip {
    pub x_m: f64,
    pub centreline_z_m: f64,
    pub keel_y_m: f64,
    pub height_m: f64,
    /// How steeply the bottom rises toward the bow.
    pub slope: f64,
    /// The patches whose water it uses, to port and to starboard.
    pub patches: [usize; 2],
    levels_per_m: f64,
    levels: [StripLevel; LEVELS + 1],
}

impl Strip {
    pub(super) fn new(shape: &Shape, x_m: f64, centreline_z_m: f64, mesh: &HydroMesh) -> Self {
        let section = Section::cut(shape, DMat3::IDENTITY, x_m);
        let [keel_y_m, top_y_m] = section.heights_m().unwrap_or_default();
        let height_m = (top_y_m - keel_y_m).max(1e-9);
        let step_m = height_m / LEVELS as f64;

        let mut levels = [StripLevel::default(); LEVELS + 1];
        let mut lifting_rise_m = 0.0;
        for index in 1..=LEVELS {
            let (below, y_m) = (levels[index - 1], keel_y_m + index as f64 * step_m);
            let half_breadth_m = (0.5 * section.breadth_m(y_m - 1e-6 * step_m)).max(below.half_breadth_m);
            let widening_m = half_breadth_m - below.half_breadth_m;
            let steepness = step_m / widening_m.max(f64::MIN_POSITIVE);
            let lifting =
                1.0 - steepness.min(MAX_LIFTING_DEADRISE).smoothstep(FULL_LIFTING_DEADRISE, MAX_LIFTING_DEADRISE);
            let lifting_half_breadth_m = below.lifting_half_breadth_m + lifting * widening_m;
            lifting_rise_m += lifting * step_m;
            let area_m2 = section.area_below_m2(y_m);
            levels[index] = StripLevel {
                area_m2,
                moment_m3: below.moment_m3 + below.area_m2.midpoint(area_m2) * step_m,
                half_breadth_m,
                lifting_half_breadth_m,
                deadrise: lifting_rise_m / lifting_half_breadth_m.max(f64::MIN_POSITIVE),
            };
        }

        let nearest_patch = |side: f64| {
            let bilge = levels[LEVELS / 4];
            let point_m =
                DVec3::new(x_m, keel_y_m + 0.1 * height_m, centreline_z_m + side * 0.5 * bilge.half_breadth_m);
            mesh.nearest_patch(point_m)
        };
        let patches = [-1.0, 1.0].map(nearest_patch);
        Self { x_m, centreline_z_m, keel_y_m, height_m, slope: 0.0, patches, levels_per_m: step_m.recip(), levels }
    }

    /// Returns the section when its keel is this far under water, which may be above its top.
    #[inline]
    pub fn immersed(&self, immersion_m: f64) -> StripLevel {
        let position = (immersion_m * self.levels_per_m).clamp(0.0, LEVELS as f64);
        let index = (position as usize).min(LEVELS - 1);
        let (below, above, fraction) = (&self.levels[index], &self.levels[index + 1], position - index as f64);
        let area_m2 = below.area_m2.lerp(above.area_m2, fraction);
        StripLevel {
            area_m2,
            moment_m3: below.moment_m3.lerp(above.moment_m3, fraction)
                + area_m2 * (immersion_m - self.height_m).max(0.0),
            half_breadth_m: below.half_breadth_m.lerp(above.half_breadth_m, fraction),
            lifting_half_breadth_m: below.lifting_half_breadth_m.lerp(above.lifting_half_breadth_m, fraction),
            deadrise: above.deadrise,
        }
    }

    /// Returns the height of the bottom where it is `half_breadth_m` from the centreline, or of its widest point.
    fn buttock_y_m(&self, half_breadth_m: f64) -> f64 {
        let half_breadth_m = half_breadth_m.min(self.levels[LEVELS].half_breadth_m);
        let index = self.levels.partition_point(|level| level.half_breadth_m < half_breadth_m).clamp(1, LEVELS);
        let (below_m, above_m) = (self.levels[index - 1].half_breadth_m, self.levels[index].half_breadth_m);
        let fraction = (half_breadth_m - below_m) / (above_m - below_m).max(f64::MIN_POSITIVE);
        self.keel_y_m + (index as f64 - 1.0 + fraction) / self.levels_per_m
    }
}

/// Gives each strip the slope of a buttock line near the keel, between the strips on either side of it.
pub(super) fn find_slopes(strips: &mut [Strip], spacing_m: f64, waterline_y_m: f64) {
    for index in 0..strips.len() {
        let (aft, fore) = (index.saturating_sub(1), (index.max(1) + 1).min(strips.len() - 1));
        let strip = &strips[index];
        let immersion_m = (waterline_y_m - strip.keel_y_m).max(0.25 * strip.height_m);
        let buttock_m = KEEL_BREADTH_FRACTION * strip.immersed(immersion_m).half_breadth_m;
        let rise_m = strips[fore].buttock_y_m(buttock_m) - strips[aft].buttock_y_m(buttock_m);
        strips[index].slope = (rise_m / ((fore - aft) as f64 * spacing_m)).clamp(-MAX_SLOPE, MAX_SLOPE);
    }
}
