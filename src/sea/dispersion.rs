//! Linear (Airy) wave theory: how a wave's length sets its frequency, and how its pressure decays with depth.

use glam::DVec2;

/// The depth of the water, which is the same everywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Depth {
    /// Deep water, in which no wave feels the bottom.
    #[default]
    Deep,
    /// A finite depth, from 0.1 to 20,000 m.
    Metres(f64),
}

impl Depth {
    /// Depth-induced breaking keeps a sea's significant height under about this share of the depth.
    pub(crate) const BREAKING_HS_OVER_DEPTH: f64 = 0.55;
}

/// The dispersion relation of linear gravity waves, ω² = g·k·tanh(k·h), without surface tension.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "Airy")]
pub struct Dispersion {
    pub(crate) gravity_m_s2: f64,
    pub(crate) depth: Depth,
}

/// What is left of a wave's pressure at some depth under its surface. Pressure is given as a head of water, and
/// gradients point upward.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PressureDecay {
    /// The head for each metre that the wave raises the surface above.
    pub head: f64,
    pub head_gradient_per_m: f64,
    /// A steady head (x, in 1/m) and its gradient (y, in 1/m²) to add, for each m² of the wave's variance.
    pub mean: DVec2,
    /// What each unit of chop adds to `mean`.
    pub mean_per_chop: DVec2,
}

impl Dispersion {
    /// The angular frequency (rad/s) of a wave with the wavenumber `k` (rad/m).
    pub fn angular_frequency(self, k: f64) -> f64 {
        (self.gravity_m_s2 * k * self.tanh_kh(k)).sqrt()
    }

    /// The wavenumber (rad/m) of a wave with the angular frequency `omega` (rad/s).
    pub fn wavenumber(self, omega: f64) -> f64 {
        let deep_k = omega * omega / self.gravity_m_s2;
        match self.depth {
            Depth::Metres(h) if deep_k > 0.0 => solve_for_kh(deep_k * h) / h,
            _ => deep_k,
        }
    }

    /// The group speed dω/dk (m/s), at which the energy of waves with the wavenumber `k` (rad/m) travels.
    #[doc(alias = "group velocity")]
    pub fn group_speed(self, k: f64) -> f64 {
        0.5 * self.angular_frequency(k) / k * (1.0 + self.shallowness(k))
    }

    /// tanh(k·h), which is the height of a surface particle's orbit over its width. The orbit is a circle in deep
    /// water, and flat in the shallows.
    pub(crate) fn tanh_kh(self, k: f64) -> f64 {
        match self.depth {
            Depth::Deep => 1.0,
            Depth::Metres(h) => (k * h).tanh(),
        }
    }

    /// 2kh / sinh(2kh), which runs from 0 in deep water to 1 in the shallows.
    pub(crate) fn shallowness(self, k: f64) -> f64 {
        match self.depth {
            Depth::Deep => 0.0,
            Depth::Metres(h) => 2.0 * k * h / (2.0 * k * h).sinh(),
        }
    }

    /// Airy's pressure response factor, cosh k(h − d) / cosh kh, at the depth d under a wave with the wavenumber `k`.
    ///
    /// Measuring depth from a moving, chopped surface gives the pressure a false mean, which would make a neutral float
    /// creep up or down. The steady part swaps that for the true mean, −ρ⟨w²⟩ (Longuet-Higgins and Stewart 1964).
    pub(crate) fn pressure_decay(self, k: f64, depth_m: f64) -> PressureDecay {
        // Written as decaying exponentials, the hyperbolic functions cannot overflow. The second term is that of the
        // surface's mirror image in the bed.
        let (direct, mirrored, mirrored_at_surface) = match self.depth {
            Depth::Deep => ((-k * depth_m).exp(), 0.0, 0.0),
            Depth::Metres(h) => {
                let d = depth_m.min(h);
                ((-k * d).exp(), (-k * (2.0 * h - d)).exp(), (-2.0 * k * h).exp())
            }
        };
        let cosh = (direct + mirrored) / (1.0 + mirrored_at_surface);
        let sinh = (direct - mirrored) / (1.0 + mirrored_at_surface);
        let tanh = self.tanh_kh(k);
        PressureDecay {
            head: cosh,
            head_gradient_per_m: k * sinh,
            mean: DVec2::new(k * (sinh - sinh * sinh / tanh), k * k * (cosh - 2.0 * cosh * sinh / tanh)),
            mean_per_chop: DVec2::new(k * cosh, k * k * sinh) / tanh,
        }
    }
}

/// Solves kh·tanh(kh) = `deep_kh` by Newton's method.
fn solve_for_kh(deep_kh: f64) -> f64 {
    // Eckart's estimate is within 5%, so four steps reach full precision.
    const NEWTON_STEPS: u32 = 4;
    let mut kh = deep_kh / deep_kh.tanh().sqrt();
    for _ in 0..NEWTON_STEPS {
        let tanh = kh.tanh();
        kh -= (kh * tanh - deep_kh) / (tanh + kh * (1.0 - tanh * tanh));
    }
    kh
}
