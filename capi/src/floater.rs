//! Floaters: the cheap forces on a few probes.

use std::mem::MaybeUninit;

use deepswell::{Floater, Probe};

use crate::pointers::{Growing, given, put};
use crate::{DsBodyState, DsHull, DsMass, DsStatus, DsVec3, DsWater, DsWrench, Failure, guard, time_step, unless_zero};

/// One body afloat on probes: the cheap model, for debris and wrecks.
pub struct DsFloater(Floater);

/// A point that the water pushes on. It stands for a box of volume around it, its cell.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsProbe {
    /// Its sizeof.
    pub size: u32,
    /// The middle of its cell, from the centre of mass.
    pub position_m: DsVec3,
    /// The sides of its cell.
    pub size_m: DsVec3,
    /// What it displaces when covered. Zero is the whole cell.
    pub volume_m3: f64,
    /// As a share of critical damping in heave, up to 10. Most bodies want about 0.3.
    pub damping: f64,
}

unsafe impl Growing for DsProbe {}

/// What a host needs to give a floater a body.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsFloaterInfo {
    /// Its sizeof.
    pub size: u32,
    /// For the host's body.
    pub mass: DsMass,
    /// Of its centre of mass, when it floats upright in this water gone still.
    pub resting_height_m: f64,
    /// The mean share of its probes' cells that was under water on the last tick.
    pub fill: f64,
}

unsafe impl Growing for DsFloaterInfo {}

/// Makes a body with 1 to 1,024 probes placed by hand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_floater_new(
    mass: DsMass,
    probes: *const DsProbe,
    count: usize,
    floater: Option<&mut MaybeUninit<Box<DsFloater>>>,
) -> DsStatus {
    let probe = |given: DsProbe| {
        let mut it = Probe::new("", given.position_m.into(), given.size_m.into());
        (it.volume_m3, it.damping) = (unless_zero(given.volume_m3).unwrap_or(it.volume_m3), given.damping);
        it
    };
    guard(|| {
        if count > 1024 {
            return Err(Failure(DsStatus::DsErrorRange, format!("count is {count}; give at most 1024 probes")));
        }
        let probes = unsafe { DsProbe::read_all("probes", probes, count) }?.into_iter().map(probe).collect();
        put("floater", floater, || Ok(DsFloater(Floater::new(mass.into(), probes)?).into()))
    })
}

/// Makes a uniform box of this length, height and beam, on eight probes.
#[unsafe(no_mangle)]
pub extern "C" fn ds_floater_from_box(
    size_m: DsVec3,
    mass_kg: f64,
    floater: Option<&mut MaybeUninit<Box<DsFloater>>>,
) -> DsStatus {
    guard(|| put("floater", floater, || Ok(DsFloater(Floater::from_box(size_m.into(), mass_kg)?).into())))
}

/// Puts a hull's mass on probes with its volume, waterplane and stability.
#[unsafe(no_mangle)]
pub extern "C" fn ds_floater_from_hull(
    hull: Option<&DsHull>,
    floater: Option<&mut MaybeUninit<Box<DsFloater>>>,
) -> DsStatus {
    guard(|| put("floater", floater, || Ok(DsFloater(given("hull", hull)?.settings.floater()?).into())))
}

/// Frees a floater.
#[unsafe(no_mangle)]
pub extern "C" fn ds_floater_free(floater: Option<Box<DsFloater>>) {
    drop(floater);
}

/// Describes a floater.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_floater_info(
    floater: Option<&DsFloater>,
    water: Option<&DsWater>,
    info: *mut DsFloaterInfo,
) -> DsStatus {
    guard(|| {
        let (floater, water) = (&given("floater", floater)?.0, &given("water", water)?.0);
        let (mass, resting_height_m) = (floater.mass().into(), floater.resting_height_m(water.settings()));
        let fill = floater.readings().iter().map(|it| it.fill).sum::<f64>() / floater.readings().len() as f64;
        unsafe { DsFloaterInfo { size: 0, mass, resting_height_m, fill }.write("info", info) }
    })
}

/// As `ds_ship_wrench`.
#[unsafe(no_mangle)]
pub extern "C" fn ds_floater_wrench(
    floater: Option<&mut DsFloater>,
    water: Option<&DsWater>,
    state: Option<&DsBodyState>,
    seconds: f64,
    substeps: u32,
    wrench: Option<&mut MaybeUninit<DsWrench>>,
) -> DsStatus {
    guard(|| {
        let (floater, water, state) = (given("floater", floater)?, given("water", water)?, *given("state", state)?);
        put("wrench", wrench, || Ok(floater.0.wrench(&water.0, &state.into(), time_step(seconds, substeps))?.into()))
    })
}

/// As `ds_ship_reset`.
#[unsafe(no_mangle)]
pub extern "C" fn ds_floater_reset(floater: Option<&mut DsFloater>) -> DsStatus {
    guard(|| given("floater", floater).map(|it| it.0.reset()))
}
