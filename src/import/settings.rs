//! The settings that turn a model into a hull: the file's axes and scale, the loading condition, and the water.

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
    /// The unit vector in this direction.
    pub(super) fn vector(self) -> DVec3 {
        match self {
            Self::PlusX => DVec3::X,
            Self::MinusX => DVec3::NEG_X,
            Self::PlusY => DVec3::Y,
            Self::MinusY => DVec3::NEG_Y,
            Self::PlusZ => DVec3::Z,
            Self::MinusZ => DVec3::NEG_Z,
        }
    }

    /// A direction along the axis whose `index` is 0, 1 or 2 for X, Y or Z.
    pub(super) fn along(index: usize, is_positive: bool) -> Self {
        let [positive, negative] =
            [[Self::PlusX, Self::MinusX], [Self::PlusY, Self::MinusY], [Self::PlusZ, Self::MinusZ]][index];
        if is_positive { positive } else { negative }
    }

    /// The index of the axis, which is 0, 1 or 2 for X, Y or Z.
    pub(super) fn index(self) -> usize {
        self.vector().abs().max_position()
    }

    pub(super) fn is_positive(self) -> bool {
        self.vector().element_sum() > 0.0
    }
}

/// Writes the axis as a ship file and the command's flags spell it, such as `+x`.
impl std::fmt::Display for Axis {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::PlusX => "+x",
            Self::MinusX => "-x",
            Self::PlusY => "+y",
            Self::MinusY => "-y",
            Self::PlusZ => "+z",
            Self::MinusZ => "-z",
        })
    }
}

/// The loading condition, which says how deep a hull floats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "displacement", alias = "draught", alias = "draft")]
pub enum Loading {
    /// The hull floats with 40% of its volume under water.
    #[default]
    Usual,
    /// The hull has this mass (kg), and sinks until it displaces as much.
    Mass(f64),
    /// The surface is at this coordinate (m) in the file, after scaling. The coordinate is a plain z whether up is +Z
    /// or −Z, and likewise for the other axes.
    Waterline(f64),
    /// The hull weighs just what it displaces when it is wholly under, as a dived submarine does.
    #[doc(alias = "submarine")]
    Neutral,
}

/// The import settings for a hull, which [`Model::prepare`](super::Model::prepare) takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HullSettings {
    /// Which way is up in the file. The default is +Y.
    pub up: Axis,
    /// Which way the bow points in the file. The default is +X.
    pub bow: Axis,
    /// The number of metres in one of the file's units. A negative scale mirrors all three axes, and `up` and `bow`
    /// then describe the mirrored model.
    pub scale: f64,
    /// The hull's mass or its waterline.
    pub loading: Loading,
    /// The centre of mass, in the file's own axes after scaling. With `None` it is put where the hull floats level and
    /// stable.
    #[doc(alias = "centre of gravity")]
    pub centre_of_mass_m: Option<DVec3>,
    /// The radii of gyration in roll, pitch and yaw. With `None` they are those of an ordinary ship.
    pub gyration_m: Option<[f64; 3]>,
    /// The most triangles that the closed hull may have, from 100 to 2,000. The default is 600.
    pub panels: u32,
    /// The water's density.
    pub density_kg_m3: f64,
    /// The acceleration of gravity, from 0.1 to 100.
    pub gravity_m_s2: f64,
}

impl Default for HullSettings {
    fn default() -> Self {
        Self::new(Loading::default())
    }
}

impl HullSettings {
    /// Settings for a model in metres with +Y up and its bow toward +X, in salt water.
    pub fn new(loading: Loading) -> Self {
        let SeaSettings { density_kg_m3, gravity_m_s2, .. } = SeaSettings::calm();
        Self {
            up: Axis::PlusY,
            bow: Axis::PlusX,
            scale: 1.0,
            loading,
            centre_of_mass_m: None,
            gyration_m: None,
            panels: 600,
            density_kg_m3,
            gravity_m_s2,
        }
    }

    /// Sets which way is up in the file, and which way the bow points.
    #[must_use]
    pub fn with_axes(self, up: Axis, bow: Axis) -> Self {
        Self { up, bow, ..self }
    }

    /// The rotation from the hull's axes, which are forward, up and starboard, to the file's.
    pub(super) fn file_from_hull(&self) -> DMat3 {
        let bow = self.bow.vector();
        let up = self.up.vector();
        DMat3::from_cols(bow, up, bow.cross(up))
    }

    /// The rotation from the file's axes to the hull's. It leaves out the scale.
    pub(super) fn hull_from_file(&self) -> DMat3 {
        self.file_from_hull().transpose()
    }

    pub(super) fn check(&self) -> Result<()> {
        require(self.up.index() != self.bow.index(), "up and bow lie along the same axis; give another bow")?;
        check("the size of the scale", self.scale.abs(), 1e-6..=1e6)?;
        match self.loading {
            Loading::Usual | Loading::Neutral => {}
            Loading::Mass(mass_kg) => check("mass (kg)", mass_kg, 1e-3..=1e12)?,
            Loading::Waterline(level_m) => check_position("the waterline (m)", &[level_m])?,
        }
        if let Some(centre_m) = self.centre_of_mass_m {
            check_position("the centre of mass (m)", &centre_m.to_array())?;
        }
        for &radius_m in self.gyration_m.iter().flatten() {
            check("a radius of gyration (m)", radius_m, 1e-4..=1e4)?;
        }
        check("the number of panels", self.panels.into(), 100.0..=2000.0)?;

        // The density and gravity have the same ranges as a sea's.
        let Self { density_kg_m3, gravity_m_s2, .. } = *self;
        SeaSettings { density_kg_m3, gravity_m_s2, ..SeaSettings::calm() }.check()
    }
}
