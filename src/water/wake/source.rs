//! What makes a wake: a patch of pressure that moves over the water.

use std::f64::consts::PI;

use glam::DVec2;

use crate::Result;
use crate::error::{check, check_position};

/// A hull is this many standard deviations of its patch long, and as many wide.
const SIDE_IN_SIGMAS: f64 = 4.0;
const MAX_SPEED_M_S: f64 = 320.0;
const MIN_SIGMA_M: f64 = 0.05;
const MAX_SIGMA_M: f64 = 200.0;
const MAX_VOLUME_M3: f64 = 4e6;

/// Something that is making a wake, at one moment. It presses on the water as a Gaussian patch.
///
/// A `World` makes one for each of its hulls, and a [`Ship`](crate::Ship) can [leave its own](crate::Ship::leave_wake).
/// Make one yourself for anything else, such as a whale.
///
/// ```
/// use deepswell::{Sea, SeaSettings, WakeSource, Water, glam::DVec2};
///
/// let mut water = Water::new(&Sea::new(&SeaSettings::calm())?);
/// let velocity_m_s = DVec2::new(5.0, 0.0);
/// for tick in 0..1200 {
///     water.set_time(f64::from(tick) / 60.0)?;
///     let position_m = velocity_m_s * water.time_s();
///     water.record_wake(7, WakeSource::new(position_m, velocity_m_s, DVec2::new(16.0, 6.8), 40.0))?;
/// }
/// assert!(water.height_m(DVec2::new(68.0, 0.0)).abs() > 0.05);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "wave maker", alias = "Kelvin wake")]
pub struct WakeSource {
    /// The middle of the patch, as world (x, z).
    pub position_m: DVec2,
    /// Its velocity over the ground, up to 320 m/s.
    pub velocity_m_s: DVec2,
    /// The length and the beam of the thing, each from 0.2 to 800 m. Keep them the same from tick to tick.
    pub size_m: DVec2,
    /// The volume of water whose weight the patch presses with. With zero it makes no waves.
    pub volume_m3: f64,
    /// The patch's standard deviations along its way and across it. At first they are a quarter of the size.
    pub sigma_m: DVec2,
    /// How white its trail of foam is, from 0 to 1. That is only drawn.
    pub foam: f64,
}

impl WakeSource {
    /// Makes a source of this length and beam, which leaves a little foam.
    pub fn new(position_m: DVec2, velocity_m_s: DVec2, size_m: DVec2, volume_m3: f64) -> Self {
        Self { position_m, velocity_m_s, size_m, volume_m3, sigma_m: size_m / SIDE_IN_SIGMAS, foam: 0.3 }
    }

    /// The force with which its waves hold the patch back, at a steady speed through the water, over the weight of a
    /// cubic metre of that water. This is Havelock's (1932) integral.
    #[doc(alias = "wave drag")]
    pub(crate) fn wave_resistance_m3(&self, speed_m_s: f64, gravity_m_s2: f64) -> f64 {
        const STEPS: u32 = 32;
        /// The integral stops where the wavenumber across the track is this many times 1/σ.
        const LAST_WAVENUMBER: f64 = 3.5;
        let k = gravity_m_s2 / (speed_m_s * speed_m_s);
        let DVec2 { x: along, y: across } = k * self.sigma_m;
        // The variable is the tangent of the waves' angle to the track.
        let step = (LAST_WAVENUMBER / across).sqrt() / f64::from(STEPS);
        let integrand = |tangent: f64| {
            let secant_squared = 1.0 + tangent * tangent;
            secant_squared.powf(1.5) * (-secant_squared * (along * along + (tangent * across).powi(2))).exp()
        };
        let integral: f64 = (0..STEPS).map(|index| step * integrand(step * (f64::from(index) + 0.5))).sum();
        self.volume_m3.powi(2) * k.powi(3) * integral / PI
    }

    /// A copy that is within every limit, if it has no NaN.
    pub(crate) fn clamped(self) -> Self {
        Self {
            velocity_m_s: self.velocity_m_s.clamp_length_max(0.999 * MAX_SPEED_M_S),
            size_m: self.size_m.map(|side_m| side_m.clamp(SIDE_IN_SIGMAS * MIN_SIGMA_M, SIDE_IN_SIGMAS * MAX_SIGMA_M)),
            volume_m3: self.volume_m3.clamp(0.0, MAX_VOLUME_M3),
            sigma_m: self.sigma_m.map(|sigma_m| sigma_m.clamp(MIN_SIGMA_M, MAX_SIGMA_M)),
            ..self
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_position("a wake's position (m)", &self.position_m.to_array())?;
        check("a wake's speed (m/s)", self.velocity_m_s.length(), 0.0..=MAX_SPEED_M_S)?;
        check("a wake's volume (m³)", self.volume_m3, 0.0..=MAX_VOLUME_M3)?;
        for axis in 0..2 {
            let sides_m = SIDE_IN_SIGMAS * MIN_SIGMA_M..=SIDE_IN_SIGMAS * MAX_SIGMA_M;
            check("a wake's length or beam (m)", self.size_m[axis], sides_m)?;
            check("a wake's standard deviation (m)", self.sigma_m[axis], MIN_SIGMA_M..=MAX_SIGMA_M)?;
        }
        check("a wake's foam", self.foam, 0.0..=1.0)
    }
}

/// The time between the log's entries for a hull of this beam. It must be short against the period of the shortest
/// waves that the hull makes, and against the time that the hull takes to travel a few beams.
pub(crate) fn interval_s(beam_m: f64) -> f64 {
    /// The least beam for each interval from half a second up.
    const MIN_BEAMS_M: [f64; 4] = [3.0, 6.0, 20.0, 80.0];
    const SHORTEST_S: f64 = 0.25;
    // The log keeps a beam in centimetres, and both must give the same interval.
    let beam_m = (100.0 * beam_m).round() / 100.0;
    SHORTEST_S * f64::from(1 << MIN_BEAMS_M.into_iter().filter(|&min_m| beam_m >= min_m).count())
}
