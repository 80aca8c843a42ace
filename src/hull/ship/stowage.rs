//! Checks that a ship's fittings and cargo are where they can work, and finds the mass of the laden ship.

use glam::{DMat3, DVec3};

use super::{FittingKind, Ship, ShipSettings};
use crate::hull::forces::payload::Weight;
use crate::{Cargo, Error, ErrorKind, MassProperties, Result};

/// A fitting is off the ship if it is farther than this fraction of the hull's length outside its bounding box.
const MARGIN_OVER_LENGTH: f64 = 0.25;
/// A sail or a deck cargo may be this many lengths above the hull.
const MAX_HEIGHT_OVER_LENGTH: f64 = 2.0;

impl ShipSettings {
    /// Returns a line for each fitting that cannot work where it is, with its name and a remedy.
    pub fn warnings(&self) -> Vec<String> {
        let upright = self.hull.hydrostatics();
        let depth_m = |point_m: DVec3| -upright.height_m - (upright.world_from_hull() * point_m).y;
        let mut warnings = Vec::new();
        for (kind, index, name, position_m) in self.named_fittings() {
            let lowest_depth_m = match kind {
                FittingKind::Propeller => Some(depth_m(self.propellers[index].intake_m())),
                // A submarine's planes may well be dry on the surface.
                FittingKind::Fin if !self.fins[index].is_plane => {
                    Some(depth_m(position_m) + 0.5 * self.fins[index].span_m)
                }
                _ => None,
            };
            let what = format!("the {} {:?}", kind.noun(), name.as_str());
            if !self.is_aboard(position_m) {
                warnings
                    .push(format!("{what} is outside the hull; check its position, and the axes and units of that"));
            } else if let Some(depth_m) = lowest_depth_m.filter(|&depth_m| depth_m < 0.0) {
                warnings.push(format!("{what} is out of the water, by {:.2} m; lower it", -depth_m));
            } else if kind == FittingKind::Sail && depth_m(position_m) > 0.0 {
                warnings.push(format!("{what} is under water; raise it"));
            }
        }
        warnings
    }

    fn is_aboard(&self, position_m: DVec3) -> bool {
        let [min_m, max_m] = self.hull.loading.shape.bounds_m(DMat3::IDENTITY);
        let length_m = (max_m - min_m).max_element();
        let margin_m = DVec3::splat(MARGIN_OVER_LENGTH * length_m);
        let top_m = max_m + margin_m.with_y(MAX_HEIGHT_OVER_LENGTH * length_m);
        position_m.cmpge(min_m - margin_m).all() && position_m.cmple(top_m).all()
    }

    /// Passes if every tank's middle is inside the hull.
    pub(super) fn check_tanks(&self) -> Result<()> {
        let mut tanks = self.named_fittings().filter(|&(kind, ..)| kind == FittingKind::Tank);
        match tanks.find(|&(.., position_m)| !self.hull.shared.enclosure.contains(position_m)) {
            Some((_, _, name, _)) => {
                Err(Error::Invalid(format!("the tank {:?} lies outside the hull; move it", name.as_str())))
            }
            None => Ok(()),
        }
    }

    /// Passes if this cargo, in place of its own, is all aboard and can be floated. `changed` names what was ordered.
    pub(super) fn check_cargo(&self, cargo: &[Cargo], changed: Option<&str>) -> Result<()> {
        cargo.iter().try_for_each(Cargo::check)?;
        let names = self.named_fittings().filter(|&(kind, ..)| kind == FittingKind::Cargo).map(|(_, _, name, _)| name);
        let named: Vec<_> = names.zip(cargo).collect();
        if let Some((name, _)) = named.iter().find(|(_, load)| !self.is_aboard(load.position_m)) {
            return Err(Error::Invalid(format!("the cargo {:?} lies outside the hull; move it", name.as_str())));
        }

        let Some((heaviest, _)) =
            named.iter().max_by(|(_, first), (_, second)| first.mass_kg.total_cmp(&second.mass_kg))
        else {
            return Ok(());
        };
        let cargo_kg: f64 = cargo.iter().map(|load| load.mass_kg).sum();
        let max_kg = self.hull.sunk_displacement_kg() - self.hull.mass().mass_kg;
        if cargo_kg <= max_kg {
            return Ok(());
        }
        let name = changed.unwrap_or(heaviest.as_str());
        let message = format!(
            "with {name:?} the cargo is {cargo_kg:.0} kg, and this hull can float only {max_kg:.0} kg of it; lighten it"
        );
        Err(Error::new(ErrorKind::TooHeavy, message))
    }
}

impl Ship {
    /// Returns the mass and the inertia of the ship with its cargo and ballast, and where its centre of mass then is.
    ///
    /// That position is along the hull's axes, from the light ship's centre of mass. A host's rigid body keeps the
    /// [light ship's mass](crate::Hull::mass) and centre.
    #[doc(alias = "deadweight")]
    pub fn laden_mass(&self) -> (MassProperties, DVec3) {
        let light = Weight { centre_m: DVec3::ZERO, mass: self.hull().mass() };
        let weights = || self.state.actuators.weights(&self.settings, self.hull().density_kg_m3()).chain([light]);
        let mass_kg: f64 = weights().map(|weight| weight.mass.mass_kg).sum();
        let centre_m = weights().map(|weight| weight.centre_m * weight.mass.mass_kg).sum::<DVec3>() / mass_kg;
        // This is the parallel axis theorem.
        let inertia_about_centre = |weight: Weight| {
            let arm_m = weight.centre_m - centre_m;
            let outer_m2 = DMat3::from_cols(arm_m * arm_m.x, arm_m * arm_m.y, arm_m * arm_m.z);
            weight.mass.inertia_kg_m2 + (DMat3::IDENTITY * arm_m.length_squared() - outer_m2) * weight.mass.mass_kg
        };
        (MassProperties::new(mass_kg, weights().map(inertia_about_centre).sum()), centre_m)
    }
}
