//! The debug view of what floats things: probes, panels, waterlines and forces, drawn over the picture.

use deepswell::glam::DVec3;
use deepswell::{BodyState, Camera, Floater, ForceKind, Ship};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, vec2};

use super::stage::Stage;

struct Sketch {
    painter: Painter,
    screen: Rect,
    camera: Camera,
}

pub fn draw(context: &egui::Context, stage: &Stage) {
    let (screen, camera) = (context.content_rect(), stage.scene.camera);
    let sketch = Sketch { painter: context.layer_painter(egui::LayerId::background()), camera, screen };
    for id in stage.world.bodies() {
        stage.world.floater(id).into_iter().for_each(|floater| sketch.probes(floater));
        if let Some((ship, state)) = stage.world.ship(id).zip(stage.state(id)) {
            sketch.hull(ship, &state);
            sketch.forces(ship, stage.site.sea.settings().gravity_m_s2);
        }
    }
}

impl Sketch {
    fn project(&self, point_m: DVec3) -> Option<Pos2> {
        crate::display::lens::project(&self.camera, self.screen, point_m).map(|it| it.0)
    }

    fn line(&self, [from_m, to_m]: [DVec3; 2], width: f32, colour: Color32) {
        if let Some(ends) = self.project(from_m).zip(self.project(to_m)) {
            self.painter.line_segment(ends.into(), Stroke::new(width, colour));
        }
    }

    fn dot(&self, point_m: DVec3, colour: Color32, label: &str) {
        if let Some(dot) = self.project(point_m) {
            self.painter.circle(dot, 3.5, colour, Stroke::new(1.0, Color32::BLACK));
            for (offset, colour) in [(vec2(7.0, 1.0), Color32::BLACK), (vec2(6.0, 0.0), Color32::WHITE)] {
                self.painter.text(dot + offset, Align2::LEFT_CENTER, label, FontId::proportional(12.0), colour);
            }
        }
    }

    /// Each probe as a dot, yellow when dry and blue when covered, with a line to the surface.
    fn probes(&self, floater: &Floater) {
        const NAMED_WITHIN_CELLS: f64 = 8.0;
        for (probe, reading) in floater.probes().iter().zip(floater.readings()) {
            let colour = Color32::YELLOW.lerp_to_gamma(Color32::from_rgb(0, 110, 255), reading.fill as f32);
            let is_near =
                reading.position_m.distance(self.camera.position_m) < NAMED_WITHIN_CELLS * probe.size_m.length();
            self.line([reading.position_m, reading.position_m.with_y(reading.water_height_m)], 1.5, Color32::WHITE);
            self.dot(reading.position_m, colour, if is_near { &probe.name } else { "" });
        }
    }

    /// The panels that face the eye, the waterline, and any holes and slams.
    fn hull(&self, ship: &Ship, state: &BodyState) {
        for [a, b, c] in ship.hull().panels().map(|corners_m| corners_m.map(|it| state.to_world(it))) {
            if (b - a).cross(c - a).dot(self.camera.position_m - a) > 0.0 {
                [[a, b], [b, c], [c, a]]
                    .into_iter()
                    .for_each(|edge| self.line(edge, 1.0, Color32::from_rgba_unmultiplied(255, 120, 220, 130)));
            }
        }
        ship.waterline().for_each(|ends_m| self.line(ends_m.map(|it| state.to_world(it)), 2.0, Color32::CYAN));
        ship.holes().for_each(|(_, hole)| self.dot(state.to_world(hole.position_m), Color32::RED, "hole"));
        ship.slams().iter().for_each(|slam| self.dot(slam.position_m, Color32::WHITE, "slam"));
    }

    /// An arrow's length goes as the cube root of its force, so that a sail's shows beside the water's.
    fn forces(&self, ship: &Ship, gravity_m_s2: f64) {
        let (weight_n, length_m) = (ship.hull().mass().mass_kg * gravity_m_s2, ship.hull().size_m().x);
        for force in ship.forces().filter(|force| force.force_n.length() > 1e-4 * weight_n) {
            let colour = match force.kind {
                ForceKind::Pressure | ForceKind::Flood => Color32::from_rgb(80, 160, 255),
                ForceKind::Sail | ForceKind::Windage => Color32::LIGHT_GREEN,
                _ => Color32::ORANGE,
            };
            let (direction, size_n) = force.force_n.normalize_and_length();
            let tip_m = force.position_m + direction * 0.5 * length_m * (size_n / weight_n).cbrt();
            self.line([force.position_m, tip_m], 2.5, colour);
            self.dot(tip_m, colour, &format!("{:?} {:.1} kN", force.kind, size_n / 1e3));
        }
    }
}
