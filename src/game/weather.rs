//! The scene that a game is played in, whose weather the rules can change.

use super::Game;
use crate::{Change, Result, Scene, Sea, Site, Sky};

impl Game {
    /// What it was launched from, with any changes of weather.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// That scene's sea and land.
    pub fn site(&self) -> &Site {
        &self.site
    }

    /// How often the weather has been changed. A host that draws the sea watches this.
    pub fn weather_changes(&self) -> u32 {
        self.weather_changes
    }

    /// Schedules a change of the sea, and of the sky if one is given. Those that had yet to begin by then are called
    /// off. Start it a second or more from now, so that every client hears of it in time.
    ///
    /// # Errors
    /// If it is out of range, or three changes are under way already. Nothing is then changed.
    pub fn change_weather(&mut self, change: Change, sky: Option<Sky>) -> Result<()> {
        // A server looks a little way into the past.
        let (past_s, transition) = (self.world.time_s() - 5.0, change.transition);
        let with_change = |settings: &crate::SeaSettings| {
            let mut kept = settings.since(past_s);
            kept.weather.retain(|it| it.transition.start_s <= transition.start_s);
            kept.with_change(Change { shelter: None, ..change.clone() })
        };
        let mut scene = Scene { sea: with_change(&self.scene.sea), ..self.scene.clone() };
        if let Some(sky) = sky {
            let over =
                scene.skies.iter().rposition(|it| it.0.start_s + it.0.duration_s <= past_s).map_or(0, |it| it + 1);
            scene.sky = scene.skies.drain(..over).next_back().map_or(scene.sky, |it| it.1);
            scene.skies.retain(|it| it.0.start_s <= transition.start_s);
            scene.skies.push((transition, sky));
        }
        scene.to_toml()?;
        let settings = with_change(self.site.sea.settings());
        // A painted shelter stays, even one that lies on the land's own chart.
        let sea = Sea::new(&if scene.shelter.is_some() { settings } else { self.site.land.shelter(&settings)? })?;
        self.set_scene(scene, Site { sea, land: self.site.land.clone() });
        Ok(())
    }

    pub(crate) fn set_scene(&mut self, scene: Scene, site: Site) {
        self.world.set_sea(&site.sea);
        (self.scene, self.site) = (scene, site);
        self.weather_changes += 1;
    }
}
