//! The wake layer: the waves that moving hulls leave, and the rings from whatever falls in.
//!
//! A hull is taken to be a Gaussian patch of pressure on deep water. At regular times it logs where it is, and each entry
//! stands for one short push on the surface. A push spreads as Cauchy and Poisson's ring, which has a closed form far
//! from its source. The rings of a whole track interfere, and that gives Kelvin's pattern on any course and at any speed.
//! The log is the only state, so it is all that a snapshot stores or a server sends.
//!
//! This layer is Eulerian, as the surf is. `exact/wake.rs` has the formula in its plainest form.
//!
//! | File | Its job |
//! |---|---|
//! | `source`, `ring` | What makes a wake or a ring, and how strong it is |
//! | `log`, `changes` | The log, and what a reader has not yet heard of it |
//! | `track`, `horizon` | One hull's log, made ready for queries, and how far land lets its waves go |
//! | `footprint` | Where the hull itself is, and its waves are not |
//! | `field` | Every track and ring, and the search for those near a query |
//! | `track_sum`, `ring_table` | The waves themselves |

#[cfg(feature = "netcode")]
mod changes;
mod field;
mod footprint;
mod horizon;
mod log;
mod ring;
mod ring_table;
mod source;
mod track;
mod track_sum;

use glam::{DMat2, DVec2, DVec3, Vec2, Vec3};

#[cfg(feature = "netcode")]
pub(crate) use changes::{WakeChange, WakeTracker};
pub(crate) use field::{OwnWake, Query as WakeQuery, WakeField};
pub(crate) use footprint::Footprint;
#[cfg(feature = "gpu")]
pub(crate) use horizon::{OPEN_M, RING_KNOTS, TRACK_KNOTS};
pub use log::Wakes;
pub(crate) use ring::PlacedRing;
pub use ring::Ring;
#[cfg(feature = "gpu")]
pub(crate) use ring_table::{RING_TABLE, RING_TABLE_TEXELS};
pub use source::WakeSource;
#[cfg(feature = "world")]
pub(crate) use source::interval_s;
pub(crate) use track::{MARGIN_PER_DISTANCE, MARGIN_SIGMAS, Push, Track};

use super::flow::WaveFlow;
use super::surface::WaveSurface;

/// A new entry has no effect for this long, in which a server can tell its clients of it.
pub(crate) const LATENCY_ALLOWANCE_S: f64 = 0.3;

/// What wakes and rings do at one point, on the surface or under it. Every field is a sum.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WakeMotion {
    /// The pressure as a head of water, which at the surface is the height.
    pub head_m: f32,
    pub head_gradient: Vec3,
    pub velocity_m_s: Vec3,
}

impl std::ops::AddAssign for WakeMotion {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.head_m += other.head_m;
        self.head_gradient += other.head_gradient;
        self.velocity_m_s += other.velocity_m_s;
    }
}

impl WakeMotion {
    fn scaled(self, factor: f32) -> Self {
        Self {
            head_m: self.head_m * factor,
            head_gradient: self.head_gradient * factor,
            velocity_m_s: self.velocity_m_s * factor,
        }
    }

    /// A [`WaveSurface`] has its gradient with respect to the rest position, so this needs the other layers' Jacobian.
    #[inline(always)]
    pub(super) fn surface(self, position_from_rest: DMat2) -> WaveSurface {
        WaveSurface {
            height_m: self.head_m.into(),
            height_gradient: position_from_rest.transpose() * self.slope(),
            shift_gradient: DMat2::ZERO,
            velocity_m_s: self.velocity_m_s.into(),
        }
    }

    #[inline(always)]
    pub(super) fn flow(self) -> WaveFlow {
        WaveFlow {
            head_m: self.head_m.into(),
            head_gradient: DVec3::from(self.head_gradient),
            velocity_m_s: self.velocity_m_s.into(),
        }
    }

    pub fn slope(self) -> DVec2 {
        Vec2::new(self.head_gradient.x, self.head_gradient.z).into()
    }
}
