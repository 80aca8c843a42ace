//! A character's build and abilities.

use crate::Result;
use crate::error::{check, require};

/// A character's capsule, and how it moves. The defaults suit a person.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterSettings {
    /// From 5 cm to 5 m, and 0.3 m by default.
    pub radius_m: f64,
    /// From the feet to the crown: 1.75 m. It is at least the step height and two radii.
    pub height_m: f64,
    /// What its base feels: 80 kg.
    pub mass_kg: f64,
    /// 2.2 m/s. Each speed is up to 50.
    pub walk_m_s: f64,
    /// 4.8 m/s.
    pub run_m_s: f64,
    /// Through the water: 1.6 m/s.
    pub swim_m_s: f64,
    /// On a ladder: 1.8 m/s.
    pub climb_m_s: f64,
    /// 20 m/s².
    pub acceleration_m_s2: f64,
    /// With no input: 25 m/s².
    pub braking_m_s2: f64,
    /// The share of its acceleration that it has in the air: 0.3.
    pub air_control: f64,
    /// With the key held: 1 m.
    pub jump_height_m: f64,
    /// The share of that height if the key is let go at once: 0.35.
    pub short_jump: f64,
    /// Multiplies gravity in the air, since true jumps feel slow: 1.5.
    pub gravity_scale: f64,
    /// 540°/s.
    pub turn_rad_s: f64,
    /// The highest ledge that it walks onto, and the deepest that it follows down: 0.35 m.
    pub step_height_m: f64,
    /// The steepest floor, in its base's frame: 50°.
    pub steepest_rad: f64,
    /// The tilt of its base beyond which it slides: 45°. It falls off 25° later, or at 90°.
    pub footing_rad: f64,
    /// How far away it takes hold of a station or a ladder: 1.3 m.
    pub reach_m: f64,
    /// How fast it is pushed out of another character that it overlaps wholly: 2.5 m/s.
    pub shove_m_s: f64,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self {
            radius_m: 0.3,
            height_m: 1.75,
            mass_kg: 80.0,
            walk_m_s: 2.2,
            run_m_s: 4.8,
            swim_m_s: 1.6,
            climb_m_s: 1.8,
            acceleration_m_s2: 20.0,
            braking_m_s2: 25.0,
            air_control: 0.3,
            jump_height_m: 1.0,
            short_jump: 0.35,
            gravity_scale: 1.5,
            turn_rad_s: 540_f64.to_radians(),
            step_height_m: 0.35,
            steepest_rad: 50_f64.to_radians(),
            footing_rad: 45_f64.to_radians(),
            reach_m: 1.3,
            shove_m_s: 2.5,
        }
    }
}

impl CharacterSettings {
    /// How deep a swimmer's feet hang.
    pub fn draught_m(&self) -> f64 {
        0.76 * self.height_m
    }

    /// The tilt at which nothing of a base can be stood or slid on.
    pub(super) fn capsize_rad(&self) -> f64 {
        (self.footing_rad + 25_f64.to_radians()).min(std::f64::consts::FRAC_PI_2)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("a character's radius (m)", self.radius_m, 0.05..=5.0)?;
        check("a character's height (m)", self.height_m, 0.1..=20.0)?;
        check("a character's step height (m)", self.step_height_m, 0.01..=5.0)?;
        let fits = self.height_m >= self.step_height_m + 2.0 * self.radius_m;
        require(fits, "a character's height must be at least its step height and two radii")?;
        check("a character's mass (kg)", self.mass_kg, 0.0..=1e5)?;
        for speed_m_s in [self.walk_m_s, self.run_m_s, self.swim_m_s, self.climb_m_s, self.shove_m_s] {
            check("a character's speed (m/s)", speed_m_s, 0.0..=50.0)?;
        }
        check("a character's acceleration (m/s²)", self.acceleration_m_s2, 0.1..=1e4)?;
        check("a character's braking (m/s²)", self.braking_m_s2, 0.1..=1e4)?;
        check("a character's air control", self.air_control, 0.0..=1.0)?;
        check("a character's jump height (m)", self.jump_height_m, 0.0..=50.0)?;
        check("a character's short jump", self.short_jump, 0.05..=1.0)?;
        check("a character's gravity scale", self.gravity_scale, 0.01..=20.0)?;
        check("a character's rate of turn (degrees/s)", self.turn_rad_s.to_degrees(), 0.0..=1e5)?;
        check("a character's steepest floor (degrees)", self.steepest_rad.to_degrees(), 1.0..=75.0)?;
        check("a character's footing (degrees)", self.footing_rad.to_degrees(), 0.0..=85.0)?;
        check("a character's reach (m)", self.reach_m, 0.0..=20.0)
    }
}
