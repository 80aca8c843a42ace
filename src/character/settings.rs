//! The size of a character's capsule, and the speeds and limits of its movement.

use std::f64::consts::FRAC_PI_2;

use crate::Result;
use crate::error::{check, require};

/// The share of a swimmer's height that is under water. It leaves the head and shoulders out.
const SUBMERGED_SHARE: f64 = 0.76;

/// A character slides on a base that is tilted past its footing angle, and falls off one that tilts this much further.
const SLIDING_RANGE_DEG: f64 = 25.0;

/// The capsule and the movement settings of a character. The defaults suit a person.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct CharacterSettings {
    /// The capsule's radius, from 5 cm to 5 m. The default is 0.3 m.
    pub radius_m: f64,
    /// The height from the feet to the top of the head, which must be at least the step height plus two radii. The
    /// default is 1.75 m.
    pub height_m: f64,
    /// The mass that the character's base has to carry. The default is 80 kg.
    pub mass_kg: f64,
    /// The walking speed. The default is 2.2 m/s, and every speed can be up to 50 m/s.
    pub walk_m_s: f64,
    /// The running speed. The default is 4.8 m/s.
    pub run_m_s: f64,
    /// The swimming speed, relative to the water. The default is 1.6 m/s.
    pub swim_m_s: f64,
    /// The speed on a ladder. The default is 1.8 m/s.
    pub climb_m_s: f64,
    /// The acceleration on a floor. The default is 20 m/s².
    pub acceleration_m_s2: f64,
    /// The deceleration on a floor when there is no input. The default is 25 m/s².
    pub braking_m_s2: f64,
    /// The share of the acceleration that is available in the air. The default is 0.3.
    pub air_control: f64,
    /// The height of a jump with the key held. The default is 1 m.
    pub jump_height_m: f64,
    /// The share of the jump height that is reached if the key is released at once. The default is 0.35.
    #[doc(alias = "variable jump height")]
    pub short_jump: f64,
    /// The factor on gravity in the air. The default is 1.5, because a realistic jump feels slow in a game.
    pub gravity_scale: f64,
    /// The fastest rate of turn. The default is 540°/s.
    #[doc(alias = "RotationRate")]
    pub turn_rad_s: f64,
    /// The highest ledge that the character steps up, and the deepest that it steps down. The default is 0.35 m.
    #[doc(alias = "MaxStepHeight", alias = "step up")]
    pub step_height_m: f64,
    /// The slope of the steepest walkable floor, measured in the base's frame. The default is 50°.
    #[doc(alias = "WalkableFloorAngle", alias = "slope limit")]
    pub steepest_rad: f64,
    /// The tilt of the base beyond which the character slides. The default is 45°. The character falls off when the
    /// base tilts 25° further, or reaches 90°.
    pub footing_rad: f64,
    /// The distance from which the character can take hold of a station or a ladder. The default is 1.3 m.
    pub reach_m: f64,
    /// The speed at which the character is pushed out of another that it overlaps completely. The default is 2.5 m/s.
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
    /// The depth of a swimmer's feet below the surface.
    pub fn draught_m(&self) -> f64 {
        SUBMERGED_SHARE * self.height_m
    }

    /// The tilt beyond which a character falls off its base.
    pub(super) fn capsize_rad(&self) -> f64 {
        (self.footing_rad + SLIDING_RANGE_DEG.to_radians()).min(FRAC_PI_2)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("a character's radius (m)", self.radius_m, 0.05..=5.0)?;
        check("a character's height (m)", self.height_m, 0.1..=20.0)?;
        check("a character's step height (m)", self.step_height_m, 0.01..=5.0)?;
        let capsule_fits = self.height_m >= self.step_height_m + 2.0 * self.radius_m;
        require(capsule_fits, "a character's height must be at least its step height and two radii")?;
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
