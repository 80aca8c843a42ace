//! How a wave's length sets its frequency.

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

/// The dispersion relation of linear gravity waves, ω² = g·k·tanh(k·h), without surface tension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dispersion {
    pub(crate) gravity_m_s2: f64,
    pub(crate) depth: Depth,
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

    /// 2kh / sinh(2kh): 0 in deep water and 1 in the shallows.
    pub(crate) fn shoaling(self, k: f64) -> f64 {
        match self.depth {
            Depth::Deep => 0.0,
            Depth::Metres(h) => 2.0 * k * h / (2.0 * k * h).sinh(),
        }
    }
}
