//! Ways in to the private decoders, for `scripts/fuzz`. Each panics if what it decodes is unsound.

use std::cell::RefCell;
use std::sync::Arc;

use super::archive::{Archive, Entry};
use super::client::{Prediction, Replica};
use super::feed::Feed;
use super::history::History;
use super::turn::{Order, Pawn};
use super::wire::{self, Key, Kind, Names, Reader};
use super::{INTERVAL, Level};
use crate::combat::Input;
use crate::game::{Cruise, Game, GameSettings, PlayerId};
use crate::{Command, Scene, SeaSettings};

const ME: PlayerId = PlayerId(0);

/// A game with two players, and a true snapshot of it at tick 2.
struct Bench {
    game: Game,
    level: Arc<Level>,
    snapshot: Vec<u8>,
}

impl Bench {
    fn new() -> crate::Result<Self> {
        let scene = Scene { sea: SeaSettings::calm(), ..Scene::demo() };
        let mut game = Game::with_rules(&scene, &scene.site()?, &GameSettings::default().with_bots(2), Cruise)?;
        (0..INTERVAL).try_for_each(|_| game.step())?;
        let (level, mut archive, mut words) = (Level::of(&game), Archive::default(), Vec::new());
        archive.fill::<()>(&game, &level, &[], &[]);
        let pawn = Pawn { character: game.players()[0].character, loading_s: 0.0, own: () };
        game.arena().fighter(ME.into()).into_iter().for_each(|it| wire::put_own(&mut words, 1, &pawn, it, &level));
        let own = Entry { key: Key(Kind::Own, 0), record: words.into(), place_m: None, subject: None };
        let entries = (&archive.entries[..], Some(&own));
        let snapshot = Feed::default().write([INTERVAL; 2], entries, &[], (None, &|_| true), [usize::MAX; 2]);
        Ok(Self { game, level, snapshot })
    }

    fn play(&mut self, bytes: &[u8]) -> crate::Result<usize> {
        let (data, mut reader, mut count) = (&self.level.data, Reader(bytes), 0);
        let mut replica = Replica::<()>::new(History::new(self.level.clone()), Names::new(&Names::lists(data), data));
        let mut prediction = Prediction::<()>::new(ME, &replica.history)?;
        replica.me = Some(replica.view.player_mut(ME).id);
        replica.read(&self.snapshot);
        for tick in INTERVAL..40 {
            if tick > INTERVAL {
                let Some(rest) = reader.number().and_then(|length| reader.bytes(length)) else { break };
                count += usize::from(replica.read(&[&[tick as u8, 0], rest].concat()).is_some());
            }
            replica.show(tick);
            let input = Input::from(Command::walk(glam::DVec2::X)).holding(1 << (tick % 8));
            prediction.step(input, (), &mut replica)?;
            replica.fly_the_balls();
            replica.view.paint(&mut self.game, prediction.arena.fighter(prediction.id))?;
            let players = &replica.view.players;
            assert!(players.len() <= 256 && players.iter().all(|it| it.character.world_position_m().is_finite()));
        }
        Ok(count)
    }
}

/// A client hears a true snapshot, and then these: each with its length, and without its first two numbers. It gives how
/// many were understood, or none if the client would have left.
pub fn snapshots(bytes: &[u8]) -> Option<usize> {
    thread_local!(static BENCH: RefCell<Bench> = Bench::new().expect("the built-in game is valid").into());
    BENCH.with_borrow_mut(|bench| bench.play(bytes).ok())
}

/// A server hears a datagram.
pub fn orders(bytes: &[u8]) {
    for Order { input, .. } in wire::decode_orders::<(u8, Option<String>)>(bytes, 0).into_iter().flat_map(|it| it.2) {
        assert!(input.aim.is_finite() && input.command.movement.abs().max_element() <= 1.0);
    }
}
