//! The figures that a soak test reports. Their names are the keys of `deepswell soak --json`.

use serde::Serialize;

use super::Agreement;

/// What a [`Soak`](super::Soak) has measured. `docs/netcode.md` says how. A figure with no samples is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SoakReport {
    /// The bandwidth to the busiest client, on the wire, in thousands of bytes.
    pub down_kb_per_s: Option<f64>,
    /// The bandwidth from the busiest client.
    pub up_kb_per_s: Option<f64>,
    /// The error in a client's first prediction of its position, in its ship's frame, on ticks when it moves.
    pub deck_error_p99_cm: Option<f64>,
    /// The greatest such error.
    pub deck_error_max_cm: Option<f64>,
    /// How many ticks those two count, over all clients.
    pub deck_error_samples: u64,
    /// The error in a drawn ship's ends and sides, against the server's.
    pub ship_error_p99_cm: Option<f64>,
    /// The greatest such error.
    pub ship_error_max_cm: Option<f64>,
    /// The error in where another player is drawn, against where the server had them.
    pub player_error_p99_cm: Option<f64>,
    /// The greatest such error.
    pub player_error_max_cm: Option<f64>,
    /// That error for players within 30 m of the viewer.
    pub near_player_error_p99_cm: Option<f64>,
    /// Of the living players whom a client should have seen, the share that it drew.
    pub players_drawn_share: Option<f64>,
    /// The least of the next three.
    pub hit_agreement: Option<f64>,
    /// Of the blows that their strikers saw or the server found, the share that both had.
    pub hit_agreement_melee: Option<f64>,
    /// That share of the pistol shots.
    pub hit_agreement_pistol: Option<f64>,
    /// That share of the cannonballs.
    pub hit_agreement_cannon: Option<f64>,
    /// How many hits shooters saw in all.
    pub hits: u64,
    /// The counts of blows.
    pub melee: Agreement,
    /// The counts of shots.
    pub pistol: Agreement,
    /// The counts of balls.
    pub cannon: Agreement,
    /// The median time from the wheel going over to the drawn helm doing so.
    pub helm_delay_ms: Option<f64>,
    /// The number of clients whose connection ended.
    pub disconnects: u64,
    /// The number of facts that a client holds and the server does not, once traffic has settled.
    pub state_mismatches: u64,
    /// The server's mean tick by the wall clock, with its packets.
    pub server_tick_ms_mean: Option<f64>,
    /// The time that 99% of ticks are within.
    pub server_tick_ms_p99: Option<f64>,
    /// The distance walked by all the clients together.
    pub distance_walked_m: f64,
}
