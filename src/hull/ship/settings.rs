//! The description of a ship, as plain data.

use std::sync::Arc;

use glam::DVec3;

use crate::error::check;
use crate::hull::body::check_position_aboard;
use crate::hull::forces::friction::equivalent_drag_areas;
use crate::{
    Anchor, Cargo, Compartment, Deck, Fin, Floater, Handling, Hull, Probe, Propeller, Result, Sail, Tank, Winch,
};

const MAX_FITTINGS_OF_ONE_KIND: f64 = 64.0;
const MAX_COLLISION_PIECES: f64 = 256.0;
const DEFAULT_ROLL_DAMPING_RATIO: f64 = 0.05;

/// The description of a ship: its hull and its fittings.
///
/// Positions are from the centre of mass, along the hull's axes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShipSettings {
    /// The hull, which many ships can share.
    pub hull: Arc<Hull>,
    /// The damping ratio of roll, beyond that of the waves that it makes. It is from 0 to 2, and 0.05 by default.
    pub roll_damping: f64,
    /// Up to 64 propellers, waterjets and thrusters.
    pub propellers: Vec<Propeller>,
    /// Up to 64 rudders, keels and hydroplanes.
    pub fins: Vec<Fin>,
    /// Up to 64 sails.
    pub sails: Vec<Sail>,
    /// Up to 64 ballast tanks.
    pub tanks: Vec<Tank>,
    /// Up to 64 loads of cargo, as they are when it is launched. The hull's own mass leaves them out.
    pub cargo: Vec<Cargo>,
    /// Up to 64 winches.
    pub winches: Vec<Winch>,
    /// Its anchor, if it has one.
    pub anchor: Option<Anchor>,
    /// Up to 64 compartments. With none, the whole hull is one.
    pub compartments: Vec<Compartment>,
    /// How it departs from physics.
    pub handling: Handling,
    /// The probes of its [`floater`](Self::floater). With none, the [hull's own](Hull::probes) are used.
    pub probes: Vec<Probe>,
    /// The corners of up to 256 convex pieces that it collides as. With none, they are cut from the hull.
    pub collision_m: Vec<Vec<DVec3>>,
    /// What its crew walks on and works at, and its cargo rests on. By default it is the model that the hull was
    /// prepared from. A stored hull with no model has only its panels, which close an open boat at the rail.
    pub deck: Deck,
}

impl ShipSettings {
    /// Describes a bare hull, with no fittings.
    pub fn new(hull: impl Into<Arc<Hull>>) -> Self {
        let hull: Arc<Hull> = hull.into();
        let deck_m = hull.model_m.clone().unwrap_or_else(|| hull.panels().collect());
        Self {
            deck: Deck::of(deck_m).inside(&hull),
            hull,
            roll_damping: DEFAULT_ROLL_DAMPING_RATIO,
            propellers: Vec::new(),
            fins: Vec::new(),
            sails: Vec::new(),
            tanks: Vec::new(),
            cargo: Vec::new(),
            winches: Vec::new(),
            anchor: None,
            compartments: Vec::new(),
            handling: Handling::default(),
            probes: Vec::new(),
            collision_m: Vec::new(),
        }
    }

    /// Returns a [`Floater`] with the hull's mass and no fittings. It is the cheap model, for a wreck or a distant ship.
    ///
    /// # Errors
    /// If a probe is out of range.
    pub fn floater(&self) -> Result<Floater> {
        let hull = &self.hull;
        let probes = if self.probes.is_empty() { hull.probes() } else { self.probes.clone() };
        let wet_fraction = hull.hydrostatics().volume_m3 / hull.loading.shape.volume_m3();
        Ok(Floater::new(hull.mass(), probes)?.with_drag(equivalent_drag_areas(hull.mesh(), hull.lines(), wet_fraction)))
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("roll damping", self.roll_damping, 0.0..=2.0)?;
        let driving = [self.propellers.len(), self.fins.len(), self.sails.len(), self.winches.len()];
        for count in driving.into_iter().chain([self.tanks.len(), self.cargo.len(), self.compartments.len()]) {
            check("the number of fittings of one kind", count as f64, 0.0..=MAX_FITTINGS_OF_ONE_KIND)?;
        }
        check("the number of collision pieces", self.collision_m.len() as f64, 0.0..=MAX_COLLISION_PIECES)?;
        self.collision_m.iter().flatten().copied().try_for_each(check_position_aboard)?;
        self.propellers.iter().try_for_each(Propeller::check)?;
        self.fins.iter().try_for_each(Fin::check)?;
        self.sails.iter().try_for_each(Sail::check)?;
        self.tanks.iter().try_for_each(Tank::check)?;
        self.check_tanks()?;
        self.check_cargo(&self.cargo, None)?;
        self.winches.iter().try_for_each(Winch::check)?;
        self.anchor.iter().try_for_each(Anchor::check)?;
        self.compartments.iter().try_for_each(Compartment::check)?;
        self.probes.iter().try_for_each(Probe::check)?;
        self.handling.check()
    }
}
