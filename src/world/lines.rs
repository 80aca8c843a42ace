//! Mooring and tow lines. They are massless springs that only pull, and [`line_solver`](super::line_solver) finds
//! their tensions.

use glam::DVec3;

use super::World;
use super::body::BuoyancyModel;
use super::line_solver::LineEnd;
use crate::error::{check, check_position, require};
use crate::{BodyId, Result, Rope, Wrench};

/// The attachment point of one end of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "attachment point", alias = "bollard")]
pub enum Cleat {
    /// On a body, at this point (m) along its own axes from its centre of mass.
    Aboard(BodyId, DVec3),
    /// At this point (m) of the world.
    Fixed(DVec3),
}

/// The id of a line in a [`World`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LineId(u64);

#[derive(Clone)]
pub(super) struct Line {
    ends: [Cleat; 2],
    rope: Rope,
    tension_n: f64,
}

impl Line {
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
        rope.check()?;
        require(ends.iter().any(|end| matches!(end, Cleat::Aboard(..))), "a line needs one end aboard a body")?;
        for end in ends {
            match end {
                Cleat::Aboard(id, point_m) => {
                    self.state.body(id)?;
                    Cleat::check_aboard(point_m)?;
                }
                Cleat::Fixed(point_m) => check_position("a cleat's position (m)", &point_m.to_array())?,
            }
        }
        Ok(self.insert_line(ends, rope))
    }

    /// Adds a line whose ends and rope are known to be usable.
    pub(crate) fn insert_line(&mut self, ends: [Cleat; 2], rope: Rope) -> LineId {
        let id = LineId(self.state.next_id());
        self.state.lines.insert(id, Line { ends, rope, tension_n: 0.0 });
        id
    }

    /// Removes a line, and returns whether it was there.
    pub fn untie(&mut self, id: LineId) -> bool {
        self.state.lines.remove(&id).is_some()
    }

    /// Returns a line's tension (N) in the latest tick, or `None` if it is gone.
    pub fn tension_n(&self, id: LineId) -> Option<f64> {
        self.state.lines.get(&id).map(|line| line.tension_n)
    }

    /// Returns a line's unstretched length (m), which a [winch](crate::Winch) may have changed, or `None` if it is gone.
    pub fn line_length_m(&self, id: LineId) -> Option<f64> {
        self.state.lines.get(&id).map(|line| line.rope.length_m)
    }

    /// Adds the lines' pulls to the other forces of this tick, which must all be known, and removes those that break.
    pub(super) fn add_line_forces(&mut self) {
        let seconds = self.tick_s();
        let (lines, bodies) = (&mut self.state.lines, &mut self.state.bodies);
        lines.retain(|_, line| line.bodies().all(|id| bodies.contains_key(&id)));
        if lines.is_empty() {
            return;
        }

        for line in lines.values_mut() {
            for end in line.ends {
                if let Cleat::Aboard(id, point_m) = end
                    && let BuoyancyModel::Ship(ship) = &bodies[&id].buoyancy
                {
                    line.rope = ship.wind(line.rope, point_m, line.tension_n, seconds);
                }
            }
        }

        let solver = &mut self.caches.line_solver;
        solver.clear();
        for id in lines.values().flat_map(Line::bodies) {
            let body = &bodies[&id];
            let rigid_body = &self.physics.bodies[body.handle];
            let weight = Wrench::new(self.physics.gravity * rigid_body.mass(), DVec3::ZERO);
            solver.add_body(id, rigid_body, body.net_wrench + weight);
        }
        for line in lines.values() {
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
            line.tension_n = tension_n;
        }
        lines.retain(|_, line| line.tension_n <= line.rope.breaking_n);
    }
}
