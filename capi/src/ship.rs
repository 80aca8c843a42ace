//! Ships: the forces on a whole hull.

use std::mem::MaybeUninit;

use deepswell::{Controls, Handling, Hole, Ship};

use crate::pointers::{Growing, given, put};
use crate::{DsBodyState, DsHull, DsStatus, DsVec3, DsWater, DsWrench, Failure, guard, time_step, unless_zero};

/// One hull afloat, with its orders, its flood water, and what it must remember between ticks.
pub struct DsShip(pub(crate) Ship);

/// A ship's orders.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsControls {
    /// Its sizeof.
    pub size: u32,
    /// Whether the anchor is down.
    pub anchor: u32,
    /// From -1, full astern, to 1.
    pub throttle: f64,
    /// From -1, hard to port, to 1.
    pub helm: f64,
    /// The share of its canvas that is set.
    pub sail: f64,
    /// How hard the pumps are worked, up to 1.
    pub pump: f64,
}

unsafe impl Growing for DsControls {}

/// A game's departures from physics.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DsHandling {
    /// Its sizeof.
    pub size: u32,
    /// Scales the waves that it feels, up to 2.
    pub wave_response: f64,
    /// Extra damping of surge, heave and sway, up to 100.
    pub damping_per_s: DsVec3,
    /// The same of roll, yaw and pitch.
    pub angular_damping_per_s: DsVec3,
    /// An extra righting arm, up to 10. At 1 it rights any hull.
    pub self_righting: f64,
    /// A heel that it never passes, or zero.
    pub heel_limit_rad: f64,
    /// Scales the flow through its holes, up to 1,000.
    pub flood_rate: f64,
    /// At full throttle or under full sail, or zero to leave it to physics.
    pub top_speed_m_s: f64,
    /// With the helm hard over, or zero to leave it to physics.
    pub turn_rate_rad_s: f64,
}

unsafe impl Growing for DsHandling {}

impl Default for DsHandling {
    fn default() -> Self {
        Handling::default().into()
    }
}

impl From<Handling> for DsHandling {
    fn from(it @ Handling { wave_response, damping, self_righting, flood_rate, .. }: Handling) -> Self {
        Self {
            size: 0,
            wave_response,
            damping_per_s: DsVec3 { x: damping.surge_per_s, y: damping.heave_per_s, z: damping.sway_per_s },
            angular_damping_per_s: DsVec3 { x: damping.roll_per_s, y: damping.yaw_per_s, z: damping.pitch_per_s },
            self_righting,
            heel_limit_rad: it.heel_limit_rad.unwrap_or_default(),
            flood_rate,
            top_speed_m_s: it.top_speed_m_s.unwrap_or_default(),
            turn_rate_rad_s: it.turn_rate_rad_s.unwrap_or_default(),
        }
    }
}

impl From<DsHandling> for Handling {
    fn from(given: DsHandling) -> Self {
        let mut it = Self::default();
        (it.wave_response, it.self_righting, it.flood_rate) =
            (given.wave_response, given.self_righting, given.flood_rate);
        DsVec3 { x: it.damping.surge_per_s, y: it.damping.heave_per_s, z: it.damping.sway_per_s } = given.damping_per_s;
        DsVec3 { x: it.damping.roll_per_s, y: it.damping.yaw_per_s, z: it.damping.pitch_per_s } =
            given.angular_damping_per_s;
        [it.heel_limit_rad, it.top_speed_m_s, it.turn_rate_rad_s] =
            [given.heel_limit_rad, given.top_speed_m_s, given.turn_rate_rad_s].map(unless_zero);
        it
    }
}

/// What a ship found on its last tick.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsShipInfo {
    /// Its sizeof.
    pub size: u32,
    /// How many are open.
    pub holes: u32,
    /// The part of the hull that is under water.
    pub displacement_m3: f64,
    /// The water inside it.
    pub flood_m3: f64,
    /// The most that it can hold.
    pub capacity_m3: f64,
    /// Of its hardest slam, or zero: a cue for spray and sound.
    pub slam_impulse_n_s: f64,
    /// Where that was, in the world.
    pub slam_position_m: DsVec3,
}

unsafe impl Growing for DsShipInfo {}

/// Makes a dry ship, with its engines stopped and its sails furled.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_new(hull: Option<&DsHull>, ship: Option<&mut MaybeUninit<Box<DsShip>>>) -> DsStatus {
    guard(|| put("ship", ship, || Ok(DsShip(Ship::new(&given("hull", hull)?.settings)?).into())))
}

/// Frees a ship.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_free(ship: Option<Box<DsShip>>) {
    drop(ship);
}

/// Gives the force and the torque to hold for the step that begins at the water's time. Call it once a tick. `seconds` is
/// from 0.00001 to 1, and `substeps` is how many steps the host's integrator makes of it: 1 in Bullet and PhysX.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_wrench(
    ship: Option<&mut DsShip>,
    water: Option<&DsWater>,
    state: Option<&DsBodyState>,
    seconds: f64,
    substeps: u32,
    wrench: Option<&mut MaybeUninit<DsWrench>>,
) -> DsStatus {
    guard(|| {
        let (ship, water, state) = (given("ship", ship)?, given("water", water)?, *given("state", state)?);
        put("wrench", wrench, || Ok(ship.0.wrench(&water.0, &state.into(), time_step(seconds, substeps))?.into()))
    })
}

/// As `ds_ship_wrench`, over ground that the anchor can land on. `ground_height_m` is its height under the anchor, which
/// is below the bow until it has landed.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_wrench_over_ground(
    ship: Option<&mut DsShip>,
    water: Option<&DsWater>,
    state: Option<&DsBodyState>,
    seconds: f64,
    substeps: u32,
    ground_height_m: f64,
    wrench: Option<&mut MaybeUninit<DsWrench>>,
) -> DsStatus {
    guard(|| {
        let (ship, water, state) = (given("ship", ship)?, given("water", water)?, *given("state", state)?);
        if !ground_height_m.is_finite() {
            return Err(Failure::invalid("the ground's height is not finite; give a number, or call ds_ship_wrench"));
        }
        let (step, ground) = (time_step(seconds, substeps), |_| Some(ground_height_m));
        put("wrench", wrench, || Ok(ship.0.wrench_over_ground(&water.0, &state.into(), step, ground)?.into()))
    })
}

/// Forgets the last tick. Call it after teleporting the body or setting its velocity.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_reset(ship: Option<&mut DsShip>) -> DsStatus {
    guard(|| given("ship", ship).map(|it| it.0.reset()))
}

/// Gives new orders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_set_controls(ship: Option<&mut DsShip>, controls: *const DsControls) -> DsStatus {
    guard(|| {
        let DsControls { anchor, throttle, helm, sail, pump, .. } = unsafe { DsControls::read("controls", controls) }?;
        let controls = Controls::default().with_throttle(throttle).with_helm(helm).with_sail(sail).with_pump(pump);
        Ok(given("ship", ship)?.0.set_controls(controls.with_anchor(anchor != 0))?)
    })
}

/// Gives its present handling, to change and set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_handling(ship: Option<&DsShip>, handling: *mut DsHandling) -> DsStatus {
    guard(|| unsafe { DsHandling::from(given("ship", ship)?.0.settings().handling).write("handling", handling) })
}

/// Changes its feel, at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_set_handling(ship: Option<&mut DsShip>, handling: *const DsHandling) -> DsStatus {
    guard(|| Ok(given("ship", ship)?.0.set_handling(unsafe { DsHandling::read("handling", handling) }?.into())?))
}

/// Opens a hole at a point of the hull, and gives a number for it that is never reused. A ship can have 256.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_add_hole(
    ship: Option<&mut DsShip>,
    position_m: DsVec3,
    area_m2: f64,
    hole: Option<&mut MaybeUninit<u64>>,
) -> DsStatus {
    guard(|| put("hole", hole, || Ok(given("ship", ship)?.0.add_hole(Hole::new(position_m.into(), area_m2))?.number())))
}

/// Covers this much of a hole. One that is wholly covered is gone.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_patch(ship: Option<&mut DsShip>, hole: u64, area_m2: f64) -> DsStatus {
    guard(|| {
        let ship = &mut given("ship", ship)?.0;
        let gone = || Failure(DsStatus::DsErrorRange, format!("there is no hole {hole}; it may have been patched"));
        let id = ship.holes().map(|it| it.0).find(|it| it.number() == hole).ok_or_else(gone)?;
        Ok(ship.patch(id, area_m2)?)
    })
}

/// Says what it found on its last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_info(ship: Option<&DsShip>, info: *mut DsShipInfo) -> DsStatus {
    guard(|| {
        let ship = &given("ship", ship)?.0;
        let hardest = ship.slams().iter().max_by(|a, b| a.impulse_n_s.total_cmp(&b.impulse_n_s));
        let found = DsShipInfo {
            size: 0,
            holes: ship.holes().len() as u32,
            displacement_m3: ship.displacement().volume_m3,
            flood_m3: ship.floods().map(|it| it.water_m3).sum(),
            capacity_m3: ship.floods().map(|it| it.capacity_m3).sum(),
            slam_impulse_n_s: hardest.map_or(0.0, |it| it.impulse_n_s),
            slam_position_m: hardest.map(|it| it.position_m.into()).unwrap_or_default(),
        };
        unsafe { found.write("info", info) }
    })
}
