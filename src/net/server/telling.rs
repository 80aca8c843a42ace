//! What each client is sent.

use std::time::Instant;

use super::Server;
use super::door::Standing;
use crate::game::Subject;
use crate::net::archive::Entry;
use crate::net::wire::{Key, Kind, put_own};
use crate::net::{Extension, INTERVAL};

/// What IP, UDP and QUIC add to a snapshot, and the most that fits in a packet with that (bytes).
const OVERHEAD_BYTES: f64 = 72.0;
const MOST_BYTES: usize = 1100;
const MOST_CUES: usize = 6;
/// Cues from farther away than this (m) are not sent.
const EARSHOT_M: f64 = 400.0;

impl<E: Extension> Server<E> {
    pub(super) fn send_snapshots(&mut self, now: Instant) {
        let (game, level, mut words) = (&self.game, &self.history.level, Vec::new());
        self.archive.fill(game, level, &self.things, &self.history.latest().things_m);
        for guest in self.guests.values_mut() {
            if let Standing::Playing(pilot) = &mut guest.standing {
                pilot.follow(game);
                let (me, eye_m) = (pilot.player, game.players()[pilot.player.index()].character.world_position_m());
                words.clear();
                game.arena().fighter(me.into()).into_iter().for_each(|it| {
                    put_own(&mut words, pilot.last.tick, &pilot.pawn, &it.for_its_owner(&level.data), level)
                });
                let own = Entry { key: Key(Kind::Own, 0), record: words[..].into(), place_m: None, subject: None };

                let is_seen =
                    |it: &Entry| it.subject.is_none_or(|it| it != Subject::Player(me) && game.is_relevant_to(me, it));
                let is_heard = |actor| {
                    game.is_relevant_to(me, Subject::Player(actor))
                        && game.players()[actor.index()].character.world_position_m().distance(eye_m) < EARSHOT_M
                };
                let cues = self.archive.cues.iter().filter(|(cue, predictor)| {
                    *predictor != Some(me) && cue.is_for(Some(me)) && cue.actor().is_none_or(is_heard)
                });
                let cues = Vec::from_iter(cues.map(|it| it.0).take(MOST_CUES));

                (0..INTERVAL).for_each(|_| pilot.bytes.refill());
                let room = [(pilot.bytes.left - OVERHEAD_BYTES) as usize, MOST_BYTES];
                let snapshot = pilot.feed.write(
                    [self.archive.tick, pilot.heard],
                    (&self.archive.entries, Some(&own)),
                    &cues,
                    (Some(eye_m), &is_seen),
                    room,
                );
                pilot.bytes.left = (pilot.bytes.left - snapshot.len() as f64 - OVERHEAD_BYTES).max(-2000.0);
                guest.connection.send_datagram(snapshot);
            }
            guest.connection.flush(now, &mut self.endpoint);
        }
        self.archive.cues.clear();
    }
}
