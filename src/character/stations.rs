//! Taking hold of stations and ladders, and working a station.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::climbing::Route;
use super::frame::Frame;
use super::{Base, Character, CharacterSettings, Motion, Stride, Surroundings};
use crate::BodyId;

/// Something that a character can take hold of: a body, and the place of a station or a ladder in its deck's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Handhold {
    /// A station that nobody has.
    Station(BodyId, u8),
    /// A ladder.
    Ladder(BodyId, u8),
}

/// The nearest. Stations are only for those who stand on their base.
pub(super) fn within_reach(
    me: &Character,
    around: &dyn Surroundings,
    settings: &CharacterSettings,
) -> Option<Handhold> {
    if !matches!(me.motion, Motion::Walking | Motion::Falling | Motion::Swimming) {
        return None;
    }
    let (mut nearest, mut nearest_m) = (None, settings.reach_m);
    around.bases_near(me.world_position_m(), settings.reach_m + 2.0 * settings.radius_m, &mut |base| {
        let is_upright = base.is_sound() && !Frame::of(&base, 0).is_tilted_past(settings.footing_rad);
        let Some(deck) = base.deck().filter(|_| is_upright) else { return };
        let feet_m = base.state.to_body(me.world_position_m());
        let is_aboard = me.motion == Motion::Walking && me.base() == Some(base.id) && me.frame.side == 0;
        let stations = (0..=u8::MAX).zip(deck.stations()).filter(|_| is_aboard);
        let stations = stations.map(|(index, it)| (Handhold::Station(base.id, index), it.position_m));
        let ladders = (0..=u8::MAX).zip(deck.ladders()).map(|(index, ladder)| {
            let route = Route::of(ladder, settings.radius_m);
            (Handhold::Ladder(base.id, index), route.point_m(route.hold_m(feet_m)))
        });
        for (handhold, position_m) in stations.chain(ladders) {
            let is_free = || !matches!(handhold, Handhold::Station(id, it) if around.free_station(id, it).is_none());
            // On a small deck a ladder may land beside a station, which is more often what is meant.
            let is_second_best = is_aboard && matches!(handhold, Handhold::Ladder(..));
            let distance_m = position_m.distance(feet_m) + if is_second_best { 0.4 * settings.reach_m } else { 0.0 };
            if distance_m < nearest_m && is_free() {
                (nearest, nearest_m) = (Some(handhold), distance_m);
            }
        }
    });
    nearest
}

impl Stride<'_> {
    fn is_interact_pressed(&self) -> bool {
        self.command.interact && !self.character.memory.had_interact
    }

    pub(super) fn wants_to_let_go(&self) -> bool {
        self.character.motion_s > 0.0 && (self.is_interact_pressed() || self.is_jump_pressed())
    }

    pub(super) fn take_hold_or_let_go(&mut self) {
        let is_swimming_on = self.character.motion == Motion::Swimming && self.wish != DVec2::ZERO;
        if matches!(self.character.motion, Motion::Working(_)) && self.wants_to_let_go() {
            self.enter(Motion::Walking);
        } else if self.is_interact_pressed() || is_swimming_on {
            match within_reach(&self.character, self.around, self.settings) {
                Some(Handhold::Station(id, station)) => {
                    self.character.setting = self.around.free_station(id, station).unwrap_or_default();
                    self.enter(Motion::Working(station));
                }
                Some(Handhold::Ladder(id, ladder)) => {
                    self.around.base(id).into_iter().for_each(|it| self.grasp(&it, ladder))
                }
                None => {}
            }
        }
    }

    /// A swimmer who makes for a ladder needs no key.
    fn grasp(&mut self, base: &Base, index: u8) {
        let Some(ladder) = base.deck().and_then(|deck| deck.ladders().get(usize::from(index))) else { return };
        let (route, frame) = (Route::of(ladder, self.settings.radius_m), Frame::of(base, 0));
        let is_making_for_it = self.command.movement.dot(frame.heading().rotate(route.inward)) > 0.3;
        if self.is_interact_pressed() || is_making_for_it {
            self.change_frame(frame);
            self.character.memory.rung_m = route.hold_m(self.character.position_m);
            self.enter(Motion::Climbing(index));
        }
    }

    /// Steps up to the station, and moves its setting.
    pub(super) fn work(&mut self, station: u8) {
        let station = self.base().and_then(|base| base.deck()?.stations().get(usize::from(station)));
        let is_near = |position_m: DVec3| position_m.distance(self.character.position_m) < 2.0 * self.settings.reach_m;
        let Some(station) = station.filter(|it| is_near(it.position_m)) else {
            self.enter(Motion::Walking);
            return self.walk();
        };
        let [least, greatest] = station.kind.range();
        let worked = self.character.setting + self.command.work * station.rate_per_s * self.seconds;
        self.character.setting = worked.clamp(least, greatest);

        let way_m = (station.position_m - self.character.position_m).xz();
        let way_m = if way_m.length() > 0.02 { way_m } else { DVec2::ZERO };
        self.accelerate_to((8.0 * way_m).clamp_length_max(self.settings.walk_m_s));
        self.turn_to(station.facing_rad);
        self.tread(DVec3::ZERO);
    }
}
