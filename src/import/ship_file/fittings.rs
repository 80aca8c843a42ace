//! A ship file's fittings. Each is placed by numbers, in the model's own axes after scaling, or by a named node.

use glam::{DAffine3, DVec3, Vec3Swizzles};
use serde::Deserialize;
use toml::Spanned;

use crate::import::{HullSettings, Model};
use crate::text::located;
use crate::{Anchor, Compartment, Damping, Error, Fin, Handling, Probe, Propeller, Result, Rig, Sail};

pub(super) struct Placer<'a> {
    pub text: &'a str,
    /// Where nodes are looked for, in order.
    pub models: [Option<&'a Model>; 2],
    pub hull_from_model: DAffine3,
    pub axes: HullSettings,
}

/// Along the hull's axes, from its centre of mass.
pub(super) struct Place {
    pub position_m: DVec3,
    /// The sides of a node's box.
    pub size_m: Option<DVec3>,
}

impl Placer<'_> {
    pub fn each<T, U>(
        &self,
        tables: impl IntoIterator<Item = Spanned<T>>,
        convert: fn(T, &Self) -> Result<U>,
    ) -> Result<Vec<U>> {
        tables.into_iter().map(|table| located(self.text, table, |table| convert(table, self))).collect()
    }

    pub fn place(&self, position: Option<DVec3>, node: Option<&str>) -> Result<Place> {
        match (position, node) {
            (Some(position_m), None) => Ok(Place {
                position_m: self.hull_from_model.transform_point3(position_m / self.axes.scale),
                size_m: None,
            }),
            (None, Some(name)) => {
                let models = self.models.iter().flatten();
                let [least, greatest] = models
                    .clone()
                    .find_map(|model| model.node_box(name))
                    .ok_or_else(|| Model::no_node(models.copied(), name))?;
                Ok(Place {
                    position_m: self.hull_from_model.transform_point3(least.midpoint(greatest)),
                    size_m: Some(self.hull_from_model.transform_vector3(greatest - least).abs()),
                })
            }
            _ => Err(Error::Invalid("give either a position or a node".to_owned())),
        }
    }

    fn size_m(&self, size: Option<DVec3>, place: &Place) -> Result<DVec3> {
        let turned = |size_m| self.axes.hull_from_file().abs() * size_m;
        size.map(turned).or(place.size_m).ok_or_else(|| missing("size"))
    }
}

impl Place {
    /// A number that was given, or else one that follows from the node's box.
    fn given_or(&self, given: Option<f64>, key: &str, of_box: fn(DVec3) -> f64) -> Result<f64> {
        given.or(self.size_m.map(of_box)).ok_or_else(|| missing(key))
    }
}

fn missing(key: &str) -> Error {
    Error::Invalid(format!("it has no {key}; give one, or place it by a node"))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PropellerTable {
    position: Option<DVec3>,
    node: Option<String>,
    diameter: Option<f64>,
    power: f64,
}

impl PropellerTable {
    pub fn into_propeller(self, placer: &Placer) -> Result<Propeller> {
        let place = placer.place(self.position, self.node.as_deref())?;
        let diameter_m = place.given_or(self.diameter, "diameter", |size_m| size_m.yz().max_element())?;
        let propeller = Propeller::new(place.position_m, diameter_m, self.power);
        propeller.check().map(|()| propeller)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FinTable {
    position: Option<DVec3>,
    node: Option<String>,
    area: Option<f64>,
    span: Option<f64>,
    angle: Option<f64>,
}

impl FinTable {
    pub fn into_rudder(self, placer: &Placer) -> Result<Fin> {
        self.into_fin(placer, Fin::rudder)
    }

    pub fn into_keel(self, placer: &Placer) -> Result<Fin> {
        self.into_fin(placer, Fin::keel)
    }

    fn into_fin(self, placer: &Placer, kind: fn(DVec3, f64, f64) -> Fin) -> Result<Fin> {
        let place = placer.place(self.position, self.node.as_deref())?;
        let area_m2 = place.given_or(self.area, "area", |size_m| size_m.x * size_m.y)?;
        let mut fin = kind(place.position_m, area_m2, place.given_or(self.span, "span", |size_m| size_m.y)?);
        fin.greatest_angle_rad = self.angle.map_or(fin.greatest_angle_rad, f64::to_radians);
        fin.check().map(|()| fin)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SailTable {
    position: Option<DVec3>,
    node: Option<String>,
    area: Option<f64>,
    rig: Option<Rig>,
}

impl SailTable {
    pub fn into_sail(self, placer: &Placer) -> Result<Sail> {
        let place = placer.place(self.position, self.node.as_deref())?;
        let area_m2 = place.given_or(self.area, "area", |size_m| 0.7 * size_m.y * size_m.xz().max_element())?;
        let drawn = place.size_m.filter(|size_m| size_m.z > size_m.x).map_or(Rig::ForeAndAft, |_| Rig::Square);
        let sail = Sail::new(place.position_m, area_m2, self.rig.unwrap_or(drawn));
        sail.check().map(|()| sail)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AnchorTable {
    position: Option<DVec3>,
    node: Option<String>,
    cable: f64,
    holding: f64,
}

impl AnchorTable {
    pub fn into_anchor(self, placer: &Placer) -> Result<Anchor> {
        let anchor =
            Anchor::new(placer.place(self.position, self.node.as_deref())?.position_m, self.cable, self.holding);
        anchor.check().map(|()| anchor)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CompartmentTable {
    name: Option<String>,
    position: Option<DVec3>,
    node: Option<String>,
    size: Option<DVec3>,
    permeability: Option<f64>,
    #[serde(default)]
    pump: f64,
}

impl CompartmentTable {
    pub fn into_compartment(self, placer: &Placer) -> Result<Compartment> {
        let place = placer.place(self.position, self.node.as_deref())?;
        let mut room = Compartment::new(
            self.name.or(self.node).unwrap_or_default(),
            place.position_m,
            placer.size_m(self.size, &place)?,
        );
        (room.permeability, room.pump_m3_s) = (self.permeability.unwrap_or(room.permeability), self.pump);
        room.check().map(|()| room)
    }
}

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
        let place = placer.place(self.position, self.node.as_deref())?;
        let usual = Probe::new(
            self.name.or(self.node).unwrap_or_default(),
            place.position_m,
            placer.size_m(self.size, &place)?,
        );
        let probe = usual.tuned(self.volume, self.strength, self.damping);
        probe.check().map(|()| probe)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct DampingTable {
    surge: f64,
    sway: f64,
    heave: f64,
    roll: f64,
    pitch: f64,
    yaw: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct HandlingTable {
    wave_response: Option<f64>,
    damping: DampingTable,
    self_righting: f64,
    heel_limit: Option<f64>,
    flood_rate: Option<f64>,
    top_speed: Option<f64>,
    turn_rate: Option<f64>,
}

impl HandlingTable {
    pub fn into_handling(self) -> Result<Handling> {
        let (DampingTable { surge, sway, heave, roll, pitch, yaw }, usual) = (self.damping, Handling::default());
        let handling = Handling {
            wave_response: self.wave_response.unwrap_or(usual.wave_response),
            damping: Damping {
                surge_per_s: surge,
                sway_per_s: sway,
                heave_per_s: heave,
                roll_per_s: roll,
                pitch_per_s: pitch,
                yaw_per_s: yaw,
            },
            self_righting: self.self_righting,
            heel_limit_rad: self.heel_limit.map(f64::to_radians),
            flood_rate: self.flood_rate.unwrap_or(usual.flood_rate),
            top_speed_m_s: self.top_speed,
            turn_rate_rad_s: self.turn_rate.map(f64::to_radians),
        };
        handling.check().map(|()| handling)
    }
}
