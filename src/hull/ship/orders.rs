//! Orders to one fitting, by its name.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec3;

use super::{FittingKind, Ship};
use crate::error::check;
use crate::{Drive, Error, ErrorKind, Result};

/// An order to one fitting of a [`Ship`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Runs a propeller at this fraction of its revolutions, from −1 to 1.
    Throttle(f64),
    /// Turns a fin or a propeller by this angle (rad), in the sense of the helm or the dive control. It goes no farther
    /// than its greatest angle, except that a pod turns right round.
    Angle(f64),
    /// Holds a sail's sheet or brace at this angle (rad) from the centreline, up to a right angle.
    Sheet(f64),
    /// Sets this fraction of a sail's canvas. Less than 1 is a reef.
    Canvas(f64),
    /// Pumps a tank until this fraction of it is full.
    Fill(f64),
    /// Gives a cargo this mass (kg), at once.
    Mass(f64),
    /// Moves a cargo to this position (m) from the light ship's centre of mass, at once.
    MoveTo(DVec3),
    /// Hauls in or pays out a winch's line, to this length (m).
    Length(f64),
    /// Cancels a fitting's orders. It follows the [`Controls`](crate::Controls) again, the crew trims a sail again, and
    /// a winch stops.
    Release,
}

impl Order {
    fn check(self) -> Result<()> {
        match self {
            Self::Throttle(throttle) => check("throttle", throttle, -1.0..=1.0),
            Self::Angle(angle_rad) => check("a fitting's angle (rad)", angle_rad, -PI..=PI),
            Self::Sheet(angle_rad) => check("a sheet's angle (rad)", angle_rad, 0.0..=FRAC_PI_2),
            Self::Canvas(fraction) => check("a sail's canvas", fraction, 0.0..=1.0),
            Self::Fill(fraction) => check("a tank's fill", fraction, 0.0..=1.0),
            Self::Length(length_m) => check("a line's length (m)", length_m, 0.1..=1e4),
            Self::Mass(_) | Self::MoveTo(_) | Self::Release => Ok(()),
        }
    }

    fn suits(self, kind: FittingKind) -> bool {
        match self {
            Self::Throttle(_) => kind == FittingKind::Propeller,
            Self::Angle(_) => matches!(kind, FittingKind::Propeller | FittingKind::Fin),
            Self::Sheet(_) | Self::Canvas(_) => kind == FittingKind::Sail,
            Self::Fill(_) => kind == FittingKind::Tank,
            Self::Mass(_) | Self::MoveTo(_) => kind == FittingKind::Cargo,
            Self::Length(_) => kind == FittingKind::Winch,
            Self::Release => true,
        }
    }
}

impl Ship {
    /// Gives an order to the fittings with this name.
    ///
    /// The order holds until the next one, or until the [control](crate::Controls) that works that fitting is changed.
    ///
    /// ```
    /// use deepswell::import::{BuiltInShip, ShipFile};
    /// use deepswell::{Order, Ship};
    ///
    /// // The tug turns on the spot.
    /// let mut tug = Ship::new(&ShipFile::built_in(BuiltInShip::Tug).settings)?;
    /// tug.order("port", Order::Throttle(0.6))?;
    /// tug.order("starboard", Order::Throttle(-1.0))?;
    /// # Ok::<(), deepswell::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`UnknownId`](ErrorKind::UnknownId) if no fitting has the name, [`Invalid`](ErrorKind::Invalid) if it is of
    /// another kind or cargo would be off the ship, [`TooHeavy`](ErrorKind::TooHeavy) if the hull cannot float the
    /// cargo, and [`OutOfRange`](ErrorKind::OutOfRange). Nothing is then changed.
    pub fn order(&mut self, name: &str, order: Order) -> Result<()> {
        order.check()?;
        let Self { settings, state, .. } = self;
        let named = || settings.named_fittings().filter(|(_, _, own_name, _)| own_name.as_str() == name);
        let Some((first_kind, ..)) = named().next() else {
            let known: Vec<String> =
                settings.named_fittings().map(|(_, _, name, _)| format!("{:?}", name.as_str())).collect();
            let remedy =
                if known.is_empty() { "it has none".to_owned() } else { format!("give one of {}", known.join(", ")) };
            return Err(Error::new(ErrorKind::UnknownId, format!("the ship has no fitting called {name:?}; {remedy}")));
        };
        let ordered = || named().filter(|&(kind, ..)| order.suits(kind));
        if ordered().next().is_none() {
            let noun = first_kind.noun();
            return Err(Error::Invalid(format!(
                "{name:?} is a {noun}, which cannot obey {order:?}; give it another order"
            )));
        }

        let actuators = &mut state.actuators;
        if matches!(order, Order::Mass(_) | Order::MoveTo(_)) {
            let mut cargo = actuators.cargo.clone();
            for (_, index, ..) in ordered() {
                match order {
                    Order::Mass(mass_kg) => cargo[index].mass_kg = mass_kg,
                    Order::MoveTo(position_m) => cargo[index].position_m = position_m,
                    _ => {}
                }
            }
            settings.check_cargo(&cargo, Some(name))?;
            actuators.cargo = cargo;
        }
        for (kind, index, ..) in ordered() {
            match (order, kind) {
                (Order::Throttle(throttle), _) => actuators.revolutions[index].order = Some(throttle),
                (Order::Angle(angle_rad), FittingKind::Fin) => {
                    let limit_rad = settings.fins[index].greatest_angle_rad;
                    actuators.fin_angles_rad[index].order = Some(angle_rad.clamp(-limit_rad, limit_rad));
                }
                (Order::Angle(angle_rad), _) => {
                    let propeller = &settings.propellers[index];
                    let limit_rad = if propeller.drive == Drive::Pod { PI } else { propeller.greatest_angle_rad };
                    actuators.drive_angles_rad[index].order = Some(angle_rad.clamp(-limit_rad, limit_rad));
                }
                (Order::Sheet(angle_rad), _) => actuators.ordered_sheets_rad[index] = Some(angle_rad),
                (Order::Canvas(fraction), _) => actuators.canvas[index].order = Some(fraction),
                (Order::Fill(fraction), _) => actuators.fills[index].order = Some(fraction),
                (Order::Length(length_m), _) => actuators.line_lengths_m[index] = Some(length_m),
                (Order::Release, FittingKind::Propeller) => {
                    actuators.revolutions[index].order = None;
                    actuators.drive_angles_rad[index].order = None;
                }
                (Order::Release, FittingKind::Fin) => actuators.fin_angles_rad[index].order = None,
                (Order::Release, FittingKind::Sail) => {
                    actuators.canvas[index].order = None;
                    actuators.ordered_sheets_rad[index] = None;
                }
                (Order::Release, FittingKind::Tank) => actuators.fills[index].order = None,
                (Order::Release, FittingKind::Winch) => actuators.line_lengths_m[index] = None,
                (Order::Release, FittingKind::Cargo) | (Order::Mass(_) | Order::MoveTo(_), _) => {}
            }
        }
        Ok(())
    }
}
