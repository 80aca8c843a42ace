//! Tests that need to break the protocol, which the public API gives no way to do. They all run on a simulated link.

use super::protocol::{ClientMessage, InputCommand};
use super::simulation::Observer;
use super::{AppliedInput, Client, Conditions, DisconnectReason, Peer, ServerSettings, Simulation, Tick, fuzzing};
use crate::Command;
use crate::game::GameSettings;
use crate::netcode::replication::{SnapshotAck, encode_input_packet, pack, write_delta, write_varint};
use crate::netcode::transport::Connection;

const CHEAT: usize = 0;
const HONEST: usize = 1;

/// A match that a cheat and an honest player have joined.
fn two_clients() -> Simulation {
    let game = fuzzing::calm_game(&GameSettings::default()).unwrap();
    let mut net = Simulation::new(game, ServerSettings::default(), Conditions::new(0.04, 0.0, 0.0), 1).unwrap();
    for name in ["Cheat", "Honest"] {
        net.join(net.settings(name)).unwrap();
    }
    run(&mut net, 120);
    net
}

fn run(net: &mut Simulation, ticks: u32) {
    for _ in 0..ticks {
        net.step(|_, _| Default::default()).unwrap();
    }
}

fn client(net: &Simulation, index: usize) -> &Client {
    net.clients[index].as_ref().unwrap()
}

fn cheat_connection(net: &mut Simulation) -> &mut Connection {
    net.clients[CHEAT].as_mut().unwrap().connection()
}

fn assert_honest_player_is_undisturbed(net: &Simulation) {
    let honest = client(net, HONEST);
    assert_eq!((honest.ending(), honest.link().corrections, honest.link().loss), (None, 0, 0.0));
}

impl Observer<()> for Vec<AppliedInput> {
    fn input_applied(&mut self, applied: AppliedInput) {
        self.push(applied);
    }
}

#[test]
fn inputs_from_the_future_the_past_or_faster_than_the_clock_gain_nothing() {
    let mut net = two_clients();
    let mut random = fastrand::Rng::with_seed(1);
    let cheat = client(&net, CHEAT).me().unwrap();
    let record =
        InputCommand::<()> { input: Command::default().with_run(true).into(), ..Default::default() }.to_record();

    let mut applied_ticks = Vec::new();
    for _ in 0..600 {
        let now = net.server.game().tally().ticks as Tick;
        for newest_tick in [now + 1000, Tick::MAX, now + random.u32(..20), now - random.u32(..100), 0] {
            let ack = SnapshotAck { newest_tick: random.u32(..), earlier_bits: random.u32(..) };
            let packet = encode_input_packet(ack, newest_tick, std::iter::repeat(&record[..]));
            cheat_connection(&mut net).send_datagram(packet);
        }
        let mut applied: Vec<AppliedInput> = Vec::new();
        net.step_observed(|_, _| Default::default(), &mut applied).unwrap();
        for input in applied.iter().filter(|input| input.player == cheat) {
            assert!(input.tick <= now);
            applied_ticks.push(input.tick);
        }
    }
    assert!(applied_ticks.is_sorted_by(|earlier, later| earlier < later));
    assert!((590..=620).contains(&applied_ticks.len()), "{}", applied_ticks.len());
    assert_honest_player_is_undisturbed(&net);
}

#[test]
fn garbage_in_a_connection_is_ignored_or_ends_only_that_one() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut garbage = || (0..random.usize(1..300)).map(|_| random.u8(..) >> random.u8(..8)).collect();
    let valid_message = pack(&ClientMessage::Custom { thing: None, bytes: Vec::new() });
    let cases = [(vec![9; 9], 1, "no sense"), (vec![0; 5000], 1, "too long"), (valid_message, 500, "too many")];
    for (message, count, reason) in cases {
        let mut net = two_clients();
        for _ in 0..200 {
            for _ in 0..3 {
                cheat_connection(&mut net).send_datagram(garbage());
            }
            run(&mut net, 1);
        }
        assert_eq!(net.server.people().count(), 2);

        for _ in 0..count {
            cheat_connection(&mut net).send_message(&message);
        }
        run(&mut net, 60);
        assert!(client(&net, CHEAT).ending().is_some_and(|ending| ending.contains(reason)), "{reason}");
        assert_eq!(client(&net, CHEAT).disconnect_reason(), Some(DisconnectReason::ProtocolError));
        assert_eq!(net.server.people().count(), 1);
        assert_honest_player_is_undisturbed(&net);
    }
}

#[test]
fn a_client_that_never_reads_is_dropped() {
    let mut net = two_clients();
    // Out of the simulation, it receives nothing. It goes on sending, so it does not simply time out.
    let mut deaf = net.clients[CHEAT].take().unwrap();
    let player = deaf.me();
    let address = "127.0.0.2:7777".parse().unwrap();
    for _ in 0..900 {
        for _ in 0..500 {
            net.server.send(player, &()).unwrap();
        }
        deaf.connection().send_datagram(vec![0]);
        deaf.update(net.now);
        while let Some(packet) = deaf.poll_packet() {
            net.link.send(net.now, address, packet);
        }
        run(&mut net, 1);
    }
    assert_eq!(net.server.people().count(), 1);
    assert_honest_player_is_undisturbed(&net);
}

#[test]
fn no_snapshot_crashes_a_client() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut understood = 0;
    for _ in 0..1500 {
        // One entity with a well-formed delta, whose words are of every magnitude.
        let mut word = || random.i64(..) >> [0, 40, 50, 58, 61, 62, 63][random.usize(..7)];
        let entity_id = word().unsigned_abs() % 24;
        let baseline_age = word().unsigned_abs() % 2;
        let record: Vec<i64> = (0..word().unsigned_abs() % 90).map(|_| word().wrapping_abs()).collect();
        let (events_length, event_count) = (1, 0);
        let mut snapshot = Vec::new();
        for number in [events_length, event_count, entity_id, baseline_age] {
            write_varint(&mut snapshot, number);
        }
        write_delta(&mut snapshot, &[], &record);

        // It is sent whole, and then again with a byte damaged.
        let mut bytes = Vec::new();
        for _ in 0..2 {
            write_varint(&mut bytes, snapshot.len() as u64);
            bytes.extend(&snapshot);
            let damaged_index = random.usize(..snapshot.len());
            snapshot[damaged_index] = random.u8(..);
        }
        understood += fuzzing::snapshots(&bytes).unwrap_or(0);
        fuzzing::inputs(&snapshot);
    }
    assert!(understood > 300, "{understood}");
}
