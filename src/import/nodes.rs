//! A model's named nodes: choosing among them, and finding where they are.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec3};

use super::Model;
use crate::error::check;
use crate::hull::box_around;
use crate::model::Part;
use crate::{Error, Result};

/// Nodes whose names begin so only mark places, and are neither hull nor drawn.
const MARKERS: [&str; 4] = ["compartment", "probe", "collision", "station"];

/// Whether a name is this word, in any case, and then nothing, a number or another word: "Sail.001", but not
/// "sailboat".
fn is_called(name: &str, word: &str) -> bool {
    let parts = name.split_at_checked(word.len());
    parts.is_some_and(|(head, rest)| head.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_lowercase))
}

impl Part {
    fn is_under(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }
}

impl Model {
    /// Only the glTF or FBX nodes, with their children, or the OBJ objects and groups that have these names. With no
    /// names, it is all but those called `compartment…`, `probe…`, `collision…` or `station…`.
    ///
    /// # Errors
    /// If no node has one of the names, or they hold no triangles. The message lists the names that there are.
    pub fn only(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        if let Some(name) = names.iter().map(AsRef::as_ref).find(|name| !self.parts.iter().any(|it| it.is_under(name)))
        {
            return Err(Self::no_node([&self], name));
        }
        let is_marker = |part: &Part| part.names.iter().any(|name| MARKERS.iter().any(|word| is_called(name, word)));
        if !names.is_empty() {
            self.parts.retain(|part| names.iter().any(|name| part.is_under(name.as_ref())));
        } else if self.parts.iter().any(|part| !is_marker(part) && !part.triangles.is_empty()) {
            self.parts.retain(|part| !is_marker(part));
        }
        Ok(Self { is_y_up_by_format: self.is_y_up_by_format, ..Self::of(self.parts)? })
    }

    pub(super) fn no_node<'a>(models: impl IntoIterator<Item = &'a Self>, name: &str) -> Error {
        let known: BTreeSet<&String> = models.into_iter().flat_map(|it| &it.parts).flat_map(|it| &it.names).collect();
        let some: Vec<_> = known.into_iter().take(40).collect();
        Error::Invalid(format!("the model has no node {name:?}; choose among {some:?}"))
    }

    /// The names of the outermost nodes that are called by this word.
    pub(super) fn nodes_called(&self, word: &str) -> impl Iterator<Item = &str> + use<'_> {
        let names = self.parts.iter().filter_map(|part| part.names.iter().find(|name| is_called(name, word)));
        names.map(String::as_str).collect::<BTreeSet<_>>().into_iter()
    }

    /// The box around a node's triangles and its children's. An empty node's is the cube from −1 to 1 that it scales.
    pub(super) fn node_box(&self, name: &str) -> Option<[DVec3; 2]> {
        let parts = self.parts.iter().filter(|part| part.is_under(name));
        let mut corners = parts.clone().flat_map(|part| part.triangles.as_flattened()).copied().peekable();
        if corners.peek().is_some() {
            return Some(box_around(corners));
        }
        parts.filter(|part| part.names.last().is_some_and(|own| own == name)).find_map(|part| part.empty_box)
    }

    /// The corners of each part, to be wrapped in a convex hull.
    pub(super) fn convex_pieces(&self, hull_from_model: DAffine3) -> Result<Vec<Vec<DVec3>>> {
        check("the collision mesh's number of triangles", self.triangle_count() as f64, 1.0..=100_000.0)?;
        let corners_m = |part: &Part| {
            part.triangles.as_flattened().iter().map(|&it| hull_from_model.transform_point3(it)).collect()
        };
        Ok(self.parts.iter().filter(|part| !part.triangles.is_empty()).map(corners_m).collect())
    }
}
