//! A ship: a hull afloat, with the fittings that drive, steer and hold it, and the water that can sink it.
//!
//! A [`Ship`] keeps three things apart. Its settings say what it is, and their large parts are shared with its sister
//! ships. Its [`ShipState`] is plain data, and is all that one tick passes on to the next. Its report says what the
//! last tick found, and is overwritten by the next. [`tick`] lists the forces.

mod actuators;
mod autopilot;
mod compartment;
mod controls;
mod fitting;
mod flooding;
mod orders;
mod report;
mod settings;
#[cfg(feature = "world")]
mod state_access;
mod stowage;
mod tick;
mod wake;
mod winch;

use glam::{DVec2, DVec3};

use actuators::Actuators;
pub use autopilot::Autopilot;
use autopilot::AutopilotState;
pub use compartment::Compartment;
pub(super) use compartment::CompartmentGrid;
use compartment::CompartmentModel;
pub use controls::Controls;
pub use fitting::{Fitting, FittingKind, FittingName};
use flooding::FloodState;
#[cfg(feature = "net")]
pub(crate) use flooding::FloodSurface;
pub use flooding::{Flood, Hole, HoleId};
pub use orders::Order;
use report::TickReport;
pub use report::{Force, ForceKind};
pub use settings::ShipSettings;
#[cfg(feature = "world")]
pub(crate) use state_access::ShipLayout;
pub use winch::Winch;

use super::disturbance::DisturbanceObserver;
use super::forces::radiation::RadiationFilter;
use super::forces::{WettedSurface, WettingHistory};
use super::{BodyState, Handling, Hull, TimeStep, Wrench};
use crate::{Result, Water};

/// A simulated ship: a hull with its fittings, its controls and its flood water.
///
/// Call [`wrench`](Self::wrench) once a tick and apply the result, in any physics engine. The engine's body has the
/// hull's [mass](Hull::mass), whatever water the ship takes in. Ships with equal hulls share that hull's memory.
#[derive(Clone, Debug)]
#[doc(alias = "boat", alias = "vessel")]
pub struct Ship {
    settings: ShipSettings,
    compartments: Vec<CompartmentModel>,
    state: ShipState,
    /// What the hull found in the water on the last tick.
    wetted: WettedSurface,
    report: TickReport,
    /// The id of its own wake, once it has left one.
    pub(crate) wake_id: Option<u64>,
}

/// Everything that a ship carries from one tick to the next, besides the pose and velocity that its host keeps.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ShipState {
    controls: Controls,
    actuators: Actuators,
    autopilot: Option<AutopilotState>,
    wetting: WettingHistory,
    radiation_filter: RadiationFilter,
    disturbance: DisturbanceObserver,
    flood: FloodState,
    /// Where the anchor lies in the world, while it is on the bottom.
    anchor_m: Option<DVec3>,
}

impl Ship {
    /// Creates a dry ship with its engines stopped, its sails furled and its helm amidships.
    ///
    /// # Errors
    /// If a setting is out of range, or a compartment, a tank or a cargo lies outside the hull.
    /// [`TooHeavy`](crate::ErrorKind::TooHeavy) if the hull cannot float the cargo.
    pub fn new(settings: &ShipSettings) -> Result<Self> {
        settings.check()?;
        let compartments = CompartmentModel::all(&settings.hull, &settings.compartments)?;
        let state = ShipState {
            controls: Controls::default(),
            actuators: Actuators::new(settings),
            autopilot: None,
            wetting: WettingHistory::default(),
            radiation_filter: RadiationFilter::default(),
            disturbance: DisturbanceObserver::default(),
            flood: FloodState::dry(compartments.len()),
            anchor_m: None,
        };
        let wetted = WettedSurface::new(settings.hull.mesh());
        Ok(Self {
            settings: settings.clone(),
            compartments,
            state,
            wetted,
            report: TickReport::new(settings),
            wake_id: None,
        })
    }

    /// Returns the settings that it was made from, with its present handling.
    pub fn settings(&self) -> &ShipSettings {
        &self.settings
    }

    /// Returns its hull.
    pub fn hull(&self) -> &Hull {
        &self.settings.hull
    }

    /// Returns its present controls.
    pub fn controls(&self) -> Controls {
        self.state.controls
    }

    /// Replaces its controls. One that is changed cancels the [orders](Self::order) of the fittings that it works.
    ///
    /// # Errors
    /// If one is out of range. Nothing is then changed.
    pub fn set_controls(&mut self, controls: Controls) -> Result<()> {
        controls.check()?;
        self.state.actuators.release_changed(&self.settings, self.state.controls, controls);
        self.state.controls = controls;
        Ok(())
    }

    /// Changes some of its controls, and leaves the others as they are.
    ///
    /// ```
    /// # let mut ship = deepswell::Ship::new(&deepswell::import::ShipFile::brig().settings)?;
    /// ship.change_controls(|controls| controls.helm = 0.5)?;
    /// # Ok::<(), deepswell::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`set_controls`](Self::set_controls).
    pub fn change_controls(&mut self, change: impl FnOnce(&mut Controls)) -> Result<()> {
        let mut controls = self.controls();
        change(&mut controls);
        self.set_controls(controls)
    }

    /// Replaces its handling, which can be done at any time.
    ///
    /// # Errors
    /// If a setting is out of range. Nothing is then changed.
    pub fn set_handling(&mut self, handling: Handling) -> Result<()> {
        handling.check()?;
        self.settings.handling = handling;
        Ok(())
    }

    /// Forgets the last tick. Call this after teleporting the ship or setting its velocity. A dropped anchor is dropped
    /// afresh, and flood water stays.
    pub fn reset(&mut self) {
        self.state.wetting = WettingHistory::default();
        self.state.radiation_filter = RadiationFilter::default();
        self.state.disturbance = DisturbanceObserver::default();
        self.state.anchor_m = None;
    }

    /// Returns the force and torque of the water, the air, the fittings and the flood water. Hold them for the step
    /// that begins at the water's time.
    ///
    /// # Errors
    /// If the state or the step is NaN or out of range. Nothing is then changed.
    pub fn wrench(&mut self, water: &Water, body: &BodyState, step: TimeStep) -> Result<Wrench> {
        self.wrench_over_ground(water, body, step, |_| None)
    }

    /// Returns the [`wrench`](Self::wrench) for a ship over ground that its anchor can land on.
    ///
    /// `ground_height_m` gives the ground's height at a world (x, z), if there is any. It is called once, and only
    /// while the anchor is down.
    ///
    /// # Errors
    /// If the state or the step is NaN or out of range. Nothing is then changed.
    pub fn wrench_over_ground(
        &mut self,
        water: &Water,
        body: &BodyState,
        step: TimeStep,
        ground_height_m: impl Fn(DVec2) -> Option<f64>,
    ) -> Result<Wrench> {
        body.check()?;
        step.check()?;
        self.slams_mut().clear();
        self.tick(water, body, step, &ground_height_m)
    }
}
