//! A hull afloat, with what drives, steers, holds and sinks it.

mod anchor;
mod cells;
mod deck;
mod enclosure;
mod fin;
mod flooding;
mod foil;
mod governor;
mod handling;
mod propeller;
mod report;
mod rope;
mod sail;
mod settings;

use glam::{DMat3, DVec2, DVec3};

pub use anchor::Anchor;
pub(crate) use anchor::GroundHeight;
pub use deck::{Deck, Ladder, Station, StationKind};
pub use fin::Fin;
#[cfg(feature = "net")]
pub(crate) use flooding::FloodSurface;
use flooding::Flooding;
pub use flooding::{Compartment, Flood, Hole, HoleId};
use governor::Governor;
pub use handling::{Damping, Handling};
pub use propeller::Propeller;
pub use report::{Force, ForceKind};
pub use rope::Rope;
pub use sail::{Rig, Sail};
pub use settings::{Controls, ShipSettings};

use super::equation::Equation;
use super::situation::Situation;
use super::skin::{Wake, Wetting};
use super::solve::{Inertia, Twist};
use super::unseen::Unseen;
use super::{BodyState, Hull, TimeStep, Wrench};
use crate::{Result, Slam, Water};

/// One ship: its hull and fittings, its controls, the water in it, and what it must remember between ticks.
///
/// Call [`wrench`](Self::wrench) once a tick and apply the result, in any physics engine. The engine's body has the
/// hull's [mass](Hull::mass), whatever water the ship takes in.
#[derive(Clone, Debug)]
pub struct Ship {
    settings: ShipSettings,
    controls: Controls,
    wetting: Wetting,
    wake: Wake,
    unseen: Unseen,
    flooding: Flooding,
    /// Where the anchor lies in the world, while it is down.
    anchored_m: Option<DVec3>,
    /// Of the last tick.
    pose: BodyState,
    forces: Vec<Force>,
    /// Each sail's angle from the centreline.
    sheets_rad: Vec<f64>,
}

impl Ship {
    /// A dry ship with its engines stopped, its sails furled and its helm amidships.
    ///
    /// # Errors
    /// If a setting is out of range, or a compartment lies outside the hull.
    pub fn new(settings: &ShipSettings) -> Result<Self> {
        settings.check()?;
        Ok(Self {
            controls: Controls::default(),
            wetting: Wetting::new(&settings.hull.skin),
            wake: Wake::default(),
            unseen: Unseen::default(),
            flooding: Flooding::new(&settings.hull, &settings.compartments)?,
            anchored_m: None,
            pose: BodyState::default(),
            forces: Vec::with_capacity(settings.propellers.len() + settings.fins.len() + settings.sails.len() + 4),
            sheets_rad: vec![0.0; settings.sails.len()],
            settings: settings.clone(),
        })
    }

    /// What it was made from, with its present handling.
    pub fn settings(&self) -> &ShipSettings {
        &self.settings
    }

    /// Its hull.
    pub fn hull(&self) -> &Hull {
        &self.settings.hull
    }

    /// Its present orders.
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// Gives new orders.
    ///
    /// # Errors
    /// If one is out of range. Nothing is then changed.
    pub fn set_controls(&mut self, controls: Controls) -> Result<()> {
        controls.check().map(|()| self.controls = controls)
    }

    /// Changes its feel, at any time.
    ///
    /// # Errors
    /// If a setting is out of range. Nothing is then changed.
    pub fn set_handling(&mut self, handling: Handling) -> Result<()> {
        handling.check().map(|()| self.settings.handling = handling)
    }

    /// Forgets the last tick. Call this after teleporting the ship or setting its velocity. A dropped anchor is dropped
    /// afresh, and flood water stays.
    pub fn reset(&mut self) {
        (self.unseen, self.wake, self.anchored_m) = Default::default();
        (self.wetting.has_past, self.wetting.velocity_m_s) = (false, DVec3::ZERO);
    }

    /// The force and torque of the water, the air, the fittings and the flood water, to hold for the step that begins
    /// at the water's time.
    ///
    /// # Errors
    /// If the state or the step is NaN or out of range. Nothing is then changed.
    pub fn wrench(&mut self, water: &Water, body: &BodyState, step: TimeStep) -> Result<Wrench> {
        self.wrench_over_ground(water, body, step, |_| None)
    }

    /// As [`wrench`](Self::wrench), over ground that its anchor can land on. `ground_height_m` gives the ground's height
    /// at a world (x, z), if there is any. It is asked once, and only while the anchor is down.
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

    pub(crate) fn slams_mut(&mut self) -> &mut Vec<Slam> {
        &mut self.wetting.slams
    }

    /// Works out one tick's wrench for a valid state and step, and adds its slams to those that it has.
    pub(crate) fn tick(
        &mut self,
        water: &Water,
        body: &BodyState,
        step: TimeStep,
        ground_height_m: GroundHeight,
    ) -> Result<Wrench> {
        let (mass, skin) = (self.hull().mass(), &self.settings.hull.skin);
        let drift_m_s = self.pose.world_from_body * self.wetting.velocity_m_s;
        let mut now = Situation::new(water, skin.shortest_wave_m, body, drift_m_s, step);
        now.wave_response = self.settings.handling.wave_response;
        self.pose = now.pose;

        let bare = Inertia::rigid(mass.mass_kg, mass.inertia_kg_m2).turned(DMat3::from_quat(body.world_from_body));
        let weight = Wrench { force_n: DVec3::NEG_Y * mass.mass_kg * now.gravity_m_s2, ..Wrench::default() };
        let burden = self.unseen.burden(bare, Twist::of(body), now.gravity_m_s2, skin.reach_m);
        let others = weight + burden.wrench;

        let mut equation = Equation::new(burden.inertia.turned(now.hull_from_world), step.seconds);
        self.wetting.feel(skin, &now)?;
        let moving_mass = self.meet_the_water(&now, &mut equation);
        let drive = self.work_the_fittings(&now, &mut equation);
        self.settings.handling.damp_and_right(self, moving_mass, &now, &mut equation);
        self.flooding.step(self.controls.pump, self.settings.handling.flood_rate, &now, &mut equation);
        equation.push(self.wetting.pressure + weight.turned(now.hull_from_world));
        let governor = Governor::new(self, &now);
        let strain = governor.strain();
        governor.apply(drive, &mut equation);
        self.drop_anchor(ground_height_m, &now, &mut equation);
        equation.push(burden.wrench.turned(now.hull_from_world));
        self.settings.handling.limit_tilt(strain, &now, &mut equation);
        let change = equation.solve().turned(now.world_from_hull);

        let wrench = burden.inertia.effort(change, step.seconds) - others;
        self.unseen.expect(Twist::of(body), bare.response(weight + wrench, step.seconds), step.seconds);
        Ok(wrench)
    }

    /// Every force on the bare hull but the pressure. Gives its inertia with the water that it carries along.
    fn meet_the_water(&mut self, now: &Situation, equation: &mut Equation) -> Inertia {
        let Hull { afloat, periods, skin, .. } = &*self.settings.hull;
        let roll_rad_s = periods.roll_rad_s(now.gravity_m_s2, skin.size_m.z);
        skin.radiate(&self.wetting, now, (&mut self.wake, roll_rad_s), equation);
        let moving_mass = equation.inertia;

        // Critical damping is twice the stiffness over the frequency.
        let stiffness_n_m = afloat.mass.mass_kg * now.gravity_m_s2 * afloat.upright.gm_transverse_m;
        let critical = 2.0 * (stiffness_n_m / roll_rad_s).max(afloat.mass.inertia_kg_m2.x_axis.x * roll_rad_s);
        let viscous =
            Inertia::diagonal(DVec3::ZERO, DVec3::X * self.settings.roll_damping * critical * self.wetting.grip(skin));
        equation.resist(viscous.times(now.velocity) * -1.0, viscous * 0.5);

        skin.drag(&self.wetting, now, equation);
        skin.creep(&self.wetting, moving_mass, now, equation);
        skin.slam(&mut self.wetting, now, equation);
        self.forces.clear();
        self.forces.push(Force::new(ForceKind::Windage, now, DVec3::ZERO, skin.windage(&self.wetting, now, equation)));
        moving_mass
    }

    /// Gives the share of its full drive that the ship has, from −1 to 1.
    fn work_the_fittings(&mut self, now: &Situation, equation: &mut Equation) -> f64 {
        let (ShipSettings { propellers, fins, sails, .. }, controls) = (&self.settings, self.controls);
        // A turn rate takes over from the rudders as the ship gathers way.
        let helm = controls.helm * (1.0 - Governor::new(self, now).steerage().abs());
        let (mut canvas_m2, mut drawing_m2) = (0.0, 0.0);
        for propeller in propellers {
            let force_n = propeller.drive(controls.throttle, now, equation);
            self.forces.push(Force::new(ForceKind::Propeller, now, propeller.position_m, force_n));
        }
        for fin in fins {
            let wash_m_s = propellers.iter().map(|it| it.wash_m_s(controls.throttle, fin.position_m, now)).sum();
            let force_n = fin.bite(helm, wash_m_s, now, equation);
            self.forces.push(Force::new(ForceKind::Fin, now, fin.position_m, force_n));
        }
        for (sail, sheet_rad) in sails.iter().zip(&mut self.sheets_rad) {
            let drawn = sail.draw(controls.sail, now, equation);
            self.forces.push(Force::new(ForceKind::Sail, now, sail.position_m, drawn.force_n));
            *sheet_rad = drawn.sheet_rad;
            canvas_m2 += sail.area_m2;
            if self.settings.handling.top_speed_m_s.is_some() {
                drawing_m2 += drawn.area_m2 * sail.rig.point_of_sail(now.air_m_s);
            }
        }
        let engines = if propellers.is_empty() { 0.0 } else { controls.throttle };
        (engines + drawing_m2 / f64::max(canvas_m2, 1e-9)).clamp(-1.0, 1.0)
    }

    fn drop_anchor(&mut self, ground_height_m: GroundHeight, now: &Situation, equation: &mut Equation) {
        let Some(anchor) = self.settings.anchor.filter(|_| self.controls.anchor) else {
            self.anchored_m = None;
            return;
        };
        let force_n =
            anchor.hold(&mut self.anchored_m, ground_height_m, self.settings.hull.mass().mass_kg, now, equation);
        self.forces.push(Force::new(ForceKind::Anchor, now, anchor.position_m, force_n));
    }
}
