//! A combo graph as it is authored, with named nodes and a list of edges, and how that compiles.

use serde::Deserialize;

use super::Fields;
use super::fields::Context;
use super::source::{Source, Value};
use crate::Result;
use crate::combat::Tag;
use crate::combat::action::Action;
use crate::combat::combo::{Edge, Node, Stimulus, Weapon};
use crate::combat::names::unknown;

const MOST_NODES: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum NodeKind {
    Entry,
    Any,
    #[default]
    Action,
}

struct Authored<'a> {
    name: &'a str,
    offset: usize,
    kind: NodeKind,
    /// Its place among the compiled nodes.
    index: Option<u16>,
}

struct Link {
    /// Among the authored nodes.
    from: usize,
    priority: i32,
    edge: Edge,
}

fn mapping(fields: &mut Fields) -> Result<(Stimulus, Tag)> {
    let given = [
        fields.input("press")?.map(Stimulus::Press),
        fields.input("release")?.map(Stimulus::Release),
        fields.named("tag")?.map(Stimulus::Tag),
    ];
    match given.into_iter().flatten().collect::<Vec<_>>()[..] {
        [stimulus] => Ok((stimulus, fields.needed("trigger", Fields::named)?)),
        _ => Err(fields.error("", "give one of `press`, `release` and `tag`")),
    }
}

fn link(fields: &mut Fields, authored: &[Authored], nodes: &[Node], mapping: &[(Stimulus, Tag)]) -> Result<Link> {
    let [from, to] = ["from", "to"].map(|key| {
        let name: String = fields.needed(key, Fields::value)?;
        let nowhere =
            || unknown("node", &name, authored.iter().map(|it| it.name), "this edge leads nowhere, so add that node");
        authored.iter().position(|it| it.name == name).ok_or_else(|| fields.error(key, nowhere()))
    });
    let (from, trigger) = (from?, fields.needed("trigger", Fields::named)?);
    let to = authored[to?]
        .index
        .ok_or_else(|| fields.error("to", "no edge can lead to Entry or Any; choose an action node"))?;
    fields.require(
        "trigger",
        mapping.iter().any(|it| it.1 == trigger),
        "nothing is mapped to this trigger; add a [[mapping]] for it",
    )?;
    let has_a_window = authored[from].index.is_none_or(|it| !nodes[usize::from(it)].action.windows.is_empty());
    fields.require(
        "from",
        has_a_window,
        "this node has no window, so no edge from it can be taken; add one to its tasks",
    )?;
    let edge = Edge {
        trigger,
        to,
        is_from_any: authored[from].kind == NodeKind::Any,
        conditions: fields.conditions()?.into(),
    };
    Ok(Link { from, priority: fields.value("priority")?.unwrap_or(0), edge })
}

/// Adds the weapon's action nodes to `nodes`.
pub(super) fn compile<'a>(
    context: Context<'a>,
    (source, table): (&'a Source<'a>, &'a Value<'a>),
    nodes: &mut Vec<Node>,
) -> Result<Weapon> {
    let items = |key: &str| source.table.get(key).map_or(Ok(&[][..]), |it| source.items_in(it));
    let (model, ability) = context.read(source, table, |fields| {
        let name: String = fields.needed("name", Fields::value)?;
        Ok((fields.value("model")?.unwrap_or(name), fields.named("ability")?.map_or_else(|| fields.find("combo"), Ok)?))
    })?;
    let mapping: Vec<_> =
        items("mapping")?.iter().map(|it| context.read(source, it, mapping)).collect::<Result<_>>()?;

    let mut authored = Vec::new();
    for (name, table) in source.table.get("node").map(|it| source.table_in(it)).transpose()?.into_iter().flatten() {
        context.read(source, table, |fields| {
            let has_room = authored.len() < MOST_NODES && nodes.len() < usize::from(u16::MAX);
            fields.require("", has_room, "a weapon can have 256 nodes; remove some")?;
            // Where the editor draws it.
            fields.value::<[f32; 2]>("position")?;
            let kind: NodeKind = fields.value("kind")?.unwrap_or_default();
            let index = (kind == NodeKind::Action).then_some(nodes.len() as u16);
            if index.is_some() {
                nodes.push(Node { name: name.to_string(), action: Action::read(fields, true)?, edges: Vec::new() });
            }
            authored.push(Authored { name: name.get_ref(), offset: table.span().start, kind, index });
            Ok(())
        })?;
    }
    let links =
        items("edge")?.iter().map(|it| context.read(source, it, |fields| link(fields, &authored, nodes, &mapping)));
    let mut links = links.collect::<Result<Vec<_>>>()?;
    // The sort is stable, so equals go by their order in the file.
    links.sort_by_key(|it| std::cmp::Reverse(it.priority));
    let edges = |leaves: &dyn Fn(&Link) -> bool| {
        links.iter().filter(|it| leaves(it)).map(|it| it.edge.clone()).collect::<Vec<_>>()
    };
    for (from, index) in authored.iter().enumerate().filter_map(|(from, it)| Some((from, it.index?))) {
        nodes[usize::from(index)].edges = edges(&|it| it.from == from || it.edge.is_from_any && it.edge.to != index);
    }
    let entry = edges(&|it| authored[it.from].kind == NodeKind::Entry);

    if authored.iter().all(|it| it.kind != NodeKind::Entry) {
        return Err(
            source.error(table.span().start, "this weapon's graph has no entry; add a node with `kind = \"entry\"`")
        );
    }
    let (mut reached, mut ahead): (Vec<u16>, Vec<u16>) = (Vec::new(), entry.iter().map(|it| it.to).collect());
    while let Some(index) = ahead.pop() {
        if !reached.contains(&index) {
            reached.push(index);
            ahead.extend(nodes[usize::from(index)].edges.iter().map(|it| it.to));
        }
    }
    match authored.iter().find(|it| it.index.is_some_and(|index| !reached.contains(&index))) {
        Some(lost) => Err(source.error(
            lost.offset,
            format_args!("the node `{}` is unreachable; add an edge to it, or remove it", lost.name.escape_debug()),
        )),
        None => Ok(Weapon { model, ability, mapping, entry }),
    }
}
