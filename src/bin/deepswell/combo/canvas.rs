//! Draws the graph. Nodes are dragged by their bodies, and connected by dragging from their ports.

use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, Context, FontId, Id, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use toml_edit::Item;

use super::Fault;
use super::document::{Document, Part};
use crate::editing::{members, number, text_of};

const NODE: Vec2 = vec2(130.0, 54.0);
/// Clear of the toolbar.
const ORIGIN: Vec2 = vec2(0.0, 40.0);
const CHOSEN: Color32 = Color32::from_rgb(255, 205, 90);

#[derive(Default)]
pub struct Canvas {
    pan: Vec2,
}

/// A node with no position goes in a grid.
fn position(index: usize, node: &Item) -> Pos2 {
    let given = |axis: usize| number(node.get("position")?.get(axis)).filter(|it| it.abs() < 1e6).map(|it| it as f32);
    given(0)
        .zip(given(1))
        .map_or(Pos2::new(20.0 + 210.0 * (index % 4) as f32, 30.0 + 110.0 * (index / 4) as f32), Pos2::from)
}

fn curve(from: Pos2, to: Pos2, bow: f32, colour: Color32) -> CubicBezierShape {
    let reach = (0.45 * (to.x - from.x).abs()).clamp(40.0, 120.0);
    let points = [from, from + vec2(reach, bow), to + vec2(-reach, bow), to];
    CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::new(2.0, colour))
}

/// Sweeps in red and windows in green, along the foot of a node.
fn timeline(painter: &Painter, rect: Rect, node: &Item, document: &Document) {
    let tasks = || members(node.get("tasks"));
    let clip_s = tasks().find_map(|it| document.clip_seconds(text_of(it, "clip")));
    let last_s = tasks().filter_map(|it| number(it.get("to"))).fold(0.55, f64::max);
    let seconds = number(node.get("seconds")).or(clip_s).unwrap_or(last_s).max(0.01);
    for (row, name, colour) in [(18.0, "sweep", Color32::LIGHT_RED), (11.0, "window", Color32::LIGHT_GREEN)] {
        for task in tasks().filter(|it| text_of(it, "do") == name) {
            let x = |key, usual| {
                rect.left()
                    + 8.0
                    + (NODE.x - 16.0) * (number(task.get(key)).unwrap_or(usual) / seconds).clamp(0.0, 1.0) as f32
            };
            painter.hline(x("from", 0.0)..=x("to", seconds), rect.bottom() - row, Stroke::new(4.0, colour));
        }
    }
}

impl Canvas {
    pub fn free_place(&self, document: &Document) -> [f32; 2] {
        let places =
            (0..400).map(|it| Pos2::new(440.0 + 210.0 * (it / 5) as f32, 30.0 + 110.0 * (it % 5) as f32) - self.pan);
        let is_free = |place: &Pos2| {
            document.nodes().enumerate().all(|(index, it)| position(index, it.1).distance(*place) > 100.0)
        };
        places.into_iter().find(is_free).unwrap_or_default().into()
    }

    pub fn show(
        &mut self,
        context: &Context,
        document: &mut Document,
        selected: &mut Option<Part>,
        marks: (Option<&str>, Option<&Fault>),
    ) {
        egui::Area::new(Id::unique("canvas")).order(egui::Order::Background).fixed_pos(Pos2::ZERO).show(
            context,
            |ui| {
                let (whole, background) =
                    ui.allocate_exact_size(context.content_rect().size(), Sense::CLICK | Sense::DRAG);
                ui.painter().rect_filled(whole, 0.0, Color32::from_gray(16));
                self.pan += background.drag_delta();
                selected.take_if(|_| background.clicked());
                let boxes = document.nodes().enumerate().map(|(index, (name, node))| {
                    (name.to_owned(), Rect::from_min_size(position(index, node) + ORIGIN + self.pan, NODE))
                });
                let boxes: Vec<_> = boxes.collect();
                let colour = |part: &Part, selected: &Option<Part>| match marks.1 {
                    Some(fault) if fault.part.as_ref() == Some(part) => Color32::RED,
                    _ if selected.as_ref() == Some(part) => CHOSEN,
                    _ => Color32::from_gray(130),
                };
                edges(ui, document, &boxes, selected, &colour);
                for (name, rect) in &boxes {
                    let part = Part::Node(name.clone());
                    draw_node(ui.painter(), document, (name, *rect), marks.0 == Some(name), colour(&part, selected));
                    if let Some(fault) = marks.1.filter(|it| it.part.as_ref() == Some(&part)) {
                        let text = ui.painter().layout(
                            fault.reason.clone(),
                            FontId::proportional(12.0),
                            Color32::LIGHT_RED,
                            260.0,
                        );
                        let plate = Rect::from_min_size(rect.left_bottom() + vec2(0.0, 5.0), text.size());
                        ui.painter().rect_filled(plate.expand(3.0), 3.0, Color32::BLACK);
                        ui.painter().galley(plate.min, text, Color32::LIGHT_RED);
                    }
                    self.handle(ui, document, (name, *rect), &boxes, selected);
                }
            },
        );
    }

    fn handle(
        &self,
        ui: &Ui,
        document: &mut Document,
        (name, rect): (&str, Rect),
        boxes: &[(String, Rect)],
        selected: &mut Option<Part>,
    ) {
        let body = ui.interact(rect, Id::unique(("node", name)), Sense::CLICK | Sense::DRAG);
        if body.clicked() || body.dragged() {
            *selected = Some(Part::Node(name.to_owned()));
        }
        if body.drag_delta() != Vec2::ZERO {
            document.place(name, (rect.min + body.drag_delta() - ORIGIN - self.pan).into());
        }
        let port = ui.interact(
            Rect::from_center_size(rect.right_center(), Vec2::splat(22.0)),
            Id::unique(("port", name)),
            Sense::DRAG,
        );
        let Some(pointer) = port.interact_pointer_pos() else { return };
        ui.painter().add(curve(rect.right_center(), pointer, 0.0, CHOSEN));
        if let Some((to, _)) = boxes.iter().find(|it| port.drag_stopped() && it.1.shrink(6.0).contains(pointer)) {
            *selected = Some(document.connect(name, to));
        }
    }
}

fn draw_node(painter: &Painter, document: &Document, (name, rect): (&str, Rect), is_playing: bool, edge: Color32) {
    let Some((_, node)) = document.nodes().find(|it| it.0 == name) else { return };
    let fill = match text_of(node, "kind") {
        _ if is_playing => Color32::from_rgb(30, 120, 50),
        "entry" => Color32::from_rgb(30, 60, 110),
        "any" => Color32::from_rgb(85, 45, 110),
        _ => Color32::from_gray(48),
    };
    painter.rect(rect, 6.0, fill, Stroke::new(2.0, edge), StrokeKind::Inside);
    painter.text(
        rect.center_top() + vec2(0.0, 8.0),
        Align2::CENTER_TOP,
        name,
        FontId::proportional(15.0),
        Color32::WHITE,
    );
    painter.circle_filled(rect.right_center(), 6.0, Color32::from_gray(210));
    timeline(painter, rect, node, document);
}

/// Each is chosen by its label.
fn edges(
    ui: &Ui,
    document: &Document,
    boxes: &[(String, Rect)],
    selected: &mut Option<Part>,
    colour: &dyn Fn(&Part, &Option<Part>) -> Color32,
) {
    let ends =
        |edge: &Item| ["from", "to"].map(|end| boxes.iter().find(|it| it.0 == text_of(edge, end)).map(|it| it.1));
    let under_the_labels = ui.painter().add(egui::Shape::Noop);
    let mut curves = Vec::new();
    for (index, edge) in document.edges().enumerate() {
        let ([from, to], part) = (ends(edge), Part::Edge(index));
        // An edge to nowhere is a stub.
        let start = from
            .map(|it| it.right_center())
            .or(to.map(|it| it.left_center() - vec2(90.0, 50.0)))
            .unwrap_or(Pos2::new(40.0, 70.0));
        let end = to.map_or(start + vec2(90.0, 50.0), |it| it.left_center());
        let twins = document.edges().take(index).filter(|it| ends(it) == [from, to]).count() as f32;
        let shape = curve(start, end, 32.0 * twins + if end.x < start.x { 70.0 } else { 0.0 }, colour(&part, selected));
        let trigger = text_of(edge, "trigger").trim_start_matches("Trigger.");
        let label = format!("{trigger}{}", if members(edge.get("conditions")).next().is_some() { " if…" } else { "" });
        let label = ui.painter().layout_no_wrap(label, FontId::proportional(12.0), Color32::WHITE);
        let plate = Rect::from_center_size(shape.sample(0.5), label.size() + vec2(8.0, 4.0));
        curves.push(shape.into());
        ui.painter().arrow(end - vec2(14.0, 0.0), vec2(14.0, 0.0), Stroke::new(2.0, colour(&part, selected)));
        ui.painter().rect(
            plate,
            4.0,
            Color32::from_gray(28),
            Stroke::new(1.0, colour(&part, selected)),
            StrokeKind::Inside,
        );
        ui.painter().galley(plate.min + vec2(4.0, 2.0), label, Color32::WHITE);
        if ui.interact(plate, Id::unique(("edge", index)), Sense::CLICK).clicked() {
            *selected = Some(part);
        }
    }
    ui.painter().set(under_the_labels, egui::Shape::Vec(curves));
}
