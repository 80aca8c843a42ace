//! The contract that every layer of the water keeps.
//!
//! A layer is one kind of wave. It is described in Lagrangian form, as Gerstner's waves are: it says what happens to
//! the water particle that would be at a *rest position* on a flat sea. The layer moves that particle horizontally by a
//! *shift* and vertically by a *height*. By linear superposition, the effects of all layers on one particle add up.
//!
//! A query asks about a *position*, and the particle that is there now has the rest position `position − shift`. That
//! shift depends on every layer, so no layer finds it. `layer_sum.rs` does, and hands it to each layer. A layer only
//! ever adds its part to a sum, and a layer that has no waves near a query adds nothing.
//!
//! A layer that moves no water sideways, as the surf does not, can be Eulerian instead. It needs only [`Layer`], and is
//! asked about the position itself.
//!
//! The traits here are used by static dispatch only.
//!
//! # Adding a layer
//!
//! 1. Implement [`Layer`] for its state and [`LayerBlock`] and [`LayerPoint`] for its queries, in a folder beside
//!    `spectral/`.
//! 2. Give it a field in each struct of `layer_sum.rs`, and a line in each sum there.
//! 3. Do likewise for the reference evaluator in `exact/layer_sum.rs`, and for the GPU in `ocean/layers.wgsl`.
//!
//! No caller of [`Water`](super::Water) changes.

use fearless_simd::{Simd, f32x4, f32x16, prelude::*};

use super::flow::WaveFlow;
use super::ray::{Ray, SurfaceBounds};
use super::surface::WaveSurface;

/// Queries are answered in *blocks* of up to this many points, with one point to each SIMD lane.
pub(super) const BLOCK: usize = 16;

/// The horizontal displacement (m) of the water at each point of a block, along world x and z.
#[derive(Clone, Copy)]
pub(super) struct Shifts<S: Simd> {
    pub x: f32x16<S>,
    pub z: f32x16<S>,
}

impl<S: Simd> Shifts<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { x: f32x16::splat(simd, 0.0), z: f32x16::splat(simd, 0.0) }
    }
}

/// One kind of wave, at one time.
pub(super) trait Layer {
    /// Moves to another time, earlier or later. It must not allocate, and the result must not depend on the times that
    /// were set before.
    fn advance_to(&mut self, time_s: f64);

    /// Adds bounds on this layer's height and slope, by which a ray can step safely.
    fn add_bounds(&self, ray: &Ray, sum: &mut SurfaceBounds);
}

/// One layer, made ready for a block of positions. Whatever depends only on the positions is done once, in making it.
///
/// Each method evaluates the layer at the rest positions `position − shifts_m`. A slice has one item for each position.
/// A point's result must not depend on the other points of its block, so that a batch gives exactly the values of
/// single queries. Positions may be NaN or huge: their results are discarded, but they must not cause a panic.
///
/// Mark each method `#[inline(always)]`, so that it is compiled with the SIMD instructions of its caller.
pub(super) trait LayerBlock<S: Simd> {
    /// Adds the horizontal displacement. Every step of the inversion calls this, so it is the hottest method.
    fn add_shifts(&self, shifts_m: Shifts<S>, sum_m: &mut Shifts<S>);

    /// Adds the vertical displacement.
    fn add_heights(&self, shifts_m: Shifts<S>, sum_m: &mut f32x16<S>);

    /// Adds the vertical displacement, the derivatives of the whole displacement, and the surface's velocity.
    fn add_surfaces(&self, shifts_m: Shifts<S>, sums: &mut [WaveSurface]);

    /// Adds the pressure and the velocity at a depth under the summed surface. Depths are never negative.
    fn add_flows(&self, shifts_m: Shifts<S>, depths_m: &[f32], sums: &mut [WaveFlow]);
}

/// One layer, made ready for a single position. It is a faster way to the very bits that a [`LayerBlock`] would give, so
/// a layer with no faster way can answer from a block of one.
///
/// A shift has x and z in its first two lanes. Each method evaluates the layer at the rest position `position − shift_m`.
pub(super) trait LayerPoint<S: Simd> {
    /// The horizontal displacement.
    fn shift_m(&self, shift_m: f32x4<S>) -> f32x4<S>;

    /// The vertical displacement.
    fn height_m(&self, shift_m: f32x4<S>) -> f32;
}
