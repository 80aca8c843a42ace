//! Draws what the game adds to a scene: its people, and their gear.

use deepswell::game::Game;
use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::render::{Instance, Renderer, Splash};
use deepswell::{Motion, WorldEvent};

use super::figure::{Arms, Figure, Wardrobe};
use super::fittings::Fittings;
use super::shot::Shot;

/// Figures farther away than this (m) are under a pixel wide.
const SEEN_M: f64 = 600.0;

pub struct Cast {
    wardrobe: Wardrobe,
    arms: Arms,
    fittings: Fittings,
    shot: Shot,
    /// One for each player.
    figures: Vec<Figure>,
}

impl Cast {
    pub fn new(renderer: &mut Renderer) -> Self {
        Self {
            wardrobe: Wardrobe::new(renderer),
            arms: Arms::new(renderer),
            fittings: Fittings::new(renderer),
            shot: Shot::new(renderer),
            figures: Vec::new(),
        }
    }

    pub fn note_tick(&mut self, game: &Game, renderer: &mut Renderer) {
        self.shot.note_tick(game, renderer);
        for event in game.world().events() {
            if let &WorldEvent::Splashed { character, speed_m_s, .. } = event
                && let Some(feet_m) = game.world().character(character).map(|it| it.world_position_m())
            {
                let surface_m = feet_m.with_y(game.world().water().height_m(feet_m.xz()));
                renderer.splash(Splash::new(surface_m, DVec3::Y * 0.6 * speed_m_s, 0.9));
            }
        }
    }

    pub fn gather(&mut self, game: &Game, (time_s, seconds): (f64, f64), eye_m: DVec3, instances: &mut Vec<Instance>) {
        let (world, data) = (game.world(), game.arena().data());
        self.shot.gather(game, (time_s, seconds), instances);
        for vessel in game.vessels() {
            world
                .state_at(vessel.id, time_s)
                .iter()
                .for_each(|state| self.fittings.gather(vessel, state, data.cannon(), instances));
        }
        self.figures.resize_with(game.players().len(), Figure::default);
        for (figure, player) in self.figures.iter_mut().zip(game.players()) {
            let Some(character) = world.character_at(player.character_id, time_s) else { continue };
            let (seen, pose, look) = (&player.seen, character.pose(), (player.team.into(), player.is_bot));
            // A head in the lens would hide everything.
            if !(0.55..SEEN_M).contains(&pose.to_world(DVec3::Y * 1.5).distance(eye_m)) {
                *figure = Figure::default();
            } else if seen.is_dead {
                let skeleton = figure.fall(&character, &world.surroundings_at(time_s), seconds);
                self.wardrobe.dress(&skeleton, &character.frame(), look, instances);
            } else {
                let skeleton = figure.pose(&character, super::hud::station(game, &character), (seen, data), seconds);
                self.wardrobe.dress(&skeleton, &pose, look, instances);
                let has_a_hand_free = matches!(character.motion, Motion::Walking | Motion::Falling | Motion::Sliding);
                if let Some(weapon) =
                    seen.weapon.filter(|_| has_a_hand_free && (seen.clip.is_some() || !game.match_state().is_truce))
                {
                    let style = seen.clip.and_then(|it| data.clip(it.0)).map_or("", |it| &it.style);
                    self.arms.hold(&skeleton, &pose, (data.model(weapon), style), instances);
                }
            }
        }
    }
}
