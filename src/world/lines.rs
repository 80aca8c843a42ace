//! Mooring and tow lines. They are massless springs that only pull, and [`line_solver`](super::line_solver) finds
//! their tensions.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::World;
use super::body::Dynamics;
use super::line_solver::LineEnd;
use super::state::Revised;
use crate::error::{check, check_position, require};
use crate::{BodyId, Result, Rope, Wrench};

/// The attachment point of one end of a line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "attachment point", alias = "bollard")]
pub enum Cleat {
    /// On a body, at this point (m) along its own axes from its centre of mass.
    Aboard(BodyId, DVec3),
    /// At this point (m) of the world.
    Fixed(DVec3),
}

/// The id of a line in a [`World`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LineId(pub(super) u64);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Line {
    ends: [Cleat; 2],
    pub rope: Rope,
    pub tension_n: f64,
}

impl Line {
    pub fn check(&self) -> Result<()> {
        self.rope.check()?;
        check("a line's tension (N)", self.tension_n, 0.0..=f64::MAX)?;
        require(self.bodies().next().is_some(), "a line needs one end aboard a body")?;
        self.ends.into_iter().try_for_each(|end| match end {
            Cleat::Aboard(_, point_m) => Cleat::check_aboard(point_m),
            Cleat::Fixed(point_m) => check_position("a cleat's position (m)", &point_m.to_array()),
        })
    }

    fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.ends.into_iter().filter_map(|end| match end {
            Cleat::Aboard(id, _) => Some(id),
            Cleat::Fixed(_) => None,
        })
    }
}

impl Cleat {
    pub(crate) fn check_aboard(point_m: DVec3) -> Result<()> {
        check("a cleat's distance from its body (m)", point_m.length(), 0.0..=1e4)
    }
}

impl World {
    /// Adds a line between two points. It is gone once it breaks, or a body at either end is removed.
    ///
    /// # Errors
    /// If a number is out of range, a body has been removed, or neither end is aboard.
    #[doc(alias = "add_line", alias = "moor", alias = "tow")]
    pub fn tie(&mut self, ends: [Cleat; 2], rope: Rope) -> Result<LineId> {
        let line = Line { ends, rope, tension_n: 0.0 };
        line.check()?;
        for id in line.bodies() {
            self.state.body(id)?;
        }
        Ok(self.insert_line(ends, rope))
    }

    /// Adds a line whose ends and rope are known to be usable.
    pub(crate) fn insert_line(&mut self, ends: [Cleat; 2], rope: Rope) -> LineId {
        let id = LineId(self.state.next_id());
        self.state.lines.insert(id, Revised::new(Line { ends, rope, tension_n: 0.0 }));
        id
    }

    /// Removes a line, and returns whether it was there.
    pub fn untie(&mut self, id: LineId) -> bool {
        self.state.lines.remove(&id).is_some()
    }

    /// Returns a line's tension (N) in the latest tick, or `None` if it is gone.
    pub fn tension_n(&self, id: LineId) -> Option<f64> {
        self.state.lines.get(&id).map(|line| line.value.tension_n)
    }

    /// Returns a line's unstretched length (m), which a [winch](crate::Winch) may have changed, or `None` if it is gone.
    pub fn line_length_m(&self, id: LineId) -> Option<f64> {
        self.state.lines.get(&id).map(|line| line.value.rope.length_m)
    }

    /// Adds the lines' pulls to the other forces of this tick, which must all be known, and removes those that break.
    pub(super) fn add_line_forces(&mut self) {
        let seconds = self.tick_s();
        let (lines, bodies) = (&mut self.state.lines, &mut self.state.bodies);
        lines.retain(|_, line| line.value.bodies().all(|id| bodies.contains_key(&id)));
        if lines.is_empty() {
            return;
        }

        for Revised { value: line, .. } in lines.values_mut() {
            for end in line.ends {
                if let Cleat::Aboard(id, point_m) = end
                    && let Dynamics::Ship(ship) = &bodies[&id].dynamics
                {
                    line.rope = ship.wind(line.rope, point_m, line.tension_n, seconds);
                }
            }
        }

        let solver = &mut self.caches.line_solver;
        solver.clear();
        for id in lines.values().flat_map(|line| line.value.bodies()) {
            let body = &bodies[&id];
            let rigid_body = &self.physics.bodies[body.handle];
            let falling_kg = if rigid_body.is_dynamic() { rigid_body.mass() } else { 0.0 };
            let weight = Wrench::new(self.physics.gravity * falling_kg, DVec3::ZERO);
            solver.add_body(id, rigid_body, body.net_wrench + weight);
        }
        for Revised { value: line, .. } in lines.values() {
            let ends = line.ends.map(|end| match end {
                Cleat::Fixed(point_m) => LineEnd::fixed(point_m),
                Cleat::Aboard(id, point_m) => {
                    let state = bodies[&id].latest(&self.physics);
                    solver.end_aboard(id, state.position_m, state.world_from_body * point_m)
                }
            });
            solver.add_line(ends, line.rope, line.tension_n, seconds);
        }
        solver.solve(seconds);

        for (id, wrench) in solver.wrenches() {
            bodies.entry(id).and_modify(|body| body.net_wrench += wrench);
        }
        for (line, tension_n) in lines.values_mut().zip(solver.tensions_n()) {
            line.value.tension_n = tension_n;
        }
        lines.retain(|_, line| line.value.tension_n <= line.value.rope.breaking_n);
    }
}
