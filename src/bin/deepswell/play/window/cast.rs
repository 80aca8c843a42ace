//! Draws what the game adds to a scene: its people, and their gear.

use deepswell::Event;
use deepswell::game::Game;
use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::render::{Instance, Renderer, Splash};

use super::figure::{Figure, Wardrobe};
use super::fittings::Fittings;

/// Figures farther away than this (m) are under a pixel wide.
const SEEN_M: f64 = 600.0;

pub struct Cast {
    wardrobe: Wardrobe,
    fittings: Fittings,
    /// One for each player.
    figures: Vec<Figure>,
}

impl Cast {
    pub fn new(renderer: &mut Renderer) -> Self {
        Self { wardrobe: Wardrobe::new(renderer), fittings: Fittings::new(renderer), figures: Vec::new() }
    }

    pub fn note_tick(&mut self, game: &Game, renderer: &mut Renderer) {
        for event in game.world().events() {
            if let &Event::Splashed { character, speed_m_s, .. } = event
                && let Some(feet_m) = game.world().character(character).map(|it| it.world_position_m())
            {
                let surface_m = feet_m.with_y(game.world().water().height(feet_m.xz()));
                renderer.splash(Splash::new(surface_m, DVec3::Y * 0.6 * speed_m_s, 0.9));
            }
        }
    }

    pub fn gather(&mut self, game: &Game, (time_s, seconds): (f64, f64), eye_m: DVec3, instances: &mut Vec<Instance>) {
        let world = game.world();
        for vessel in game.vessels() {
            world.state_at(vessel.id, time_s).iter().for_each(|state| self.fittings.gather(vessel, state, instances));
        }
        self.figures.resize_with(game.players().len(), Figure::default);
        for (figure, player) in self.figures.iter_mut().zip(game.players()) {
            let Some(character) = world.character_at(player.body, time_s) else { continue };
            let skeleton = figure.pose(&character, super::hud::station(game, &character), seconds);
            // A head in the lens would hide everything.
            if (0.55..SEEN_M).contains(&character.pose().to_world(DVec3::Y * 1.5).distance(eye_m)) {
                self.wardrobe.dress(&skeleton, &character.pose(), (player.home, player.is_bot), instances);
            }
        }
    }
}
