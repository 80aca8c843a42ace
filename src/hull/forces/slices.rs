//! What the strip forces share: the water at each strip, and the exchange of momentum with the slices that pass by.
//!
//! In slender-body theory, a hull under way passes through thin slices of water that stay where they are. Each slice
//! sees a two-dimensional section that changes with time, which is why the method is also called 2D+t. A slice carries
//! momentum m·w, where m is the section's added mass and w its velocity across the flow. The hull feels the opposite of
//! whatever the slices gain as they go from one strip to the next:
//!
//! force = −speed·(m·Δw + w·Δm)
//!
//! The rest of the slices' momentum changes with time and not with place. That is [radiation](super::radiation) and
//! [slamming](super::slamming).

use glam::{DVec3, FloatExt};

use super::context::ForceContext;
use crate::hull::Wrench;
use crate::hull::equation::MotionEquation;
use crate::hull::lines::{STRIPS, Strip, StripLevel};
use crate::hull::spatial_algebra::SpatialMatrix;

/// A slice is taken to spend at least this many ticks under the hull, since none can be exchanged faster.
const MIN_TICKS_UNDER_HULL: f64 = 2.0;

/// The water at one strip, on one tick.
#[derive(Clone, Copy, Default)]
pub(super) struct StripWater {
    /// How far the keel is under the surface, along the hull's up axis.
    pub immersion_m: f64,
    /// How much deeper it is for each metre to starboard.
    pub immersion_slope: f64,
    /// The section as far up as the surface.
    pub wet: StripLevel,
    /// How far it is from floating to being deeply sunk, from 0 to 1.
    pub sunk: f64,
    pub velocity_m_s: DVec3,
}

/// The water at every strip of a hull under way.
pub(in crate::hull) struct Slices<'a> {
    strips: &'a [Strip],
    water: [StripWater; STRIPS],
    is_going_astern: bool,
    /// The speed at which the slices pass.
    pub(super) speed_m_s: f64,
    /// How far the strips apply, from 0 to 1. They do not for a hull that floats on its side or upside down.
    pub(super) weight: f64,
}

impl<'a> Slices<'a> {
    /// Reads the water from the patches. It returns `None` for a hull that is dry, capsized or not moving.
    pub fn new(context: &ForceContext<'a>) -> Option<Self> {
        /// A hull that is this near its side is treated as being tilted only so far.
        const MIN_COS_TILT: f64 = 0.3;
        let ForceContext { lines, mesh, wetted, headway_m_s, .. } = *context;
        let deeply_sunk = (wetted.submergence_m / mesh.size_m.y).min(1.0);
        let weight = context.up.y.smoothstep(MIN_COS_TILT, 2.0 * MIN_COS_TILT).max(deeply_sunk);
        if weight == 0.0 || wetted.area_m2 == 0.0 || headway_m_s == 0.0 {
            return None;
        }

        let mut water = [StripWater::default(); STRIPS];
        for (water, strip) in water.iter_mut().zip(&lines.strips) {
            let keel_m = DVec3::new(strip.x_m, strip.keel_y_m, strip.centreline_z_m);
            let [port, starboard] = strip.patches.map(|index| (&mesh.patches[index], &wetted.samples[index]));
            let head_m = port.1.head_at(port.0, keel_m).midpoint(starboard.1.head_at(starboard.0, keel_m));
            let gradient = port.1.head_gradient.midpoint(starboard.1.head_gradient);
            let per_rise = (-gradient.y).max(MIN_COS_TILT).recip();
            let immersion_m = (head_m * per_rise).max(deeply_sunk * 2.0 * strip.height_m - strip.height_m);
            *water = StripWater {
                immersion_m,
                immersion_slope: gradient.z * per_rise,
                wet: strip.immersed(immersion_m),
                sunk: (immersion_m / strip.height_m - 1.0).clamp(0.0, 1.0),
                velocity_m_s: port.1.velocity_m_s.midpoint(starboard.1.velocity_m_s),
            };
        }
        let speed_m_s = headway_m_s.abs().min(lines.length_m / (MIN_TICKS_UNDER_HULL * context.seconds));
        Some(Self { strips: &lines.strips, water, is_going_astern: headway_m_s < 0.0, speed_m_s, weight })
    }

    /// Returns the strips in the order in which a slice meets them.
    pub(super) fn downstream(&self) -> impl DoubleEndedIterator<Item = (&'a Strip, &StripWater)> {
        let index = |order: usize| if self.is_going_astern { order } else { STRIPS - 1 - order };
        (0..STRIPS).map(index).map(|index| (&self.strips[index], &self.water[index]))
    }

    /// Returns the unit vector along the hull, the way that it is going.
    pub(super) fn course(&self) -> DVec3 {
        if self.is_going_astern { DVec3::NEG_X } else { DVec3::X }
    }
}

/// One section as a slice sees it, for motion along one direction.
#[derive(Clone, Copy, Default)]
pub(super) struct SliceState {
    /// The centre of pressure.
    pub point_m: DVec3,
    /// The direction of the motion and of the force. Its part along the hull or across it need not be of unit length.
    pub normal: DVec3,
    /// The added mass of each metre.
    pub mass_kg_m: f64,
    /// The section's velocity along the normal, over the ground.
    pub hull_m_s: f64,
    /// The water's velocity along the normal.
    pub water_m_s: f64,
}

impl SliceState {
    #[inline]
    pub fn new(context: &ForceContext, water: &StripWater, point_m: DVec3, normal: DVec3, mass_kg_m: f64) -> Self {
        // The mean flow is taken off both, so that only the waves are left in the water's part.
        let mean_m_s = context.wetted.water_velocity_m_s;
        let hull_m_s = (context.velocity.at(point_m) - mean_m_s).dot(normal);
        Self { point_m, normal, mass_kg_m, hull_m_s, water_m_s: (water.velocity_m_s - mean_m_s).dot(normal) }
    }

    /// Returns the state of a slice that has not yet met this section.
    #[inline]
    pub fn untouched(self) -> Self {
        Self { mass_kg_m: 0.0, ..self }
    }
}

/// How the flow behaves between two strips. Each is a fraction, from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Separation {
    /// How much of the momentum that a shrinking section would take back stays in the water, as a shed vortex.
    pub shed: f64,
    /// How much of a growing section's leading-edge suction is thrown away as spray. Air then also gets in under a
    /// section that moves away from the water, so that it carries no momentum.
    pub spray: f64,
}

/// Returns the wrench on the hull as the slices pass from one strip to the next.
#[inline]
pub(super) fn exchange(slices: &Slices, from: &SliceState, to: &SliceState, separation: Separation) -> Wrench {
    // The waves' own acceleration is in the radiation force, so only the hull's velocity differs between the strips.
    let water_m_s = from.water_m_s.midpoint(to.water_m_s);
    let carried = |hull_m_s: f64| hull_m_s - water_m_s - separation.spray * (hull_m_s - water_m_s).max(0.0);
    let (from_m_s, to_m_s) = (carried(from.hull_m_s), carried(to.hull_m_s));
    let mean_m_s = from_m_s.midpoint(to_m_s);

    let gain_kg_m = to.mass_kg_m - from.mass_kg_m;
    let (counted_kg_m, attached) =
        if gain_kg_m > 0.0 { (gain_kg_m, 1.0 - separation.spray) } else { (gain_kg_m * (1.0 - separation.shed), 1.0) };
    let momentum_kg_s = from.mass_kg_m.midpoint(to.mass_kg_m) * (to_m_s - from_m_s) + mean_m_s * counted_kg_m;

    let mut wrench = Wrench::ZERO;
    let force_n = from.normal.midpoint(to.normal) * (-slices.speed_m_s * momentum_kg_s);
    wrench.add_force_at(from.point_m.midpoint(to.point_m), force_n);
    // Suction along the hull makes the attached flow free of drag, as d'Alembert showed that it must be.
    // It needs a flow that is mostly along the hull, or a hull that only bobbed would be driven ahead.
    let crossing_m_s = mean_m_s.abs().min(slices.speed_m_s);
    wrench.force_n += slices.course() * (0.5 * crossing_m_s * crossing_m_s * counted_kg_m * attached);
    wrench
}

/// Sums the stiff part of the exchange, which is the damping of every place where a slice gains mass.
#[derive(Default)]
pub(super) struct EntryDamping {
    sum_kg_m: f64,
    first_moment_kg: f64,
    second_moment_kg_m: f64,
}

impl EntryDamping {
    #[inline]
    pub fn add(&mut self, from: &SliceState, to: &SliceState) {
        let (gain_kg_m, x_m) = ((to.mass_kg_m - from.mass_kg_m).max(0.0), to.point_m.x);
        self.sum_kg_m += gain_kg_m;
        self.first_moment_kg += gain_kg_m * x_m;
        self.second_moment_kg_m += gain_kg_m * x_m * x_m;
    }

    /// Adds a wrench whose damping along `direction` is taken implicitly, as two points with the same moments.
    pub fn apply(&self, wrench: Wrench, direction: DVec3, speed_m_s: f64, equation: &mut MotionEquation) {
        let mut damping_kg_s = SpatialMatrix::ZERO;
        if self.sum_kg_m > 0.0 {
            let mean_m = self.first_moment_kg / self.sum_kg_m;
            let spread_m = (self.second_moment_kg_m / self.sum_kg_m - mean_m * mean_m).max(0.0).sqrt();
            for x_m in [mean_m - spread_m, mean_m + spread_m] {
                damping_kg_s.add_point_along(DVec3::X * x_m, direction, 0.5 * speed_m_s * self.sum_kg_m);
            }
        }
        equation.add_implicit_wrench(wrench, damping_kg_s);
    }
}
