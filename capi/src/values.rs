//! The structs that never change, and their twins in Rust.

use deepswell::glam::{DMat3, DQuat, DVec2, DVec3, UVec2};
use deepswell::{BodyState, Chart, MassProperties, TimeStep, Wrench};

use crate::pointers::array;
use crate::{Failure, Result};

/// A place or a way on the level, unless something else is said.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsVec2 {
    /// North.
    pub x: f64,
    /// East.
    pub z: f64,
}

/// A place or a way in space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsVec3 {
    /// North, or forward.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// East, or to starboard.
    pub z: f64,
}

/// A rotation, of length 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsQuat {
    /// The axis, times the sine of half the angle.
    pub axis: DsVec3,
    /// The cosine of half the angle.
    pub w: f64,
}

/// Where a rigid body is and how it moves, in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsBodyState {
    /// Of the centre of mass.
    pub position_m: DsVec3,
    /// Turns the body's axes into the world's.
    pub world_from_body: DsQuat,
    /// Of the centre of mass.
    pub velocity_m_s: DsVec3,
    /// About world axes.
    pub angular_velocity_rad_s: DsVec3,
}

/// What to apply to a body, in world axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsWrench {
    /// Through the centre of mass. It leaves out the body's weight, which the host's gravity supplies.
    pub force_n: DsVec3,
    /// About the centre of mass.
    pub torque_n_m: DsVec3,
}

/// How hard a body is to move and to turn. The host's body must have the same.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsMass {
    /// From 1 g up.
    pub mass_kg: f64,
    /// About the body's x, y and z axes, through its centre of mass.
    pub inertia_kg_m2: DsVec3,
}

/// Where the nodes of a map lie. They run row by row from the north-west corner: a row along +Z, a column along -X.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsChart {
    /// The rectangle's middle.
    pub middle_m: DsVec2,
    /// Its sides, from corner node to corner node.
    pub size_m: DsVec2,
    /// From 2 to 4,097.
    pub columns: u32,
    /// The same.
    pub rows: u32,
}

impl From<DsVec2> for DVec2 {
    fn from(it: DsVec2) -> Self {
        Self::new(it.x, it.z)
    }
}

impl From<DVec2> for DsVec2 {
    fn from(it: DVec2) -> Self {
        Self { x: it.x, z: it.y }
    }
}

impl From<DsVec3> for DVec3 {
    fn from(it: DsVec3) -> Self {
        Self::new(it.x, it.y, it.z)
    }
}

impl From<DVec3> for DsVec3 {
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<DsBodyState> for BodyState {
    fn from(it: DsBodyState) -> Self {
        Self::at(it.position_m.into())
            .with_rotation(DQuat::from_vec4(DVec3::from(it.world_from_body.axis).extend(it.world_from_body.w)))
            .with_velocities(it.velocity_m_s.into(), it.angular_velocity_rad_s.into())
    }
}

impl From<BodyState> for DsBodyState {
    fn from(it: BodyState) -> Self {
        Self {
            position_m: it.position_m.into(),
            world_from_body: DsQuat { axis: it.world_from_body.xyz().into(), w: it.world_from_body.w },
            velocity_m_s: it.velocity_m_s.into(),
            angular_velocity_rad_s: it.angular_velocity_rad_s.into(),
        }
    }
}

impl From<DsWrench> for Wrench {
    fn from(it: DsWrench) -> Self {
        Self::new(it.force_n.into(), it.torque_n_m.into())
    }
}

impl From<Wrench> for DsWrench {
    fn from(it: Wrench) -> Self {
        Self { force_n: it.force_n.into(), torque_n_m: it.torque_n_m.into() }
    }
}

impl From<DsMass> for MassProperties {
    fn from(it: DsMass) -> Self {
        Self::new(it.mass_kg, DMat3::from_diagonal(it.inertia_kg_m2.into()))
    }
}

impl From<MassProperties> for DsMass {
    fn from(it: MassProperties) -> Self {
        Self { mass_kg: it.mass_kg, inertia_kg_m2: it.inertia_kg_m2.diagonal().into() }
    }
}

impl From<DsChart> for Chart {
    fn from(it: DsChart) -> Self {
        Self::new(it.middle_m.into(), it.size_m.into(), UVec2::new(it.columns, it.rows))
    }
}

pub(crate) fn time_step(seconds: f64, substeps: u32) -> TimeStep {
    TimeStep::new(seconds).with_substeps(substeps)
}

/// A setting for which zero means none.
pub(crate) fn unless_zero(value: f64) -> Option<f64> {
    (value != 0.0).then_some(value)
}

pub(crate) unsafe fn triangles(corners_m: *const DsVec3, count: usize) -> Result<impl Iterator<Item = [DVec3; 3]>> {
    let (whole, []) = unsafe { array("corners_m", corners_m, count) }?.as_chunks() else {
        return Err(Failure::invalid("give three corners for each triangle"));
    };
    Ok(whole.iter().map(|it| it.map(DVec3::from)))
}
