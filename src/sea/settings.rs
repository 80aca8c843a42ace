//! The description of a whole sea, and the checks that it must pass.

use glam::DVec2;

use super::{
    Change, Chart, Depth, Dispersion, FlowMap, MAX_CASCADES, Measured, Shelter, Tide, Tile, Transition, WaterLevel,
    Waves, cascade, tile,
};
use crate::Result;
use crate::error::{check, require};

const SEAWATER_DENSITY_KG_M3: f64 = 1025.0;
const MAX_SWELLS: usize = 16;

/// The sea state and everything else that decides the waves. Two machines with equal settings have the same sea.
///
/// ```
/// use deepswell::{Depth, SeaSettings, Waves};
///
/// let settings = SeaSettings::new(Waves::wind(12.0, Some(80_000.0)))
///     .with_swell(Waves::swell(1.5, 13.0).coming_from(70_f64.to_radians()))
///     .with_depth(Depth::Metres(40.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "world", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "sea state")]
pub struct SeaSettings {
    /// The wind sea, which is the waves that the local wind raises.
    pub waves: Waves,
    /// Up to 16 more wave systems, which are added to the wind sea.
    pub swells: Vec<Waves>,
    /// A measured spectrum, which takes the wind sea's place. If it has no directions, it keeps the wind sea's bearing
    /// and spreading.
    pub measured: Option<Measured>,
    /// Up to 32 changes to other sea states, in order of their starts. At most 3 may be under way at once.
    pub weather: Vec<Change>,
    /// How the waves change from place to place: a painted map, or the lee and the surf that
    /// [`Land::shelter`](crate::Land::shelter) derives.
    pub shelter: Option<Shelter>,
    /// The time after which the sea repeats, from 1 to 10⁶ s. Each wave's frequency is rounded to fit it.
    pub loop_s: Option<f64>,
    /// The depth of the water, below its mean level.
    pub depth: Depth,
    /// The height of the mean level, within 10 km of zero. A lake needs it, and the sea's is usually zero.
    #[cfg_attr(feature = "world", serde(default))]
    #[doc(alias = "sea level")]
    pub level_m: f64,
    /// Up to 8 constituents of a tide, which are added to the mean level.
    #[cfg_attr(feature = "world", serde(default))]
    pub tides: Vec<Tide>,
    /// The choppiness, from 0 to 3. It scales the horizontal displacement that sharpens crests, and the default of 1
    /// gives Gerstner waves. A sea that is too steep for it uses less, as [`Sea::chop`](crate::Sea::chop) reports.
    #[doc(alias = "choppiness", alias = "Gerstner")]
    pub chop: f64,
    /// The acceleration of gravity, from 0.1 to 100.
    pub gravity_m_s2: f64,
    /// The water's density, from 1 to 20,000. It changes how things float, and does not change the waves.
    pub density_kg_m3: f64,
    /// A steady current (x, z) of up to 20 m/s. It carries the waves, their foam, and whatever floats.
    pub current_m_s: DVec2,
    /// A current that varies with place, which is added to the steady one. It does not carry the waves.
    #[cfg_attr(feature = "world", serde(default))]
    pub flow_map: Option<FlowMap>,
    /// The velocity (x, z) of the air that pushes on hulls and sails, up to 100 m/s. With `None`, the default, it is
    /// the wind that raises the waves.
    pub air_m_s: Option<DVec2>,
    /// The seed of the waves' phases. Another seed gives another sea with the same statistics.
    pub seed: u64,
    /// The repeating squares that hold the waves, from long to short, each 2 to 7.5 times as long as the next.
    /// Changing them reshuffles the waves.
    pub tiles: Vec<Tile>,
}

/// The wind that raises a sea's waves.
pub(super) struct Wind {
    pub speed_m_s: f64,
    /// The unit vector (x, z) along which it blows.
    pub direction: DVec2,
}

impl Default for SeaSettings {
    fn default() -> Self {
        Self::new(Waves::default())
    }
}

impl SeaSettings {
    pub(crate) const EARTH_GRAVITY_M_S2: f64 = 9.81;

    /// Describes these waves on deep salt water.
    pub fn new(waves: Waves) -> Self {
        Self {
            waves,
            swells: Vec::new(),
            measured: None,
            weather: Vec::new(),
            shelter: None,
            loop_s: None,
            depth: Depth::Deep,
            level_m: 0.0,
            tides: Vec::new(),
            flow_map: None,
            chop: 1.0,
            gravity_m_s2: Self::EARTH_GRAVITY_M_S2,
            density_kg_m3: SEAWATER_DENSITY_KG_M3,
            current_m_s: DVec2::ZERO,
            air_m_s: None,
            seed: 0,
            tiles: tile::default_tiles(),
        }
    }

    /// Describes still water.
    pub fn calm() -> Self {
        Self::new(Waves::wind(0.0, None))
    }

    /// Adds one more wave system.
    #[must_use]
    pub fn with_swell(mut self, swell: Waves) -> Self {
        self.swells.push(swell);
        self
    }

    /// Replaces the wind sea with a measured spectrum.
    #[must_use]
    pub fn with_measured(self, measured: Measured) -> Self {
        Self { measured: Some(measured), ..self }
    }

    /// Sets the map that lowers the waves from place to place.
    #[must_use]
    pub fn with_shelter(self, shelter: Shelter) -> Self {
        Self { shelter: Some(shelter), ..self }
    }

    /// Adds a change of weather, keeping the changes in order of their starts.
    #[must_use]
    pub fn with_change(mut self, change: Change) -> Self {
        let index = self.weather.partition_point(|other| other.transition.start_s <= change.transition.start_s);
        self.weather.insert(index, change);
        self
    }

    /// Sets the depth of the water.
    #[must_use]
    pub fn with_depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    /// Sets the height of the mean level.
    #[must_use]
    pub fn with_level(self, level_m: f64) -> Self {
        Self { level_m, ..self }
    }

    /// Adds a constituent of the tide.
    #[must_use]
    pub fn with_tide(mut self, tide: Tide) -> Self {
        self.tides.push(tide);
        self
    }

    /// Sets the current that varies with place.
    #[must_use]
    pub fn with_flow_map(self, flow_map: FlowMap) -> Self {
        Self { flow_map: Some(flow_map), ..self }
    }

    /// The height (m) of the still water at a time, which is the mean level plus the tide.
    pub fn level_at_m(&self, time_s: f64) -> f64 {
        WaterLevel::new(self).at(time_s).level_m
    }

    /// Sets the choppiness.
    #[must_use]
    pub fn with_chop(self, chop: f64) -> Self {
        Self { chop, ..self }
    }

    /// Sets the current's velocity (x, z).
    #[must_use]
    pub fn with_current(self, current_m_s: DVec2) -> Self {
        Self { current_m_s, ..self }
    }

    /// Sets the velocity (x, z) of the air, and leaves the waves as they are.
    #[must_use]
    pub fn with_air(self, air_m_s: DVec2) -> Self {
        Self { air_m_s: Some(air_m_s), ..self }
    }

    /// Sets the seed, which chooses the waves' phases.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Returns settings that give the same sea from `time_s` on, without the changes that are over by then.
    #[must_use]
    pub fn since(&self, time_s: f64) -> Self {
        let last_finished = self.weather.iter().rposition(|change| change.transition.end_s() <= time_s);
        let dropped = last_finished.map_or(0, |index| index + 1);
        Self { weather: self.weather[dropped..].to_vec(), ..self.stages().swap_remove(dropped) }
    }

    /// The dispersion relation, which links wavelength and period in this water.
    pub fn dispersion(&self) -> Dispersion {
        Dispersion { gravity_m_s2: self.gravity_m_s2, depth: self.depth }
    }

    /// The stages of the weather: the steady sea before any change, and then the steady sea after each.
    pub(crate) fn stages(&self) -> Vec<Self> {
        let mut stages = vec![Self { weather: Vec::new(), ..self.clone() }];
        for Change { waves, swells, measured, air_m_s, shelter, .. } in self.weather.iter().cloned() {
            let before = stages[stages.len() - 1].clone();
            let shelter = shelter.or(before.shelter);
            stages.push(Self { waves, swells, measured, air_m_s, shelter, ..before });
        }
        stages
    }

    /// The wave systems that are given by formula: the swells, and the wind sea unless a measurement replaces it.
    pub(super) fn systems(&self) -> impl Iterator<Item = &Waves> {
        let wind_sea = self.measured.is_none().then_some(&self.waves);
        wind_sea.into_iter().chain(&self.swells)
    }

    pub(super) fn wind(&self) -> Wind {
        match &self.measured {
            Some(measured) => Wind {
                speed_m_s: measured.wind_m_s(self.gravity_m_s2),
                direction: measured.downwind().unwrap_or(self.waves.direction()),
            },
            None => Wind { speed_m_s: self.waves.wind_m_s(self.dispersion()), direction: self.waves.direction() },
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
        if let Some(loop_s) = self.loop_s {
            check("the loop's length (s)", loop_s, 1.0..=1e6)?;
            require(self.weather.is_empty(), "a sea whose weather changes cannot loop; choose one")?;
        }
        WaterLevel::check(self)?;
        if let Some(map) = &self.flow_map {
            map.check()?;
            require(!map.is_tidal() || !self.tides.is_empty(), "a tidal flow map needs a tide; give the sea one")?;
        }
        tile::check_tiles(&self.tiles)?;
        Transition::check_all(self.weather.iter().map(|change| change.transition))?;

        let stages = self.stages();
        for stage in &stages {
            stage.check_sea_state()?;
            require(
                stage.shelter_charts() == self.shelter_charts(),
                "a change's shelter needs the sea to have one on the same chart; give it one",
            )?;
        }
        require(
            self.tiles.len() + cascade::regular_waves(&stages).len() <= MAX_CASCADES,
            "a sea holds at most 8 tiles and regular waves together; remove some",
        )
    }

    /// Checks the settings that a change of weather can replace.
    fn check_sea_state(&self) -> Result<()> {
        check("the air's speed (m/s)", self.air_m_s.unwrap_or_default().length(), 0.0..=100.0)?;
        check("the number of swells", self.swells.len() as f64, 0.0..=MAX_SWELLS as f64)?;
        self.waves.check(self.depth)?;
        for swell in &self.swells {
            swell.check(self.depth)?;
        }
        self.measured.as_ref().map_or(Ok(()), Measured::check)
    }

    fn shelter_charts(&self) -> Vec<Chart> {
        self.shelter.iter().flat_map(Shelter::charts).collect()
    }
}
