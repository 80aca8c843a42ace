//! Why a connection ended. QUIC carries a close message as text, so the server's own messages are fixed here, where a
//! client can recognise them.

use crate::netcode::transport::{CloseCause, MESSAGE_TOO_LONG, MESSAGES_UNREAD};

/// The messages with which the library itself closes a connection.
pub(crate) mod close_message {
    pub const OTHER_VERSION: &str = "the server runs another version; use the same one";
    pub const WRONG_PASSWORD: &str = "the password is wrong; give the right one";
    pub const OTHER_DATA: &str = "the server has other game data; give the same --data";
    pub const SERVER_FULL: &str = "the server is full; try later";
    pub const LOGIN_TIMED_OUT: &str = "joining took too long; try again";
    pub const REPLACED: &str = "the same player has joined again";
    pub const TOO_MANY_MESSAGES: &str = "too many messages were sent";
    pub const BAD_MESSAGE: &str = "a message made no sense";
}

/// The kind of a client's [ending](super::WorldClient::ending), for a game that handles some and shows the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DisconnectReason {
    /// This client left, or could not go on, as when it lacks the match's ship.
    Left,
    /// The server did not answer, or the login took too long.
    TimedOut,
    /// The server's certificate is not the one in the join code.
    WrongCertificate,
    /// The server runs another version or another game, or has other combat data.
    Incompatible,
    /// The password is wrong.
    WrongPassword,
    /// The server has no room.
    ServerFull,
    /// The connection broke the protocol or one of its limits.
    ProtocolError,
    /// The server closed the connection for a reason of its own, such as a refused ticket, a kick or a shutdown.
    ClosedByServer,
}

impl DisconnectReason {
    pub(crate) fn of(cause: CloseCause, message: &str) -> Self {
        use close_message::*;
        match (cause, message) {
            (CloseCause::Local, _) => Self::Left,
            (CloseCause::WrongCertificate, _) => Self::WrongCertificate,
            (CloseCause::TimedOut, _) | (_, LOGIN_TIMED_OUT) => Self::TimedOut,
            (_, OTHER_VERSION | OTHER_DATA) => Self::Incompatible,
            (_, WRONG_PASSWORD) => Self::WrongPassword,
            (_, SERVER_FULL) => Self::ServerFull,
            (CloseCause::Transport, _) | (_, TOO_MANY_MESSAGES | BAD_MESSAGE | MESSAGE_TOO_LONG | MESSAGES_UNREAD) => {
                Self::ProtocolError
            }
            (CloseCause::Remote, _) => Self::ClosedByServer,
        }
    }
}
