//! The interact key, which takes and leaves stations and ladders, and the movement mode for working a station.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::climbing::LadderPath;
use super::frame::MovementFrame;
use super::{Character, CharacterSettings, Motion, Stride, Surroundings};
use crate::BodyId;

/// For a character on deck, a ladder counts as further away by this share of the reach. On a small deck a ladder may
/// land beside a station, and the player more often means the station.
const LADDER_PENALTY_SHARE: f64 = 0.4;

/// A swimmer takes a ladder with no key press if its input toward the ladder is over this. It is a tuned value.
const MIN_INPUT_TOWARDS_LADDER: f64 = 0.3;

/// A character that is moved further than this many reaches from its station loses the station.
const STATION_RANGE_REACHES: f64 = 2.0;

/// A character walks to its station at this speed for each metre that is left, and stops within the tolerance. Both are
/// tuned values.
const APPROACH_GAIN_PER_S: f64 = 8.0;
const APPROACH_TOLERANCE_M: f64 = 0.02;

/// Something that a character can interact with: a body, and the index of a station or a ladder on its deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "interactable")]
pub enum Handhold {
    /// A station that nobody is using.
    Station(BodyId, u8),
    /// A ladder.
    Ladder(BodyId, u8),
}

/// The nearest free station or ladder within reach. A station can be taken only by a character walking on its base.
pub(super) fn nearest_handhold(
    character: &Character,
    surroundings: &dyn Surroundings,
    settings: &CharacterSettings,
) -> Option<Handhold> {
    if !matches!(character.motion, Motion::Walking | Motion::Falling | Motion::Swimming) {
        return None;
    }
    let mut nearest = None;
    let mut nearest_m = settings.reach_m;
    let search_radius_m = settings.reach_m + 2.0 * settings.radius_m;
    surroundings.bases_near(character.world_position_m(), search_radius_m, &mut |base| {
        let Some(deck) = base.deck() else { return };
        let body_frame = MovementFrame::of_body(&base);
        if !base.is_valid() || body_frame.is_tilted_past(settings.footing_rad) {
            return;
        }
        let feet_m = base.state.to_body(character.world_position_m());
        let is_on_deck = character.motion == Motion::Walking && character.frame.is_shared_with(&body_frame);

        if is_on_deck {
            for (index, station) in (0..=u8::MAX).zip(deck.stations()) {
                let distance_m = station.position_m.distance(feet_m);
                if distance_m < nearest_m && surroundings.free_station(base.id, index).is_some() {
                    nearest = Some(Handhold::Station(base.id, index));
                    nearest_m = distance_m;
                }
            }
        }

        let ladder_penalty_m = if is_on_deck { LADDER_PENALTY_SHARE * settings.reach_m } else { 0.0 };
        for (index, ladder) in (0..=u8::MAX).zip(deck.ladders()) {
            let path = LadderPath::new(ladder, settings.radius_m);
            let entry_m = path.point_at(path.entry_distance_m(feet_m));
            let distance_m = entry_m.distance(feet_m) + ladder_penalty_m;
            if distance_m < nearest_m {
                nearest = Some(Handhold::Ladder(base.id, index));
                nearest_m = distance_m;
            }
        }
    });
    nearest
}

impl Stride<'_> {
    /// Whether the player asks to leave a station or a ladder. The press that took hold, in this step, does not count.
    pub(super) fn wants_to_let_go(&self) -> bool {
        self.character.motion_s > 0.0 && (self.is_interact_pressed() || self.is_jump_pressed())
    }

    /// Leaves a station, or takes the nearest station or ladder, if the input asks for that.
    pub(super) fn handle_interaction(&mut self) {
        if matches!(self.character.motion, Motion::Working(_)) && self.wants_to_let_go() {
            self.set_motion(Motion::Walking);
            return;
        }
        let is_swimming_along = self.character.motion == Motion::Swimming && self.move_input != DVec2::ZERO;
        if !(self.is_interact_pressed() || is_swimming_along) {
            return;
        }
        match nearest_handhold(&self.character, self.surroundings, self.settings) {
            Some(Handhold::Station(body, index)) => {
                self.character.setting = self.surroundings.free_station(body, index).unwrap_or_default();
                self.set_motion(Motion::Working(index));
            }
            Some(Handhold::Ladder(body, index)) => self.try_take_ladder(body, index),
            None => {}
        }
    }

    /// Starts to climb if the interact key was pressed, or if the character is swimming toward the ladder.
    fn try_take_ladder(&mut self, body: BodyId, index: u8) {
        let Some(base) = self.surroundings.base(body) else { return };
        let Some(ladder) = base.deck().and_then(|deck| deck.ladders().get(usize::from(index))) else { return };
        let path = LadderPath::new(ladder, self.settings.radius_m);
        let frame = MovementFrame::of_body(&base);
        let world_inward = frame.heading().rotate(path.inward);
        if self.is_interact_pressed() || self.command.movement.dot(world_inward) > MIN_INPUT_TOWARDS_LADDER {
            self.change_frame(frame);
            self.character.memory.rung_m = path.entry_distance_m(self.character.position_m);
            self.set_motion(Motion::Climbing(index));
        }
    }

    /// Runs one step of [`Motion::Working`]: moves the station's setting, and walks the character up to the station.
    pub(super) fn work_station(&mut self, index: u8) {
        let range_m = STATION_RANGE_REACHES * self.settings.reach_m;
        let station = self.base().and_then(|base| base.deck()?.stations().get(usize::from(index)));
        let station_in_range =
            station.filter(|station| station.position_m.distance(self.character.position_m) < range_m);
        let Some(station) = station_in_range else {
            self.set_motion(Motion::Walking);
            self.walk();
            return;
        };

        let [min_setting, max_setting] = station.kind.range();
        let setting = self.character.setting + self.command.work * station.rate_per_s * self.seconds;
        self.character.setting = setting.clamp(min_setting, max_setting);

        let offset_m = (station.position_m - self.character.position_m).xz();
        let remaining_m = if offset_m.length() > APPROACH_TOLERANCE_M { offset_m } else { DVec2::ZERO };
        self.accelerate_towards((APPROACH_GAIN_PER_S * remaining_m).clamp_length_max(self.settings.walk_m_s));
        self.turn_towards(station.facing_rad);
        self.move_along_floor(DVec3::ZERO);
    }
}
