//! A towing tank, which is written apart from the library's own trials so that each checks the other.

use std::f64::consts::{PI, TAU};

use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::{Berth, Controls, SeaSettings, ShipSettings, Waves};

use super::ships::{Trial, angles};

/// A ship on a carriage, which holds its velocity and heading by a level force at its centre of mass.
pub struct Tank {
    pub trial: Trial,
    time_scale_s: f64,
    steady_force_n: DVec3,
    steady_torque_n_m: f64,
}

/// A steady tow.
#[derive(Debug)]
pub struct Tow {
    pub resistance_n: f64,
    pub trim_deg: f64,
    pub rise_m: f64,
}

impl Tank {
    pub fn new(ship: &ShipSettings, sea: &SeaSettings, speed_m_s: f64) -> Self {
        let time_scale_s = (ship.hull.size_m().x / 9.81).sqrt();
        let rate_hz = (70.0 / time_scale_s).max(10.0);
        let trial = Trial::new(ship, sea, rate_hz, Berth::default().moving_at(speed_m_s));
        Self { trial, time_scale_s, steady_force_n: DVec3::ZERO, steady_torque_n_m: 0.0 }
    }

    fn ticks(&self, time_scales: f64) -> usize {
        (time_scales * self.time_scale_s / self.trial.world.tick_s()) as usize
    }

    /// Runs one tick, and returns the carriage's force and its torque about +Y.
    fn carry(&mut self, velocity_m_s: DVec3) -> (DVec3, f64) {
        let (state, mass) = (self.trial.state(), self.trial.ship().hull().mass());
        let (omega, tick_s) = (2.0 / self.time_scale_s, self.trial.world.tick_s());
        let (slip_m_s, off_rad) = ((velocity_m_s - state.velocity_m_s).with_y(0.0), -angles(&state).z);
        let inertia_kg_m2 = mass.inertia_kg_m2.y_axis.y;
        self.steady_force_n += slip_m_s * mass.mass_kg * omega * omega * tick_s;
        self.steady_torque_n_m += off_rad * inertia_kg_m2 * omega.powi(3) * tick_s;
        let force_n = self.steady_force_n + slip_m_s * mass.mass_kg * 2.0 * omega;
        let turning = 5.0 * omega * off_rad - 4.0 * state.angular_velocity_rad_s.y;
        let torque_n_m = self.steady_torque_n_m + inertia_kg_m2 * omega * turning;
        self.trial.world.push(self.trial.id, state.position_m, force_n).unwrap();
        self.trial.world.twist(self.trial.id, DVec3::Y * torque_n_m).unwrap();
        self.trial.world.step().unwrap();
        (force_n, torque_n_m)
    }

    fn run_up(&mut self, speed_m_s: f64) {
        let ramp = self.ticks(15.0);
        for tick in 0..3 * ramp {
            self.carry(DVec3::X * speed_m_s * (tick as f64 / ramp as f64).min(1.0));
        }
    }

    /// Sets the throttle at which the carriage no longer pulls.
    pub fn self_propel(&mut self, speed_m_s: f64) {
        let (mut throttle, weight_n) = (0.5, 9.81 * self.trial.ship().hull().mass().mass_kg);
        for _ in 0..self.ticks(80.0) {
            self.trial.ship().set_controls(Controls::default().with_throttle(throttle)).unwrap();
            let change = (40.0 * self.carry(DVec3::X * speed_m_s).0.x / weight_n).clamp(-0.05, 0.05);
            throttle = (throttle + change * self.trial.world.tick_s() / self.time_scale_s).clamp(0.0, 1.0);
        }
    }

    /// Returns the side force at a drift angle, and the moment about the centre of mass that adds to the drift.
    pub fn drift(&mut self, speed_m_s: f64, drift_deg: f64) -> (f64, f64) {
        let (sin, cos) = drift_deg.to_radians().sin_cos();
        let readings = (0..self.ticks(60.0)).map(|_| self.carry(DVec3::new(cos, 0.0, sin) * speed_m_s));
        let (force_n, torque_n_m) = readings.collect::<Vec<_>>().pop().unwrap();
        (force_n.z, -torque_n_m)
    }
}

/// Tows a ship with no wind on it.
pub fn tow(ship: &ShipSettings, speed_m_s: f64) -> Tow {
    let mut tank = Tank::new(ship, &SeaSettings::calm().with_air(DVec2::X * speed_m_s), 0.0);
    tank.run_up(speed_m_s);
    let ticks = tank.ticks(10.0);
    let mut mean = DVec3::ZERO;
    for _ in 0..ticks {
        let (pull_n, state) = (tank.carry(DVec3::X * speed_m_s).0.x, tank.trial.state());
        mean += DVec3::new(pull_n, angles(&state).y.to_degrees(), state.position_m.y) / ticks as f64;
    }
    Tow { resistance_n: mean.x, trim_deg: mean.y, rise_m: mean.z - ship.hull.hydrostatics().height_m }
}

/// Returns the heave over the wave's amplitude, towed into a regular wave.
pub fn heave_in_head_seas(ship: &ShipSettings, speed_m_s: f64, wavelength_m: f64, height_m: f64) -> f64 {
    let wavenumber = TAU / wavelength_m;
    let omega = (9.81 * wavenumber).sqrt();
    let waves = Waves::regular(height_m, TAU / omega).coming_from(0.0);
    let mut tank = Tank::new(ship, &SeaSettings::new(waves).with_air(DVec2::X * speed_m_s), 0.0);
    tank.run_up(speed_m_s);
    let phase_step_rad = (omega + wavenumber * speed_m_s) * tank.trial.world.tick_s();
    let ticks = (12.0 * TAU / phase_step_rad) as usize;
    let (mut wave, mut heave) = (DVec2::ZERO, DVec2::ZERO);
    for tick in 0..ticks {
        tank.carry(DVec3::X * speed_m_s);
        let phasor = DVec2::from_angle(phase_step_rad * tick as f64) * (PI * tick as f64 / ticks as f64).sin().powi(2);
        let position_m = tank.trial.state().position_m;
        wave += phasor * tank.trial.world.water().height_m(position_m.xz());
        heave += phasor * position_m.y;
    }
    heave.length() / wave.length()
}
