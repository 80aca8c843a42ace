//! A scene file's `[[weather]]` tables. Each gives only what differs from the one before.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Scene;
use super::measured_table::MeasuredTable;
use super::options::{SpectrumName, SpreadingName, WaveOptions};
use super::sea_table::{SwellTable, wave_table};
use super::sky_table::SkyTable;
use super::tables::degrees;
use crate::error::require;
use crate::{Change, Error, Result, Spreading, Strength, Transition, Waves};

wave_table!(WeatherTable {
    start: Option<f64>,
    duration: Option<f64>,
    air: Option<DVec2>,
    measured: Option<MeasuredTable>,
    swell: Option<Vec<SwellTable>>,
    sky: Option<SkyTable>,
});

impl WeatherTable {
    pub fn add_to(self, scene: &mut Scene) -> Result<()> {
        let transition =
            self.start.zip(self.duration).map(|(start_s, duration_s)| Transition::new(start_s, duration_s));
        let transition = transition.ok_or(Error::Invalid("give the change's start and duration".to_owned()))?;
        let changes_the_sea = self.options() != WaveOptions::default()
            || self.air.is_some()
            || self.measured.is_some()
            || self.swell.is_some();
        require(changes_the_sea || self.sky.is_some(), "it changes nothing; give wind, hs and tp, from, or a sky")?;
        if changes_the_sea {
            let before = scene.sea.weather.last().cloned().unwrap_or(Change::new(transition, &scene.sea));
            let kept = before.measured.filter(|_| !self.options().has_a_size());
            scene.sea.weather.push(Change {
                transition,
                waves: self.options().apply(before.waves)?,
                swells: self.swell.as_deref().map_or(Ok(before.swells), SwellTable::to_swells)?,
                measured: self.measured.as_ref().map(MeasuredTable::to_measured).transpose()?.or(kept),
                air_m_s: self.air.or(before.air_m_s.filter(|_| !self.options().has_a_size())),
                shelter: None,
            });
            scene.sea.check()?;
        }
        if let Some(sky) = self.sky {
            require(sky.panorama.is_none(), "a panorama cannot change; give it in [sky]")?;
            scene.skies.push((transition, sky.apply(scene.skies.last().map_or(scene.sky, |it| it.1))?));
            Transition::check_all(scene.skies.iter().map(|it| it.0))?;
        }
        Ok(())
    }

    /// A change of the sea and one of the sky share a table if they happen together.
    pub fn all_of(scene: &Scene) -> Vec<Self> {
        let timed = |it: Transition, table| Self { start: Some(it.start_s), duration: Some(it.duration_s), ..table };
        let mut before = scene.sea.waves;
        let of_change = |change: &Change| {
            // A spreading that is left out would be the one before.
            let is_named = std::mem::replace(&mut before, change.waves).spreading.is_some();
            let waves = if is_named { change.waves.with_spreading(change.waves.spreading()) } else { change.waves };
            let (air, measured) = (change.air_m_s, change.measured.as_ref().map(Into::into));
            let swell = Some(SwellTable::of_swells(&change.swells));
            timed(change.transition, Self { air, measured, swell, ..Self::of_waves(&waves) })
        };
        let mut tables: Vec<Self> = scene.sea.weather.iter().map(of_change).collect();
        for &(transition, sky) in &scene.skies {
            let (own, sky) = (timed(transition, Self::default()), Some(SkyTable::new(sky, None)));
            match tables.iter_mut().find(|it| (it.start, it.duration) == (own.start, own.duration) && it.sky.is_none())
            {
                Some(table) => table.sky = sky,
                None => tables.push(Self { sky, ..own }),
            }
        }
        tables.sort_by(|a, b| a.start.partial_cmp(&b.start).unwrap_or(std::cmp::Ordering::Equal));
        tables
    }
}
