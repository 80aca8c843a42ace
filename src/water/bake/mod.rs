//! Bakes each cascade into repeating displacement, normal and foam maps on the CPU, for another program to draw.
//!
//! Unlike the maps of `spectral/`, these hold true samples at texel centres, which suit plain bilinear filtering. Waves
//! are a function of time alone, but foam has a memory, so it is simulated in fixed steps up to the time of each frame.

mod cascade_baker;
mod drifting_foam;

use glam::Vec3;

use cascade_baker::{CascadeBaker, Frame};

use super::resolution;
use crate::Result;
use crate::error::{check, check_time, require};
use crate::sea::whitecaps::{FOAM_DECAY_S, JacobianMoments, Whitecaps, observed_cover};
use crate::sea::{Cascade, Sea};

/// The RMS error in height (m) that a map of automatic size may have under bilinear sampling.
const TOLERANCE_M: f64 = 0.007;

/// Foam is aged in steps no longer than this (s).
const MAX_FOAM_STEP_S: f64 = 0.1;

/// Foam has forgotten anything older than this (s).
const FOAM_MEMORY_S: f64 = 8.0 * FOAM_DECAY_S;

/// A time that falls short of a whole foam step by less than this share of one counts as having reached it.
const STEP_ROUNDING: f64 = 1e-6;

/// The displacement, normal and foam maps of one cascade.
///
/// Texel (i, j) is at the index j·size + i. It holds the water whose rest position is (i + ½, j + ½)/size of the way
/// along the tile's two axes. Vectors are in world axes, and the maps have no shelter in them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakedMaps {
    /// The number of texels along each side.
    pub size: usize,
    /// How far the water has moved. The displacements of all cascades add up.
    pub displacement_m: Vec<Vec3>,
    /// The unit normals of this cascade alone.
    pub normal: Vec<Vec3>,
    /// The share of the water that foam covers (x), how hard the water is breaking (y), and its Jacobian (z).
    pub foam: Vec<Vec3>,
}

impl BakedMaps {
    fn zeroed(size: usize) -> Self {
        let zeros = vec![Vec3::ZERO; size * size];
        Self { size, displacement_m: zeros.clone(), normal: zeros.clone(), foam: zeros }
    }
}

/// Bakes a sea's displacement, normal and foam maps at one time after another, with no GPU.
///
/// ```
/// use deepswell::{Bake, Sea, SeaSettings, Waves};
///
/// let mut bake = Bake::new(&Sea::new(&SeaSettings::new(Waves::regular(2.0, 8.0)))?, None)?;
/// let highest_m = bake.maps_at(0.0)?[0].displacement_m.iter().map(|texel| texel.y).fold(0.0, f32::max);
/// assert!((highest_m - 1.0).abs() < 0.05);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[doc(alias = "displacement map", alias = "flipbook")]
pub struct Bake {
    sea: Sea,
    bakers: Vec<CascadeBaker>,
    maps: Vec<BakedMaps>,
    /// The time that was last asked for.
    time_s: Option<f64>,
}

impl Bake {
    /// Prepares to bake maps with `size` texels along each side.
    ///
    /// With no size, each cascade gets the smallest from 256 up at which bilinear sampling is within 7 mm RMS.
    ///
    /// # Errors
    /// If the size is not a power of two from 128 to 1,024.
    pub fn new(sea: &Sea, size: Option<usize>) -> Result<Self> {
        if let Some(size) = size {
            check("the size of a baked map", size as f64, 128.0..=1024.0)?;
            require(size.is_power_of_two(), "the size of a baked map must be a power of two")?;
        }
        let baker_for = |cascade: &Cascade| {
            let size = size.unwrap_or_else(|| resolution::bilinear_map_size(cascade, TOLERANCE_M));
            CascadeBaker::new(cascade, sea, size)
        };
        let bakers: Vec<CascadeBaker> = sea.cascades().iter().map(baker_for).collect();
        let maps = bakers.iter().map(|baker| BakedMaps::zeroed(baker.size())).collect();
        Ok(Self { sea: sea.clone(), bakers, maps, time_s: None })
    }

    /// Bakes the maps of each of the [`Sea::cascades`] at a time.
    ///
    /// Foam has a memory, so it is simulated up to that time. This takes a second or so on the first call, and again
    /// after a jump in time.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero.
    pub fn maps_at(&mut self, time_s: f64) -> Result<&[BakedMaps]> {
        check_time(time_s)?;
        self.simulate_foam_until(time_s);
        self.time_s = Some(time_s);
        let frame = Frame::new(&self.sea, time_s);
        for (baker, maps) in self.bakers.iter_mut().zip(&mut self.maps) {
            baker.write_maps(&frame, maps);
        }
        Ok(&self.maps)
    }

    /// The maps of the time that was last asked for. They are all zero until then.
    pub fn maps(&self) -> &[BakedMaps] {
        &self.maps
    }

    /// Carries on from the last time if that was recent, and otherwise starts afresh from as far back as foam remembers.
    fn simulate_foam_until(&mut self, time_s: f64) {
        let elapsed_s = match self.time_s.map(|last_s| time_s - last_s) {
            Some(elapsed_s) if (0.0..FOAM_MEMORY_S).contains(&elapsed_s) => elapsed_s,
            _ => {
                for baker in &mut self.bakers {
                    baker.clear_foam();
                }
                FOAM_MEMORY_S
            }
        };
        // A loop is cut into whole steps, so that its foam repeats.
        let step_s = match self.sea.settings().loop_s {
            Some(loop_s) => loop_s / (loop_s / MAX_FOAM_STEP_S).ceil(),
            None => MAX_FOAM_STEP_S,
        };
        // Steps end on whole multiples of their length, so the foam does not depend on which times are asked for.
        let last_step_by = |time_s: f64| (time_s / step_s + STEP_ROUNDING).floor() as i64;
        for step in last_step_by(time_s - elapsed_s) + 1..=last_step_by(time_s) {
            self.step_foam(step as f64 * step_s, step_s);
        }
    }

    /// The sum of the cascades does not repeat, so here each cascade breaks by itself and makes its share of the foam.
    fn step_foam(&mut self, time_s: f64, step_s: f64) {
        let frame = Frame::new(&self.sea, time_s);
        let total: JacobianMoments = self.bakers.iter().map(|baker| baker.jacobian_moments(&frame)).sum();
        let total_variance = total.variance.max(f64::MIN_POSITIVE);
        let total_cover = observed_cover(self.sea.weather.climate(&frame.shares).wind_m_s);
        for baker in &mut self.bakers {
            let moments = baker.jacobian_moments(&frame);
            let whitecaps = Whitecaps::new(moments, total_cover * moments.variance / total_variance);
            baker.step_foam(&frame, whitecaps, step_s);
        }
    }
}

impl std::fmt::Debug for Bake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bake").field("time_s", &self.time_s).finish_non_exhaustive()
    }
}
