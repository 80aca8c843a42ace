//! What each of a scene's ships and bodies is drawn as, and the spray that they throw.

use std::sync::Arc;

use anyhow::{Context, Result};
use deepswell::glam::{DQuat, DVec3, Vec3};
use deepswell::import::{Look, Model, ShipFile};
use deepswell::render::{Brig, Instance, Mesh, MeshId, Renderer, Splash};
use deepswell::{BodyId, LineId, Mooring, Scene, Shape, World};

#[derive(Clone)]
enum Drawn {
    Brig(Brig),
    Mesh {
        mesh: MeshId,
        scale: DVec3,
        /// From the mesh's origin.
        centre_of_mass_m: DVec3,
    },
}

pub struct Fleet {
    all: Vec<(BodyId, Drawn)>,
    moorings: Vec<(LineId, BodyId, Mooring)>,
    rope: MeshId,
}

fn drawn(renderer: &mut Renderer, file: &ShipFile) -> Result<Drawn> {
    let mesh = match &file.look {
        Look::Brig => return Ok(Drawn::Brig(Brig::new(renderer))),
        Look::Model { path, nodes, .. } => {
            let model = Model::load(path)?.only(nodes)?;
            Mesh::from_model(&model).context(path.display().to_string())?.transformed(file.hull_from_model)
        }
        _ => Mesh::from_triangles(file.settings.hull.panels(), Vec3::splat(0.3)),
    };
    let mesh = renderer.add_mesh(&mesh.with_hull(file.settings.hull.panels()));
    Ok(Drawn::Mesh { mesh, scale: DVec3::ONE, centre_of_mass_m: DVec3::ZERO })
}

impl Fleet {
    /// `bodies` and `lines` are the scene's, in its order. Lines on ships that were left out may be missing.
    pub fn new<'a>(
        renderer: &mut Renderer,
        scene: &Scene,
        ships: impl Iterator<Item = (BodyId, &'a Arc<ShipFile>)>,
        bodies: &[BodyId],
        lines: &[(LineId, BodyId)],
    ) -> Result<Self> {
        let (mut all, mut files): (Vec<(BodyId, Drawn)>, Vec<_>) = Default::default();
        for (id, file) in ships {
            let sister = files.iter().position(|other| Arc::ptr_eq(file, other));
            all.push((id, sister.map_or_else(|| drawn(renderer, file), |sister| Ok(all[sister].1.clone()))?));
            files.push(file.clone());
        }
        let mut meshes = std::collections::HashMap::new();
        all.extend(bodies.iter().zip(&scene.bodies).map(|(&id, body)| {
            let mesh = || match body.shape {
                Shape::Barrel => Mesh::barrel(),
                Shape::Ship => Mesh::brig(),
                _ => Mesh::wooden_crate(),
            };
            let mesh = *meshes.entry(body.shape).or_insert_with(|| renderer.add_mesh(&mesh()));
            (id, Drawn::Mesh { mesh, scale: body.size_m, centre_of_mass_m: body.centre_of_mass_m })
        }));
        let is_left_out = |it: &Mooring| scene.ships.iter().skip(files.len()).any(|ship| ship.name == it.body);
        let moorings = lines.iter().zip(scene.moorings.iter().filter(|it| !is_left_out(it)));
        let moorings = moorings.map(|(&(line, body), mooring)| (line, body, mooring.clone())).collect();
        Ok(Self { all, moorings, rope: renderer.add_mesh(&Mesh::hawser()) })
    }

    /// Points the guns of a ship that is drawn as the brig.
    pub fn train_guns(&mut self, ship: BodyId, trainings: impl Iterator<Item = DQuat>) {
        if let Some((_, Drawn::Brig(brig))) = self.all.iter_mut().find(|it| it.0 == ship) {
            brig.train_guns(trainings);
        }
    }

    pub fn gather(&self, world: &World, time_s: f64, instances: &mut Vec<Instance>) {
        instances.clear();
        for (id, drawn) in &self.all {
            match (drawn, world.state_at(*id, time_s), world.ship(*id)) {
                (Drawn::Brig(brig), Some(state), Some(ship)) => {
                    instances.extend(brig.instances(ship, state, world.water().air_m_s()))
                }
                (&Drawn::Mesh { mesh, scale, centre_of_mass_m }, Some(mut state), _) => {
                    state.position_m = state.to_world(-centre_of_mass_m);
                    instances.push(Instance::new(mesh, state, scale));
                }
                _ => {}
            }
        }
        for (_, body, mooring) in self.moorings.iter().filter(|it| world.tension_n(it.0).is_some()) {
            let cleat_m = world.state_at(*body, time_s).map(|state| state.to_world(mooring.cleat_m));
            instances.extend(
                cleat_m.into_iter().flat_map(|it| Instance::line(self.rope, [it, mooring.bollard_m], mooring.length_m)),
            );
        }
    }
}

/// From the latest tick's slams, and from probes that are plunging in.
pub fn splash(world: &World, renderer: &mut Renderer) {
    for (id, state) in world.bodies().filter_map(|id| Some((id, world.state(id)?))) {
        world.ship(id).iter().flat_map(|ship| ship.slams()).for_each(|slam| renderer.splash(Splash::of_slam(slam)));
        let Some(floater) = world.floater(id).filter(|_| state.velocity_m_s.y < -3.0) else { continue };
        for (probe, reading) in
            floater.probes().iter().zip(floater.readings()).filter(|it| (0.01..0.6).contains(&it.1.fill))
        {
            let outward = (reading.position_m - state.position_m).with_y(0.0).normalize_or_zero();
            let thrown_m_s = (0.35 * outward + 0.8 * DVec3::Y) * -state.velocity_m_s.y;
            renderer.splash(Splash::new(reading.position_m.with_y(reading.water_height_m), thrown_m_s, probe.size_m.x));
        }
    }
}
