//! Measures a ship's response amplitude operator (RAO): how far it moves in a regular wave, for that wave's size.
//!
//! The measurement is in the time domain, and follows a model basin's seakeeping test:
//!
//! 1. The ship floats at rest, on a mooring that stops it drifting and is too soft to change its motions. Under
//!    way it is towed by a carriage instead, and the frequency is the one at which it meets the waves.
//! 2. A low regular wave is ramped up gently, so that it starts little drift and little free oscillation.
//! 3. Heave, pitch and roll are each correlated with the wave's phase over a whole number of periods. That gives each
//!    motion's Fourier coefficient at the wave's frequency, and is one *reading*.
//! 4. Readings are taken until two in a row agree.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, EulerRot};

use super::basin::Carriage;
use crate::error::{check, check_bearing, require};
use crate::{Berth, BodyId, BodyState, Hull, NaturalPeriods, Result, Sea, SeaSettings, ShipSettings, Waves, World};

/// The wave's slope, which is its amplitude times its wavenumber. It is low, so that the response is linear.
const WAVE_SLOPE: f64 = 0.01;
/// A ship keeps pace with waves if it meets them at less than this fraction of their own frequency.
const MIN_ENCOUNTER_RATIO: f64 = 0.03;

/// The ticks in the ship's shortest natural period, as far as the limits on the tick rate allow.
const TICKS_PER_NATURAL_PERIOD: f64 = 200.0;
const MIN_TICK_RATE_HZ: f64 = 10.0;
const MAX_TICK_RATE_HZ: f64 = 5000.0;
const MIN_TICKS_PER_WAVE: f64 = 16.0;

/// A barely stable hull has a nearly endless roll period, so none counts as longer than this many of the shortest.
const MAX_NATURAL_PERIOD_RATIO: f64 = 10.0;
/// A reading spans at least this many of the longest period, which is the wave's or a natural one.
const LONGEST_PERIODS_PER_READING: f64 = 2.0;
/// The mooring's own period, over that longest period.
const MOORING_PERIOD_RATIO: f64 = 30.0;
/// The mooring's damping, as a share of critical.
const MOORING_DAMPING_RATIO: f64 = 0.2;

/// The carriage takes this many times √(length / g) to gather speed.
const RUN_UP_TIME_SCALES: f64 = 15.0;
/// The readings during which the wave is ramped up.
const RAMP_READINGS: u32 = 2;
const MAX_READINGS: u32 = 200;
/// Two readings agree if they differ by less than this share of the response, or of 1 if the response is smaller.
const SETTLED_TOLERANCE: f64 = 2e-3;
/// A metacentric height this far below zero, as a share of the beam, still counts as neutral stability.
const NEUTRAL_STABILITY_TOLERANCE: f64 = 1e-3;

/// The regular wave in which a [`ResponseAmplitudeOperator`] is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RaoConditions {
    /// The wave's length, from 0.1 to 20,000 m.
    pub wavelength_m: f64,
    /// The direction in which the wave travels: π is a head sea, π/2 comes from starboard, and 0 is a following sea.
    pub heading_rad: f64,
    /// The ship's speed ahead, from the default of zero to 100 m/s.
    pub speed_m_s: f64,
}

impl RaoConditions {
    /// A wave of this length that travels in this direction.
    pub fn new(wavelength_m: f64, heading_rad: f64) -> Self {
        Self { wavelength_m, heading_rad, speed_m_s: 0.0 }
    }

    /// Sets the ship's speed.
    #[must_use]
    pub fn with_speed(self, speed_m_s: f64) -> Self {
        Self { speed_m_s, ..self }
    }

    fn check(&self) -> Result<()> {
        check("the wavelength (m)", self.wavelength_m, 0.1..=2e4)?;
        check("the speed (m/s)", self.speed_m_s, 0.0..=100.0)?;
        check_bearing("the waves' heading (degrees)", self.heading_rad)
    }
}

/// A ship's response amplitude operator (RAO) in one regular wave: the size of each motion over the size of the wave.
///
/// A ship that follows a long wave's surface has a heave of 1, and a pitch or a roll of 1 if it lies along or across it.
///
/// ```no_run
/// use deepswell::{Hull, RaoConditions, ResponseAmplitudeOperator, SeaSettings, ShipSettings};
///
/// let ship = ShipSettings::new(Hull::from_bytes(&std::fs::read("barge.hull")?)?);
/// let head_sea = RaoConditions::new(60.0, 180_f64.to_radians());
/// let response = ResponseAmplitudeOperator::measure(&ship, &SeaSettings::default(), head_sea)?;
/// println!("It heaves {:.2} m for each metre of the wave's amplitude", response.heave);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "rao", alias = "transfer function")]
pub struct ResponseAmplitudeOperator {
    /// The amplitude of the centre of mass's heave, over the wave's amplitude.
    pub heave: f64,
    /// The amplitude of pitch, over the wave's slope.
    pub pitch: f64,
    /// The amplitude of roll, over the wave's slope.
    pub roll: f64,
    /// Whether the motion became steady. If it did not, these are the last readings, and the ship needs more damping.
    pub is_settled: bool,
}

impl ResponseAmplitudeOperator {
    /// Runs a ship in a regular wave of slope 0.01, until two readings of its motion agree to 0.2%.
    ///
    /// `water` gives the depth, the density and gravity. Its waves, weather, wind and current are ignored.
    ///
    /// # Errors
    /// [`OutOfRange`](crate::ErrorKind::OutOfRange) if a setting is out of range, and
    /// [`Invalid`](crate::ErrorKind::Invalid) if the hull is unstable when upright or keeps pace with the waves.
    pub fn measure(ship: &ShipSettings, water: &SeaSettings, conditions: RaoConditions) -> Result<Self> {
        conditions.check()?;
        check_stability(&ship.hull)?;
        let mut basin = ModelBasin::new(ship, water, conditions)?;

        let mut previous = Reading::NONE;
        for index in 0..MAX_READINGS {
            let reading = basin.take_reading(index)?;
            if index > RAMP_READINGS && reading.agrees_with(&previous) {
                return Ok(reading.to_response(true));
            }
            previous = reading;
        }
        Ok(previous.to_response(false))
    }
}

fn check_stability(hull: &Hull) -> Result<()> {
    let upright = hull.hydrostatics();
    let least_gm_m = upright.gm_transverse_m.min(upright.gm_longitudinal_m);
    require(
        least_gm_m > -NEUTRAL_STABILITY_TOLERANCE * hull.size_m().z,
        "a hull that capsizes has no steady response; lower its centre of mass (`com` in a ship file, or --com)",
    )
}

/// Each motion's complex amplitude at the wave's frequency, as (real, imaginary) and over the size of the wave.
#[derive(Clone, Copy, Default)]
struct Reading {
    heave: DVec2,
    pitch: DVec2,
    roll: DVec2,
}

impl Reading {
    /// A reading that agrees with no other.
    const NONE: Self = Self { heave: DVec2::NAN, pitch: DVec2::NAN, roll: DVec2::NAN };

    fn agrees_with(&self, previous: &Self) -> bool {
        let agrees = |now: DVec2, before: DVec2| now.distance(before) < SETTLED_TOLERANCE * now.length().max(1.0);
        agrees(self.heave, previous.heave) && agrees(self.pitch, previous.pitch) && agrees(self.roll, previous.roll)
    }

    fn to_response(self, is_settled: bool) -> ResponseAmplitudeOperator {
        ResponseAmplitudeOperator {
            heave: self.heave.length(),
            pitch: self.pitch.length(),
            roll: self.roll.length(),
            is_settled,
        }
    }
}

/// A world with one softly moored ship in one regular wave.
struct ModelBasin {
    world: World,
    ship_id: BodyId,
    /// The ship's own [`wave_response`](crate::Handling::wave_response), which the ramp rises to.
    full_wave_response: f64,
    wavelength_m: f64,
    /// A wave period is a whole number of ticks, so that a reading has no spectral leakage.
    ticks_per_wave: u32,
    waves_per_reading: u32,
    mooring_frequency_rad_s: f64,
    speed_m_s: f64,
    carriage: Carriage,
}

impl ModelBasin {
    fn new(ship: &ShipSettings, water: &SeaSettings, conditions: RaoConditions) -> Result<Self> {
        let wavenumber_rad_m = TAU / conditions.wavelength_m;
        let wave_period_s = TAU / water.dispersion().angular_frequency(wavenumber_rad_m);
        let wave_height_m = 2.0 * WAVE_SLOPE / wavenumber_rad_m;
        let wave = Waves::regular(wave_height_m, wave_period_s).coming_from(PI - conditions.heading_rad);
        let passing_rad_s =
            TAU / wave_period_s - wavenumber_rad_m * conditions.speed_m_s * conditions.heading_rad.cos();
        require(
            passing_rad_s.abs() * wave_period_s > MIN_ENCOUNTER_RATIO * TAU,
            "the ship keeps pace with these waves, and so has no periodic response; change its speed or their length",
        )?;
        // From here on the period is the one at which the ship meets the waves.
        let wave_period_s = if conditions.speed_m_s == 0.0 { wave_period_s } else { TAU / passing_rad_s.abs() };

        let NaturalPeriods { heave_s, pitch_s, roll_s, .. } = ship.hull.natural_periods();
        let natural_periods_s = [heave_s, pitch_s, roll_s].into_iter().flatten();
        let shortest_period_s = natural_periods_s.clone().reduce(f64::min).unwrap_or(wave_period_s);
        let longest_period_s = natural_periods_s
            .map(|period_s| period_s.min(MAX_NATURAL_PERIOD_RATIO * shortest_period_s))
            .fold(wave_period_s, f64::max);
        let wanted_rate_hz = (TICKS_PER_NATURAL_PERIOD / shortest_period_s).clamp(MIN_TICK_RATE_HZ, MAX_TICK_RATE_HZ);
        let ticks_per_wave = (wave_period_s * wanted_rate_hz).ceil().max(MIN_TICKS_PER_WAVE);

        // The ship is added to calm water, so that it starts at rest and at its still waterline.
        let mut world = World::new(&Sea::new(&SeaSettings::calm())?);
        let ship_id = world.add_ship(ship, Berth::default())?;
        world.set_rate(ticks_per_wave / wave_period_s)?;
        let time_scale_s = (ship.hull.size_m().x / water.gravity_m_s2).sqrt();
        let mut carriage = Carriage::new(time_scale_s);
        if conditions.speed_m_s > 0.0 {
            let ramp = (RUN_UP_TIME_SCALES * time_scale_s / world.tick_s()) as u32;
            for tick in 0..2 * ramp {
                carriage.tow(
                    &mut world,
                    ship_id,
                    conditions.speed_m_s * (f64::from(tick) / f64::from(ramp)).min(1.0),
                )?;
                world.step()?;
            }
        }
        world.set_sea(&Sea::new(&with_only_this_wave(water, wave))?);
        Ok(Self {
            world,
            ship_id,
            full_wave_response: ship.handling.wave_response,
            wavelength_m: conditions.wavelength_m,
            ticks_per_wave: ticks_per_wave as u32,
            waves_per_reading: (LONGEST_PERIODS_PER_READING * longest_period_s / wave_period_s).ceil() as u32,
            mooring_frequency_rad_s: TAU / (MOORING_PERIOD_RATIO * longest_period_s),
            speed_m_s: conditions.speed_m_s,
            carriage,
        })
    }

    /// Runs the world for one reading. `index` is the number of readings before it.
    fn take_reading(&mut self, index: u32) -> Result<Reading> {
        let ticks = self.ticks_per_wave * self.waves_per_reading;
        let mut sums = Reading::default();
        for tick in 0..ticks {
            let readings_so_far = f64::from(index) + f64::from(tick) / f64::from(ticks);
            self.ramp_wave((readings_so_far / f64::from(RAMP_READINGS)).min(1.0))?;

            let state = self.world.state(self.ship_id).expect("the basin keeps its ship");
            let (yaw_rad, pitch_rad, roll_rad) = state.world_from_body.to_euler(EulerRot::YZX);
            let phasor = DVec2::from_angle(TAU * f64::from(tick) / f64::from(self.ticks_per_wave));
            // Heave times the wavenumber, over the wave's slope, is heave over the wave's amplitude.
            sums.heave += phasor * (state.position_m.y * TAU / self.wavelength_m);
            sums.pitch += phasor * pitch_rad;
            sums.roll += phasor * roll_rad;

            if self.speed_m_s > 0.0 {
                self.carriage.tow(&mut self.world, self.ship_id, self.speed_m_s)?;
            } else {
                self.apply_mooring(&state, yaw_rad)?;
            }
            self.world.step()?;
        }
        let normalise = |sum: DVec2| sum * 2.0 / (WAVE_SLOPE * f64::from(ticks));
        Ok(Reading { heave: normalise(sums.heave), pitch: normalise(sums.pitch), roll: normalise(sums.roll) })
    }

    /// Scales how strongly the ship feels the wave, along a raised cosine as `progress` goes from 0 to 1.
    fn ramp_wave(&mut self, progress: f64) -> Result<()> {
        let ship = self.world.ship_mut(self.ship_id).expect("the basin keeps its ship");
        let mut handling = ship.settings().handling;
        handling.wave_response = (0.5 * PI * progress).sin().powi(2) * self.full_wave_response;
        ship.set_handling(handling)
    }

    /// Pulls surge, sway and yaw back toward zero with a damped spring. Heave, pitch and roll are left free.
    fn apply_mooring(&mut self, state: &BodyState, yaw_rad: f64) -> Result<()> {
        let mass = self.world.ship(self.ship_id).expect("the basin keeps its ship").hull().mass();
        let yaw_inertia_kg_m2 = mass.inertia_kg_m2.y_axis.y;

        // A damped spring's acceleration is −ω(ωx + 2ζv).
        let omega = self.mooring_frequency_rad_s;
        let two_zeta = 2.0 * MOORING_DAMPING_RATIO;
        let force_n = -mass.mass_kg * omega * (omega * state.position_m + two_zeta * state.velocity_m_s).with_y(0.0);
        let torque_n_m = -yaw_inertia_kg_m2 * omega * (omega * yaw_rad + two_zeta * state.angular_velocity_rad_s.y);
        self.world.push(self.ship_id, state.position_m, force_n)?;
        self.world.twist(self.ship_id, DVec3::Y * torque_n_m)
    }
}

/// Settings for this water with one wave on it, and nothing else that moves.
fn with_only_this_wave(water: &SeaSettings, wave: Waves) -> SeaSettings {
    let mut settings = water.clone().with_current(DVec2::ZERO).with_air(DVec2::ZERO);
    settings.waves = wave;
    settings.swells.clear();
    settings.measured = None;
    settings.weather.clear();
    settings.loop_s = None;
    settings
}
