//! Delta compression: a record is sent as its differences from a baseline that the receiver already has.
//!
//! Most words do not change between snapshots, and the rest change by little. A delta therefore lists only the runs of
//! changed words. Every number in it is a varint:
//!
//! ```text
//! delta = (2 × number of runs + 1 if the length has changed), [new length], run...
//! run   = words to skip, number of words, zigzag(new − old)...
//! ```
//!
//! A baseline is taken to have zeros past its end, so a delta from an empty baseline holds the whole record.

use std::ops::Range;

use smallvec::SmallVec;

use super::encoding::{ByteReader, write_varint};

/// A delta that claims a longer record is refused, so that a few bytes cannot make the reader allocate much.
const MAX_DELTA_WORDS: usize = 4096;
/// A run continues over a gap of up to this many unchanged words. Each costs one byte, and a new run costs two.
const MAX_GAP_WORDS: usize = 2;

pub(crate) fn write_delta(out: &mut Vec<u8>, baseline: &[i64], record: &[i64]) {
    let runs = changed_runs(baseline, record);
    let has_new_length = record.len() != baseline.len();
    write_varint(out, 2 * runs.len() as u64 + u64::from(has_new_length));
    if has_new_length {
        write_varint(out, record.len() as u64);
    }

    let mut previous_end = 0;
    for run in runs {
        write_varint(out, (run.start - previous_end) as u64);
        write_varint(out, run.len() as u64);
        previous_end = run.end;
        for index in run {
            write_varint(out, zigzag(difference(baseline, record, index)));
        }
    }
}

/// Rebuilds a record from its baseline and a delta. Gives `None` if the delta is cut short or does not fit.
pub(super) fn read_delta(reader: &mut ByteReader, baseline: &[i64]) -> Option<Vec<i64>> {
    let header: usize = reader.varint()?;
    let run_count = header / 2;
    let has_new_length = header % 2 == 1;
    let length = if has_new_length { reader.varint()? } else { baseline.len() };
    if has_new_length && length > MAX_DELTA_WORDS {
        return None;
    }

    let mut record: Vec<i64> = baseline.iter().copied().chain(std::iter::repeat(0)).take(length).collect();
    let mut remaining = &mut record[..];
    for _ in 0..run_count {
        let skipped_words: usize = reader.varint()?;
        remaining.split_off_mut(..skipped_words)?;
        let run_words: usize = reader.varint()?;
        for word in remaining.split_off_mut(..run_words)? {
            *word = word.wrapping_add(unzigzag(reader.varint()?));
        }
    }
    Some(record)
}

fn changed_runs(baseline: &[i64], record: &[i64]) -> SmallVec<[Range<usize>; 16]> {
    let mut runs = SmallVec::<[Range<usize>; 16]>::new();
    for index in (0..record.len()).filter(|&index| difference(baseline, record, index) != 0) {
        match runs.last_mut() {
            Some(run) if index - run.end <= MAX_GAP_WORDS => run.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}

fn difference(baseline: &[i64], record: &[i64], index: usize) -> i64 {
    record[index].wrapping_sub(baseline.get(index).copied().unwrap_or(0))
}

/// Maps 0, −1, 1, −2, 2, … to 0, 1, 2, 3, 4, …, so that a small difference of either sign makes a short varint.
fn zigzag(signed: i64) -> u64 {
    ((signed << 1) ^ (signed >> 63)) as u64
}

fn unzigzag(unsigned: u64) -> i64 {
    (unsigned >> 1) as i64 ^ -((unsigned & 1) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// About half of the words are zero, and the rest are of every magnitude.
    fn random_record(random: &mut fastrand::Rng) -> Vec<i64> {
        let length = random.usize(..40);
        let random_word = |_| {
            let word = random.i64(..) >> random.u8(..64);
            if random.bool() { word } else { 0 }
        };
        (0..length).map(random_word).collect()
    }

    #[test]
    fn a_delta_rebuilds_any_record_and_no_damage_panics() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let baseline = random_record(&mut random);
            let record = random_record(&mut random);
            let read = |bytes: &[u8]| read_delta(&mut ByteReader::new(bytes), &baseline);

            let mut bytes = Vec::new();
            write_delta(&mut bytes, &baseline, &record);
            assert_eq!(read(&bytes), Some(record));
            assert_eq!(read(&bytes[..bytes.len() - 1]), None);

            let damaged_index = random.usize(..bytes.len());
            bytes[damaged_index] = random.u8(..);
            assert!(read(&bytes).is_none_or(|record| record.len() <= MAX_DELTA_WORDS));
        }
    }
}
