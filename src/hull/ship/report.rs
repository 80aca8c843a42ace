//! What a ship found on its last tick, for gameplay, effects and debug views. No later tick depends on it.

use glam::DVec3;

use super::wake::WakeMaking;
use super::{Ship, ShipSettings};
use crate::hull::forces::{ForceContext, Slipstream, pressure};
use crate::{BodyState, Displacement, Slam};

/// The source of a [`Force`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ForceKind {
    /// The water's pressure on the hull: buoyancy and the Froude-Krylov force of the waves.
    Pressure,
    /// The wind on the hull.
    Windage,
    /// A propeller's thrust.
    Propeller,
    /// A rudder's, a keel's or a hydroplane's lift and drag.
    Fin,
    /// A sail's lift and drag.
    Sail,
    /// The pull of the anchor's cable.
    Anchor,
    /// The weight of the water in a compartment.
    Flood,
}

/// One force on a ship, in world axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Force {
    /// Its source.
    pub kind: ForceKind,
    /// The point at which it acts.
    pub position_m: DVec3,
    /// Its size and direction.
    pub force_n: DVec3,
}

#[derive(Clone, Debug)]
pub(super) struct TickReport {
    /// The pose at which the forces were measured.
    pose: BodyState,
    forces: Vec<Force>,
    pub slams: Vec<Slam>,
    pub slipstreams: Vec<Slipstream>,
    pub wake_making: WakeMaking,
}

impl TickReport {
    /// Makes room for all that one tick can report, so that a tick never allocates.
    pub fn new(settings: &ShipSettings) -> Self {
        /// The windage and the anchor.
        const OTHER_FORCES: usize = 2;
        let fittings = settings.propellers.len() + settings.fins.len() + settings.sails.len();
        Self {
            pose: BodyState::default(),
            forces: Vec::with_capacity(fittings + OTHER_FORCES),
            slams: Vec::with_capacity(settings.hull.mesh().patches.len()),
            slipstreams: vec![Slipstream::default(); settings.propellers.len()],
            wake_making: WakeMaking::default(),
        }
    }

    pub fn begin_tick(&mut self, context: &ForceContext) {
        self.pose = context.pose;
        self.forces.clear();
    }

    /// Records a force that is given in the hull's axes.
    pub fn record(&mut self, context: &ForceContext, kind: ForceKind, position_m: DVec3, force_n: DVec3) {
        let (position_m, force_n) = (context.to_world(position_m), context.world_from_hull * force_n);
        self.forces.push(Force { kind, position_m, force_n });
    }
}

impl Ship {
    /// Returns the displaced volume and the centre of buoyancy on the last tick.
    pub fn displacement(&self) -> Displacement {
        pressure::displacement(self.hull().mesh(), &self.wetted, &self.report.pose)
    }

    /// Returns where the hull struck the water in the last tick. In a `World`, it covers all the ticks of the last
    /// `step` or `advance_to`.
    pub fn slams(&self) -> &[Slam] {
        &self.report.slams
    }

    pub(crate) fn slams_mut(&mut self) -> &mut Vec<Slam> {
        &mut self.report.slams
    }

    /// Returns the line segments (m) where the surface met the hull on the last tick, in the hull's own axes.
    pub fn waterline(&self) -> impl Iterator<Item = [DVec3; 2]> {
        pressure::waterline(self.hull().mesh(), &self.wetted)
    }

    /// Returns the main forces on it in the last tick.
    pub fn forces(&self) -> impl Iterator<Item = Force> {
        let pose = &self.report.pose;
        let pressure = Force {
            kind: ForceKind::Pressure,
            position_m: self.displacement().centre_m,
            force_n: pose.world_from_body * self.wetted.pressure.force_n,
        };
        let flood_weights = self.state.flood.wet_compartments().map(move |water| Force {
            kind: ForceKind::Flood,
            position_m: pose.to_world(water.pool.centre_m),
            force_n: DVec3::NEG_Y * water.weight_n,
        });
        self.report.forces.iter().copied().chain([pressure]).chain(flood_weights)
    }

    /// Returns each sail's angle (rad) from the centreline, as it was last trimmed. The angle is positive with the wind
    /// from starboard.
    pub fn sheets_rad(&self) -> &[f64] {
        &self.state.actuators.sheets_rad
    }

    /// Returns where its anchor lies in the world, if it is on the bottom.
    pub fn anchored_m(&self) -> Option<DVec3> {
        self.state.anchor_m
    }

    /// Returns the world points (m) at which the hull sampled the water in its last tick, one for each of its patches.
    pub fn sample_points_m(&self) -> impl Iterator<Item = DVec3> {
        self.hull().mesh().patches.iter().map(|patch| self.report.pose.to_world(patch.centre_m))
    }

    /// Returns the shortest wavelength (m) that the hull responds to. It samples
    /// [`Water::waves_longer_than`](crate::Water::waves_longer_than) this length.
    pub fn shortest_wave_m(&self) -> f64 {
        self.hull().mesh().shortest_wave_m
    }
}
