//! A sailing boat's polar: its speed at each angle to each true wind.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::basin::{Attitude, Basin};
use crate::{Autopilot, Result, SeaSettings, ShipSettings};

/// The true winds (m/s), which are about 6, 12 and 20 knots, and their angles from the track.
const WINDS_M_S: [f64; 3] = [3.0, 6.0, 10.0];
const ANGLES_DEG: [f64; 8] = [40.0, 50.0, 60.0, 75.0, 90.0, 120.0, 150.0, 175.0];
/// The fractions of its canvas that it tries. It reefs only if it heels by more than the angle below.
const CANVAS: [f64; 3] = [1.0, 0.7, 0.45];
const REEFING_HEEL_RAD: f64 = 20_f64.to_radians();
/// The heading is corrected for leeway this many times, after this many time scales each.
const CORRECTIONS: u32 = 5;
const SETTLING: f64 = 25.0;
const MAX_LEEWAY_RAD: f64 = 0.5;
/// A boat whose track is farther off than this cannot sail that course.
const MAX_TRACK_ERROR_RAD: f64 = 3_f64.to_radians();

/// How a boat sails on one course in one wind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PolarPoint {
    /// The true wind's speed.
    pub wind_m_s: f64,
    /// The angle between the boat's track and where the wind comes from.
    pub wind_angle_rad: f64,
    /// The boat's speed along that track.
    pub speed_m_s: f64,
    /// Its heel to leeward.
    pub heel_rad: f64,
    /// The angle by which its bow points to windward of its track.
    pub leeway_rad: f64,
    /// The fraction of its canvas that is fastest.
    pub canvas: f64,
}

/// Returns a point for every course that the boat can sail.
pub(super) fn measure(ship: &ShipSettings, water: &SeaSettings) -> Result<Vec<PolarPoint>> {
    let mut points = Vec::new();
    for wind_m_s in WINDS_M_S {
        for wind_angle_rad in ANGLES_DEG.map(f64::to_radians) {
            let mut best: Option<PolarPoint> = None;
            for canvas in CANVAS {
                let trial =
                    PolarPoint { wind_m_s, wind_angle_rad, speed_m_s: 0.0, heel_rad: 0.0, leeway_rad: 0.0, canvas };
                let (point, is_on_course) = sail(ship, water, trial)?;
                if is_on_course && best.is_none_or(|best| point.speed_m_s > best.speed_m_s) {
                    best = Some(point);
                }
                if point.heel_rad.abs() < REEFING_HEEL_RAD {
                    break;
                }
            }
            points.extend(best);
        }
    }
    Ok(points)
}

/// Sails north with the wind on the starboard side. Returns the point filled in, and whether the boat held its course.
fn sail(ship: &ShipSettings, water: &SeaSettings, mut point: PolarPoint) -> Result<(PolarPoint, bool)> {
    let air_m_s = -DVec2::from_angle(point.wind_angle_rad) * point.wind_m_s;
    let hull_speed_m_s = 0.4 * (water.gravity_m_s2 * ship.hull.size_m().x).sqrt();
    let mut basin = Basin::new(ship, water, air_m_s, (0.5 * point.wind_m_s).min(hull_speed_m_s))?;
    basin.change_controls(|controls| controls.with_sail(point.canvas))?;
    let (mut heading_rad, mut track_rad) = (0.0, 0.0);
    for _ in 0..CORRECTIONS {
        heading_rad = f64::clamp(heading_rad - track_rad, -MAX_LEEWAY_RAD, MAX_LEEWAY_RAD);
        basin.ship().set_autopilot(Some(Autopilot::heading(heading_rad)))?;
        basin.mean(SETTLING, |_| DVec3::ZERO)?;
        let velocity_m_s = basin.state().velocity_m_s.xz();
        (track_rad, point.speed_m_s) = (velocity_m_s.to_angle(), velocity_m_s.x);
    }
    let attitude = Attitude::of(&basin.state());
    point.heel_rad = -attitude.heel_rad;
    point.leeway_rad = attitude.heading_rad - track_rad;
    Ok((point, track_rad.abs() < MAX_TRACK_ERROR_RAD))
}
