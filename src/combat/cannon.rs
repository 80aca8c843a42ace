//! The settings of a ship's cannon, and how one is aimed and fired. `projectile.rs` flies the ball.

use glam::{DQuat, DVec2, DVec3};

use super::{Ball, Fields};
use crate::{BodyId, BodyState, Result, Station};

/// The settings of every cannon and its ball, from the `[cannon]` table.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cannon {
    /// The muzzle speed, relative to the ship.
    pub speed_m_s: f64,
    /// The ball's mass.
    pub mass_kg: f64,
    /// The ball's diameter.
    pub diameter_m: f64,
    /// The ball's drag coefficient.
    pub drag: f64,
    /// The length of the barrel, from the pivot to the muzzle.
    pub barrel_m: f64,
    /// The greatest traverse (x) and elevation (y), in each direction.
    pub arc_rad: DVec2,
    /// The time for which a gunner must stand at the cannon between shots.
    pub reload_s: f64,
    /// The damage of a direct hit on a person.
    pub damage: f64,
    /// The blast's damage at the point of impact. It falls to zero at the blast's radius.
    pub blast_damage: f64,
    /// The blast's radius.
    pub blast_m: f64,
    /// The area of the hole that a ball makes in a hull.
    pub hole_m2: f64,
    /// The rate at which one sailor patches a hole.
    pub patch_m2_s: f64,
    /// The distance from which a sailor can patch a hole.
    pub patch_reach_m: f64,
}

impl Cannon {
    /// The value before any file is read. The built-in file sets every field.
    pub(super) const BLANK: Self = Self {
        speed_m_s: 0.0,
        mass_kg: 0.0,
        diameter_m: 0.0,
        drag: 0.0,
        barrel_m: 0.0,
        arc_rad: DVec2::ZERO,
        reload_s: 0.0,
        damage: 0.0,
        blast_damage: 0.0,
        blast_m: 0.0,
        hole_m2: 0.0,
        patch_m2_s: 0.0,
        patch_reach_m: 0.0,
    };

    /// Overwrites the settings that a `[cannon]` table gives, and keeps the rest.
    pub(super) fn amend(&mut self, fields: &mut Fields) -> Result<()> {
        fields.amend("speed", 1.0..=2000.0, &mut self.speed_m_s)?;
        fields.amend("mass", 0.1..=1e4, &mut self.mass_kg)?;
        fields.amend("diameter", 0.01..=1.0, &mut self.diameter_m)?;
        fields.amend("drag", 0.0..=2.0, &mut self.drag)?;
        fields.amend("barrel", 0.0..=20.0, &mut self.barrel_m)?;
        self.arc_rad.x = fields.number("traverse", 0.0..=180.0)?.map_or(self.arc_rad.x, f64::to_radians);
        self.arc_rad.y = fields.number("elevation", 0.0..=89.0)?.map_or(self.arc_rad.y, f64::to_radians);
        fields.amend("reload", 0.1..=600.0, &mut self.reload_s)?;
        fields.amend("damage", 0.0..=1e9, &mut self.damage)?;
        fields.amend("blast_damage", 0.0..=1e9, &mut self.blast_damage)?;
        fields.amend("blast_radius", 0.0..=100.0, &mut self.blast_m)?;
        fields.amend("hole", 0.0..=100.0, &mut self.hole_m2)?;
        fields.amend("patch_rate", 0.0..=100.0, &mut self.patch_m2_s)?;
        fields.amend("patch_reach", 0.0..=1e3, &mut self.patch_reach_m)
    }

    /// The orientation of the barrel on the ship's axes: the rotation that turns +X along the barrel.
    ///
    /// `setting` is the station's setting, whose x traverses and whose y elevates, each from −1 to 1.
    #[doc(alias = "aim", alias = "traverse", alias = "elevation")]
    pub fn training(&self, station: &Station, setting: DVec2) -> DQuat {
        let aim_rad = setting.clamp(DVec2::NEG_ONE, DVec2::ONE) * self.arc_rad;
        DQuat::from_rotation_y(-station.facing_rad - aim_rad.x) * DQuat::from_rotation_z(aim_rad.y)
    }

    /// Makes a ball at the muzzle. Its velocity is the muzzle speed along the barrel, plus the ship's velocity there.
    pub fn fire(&self, ship: BodyId, state: &BodyState, station: &Station, setting: DVec2) -> Ball {
        let direction = state.world_from_body * self.training(station, setting) * DVec3::X;
        let muzzle_m = state.to_world(station.tool_aboard_m()) + direction * self.barrel_m;
        let velocity_m_s = state.velocity_at(muzzle_m) + direction * self.speed_m_s;
        Ball { ship: Some(ship), ..Ball::new(muzzle_m, velocity_m_s) }
    }
}
