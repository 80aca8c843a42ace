//! Wakes and rings, which every query of a water then includes.

use deepswell::{Ring, WakeSource};

use crate::pointers::non_null;
use crate::sized_struct::SizedStruct;
use crate::{DsBodyState, DsShip, DsStatus, DsVec2, DsWater, guard};

/// Something that is making a wake, at one moment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsWakeSource {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// Its middle.
    pub position_m: DsVec2,
    /// Its velocity over the ground, up to 320 m/s.
    pub velocity_m_s: DsVec2,
    /// Its length, from 0.2 to 800 m. Keep it the same from tick to tick.
    pub length_m: f64,
    /// Its beam, likewise.
    pub beam_m: f64,
    /// The volume of water whose weight it presses with.
    pub volume_m3: f64,
}

unsafe impl SizedStruct for DsWakeSource {}

/// Leaves a ship's wake on the water. Call it after each `ds_ship_wrench`, with the same state, and with an id that no
/// other wake has. The ship feels that wake only after turning back into it.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_leave_wake(
    ship: Option<&mut DsShip>,
    water: Option<&mut DsWater>,
    id: u64,
    state: Option<&DsBodyState>,
) -> DsStatus {
    guard(|| {
        let (ship, water) = (&mut non_null("ship", ship)?.0, &mut non_null("water", water)?.0);
        Ok(ship.leave_wake(water, id, &(*non_null("state", state)?).into())?)
    })
}

/// Tells the water where something else that makes a wake is now. Call it on every tick, with the same id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_record_wake(
    water: Option<&mut DsWater>,
    id: u64,
    source: *const DsWakeSource,
) -> DsStatus {
    guard(|| {
        let DsWakeSource { position_m, velocity_m_s, length_m, beam_m, volume_m3, .. } =
            unsafe { DsWakeSource::read("source", source) }?;
        let source = WakeSource::new(position_m.into(), velocity_m_s.into(), [length_m, beam_m].into(), volume_m3);
        Ok(non_null("water", water)?.0.record_wake(id, source)?)
    })
}

/// Adds a ring of waves, from a downward impulse on a Gaussian patch with the standard deviation `sigma_m`. For a body
/// that falls in, give its momentum and about its radius.
#[unsafe(no_mangle)]
pub extern "C" fn ds_water_add_ring(
    water: Option<&mut DsWater>,
    position_m: DsVec2,
    time_s: f64,
    impulse_n_s: f64,
    sigma_m: f64,
) -> DsStatus {
    guard(|| Ok(non_null("water", water)?.0.add_ring(Ring::new(position_m.into(), time_s, impulse_n_s, sigma_m))?))
}

/// Replaces a water's wakes and rings with those of another, such as the one for the weather before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_water_copy_wakes(water: *mut DsWater, from: *const DsWater) -> DsStatus {
    guard(|| {
        // The two may be the same water, so the first reference ends before the second begins.
        let wakes = non_null("from", unsafe { from.as_ref() })?.0.wakes().clone();
        non_null("water", unsafe { water.as_mut() })?.0.set_wakes(&wakes);
        Ok(())
    })
}
