//! Lift and drag of a wing that stands along the hull's up axis: a rudder, a keel or a sail.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, FloatExt, Vec3Swizzles};

use crate::hull::equation::Equation;

#[derive(Clone, Copy)]
pub(super) struct Foil {
    /// Span over chord.
    pub aspect: f64,
    /// Lift over that of a flat wing.
    pub camber: f64,
    /// The drag coefficient with no lift.
    pub least_drag: f64,
}

impl Foil {
    /// The rise of the lift coefficient with the angle of attack (Helmbold 1942).
    fn slope_per_rad(self) -> f64 {
        self.camber * 2.0 * PI * self.aspect / (2.0 + self.aspect.hypot(2.0))
    }

    /// Stubby wings stall late.
    pub fn stall_rad(self) -> f64 {
        (14.0 + 24.0 / self.aspect).min(35.0).to_radians()
    }

    /// The force coefficient (x, z) for a wing whose leading edge points along `chord_rad` and which moves through the
    /// fluid along `course`, a unit vector. It works the same going astern. Past the stall it is a flat plate.
    pub fn coefficient(self, chord_rad: f64, course: DVec2) -> DVec2 {
        const PLATE: f64 = 1.2;
        let chord = DVec2::from_angle(chord_rad);
        let (sin, cos) = (course.perp_dot(chord), course.dot(chord));
        let lift = self.slope_per_rad() * sin * cos;
        let attached = course.perp() * lift - course * lift * lift / (0.9 * PI * self.aspect);
        let stall = self.stall_rad();
        let stalled = sin.abs().smoothstep(stall.sin(), (stall + 0.2).sin());
        attached.lerp(chord.perp() * PLATE * sin.signum(), stalled) - course * self.least_drag
    }

    /// Adds its force, and gives it. `mass_kg_m` is its area times the fluid's density.
    pub fn push(
        self,
        at_m: DVec3,
        chord_rad: f64,
        mass_kg_m: f64,
        through_m_s: DVec3,
        equation: &mut Equation,
    ) -> DVec3 {
        let (course, speed_m_s) = through_m_s.xz().normalize_and_length();
        let [force_n, normal] = [
            self.coefficient(chord_rad, course) * (0.5 * mass_kg_m * speed_m_s * speed_m_s),
            DVec2::from_angle(chord_rad).perp(),
        ]
        .map(|level| DVec3::new(level.x, 0.0, level.y));
        equation.resist_at(at_m, force_n, normal, 0.5 * mass_kg_m * speed_m_s * self.slope_per_rad().max(2.4));
        force_n
    }
}
