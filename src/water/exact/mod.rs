//! The reference evaluator, which computes every layer directly in `f64`. It is slow, and all else is tested against it.
//!
//! It has the shape of the fast evaluator. `layer_sum.rs` adds the layers up and inverts their displacement, and
//! `spectral.rs`, `surf.rs` and `wake.rs` are the layers. A query is one point, and not a block.

mod layer_sum;
mod spectral;
mod surf;
mod wake;

use glam::{DVec2, DVec3, Vec3Swizzles};

use layer_sum::ExactLayers;

use super::background::Background;
use super::{Flow, Ray, RayHit, Wakes, WaterSample, is_in_the_world};
use crate::Result;
use crate::error::check_time;
use crate::sea::Sea;

/// The water at one time as the direct sum of every mode, with no approximation. A query takes about a millisecond.
///
/// ```
/// use deepswell::{ExactWater, Sea, SeaSettings, Waves, glam::DVec2};
///
/// let sea = Sea::new(&SeaSettings::new(Waves::regular(2.0, 8.0)).with_chop(0.0))?;
/// let trough_m = ExactWater::new(&sea, 4.0)?.height_m(DVec2::ZERO);
/// assert!((trough_m + 1.0).abs() < 1e-9);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "reference", alias = "direct sum")]
pub struct ExactWater<'a> {
    background: Background<'a>,
    layers: ExactLayers<'a>,
}

impl<'a> ExactWater<'a> {
    /// Makes the water of `sea` at `time_s`.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero.
    pub fn new(sea: &'a Sea, time_s: f64) -> Result<Self> {
        check_time(time_s)?;
        let background = Background { settings: sea.settings(), still: sea.weather.level.at(time_s) };
        Ok(Self { background, layers: ExactLayers::new(sea, time_s) })
    }

    /// Adds the wakes and rings of a [`Water`](super::Water).
    #[must_use]
    pub fn with_wakes(mut self, wakes: &Wakes) -> Self {
        self.layers.wakes.set_log(wakes);
        self
    }

    /// The height (m) of the surface at a world (x, z).
    pub fn height_m(&self, position_m: DVec2) -> f64 {
        self.sample(position_m).height_m
    }

    /// The height, normal and velocity of the surface at a world (x, z).
    pub fn sample(&self, position_m: DVec2) -> WaterSample {
        if !is_in_the_world(position_m) {
            return self.background.flat_sample();
        }
        self.layers.at(position_m).sample(&self.background)
    }

    /// The pressure, velocity and acceleration at a point.
    pub fn flow(&self, point_m: DVec3) -> Flow {
        self.layers.at(point_m.xz()).flow(&self.background, point_m)
    }

    /// Finds where a ray first crosses the surface, from above or below.
    pub fn cast_ray(&self, ray: Ray) -> Option<RayHit> {
        let height_at = |position_m| self.height_m(position_m);
        ray.march(self.background.still.level_m, self.layers.bounds(&ray), height_at, |position_m| {
            self.sample(position_m)
        })
    }
}
