//! The CPU evaluators: height, normal, velocity, pressure and rays, with no GPU.
//!
//! [`Water`] runs the sea's modes through small FFTs once a tick and then answers any number of queries cheaply.
//! [`ExactWater`] sums every mode for each query, at any time.

mod bake;
mod drifting_foam;
mod exact;
mod flow;
mod layer;
mod map;
mod profile;
mod query;
mod ray;
mod resolution;
mod spline;

use fearless_simd::Level;
use glam::{DMat2, DVec2, DVec3, DVec4};

pub use bake::{Bake, BakedMaps};
pub use exact::ExactWater;
pub use flow::Flow;
use layer::Layer;
pub use query::WaterView;
use ray::Envelope;
pub use ray::{Ray, RayHit};

use crate::Result;
use crate::error::{check, check_time};
use crate::sea::{Climate, Inversion, Lee, Sea, SeaSettings, Shares, Steepness, Weather};

/// The surface above or below one position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterSample {
    /// Above still water.
    pub height_m: f64,
    /// A unit vector, pointing out of the water.
    pub normal: DVec3,
    /// Of the water at the surface: the orbital velocity of linear theory, whatever the chop, and the current.
    pub velocity_m_s: DVec3,
}

impl Default for WaterSample {
    /// Still water.
    fn default() -> Self {
        Self { height_m: 0.0, normal: DVec3::Y, velocity_m_s: DVec3::ZERO }
    }
}

/// The sea's surface at one time, ready for fast queries.
///
/// Queries take `&self`, so many threads can ask at once. Positions are world (x, z). One that is NaN, or more than
/// a million kilometres out, finds still water.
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
pub struct Water {
    settings: SeaSettings,
    time_s: f64,
    /// From the one with the longest waves down.
    layers: Vec<Layer>,
    workspace: map::Workspace,
    inversion: Inversion,
    envelope: Envelope,
    weather: Weather,
    /// The mix of the weather's stages that the layers have, and what follows from it.
    shares: Option<Shares>,
    climate: Climate,
    lee: Lee,
    simd: Level,
}

impl Water {
    /// The surface at time zero, with heights within about 5 mm RMS of [`ExactWater`]'s, and closer in a small sea.
    pub fn new(sea: &Sea) -> Self {
        Self::at(sea, 0.0)
    }

    /// As [`new`](Self::new), at a time that is known to be valid.
    pub(crate) fn at(sea: &Sea, time_s: f64) -> Self {
        Self::build(sea, Steepness::worst(sea).usual_tolerance_m(), time_s)
    }

    /// The surface at time zero, aiming at heights within `tolerance_m` RMS of [`ExactWater`]'s. A looser tolerance
    /// drops more ripples and costs less.
    ///
    /// # Errors
    /// If the tolerance is not between 0.1 mm and 1 m.
    pub fn with_tolerance(sea: &Sea, tolerance_m: f64) -> Result<Self> {
        check("tolerance (m)", tolerance_m, 1e-4..=1.0)?;
        Ok(Self::build(sea, tolerance_m, 0.0))
    }

    fn build(sea: &Sea, tolerance_m: f64, time_s: f64) -> Self {
        // Errors add in squares. A few cascades and the inversion share the tolerance.
        let sized = sea.cascades().iter().filter_map(|it| Some((it, resolution::size_for(it, 0.6 * tolerance_m)?)));
        let mut layers: Vec<Layer> = sized.map(|(cascade, size)| Layer::new(cascade, size, sea)).collect();
        layers.sort_by(|a, b| b.longest_wave_m.total_cmp(&a.longest_wave_m));
        let mut water = Self {
            settings: sea.settings().clone(),
            time_s,
            workspace: map::Workspace::new(layers.iter().map(|layer| &layer.transform)),
            layers,
            inversion: Inversion::new(&Steepness::worst(sea), tolerance_m),
            envelope: Envelope::of(sea),
            weather: sea.weather.clone(),
            shares: None,
            climate: sea.weather.climate(&sea.shares),
            lee: Lee::default(),
            simd: Level::new(),
        };
        water.evolve();
        water
    }

    /// Moves to another time, earlier or later. It allocates nothing, and the result does not depend on the times
    /// before.
    ///
    /// # Errors
    /// If the time is NaN or more than 10¹⁰ s from zero. The water is then unchanged.
    pub fn set_time(&mut self, time_s: f64) -> Result<()> {
        check_time(time_s)?;
        if time_s != self.time_s {
            self.time_s = time_s;
            self.evolve();
        }
        Ok(())
    }

    fn evolve(&mut self) {
        let shares = self.weather.shares(self.time_s);
        if self.shares.replace(shares) != Some(shares) {
            let chop = self.weather.chop(&shares);
            self.layers.iter_mut().for_each(|layer| layer.mix(self.simd, &shares, chop));
            (self.climate, self.lee) = (self.weather.climate(&shares), self.weather.lee(&shares));
        }
        for layer in &mut self.layers {
            layer.evolve(self.simd, self.time_s, &mut self.workspace);
        }
    }

    /// The time (s) that queries are about.
    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    /// The description of this sea.
    pub fn settings(&self) -> &SeaSettings {
        &self.settings
    }

    /// The size of the FFT grid of each cascade, which the tolerance decides. Each cascade takes three complex 2D
    /// transforms in [`set_time`](Self::set_time), so these sizes say what an update costs.
    pub fn map_sizes(&self) -> impl Iterator<Item = usize> {
        self.layers.iter().map(|layer| layer.transform.size())
    }

    /// The same surface without the cascades whose waves are all shorter than `wavelength_m`, and so cheaper. A wide
    /// hull should not feel ripples.
    pub fn waves_longer_than(&self, wavelength_m: f64) -> WaterView<'_> {
        let kept = self.layers.partition_point(|layer| layer.longest_wave_m >= wavelength_m);
        WaterView { water: self, layers: &self.layers[..kept] }
    }

    /// The height (m) of the surface at a position.
    pub fn height_m(&self, position_m: DVec2) -> f64 {
        self.waves_longer_than(0.0).height_m(position_m)
    }

    /// The heights (m) at many positions: the very same values as one at a time, but faster.
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn heights_m(&self, positions_m: &[DVec2], heights_m: &mut [f64]) -> Result<()> {
        self.waves_longer_than(0.0).heights_m(positions_m, heights_m)
    }

    /// Height, normal and velocity at a position.
    pub fn sample(&self, position_m: DVec2) -> WaterSample {
        self.waves_longer_than(0.0).sample(position_m)
    }

    /// Height, normal and velocity at many positions: the very same values as one at a time, but faster.
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn samples(&self, positions_m: &[DVec2], samples: &mut [WaterSample]) -> Result<()> {
        self.waves_longer_than(0.0).samples(positions_m, samples)
    }

    /// Pressure, velocity and acceleration at a point. From the first such query on, [`set_time`](Self::set_time) keeps
    /// three more maps for each cascade that was asked, and takes up to twice as long.
    pub fn flow(&self, point_m: DVec3) -> Flow {
        self.waves_longer_than(0.0).flow(point_m)
    }

    /// The same at many points: the very same values as one at a time, but faster.
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn flows(&self, points_m: &[DVec3], flows: &mut [Flow]) -> Result<()> {
        self.waves_longer_than(0.0).flows(points_m, flows)
    }

    /// The velocity (m/s) of the air over the sea.
    pub fn air_m_s(&self) -> DVec3 {
        DVec3::new(self.climate.air_m_s.x, 0.0, self.climate.air_m_s.y)
    }

    /// Where a ray first crosses the surface, from above or below.
    pub fn cast_ray(&self, ray: Ray) -> Option<RayHit> {
        self.envelope.cast(ray, |at| self.height_m(at), |at| self.sample(at))
    }

    /// The share of the surface's motion that is left `depth_m` down, taking every wave to be of the mean length.
    pub(crate) fn motion_at_depth(&self, depth_m: f64) -> f64 {
        let variance_m2 = self.climate.variance_m2.element_sum().max(f64::MIN_POSITIVE);
        (-self.climate.wavenumber_moment_m / variance_m2 * depth_m).exp()
    }
}

impl std::fmt::Debug for Water {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Water").field("settings", &self.settings).field("time_s", &self.time_s).finish_non_exhaustive()
    }
}

/// The unit normal of a displaced surface, from the gradients of its height and its sideways shift with respect to the
/// undisplaced position.
fn surface_normal(height_gradient: DVec2, shift_gradient: DMat2) -> DVec3 {
    let along_x = DVec3::new(1.0 + shift_gradient.x_axis.x, height_gradient.x, shift_gradient.x_axis.y);
    let along_z = DVec3::new(shift_gradient.y_axis.x, height_gradient.y, 1.0 + shift_gradient.y_axis.y);
    let normal = along_z.cross(along_x);
    // Where the surface folds over itself, the outside is still up.
    normal.with_y(normal.y.max(1e-3)).normalize()
}

/// A normal, tilted by the way that the shelter changes from place to place. `open_m` is the displacement that each class
/// of wave would give in the open sea.
fn sheltered_normal(normal: DVec3, open_m: [DVec3; 4], lee: &Lee, position_m: DVec2) -> DVec3 {
    let Some(local) = lee.at(position_m) else { return normal };
    let outward_m = DVec4::from(open_m.map(|it| it.dot(normal)));
    let [x, z] = local.gradient.map(|per_m| per_m.as_dvec4().dot(outward_m));
    (normal - DVec3::new(x, 0.0, z)).normalize()
}

fn is_in_the_world(position_m: DVec2) -> bool {
    position_m.abs().cmple(DVec2::splat(crate::error::WORLD_REACH_M)).all()
}

#[test]
fn the_processor_s_baseline_instructions_give_the_same_water_as_its_best() {
    let best = Water::at(&Sea::new(&SeaSettings::default()).unwrap(), 1e6);
    let mut baseline = Water { simd: Level::baseline(), ..best.clone() };
    baseline.evolve();
    for position_m in (0..200).map(|i| DVec2::new(37.7, -1e4) * f64::from(i)) {
        let (a, b) = (best.sample(position_m), baseline.sample(position_m));
        assert!(
            (a.height_m - b.height_m).abs() < 1e-4 && a.velocity_m_s.abs_diff_eq(b.velocity_m_s, 1e-3),
            "{a:?}, {b:?}"
        );
    }
}
