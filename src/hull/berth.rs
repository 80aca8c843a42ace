//! A body's spawn pose, given as a place on the sea rather than as a height and a rotation.

use glam::{DQuat, DVec2, DVec3};

use crate::error::{check, check_bearing, check_position};
use crate::{BodyState, Hull, Result, Water};

/// The spawn pose of a ship or a simple body: where and how it is put into the water.
///
/// By default the body floats at rest at the origin, with its bow to the north.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "spawn pose", alias = "spawn point")]
pub struct Berth {
    /// The position of the centre of mass, as world (x, z).
    pub position_m: DVec2,
    /// The bearing of the bow.
    pub heading_rad: f64,
    /// How far above its floating height the body starts.
    pub drop_m: f64,
    /// The angle of heel, which is positive with starboard down. A hull starts as deep as it floats at that heel.
    pub heel_rad: f64,
    /// The speed in the direction of the bow.
    pub speed_m_s: f64,
}

impl Berth {
    /// Creates a berth at this world (x, z), at rest and facing north.
    pub fn at(position_m: DVec2) -> Self {
        Self { position_m, ..Self::default() }
    }

    /// Sets the bearing of the bow.
    #[must_use]
    pub fn heading(self, heading_rad: f64) -> Self {
        Self { heading_rad, ..self }
    }

    /// Sets how far above its floating height the body starts.
    #[must_use]
    pub fn dropped_from(self, drop_m: f64) -> Self {
        Self { drop_m, ..self }
    }

    /// Sets the angle of heel at which the body starts.
    #[must_use]
    pub fn heeled(self, heel_rad: f64) -> Self {
        Self { heel_rad, ..self }
    }

    /// Sets the speed ahead at which the body starts.
    #[must_use]
    pub fn moving_at(self, speed_m_s: f64) -> Self {
        Self { speed_m_s, ..self }
    }

    /// Returns a hull's starting state in this berth, afloat on the waves that are longer than it is.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn state(&self, hull: &Hull, water: &Water) -> Result<BodyState> {
        self.check()?;
        let afloat = hull.heeled(self.heel_rad)?;
        let attitude = DQuat::from_mat3(&afloat.world_from_hull());
        Ok(self.place(hull.size_m(), afloat.height_m, attitude, water))
    }

    /// Returns the starting state of a body of this size, which floats at this height and attitude in still water.
    pub(crate) fn place(&self, size_m: DVec3, height_m: f64, attitude: DQuat, water: &Water) -> BodyState {
        let surface_m = water.waves_longer_than(size_m.max_element()).height_m(self.position_m);
        let position_m = DVec3::new(self.position_m.x, surface_m + height_m + self.drop_m, self.position_m.y);
        // A bearing runs clockwise seen from above, and a rotation about +Y the other way.
        let heading = DQuat::from_rotation_y(-self.heading_rad);
        let state = BodyState::at(position_m).with_rotation(heading * attitude);
        state.with_velocities(heading * DVec3::X * self.speed_m_s, DVec3::ZERO)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_position("a body's position (m)", &self.position_m.to_array())?;
        check_bearing("a body's heading (degrees)", self.heading_rad)?;
        check("a body's drop (m)", self.drop_m, -1e4..=1e4)?;
        check("heel (degrees)", self.heel_rad.to_degrees(), -360.0..=360.0)?;
        check("a body's speed (m/s)", self.speed_m_s, -300.0..=300.0)
    }
}
