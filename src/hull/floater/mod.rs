//! The force of the water and the air on a body with probes, tick by tick.

mod buoyancy;
mod drag;
mod implicit;
mod surface;

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

use buoyancy::{Buoyancy, Solid};
use drag::Drag;
pub(crate) use drag::DragAreas;
use implicit::ImplicitStep;
use surface::{LocalSurface, ProbeContact};

use super::creep::creep_damping_per_s;
use super::shape::Shape;
use super::solve::{Inertia, Twist};
use super::unseen::Unseen;
use super::{BodyState, MassProperties, Probe, TimeStep, Wrench};
use crate::error::check;
use crate::{Result, SeaSettings, Water, WaterSample};

/// The inside of the ship that a body is in, where it meets no sea and no wind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inboard {
    pub ship: BodyState,
    /// The height in the world of the flood water there, if there is any.
    pub flood_height_m: Option<f64>,
}

/// What one probe found on the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ProbeReading {
    /// Where it was in the world.
    pub position_m: DVec3,
    /// The height of the surface there.
    pub water_height_m: f64,
    /// The share of its cell that was under water, from 0 to 1.
    pub fill: f64,
}

/// One floating body: its mass, its probes, and what it must remember between ticks.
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
pub struct Floater {
    mass: MassProperties,
    probes: Vec<Probe>,
    /// With one, the probes only sample the water, and all have the same strength and damping.
    solid: Option<Solid>,
    drag_areas: DragAreas,
    /// Of all its probes.
    volume_m3: f64,
    /// Waves shorter than this average out over every probe's cell.
    shortest_wave_m: f64,
    /// From the centre of mass to the farthest corner of any cell, at most.
    reach_m: f64,
    unseen: Unseen,
    /// The upward force of the last tick's buoyancy.
    pub(crate) lift_n: f64,
    positions_m: Vec<DVec2>,
    samples: Vec<WaterSample>,
    contacts: Vec<ProbeContact>,
    readings: Vec<ProbeReading>,
}

impl Floater {
    /// A body with probes placed by hand. Each pushes at its own point, so their places set its stability. It has the
    /// drag of a box with their volume and proportions.
    ///
    /// # Errors
    /// If there are no probes or more than 1,024, or a number is out of range.
    pub fn new(mass: MassProperties, probes: Vec<Probe>) -> Result<Self> {
        let count = probes.len();
        check("the number of probes", count as f64, 1.0..=1024.0)?;
        probes.iter().try_for_each(Probe::check)?;
        mass.check()?;
        let reach_m = |probe: &Probe| probe.position_m.length() + 0.5 * probe.size_m.length();
        Ok(Self {
            mass,
            solid: None,
            drag_areas: DragAreas::of_probes(&probes),
            volume_m3: probes.iter().map(|probe| probe.volume_m3).sum(),
            shortest_wave_m: probes.iter().map(|probe| probe.size_m.xz().min_element()).fold(f64::MAX, f64::min),
            reach_m: probes.iter().map(reach_m).fold(0.0, f64::max),
            probes,
            unseen: Unseen::default(),
            lift_n: 0.0,
            positions_m: vec![DVec2::ZERO; count],
            samples: vec![WaterSample::default(); count],
            contacts: vec![ProbeContact::default(); count],
            readings: vec![ProbeReading::default(); count],
        })
    }

    /// A uniform box, which is as stable as a real one: a post falls flat. Its sides are length, height and beam.
    ///
    /// # Errors
    /// If a side or the mass is out of range.
    pub fn from_box(size_m: DVec3, mass_kg: f64) -> Result<Self> {
        Self::from_ballasted_box(size_m, mass_kg, DVec3::ZERO)
    }

    /// A box whose centre of mass is `centre_of_mass_m` from its middle. A low one keeps a buoy upright.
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

    /// Floats it as this closed shape about its centre of mass, with its probes' volume.
    pub(crate) fn with_shape(self, shape: Shape) -> Self {
        let solid = Solid { volume_ratio: self.volume_m3 / shape.solid().0, shape: Arc::new(shape) };
        Self { solid: Some(solid), ..self }
    }

    pub(crate) fn with_drag(self, drag_areas: DragAreas) -> Self {
        Self { drag_areas, ..self }
    }

    /// The mass that the host's body must have too.
    pub fn mass(&self) -> MassProperties {
        self.mass
    }

    /// Its probes.
    pub fn probes(&self) -> &[Probe] {
        &self.probes
    }

    /// What each probe found on the last tick.
    pub fn readings(&self) -> &[ProbeReading] {
        &self.readings
    }

    /// The height (m) of the centre of mass when the body floats upright in still water. A body too heavy to float
    /// gets the height at which it is just covered.
    pub fn resting_height_m(&self, sea: &SeaSettings) -> f64 {
        if let Some(Solid { shape, volume_ratio }) = &self.solid {
            let lifting_kg_m3 = sea.density_kg_m3 * volume_ratio * self.probes[0].strength;
            let volume_m3 = (self.mass.mass_kg / lifting_kg_m3).min(f64::MAX);
            return shape.floating_height_m(DMat3::IDENTITY, volume_m3);
        }
        let displaced_m3 = |height_m| self.probes.iter().map(|it| it.displacement_m3(height_m)).sum::<f64>();
        let edges_m = |side: f64| self.probes.iter().map(move |it| -it.position_m.y + side * 0.5 * it.size_m.y);
        let (mut low_m, mut high_m) = (edges_m(-1.0).fold(f64::MAX, f64::min), edges_m(1.0).fold(f64::MIN, f64::max));
        for _ in 0..50 {
            let middle_m = 0.5 * (low_m + high_m);
            let rises = displaced_m3(middle_m) * sea.density_kg_m3 > self.mass.mass_kg;
            *(if rises { &mut low_m } else { &mut high_m }) = middle_m;
        }
        low_m
    }

    /// Forgets the last tick. Call this after teleporting the body or setting its velocity.
    pub fn reset(&mut self) {
        self.unseen = Unseen::default();
    }

    /// The force and torque of the water and the air on the body, to hold for the step that begins at the water's time.
    ///
    /// # Errors
    /// If the state or the step is NaN or out of range. Nothing is then changed.
    pub fn wrench(&mut self, water: &Water, body: &BodyState, step: TimeStep) -> Result<Wrench> {
        self.wrench_in(water, None, body, step)
    }

    /// As [`wrench`](Self::wrench), for a body that may be inside a ship.
    pub(crate) fn wrench_in(
        &mut self,
        water: &Water,
        inboard: Option<Inboard>,
        body: &BodyState,
        step: TimeStep,
    ) -> Result<Wrench> {
        body.check()?;
        step.check()?;
        let SeaSettings { density_kg_m3, gravity_m_s2, .. } = *water.settings();
        let rotation = DMat3::from_quat(body.world_from_body);
        let inertia_kg_m2 = rotation * self.mass.inertia_kg_m2 * rotation.transpose();
        let (bare, inverse_inertia) = (Inertia::rigid(self.mass.mass_kg, inertia_kg_m2), inertia_kg_m2.inverse());
        let velocity = Twist::of(body);
        let weight = Wrench::new(DVec3::NEG_Y * self.mass.mass_kg * gravity_m_s2, DVec3::ZERO);

        // Forces are measured a little ahead of where the body is.
        let turn = DQuat::from_scaled_axis(body.angular_velocity_rad_s * step.lead_s());
        let world_from_body = DMat3::from_quat(turn * body.world_from_body);
        self.sample(water, inboard, body, rotation)?;
        self.update_contacts(inboard.is_none().then_some(water), body, world_from_body, step);
        let burden = self.unseen.burden(bare, velocity, gravity_m_s2, self.reach_m);

        let (probes, contacts, solid) = (&self.probes[..], &self.contacts[..], self.solid.as_ref());
        let surface = LocalSurface::fit(contacts, self.shortest_wave_m);
        let buoyancy = Buoyancy { solid, probes, contacts, surface, world_from_body, density_kg_m3, gravity_m_s2 };
        let lift = buoyancy.lift(Twist::default());
        let creep = self.creep_damping(velocity - surface.velocity, bare, lift.wrench.force_n.y / gravity_m_s2);
        let air_m_s = inboard.map_or(water.air_m_s(), |inboard| inboard.ship.velocity_at(body.position_m));
        let (areas, volume_m3) = (self.drag_areas, self.volume_m3);
        let equation = ImplicitStep {
            inertia: burden.inertia,
            other_forces: weight + burden.wrench,
            velocity,
            damping: buoyancy.bobbing_damping(&lift) + creep,
            buoyancy,
            lift,
            drag: Drag { areas, volume_m3, probes, contacts, world_from_body, density_kg_m3, air_m_s },
            reach_m: self.reach_m,
            seconds: step.seconds,
        };
        let change = equation.solve(self.mass.mass_kg, inverse_inertia);
        let wrench = burden.inertia.effort(change, step.seconds) - equation.other_forces;

        let impulse = (weight + wrench) * step.seconds;
        let expected = Twist {
            linear_m_s: impulse.force_n / self.mass.mass_kg,
            angular_rad_s: inverse_inertia * impulse.torque_n_m,
        };
        self.unseen.expect(velocity, expected, step.seconds);
        self.lift_n = lift.wrench.force_n.y;
        Ok(wrench)
    }

    /// Finds the surface above or below each probe.
    fn sample(&mut self, water: &Water, inboard: Option<Inboard>, body: &BodyState, rotation: DMat3) -> Result<()> {
        for (reading, probe) in self.readings.iter_mut().zip(&self.probes) {
            reading.position_m = body.position_m + rotation * probe.position_m;
        }
        let Some(Inboard { ship, flood_height_m }) = inboard else {
            for (position_m, reading) in self.positions_m.iter_mut().zip(&self.readings) {
                *position_m = reading.position_m.xz();
            }
            return water.waves_longer_than(self.shortest_wave_m).samples(&self.positions_m, &mut self.samples);
        };
        /// How far below a body the surface is put, where there is no water.
        const OUT_OF_REACH_M: f64 = 100.0;
        let height_m = flood_height_m.unwrap_or(body.position_m.y - self.reach_m - OUT_OF_REACH_M);
        self.samples.fill(WaterSample { height_m, normal: DVec3::Y, velocity_m_s: ship.velocity_at(body.position_m) });
        Ok(())
    }

    /// `waves` is the sea, if that is what was sampled.
    fn update_contacts(&mut self, waves: Option<&Water>, body: &BodyState, world_from_body: DMat3, step: TimeStep) {
        let outputs = self.contacts.iter_mut().zip(&mut self.readings);
        for ((probe, sample), (contact, reading)) in self.probes.iter().zip(&self.samples).zip(outputs) {
            *contact = ProbeContact::new(probe, world_from_body, sample, body, step.lead_s());
            if let Some(water) = waves {
                contact.fade_waves(water);
            }
            (reading.water_height_m, reading.fill) = (sample.height_m, contact.fill());
        }
    }

    /// Brings the last of its drift and spin to rest. It goes with the water displaced, and so with any cargo too.
    fn creep_damping(&self, relative: Twist, bare: Inertia, displaced_kg: f64) -> Inertia {
        let speed_m_s = relative.linear_m_s.length() + self.reach_m * relative.angular_rad_s.length();
        let borne = displaced_kg / self.mass.mass_kg;
        bare.without_linear(DVec3::Y) * (borne * creep_damping_per_s(speed_m_s, 2.0 * self.reach_m))
    }
}
