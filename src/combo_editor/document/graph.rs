//! Reads and edits the combo graph in a document's TOML: its nodes, its edges and its input mappings.

use toml_edit::{Array, ArrayOfTables, Item, Table, TableLike, Value};

use super::Document;
use crate::combo_editor::toml_items::{as_number, members, push_member, remove_member, string_at};
use crate::window::toml_file::set;

/// The tasks that a new attack starts with.
const NEW_ATTACK_TASKS: [&str; 4] = [
    r#"{ do = "clip", clip = "slash" }"#,
    r#"{ do = "lock" }"#,
    r#"{ do = "sweep", from = 0.15, to = 0.3 }"#,
    r#"{ do = "window", from = 0.1, to = 0.4 }"#,
];
/// The keys of an edge that name its two nodes.
const EDGE_ENDS: [&str; 2] = ["from", "to"];

/// A node by its name, or an edge by its place in the file.
#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    Node(String),
    Edge(usize),
}

/// The kinds of node that can be added.
#[derive(Clone, Copy)]
pub enum NodeKind {
    Attack,
    /// Its edges can be taken from every other node.
    Any,
}

impl Document {
    pub fn weapon_name(&self) -> &str {
        self.toml.get("weapon").map_or("", |weapon| string_at(weapon, "name"))
    }

    /// Each node's name and table.
    pub fn nodes(&self) -> impl Iterator<Item = (&str, &Item)> {
        self.toml.get("node").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter)
    }

    pub fn node(&self, name: &str) -> Option<&Item> {
        self.toml.get("node")?.as_table_like()?.get(name)
    }

    pub fn edges(&self) -> impl Iterator<Item = &Item> {
        members(self.toml.get("edge"))
    }

    pub fn mappings(&self) -> impl Iterator<Item = &Item> {
        members(self.toml.get("mapping"))
    }

    /// The list of mappings, which is made if there is none.
    pub fn mappings_mut(&mut self) -> &mut Item {
        self.toml.entry("mapping").or_insert(ArrayOfTables::new().into())
    }

    /// The length of a clip that this file defines.
    pub fn clip_duration_s(&self, name: &str) -> Option<f64> {
        as_number(self.toml.get("clip")?.get(name)?.get("seconds"))
    }

    pub fn element_mut(&mut self, element: &Element) -> Option<&mut Item> {
        match element {
            Element::Node(name) => self.nodes_mut()?.get_mut(name),
            Element::Edge(index) => self.toml.as_table_mut().get_mut("edge")?.get_mut(*index),
        }
    }

    fn nodes_mut(&mut self) -> Option<&mut dyn TableLike> {
        self.toml.as_table_mut().get_mut("node")?.as_table_like_mut()
    }

    /// Adds a node at a position on the canvas, and returns the name that it was given.
    pub fn add_node(&mut self, kind: NodeKind, position: [f32; 2]) -> String {
        let mut node = Item::Table(Table::new());
        let prefix = match kind {
            NodeKind::Any => {
                set(&mut node, "kind", "any");
                "any"
            }
            NodeKind::Attack => {
                set(&mut node, "tasks", Array::new());
                for task in NEW_ATTACK_TASKS {
                    push_member(&mut node["tasks"], task);
                }
                "cut"
            }
        };
        let mut names = (1..).map(|number| format!("{prefix}-{number}"));
        let name = names.find(|name| self.node(name).is_none()).expect("the names never run out");
        if let Some(nodes) = self.toml.entry("node").or_insert(Table::new().into()).as_table_like_mut() {
            nodes.insert(&name, node);
        }
        self.move_node(&name, position);
        name
    }

    pub fn move_node(&mut self, name: &str, position: [f32; 2]) {
        if let Some(node) = self.nodes_mut().and_then(|nodes| nodes.get_mut(name)) {
            set(node, "position", Array::from_iter(position.map(|coordinate| f64::from(coordinate.round()))));
        }
    }

    /// Adds an edge, on the first trigger that no edge from that node has yet.
    pub fn connect(&mut self, from: &str, to: &str) -> Element {
        let is_taken = |trigger: &str| {
            self.edges().any(|edge| string_at(edge, "from") == from && string_at(edge, "trigger") == trigger)
        };
        let triggers = self.mappings().map(|mapping| string_at(mapping, "trigger"));
        let trigger = triggers.min_by_key(|trigger| is_taken(trigger)).unwrap_or("Trigger.Light");

        // As values, they are printed with their quotes and escapes.
        let [from, to, trigger] = [from, to, trigger].map(Value::from);
        let edges = self.toml.entry("edge").or_insert(ArrayOfTables::new().into());
        push_member(edges, &format!("{{ from = {from}, to = {to}, trigger = {trigger} }}"));
        Element::Edge(self.edges().count().saturating_sub(1))
    }

    /// Renames a node, in its edges too. It returns false, and does nothing, if the new name is empty or taken.
    pub fn rename_node(&mut self, old_name: &str, new_name: &str) -> bool {
        let Some(nodes) = self.nodes_mut() else { return false };
        if new_name.is_empty() || nodes.contains_key(new_name) {
            return false;
        }
        if let Some(node) = nodes.remove(old_name) {
            nodes.insert(new_name, node);
        }
        for index in 0..self.edges().count() {
            let Some(edge) = self.element_mut(&Element::Edge(index)) else { continue };
            for end in EDGE_ENDS {
                if string_at(edge, end) == old_name {
                    set(edge, end, new_name);
                }
            }
        }
        true
    }

    /// Removes an edge, or a node with all its edges.
    pub fn remove(&mut self, element: &Element) {
        let is_removed = |index: usize, edge: &Item| match element {
            Element::Node(name) => EDGE_ENDS.iter().any(|end| string_at(edge, end) == name),
            Element::Edge(removed_index) => index == *removed_index,
        };
        let removed_edges: Vec<usize> =
            self.edges().enumerate().filter(|&(index, edge)| is_removed(index, edge)).map(|(index, _)| index).collect();
        for &index in removed_edges.iter().rev() {
            remove_member(&mut self.toml["edge"], index);
        }
        if let (Element::Node(name), Some(nodes)) = (element, self.nodes_mut()) {
            nodes.remove(name);
        }
    }
}
