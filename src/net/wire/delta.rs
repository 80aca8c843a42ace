//! Records, and their changes as runs of small numbers.

use std::sync::Arc;

use glam::DVec3;

pub(in crate::net) type Record = Arc<[i64]>;
const MOST_WORDS: usize = 4096;

/// Seven bits to a byte.
pub(in crate::net) fn put_number(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(postcard::to_slice(&number, &mut [0; 10]).expect("ten bytes hold any number"));
}

/// The number of runs, and the new length if there is one. Each run then has how many words to skip, how many follow,
/// and their differences.
pub(in crate::net) fn put_changes(out: &mut Vec<u8>, old: &[i64], new: &[i64]) {
    let change = |index: usize| new.get(index).map_or(0, |it| it.wrapping_sub(old.get(index).copied().unwrap_or(0)));
    let mut runs = smallvec::SmallVec::<[std::ops::Range<usize>; 16]>::new();
    for index in (0..new.len()).filter(|&it| change(it) != 0) {
        match runs.last_mut() {
            // A new run would cost more than two zeros do.
            Some(run) if index - run.end <= 2 => run.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    put_number(out, 2 * runs.len() as u64 + u64::from(new.len() != old.len()));
    if new.len() != old.len() {
        put_number(out, new.len() as u64);
    }
    let mut end = 0;
    for run in runs {
        put_number(out, (run.start - std::mem::replace(&mut end, run.end)) as u64);
        put_number(out, run.len() as u64);
        run.map(change).for_each(|it| put_number(out, ((it << 1) ^ (it >> 63)) as u64));
    }
}

pub(in crate::net) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let (number, rest) = postcard::take_from_bytes::<u64>(self.0).ok()?;
        self.0 = rest;
        number.try_into().ok()
    }

    pub fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    pub fn changes(&mut self, old: &[i64]) -> Option<Vec<i64>> {
        let head: usize = self.number()?;
        let length = if head % 2 == 1 { self.number().filter(|&it| it <= MOST_WORDS)? } else { old.len() };
        let mut new: Vec<i64> = old.iter().copied().chain(std::iter::repeat(0)).take(length).collect();
        let mut rest = &mut new[..];
        for _ in 0..head / 2 {
            rest.split_off_mut(..self.number()?)?;
            for word in rest.split_off_mut(..self.number()?)? {
                let folded: u64 = self.number()?;
                *word = word.wrapping_add((folded >> 1) as i64 ^ -((folded & 1) as i64));
            }
        }
        Some(new)
    }
}

/// A record being read. Past its end it gives zeros.
pub(in crate::net) struct Words<'a>(pub &'a [i64]);

impl Words<'_> {
    pub fn next(&mut self) -> i64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// Within `most` of zero.
    pub fn real(&mut self, per_unit: f64, most: f64) -> f64 {
        (self.next() as f64 / per_unit).clamp(-most, most)
    }

    pub fn vector(&mut self, per_unit: f64, most: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.real(per_unit, most)))
    }

    /// Zero stands for none.
    pub fn index(&mut self) -> Option<usize> {
        usize::try_from(self.next()).ok()?.checked_sub(1)
    }

    /// All that is left, a byte to a word.
    pub fn blob<T: serde::de::DeserializeOwned>(&mut self) -> Option<T> {
        super::unpack(&self.0.iter().map(|&it| it as u8).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_rebuild_any_record_and_no_damage_panics() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let mut record = || {
                Vec::from_iter(
                    (0..random.usize(..40)).map(|_| random.i64(..) >> random.u8(..64) & -i64::from(random.bool())),
                )
            };
            let (old, new, mut bytes) = (record(), record(), Vec::new());
            put_changes(&mut bytes, &old, &new);
            assert_eq!(Reader(&bytes).changes(&old), Some(new));
            assert_eq!(Reader(&bytes[..bytes.len() - 1]).changes(&old), None);
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            assert!(Reader(&bytes).changes(&old).is_none_or(|it| it.len() <= MOST_WORDS));
        }
    }
}
