//! What a ship found on its last tick, for gameplay, effects and debug views.

use glam::DVec3;

use super::Ship;
use crate::hull::situation::Situation;
use crate::{Displacement, Slam};

/// What a [`Force`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ForceKind {
    /// The water's pressure on the hull, waves included.
    Pressure,
    /// The wind on the hull.
    Windage,
    /// A propeller's thrust.
    Propeller,
    /// A rudder's or a keel's lift and drag.
    Fin,
    /// A sail's lift and drag.
    Sail,
    /// The anchor's cable.
    Anchor,
    /// The weight of the water in a compartment.
    Flood,
}

/// One force on a ship, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Force {
    /// What it comes from.
    pub kind: ForceKind,
    /// Where it acts.
    pub position_m: DVec3,
    /// Its size and direction.
    pub force_n: DVec3,
}

impl Force {
    pub(super) fn new(kind: ForceKind, now: &Situation, position_m: DVec3, force_n: DVec3) -> Self {
        Self { kind, position_m: now.to_world(position_m), force_n: now.world_from_hull * force_n }
    }
}

impl Ship {
    /// The part of the hull that was under water.
    pub fn displacement(&self) -> Displacement {
        self.hull().skin.displacement(&self.wetting, &self.pose)
    }

    /// Where the hull struck the water in the last tick. In a `World`, it is in all the ticks of the last `step` or
    /// `advance_to`.
    pub fn slams(&self) -> &[Slam] {
        &self.wetting.slams
    }

    /// The pieces of line (m) where the surface met the hull, in the hull's own axes.
    pub fn waterline(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.hull().skin.waterline(&self.wetting)
    }

    /// The chief forces on it.
    pub fn forces(&self) -> impl Iterator<Item = Force> {
        let force_n = self.pose.world_from_body * self.wetting.pressure.force_n;
        let pressure = Force { kind: ForceKind::Pressure, position_m: self.displacement().centre_m, force_n };
        let floods = self.flooding.weights().map(|(centre_m, weight_n)| Force {
            kind: ForceKind::Flood,
            position_m: self.pose.to_world(centre_m),
            force_n: DVec3::NEG_Y * weight_n,
        });
        self.forces.iter().copied().chain([pressure]).chain(floods)
    }

    /// Each sail's angle (rad) from the centreline, as the crew trimmed it. It is positive with the wind from
    /// starboard.
    pub fn sheets_rad(&self) -> &[f64] {
        &self.sheets_rad
    }

    /// Where its anchor lies in the world, if it is on the bottom.
    pub fn anchored_m(&self) -> Option<DVec3> {
        self.anchored_m
    }

    /// The world points (m) at which the hull sampled the water in its last tick, one for each patch of its surface.
    pub fn sample_points_m(&self) -> impl Iterator<Item = DVec3> {
        self.hull().skin.centres_m().map(|centre_m| self.pose.to_world(centre_m))
    }

    /// The shortest wavelength (m) that the hull responds to. It samples
    /// [`Water::waves_longer_than`](crate::Water::waves_longer_than) this length.
    pub fn shortest_wave_m(&self) -> f64 {
        self.hull().skin.shortest_wave_m
    }
}
