//! A scene file's `[[weather]]` tables.
//!
//! Each table is one timed change of the sea, the sky or both, and gives only what differs from the state before it.
//! A [`Scene`] holds whole states instead, and keeps the sea's changes apart from the sky's.

use std::cmp::Ordering;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::measured::MeasuredTable;
use super::rounded_degrees;
use super::sea::{SwellTable, wave_table};
use super::sky::SkyTable;
use crate::error::require;
use crate::scene::{Scene, SpectrumName, SpreadingName, WaveOptions};
use crate::{Change, Error, ErrorKind, Result, Spreading, Strength, Transition, Waves};

wave_table!(
    /// One change of weather. `start` and `duration` are required, and are optional here only for a clearer error.
    WeatherTable {
        start: Option<f64>,
        duration: Option<f64>,
        air: Option<DVec2>,
        measured: Option<MeasuredTable>,
        /// An empty list ends every swell, while no list at all keeps them.
        swell: Option<Vec<SwellTable>>,
        sky: Option<SkyTable>,
    }
);

impl WeatherTable {
    /// Appends this change to the scene's weather and skies, and checks it against the changes before it.
    pub fn add_to(self, scene: &mut Scene) -> Result<()> {
        let (Some(start_s), Some(duration_s)) = (self.start, self.duration) else {
            return Err(Error::new(ErrorKind::Malformed, "give the change's start and duration"));
        };
        let transition = Transition::new(start_s, duration_s);
        require(
            self.changes_the_sea() || self.sky.is_some(),
            "it changes nothing; give wind, hs and tp, from, or a sky",
        )?;

        if self.changes_the_sea() {
            let before = scene.sea.weather.last().cloned().unwrap_or_else(|| Change::new(transition, &scene.sea));
            scene.sea.weather.push(self.sea_after(before, transition)?);
            scene.sea.check()?;
        }
        if let Some(table) = self.sky {
            require(table.panorama.is_none(), "a panorama cannot change; give it in [sky]")?;
            let before = scene.skies.last().map_or(scene.sky, |&(_, sky)| sky);
            scene.skies.push((transition, table.apply(before)?));
            scene.check_sky_transitions()?;
        }
        Ok(())
    }

    fn changes_the_sea(&self) -> bool {
        self.wave_options() != WaveOptions::default()
            || self.air.is_some()
            || self.measured.is_some()
            || self.swell.is_some()
    }

    /// The whole state of the sea after this change. Whatever the table leaves out is kept from `before`.
    fn sea_after(&self, mut before: Change, transition: Transition) -> Result<Change> {
        let options = self.wave_options();
        if options.has_a_size() {
            // A measured spectrum and a given wind belong to the old sea, and would hide the new size.
            before.measured = None;
            before.air_m_s = None;
        }
        let waves = options.apply(before.waves)?;
        let swells = match &self.swell {
            Some(tables) => SwellTable::to_swells(tables)?,
            None => before.swells,
        };
        let measured = match &self.measured {
            Some(table) => Some(table.to_measured()?),
            None => before.measured,
        };
        Ok(Change { transition, waves, swells, measured, air_m_s: self.air.or(before.air_m_s), shelter: None })
    }

    /// The tables for all of a scene's changes, in order of time.
    ///
    /// A change of the sea and a change of the sky share a table if they have the same transition.
    pub fn list_for(scene: &Scene) -> Vec<Self> {
        let mut tables = Vec::new();
        let mut waves_before = scene.sea.waves;
        for change in &scene.sea.weather {
            tables.push(Self::from_sea_change(change, &waves_before));
            waves_before = change.waves;
        }

        for &(transition, sky) in &scene.skies {
            let sky = Some(SkyTable::new(sky, None));
            match tables.iter_mut().find(|table| table.has_transition(transition) && table.sky.is_none()) {
                Some(table) => table.sky = sky,
                None => tables.push(Self { sky, ..Self::default() }.with_transition(transition)),
            }
        }
        tables.sort_by(|first, second| first.start.partial_cmp(&second.start).unwrap_or(Ordering::Equal));
        tables
    }

    fn from_sea_change(change: &Change, waves_before: &Waves) -> Self {
        // If the waves before named a spreading, a table that named none would inherit theirs when it was read back.
        let waves = if waves_before.spreading.is_some() {
            change.waves.with_spreading(change.waves.spreading())
        } else {
            change.waves
        };
        let table = Self {
            air: change.air_m_s,
            measured: change.measured.as_ref().map(MeasuredTable::from),
            swell: Some(SwellTable::from_swells(&change.swells)),
            ..Self::from_waves(&waves)
        };
        table.with_transition(change.transition)
    }

    fn with_transition(self, transition: Transition) -> Self {
        Self { start: Some(transition.start_s), duration: Some(transition.duration_s), ..self }
    }

    fn has_transition(&self, transition: Transition) -> bool {
        self.start == Some(transition.start_s) && self.duration == Some(transition.duration_s)
    }
}
