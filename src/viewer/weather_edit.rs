//! Turns the panel's edits into changes of weather, so that a dragged slider makes the sea grow and not jump.

use crate::{Change, Result, Scene, Sea, SeaSettings, Site, Transition};

/// How long (s) an edit takes to come about.
const TRANSITION_S: f64 = 1.5;
/// The shortest time (s) between the starts of two changes while a slider is dragged.
const MIN_INTERVAL_S: f64 = 0.55;
/// A new change waits while more than this many are under way.
const MAX_CHANGES_UNDER_WAY: usize = 2;

/// The settings of a sea that goes from the site's present one to the scene's edited one.
///
/// The change begins at `start_s`, or is immediate if that is `None`. Changes that the site's sea has yet to begin are
/// called off. The result is `None` if the last change began too recently, and the caller should try again later.
pub fn next_sea(site: &Site, edited: &Scene, start_s: Option<f64>) -> Result<Option<SeaSettings>> {
    // A painted shelter is kept. Any other is computed afresh from the land, since it depends on the waves.
    let has_painted_shelter = edited.shelter.is_some();
    let mut wanted = edited.sea.clone();
    wanted.shelter = if has_painted_shelter { site.sea.settings().shelter.clone() } else { None };

    let mut present = site.sea.settings().since(start_s.unwrap_or(0.0));
    let Some(start_s) = start_s.filter(|_| can_blend(&present, &wanted)) else {
        return site.land.shelter(&wanted).map(Some);
    };

    present.weather.retain(|change| change.transition.start_s <= start_s);
    let is_too_soon = present.weather.iter().any(|change| change.transition.start_s > start_s - MIN_INTERVAL_S);
    if is_too_soon || present.weather.len() > MAX_CHANGES_UNDER_WAY {
        return Ok(None);
    }

    present.chop = wanted.chop;
    let changing = present.with_change(Change::new(Transition::new(start_s, TRANSITION_S), &wanted));
    let gradual =
        if has_painted_shelter { Sea::new(&changing).map(|_| changing) } else { site.land.shelter(&changing) };
    // Regular waves can run out of tiles while the old and the new both have theirs. The change is then immediate.
    gradual.or_else(|_| site.land.shelter(&wanted)).map(Some)
}

/// Weather changes only the waves' amplitudes, so both seas must give the waves the same frequencies and phases.
fn can_blend(present: &SeaSettings, wanted: &SeaSettings) -> bool {
    present.depth == wanted.depth
        && present.gravity_m_s2 == wanted.gravity_m_s2
        && present.seed == wanted.seed
        && present.loop_s.is_none()
}
