//! Edits the chosen node or edge, or with neither the mapping.

use egui::{Color32, DragValue, TextEdit, Ui};
use toml_edit::{Array, Item, Value};

use super::document::{Document, Part};
use crate::editing::{members, number, push, remove_member, replace, set, text_of};

const TASKS: &[(&str, &str)] = &[
    ("window", r#"{ do = "window", from = 0.1, to = 0.3 }"#),
    ("sweep", r#"{ do = "sweep", from = 0.15, to = 0.3, damage = 10.0 }"#),
    ("lunge", r#"{ do = "lunge", from = 0.0, to = 0.2, speed = 2.0 }"#),
    ("effect", r#"{ do = "effect", at = 0.0, effect = "dodging" }"#),
    ("cue", r#"{ do = "cue", at = 0.1, cue = "Cue.Swing" }"#),
];
const CONDITIONS: &[(&str, &str)] = &[
    ("hit", r#"{ is = "hit" }"#),
    ("after", r#"{ is = "after", seconds = 0.3 }"#),
    ("tagged", r#"{ is = "tagged", tag = "State.Bleeding" }"#),
    ("at-least", r#"{ is = "at-least", attribute = "Health", value = 50.0 }"#),
];
const MAPPINGS: &[(&str, &str)] = &[
    ("press", r#"{ press = "Input.Dodge", trigger = "Trigger.Dodge" }"#),
    ("release", r#"{ release = "Input.Heavy", trigger = "Trigger.HeavyReleased" }"#),
    ("tag", r#"{ tag = "Event.Combat.Hit", trigger = "Trigger.Light" }"#),
];

#[derive(Default)]
pub struct Inspector {
    /// The field that is being typed in, and what is in it, which need not yet make sense.
    draft: Option<(egui::Id, String)>,
}

fn seconds(ui: &mut Ui, table: &mut Item, key: &str, usual: f64) {
    let mut seconds = number(table.get(key)).unwrap_or(usual);
    if ui
        .add(
            DragValue::new(&mut seconds)
                .speed(0.005)
                .range(0.0..=600.0)
                .clamp_existing_to_range(false)
                .prefix(format!("{key} ")),
        )
        .changed()
    {
        set(table, key, (seconds * 100.0).round() / 100.0);
    }
}

fn choice(ui: &mut Ui, table: &mut Item, key: &str, usual: &str, choices: &[String]) {
    let current = table.get(key).and_then(Item::as_str).unwrap_or(usual).to_owned();
    egui::ComboBox::from_id_salt(key).selected_text(&current).show_ui(ui, |ui| {
        let chosen: Vec<_> = choices.iter().filter(|it| ui.selectable_label(**it == current, *it).clicked()).collect();
        chosen.into_iter().for_each(|it| set(table, key, it));
    });
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, selected: &mut Option<Part>) {
        let nodes: Vec<_> = document.nodes().map(|it| it.0.to_owned()).collect();
        let triggers: std::collections::BTreeSet<_> =
            document.mapping().map(|it| text_of(it, "trigger").to_owned()).collect();
        if let Some(Part::Node(name)) = selected
            && let Some(new) = self.line(ui, name.clone()).filter(|new| document.rename(name, new))
        {
            *name = new;
        }
        match selected.as_ref().and_then(|part| Some((part, document.part_mut(part)?))) {
            Some((Part::Node(_), node)) if ["entry", "any"].contains(&text_of(node, "kind")) => {
                ui.label("Edges from Entry begin a combo. Edges from Any can be taken at any time in one.");
            }
            Some((Part::Node(_), node)) => {
                ui.horizontal(|ui| {
                    let mut is_given = node.get("seconds").is_some();
                    if ui.checkbox(&mut is_given, "Not as long as its clip").changed() && !is_given {
                        node.as_table_like_mut().map(|it| it.remove("seconds"));
                    } else if is_given {
                        node.get("seconds").is_none().then(|| set(node, "seconds", 1.0));
                        seconds(ui, node, "seconds", 1.0);
                    }
                });
                self.list_in(ui, node, "tasks", TASKS);
            }
            Some((Part::Edge(_), edge)) => {
                for (key, choices) in [("from", &nodes), ("to", &nodes), ("trigger", &Vec::from_iter(triggers))] {
                    ui.horizontal(|ui| (ui.label(key), choice(ui, edge, key, "", choices)));
                }
                let mut priority = edge.get("priority").and_then(Item::as_integer).unwrap_or(0);
                if ui.add(DragValue::new(&mut priority).speed(0.05).prefix("priority ")).changed() {
                    set(edge, "priority", priority);
                }
                self.list_in(ui, edge, "conditions", CONDITIONS);
            }
            None => {
                ui.label("Click a node or an edge's label to edit it. Drag from a node's dot to connect it, and drag the background to pan.");
                ui.strong("mapping");
                self.list(ui, document.mapping_mut(), MAPPINGS);
            }
        }
    }

    /// Gives what has been typed, whenever that changes.
    fn line(&mut self, ui: &mut Ui, stored: String) -> Option<String> {
        let id = ui.next_auto_id();
        let draft = self.draft.take_if(|it| it.0 == id).map(|it| it.1);
        let mut text = draft.unwrap_or_else(|| stored.clone());
        let colour = (text.trim() != stored).then_some(Color32::YELLOW);
        let response = ui.add(TextEdit::singleline(&mut text).text_color_opt(colour).desired_width(f32::INFINITY));
        if response.has_focus() {
            self.draft = Some((id, text.clone()));
        }
        response.changed().then_some(text)
    }

    /// A list that is not there is made only when something is put in it.
    fn list_in(&mut self, ui: &mut Ui, table: &mut Item, key: &str, templates: &[(&str, &str)]) {
        ui.strong(key);
        let Some(table) = table.as_table_like_mut() else { return };
        let mut fresh = toml_edit::value(Array::new());
        self.list(ui, table.get_mut(key).unwrap_or(&mut fresh), templates);
        if members(Some(&fresh)).next().is_some() {
            table.insert(key, fresh);
        }
    }

    fn list(&mut self, ui: &mut Ui, list: &mut Item, templates: &[(&str, &str)]) {
        let mut removed = None;
        for index in 0..members(Some(list)).count() {
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    removed = ui.button("×").clicked().then_some(index).or(removed);
                    self.member(ui, &mut list[index]);
                })
            });
        }
        removed.into_iter().for_each(|index| remove_member(list, index));
        ui.horizontal_wrapped(|ui| {
            templates.iter().filter(|it| ui.button(format!("+ {}", it.0)).clicked()).for_each(|it| push(list, it.1));
        });
    }

    /// A window has widgets. Anything else is its own line of TOML, so a game's own tasks can be edited too.
    fn member(&mut self, ui: &mut Ui, member: &mut Item) {
        if text_of(member, "do") == "window" {
            ui.colored_label(Color32::LIGHT_GREEN, "window");
            seconds(ui, member, "from", 0.0);
            seconds(ui, member, "to", 0.0);
            return choice(ui, member, "fires", "at-end", &["at-once", "at-end"].map(String::from));
        }
        let stored = member.clone().into_value().map(|it| it.decorated("", "").to_string()).unwrap_or_default();
        let Some(Ok(Value::InlineTable(typed))) = self.line(ui, stored).map(|it| it.trim().parse()) else { return };
        match member {
            Item::Value(old) => replace(old, typed.into()),
            Item::Table(old) => {
                old.clear();
                old.extend(typed.into_table());
            }
            _ => {}
        }
    }
}
