//! The plain structs whose layout never changes, and their conversions to and from the Rust types.

use deepswell::glam::{DMat3, DQuat, DVec2, DVec3, UVec2};
use deepswell::{BodyState, Chart, MassProperties, Wrench};

use crate::pointers::input_array;
use crate::{Failure, Result};

/// A horizontal position or direction, unless a field says otherwise.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsVec2 {
    /// The part toward north.
    pub x: f64,
    /// The part toward east.
    pub z: f64,
}

/// A position or a direction in space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsVec3 {
    /// The part toward north, or toward a body's bow.
    pub x: f64,
    /// The upward part.
    pub y: f64,
    /// The part toward east, or toward a body's starboard side.
    pub z: f64,
}

/// A rotation, as a quaternion of length 1.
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
    /// The position of the centre of mass.
    pub position_m: DsVec3,
    /// The rotation that turns the body's axes into the world's.
    pub world_from_body: DsQuat,
    /// The velocity of the centre of mass.
    pub velocity_m_s: DsVec3,
    /// The angular velocity, about the world's axes.
    pub angular_velocity_rad_s: DsVec3,
}

/// A force and a torque to apply to a body, in the world's axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsWrench {
    /// The force through the centre of mass. It leaves out the body's weight, which the host's gravity supplies.
    pub force_n: DsVec3,
    /// The torque about the centre of mass.
    pub torque_n_m: DsVec3,
}

/// A body's mass properties. The host's body must have these too.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsMass {
    /// The mass, which is at least 1 g.
    pub mass_kg: f64,
    /// The moments of inertia about the body's x, y and z axes, through its centre of mass.
    pub inertia_kg_m2: DsVec3,
}

/// The grid on which a map's nodes lie. They are stored row by row from the north-west corner. A row runs along +Z, and
/// a column along -X.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DsChart {
    /// The rectangle's middle.
    pub middle_m: DsVec2,
    /// The rectangle's sides, from corner node to corner node.
    pub size_m: DsVec2,
    /// The number of nodes in a row, from 2 to 4,097.
    pub columns: u32,
    /// The number of nodes in a column, from 2 to 4,097.
    pub rows: u32,
}

impl From<DsVec2> for DVec2 {
    fn from(vector: DsVec2) -> Self {
        Self::new(vector.x, vector.z)
    }
}

impl From<DVec2> for DsVec2 {
    fn from(vector: DVec2) -> Self {
        Self { x: vector.x, z: vector.y }
    }
}

impl From<DsVec3> for DVec3 {
    fn from(vector: DsVec3) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}

impl From<DVec3> for DsVec3 {
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<DsBodyState> for BodyState {
    fn from(state: DsBodyState) -> Self {
        let DsQuat { axis, w } = state.world_from_body;
        Self::at(state.position_m.into())
            .with_rotation(DQuat::from_xyzw(axis.x, axis.y, axis.z, w))
            .with_velocities(state.velocity_m_s.into(), state.angular_velocity_rad_s.into())
    }
}

impl From<BodyState> for DsBodyState {
    fn from(state: BodyState) -> Self {
        Self {
            position_m: state.position_m.into(),
            world_from_body: DsQuat { axis: state.world_from_body.xyz().into(), w: state.world_from_body.w },
            velocity_m_s: state.velocity_m_s.into(),
            angular_velocity_rad_s: state.angular_velocity_rad_s.into(),
        }
    }
}

impl From<DsWrench> for Wrench {
    fn from(wrench: DsWrench) -> Self {
        Self::new(wrench.force_n.into(), wrench.torque_n_m.into())
    }
}

impl From<Wrench> for DsWrench {
    fn from(wrench: Wrench) -> Self {
        Self { force_n: wrench.force_n.into(), torque_n_m: wrench.torque_n_m.into() }
    }
}

impl From<DsMass> for MassProperties {
    fn from(mass: DsMass) -> Self {
        Self::new(mass.mass_kg, DMat3::from_diagonal(mass.inertia_kg_m2.into()))
    }
}

impl From<MassProperties> for DsMass {
    fn from(mass: MassProperties) -> Self {
        Self { mass_kg: mass.mass_kg, inertia_kg_m2: mass.inertia_kg_m2.diagonal().into() }
    }
}

impl From<DsChart> for Chart {
    fn from(chart: DsChart) -> Self {
        Self::new(chart.middle_m.into(), chart.size_m.into(), UVec2::new(chart.columns, chart.rows))
    }
}

/// Reads a setting for which zero means none.
pub(crate) fn non_zero(value: f64) -> Option<f64> {
    (value != 0.0).then_some(value)
}

/// Reads an array of corners as triangles.
pub(crate) unsafe fn read_triangles(
    corners_m: *const DsVec3,
    count: usize,
) -> Result<impl Iterator<Item = [DVec3; 3]>> {
    let (triangles, leftover) = unsafe { input_array("corners_m", corners_m, count) }?.as_chunks();
    if !leftover.is_empty() {
        return Err(Failure::invalid("give three corners for each triangle"));
    }
    Ok(triangles.iter().map(|corners| corners.map(DVec3::from)))
}
