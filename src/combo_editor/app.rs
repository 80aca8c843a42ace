//! One frame of the editor: validate the text if it has changed, and lay out the canvas and the three panels over it.

use egui::{Align2, Color32, Context, Key, KeyboardShortcut, Modifiers, Ui};

use super::canvas::{Canvas, Highlights};
use super::document::{Diagnostic, Document, Element, NodeKind};
use super::inspector::Inspector;
use super::preview::Preview;
use crate::Result;
use crate::window::{AfterFrame, App, FrameContext};

/// The gap between a panel and the window's edge, in egui's points.
const MARGIN: f32 = 6.0;

pub struct EditorApp {
    document: Document,
    /// The text that `diagnostic` is about.
    validated_text: String,
    diagnostic: Option<Diagnostic>,
    /// Why the last save failed, if it did.
    save_error: String,
    selection: Option<Element>,
    canvas: Canvas,
    inspector: Inspector,
    /// It plays the last text that was valid.
    preview: Option<Preview>,
    log: fn(&str),
}

impl EditorApp {
    pub fn new(document: Document, log: fn(&str)) -> Self {
        Self {
            document,
            validated_text: String::new(),
            diagnostic: None,
            save_error: String::new(),
            selection: None,
            canvas: Canvas::default(),
            inspector: Inspector::default(),
            preview: None,
            log,
        }
    }

    fn validate_if_changed(&mut self) {
        let text = self.document.text();
        if text == self.validated_text {
            return;
        }
        self.validated_text = text;
        match self.document.load().and_then(|data| Preview::new(data, self.document.weapon_name())) {
            Ok(preview) => {
                self.preview = Some(preview);
                self.diagnostic = None;
            }
            Err(error) => self.diagnostic = Some(self.document.diagnose(error)),
        }
    }

    fn show(&mut self, context: &Context, elapsed_s: f64) {
        let playing_node = self.preview.as_ref().and_then(Preview::playing_node);
        let highlights = Highlights { playing_node, diagnostic: self.diagnostic.as_ref() };
        self.canvas.show(context, &mut self.document, &mut self.selection, &highlights);

        let panel = |title: &str, anchor, offset: [f32; 2]| {
            egui::Window::new(title).anchor(anchor, offset).collapsible(false).resizable(false)
        };
        panel("tools", Align2::LEFT_TOP, [MARGIN, MARGIN]).title_bar(false).show(context, |ui| {
            ui.horizontal(|ui| self.show_toolbar(ui));
        });
        panel("Selection", Align2::RIGHT_TOP, [-MARGIN, MARGIN]).fixed_size([390.0, 560.0]).show(context, |ui| {
            egui::ScrollArea::vertical()
                .show(ui, |ui| self.inspector.show(ui, &mut self.document, &mut self.selection));
        });
        panel("Try it", Align2::LEFT_BOTTOM, [MARGIN, -MARGIN]).min_width(700.0).show(context, |ui| {
            if let Some(preview) = &mut self.preview {
                preview.show(ui, &self.document, elapsed_s);
            }
            if let Some(diagnostic) = &self.diagnostic {
                ui.colored_label(Color32::LIGHT_RED, &diagnostic.message);
            }
        });

        // A whole drag, or all that is typed in one field, is one step to undo.
        let is_mid_edit =
            context.input(|input| input.pointer.any_down()) || context.memory(|memory| memory.focused().is_some());
        if !is_mid_edit {
            self.document.end_undo_step();
        }
    }

    fn show_toolbar(&mut self, ui: &mut Ui) {
        let is_typing = ui.memory(|memory| memory.focused().is_some());
        let mut command = |label: &str, modifiers, key| {
            // In a text field, every shortcut but Save belongs to the field.
            let is_shortcut_enabled = !is_typing || key == Key::S;
            let shortcut = KeyboardShortcut::new(modifiers, key);
            let is_pressed = is_shortcut_enabled && ui.input_mut(|input| input.consume_shortcut(&shortcut));
            ui.button(label).clicked() || is_pressed
        };
        if command("Save (Ctrl+S)", Modifiers::COMMAND, Key::S) {
            self.save_error = self.document.save().err().map(|error| error.to_string()).unwrap_or_default();
        }
        if command("Undo (Ctrl+Z)", Modifiers::COMMAND, Key::Z) {
            self.document.undo();
        }
        if command("Redo (Ctrl+Y)", Modifiers::COMMAND, Key::Y) {
            self.document.redo();
        }
        if command("Add a node (N)", Modifiers::NONE, Key::N) {
            self.add_node(NodeKind::Attack);
        }
        if command("Add Any (A)", Modifiers::NONE, Key::A) {
            self.add_node(NodeKind::Any);
        }
        if command("Remove (Del)", Modifiers::NONE, Key::Delete)
            && let Some(element) = self.selection.take()
        {
            self.document.remove(&element);
        }
        ui.colored_label(Color32::YELLOW, &self.save_error);
    }

    fn add_node(&mut self, kind: NodeKind) {
        let position = self.canvas.free_position(&self.document);
        self.selection = Some(Element::Node(self.document.add_node(kind, position)));
    }
}

impl App for EditorApp {
    fn frame(&mut self, frame: FrameContext) -> Result<AfterFrame> {
        self.validate_if_changed();
        frame.overlay.lay_out(&frame.surface.window, |context| self.show(context, frame.elapsed_s));
        Ok(AfterFrame::Continue)
    }

    fn status(&self) -> String {
        let weapon = self.document.weapon_name().escape_debug();
        let saved = if self.document.is_saved() { "saved" } else { "not saved" };
        let validity = if self.diagnostic.is_some() { "faulty" } else { "sound" };
        let playing = self.preview.as_ref().and_then(Preview::playing_node).unwrap_or("nothing").escape_debug();
        format!("{weapon}, {saved}, {validity}, playing {playing}")
    }
}

/// Unsaved work is rescued however the window ends, by an error or a panic too.
impl Drop for EditorApp {
    fn drop(&mut self) {
        if self.document.is_saved() {
            return;
        }
        let message = match self.document.save_recovery_copy() {
            Ok(path) => format!("The changes that were not saved are in {}", path.display()),
            Err(error) => error.to_string(),
        };
        (self.log)(&message);
    }
}
