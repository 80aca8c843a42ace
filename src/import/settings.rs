//! How to read a model as a hull, and how it is loaded.

use glam::{DMat3, DVec3};

use crate::error::{check, check_position, require};
use crate::{Result, SeaSettings};

/// A direction along one of a file's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
pub enum Axis {
    /// Along +X.
    #[serde(rename = "+x", alias = "+X", alias = "x", alias = "X")]
    PlusX,
    /// Along −X.
    #[serde(rename = "-x", alias = "-X")]
    MinusX,
    /// Along +Y.
    #[serde(rename = "+y", alias = "+Y", alias = "y", alias = "Y")]
    PlusY,
    /// Along −Y.
    #[serde(rename = "-y", alias = "-Y")]
    MinusY,
    /// Along +Z.
    #[serde(rename = "+z", alias = "+Z", alias = "z", alias = "Z")]
    PlusZ,
    /// Along −Z.
    #[serde(rename = "-z", alias = "-Z")]
    MinusZ,
}

impl Axis {
    pub(super) fn vector(self) -> DVec3 {
        [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z][self as usize]
    }

    /// `index` is 0, 1 or 2 for X, Y or Z.
    pub(super) fn along(index: usize, is_positive: bool) -> Self {
        let [positive, negative] =
            [[Self::PlusX, Self::MinusX], [Self::PlusY, Self::MinusY], [Self::PlusZ, Self::MinusZ]][index];
        if is_positive { positive } else { negative }
    }

    pub(super) fn index(self) -> usize {
        self.vector().abs().max_position()
    }

    pub(super) fn is_positive(self) -> bool {
        self.vector().element_sum() > 0.0
    }
}

/// As a ship file and the command's flags spell it, such as `+x`.
impl std::fmt::Display for Axis {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(["+x", "-x", "+y", "-y", "+z", "-z"][*self as usize])
    }
}

/// How deep a hull floats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Loading {
    /// With 40% of its volume under water.
    #[default]
    Usual,
    /// As deep as this mass (kg) sinks it.
    Mass(f64),
    /// With the surface at this coordinate (m) along the up axis's letter, after scaling.
    Waterline(f64),
}

/// How a model becomes a hull.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HullSettings {
    /// Which way is up in the file. The default is +Y.
    pub up: Axis,
    /// Which way the bow points in the file. The default is +X.
    pub bow: Axis,
    /// Metres to one of the file's units. A negative scale mirrors all three axes; `up` and `bow` are as they are then.
    pub scale: f64,
    /// Its mass or its waterline.
    pub loading: Loading,
    /// In the file's own axes, after scaling. With `None` it is put where the hull floats level and stable.
    pub centre_of_mass_m: Option<DVec3>,
    /// The radii of gyration in roll, pitch and yaw. With `None` they are those of an ordinary ship.
    pub gyration_m: Option<[f64; 3]>,
    /// The most triangles that the closed hull may have, from 100 to 2,000. The default is 600.
    pub panels: u32,
    /// Of the water.
    pub density_kg_m3: f64,
    /// From 0.1 to 100.
    pub gravity_m_s2: f64,
}

impl Default for HullSettings {
    fn default() -> Self {
        Self::new(Loading::default())
    }
}

impl HullSettings {
    /// For a model in metres with +Y up and its bow toward +X, in salt water.
    pub fn new(loading: Loading) -> Self {
        let SeaSettings { density_kg_m3, gravity_m_s2, .. } = SeaSettings::calm();
        let (up, bow) = (Axis::PlusY, Axis::PlusX);
        Self {
            up,
            bow,
            scale: 1.0,
            loading,
            centre_of_mass_m: None,
            gyration_m: None,
            panels: 600,
            density_kg_m3,
            gravity_m_s2,
        }
    }

    /// The same settings for a model with other axes.
    #[must_use]
    pub fn with_axes(self, up: Axis, bow: Axis) -> Self {
        Self { up, bow, ..self }
    }

    pub(super) fn hull_from_file(&self) -> DMat3 {
        let (bow, up) = (self.bow.vector(), self.up.vector());
        DMat3::from_cols(bow, up, bow.cross(up)).transpose()
    }

    pub(super) fn check(&self) -> Result<()> {
        require(
            self.up.vector().dot(self.bow.vector()) == 0.0,
            "up and bow lie along the same axis; give another bow",
        )?;
        check("the size of the scale", self.scale.abs(), 1e-6..=1e6)?;
        match self.loading {
            Loading::Usual => {}
            Loading::Mass(mass_kg) => check("mass (kg)", mass_kg, 1e-3..=1e12)?,
            Loading::Waterline(level_m) => check_position("the waterline (m)", &[level_m])?,
        }
        check_position("the centre of mass (m)", &self.centre_of_mass_m.unwrap_or_default().to_array())?;
        self.gyration_m
            .iter()
            .flatten()
            .try_for_each(|&radius_m| check("a radius of gyration (m)", radius_m, 1e-4..=1e4))?;
        check("the number of panels", self.panels.into(), 100.0..=2000.0)?;
        SeaSettings { density_kg_m3: self.density_kg_m3, gravity_m_s2: self.gravity_m_s2, ..SeaSettings::calm() }
            .check()
    }
}
