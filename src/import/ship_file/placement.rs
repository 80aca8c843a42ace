//! Finds where a ship file's fittings are, in the hull's frame.
//!
//! A table gives either a `position`, in the model's own axes after scaling, or the name of a `node`. A fitting that is
//! placed by a node sits at the middle of the node's bounding box, and can take its dimensions from that box.

use glam::{DAffine3, DVec3};
use toml::Spanned;

use crate::import::nodes::unknown_node;
use crate::import::{HullSettings, Model};
use crate::text::located;
use crate::{Error, ErrorKind, FittingName, Result};

/// What is needed to place the fittings of one ship file.
pub(super) struct Placer<'a> {
    /// The file's text, for the line numbers in errors.
    pub text: &'a str,
    /// The models in which nodes are looked for, in order.
    pub models: Vec<&'a Model>,
    pub hull_from_model: DAffine3,
    pub hull_settings: HullSettings,
}

/// Where one fitting is, along the hull's axes.
pub(super) struct Placement {
    /// Measured from the centre of mass.
    pub position_m: DVec3,
    /// The size of the node's bounding box, if a node placed the fitting.
    pub node_size_m: Option<DVec3>,
}

impl Placer<'_> {
    /// Converts each table of one kind, and puts the table's line in front of any error.
    pub fn convert_all<T, U>(&self, tables: Vec<Spanned<T>>, convert: fn(T, &Self) -> Result<U>) -> Result<Vec<U>> {
        tables.into_iter().map(|table| located(self.text, table, |table| convert(table, self))).collect()
    }

    /// Places a fitting by its `position` and `node` keys, of which it must have exactly one.
    pub fn place(&self, position_m: Option<DVec3>, node: Option<&str>) -> Result<Placement> {
        match (position_m, node) {
            (Some(position_m), None) => Ok(Placement { position_m: self.to_hull(position_m), node_size_m: None }),
            (None, Some(name)) => self.place_at_node(name),
            _ => Err(Error::Invalid("give either a position or a node".to_owned())),
        }
    }

    /// Converts a position in the ship file to the hull's frame.
    pub fn to_hull(&self, position_m: DVec3) -> DVec3 {
        // The position is in metres already, but the transform starts from the model's own units.
        self.hull_from_model.transform_point3(position_m / self.hull_settings.scale)
    }

    fn place_at_node(&self, name: &str) -> Result<Placement> {
        let Some([min, max]) = self.models.iter().find_map(|model| model.node_bounds(name)) else {
            return Err(unknown_node(name, &self.models));
        };
        Ok(Placement {
            position_m: self.hull_from_model.transform_point3(min.midpoint(max)),
            node_size_m: Some(self.hull_from_model.transform_vector3(max - min).abs()),
        })
    }

    /// A box's size along the hull's axes: the `size` that was given along the model's axes, or else the node's.
    pub fn size_m(&self, given_m: Option<DVec3>, placement: &Placement) -> Result<DVec3> {
        match given_m {
            Some(size_m) => Ok(self.hull_settings.hull_from_file().abs() * size_m),
            None => placement.node_size_m.ok_or_else(|| missing_key("size")),
        }
    }
}

impl Placement {
    /// The value that was given for `key`, or else one that is estimated from the size of the node.
    pub fn given_or_estimated(&self, key: &str, given: Option<f64>, estimate: fn(DVec3) -> f64) -> Result<f64> {
        given.or(self.node_size_m.map(estimate)).ok_or_else(|| missing_key(key))
    }
}

/// A fitting's `name`, or else its node's if that is short enough to be one.
pub(super) fn fitting_name(name: Option<String>, node: Option<String>) -> Result<FittingName> {
    match name {
        Some(name) => FittingName::new(&name),
        None => Ok(node.and_then(|node| FittingName::new(&node).ok()).unwrap_or_default()),
    }
}

fn missing_key(key: &str) -> Error {
    Error::new(ErrorKind::Malformed, format!("it has no {key}; give one, or place it by a node"))
}
