//! A builder's trials: a towing test, a speed run, the standard [manoeuvres](super::manoeuvres) and a
//! [polar](super::polar).

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::basin::{Attitude, Basin, Carriage};
use super::manoeuvres::{CrashStop, Run, TurningCircle, ZigZag};
use super::polar::{self, PolarPoint};
use crate::{Autopilot, Drive, Result, SeaSettings, ShipSettings};

/// The number of speeds in the towing test, and how far past the top speed they go.
const TOWING_SPEEDS: u32 = 16;
const TOWING_MARGIN: f64 = 1.1;
/// A ship with no engine is towed up to this Froude number, and none is towed past the second.
const UNPOWERED_FROUDE: f64 = 0.6;
const MAX_FROUDE: f64 = 8.0;
/// The time scales that each stage of a tow takes: gathering speed, settling, and measuring.
const TOWING_STAGE: f64 = 15.0;
/// The speed is read every so many time scales, until it changes by less than this fraction.
const SPEED_READING: f64 = 25.0;
const SPEED_TOLERANCE: f64 = 5e-4;
const MAX_SPEED_READINGS: u32 = 60;
/// A ship that is slower than this Froude number has no working engine.
const MIN_FROUDE: f64 = 0.01;

/// A ship under tow at one speed, in calm water and with no wind on it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ResistancePoint {
    /// Its speed.
    pub speed_m_s: f64,
    /// That speed over √(g·overall length).
    pub froude: f64,
    /// The pull that keeps it going.
    pub resistance_n: f64,
    /// The effective power, which is the resistance times the speed.
    pub power_w: f64,
    /// Its trim, which is positive with the bow up.
    pub trim_rad: f64,
    /// How much higher its centre of mass is than the light ship's at rest.
    pub rise_m: f64,
}

/// The results of a ship's trials in calm, deep water. A trial that the ship cannot complete is left out.
///
/// ```no_run
/// use deepswell::import::{BuiltInShip, ShipFile};
/// use deepswell::{SeaSettings, SeaTrials};
///
/// let trials = SeaTrials::run(&ShipFile::built_in(BuiltInShip::Speedboat).settings, &SeaSettings::calm())?;
/// println!("{:?} m/s", trials.top_speed_m_s);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "towing tank", alias = "manoeuvring")]
pub struct SeaTrials {
    /// The towing test, from the slowest speed to the fastest.
    pub resistance: Vec<ResistancePoint>,
    /// Its speed at full throttle.
    pub top_speed_m_s: Option<f64>,
    /// Its turn from that speed.
    pub turning_circle: Option<TurningCircle>,
    /// Its zig-zags of 10° and of 20°.
    pub zig_zags: Vec<ZigZag>,
    /// Its stop from that speed.
    pub crash_stop: Option<CrashStop>,
    /// Its speeds under sail.
    pub polar: Vec<PolarPoint>,
}

impl SeaTrials {
    /// Runs every trial, which takes a few seconds. `water` gives only the density and gravity.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn run(ship: &ShipSettings, water: &SeaSettings) -> Result<Self> {
        let unit_froude_m_s = (water.gravity_m_s2 * ship.hull.size_m().x).sqrt();
        let top_speed_m_s = top_speed_m_s(ship, water)?.filter(|&speed_m_s| speed_m_s > MIN_FROUDE * unit_froude_m_s);
        let mut trials = Self { top_speed_m_s, ..Self::default() };

        let fastest_froude =
            top_speed_m_s.map_or(UNPOWERED_FROUDE, |speed_m_s| TOWING_MARGIN * speed_m_s / unit_froude_m_s);
        for step in 1..=TOWING_SPEEDS {
            let froude = fastest_froude.min(MAX_FROUDE) * f64::from(step) / f64::from(TOWING_SPEEDS);
            trials.resistance.push(tow(ship, water, froude * unit_froude_m_s, froude)?);
        }

        if let Some(speed_m_s) = top_speed_m_s {
            let run = || Run::begin(ship, water, speed_m_s);
            trials.turning_circle = run()?.turning_circle()?;
            let rudders = ship.fins.iter().filter(|fin| !fin.is_plane).map(|fin| fin.greatest_angle_rad);
            let hard_over_rad =
                rudders.chain(ship.propellers.iter().map(|drive| drive.greatest_angle_rad)).fold(0.0, f64::max);
            for angle_deg in [10_f64, 20.0] {
                trials.zig_zags.extend(run()?.zig_zag(angle_deg.to_radians(), hard_over_rad)?);
            }
            trials.crash_stop = run()?.crash_stop()?;
        }
        if !ship.sails.is_empty() {
            trials.polar = polar::measure(ship, water)?;
        }
        Ok(trials)
    }
}

fn top_speed_m_s(ship: &ShipSettings, water: &SeaSettings) -> Result<Option<f64>> {
    if ship.propellers.iter().all(|propeller| propeller.drive == Drive::Tunnel) {
        return Ok(None);
    }
    let mut basin = Basin::new(ship, water, DVec2::ZERO, 0.0)?;
    basin.change_controls(|controls| controls.with_throttle(1.0))?;
    basin.ship().set_autopilot(Some(Autopilot::heading(0.0)))?;
    let mut speed_m_s = 0.0;
    for _ in 0..MAX_SPEED_READINGS {
        let reading_m_s = basin.mean(SPEED_READING, |state| DVec3::X * state.velocity_m_s.xz().length())?.x;
        let change_m_s = reading_m_s - std::mem::replace(&mut speed_m_s, reading_m_s);
        if change_m_s.abs() <= SPEED_TOLERANCE * speed_m_s {
            break;
        }
    }
    Ok(Some(speed_m_s))
}

fn tow(ship: &ShipSettings, water: &SeaSettings, speed_m_s: f64, froude: f64) -> Result<ResistancePoint> {
    /// The air goes along with the ship, up to the strongest wind that a sea can have (m/s).
    const MAX_AIR_M_S: f64 = 70.0;
    let mut basin = Basin::new(ship, water, DVec2::X * speed_m_s.min(MAX_AIR_M_S), 0.0)?;
    let (mut carriage, stage) = (Carriage::new(basin.time_scale_s), basin.ticks(TOWING_STAGE));
    let (mut resistance_n, mut trim_rad, mut height_m) = (0.0, 0.0, 0.0);
    for tick in 0..3 * stage {
        let pull_n =
            carriage.tow(&mut basin.world, basin.id, speed_m_s * (f64::from(tick) / f64::from(stage)).min(1.0))?;
        basin.world.step()?;
        if tick >= 2 * stage {
            resistance_n += pull_n / f64::from(stage);
            trim_rad += Attitude::of(&basin.state()).trim_rad / f64::from(stage);
            height_m += basin.state().position_m.y / f64::from(stage);
        }
    }
    let rise_m = height_m - ship.hull.hydrostatics().height_m;
    Ok(ResistancePoint { speed_m_s, froude, resistance_n, power_w: resistance_n * speed_m_s, trim_rad, rise_m })
}
