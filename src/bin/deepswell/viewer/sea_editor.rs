//! The panel's controls for a sea's description.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use deepswell::{
    Depth, SeaSettings, SeaStatistics, Spectrum, SpectrumName, Spreading, SpreadingName, Strength, WaveOptions, Waves,
};
use egui::{Slider, SliderClamping, Ui};

/// A slider that leaves alone a value from outside its range, as a scene file may give.
fn slider<'a>(value: &'a mut f64, range: RangeInclusive<f64>, label: &str) -> Slider<'a> {
    Slider::new(value, range).text(label).clamping(SliderClamping::Edits)
}

pub fn number(ui: &mut Ui, value: &mut f64, range: RangeInclusive<f64>, label: &str) {
    ui.add(slider(value, range, label));
}

pub fn angle(ui: &mut Ui, radians: &mut f64, most_degrees: f64, label: &str) {
    let mut degrees = radians.to_degrees().rem_euclid(360.0 + 1e-9);
    if ui.add(slider(&mut degrees, 0.0..=most_degrees, label).suffix("°").max_decimals(0)).changed() {
        *radians = degrees.to_radians();
    }
}

/// A drop-down of an enum's values. Gives the one chosen, if it is another.
fn choice<T: ValueEnum + Copy + PartialEq>(ui: &mut Ui, label: &str, current: Option<T>) -> Option<T> {
    let name = |value: T| value.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default();
    let mut chosen = current;
    egui::ComboBox::from_label(label).selected_text(current.map_or("usual".to_owned(), name)).show_ui(ui, |ui| {
        for &value in T::value_variants() {
            ui.selectable_value(&mut chosen, Some(value), name(value));
        }
    });
    chosen.filter(|_| chosen != current)
}

/// `figures` are the present sea's, from which a switch between wind and height starts.
pub fn edit(ui: &mut Ui, sea: &mut SeaSettings, figures: &SeaStatistics, wind_m_s: f64) {
    if let Some(measured) = &mut sea.measured {
        ui.checkbox(&mut measured.has_tail, "add short waves to the measured ones");
        if ui.button("Leave the measured sea").clicked() {
            (sea.measured, sea.waves.strength) = (None, by_height(figures));
        }
    } else {
        edit_wind_sea(ui, sea, figures, wind_m_s);
    }
    edit_the_rest(ui, sea, figures);
}

fn edit_wind_sea(ui: &mut Ui, sea: &mut SeaSettings, figures: &SeaStatistics, wind_m_s: f64) {
    ui.horizontal(|ui| {
        let by_wind = matches!(sea.waves.strength, Strength::Wind { .. });
        let can_use_wind = sea.waves.spectrum != Spectrum::Regular;
        if ui.add_enabled(can_use_wind, egui::Button::selectable(by_wind, "by wind")).clicked() && !by_wind {
            sea.waves.strength = Waves::wind(wind_m_s.min(35.0), Some(100_000.0)).strength;
        }
        if ui.selectable_label(!by_wind, "by height").clicked() && by_wind {
            sea.waves.strength = by_height(figures);
        }
        ui.menu_button("Beaufort…", |ui| {
            for force in 0..=12 {
                if let (true, Ok(preset)) = (ui.button(format!("Force {force}")).clicked(), Waves::beaufort(force)) {
                    sea.waves = preset.coming_from(sea.waves.from_rad);
                }
            }
        });
    });
    edit_waves(ui, &mut sea.waves, figures);
}

fn edit_the_rest(ui: &mut Ui, sea: &mut SeaSettings, figures: &SeaStatistics) {
    number(ui, &mut sea.chop, 0.0..=2.0, "chop");
    edit_depth(ui, sea);
    number(ui, &mut sea.gravity_m_s2, 1.0..=25.0, "gravity (m/s²)");
    ui.horizontal(|ui| {
        let mut seed = sea.seed;
        if ui.add(egui::DragValue::new(&mut seed).prefix("seed ")).changed() {
            sea.seed = seed;
        }
        if ui.add_enabled(sea.swells.len() < 16, egui::Button::new("Add a swell")).clicked() {
            sea.swells.push(Waves::swell(1.5, 12.0).coming_from(sea.waves.from_rad + 1.0));
        }
    });
    let mut number = 0;
    sea.swells.retain_mut(|swell| {
        number += 1;
        let section = egui::CollapsingHeader::new(format!("Swell {number}")).default_open(true).show(ui, |ui| {
            edit_waves(ui, swell, figures);
            ui.button("Remove").clicked()
        });
        section.body_returned != Some(true)
    });
}

fn by_height(figures: &SeaStatistics) -> Strength {
    Waves::height((figures.hs_m * 10.0).round() / 10.0, (figures.tp_s.clamp(2.0, 20.0) * 10.0).round() / 10.0).strength
}

fn edit_waves(ui: &mut Ui, waves: &mut Waves, figures: &SeaStatistics) {
    match &mut waves.strength {
        Strength::Wind { speed_m_s, fetch_m } => {
            number(ui, speed_m_s, 0.0..=35.0, "wind (m/s)");
            let mut kilometres = fetch_m.map_or(f64::INFINITY, |fetch_m| fetch_m / 1000.0);
            let fetch =
                slider(&mut kilometres, 1.0..=f64::INFINITY, "fetch (km)").logarithmic(true).largest_finite(2000.0);
            if ui.add(fetch).changed() {
                *fetch_m = kilometres.is_finite().then_some(1000.0 * kilometres);
            }
        }
        Strength::Height { hs_m, tp_s } => {
            number(ui, hs_m, 0.0..=15.0, "Hs (m)");
            number(ui, tp_s, 2.0..=20.0, "Tp (s)");
        }
        _ => {}
    }
    angle(ui, &mut waves.from_rad, 360.0, "from");

    let mut options = WaveOptions::default();
    options.spectrum = choice::<SpectrumName>(ui, "spectrum", Some(waves.spectrum.into()));
    if let Spectrum::Jonswap { gamma } | Spectrum::Tma { gamma } = &mut waves.spectrum {
        number(ui, gamma, 1.0..=10.0, "gamma");
    }
    options.spreading = choice::<SpreadingName>(ui, "spreading", waves.spreading.map(Into::into));
    if let Some(Spreading::Cos2s { s }) = &mut waves.spreading {
        number(ui, s, 0.0..=100.0, "s");
    }
    *waves = options.apply(*waves).unwrap_or(*waves);
    if waves.spectrum == Spectrum::Regular && matches!(waves.strength, Strength::Wind { .. }) {
        waves.strength = by_height(figures);
    }
}

fn edit_depth(ui: &mut Ui, sea: &mut SeaSettings) {
    let needs_depth =
        std::iter::once(&sea.waves).chain(&sea.swells).any(|it| matches!(it.spectrum, Spectrum::Tma { .. }));
    let mut depth_m = match sea.depth {
        Depth::Metres(depth_m) => depth_m,
        _ if needs_depth => 20.0,
        _ => f64::INFINITY,
    };
    let deepest_m = if needs_depth { 500.0 } else { f64::INFINITY };
    ui.add(slider(&mut depth_m, 2.0..=deepest_m, "depth (m)").logarithmic(true).largest_finite(500.0));
    sea.depth = if depth_m.is_finite() { Depth::Metres(depth_m) } else { Depth::Deep };
}
