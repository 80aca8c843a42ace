//! A scene in motion: its ships and bodies in a world, its sea on the GPU, and the renderer that draws them.
//!
//! The world steps at a fixed tick and frames come at any rate. So the world is stepped to just past each frame's time,
//! and the bodies are drawn interpolated within that last tick.

use std::path::Path;

use glam::{DVec3, Vec3Swizzles};

use super::weather_edit;
use crate::error::require_or;
use crate::gpu::{Gpu, Ocean, OceanSettings};
use crate::window::{BodyMeshes, FramePass, RenderOptions, SceneRenderer, emit_splashes};
use crate::{
    BodyId, BodyState, Error, ErrorKind, Launched, Result, Scene, Sea, SeaSettings, Site, World, WorldSnapshot,
};

/// When the world catches up with a later time, only the ticks of this last stretch (s) throw spray.
const SPLASH_WINDOW_S: f64 = 0.25;

/// How fast the sea's time runs.
pub struct Clock {
    pub is_paused: bool,
    pub time_scale: f64,
}

impl Clock {
    /// The sea's seconds in one real second.
    pub fn rate(&self) -> f64 {
        if self.is_paused { 0.0 } else { self.time_scale }
    }
}

pub struct LiveScene {
    /// Its sky and camera can be changed at any time. Its ships and bodies are as they were launched.
    pub scene: Scene,
    pub site: Site,
    pub world: World,
    pub graphics: SceneRenderer,
    /// The time that is drawn, which lies within the world's latest tick.
    pub time_s: f64,
    pub clock: Clock,
    /// Whether the camera keeps up with the body that the scene follows.
    pub is_following: bool,
    /// The scene's ships and then its bodies, in its order.
    ids: Vec<BodyId>,
    meshes: BodyMeshes,
    /// Whether the scene's sea has been edited since the site's sea was made.
    has_pending_sea_edit: bool,
    /// The edited sea that is next to come about, which waits here while its coast is baked.
    next_steady_sea: Option<Sea>,
}

impl LiveScene {
    /// Launches the scene at `time_s`. `log` is warned of anything that had to be moved.
    pub fn new(gpu: &Gpu, scene: Scene, time_s: f64, options: &RenderOptions, log: fn(&str)) -> Result<Self> {
        let site = scene.site()?;
        site.bake_ahead(0.0..0.0, log)?;
        site.bake_ahead(time_s..time_s, log)?;
        let launched = scene.launch(&site, time_s)?;
        for fault in &launched.faults {
            log(&format!("warning: {fault}"));
        }
        let mut graphics = SceneRenderer::new(gpu, &scene, &site, options)?;
        let meshes =
            BodyMeshes::new(&mut graphics.renderer, &scene, &launched.ships, &launched.bodies, &launched.lines)?;
        graphics.report_warnings(log);
        Ok(Self {
            scene,
            site,
            ids: ids_in_scene_order(&launched),
            world: launched.world,
            graphics,
            time_s,
            clock: Clock { is_paused: false, time_scale: 1.0 },
            is_following: true,
            meshes,
            has_pending_sea_edit: false,
            next_steady_sea: None,
        })
    }

    /// Steps the world until it has reached `time_s`.
    pub fn advance_to(&mut self, time_s: f64) -> Result<()> {
        let followed_before_m = self.followed_position_m();
        while self.world.time_s() < time_s {
            self.world.step()?;
            if time_s - self.world.time_s() < SPLASH_WINDOW_S {
                emit_splashes(&self.world, &mut self.graphics.renderer);
            }
        }
        self.time_s = time_s;
        self.carry_camera(followed_before_m);
        Ok(())
    }

    /// Puts the ships and bodies back where the scene has them. They get the same ids again.
    pub fn relaunch(&mut self) -> Result<()> {
        let followed_before_m = self.followed_position_m();
        let launched = self.scene.launch(&self.site, self.time_s)?;
        self.ids = ids_in_scene_order(&launched);
        self.world = launched.world;
        self.carry_camera(followed_before_m);
        Ok(())
    }

    /// Returns the world, with the scene as its game data. The scene's paths are made whole, so that they hold from anywhere.
    pub fn snapshot(&self) -> Result<WorldSnapshot> {
        let scene = self.scene.clone().in_folder(std::env::current_dir().unwrap_or_default());
        Ok(self.world.snapshot().with_game_data(scene.to_toml()?.into()))
    }

    /// Goes on from a snapshot of this scene, with its sea, its sky and its camera.
    pub fn resume(&mut self, snapshot: &WorldSnapshot) -> Result<()> {
        let (saved, world) = (scene_of(snapshot)?, World::restore(snapshot));
        let own = self.scene.clone().in_folder(std::env::current_dir().unwrap_or_default());
        let layout = |scene: Scene| {
            Scene { land: scene.land, ships: scene.ships, bodies: scene.bodies, ..Scene::default() }.to_toml()
        };
        let is_this_scene = layout(saved.clone())? == layout(own)? && world.bodies().eq(self.world.bodies());
        require_or(
            is_this_scene,
            ErrorKind::Mismatch,
            "that world was saved from another scene; open it with --resume",
        )?;

        self.scene =
            Scene { sea: saved.sea, sky: saved.sky, skies: saved.skies, camera: saved.camera, ..self.scene.clone() };
        self.site.sea = world.sea().clone();
        self.graphics.ocean.set_sea(&self.site.sea);
        self.time_s = world.time_s();
        self.world = world;
        Ok(())
    }

    /// Moves the camera horizontally as far as the followed body has moved since it was at `followed_before_m`.
    fn carry_camera(&mut self, followed_before_m: Option<DVec3>) {
        if self.is_following
            && let Some(before_m) = followed_before_m
            && let Some(after_m) = self.followed_position_m()
        {
            let step_m = (after_m - before_m).with_y(0.0);
            self.scene.camera.position_m += step_m;
            self.scene.camera.target_m += step_m;
        }
    }

    /// Asks for another steady sea, which [`apply_sea_edit`](Self::apply_sea_edit) then brings about.
    pub fn edit_sea(&mut self, settings: SeaSettings) -> Result<()> {
        Sea::new(&settings)?;
        self.scene.sea = settings;
        self.has_pending_sea_edit = true;
        Ok(())
    }

    /// Begins the change to the sea that was last asked for, if one can begin now, and returns whether it did.
    pub fn apply_sea_edit(&mut self) -> Result<bool> {
        if self.next_steady_sea.is_none() && std::mem::take(&mut self.has_pending_sea_edit) {
            self.next_steady_sea = Some(weather_edit::steady_sea(&self.site, &self.scene)?);
        }
        let now_s = self.world.time_s();
        let Some(steady) = self.next_steady_sea.as_ref().filter(|sea| sea.bake_in_background(now_s..now_s)) else {
            return Ok(false);
        };
        // A gradual change would never happen while the clock is stopped.
        let start_s = (self.clock.rate() != 0.0).then_some(now_s);
        let Some(sea) = weather_edit::next_sea(&self.site.sea, steady, start_s) else { return Ok(false) };
        self.site.sea = sea;
        self.next_steady_sea = None;
        self.world.set_sea(&self.site.sea);
        self.graphics.ocean.set_sea(&self.site.sea);
        Ok(true)
    }

    /// Replaces the ocean's textures and kernels. The waves stay the same.
    pub fn set_ocean_settings(&mut self, gpu: &Gpu, settings: OceanSettings) -> Result<()> {
        self.graphics.ocean = Ocean::new(&gpu.device, &gpu.queue, &self.site.sea, settings)?;
        Ok(())
    }

    /// The only ship or body with this name.
    pub fn id_of(&self, name: &str) -> Option<BodyId> {
        Some(self.ids[self.scene.index_of(name)?])
    }

    fn followed(&self) -> Option<BodyId> {
        self.id_of(self.scene.follow.as_ref()?)
    }

    pub fn followed_position_m(&self) -> Option<DVec3> {
        Some(self.state(self.followed()?)?.position_m)
    }

    /// The ship that the keys steer: the followed one, or else the first.
    pub fn steered_ship(&self) -> Option<BodyId> {
        let candidates = [self.followed(), self.ids.first().copied()];
        candidates.into_iter().flatten().find(|&id| self.world.ship(id).is_some())
    }

    /// The ship file that a ship was read from. A built-in ship has none.
    pub fn ship_file(&self, ship: BodyId) -> Option<&Path> {
        let index = self.ids.iter().position(|&id| id == ship)?;
        self.scene.ships.get(index)?.file.as_deref()
    }

    /// The state of a ship or a body at the time that is drawn.
    pub fn state(&self, id: BodyId) -> Option<BodyState> {
        self.world.state_at(id, self.time_s)
    }

    /// The scene with its ships and bodies where they are now, rounded to centimetres and degrees for a tidy file.
    pub fn to_scene(&self) -> Scene {
        let mut scene = self.scene.clone();
        let ship_berths = scene.ships.iter_mut().map(|ship| &mut ship.berth);
        let body_berths = scene.bodies.iter_mut().map(|body| &mut body.berth);
        for (berth, &id) in ship_berths.chain(body_berths).zip(&self.ids) {
            let Some(state) = self.state(id) else { continue };
            let bow = state.world_from_body * DVec3::X;
            berth.position_m = (state.position_m.xz() * 100.0).round() / 100.0;
            berth.heading_rad = bow.xz().to_angle().to_degrees().round().to_radians();
        }
        for (scene_ship, &id) in scene.ships.iter_mut().zip(&self.ids) {
            if let Some(ship) = self.world.ship(id) {
                scene_ship.controls = ship.controls();
                scene_ship.autopilot = ship.autopilot().cloned();
            }
        }
        scene
    }

    /// Records one step of a frame.
    pub fn record(
        &mut self,
        pass: FramePass,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        if pass == FramePass::Waves {
            self.graphics.ocean.set_wakes(self.world.water(), self.scene.camera.position_m.xz());
        }
        if pass == FramePass::Prepare {
            self.meshes.collect_instances(&self.world, self.time_s, &mut self.graphics.instances);
        }
        self.graphics.record(pass, &self.scene, self.time_s, encoder, target)
    }
}

fn ids_in_scene_order(launched: &Launched) -> Vec<BodyId> {
    let ships = launched.ships.iter().map(|&(id, _)| id);
    ships.chain(launched.bodies.iter().copied()).collect()
}

/// Returns the scene that the viewer saved with a world.
pub fn scene_of(snapshot: &WorldSnapshot) -> Result<Scene> {
    let text = str::from_utf8(snapshot.game_data()).ok().filter(|text| text.starts_with("version"));
    let not_ours =
        || Error::new(ErrorKind::Mismatch, "the viewer did not save that world; open it in the game that did");
    Scene::parse(text.ok_or_else(not_ours)?)
}
