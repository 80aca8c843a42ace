//! A scene file's `[sea]`, `[[sea.swell]]` and `[[sea.tile]]` tables.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::measured_table::MeasuredTable;
use super::options::{SpectrumName, SpreadingName, WaveOptions};
use super::tables::degrees;
use crate::error::require;
use crate::{Depth, Result, SeaSettings, Spreading, Strength, Tile, Waves};

/// A table with the keys of [`WaveOptions`] and some more. serde's `flatten` would stop it noticing unknown keys.
macro_rules! wave_table {
    ($name:ident { $($more:tt)* }) => {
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
            $($more)*
        }

        impl $name {
            fn options(&self) -> WaveOptions {
                let Self { spectrum, hs, tp, gamma, wind, fetch, beaufort, from, spreading, spread, .. } = *self;
                WaveOptions { spectrum, hs, tp, gamma, wind, fetch, beaufort, from, spreading, spread }
            }

            fn of_waves(waves: &Waves) -> Self {
                let mut table = Self::default();
                match waves.strength {
                    Strength::Wind { speed_m_s, fetch_m } => (table.wind, table.fetch) = (Some(speed_m_s), fetch_m),
                    Strength::Height { hs_m, tp_s } => (table.hs, table.tp) = (Some(hs_m), Some(tp_s)),
                }
                (table.spectrum, table.gamma) = (Some(waves.spectrum.into()), waves.spectrum.gamma());
                (table.from, table.spreading) = (Some(degrees(waves.from_rad)), waves.spreading.map(Into::into));
                if let Some(Spreading::Cos2s { s }) = waves.spreading {
                    table.spread = Some(s);
                }
                table
            }
        }
    };
}

pub(super) use wave_table;

wave_table!(SwellTable {});
wave_table!(SeaTable {
    depth: Option<f64>,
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
    tile: Vec<TileTable>,
});

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct TileTable {
    length: f64,
    #[serde(default)]
    bearing: f64,
}

impl SwellTable {
    pub fn to_swells(tables: &[Self]) -> Result<Vec<Waves>> {
        let swell = |table: &Self| {
            require(table.options().has_a_size(), "each swell needs a size; give hs and tp")?;
            table.options().apply(Waves::swell(0.0, 10.0))
        };
        tables.iter().map(swell).collect()
    }

    pub fn of_swells(swells: &[Waves]) -> Vec<Self> {
        // A swell with no spreading named would come back narrow.
        swells.iter().map(|swell| Self::of_waves(&swell.with_spreading(swell.spreading()))).collect()
    }
}

impl SeaTable {
    pub fn into_settings(self) -> Result<SeaSettings> {
        let usual = SeaSettings::default();
        let tiles = self.tile.iter().map(|tile| Tile::new(tile.length, tile.bearing.to_radians()));
        let settings = SeaSettings {
            waves: self.options().apply(usual.waves)?,
            swells: SwellTable::to_swells(&self.swell)?,
            measured: self.measured.as_ref().map(MeasuredTable::to_measured).transpose()?,
            weather: Vec::new(),
            shelter: None,
            loop_s: self.r#loop,
            depth: self.depth.map_or(Depth::Deep, Depth::Metres),
            chop: self.chop.unwrap_or(usual.chop),
            gravity_m_s2: self.gravity.unwrap_or(usual.gravity_m_s2),
            density_kg_m3: self.density.unwrap_or(usual.density_kg_m3),
            current_m_s: self.current.unwrap_or_default(),
            air_m_s: self.air,
            seed: self.seed.unwrap_or(usual.seed),
            tiles: if self.tile.is_empty() { usual.tiles } else { tiles.collect() },
        };
        settings.check().map(|()| settings)
    }
}

impl From<&SeaSettings> for SeaTable {
    fn from(sea: &SeaSettings) -> Self {
        let tiles = if sea.tiles == SeaSettings::default().tiles { &[] } else { &sea.tiles[..] };
        Self {
            depth: if let Depth::Metres(depth_m) = sea.depth { Some(depth_m) } else { None },
            chop: Some(sea.chop),
            gravity: Some(sea.gravity_m_s2),
            density: Some(sea.density_kg_m3),
            current: Some(sea.current_m_s).filter(|&it| it != DVec2::ZERO),
            air: sea.air_m_s,
            seed: Some(sea.seed),
            r#loop: sea.loop_s,
            measured: sea.measured.as_ref().map(Into::into),
            swell: SwellTable::of_swells(&sea.swells),
            tile: tiles.iter().map(|it| TileTable { length: it.length_m, bearing: degrees(it.bearing_rad) }).collect(),
            ..Self::of_waves(&sea.waves)
        }
    }
}
