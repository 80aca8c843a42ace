//! Tests that need to break the protocol, which the public API gives no way to do. They all run on a simulated link.

use super::turn::Order;
use super::wire::{self, Receipt, Up, put_changes, put_number};
use super::{Conditions, Peer, ServerSettings, Simulation, fuzzing};
use crate::combat::Input;
use crate::game::{Cruise, Game, GameSettings};
use crate::{Command, Scene, SeaSettings};

fn game() -> Game {
    let scene = Scene { sea: SeaSettings::calm(), ..Scene::demo() };
    Game::with_rules(&scene, &scene.site().unwrap(), &GameSettings::default(), Cruise).unwrap()
}

/// Two clients that have joined.
fn pair() -> Simulation {
    let mut it = Simulation::new(game(), ServerSettings::default(), Conditions::new(0.04, 0.0, 0.0), 1).unwrap();
    ["Cheat", "Honest"].into_iter().for_each(|name| _ = it.join(it.settings(name)).unwrap());
    run(&mut it, 120);
    it
}

fn run(it: &mut Simulation, ticks: u32) {
    (0..ticks).for_each(|_| it.step(|_, _| Default::default()).unwrap());
}

fn cheat(it: &mut Simulation) -> &mut super::quic::Connection {
    it.clients[0].as_mut().unwrap().connection()
}

fn assert_undisturbed(it: &Simulation) {
    let honest = it.clients[1].as_ref().unwrap();
    assert!(
        honest.ending().is_none() && honest.link().corrections == 0 && honest.link().loss == 0.0,
        "{:?}",
        honest.link()
    );
}

#[test]
fn orders_from_the_future_the_past_or_faster_than_the_clock_gain_nothing() {
    let (mut it, mut random, mut played) = (pair(), fastrand::Rng::with_seed(1), Vec::new());
    let (me, record) = (
        it.clients[0].as_ref().unwrap().me().unwrap(),
        wire::rounded(&Order::<()> { input: Input::from(Command::default().with_run(true)), ..Order::default() }).1,
    );
    for _ in 0..600 {
        let now = it.server.game().tally().ticks as u32;
        for newest in [now + 1000, u32::MAX, now + random.u32(..20), now - random.u32(..100), 0] {
            let receipt = Receipt { newest: random.u32(..), earlier: random.u32(..) };
            cheat(&mut it).send_datagram(wire::encode_orders(receipt, newest, std::iter::repeat(&record[..])));
        }
        run(&mut it, 1);
        played.extend(it.server.played.iter().filter(|it| it.player == me).map(|it| (it.tick, now)));
    }
    assert!(played.is_sorted_by(|a, b| a.0 < b.0) && played.iter().all(|it| it.0 <= it.1));
    assert!((590..=620).contains(&played.len()), "{}", played.len());
    assert_undisturbed(&it);
}

#[test]
fn garbage_in_a_connection_is_ignored_or_ends_only_that_one() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut garbage = |most| Vec::from_iter((0..random.usize(1..most)).map(|_| random.u8(..) >> random.u8(..8)));
    let flood = wire::pack(&Up::Message(None, Vec::new()));
    for (message, count, reason) in
        [(vec![9; 9], 1, "no sense"), (vec![0; 5000], 1, "too long"), (flood, 500, "too many")]
    {
        let mut it = pair();
        for _ in 0..200 {
            (0..3).for_each(|_| cheat(&mut it).send_datagram(garbage(300)));
            run(&mut it, 1);
        }
        assert_eq!(it.server.people().count(), 2);
        (0..count).for_each(|_| cheat(&mut it).send_message(&message));
        run(&mut it, 60);
        assert!(
            cheat(&mut it).ending.as_ref().is_some_and(|it| it.contains(reason)) && it.server.people().count() == 1,
            "{reason}"
        );
        assert_undisturbed(&it);
    }
}

#[test]
fn a_client_that_never_reads_is_dropped() {
    let mut it = pair();
    let mut deaf = it.clients[0].take().unwrap();
    let (me, from) = (deaf.me(), "127.0.0.2:7777".parse().unwrap());
    for _ in 0..900 {
        (0..500).for_each(|_| it.server.send(me, &()).unwrap());
        deaf.connection().send_datagram(vec![0]);
        deaf.update(it.now);
        std::iter::from_fn(|| deaf.poll_packet()).for_each(|packet| it.link.send(it.now, from, packet));
        run(&mut it, 1);
    }
    assert_eq!(it.server.people().count(), 1);
    assert_undisturbed(&it);
}

#[test]
fn no_snapshot_crashes_a_client() {
    let (mut random, mut understood) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..1500 {
        let mut word = || random.i64(..) >> [0, 40, 50, 58, 61, 62, 63][random.usize(..7)];
        let (key, age) = (word().unsigned_abs() % 24, word().unsigned_abs() % 2);
        let record = Vec::from_iter((0..word().unsigned_abs() % 90).map(|_| word().wrapping_abs()));
        let (mut snapshot, mut bytes) = (Vec::new(), Vec::new());
        [1, 0, key, age].into_iter().for_each(|it| put_number(&mut snapshot, it));
        put_changes(&mut snapshot, &[], &record);
        for _ in 0..2 {
            put_number(&mut bytes, snapshot.len() as u64);
            bytes.extend(&snapshot);
            let at = random.usize(..snapshot.len());
            snapshot[at] = random.u8(..);
        }
        understood += fuzzing::snapshots(&bytes).unwrap_or(0);
        fuzzing::orders(&snapshot);
    }
    assert!(understood > 300, "{understood}");
}
