//! QUIC, set up for a game.

use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use quinn_proto::rustls::crypto::{self, WebPkiSupportedAlgorithms};
use quinn_proto::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn_proto::rustls::{self, DigitallySignedStruct, SignatureScheme};
use quinn_proto::{ClientConfig, ServerConfig, TransportConfig, VarInt};

use super::{Identity, digest, failure};
use crate::Result;

/// Silence for this long (ms) ends a connection.
const TIME_OUT_MS: u32 = 12_000;

/// The usual controllers take random loss for congestion, and starve a game. We limit our own rate instead.
#[derive(Clone)]
struct FixedWindow;

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        400_000
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self)
    }

    fn initial_window(&self) -> u64 {
        self.window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn std::any::Any> {
        self
    }
}

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Self)
    }
}

fn transport(peer_streams: u32) -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .congestion_controller_factory(Arc::new(FixedWindow))
        .max_idle_timeout(Some(VarInt::from_u32(TIME_OUT_MS).into()))
        .keep_alive_interval(Some(Duration::from_millis(500)))
        .initial_rtt(Duration::from_millis(150))
        .mtu_discovery_config(None)
        .max_concurrent_bidi_streams(peer_streams.into())
        .max_concurrent_uni_streams(0_u32.into())
        .stream_receive_window(65_536_u32.into())
        .receive_window(65_536_u32.into())
        .send_window(131_072)
        .datagram_receive_buffer_size(Some(65_536))
        .datagram_send_buffer_size(4096);
    Arc::new(config)
}

#[allow(deprecated, reason = "it lacks post-quantum key exchange, but the other provider needs CMake")]
fn provider() -> crypto::CryptoProvider {
    crypto::ring::default_provider()
}

pub(super) fn server(identity: &Identity) -> Result<ServerConfig> {
    let (chain, key) = (vec![identity.certificate.clone().into()], PrivatePkcs8KeyDer::from(identity.key.clone()));
    let tls = rustls::ServerConfig::builder_with_provider(provider().into());
    let tls = tls.with_protocol_versions(&[&rustls::version::TLS13]).map_err(failure)?.with_no_client_auth();
    let tls = QuicServerConfig::try_from(tls.with_single_cert(chain, key.into()).map_err(failure)?).map_err(failure)?;
    let mut config = ServerConfig::with_crypto(Arc::new(tls));
    config.transport_config(transport(1));
    Ok(config)
}

pub(super) fn client(fingerprint: [u8; 32]) -> Result<ClientConfig> {
    let provider = self::provider();
    let pin = Arc::new(Pin(fingerprint, provider.signature_verification_algorithms));
    let tls = rustls::ClientConfig::builder_with_provider(provider.into());
    let tls = tls.with_protocol_versions(&[&rustls::version::TLS13]).map_err(failure)?;
    let tls = tls.dangerous().with_custom_certificate_verifier(pin).with_no_client_auth();
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).map_err(failure)?));
    config.transport_config(transport(0));
    Ok(config)
}

/// Trusts one certificate, and checks that the server holds its key.
#[derive(Debug)]
struct Pin([u8; 32], WebPkiSupportedAlgorithms);

type Checked<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for Pin {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Checked<ServerCertVerified> {
        let stranger =
            || rustls::Error::General("its certificate is not the join code's; ask for a new code".to_owned());
        (digest(certificate) == self.0).then(ServerCertVerified::assertion).ok_or_else(stranger)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        crypto::verify_tls12_signature(message, certificate, signed, &self.1)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        crypto::verify_tls13_signature(message, certificate, signed, &self.1)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.1.supported_schemes()
    }
}
