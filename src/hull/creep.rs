//! Linear damping of very slow drift.
//!
//! Quadratic drag alone never stops anything: the distance covered grows as the logarithm of the time. Real water is
//! never quite still, and at a few centimetres a second its drag is nearer linear.

/// The rate of decay at a standstill, times the body's length. A 6 m boat's drift falls by 63% in half a minute.
const DECAY_M_S: f64 = 0.2;
/// It fades above this speed, and so adds nothing to the resistance under way.
const CREEP_M_S: f64 = 0.07;

/// The damping (1/s) of a body that moves through the water at this speed.
pub(super) fn creep_damping_per_s(speed_m_s: f64, length_m: f64) -> f64 {
    DECAY_M_S / length_m / (1.0 + (speed_m_s / CREEP_M_S).powi(2))
}
