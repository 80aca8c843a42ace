//! Certificate pinning. A game server has no domain name and no certificate authority, so its join code carries the
//! SHA-256 of its self-signed certificate, and a client trusts that one certificate alone.

use quinn_proto::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use quinn_proto::rustls::crypto::{self, WebPkiSupportedAlgorithms};
use quinn_proto::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use quinn_proto::rustls::{DigitallySignedStruct, Error, SignatureScheme};

use super::{Digest, sha256};

pub(super) const WRONG_CERTIFICATE: &str = "its certificate is not the join code's; ask for a new code";

/// Accepts one certificate. The usual signature checks then prove that the server holds its private key.
#[derive(Debug)]
pub(super) struct PinnedCertificate {
    pub fingerprint: Digest,
    pub algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for PinnedCertificate {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _intermediates: &[CertificateDer],
        _server_name: &ServerName,
        _ocsp_response: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if sha256(certificate) == self.fingerprint {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(Error::General(WRONG_CERTIFICATE.to_owned()))
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
