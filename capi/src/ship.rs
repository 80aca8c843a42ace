//! Ships: the forces on a whole hull, with its controls, its handling and its flooding.

use std::mem::MaybeUninit;

use deepswell::{Controls, Handling, Hole, Ship, TimeStep};

use crate::pointers::non_null;
use crate::sized_struct::SizedStruct;
use crate::{DsBodyState, DsHull, DsStatus, DsVec3, DsWater, DsWrench, Failure, guard, non_zero};

/// One hull afloat, with its controls, its flood water, and the state that it carries from tick to tick.
pub struct DsShip(pub(crate) Ship);

/// The inputs that drive a ship.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsControls {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// Whether the anchor is down.
    pub anchor: u32,
    /// The throttle, from -1 for full astern to 1 for full ahead.
    pub throttle: f64,
    /// The helm, from -1 for hard to port to 1 for hard to starboard.
    pub helm: f64,
    /// The share of its canvas that is set.
    pub sail: f64,
    /// How hard the pumps are worked, up to 1.
    pub pump: f64,
    /// The tunnel thrusters, from -1 for pushing to port to 1 for pushing to starboard.
    pub thruster: f64,
    /// The hydroplanes, from -1 for full rise to 1 for full dive.
    pub dive: f64,
    /// The ballast pumps, from -1 for emptying the tanks to 1 for filling them.
    pub ballast: f64,
}

unsafe impl SizedStruct for DsControls {
    const MIN_SIZE: usize = std::mem::offset_of!(Self, thruster);
}

/// Arcade tuning: the ways in which a game's ship departs from physics.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DsHandling {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The factor on the waves that the ship feels, up to 2.
    pub wave_response: f64,
    /// Extra damping of surge, heave and sway, up to 100.
    pub damping_per_s: DsVec3,
    /// Extra damping of roll, yaw and pitch, up to 100.
    pub angular_damping_per_s: DsVec3,
    /// An extra righting arm, up to 10. At 1 it rights any hull.
    pub self_righting: f64,
    /// A heel that it never passes, or zero.
    pub heel_limit_rad: f64,
    /// The factor on the flow through its holes, up to 1,000.
    pub flood_rate: f64,
    /// Its speed at full throttle or under full sail. Zero leaves that to physics.
    pub top_speed_m_s: f64,
    /// Its rate of turn with the helm hard over. Zero leaves that to physics.
    pub turn_rate_rad_s: f64,
}

unsafe impl SizedStruct for DsHandling {}

impl Default for DsHandling {
    fn default() -> Self {
        Handling::default().into()
    }
}

impl From<Handling> for DsHandling {
    fn from(handling: Handling) -> Self {
        let damping = handling.damping;
        Self {
            size: 0,
            wave_response: handling.wave_response,
            damping_per_s: DsVec3 { x: damping.surge_per_s, y: damping.heave_per_s, z: damping.sway_per_s },
            angular_damping_per_s: DsVec3 { x: damping.roll_per_s, y: damping.yaw_per_s, z: damping.pitch_per_s },
            self_righting: handling.self_righting,
            heel_limit_rad: handling.heel_limit_rad.unwrap_or_default(),
            flood_rate: handling.flood_rate,
            top_speed_m_s: handling.top_speed_m_s.unwrap_or_default(),
            turn_rate_rad_s: handling.turn_rate_rad_s.unwrap_or_default(),
        }
    }
}

impl From<DsHandling> for Handling {
    fn from(source: DsHandling) -> Self {
        let mut handling = Self::default();
        handling.wave_response = source.wave_response;
        handling.damping.surge_per_s = source.damping_per_s.x;
        handling.damping.heave_per_s = source.damping_per_s.y;
        handling.damping.sway_per_s = source.damping_per_s.z;
        handling.damping.roll_per_s = source.angular_damping_per_s.x;
        handling.damping.yaw_per_s = source.angular_damping_per_s.y;
        handling.damping.pitch_per_s = source.angular_damping_per_s.z;
        handling.self_righting = source.self_righting;
        handling.heel_limit_rad = non_zero(source.heel_limit_rad);
        handling.flood_rate = source.flood_rate;
        handling.top_speed_m_s = non_zero(source.top_speed_m_s);
        handling.turn_rate_rad_s = non_zero(source.turn_rate_rad_s);
        handling
    }
}

/// A ship's condition after its last tick.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsShipInfo {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The number of open holes.
    pub holes: u32,
    /// The volume of the hull that is under water.
    pub displacement_m3: f64,
    /// The volume of water inside the hull.
    pub flood_m3: f64,
    /// The most water that the hull can hold.
    pub capacity_m3: f64,
    /// The impulse of the hardest slam, or zero. It is a cue for spray and sound.
    pub slam_impulse_n_s: f64,
    /// The position of that slam in the world.
    pub slam_position_m: DsVec3,
}

unsafe impl SizedStruct for DsShipInfo {}

/// Makes a dry ship, with its engines stopped and its sails furled.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_new(hull: Option<&DsHull>, ship: Option<&mut MaybeUninit<Box<DsShip>>>) -> DsStatus {
    guard(|| {
        let output = non_null("ship", ship)?;
        let settings = &non_null("hull", hull)?.settings;
        output.write(Box::new(DsShip(Ship::new(settings)?)));
        Ok(())
    })
}

/// Frees a ship.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_free(ship: Option<Box<DsShip>>) {
    drop(ship);
}

/// Gives the force and the torque to apply during the step that begins at the water's time. Call it once a tick.
/// `seconds` is the length of the step, from 0.00001 to 1. `substeps` is the number of steps into which the host's
/// integrator divides it, which is 1 in Bullet and PhysX.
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
        let ship = &mut non_null("ship", ship)?.0;
        let water = &non_null("water", water)?.0;
        let state = (*non_null("state", state)?).into();
        let output = non_null("wrench", wrench)?;
        let step = TimeStep::new(seconds).with_substeps(substeps);
        output.write(ship.wrench(water, &state, step)?.into());
        Ok(())
    })
}

/// Does what `ds_ship_wrench` does, over ground that the anchor can land on. `ground_height_m` is the height of the
/// ground under the anchor, which hangs below the bow until it has landed.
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
        let ship = &mut non_null("ship", ship)?.0;
        let water = &non_null("water", water)?.0;
        let state = (*non_null("state", state)?).into();
        if !ground_height_m.is_finite() {
            return Err(Failure::invalid("the ground's height is not finite; give a number, or call ds_ship_wrench"));
        }
        let output = non_null("wrench", wrench)?;
        let step = TimeStep::new(seconds).with_substeps(substeps);
        output.write(ship.wrench_over_ground(water, &state, step, |_| Some(ground_height_m))?.into());
        Ok(())
    })
}

/// Makes a ship forget its last tick. Call this after teleporting the body or setting its velocity.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_reset(ship: Option<&mut DsShip>) -> DsStatus {
    guard(|| {
        non_null("ship", ship)?.0.reset();
        Ok(())
    })
}

/// Sets a ship's controls, which hold until they are set again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_set_controls(ship: Option<&mut DsShip>, controls: *const DsControls) -> DsStatus {
    guard(|| {
        let source = unsafe { DsControls::read("controls", controls) }?;
        let controls = Controls::default()
            .with_throttle(source.throttle)
            .with_helm(source.helm)
            .with_sail(source.sail)
            .with_pump(source.pump)
            .with_thruster(source.thruster)
            .with_dive(source.dive)
            .with_ballast(source.ballast)
            .with_anchor(source.anchor != 0);
        Ok(non_null("ship", ship)?.0.set_controls(controls)?)
    })
}

/// Gives a ship's controls, as they were last set by the host or by its autopilot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_controls(ship: Option<&DsShip>, controls: *mut DsControls) -> DsStatus {
    guard(|| {
        let Controls { throttle, helm, sail, anchor, pump, thruster, dive, ballast, .. } =
            non_null("ship", ship)?.0.controls();
        let current =
            DsControls { size: 0, anchor: anchor.into(), throttle, helm, sail, pump, thruster, dive, ballast };
        unsafe { current.write("controls", controls) }
    })
}

/// Gives a ship's handling, which the host can change and pass to `ds_ship_set_handling`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_handling(ship: Option<&DsShip>, handling: *mut DsHandling) -> DsStatus {
    guard(|| {
        let current = DsHandling::from(non_null("ship", ship)?.0.settings().handling);
        unsafe { current.write("handling", handling) }
    })
}

/// Changes a ship's handling. It may be called at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_set_handling(ship: Option<&mut DsShip>, handling: *const DsHandling) -> DsStatus {
    guard(|| {
        let ship = &mut non_null("ship", ship)?.0;
        let handling = unsafe { DsHandling::read("handling", handling) }?;
        Ok(ship.set_handling(handling.into())?)
    })
}

/// Opens a hole at a point of the hull, and gives a number for it that is never reused. A ship can have 256.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_add_hole(
    ship: Option<&mut DsShip>,
    position_m: DsVec3,
    area_m2: f64,
    hole: Option<&mut MaybeUninit<u64>>,
) -> DsStatus {
    guard(|| {
        let output = non_null("hole", hole)?;
        let id = non_null("ship", ship)?.0.add_hole(Hole::new(position_m.into(), area_m2))?;
        output.write(id.number());
        Ok(())
    })
}

/// Covers some of a hole's area. A hole that is wholly covered is removed.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_patch(ship: Option<&mut DsShip>, hole: u64, area_m2: f64) -> DsStatus {
    guard(|| {
        let ship = &mut non_null("ship", ship)?.0;
        let Some((id, _)) = ship.holes().find(|(id, _)| id.number() == hole) else {
            return Err(Failure::out_of_range(format!("there is no hole {hole}; it may have been patched")));
        };
        Ok(ship.patch(id, area_m2)?)
    })
}

/// Gives a ship's condition after its last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_info(ship: Option<&DsShip>, info: *mut DsShipInfo) -> DsStatus {
    guard(|| {
        let ship = &non_null("ship", ship)?.0;
        let hardest = ship.slams().iter().max_by(|a, b| a.impulse_n_s.total_cmp(&b.impulse_n_s));
        let description = DsShipInfo {
            size: 0,
            holes: ship.holes().len() as u32,
            displacement_m3: ship.displacement().volume_m3,
            flood_m3: ship.floods().map(|flood| flood.water_m3).sum(),
            capacity_m3: ship.floods().map(|flood| flood.capacity_m3).sum(),
            slam_impulse_n_s: hardest.map_or(0.0, |slam| slam.impulse_n_s),
            slam_position_m: hardest.map(|slam| slam.position_m.into()).unwrap_or_default(),
        };
        unsafe { description.write("info", info) }
    })
}
