//! Sizes and places the fittings of a first ship file, so that any hull can be driven and steered at once.
//!
//! The proportions are rules of thumb, and the user is expected to edit the result. Each fitting is given as the keys
//! of its TOML table, in the model's own axes.

use glam::{DMat3, DVec3};
use toml::Value;

use super::writer::Keys;
use crate::Hull;
use crate::hull::box_around;
use crate::import::HullSettings;

/// The propeller and the rudder are sized by the draught, which is first held between these fractions of the length so
/// that a raft or a very deep hull gets sensible ones.
const MIN_DRAUGHT_OVER_LENGTH: f64 = 0.03;
const MAX_DRAUGHT_OVER_LENGTH: f64 = 0.15;
/// The depth of the propeller and the rudder, in draughts.
const STERN_GEAR_DEPTH: f64 = 0.6;
/// How far the propeller and the rudder are ahead of the aft end of the wetted hull, in draughts.
const PROPELLER_AHEAD_OF_STERN: f64 = 0.8;
const RUDDER_AHEAD_OF_STERN: f64 = 0.2;
const PROPELLER_DIAMETER_OVER_DRAUGHT: f64 = 0.7;
/// The rudder's area, as a fraction of the length times the draught.
const RUDDER_AREA_FRACTION: f64 = 0.035;

/// The engine can push this fraction of the ship's weight at the design speed.
const THRUST_OVER_WEIGHT: f64 = 0.015;
/// The design speed, over √(g·length).
const DESIGN_FROUDE_NUMBER: f64 = 0.3;
/// The fraction of the engine's power that becomes thrust times speed.
const PROPULSIVE_EFFICIENCY: f64 = 0.5;

/// A pump clears this fraction of the displaced volume each second.
const PUMP_FRACTION_PER_S: f64 = 1e-3;
const CABLE_OVER_LENGTH: f64 = 3.0;
const ANCHOR_HOLDING_OVER_WEIGHT: f64 = 0.05;

/// The dimensions of one hull that its fittings are sized by. Positions are in the hull's frame.
pub(super) struct DefaultFittings {
    file_from_hull: DMat3,
    /// Where the hull's origin was in the model.
    origin_m: DVec3,
    /// The length, depth and beam.
    size_m: DVec3,
    middle_m: DVec3,
    bow_x_m: f64,
    /// The aft end of the part of the hull that is under water.
    stern_x_m: f64,
    waterline_y_m: f64,
    /// The draught, held within the limits above.
    draught_m: f64,
    volume_m3: f64,
    weight_n: f64,
    gravity_m_s2: f64,
}

impl DefaultFittings {
    pub fn new(hull: &Hull, settings: &HullSettings) -> Self {
        let condition = &hull.loading;
        let upright = condition.upright;
        let size_m = hull.size_m();
        let [min_m, max_m] = condition.shape.bounds_m(DMat3::IDENTITY);
        let wetted = condition.shape.wetted(DMat3::IDENTITY, upright.height_m);
        let [wetted_min_m, _] = box_around(wetted.flat_map(|(_, corners_m)| corners_m));
        Self {
            file_from_hull: settings.file_from_hull(),
            origin_m: condition.origin_m,
            size_m,
            middle_m: min_m.midpoint(max_m),
            bow_x_m: max_m.x,
            stern_x_m: wetted_min_m.x.max(min_m.x),
            waterline_y_m: -upright.height_m,
            draught_m: upright
                .draught_m
                .max(MIN_DRAUGHT_OVER_LENGTH * size_m.x)
                .min(MAX_DRAUGHT_OVER_LENGTH * size_m.x),
            volume_m3: upright.volume_m3,
            weight_n: condition.mass.mass_kg * settings.gravity_m_s2,
            gravity_m_s2: settings.gravity_m_s2,
        }
    }

    pub fn propeller(&self) -> Keys {
        let diameter_m = PROPELLER_DIAMETER_OVER_DRAUGHT * self.draught_m;
        vec![self.stern_position(PROPELLER_AHEAD_OF_STERN), ("diameter", rounded_number(diameter_m)), self.power()]
    }

    /// The `power` key of a propeller: thrust × speed / efficiency.
    pub fn power(&self) -> (&'static str, Value) {
        let power_per_speed_n = THRUST_OVER_WEIGHT / PROPULSIVE_EFFICIENCY * self.weight_n;
        let power_w = power_per_speed_n * DESIGN_FROUDE_NUMBER * (self.gravity_m_s2 * self.size_m.x).sqrt();
        ("power", rounded_number(power_w))
    }

    pub fn rudder(&self) -> Keys {
        let area_m2 = RUDDER_AREA_FRACTION * self.size_m.x * self.draught_m;
        vec![
            self.stern_position(RUDDER_AHEAD_OF_STERN),
            ("area", rounded_number(area_m2)),
            ("span", rounded_number(self.draught_m)),
        ]
    }

    /// Three compartments, which each take a third of the hull's length.
    pub fn compartments(&self) -> Vec<Keys> {
        let length_m = self.size_m.x;
        let size_in_file_m = (self.file_from_hull * self.size_m.with_x(length_m / 3.0)).abs();
        let compartment = |name: &str, thirds_ahead: f64| {
            let position = self.position(self.middle_m + DVec3::X * thirds_ahead * length_m / 3.0);
            vec![("name", name.into()), position, ("size", rounded_vector(size_in_file_m)), self.pump()]
        };
        vec![compartment("fore", 1.0), compartment("middle", 0.0), compartment("aft", -1.0)]
    }

    /// The `pump` key of a compartment.
    pub fn pump(&self) -> (&'static str, Value) {
        ("pump", rounded_number(PUMP_FRACTION_PER_S * self.volume_m3))
    }

    /// An anchor whose cable leaves the bow at the waterline.
    pub fn anchor(&self) -> Keys {
        vec![
            self.position(DVec3::new(self.bow_x_m, self.waterline_y_m, self.middle_m.z)),
            ("cable", rounded_number(CABLE_OVER_LENGTH * self.size_m.x)),
            ("holding", rounded_number(ANCHOR_HOLDING_OVER_WEIGHT * self.weight_n)),
        ]
    }

    /// The `position` key of a point under water on the centreline, some way ahead of the stern.
    fn stern_position(&self, draughts_ahead: f64) -> (&'static str, Value) {
        let x_m = self.stern_x_m + draughts_ahead * self.draught_m;
        let y_m = self.waterline_y_m - STERN_GEAR_DEPTH * self.draught_m;
        self.position(DVec3::new(x_m, y_m, self.middle_m.z))
    }

    /// The `position` key of a point in the hull's frame.
    fn position(&self, point_m: DVec3) -> (&'static str, Value) {
        ("position", rounded_vector(self.file_from_hull * (point_m + self.origin_m)))
    }
}

/// Rounds to four significant figures. Adding zero turns −0 into 0.
fn rounded_number(value: f64) -> Value {
    Value::Float(format!("{value:.3e}").parse::<f64>().unwrap_or(value) + 0.0)
}

/// Rounds to the millimetre. Adding zero turns −0 into 0.
fn rounded_vector(vector_m: DVec3) -> Value {
    vector_m.to_array().map(|coordinate_m| (coordinate_m * 1e3).round() / 1e3 + 0.0).to_vec().into()
}
