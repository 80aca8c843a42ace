//! Batched queries and rays.

use std::mem::MaybeUninit;

use deepswell::glam::{DVec2, DVec3};
use deepswell::{Flow, Ray, Water, WaterSample};

use crate::pointers::{array, blank_array, given, put};
use crate::{DsSea, DsStatus, DsVec2, DsVec3, Result, guard};

/// A sea's surface at one time, ready for fast queries. A position that is NaN finds still water.
pub struct DsWater(pub(crate) Water);

/// The surface above or below one position.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsWaterSample {
    /// Above still water.
    pub height_m: f64,
    /// A unit vector, out of the water.
    pub normal: DsVec3,
    /// Of the water at the surface, with the current.
    pub velocity_m_s: DsVec3,
}

/// The water at one point.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsFlow {
    /// Under the surface. It is negative in the air.
    pub depth_m: f64,
    /// Above the air's.
    pub pressure_pa: f64,
    /// With the current.
    pub velocity_m_s: DsVec3,
    /// Of the water that is passing.
    pub acceleration_m_s2: DsVec3,
}

/// A half-line, or a length of one.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsRay {
    /// Where it starts.
    pub origin_m: DsVec3,
    /// Of any length but zero.
    pub direction: DsVec3,
    /// It may be infinite.
    pub length_m: f64,
}

/// Where a ray first crosses the surface, from above or below.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsRayHit {
    /// From the ray's origin, or -1 if it does not cross.
    pub distance_m: f64,
    /// In the world.
    pub position_m: DsVec3,
    /// The water there.
    pub water: DsWaterSample,
}

impl From<WaterSample> for DsWaterSample {
    fn from(it: WaterSample) -> Self {
        Self { height_m: it.height_m, normal: it.normal.into(), velocity_m_s: it.velocity_m_s.into() }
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
    guard(|| put("water", water, || Ok(DsWater(Water::new(&given("sea", sea)?.0)).into())))
}

/// Frees a surface.
#[unsafe(no_mangle)]
pub extern "C" fn ds_water_free(water: Option<Box<DsWater>>) {
    drop(water);
}

/// Moves to another time, earlier or later. Call it once a tick, before any forces.
#[unsafe(no_mangle)]
pub extern "C" fn ds_water_set_time(water: Option<&mut DsWater>, time_s: f64) -> DsStatus {
    guard(|| Ok(given("water", water)?.0.set_time(time_s)?))
}

/// Gives the velocity of the air over the sea.
#[unsafe(no_mangle)]
pub extern "C" fn ds_water_air(water: Option<&DsWater>, air_m_s: Option<&mut MaybeUninit<DsVec3>>) -> DsStatus {
    guard(|| put("air_m_s", air_m_s, || Ok(given("water", water)?.0.air_m_s().into())))
}

// The queries read a caller's vectors as glam's, without copying them.
const _: () = assert!(size_of::<DVec2>() == size_of::<DsVec2>() && align_of::<DVec2>() == align_of::<DsVec2>());
const _: () = assert!(size_of::<DVec3>() == size_of::<DsVec3>() && align_of::<DVec3>() == align_of::<DsVec3>());

unsafe fn answer_all<Question, Answer: Copy + Default, Written: From<Answer>>(
    water: Option<&DsWater>,
    (questions, count, answers): (*const Question, usize, *mut Written),
    ask: impl Fn(&Water, &[Question], &mut [Answer]) -> deepswell::Result<()>,
) -> Result {
    const AT_ONCE: usize = 64;
    let (water, mut found) = (&given("water", water)?.0, [Answer::default(); AT_ONCE]);
    let (questions, answers) =
        unsafe { (array("the input", questions, count)?, blank_array("the output", answers, count)?) };
    for (questions, answers) in questions.chunks(AT_ONCE).zip(answers.chunks_mut(AT_ONCE)) {
        ask(water, questions, &mut found[..questions.len()])?;
        answers.iter_mut().zip(&found).for_each(|(answer, &it)| _ = answer.write(it.into()));
    }
    Ok(())
}

/// Gives the height of the surface at each of `count` positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_heights(
    water: Option<&DsWater>,
    positions_m: *const DsVec2,
    count: usize,
    heights_m: *mut f64,
) -> DsStatus {
    guard(|| unsafe { answer_all(water, (positions_m.cast(), count, heights_m), Water::heights_m) })
}

/// Gives height, normal and velocity at each of `count` positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_samples(
    water: Option<&DsWater>,
    positions_m: *const DsVec2,
    count: usize,
    samples: *mut DsWaterSample,
) -> DsStatus {
    guard(|| unsafe { answer_all(water, (positions_m.cast(), count, samples), Water::samples) })
}

/// Gives pressure, velocity and acceleration at each of `count` points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_flows(
    water: Option<&DsWater>,
    points_m: *const DsVec3,
    count: usize,
    flows: *mut DsFlow,
) -> DsStatus {
    guard(|| unsafe { answer_all(water, (points_m.cast(), count, flows), Water::flows) })
}

/// Gives where each of `count` rays meets the surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_rays(
    water: Option<&DsWater>,
    rays: *const DsRay,
    count: usize,
    hits: *mut DsRayHit,
) -> DsStatus {
    let cast = |water: &Water, given: &DsRay| {
        let mut ray = Ray::new(given.origin_m.into(), given.direction.into());
        ray.length_m = given.length_m;
        water.cast_ray(ray).map_or(DsRayHit { distance_m: -1.0, ..DsRayHit::default() }, |hit| DsRayHit {
            distance_m: hit.distance_m,
            position_m: hit.position_m.into(),
            water: hit.water.into(),
        })
    };
    let cast_all = |water: &Water, rays: &[DsRay], hits: &mut [DsRayHit]| {
        hits.iter_mut().zip(rays).for_each(|(hit, ray)| *hit = cast(water, ray));
        Ok(())
    };
    guard(|| unsafe { answer_all(water, (rays, count, hits), cast_all) })
}
