//! Samples the water at each of a floater's probes: the sea, or the flood water of the ship that it is in.

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use super::model::FloaterModel;
use super::surface::ProbeContact;
use crate::{BodyState, Result, TimeStep, Water, WaterSample, WaterView};

/// In a dry hull, the surface is put this far below the body.
const OUT_OF_REACH_M: f64 = 100.0;

/// The inside of the ship that a body is in, where there is no sea and no wind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HullInterior {
    pub ship: BodyState,
    /// The world height of the flood water there, if there is any.
    pub flood_height_m: Option<f64>,
}

/// What one probe found on the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ProbeReading {
    /// Its position in the world.
    pub position_m: DVec3,
    /// The height of the surface there.
    pub water_height_m: f64,
    /// The fraction of its cell that was under water, from 0 to 1.
    pub fill: f64,
}

/// Buffers with one entry for each probe. Every tick overwrites them, so that none has to allocate.
#[derive(Clone, Debug)]
pub(super) struct ProbeSamples {
    positions_m: Vec<DVec2>,
    surface: Vec<WaterSample>,
    pub contacts: Vec<ProbeContact>,
    pub readings: Vec<ProbeReading>,
}

impl ProbeSamples {
    pub fn new(probe_count: usize) -> Self {
        Self {
            positions_m: vec![DVec2::ZERO; probe_count],
            surface: vec![WaterSample::default(); probe_count],
            contacts: vec![ProbeContact::default(); probe_count],
            readings: vec![ProbeReading::default(); probe_count],
        }
    }

    /// Finds the surface above or below each probe.
    pub fn sample_surface(
        &mut self,
        model: &FloaterModel,
        water: WaterView,
        interior: Option<HullInterior>,
        body: &BodyState,
        world_from_body: DMat3,
    ) -> Result<()> {
        for (reading, probe) in self.readings.iter_mut().zip(&model.probes) {
            reading.position_m = body.position_m + world_from_body * probe.position_m;
        }
        if let Some(HullInterior { ship, flood_height_m }) = interior {
            let height_m = flood_height_m.unwrap_or(body.position_m.y - model.reach_m - OUT_OF_REACH_M);
            let velocity_m_s = ship.velocity_at(body.position_m);
            self.surface.fill(WaterSample { height_m, normal: DVec3::Y, velocity_m_s });
            return Ok(());
        }
        for (position_m, reading) in self.positions_m.iter_mut().zip(&self.readings) {
            *position_m = reading.position_m.xz();
        }
        water.samples(&self.positions_m, &mut self.surface)
    }

    /// Finds how deep each probe is. `sea` is given if that is what was sampled, rather than flood water.
    pub fn find_contacts(
        &mut self,
        model: &FloaterModel,
        sea: Option<&Water>,
        body: &BodyState,
        world_from_body: DMat3,
        step: TimeStep,
    ) {
        let outputs = self.contacts.iter_mut().zip(&mut self.readings);
        for ((probe, sample), (contact, reading)) in model.probes.iter().zip(&self.surface).zip(outputs) {
            *contact = ProbeContact::new(probe, world_from_body, sample, body, step.look_ahead_s());
            if let Some(water) = sea {
                contact.attenuate_with_depth(water, body);
            }
            reading.water_height_m = sample.height_m;
            reading.fill = contact.fill();
        }
    }
}
