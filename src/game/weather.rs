//! The scene that a game is played in, and the changes of weather that its rules can schedule.
//!
//! The sea is a function of its settings and the time, so a change of weather is an edit to the settings that takes
//! effect in the future. A server sends the edited scene to its clients, and they all compute the same waves.

use super::Game;
use crate::{Change, Result, Scene, Sea, SeaSettings, Site, Sky, Transition};

/// Weather is kept for this long (s) after it has passed, since lag compensation looks a little way into the past.
const WEATHER_HISTORY_S: f64 = 5.0;

impl Game {
    /// The scene that the game was launched from, with any changes of weather since.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The sea and the land of the game's scene.
    pub fn site(&self) -> &Site {
        &self.site
    }

    /// How often the weather has been changed. A host that draws the sea should reload it when this number changes.
    pub fn weather_changes(&self) -> u32 {
        self.weather_changes
    }

    /// Schedules a change of the sea, and of the sky if one is given. It cancels any changes that were to start later
    /// than this one. Start it a second or more from now, so that every client receives it in time. With land, allow
    /// time to [bake](Sea::bake_in_background) its surf too.
    ///
    /// # Errors
    /// If it is out of range, or three changes are under way already. Nothing is then changed.
    pub fn change_weather(&mut self, change: Change, sky: Option<Sky>) -> Result<()> {
        let oldest_needed_s = self.world.time_s() - WEATHER_HISTORY_S;
        let mut scene = Scene { sea: with_change(&self.scene.sea, &change, oldest_needed_s), ..self.scene.clone() };
        if let Some(sky) = sky {
            schedule_sky(&mut scene, change.transition, sky, oldest_needed_s);
        }
        // Writing the scene validates it, and shows that it can be sent to the clients.
        scene.to_toml()?;

        let settings = with_change(self.site.sea.settings(), &change, oldest_needed_s);
        let site = Site { sea: Sea::new(&settings)?, land: self.site.land.clone() };
        self.set_scene(scene, site);
        Ok(())
    }

    pub(crate) fn set_scene(&mut self, scene: Scene, site: Site) {
        self.world.set_sea(&site.sea);
        self.scene = scene;
        self.site = site;
        self.weather_changes += 1;
    }
}

/// A sea with one more change, and without the changes that ended before `oldest_needed_s` or start after the new one.
fn with_change(settings: &SeaSettings, change: &Change, oldest_needed_s: f64) -> SeaSettings {
    let mut kept = settings.since(oldest_needed_s);
    kept.weather.retain(|scheduled| scheduled.transition.start_s <= change.transition.start_s);
    kept.with_change(Change { shelter: None, ..change.clone() })
}

/// Adds a change of sky, and drops the changes that ended before `oldest_needed_s` or start after the new one.
fn schedule_sky(scene: &mut Scene, transition: Transition, sky: Sky, oldest_needed_s: f64) {
    let has_ended = |(scheduled, _): &(Transition, Sky)| scheduled.start_s + scheduled.duration_s <= oldest_needed_s;
    if let Some(last_ended) = scene.skies.iter().rposition(has_ended) {
        (_, scene.sky) = scene.skies[last_ended];
        scene.skies.drain(..=last_ended);
    }
    scene.skies.retain(|(scheduled, _)| scheduled.start_s <= transition.start_s);
    scene.skies.push((transition, sky));
}
