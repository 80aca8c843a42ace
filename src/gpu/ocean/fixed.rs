//! Large times and distances for a processor that has only `f32`.
//!
//! A phase or a texture coordinate matters only modulo 1. So a rate is split into a 32-bit fraction, whose product
//! with a whole number wraps exactly, and a remainder so small that `f32` will do for its product.

use glam::{DVec2, IVec2, Vec2};

const UNITS_PER_TURN: f64 = (1_u64 << 32) as f64;

/// A rate modulo 1 in units of 2⁻³², and what that rounds away.
pub(super) fn split(rate: f64) -> (u32, f32) {
    let units = (rate * UNITS_PER_TURN).round();
    (units as i64 as u32, (rate - units / UNITS_PER_TURN) as f32)
}

/// A world (x, z) as the shaders take it: whole metres, and the rest.
pub(crate) fn anchored(position_m: DVec2) -> (IVec2, Vec2) {
    let anchor_m = position_m.round();
    (anchor_m.as_ivec2(), (position_m - anchor_m).as_vec2())
}
