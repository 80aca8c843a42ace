//! `deepswell combo`: a node editor for a weapon's combo graph.

mod canvas;
mod document;
mod inspector;
mod rehearsal;

use std::path::PathBuf;

use anyhow::Result;
use deepswell::Error;
use egui::{Align2, Color32, Context, Key, KeyboardShortcut, Modifiers};

use crate::display::app::{self, Frame, Show, Then};
use crate::flags::Flags;
use canvas::Canvas;
use document::{Document, Part};
use inspector::Inspector;
use rehearsal::Rehearsal;

#[derive(clap::Args)]
pub struct Arguments {
    /// A weapon's file. One that is not there yet starts as a weapon with one cut
    file: PathBuf,
}

pub fn run(Arguments { file }: &Arguments, flags: &Flags) -> Result<()> {
    let document = Document::open(file)?;
    app::run([1280, 720].into(), flags, "edit the file as text, and use `deepswell check`", |_, _| {
        Ok(Editor {
            document,
            checked: String::new(),
            fault: None,
            message: String::new(),
            selected: None,
            canvas: Canvas::default(),
            inspector: Inspector::default(),
            rehearsal: None,
        })
    })
}

/// What is wrong with the file, and the node or edge that it is in.
pub struct Fault {
    pub part: Option<Part>,
    pub reason: String,
}

struct Editor {
    document: Document,
    /// The text that `fault` is about.
    checked: String,
    fault: Option<Fault>,
    message: String,
    selected: Option<Part>,
    canvas: Canvas,
    inspector: Inspector,
    /// Of the last text that was sound.
    rehearsal: Option<Rehearsal>,
}

impl Editor {
    fn check(&mut self) {
        let text = self.document.text();
        if text == self.checked {
            return;
        }
        let loaded = crate::check::load_in_its_folder(&self.document.path, &text);
        self.fault = match loaded.and_then(|data| Rehearsal::new(data, self.document.weapon())) {
            Ok(rehearsal) => {
                self.rehearsal = Some(rehearsal);
                None
            }
            Err(Error::Line { line, reason, .. }) => {
                Some(Fault { part: self.document.part_at(line), reason: format!("line {line}: {reason}") })
            }
            Err(error) => Some(Fault { part: None, reason: error.to_string() }),
        };
        self.checked = text;
    }

    fn toolbar(&mut self, ui: &mut egui::Ui) {
        let is_typing = ui.memory(|it| it.focused().is_some());
        let mut button = |label: &str, modifiers, key| {
            let is_pressed = (!is_typing || key == Key::S)
                && ui.input_mut(|it| it.consume_shortcut(&KeyboardShortcut::new(modifiers, key)));
            ui.button(label).clicked() || is_pressed
        };
        if button("Save (Ctrl+S)", Modifiers::COMMAND, Key::S) {
            self.message = self.document.save().map_or_else(|error| format!("{error:#}"), |()| String::new());
        }
        if button("Undo (Ctrl+Z)", Modifiers::COMMAND, Key::Z) {
            self.document.undo();
        }
        if button("Redo (Ctrl+Y)", Modifiers::COMMAND, Key::Y) {
            self.document.redo();
        }
        if button("Add a node (N)", Modifiers::NONE, Key::N) {
            self.selected = Some(self.document.add_node(self.canvas.free_place(&self.document), None));
        }
        if button("Add Any (A)", Modifiers::NONE, Key::A) {
            self.selected = Some(self.document.add_node(self.canvas.free_place(&self.document), Some("any")));
        }
        if button("Remove (Del)", Modifiers::NONE, Key::Delete) {
            self.selected.take().iter().for_each(|part| self.document.remove(part));
        }
        ui.colored_label(Color32::YELLOW, &self.message);
    }

    fn show(&mut self, context: &Context, seconds: f64) {
        let playing = self.rehearsal.as_ref().and_then(Rehearsal::node);
        self.canvas.show(context, &mut self.document, &mut self.selected, (playing, self.fault.as_ref()));
        let panel = |title: &str, align, offset: [f32; 2]| {
            egui::Window::new(title).anchor(align, offset).collapsible(false).resizable(false)
        };
        panel("tools", Align2::LEFT_TOP, [6.0; 2])
            .title_bar(false)
            .show(context, |ui| ui.horizontal(|ui| self.toolbar(ui)));
        panel("Selection", Align2::RIGHT_TOP, [-6.0, 6.0]).fixed_size([390.0, 560.0]).show(context, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| self.inspector.show(ui, &mut self.document, &mut self.selected));
        });
        panel("Try it", Align2::LEFT_BOTTOM, [6.0, -6.0]).min_width(700.0).show(context, |ui| {
            self.rehearsal.iter_mut().for_each(|rehearsal| rehearsal.show(ui, &self.document, seconds));
            self.fault.iter().for_each(|fault| _ = ui.colored_label(Color32::LIGHT_RED, &fault.reason));
        });
        // A whole drag, or all that is typed in one field, is one step to undo.
        if !context.input(|it| it.pointer.any_down()) && context.memory(|it| it.focused().is_none()) {
            self.document.end_step();
        }
    }
}

impl Show for Editor {
    fn frame(&mut self, Frame { screen, overlay, seconds, .. }: Frame) -> Result<Then> {
        self.check();
        overlay.run(&screen.window, |context| self.show(context, seconds));
        Ok(Then::GoOn)
    }

    fn status(&self) -> String {
        let saved = if self.document.is_saved() { "saved" } else { "not saved" };
        let (sound, playing) =
            (if self.fault.is_some() { "faulty" } else { "sound" }, self.rehearsal.as_ref().and_then(Rehearsal::node));
        format!(
            "{}, {saved}, {sound}, playing {}",
            self.document.weapon().escape_debug(),
            playing.unwrap_or("nothing").escape_debug()
        )
    }
}

/// However its window ends.
impl Drop for Editor {
    fn drop(&mut self) {
        if !self.document.is_saved() {
            let kept = self
                .document
                .keep_a_copy()
                .map(|path| format!("The changes that were not saved are in {}", path.display()));
            crate::output::note(&kept.unwrap_or_else(|error| format!("{error:#}")));
        }
    }
}
