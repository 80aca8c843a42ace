//! The debug view of what floats things: probes, hull panels, waterlines and force arrows, drawn over the picture.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, vec2};
use glam::DVec3;

use crate::viewer::live_scene::LiveScene;
use crate::window::project;
use crate::{BodyState, Camera, Floater, ForceKind, Ship};

const DRY_PROBE_COLOUR: Color32 = Color32::YELLOW;
const SUBMERGED_PROBE_COLOUR: Color32 = Color32::from_rgb(0, 110, 255);
const WATER_FORCE_COLOUR: Color32 = Color32::from_rgb(80, 160, 255);
const WIND_FORCE_COLOUR: Color32 = Color32::LIGHT_GREEN;
const OTHER_FORCE_COLOUR: Color32 = Color32::ORANGE;

/// A probe is labelled when the camera is within this many of its diagonals.
const PROBE_LABEL_RANGE: f64 = 8.0;
/// A force that is under this share of the ship's weight has no arrow.
const MIN_FORCE_SHARE: f64 = 1e-4;
/// The arrow of a force that equals the ship's weight is this share of the ship's length.
const WEIGHT_ARROW_SHARE: f64 = 0.5;

pub fn draw(context: &egui::Context, live: &LiveScene) {
    let painter = WorldPainter {
        painter: context.layer_painter(egui::LayerId::background()),
        screen: context.content_rect(),
        camera: live.scene.camera,
    };
    for id in live.world.bodies() {
        if let Some(floater) = live.world.floater(id) {
            draw_probes(&painter, floater);
        }
        if let (Some(ship), Some(state)) = (live.world.ship(id), live.state(id)) {
            draw_hull(&painter, ship, &state);
            draw_forces(&painter, ship, live.site.sea.settings().gravity_m_s2);
        }
    }
}

/// Draws each probe as a dot whose colour says how far it is submerged, with a line to the surface.
fn draw_probes(painter: &WorldPainter, floater: &Floater) {
    for (probe, reading) in floater.probes().iter().zip(floater.readings()) {
        let colour = DRY_PROBE_COLOUR.lerp_to_gamma(SUBMERGED_PROBE_COLOUR, reading.fill as f32);
        let distance_m = reading.position_m.distance(painter.camera.position_m);
        let label = if distance_m < PROBE_LABEL_RANGE * probe.size_m.length() { &probe.name } else { "" };
        let surface_m = reading.position_m.with_y(reading.water_height_m);
        painter.line(reading.position_m, surface_m, Stroke::new(1.5, Color32::WHITE));
        painter.dot(reading.position_m, colour, label);
    }
}

/// Draws the panels that face the camera, the waterline, and any holes and slams.
fn draw_hull(painter: &WorldPainter, ship: &Ship, state: &BodyState) {
    let panel_stroke = Stroke::new(1.0, Color32::from_rgba_unmultiplied(255, 120, 220, 130));
    for panel in ship.hull().panels() {
        let [a, b, c] = panel.map(|corner_m| state.to_world(corner_m));
        let faces_camera = (b - a).cross(c - a).dot(painter.camera.position_m - a) > 0.0;
        if faces_camera {
            painter.line(a, b, panel_stroke);
            painter.line(b, c, panel_stroke);
            painter.line(c, a, panel_stroke);
        }
    }
    for [start_m, end_m] in ship.waterline() {
        painter.line(state.to_world(start_m), state.to_world(end_m), Stroke::new(2.0, Color32::CYAN));
    }
    for (_, hole) in ship.holes() {
        painter.dot(state.to_world(hole.position_m), Color32::RED, "hole");
    }
    for slam in ship.slams() {
        painter.dot(slam.position_m, Color32::WHITE, "slam");
    }
}

/// An arrow's length goes as the cube root of its force, so that a sail's shows beside the water's.
fn draw_forces(painter: &WorldPainter, ship: &Ship, gravity_m_s2: f64) {
    let weight_n = ship.hull().mass().mass_kg * gravity_m_s2;
    let weight_arrow_m = WEIGHT_ARROW_SHARE * ship.hull().size_m().x;
    for force in ship.forces().filter(|force| force.force_n.length() > MIN_FORCE_SHARE * weight_n) {
        let colour = match force.kind {
            ForceKind::Pressure | ForceKind::Flood => WATER_FORCE_COLOUR,
            ForceKind::Sail | ForceKind::Windage => WIND_FORCE_COLOUR,
            _ => OTHER_FORCE_COLOUR,
        };
        let (direction, magnitude_n) = force.force_n.normalize_and_length();
        let tip_m = force.position_m + direction * weight_arrow_m * (magnitude_n / weight_n).cbrt();
        painter.line(force.position_m, tip_m, Stroke::new(2.5, colour));
        painter.dot(tip_m, colour, &format!("{:?} {:.1} kN", force.kind, magnitude_n / 1e3));
    }
}

/// Paints on the screen at positions in the world.
struct WorldPainter {
    painter: Painter,
    screen: Rect,
    camera: Camera,
}

impl WorldPainter {
    fn on_screen(&self, point_m: DVec3) -> Option<Pos2> {
        Some(project(&self.camera, self.screen, point_m)?.position)
    }

    fn line(&self, start_m: DVec3, end_m: DVec3, stroke: Stroke) {
        if let (Some(start), Some(end)) = (self.on_screen(start_m), self.on_screen(end_m)) {
            self.painter.line_segment([start, end], stroke);
        }
    }

    /// The label is white over a black shadow, so that it can be read against foam and water alike.
    fn dot(&self, point_m: DVec3, colour: Color32, label: &str) {
        let Some(centre) = self.on_screen(point_m) else { return };
        self.painter.circle(centre, 3.5, colour, Stroke::new(1.0, Color32::BLACK));
        for (offset, text_colour) in [(vec2(7.0, 1.0), Color32::BLACK), (vec2(6.0, 0.0), Color32::WHITE)] {
            self.painter.text(centre + offset, Align2::LEFT_CENTER, label, FontId::proportional(12.0), text_colour);
        }
    }
}
