//! How a bot fights hand to hand and with its pistol.
//!
//! It does not read its enemy's moves. In range it circles and presses buttons from a weighted random table, which is
//! enough to exercise every ability and to give a person a fight.

use glam::{DVec3, Vec3Swizzles};

use super::{Bot, Perception, Press};
use crate::combat::{Fighter, Input};
use crate::game::Player;
use crate::game::cached_ids::Buttons;
use crate::{Character, Command, Ray};

/// A bot attacks within this distance (m) between the two characters' centres.
const MELEE_RANGE_M: f64 = 1.45;
/// Within this distance (m) a bot stops closing, and circles its enemy.
const CIRCLING_RANGE_M: f64 = 1.0;
/// The share of its walking speed at which a bot circles.
const CIRCLING_SPEED_SHARE: f64 = 0.5;
/// Beyond this distance (m) a bot that is closing shoots first.
const MIN_PISTOL_RANGE_M: f64 = 6.0;
/// A bot that is closing shoots only while it has this many rounds, so that it keeps one.
const MIN_ROUNDS_WHILE_CLOSING: f64 = 2.0;
/// A bot aims at this share of its enemy's height.
const CHEST_HEIGHT_SHARE: f64 = 0.72;
/// How far (rad) a bot's aim may be off, in each direction.
const AIM_ERROR_RAD: f64 = 0.011;
/// The length (s) of a tap on a button.
const TAP_S: f64 = 0.06;
/// While it closes, a bot presses nothing, in short spells so that it can attack as soon as it arrives.
const NO_PRESS: Press = Press { buttons: 0, hold_s: 0.0, pause_s: 0.05 };

impl Bot {
    /// Fights an enemy on the same deck. `approach` is the command that would take the bot toward them.
    pub(super) fn fight(
        &mut self,
        me: &Character,
        fighter: &Fighter,
        enemy: &Player,
        approach: Command,
        perception: &Perception,
    ) -> Input {
        let to_enemy_m = me.frame().to_body(enemy.character.world_position_m()) - me.position_m;
        let range_m = to_enemy_m.length();
        if range_m > MELEE_RANGE_M {
            if range_m > MIN_PISTOL_RANGE_M
                && fighter.attribute(perception.ids.ammo) >= MIN_ROUNDS_WHILE_CLOSING
                && let Some(shot) = self.shoot_pistol(me, fighter, enemy, perception)
            {
                return shot;
            }
            return Input::from(approach).holding(self.buttons.tick(perception.tick_s, || NO_PRESS));
        }

        let next_press = || random_melee_press(&perception.ids.buttons, &mut self.random);
        let held = self.buttons.tick(perception.tick_s, next_press);
        let toward_enemy = me.to_world(to_enemy_m.xz().normalize_or_zero());
        let movement =
            if range_m > CIRCLING_RANGE_M { toward_enemy } else { CIRCLING_SPEED_SHARE * toward_enemy.perp() };
        Input::from(Command::walk(movement).facing(toward_enemy.to_angle())).holding(held)
    }

    /// Fires at an enemy, or reloads an empty pistol. It gives `None` if the pistol is loaded but has no clear shot.
    pub(super) fn shoot_pistol(
        &mut self,
        me: &Character,
        fighter: &Fighter,
        enemy: &Player,
        perception: &Perception,
    ) -> Option<Input> {
        let physique = perception.data.physique();
        let eye_m = physique.eye_of(me);
        let chest_m = enemy.character.pose().to_world(DVec3::Y * CHEST_HEIGHT_SHARE * physique.build.height_m);
        let is_loaded = fighter.attribute(perception.ids.ammo) >= 1.0;
        let has_line_of_sight = || perception.surroundings.cast_at_solids(Ray::between(eye_m, chest_m)).is_none();
        if is_loaded && !(enemy.is_up() && has_line_of_sight()) {
            return None;
        }

        let random = &mut self.random;
        let buttons = if is_loaded { perception.ids.buttons.fire } else { perception.ids.buttons.reload };
        let next_press = || Press { buttons, hold_s: TAP_S, pause_s: 0.7 + 0.8 * random.f64() };
        let held = self.buttons.tick(perception.tick_s, next_press);

        let aim_error = (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5) * 2.0 * AIM_ERROR_RAD;
        let aim = (chest_m - eye_m).normalize_or_zero();
        Some(Input::from(Command::default().facing(aim.xz().to_angle())).holding(held).aiming(aim + aim_error))
    }
}

/// Draws the next melee move. Each range of the roll is that move's chance in per cent.
fn random_melee_press(buttons: &Buttons, random: &mut fastrand::Rng) -> Press {
    match random.u8(..100) {
        ..62 => Press { buttons: buttons.light, hold_s: TAP_S, pause_s: 0.2 + 0.25 * random.f64() },
        62..74 => Press { buttons: buttons.heavy, hold_s: 0.1 + 0.6 * random.f64(), pause_s: 0.5 },
        74..84 => Press { buttons: buttons.shield, hold_s: 0.7, pause_s: 0.1 },
        84..91 => Press { buttons: buttons.dodge, hold_s: TAP_S, pause_s: 0.4 },
        91..97 => Press { buttons: buttons.swing, hold_s: TAP_S, pause_s: 0.4 },
        _ => Press { buttons: buttons.swap, hold_s: TAP_S, pause_s: 0.3 },
    }
}
