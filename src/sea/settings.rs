//! The description of a whole sea.

use glam::{DVec2, DVec3};

use super::{Depth, Dispersion, MAX_CASCADES, Spectrum, Tile, Waves, tile};
use crate::Result;
use crate::error::{check, require};

/// Everything that decides the waves. Two machines with equal settings have the same sea.
///
/// ```
/// use deepswell::{Depth, SeaSettings, Waves};
///
/// let settings = SeaSettings::new(Waves::wind(12.0, Some(80_000.0)))
///     .with_swell(Waves::swell(1.5, 13.0).coming_from(70_f64.to_radians()))
///     .with_depth(Depth::Metres(40.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeaSettings {
    /// The wind sea.
    pub waves: Waves,
    /// Up to 16 more wave systems, added to the wind sea.
    pub swells: Vec<Waves>,
    /// The depth of the water.
    pub depth: Depth,
    /// Sideways displacement, which sharpens crests, from 0 to 3. At 1, the default, it is Gerstner's.
    pub chop: f64,
    /// From 0.1 to 100.
    pub gravity_m_s2: f64,
    /// The water's density, from 1 to 20,000. It changes how things float, and not the waves.
    pub density_kg_m3: f64,
    /// A steady current (x, z), up to 20 m/s. It carries what floats, and leaves the waves as they are.
    pub current_m_s: DVec2,
    /// The velocity (x, z) of the air that pushes on hulls and sails, up to 100 m/s. With `None`, the default, it is
    /// the wind that raises the waves.
    pub air_m_s: Option<DVec2>,
    /// Chooses the phases: another seed is another sea with the same statistics.
    pub seed: u64,
    /// The repeating squares that hold the waves, from long to short, each 2 to 7.5 times as long as the next.
    /// Changing them reshuffles the waves.
    pub tiles: Vec<Tile>,
}

impl Default for SeaSettings {
    fn default() -> Self {
        Self::new(Waves::default())
    }
}

impl SeaSettings {
    pub(super) const EARTH_GRAVITY_M_S2: f64 = 9.81;

    /// These waves on deep salt water.
    pub fn new(waves: Waves) -> Self {
        Self {
            waves,
            swells: Vec::new(),
            depth: Depth::Deep,
            chop: 1.0,
            gravity_m_s2: Self::EARTH_GRAVITY_M_S2,
            density_kg_m3: 1025.0,
            current_m_s: DVec2::ZERO,
            air_m_s: None,
            seed: 0,
            tiles: tile::usual_tiles(),
        }
    }

    /// Still water.
    pub fn calm() -> Self {
        Self::new(Waves::wind(0.0, None))
    }

    /// The same sea with one more wave system.
    #[must_use]
    pub fn with_swell(mut self, swell: Waves) -> Self {
        self.swells.push(swell);
        self
    }

    /// The same sea over another depth.
    #[must_use]
    pub fn with_depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    /// The same sea with another chop.
    #[must_use]
    pub fn with_chop(self, chop: f64) -> Self {
        Self { chop, ..self }
    }

    /// The same sea with a current (x, z).
    #[must_use]
    pub fn with_current(self, current_m_s: DVec2) -> Self {
        Self { current_m_s, ..self }
    }

    /// The same waves under air that moves at this velocity (x, z).
    #[must_use]
    pub fn with_air(self, air_m_s: DVec2) -> Self {
        Self { air_m_s: Some(air_m_s), ..self }
    }

    /// The same sea state with other phases.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The relation between wavelength and period in this water.
    pub fn dispersion(&self) -> Dispersion {
        Dispersion { gravity_m_s2: self.gravity_m_s2, depth: self.depth }
    }

    pub(crate) fn current(&self) -> DVec3 {
        DVec3::new(self.current_m_s.x, 0.0, self.current_m_s.y)
    }

    pub(super) fn systems(&self) -> impl Iterator<Item = &Waves> {
        std::iter::once(&self.waves).chain(&self.swells)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if let Depth::Metres(depth_m) = self.depth {
            check("depth (m)", depth_m, 0.1..=20_000.0)?;
        }
        check("chop", self.chop, 0.0..=3.0)?;
        check("gravity (m/s²)", self.gravity_m_s2, 0.1..=100.0)?;
        check("density (kg/m³)", self.density_kg_m3, 1.0..=20_000.0)?;
        check("the current's speed (m/s)", self.current_m_s.length(), 0.0..=20.0)?;
        check("the air's speed (m/s)", self.air_m_s.unwrap_or_default().length(), 0.0..=100.0)?;
        check("the number of swells", self.swells.len() as f64, 0.0..=16.0)?;
        self.systems().try_for_each(|waves| waves.check(self.depth))?;
        tile::check_tiles(&self.tiles)?;
        let regular = self.systems().filter(|waves| waves.spectrum == Spectrum::Regular).count();
        require(
            self.tiles.len() + regular <= MAX_CASCADES,
            "a sea holds at most 8 tiles and regular waves together; remove some",
        )
    }
}
