//! The panel's section for the sea: its wind waves, its swells, and the water that they run in.

use egui::{Button, CollapsingHeader, DragValue, Ui};

use super::widgets::{angle_slider, drop_down, number_slider, slider};
use crate::{
    Depth, SeaSettings, SeaStatistics, Spectrum, SpectrumName, Spreading, SpreadingName, Strength, WaveOptions, Waves,
};

/// The spectra, by their names in a scene file.
const SPECTRA: [(SpectrumName, &str); 5] = [
    (SpectrumName::Phillips, "phillips"),
    (SpectrumName::Pm, "pm"),
    (SpectrumName::Jonswap, "jonswap"),
    (SpectrumName::Tma, "tma"),
    (SpectrumName::Regular, "regular"),
];
/// The directional spreading functions, by their names in a scene file.
const SPREADINGS: [(SpreadingName, &str); 4] = [
    (SpreadingName::DonelanBanner, "donelan-banner"),
    (SpreadingName::Cos2s, "cos-2s"),
    (SpreadingName::CosSquared, "cos-squared"),
    (SpreadingName::LongCrested, "long-crested"),
];

const MAX_WIND_M_S: f64 = 35.0;
const MAX_BEAUFORT_FORCE: u8 = 12;
const MIN_PERIOD_S: f64 = 2.0;
const MAX_PERIOD_S: f64 = 20.0;
const MAX_SWELLS: usize = 16;
/// The fetch (m) that a sea is given when it is switched to being described by its wind.
const INITIAL_FETCH_M: f64 = 100_000.0;
/// The depth (m) that deep water is given when a spectrum needs a finite one.
const INITIAL_DEPTH_M: f64 = 20.0;
const MAX_FINITE_DEPTH_M: f64 = 500.0;

/// Shows the widgets for a sea's settings.
///
/// `statistics` and `wind_m_s` are the present sea's. A switch between describing it by wind and by height starts from
/// them, so that the sea stays much the same.
pub fn edit(ui: &mut Ui, sea: &mut SeaSettings, statistics: &SeaStatistics, wind_m_s: f64) {
    if let Some(measured) = &mut sea.measured {
        ui.checkbox(&mut measured.has_tail, "add short waves to the measured ones");
        if ui.button("Leave the measured sea").clicked() {
            sea.measured = None;
            sea.waves.strength = strength_by_height(statistics);
        }
    } else {
        ui.horizontal(|ui| choose_description(ui, &mut sea.waves, statistics, wind_m_s));
        edit_waves(ui, &mut sea.waves, statistics);
    }
    number_slider(ui, &mut sea.chop, 0.0..=2.0, "chop");
    edit_depth(ui, sea);
    number_slider(ui, &mut sea.gravity_m_s2, 1.0..=25.0, "gravity (m/s²)");
    ui.horizontal(|ui| {
        edit_seed(ui, &mut sea.seed);
        if ui.add_enabled(sea.swells.len() < MAX_SWELLS, Button::new("Add a swell")).clicked() {
            sea.swells.push(Waves::swell(1.5, 12.0).coming_from(sea.waves.from_rad + 1.0));
        }
    });
    edit_swells(ui, &mut sea.swells, statistics);
}

/// Shows the buttons that describe the waves by their wind, by their height, or by a Beaufort force.
fn choose_description(ui: &mut Ui, waves: &mut Waves, statistics: &SeaStatistics, wind_m_s: f64) {
    let is_by_wind = matches!(waves.strength, Strength::Wind { .. });
    let can_use_wind = waves.spectrum != Spectrum::Regular;
    if ui.add_enabled(can_use_wind, Button::selectable(is_by_wind, "by wind")).clicked() && !is_by_wind {
        waves.strength = Waves::wind(wind_m_s.min(MAX_WIND_M_S), Some(INITIAL_FETCH_M)).strength;
    }
    if ui.selectable_label(!is_by_wind, "by height").clicked() && is_by_wind {
        waves.strength = strength_by_height(statistics);
    }
    ui.menu_button("Beaufort…", |ui| {
        for force in 0..=MAX_BEAUFORT_FORCE {
            if ui.button(format!("Force {force}")).clicked()
                && let Ok(preset) = Waves::beaufort(force)
            {
                *waves = preset.coming_from(waves.from_rad);
            }
        }
    });
}

/// The sea's present height and period, rounded to tenths.
fn strength_by_height(statistics: &SeaStatistics) -> Strength {
    let to_tenths = |number: f64| (number * 10.0).round() / 10.0;
    let tp_s = statistics.tp_s.clamp(MIN_PERIOD_S, MAX_PERIOD_S);
    Waves::height(to_tenths(statistics.hs_m), to_tenths(tp_s)).strength
}

fn edit_swells(ui: &mut Ui, swells: &mut Vec<Waves>, statistics: &SeaStatistics) {
    let mut removed = None;
    for (index, swell) in swells.iter_mut().enumerate() {
        CollapsingHeader::new(format!("Swell {}", index + 1)).default_open(true).show(ui, |ui| {
            edit_waves(ui, swell, statistics);
            if ui.button("Remove").clicked() {
                removed = Some(index);
            }
        });
    }
    if let Some(index) = removed {
        swells.remove(index);
    }
}

/// Edits one wave system, which is the wind sea or a swell.
fn edit_waves(ui: &mut Ui, waves: &mut Waves, statistics: &SeaStatistics) {
    match &mut waves.strength {
        Strength::Wind { speed_m_s, fetch_m } => {
            number_slider(ui, speed_m_s, 0.0..=MAX_WIND_M_S, "wind (m/s)");
            edit_fetch(ui, fetch_m);
        }
        Strength::Height { hs_m, tp_s } => {
            number_slider(ui, hs_m, 0.0..=15.0, "Hs (m)");
            number_slider(ui, tp_s, MIN_PERIOD_S..=MAX_PERIOD_S, "Tp (s)");
        }
    }
    angle_slider(ui, &mut waves.from_rad, 360.0, "from");

    let spectrum = drop_down(ui, "spectrum", &SPECTRA, Some(waves.spectrum.into()));
    if let Spectrum::Jonswap { gamma } | Spectrum::Tma { gamma } = &mut waves.spectrum {
        number_slider(ui, gamma, 1.0..=10.0, "gamma");
    }
    let spreading = drop_down(ui, "spreading", &SPREADINGS, waves.spreading.map(Into::into));
    if let Some(Spreading::Cos2s { s: exponent }) = &mut waves.spreading {
        number_slider(ui, exponent, 0.0..=100.0, "s");
    }

    let choices = WaveOptions { spectrum, spreading, ..WaveOptions::default() };
    *waves = choices.apply(*waves).unwrap_or(*waves);
    // No wind raises a regular wave.
    if waves.spectrum == Spectrum::Regular && matches!(waves.strength, Strength::Wind { .. }) {
        waves.strength = strength_by_height(statistics);
    }
}

/// The slider's far end is infinity, which stands for a fully developed sea.
fn edit_fetch(ui: &mut Ui, fetch_m: &mut Option<f64>) {
    let mut fetch_km = fetch_m.map_or(f64::INFINITY, |fetch_m| fetch_m / 1000.0);
    let widget = slider(&mut fetch_km, 1.0..=f64::INFINITY, "fetch (km)").logarithmic(true).largest_finite(2000.0);
    if ui.add(widget).changed() {
        *fetch_m = fetch_km.is_finite().then_some(1000.0 * fetch_km);
    }
}

/// The slider's far end is infinity, which stands for deep water, unless a TMA spectrum needs a finite depth.
fn edit_depth(ui: &mut Ui, sea: &mut SeaSettings) {
    let is_tma = |waves: &Waves| matches!(waves.spectrum, Spectrum::Tma { .. });
    let needs_finite_depth = is_tma(&sea.waves) || sea.swells.iter().any(is_tma);
    let mut depth_m = match sea.depth {
        Depth::Metres(depth_m) => depth_m,
        _ if needs_finite_depth => INITIAL_DEPTH_M,
        _ => f64::INFINITY,
    };
    let max_depth_m = if needs_finite_depth { MAX_FINITE_DEPTH_M } else { f64::INFINITY };
    ui.add(slider(&mut depth_m, 2.0..=max_depth_m, "depth (m)").logarithmic(true).largest_finite(MAX_FINITE_DEPTH_M));
    sea.depth = if depth_m.is_finite() { Depth::Metres(depth_m) } else { Depth::Deep };
}

/// egui passes numbers through `f64`, which would round a large seed. So the seed is written only when it is edited.
fn edit_seed(ui: &mut Ui, seed: &mut u64) {
    let mut shown = *seed;
    if ui.add(DragValue::new(&mut shown).prefix("seed ")).changed() {
        *seed = shown;
    }
}
