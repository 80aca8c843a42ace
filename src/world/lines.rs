//! Mooring and tow lines between bodies.

use glam::DVec3;

use super::body::state_of;
use super::line_solver::LineEnd;
use super::{World, missing};
use crate::error::{check, check_position, require};
use crate::{BodyId, Result, Rope, Wrench};

/// Where one end of a line is made fast.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cleat {
    /// To a body, at this point (m) along its own axes from its centre of mass.
    Aboard(BodyId, DVec3),
    /// To this point (m) of the world.
    Fixed(DVec3),
}

/// Names one line of a [`World`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LineId(u64);

pub(super) struct Line {
    ends: [Cleat; 2],
    rope: Rope,
    tension_n: f64,
}

impl Line {
    fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.ends.into_iter().filter_map(|end| if let Cleat::Aboard(id, _) = end { Some(id) } else { None })
    }
}

impl Cleat {
    pub(crate) fn check_aboard(point_m: DVec3) -> Result<()> {
        check("a cleat's distance from its body (m)", point_m.length(), 0.0..=1e4)
    }
}

impl World {
    /// Makes a line fast at both ends. It is gone once it parts, or a body at either end is removed.
    ///
    /// # Errors
    /// If a number is out of range, a body has been removed, or neither end is aboard.
    pub fn tie(&mut self, ends: [Cleat; 2], rope: Rope) -> Result<LineId> {
        rope.check()?;
        require(ends.iter().any(|end| matches!(end, Cleat::Aboard(..))), "a line needs one end aboard a body")?;
        for end in ends {
            match end {
                Cleat::Aboard(id, _) if !self.bodies.contains_key(&id) => return Err(missing()),
                Cleat::Aboard(_, point_m) => Cleat::check_aboard(point_m)?,
                Cleat::Fixed(point_m) => check_position("a cleat's position (m)", &point_m.to_array())?,
            }
        }
        Ok(self.tie_unchecked(ends, rope))
    }

    pub(crate) fn tie_unchecked(&mut self, ends: [Cleat; 2], rope: Rope) -> LineId {
        let id = LineId(self.new_id().0);
        self.lines.insert(id, Line { ends, rope, tension_n: 0.0 });
        id
    }

    /// Casts a line off, and says whether it was there.
    pub fn untie(&mut self, id: LineId) -> bool {
        self.lines.remove(&id).is_some()
    }

    /// A line's pull (N) in the latest tick, or `None` if it is gone.
    pub fn tension_n(&self, id: LineId) -> Option<f64> {
        self.lines.get(&id).map(|line| line.tension_n)
    }

    /// Adds the lines' pulls to the other forces of this tick, which must all be known.
    pub(super) fn pull_lines(&mut self, seconds: f64) {
        let Self { lines, bodies, physics, line_solver: solver, .. } = self;
        lines.retain(|_, line| line.bodies().all(|id| bodies.contains_key(&id)));
        if lines.is_empty() {
            return;
        }
        solver.clear();
        for id in lines.values().flat_map(Line::bodies) {
            bodies.entry(id).and_modify(|body| body.is_tied = true);
        }
        for (&id, body) in bodies.iter_mut() {
            if std::mem::take(&mut body.is_tied) {
                let rigid = &physics.bodies[body.handle];
                let weight = Wrench::new(physics.gravity * rigid.mass(), DVec3::ZERO);
                solver.add_body(id, rigid, body.pushes + weight);
            }
        }
        for line in lines.values() {
            let ends = line.ends.map(|end| match end {
                Cleat::Fixed(point_m) => LineEnd::fixed(point_m),
                Cleat::Aboard(id, point_m) => {
                    let state = state_of(&physics.bodies[bodies[&id].handle]);
                    solver.end_aboard(id, state.position_m, state.world_from_body * point_m)
                }
            });
            solver.add_line(ends, line.rope, line.tension_n, seconds);
        }
        solver.solve(seconds);

        for (id, wrench) in solver.wrenches() {
            bodies.entry(id).and_modify(|body| body.pushes += wrench);
        }
        for (line, tension_n) in lines.values_mut().zip(solver.tensions_n()) {
            line.tension_n = tension_n;
        }
        lines.retain(|_, line| line.tension_n <= line.rope.breaking_n);
    }
}
