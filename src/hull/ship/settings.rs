//! The description of a ship, and the orders that it takes.

use std::sync::Arc;

use glam::DVec3;

use super::{Anchor, Compartment, Deck, Fin, Handling, Propeller, Sail};
use crate::error::check;
use crate::{Floater, Hull, Probe, Result};

/// A hull and its fittings. Positions are from the centre of mass, along the hull's axes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShipSettings {
    /// Many ships can share one.
    pub hull: Arc<Hull>,
    /// Roll damping beyond that of the waves it makes, as a share of critical: from 0 to 2, and 0.05 by default.
    pub roll_damping: f64,
    /// Up to 64.
    pub propellers: Vec<Propeller>,
    /// Up to 64 rudders and keels.
    pub fins: Vec<Fin>,
    /// Up to 64.
    pub sails: Vec<Sail>,
    /// Its anchor, if it has one.
    pub anchor: Option<Anchor>,
    /// Up to 64. With none, the whole hull is one.
    pub compartments: Vec<Compartment>,
    /// How it departs from physics.
    pub handling: Handling,
    /// For [`floater`](Self::floater). With none, the [hull's own](Hull::probes) are used.
    pub probes: Vec<Probe>,
    /// The corners of up to 256 convex pieces that it collides as. With none, they are cut from the hull.
    pub collision_m: Vec<Vec<DVec3>>,
    /// What its crew walks on and works at, and its cargo rests on. By default it is the model that the hull was
    /// prepared from. A stored hull with no model has only its panels, which close an open boat at the rail.
    pub deck: Deck,
}

impl ShipSettings {
    /// A bare hull.
    pub fn new(hull: impl Into<Arc<Hull>>) -> Self {
        let hull: Arc<Hull> = hull.into();
        Self {
            deck: Deck::of(hull.model_m.clone().unwrap_or_else(|| hull.panels().collect())).inside(&hull),
            hull,
            roll_damping: 0.05,
            propellers: Vec::new(),
            fins: Vec::new(),
            sails: Vec::new(),
            anchor: None,
            compartments: Vec::new(),
            handling: Handling::default(),
            probes: Vec::new(),
            collision_m: Vec::new(),
        }
    }

    /// The same mass on probes, with no fittings: the cheap model, for a wreck or a distant ship.
    ///
    /// # Errors
    /// If a probe is out of range.
    pub fn floater(&self) -> Result<Floater> {
        let probes = if self.probes.is_empty() { self.hull.probes() } else { self.probes.clone() };
        let wet_share = self.hull.hydrostatics().volume_m3 / self.hull.afloat.shape.solid().0;
        Ok(Floater::new(self.hull.mass(), probes)?.with_drag(self.hull.skin.drag_areas(wet_share)))
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("roll damping", self.roll_damping, 0.0..=2.0)?;
        for count in [self.propellers.len(), self.fins.len(), self.sails.len(), self.compartments.len()] {
            check("the number of fittings of one kind", count as f64, 0.0..=64.0)?;
        }
        check("the number of collision pieces", self.collision_m.len() as f64, 0.0..=256.0)?;
        self.collision_m.iter().flatten().try_for_each(|&corner_m| check_aboard(corner_m))?;
        self.propellers.iter().try_for_each(Propeller::check)?;
        self.fins.iter().try_for_each(Fin::check)?;
        self.sails.iter().try_for_each(Sail::check)?;
        self.anchor.iter().try_for_each(Anchor::check)?;
        self.compartments.iter().try_for_each(Compartment::check)?;
        self.probes.iter().try_for_each(Probe::check)?;
        self.handling.check()
    }
}

pub(super) fn check_aboard(position_m: DVec3) -> Result<()> {
    check("a part's distance from the centre of mass (m)", position_m.length(), 0.0..=1e4)
}

/// A ship's orders.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// The propellers' revolutions, from −1 (full astern) to 1 (full ahead).
    pub throttle: f64,
    /// From −1 (hard to port) to 1 (hard to starboard).
    pub helm: f64,
    /// The share of its canvas that is set, from 0 to 1. The crew trims it.
    pub sail: f64,
    /// Whether the anchor is down.
    pub anchor: bool,
    /// How hard the pumps are worked, from 0 to 1.
    pub pump: f64,
}

impl Controls {
    /// The same orders with another throttle.
    #[must_use]
    pub fn with_throttle(self, throttle: f64) -> Self {
        Self { throttle, ..self }
    }

    /// The same orders with another helm.
    #[must_use]
    pub fn with_helm(self, helm: f64) -> Self {
        Self { helm, ..self }
    }

    /// The same orders with another share of the canvas set.
    #[must_use]
    pub fn with_sail(self, sail: f64) -> Self {
        Self { sail, ..self }
    }

    /// The same orders with the anchor down or up.
    #[must_use]
    pub fn with_anchor(self, anchor: bool) -> Self {
        Self { anchor, ..self }
    }

    /// The same orders with the pumps worked this hard.
    #[must_use]
    pub fn with_pump(self, pump: f64) -> Self {
        Self { pump, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check("throttle", self.throttle, -1.0..=1.0)?;
        check("helm", self.helm, -1.0..=1.0)?;
        check("sail", self.sail, 0.0..=1.0)?;
        check("pump", self.pump, 0.0..=1.0)
    }
}
