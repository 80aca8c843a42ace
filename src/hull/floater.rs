//! The force of the water on a body with probes, tick by tick.

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use super::contact::Contact;
use super::solve::{Inertia, Twist};
use super::unseen::Unseen;
use super::{BodyState, MassProperties, Probe, TimeStep, Wrench};
use crate::error::check;
use crate::{Result, SeaSettings, Water, WaterSample};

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
    /// Waves shorter than this average out over every probe's cell.
    shortest_wave_m: f64,
    /// From the centre of mass to the farthest corner of any cell, at most.
    reach_m: f64,
    unseen: Unseen,
    positions_m: Vec<DVec2>,
    samples: Vec<WaterSample>,
    contacts: Vec<Contact>,
    readings: Vec<ProbeReading>,
}

impl Floater {
    /// A body with probes placed by hand.
    ///
    /// # Errors
    /// If there are no probes or more than 1,024, or a number is out of range.
    pub fn new(mass: MassProperties, probes: Vec<Probe>) -> Result<Self> {
        let count = probes.len();
        check("the number of probes", count as f64, 1.0..=1024.0)?;
        probes.iter().try_for_each(Probe::check)?;
        mass.check()?;
        Ok(Self {
            mass,
            shortest_wave_m: probes.iter().map(|probe| probe.size_m.xz().min_element()).fold(f64::MAX, f64::min),
            reach_m: probes.iter().map(|it| it.position_m.length() + 0.5 * it.size_m.length()).fold(0.0, f64::max),
            probes,
            unseen: Unseen::default(),
            positions_m: vec![DVec2::ZERO; count],
            samples: vec![WaterSample::default(); count],
            contacts: vec![Contact::default(); count],
            readings: vec![ProbeReading::default(); count],
        })
    }

    /// A uniform box with the probes of [`Probe::around_box`]. Its sides are length, height and beam.
    ///
    /// # Errors
    /// If a side or the mass is out of range.
    pub fn from_box(size_m: DVec3, mass_kg: f64) -> Result<Self> {
        size_m.to_array().into_iter().try_for_each(|side_m| check("a body's size (m)", side_m, 0.01..=1e4))?;
        Self::new(MassProperties::solid_box(size_m, mass_kg), Probe::around_box(size_m))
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

    /// The water's force and torque on the body, to hold for the step that begins at the water's time.
    ///
    /// # Errors
    /// If the state or the step is NaN or out of range. Nothing is then changed.
    pub fn wrench(&mut self, water: &Water, body: &BodyState, step: TimeStep) -> Result<Wrench> {
        body.check()?;
        step.check()?;
        let rotation = DMat3::from_quat(body.world_from_body);
        let inertia_kg_m2 = rotation * self.mass.inertia_kg_m2 * rotation.transpose();
        let bare = Inertia::rigid(self.mass.mass_kg, inertia_kg_m2);
        let velocity = Twist::of(body);
        let gravity_m_s2 = water.settings().gravity_m_s2;
        let weight = Wrench { force_n: DVec3::NEG_Y * self.mass.mass_kg * gravity_m_s2, ..Wrench::default() };

        self.feel_the_water(water, body, rotation, step)?;
        let inverse_inertia = inertia_kg_m2.inverse();
        let foresight = self.foresight(inverse_inertia, step.seconds);
        let burden = self.unseen.burden(bare, velocity, gravity_m_s2, self.reach_m);
        let wrench = self.solve(burden.inertia, weight + burden.wrench, foresight, step.seconds);
        let impulse = (weight + wrench) * step.seconds;
        let change = Twist {
            linear_m_s: impulse.force_n / self.mass.mass_kg,
            angular_rad_s: inverse_inertia * impulse.torque_n_m,
        };
        self.unseen.expect(velocity, change, step.seconds);
        Ok(wrench)
    }

    fn feel_the_water(&mut self, water: &Water, body: &BodyState, rotation: DMat3, step: TimeStep) -> Result<()> {
        for (position_m, probe) in self.positions_m.iter_mut().zip(&self.probes) {
            *position_m = (body.position_m + rotation * probe.position_m).xz();
        }
        water.waves_longer_than(self.shortest_wave_m).samples(&self.positions_m, &mut self.samples)?;
        let outputs = self.contacts.iter_mut().zip(&mut self.readings);
        for ((probe, sample), (contact, reading)) in self.probes.iter().zip(&self.samples).zip(outputs) {
            *contact = Contact::new(probe, sample, water, body, rotation, step);
            let position_m = body.position_m + contact.arm_m;
            *reading = ProbeReading { position_m, water_height_m: sample.height_m, fill: contact.lift_share() };
        }
        Ok(())
    }

    /// How implicit to be. Looking ahead is what keeps a stiff system stable, but it also damps, so it starts only as
    /// the fastest motion comes near the tick rate.
    fn foresight(&self, inverse_inertia: DMat3, seconds: f64) -> Foresight {
        // Sums over the modes of motion, so never less than the fastest one's.
        let (mut omega_squared, mut decay_rate) = (0.0, 0.0);
        for contact in &self.contacts {
            let (DVec3 { x, z, .. }, DMat3 { x_axis, z_axis, .. }) = (contact.arm_m, inverse_inertia);
            let mobility = self.mass.mass_kg.recip() + z * z * x_axis.x - 2.0 * x * z * x_axis.z + x * x * z_axis.z;
            omega_squared += mobility * contact.full_lift_n / contact.height_m;
            decay_rate += mobility * contact.damping_n_s_m;
        }
        Foresight {
            lift: (omega_squared.sqrt() * seconds / 0.7 - 1.0).clamp(0.0, 1.0),
            damping: (1.0 - 1.0 / (decay_rate * seconds)).max(0.5),
        }
    }

    /// Finds the change of velocity at which the probes' forces and `others` agree with it, and gives those forces.
    ///
    /// Lift is linear in depth between dry and covered, so this guesses which of the three each probe will be, solves,
    /// and corrects the guess. One round is enough unless the body is light and on its way in or out of the water.
    fn solve(&mut self, dry: Inertia, others: Wrench, foresight: Foresight, seconds: f64) -> Wrench {
        const MOST_ROUNDS: usize = 12;
        let ahead_s = foresight.lift * seconds;
        let mut change = Twist::default();
        for _ in 0..MOST_ROUNDS {
            let (mut inertia, mut wrench) = (dry, others);
            for contact in &self.contacts {
                let (lift_n, stiffness_n_m) = contact.lift(ahead_s);
                wrench.push(contact.arm_m, DVec3::Y * lift_n - contact.relative_m_s * contact.damping_n_s_m);
                inertia.add_point(contact.arm_m, foresight.damping * contact.damping_n_s_m * seconds);
                if ahead_s > 0.0 {
                    inertia.add_point_along(contact.arm_m, DVec3::Y, stiffness_n_m * ahead_s * seconds);
                }
            }
            change = inertia.response(wrench, seconds);
            let wrong = self.contacts.iter_mut().map(|it| it.correct_guess(ahead_s, change)).filter(|&it| it).count();
            if wrong == 0 {
                break;
            }
        }
        dry.effort(change, seconds) - others
    }
}

/// How far into the step each kind of force is measured, from 0 (its start) to 1 (its end).
#[derive(Clone, Copy)]
struct Foresight {
    lift: f64,
    damping: f64,
}
