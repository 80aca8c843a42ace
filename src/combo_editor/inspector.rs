//! The property panel. It edits the selected node or edge, or the input mappings if nothing is selected.

use std::collections::BTreeSet;

use egui::{Color32, DragValue, TextEdit, Ui};
use toml_edit::{Array, Item, Value};

use super::document::{Document, Element};
use super::toml_items::{as_number, members, push_member, remove_member, string_at};
use crate::window::toml_file::{self, set};

/// A button's label, and the inline table that the button adds to a list.
type Template = (&'static str, &'static str);

const TASK_TEMPLATES: &[Template] = &[
    ("window", r#"{ do = "window", from = 0.1, to = 0.3 }"#),
    ("sweep", r#"{ do = "sweep", from = 0.15, to = 0.3, damage = 10.0 }"#),
    ("lunge", r#"{ do = "lunge", from = 0.0, to = 0.2, speed = 2.0 }"#),
    ("effect", r#"{ do = "effect", at = 0.0, effect = "dodging" }"#),
    ("cue", r#"{ do = "cue", at = 0.1, cue = "Cue.Swing" }"#),
];
const CONDITION_TEMPLATES: &[Template] = &[
    ("hit", r#"{ is = "hit" }"#),
    ("after", r#"{ is = "after", seconds = 0.3 }"#),
    ("tagged", r#"{ is = "tagged", tag = "State.Bleeding" }"#),
    ("at-least", r#"{ is = "at-least", attribute = "Health", value = 50.0 }"#),
];
const MAPPING_TEMPLATES: &[Template] = &[
    ("press", r#"{ press = "Input.Dodge", trigger = "Trigger.Dodge" }"#),
    ("release", r#"{ release = "Input.Heavy", trigger = "Trigger.HeavyReleased" }"#),
    ("tag", r#"{ tag = "Event.Combat.Hit", trigger = "Trigger.Light" }"#),
];

/// The duration (s) that a node is given when it stops taking its clip's.
const INITIAL_DURATION_S: f64 = 1.0;
const MAX_TIME_S: f64 = 600.0;
const HELP: &str = "Click a node or an edge's label to edit it. Drag from a node's dot to connect it, \
                    and drag the background to pan.";

/// The contents of the field that is being typed in, which need not yet be valid.
struct Draft {
    field: egui::Id,
    text: String,
}

#[derive(Default)]
pub struct Inspector {
    draft: Option<Draft>,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, selection: &mut Option<Element>) {
        let node_names: Vec<String> = document.nodes().map(|(name, _)| name.to_owned()).collect();
        let triggers: BTreeSet<String> =
            document.mappings().map(|mapping| string_at(mapping, "trigger").to_owned()).collect();

        if let Some(Element::Node(name)) = selection
            && let Some(new_name) = self.text_field(ui, name)
            && document.rename_node(name, &new_name)
        {
            *name = new_name;
        }
        let table = selection.as_ref().and_then(|element| document.element_mut(element));
        match (&selection, table) {
            (Some(Element::Node(_)), Some(node)) => self.edit_node(ui, node),
            (Some(Element::Edge(_)), Some(edge)) => self.edit_edge(ui, edge, &node_names, &Vec::from_iter(triggers)),
            _ => {
                ui.label(HELP);
                ui.strong("mapping");
                self.edit_list(ui, document.mappings_mut(), MAPPING_TEMPLATES);
            }
        }
    }

    fn edit_node(&mut self, ui: &mut Ui, node: &mut Item) {
        if ["entry", "any"].contains(&string_at(node, "kind")) {
            ui.label("Edges from Entry begin a combo. Edges from Any can be taken at any time in one.");
            return;
        }
        ui.horizontal(|ui| {
            let mut has_own_duration = node.get("seconds").is_some();
            if ui.checkbox(&mut has_own_duration, "Not as long as its clip").changed() {
                if has_own_duration {
                    set(node, "seconds", INITIAL_DURATION_S);
                } else {
                    toml_file::remove(node, "seconds");
                }
            }
            if has_own_duration {
                edit_time(ui, node, "seconds", INITIAL_DURATION_S);
            }
        });
        self.edit_optional_list(ui, node, "tasks", TASK_TEMPLATES);
    }

    fn edit_edge(&mut self, ui: &mut Ui, edge: &mut Item, node_names: &[String], triggers: &[String]) {
        for (key, choices) in [("from", node_names), ("to", node_names), ("trigger", triggers)] {
            ui.horizontal(|ui| {
                ui.label(key);
                edit_choice(ui, edge, key, "", choices);
            });
        }
        let mut priority = edge.get("priority").and_then(Item::as_integer).unwrap_or(0);
        if ui.add(DragValue::new(&mut priority).speed(0.05).prefix("priority ")).changed() {
            set(edge, "priority", priority);
        }
        self.edit_optional_list(ui, edge, "conditions", CONDITION_TEMPLATES);
    }

    /// Edits the list under a key. If the table has none, one is added only when something is put in it.
    fn edit_optional_list(&mut self, ui: &mut Ui, table: &mut Item, key: &str, templates: &[Template]) {
        ui.strong(key);
        let Some(table) = table.as_table_like_mut() else { return };
        let mut new_list = toml_edit::value(Array::new());
        self.edit_list(ui, table.get_mut(key).unwrap_or(&mut new_list), templates);
        if members(Some(&new_list)).next().is_some() {
            table.insert(key, new_list);
        }
    }

    fn edit_list(&mut self, ui: &mut Ui, list: &mut Item, templates: &[Template]) {
        let mut removed = None;
        for index in 0..members(Some(list)).count() {
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    if ui.button("×").clicked() {
                        removed = Some(index);
                    }
                    self.edit_member(ui, &mut list[index]);
                });
            });
        }
        if let Some(index) = removed {
            remove_member(list, index);
        }
        ui.horizontal_wrapped(|ui| {
            for (label, inline_table) in templates {
                if ui.button(format!("+ {label}")).clicked() {
                    push_member(list, inline_table);
                }
            }
        });
    }

    /// A window has widgets. Anything else is edited as a line of TOML, so a game's own tasks can be edited too.
    fn edit_member(&mut self, ui: &mut Ui, member: &mut Item) {
        if string_at(member, "do") == "window" {
            ui.colored_label(Color32::LIGHT_GREEN, "window");
            edit_time(ui, member, "from", 0.0);
            edit_time(ui, member, "to", 0.0);
            edit_choice(ui, member, "fires", "at-end", &["at-once", "at-end"].map(String::from));
            return;
        }
        let as_line = member.clone().into_value().map(|value| value.decorated("", "").to_string()).unwrap_or_default();
        let Some(typed) = self.text_field(ui, &as_line) else { return };
        let Ok(Value::InlineTable(typed)) = typed.trim().parse() else { return };
        match member {
            Item::Value(value) => toml_file::replace(value, typed.into()),
            Item::Table(table) => {
                table.clear();
                table.extend(typed.into_table());
            }
            _ => {}
        }
    }

    /// Shows a one-line field, and returns its text whenever that changes.
    ///
    /// The text is yellow while it differs from what is `stored`, as it does when the caller has refused it.
    fn text_field(&mut self, ui: &mut Ui, stored: &str) -> Option<String> {
        let field = ui.next_auto_id();
        let draft = self.draft.take_if(|draft| draft.field == field);
        let mut text = draft.map_or_else(|| stored.to_owned(), |draft| draft.text);
        let colour = (text.trim() != stored).then_some(Color32::YELLOW);
        let response = ui.add(TextEdit::singleline(&mut text).text_color_opt(colour).desired_width(f32::INFINITY));
        if response.has_focus() {
            self.draft = Some(Draft { field, text: text.clone() });
        }
        response.changed().then_some(text)
    }
}

/// Edits a time in hundredths of a second.
fn edit_time(ui: &mut Ui, table: &mut Item, key: &str, default_s: f64) {
    let mut time_s = as_number(table.get(key)).unwrap_or(default_s);
    let widget = DragValue::new(&mut time_s).speed(0.005).range(0.0..=MAX_TIME_S).clamp_existing_to_range(false);
    if ui.add(widget.prefix(format!("{key} "))).changed() {
        set(table, key, (time_s * 100.0).round() / 100.0);
    }
}

/// Edits a string with a drop-down list.
fn edit_choice(ui: &mut Ui, table: &mut Item, key: &str, default: &str, choices: &[String]) {
    let current = table.get(key).and_then(Item::as_str).unwrap_or(default).to_owned();
    egui::ComboBox::from_id_salt(key).selected_text(&current).show_ui(ui, |ui| {
        for choice in choices {
            if ui.selectable_label(*choice == current, choice).clicked() {
                set(table, key, choice);
            }
        }
    });
}
