//! The whole game: fetch a chest from the island, and get it aboard your ship.

use deepswell::combat::Input;
use deepswell::game::{Game, GameSettings, Phase, PlayerId, Rules, ThingId};
use deepswell::glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use deepswell::net::{Carrier, Client, Extension, Mover, Server, ServerEvent, Thing};
use deepswell::{Command, Motion, Ray, Result, Scene, Surroundings};
use serde::{Deserialize, Serialize};

/// The line of the jetty, and where on the shore the chest lies.
const JETTY_Z_M: f64 = 15.0;
const HOARD_M: DVec3 = dvec3(-70.0, 50.0, JETTY_Z_M);
const REACH_M: f64 = 1.5;

pub struct Plunder;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys {
    pub dash: bool,
}

/// Predicted, so a dash starts on the tick of its key.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Legs {
    /// Counts down from 90. The first 12 ticks are the dash.
    pub dash_ticks: u8,
    pub is_laden: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Word {
    Grab,
    /// To the chest, so only its carrier is heard.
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
    type State = Legs;
    type Message = Word;
    type Thing = Chest;

    fn step(legs: &mut Legs, keys: &Keys, mover: &mut Mover) {
        let may_dash = legs.dash_ticks == 0 && !legs.is_laden && mover.character.motion == Motion::Walking;
        legs.dash_ticks = if keys.dash && may_dash { 90 } else { legs.dash_ticks.saturating_sub(1) };
        if legs.dash_ticks > 78 && mover.character.motion == Motion::Walking {
            let way = DVec2::from_angle(mover.character.facing_rad);
            mover.character.velocity_m_s = dvec3(way.x, 0.0, way.y) * 12.0;
        }
        mover.command.movement *= if legs.is_laden { 0.8 } else { 1.0 };
    }
}

/// One round with no end, in which swimmers are fished out.
struct Endless;

impl Rules for Endless {
    fn tick(&mut self, game: &mut Game) -> Result<()> {
        if !game.match_state().has_begun() {
            game.begin(Phase::Round, None);
        }
        let swimmers = game.players().iter().filter(|it| it.character.motion == Motion::Swimming).map(|it| it.id);
        Vec::from_iter(swimmers).into_iter().try_for_each(|it| game.rescue(it))
    }
}

pub fn game() -> Result<Game> {
    let scene = Scene::named("island").unwrap_or_default();
    Game::with_rules(&scene, &scene.site()?, &GameSettings::default().with_ships(1), Endless)
}

/// The capture rules. Only the server has one.
pub struct Keeper {
    pub chest: ThingId,
    buried: Thing<Chest>,
}

impl Keeper {
    pub fn new(server: &mut Server<Plunder>) -> Result<Self> {
        let ground = server.game().world().surroundings().cast_at_solids(Ray::new(HOARD_M, DVec3::NEG_Y));
        let buried = Thing::new(Chest { gold: 100 }, Carrier::World, ground.map_or(HOARD_M, |it| it.position_m));
        Ok(Self { chest: server.add_thing(buried.clone())?, buried })
    }

    pub fn tick(&self, server: &mut Server<Plunder>) -> Result<()> {
        while let Some(event) = server.poll_event() {
            match event {
                ServerEvent::Message(player, None, Word::Grab) if self.may_grab(server, player) => {
                    self.hand_to(server, Some(player))?
                }
                ServerEvent::Message(_, Some(_), Word::Drop) => self.hand_to(server, None)?,
                ServerEvent::Left(player, _) if self.carrier(server) == Some(player) => self.hand_to(server, None)?,
                _ => {}
            }
        }
        let Some(carrier) = self.carrier(server).map(|it| &server.game().players()[it.index()]) else { return Ok(()) };
        let (is_home, team) =
            (carrier.character.base() == Some(server.game().vessels()[carrier.home].id), carrier.team);
        if is_home {
            server.game_mut().match_state_mut().scores[usize::from(team)] += self.buried.value.gold;
            server.send(None, &Word::Captured { gold: self.buried.value.gold })?;
        }
        let is_lost = self
            .carrier(server)
            .is_some_and(|it| server.game().players()[it.index()].character.world_position_m().y < 0.0);
        if is_home || is_lost { self.hand_to(server, None) } else { Ok(()) }
    }

    /// Judged as that player saw it.
    fn may_grab(&self, server: &Server<Plunder>, player: PlayerId) -> bool {
        let is_near = server.rewind(player, self.chest).is_some_and(|it| it.feet_m.distance(it.thing_m) < REACH_M);
        is_near && self.carrier(server).is_none()
    }

    fn carrier(&self, server: &Server<Plunder>) -> Option<PlayerId> {
        if let Carrier::Player(player) = server.thing(self.chest)?.carrier { Some(player) } else { None }
    }

    /// With nobody, it goes back to the shore.
    fn hand_to(&self, server: &mut Server<Plunder>, player: Option<PlayerId>) -> Result<()> {
        for (who, is_laden) in [(self.carrier(server), false), (player, true)] {
            who.and_then(|it| server.state_mut(it)).into_iter().for_each(|legs| legs.is_laden = is_laden);
        }
        let mut chest = self.buried.clone();
        if let Some(player) = player {
            (chest.owner, chest.carrier, chest.position_m) =
                (Some(player), Carrier::Player(player), dvec3(0.5, 1.0, 0.0));
        }
        server.set_thing(self.chest, chest)
    }
}

/// Stands in for a person: over the rail, along the jetty at a dash, and back with the chest.
pub fn raid(client: &mut Client<Plunder>) -> (Input, Keys) {
    let Some((me, view)) = client.me().zip(client.view()) else { return Default::default() };
    let Some(chest_m) = view.things.keys().find_map(|&it| view.place_of(it)).map(|it| it.position_m.xz()) else {
        return Default::default();
    };
    let (character, ship) = (view.players[me.index()].character, &view.vessels[0]);
    let (here_m, ship_m, is_laden) =
        (character.world_position_m().xz(), ship.state.position_m.xz(), client.state().is_some_and(|it| it.is_laden));
    let (is_abreast, is_on_the_jetty) = ((here_m.x - ship_m.x).abs() < 1.0, (here_m.y - JETTY_Z_M).abs() < 0.8);
    let goal_m = match is_laden {
        true if is_abreast => ship_m,
        false if is_on_the_jetty => chest_m,
        _ => dvec2(ship_m.x, JETTY_Z_M),
    };
    // It jumps whatever stops it.
    let tick = (view.time_s() * 60.0).round() as u64;
    let is_stopped =
        character.velocity_m_s.length() < 0.5 && here_m.distance(goal_m) > REACH_M && tick.is_multiple_of(2);
    let is_at_the_gap = character.base() != Some(ship.id) && is_laden && here_m.y > JETTY_Z_M + 1.2;
    let jump = is_stopped || is_at_the_gap || character.motion == Motion::Falling;
    if here_m.distance(chest_m) < REACH_M && !is_laden && tick.is_multiple_of(20) {
        _ = client.send(None, &Word::Grab);
    }
    let command = Command::walk((goal_m - here_m).clamp_length_max(1.0)).with_run(true).with_jump(jump);
    (
        command.into(),
        Keys {
            dash: is_on_the_jetty && !is_abreast && here_m.distance(goal_m) > 6.0 && character.facing_rad.abs() < 0.1,
        },
    )
}
