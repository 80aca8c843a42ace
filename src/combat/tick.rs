//! One tick of one fighter, stage by stage. It runs just before the step of the fighter's character.

use glam::DVec3;

use super::context::FighterContext;
use super::{Blow, Turn};
use crate::{Character, Command, Motion};

impl FighterContext<'_> {
    /// Runs one tick, and returns the movement command that is left after abilities and effects have restricted it.
    pub(super) fn tick(&mut self, turn: &Turn, character: &mut Character) -> Command {
        self.fighter.tick = self.fighter.tick.wrapping_add(1);
        self.fighter.cues = 0;

        // Time passes. Windows close before actions end, so one combo node follows another with no idle tick between.
        self.close_combo_windows();
        self.end_finished_abilities();
        self.tick_cooldowns();
        self.tick_effects();
        self.update_motion_tag(character);
        self.queue_fall_damage(character);
        self.dispatch_events();

        // The player acts.
        self.handle_buttons(turn.input.buttons);
        self.dispatch_events();
        let mut command = turn.input.command.clamped();
        self.run_tasks(turn, character, &mut command);
        self.restrict_movement(character, &mut command);
        command
    }

    /// Mirrors the character's movement mode as a tag, so that the files can block an ability while swimming, say.
    fn update_motion_tag(&mut self, character: &Character) {
        let motion = self.data.ids.motion_tag(character.motion);
        if self.fighter.motion != motion {
            self.fighter.motion = motion;
            self.refresh_tags();
        }
    }

    /// Queues a hit if the character's latest step ended in a hard landing. Landing in water does no harm.
    fn queue_fall_damage(&mut self, character: &Character) {
        let physique = &self.data.physique;
        if character.landing_m_s > physique.safe_landing_m_s && character.motion != Motion::Swimming {
            let damage = physique.fall_damage * (character.landing_m_s - physique.safe_landing_m_s);
            self.outbox.hits.push(Blow { kind: Some(self.data.ids.fall_damage), ..Blow::new(self.fighter.id, damage) });
        }
    }

    /// Scales the movement by the `Pace` attribute, and takes all control from a fighter that is `State.Limp`.
    fn restrict_movement(&self, character: &mut Character, command: &mut Command) {
        command.movement *= self.fighter.attribute(self.data.ids.pace).clamp(0.0, 1.0);
        if self.fighter.tags.has(self.data.ids.limp) {
            *command = Command::default();
            if matches!(character.motion, Motion::Working(_) | Motion::Climbing(_)) {
                character.launch(DVec3::ZERO);
            }
        }
    }
}
