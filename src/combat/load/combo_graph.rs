//! Compiles a weapon's combo graph from the form in which it is authored to the form in which it runs.
//!
//! A file has named nodes, of which Entry and Any play no action, and one list of edges. At run time there are only
//! action nodes, each with its own list of edges in the order in which they are tried. The edges from Any are copied
//! into every such list, and those from Entry go to the weapon.

use std::cmp::Reverse;

use serde::Deserialize;

use super::Fields;
use super::fields::LoadContext;
use super::source::{Source, SourceTable};
use crate::Result;
use crate::combat::action::{Action, ActionOwner};
use crate::combat::combo::{ComboEdge, ComboInput, ComboNode, InputMapping, Weapon};
use crate::combat::names::unknown_name;

/// The most nodes in one weapon's graph.
const MAX_NODES: usize = 256;

/// The ability that runs during a combo, unless the weapon names another.
const DEFAULT_ABILITY: &str = "combo";

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum NodeKind {
    /// Its edges start a combo.
    Entry,
    /// Its edges can be taken from every action node, with no window.
    Any,
    #[default]
    Action,
}

struct AuthoredNode<'a> {
    name: &'a str,
    table: SourceTable<'a>,
    kind: NodeKind,
    /// The index among the compiled nodes. Only an action node has one.
    compiled_index: Option<u16>,
}

struct AuthoredEdge {
    /// The index of the edge's start among the authored nodes.
    from: usize,
    priority: i32,
    edge: ComboEdge,
}

/// Compiles a `[weapon]` table and the graph in its file. The action nodes are appended to `compiled`.
pub(super) fn compile_weapon<'a>(
    context: LoadContext<'a>,
    table: SourceTable<'a>,
    compiled: &mut Vec<ComboNode>,
) -> Result<Weapon> {
    let source = table.source;
    let (model, ability) = context.read_table(table, |fields| {
        let name: String = fields.needed("name", Fields::value)?;
        let model = fields.value("model")?.unwrap_or(name);
        Ok((model, fields.named_or("ability", DEFAULT_ABILITY)?))
    })?;
    let mappings = read_list(context, source, "mapping", read_mapping)?;
    let nodes = read_nodes(context, source, compiled)?;
    let mut edges = read_list(context, source, "edge", |fields| read_edge(fields, &nodes, compiled, &mappings))?;

    // The sort is stable, so edges of equal priority are tried in the order of the file.
    edges.sort_by_key(|edge| Reverse(edge.priority));
    for (authored_index, node) in nodes.iter().enumerate() {
        let Some(index) = node.compiled_index else { continue };
        // An edge from Any does not apply to its own destination, so a dodge cannot restart itself.
        compiled[usize::from(index)].edges = select_edges(&edges, |authored| {
            authored.from == authored_index || (authored.edge.is_from_any && authored.edge.to != index)
        });
    }
    let entry_edges = select_edges(&edges, |authored| nodes[authored.from].kind == NodeKind::Entry);

    if nodes.iter().all(|node| node.kind != NodeKind::Entry) {
        return Err(table.error("this weapon's graph has no entry; add a node with `kind = \"entry\"`"));
    }
    check_reachable(&nodes, compiled, &entry_edges)?;
    Ok(Weapon { model, ability, mappings, entry_edges })
}

/// Reads each table of a top-level list, such as `[[edge]]`.
fn read_list<'a, T>(
    context: LoadContext<'a>,
    source: &'a Source<'a>,
    key: &str,
    read: impl Fn(&mut Fields) -> Result<T>,
) -> Result<Vec<T>> {
    let values = source.list_section(key)?;
    values.iter().map(|value| context.read_table(SourceTable { source, value }, &read)).collect()
}

fn read_mapping(fields: &mut Fields) -> Result<InputMapping> {
    let press = fields.button("press")?;
    let release = fields.button("release")?;
    let event = fields.named("tag")?;
    let input = match (press, release, event) {
        (Some(button), None, None) => ComboInput::Press(button),
        (None, Some(button), None) => ComboInput::Release(button),
        (None, None, Some(event)) => ComboInput::Event(event),
        _ => return Err(fields.error("", "give one of `press`, `release` and `tag`")),
    };
    Ok(InputMapping { input, trigger: fields.needed("trigger", Fields::named)? })
}

/// Reads every `[node.NAME]` table. Each action node is appended to `compiled`, with no edges yet.
fn read_nodes<'a>(
    context: LoadContext<'a>,
    source: &'a Source<'a>,
    compiled: &mut Vec<ComboNode>,
) -> Result<Vec<AuthoredNode<'a>>> {
    let mut nodes = Vec::new();
    for (name, value) in source.table_section("node")?.into_iter().flatten() {
        let name: &str = name.get_ref();
        let table = SourceTable { source, value };
        let node = context.read_table(table, |fields| {
            if nodes.len() >= MAX_NODES || compiled.len() >= usize::from(u16::MAX) {
                return Err(table.error("a weapon can have 256 nodes; remove some"));
            }
            // Only the combo editor uses the position. Reading it checks it, and marks the key as known.
            fields.value::<[f32; 2]>("position")?;
            let kind = fields.value("kind")?.unwrap_or_default();
            let mut compiled_index = None;
            if kind == NodeKind::Action {
                compiled_index = Some(compiled.len() as u16);
                let action = Action::read(fields, ActionOwner::ComboNode)?;
                compiled.push(ComboNode { name: name.to_owned(), action, edges: Vec::new() });
            }
            Ok(AuthoredNode { name, table, kind, compiled_index })
        })?;
        nodes.push(node);
    }
    Ok(nodes)
}

/// Reads an `[[edge]]`, and refuses one that could never be taken.
fn read_edge(
    fields: &mut Fields,
    nodes: &[AuthoredNode],
    compiled: &[ComboNode],
    mappings: &[InputMapping],
) -> Result<AuthoredEdge> {
    let from = read_node_name(fields, "from", nodes)?;
    let trigger = fields.needed("trigger", Fields::named)?;
    let Some(to) = nodes[read_node_name(fields, "to", nodes)?].compiled_index else {
        return Err(fields.error("to", "no edge can lead to Entry or Any; choose an action node"));
    };

    let is_mapped = mappings.iter().any(|mapping| mapping.trigger == trigger);
    fields.require("trigger", is_mapped, "nothing is mapped to this trigger; add a [[mapping]] for it")?;
    if let Some(index) = nodes[from].compiled_index {
        let has_window = !compiled[usize::from(index)].action.windows.is_empty();
        let remedy = "this node has no window, so no edge from it can be taken; add one to its tasks";
        fields.require("from", has_window, remedy)?;
    }

    let is_from_any = nodes[from].kind == NodeKind::Any;
    let edge = ComboEdge { trigger, to, is_from_any, conditions: fields.conditions()?.into() };
    Ok(AuthoredEdge { from, priority: fields.value("priority")?.unwrap_or(0), edge })
}

/// Reads one end of an edge, as an index into the authored nodes.
fn read_node_name(fields: &mut Fields, key: &'static str, nodes: &[AuthoredNode]) -> Result<usize> {
    let name: String = fields.needed(key, Fields::value)?;
    nodes.iter().position(|node| node.name == name).ok_or_else(|| {
        let known = nodes.iter().map(|node| node.name);
        fields.error(key, unknown_name("node", &name, known, "this edge leads nowhere, so add that node"))
    })
}

fn select_edges(edges: &[AuthoredEdge], is_wanted: impl Fn(&AuthoredEdge) -> bool) -> Vec<ComboEdge> {
    edges.iter().filter(|authored| is_wanted(authored)).map(|authored| authored.edge.clone()).collect()
}

/// Refuses an action node that a depth-first search from the entry edges does not reach.
fn check_reachable(nodes: &[AuthoredNode], compiled: &[ComboNode], entry_edges: &[ComboEdge]) -> Result<()> {
    let mut reached = Vec::new();
    let mut pending: Vec<u16> = entry_edges.iter().map(|edge| edge.to).collect();
    while let Some(index) = pending.pop() {
        if !reached.contains(&index) {
            reached.push(index);
            pending.extend(compiled[usize::from(index)].edges.iter().map(|edge| edge.to));
        }
    }
    for node in nodes {
        if node.compiled_index.is_some_and(|index| !reached.contains(&index)) {
            let name = node.name.escape_debug();
            return Err(node.table.error(format!("the node `{name}` is unreachable; add an edge to it, or remove it")));
        }
    }
    Ok(())
}
