//! Stations: the places on a deck where a character operates something, such as a helm, a pump or a cannon.

use glam::{DQuat, DVec2, DVec3};

/// What a station controls.
///
/// Each station has a setting of two numbers, which its user's `work` input moves: x to the right, and y forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    any(feature = "import", feature = "world"),
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum StationKind {
    /// The wheel. Its x is the ship's helm and its y is the throttle.
    Helm,
    /// The sails. Their y is the fraction of the canvas that is set.
    Sails,
    /// The capstan. Its y is how far the cable is hauled in. The anchor holds below one half.
    Anchor,
    /// The pumps. Their y is how hard they are worked, and it drops to zero when they are left.
    Pump,
    /// A gun. Its x is the traverse and its y is the elevation.
    Cannon,
    /// A station that a game defines, and recognises by the station's name.
    Custom,
}

impl StationKind {
    /// Returns the minimum and the maximum setting.
    pub fn range(self) -> [DVec2; 2] {
        match self {
            Self::Sails | Self::Anchor | Self::Pump => [DVec2::ZERO, DVec2::Y],
            Self::Helm | Self::Cannon | Self::Custom => [DVec2::NEG_ONE, DVec2::ONE],
        }
    }
}

/// A place on a deck where one character at a time operates something.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "interactable", alias = "seat")]
pub struct Station {
    /// What the station controls.
    pub kind: StationKind,
    /// A name for display, by which a game also recognises its custom stations.
    pub name: String,
    /// Where its user's feet go.
    pub position_m: DVec3,
    /// Which way its user faces, clockwise from the bow.
    pub facing_rad: f64,
    /// The position of what is operated, such as a wheel's hub or a cannon's pivot. It is measured from the user's
    /// feet: ahead, up and to the right.
    pub tool_m: DVec3,
    /// How fast its setting moves.
    pub rate_per_s: f64,
}

impl Station {
    /// Creates a station that faces the bow and has no name.
    pub fn new(kind: StationKind, position_m: DVec3) -> Self {
        let rate_per_s = if matches!(kind, StationKind::Sails | StationKind::Anchor) { 0.5 } else { 1.0 };
        let tool_m = if kind == StationKind::Cannon { DVec3::new(1.2, 0.6, 0.0) } else { DVec3::new(0.55, 1.0, 0.0) };
        Self { kind, name: String::new(), position_m, facing_rad: 0.0, tool_m, rate_per_s }
    }

    /// Sets the direction that its user faces.
    #[must_use]
    pub fn facing(self, facing_rad: f64) -> Self {
        Self { facing_rad, ..self }
    }

    /// Sets the position of what is operated.
    #[must_use]
    pub fn with_tool(self, tool_m: DVec3) -> Self {
        Self { tool_m, ..self }
    }

    /// Returns the position of what is operated, along the body's axes.
    pub fn tool_aboard_m(&self) -> DVec3 {
        self.position_m + DQuat::from_rotation_y(-self.facing_rad) * self.tool_m
    }

    /// Sets its name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }
}
