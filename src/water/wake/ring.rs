//! Rings: the waves from something that has fallen in.

use std::f32::consts::TAU;

use glam::{DVec2, FloatExt, Vec2, Vec3};

use super::WakeMotion;
use super::horizon::{RING_KNOTS, left_after};
use super::log::LoggedRing;
use super::ring_table::{LAST_AGE, LAST_RADIUS, look_up};
use super::track::Surroundings;
use crate::error::{check, check_position, check_time};
use crate::{Result, SeaSettings};

const MIN_SIGMA_M: f64 = 0.02;
const MAX_SIGMA_M: f64 = 200.0;
const MAX_IMPULSE_N_S: f64 = 1e13;

/// The highest value in the table. A ring's peak height is this times its scale.
const PEAK: f64 = 0.13;
/// A ring's scale is never more than this many times its σ.
const MAX_SCALE_IN_SIGMAS: f64 = 16.0;
/// What falls in widens its cavity until the scale is only this many, at which the waves no longer break.
const UNBROKEN_SCALE_IN_SIGMAS: f64 = 3.0;

/// A sudden push on the surface, from which a ring of waves spreads. It presses as a round Gaussian patch.
///
/// ```
/// use deepswell::{Ring, Sea, SeaSettings, Water, glam::DVec2};
///
/// let mut water = Water::new(&Sea::new(&SeaSettings::calm())?);
/// water.add_ring(Ring::of_entry(water.settings(), DVec2::ZERO, 0.0, 300.0, 0.6, 8.0))?;
/// water.set_time(0.3)?;
/// assert!(water.height_m(DVec2::ZERO) < -0.1);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "ripple", alias = "splash", alias = "Cauchy-Poisson")]
pub struct Ring {
    /// Its centre, as world (x, z).
    pub position_m: DVec2,
    /// The time of the push, which may be in the future.
    pub time_s: f64,
    /// The downward momentum that the water is given. More than would make a crest of twice σ counts as that much.
    pub impulse_n_s: f64,
    /// The patch's standard deviation σ, from 0.02 to 200 m. The ring spreads to 64 times this.
    pub sigma_m: f64,
}

impl Ring {
    /// Makes a ring from its impulse and its patch.
    pub fn new(position_m: DVec2, time_s: f64, impulse_n_s: f64, sigma_m: f64) -> Self {
        Self { position_m, time_s, impulse_n_s, sigma_m }
    }

    /// Makes the ring of a body with this mass and radius, which falls in at this speed.
    ///
    /// The water takes all the body's momentum. The patch is wide enough that the waves do not break, and carry at most
    /// a quarter of the body's energy.
    pub fn of_entry(
        sea: &SeaSettings,
        position_m: DVec2,
        time_s: f64,
        mass_kg: f64,
        radius_m: f64,
        speed_m_s: f64,
    ) -> Self {
        // A ring's energy is impulse² / (28.4 · density · σ³).
        let for_energy_m = (mass_kg / (3.55 * sea.density_kg_m3)).cbrt();
        Self::new(position_m, time_s, mass_kg * speed_m_s, for_energy_m.max(0.8 * radius_m)).unbroken(sea)
    }

    /// A copy that is widened, if it must be, until its waves do not break.
    pub(crate) fn unbroken(self, sea: &SeaSettings) -> Self {
        let unit_n_s = UNBROKEN_SCALE_IN_SIGMAS * sea.density_kg_m3 * sea.gravity_m_s2.sqrt();
        let impulse_n_s = self.impulse_n_s.clamp(0.0, MAX_IMPULSE_N_S);
        let sigma_m = self.sigma_m.max((impulse_n_s / unit_n_s).powf(1.0 / 3.5)).clamp(MIN_SIGMA_M, MAX_SIGMA_M);
        Self { impulse_n_s, sigma_m, ..self }
    }

    /// What the table's heights are multiplied by.
    fn scale_m(&self, density_kg_m3: f64, gravity_m_s2: f64) -> f64 {
        let scale_m = self.impulse_n_s / (density_kg_m3 * gravity_m_s2.sqrt() * self.sigma_m.powf(2.5));
        scale_m.min(MAX_SCALE_IN_SIGMAS * self.sigma_m)
    }

    /// The height of its highest wave.
    #[cfg(feature = "world")]
    pub(crate) fn peak_m(&self, sea: &SeaSettings) -> f64 {
        PEAK * self.scale_m(sea.density_kg_m3, sea.gravity_m_s2)
    }

    pub(super) fn check(&self) -> Result<()> {
        check_position("a ring's position (m)", &self.position_m.to_array())?;
        check_time(self.time_s)?;
        check("a ring's impulse (N·s)", self.impulse_n_s, 0.0..=MAX_IMPULSE_N_S)?;
        check("a ring's standard deviation (m)", self.sigma_m, MIN_SIGMA_M..=MAX_SIGMA_M)
    }
}

/// A ring, made ready for queries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedRing {
    pub logged: LoggedRing,
    drift_m_s: DVec2,
    /// The table's units of height and of time.
    pub scale_m: f32,
    pub time_unit_s: f64,
    pub knots_m: Option<[f32; RING_KNOTS]>,
}

impl PlacedRing {
    pub(super) fn new(logged: LoggedRing, surroundings: &Surroundings) -> Self {
        let ring @ Ring { position_m, time_s, sigma_m, .. } = logged.ring;
        let lookout = surroundings.lookout(position_m, time_s, f64::from(LAST_RADIUS) * sigma_m);
        Self {
            logged,
            drift_m_s: surroundings.drift_m_s(position_m, time_s),
            scale_m: ring.scale_m(surroundings.density_kg_m3, surroundings.gravity_m_s2) as f32,
            time_unit_s: (sigma_m / surroundings.gravity_m_s2).sqrt(),
            knots_m: lookout.map(|lookout| lookout.ring_knots_m()),
        }
    }

    pub(super) fn end_s(&self) -> f64 {
        self.logged.ring.time_s + f64::from(LAST_AGE) * self.time_unit_s
    }

    /// Its age in the table's units, if it has begun and has not faded.
    pub fn age(&self, time_s: f64) -> Option<f32> {
        Some(((time_s - self.logged.ring.time_s) / self.time_unit_s) as f32).filter(|age| (0.0..LAST_AGE).contains(age))
    }

    pub fn centre_m(&self, time_s: f64) -> DVec2 {
        self.logged.ring.position_m + self.drift_m_s * (time_s - self.logged.ring.time_s)
    }

    /// About how high its waves still are, by which rings are ranked.
    pub fn strength_m(&self, time_s: f64) -> f64 {
        let age = (time_s - self.logged.ring.time_s).max(0.0) / self.time_unit_s;
        PEAK * f64::from(self.scale_m) / (1.0 + 0.25 * age)
    }

    /// No part of it is ever farther than this from the still water.
    pub fn max_height_m(&self) -> f64 {
        1.5 * PEAK * f64::from(self.scale_m)
    }

    /// A rectangle round it for its whole life.
    pub(super) fn bounds_m(&self) -> [DVec2; 2] {
        let (first_m, last_m) = (self.logged.ring.position_m, self.centre_m(self.end_s()));
        let radius_m = f64::from(LAST_RADIUS) * self.logged.ring.sigma_m;
        [first_m.min(last_m) - radius_m, first_m.max(last_m) + radius_m]
    }

    /// Under the surface, it decays as the waves do whose group speed has brought them this far.
    #[inline]
    pub fn at(&self, time_s: f64, position_m: DVec2, depth_m: f32) -> WakeMotion {
        let sigma_m = self.logged.ring.sigma_m as f32;
        let (outward, distance_m) = (position_m - self.centre_m(time_s)).as_vec2().normalize_and_length();
        let radius = distance_m / sigma_m;
        let Some(age) = self.age(time_s).filter(|_| radius < LAST_RADIUS) else { return WakeMotion::default() };

        let [height, slope, rise, speed] = look_up(radius, age).into();
        let k = ((age * age + 4.0) / (4.0 * radius * radius + 4.0)).min(2.0) / sigma_m;
        let level = |size: f32| Vec3::new(outward.x, 0.0, outward.y) * size;
        let motion = WakeMotion {
            head_m: height,
            head_gradient: level(slope / sigma_m).with_y(k * height),
            velocity_m_s: level(speed).with_y(rise) / self.time_unit_s as f32,
        };
        let decay = if depth_m > 0.0 { (-k * depth_m).exp() } else { 1.0 };
        motion.scaled(self.scale_m * decay * self.visibility(outward, distance_m))
    }

    fn visibility(&self, outward: Vec2, distance_m: f32) -> f32 {
        let Some(knots_m) = self.knots_m else { return 1.0 };
        let place = (outward.to_angle() / TAU + 1.0) * RING_KNOTS as f32;
        let [before_m, after_m] = [0, 1].map(|step| knots_m[(place as usize + step) % RING_KNOTS]);
        left_after(distance_m, before_m.lerp(after_m, place.fract()))
    }
}
