//! Selects parts of a model by name, and finds where a named node is.
//!
//! A node is a glTF or FBX node, or an OBJ object or group. Each part of a model carries its own name and the names of
//! the nodes above it, so naming a node also names its children.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec3};

use super::Model;
use crate::error::check;
use crate::hull::box_around;
use crate::model::Part;
use crate::{Error, ErrorKind, Result};

/// A node whose name begins with one of these words only marks a place. It is not part of the hull, and is not drawn.
const MARKER_WORDS: [&str; 4] = ["compartment", "probe", "collision", "station"];
/// The most node names that one error message lists.
const MAX_LISTED_NAMES: usize = 40;
const MAX_COLLISION_TRIANGLES: f64 = 100_000.0;

/// Whether a name is this word in any letter case, followed by nothing, a number or another word. "Sail.001" begins
/// with the word "sail", but "sailboat" does not.
fn begins_with_word(name: &str, word: &str) -> bool {
    let Some((start, rest)) = name.split_at_checked(word.len()) else { return false };
    start.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_lowercase)
}

impl Part {
    /// Whether this part is the named node or lies below it.
    fn belongs_to(&self, node_name: &str) -> bool {
        self.names.iter().any(|name| name == node_name)
    }

    fn is_marker(&self) -> bool {
        self.names.iter().any(|name| MARKER_WORDS.iter().any(|word| begins_with_word(name, word)))
    }
}

impl Model {
    /// Keeps only the named nodes: glTF or FBX nodes with their children, or OBJ objects and groups.
    ///
    /// With no names, every node is kept but the markers, which are called `compartment…`, `probe…`, `collision…` or
    /// `station…`.
    ///
    /// # Errors
    /// [`UnknownId`](ErrorKind::UnknownId) if no node has one of the names, in which case the message lists the names
    /// that there are. [`Malformed`](ErrorKind::Malformed) if the nodes hold no triangles.
    #[doc(alias = "filter", alias = "select")]
    pub fn only(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        for name in names.iter().map(AsRef::as_ref) {
            if !self.parts.iter().any(|part| part.belongs_to(name)) {
                return Err(unknown_node(name, &[&self]));
            }
        }
        if !names.is_empty() {
            self.parts.retain(|part| names.iter().any(|name| part.belongs_to(name.as_ref())));
        } else if self.parts.iter().any(|part| !part.is_marker() && !part.triangles.is_empty()) {
            // A model that holds nothing but markers, such as a collision mesh in a file of its own, keeps them.
            self.parts.retain(|part| !part.is_marker());
        }
        self.parts = Self::from_parts(self.parts)?.parts;
        Ok(self)
    }

    /// The names of the outermost nodes that begin with a word, in alphabetical order.
    pub(super) fn node_names_beginning_with(&self, word: &str) -> BTreeSet<&str> {
        let names = self.parts.iter().filter_map(|part| part.names.iter().find(|name| begins_with_word(name, word)));
        names.map(String::as_str).collect()
    }

    /// The bounding box of a node's triangles and its children's, or `None` if there is no such node.
    ///
    /// An empty node's box is the cube from −1 to 1 in its own frame.
    pub(super) fn node_bounds(&self, name: &str) -> Option<[DVec3; 2]> {
        let parts = self.parts.iter().filter(|part| part.belongs_to(name));
        let mut corners = parts.clone().flat_map(|part| part.triangles.as_flattened()).copied().peekable();
        if corners.peek().is_some() {
            return Some(box_around(corners));
        }
        let is_the_node_itself = |part: &&Part| part.names.last().is_some_and(|own_name| own_name == name);
        parts.filter(is_the_node_itself).find_map(|part| part.empty_box)
    }

    /// The corners of each part in the hull's frame. A physics engine wraps each list in a convex hull.
    pub(super) fn convex_pieces(&self, hull_from_model: DAffine3) -> Result<Vec<Vec<DVec3>>> {
        check("the collision mesh's number of triangles", self.triangle_count() as f64, 1.0..=MAX_COLLISION_TRIANGLES)?;
        let corners_m = |part: &Part| {
            part.triangles.as_flattened().iter().map(|&corner| hull_from_model.transform_point3(corner)).collect()
        };
        Ok(self.parts.iter().filter(|part| !part.triangles.is_empty()).map(corners_m).collect())
    }
}

/// The error for a name that no node of these models has.
pub(super) fn unknown_node(name: &str, models: &[&Model]) -> Error {
    let parts = models.iter().flat_map(|model| &model.parts);
    let known_names: BTreeSet<&String> = parts.flat_map(|part| &part.names).collect();
    let listed: Vec<&String> = known_names.into_iter().take(MAX_LISTED_NAMES).collect();
    Error::new(ErrorKind::UnknownId, format!("the model has no node {name:?}; choose among {listed:?}"))
}
