//! Batched queries of the water's surface and flow, and ray casts.

use std::mem::MaybeUninit;

use deepswell::glam::{DVec2, DVec3};
use deepswell::{Flow, Ray, Water, WaterSample};

use crate::pointers::{fill, input_array, non_null, output_array};
use crate::{DsSea, DsStatus, DsVec2, DsVec3, Result, guard};

const MISS_DISTANCE_M: f64 = -1.0;

/// A sea's surface at one time, ready for fast queries. A position that is NaN finds still water.
pub struct DsWater(pub(crate) Water);

/// The surface above or below one position.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsWaterSample {
    /// The height of the surface, which includes the still water's level.
    pub height_m: f64,
    /// The unit normal, which points out of the water.
    pub normal: DsVec3,
    /// The velocity of the water at the surface, current included.
    pub velocity_m_s: DsVec3,
}

/// The surf's own part of the water at one position. It is all zero where there is no surf.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsSurfSample {
    /// What the surf adds to the height of the still water and of the cascades.
    pub height_m: f64,
    /// How much this place is on the crest of a broken wave, from 0 to 1.
    pub breaking: f64,
}

/// The water at one point.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsFlow {
    /// The depth under the surface, which is negative in the air.
    pub depth_m: f64,
    /// The pressure above that of the air.
    pub pressure_pa: f64,
    /// The velocity of the water, current included.
    pub velocity_m_s: DsVec3,
    /// The acceleration of the water that is passing the point.
    pub acceleration_m_s2: DsVec3,
}

/// A ray, which may have a limited length.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsRay {
    /// Where it starts.
    pub origin_m: DsVec3,
    /// Its direction, of any length but zero.
    pub direction: DsVec3,
    /// How far it reaches, which may be infinite.
    pub length_m: f64,
}

/// Where a ray first crosses the surface, from above or below.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsRayHit {
    /// The distance from the ray's origin, or -1 if the ray does not cross the surface.
    pub distance_m: f64,
    /// The crossing's position in the world.
    pub position_m: DsVec3,
    /// The water there.
    pub water: DsWaterSample,
}

impl From<WaterSample> for DsWaterSample {
    fn from(sample: WaterSample) -> Self {
        Self { height_m: sample.height_m, normal: sample.normal.into(), velocity_m_s: sample.velocity_m_s.into() }
    }
}

impl From<Flow> for DsFlow {
    fn from(Flow { depth_m, pressure_pa, velocity_m_s, acceleration_m_s2, .. }: Flow) -> Self {
        Self { depth_m, pressure_pa, velocity_m_s: velocity_m_s.into(), acceleration_m_s2: acceleration_m_s2.into() }
    }
}

/// Makes the surface of a sea at time zero.
#[unsafe(no_mangle)]
pub extern "C" fn ds_water_new(sea: Option<&DsSea>, water: Option<&mut MaybeUninit<Box<DsWater>>>) -> DsStatus {
    guard(|| {
        let output = non_null("water", water)?;
        output.write(Box::new(DsWater(Water::new(&non_null("sea", sea)?.0))));
        Ok(())
    })
}

/// Frees a surface.
#[unsafe(no_mangle)]
pub extern "C" fn ds_water_free(water: Option<Box<DsWater>>) {
    drop(water);
}

/// Moves to another time, earlier or later. Call it once a tick, before any forces.
#[unsafe(no_mangle)]
pub extern "C" fn ds_water_set_time(water: Option<&mut DsWater>, time_s: f64) -> DsStatus {
    guard(|| Ok(non_null("water", water)?.0.set_time(time_s)?))
}

/// Gives the height of the still water, which is the mean level plus the tide.
#[unsafe(no_mangle)]
pub extern "C" fn ds_water_level(water: Option<&DsWater>, level_m: Option<&mut MaybeUninit<f64>>) -> DsStatus {
    guard(|| {
        let output = non_null("level_m", level_m)?;
        output.write(non_null("water", water)?.0.level_m());
        Ok(())
    })
}

/// Gives the surf alone at each of `count` positions. The other queries include it already. A host that draws `DsMaps`
/// adds this height, at the displaced position, and the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_surf(
    water: Option<&DsWater>,
    positions_m: *const DsVec2,
    count: usize,
    samples: *mut DsSurfSample,
) -> DsStatus {
    guard(|| {
        let water = &non_null("water", water)?.0;
        let positions_m = unsafe { input_array("positions_m", positions_m, count) }?;
        let outputs = unsafe { output_array("samples", samples, count) }?;
        let surfs = positions_m.iter().map(|&position_m| water.surf(position_m.into()));
        fill(outputs, surfs.map(|surf| DsSurfSample { height_m: surf.height_m, breaking: surf.breaking }));
        Ok(())
    })
}

/// Gives the velocity of the air over the sea.
#[unsafe(no_mangle)]
pub extern "C" fn ds_water_air(water: Option<&DsWater>, air_m_s: Option<&mut MaybeUninit<DsVec3>>) -> DsStatus {
    guard(|| {
        let output = non_null("air_m_s", air_m_s)?;
        output.write(non_null("water", water)?.0.air_m_s().into());
        Ok(())
    })
}

// The queries read a caller's vectors as glam's, without copying them.
const _: () = assert!(size_of::<DVec2>() == size_of::<DsVec2>() && align_of::<DVec2>() == align_of::<DsVec2>());
const _: () = assert!(size_of::<DVec3>() == size_of::<DsVec3>() && align_of::<DVec3>() == align_of::<DsVec3>());

/// Runs a batched query over a caller's arrays. The answers pass through a buffer on the stack, where they are
/// converted to their C type, so nothing is allocated.
unsafe fn query_in_batches<Input, Answer: Copy + Default, Output: From<Answer>>(
    water: Option<&DsWater>,
    inputs: *const Input,
    count: usize,
    outputs: *mut Output,
    query: impl Fn(&Water, &[Input], &mut [Answer]) -> deepswell::Result<()>,
) -> Result {
    const BATCH_SIZE: usize = 64;
    let water = &non_null("water", water)?.0;
    let inputs = unsafe { input_array("the input", inputs, count) }?;
    let outputs = unsafe { output_array("the output", outputs, count) }?;
    let mut answers = [Answer::default(); BATCH_SIZE];
    for (input_batch, output_batch) in inputs.chunks(BATCH_SIZE).zip(outputs.chunks_mut(BATCH_SIZE)) {
        query(water, input_batch, &mut answers[..input_batch.len()])?;
        fill(output_batch, answers.iter().copied().map(Output::from));
    }
    Ok(())
}

fn cast_ray(water: &Water, source: &DsRay) -> DsRayHit {
    let mut ray = Ray::new(source.origin_m.into(), source.direction.into());
    ray.length_m = source.length_m;
    match water.cast_ray(ray) {
        Some(hit) => {
            DsRayHit { distance_m: hit.distance_m, position_m: hit.position_m.into(), water: hit.water.into() }
        }
        None => DsRayHit { distance_m: MISS_DISTANCE_M, ..DsRayHit::default() },
    }
}

/// Gives the height of the surface at each of `count` positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_heights(
    water: Option<&DsWater>,
    positions_m: *const DsVec2,
    count: usize,
    heights_m: *mut f64,
) -> DsStatus {
    guard(|| unsafe { query_in_batches(water, positions_m.cast(), count, heights_m, Water::heights_m) })
}

/// Gives height, normal and velocity at each of `count` positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_samples(
    water: Option<&DsWater>,
    positions_m: *const DsVec2,
    count: usize,
    samples: *mut DsWaterSample,
) -> DsStatus {
    guard(|| unsafe { query_in_batches(water, positions_m.cast(), count, samples, Water::samples) })
}

/// Gives pressure, velocity and acceleration at each of `count` points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_flows(
    water: Option<&DsWater>,
    points_m: *const DsVec3,
    count: usize,
    flows: *mut DsFlow,
) -> DsStatus {
    guard(|| unsafe { query_in_batches(water, points_m.cast(), count, flows, Water::flows) })
}

/// Gives where each of `count` rays meets the surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_rays(
    water: Option<&DsWater>,
    rays: *const DsRay,
    count: usize,
    hits: *mut DsRayHit,
) -> DsStatus {
    let cast_rays = |water: &Water, rays: &[DsRay], hits: &mut [DsRayHit]| {
        for (hit, ray) in hits.iter_mut().zip(rays) {
            *hit = cast_ray(water, ray);
        }
        Ok(())
    };
    guard(|| unsafe { query_in_batches(water, rays, count, hits, cast_rays) })
}
