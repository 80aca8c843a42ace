//! How a wave's length sets its frequency.

use glam::DVec2;

/// The depth of the water, the same everywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Depth {
    /// No wave feels the bottom.
    #[default]
    Deep,
    /// This many metres, from 0.1 to 20,000.
    Metres(f64),
}

impl Depth {
    /// Breaking keeps a sea's significant height under about this share of the depth.
    pub(crate) const BREAKING_HS_OVER_DEPTH: f64 = 0.55;
}

/// The dispersion relation of linear gravity waves, ω² = g·k·tanh(k·h), without surface tension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dispersion {
    pub(crate) gravity_m_s2: f64,
    pub(crate) depth: Depth,
}

/// What is left of a wave's pressure, as a head of water, at some depth under its surface. Gradients are upward.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decay {
    /// For each metre of the wave's height there.
    pub head: f64,
    pub head_gradient_per_m: f64,
    /// A steady head (1/m) and its gradient (1/m²) to add, for each m² of the wave's variance.
    pub mean: DVec2,
    /// What each unit of chop adds to those.
    pub mean_per_chop: DVec2,
}

impl Dispersion {
    /// Angular frequency (rad/s) of a wave with wavenumber `k` (rad/m).
    pub fn angular_frequency(self, k: f64) -> f64 {
        (self.gravity_m_s2 * k * self.orbit_roundness(k)).sqrt()
    }

    /// Wavenumber (rad/m) of a wave with angular frequency `omega` (rad/s).
    pub fn wavenumber(self, omega: f64) -> f64 {
        let deep = omega * omega / self.gravity_m_s2;
        match self.depth {
            Depth::Metres(h) if deep > 0.0 => {
                // Eckart's estimate is within 5%, so four Newton steps on kh·tanh(kh) reach full precision.
                let target = deep * h;
                let mut kh = target / target.tanh().sqrt();
                for _ in 0..4 {
                    let tanh = kh.tanh();
                    kh -= (kh * tanh - target) / (tanh + kh * (1.0 - tanh * tanh));
                }
                kh / h
            }
            _ => deep,
        }
    }

    /// Speed (m/s) at which the energy of waves with wavenumber `k` (rad/m) travels: dω/dk.
    pub fn group_speed(self, k: f64) -> f64 {
        0.5 * self.angular_frequency(k) / k * (1.0 + self.shoaling(k))
    }

    /// Height over width of a surface particle's orbit, tanh(k·h): a circle in deep water, flat in the shallows.
    pub(crate) fn orbit_roundness(self, k: f64) -> f64 {
        match self.depth {
            Depth::Deep => 1.0,
            Depth::Metres(h) => (k * h).tanh(),
        }
    }

    /// Airy's cosh k(h − d) / cosh kh, at `depth_m` under a wave with wavenumber `k` (rad/m).
    ///
    /// Measuring depth from a moving, chopped surface gives the pressure a false mean, which would make a neutral float
    /// creep up or down. The steady part swaps that for the true one, −ρ⟨w²⟩ (Longuet-Higgins and Stewart 1964).
    pub(crate) fn decay(self, k: f64, depth_m: f64) -> Decay {
        let (direct, echo, bed) = match self.depth {
            Depth::Deep => ((-k * depth_m).exp(), 0.0, 0.0),
            Depth::Metres(h) => {
                ((-k * depth_m.min(h)).exp(), (-k * (2.0 * h - depth_m.min(h))).exp(), (-2.0 * k * h).exp())
            }
        };
        let (cosh, sinh) = ((direct + echo) / (1.0 + bed), (direct - echo) / (1.0 + bed));
        let tanh = self.orbit_roundness(k);
        Decay {
            head: cosh,
            head_gradient_per_m: k * sinh,
            mean: DVec2::new(k * (sinh - sinh * sinh / tanh), k * k * (cosh - 2.0 * cosh * sinh / tanh)),
            mean_per_chop: DVec2::new(k * cosh, k * k * sinh) / tanh,
        }
    }

    /// 2kh / sinh(2kh): 0 in deep water and 1 in the shallows.
    pub(crate) fn shoaling(self, k: f64) -> f64 {
        match self.depth {
            Depth::Deep => 0.0,
            Depth::Metres(h) => 2.0 * k * h / (2.0 * k * h).sinh(),
        }
    }
}
