//! How a bot moves: along a path over the deck, across to another ship, through the water, and up a ladder.
//!
//! Paths come from the ship's navigation grid, in the ship's own frame, so they stay valid however the ship moves.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Perception;
use crate::game::Vessel;
use crate::{BodyId, Character, Command, Motion};

/// A path is planned at most this often (s).
const MIN_REPLAN_INTERVAL_S: f64 = 0.4;
/// A bot that is further than this (m) from its next waypoint has strayed, and plans again.
const STRAY_DISTANCE_M: f64 = 1.1;
/// A bot this near (m) to its goal needs no path, and a goal that has moved further than this needs a new one.
const GOAL_TOLERANCE_M: f64 = 0.8;
/// A waypoint is reached within this distance (m).
const WAYPOINT_RADIUS_M: f64 = 0.45;
/// Height counts for less in that distance, so that waypoints on stairs are reached as easily as the others.
const WAYPOINT_WEIGHTS: DVec3 = DVec3::new(1.0, 0.6, 1.0);

/// A walking bot that is slower than this (m/s) is stuck.
const STUCK_SPEED_M_S: f64 = 0.5;
/// A stuck bot tries a jump once in this time (s).
const UNSTICK_PERIOD_S: f64 = 2.0;
/// In each such period, the bot keeps walking for this long (s) before it jumps.
const UNSTICK_DELAY_S: f64 = 1.5;
/// A bot that bumps into another steers this much to the side, always the same side, so that the two pass.
const SIDESTEP_SHARE: f64 = 0.6;

/// A boarder starts its jump within this distance (m) of a ladder's landing, where the rail can be cleared.
const JUMP_OFF_RADIUS_M: f64 = 0.9;
/// A boarder that has landed again releases the jump button for this long (s), so that the next press counts.
const JUMP_RELEASE_S: f64 = 0.1;

/// A swimmer first heads for a point this far (m) off a ladder, and so meets the ladder squarely.
const LADDER_STANDOFF_M: f64 = 0.7;
/// A swimmer within this distance (m) of that point turns toward the ladder itself.
const STANDOFF_RADIUS_M: f64 = 0.8;

#[derive(Debug, Default, Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct PathFollower {
    /// The waypoints that are left, with the next one last.
    waypoints_m: Vec<DVec3>,
    /// The goal that those waypoints lead to.
    goal_m: DVec3,
    since_plan_s: f64,
    stuck_s: f64,
}

impl PathFollower {
    /// The command for one tick of walking toward a place on the deck.
    pub fn step_toward(&mut self, me: &Character, vessel: &Vessel, goal_m: DVec3, tick_s: f64) -> Command {
        self.since_plan_s += tick_s;
        if self.since_plan_s > MIN_REPLAN_INTERVAL_S && self.needs_new_path(me.position_m, goal_m) {
            self.waypoints_m = vessel.nav_grid.find_path_m(me.position_m, goal_m);
            self.goal_m = goal_m;
            self.since_plan_s = 0.0;
        }
        let is_reached =
            |waypoint_m: &DVec3| ((*waypoint_m - me.position_m) * WAYPOINT_WEIGHTS).length() < WAYPOINT_RADIUS_M;
        while self.waypoints_m.last().is_some_and(is_reached) {
            self.waypoints_m.pop();
        }
        let next_m = self.waypoints_m.last().copied().unwrap_or(goal_m);
        let mut direction = (next_m - me.position_m).xz().normalize_or_zero();

        // The bot steps round people who are in its way, and tries to jump anything else.
        let is_stuck = me.motion == Motion::Walking && (me.velocity_m_s.length() < STUCK_SPEED_M_S || me.is_pushed);
        self.stuck_s = if is_stuck { self.stuck_s + tick_s } else { 0.0 };
        if me.is_pushed {
            direction += SIDESTEP_SHARE * direction.perp();
        }
        let is_jumping = !me.is_pushed && self.stuck_s % UNSTICK_PERIOD_S > UNSTICK_DELAY_S;
        Command::walk(me.to_world(direction)).with_jump(is_jumping)
    }

    fn needs_new_path(&self, position_m: DVec3, goal_m: DVec3) -> bool {
        let has_strayed = self.waypoints_m.last().is_none_or(|next_m| next_m.distance(position_m) > STRAY_DISTANCE_M);
        let has_arrived = goal_m.distance(position_m) < GOAL_TOLERANCE_M;
        let has_goal_moved = goal_m.distance(self.goal_m) > GOAL_TOLERANCE_M;
        (has_strayed && !has_arrived) || has_goal_moved
    }

    /// Runs to the side that is nearest to another ship, and jumps the rail. The bot may well fall short, and then swims.
    pub fn jump_toward_ship(
        &mut self,
        me: &Character,
        vessel: &Vessel,
        other: Option<&Vessel>,
        tick_s: f64,
    ) -> Command {
        let other_m = match other {
            Some(other) if other.id != vessel.id => vessel.state.to_body(other.state.position_m),
            _ => return Command::default(),
        };
        let landings_m = vessel.deck.ladders().iter().map(|ladder| ladder.landing_m);
        let nearest_landing_m = landings_m.min_by(|a_m, b_m| a_m.distance(other_m).total_cmp(&b_m.distance(other_m)));
        let jump_off_m = nearest_landing_m.unwrap_or(other_m);
        if me.motion == Motion::Walking && jump_off_m.xz().distance(me.position_m.xz()) > JUMP_OFF_RADIUS_M {
            return self.step_toward(me, vessel, jump_off_m, tick_s).with_run(true);
        }
        let outboard = DVec2::Y * jump_off_m.z.signum();
        let is_jumping = me.motion != Motion::Walking || me.motion_s > JUMP_RELEASE_S;
        Command::walk(me.to_world(outboard)).with_run(true).with_jump(is_jumping)
    }
}

/// Climbs a ladder, which a character does by pushing inboard.
pub(super) fn climb(me: &Character, vessel: &Vessel, ladder: u8) -> Command {
    let ladder = vessel.deck.ladders().get(usize::from(ladder));
    let inboard_m = ladder.map_or(DVec2::ZERO, |ladder| (ladder.landing_m - ladder.head_m).xz());
    Command::walk(me.to_world(inboard_m.normalize_or_zero()))
}

/// The way from a bot to one ladder, in world (x, z).
struct LadderApproach {
    to_foot_m: DVec2,
    to_standoff_m: DVec2,
}

/// Swims or walks to the nearest ladder of a seaworthy ship. If `only_ship` is given, other ships' ladders are ignored.
pub(super) fn approach_ladder(me: &Character, only_ship: Option<BodyId>, perception: &Perception) -> Command {
    let here_m = me.world_position_m().xz();
    let is_wanted = |vessel: &&Vessel| vessel.is_seaworthy() && only_ship.is_none_or(|id| id == vessel.id);
    let approaches = perception.vessels.iter().filter(is_wanted).flat_map(|vessel| {
        vessel.deck.ladders().iter().map(|ladder| {
            let outboard = (ladder.head_m - ladder.landing_m).with_y(0.0).normalize_or_zero();
            LadderApproach {
                to_foot_m: vessel.state.to_world(ladder.foot_m).xz() - here_m,
                to_standoff_m: vessel.state.to_world(ladder.foot_m + outboard * LADDER_STANDOFF_M).xz() - here_m,
            }
        })
    });
    let Some(nearest) = approaches.min_by(|a, b| a.to_standoff_m.length().total_cmp(&b.to_standoff_m.length())) else {
        return Command::default();
    };
    let is_at_standoff = nearest.to_standoff_m.length() < STANDOFF_RADIUS_M;
    let way_m = if is_at_standoff { nearest.to_foot_m } else { nearest.to_standoff_m };
    Command::walk(way_m.normalize_or_zero())
}
