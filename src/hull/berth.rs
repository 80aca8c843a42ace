//! Where and how a body starts.

use glam::{DQuat, DVec2, DVec3};

use crate::error::{check, check_bearing, check_position};
use crate::{BodyState, Hull, Result, Water};

/// Where a ship or a simple body is put into the water. By default it lies at rest at the origin, with its bow to the north.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Berth {
    /// Of its centre of mass, as world (x, z).
    pub position_m: DVec2,
    /// The bearing of its bow.
    pub heading_rad: f64,
    /// How far above its floating height it starts.
    pub drop_m: f64,
    /// Starboard down is positive. A hull starts as deep as it would float if held at that heel.
    pub heel_rad: f64,
    /// Along its bow.
    pub speed_m_s: f64,
}

impl Berth {
    /// At rest here.
    pub fn at(position_m: DVec2) -> Self {
        Self { position_m, ..Self::default() }
    }

    /// The same, with its bow on another bearing.
    #[must_use]
    pub fn heading(self, heading_rad: f64) -> Self {
        Self { heading_rad, ..self }
    }

    /// The same, starting this far above its floating height.
    #[must_use]
    pub fn dropped_from(self, drop_m: f64) -> Self {
        Self { drop_m, ..self }
    }

    /// The same, starting at this heel.
    #[must_use]
    pub fn heeled(self, heel_rad: f64) -> Self {
        Self { heel_rad, ..self }
    }

    /// The same, already under way.
    #[must_use]
    pub fn moving_at(self, speed_m_s: f64) -> Self {
        Self { speed_m_s, ..self }
    }

    /// A hull's state in this berth, on the waves that are longer than it is.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn state(&self, hull: &Hull, water: &Water) -> Result<BodyState> {
        self.check()?;
        let lying = hull.heeled(self.heel_rad)?;
        Ok(self.place(hull.size_m(), lying.height_m, DQuat::from_mat3(&lying.world_from_hull()), water))
    }

    /// For a body of this size, that floats at this height and attitude.
    pub(crate) fn place(&self, size_m: DVec3, height_m: f64, lying: DQuat, water: &Water) -> BodyState {
        let surface_m = water.waves_longer_than(size_m.max_element()).height_m(self.position_m);
        let position_m = DVec3::new(self.position_m.x, surface_m + height_m + self.drop_m, self.position_m.y);
        // A bearing runs clockwise seen from above, and a rotation about +Y the other way.
        let heading = DQuat::from_rotation_y(-self.heading_rad);
        let state = BodyState::at(position_m).with_rotation(heading * lying);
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
