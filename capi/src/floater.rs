//! Floaters, whose buoyancy comes from a few sample points instead of a whole hull.

use std::mem::MaybeUninit;

use deepswell::{Floater, Probe, TimeStep};

use crate::pointers::non_null;
use crate::sized_struct::SizedStruct;
use crate::{DsBodyState, DsHull, DsMass, DsStatus, DsVec3, DsWater, DsWrench, Failure, guard, non_zero};

const MAX_PROBES: usize = 1024;

/// One body afloat on probes: the cheap model, for debris and wrecks.
pub struct DsFloater(Floater);

/// A point that the water pushes on. It stands for a box of volume around it, its cell.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsProbe {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The middle of its cell, relative to the centre of mass.
    pub position_m: DsVec3,
    /// The sides of its cell.
    pub size_m: DsVec3,
    /// The volume that it displaces when it is covered. Zero means the whole cell.
    pub volume_m3: f64,
    /// Its damping, as a share of critical damping in heave, up to 10. Most bodies want about 0.3.
    pub damping: f64,
}

unsafe impl SizedStruct for DsProbe {}

impl From<DsProbe> for Probe {
    fn from(source: DsProbe) -> Self {
        let mut probe = Self::new("", source.position_m.into(), source.size_m.into());
        probe.volume_m3 = non_zero(source.volume_m3).unwrap_or(probe.volume_m3);
        probe.damping = source.damping;
        probe
    }
}

/// What a host needs to give a floater a body.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsFloaterInfo {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The mass and inertia that the host's body must have.
    pub mass: DsMass,
    /// The height of its centre of mass when it floats upright in still water.
    pub resting_height_m: f64,
    /// The mean share of its probes' cells that was under water on the last tick.
    pub fill: f64,
}

unsafe impl SizedStruct for DsFloaterInfo {}

/// Makes a body with 1 to 1,024 probes placed by hand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_floater_new(
    mass: DsMass,
    probes: *const DsProbe,
    count: usize,
    floater: Option<&mut MaybeUninit<Box<DsFloater>>>,
) -> DsStatus {
    guard(|| {
        if count > MAX_PROBES {
            return Err(Failure::out_of_range(format!("count is {count}; give at most {MAX_PROBES} probes")));
        }
        let probes = unsafe { DsProbe::read_all("probes", probes, count) }?;
        let probes = probes.into_iter().map(Probe::from).collect();
        let output = non_null("floater", floater)?;
        output.write(Box::new(DsFloater(Floater::new(mass.into(), probes)?)));
        Ok(())
    })
}

/// Makes a uniform box of this length, height and beam, on eight probes.
#[unsafe(no_mangle)]
pub extern "C" fn ds_floater_from_box(
    size_m: DsVec3,
    mass_kg: f64,
    floater: Option<&mut MaybeUninit<Box<DsFloater>>>,
) -> DsStatus {
    guard(|| {
        let output = non_null("floater", floater)?;
        output.write(Box::new(DsFloater(Floater::from_box(size_m.into(), mass_kg)?)));
        Ok(())
    })
}

/// Makes a floater with a hull's mass, volume, waterplane and stability.
#[unsafe(no_mangle)]
pub extern "C" fn ds_floater_from_hull(
    hull: Option<&DsHull>,
    floater: Option<&mut MaybeUninit<Box<DsFloater>>>,
) -> DsStatus {
    guard(|| {
        let output = non_null("floater", floater)?;
        output.write(Box::new(DsFloater(non_null("hull", hull)?.settings.floater()?)));
        Ok(())
    })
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
        let floater = &non_null("floater", floater)?.0;
        let water = &non_null("water", water)?.0;
        let readings = floater.readings();
        let description = DsFloaterInfo {
            size: 0,
            mass: floater.mass().into(),
            resting_height_m: floater.resting_height_m(water.settings()),
            fill: readings.iter().map(|reading| reading.fill).sum::<f64>() / readings.len() as f64,
        };
        unsafe { description.write("info", info) }
    })
}

/// Gives the force and the torque on a floater for one step. The arguments are those of `ds_ship_wrench`.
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
        let floater = &mut non_null("floater", floater)?.0;
        let water = &non_null("water", water)?.0;
        let state = (*non_null("state", state)?).into();
        let output = non_null("wrench", wrench)?;
        let step = TimeStep::new(seconds).with_substeps(substeps);
        output.write(floater.wrench(water, &state, step)?.into());
        Ok(())
    })
}

/// Makes a floater forget its last tick. Call this after teleporting the body or setting its velocity.
#[unsafe(no_mangle)]
pub extern "C" fn ds_floater_reset(floater: Option<&mut DsFloater>) -> DsStatus {
    guard(|| {
        non_null("floater", floater)?.0.reset();
        Ok(())
    })
}
