//! Seats, replays, addresses and hosting.
