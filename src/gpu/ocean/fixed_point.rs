//! Fixed-point phases, which keep large times and distances precise on a processor that has only `f32`.
//!
//! A phase or a texture coordinate matters only modulo 1. So a rate is split into a 32-bit fraction, whose product with
//! a whole number wraps exactly, and a remainder so small that `f32` is enough for its product. Shaders therefore need
//! no floating origin.

use glam::{DVec2, IVec2, Vec2};

const UNITS_PER_TURN: f64 = (1_u64 << 32) as f64;

/// A rate in turns, such as turns a tick or tiles a metre.
#[derive(Clone, Copy)]
pub(super) struct FixedRate {
    /// The rate modulo 1, in units of 2⁻³².
    pub fraction: u32,
    /// What that rounds away.
    pub remainder: f32,
}

impl FixedRate {
    pub fn new(rate: f64) -> Self {
        let units = (rate * UNITS_PER_TURN).round();
        Self { fraction: units as i64 as u32, remainder: (rate - units / UNITS_PER_TURN) as f32 }
    }
}

/// Splits a world (x, z) as the shaders take it, into an anchor in whole metres and the offset from that anchor.
pub(crate) fn anchored(position_m: DVec2) -> (IVec2, Vec2) {
    let anchor_m = position_m.round();
    (anchor_m.as_ivec2(), (position_m - anchor_m).as_vec2())
}
