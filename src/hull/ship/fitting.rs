//! The names of a ship's fittings, and a list of what each is doing.

use arrayvec::ArrayString;
use glam::DVec3;

use super::{Ship, ShipSettings};
use crate::{Error, ErrorKind, Result};

const MAX_NAME_BYTES: usize = 48;

/// The name of a fitting, of up to 48 bytes. Fittings that share a name take their orders together.
///
/// A fitting with no name is called by its kind and its number, such as `"propeller 1"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub struct FittingName(ArrayString<MAX_NAME_BYTES>);

impl FittingName {
    /// Creates a name.
    ///
    /// # Errors
    /// [`TooLarge`](ErrorKind::TooLarge) if it is longer than 48 bytes.
    pub fn new(name: &str) -> Result<Self> {
        let too_long = |_| {
            let start: String = name.chars().take(MAX_NAME_BYTES).collect();
            Error::new(ErrorKind::TooLarge, format!("the name {start:?} is over {MAX_NAME_BYTES} bytes; shorten it"))
        };
        ArrayString::from(name).map(Self).map_err(too_long)
    }

    /// Returns it as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Display for FittingName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// The kinds of fitting that take [orders](Ship::order).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FittingKind {
    /// A [`Propeller`](crate::Propeller), on any drive.
    Propeller,
    /// A [`Fin`](crate::Fin).
    Fin,
    /// A [`Sail`](crate::Sail).
    Sail,
    /// A ballast [`Tank`](crate::Tank).
    Tank,
    /// A load of [`Cargo`](crate::Cargo).
    Cargo,
    /// A [`Winch`](crate::Winch).
    Winch,
}

impl FittingKind {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Propeller => "propeller",
            Self::Fin => "fin",
            Self::Sail => "sail",
            Self::Tank => "tank",
            Self::Cargo => "cargo",
            Self::Winch => "winch",
        }
    }
}

/// What one fitting is doing, for instruments and animation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fitting {
    /// Its name.
    pub name: FittingName,
    /// Its kind.
    pub kind: FittingKind,
    /// Its place in the [settings'](ShipSettings) list of that kind.
    pub index: usize,
    /// Its position from the centre of mass, along the hull's axes.
    pub position_m: DVec3,
    /// A propeller's fraction of its revolutions, a sail's of its canvas, or a tank's of its water. For cargo it is the
    /// mass (kg), and for a winch the ordered length (m).
    pub amount: f64,
    /// How far a fin or a propeller is turned, in the sense of the helm or the dive control. For a sail it is the angle
    /// from the centreline, which is positive with the wind from starboard.
    pub angle_rad: f64,
}

impl Ship {
    /// Returns what each fitting is doing.
    pub fn fittings(&self) -> impl Iterator<Item = Fitting> {
        let (actuators, settings) = (&self.state.actuators, &self.settings);
        settings.named_fittings().map(move |(kind, index, name, position_m)| {
            let resting = Fitting { name, kind, index, position_m, amount: 0.0, angle_rad: 0.0 };
            match kind {
                FittingKind::Propeller => Fitting {
                    amount: actuators.revolutions[index].value,
                    angle_rad: actuators.drive_angles_rad[index].value,
                    ..resting
                },
                FittingKind::Fin => Fitting { angle_rad: actuators.fin_angles_rad[index].value, ..resting },
                FittingKind::Sail => {
                    Fitting { amount: actuators.canvas[index].value, angle_rad: actuators.sheets_rad[index], ..resting }
                }
                FittingKind::Tank => Fitting { amount: actuators.fills[index].value, ..resting },
                FittingKind::Cargo => {
                    let cargo = &actuators.cargo[index];
                    Fitting { amount: cargo.mass_kg, position_m: cargo.position_m, ..resting }
                }
                FittingKind::Winch => Fitting { amount: actuators.line_lengths_m[index].unwrap_or(0.0), ..resting },
            }
        })
    }
}

impl ShipSettings {
    /// Returns each fitting's kind, index, name and position.
    pub(super) fn named_fittings(&self) -> impl Iterator<Item = (FittingKind, usize, FittingName, DVec3)> {
        fn of_kind<T>(
            kind: FittingKind,
            fittings: &[T],
            describe: fn(&T) -> (FittingName, DVec3),
        ) -> impl Iterator<Item = (FittingKind, usize, FittingName, DVec3)> {
            fittings.iter().map(describe).enumerate().map(move |(index, (mut name, position_m))| {
                if name.0.is_empty() {
                    use std::fmt::Write;
                    write!(name.0, "{} {}", kind.noun(), index + 1).expect("a kind and a number fit in a name");
                }
                (kind, index, name, position_m)
            })
        }
        of_kind(FittingKind::Propeller, &self.propellers, |propeller| (propeller.name, propeller.position_m))
            .chain(of_kind(FittingKind::Fin, &self.fins, |fin| (fin.name, fin.position_m)))
            .chain(of_kind(FittingKind::Sail, &self.sails, |sail| (sail.name, sail.position_m)))
            .chain(of_kind(FittingKind::Tank, &self.tanks, |tank| (tank.name, tank.position_m)))
            .chain(of_kind(FittingKind::Cargo, &self.cargo, |cargo| (cargo.name, cargo.position_m)))
            .chain(of_kind(FittingKind::Winch, &self.winches, |winch| (winch.name, winch.position_m)))
    }
}
