//! Converts values between deepswell's axes and units and those of a host engine.

use std::mem::MaybeUninit;

use deepswell::glam::DVec3;
use deepswell::{Axes, BodyState, MassProperties, Spatial, Wrench};

use crate::pointers::non_null;
use crate::{DsBodyState, DsMass, DsStatus, DsVec3, DsWrench, guard, item_at};

/// Unreal's axes are +X north, +Z up and +Y east, in centimetres.
pub const DS_AXES_UNREAL: u32 = 0;
/// Unity's axes are +Z north, +Y up and +X east, in metres.
pub const DS_AXES_UNITY: u32 = 1;
/// Godot's axes are -Z north, +Y up and +X east, in metres.
pub const DS_AXES_GODOT: u32 = 2;
/// Right-handed axes with +X north, +Z up and -Y east, in metres.
pub const DS_AXES_Z_UP: u32 = 3;

/// A host's coordinate system, as three of its own unit vectors and its unit of length. It may be left-handed. A body's
/// bow points along the host's north.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsAxes {
    /// The direction of north, which is a body's forward.
    pub north: DsVec3,
    /// The direction against gravity.
    pub up: DsVec3,
    /// The direction of east, which is a body's right.
    pub east: DsVec3,
    /// The host's unit of length, such as 0.01 for centimetres. Give 1 to convert directions and normals.
    pub metres_per_unit: f64,
}

/// Gives the axes that a `DS_AXES_` constant names.
#[unsafe(no_mangle)]
pub extern "C" fn ds_axes_of(engine: u32, axes: Option<&mut MaybeUninit<DsAxes>>) -> DsStatus {
    guard(|| {
        let preset = *item_at("engine", engine, &[Axes::UNREAL, Axes::UNITY, Axes::GODOT, Axes::Z_UP])?;
        let [north, up, east] = DVec3::AXES.map(|axis| preset.unscaled().to_host(axis).into());
        non_null("axes", axes)?.write(DsAxes { north, up, east, metres_per_unit: preset.metres_per_unit() });
        Ok(())
    })
}

/// Converts a C value in place, by way of its Rust twin `T`.
fn convert<C, T>(axes: Option<&DsAxes>, value: Option<&mut C>, conversion: fn(Axes, T) -> T) -> DsStatus
where
    C: Copy + From<T>,
    T: Spatial + From<C>,
{
    guard(|| {
        let axes = non_null("axes", axes)?;
        let value = non_null("the value", value)?;
        let axes = Axes::new(axes.north.into(), axes.up.into(), axes.east.into(), axes.metres_per_unit)?;
        *value = conversion(axes, (*value).into()).into();
        Ok(())
    })
}

/// Converts a position, a velocity or a force in place, from the host's axes to ours.
#[unsafe(no_mangle)]
pub extern "C" fn ds_axes_vector_from_host(axes: Option<&DsAxes>, vector: Option<&mut DsVec3>) -> DsStatus {
    convert(axes, vector, Axes::from_host::<DVec3>)
}

/// Converts a position, a velocity or a force in place, from our axes to the host's.
#[unsafe(no_mangle)]
pub extern "C" fn ds_axes_vector_to_host(axes: Option<&DsAxes>, vector: Option<&mut DsVec3>) -> DsStatus {
    convert(axes, vector, Axes::to_host::<DVec3>)
}

/// Converts a body's state in place, from the host's axes to ours.
#[unsafe(no_mangle)]
pub extern "C" fn ds_axes_state_from_host(axes: Option<&DsAxes>, state: Option<&mut DsBodyState>) -> DsStatus {
    convert(axes, state, Axes::from_host::<BodyState>)
}

/// Converts a body's state in place, from our axes to the host's.
#[unsafe(no_mangle)]
pub extern "C" fn ds_axes_state_to_host(axes: Option<&DsAxes>, state: Option<&mut DsBodyState>) -> DsStatus {
    convert(axes, state, Axes::to_host::<BodyState>)
}

/// Converts a force and a torque in place, for the host to apply.
#[unsafe(no_mangle)]
pub extern "C" fn ds_axes_wrench_to_host(axes: Option<&DsAxes>, wrench: Option<&mut DsWrench>) -> DsStatus {
    convert(axes, wrench, Axes::to_host::<Wrench>)
}

/// Converts a mass and an inertia in place, for the host's body to have.
#[unsafe(no_mangle)]
pub extern "C" fn ds_axes_mass_to_host(axes: Option<&DsAxes>, mass: Option<&mut DsMass>) -> DsStatus {
    convert(axes, mass, Axes::to_host::<MassProperties>)
}
