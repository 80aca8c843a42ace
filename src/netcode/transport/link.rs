//! A simulated network, which delays, reorders, loses and duplicates packets. It has no socket and no clock, and the
//! same seed always treats the same packets in the same way.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::Packet;
use crate::Result;
use crate::error::check;

const MAX_DELAY_MS: f64 = 10_000.0;

/// The latency, jitter and packet loss of a simulated [`Link`]. The default is a perfect link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "latency", alias = "ping", alias = "packet loss")]
pub struct Conditions {
    /// The mean round-trip time, up to 10 s.
    pub round_trip_s: f64,
    /// Each packet arrives up to this much earlier or later than the mean, and so may overtake another. Up to 10 s.
    pub jitter_s: f64,
    /// The share of packets that are lost in each direction, from 0 to 1.
    pub loss: f64,
    /// The share of packets that arrive twice, from 0 to 1.
    pub duplicates: f64,
}

impl Conditions {
    /// Conditions with this round trip, jitter and loss, and no duplicates.
    pub fn new(round_trip_s: f64, jitter_s: f64, loss: f64) -> Self {
        Self { round_trip_s, jitter_s, loss, duplicates: 0.0 }
    }

    fn check(&self) -> Result<()> {
        check("the round trip (ms)", 1e3 * self.round_trip_s, 0.0..=MAX_DELAY_MS)?;
        check("the jitter (ms)", 1e3 * self.jitter_s, 0.0..=MAX_DELAY_MS)?;
        check("the share of packets lost", self.loss, 0.0..=1.0)?;
        check("the share of packets duplicated", self.duplicates, 0.0..=1.0)
    }
}

/// A network simulator, which holds each packet until its [`Conditions`] let it arrive.
#[derive(Debug)]
#[doc(alias = "network emulator", alias = "link conditioner")]
pub struct Link {
    conditions: Conditions,
    random: fastrand::Rng,
    /// Each packet with its sender's address, in order of arrival.
    in_flight: BTreeMap<Delivery, (SocketAddr, Packet)>,
    packets_sent: u64,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Delivery {
    time: Instant,
    /// Keeps packets that arrive at the same time in the order in which they were sent.
    sequence: u64,
}

impl Link {
    /// A link with no packets on it.
    ///
    /// # Errors
    /// If a condition is out of range.
    pub fn new(conditions: Conditions, seed: u64) -> Result<Self> {
        conditions.check()?;
        Ok(Self { conditions, random: fastrand::Rng::with_seed(seed), in_flight: BTreeMap::new(), packets_sent: 0 })
    }

    /// Changes the conditions for packets that are sent from now on. A loss of 1 is an outage.
    ///
    /// # Errors
    /// If a condition is out of range.
    pub fn set_conditions(&mut self, conditions: Conditions) -> Result<()> {
        conditions.check()?;
        self.conditions = conditions;
        Ok(())
    }

    /// Puts a packet on the link.
    pub fn send(&mut self, now: Instant, from: SocketAddr, packet: Packet) {
        let is_lost = self.random.f64() < self.conditions.loss;
        if is_lost {
            return;
        }
        let is_duplicated = self.random.f64() < self.conditions.duplicates;
        if is_duplicated {
            self.schedule(now, from, packet.clone());
        }
        self.schedule(now, from, packet);
    }

    /// Delays a packet by half the round trip, plus a uniformly distributed jitter.
    fn schedule(&mut self, now: Instant, from: SocketAddr, packet: Packet) {
        let jitter_s = self.conditions.jitter_s * (2.0 * self.random.f64() - 1.0);
        let delay_s = (0.5 * self.conditions.round_trip_s + jitter_s).max(0.0);
        self.packets_sent += 1;
        let delivery = Delivery { time: now + Duration::from_secs_f64(delay_s), sequence: self.packets_sent };
        self.in_flight.insert(delivery, (from, packet));
    }

    /// Takes the next packet that has arrived by `now`, with its sender's address.
    pub fn receive(&mut self, now: Instant) -> Option<(SocketAddr, Packet)> {
        let earliest = self.in_flight.first_entry()?;
        if earliest.key().time <= now { Some(earliest.remove()) } else { None }
    }
}
