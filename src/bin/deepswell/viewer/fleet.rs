//! What each of a scene's ships and bodies is drawn as.

use std::sync::Arc;

use anyhow::Result;
use deepswell::glam::{DAffine3, DVec3, Vec3};
use deepswell::import::{Look, Model, ShipFile};
use deepswell::render::{Instance, Mesh, MeshId, Renderer};
use deepswell::{BodyId, BodyState, Launched, Scene, Shape};

const PAINT: Vec3 = Vec3::new(0.42, 0.44, 0.46);

/// The scene's ships and then its bodies, each with its mesh and how that is stretched.
pub struct Fleet(Vec<(MeshId, DVec3)>);

fn mesh_of(file: &ShipFile) -> Result<Mesh> {
    Ok(match &file.look {
        Look::Brig => Mesh::ship().transformed(file.hull_from_model * DAffine3::from_scale(Mesh::SHIP_SIZE_M)),
        Look::Model { path, nodes, .. } => {
            Mesh::from_triangles(Model::load(path)?.only(nodes)?.triangles(), PAINT).transformed(file.hull_from_model)
        }
        _ => Mesh::from_triangles(file.settings.hull.panels(), PAINT),
    })
}

impl Fleet {
    pub fn new(renderer: &mut Renderer, scene: &Scene, launched: &Launched) -> Result<Self> {
        let mut drawn: Vec<(MeshId, DVec3)> = Vec::new();
        for (index, (_, file)) in launched.ships.iter().enumerate() {
            let sister = launched.ships[..index].iter().position(|(_, other)| Arc::ptr_eq(file, other));
            drawn.push(match sister {
                Some(sister) => drawn[sister],
                None => (renderer.add_mesh(&mesh_of(file)?), DVec3::ONE),
            });
        }
        let [wooden_crate, barrel, ship] =
            [Mesh::wooden_crate(), Mesh::barrel(), Mesh::ship()].map(|it| renderer.add_mesh(&it));
        drawn.extend(scene.bodies.iter().map(|body| match body.shape {
            Shape::Barrel => (barrel, body.size_m),
            Shape::Ship => (ship, body.size_m),
            _ => (wooden_crate, body.size_m),
        }));
        Ok(Self(drawn))
    }

    pub fn instances(
        &self,
        ids: &[BodyId],
        state: impl Fn(BodyId) -> Option<BodyState>,
    ) -> impl Iterator<Item = Instance> {
        self.0.iter().zip(ids).filter_map(move |(&(mesh, scale), &id)| Some(Instance::new(mesh, state(id)?, scale)))
    }
}
