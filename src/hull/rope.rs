//! Mooring and tow lines, as damped springs that only pull. Their tension is integrated by backward Euler.

use crate::Result;
use crate::error::check;

/// The damping ratio of a line's stretching. It is a tuned value.
const DAMPING_RATIO: f64 = 0.25;
/// The working load over the strain that it causes, which is a tenth for nylon.
const STIFFNESS_PER_WORKING_LOAD: f64 = 10.0;

/// An elastic line, which pulls only when it is taut.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "mooring line", alias = "tow line", alias = "cable")]
pub struct Rope {
    /// The unstretched length.
    pub length_m: f64,
    /// The tension for each metre of stretch.
    pub stiffness_n_m: f64,
    /// The tension at which it breaks. By default it never does.
    pub breaking_n: f64,
}

impl Rope {
    /// Creates a line that stretches by a tenth under `working_n`, as nylon does under its working load.
    pub fn new(length_m: f64, working_n: f64) -> Self {
        Self { length_m, stiffness_n_m: STIFFNESS_PER_WORKING_LOAD * working_n / length_m, breaking_n: f64::INFINITY }
    }

    /// Sets the tension at which it breaks.
    #[must_use]
    pub fn breaking_at(self, breaking_n: f64) -> Self {
        Self { breaking_n, ..self }
    }

    /// Returns the tension (N) to hold for `seconds`, when its ends are `distance_m` apart and separating at
    /// `parting_m_s`. `mass_kg` is the reduced mass of the two ends.
    ///
    /// The result is the tension at the end of the step, so no stiffness can make it unstable. Where several lines
    /// pull on one body, give each an equal share of the mass.
    pub fn tension_n(&self, distance_m: f64, parting_m_s: f64, mass_kg: f64, seconds: f64) -> f64 {
        self.damped_tension_n(self.damping_kg_s(mass_kg), distance_m, parting_m_s, mass_kg, seconds)
    }

    /// Returns the damping coefficient for this reduced mass. Critical damping is 2·√(stiffness·mass).
    pub(crate) fn damping_kg_s(&self, mass_kg: f64) -> f64 {
        2.0 * DAMPING_RATIO * (self.stiffness_n_m * mass_kg).sqrt()
    }

    /// Returns the tension by backward Euler, in which the tension itself slows the separation of the ends.
    pub(crate) fn damped_tension_n(
        &self,
        damping_kg_s: f64,
        distance_m: f64,
        parting_m_s: f64,
        mass_kg: f64,
        seconds: f64,
    ) -> f64 {
        let spring_n = self.stiffness_n_m * (distance_m + parting_m_s * seconds - self.length_m);
        let spring_kg_s = self.stiffness_n_m * seconds;
        let damped_n =
            (spring_n + damping_kg_s * parting_m_s) / (1.0 + (spring_kg_s + damping_kg_s) * seconds / mass_kg);
        // A line that has only just come taut cannot yet brake, so damping at most doubles the spring's tension.
        let doubled_n = 2.0 * spring_n / (1.0 + 2.0 * spring_kg_s * seconds / mass_kg);
        damped_n.min(doubled_n).max(0.0)
    }

    /// Checks its length, its stiffness and its breaking load.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn check(&self) -> Result<()> {
        check("a line's length (m)", self.length_m, 0.01..=1e5)?;
        check("a line's stiffness (N/m)", self.stiffness_n_m, 1e-3..=1e15)?;
        check("a line's breaking load (N)", self.breaking_n, 1e-3..=f64::INFINITY)
    }
}
