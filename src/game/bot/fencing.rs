//! How a bot fights hand to hand, and with its pistol.

use glam::{DVec3, Vec3Swizzles};

use super::Sight;
use crate::combat::{Fighter, Input};
use crate::game::Player;
use crate::{Character, Command, Ray};

/// It strikes within this (m), between middles.
const MEASURE_M: f64 = 1.45;
/// How far (rad) its aim may be off, each way.
const SHAKE_RAD: f64 = 0.011;

/// Holds one key for a while, lets go, and waits before the next.
#[derive(Debug, Default)]
pub(super) struct Fencer {
    buttons: u32,
    held_s: f64,
    pause_s: f64,
}

impl Fencer {
    /// `choose` gives the next key, how long to hold it, and the pause after that.
    fn press(&mut self, seconds: f64, choose: impl FnOnce() -> (u32, f64, f64)) -> u32 {
        if self.held_s + self.pause_s <= 0.0 {
            (self.buttons, self.held_s, self.pause_s) = choose();
        }
        self.held_s -= seconds;
        if self.held_s > 0.0 { self.buttons } else { 0 }
    }

    pub fn hold(&mut self, buttons: u32, held_s: f64, seconds: f64) -> Input {
        Input::default().holding(self.press(seconds, || (buttons, held_s, 0.1)))
    }

    /// `closing` is what would take it to its foe.
    pub fn fence(
        &mut self,
        me: &Character,
        fighter: &Fighter,
        (foe, closing): (&Player, Command),
        sight: &Sight,
        random: &mut fastrand::Rng,
    ) -> Input {
        let way_m = me.frame().to_body(foe.character.world_position_m()) - me.position_m;
        if way_m.length() > MEASURE_M {
            let has_a_shot = way_m.length() > 6.0 && fighter.attribute(sight.drill.ammo) >= 2.0;
            let shot = has_a_shot.then(|| self.shoot(me, fighter, foe, sight, random)).flatten();
            return shot.unwrap_or_else(|| Input::from(closing).holding(self.press(sight.seconds, || (0, 0.0, 0.05))));
        }
        let drill = sight.drill;
        let buttons = self.press(sight.seconds, || match random.u8(..100) {
            ..62 => (drill.light, 0.06, 0.2 + 0.25 * random.f64()),
            62..74 => (drill.heavy, 0.1 + 0.6 * random.f64(), 0.5),
            74..84 => (drill.shield, 0.7, 0.1),
            84..91 => (drill.dodge, 0.06, 0.4),
            91..97 => (drill.swing, 0.06, 0.4),
            _ => (drill.swap, 0.06, 0.3),
        });
        let way = me.to_world(way_m.xz().normalize_or_zero());
        let step = if way_m.length() > 1.0 { way } else { 0.5 * way.perp() };
        Input::from(Command::walk(step).facing(way.to_angle())).holding(buttons)
    }

    /// Fires or reloads, unless its foe is hidden.
    pub fn shoot(
        &mut self,
        me: &Character,
        fighter: &Fighter,
        foe: &Player,
        sight: &Sight,
        random: &mut fastrand::Rng,
    ) -> Option<Input> {
        let (body, drill) = (sight.data.physique(), sight.drill);
        let (eye_m, chest_m) = (body.eye_of(me), foe.character.pose().to_world(DVec3::Y * 0.72 * body.build.height_m));
        let is_loaded = fighter.attribute(drill.ammo) >= 1.0;
        if is_loaded && (!foe.is_up() || sight.around.cast_at_solids(Ray::between(eye_m, chest_m)).is_some()) {
            return None;
        }
        let buttons = self.press(sight.seconds, || {
            (if is_loaded { drill.fire } else { drill.reload }, 0.06, 0.7 + 0.8 * random.f64())
        });
        let shake = (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5) * 2.0 * SHAKE_RAD;
        let aim = (chest_m - eye_m).normalize_or_zero();
        Some(Input::from(Command::default().facing(aim.xz().to_angle())).holding(buttons).aiming(aim + shake))
    }
}
