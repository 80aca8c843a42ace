//! The text that tells a client where a server is, and which certificate to expect there.

use std::str::FromStr;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};

use super::Digest;
use crate::{Error, ErrorKind, Result};

/// A server's address and its pinned certificate, written as `HOST:PORT/FINGERPRINT`.
///
/// The fingerprint is the SHA-256 of the certificate, and a client talks to no server that has another. Get a code from
/// [`Identity::join_code`](super::Identity::join_code), or parse one. Text that is not a code gives
/// [`ErrorKind::Malformed`].
///
/// ```
/// let code: deepswell::netcode::JoinCode = "127.0.0.1:7777/7oUIcQrV3vFx6kUtzyo6VGuTaZBjjkkOZu6RmfHXIZA".parse()?;
/// assert_eq!(code.address(), "127.0.0.1:7777");
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "connect string", alias = "certificate pinning")]
pub struct JoinCode {
    pub(super) address: String,
    pub(crate) fingerprint: Digest,
}

impl JoinCode {
    /// The server's `HOST:PORT`.
    pub fn address(&self) -> &str {
        &self.address
    }

    fn decode(text: &str) -> Option<Self> {
        let (address, fingerprint) = text.trim().rsplit_once('/')?;
        let (_host, port) = address.rsplit_once(':')?;
        if port.parse::<u16>().is_err() {
            return None;
        }
        let fingerprint = BASE64.decode(fingerprint).ok()?;
        Some(Self { address: address.to_owned(), fingerprint: fingerprint.try_into().ok()? })
    }
}

impl std::fmt::Display for JoinCode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.address, BASE64.encode(self.fingerprint))
    }
}

impl FromStr for JoinCode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let message = "that is not a join code; copy all of the HOST:PORT/FINGERPRINT that the server printed";
        Self::decode(text).ok_or_else(|| Error::new(ErrorKind::Malformed, message))
    }
}
