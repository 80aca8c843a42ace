//! Entry points to the private decoders, for `scripts/fuzz`. Each panics if what it decodes is not valid.
//!
//! This module is compiled only for tests and for the fuzzer.

use std::cell::RefCell;
use std::sync::Arc;

use glam::DVec2;

use super::client::{Prediction, Replica};
use super::history::History;
use super::player_step::PlayerState;
use super::protocol::{
    Entity, InputCommand, MAX_PLAYERS, NameTable, ReplicatedState, SeesEverything, character_record,
};
use super::{Level, SEND_INTERVAL_TICKS, Tick};
use crate::combat::Input;
use crate::game::{Cruise, Game, GameSettings, PlayerId};
use crate::netcode::replication::{
    ByteReader, InputPacket, RecordWriter, SizeLimit, SnapshotContents, SnapshotEncoder, SnapshotHeader,
};
use crate::{Command, Result, Scene, SeaSettings};

const OWN_PLAYER: PlayerId = PlayerId(0);
const FIRST_TICK: Tick = SEND_INTERVAL_TICKS;
const END_TICK: Tick = 40;
/// A snapshot's serialised list of events, when there are none.
const NO_EVENTS: [u8; 1] = [0];

/// The built-in scene on a flat sea, with no fighting.
pub(super) fn calm_game(settings: &GameSettings) -> Result<Game> {
    let scene = Scene { sea: SeaSettings::calm(), ..Scene::demo() };
    Game::with_rules(&scene, &scene.site()?, settings, Cruise)
}

/// A game with two players, and a true snapshot of it at the first tick.
struct Fixture {
    game: Game,
    level: Arc<Level>,
    snapshot: Vec<u8>,
}

impl Fixture {
    fn new() -> Result<Self> {
        let mut game = calm_game(&GameSettings::default().with_bots(2))?;
        for _ in 0..FIRST_TICK {
            game.step()?;
        }
        let level = Level::of(&game);
        let mut world = ReplicatedState::default();
        world.capture::<()>(&game, &level, &[], &[]);

        let mut writer = RecordWriter::default();
        let state = PlayerState { character: game.players()[OWN_PLAYER.index()].character, reload_s: 0.0, custom: () };
        let fighter = game.arena().fighter(OWN_PLAYER.into()).expect("the game has two players");
        character_record::write_own_player(&mut writer, FIRST_TICK - 1, &state, fighter, &level);
        let contents = SnapshotContents {
            header: SnapshotHeader { tick: FIRST_TICK, newest_input_tick: FIRST_TICK },
            events: &NO_EVENTS,
            shared: &world.entities,
            private: Some(&Entity::own_player(writer.words.into())),
        };
        let snapshot = SnapshotEncoder::default().encode(&contents, &SeesEverything, SizeLimit::UNLIMITED);
        Ok(Self { game, level, snapshot })
    }

    fn play(&mut self, bytes: &[u8]) -> Result<usize> {
        let mut replica = Replica::<()>::new(History::new(self.level.clone()), NameTable::identity(&self.level.data));
        let mut prediction = Prediction::<()>::new(OWN_PLAYER, &self.level)?;
        replica.set_own_player(OWN_PLAYER);
        replica.receive(&self.snapshot);

        let mut reader = ByteReader::new(bytes);
        let mut understood = 0;
        for tick in FIRST_TICK..END_TICK {
            if tick > FIRST_TICK {
                let Some(body) = reader.length_prefixed() else { break };
                let header = [tick as u8, 0];
                understood += usize::from(replica.receive(&[&header, body].concat()).is_some());
            }
            replica.interpolate_to(tick);
            let input = Input::from(Command::walk(DVec2::X)).holding(1 << (tick % 8));
            prediction.step(input, (), &mut replica)?;
            replica.fly_balls();
            replica.view.apply_to(&mut self.game, prediction.fighter())?;

            let players = &replica.view.players;
            assert!(players.len() <= MAX_PLAYERS);
            assert!(players.iter().all(|player| player.character.world_position_m().is_finite()));
        }
        Ok(understood)
    }
}

/// Gives a client a true snapshot, and then these: each with its length in front, and without its header.
///
/// It returns how many were understood, or `None` if the client would have left.
pub fn snapshots(bytes: &[u8]) -> Option<usize> {
    thread_local!(static FIXTURE: RefCell<Fixture> = Fixture::new().expect("the built-in game is valid").into());
    FIXTURE.with_borrow_mut(|fixture| fixture.play(bytes).ok())
}

/// Decodes a client's datagram, as a server does.
pub fn inputs(bytes: &[u8]) {
    let Some(packet) = InputPacket::<InputCommand<(u8, Option<String>)>>::decode(bytes, 0) else { return };
    for InputCommand { input, .. } in packet.inputs {
        assert!(input.aim.is_finite() && input.command.movement.abs().max_element() <= 1.0);
    }
}
