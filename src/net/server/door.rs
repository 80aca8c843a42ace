//! Coming and going: pre-login, login, post-login and leaving, and the limits on what a stranger can cost.

use std::time::{Duration, Instant};

use super::pilot::Pilot;
use super::{Server, ServerEvent};
use crate::Result;
use crate::game::{Admission, Applicant, Player, ThingId};
use crate::net::quic::{Connection, digest};
use crate::net::wire::{Down, Hello, MOST_MESSAGE_BYTES, PROBE_REASON, Up, VERSION, pack, unpack};
use crate::net::{Extension, TICK_S};

/// Connections with no character yet: in all, and from one address.
const MOST_WAITING: [usize; 2] = [128, 8];
/// A game's message or a hello, with its wrapping.
const MOST_UP_BYTES: usize = MOST_MESSAGE_BYTES + 104;
const FULL: &str = "the server is full; try later";
/// To say hello, and then to be looked up and to load.
const PATIENCE: [Duration; 2] = [Duration::from_secs(20), Duration::from_secs(60)];
/// A player who comes back takes over from their old connection if that has been silent for this long.
const SILENCE: Duration = Duration::from_secs(2);
/// They wait this long for it to fall silent, which allows for its last packets being on their way.
const SILENCE_WAIT: Duration = Duration::from_millis(2500);

/// The hash of a client's secret. A seat belongs to this, whatever name or address it comes with.
pub(super) type SeatToken = [u8; 32];

/// A bucket of tokens.
pub(super) struct Allowance {
    pub left: f64,
    per_s: f64,
    most: f64,
}

impl Allowance {
    pub fn new(per_s: f64, most: f64) -> Self {
        Self { left: most, per_s, most }
    }

    pub fn refill(&mut self) {
        self.left = (self.left + self.per_s * TICK_S).min(self.most);
    }

    pub fn has_some(&self) -> bool {
        self.left >= 1.0
    }

    pub fn spend(&mut self) {
        self.left -= 1.0;
    }
}

pub(super) enum Standing<E: Extension> {
    Stranger,
    Applying(Applicant, SeatToken),
    /// With their name.
    Loading(String, SeatToken),
    Playing(Box<Pilot<E>>),
    Gone,
}

pub(super) struct Guest<E: Extension> {
    pub connection: Connection,
    pub standing: Standing<E>,
    pub packets: Allowance,
    messages: Allowance,
    came: Instant,
}

impl<E: Extension> Guest<E> {
    pub fn pilot(&self) -> Option<&Pilot<E>> {
        if let Standing::Playing(pilot) = &self.standing { Some(pilot) } else { None }
    }

    pub fn pilot_mut(&mut self) -> Option<&mut Pilot<E>> {
        if let Standing::Playing(pilot) = &mut self.standing { Some(pilot) } else { None }
    }
}

impl<E: Extension> Server<E> {
    pub(super) fn answer_the_door(&mut self, now: Instant, incoming: quinn_proto::Incoming) {
        let waiting = self.guests.values().filter(|it| it.pilot().is_none());
        let alike =
            waiting.clone().filter(|it| it.connection.quic.remote_address().ip() == incoming.remote_address().ip());
        if !self.handshakes.has_some() || waiting.count() >= MOST_WAITING[0] || alike.count() >= MOST_WAITING[1] {
            return self.endpoint.ignore(incoming);
        }
        self.handshakes.spend();
        if let Some(connection) = self.endpoint.accept(now, incoming) {
            let (packets, messages) = (Allowance::new(200.0, 400.0), Allowance::new(30.0, 100.0));
            self.guests.insert(
                connection.handle.0,
                Guest { connection, standing: Standing::Stranger, packets, messages, came: now },
            );
        }
    }

    pub(super) fn tend_the_guests(&mut self, now: Instant) -> Result<()> {
        self.handshakes.refill();
        let (mut next, tick) = (0, self.now());
        while let Some((&handle, guest)) = self.guests.range_mut(next..).next() {
            next = handle + 1;
            guest.packets.refill();
            guest.messages.refill();
            guest.connection.work(now, &mut self.endpoint);
            while let Some(datagram) = guest.connection.next_datagram(now) {
                guest.pilot_mut().into_iter().for_each(|it| it.hear(&datagram, tick));
            }
            let message = guest.connection.next_message(now, MOST_UP_BYTES);
            let is_quiet = message.is_none() && guest.pilot().is_some() && guest.connection.ending.is_none();
            if let Some(mut guest) = (!is_quiet).then(|| self.guests.remove(&handle)).flatten() {
                self.attend(now, &mut guest, message)?;
                // Once it is drained, its handle may be given to another.
                if !guest.connection.quic.is_drained() {
                    self.guests.insert(handle, guest);
                }
            }
        }
        Ok(())
    }

    fn attend(&mut self, now: Instant, guest: &mut Guest<E>, mut message: Option<bytes::Bytes>) -> Result<()> {
        while let Some(bytes) = message {
            guest.messages.spend();
            let refusal = if guest.messages.has_some() {
                self.hear(now, guest, &bytes)?
            } else {
                Some("too many messages were sent".to_owned())
            };
            refusal.iter().for_each(|it| guest.connection.close(now, it));
            message = guest.connection.next_message(now, MOST_UP_BYTES);
        }
        self.consider(now, guest)?;
        if guest.pilot().is_none()
            && now > guest.came + PATIENCE[usize::from(!matches!(guest.standing, Standing::Stranger))]
        {
            guest.connection.close(now, "joining took too long; try again");
        }
        if let Some(reason) = guest.connection.ending.clone() {
            self.see_off(guest, reason);
        }
        Ok(())
    }

    /// Gives the reason for dropping them, if there is one.
    fn hear(&mut self, now: Instant, guest: &mut Guest<E>, bytes: &[u8]) -> Result<Option<String>> {
        Ok(match (&guest.standing, unpack(bytes)) {
            (Standing::Stranger, _) => self.greet(guest, bytes).err().map(str::to_owned),
            (Standing::Loading(name, token), Some(Up::Ready)) => self.log_in(now, name.clone(), *token, guest)?,
            (Standing::Playing(pilot), Some(Up::Message(thing, bytes))) => {
                let is_allowed =
                    thing.is_none_or(|id| self.thing(ThingId(id)).is_some_and(|it| it.owner == Some(pilot.player)));
                if let Some(message) = is_allowed.then(|| unpack(&bytes)).flatten() {
                    self.events.push(ServerEvent::Message(pilot.player, thing.map(ThingId), message));
                }
                None
            }
            _ => Some("a message made no sense".to_owned()),
        })
    }

    fn greet(&mut self, guest: &mut Guest<E>, bytes: &[u8]) -> Result<(), &'static str> {
        let hello = unpack::<(u32, Hello)>(bytes).filter(|(version, it)| *version == VERSION && it.game == E::NAME);
        let (_, hello) = hello.ok_or("the server runs another version; use the same one")?;
        // Their hashes are compared, so the time taken says nothing of the password.
        if !self.settings.password.is_empty()
            && digest(hello.password.as_bytes()) != digest(self.settings.password.as_bytes())
        {
            return Err("the password is wrong; give the right one");
        }
        if hello.data != self.history.level.data.fingerprint() {
            return Err("the server has other game data; give the same --data");
        }
        let name = Some(Player::sanitise_name(&hello.name).trim().to_owned())
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| "Sailor".to_owned());
        let address = guest.connection.quic.remote_address();
        guest.standing = Standing::Applying(Applicant { name, ticket: hello.ticket, address }, digest(&hello.secret));
        Ok(())
    }

    /// The connections that are playing in a seat of this token.
    fn holders_of(&self, token: SeatToken) -> impl Iterator<Item = &Connection> {
        let holds = move |pilot: &Pilot<E>| self.regulars.contains(&(token, pilot.player));
        self.guests.values().filter(move |guest| guest.pilot().is_some_and(holds)).map(|guest| &guest.connection)
    }

    /// The handle of the old connection of a player who is coming back, if it has gone silent.
    fn silent_holder_of(&self, now: Instant, token: SeatToken) -> Option<usize> {
        let silent = self.holders_of(token).find(|connection| now > connection.heard + SILENCE);
        silent.map(|connection| connection.handle.0)
    }

    fn is_full_for(&self, now: Instant, token: SeatToken) -> Option<String> {
        let is_full = self.people().count() >= self.settings.capacity && self.silent_holder_of(now, token).is_none();
        is_full.then(|| FULL.to_owned())
    }

    /// Pre-login. The rules are asked on each tick until they know.
    fn consider(&mut self, now: Instant, guest: &mut Guest<E>) -> Result<()> {
        let Standing::Applying(applicant, token) = &guest.standing else { return Ok(()) };
        // A player who crashed a moment ago cannot yet be told from one who is still playing.
        let is_in_use = self.holders_of(*token).next().is_some() && self.silent_holder_of(now, *token).is_none();
        if is_in_use && now < guest.came + SILENCE_WAIT {
            return Ok(());
        }
        match self.is_full_for(now, *token).map_or_else(|| self.game.pre_login(applicant), Admission::Refuse) {
            Admission::Wait => {}
            Admission::Refuse(reason) => guest.connection.close(now, &reason),
            Admission::Admit => {
                let level = &self.history.level;
                let welcome = Down::Welcome(level.welcome(&self.game)?, level.signature.clone());
                guest.connection.send_message(&pack(&welcome));
                guest.standing = Standing::Loading(applicant.name.clone(), *token);
            }
        }
        Ok(())
    }

    /// Someone who has played before gets their place back. A newcomer to a full roll takes that of the longest gone.
    fn log_in(&mut self, now: Instant, name: String, token: SeatToken, guest: &mut Guest<E>) -> Result<Option<String>> {
        if let Some(refusal) = self.is_full_for(now, token) {
            return Ok(Some(refusal));
        }
        if let Some(mut old) = self.silent_holder_of(now, token).and_then(|handle| self.guests.remove(&handle)) {
            old.connection.close(now, "the same player has joined again");
            self.see_off(&mut old, "they have joined again".to_owned());
            self.guests.insert(old.connection.handle.0, old);
        }
        let gone = self.regulars.iter().filter(|it| self.game.players()[it.1.index()].has_left);
        let has_room =
            self.regulars.len() < 2 * self.settings.capacity && self.game.players().len() < super::MOST_PLAYERS;
        let returning = gone.clone().rfind(|(holder, _)| *holder == token).map(|&(_, player)| player);
        let place = returning.or(gone.map(|it| it.1).next().filter(|_| !has_room));
        if place.is_none() && !has_room {
            return Ok(Some(FULL.to_owned()));
        }
        let slot = returning.map(crate::game::Slot::Own).or(place.map(crate::game::Slot::Vacant));
        let player = self.game.add_remote_player(&name, slot.unwrap_or(crate::game::Slot::New))?;
        self.regulars.retain(|it| it.1 != player);
        self.regulars.push((token, player));
        guest.connection.send_message(&pack(&Down::Possess(player.0)));
        guest.standing = Standing::Playing(
            Pilot::new(&self.game.players()[player.index()], self.now(), self.settings.bytes_per_s).into(),
        );
        self.events.push(ServerEvent::Joined(player));
        Ok(None)
    }

    fn see_off(&mut self, guest: &mut Guest<E>, reason: String) {
        match std::mem::replace(&mut guest.standing, Standing::Gone) {
            Standing::Playing(pilot) => {
                self.game.leave(pilot.player);
                self.things.iter_mut().flatten().for_each(|it| _ = it.owner.take_if(|it| *it == pilot.player));
                self.regulars.sort_by_key(|it| it.1 == pilot.player);
                self.events.push(ServerEvent::Left(pilot.player, reason));
            }
            Standing::Gone => {}
            Standing::Stranger if reason == PROBE_REASON => {}
            _ => self.events.push(ServerEvent::Refused(guest.connection.quic.remote_address(), reason)),
        }
    }
}
