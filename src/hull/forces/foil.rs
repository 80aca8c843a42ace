//! The lift and drag of a wing: a rudder, a keel, a hydroplane or a sail.
//!
//! force = ½·ρ·area·v²·coefficient
//!
//! While the flow is attached, the lift follows Helmbold's slope for a wing of low aspect ratio, and the induced drag is
//! C_L² / (π·e·aspect ratio). Past the stall the wing is a flat plate.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, FloatExt};

use crate::hull::equation::MotionEquation;

/// The span efficiency e in the induced drag.
const SPAN_EFFICIENCY: f64 = 0.9;
/// The normal force coefficient of a stalled flat plate.
const PLATE_COEFFICIENT: f64 = 1.2;
/// The range of angles over which attached flow gives way to stalled flow.
const STALL_WIDTH_RAD: f64 = 0.2;

#[derive(Clone, Copy)]
pub(super) struct Foil {
    /// The span over the chord.
    pub aspect_ratio: f64,
    /// Its lift over that of a flat wing.
    pub camber_factor: f64,
    /// The drag coefficient at zero lift.
    pub zero_lift_drag: f64,
    /// The angle of attack at which it begins to stall.
    pub stall_rad: f64,
}

/// How a foil is set in the flow on one tick.
pub(super) struct FoilFlow {
    /// The centre of effort.
    pub position_m: DVec3,
    /// The unit vector square to the foil at rest, which is starboard for an upright one and up for a level one.
    pub across: DVec3,
    /// The direction of the leading edge, from the bow toward `across`.
    pub chord_rad: f64,
    /// The foil's area times the fluid's density.
    pub area_density_kg_m: f64,
    /// The foil's velocity through the fluid.
    pub relative_m_s: DVec3,
}

impl Foil {
    /// Returns a blade in the water, whose root is against the hull. Stubby blades stall late, and so does any in the
    /// turbulent flow about a stern.
    pub fn blade(area_m2: f64, span_m: f64) -> Self {
        /// The hull stops the flow round that end, which is nearly as good as twice the span.
        const END_PLATE_FACTOR: f64 = 1.6;
        let aspect_ratio = END_PLATE_FACTOR * span_m * span_m / area_m2;
        let stall_rad = (24.0 + 24.0 / aspect_ratio).min(45.0).to_radians();
        Self { aspect_ratio, camber_factor: 1.0, zero_lift_drag: 0.01, stall_rad }
    }

    /// Adds its force, and returns it.
    pub fn apply_force(self, flow: FoilFlow, equation: &mut MotionEquation) -> DVec3 {
        let in_3d = |vector: DVec2| DVec3::X * vector.x + flow.across * vector.y;
        let (course, speed_m_s) =
            DVec2::new(flow.relative_m_s.x, flow.relative_m_s.dot(flow.across)).normalize_and_length();
        let half_flow_kg_s = 0.5 * flow.area_density_kg_m * speed_m_s;
        let force_n = in_3d(self.force_coefficient(flow.chord_rad, course) * (half_flow_kg_s * speed_m_s));

        // The force grows with the sideways speed by the lift slope or, face on, by twice the plate's coefficient.
        let normal = in_3d(DVec2::from_angle(flow.chord_rad).perp());
        let damping_kg_s = half_flow_kg_s * self.lift_slope_per_rad().max(2.0 * PLATE_COEFFICIENT);
        equation.add_implicit_force_at(flow.position_m, force_n, normal, damping_kg_s);
        force_n
    }

    /// Returns the force coefficient (x, z) of a wing whose leading edge points along `chord_rad`, and which moves
    /// through the fluid along the unit vector `course`. The wing works equally well going astern.
    pub fn force_coefficient(self, chord_rad: f64, course: DVec2) -> DVec2 {
        let chord = DVec2::from_angle(chord_rad);
        let (sin_attack, cos_attack) = (course.perp_dot(chord), course.dot(chord));
        let lift = self.lift_slope_per_rad() * sin_attack * cos_attack;
        let attached = course.perp() * lift - course * lift * lift / (SPAN_EFFICIENCY * PI * self.aspect_ratio);
        let stalled = chord.perp() * PLATE_COEFFICIENT * sin_attack.signum();

        let stall_rad = self.stall_rad;
        let separation = sin_attack.abs().smoothstep(stall_rad.sin(), (stall_rad + STALL_WIDTH_RAD).sin());
        attached.lerp(stalled, separation) - course * self.zero_lift_drag
    }

    /// Returns the rise of the lift coefficient with the angle of attack (Helmbold 1942).
    fn lift_slope_per_rad(self) -> f64 {
        self.camber_factor * 2.0 * PI * self.aspect_ratio / (2.0 + self.aspect_ratio.hypot(2.0))
    }
}
