//! Cuts queries into blocks, and runs each block with the best SIMD instructions that the processor has.

use fearless_simd::{Level, dispatch};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::layer::BLOCK;
use super::layer_sum::{Block, Filter};
use super::wake::OwnWake;
use super::{Flow, Water, WaterSample, is_in_the_world};
use crate::Result;
use crate::error::require;

/// A low-pass view of a [`Water`], which has only its longer waves. [`Water::waves_longer_than`] makes one.
#[derive(Clone, Copy)]
pub struct WaterView<'a> {
    water: &'a Water,
    filter: Filter,
}

impl<'a> WaterView<'a> {
    pub(super) fn new(water: &'a Water, min_wavelength_m: f64) -> Self {
        Self { water, filter: Filter { min_wavelength_m, own: None } }
    }

    /// The water as the body with this id feels it at this position, which is without its own rings and its own fresh
    /// wake. The id is the one that its wake is [recorded](Water::record_wake) with.
    #[must_use]
    pub fn as_felt_by(self, id: u64, position_m: DVec2) -> Self {
        Self { filter: Filter { own: Some(OwnWake { id, position_m }), ..self.filter }, ..self }
    }

    /// The height (m) of the surface at a position, as in [`Water::height_m`].
    pub fn height_m(&self, position_m: DVec2) -> f64 {
        if !is_in_the_world(position_m) {
            return self.water.level_m();
        }
        self.water.level_m() + f64::from(self.water.layers.lone_height_m(self.simd(), self.filter, position_m))
    }

    /// Finds the heights (m) at many positions, as in [`Water::heights_m`].
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn heights_m(&self, positions_m: &[DVec2], heights_m: &mut [f64]) -> Result<()> {
        require(positions_m.len() == heights_m.len(), "give as many heights to fill as positions")?;
        self.fill_heights(positions_m, heights_m);
        Ok(())
    }

    /// The height, normal and velocity of the surface at a position, as in [`Water::sample`].
    pub fn sample(&self, position_m: DVec2) -> WaterSample {
        let mut sample = [WaterSample::default()];
        self.fill_samples(&[position_m], &mut sample);
        sample[0]
    }

    /// Finds the height, normal and velocity at many positions, as in [`Water::samples`].
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn samples(&self, positions_m: &[DVec2], samples: &mut [WaterSample]) -> Result<()> {
        require(positions_m.len() == samples.len(), "give as many samples to fill as positions")?;
        self.fill_samples(positions_m, samples);
        Ok(())
    }

    /// The pressure, velocity and acceleration at a point, as in [`Water::flow`].
    pub fn flow(&self, point_m: DVec3) -> Flow {
        let mut flow = [Flow::default()];
        self.fill_flows(&[point_m], &mut flow);
        flow[0]
    }

    /// Finds the pressure, velocity and acceleration at many points, as in [`Water::flows`].
    ///
    /// # Errors
    /// If the two slices differ in length.
    pub fn flows(&self, points_m: &[DVec3], flows: &mut [Flow]) -> Result<()> {
        require(points_m.len() == flows.len(), "give as many flows to fill as points")?;
        self.fill_flows(points_m, flows);
        Ok(())
    }

    /// The SIMD instructions that this processor has.
    pub(crate) fn simd(&self) -> Level {
        self.water.simd
    }

    fn fill_heights(&self, positions_m: &[DVec2], heights_m: &mut [f64]) {
        let level_m = self.water.level_m();
        for (positions_m, heights_m) in positions_m.chunks(BLOCK).zip(heights_m.chunks_mut(BLOCK)) {
            dispatch!(self.simd(), simd => {
                Block::new(simd, &self.water.layers, self.filter, positions_m).heights_m(level_m, heights_m)
            });
        }
    }

    fn fill_samples(&self, positions_m: &[DVec2], samples: &mut [WaterSample]) {
        let background = &self.water.background();
        for (positions_m, samples) in positions_m.chunks(BLOCK).zip(samples.chunks_mut(BLOCK)) {
            dispatch!(self.simd(), simd => {
                Block::new(simd, &self.water.layers, self.filter, positions_m).samples(background, samples)
            });
        }
    }

    fn fill_flows(&self, points_m: &[DVec3], flows: &mut [Flow]) {
        let (layers, background) = (&self.water.layers, &self.water.background());
        for (points_m, flows) in points_m.chunks(BLOCK).zip(flows.chunks_mut(BLOCK)) {
            let mut positions_m = [DVec2::ZERO; BLOCK];
            for (position_m, point_m) in positions_m.iter_mut().zip(points_m) {
                *position_m = point_m.xz();
            }
            let positions_m = &positions_m[..points_m.len()];
            dispatch!(self.simd(), simd => {
                Block::new(simd, layers, self.filter, positions_m).flows(background, points_m, flows)
            });
        }
    }
}

impl std::fmt::Debug for WaterView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { water, filter: Filter { min_wavelength_m, .. } } = self;
        f.debug_struct("WaterView").field("water", water).field("min_wavelength_m", min_wavelength_m).finish()
    }
}
