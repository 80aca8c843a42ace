//! The CPU evaluators, which give height, normal, velocity, pressure and ray hits with no GPU.
//!
//! The water is a sum of *layers*, each of which is one kind of wave. The first is the spectral layer, which is
//! Tessendorf's FFT ocean, and the others are the surf and the wakes. [`Water`] updates its layers once a tick and then answers any number of queries cheaply.
//! [`ExactWater`] has the same layers in slow and exact form, and is the reference for everything else.
//!
//! | File | Its job |
//! |---|---|
//! | `layer` | The contract that a layer keeps. Start here |
//! | `layer_sum` | Adds the layers up, and inverts their horizontal displacement |
//! | `spectral/` | The spectral layer: FFTs once a tick, and B-spline lookups for each query |
//! | `surf/` | The surf layer: a short sum of baked wave trains for each query |
//! | `wake/` | The wake layer: a sum over each hull's logged track, and rings |
//! | `background` | The level and the currents, which the waves are added to |
//! | `view`, `surface`, `flow`, `ray` | The queries and their answers |
//! | `exact/` | The reference evaluator, in the same shape |
//! | `bake/` | The spectral layer as maps for another program |
//! | `map`, `resolution` | A repeating map, and the choice of its size |
//! | `inverse_fft`, `column_fft` | The inverse 2D FFT that fills a map, and the 1D transform inside it |
//! | `simd_math` | Complex numbers and sines, sixteen at a time |

mod background;
mod bake;
mod column_fft;
mod exact;
mod flow;
mod inverse_fft;
mod layer;
mod layer_sum;
mod map;
mod ray;
mod resolution;
mod simd_math;
mod spectral;
mod surf;
mod surface;
mod view;
pub(crate) mod wake;

use fearless_simd::Level;
use glam::{DVec2, DVec3};

use background::Background;
pub use bake::{Bake, BakedMaps};
pub use exact::ExactWater;
pub use flow::Flow;
use layer_sum::Layers;
pub use ray::{Ray, RayHit};
pub use surf::SurfSample;
pub use surface::WaterSample;
pub use view::WaterView;
pub use wake::{Ring, WakeSource, Wakes};

use crate::Result;
use crate::error::{WORLD_REACH_M, check, check_time};
use crate::sea::{Sea, SeaSettings, Steepness, StillWater, WaterLevel};

/// The water at one time, ready for fast queries of height, normal, velocity and pressure on the CPU.
///
/// Queries take `&self`, so many threads can ask at once. Positions are world (x, z). A position that is NaN, or more
/// than a million kilometres out, finds still water.
///
/// ```
/// use deepswell::{Sea, SeaSettings, Water, glam::DVec2};
///
/// let mut water = Water::new(&Sea::new(&SeaSettings::default())?);
/// water.set_time(12.5)?;
/// let sample = water.sample(DVec2::new(100.0, -40.0));
/// assert!(sample.height_m.abs() < 3.0 && sample.normal.y > 0.5);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "height query", alias = "wave sampler")]
pub struct Water {
    settings: SeaSettings,
    time_s: f64,
    level: WaterLevel,
    still: StillWater,
    layers: Layers,
    /// The SIMD instructions that this processor has.
    simd: Level,
}

impl Water {
    /// Makes the water at time zero. Its heights are within about 5 mm RMS of [`ExactWater`]'s, and closer in a small
    /// sea.
    pub fn new(sea: &Sea) -> Self {
        Self::at(sea, 0.0)
    }

    /// Makes the water at time zero, aiming at heights within `tolerance_m` RMS of [`ExactWater`]'s. A looser tolerance
    /// drops more ripples and costs less.
    ///
    /// # Errors
    /// If the tolerance is not between 0.1 mm and 1 m.
    pub fn with_tolerance(sea: &Sea, tolerance_m: f64) -> Result<Self> {
        check("tolerance (m)", tolerance_m, 1e-4..=1.0)?;
        Ok(Self::build(sea, tolerance_m, 0.0, Level::new()))
    }

    /// Makes the water with the default tolerance, at a time that is known to be valid.
    pub(crate) fn at(sea: &Sea, time_s: f64) -> Self {
        Self::build(sea, Steepness::worst(sea).default_tolerance_m(), time_s, Level::new())
    }

    fn build(sea: &Sea, tolerance_m: f64, time_s: f64, simd: Level) -> Self {
        let mut layers = Layers::new(sea, tolerance_m, simd);
        layers.advance_to(time_s);
        let level = sea.weather.level.clone();
        Self { settings: sea.settings().clone(), time_s, still: level.at(time_s), level, layers, simd }
    }

    /// Moves the water to another time, earlier or later. This allocates nothing, and the result does not depend on the
    /// times that were set before, except that wakes which have faded are forgotten. A sea with land first makes any [bake](Sea::bake_ahead) that this time needs and that
    /// has not been made.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero. The water is then unchanged.
    pub fn set_time(&mut self, time_s: f64) -> Result<()> {
        check_time(time_s)?;
        if time_s != self.time_s {
            self.time_s = time_s;
            self.still = self.level.at(time_s);
            self.layers.advance_to(time_s);
            self.layers.wakes.forget_faded();
        }
        Ok(())
    }

    /// The time (s) that queries are about.
    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    /// The height (m) of the still water, which is the mean level plus the tide.
    #[doc(alias = "tide", alias = "sea level")]
    pub fn level_m(&self) -> f64 {
        self.still.level_m
    }

    /// The velocity (m/s) of the current at a position, which is the steady one plus that of any flow map.
    pub fn current_m_s(&self, position_m: DVec2) -> DVec3 {
        self.background().current_m_s(position_m)
    }

    /// The description of this sea.
    pub fn settings(&self) -> &SeaSettings {
        &self.settings
    }

    /// Tells the water where something that makes a wake is now. Call it on every tick, with an id of your choice.
    ///
    /// The water logs a few of those calls each second, and its queries include the wake from then on.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn record_wake(&mut self, id: u64, source: WakeSource) -> Result<()> {
        self.layers.wakes.record(id, &source)
    }

    /// Adds a ring of waves.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn add_ring(&mut self, ring: Ring) -> Result<()> {
        self.layers.wakes.add_ring(ring, None)
    }

    /// The log of wakes and rings, which is all the state that the water has.
    pub fn wakes(&self) -> &Wakes {
        self.layers.wakes.log()
    }

    /// Replaces that log, to restore a saved game or to carry the wakes over to the water of a new sea.
    pub fn set_wakes(&mut self, wakes: &Wakes) {
        self.layers.wakes.set_log(wakes);
    }

    #[cfg(any(feature = "gpu", feature = "world"))]
    pub(crate) fn wake_field(&self) -> &wake::WakeField {
        &self.layers.wakes
    }

    #[cfg(feature = "world")]
    pub(crate) fn wake_field_mut(&mut self) -> &mut wake::WakeField {
        &mut self.layers.wakes
    }

    /// The size of each cascade's FFT grid, which the tolerance decides. Each cascade takes three complex 2D transforms
    /// in [`set_time`](Self::set_time), so these sizes say what an update costs.
    pub fn map_sizes(&self) -> impl Iterator<Item = usize> {
        self.layers.spectral.map_sizes()
    }

    /// A low-pass view of the water, without the cascades whose waves are all shorter than `wavelength_m`. Its queries
    /// are cheaper, and they suit a wide hull, which should not feel ripples.
    #[doc(alias = "low-pass", alias = "LOD")]
    pub fn waves_longer_than(&self, wavelength_m: f64) -> WaterView<'_> {
        WaterView::new(self, wavelength_m)
    }

    /// The height (m) of the surface at a position.
    #[doc(alias = "elevation")]
    pub fn height_m(&self, position_m: DVec2) -> f64 {
        self.all_waves().height_m(position_m)
    }

    /// Finds the heights (m) at many positions. The values are exactly those of single queries, and come faster.
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn heights_m(&self, positions_m: &[DVec2], heights_m: &mut [f64]) -> Result<()> {
        self.all_waves().heights_m(positions_m, heights_m)
    }

    /// The height, normal and velocity of the surface at a position.
    pub fn sample(&self, position_m: DVec2) -> WaterSample {
        self.all_waves().sample(position_m)
    }

    /// Finds the height, normal and velocity at many positions. The values are exactly those of single queries, and
    /// come faster.
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn samples(&self, positions_m: &[DVec2], samples: &mut [WaterSample]) -> Result<()> {
        self.all_waves().samples(positions_m, samples)
    }

    /// The pressure, velocity and acceleration at a point under the surface.
    ///
    /// From the first such query on, [`set_time`](Self::set_time) keeps three more maps for each cascade that was
    /// asked, and takes up to twice as long.
    #[doc(alias = "wave kinematics", alias = "pressure")]
    pub fn flow(&self, point_m: DVec3) -> Flow {
        self.all_waves().flow(point_m)
    }

    /// Finds the pressure, velocity and acceleration at many points. The values are exactly those of single queries,
    /// and come faster.
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn flows(&self, points_m: &[DVec3], flows: &mut [Flow]) -> Result<()> {
        self.all_waves().flows(points_m, flows)
    }

    /// The surf alone at a position. The other queries include it already, and this is for a program that draws the
    /// [baked maps](Bake) or wants to know where the breakers are.
    pub fn surf(&self, position_m: DVec2) -> SurfSample {
        self.layers.surf.sample(self.simd, position_m)
    }

    /// The velocity (m/s) of the wind that pushes on hulls and sails.
    #[doc(alias = "wind")]
    pub fn air_m_s(&self) -> DVec3 {
        let air_m_s = self.layers.spectral.climate().air_m_s;
        DVec3::new(air_m_s.x, 0.0, air_m_s.y)
    }

    /// Finds where a ray first crosses the surface, from above or below.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, ray: Ray) -> Option<RayHit> {
        let height_at = |position_m| self.height_m(position_m);
        ray.march(self.level_m(), self.layers.bounds(&ray), height_at, |position_m| self.sample(position_m))
    }

    /// The share of the surface's motion that is left `depth_m` down, if every wave is taken to be of the mean length.
    pub(crate) fn motion_at_depth(&self, depth_m: f64) -> f64 {
        (-self.layers.spectral.climate().mean_wavenumber_rad_m() * depth_m).exp()
    }

    fn background(&self) -> Background<'_> {
        Background { settings: &self.settings, still: self.still }
    }

    fn all_waves(&self) -> WaterView<'_> {
        self.waves_longer_than(0.0)
    }
}

impl std::fmt::Debug for Water {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Water").field("settings", &self.settings).field("time_s", &self.time_s).finish_non_exhaustive()
    }
}

/// Whether a position is one that has waves. A NaN is not.
fn is_in_the_world(position_m: DVec2) -> bool {
    position_m.abs().cmple(DVec2::splat(WORLD_REACH_M)).all()
}

#[test]
fn baseline_instructions_give_the_same_water_as_the_best_simd() {
    let sea = Sea::new(&SeaSettings::default()).unwrap();
    let tolerance_m = Steepness::worst(&sea).default_tolerance_m();
    let [best, baseline] = [Level::new(), Level::baseline()].map(|simd| Water::build(&sea, tolerance_m, 1e6, simd));
    for step in 0..200 {
        let position_m = DVec2::new(37.7, -1e4) * f64::from(step);
        let (expected, found) = (best.sample(position_m), baseline.sample(position_m));
        assert!((found.height_m - expected.height_m).abs() < 1e-4, "{found:?}, {expected:?}");
        assert!(found.velocity_m_s.abs_diff_eq(expected.velocity_m_s, 1e-3), "{found:?}, {expected:?}");
    }
}
