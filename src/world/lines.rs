//! Mooring and tow lines between bodies.

use glam::DVec3;

use super::body::state_of;
use super::{World, missing};
use crate::error::{check, check_position, require};
use crate::{BodyId, Result, Rope};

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
        let id = LineId(self.new_id().0);
        self.lines.insert(id, Line { ends, rope, tension_n: 0.0 });
        Ok(id)
    }

    /// Casts a line off, and says whether it was there.
    pub fn untie(&mut self, id: LineId) -> bool {
        self.lines.remove(&id).is_some()
    }

    /// A line's pull (N) in the latest tick, or `None` if it is gone.
    pub fn tension_n(&self, id: LineId) -> Option<f64> {
        self.lines.get(&id).map(|line| line.tension_n)
    }

    pub(super) fn pull_lines(&mut self, seconds: f64) {
        let Self { lines, bodies, physics, .. } = self;
        lines.retain(|_, line| {
            let placed = line.ends.map(|end| match end {
                Cleat::Fixed(point_m) => Some((point_m, None)),
                Cleat::Aboard(id, point_m) => {
                    let rigid = &physics.bodies[bodies.get(&id)?.handle];
                    Some((state_of(rigid).to_world(point_m), Some((id, rigid))))
                }
            });
            let [Some(first), Some(second)] = placed else { return false };
            let (along, distance_m) = (second.0 - first.0).normalize_and_length();
            let aboard = [(first, along), (second, -along)].map(|((point_m, body), toward)| {
                body.map(|(id, rigid)| (id, rigid, point_m - rigid.translation(), toward))
            });

            let (mut parting_m_s, mut mobility_per_kg) = (0.0, 0.0);
            for (_, rigid, arm_m, toward) in aboard.into_iter().flatten() {
                let (mass, lever_m) = (rigid.mass_properties(), arm_m.cross(toward));
                parting_m_s -= rigid.linvel().dot(toward) + rigid.angvel().dot(lever_m);
                let turning = rigid.rotation().inverse() * lever_m;
                mobility_per_kg += mass.local_mprops.inv_mass
                    + turning.dot(mass.local_mprops.reconstruct_inverse_inertia_matrix() * turning);
            }
            line.tension_n = line.rope.tension_n(distance_m, parting_m_s, mobility_per_kg.recip(), seconds);
            for (id, _, arm_m, toward) in aboard.into_iter().flatten() {
                let pull_n = toward * line.tension_n.min(line.rope.breaking_n);
                bodies.entry(id).and_modify(|body| body.pushes.push(arm_m, pull_n));
            }
            line.tension_n <= line.rope.breaking_n
        });
    }
}
