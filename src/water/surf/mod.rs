//! The surf layer: the long waves in the shallows, as the sum of a few dozen baked wave trains.
//!
//! This layer is Eulerian. It gives a height at each position and moves no water sideways, so it takes no part in the
//! inversion, and is evaluated once for each query. `exact/surf.rs` has its formulas in their plainest form.
//!
//! | File | Its job |
//! |---|---|
//! | `trains` | Sums the trains at a position, sixteen at a time |
//! | `profile` | Shapes that sum into peaked, leaning and broken waves, and adds the swash |
//! | `motion` | Gives the velocity and the pressure under them |

pub(super) mod motion;
mod profile;
mod trains;

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use glam::{DMat2, DVec2};

use motion::SurfMotion;
use profile::Profile;
use trains::{Part, TrainSum};

use super::flow::WaveFlow;
use super::layer::{BLOCK, Layer};
use super::ray::{Ray, SurfaceBounds};
use super::surface::WaveSurface;
use crate::sea::{MAX_MIXED_BAKES, Sea, Weather};

/// The surf's own part of the water at one position. It is all zero where there is no surf.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "breaker")]
pub struct SurfSample {
    /// What the surf adds to the height of the still water and of the open sea's cascades.
    pub height_m: f64,
    /// How much this place is on the crest of a broken wave, from 0 to 1.
    pub breaking: f64,
}

/// The surf layer at one time.
#[derive(Clone)]
pub(super) struct SurfLayer {
    weather: Weather,
    parts: ArrayVec<Part, MAX_MIXED_BAKES>,
    /// How far the still water is above its mean level.
    tide_m: f32,
    gravity_m_s2: f64,
    current_m_s: DVec2,
}

impl SurfLayer {
    /// Makes the layer, which is flat until it is first advanced.
    pub fn new(sea: &Sea) -> Self {
        let (gravity_m_s2, current_m_s) = (sea.settings().gravity_m_s2, sea.settings().current_m_s);
        Self { weather: sea.weather.clone(), parts: ArrayVec::new(), tide_m: 0.0, gravity_m_s2, current_m_s }
    }

    /// The height at a position, which is zero where there is no surf.
    #[inline(always)]
    pub fn height_m<S: Simd>(&self, simd: S, position_m: DVec2) -> f32 {
        match TrainSum::at::<S, false>(simd, &self.parts, position_m) {
            Some(sum) => Profile::new(&sum, self.tide_m).height_m.x,
            None => 0.0,
        }
    }

    pub fn sample(&self, level: Level, position_m: DVec2) -> SurfSample {
        dispatch!(level, simd => self.motion(simd, position_m)).map(|motion| motion.sample()).unwrap_or_default()
    }

    #[inline(always)]
    fn motion<S: Simd>(&self, simd: S, position_m: DVec2) -> Option<SurfMotion> {
        let sum = TrainSum::at::<S, true>(simd, &self.parts, position_m)?;
        Some(Profile::new(&sum, self.tide_m).local_surf(&sum).motion(self.gravity_m_s2, self.current_m_s))
    }

    #[inline(always)]
    pub fn add_heights<S: Simd>(&self, positions_m: &[DVec2], sum_m: &mut f32x16<S>) {
        if self.parts.is_empty() {
            return;
        }
        let mut heights_m = [0.0; BLOCK];
        for (height_m, &position_m) in heights_m.iter_mut().zip(positions_m) {
            *height_m = self.height_m(sum_m.simd, position_m);
        }
        *sum_m += f32x16::load_array(sum_m.simd, heights_m);
    }

    /// The layers that move water sideways must have been added already.
    #[inline(always)]
    pub fn add_surfaces<S: Simd>(&self, simd: S, positions_m: &[DVec2], sums: &mut [WaveSurface]) {
        for (sum, &position_m) in sums.iter_mut().zip(positions_m) {
            if let Some(motion) = self.motion(simd, position_m) {
                *sum += motion.surface(DMat2::IDENTITY + sum.shift_gradient);
            }
        }
    }

    #[inline(always)]
    pub fn add_flows<S: Simd>(&self, simd: S, positions_m: &[DVec2], depths_m: &[f32], sums: &mut [WaveFlow]) {
        for ((sum, &position_m), &depth_m) in sums.iter_mut().zip(positions_m).zip(depths_m) {
            if let Some(motion) = self.motion(simd, position_m) {
                *sum += motion.flow(depth_m.into());
            }
        }
    }
}

impl Layer for SurfLayer {
    fn advance_to(&mut self, time_s: f64) {
        let level_m = self.weather.level.at(time_s).level_m;
        self.tide_m = (level_m - self.weather.level.mean_m) as f32;
        let parts = self.weather.nearshore(&self.weather.shares(time_s), level_m).surf_parts(time_s);
        self.parts.clear();
        self.parts.extend(parts.into_iter().map(|part| Part::new(part, self.gravity_m_s2)));
    }

    fn add_bounds(&self, ray: &Ray, sum: &mut SurfaceBounds) {
        *sum += SurfaceBounds::of_surf(self.parts.iter().map(|part| &part.mixed), ray);
    }
}
