//! A scene file's `[sea]`, `[[sea.swell]]`, `[[sea.tide]]` and `[[sea.tile]]` tables.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::measured::MeasuredTable;
use super::rounded_degrees;
use crate::error::require;
use crate::scene::{SpectrumName, SpreadingName, WaveOptions};
use crate::{Depth, Result, SeaSettings, Spreading, Strength, Tide, Tile, Waves};

/// Declares a table that has the keys of [`WaveOptions`], followed by keys of its own.
///
/// The sea, each swell and each change of weather all take those keys. serde's `flatten` could share them without a
/// macro, but it does not work with `deny_unknown_fields`, and a misspelt key would then be ignored.
macro_rules! wave_table {
    ($(#[$attribute:meta])* $name:ident { $($own_fields:tt)* }) => {
        $(#[$attribute])*
        #[derive(Default, Deserialize, Serialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $name {
            spectrum: Option<SpectrumName>,
            hs: Option<f64>,
            tp: Option<f64>,
            gamma: Option<f64>,
            wind: Option<f64>,
            fetch: Option<f64>,
            beaufort: Option<u8>,
            from: Option<f64>,
            spreading: Option<SpreadingName>,
            spread: Option<f64>,
            $($own_fields)*
        }

        impl $name {
            /// The keys that describe waves.
            fn wave_options(&self) -> WaveOptions {
                let Self { spectrum, hs, tp, gamma, wind, fetch, beaufort, from, spreading, spread, .. } = *self;
                WaveOptions { spectrum, hs, tp, gamma, wind, fetch, beaufort, from, spreading, spread }
            }

            /// A table that describes these waves, with none of its own keys.
            fn from_waves(waves: &Waves) -> Self {
                let mut table = Self::default();
                table.spectrum = Some(waves.spectrum.into());
                table.gamma = waves.spectrum.gamma();
                match waves.strength {
                    Strength::Wind { speed_m_s, fetch_m } => {
                        table.wind = Some(speed_m_s);
                        table.fetch = fetch_m;
                    }
                    Strength::Height { hs_m, tp_s } => {
                        table.hs = Some(hs_m);
                        table.tp = Some(tp_s);
                    }
                }
                table.from = Some(rounded_degrees(waves.from_rad));
                table.spreading = waves.spreading.map(SpreadingName::from);
                if let Some(Spreading::Cos2s { s }) = waves.spreading {
                    table.spread = Some(s);
                }
                table
            }
        }
    };
}

pub(super) use wave_table;

wave_table!(
    /// [`SeaSettings`] as a file gives them. The wave keys describe the wind sea.
    SeaTable {
        depth: Option<f64>,
        level: Option<f64>,
        chop: Option<f64>,
        gravity: Option<f64>,
        density: Option<f64>,
        current: Option<DVec2>,
        air: Option<DVec2>,
        seed: Option<u64>,
        r#loop: Option<f64>,
        measured: Option<MeasuredTable>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        swell: Vec<SwellTable>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tide: Vec<TideTable>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tile: Vec<TileTable>,
    }
);

impl SeaTable {
    /// The checked settings. A key that is left out has its default value.
    pub fn into_settings(self) -> Result<SeaSettings> {
        let default = SeaSettings::default();
        let tiles =
            if self.tile.is_empty() { default.tiles } else { self.tile.iter().map(TileTable::to_tile).collect() };
        let settings = SeaSettings {
            waves: self.wave_options().apply(default.waves)?,
            swells: SwellTable::to_swells(&self.swell)?,
            measured: self.measured.as_ref().map(MeasuredTable::to_measured).transpose()?,
            weather: Vec::new(),
            shelter: None,
            loop_s: self.r#loop,
            depth: self.depth.map_or(Depth::Deep, Depth::Metres),
            level_m: self.level.unwrap_or_default(),
            tides: self.tide.iter().map(TideTable::to_tide).collect(),
            flow_map: None,
            chop: self.chop.unwrap_or(default.chop),
            gravity_m_s2: self.gravity.unwrap_or(default.gravity_m_s2),
            density_kg_m3: self.density.unwrap_or(default.density_kg_m3),
            current_m_s: self.current.unwrap_or_default(),
            air_m_s: self.air,
            seed: self.seed.unwrap_or(default.seed),
            tiles,
        };
        settings.check()?;
        Ok(settings)
    }
}

impl From<&SeaSettings> for SeaTable {
    fn from(sea: &SeaSettings) -> Self {
        let has_default_tiles = sea.tiles == SeaSettings::default().tiles;
        Self {
            depth: match sea.depth {
                Depth::Metres(depth_m) => Some(depth_m),
                Depth::Deep => None,
            },
            level: (sea.level_m != 0.0).then_some(sea.level_m),
            tide: sea.tides.iter().map(TideTable::from).collect(),
            chop: Some(sea.chop),
            gravity: Some(sea.gravity_m_s2),
            density: Some(sea.density_kg_m3),
            current: (sea.current_m_s != DVec2::ZERO).then_some(sea.current_m_s),
            air: sea.air_m_s,
            seed: Some(sea.seed),
            r#loop: sea.loop_s,
            measured: sea.measured.as_ref().map(MeasuredTable::from),
            swell: SwellTable::from_swells(&sea.swells),
            tile: if has_default_tiles { Vec::new() } else { sea.tiles.iter().map(TileTable::from).collect() },
            ..Self::from_waves(&sea.waves)
        }
    }
}

wave_table!(
    /// One swell: waves from a distant storm, which are added to the wind sea.
    SwellTable {}
);

impl SwellTable {
    pub fn to_swells(tables: &[Self]) -> Result<Vec<Waves>> {
        tables.iter().map(Self::to_swell).collect()
    }

    fn to_swell(&self) -> Result<Waves> {
        let options = self.wave_options();
        require(options.has_a_size(), "each swell needs a size; give hs and tp")?;
        // The options replace this height and period. What it supplies is a swell's default spectrum and spreading.
        options.apply(Waves::swell(0.0, 10.0))
    }

    /// Tables that always name their spreading, since one that named none would be read back with a swell's default.
    pub fn from_swells(swells: &[Waves]) -> Vec<Self> {
        swells.iter().map(|swell| Self::from_waves(&swell.with_spreading(swell.spreading()))).collect()
    }
}

/// One constituent of the tide.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct TideTable {
    amplitude: f64,
    period: Option<f64>,
    #[serde(default)]
    high_water: f64,
}

impl TideTable {
    fn to_tide(&self) -> Tide {
        Tide::new(self.amplitude, self.period.unwrap_or(Tide::SEMIDIURNAL_PERIOD_S)).with_high_water_at(self.high_water)
    }
}

impl From<&Tide> for TideTable {
    fn from(tide: &Tide) -> Self {
        Self { amplitude: tide.amplitude_m, period: Some(tide.period_s), high_water: tide.high_water_s }
    }
}

/// The square [`Tile`] of one cascade.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct TileTable {
    length: f64,
    #[serde(default)]
    bearing: f64,
}

impl TileTable {
    fn to_tile(&self) -> Tile {
        Tile::new(self.length, self.bearing.to_radians())
    }
}

impl From<&Tile> for TileTable {
    fn from(tile: &Tile) -> Self {
        Self { length: tile.length_m, bearing: rounded_degrees(tile.bearing_rad) }
    }
}
