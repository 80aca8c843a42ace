//! Turns the panel's edits into changes of weather, so that a dragged slider makes the sea grow and not jump.

use crate::{Change, Result, Scene, Sea, SeaSettings, Site, Transition};

/// How long (s) an edit takes to come about.
const TRANSITION_S: f64 = 1.5;
/// The shortest time (s) between the starts of two changes while a slider is dragged.
const MIN_INTERVAL_S: f64 = 0.55;
/// A new change waits while more than this many are under way.
const MAX_CHANGES_UNDER_WAY: usize = 2;

/// The scene's edited sea, with the site's shelter and flow map.
pub fn steady_sea(site: &Site, edited: &Scene) -> Result<Sea> {
    let SeaSettings { shelter, flow_map, .. } = site.sea.settings().clone();
    Sea::new(&SeaSettings { shelter, flow_map, ..edited.sea.clone() })
}

/// A sea that goes from the present one to a steady one.
///
/// The change begins at `start_s`, or is immediate if that is `None`. Changes that the present sea has yet to begin are
/// called off. The result is `None` if the last change began too recently, and the caller should try again later.
pub fn next_sea(present: &Sea, steady: &Sea, start_s: Option<f64>) -> Option<Sea> {
    let wanted = steady.settings();
    let mut present = present.settings().since(start_s.unwrap_or(0.0));
    let Some(start_s) = start_s.filter(|_| can_blend(&present, wanted)) else {
        return Some(steady.clone());
    };

    present.weather.retain(|change| change.transition.start_s <= start_s);
    let is_too_soon = present.weather.iter().any(|change| change.transition.start_s > start_s - MIN_INTERVAL_S);
    if is_too_soon || present.weather.len() > MAX_CHANGES_UNDER_WAY {
        return None;
    }

    present.chop = wanted.chop;
    let changing = present.with_change(Change::new(Transition::new(start_s, TRANSITION_S), wanted));
    // Regular waves can run out of tiles while the old and the new both have theirs. The change is then immediate.
    Some(Sea::new(&changing).unwrap_or_else(|_| steady.clone()))
}

/// Weather changes only the waves' amplitudes, so both seas must give the waves the same frequencies and phases.
fn can_blend(present: &SeaSettings, wanted: &SeaSettings) -> bool {
    present.depth == wanted.depth
        && present.gravity_m_s2 == wanted.gravity_m_s2
        && present.seed == wanted.seed
        && present.loop_s.is_none()
}
