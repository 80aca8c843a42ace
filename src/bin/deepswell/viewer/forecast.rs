//! Turns the panel's edits into changes of weather.

use anyhow::Result;
use deepswell::{Change, SeaSettings, Site, Transition};

/// How long (s) an edit takes to come about, and the least time between two while a slider is dragged.
const CHANGE_S: f64 = 1.5;
const GAP_S: f64 = 0.55;

/// The sea that is on its way to `wanted`, from `time_s`; or `None` if the last edit began too lately. With no time, it
/// is there at once. Changes that the scene has yet to begin are called off.
pub fn toward(site: &Site, wanted: &SeaSettings, is_painted: bool, time_s: Option<f64>) -> Result<Option<SeaSettings>> {
    let mut wanted = wanted.clone();
    wanted.shelter = site.sea.settings().shelter.clone().filter(|_| is_painted);
    let mut present = site.sea.settings().since(time_s.unwrap_or(0.0));
    let is_smooth = (present.depth, present.gravity_m_s2, present.seed, present.loop_s)
        == (wanted.depth, wanted.gravity_m_s2, wanted.seed, None);
    let Some(time_s) = time_s.filter(|_| is_smooth) else { return Ok(Some(site.land.shelter(&wanted)?)) };

    present.weather.retain(|change| change.transition.start_s <= time_s);
    if present.weather.len() > 2 || present.weather.iter().any(|change| change.transition.start_s > time_s - GAP_S) {
        return Ok(None);
    }
    present.chop = wanted.chop;
    let changing = present.with_change(Change::new(Transition::new(time_s, CHANGE_S), &wanted));
    // Regular waves can run out of tiles while the old and the new both have theirs.
    let smooth =
        if is_painted { deepswell::Sea::new(&changing).map(|_| changing) } else { site.land.shelter(&changing) };
    Ok(Some(smooth.or_else(|_| site.land.shelter(&wanted))?))
}
