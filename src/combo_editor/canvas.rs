//! Draws the graph. A node is moved by dragging its body, and connected by dragging from its port. Sizes are in egui's
//! points.

use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, Context, FontId, Id, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2,
};
use toml_edit::Item;

use super::document::{Diagnostic, Document, Element};
use super::toml_items::{as_number, members, string_at};

const NODE_SIZE: Vec2 = vec2(130.0, 54.0);
/// Where the graph's origin is in the window before it is panned, which is clear of the toolbar.
const ORIGIN: Vec2 = vec2(0.0, 40.0);
/// The spacing of the grid that nodes are put on when they have no position.
const GRID_SPACING: Vec2 = vec2(210.0, 110.0);
/// A new node is put at least this far from any other.
const MIN_NODE_DISTANCE: f32 = 100.0;
/// A position that is farther out than this is ignored, since nobody could pan to it.
const MAX_COORDINATE: f64 = 1e6;
/// The side of the square round a port that a drag can start in.
const PORT_GRAB_SIZE: f32 = 22.0;
/// An edge whose node does not exist is drawn as a stub of this extent.
const STUB: Vec2 = vec2(90.0, 50.0);
/// Each further edge between the same two nodes sags by this much more.
const PARALLEL_EDGE_SAG: f32 = 32.0;
/// An edge that runs from right to left sags by this much, to pass under its nodes.
const BACKWARD_EDGE_SAG: f32 = 70.0;
/// The gap between a node's sides and its timeline.
const TIMELINE_MARGIN: f32 = 8.0;
/// The length (s) of the timeline of a node whose clip is defined in another file, unless a task ends later.
const DEFAULT_DURATION_S: f64 = 0.55;
const MIN_DURATION_S: f64 = 0.01;

const SELECTED_COLOUR: Color32 = Color32::from_rgb(255, 205, 90);
const PLAYING_FILL: Color32 = Color32::from_rgb(30, 120, 50);
const ENTRY_FILL: Color32 = Color32::from_rgb(30, 60, 110);
const ANY_FILL: Color32 = Color32::from_rgb(85, 45, 110);
const ATTACK_FILL: Color32 = Color32::from_gray(48);

/// What the canvas marks, besides the selection.
pub struct Highlights<'a> {
    pub playing_node: Option<&'a str>,
    pub diagnostic: Option<&'a Diagnostic>,
}

impl Highlights<'_> {
    fn diagnostic_of(&self, element: &Element) -> Option<&Diagnostic> {
        self.diagnostic.filter(|diagnostic| diagnostic.element.as_ref() == Some(element))
    }

    fn outline_colour(&self, element: &Element, selection: Option<&Element>) -> Color32 {
        if self.diagnostic_of(element).is_some() {
            Color32::RED
        } else if selection == Some(element) {
            SELECTED_COLOUR
        } else {
            Color32::from_gray(130)
        }
    }
}

/// A node's place in the window in this frame.
struct NodeBox {
    name: String,
    rect: Rect,
}

#[derive(Default)]
pub struct Canvas {
    pan: Vec2,
}

impl Canvas {
    /// A position in the graph for a new node, which is in view and clear of the others.
    pub fn free_position(&self, document: &Document) -> [f32; 2] {
        const ROWS: usize = 5;
        const MAX_CANDIDATES: usize = 400;
        let mut candidates = (0..MAX_CANDIDATES).map(|index| {
            Pos2::new(440.0, 30.0) + GRID_SPACING * vec2((index / ROWS) as f32, (index % ROWS) as f32) - self.pan
        });
        let is_free = |candidate: &Pos2| {
            let mut positions = document.nodes().enumerate().map(|(index, (_, node))| node_position(index, node));
            positions.all(|position| position.distance(*candidate) > MIN_NODE_DISTANCE)
        };
        candidates.find(is_free).unwrap_or_default().into()
    }

    pub fn show(
        &mut self,
        context: &Context,
        document: &mut Document,
        selection: &mut Option<Element>,
        highlights: &Highlights,
    ) {
        let area = egui::Area::new(Id::unique("canvas")).order(egui::Order::Background).fixed_pos(Pos2::ZERO);
        area.show(context, |ui| {
            let (whole, background) = ui.allocate_exact_size(context.content_rect().size(), Sense::CLICK | Sense::DRAG);
            ui.painter().rect_filled(whole, 0.0, Color32::from_gray(16));
            self.pan += background.drag_delta();
            if background.clicked() {
                *selection = None;
            }

            let boxes = self.lay_out_nodes(document);
            show_edges(ui, document, &boxes, selection, highlights);
            for node_box in &boxes {
                draw_node(ui.painter(), document, node_box, selection.as_ref(), highlights);
                self.handle_body_drag(ui, document, node_box, selection);
                handle_port_drag(ui, document, node_box, &boxes, selection);
            }
        });
    }

    fn lay_out_nodes(&self, document: &Document) -> Vec<NodeBox> {
        let boxes = document.nodes().enumerate().map(|(index, (name, node))| NodeBox {
            name: name.to_owned(),
            rect: Rect::from_min_size(node_position(index, node) + ORIGIN + self.pan, NODE_SIZE),
        });
        boxes.collect()
    }

    fn handle_body_drag(&self, ui: &Ui, document: &mut Document, node_box: &NodeBox, selection: &mut Option<Element>) {
        let NodeBox { name, rect } = node_box;
        let body = ui.interact(*rect, Id::unique(("node", name)), Sense::CLICK | Sense::DRAG);
        if body.clicked() || body.dragged() {
            *selection = Some(Element::Node(name.clone()));
        }
        if body.drag_delta() != Vec2::ZERO {
            document.move_node(name, (rect.min + body.drag_delta() - ORIGIN - self.pan).into());
        }
    }
}

/// Draws the edge that is being dragged from a node's port, and adds it if it is dropped on a node.
fn handle_port_drag(
    ui: &Ui,
    document: &mut Document,
    from: &NodeBox,
    boxes: &[NodeBox],
    selection: &mut Option<Element>,
) {
    let port_rect = Rect::from_center_size(from.rect.right_center(), Vec2::splat(PORT_GRAB_SIZE));
    let port = ui.interact(port_rect, Id::unique(("port", &from.name)), Sense::DRAG);
    let Some(pointer) = port.interact_pointer_pos() else { return };
    ui.painter().add(edge_curve(from.rect.right_center(), pointer, 0.0, SELECTED_COLOUR));
    if port.drag_stopped()
        && let Some(to) = boxes.iter().find(|node_box| node_box.rect.shrink(6.0).contains(pointer))
    {
        *selection = Some(document.connect(&from.name, &to.name));
    }
}

/// The position that the file gives a node, or else its place on a grid.
fn node_position(index: usize, node: &Item) -> Pos2 {
    const COLUMNS: usize = 4;
    let coordinate =
        |axis: usize| as_number(node.get("position")?.get(axis)).filter(|value| value.abs() < MAX_COORDINATE);
    match (coordinate(0), coordinate(1)) {
        (Some(x), Some(y)) => Pos2::new(x as f32, y as f32),
        _ => Pos2::new(20.0, 30.0) + GRID_SPACING * vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32),
    }
}

fn draw_node(
    painter: &Painter,
    document: &Document,
    node_box: &NodeBox,
    selection: Option<&Element>,
    highlights: &Highlights,
) {
    let (name, rect) = (node_box.name.as_str(), node_box.rect);
    let Some(node) = document.node(name) else { return };
    let element = Element::Node(name.to_owned());
    let fill = match string_at(node, "kind") {
        _ if highlights.playing_node == Some(name) => PLAYING_FILL,
        "entry" => ENTRY_FILL,
        "any" => ANY_FILL,
        _ => ATTACK_FILL,
    };
    painter.rect(rect, 6.0, fill, Stroke::new(2.0, highlights.outline_colour(&element, selection)), StrokeKind::Inside);
    let title_position = rect.center_top() + vec2(0.0, 8.0);
    painter.text(title_position, Align2::CENTER_TOP, name, FontId::proportional(15.0), Color32::WHITE);
    painter.circle_filled(rect.right_center(), 6.0, Color32::from_gray(210));
    draw_timeline(painter, rect, node, document);

    if let Some(diagnostic) = highlights.diagnostic_of(&element) {
        let text = painter.layout(diagnostic.message.clone(), FontId::proportional(12.0), Color32::LIGHT_RED, 260.0);
        let text_rect = Rect::from_min_size(rect.left_bottom() + vec2(0.0, 5.0), text.size());
        painter.rect_filled(text_rect.expand(3.0), 3.0, Color32::BLACK);
        painter.galley(text_rect.min, text, Color32::LIGHT_RED);
    }
}

/// Draws a node's sweeps in red and its windows in green, along its foot.
fn draw_timeline(painter: &Painter, rect: Rect, node: &Item, document: &Document) {
    let tasks = || members(node.get("tasks"));
    let clip_s = tasks().find_map(|task| document.clip_duration_s(string_at(task, "clip")));
    let last_end_s = tasks().filter_map(|task| as_number(task.get("to"))).fold(DEFAULT_DURATION_S, f64::max);
    let duration_s = as_number(node.get("seconds")).or(clip_s).unwrap_or(last_end_s).max(MIN_DURATION_S);
    let x_at = |time_s: f64| {
        let share = (time_s / duration_s).clamp(0.0, 1.0) as f32;
        rect.left() + TIMELINE_MARGIN + (NODE_SIZE.x - 2.0 * TIMELINE_MARGIN) * share
    };

    for (kind, height, colour) in [("sweep", 18.0, Color32::LIGHT_RED), ("window", 11.0, Color32::LIGHT_GREEN)] {
        for task in tasks().filter(|task| string_at(task, "do") == kind) {
            let start_s = as_number(task.get("from")).unwrap_or(0.0);
            let end_s = as_number(task.get("to")).unwrap_or(duration_s);
            painter.hline(x_at(start_s)..=x_at(end_s), rect.bottom() - height, Stroke::new(4.0, colour));
        }
    }
}

/// Draws each edge as a curve with a label, which is clicked to select it.
fn show_edges(
    ui: &Ui,
    document: &Document,
    boxes: &[NodeBox],
    selection: &mut Option<Element>,
    highlights: &Highlights,
) {
    let rect_of = |name: &str| boxes.iter().find(|node_box| node_box.name == name).map(|node_box| node_box.rect);
    let end_rects = |edge: &Item| (rect_of(string_at(edge, "from")), rect_of(string_at(edge, "to")));
    // The curves are put in this slot afterward, so that none is drawn over another's label.
    let curves_slot = ui.painter().add(Shape::Noop);
    let mut curves = Vec::new();

    for (index, edge) in document.edges().enumerate() {
        let element = Element::Edge(index);
        let colour = highlights.outline_colour(&element, selection.as_ref());
        let (from, to) = end_rects(edge);
        let start = match (from, to) {
            (Some(from), _) => from.right_center(),
            (None, Some(to)) => to.left_center() - STUB,
            (None, None) => Pos2::new(40.0, 70.0),
        };
        let end = to.map_or(start + STUB, |to| to.left_center());
        let earlier_parallels = document.edges().take(index).filter(|other| end_rects(other) == (from, to)).count();
        let sag = PARALLEL_EDGE_SAG * earlier_parallels as f32 + if end.x < start.x { BACKWARD_EDGE_SAG } else { 0.0 };

        let curve = edge_curve(start, end, sag, colour);
        let arrow = vec2(14.0, 0.0);
        ui.painter().arrow(end - arrow, arrow, Stroke::new(2.0, colour));
        let label_rect = draw_edge_label(ui.painter(), edge, curve.sample(0.5), colour);
        if ui.interact(label_rect, Id::unique(("edge", index)), Sense::CLICK).clicked() {
            *selection = Some(element);
        }
        curves.push(curve.into());
    }
    ui.painter().set(curves_slot, Shape::Vec(curves));
}

/// Draws an edge's trigger, with "if…" if it has conditions, and returns where that is.
fn draw_edge_label(painter: &Painter, edge: &Item, centre: Pos2, outline_colour: Color32) -> Rect {
    const PADDING: Vec2 = vec2(4.0, 2.0);
    let trigger = string_at(edge, "trigger").trim_start_matches("Trigger.");
    let suffix = if members(edge.get("conditions")).next().is_some() { " if…" } else { "" };
    let text = painter.layout_no_wrap(format!("{trigger}{suffix}"), FontId::proportional(12.0), Color32::WHITE);
    let rect = Rect::from_center_size(centre, text.size() + 2.0 * PADDING);
    painter.rect(rect, 4.0, Color32::from_gray(28), Stroke::new(1.0, outline_colour), StrokeKind::Inside);
    painter.galley(rect.min + PADDING, text, Color32::WHITE);
    rect
}

/// A cubic Bézier curve that leaves `start` to the right and enters `end` from the left.
fn edge_curve(start: Pos2, end: Pos2, sag: f32, colour: Color32) -> CubicBezierShape {
    let tangent_length = (0.45 * (end.x - start.x).abs()).clamp(40.0, 120.0);
    let points = [start, start + vec2(tangent_length, sag), end + vec2(-tangent_length, sag), end];
    CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::new(2.0, colour))
}
