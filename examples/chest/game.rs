//! The whole game: fetch a chest from the island, and get it aboard your ship.
//!
//! The dash shows predicted state, the chest shows a replicated thing, and grabbing it shows lag compensation.

use deepswell::combat::Input;
use deepswell::game::{Game, GameSettings, Phase, PlayerId, Rules, ThingId};
use deepswell::glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use deepswell::net::{Carrier, Client, Extension, Mover, Server, ServerEvent, Thing};
use deepswell::{Command, Motion, Ray, Result, Scene, Surroundings};
use serde::{Deserialize, Serialize};

/// The jetty runs along x, and the chest lies on the shore at its foot.
const JETTY_Z_M: f64 = 15.0;
const ABOVE_THE_CHEST_M: DVec3 = dvec3(-70.0, 50.0, JETTY_Z_M);
const GRAB_RANGE_M: f64 = 1.5;
/// Where a carrier holds the chest, in their own frame, and how much it slows them.
const CARRIED_AT_M: DVec3 = dvec3(0.5, 1.0, 0.0);
const LADEN_SPEED_RATIO: f64 = 0.8;

const DASH_SPEED_M_S: f64 = 12.0;
const DASH_TICKS: u8 = 12;
const DASH_COOLDOWN_TICKS: u8 = 90;

pub struct Plunder;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys {
    pub dash: bool,
}

/// This is predicted, so a dash starts on the tick of its key.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RaiderState {
    /// Counts down from the start of a dash to the end of its cooldown.
    pub dash_ticks: u8,
    pub is_laden: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    Grab,
    /// This is sent to the chest, so the server accepts it only from the chest's owner.
    Drop,
    Captured {
        gold: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chest {
    pub gold: u32,
}

impl Extension for Plunder {
    const NAME: &'static str = "plunder 1";
    type Command = Keys;
    type State = RaiderState;
    type Message = Message;
    type Thing = Chest;

    fn step(state: &mut RaiderState, keys: &Keys, mover: &mut Mover) {
        let is_walking = mover.character.motion == Motion::Walking;
        let may_dash = state.dash_ticks == 0 && !state.is_laden && is_walking;
        state.dash_ticks = if keys.dash && may_dash { DASH_COOLDOWN_TICKS } else { state.dash_ticks.saturating_sub(1) };
        if state.dash_ticks > DASH_COOLDOWN_TICKS - DASH_TICKS && is_walking {
            let facing = DVec2::from_angle(mover.character.facing_rad);
            mover.character.velocity_m_s = dvec3(facing.x, 0.0, facing.y) * DASH_SPEED_M_S;
        }
        if state.is_laden {
            mover.command.movement *= LADEN_SPEED_RATIO;
        }
    }
}

/// One round with no end, in which swimmers are fished out.
struct EndlessRound;

impl Rules for EndlessRound {
    fn tick(&mut self, game: &mut Game) -> Result<()> {
        if !game.match_state().has_begun() {
            game.begin(Phase::Round, None);
        }
        let swimmers = game.players().iter().filter(|player| player.character.motion == Motion::Swimming);
        for id in swimmers.map(|player| player.id).collect::<Vec<_>>() {
            game.rescue(id)?;
        }
        Ok(())
    }
}

pub fn game() -> Result<Game> {
    let scene = Scene::named("island").unwrap_or_default();
    Game::with_rules(&scene, &scene.site()?, &GameSettings::default().with_ships(1), EndlessRound)
}

/// Only the server runs these.
pub struct CaptureRules {
    pub chest: ThingId,
    chest_on_shore: Thing<Chest>,
}

impl CaptureRules {
    pub fn new(server: &mut Server<Plunder>) -> Result<Self> {
        let ground = server.game().world().surroundings().cast_at_solids(Ray::new(ABOVE_THE_CHEST_M, DVec3::NEG_Y));
        let position_m = ground.map_or(ABOVE_THE_CHEST_M, |hit| hit.position_m);
        let chest_on_shore = Thing::new(Chest { gold: 100 }, Carrier::World, position_m);
        Ok(Self { chest: server.add_thing(chest_on_shore.clone())?, chest_on_shore })
    }

    pub fn tick(&self, server: &mut Server<Plunder>) -> Result<()> {
        while let Some(event) = server.poll_event() {
            match event {
                ServerEvent::Message(player, None, Message::Grab) if self.may_grab(server, player) => {
                    self.hand_to(server, Some(player))?;
                }
                ServerEvent::Message(_, Some(_), Message::Drop) => self.hand_to(server, None)?,
                ServerEvent::Left(player, _) if self.carrier(server) == Some(player) => self.hand_to(server, None)?,
                _ => {}
            }
        }

        let Some(carrier_id) = self.carrier(server) else { return Ok(()) };
        let carrier = &server.game().players()[carrier_id.index()];
        let is_home = carrier.character.base() == Some(server.game().vessels()[carrier.home].id);
        let is_in_the_sea = carrier.character.world_position_m().y < 0.0;
        if is_home {
            let (team, gold) = (usize::from(carrier.team), self.chest_on_shore.value.gold);
            server.game_mut().match_state_mut().scores[team] += gold;
            server.send(None, &Message::Captured { gold })?;
        }
        if is_home || is_in_the_sea {
            self.hand_to(server, None)?;
        }
        Ok(())
    }

    /// The distance is judged as that player saw it.
    fn may_grab(&self, server: &Server<Plunder>, player: PlayerId) -> bool {
        let is_near =
            server.rewind(player, self.chest).is_some_and(|seen| seen.feet_m.distance(seen.thing_m) < GRAB_RANGE_M);
        is_near && self.carrier(server).is_none()
    }

    fn carrier(&self, server: &Server<Plunder>) -> Option<PlayerId> {
        match server.thing(self.chest)?.carrier {
            Carrier::Player(player) => Some(player),
            _ => None,
        }
    }

    /// With no new carrier, the chest goes back to the shore.
    fn hand_to(&self, server: &mut Server<Plunder>, new_carrier: Option<PlayerId>) -> Result<()> {
        for (player, is_laden) in [(self.carrier(server), false), (new_carrier, true)] {
            if let Some(state) = player.and_then(|player| server.state_mut(player)) {
                state.is_laden = is_laden;
            }
        }
        let mut chest = self.chest_on_shore.clone();
        if let Some(player) = new_carrier {
            chest.owner = Some(player);
            chest.carrier = Carrier::Player(player);
            chest.position_m = CARRIED_AT_M;
        }
        server.set_thing(self.chest, chest)
    }
}

/// A bot that stands in for a person. It goes over the rail, dashes along the jetty, and comes back with the chest.
pub fn raid(client: &mut Client<Plunder>) -> (Input, Keys) {
    let (Some(me), Some(view)) = (client.me(), client.view()) else { return Default::default() };
    let Some(chest) = view.things.keys().find_map(|&id| view.place_of(id)) else { return Default::default() };
    let (character, ship) = (view.players[me.index()].character, &view.vessels[0]);
    let here_m = character.world_position_m().xz();
    let (chest_m, ship_m) = (chest.position_m.xz(), ship.state.position_m.xz());
    let is_laden = client.state().is_some_and(|state| state.is_laden);

    let is_abreast_of_ship = (here_m.x - ship_m.x).abs() < 1.0;
    let is_on_jetty = (here_m.y - JETTY_Z_M).abs() < 0.8;
    let goal_m = match is_laden {
        true if is_abreast_of_ship => ship_m,
        false if is_on_jetty => chest_m,
        _ => dvec2(ship_m.x, JETTY_Z_M),
    };

    // It jumps whatever stops it, and the gap between the jetty and the ship.
    let tick = (view.time_s() * 60.0).round() as u64;
    let is_stopped = character.velocity_m_s.length() < 0.5 && here_m.distance(goal_m) > GRAB_RANGE_M;
    let is_at_the_gap = character.base() != Some(ship.id) && is_laden && here_m.y > JETTY_Z_M + 1.2;
    let jump = (is_stopped && tick.is_multiple_of(2)) || is_at_the_gap || character.motion == Motion::Falling;
    let dash = is_on_jetty && !is_abreast_of_ship && here_m.distance(goal_m) > 6.0 && character.facing_rad.abs() < 0.1;

    if here_m.distance(chest_m) < GRAB_RANGE_M && !is_laden && tick.is_multiple_of(20) {
        _ = client.send(None, &Message::Grab);
    }
    let command = Command::walk((goal_m - here_m).clamp_length_max(1.0)).with_run(true).with_jump(jump);
    (command.into(), Keys { dash })
}
