//! The description of a whole sea.

use glam::{DVec2, DVec3};

use super::{Change, Depth, Dispersion, MAX_CASCADES, Measured, Shelter, Tile, Transition, Waves, cascade, tile};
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
    /// A measured spectrum, which takes the wind sea's place. If it has no directions, it keeps the wind sea's bearing
    /// and spreading.
    pub measured: Option<Measured>,
    /// Up to 32 changes to other sea states, in order of their starts. At most 3 may be under way at once.
    pub weather: Vec<Change>,
    /// A map that lowers the waves from place to place. [`Land::shelter`](crate::Land::shelter) derives one.
    pub shelter: Option<Shelter>,
    /// A time after which the sea repeats, from 1 to 10⁶. Each wave's frequency is rounded to fit it.
    pub loop_s: Option<f64>,
    /// The depth of the water.
    pub depth: Depth,
    /// Sideways displacement, which sharpens crests, from 0 to 3. At 1, the default, it is Gerstner's. A sea that
    /// is too steep for it uses less, as [`Sea::chop`](crate::Sea::chop) reports.
    pub chop: f64,
    /// From 0.1 to 100.
    pub gravity_m_s2: f64,
    /// The water's density, from 1 to 20,000. It changes how things float, and not the waves.
    pub density_kg_m3: f64,
    /// A steady current (x, z), up to 20 m/s. It carries the waves, their foam, and whatever floats.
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
    pub(crate) const EARTH_GRAVITY_M_S2: f64 = 9.81;

    /// These waves on deep salt water.
    pub fn new(waves: Waves) -> Self {
        Self {
            waves,
            swells: Vec::new(),
            measured: None,
            weather: Vec::new(),
            shelter: None,
            loop_s: None,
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

    /// The same sea with a measured spectrum for its wind sea.
    #[must_use]
    pub fn with_measured(self, measured: Measured) -> Self {
        Self { measured: Some(measured), ..self }
    }

    /// The same sea, lowered by a map.
    #[must_use]
    pub fn with_shelter(self, shelter: Shelter) -> Self {
        Self { shelter: Some(shelter), ..self }
    }

    /// The same sea until a change begins, which is put in its place among the others.
    #[must_use]
    pub fn with_change(mut self, change: Change) -> Self {
        let place = self.weather.partition_point(|it| it.transition.start_s <= change.transition.start_s);
        self.weather.insert(place, change);
        self
    }

    /// The same sea from `time_s` on, without the changes that are over by then.
    #[must_use]
    pub fn since(&self, time_s: f64) -> Self {
        let over = self.weather.iter().rposition(|it| it.transition.end_s() <= time_s).map_or(0, |last| last + 1);
        Self { weather: self.weather[over..].to_vec(), ..self.stages().swap_remove(over) }
    }

    /// The steady sea before any change, and after each.
    pub(crate) fn stages(&self) -> Vec<Self> {
        let mut stages = vec![Self { weather: Vec::new(), ..self.clone() }];
        for Change { waves, swells, measured, air_m_s, shelter, .. } in self.weather.iter().cloned() {
            let before = stages[stages.len() - 1].clone();
            let shelter = shelter.or(before.shelter);
            stages.push(Self { waves, swells, measured, air_m_s, shelter, ..before });
        }
        stages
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
        self.measured.is_none().then_some(&self.waves).into_iter().chain(&self.swells)
    }

    /// The speed (m/s) of the wind that raises the waves, and the way that it blows.
    pub(super) fn wind(&self) -> (f64, DVec2) {
        match &self.measured {
            Some(it) => (it.wind_m_s(self.gravity_m_s2), it.downwind().unwrap_or(self.waves.direction())),
            None => (self.waves.wind_m_s(self.dispersion()), self.waves.direction()),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if let Depth::Metres(depth_m) = self.depth {
            check("depth (m)", depth_m, 0.1..=20_000.0)?;
        }
        check("chop", self.chop, 0.0..=3.0)?;
        check("gravity (m/s²)", self.gravity_m_s2, 0.1..=100.0)?;
        check("density (kg/m³)", self.density_kg_m3, 1.0..=20_000.0)?;
        check("the current's speed (m/s)", self.current_m_s.length(), 0.0..=20.0)?;
        check("the loop's length (s)", self.loop_s.unwrap_or(1.0), 1.0..=1e6)?;
        require(
            self.loop_s.is_none() || self.weather.is_empty(),
            "a sea whose weather changes cannot loop; choose one",
        )?;
        tile::check_tiles(&self.tiles)?;
        Transition::check_all(self.weather.iter().map(|change| change.transition))?;
        let stages = self.stages();
        let charts = |sea: &Self| sea.shelter.iter().flat_map(Shelter::charts).collect::<Vec<_>>();
        for stage in &stages {
            check("the air's speed (m/s)", stage.air_m_s.unwrap_or_default().length(), 0.0..=100.0)?;
            check("the number of swells", stage.swells.len() as f64, 0.0..=16.0)?;
            [&stage.waves].into_iter().chain(&stage.swells).try_for_each(|waves| waves.check(self.depth))?;
            stage.measured.iter().try_for_each(Measured::check)?;
            let is_alike = charts(stage) == charts(self);
            require(is_alike, "a change's shelter needs the sea to have one on the same chart; give it one")?;
        }
        require(
            self.tiles.len() + cascade::regular_tiles(&stages).len() <= MAX_CASCADES,
            "a sea holds at most 8 tiles and regular waves together; remove some",
        )
    }
}
