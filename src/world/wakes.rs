//! Logs the wakes of a world's hulls, and the rings of whatever falls in.

use glam::{DVec2, Vec3Swizzles};

use super::World;
use super::body::Dynamics;
use super::characters::CharacterId;
use crate::water::wake::{LATENCY_ALLOWANCE_S, interval_s};
use crate::{BodyId, Character, Motion, Result, Ring, Slam, WakeSource, Water, WaterView};

/// A game's own wakes have ids from here on, where no body's can be.
const FIRST_OWN_ID: u64 = 1 << 63;
/// One body makes no two rings closer together than this.
const MIN_RING_INTERVAL_S: f64 = 2.0;
/// A slam lasts about this long. Its ring takes in the impulses of all that time.
const SLAM_S: f64 = 0.15;
/// A lower ring than this is left out.
const MIN_RING_HEIGHT_M: f64 = 0.03;

impl World {
    /// Sets whether its bodies make wakes and rings, as they do at first. Those that there are fade as usual.
    pub fn set_makes_wakes(&mut self, makes_wakes: bool) {
        self.state.makes_no_wakes = !makes_wakes;
    }

    /// Adds the wake of something that is not one of its bodies, as [`Water::record_wake`] does. Call it on every tick,
    /// with the same number for the same thing.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn record_wake(&mut self, number: u32, source: WakeSource) -> Result<()> {
        self.water.record_wake(FIRST_OWN_ID + u64::from(number), source)
    }

    /// Adds a ring of waves. On a server, give it a time 0.3 s ahead, so that every client has it when it begins.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn add_ring(&mut self, ring: Ring) -> Result<()> {
        self.water.add_ring(ring)
    }

    /// The water as one body feels it, which is without its own rings and its own fresh wake.
    pub fn water_felt_by(&self, id: BodyId) -> Option<WaterView<'_>> {
        Some(self.water.waves_longer_than(0.0).as_felt_by(id.0, self.state(id)?.position_m.xz()))
    }

    /// Adds the ring of something with this mass and radius that has just fallen in.
    pub(crate) fn add_entry_ring(
        &mut self,
        owner: Option<u64>,
        position_m: DVec2,
        mass_kg: f64,
        radius_m: f64,
        speed_m_s: f64,
    ) {
        let time_s = self.time_s() + LATENCY_ALLOWANCE_S;
        let ring = Ring::of_entry(self.water.settings(), position_m, time_s, mass_kg, radius_m, speed_m_s);
        if !self.state.makes_no_wakes {
            add_ring_of(&mut self.water, owner, ring);
        }
    }

    pub(super) fn add_diver_s_ring(&mut self, id: CharacterId, before: &Character, after: &Character) {
        if after.motion == Motion::Swimming && before.motion != Motion::Swimming {
            let settings = self.state.characters[&id].controller.settings();
            let (mass_kg, radius_m) = (settings.mass_kg, settings.radius_m);
            self.add_entry_ring(Some(id.0), after.world_position_m().xz(), mass_kg, radius_m, after.landing_m_s);
        }
    }

    /// Logs what each body has just done to the water. Its forces for this tick must have been found.
    pub(super) fn record_wakes(&mut self) {
        if self.state.makes_no_wakes {
            return;
        }
        let (time_s, tick_s) = (self.time_s(), self.tick_s());
        let is_due = |beam_m: f64| time_s.rem_euclid(interval_s(beam_m)) < 1.5 * tick_s;
        for (id, body) in self.state.bodies.iter().filter(|(_, body)| body.interior.is_none()) {
            let source = match &body.dynamics {
                Dynamics::Ship(ship) => {
                    add_slams(&mut self.water, id.0, &ship.slams()[body.earlier_slams..], ship.wake_size_m().y);
                    is_due(ship.wake_size_m().y).then(|| ship.wake_source(&self.water, &body.previous)).flatten()
                }
                Dynamics::Floater(floater) => {
                    let sea = self.sea.settings();
                    if let Some(ring) = floater.entry_ring(sea, &body.previous, tick_s, time_s + LATENCY_ALLOWANCE_S) {
                        add_ring_of(&mut self.water, Some(id.0), ring);
                    }
                    is_due(floater.wake_side_m()).then(|| floater.wake_source(sea, &body.previous)).flatten()
                }
                Dynamics::Kinematic(_) => None,
            };
            if let Some(source) = source {
                // It fails only at the edge of the world, where no wake is wanted.
                _ = self.water.record_wake(id.0, source);
            }
        }
    }

    /// Puts another water under the bodies, and moves the wakes to it.
    pub(super) fn swap_water(&mut self, water: &mut Water) {
        std::mem::swap(&mut self.water, water);
        std::mem::swap(self.water.wake_field_mut(), water.wake_field_mut());
        let time_s = self.water.time_s();
        self.water.wake_field_mut().advance_to(time_s);
    }

    #[cfg(feature = "netcode")]
    pub(crate) fn apply_wake_changes(&mut self, changes: &[crate::water::wake::WakeChange]) {
        self.water.wake_field_mut().apply(changes);
    }
}

fn add_ring_of(water: &mut Water, owner: Option<u64>, ring: Ring) {
    let newest = owner.and_then(|owner| water.wake_field().newest_ring_of(owner));
    let is_too_soon = newest.is_some_and(|newest| ring.time_s < newest.time_s + MIN_RING_INTERVAL_S);
    if !is_too_soon && ring.peak_m(water.settings()) >= MIN_RING_HEIGHT_M {
        // As for a wake, it fails only at the edge of the world.
        _ = water.wake_field_mut().add_ring(ring, owner);
    }
}

/// Starts a ring for one tick's slams, or adds them to one that has not yet begun.
fn add_slams(water: &mut Water, owner: u64, slams: &[Slam], beam_m: f64) {
    /// A slam's patch is at least this share of the hull's beam wide.
    const SIGMA_OVER_BEAM: f64 = 0.3;
    let impulse_n_s: f64 = slams.iter().map(|slam| slam.impulse_n_s).sum();
    if impulse_n_s <= 0.0 {
        return;
    }
    let time_s = water.time_s() + LATENCY_ALLOWANCE_S;
    match water.wake_field().newest_ring_of(owner).filter(|newest| time_s < newest.time_s + SLAM_S) {
        Some(newest) => {
            let grown = Ring { impulse_n_s: newest.impulse_n_s + impulse_n_s, ..newest }.unbroken(water.settings());
            water.wake_field_mut().replace_newest_ring_of(owner, grown);
        }
        None => {
            let moment: DVec2 = slams.iter().map(|slam| slam.position_m.xz() * slam.impulse_n_s).sum();
            let ring = Ring::new(moment / impulse_n_s, time_s, impulse_n_s, SIGMA_OVER_BEAM * beam_m)
                .unbroken(water.settings());
            add_ring_of(water, Some(owner), ring);
        }
    }
}
