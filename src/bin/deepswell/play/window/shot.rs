//! Draws cannonballs, and the smoke, splinters and spray that they make.

use deepswell::BodyState;
use deepswell::combat::{Landing, Notice};
use deepswell::game::{Game, GameEvent};
use deepswell::glam::{DVec3, Vec3};
use deepswell::render::{Instance, MeshId, Renderer, Splash};

use super::shapes::{IRON, OAK, aboard, blob, upright};

/// Something small that flies, swells and is gone.
struct Mote {
    mesh: MeshId,
    position_m: DVec3,
    velocity_m_s: DVec3,
    /// Smoke drifts with the air. The rest falls.
    is_smoke: bool,
    size_m: f64,
    age_s: f64,
    life_s: f64,
}

pub struct Shot {
    ball: MeshId,
    smoke: MeshId,
    splinter: MeshId,
    hole: MeshId,
    motes: Vec<Mote>,
    random: fastrand::Rng,
}

impl Shot {
    pub fn new(renderer: &mut Renderer) -> Self {
        let shapes = [
            ([1.0; 3], IRON),
            ([1.0; 3], Vec3::splat(0.75)),
            ([0.25, 1.0, 0.15], OAK * 2.0),
            ([1.0, 1.0, 0.45], Vec3::ZERO),
        ];
        let [ball, smoke, splinter, hole] =
            shapes.map(|(radii_m, colour)| renderer.add_mesh(&blob(radii_m, [0.0; 3], colour)));
        Self { ball, smoke, splinter, hole, motes: Vec::new(), random: fastrand::Rng::with_seed(1) }
    }

    fn burst(&mut self, mesh: MeshId, count: u32, (position_m, velocity_m_s): (DVec3, DVec3), size_m: f64) {
        let (random, is_smoke) = (&mut self.random, mesh == self.smoke);
        self.motes.extend((0..count).map(|_| {
            let scatter = DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5;
            let velocity_m_s = velocity_m_s * random.f64() + scatter * 0.45 * velocity_m_s.length();
            Mote {
                mesh,
                position_m,
                velocity_m_s,
                is_smoke,
                size_m: size_m * (0.4 + random.f64()),
                age_s: 0.0,
                life_s: 0.5 + 0.9 * random.f64(),
            }
        }));
    }

    pub fn note_tick(&mut self, game: &Game, renderer: &mut Renderer) {
        for event in game.events() {
            match *event {
                GameEvent::Fired(ball) => self.burst(self.smoke, 36, (ball.position_m, 0.16 * ball.velocity_m_s), 0.24),
                GameEvent::Landed { ball, landing: Landing::Splash, .. } => {
                    (1..=3).for_each(|it| {
                        renderer.splash(Splash::new(ball.position_m, DVec3::Y * 4.0 * f64::from(it), 1.0))
                    });
                }
                GameEvent::Landed { ball, landing: Landing::Solid(hit), .. } => {
                    self.burst(
                        self.splinter,
                        20,
                        (hit.position_m, -7.0 * ball.velocity_m_s.normalize_or_zero() + DVec3::Y * 7.0),
                        0.16,
                    );
                }
                GameEvent::Combat(Notice::Shot { ends_m: [eye_m, end_m], .. }) => {
                    let way = (end_m - eye_m).normalize_or_zero();
                    self.burst(self.smoke, 8, (eye_m + 0.9 * way, 4.0 * way), 0.04);
                }
                _ => {}
            }
        }
    }

    pub fn gather(&mut self, game: &Game, (time_s, seconds): (f64, f64), instances: &mut Vec<Instance>) {
        let (world, cannon) = (game.world(), game.arena().data().cannon());
        // Drawn larger than life, or nobody could follow one.
        instances.extend(game.balls().iter().map(|it| {
            let position_m = it.position_m + it.velocity_m_s * (time_s - world.time_s());
            Instance::new(self.ball, BodyState::at(position_m), DVec3::splat(cannon.diameter_m))
        }));
        for (vessel, state) in game.vessels().iter().filter_map(|it| Some((it, world.state_at(it.id, time_s)?))) {
            for hole in &vessel.holes {
                let instance = instances.push_mut(aboard(self.hole, &state, hole.position_m, Default::default()));
                instance.scale = DVec3::splat((hole.area_m2 / std::f64::consts::PI).sqrt().max(0.02));
            }
        }
        self.motes.retain(|it| it.age_s + seconds < it.life_s);
        for mote in &mut self.motes {
            mote.age_s += seconds;
            mote.velocity_m_s = match mote.is_smoke {
                true => mote.velocity_m_s.lerp(0.4 * world.water().air_m_s() + DVec3::Y, 1.0 - (-5.0 * seconds).exp()),
                false => mote.velocity_m_s - DVec3::Y * 9.81 * seconds,
            };
            mote.position_m += mote.velocity_m_s * seconds;
            let share = mote.age_s / mote.life_s;
            let size_m = mote.size_m * if mote.is_smoke { (0.2 + 2.5 * share.sqrt()) * (1.0 - share) } else { 1.0 };
            let state = BodyState::at(mote.position_m).with_rotation(upright(mote.velocity_m_s, DVec3::X));
            instances.push(Instance::new(mote.mesh, state, DVec3::splat(size_m.max(1e-3))));
        }
    }
}
