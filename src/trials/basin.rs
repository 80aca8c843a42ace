//! One ship in calm water, and the carriage that tows it.

use glam::{DVec2, DVec3, EulerRot};

use crate::{Berth, BodyId, BodyState, Controls, Result, Sea, SeaSettings, Ship, ShipSettings, World};

/// The ticks in a ship's time scale, √(length / g), as far as the limits on the tick rate allow.
const TICKS_PER_TIME_SCALE: f64 = 48.0;

/// A towing carriage. It holds a ship's speed and heading by a level force at its centre of mass, and leaves it free to
/// heave, pitch and roll. It is a PID controller, so the pull that it settles at is the resistance.
pub(super) struct Carriage {
    frequency_rad_s: f64,
    steady_force_n: DVec3,
}

impl Carriage {
    pub fn new(time_scale_s: f64) -> Self {
        Self { frequency_rad_s: 2.0 / time_scale_s, steady_force_n: DVec3::ZERO }
    }

    /// Pulls a ship north at this speed for the next tick, and returns the pull (N).
    pub fn tow(&mut self, world: &mut World, id: BodyId, speed_m_s: f64) -> Result<f64> {
        let (state, mass) = (state_of(world, id), ship_of(world, id).hull().mass());
        let omega = self.frequency_rad_s;
        let slip_m_s = (DVec3::X * speed_m_s - state.velocity_m_s).with_y(0.0);
        self.steady_force_n += slip_m_s * mass.mass_kg * omega * omega * world.tick_s();
        let force_n = self.steady_force_n + slip_m_s * mass.mass_kg * 2.0 * omega;
        let turning = 5.0 * omega * Attitude::of(&state).heading_rad - 4.0 * state.angular_velocity_rad_s.y;
        world.push(id, state.position_m, force_n)?;
        world.twist(id, DVec3::Y * mass.inertia_kg_m2.y_axis.y * omega * turning)?;
        Ok(force_n.x)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Attitude {
    pub heel_rad: f64,
    pub trim_rad: f64,
    /// The bearing of the bow.
    pub heading_rad: f64,
}

impl Attitude {
    pub fn of(state: &BodyState) -> Self {
        let (yaw_rad, trim_rad, heel_rad) = state.world_from_body.to_euler(EulerRot::YZX);
        Self { heel_rad, trim_rad, heading_rad: -yaw_rad }
    }
}

/// A world with one ship in flat water.
pub(super) struct Basin {
    pub world: World,
    pub id: BodyId,
    pub length_m: f64,
    pub time_scale_s: f64,
}

impl Basin {
    /// `water` gives only the density and gravity.
    pub fn new(ship: &ShipSettings, water: &SeaSettings, air_m_s: DVec2, speed_m_s: f64) -> Result<Self> {
        let SeaSettings { density_kg_m3, gravity_m_s2, .. } = *water;
        let calm = SeaSettings { density_kg_m3, gravity_m_s2, ..SeaSettings::calm() }.with_air(air_m_s);
        let mut world = World::new(&Sea::new(&calm)?);
        let length_m = ship.hull.size_m().x;
        let time_scale_s = (length_m / gravity_m_s2).sqrt();
        world.set_rate((TICKS_PER_TIME_SCALE / time_scale_s).clamp(10.0, 10_000.0))?;
        let id = world.add_ship(ship, Berth::default().moving_at(speed_m_s))?;
        Ok(Self { world, id, length_m, time_scale_s })
    }

    pub fn state(&self) -> BodyState {
        state_of(&self.world, self.id)
    }

    pub fn ship(&mut self) -> &mut Ship {
        self.world.ship_mut(self.id).expect("the basin keeps its ship")
    }

    pub fn change_controls(&mut self, change: impl FnOnce(Controls) -> Controls) -> Result<()> {
        let controls = change(self.ship().controls());
        self.ship().set_controls(controls)
    }

    /// Returns the number of ticks in this many time scales.
    pub fn ticks(&self, time_scales: f64) -> u32 {
        (time_scales * self.time_scale_s / self.world.tick_s()).ceil() as u32
    }

    /// Runs for this many time scales, and returns the mean of what `measure` gives after each tick.
    pub fn mean(&mut self, time_scales: f64, measure: impl Fn(&BodyState) -> DVec3) -> Result<DVec3> {
        let (ticks, mut sum) = (self.ticks(time_scales), DVec3::ZERO);
        for _ in 0..ticks {
            self.world.step()?;
            sum += measure(&self.state());
        }
        Ok(sum / f64::from(ticks))
    }
}

fn state_of(world: &World, id: BodyId) -> BodyState {
    world.state(id).expect("the basin keeps its ship")
}

fn ship_of(world: &World, id: BodyId) -> &Ship {
    world.ship(id).expect("the basin keeps its ship")
}
