//! A server's TLS identity, and the key file that keeps it between runs.
//!
//! A key file is one line that names the format and its version, and then the certificate and the key in postcard.

use std::io::{self, Write};
use std::path::Path;

use super::config::{SERVER_NAME, encryption_error};
use super::{JoinCode, sha256};
use crate::netcode::replication::{pack, unpack};
use crate::{Error, ErrorKind, Result};

const MAGIC: &[u8] = b"deepswell key 1\n";

/// A server's self-signed TLS certificate and its private key.
#[derive(Clone)]
#[doc(alias = "certificate", alias = "server key")]
pub struct Identity {
    /// X.509, in DER.
    pub(super) certificate: Vec<u8>,
    /// PKCS #8, in DER.
    pub(super) private_key: Vec<u8>,
}

impl Identity {
    /// Makes a new, random identity.
    ///
    /// # Errors
    /// If the system has no source of random numbers.
    pub fn generate() -> Result<Self> {
        let generated = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()]).map_err(encryption_error)?;
        Ok(Self { certificate: generated.cert.der().to_vec(), private_key: generated.signing_key.serialize_der() })
    }

    /// Loads the identity in a key file. If there is no file yet, this first creates one that only its owner can read.
    ///
    /// # Errors
    /// [`ErrorKind::Io`] if the file cannot be read or written, and [`ErrorKind::Malformed`] if it is not a key.
    #[doc(alias = "load", alias = "load_or_create")]
    pub fn keep(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path.exists() {
            create_private_file(path, &Self::generate()?.to_bytes()).map_err(|error| {
                // The name of the temporary file means nothing to the user, so only the failure's kind is kept.
                let message = crate::files::cannot_write(&error.kind().into());
                Error::new(ErrorKind::Io, message).in_file(path)
            })?;
        }
        let bytes = crate::files::read_bytes(path).map_err(|error| Error::from_read(error).in_file(path))?;
        Self::decode(&bytes).ok_or_else(|| not_a_key("give another name, and one will be made").in_file(path))
    }

    /// Reads an identity from the contents of a key file, such as a secret that a cluster provides.
    ///
    /// # Errors
    /// [`ErrorKind::Malformed`] if the bytes are not a key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::decode(bytes).ok_or_else(|| not_a_key("give the whole contents of a key file"))
    }

    /// The contents of a key file for this identity. They include the private key, so keep them secret.
    pub fn to_bytes(&self) -> Vec<u8> {
        [MAGIC, &pack(&(&self.certificate, &self.private_key))].concat()
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (certificate, private_key) = unpack(bytes.strip_prefix(MAGIC)?)?;
        Some(Self { certificate, private_key })
    }

    /// The join code of a server that has this identity, and that clients reach at this `HOST:PORT`.
    pub fn join_code(&self, address: impl ToString) -> JoinCode {
        JoinCode { address: address.to_string(), fingerprint: sha256(&self.certificate) }
    }

    /// A value that only the holder of this key can work out, for a
    /// client's secret.
    pub fn secret(&self) -> [u8; 32] {
        sha256(&self.private_key)
    }
}

/// Leaves out the private key.
impl std::fmt::Debug for Identity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Identity").finish_non_exhaustive()
    }
}

fn not_a_key(remedy: &str) -> Error {
    Error::new(ErrorKind::Malformed, format!("it is not a deepswell key; {remedy}"))
}

/// Writes a temporary file, which only its owner can read, and then renames it. No reader sees half a key.
fn create_private_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let absolute_path = std::path::absolute(path)?;
    let mut draft = tempfile::NamedTempFile::new_in(absolute_path.parent().unwrap_or(path))?;
    draft.write_all(contents)?;
    match draft.persist_noclobber(path) {
        Ok(_) => Ok(()),
        // Another process has just made the file, and both will use its key.
        Err(_) if path.exists() => Ok(()),
        Err(error) => Err(error.into()),
    }
}
