//! A scene file's `[[body]]` and `[[body.probe]]` tables.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::rounded_degrees;
use crate::{Berth, BodySettings, CollisionSettings, Probe, Result, Shape};

/// The [`BodySettings`] of a simple floating body, as a file gives them. Only `size` and `mass` are required.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BodyTable {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    #[serde(default)]
    shape: Shape,
    size: DVec3,
    mass: f64,
    /// The centre of mass, from the body's middle.
    com: Option<DVec3>,
    #[serde(default)]
    position: DVec2,
    #[serde(default)]
    heading: f64,
    #[serde(default)]
    drop: f64,
    #[serde(default)]
    heel: f64,
    #[serde(default)]
    speed: f64,
    strength: Option<f64>,
    damping: Option<f64>,
    friction: Option<f64>,
    restitution: Option<f64>,
    groups: Option<u32>,
    collides_with: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    probe: Vec<ProbeTable>,
}

/// One buoyancy [`Probe`] that is placed by hand. A key that is left out has the value that [`Probe::new`] gives it.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct ProbeTable {
    name: String,
    position: DVec3,
    size: DVec3,
    volume: Option<f64>,
    strength: Option<f64>,
    damping: Option<f64>,
}

impl BodyTable {
    pub fn into_settings(self) -> Result<BodySettings> {
        let usual = CollisionSettings::default();
        let settings = BodySettings {
            name: self.name,
            shape: self.shape,
            solid: None,
            size_m: self.size,
            mass_kg: self.mass,
            centre_of_mass_m: self.com.unwrap_or_default(),
            berth: Berth {
                position_m: self.position,
                heading_rad: self.heading.to_radians(),
                drop_m: self.drop,
                heel_rad: self.heel.to_radians(),
                speed_m_s: self.speed,
            },
            probes: self.probe.into_iter().map(Probe::from).collect(),
            strength: self.strength.unwrap_or(1.0),
            damping: self.damping,
            collision: CollisionSettings {
                friction: self.friction.unwrap_or(usual.friction),
                restitution: self.restitution.unwrap_or(usual.restitution),
                groups: self.groups.unwrap_or(usual.groups),
                collides_with: self.collides_with.unwrap_or(usual.collides_with),
            },
        };
        settings.floater()?;
        Ok(settings)
    }
}

impl From<&BodySettings> for BodyTable {
    fn from(body: &BodySettings) -> Self {
        let (own, usual) = (body.collision, CollisionSettings::default());
        Self {
            name: body.name.clone(),
            shape: body.shape,
            size: body.size_m,
            mass: body.mass_kg,
            com: (body.centre_of_mass_m != DVec3::ZERO).then_some(body.centre_of_mass_m),
            position: body.berth.position_m,
            heading: rounded_degrees(body.berth.heading_rad),
            drop: body.berth.drop_m,
            heel: rounded_degrees(body.berth.heel_rad),
            speed: body.berth.speed_m_s,
            strength: Some(body.strength),
            damping: body.damping,
            friction: (own.friction != usual.friction).then_some(own.friction),
            restitution: (own.restitution != usual.restitution).then_some(own.restitution),
            groups: (own.groups != usual.groups).then_some(own.groups),
            collides_with: (own.collides_with != usual.collides_with).then_some(own.collides_with),
            probe: body.probes.iter().map(ProbeTable::from).collect(),
        }
    }
}

impl From<ProbeTable> for Probe {
    fn from(table: ProbeTable) -> Self {
        Self::new(table.name, table.position, table.size).tuned(table.volume, table.strength, table.damping)
    }
}

impl From<&Probe> for ProbeTable {
    fn from(probe: &Probe) -> Self {
        Self {
            name: probe.name.clone(),
            position: probe.position_m,
            size: probe.size_m,
            volume: Some(probe.volume_m3),
            strength: Some(probe.strength),
            damping: Some(probe.damping),
        }
    }
}
