//! A server's key, and the code that tells a client where it is and how to know it.

use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};

use crate::net::wire::{pack, unpack};
use crate::text::in_file;
use crate::{Error, Result};

const MAGIC: &[u8] = b"deepswell key 1\n";

pub(in crate::net) fn digest(bytes: &[u8]) -> [u8; 32] {
    let mut hash = [0; 32];
    hash.copy_from_slice(ring::digest::digest(&ring::digest::SHA256, bytes).as_ref());
    hash
}

/// A self-signed certificate and its private key.
#[derive(Clone)]
pub struct Identity {
    pub(super) certificate: Vec<u8>,
    pub(super) key: Vec<u8>,
}

impl Identity {
    /// A new one.
    ///
    /// # Errors
    /// If the system has no source of random numbers.
    pub fn generate() -> Result<Self> {
        let made = rcgen::generate_simple_self_signed(["deepswell".to_owned()]).map_err(super::failure)?;
        Ok(Self { certificate: made.cert.der().to_vec(), key: made.signing_key.serialize_der() })
    }

    /// The one in a file. If there is none yet, a new one is stored there for its owner alone to read.
    ///
    /// # Errors
    /// If the file cannot be read or written, or is not a key.
    pub fn keep(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path.exists() {
            let Self { certificate, key } = Self::generate()?;
            let store = || {
                let mut draft = tempfile::NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
                draft.write_all(&[MAGIC, &pack(&(certificate, key))].concat())?;
                std::io::Result::Ok(
                    draft
                        .persist_noclobber(path)
                        .map(drop)
                        .or_else(|it| if path.exists() { Ok(()) } else { Err(it) })?,
                )
            };
            // The draft's name means nothing to the user, so only the kind of a failure is kept.
            store().map_err(|error| in_file(path, &crate::files::cannot_write(&error.kind().into())))?;
        }
        let bytes = crate::text::read_bytes(path).map_err(|error| in_file(path, &error))?;
        let parts = bytes.strip_prefix(MAGIC).and_then(unpack).map(|(certificate, key)| Self { certificate, key });
        parts.ok_or_else(|| in_file(path, &"it is not a deepswell key; give another name, and one will be made"))
    }

    /// The code for a server with this identity, which clients reach at this `HOST:PORT`.
    pub fn join_code(&self, address: impl ToString) -> JoinCode {
        JoinCode { address: address.to_string(), fingerprint: digest(&self.certificate) }
    }

    /// What nobody else can work out, for a [client's secret](crate::net::ClientSettings::secret).
    pub fn secret(&self) -> [u8; 32] {
        digest(&self.key)
    }
}

impl std::fmt::Debug for Identity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Identity").finish_non_exhaustive()
    }
}

/// `HOST:PORT/FINGERPRINT`. A client talks only to the server whose certificate has that SHA-256.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JoinCode {
    address: String,
    pub(in crate::net) fingerprint: [u8; 32],
}

impl JoinCode {
    /// `HOST:PORT`.
    pub fn address(&self) -> &str {
        &self.address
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
        let parsed = text.trim().rsplit_once('/').and_then(|(address, fingerprint)| {
            address.rsplit_once(':')?.1.parse::<u16>().ok()?;
            Some(Self { address: address.to_owned(), fingerprint: BASE64.decode(fingerprint).ok()?.try_into().ok()? })
        });
        parsed.ok_or_else(|| {
            Error::Invalid(
                "that is not a join code; copy all of the HOST:PORT/FINGERPRINT that the server printed".into(),
            )
        })
    }
}
