//! The tables of a ship file that describe its fittings: fins, sails, an anchor, compartments and probes.
//!
//! Each table has a `position` or a `node`, which [`Placer`] turns into a place on the hull. A dimension that the table
//! leaves out is estimated from the node's bounding box, whose x is its length, y its height and z its width. Angles
//! are in degrees, and the rest is SI.

use glam::{DVec3, Vec3Swizzles};
use serde::Deserialize;

use super::placement::{Placer, fitting_name};
use crate::{Anchor, Compartment, Fin, Probe, Result, Rig, Sail};

/// The fraction of its bounding rectangle that a sail is taken to fill. A triangle fills 0.5, and a square sail 1.
const SAIL_FILL_FRACTION: f64 = 0.7;

/// A `[[rudder]]`, `[[keel]]` or `[[plane]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FinTable {
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    area: Option<f64>,
    span: Option<f64>,
    /// How far the fin turns at full helm.
    angle: Option<f64>,
    /// How fast it turns (degrees/s).
    rate: Option<f64>,
}

impl FinTable {
    pub fn into_rudder(self, placer: &Placer) -> Result<Fin> {
        self.into_fin(placer, Fin::rudder)
    }

    pub fn into_keel(self, placer: &Placer) -> Result<Fin> {
        self.into_fin(placer, Fin::keel)
    }

    pub fn into_plane(self, placer: &Placer) -> Result<Fin> {
        self.into_fin(placer, Fin::plane)
    }

    fn into_fin(self, placer: &Placer, new_fin: fn(DVec3, f64, f64) -> Fin) -> Result<Fin> {
        let placement = placer.place(self.position, self.node.as_deref())?;
        let mut fin = new_fin(placement.position_m, 0.0, 0.0);
        let [area, span]: [fn(DVec3) -> f64; 2] = if fin.is_plane {
            [|size_m| size_m.x * size_m.z, |size_m| size_m.z]
        } else {
            [|size_m| size_m.x * size_m.y, |size_m| size_m.y]
        };
        fin.area_m2 = placement.given_or_estimated("area", self.area, area)?;
        fin.span_m = placement.given_or_estimated("span", self.span, span)?;
        fin.name = fitting_name(self.name, self.node)?;
        fin.rate_rad_s = self.rate.map(f64::to_radians);
        if let Some(angle_deg) = self.angle {
            fin.greatest_angle_rad = angle_deg.to_radians();
        }
        fin.check()?;
        Ok(fin)
    }
}

/// A `[[sail]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SailTable {
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    area: Option<f64>,
    rig: Option<Rig>,
    /// How fast its boom or yard swings (degrees/s).
    rate: Option<f64>,
}

impl SailTable {
    pub fn into_sail(self, placer: &Placer) -> Result<Sail> {
        let placement = placer.place(self.position, self.node.as_deref())?;
        let estimate_area_m2 = |size_m: DVec3| SAIL_FILL_FRACTION * size_m.y * size_m.xz().max_element();
        let area_m2 = placement.given_or_estimated("area", self.area, estimate_area_m2)?;
        let lies_across_the_ship = placement.node_size_m.is_some_and(|size_m| size_m.z > size_m.x);
        let modelled_rig = if lies_across_the_ship { Rig::Square } else { Rig::ForeAndAft };
        let mut sail = Sail::new(placement.position_m, area_m2, self.rig.unwrap_or(modelled_rig));
        sail.name = fitting_name(self.name, self.node)?;
        sail.rate_rad_s = self.rate.map(f64::to_radians);
        sail.check()?;
        Ok(sail)
    }
}

/// The `[anchor]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AnchorTable {
    position: Option<DVec3>,
    node: Option<String>,
    /// The cable's length.
    cable: f64,
    /// The pull at which the anchor drags.
    holding: f64,
}

impl AnchorTable {
    pub fn into_anchor(self, placer: &Placer) -> Result<Anchor> {
        let placement = placer.place(self.position, self.node.as_deref())?;
        let anchor = Anchor::new(placement.position_m, self.cable, self.holding);
        anchor.check()?;
        Ok(anchor)
    }
}

/// A `[[compartment]]` table. With no `name`, the compartment takes its node's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CompartmentTable {
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    size: Option<DVec3>,
    /// The fraction of the compartment that water can fill.
    permeability: Option<f64>,
    /// The pump's capacity (m³/s).
    #[serde(default)]
    pump: f64,
    #[serde(default)]
    open: bool,
    /// The scuppers' area (m²).
    #[serde(default)]
    drain: f64,
}

impl CompartmentTable {
    pub fn into_compartment(self, placer: &Placer) -> Result<Compartment> {
        let placement = placer.place(self.position, self.node.as_deref())?;
        let size_m = placer.size_m(self.size, &placement)?;
        let name = self.name.or(self.node).unwrap_or_default();
        let mut compartment = Compartment::new(name, placement.position_m, size_m);
        compartment.permeability = self.permeability.unwrap_or(compartment.permeability);
        compartment.pump_m3_s = self.pump;
        compartment.is_open = self.open;
        compartment.drain_m2 = self.drain;
        compartment.check()?;
        Ok(compartment)
    }
}

/// A `[[probe]]` table, for one buoyancy probe. With no `name`, the probe takes its node's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProbeTable {
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    size: Option<DVec3>,
    volume: Option<f64>,
    strength: Option<f64>,
    damping: Option<f64>,
}

impl ProbeTable {
    pub fn into_probe(self, placer: &Placer) -> Result<Probe> {
        let placement = placer.place(self.position, self.node.as_deref())?;
        let size_m = placer.size_m(self.size, &placement)?;
        let name = self.name.or(self.node).unwrap_or_default();
        let probe = Probe::new(name, placement.position_m, size_m).tuned(self.volume, self.strength, self.damping);
        probe.check()?;
        Ok(probe)
    }
}
