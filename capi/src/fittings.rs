//! A ship's fittings one by one, and its autopilot. The fittings themselves come from its ship file.

use std::ffi::c_char;

use deepswell::{Autopilot, FittingKind, Order, Rope};

use crate::pointers::{input_array, input_text, non_null};
use crate::sized_struct::SizedStruct;
use crate::{DsShip, DsStatus, DsVec2, DsVec3, Failure, guard};

/// The order to run a propeller at a fraction of its revolutions, from -1 to 1.
pub const DS_ORDER_THROTTLE: u32 = 0;
/// The order to turn a fin or a propeller by an angle, in the sense of the helm or the dive control.
pub const DS_ORDER_ANGLE: u32 = 1;
/// The order to hold a sail's sheet at an angle from the centreline.
pub const DS_ORDER_SHEET: u32 = 2;
/// The order to set a fraction of a sail's canvas.
pub const DS_ORDER_CANVAS: u32 = 3;
/// The order to pump a tank until a fraction of it is full.
pub const DS_ORDER_FILL: u32 = 4;
/// The order to give a cargo a mass.
pub const DS_ORDER_MASS: u32 = 5;
/// The order to wind a winch's line to a length.
pub const DS_ORDER_LENGTH: u32 = 6;
/// The order to follow the controls again. Its value is ignored.
pub const DS_ORDER_RELEASE: u32 = 7;

/// A propeller, a waterjet or a thruster.
pub const DS_FITTING_PROPELLER: u32 = 0;
/// A rudder, a keel or a hydroplane.
pub const DS_FITTING_FIN: u32 = 1;
/// A sail.
pub const DS_FITTING_SAIL: u32 = 2;
/// A ballast tank.
pub const DS_FITTING_TANK: u32 = 3;
/// A load of cargo.
pub const DS_FITTING_CARGO: u32 = 4;
/// A winch.
pub const DS_FITTING_WINCH: u32 = 5;

/// The autopilot holds its heading.
pub const DS_HOLD_HEADING: u32 = 1;
/// The autopilot holds its speed.
pub const DS_HOLD_SPEED: u32 = 2;
/// The autopilot holds its depth.
pub const DS_HOLD_DEPTH: u32 = 4;

/// What one fitting is doing.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DsFitting {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// One of the `DS_FITTING_` constants.
    pub kind: u32,
    /// Its position from the centre of mass, along the hull's axes.
    pub position_m: DsVec3,
    /// A propeller's fraction of its revolutions, a sail's of its canvas or a tank's of its water; a cargo's mass; or a
    /// winch's ordered length.
    pub amount: f64,
    /// How far it is turned, or a sail's angle from the centreline.
    pub angle_rad: f64,
    /// Its name, in UTF-8 and ending in a zero.
    pub name: [c_char; 56],
}

impl Default for DsFitting {
    fn default() -> Self {
        Self { size: 0, kind: 0, position_m: DsVec3::default(), amount: 0.0, angle_rad: 0.0, name: [0; 56] }
    }
}

unsafe impl SizedStruct for DsFitting {}

/// What an autopilot holds.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsAutopilot {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The sum of the `DS_HOLD_` constants for whichever of the next three it holds.
    pub holds: u32,
    /// The bearing to hold while there is no waypoint to steer for.
    pub heading_rad: f64,
    /// The speed through the water.
    pub speed_m_s: f64,
    /// The depth of the centre of mass.
    pub depth_m: f64,
    /// Whether it starts again from the first waypoint after the last.
    pub looped: u32,
}

unsafe impl SizedStruct for DsAutopilot {}

/// Gives one of the `DS_ORDER_` orders to the fittings with this name. It holds until the next one, or until the
/// control that works that fitting is changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_order(
    ship: Option<&mut DsShip>,
    name: *const c_char,
    order: u32,
    value: f64,
) -> DsStatus {
    guard(|| {
        let order = match order {
            DS_ORDER_THROTTLE => Order::Throttle(value),
            DS_ORDER_ANGLE => Order::Angle(value),
            DS_ORDER_SHEET => Order::Sheet(value),
            DS_ORDER_CANVAS => Order::Canvas(value),
            DS_ORDER_FILL => Order::Fill(value),
            DS_ORDER_MASS => Order::Mass(value),
            DS_ORDER_LENGTH => Order::Length(value),
            DS_ORDER_RELEASE => Order::Release,
            _ => return Err(Failure::out_of_range(format!("order is {order}; give a DS_ORDER_ constant"))),
        };
        Ok(non_null("ship", ship)?.0.order(unsafe { input_text("name", name) }?, order)?)
    })
}

/// Moves the cargo with this name to a position from the light ship's centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_move_cargo(
    ship: Option<&mut DsShip>,
    name: *const c_char,
    position_m: DsVec3,
) -> DsStatus {
    guard(|| {
        Ok(non_null("ship", ship)?.0.order(unsafe { input_text("name", name) }?, Order::MoveTo(position_m.into()))?)
    })
}

/// Gives what a fitting is doing. They are numbered from zero, and an index past the last is out of range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_fitting(ship: Option<&DsShip>, index: u32, fitting: *mut DsFitting) -> DsStatus {
    guard(|| {
        let ship = &non_null("ship", ship)?.0;
        let Some(found) = ship.fittings().nth(index as usize) else {
            return Err(Failure::out_of_range(format!(
                "index is {index}; the ship has {} fittings",
                ship.fittings().count()
            )));
        };
        let kind = match found.kind {
            FittingKind::Propeller => DS_FITTING_PROPELLER,
            FittingKind::Fin => DS_FITTING_FIN,
            FittingKind::Sail => DS_FITTING_SAIL,
            FittingKind::Tank => DS_FITTING_TANK,
            FittingKind::Cargo => DS_FITTING_CARGO,
            _ => DS_FITTING_WINCH,
        };
        let (position_m, amount, angle_rad) = (found.position_m.into(), found.amount, found.angle_rad);
        let mut description = DsFitting { kind, position_m, amount, angle_rad, ..DsFitting::default() };
        for (character, byte) in description.name.iter_mut().zip(found.name.as_str().bytes()) {
            *character = byte as c_char;
        }
        unsafe { description.write("fitting", fitting) }
    })
}

/// Works the winch at `cleat_m` for one step, and changes `length_m` to the line's new length. The host keeps the line,
/// and gives its tension. A point with no winch leaves the length as it is.
#[unsafe(no_mangle)]
pub extern "C" fn ds_ship_wind(
    ship: Option<&DsShip>,
    cleat_m: DsVec3,
    tension_n: f64,
    seconds: f64,
    length_m: Option<&mut f64>,
) -> DsStatus {
    guard(|| {
        let (ship, length_m) = (&non_null("ship", ship)?.0, non_null("length_m", length_m)?);
        let rope = Rope::new(*length_m, 1.0);
        rope.check()?;
        *length_m = ship.wind(rope, cleat_m.into(), tension_n, seconds).length_m;
        Ok(())
    })
}

/// Engages an autopilot, which steers for `count` waypoints in turn if there are any. A null `autopilot` lets it go.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_ship_set_autopilot(
    ship: Option<&mut DsShip>,
    autopilot: *const DsAutopilot,
    waypoints_m: *const DsVec2,
    count: usize,
) -> DsStatus {
    guard(|| {
        let ship = &mut non_null("ship", ship)?.0;
        if autopilot.is_null() {
            return Ok(ship.set_autopilot(None)?);
        }
        let source = unsafe { DsAutopilot::read("autopilot", autopilot) }?;
        let waypoints_m = unsafe { input_array("waypoints_m", waypoints_m, count) }?;
        let held = |flag: u32, value: f64| (source.holds & flag != 0).then_some(value);
        let mut orders = Autopilot::through(waypoints_m.iter().map(|&point_m| point_m.into()));
        orders.heading_rad = held(DS_HOLD_HEADING, source.heading_rad);
        orders.speed_m_s = held(DS_HOLD_SPEED, source.speed_m_s);
        orders.depth_m = held(DS_HOLD_DEPTH, source.depth_m);
        orders.is_looped = source.looped != 0;
        Ok(ship.set_autopilot(Some(orders))?)
    })
}
