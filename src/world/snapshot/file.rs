//! The bytes of a snapshot. Numbers are little-endian. In order, they are:
//!
//! 1. the magic bytes;
//! 2. the version (`u32`);
//! 3. the lengths of the portable part and of the solver part (`u64`);
//! 4. those two parts, each compressed by DEFLATE;
//! 5. a CRC-32 of all that.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use crate::error::{require_or, tidy};
use crate::{Error, ErrorKind, Result};

const MAGIC: &[u8] = b"deepswell world\r\n";
const VERSION: u32 = 1;
/// The limit on a part once it is decompressed. The largest ground mesh takes a third of it.
const MAX_PART_BYTES: u64 = 1 << 30;

pub(super) struct Parts<'a> {
    pub portable: &'a [u8],
    pub solver: &'a [u8],
}

pub(super) fn write(portable: &[u8], solver: &[u8]) -> Vec<u8> {
    let lengths = [portable, solver].map(|part| (part.len() as u64).to_le_bytes());
    let mut bytes = [MAGIC, &VERSION.to_le_bytes(), lengths.as_flattened(), portable, solver].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(super) fn read(bytes: &[u8]) -> Result<Parts<'_>> {
    let is_snapshot = !bytes.is_empty() && MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]);
    require_or(is_snapshot, ErrorKind::Malformed, "it is not a snapshot of a world; check that it is the right file")?;
    let cut_short = || Error::new(ErrorKind::Malformed, "the snapshot is cut short; copy or save it again");
    let (version, rest) = bytes.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk).ok_or_else(cut_short)?;
    let too_new = "the snapshot is newer than this deepswell reads; upgrade deepswell";
    require_or(u32::from_le_bytes(*version) <= VERSION, ErrorKind::NewerVersion, too_new)?;

    let (portable_length, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let (solver_length, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let length = |bytes: &[u8; 8]| usize::try_from(u64::from_le_bytes(*bytes)).unwrap_or(usize::MAX);
    let (portable, rest) = rest.split_at_checked(length(portable_length)).ok_or_else(cut_short)?;
    let (solver, rest) = rest.split_at_checked(length(solver_length)).ok_or_else(cut_short)?;
    let checksum = rest.first_chunk().ok_or_else(cut_short)?;
    let is_intact = rest.len() == checksum.len()
        && crc32fast::hash(&bytes[..bytes.len() - rest.len()]) == u32::from_le_bytes(*checksum);
    require_or(is_intact, ErrorKind::Malformed, "the snapshot has been altered or damaged; copy or save it again")?;
    Ok(Parts { portable, solver })
}

/// Reads no farther than the first bytes of a file that is not a snapshot.
#[cfg(feature = "import")]
pub(super) fn read_file(path: &std::path::Path) -> Result<Vec<u8>> {
    let read = || {
        let (mut file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
        Read::by_ref(&mut file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == MAGIC {
            file.take(MAX_PART_BYTES).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    };
    read().map_err(|error| Error::cannot_read(&error))
}

pub(super) fn compress(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a vector takes any bytes")
}

pub(super) fn decompress(compressed: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    DeflateDecoder::new(compressed).take(MAX_PART_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    let too_large = "the snapshot holds over 1 GiB; save a world with less ground";
    require_or(bytes.len() as u64 <= MAX_PART_BYTES, ErrorKind::TooLarge, too_large)?;
    Ok(bytes)
}

pub(super) fn unreadable(cause: impl std::fmt::Display) -> Error {
    const MAX_CAUSE_CHARS: usize = 200;
    let cause = tidy(&cause.to_string(), MAX_CAUSE_CHARS);
    Error::new(ErrorKind::Malformed, format!("the snapshot does not describe a world ({cause}); save it again"))
}
