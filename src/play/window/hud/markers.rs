//! What is drawn at places in the picture: damage numbers, tracers, the damage direction indicator, melee sweeps, the
//! crosshair or a cannon's trajectory, and a marker over each enemy. The sizes and times are tuned values.

use std::f32::consts::PI;

use egui::{Align2, Color32, Context, FontId, Painter, Shape, Stroke, vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::HudView;
use crate::combat::Notice;
use crate::game::{Game, GameEvent, PlayerId};
use crate::play::window::station_of;
use crate::window::{ScreenPoint, project};
use crate::{Camera, Character, StationKind};

const TRACER_COLOUR: Color32 = Color32::from_rgb(255, 235, 170);
const TRAJECTORY_COLOUR: Color32 = Color32::from_rgb(255, 220, 120);
/// A tracer is drawn in this many pieces, so that the part in front of the camera shows even if its start does not.
const TRACER_STEPS: u32 = 16;
const TRAJECTORY_STEP_S: f64 = 0.03;
const MAX_TRAJECTORY_S: f64 = 8.0;
/// A damage number rises at this speed (m/s), and is this high (m) over the victim's feet when it goes.
const NUMBER_RISE_M_S: f64 = 0.7;
const NUMBER_FINAL_HEIGHT_M: f64 = 2.7;
/// The damage indicator's radius, as a share of the window's height.
const INDICATOR_RADIUS_SHARE: f32 = 0.27;
const INDICATOR_HALF_WIDTH_RAD: f32 = 0.4;
const INDICATOR_HALF_STEPS: i8 = 16;
const ENEMY_MARKER_HEIGHT_M: f64 = 2.05;
/// An enemy is marked only while a metre spans more than this many points there.
const MIN_ENEMY_POINTS_PER_M: f32 = 8.0;

enum MarkerKind {
    /// The health that the player has taken from someone, over that victim's head.
    DamageNumber {
        victim: PlayerId,
        health: f64,
    },
    Tracer {
        ends_m: [DVec3; 2],
    },
    /// A melee sweep's capsule, in the frame of its attacker's base.
    Sweep {
        attacker: PlayerId,
        ends_m: [DVec3; 2],
        radius_m: f64,
    },
    /// The direction of whoever has hurt the player, in the frame of the player's base.
    DamageIndicator {
        toward: DVec2,
    },
}

impl MarkerKind {
    fn of_event(event: &GameEvent, player: PlayerId) -> Option<Self> {
        let GameEvent::Combat(notice) = event else { return None };
        Some(match *notice {
            Notice::Damaged { blow, .. } if blow.victim == player.into() => {
                Self::DamageIndicator { toward: blow.toward }
            }
            Notice::Damaged { blow, health, .. } if blow.source == Some(player.into()) => {
                Self::DamageNumber { victim: blow.victim.into(), health }
            }
            Notice::Shot { ends_m, .. } => Self::Tracer { ends_m },
            Notice::Swept { fighter, ends_m, radius_m, .. } => {
                Self::Sweep { attacker: fighter.into(), ends_m, radius_m }
            }
            _ => return None,
        })
    }

    fn lifetime_s(&self) -> f64 {
        match self {
            Self::DamageNumber { .. } => 1.2,
            Self::Tracer { .. } => 0.2,
            Self::Sweep { .. } => 0.3,
            Self::DamageIndicator { .. } => 1.0,
        }
    }
}

struct Marker {
    kind: MarkerKind,
    expires_at_s: f64,
}

#[derive(Default)]
pub struct Markers {
    active: Vec<Marker>,
}

impl Markers {
    pub fn on_tick(&mut self, game: &Game, player: PlayerId) {
        for kind in game.events().iter().filter_map(|event| MarkerKind::of_event(event, player)) {
            self.active.push(Marker { expires_at_s: game.world().time_s() + kind.lifetime_s(), kind });
        }
    }

    pub fn show(&mut self, context: &Context, view: &HudView, shows_sweeps: bool) {
        let painter = MarkerPainter {
            painter: context.layer_painter(egui::LayerId::background()),
            camera: view.camera,
            game: view.session.game(),
            time_s: view.time_s,
        };
        let own_character = painter.character(view.player);

        self.active.retain(|marker| marker.expires_at_s > view.time_s);
        for marker in &self.active {
            let left_s = (marker.expires_at_s - view.time_s) as f32;
            match (&marker.kind, &own_character) {
                (&MarkerKind::DamageNumber { victim, health }, _) => painter.damage_number(victim, health, left_s),
                (&MarkerKind::Tracer { ends_m }, _) => painter.tracer(ends_m, left_s),
                (&MarkerKind::Sweep { attacker, ends_m, radius_m }, _) if shows_sweeps => {
                    painter.sweep(attacker, ends_m, radius_m);
                }
                (&MarkerKind::DamageIndicator { toward }, Some(character)) => {
                    painter.damage_indicator(character.to_world(toward), left_s);
                }
                _ => {}
            }
        }
        if let Some(character) = &own_character {
            painter.sights(character);
        }
        painter.enemy_markers(view.player);
    }
}

struct MarkerPainter<'a> {
    painter: Painter,
    camera: &'a Camera,
    game: &'a Game,
    time_s: f64,
}

impl MarkerPainter<'_> {
    /// A player's character as this frame draws it.
    fn character(&self, player: PlayerId) -> Option<Character> {
        let player = self.game.players().get(player.index())?;
        self.game.world().character_at(player.character_id, self.time_s)
    }

    fn project(&self, point_m: DVec3) -> Option<ScreenPoint> {
        project(self.camera, self.painter.clip_rect(), point_m)
    }

    fn point_above(&self, player: PlayerId, height_m: f64) -> Option<ScreenPoint> {
        self.project(self.character(player)?.world_position_m() + DVec3::Y * height_m)
    }

    fn polyline(&self, points_m: impl Iterator<Item = DVec3>, stroke: Stroke) {
        let points = points_m.filter_map(|point_m| self.project(point_m)).map(|point| point.position);
        self.painter.line(points.collect(), stroke);
    }

    fn damage_number(&self, victim: PlayerId, health: f64, left_s: f32) {
        let height_m = NUMBER_FINAL_HEIGHT_M - NUMBER_RISE_M_S * f64::from(left_s);
        let Some(point) = self.point_above(victim, height_m) else { return };
        let text = ((health * 100.0).round() / 100.0).to_string();
        let opacity = (3.0 * left_s).min(1.0);
        for (offset, colour) in [(vec2(1.5, 1.5), Color32::BLACK), (vec2(0.0, 0.0), Color32::YELLOW)] {
            let font = FontId::proportional(22.0);
            self.painter.text(
                point.position + offset,
                Align2::CENTER_CENTER,
                &text,
                font,
                colour.gamma_multiply(opacity),
            );
        }
    }

    fn tracer(&self, [eye_m, end_m]: [DVec3; 2], left_s: f32) {
        let points_m = (1..=TRACER_STEPS).map(|step| eye_m.lerp(end_m, f64::from(step) / f64::from(TRACER_STEPS)));
        let opacity = (4.0 * left_s).min(0.8);
        self.polyline(points_m, Stroke::new(1.5, TRACER_COLOUR.gamma_multiply(opacity)));
    }

    /// Draws a circle at each end of the capsule.
    fn sweep(&self, attacker: PlayerId, ends_m: [DVec3; 2], radius_m: f64) {
        let Some(attacker) = self.character(attacker) else { return };
        for end_m in ends_m {
            if let Some(point) = self.project(attacker.frame().to_world(end_m)) {
                let radius = point.points_per_m * radius_m as f32;
                self.painter.circle_stroke(point.position, radius, Stroke::new(1.0, Color32::RED));
            }
        }
    }

    /// Draws an arc on the side of the screen that the damage came from, or a whole ring if it had no direction.
    fn damage_indicator(&self, toward_attacker: DVec2, left_s: f32) {
        let screen = self.painter.clip_rect();
        let ahead = (self.camera.target_m - self.camera.position_m).xz();
        let (middle_rad, half_width_rad) = if toward_attacker == DVec2::ZERO {
            (0.0, PI)
        } else {
            (ahead.angle_to(toward_attacker) as f32, INDICATOR_HALF_WIDTH_RAD)
        };
        let points = (-INDICATOR_HALF_STEPS..=INDICATOR_HALF_STEPS).map(|step| {
            let angle_rad = middle_rad + half_width_rad * f32::from(step) / f32::from(INDICATOR_HALF_STEPS);
            screen.center() + vec2(angle_rad.sin(), -angle_rad.cos()) * INDICATOR_RADIUS_SHARE * screen.height()
        });
        self.painter.line(points.collect(), Stroke::new(7.0, Color32::RED.gamma_multiply(0.8 * left_s.min(1.0))));
    }

    /// Draws the path of a ball from the cannon that the character is at, or else a crosshair.
    fn sights(&self, character: &Character) {
        let world = self.game.world();
        if let Some(station) = station_of(self.game, character)
            && station.kind == StationKind::Cannon
            && let Some(ship) = character.base()
            && let Some(ship_state) = world.state_at(ship, self.time_s)
        {
            let (cannon, water) = (self.game.arena().data().cannon(), world.water());
            let fired = cannon.fire(ship, &ship_state, station, character.setting);
            let flight = std::iter::successors(Some(fired), |ball| {
                let is_flying =
                    ball.position_m.y > water.height_m(ball.position_m.xz()) && ball.age_s < MAX_TRAJECTORY_S;
                let mut next = *ball;
                next.coast(cannon, water.air_m_s(), water.settings().gravity_m_s2, TRAJECTORY_STEP_S);
                is_flying.then_some(next)
            });
            self.polyline(flight.map(|ball| ball.position_m), Stroke::new(2.0, TRAJECTORY_COLOUR.gamma_multiply(0.7)));
        } else {
            self.painter.circle(
                self.painter.clip_rect().center(),
                2.0,
                Color32::WHITE,
                Stroke::new(1.0, Color32::BLACK),
            );
        }
    }

    /// Draws a red triangle over each enemy who is near, unless there is a truce.
    fn enemy_markers(&self, player: PlayerId) {
        if self.game.match_state().is_truce {
            return;
        }
        let own_team = self.game.players()[player.index()].team;
        for enemy in self.game.players().iter().filter(|other| other.team != own_team && other.is_up()) {
            if let Some(point) = self.point_above(enemy.id, ENEMY_MARKER_HEIGHT_M)
                && point.points_per_m > MIN_ENEMY_POINTS_PER_M
            {
                let tip = point.position;
                let corners = vec![tip, tip + vec2(-4.0, -7.0), tip + vec2(4.0, -7.0)];
                self.painter.add(Shape::convex_polygon(corners, Color32::RED, Stroke::NONE));
            }
        }
    }
}
