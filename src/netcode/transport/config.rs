//! QUIC and TLS settings for a game: small buffers, frequent keep-alives, and no congestion control.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::rustls::pki_types::PrivatePkcs8KeyDer;
use quinn_proto::rustls::{self, crypto};
use quinn_proto::{ClientConfig, ServerConfig, TransportConfig, VarInt};

use super::pinning::PinnedCertificate;
use super::{Digest, Identity};
use crate::{Error, ErrorKind, Result};

/// The name in every server's certificate. Clients check the certificate's fingerprint, and never this name.
pub(super) const SERVER_NAME: &str = "deepswell";

/// A connection ends when the peer has been silent for this long.
pub(super) const IDLE_TIMEOUT_S: u32 = 12;
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_millis(500);
/// The round trip that is assumed until one has been measured. It sets how soon a lost handshake is sent again.
const INITIAL_ROUND_TRIP: Duration = Duration::from_millis(150);

/// The most memory that one peer's unread stream data can hold, and likewise its unread datagrams.
const RECEIVE_BUFFER_BYTES: u32 = 65_536;
const STREAM_SEND_BUFFER_BYTES: u64 = 131_072;
/// Room for only a few datagrams, because a new snapshot is better than a queue of stale ones.
const DATAGRAM_SEND_BUFFER_BYTES: usize = 4096;
/// Far more than a game ever has in flight.
const CONGESTION_WINDOW_BYTES: u64 = 400_000;

pub(super) fn server_config(identity: &Identity) -> Result<ServerConfig> {
    let chain = vec![identity.certificate.clone().into()];
    let key = PrivatePkcs8KeyDer::from(identity.private_key.clone());
    let tls = rustls::ServerConfig::builder_with_provider(crypto_provider().into())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(encryption_error)?
        .with_no_client_auth()
        .with_single_cert(chain, key.into())
        .map_err(|error| Error::new(ErrorKind::Malformed, encryption_error(error).to_string()))?;
    let tls = QuicServerConfig::try_from(tls).map_err(encryption_error)?;

    let mut config = ServerConfig::with_crypto(Arc::new(tls));
    // The client opens the connection's one stream.
    config.transport_config(transport_config(1));
    Ok(config)
}

/// The settings of a client that trusts only the certificate with this fingerprint.
pub(super) fn client_config(fingerprint: Digest) -> Result<ClientConfig> {
    let provider = crypto_provider();
    let verifier = PinnedCertificate { fingerprint, algorithms: provider.signature_verification_algorithms };
    let tls = rustls::ClientConfig::builder_with_provider(provider.into())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(encryption_error)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    let tls = QuicClientConfig::try_from(tls).map_err(encryption_error)?;

    let mut config = ClientConfig::new(Arc::new(tls));
    // The server may open no stream.
    config.transport_config(transport_config(0));
    Ok(config)
}

pub(super) fn encryption_error(cause: impl Display) -> Error {
    Error::new(ErrorKind::Invalid, format!("encryption could not be set up ({cause}); try a new key"))
}

fn transport_config(max_peer_streams: u32) -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .congestion_controller_factory(Arc::new(FixedWindow))
        .max_idle_timeout(Some(VarInt::from_u32(1000 * IDLE_TIMEOUT_S).into()))
        .keep_alive_interval(Some(KEEP_ALIVE_INTERVAL))
        .initial_rtt(INITIAL_ROUND_TRIP)
        .mtu_discovery_config(None)
        .max_concurrent_bidi_streams(max_peer_streams.into())
        .max_concurrent_uni_streams(0_u32.into())
        .stream_receive_window(RECEIVE_BUFFER_BYTES.into())
        .receive_window(RECEIVE_BUFFER_BYTES.into())
        .send_window(STREAM_SEND_BUFFER_BYTES)
        .datagram_receive_buffer_size(Some(RECEIVE_BUFFER_BYTES as usize))
        .datagram_send_buffer_size(DATAGRAM_SEND_BUFFER_BYTES);
    Arc::new(config)
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but the other provider needs CMake")]
fn crypto_provider() -> crypto::CryptoProvider {
    crypto::ring::default_provider()
}

/// A congestion controller that never slows down.
///
/// The usual controllers take random loss for congestion, and would starve a game on a lossy link. The server limits
/// its own rate with a [`TokenBucket`](super::TokenBucket) instead.
#[derive(Clone)]
struct FixedWindow;

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _now: Instant, _sent: Instant, _is_persistent: bool, _lost_bytes: u64) {}

    fn on_mtu_update(&mut self, _mtu: u16) {}

    fn window(&self) -> u64 {
        CONGESTION_WINDOW_BYTES
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self)
    }

    fn initial_window(&self) -> u64 {
        CONGESTION_WINDOW_BYTES
    }

    fn into_any(self: Box<Self>) -> Box<dyn std::any::Any> {
        self
    }
}

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _now: Instant, _mtu: u16) -> Box<dyn Controller> {
        Box::new(Self)
    }
}
