//! Sizes and places the fittings of a first ship file, so that any hull can be driven and steered at once.
//!
//! A light hull with a broad transom gets an engine that makes it plane, a neutral one gets hydroplanes,
//! and any other gets an engine for its natural cruising speed. The proportions are rules of thumb, and the user is expected to edit the result. Each fitting is given as the keys
//! of its TOML table, in the model's own axes.

use glam::{DMat3, DVec3, Vec3Swizzles};
use toml::Value;

use super::writer::Keys;
use crate::Hull;
use crate::hull::{box_around, height_above};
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

/// The skeg's depth and its distance ahead of the stern, in draughts.
const SKEG_DEPTH: f64 = 1.0;
const SKEG_AHEAD_OF_STERN: f64 = 1.4;
/// The skeg's area over the draught squared, for a block coefficient of 1. A fuller hull is less stable on course.
const SKEG_AREA_FOR_A_BOX: f64 = 1.6;
const TWIN_SKEG_BLOCK_COEFFICIENT: f64 = 0.7;
/// A planing hull's, whose transom sheds all its side force aft.
const PLANING_SKEG_AREA: f64 = 0.7;

/// A hull planes if its transom has this fraction of its largest section, it is at least this long over the cube root
/// of its volume, and it is no longer than this (m). The first is low enough for a hull that is trimmed by the head.
const PLANING_TRANSOM_FRACTION: f64 = 0.5;
const PLANING_SLENDERNESS: f64 = 3.8;
const MAX_PLANING_LENGTH_M: f64 = 30.0;
/// A planing boat up to this length (m) has an outboard.
const MAX_OUTBOARD_LENGTH_M: f64 = 11.0;
/// A planing boat is powered to push this fraction of its weight, at this Froude number on its volume.
const PLANING_THRUST_OVER_WEIGHT: f64 = 0.19;
const PLANING_VOLUME_FROUDE: f64 = 3.6;
/// Its screw's diameter, over the cube root of its volume.
const PLANING_DIAMETER: f64 = 0.34;
/// Another hull's engine has this much in hand over calm water at its cruising speed.
const SEA_MARGIN: f64 = 1.5;
/// A vessel longer than this (m) is a merchant ship, whose speed follows from its fullness.
const MERCHANT_LENGTH_M: f64 = 60.0;
/// A boat cruises at this Froude number.
const BOAT_FROUDE: f64 = 0.36;
/// A hull that displaces this fraction of its whole volume is a submarine.
const SUBMARINE_FRACTION: f64 = 0.999;
/// A boat is open if its model's middle is this fraction of its depth below its rail.
const OPEN_DEPTH_FRACTION: f64 = 0.4;
/// The fraction of the engine's power that becomes thrust times speed.
const PROPULSIVE_EFFICIENCY: f64 = 0.5;

/// A pump clears this fraction of the displaced volume each second.
const PUMP_FRACTION_PER_S: f64 = 1e-3;
const CABLE_OVER_LENGTH: f64 = 3.0;
const ANCHOR_HOLDING_OVER_WEIGHT: f64 = 0.05;

/// The dimensions of one hull that its fittings are sized by. Positions are in the hull's frame.
pub(super) struct DefaultFittings<'a> {
    hull: &'a Hull,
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

impl<'a> DefaultFittings<'a> {
    pub fn new(hull: &'a Hull, settings: &HullSettings) -> Self {
        let condition = &hull.loading;
        let upright = condition.upright;
        let size_m = hull.size_m();
        let [min_m, max_m] = condition.shape.bounds_m(DMat3::IDENTITY);
        let wetted = condition.shape.wetted(DMat3::IDENTITY, upright.height_m);
        let [wetted_min_m, _] = box_around(wetted.flat_map(|(_, corners_m)| corners_m));
        Self {
            hull,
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

    fn planes(&self) -> bool {
        let lines = self.hull.lines();
        let [_, bow_squareness] = lines.squareness;
        lines.transom_fraction > PLANING_TRANSOM_FRACTION
            && bow_squareness < 0.25
            && lines.length_m > PLANING_SLENDERNESS * self.volume_m3.cbrt()
            && self.size_m.x < MAX_PLANING_LENGTH_M
    }

    pub fn is_submarine(&self) -> bool {
        self.volume_m3 > SUBMARINE_FRACTION * self.hull.loading.shape.volume_m3()
    }

    pub fn has_outboard(&self) -> bool {
        self.planes() && self.size_m.x < MAX_OUTBOARD_LENGTH_M
    }

    /// The keys of a `[[propeller]]`, or of an `[[outboard]]` if it [has one](Self::has_outboard).
    pub fn propeller(&self) -> Keys {
        let (position, diameter_m) = if self.planes() {
            let diameter_m = PLANING_DIAMETER * self.volume_m3.cbrt();
            let ahead = if self.has_outboard() { -1.0 } else { 1.5 };
            (self.under_transom(ahead * diameter_m, 0.6 * diameter_m), diameter_m)
        } else {
            (self.stern_position(PROPELLER_AHEAD_OF_STERN), PROPELLER_DIAMETER_OVER_DRAUGHT * self.draught_m)
        };
        vec![position, ("diameter", rounded_number(diameter_m)), self.power(1)]
    }

    /// The `power` key of each of this many engines: thrust × speed / efficiency.
    pub fn power(&self, engines: usize) -> (&'static str, Value) {
        let lines = self.hull.lines();
        let useful_w = if self.planes() {
            let speed_m_s = PLANING_VOLUME_FROUDE * (self.gravity_m_s2 * self.volume_m3.cbrt()).sqrt();
            PLANING_THRUST_OVER_WEIGHT * self.weight_n * speed_m_s
        } else {
            // This is Alexander's rule, by which a fuller ship is a slower one.
            let merchant_froude = ((1.08 - lines.block_coefficient) / 1.68).clamp(0.14, BOAT_FROUDE);
            let boat_froude = BOAT_FROUDE * (1.0 - 0.5 * lines.squareness[1]);
            let froude = if self.size_m.x > MERCHANT_LENGTH_M { merchant_froude } else { boat_froude };
            let speed_m_s = froude * (self.gravity_m_s2 * lines.length_m).sqrt();
            SEA_MARGIN * self.hull.estimated_resistance_n(speed_m_s, self.gravity_m_s2) * speed_m_s
        };
        ("power", rounded_number((useful_w / PROPULSIVE_EFFICIENCY / engines.max(1) as f64).min(1e9)))
    }

    pub fn rudder(&self) -> Keys {
        if self.planes() {
            let span_m = 1.2 * PLANING_DIAMETER * self.volume_m3.cbrt();
            return fin(self.under_transom(0.2 * span_m, 0.5 * span_m), 0.55 * span_m * span_m, span_m);
        }
        let area_m2 = RUDDER_AREA_FRACTION * self.size_m.x * self.draught_m;
        fin(self.stern_position(RUDDER_AHEAD_OF_STERN), area_m2, self.draught_m)
    }

    /// Fixed fins aft, which make the hull stable on course. A full hull has two, out of its own dead water.
    pub fn skegs(&self) -> Vec<Keys> {
        let (draught_m, block_coefficient) = (self.draught_m, self.hull.lines().block_coefficient);
        let named = |keys: Keys| [vec![("name", Value::from("skeg"))], keys].concat();
        if self.planes() {
            let (area_m2, span_m) = (PLANING_SKEG_AREA * draught_m * draught_m, 0.6 * draught_m);
            return vec![named(fin(self.under_transom(2.0 * draught_m, 0.5 * span_m), area_m2, span_m))];
        }
        let x_m = self.stern_x_m + SKEG_AHEAD_OF_STERN * draught_m;
        let y_m = if self.is_submarine() { self.middle_m.y } else { self.waterline_y_m - SKEG_DEPTH * draught_m };
        let area_m2 = SKEG_AREA_FOR_A_BOX * block_coefficient * draught_m * draught_m;
        let beams_out: &[f64] = if block_coefficient > TWIN_SKEG_BLOCK_COEFFICIENT { &[-0.4, 0.4] } else { &[0.0] };
        let skeg = |&out: &f64| {
            fin(self.position(DVec3::new(x_m, y_m, self.middle_m.z + out * self.size_m.z)), area_m2, draught_m)
        };
        beams_out.iter().map(skeg).map(named).collect()
    }

    /// A submarine's stern planes, which are both its stabiliser and its elevator.
    pub fn stern_planes(&self) -> Keys {
        let position = self.position(self.middle_m.with_x(self.stern_x_m + RUDDER_AHEAD_OF_STERN * self.draught_m));
        fin(position, 0.7 * self.size_m.z.powi(2), 1.3 * self.size_m.z)
    }

    /// The position of a point below the keel at the transom.
    fn under_transom(&self, ahead_m: f64, below_m: f64) -> (&'static str, Value) {
        let keel_m = self.hull.lines().stern_keel_m();
        self.position(keel_m + DVec3::new(ahead_m, -below_m, 0.0))
    }

    /// Returns whether the model is an open boat, in which a line down the middle meets nothing until well inside.
    fn is_open(&self) -> bool {
        let Some(model_m) = &self.hull.model_m else { return false };
        let is_open_at = |fraction: f64| {
            let line_m = (self.middle_m + self.size_m * DVec3::new(fraction, 0.0, 0.11)).xz();
            let lid_m = self.hull.panels().filter_map(|panel| height_above(panel, line_m)).fold(f64::MIN, f64::max);
            let top_m = model_m.iter().filter_map(|&triangle| height_above(triangle, line_m)).fold(f64::MIN, f64::max);
            lid_m > f64::MIN && lid_m - top_m > OPEN_DEPTH_FRACTION * self.size_m.y
        };
        // Thwarts and seats cover some of the places.
        [-0.3, -0.2, -0.1, 0.0, 0.1, 0.2].into_iter().filter(|&fraction| is_open_at(fraction)).count() >= 3
    }

    /// Three compartments, which each take a third of the hull's length. An open boat has one, with a drain and with
    /// enough buoyancy built in to float when it is swamped.
    pub fn compartments(&self) -> Vec<Keys> {
        if self.is_open() {
            let afloat = 1.0 - self.volume_m3 / self.hull.loading.shape.volume_m3();
            return vec![vec![
                ("name", "well".into()),
                self.position(self.middle_m),
                ("size", rounded_vector((self.file_from_hull * self.size_m).abs())),
                ("open", true.into()),
                ("permeability", rounded_number((0.85 * afloat).max(0.01))),
                ("drain", rounded_number(3e-4 * self.size_m.x * self.size_m.z)),
                self.pump(),
            ]];
        }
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
        let y_m =
            if self.is_submarine() { self.middle_m.y } else { self.waterline_y_m - STERN_GEAR_DEPTH * self.draught_m };
        self.position(DVec3::new(x_m, y_m, self.middle_m.z))
    }

    /// The `position` key of a point in the hull's frame.
    fn position(&self, point_m: DVec3) -> (&'static str, Value) {
        ("position", rounded_vector(self.file_from_hull * (point_m + self.origin_m)))
    }
}

fn fin(position: (&'static str, Value), area_m2: f64, span_m: f64) -> Keys {
    vec![position, ("area", rounded_number(area_m2)), ("span", rounded_number(span_m))]
}

/// Rounds to four significant figures. Adding zero turns −0 into 0.
fn rounded_number(value: f64) -> Value {
    Value::Float(format!("{value:.3e}").parse::<f64>().unwrap_or(value) + 0.0)
}

/// Rounds to the millimetre. Adding zero turns −0 into 0.
fn rounded_vector(vector_m: DVec3) -> Value {
    vector_m.to_array().map(|coordinate_m| (coordinate_m * 1e3).round() / 1e3 + 0.0).to_vec().into()
}
