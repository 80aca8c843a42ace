//! The force of the water and the air on a simple body, which samples the surface at a few probes.
//!
//! A tick fits a plane through the probes' samples ([`surface`]), finds the [`buoyancy`] and the [`drag`] against it,
//! and solves for the change of velocity at which they agree ([`implicit`]). There is no added mass.

mod buoyancy;
mod drag;
mod implicit;
mod model;
mod sampling;
mod surface;
#[cfg(feature = "world")]
mod wake;

use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

use buoyancy::Buoyancy;
use drag::Drag;
pub(crate) use drag::DragAreas;
use implicit::ImplicitStep;
use model::FloaterModel;
pub(crate) use sampling::HullInterior;
pub use sampling::ProbeReading;
use sampling::ProbeSamples;
use surface::LocalSurface;

use super::disturbance::DisturbanceObserver;
use super::drag::drift_damping_per_s;
use super::shape::Shape;
use super::spatial_algebra::{SpatialMatrix, Twist};
use super::{BodyState, MassProperties, Probe, TimeStep, Wrench};
use crate::error::check;
use crate::{Result, SeaSettings, Water};

/// A simple floating body, whose buoyancy comes from a few probes.
///
/// Call [`wrench`](Self::wrench) once a tick and apply the result, in any physics engine. The force is solved for
/// implicitly, so a body of any density is stable at any tick rate.
///
/// ```
/// use deepswell::{BodyState, Floater, Sea, SeaSettings, TimeStep, Water, glam::DVec3};
///
/// let water = Water::new(&Sea::new(&SeaSettings::calm())?);
/// let mut raft = Floater::from_box(DVec3::new(4.0, 1.0, 2.0), 2000.0)?;
/// let afloat = BodyState::at(DVec3::Y * raft.resting_height_m(water.settings()));
/// let wrench = raft.wrench(&water, &afloat, TimeStep::new(1.0 / 60.0))?;
/// assert!((wrench.force_n.y - 2000.0 * 9.81).abs() < 0.01);
/// # Ok::<(), deepswell::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "buoyancy component")]
pub struct Floater {
    model: FloaterModel,
    pub(crate) state: FloaterState,
    /// What the probes found on the last tick.
    samples: ProbeSamples,
    /// The upward part of the last tick's buoyancy.
    pub(crate) buoyancy_n: f64,
    /// The horizontal part of that tick's whole force.
    level_force_n: DVec2,
    /// The id of its own wake and rings, if it makes any.
    pub(crate) wake_id: Option<u64>,
}

/// Everything that a floater carries from one tick to the next, besides the pose and velocity that its host keeps.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FloaterState {
    pub disturbance: DisturbanceObserver,
}

impl Floater {
    /// Creates a body with probes that are placed by hand. Each pushes at its own point, so their places set its
    /// stability. It has the drag of a box with their volume and proportions.
    ///
    /// # Errors
    /// If there are no probes or more than 1,024, or a number is out of range.
    pub fn new(mass: MassProperties, probes: Vec<Probe>) -> Result<Self> {
        let model = FloaterModel::new(mass, probes)?;
        let samples = ProbeSamples::new(model.probes.len());
        Ok(Self {
            model,
            state: FloaterState::default(),
            samples,
            buoyancy_n: 0.0,
            level_force_n: DVec2::ZERO,
            wake_id: None,
        })
    }

    /// Creates a uniform box from its length, height and beam. It is as stable as a real one, so a post falls flat.
    ///
    /// # Errors
    /// If a side or the mass is out of range.
    pub fn from_box(size_m: DVec3, mass_kg: f64) -> Result<Self> {
        Self::from_ballasted_box(size_m, mass_kg, DVec3::ZERO)
    }

    /// Creates a box whose centre of mass is `centre_of_mass_m` from its middle. A low one keeps a buoy upright.
    ///
    /// # Errors
    /// If a side or the mass is out of range, or the centre of mass is more than one side's length from the middle.
    pub fn from_ballasted_box(size_m: DVec3, mass_kg: f64, centre_of_mass_m: DVec3) -> Result<Self> {
        Self::check_box(size_m, centre_of_mass_m)?;
        let probes = Probe::sampling_box(size_m, -centre_of_mass_m);
        let floater = Self::new(MassProperties::solid_box(size_m, mass_kg), probes)?;
        Ok(floater.with_shape(Shape::cuboid(size_m, -centre_of_mass_m)).with_drag(DragAreas::of_box(size_m)))
    }

    pub(crate) fn check_box(size_m: DVec3, centre_of_mass_m: DVec3) -> Result<()> {
        for (side_m, offset_m) in size_m.to_array().into_iter().zip(centre_of_mass_m.to_array()) {
            check("a body's size (m)", side_m, 0.01..=1e4)?;
            check("a body's centre of mass, from its middle (m)", offset_m, -side_m..=side_m)?;
        }
        Ok(())
    }

    /// Floats it as this closed shape about its centre of mass, scaled to its probes' volume.
    pub(crate) fn with_shape(mut self, shape: Shape) -> Self {
        self.model.set_shape(shape);
        self
    }

    pub(crate) fn with_drag(mut self, drag_areas: DragAreas) -> Self {
        self.model.drag_areas = drag_areas;
        self
    }

    /// Returns its mass and inertia, which the host's body must have too.
    pub fn mass(&self) -> MassProperties {
        self.model.mass
    }

    /// Returns its probes.
    pub fn probes(&self) -> &[Probe] {
        &self.model.probes
    }

    /// Returns what each probe found on the last tick.
    pub fn readings(&self) -> &[ProbeReading] {
        &self.samples.readings
    }

    /// Returns the height (m) of the centre of mass when the body floats upright in still water. A body that is too
    /// heavy to float gets the height at which it is just covered.
    pub fn resting_height_m(&self, sea: &SeaSettings) -> f64 {
        self.model.resting_height_m(sea.density_kg_m3)
    }

    /// Forgets the last tick. Call this after teleporting the body or setting its velocity.
    pub fn reset(&mut self) {
        self.state = FloaterState::default();
    }

    /// Returns the force and torque of the water and the air on the body. Hold them for the step that begins at the
    /// water's time.
    ///
    /// # Errors
    /// If the state or the step is NaN or out of range. Nothing is then changed.
    pub fn wrench(&mut self, water: &Water, body: &BodyState, step: TimeStep) -> Result<Wrench> {
        self.tick(water, None, body, step)
    }

    /// Returns one tick's wrench, for a body that may be inside a ship.
    pub(crate) fn tick(
        &mut self,
        water: &Water,
        interior: Option<HullInterior>,
        body: &BodyState,
        step: TimeStep,
    ) -> Result<Wrench> {
        body.check()?;
        step.check()?;
        let Self { model, state, samples, buoyancy_n, level_force_n, wake_id } = self;
        let SeaSettings { density_kg_m3, gravity_m_s2, .. } = *water.settings();
        let (mass_kg, velocity) = (model.mass.mass_kg, Twist::of(body));
        let rotation = DMat3::from_quat(body.world_from_body);
        let inertia_kg_m2 = rotation * model.mass.inertia_kg_m2 * rotation.transpose();
        let (own_mass, inverse_inertia) = (SpatialMatrix::rigid(mass_kg, inertia_kg_m2), inertia_kg_m2.inverse());
        let weight = Wrench::new(DVec3::NEG_Y * mass_kg * gravity_m_s2, DVec3::ZERO);

        // The water is sampled where the body is, and the forces are measured a little ahead of there.
        let turn = DQuat::from_scaled_axis(body.angular_velocity_rad_s * step.look_ahead_s());
        let world_from_body = DMat3::from_quat(turn * body.world_from_body);
        let waves = water.waves_longer_than(model.narrowest_cell_m);
        let waves = wake_id.map_or(waves, |id| waves.as_felt_by(id, body.position_m.xz()));
        samples.sample_surface(model, waves, interior, body, rotation)?;
        samples.find_contacts(model, interior.is_none().then_some(water), body, world_from_body, step);
        let load = state.disturbance.estimate(own_mass, velocity, gravity_m_s2, model.reach_m);

        let contacts = &samples.contacts[..];
        let surface = LocalSurface::fit(contacts, model.narrowest_cell_m);
        let buoyancy = Buoyancy { model, contacts, surface, world_from_body, density_kg_m3, gravity_m_s2 };
        let start_buoyancy = buoyancy.after_shift(Twist::default());
        let displaced_kg = start_buoyancy.wrench.force_n.y / gravity_m_s2;
        let drift_damping = drift_damping(model, own_mass, velocity - surface.velocity, displaced_kg);
        let air_m_s = interior.map_or(water.air_m_s(), |interior| interior.ship.velocity_at(body.position_m));
        let equation = ImplicitStep {
            mass: load.mass,
            other_forces: weight + load.wrench,
            velocity,
            damping: buoyancy.bobbing_damping(&start_buoyancy) + drift_damping,
            buoyancy,
            start_buoyancy,
            drag: Drag { model, contacts, world_from_body, density_kg_m3, air_m_s },
            seconds: step.seconds,
        };
        let change = equation.solve(inverse_inertia);

        // The host applies the weight and the disturbance itself.
        let wrench = load.mass.wrench_for(change, step.seconds) - equation.other_forces;
        let impulse = (weight + wrench) * step.seconds;
        let expected =
            Twist { linear_m_s: impulse.force_n / mass_kg, angular_rad_s: inverse_inertia * impulse.torque_n_m };
        state.disturbance.predict(velocity, expected, step.seconds);
        *buoyancy_n = start_buoyancy.wrench.force_n.y;
        *level_force_n = wrench.force_n.xz();
        Ok(wrench)
    }
}

/// Returns the damping that brings the last of a body's drift and spin to rest. It goes with the mass of the water
/// that is displaced, and so grows with any cargo.
fn drift_damping(model: &FloaterModel, own_mass: SpatialMatrix, relative: Twist, displaced_kg: f64) -> SpatialMatrix {
    let rate_per_s = drift_damping_per_s(relative.max_speed_m_s(model.reach_m), 2.0 * model.reach_m);
    own_mass.without_linear(DVec3::Y) * (displaced_kg / model.mass.mass_kg * rate_per_s)
}
