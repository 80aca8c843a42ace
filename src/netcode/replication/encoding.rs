//! Bytes on the wire: serde values in postcard's compact format, and variable-length integers.
//!
//! A varint (LEB128) holds seven bits in each byte, so a number below 128 takes one byte.

use serde::{Deserialize, Serialize};

/// Ten bytes of seven bits hold any 64-bit number.
const MAX_VARINT_BYTES: usize = 10;

/// Serialises a value. One that postcard cannot represent gives no bytes.
pub(crate) fn pack(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_default()
}

pub(crate) fn unpack<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

pub(crate) fn write_varint(out: &mut Vec<u8>, number: u64) {
    let mut buffer = [0; MAX_VARINT_BYTES];
    let encoded = postcard::to_slice(&number, &mut buffer).expect("the buffer holds any number");
    out.extend_from_slice(encoded);
}

/// A cursor over untrusted bytes. Each read gives `None` if the bytes run out.
pub(crate) struct ByteReader<'a> {
    remaining: &'a [u8],
}

impl<'a> ByteReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { remaining: bytes }
    }

    pub fn is_empty(&self) -> bool {
        self.remaining.is_empty()
    }

    /// Reads a varint. Gives `None` if it does not fit in `T`.
    pub fn varint<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let (number, remaining) = postcard::take_from_bytes::<u64>(self.remaining).ok()?;
        self.remaining = remaining;
        number.try_into().ok()
    }

    /// Reads a varint length, and then that many bytes.
    pub fn length_prefixed(&mut self) -> Option<&'a [u8]> {
        let length: usize = self.varint()?;
        self.remaining.split_off(..length)
    }
}
