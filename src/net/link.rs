//! A network that is as bad as it is asked to be, with no sockets or clock.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::Packet;
use crate::Result;
use crate::error::check;

/// How bad a link is. By default it is perfect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// The mean round trip, up to 10 s.
    pub round_trip_s: f64,
    /// Each packet comes up to this much earlier or later, and so may overtake another.
    pub jitter_s: f64,
    /// The share of packets that are lost, each way.
    pub loss: f64,
    /// The share that come twice.
    pub duplicates: f64,
}

impl Conditions {
    /// With no duplicates.
    pub fn new(round_trip_s: f64, jitter_s: f64, loss: f64) -> Self {
        Self { round_trip_s, jitter_s, loss, duplicates: 0.0 }
    }

    fn check(&self) -> Result<()> {
        check("the round trip (ms)", 1e3 * self.round_trip_s, 0.0..=1e4)?;
        check("the jitter (ms)", 1e3 * self.jitter_s, 0.0..=1e4)?;
        check("the share of packets lost", self.loss, 0.0..=1.0)?;
        check("the share of packets duplicated", self.duplicates, 0.0..=1.0)
    }
}

/// Packets on their way.
#[derive(Debug)]
pub struct Link {
    conditions: Conditions,
    random: fastrand::Rng,
    flying: BTreeMap<(Instant, u64), (SocketAddr, Packet)>,
    sent: u64,
}

impl Link {
    /// An empty one.
    ///
    /// # Errors
    /// If a condition is out of range.
    pub fn new(conditions: Conditions, seed: u64) -> Result<Self> {
        conditions.check().map(|()| Self {
            conditions,
            random: fastrand::Rng::with_seed(seed),
            flying: BTreeMap::new(),
            sent: 0,
        })
    }

    /// Changes how it treats packets from now on. A loss of 1 is an outage.
    ///
    /// # Errors
    /// If a condition is out of range.
    pub fn set_conditions(&mut self, conditions: Conditions) -> Result<()> {
        conditions.check().map(|()| self.conditions = conditions)
    }

    /// Puts a packet on its way.
    pub fn send(&mut self, now: Instant, from: SocketAddr, packet: Packet) {
        let Conditions { round_trip_s, jitter_s, loss, duplicates } = self.conditions;
        let copies = if self.random.f64() < loss { 0 } else { 1 + usize::from(self.random.f64() < duplicates) };
        for packet in std::iter::repeat_n(packet, copies) {
            let delay_s = (0.5 * round_trip_s + jitter_s * (2.0 * self.random.f64() - 1.0)).max(0.0);
            self.sent += 1;
            self.flying.insert((now + Duration::from_secs_f64(delay_s), self.sent), (from, packet));
        }
    }

    /// The next that has arrived, with who sent it.
    pub fn receive(&mut self, now: Instant) -> Option<(SocketAddr, Packet)> {
        self.flying.first_entry().filter(|it| it.key().0 <= now).map(|it| it.remove())
    }
}
