//! Draws gunfire: cannonballs, the holes that they make, smoke and splinters.
//!
//! Each splinter is an instance of a mesh. The effects change nothing in the game, and all their figures are tuned
//! values.

use std::f64::consts::PI;

use glam::{DQuat, DVec3, Vec3};

use super::shapes::{IRON, OAK, attached_instance, ellipsoid, look_rotation};
use crate::BodyState;
use crate::combat::{Landing, Notice};
use crate::game::{Game, GameEvent};
use crate::render::{Instance, MeshId, Renderer, Splash};

const CANNON_SMOKE_SIZE_M: f64 = 0.9;
const PISTOL_SMOKE_SIZE_M: f64 = 0.16;
const SPLINTERS: u32 = 20;
const SPLINTER_SIZE_M: f64 = 0.16;

/// A cannon's smoke leaves at up to this share of its ball's speed.
const CANNON_SMOKE_SPEED_SHARE: f64 = 0.16;
const PISTOL_SMOKE_SPEED_M_S: f64 = 4.0;
/// How far (m) in front of the eye a pistol's muzzle is.
const PISTOL_REACH_M: f64 = 0.9;
/// Splinters fly back along the ball's path at up to this speed, and upward at as much.
const SPLINTER_SPEED_M_S: f64 = 7.0;
/// A ball's plume is a splash at each of these upward speeds.
const PLUME_SPEEDS_M_S: [f64; 3] = [4.0, 8.0, 12.0];
/// The width of the random part of a particle's velocity, as a share of the burst's speed.
const SCATTER: f64 = 0.45;
const GRAVITY_M_S2: f64 = 9.81;
const MIN_HOLE_RADIUS_M: f64 = 0.02;

struct Splinter {
    position_m: DVec3,
    velocity_m_s: DVec3,
    size_m: f64,
    time_left_s: f64,
}

pub struct Effects {
    ball: MeshId,
    splinter: MeshId,
    hole: MeshId,
    splinters: Vec<Splinter>,
    random: fastrand::Rng,
}

impl Effects {
    pub fn new(renderer: &mut Renderer) -> Self {
        let mut add = |radii_m, colour| renderer.add_mesh(&ellipsoid(radii_m, [0.0; 3], colour));
        Self {
            ball: add([1.0; 3], IRON),
            splinter: add([0.25, 1.0, 0.15], OAK * 2.0),
            hole: add([1.0, 1.0, 0.45], Vec3::ZERO),
            splinters: Vec::new(),
            random: fastrand::Rng::with_seed(1),
        }
    }

    /// Starts the effects of the latest tick's shots and impacts.
    pub fn on_tick(&mut self, game: &Game, renderer: &mut Renderer) {
        for event in game.events() {
            match *event {
                GameEvent::Fired(ball) => {
                    for share in [0.2, 0.55, 1.0] {
                        renderer.smoke(
                            ball.position_m,
                            share * CANNON_SMOKE_SPEED_SHARE * ball.velocity_m_s,
                            CANNON_SMOKE_SIZE_M,
                        );
                    }
                }
                GameEvent::Landed { ball, landing: Landing::Splash, .. } => {
                    for speed_m_s in PLUME_SPEEDS_M_S {
                        renderer.splash(Splash::new(ball.position_m, DVec3::Y * speed_m_s, 1.0));
                    }
                }
                GameEvent::Landed { ball, landing: Landing::Solid(hit), .. } => {
                    let back_and_up = DVec3::Y - ball.velocity_m_s.normalize_or_zero();
                    self.throw_splinters(hit.position_m, SPLINTER_SPEED_M_S * back_and_up);
                }
                GameEvent::Combat(Notice::Shot { ends_m: [eye_m, end_m], .. }) => {
                    let direction = (end_m - eye_m).normalize_or_zero();
                    renderer.smoke(
                        eye_m + PISTOL_REACH_M * direction,
                        PISTOL_SMOKE_SPEED_M_S * direction,
                        PISTOL_SMOKE_SIZE_M,
                    );
                }
                _ => {}
            }
        }
    }

    fn throw_splinters(&mut self, position_m: DVec3, velocity_m_s: DVec3) {
        let random = &mut self.random;
        for _ in 0..SPLINTERS {
            let scatter = DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5;
            self.splinters.push(Splinter {
                position_m,
                velocity_m_s: velocity_m_s * random.f64() + scatter * SCATTER * velocity_m_s.length(),
                size_m: SPLINTER_SIZE_M * (0.4 + random.f64()),
                time_left_s: 0.5 + 0.9 * random.f64(),
            });
        }
    }

    /// Moves the particles on by `elapsed_s`, and adds everything to `instances` as it is at `time_s`.
    pub fn collect_instances(&mut self, game: &Game, time_s: f64, elapsed_s: f64, instances: &mut Vec<Instance>) {
        self.collect_balls(game, time_s, instances);
        self.collect_holes(game, time_s, instances);
        self.collect_splinters(elapsed_s, instances);
    }

    fn collect_balls(&self, game: &Game, time_s: f64, instances: &mut Vec<Instance>) {
        // A ball's diameter is drawn as its radius. At its true size nobody could follow it.
        let scale = DVec3::splat(game.arena().data().cannon().diameter_m);
        for ball in game.balls() {
            let position_m = ball.position_m + ball.velocity_m_s * (time_s - game.world().time_s());
            instances.push(Instance::new(self.ball, BodyState::at(position_m), scale));
        }
    }

    fn collect_holes(&self, game: &Game, time_s: f64, instances: &mut Vec<Instance>) {
        for vessel in game.vessels() {
            let Some(state) = game.world().state_at(vessel.id, time_s) else { continue };
            for hole in &vessel.holes {
                let mut instance = attached_instance(self.hole, &state, hole.position_m, DQuat::IDENTITY);
                instance.scale = DVec3::splat((hole.area_m2 / PI).sqrt().max(MIN_HOLE_RADIUS_M));
                instances.push(instance);
            }
        }
    }

    fn collect_splinters(&mut self, elapsed_s: f64, instances: &mut Vec<Instance>) {
        self.splinters.retain(|splinter| splinter.time_left_s > elapsed_s);
        for splinter in &mut self.splinters {
            splinter.time_left_s -= elapsed_s;
            splinter.velocity_m_s.y -= GRAVITY_M_S2 * elapsed_s;
            splinter.position_m += splinter.velocity_m_s * elapsed_s;
            let state =
                BodyState::at(splinter.position_m).with_rotation(look_rotation(splinter.velocity_m_s, DVec3::X));
            instances.push(Instance::new(self.splinter, state, DVec3::splat(splinter.size_m)));
        }
    }
}
