//! The weapon's file, edited in place so that its comments, its order and whatever else it holds are kept.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value};

use crate::editing::{self, members, number, push, remove_member, set, text_of};
use crate::files::line_at;

const FIRST: &str = r#"version = 1

[weapon]
name = "new"
model = "cutlass"

[[mapping]]
press = "Input.Light"
trigger = "Trigger.Light"

[[mapping]]
press = "Input.Heavy"
trigger = "Trigger.Heavy"

[node.entry]
kind = "entry"
position = [20.0, 150.0]
"#;
const TASKS: [&str; 4] = [
    r#"{ do = "clip", clip = "slash" }"#,
    r#"{ do = "lock" }"#,
    r#"{ do = "sweep", from = 0.15, to = 0.3 }"#,
    r#"{ do = "window", from = 0.1, to = 0.4 }"#,
];

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Node(String),
    Edge(usize),
}

pub struct Document {
    pub path: PathBuf,
    toml: DocumentMut,
    /// As it was read or last written.
    on_disk: Option<String>,
    saved: String,
    /// The text after each step, and how many of those have not been undone.
    steps: Vec<String>,
    done: usize,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let has_a_folder = std::path::absolute(path)?.parent().is_some_and(Path::is_dir);
        ensure!(has_a_folder, "{}: its folder is not there; make it, or check the path", path.display());
        let on_disk = path.exists().then(|| crate::check::read(path)).transpose()?;
        let text = on_disk.as_deref().unwrap_or(FIRST);
        let toml = editing::parse(path, text)?;
        ensure!(
            toml.contains_key("weapon"),
            "{}: there is no [weapon] in it; give a weapon's file, or a new name",
            path.display()
        );
        let mut document =
            Self { path: path.to_owned(), saved: toml.to_string(), toml, on_disk, steps: Vec::new(), done: 0 };
        if document.on_disk.is_none() {
            set(&mut document.toml["weapon"], "name", &*path.file_stem().unwrap_or_default().to_string_lossy());
            if let Part::Node(first) = document.add_node([230.0, 150.0], None) {
                document.connect("entry", &first);
            }
        }
        document.end_step();
        Ok(document)
    }

    pub fn text(&self) -> String {
        self.toml.to_string()
    }

    pub fn is_saved(&self) -> bool {
        self.text() == self.saved
    }

    /// With the line ends and the byte-order mark that it came with. If another program has changed the file, the first
    /// try only says so.
    pub fn save(&mut self) -> Result<()> {
        let found = std::fs::read_to_string(&self.path).ok();
        let is_as_left = found.is_none() || std::mem::replace(&mut self.on_disk, found.clone()) == found;
        ensure!(is_as_left, "another program has changed the file; save again to replace it");
        let text = editing::text_like(&self.toml, self.on_disk.as_deref().unwrap_or_default());
        crate::output::save(&self.path, text.as_bytes())?;
        (self.on_disk, self.saved) = (Some(text), self.text());
        Ok(())
    }

    pub fn keep_a_copy(&self) -> Result<PathBuf> {
        let more = (2..).map(|number| format!("unsaved-{number}"));
        let mut paths = ["unsaved".to_owned()].into_iter().chain(more).map(|it| self.path.with_added_extension(it));
        let path = paths.find(|it| !it.exists()).unwrap_or_default();
        crate::output::save(&path, self.text().as_bytes()).map(|()| path)
    }

    pub fn end_step(&mut self) {
        let text = self.text();
        if self.steps[..self.done].last() != Some(&text) {
            self.steps.truncate(self.done);
            self.steps.push(text);
            self.done += 1;
        }
    }

    pub fn undo(&mut self) {
        self.end_step();
        self.go_to(self.done.max(2) - 1);
    }

    pub fn redo(&mut self) {
        self.end_step();
        self.go_to(self.steps.len().min(self.done + 1));
    }

    fn go_to(&mut self, done: usize) {
        if let Ok(toml) = self.steps[done - 1].parse() {
            (self.toml, self.done) = (toml, done);
            self.steps[done - 1] = self.text();
        }
    }

    pub fn weapon(&self) -> &str {
        self.toml.get("weapon").map_or("", |it| text_of(it, "name"))
    }

    pub fn nodes(&self) -> impl Iterator<Item = (&str, &Item)> {
        self.toml.get("node").and_then(Item::as_table_like).into_iter().flat_map(|it| it.iter())
    }

    pub fn edges(&self) -> impl Iterator<Item = &Item> {
        members(self.toml.get("edge"))
    }

    pub fn mapping(&self) -> impl Iterator<Item = &Item> {
        members(self.toml.get("mapping"))
    }

    pub fn mapping_mut(&mut self) -> &mut Item {
        self.toml.entry("mapping").or_insert(ArrayOfTables::new().into())
    }

    pub fn clip_seconds(&self, name: &str) -> Option<f64> {
        number(self.toml.get("clip")?.get(name)?.get("seconds"))
    }

    pub fn part_mut(&mut self, part: &Part) -> Option<&mut Item> {
        match part {
            Part::Node(name) => self.toml.as_table_mut().get_mut("node")?.as_table_like_mut()?.get_mut(name),
            Part::Edge(index) => self.toml.as_table_mut().get_mut("edge")?.get_mut(*index),
        }
    }

    /// The node or edge that a line of its text belongs to.
    pub fn part_at(&self, line: usize) -> Option<Part> {
        let text = self.text();
        let spanned = toml_edit::Document::parse(&text[..]).ok()?;
        let nodes = spanned.get("node").and_then(Item::as_table_like).into_iter().flat_map(|it| it.iter());
        let nodes = nodes.map(|(name, it)| (it, Some(Part::Node(name.to_owned()))));
        let edges = members(spanned.get("edge")).enumerate().map(|(index, it)| (it, Some(Part::Edge(index))));
        let others = spanned
            .iter()
            .filter(|it| !["node", "edge"].contains(&it.0))
            .map(|it| it.1)
            .chain(members(spanned.get("mapping")));
        let starts = nodes
            .chain(edges)
            .chain(others.map(|it| (it, None)))
            .filter_map(|(it, part)| Some((line_at(&text, it.span()?.start), part)));
        starts.filter(|it| it.0 <= line).max_by_key(|it| it.0)?.1
    }

    pub fn add_node(&mut self, position: [f32; 2], kind: Option<&str>) -> Part {
        let mut names = (1..).map(|count| format!("{}-{count}", kind.unwrap_or("cut")));
        let name = names.find(|name| self.nodes().all(|it| it.0 != name)).unwrap_or_default();
        let mut node = Item::Table(Table::new());
        match kind {
            Some(kind) => set(&mut node, "kind", kind),
            None => set(&mut node, "tasks", Array::new()),
        }
        TASKS.into_iter().filter(|_| kind.is_none()).for_each(|task| push(&mut node["tasks"], task));
        self.toml.entry("node").or_insert(Table::new().into()).as_table_like_mut().map(|it| it.insert(&name, node));
        self.place(&name, position);
        Part::Node(name)
    }

    pub fn place(&mut self, node: &str, position: [f32; 2]) {
        if let Some(node) = self.part_mut(&Part::Node(node.to_owned())) {
            set(node, "position", Array::from_iter(position.map(|it| f64::from(it.round()))));
        }
    }

    /// On the first trigger that no edge from that node has.
    pub fn connect(&mut self, from: &str, to: &str) -> Part {
        let is_taken =
            |trigger: &str| self.edges().any(|it| text_of(it, "from") == from && text_of(it, "trigger") == trigger);
        let trigger =
            self.mapping().map(|it| text_of(it, "trigger")).min_by_key(|it| is_taken(it)).unwrap_or("Trigger.Light");
        let [from, to, trigger] = [from, to, trigger].map(Value::from);
        let edges = self.toml.entry("edge").or_insert(ArrayOfTables::new().into());
        push(edges, &format!("{{ from = {from}, to = {to}, trigger = {trigger} }}"));
        Part::Edge(self.edges().count().saturating_sub(1))
    }

    /// Its edges follow. Says whether the name was free.
    pub fn rename(&mut self, old: &str, new: &str) -> bool {
        let nodes = self.toml.as_table_mut().get_mut("node").and_then(Item::as_table_like_mut);
        let Some(nodes) = nodes.filter(|it| !new.is_empty() && !it.contains_key(new)) else { return false };
        nodes.remove(old).map(|node| nodes.insert(new, node));
        for (index, end) in (0..self.edges().count()).flat_map(|index| [(index, "from"), (index, "to")]) {
            self.part_mut(&Part::Edge(index))
                .filter(|it| text_of(it, end) == old)
                .into_iter()
                .for_each(|it| set(it, end, new));
        }
        true
    }

    /// A node's edges go with it.
    pub fn remove(&mut self, part: &Part) {
        let goes = |&(index, edge): &(usize, &Item)| match part {
            Part::Node(name) => text_of(edge, "from") == name || text_of(edge, "to") == name,
            Part::Edge(chosen) => index == *chosen,
        };
        let gone: Vec<usize> = self.edges().enumerate().filter(goes).map(|it| it.0).collect();
        gone.into_iter().rev().for_each(|index| remove_member(&mut self.toml["edge"], index));
        if let (Part::Node(name), Some(nodes)) =
            (part, self.toml.as_table_mut().get_mut("node").and_then(Item::as_table_like_mut))
        {
            nodes.remove(name);
        }
    }
}

#[cfg(test)]
mod tests {
    use deepswell::Error;

    use super::*;

    const CUTLASS: &str = include_str!("../../../../assets/combat/cutlass.toml");

    fn fault(document: &Document) -> Option<Option<Part>> {
        match crate::check::load_in_its_folder(&document.path, &document.text()) {
            Err(Error::Line { line, .. }) => Some(document.part_at(line)),
            other => other.map(|_| None).unwrap(),
        }
    }

    #[test]
    fn edits_are_undone_and_a_save_changes_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let (path, commented) =
            (folder.path().join("c.toml"), CUTLASS.replace("[node.thrust]", "# Deep.\n[node.thrust] # Keep."));
        for original in [commented.clone(), format!("\u{feff}{}", commented.replace('\n', "\r\n"))] {
            std::fs::write(&path, &original).unwrap();
            let mut document = Document::open(&path).unwrap();
            let added = document.add_node([5.0, 6.0], None);
            assert_eq!(fault(&document), Some(Some(added.clone())), "it is unreachable");
            document.end_step();
            let edge = document.connect("thrust", "cut-1");
            assert_eq!(fault(&document), Some(Some(edge.clone())), "the thrust has no window");
            document.remove(&edge);
            document.connect("slash", "cut-1");
            assert!(
                document.rename("thrust", "lunge") && !document.rename("lunge", "slash") && fault(&document).is_none()
            );
            document.save().unwrap();
            assert!(
                std::fs::read_to_string(&path).unwrap().replace('\r', "").contains("# Deep.\n[node.lunge] # Keep.")
            );

            (0..5).for_each(|_| document.undo());
            document.save().unwrap();
            assert_eq!(std::fs::read_to_string(&path).unwrap(), original);
            document.redo();
            assert!(document.nodes().any(|it| it.0 == "cut-1") && !document.is_saved());
            std::fs::write(&path, "changed").unwrap();
            assert!(document.save().is_err() && document.save().is_ok());
        }
    }

    #[test]
    fn a_new_file_is_a_sound_weapon_and_a_node_takes_its_edges_with_it() {
        let folder = tempfile::tempdir().unwrap();
        let mut document = Document::open(&folder.path().join("dirk.toml")).unwrap();
        assert!(document.weapon() == "dirk" && fault(&document).is_none() && !document.is_saved());
        document.remove(&Part::Node("cut-1".into()));
        assert_eq!((document.nodes().count(), document.edges().count()), (1, 0));
    }
}
