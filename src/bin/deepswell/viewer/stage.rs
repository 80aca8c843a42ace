//! A scene brought to life: its bodies afloat, its sea on the GPU, and the renderer that draws them.

use anyhow::Result;
use deepswell::glam::{DVec3, Vec3Swizzles};
use deepswell::gpu::{Gpu, Ocean, OceanSettings};
use deepswell::{BodyId, BodyState, Launched, Scene, Sea, SeaSettings, Site, World, wgpu};

use crate::display::fleet::{self, Fleet};
use crate::display::picture::{Look, Pass, Picture};

pub struct Stage {
    /// Its sky and camera can be changed at will. Its bodies are as they were launched.
    pub scene: Scene,
    pub site: Site,
    /// Whether the scene's sea has been edited since the site's was made.
    is_edited: bool,
    pub world: World,
    /// The scene's ships and then its bodies, in its order.
    ids: Vec<BodyId>,
    pub picture: Picture,
    /// The time that is drawn: within the world's latest tick.
    pub time_s: f64,
    /// Whether the camera keeps up with the body that the scene follows.
    pub is_following: bool,
    fleet: Fleet,
}

fn all_of(Launched { world, ships, bodies, .. }: Launched) -> (World, Vec<BodyId>) {
    (world, ships.into_iter().map(|(id, _)| id).chain(bodies).collect())
}

impl Stage {
    pub fn new(gpu: &Gpu, scene: Scene, time_s: f64, look: &Look) -> Result<Self> {
        let site = scene.site()?;
        let launched = scene.launch(&site, time_s)?;
        launched.faults.iter().for_each(|fault| crate::output::warn(fault));
        let mut picture = Picture::new(gpu, &scene, &site, look)?;
        let ships = launched.ships.iter().map(|(id, file)| (*id, file));
        let fleet = Fleet::new(&mut picture.renderer, &scene, ships, &launched.bodies, &launched.lines)?;
        let (world, ids) = all_of(launched);
        Ok(Self { scene, site, is_edited: false, world, ids, picture, time_s, is_following: true, fleet })
    }

    /// Asks for another steady sea, which [`follow_edits`](Self::follow_edits) then brings about.
    pub fn edit_sea(&mut self, settings: SeaSettings) -> Result<()> {
        Sea::new(&settings)?;
        (self.scene.sea, self.is_edited) = (settings, true);
        Ok(())
    }

    /// Says whether the sea is another. While the clock is stopped it changes at once.
    pub fn follow_edits(&mut self, is_stopped: bool) -> Result<bool> {
        if !std::mem::take(&mut self.is_edited) {
            return Ok(false);
        }
        let (is_painted, time_s) = (self.scene.shelter.is_some(), (!is_stopped).then(|| self.world.time_s()));
        let Some(settings) = super::forecast::toward(&self.site, &self.scene.sea, is_painted, time_s)? else {
            self.is_edited = true;
            return Ok(false);
        };
        self.site.sea = Sea::new(&settings)?;
        self.world.set_sea(&self.site.sea);
        self.picture.ocean.set_sea(&self.site.sea);
        Ok(true)
    }

    pub fn set_ocean(&mut self, gpu: &Gpu, settings: OceanSettings) -> Result<()> {
        self.picture.ocean = Ocean::new(&gpu.device, &gpu.queue, &self.site.sea, settings)?;
        Ok(())
    }

    /// Puts the bodies back where the scene has them. They get the same ids again.
    pub fn relaunch(&mut self) -> Result<()> {
        self.following(|stage| {
            (stage.world, stage.ids) = all_of(stage.scene.launch(&stage.site, stage.time_s)?);
            Ok(())
        })
    }

    pub fn advance_to(&mut self, time_s: f64) -> Result<()> {
        self.following(|stage| {
            while stage.world.time_s() < time_s {
                stage.world.step()?;
                if time_s - stage.world.time_s() < 0.25 {
                    fleet::splash(&stage.world, &mut stage.picture.renderer);
                }
            }
            stage.time_s = time_s;
            Ok(())
        })
    }

    /// Makes a change, and moves the camera as far as it moved the followed body.
    fn following(&mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before_m = self.followed_m();
        change(self)?;
        if let Some((before_m, after_m)) = before_m.zip(self.followed_m()).filter(|_| self.is_following) {
            let step_m = (after_m - before_m).with_y(0.0);
            self.scene.camera.position_m += step_m;
            self.scene.camera.target_m += step_m;
        }
        Ok(())
    }

    fn followed(&self) -> Option<BodyId> {
        Some(self.ids[self.scene.index_of(self.scene.follow.as_ref()?)?])
    }

    pub fn followed_m(&self) -> Option<DVec3> {
        Some(self.state(self.followed()?)?.position_m)
    }

    /// The ship that the keys steer: the followed one, or else the first.
    pub fn steered(&self) -> Option<BodyId> {
        self.followed().into_iter().chain(self.ids.first().copied()).find(|&id| self.world.ship(id).is_some())
    }

    pub fn file_of(&self, ship: BodyId) -> Option<&std::path::Path> {
        self.scene.ships.iter().zip(&self.ids).find(|it| *it.1 == ship)?.0.file.as_deref()
    }

    /// A ship or a body, as it is drawn.
    pub fn state(&self, id: BodyId) -> Option<BodyState> {
        self.world.state_at(id, self.time_s)
    }

    /// The scene with its ships and bodies where they have got to.
    pub fn snapshot(&self) -> Scene {
        let mut scene = self.scene.clone();
        let berths =
            scene.ships.iter_mut().map(|it| &mut it.berth).chain(scene.bodies.iter_mut().map(|it| &mut it.berth));
        for (berth, state) in berths.zip(self.ids.iter().filter_map(|&id| self.state(id))) {
            berth.position_m = (state.position_m.xz() * 100.0).round() / 100.0;
            berth.heading_rad = (state.world_from_body * DVec3::X).xz().to_angle().to_degrees().round().to_radians();
        }
        for (ship, afloat) in scene.ships.iter_mut().zip(self.ids.iter().filter_map(|&id| self.world.ship(id))) {
            ship.controls = afloat.controls();
        }
        scene
    }

    /// Records one step of a frame.
    pub fn record(&mut self, pass: Pass, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) -> Result<()> {
        if pass == Pass::Prepare {
            self.fleet.gather(&self.world, self.time_s, &mut self.picture.instances);
        }
        self.picture.record(pass, (&self.scene, self.time_s), encoder, target)
    }
}
