//! A client's datagram: which snapshots it has had, and its latest orders. No NaN can be written in one.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Reader, Words, pack, put_changes, put_number, steps};
use crate::Command;
use crate::character::{level, wrapped};
use crate::combat::Input;
use crate::net::Tick;
use crate::net::Wire;
use crate::net::turn::Order;

const MOST_ORDERS: usize = 16;
/// Older orders are repeated for as long as they fit in this.
const ROOM_BYTES: usize = 105;
pub(in crate::net) const MOST_OWN_BYTES: usize = 64;
const PER_RAD: f64 = 4096.0;

/// The newest snapshot that has come, and a bit for each of the 32 before it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::net) struct Receipt {
    pub newest: Tick,
    pub earlier: u32,
}

impl Receipt {
    fn bit(self, tick: Tick) -> u32 {
        (self.newest.saturating_sub(tick) / crate::net::INTERVAL)
            .checked_sub(1)
            .and_then(|it| 1_u32.checked_shl(it))
            .unwrap_or(0)
    }

    pub fn has(self, tick: Tick) -> bool {
        tick == self.newest || self.earlier & self.bit(tick) != 0
    }

    pub fn add(&mut self, tick: Tick) {
        if tick > self.newest {
            let before = std::mem::replace(&mut self.newest, tick);
            self.earlier = self.earlier.unbounded_shl((tick - before) / crate::net::INTERVAL) | self.bit(before);
        }
        self.earlier |= self.bit(tick);
    }
}

fn words<C: Wire>(Order { input, own, corrected_at, saw_a_hit, .. }: &Order<C>) -> Vec<i64> {
    let (command, aim) = (input.command.clamped(), input.aim.normalize_or_zero());
    let flags =
        [command.run, command.jump, command.interact, command.facing_rad.is_some(), aim != DVec3::ZERO, *saw_a_hit];
    let head =
        [flags.iter().rfold(0, |bits, &it| 2 * bits + i64::from(it)), command.buttons.into(), input.buttons.into()];
    let pushes = [command.work, command.movement].into_iter().flat_map(|it| it.to_array()).map(|it| steps(it, 127.0));
    let angles = [wrapped(command.facing_rad.unwrap_or(0.0)), aim.xz().to_angle(), aim.y.clamp(-1.0, 1.0).asin()]
        .map(|it| steps(it, PER_RAD));
    head.into_iter()
        .chain(pushes)
        .chain(angles)
        .chain([i64::from(*corrected_at)])
        .chain(pack(own).into_iter().map(i64::from))
        .collect()
}

fn order<C: Wire + Default>(tick: Tick, record: &[i64]) -> Order<C> {
    let mut words = Words(record);
    let (flags, own_buttons, buttons) = (words.next(), words.next() as u32, words.next() as u32);
    let [run, jump, interact, faces, aims, saw_a_hit] = [0, 1, 2, 3, 4, 5].map(|bit| flags >> bit & 1 == 1);
    let [work, movement] = [(); 2].map(|()| DVec2::new(words.real(127.0, 1.0), words.real(127.0, 1.0)));
    let [facing_rad, bearing_rad, pitch_rad] = [(); 3].map(|()| words.real(PER_RAD, 4.0));
    let command =
        Command { movement, facing_rad: faces.then_some(facing_rad), run, jump, interact, work, buttons: own_buttons };
    let aim = level(DVec2::from_angle(bearing_rad)) * pitch_rad.cos() + DVec3::Y * pitch_rad.sin();
    let corrected_at = words.next() as Tick;
    let own = (words.0.len() <= MOST_OWN_BYTES).then(|| words.blob()).flatten().unwrap_or_default();
    Order {
        tick,
        input: Input { command, buttons, aim: if aims { aim } else { DVec3::ZERO } },
        own,
        corrected_at,
        saw_a_hit,
    }
}

/// As the server will read it, with the record that it is sent as.
pub(in crate::net) fn rounded<C: Wire + Default>(given: &Order<C>) -> (Order<C>, Vec<i64>) {
    let record = words(given);
    (order(given.tick, &record), record)
}

/// The records are of one tick after another, going back from `newest`.
pub(in crate::net) fn encode_orders<'a>(
    receipt: Receipt,
    newest: Tick,
    records: impl Iterator<Item = &'a [i64]>,
) -> Vec<u8> {
    let (mut out, mut later) = (Vec::new(), &[][..]);
    [receipt.newest, !receipt.earlier, newest].into_iter().for_each(|it| put_number(&mut out, it.into()));
    for (count, record) in records.take(MOST_ORDERS).enumerate() {
        let length = out.len();
        put_changes(&mut out, std::mem::replace(&mut later, record), record);
        if out.len() > ROOM_BYTES && count >= 4 {
            out.truncate(length);
            break;
        }
    }
    out
}

/// Newest first, as far back as `wanted`.
pub(in crate::net) fn decode_orders<C: Wire + Default>(
    bytes: &[u8],
    wanted: Tick,
) -> Option<(Receipt, Tick, Vec<Order<C>>)> {
    let mut reader = Reader(bytes);
    let (receipt, newest) = (Receipt { newest: reader.number()?, earlier: !reader.number::<u32>()? }, reader.number()?);
    let (mut orders, mut record) = (Vec::new(), Vec::new());
    for tick in (wanted..=newest).rev().take(MOST_ORDERS) {
        if reader.0.is_empty() {
            break;
        }
        record = reader.changes(&record)?;
        orders.push(order(tick, &record));
    }
    Some((receipt, newest, orders))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_arrive_as_they_were_predicted_and_garbage_gives_only_sound_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut number = || [f64::NAN, f64::INFINITY, 1e300, 0.0, random.f64() - 0.5][random.usize(..12).min(4)];
            let mut given = |tick| {
                let command =
                    Command::walk(DVec2::new(number(), number())).facing(number()).with_work(DVec2::X * number());
                rounded(&Order {
                    tick,
                    input: Input::from(command).aiming(DVec3::new(number(), number(), 0.3)),
                    own: tick as u8,
                    corrected_at: tick / 2,
                    saw_a_hit: tick == 899,
                })
            };
            let sent = [900, 899, 898].map(&mut given);
            let mut bytes = encode_orders(Receipt { newest: 7, earlier: 5 }, 900, sent.iter().map(|it| &it.1[..]));
            assert_eq!(
                decode_orders(&bytes, 0),
                Some((Receipt { newest: 7, earlier: 5 }, 900, sent.map(|it| it.0).to_vec()))
            );
            let at = random.usize(..bytes.len());
            random.fill(&mut bytes[at..]);
            for Order { input, .. } in decode_orders::<u8>(&bytes, 0).into_iter().flat_map(|it| it.2) {
                assert!(input.aim.is_finite() && input.command.movement.abs().max_element() <= 1.0);
            }
        }
    }
}
