//! Draws what the game adds to a scene: the players, their weapons, the ships' added fittings, and the effects.

use glam::{DVec3, Vec3Swizzles};

use super::effects::Effects;
use super::figure::{BodyParts, Figure, Outfit, WeaponMeshes};
use super::fittings::FittingMeshes;
use super::station_of;
use crate::game::{Game, Player};
use crate::render::{Instance, Renderer, Splash};
use crate::{Character, Motion, WorldEvent};

/// A figure farther away than this (m) is under a pixel wide, and is not drawn.
const MAX_DRAW_DISTANCE_M: f64 = 600.0;
/// A figure whose head is nearer than this (m) would fill the view, and is not drawn.
const MIN_DRAW_DISTANCE_M: f64 = 0.55;
/// The height (m) on a figure that those distances are measured to.
const HEAD_HEIGHT_M: f64 = 1.5;
/// The speed of a diver's splash, as a share of the speed that they hit the water at. It is a tuned value.
const SPLASH_SPEED_SHARE: f64 = 0.6;
const SPLASH_SIZE_M: f64 = 0.9;

pub struct ActorRenderer {
    body_parts: BodyParts,
    weapons: WeaponMeshes,
    fittings: FittingMeshes,
    effects: Effects,
    /// The animation state of each player.
    figures: Vec<Figure>,
}

impl ActorRenderer {
    pub fn new(renderer: &mut Renderer) -> Self {
        Self {
            body_parts: BodyParts::new(renderer),
            weapons: WeaponMeshes::new(renderer),
            fittings: FittingMeshes::new(renderer),
            effects: Effects::new(renderer),
            figures: Vec::new(),
        }
    }

    /// Starts the effects of the latest tick's events.
    pub fn on_tick(&mut self, game: &Game, renderer: &mut Renderer) {
        self.effects.on_tick(game, renderer);
        let world = game.world();
        for event in world.events() {
            if let &WorldEvent::Splashed { character, speed_m_s, .. } = event
                && let Some(character) = world.character(character)
            {
                let feet_m = character.world_position_m();
                let surface_m = feet_m.with_y(world.water().height_m(feet_m.xz()));
                renderer.splash(Splash::new(surface_m, DVec3::Y * SPLASH_SPEED_SHARE * speed_m_s, SPLASH_SIZE_M));
            }
        }
    }

    /// Animates everything by `elapsed_s`, and adds it to `instances` as it is at `time_s`.
    pub fn collect_instances(
        &mut self,
        game: &Game,
        time_s: f64,
        elapsed_s: f64,
        camera_m: DVec3,
        instances: &mut Vec<Instance>,
    ) {
        let (world, data) = (game.world(), game.arena().data());
        self.effects.collect_instances(game, time_s, elapsed_s, instances);
        for vessel in game.vessels() {
            if let Some(state) = world.state_at(vessel.id, time_s) {
                self.fittings.collect_instances(vessel, &state, data.cannon(), instances);
            }
        }

        self.figures.resize_with(game.players().len(), Figure::default);
        for (figure, player) in self.figures.iter_mut().zip(game.players()) {
            let Some(character) = world.character_at(player.character_id, time_s) else { continue };
            let pose = character.pose();
            let outfit = Outfit { team: player.team, is_bot: player.is_bot };
            let distance_m = pose.to_world(DVec3::Y * HEAD_HEIGHT_M).distance(camera_m);

            if !(MIN_DRAW_DISTANCE_M..MAX_DRAW_DISTANCE_M).contains(&distance_m) {
                *figure = Figure::default();
            } else if player.seen.is_dead {
                let skeleton = figure.simulate_ragdoll(&character, &world.surroundings_at(time_s), elapsed_s);
                self.body_parts.collect_instances(&skeleton, &character.frame(), outfit, instances);
            } else {
                let skeleton = figure.animate(&character, station_of(game, &character), &player.seen, data, elapsed_s);
                self.body_parts.collect_instances(&skeleton, &pose, outfit, instances);
                if let Some(weapon) = player.seen.weapon
                    && has_weapon_drawn(game, player, &character)
                {
                    let clip = player.seen.clip.and_then(|(id, _)| data.clip(id));
                    let style = clip.map_or("", |clip| &clip.style);
                    self.weapons.collect_instances(&skeleton, &pose, data.model(weapon), style, instances);
                }
            }
        }
    }
}

/// A weapon needs a free hand. In a truce it shows only while it is being used.
fn has_weapon_drawn(game: &Game, player: &Player, character: &Character) -> bool {
    let has_free_hand = matches!(character.motion, Motion::Walking | Motion::Falling | Motion::Sliding);
    has_free_hand && (player.seen.clip.is_some() || !game.match_state().is_truce)
}
