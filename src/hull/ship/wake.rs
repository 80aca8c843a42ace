//! Turns a ship into the patch of pressure that makes its wake.
//!
//! The patch is given the volume at which its waves carry away just the work that the hull does against its own wave
//! resistance. A hull that planes presses with its lift as well.

use glam::{DVec2, FloatExt, Vec3Swizzles};

use super::Ship;
use crate::hull::forces::ForceContext;
use crate::{BodyState, Result, WakeSource, Water};

/// A hull is this many of its patch's standard deviations long, and this many wide.
const LENGTH_IN_SIGMAS: f64 = 4.5;
const BEAM_IN_SIGMAS: f64 = 4.0;
/// A hull that planes is wet for only this share of its length.
const PLANING_LENGTH_SHARE: f64 = 0.6;
/// A slow hull's waves are far shorter than it is, and come from its bow. So the patch is no longer than this many times
/// speed²/g, and lies at the bow.
const MAX_SIGMA_OVER_HEAD: f64 = 1.2;
/// No wave is higher than one whose water moves as fast as the hull. This limits the patch's hollow, over speed²/g.
const MAX_HOLLOW_OVER_HEAD: f64 = 0.6;
/// A hull leaves nothing when it is slower than this.
const MIN_SPEED_M_S: f64 = 0.7;

/// What a ship did to the water on its last tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WakeMaking {
    /// The speed through the water along the hull.
    headway_m_s: f64,
    resistance_n: f64,
    planing: f64,
    /// This is 1 for a hull that is on the surface, and 0 for one in the air or far under it.
    presence: f64,
}

impl WakeMaking {
    pub fn new(context: &ForceContext, resistance_n: f64) -> Self {
        /// Even a planing hull has this share of its weight in buoyancy.
        const MIN_BUOYANT_SHARE: f64 = 0.03;
        let buoyant_share =
            context.wetted.pressure.force_n.dot(context.up) / (context.mass.mass_kg * context.gravity_m_s2);
        let afloat = 1.0 - (context.wetted.submergence_m / context.mesh.size_m.y).min(1.0);
        Self {
            headway_m_s: context.headway_m_s,
            resistance_n,
            planing: context.planing * context.lines.transom_fraction.min(1.0),
            presence: afloat * buoyant_share.smoothstep(0.0, MIN_BUOYANT_SHARE),
        }
    }
}

impl Ship {
    /// Leaves the ship's wake on the water, for a host with its own physics. Call it after each
    /// [`wrench`](Self::wrench), with the same state, and with an id that no other wake has.
    ///
    /// From then on the ship knows that wake for its own, and feels it only after turning back into it.
    ///
    /// # Errors
    /// If the state is NaN or out of range.
    pub fn leave_wake(&mut self, water: &mut Water, id: u64, body: &BodyState) -> Result<()> {
        body.check()?;
        self.wake_id = Some(id);
        self.wake_source(water, body).map_or(Ok(()), |source| water.record_wake(id, source))
    }

    /// The part of its drag on the last tick that went into making waves.
    pub fn wave_resistance_n(&self) -> f64 {
        self.report.wake_making.resistance_n
    }

    /// The waterline's length and the whole beam.
    pub(crate) fn wake_size_m(&self) -> DVec2 {
        DVec2::new(self.hull().lines().length_m, self.hull().size_m().z)
    }

    pub(crate) fn wake_source(&self, water: &Water, body: &BodyState) -> Option<WakeSource> {
        let WakeMaking { headway_m_s, resistance_n, planing, presence } = self.report.wake_making;
        let (speed_m_s, gravity_m_s2, size_m) = (headway_m_s.abs(), water.settings().gravity_m_s2, self.wake_size_m());
        if speed_m_s < MIN_SPEED_M_S {
            return None;
        }
        let head_m = speed_m_s * speed_m_s / gravity_m_s2;
        let whole_m = size_m.x / LENGTH_IN_SIGMAS * 1.0.lerp(PLANING_LENGTH_SHARE, planing);
        let along_m = whole_m.min(MAX_SIGMA_OVER_HEAD * head_m);
        let ahead = (body.world_from_body * glam::DVec3::X).xz() * headway_m_s.signum();
        let position_m = body.position_m.xz() + ahead * 0.5 * LENGTH_IN_SIGMAS * (whole_m - along_m);

        let mut source = WakeSource::new(position_m, body.velocity_m_s.xz(), size_m, 1.0);
        source.sigma_m = DVec2::new(along_m, along_m.min(size_m.y / BEAM_IN_SIGMAS));
        let resistance_m3 = resistance_n / (water.settings().density_kg_m3 * gravity_m_s2);
        let for_resistance_m3 = (resistance_m3 / source.wave_resistance_m3(speed_m_s, gravity_m_s2)).sqrt();
        let for_lift_m3 = planing * presence * self.hull().hydrostatics().volume_m3;
        let max_m3 = std::f64::consts::TAU * source.sigma_m.element_product() * MAX_HOLLOW_OVER_HEAD * head_m;
        source.volume_m3 = for_resistance_m3.hypot(for_lift_m3).min(max_m3);
        source.foam = presence * self.trail_whiteness(speed_m_s);
        Some(source.clamped())
    }

    /// A trail whitens with speed, and more behind a propeller that is working. It is tuned by eye.
    fn trail_whiteness(&self, speed_m_s: f64) -> f64 {
        let revolutions = self.state.actuators.revolutions.iter().map(|revolutions| revolutions.value.abs());
        let wash = 0.45 * revolutions.fold(0.0, f64::max).min(1.0) * speed_m_s.smoothstep(MIN_SPEED_M_S, 2.5);
        wash + 0.55 * speed_m_s.smoothstep(MIN_SPEED_M_S, 11.0)
    }
}
