//! What each of a scene's ships and bodies is drawn as, and the spray that they throw.

use std::sync::Arc;

use anyhow::{Context, Result};
use deepswell::glam::{DVec3, Vec3};
use deepswell::import::{Look, Model, ShipFile};
use deepswell::render::{Brig, Instance, Mesh, MeshId, Renderer, Splash};
use deepswell::{BodyId, Launched, Mooring, Scene, Shape, World};

#[derive(Clone)]
enum Drawn {
    Brig(Brig),
    /// Stretched by this much.
    Mesh(MeshId, DVec3),
}

pub struct Fleet {
    /// The scene's ships, and then its bodies.
    all: Vec<Drawn>,
    /// Each line, with the place of its body among them.
    moorings: Vec<(usize, Mooring)>,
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
    Ok(Drawn::Mesh(renderer.add_mesh(&mesh.with_hull(file.settings.hull.panels())), DVec3::ONE))
}

impl Fleet {
    pub fn new(renderer: &mut Renderer, scene: &Scene, launched: &Launched) -> Result<Self> {
        let mut all: Vec<Drawn> = Vec::new();
        for (index, (_, file)) in launched.ships.iter().enumerate() {
            let sister = launched.ships[..index].iter().position(|(_, other)| Arc::ptr_eq(file, other));
            all.push(sister.map_or_else(|| drawn(renderer, file), |sister| Ok(all[sister].clone()))?);
        }
        let mut meshes = std::collections::HashMap::new();
        all.extend(scene.bodies.iter().map(|body| {
            let mesh = || match body.shape {
                Shape::Barrel => Mesh::barrel(),
                Shape::Ship => Mesh::ship(),
                _ => Mesh::wooden_crate(),
            };
            Drawn::Mesh(*meshes.entry(body.shape).or_insert_with(|| renderer.add_mesh(&mesh())), body.size_m)
        }));
        let moorings = scene.moorings.iter().filter_map(|it| Some((scene.index_of(&it.body)?, it.clone()))).collect();
        Ok(Self { all, moorings, rope: renderer.add_mesh(&Mesh::hawser()) })
    }

    pub fn gather(&self, world: &World, ids: &[BodyId], time_s: f64, instances: &mut Vec<Instance>) {
        instances.clear();
        for (drawn, &id) in self.all.iter().zip(ids) {
            match (drawn, world.state_at(id, time_s), world.ship(id)) {
                (Drawn::Brig(brig), Some(state), Some(ship)) => {
                    instances.extend(brig.instances(ship, state, world.water().air_m_s()))
                }
                (&Drawn::Mesh(mesh, scale), Some(state), _) => instances.push(Instance::new(mesh, state, scale)),
                _ => {}
            }
        }
        for (index, mooring) in &self.moorings {
            let cleat_m = world.state_at(ids[*index], time_s).map(|state| state.to_world(mooring.cleat_m));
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
