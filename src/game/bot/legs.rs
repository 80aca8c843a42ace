//! How a bot gets about: over a deck, through the water and up a ladder.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Sight;
use crate::game::Vessel;
use crate::{BodyId, Character, Command, Motion};

#[derive(Debug, Default)]
pub(super) struct Legs {
    /// The next place is the last.
    route_m: Vec<DVec3>,
    goal_m: DVec3,
    planned_s: f64,
    stalled_s: f64,
}

impl Legs {
    /// One step toward a point of the deck.
    pub fn go(&mut self, me: &Character, vessel: &Vessel, goal_m: DVec3, seconds: f64) -> Command {
        self.planned_s += seconds;
        let has_strayed = self.route_m.last().is_none_or(|next_m| next_m.distance(me.position_m) > 1.1);
        let is_there = goal_m.distance(me.position_m) < 0.8;
        if self.planned_s > 0.4 && (has_strayed && !is_there || goal_m.distance(self.goal_m) > 0.8) {
            (self.route_m, self.goal_m, self.planned_s) = (vessel.paths.route_m(me.position_m, goal_m), goal_m, 0.0);
        }
        while self
            .route_m
            .pop_if(|next_m| ((*next_m - me.position_m) * DVec3::new(1.0, 0.6, 1.0)).length() < 0.45)
            .is_some()
        {}
        let way = (self.route_m.last().copied().unwrap_or(goal_m) - me.position_m).xz().normalize_or_zero();

        // People in its way are passed on the left hand. Anything else is jumped.
        let is_stalled = me.motion == Motion::Walking && (me.velocity_m_s.length() < 0.5 || me.is_pushed);
        self.stalled_s = if is_stalled { self.stalled_s + seconds } else { 0.0 };
        let way = if me.is_pushed { way + 0.6 * way.perp() } else { way };
        Command::walk(me.to_world(way)).with_jump(self.stalled_s % 2.0 > 1.5 && !me.is_pushed)
    }

    /// Goes to the side that is nearest to another ship, and jumps the rail at a run. It may well fall short.
    pub fn leap_for(&mut self, me: &Character, vessel: &Vessel, prize: Option<&Vessel>, seconds: f64) -> Command {
        let Some(prize_m) = prize.filter(|it| it.id != vessel.id).map(|it| vessel.state.to_body(it.state.position_m))
        else {
            return Command::default();
        };
        let ladders_m = vessel.deck.ladders().iter().map(|it| it.landing_m);
        let side_m = ladders_m.min_by(|a, b| a.distance(prize_m).total_cmp(&b.distance(prize_m))).unwrap_or(prize_m);
        if me.motion == Motion::Walking && side_m.xz().distance(me.position_m.xz()) > 0.9 {
            return self.go(me, vessel, side_m, seconds).with_run(true);
        }
        let is_held = me.motion != Motion::Walking || me.motion_s > 0.1;
        Command::walk(me.to_world(DVec2::Y * side_m.z.signum())).with_run(true).with_jump(is_held)
    }
}

pub(super) fn climb(me: &Character, vessel: &Vessel, ladder: u8) -> Command {
    let inward = vessel.deck.ladders().get(usize::from(ladder)).map(|it| (it.landing_m - it.head_m).xz());
    Command::walk(me.to_world(inward.unwrap_or_default().normalize_or_zero()))
}

/// Swims or walks to just off the nearest ladder, and then straight at it. With a prize, it heeds only that ship's.
pub(super) fn make_for_a_ladder(me: &Character, prize: Option<BodyId>, sight: &Sight) -> Command {
    let here_m = me.world_position_m().xz();
    let ladders =
        sight.vessels.iter().filter(|it| it.is_seaworthy() && prize.is_none_or(|id| id == it.id)).flat_map(|vessel| {
            vessel.deck.ladders().iter().map(|ladder| {
                let outward = (ladder.head_m - ladder.landing_m).with_y(0.0).normalize_or_zero();
                [0.0, 0.7].map(|off_m| vessel.state.to_world(ladder.foot_m + outward * off_m).xz() - here_m)
            })
        });
    let Some([foot_m, off_m]) = ladders.min_by(|a, b| a[1].length().total_cmp(&b[1].length())) else {
        return Command::default();
    };
    Command::walk(if off_m.length() < 0.8 { foot_m } else { off_m }.normalize_or_zero())
}
