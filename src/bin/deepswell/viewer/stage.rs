//! A scene brought to life: its bodies afloat, its sea on the GPU, and the renderer that draws them.

use anyhow::Result;
use deepswell::glam::{DVec2, DVec3, Vec3Swizzles};
use deepswell::gpu::{Gpu, Ocean, OceanSettings};
use deepswell::render::{Instance, Mesh, MeshId, Quality, Renderer};
use deepswell::{BodyId, BodyState, Camera, Scene, Sea, SeaSettings, Shape, World, wgpu};

/// The steps of a frame, in order.
#[derive(Clone, Copy, Debug)]
pub enum Pass {
    Waves,
    Foam,
    Mips,
    Picture,
}

impl Pass {
    pub const ALL: [Self; 4] = [Self::Waves, Self::Foam, Self::Mips, Self::Picture];
}

pub struct Stage {
    /// Its sky and camera can be changed at will. Its bodies are as they were launched.
    pub scene: Scene,
    pub sea: Sea,
    pub world: World,
    /// The scene's bodies, in its order.
    pub ids: Vec<BodyId>,
    pub ocean: Ocean,
    /// The time that is drawn: within the world's latest tick.
    pub time_s: f64,
    /// Whether the camera keeps up with the body that the scene follows.
    pub is_following: bool,
    renderer: Renderer,
    /// A crate, a barrel and a ship.
    meshes: [MeshId; 3],
    instances: Vec<Instance>,
}

/// How a stage is drawn.
pub struct Look {
    pub format: wgpu::TextureFormat,
    pub quality: Quality,
    pub size: Option<u32>,
}

impl Stage {
    pub fn new(gpu: &Gpu, (scene, sea): (Scene, Sea), time_s: f64, look: &Look) -> Result<Self> {
        let (world, ids) = scene.launch(&sea, time_s)?;
        let settings = look.quality.ocean_settings();
        let ocean = Ocean::new(&gpu.device, &gpu.queue, &sea, settings.with_size(look.size.unwrap_or(settings.size)))?;
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, look.format, look.quality);
        let meshes = [Mesh::wooden_crate(), Mesh::barrel(), Mesh::ship()].map(|mesh| renderer.add_mesh(&mesh));
        Ok(Self { scene, sea, world, ids, ocean, time_s, is_following: true, renderer, meshes, instances: Vec::new() })
    }

    pub fn set_sea(&mut self, settings: &SeaSettings) -> Result<()> {
        self.sea = Sea::new(settings)?;
        self.scene.sea = settings.clone();
        self.world.set_sea(&self.sea);
        self.ocean.set_sea(&self.sea);
        Ok(())
    }

    pub fn set_ocean(&mut self, gpu: &Gpu, settings: OceanSettings) -> Result<()> {
        self.ocean = Ocean::new(&gpu.device, &gpu.queue, &self.sea, settings)?;
        Ok(())
    }

    /// Puts the bodies back where the scene has them.
    pub fn relaunch(&mut self) -> Result<()> {
        self.following(|stage| {
            (stage.world, stage.ids) = stage.scene.launch(&stage.sea, stage.time_s)?;
            Ok(())
        })
    }

    pub fn advance_to(&mut self, time_s: f64) -> Result<()> {
        self.following(|stage| {
            stage.world.advance_to(time_s)?;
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

    pub fn followed_m(&self) -> Option<DVec3> {
        let index = self.scene.bodies.iter().position(|body| Some(&body.name) == self.scene.follow.as_ref())?;
        Some(self.state(index)?.position_m)
    }

    /// One of the scene's bodies, as it is drawn.
    pub fn state(&self, index: usize) -> Option<BodyState> {
        self.world.state_at(self.ids[index], self.time_s)
    }

    /// The scene's camera, lifted clear of any wave that would swamp it.
    pub fn camera(&self) -> Camera {
        const CLEARANCE_M: f64 = 0.6;
        let mut camera = self.scene.camera;
        let lift_m = (self.world.water().height(camera.position_m.xz()) + CLEARANCE_M - camera.position_m.y).max(0.0);
        camera.position_m.y += lift_m;
        camera.target_m.y += lift_m;
        camera
    }

    /// The scene with its bodies where they have drifted to.
    pub fn snapshot(&self) -> Scene {
        let mut scene = self.scene.clone();
        for (index, body) in scene.bodies.iter_mut().enumerate() {
            if let Some(state) = self.state(index) {
                body.position_m = (state.position_m.xz() * 100.0).round() / 100.0;
                body.heading_rad = (state.world_from_body * DVec3::X).xz().to_angle().to_degrees().round().to_radians();
            }
        }
        scene
    }

    pub fn focus_m(&self) -> DVec2 {
        self.scene.camera.position_m.xz()
    }

    /// Records one step of a frame.
    pub fn record(&mut self, pass: Pass, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) -> Result<()> {
        match pass {
            Pass::Waves => self.ocean.update_waves(encoder, self.time_s)?,
            Pass::Foam => self.ocean.update_foam(encoder, self.focus_m())?,
            Pass::Mips => self.ocean.update_mips(encoder),
            Pass::Picture => {
                self.gather_instances();
                self.renderer.set_sky(self.scene.sky)?;
                self.renderer.draw(encoder, target, &self.ocean, &self.camera(), &self.instances)?;
            }
        }
        Ok(())
    }

    fn gather_instances(&mut self) {
        let [wooden_crate, barrel, ship] = self.meshes;
        self.instances.clear();
        for (index, body) in self.scene.bodies.iter().enumerate() {
            let mesh = match body.shape {
                Shape::Barrel => barrel,
                Shape::Ship => ship,
                _ => wooden_crate,
            };
            self.instances.extend(self.state(index).map(|state| Instance::new(mesh, state, body.size_m)));
        }
    }
}
