//! What is drawn at places in the picture: damage numbers, shots, sweeps, a gun's arc, and where a blow came from.

use deepswell::combat::Notice;
use deepswell::game::{Game, GameEvent, PlayerId};
use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::{Camera, Character, StationKind};
use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, vec2};

enum Mark {
    /// Over a player's head.
    Number(PlayerId, f64),
    Tracer([DVec3; 2]),
    /// In a player's frame, with its radius.
    Sweep(PlayerId, [DVec3; 2], f64),
    /// The way to the attacker, in the frame of the player at the keys.
    Hurt(DVec2),
}

#[derive(Default)]
pub struct Marks(Vec<(Mark, f64)>);

pub struct Lens<'a> {
    pub painter: &'a Painter,
    pub camera: &'a Camera,
}

impl Lens<'_> {
    fn project(&self, point_m: DVec3) -> Option<(Pos2, f32)> {
        crate::display::lens::project(self.camera, self.painter.clip_rect(), point_m)
    }

    fn line(&self, points_m: impl IntoIterator<Item = DVec3>, stroke: Stroke) {
        self.painter.line(points_m.into_iter().filter_map(|it| Some(self.project(it)?.0)).collect(), stroke);
    }
}

impl Marks {
    pub fn note_tick(&mut self, game: &Game, me: PlayerId) {
        for event in game.events() {
            let (mark, life_s) = match *event {
                GameEvent::Combat(Notice::Damaged { blow, .. }) if blow.victim == me.into() => {
                    (Mark::Hurt(blow.toward), 1.0)
                }
                GameEvent::Combat(Notice::Damaged { blow, health, .. }) if blow.source == Some(me.into()) => {
                    (Mark::Number(blow.victim.into(), health), 1.2)
                }
                GameEvent::Combat(Notice::Shot { ends_m, .. }) => (Mark::Tracer(ends_m), 0.2),
                GameEvent::Combat(Notice::Swept { fighter, ends_m, radius_m, .. }) => {
                    (Mark::Sweep(fighter.into(), ends_m, radius_m), 0.3)
                }
                _ => continue,
            };
            self.0.push((mark, game.world().time_s() + life_s));
        }
    }

    pub fn show(&mut self, lens: &Lens, game: &Game, (me, time_s): (PlayerId, f64), has_sweeps: bool) {
        let drawn = |id: PlayerId| game.world().character_at(game.players().get(id.index())?.character_id, time_s);
        self.0.retain(|it| it.1 > time_s);
        for (mark, until_s) in &self.0 {
            let left = (until_s - time_s) as f32;
            match *mark {
                Mark::Number(victim, health) => {
                    let over_m =
                        drawn(victim).map(|it| it.world_position_m() + DVec3::Y * (2.7 - 0.7 * f64::from(left)));
                    for (at, _) in over_m.and_then(|it| lens.project(it)).into_iter() {
                        for (offset, colour) in [(1.5, Color32::BLACK), (0.0, Color32::YELLOW)] {
                            let (text, colour) = (
                                ((health * 100.0).round() / 100.0).to_string(),
                                colour.gamma_multiply((3.0 * left).min(1.0)),
                            );
                            lens.painter.text(
                                at + vec2(offset, offset),
                                Align2::CENTER_CENTER,
                                text,
                                FontId::proportional(22.0),
                                colour,
                            );
                        }
                    }
                }
                Mark::Tracer([eye_m, end_m]) => {
                    let points_m = (1..=16).map(|it| eye_m.lerp(end_m, f64::from(it) / 16.0));
                    lens.line(
                        points_m,
                        Stroke::new(1.5, Color32::from_rgb(255, 235, 170).gamma_multiply((4.0 * left).min(0.8))),
                    );
                }
                Mark::Sweep(owner, ends_m, radius_m) if has_sweeps => {
                    for (at, scale) in drawn(owner)
                        .iter()
                        .flat_map(|it| ends_m.map(|end_m| lens.project(it.frame().to_world(end_m))))
                        .flatten()
                    {
                        lens.painter.circle_stroke(at, scale * radius_m as f32, Stroke::new(1.0, Color32::RED));
                    }
                }
                Mark::Sweep(..) => {}
                Mark::Hurt(toward) => drawn(me).iter().for_each(|me| hurt(lens, me.to_world(toward), left)),
            }
        }
        drawn(me).iter().for_each(|me| sights(lens, game, me, time_s));
        let team = game.players()[me.index()].team;
        for player in game.players().iter().filter(|it| it.team != team && it.is_up() && !game.match_state().is_truce) {
            let over = drawn(player.id)
                .and_then(|it| lens.project(it.world_position_m() + DVec3::Y * 2.05))
                .filter(|it| it.1 > 8.0);
            lens.painter.extend(over.map(|(at, _)| {
                Shape::convex_polygon(vec![at, at + vec2(-4.0, -7.0), at + vec2(4.0, -7.0)], Color32::RED, Stroke::NONE)
            }));
        }
    }
}

/// An arc on the side of the screen that it came from, or a whole ring if it came from nowhere.
fn hurt(lens: &Lens, toward: DVec2, strength: f32) {
    let (ahead, rect) = ((lens.camera.target_m - lens.camera.position_m).xz(), lens.painter.clip_rect());
    let (middle_rad, half_rad) =
        if toward == DVec2::ZERO { (0.0, std::f32::consts::PI) } else { (ahead.angle_to(toward) as f32, 0.4) };
    let arc = (-16..=16_i8).map(|it| middle_rad + half_rad * f32::from(it) / 16.0);
    let points = arc.map(|it| rect.center() + vec2(it.sin(), -it.cos()) * 0.27 * rect.height()).collect();
    lens.painter.line(points, Stroke::new(7.0, Color32::RED.gamma_multiply(0.8 * strength.min(1.0))));
}

/// The path of a ball from the gun that they are at, or else a crosshair.
fn sights(lens: &Lens, game: &Game, me: &Character, time_s: f64) {
    let (world, cannon) = (game.world(), game.arena().data().cannon());
    let gun = super::station(game, me).filter(|it| it.kind == StationKind::Cannon);
    let Some((station, (ship, state))) = gun.zip(me.base().and_then(|id| Some((id, world.state_at(id, time_s)?))))
    else {
        lens.painter.circle(lens.painter.clip_rect().center(), 2.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
        return;
    };
    let flight = std::iter::successors(Some(cannon.fire(ship, &state, station, me.setting)), |ball| {
        let mut next = *ball;
        next.coast(cannon, world.water().air_m_s(), world.water().settings().gravity_m_s2, 0.03);
        (ball.position_m.y > world.water().height_m(ball.position_m.xz()) && ball.age_s < 8.0).then_some(next)
    });
    lens.line(flight.map(|it| it.position_m), Stroke::new(2.0, Color32::from_rgb(255, 220, 120).gamma_multiply(0.7)));
}
