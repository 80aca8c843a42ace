//! Turns a world into things to draw: a mesh instance for each ship, body and mooring line, and spray where they hit
//! the water.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::import::{FileSource, Look, Model, ShipFile};
use crate::render::{Animation, Boat, Brig, Instance, Lamp, Mesh, MeshId, Renderer, Splash};
use crate::{BodyId, BodyState, Deck, Floater, LineId, Mooring, Result, Scene, Shape, Ship, World};

/// The colour of a ship that has no model, and so is drawn as its hull's panels.
const BARE_HULL_COLOUR: Vec3 = Vec3::splat(0.3);
/// The colour of a sphere, a capsule or a solid of the user's, which is a buoy's orange.
const SOLID_COLOUR: Vec3 = Vec3::new(0.85, 0.2, 0.02);

/// A floating body throws spray if it falls faster than this (m/s). This and the next three are tuned values.
const MIN_SPLASH_SPEED_M_S: f64 = 3.0;
/// A probe throws spray while the share of it that is under water is in this range.
const SPLASHING_FILL: Range<f64> = 0.01..0.6;
/// The spray's outward speed, as a share of the body's speed of fall.
const SPLASH_OUTWARD_SHARE: f64 = 0.35;
/// The spray's upward speed, as a share of the body's speed of fall.
const SPLASH_UPWARD_SHARE: f64 = 0.8;

/// How one ship or body is drawn.
#[derive(Clone)]
enum Appearance {
    /// The built-in ship, whose sails, rudder and guns move.
    Brig(Brig),
    Boat(Boat),
    /// A model that plays its first animation over and over.
    Animated(MeshId, Animation),
    Rigid {
        mesh: MeshId,
        scale: DVec3,
        /// From the mesh's origin.
        centre_of_mass_m: DVec3,
    },
}

struct MooringLine {
    line: LineId,
    body: BodyId,
    mooring: Mooring,
}

/// The meshes of a scene's ships, bodies and mooring lines.
pub struct BodyMeshes {
    appearances: Vec<(BodyId, Appearance)>,
    mooring_lines: Vec<MooringLine>,
    rope: MeshId,
    /// The appearances that [`BodyMeshes::follow`] has made, each with what it was made for.
    made: Vec<(AppearanceKey, Appearance)>,
}

/// What decides how a body looks, when there is no scene to say.
enum AppearanceKey {
    Shape(Shape),
    Deck(Deck),
}

impl BodyMeshes {
    /// Gives the renderer the meshes that a launched scene needs.
    ///
    /// `ships`, `bodies` and `lines` are in the scene's order. A game may use only the scene's first few ships, and
    /// then has no lines for the rest.
    pub fn new(
        renderer: &mut Renderer,
        scene: &Scene,
        ships: &[(BodyId, Arc<ShipFile>)],
        bodies: &[BodyId],
        lines: &[(LineId, BodyId)],
    ) -> Result<Self> {
        let mut appearances: Vec<(BodyId, Appearance)> = Vec::new();
        for (index, (id, file)) in ships.iter().enumerate() {
            let sister_ship = ships[..index].iter().position(|(_, other_file)| Arc::ptr_eq(file, other_file));
            let appearance = match sister_ship {
                Some(sister_index) => appearances[sister_index].1.clone(),
                None => ship_appearance(renderer, file, &scene.source)?,
            };
            appearances.push((*id, appearance));
        }

        let mut shape_meshes = HashMap::new();
        for (&id, body) in bodies.iter().zip(&scene.bodies) {
            if let Some(solid) = body.own_solid()? {
                let mesh = renderer.add_mesh(&Mesh::from_triangles(solid.triangles_m().iter().copied(), SOLID_COLOUR));
                let centre_of_mass_m = body.centre_of_mass_m;
                appearances.push((id, Appearance::Rigid { mesh, scale: DVec3::ONE, centre_of_mass_m }));
                continue;
            }
            let mesh = *shape_meshes.entry(body.shape).or_insert_with(|| renderer.add_mesh(&shape_mesh(body.shape)));
            appearances
                .push((id, Appearance::Rigid { mesh, scale: body.size_m, centre_of_mass_m: body.centre_of_mass_m }));
        }

        let unused_ships = scene.ships.get(ships.len()..).unwrap_or_default();
        let moorings =
            scene.moorings.iter().filter(|mooring| unused_ships.iter().all(|ship| ship.name != mooring.body));
        let mooring_lines = lines
            .iter()
            .zip(moorings)
            .map(|(&(line, body), mooring)| MooringLine { line, body, mooring: mooring.clone() })
            .collect();
        Ok(Self { appearances, mooring_lines, rope: renderer.add_mesh(&Mesh::hawser()), made: Vec::new() })
    }

    /// Gives an appearance to each body of a world that has none, and forgets those that are gone. A ship is drawn as
    /// the file that has its hull, and otherwise as its deck.
    pub fn follow(&mut self, renderer: &mut Renderer, world: &World, ships: &[Arc<ShipFile>]) -> Result<()> {
        self.appearances.retain(|(id, _)| world.state(*id).is_some());
        for id in world.bodies() {
            let Err(place) = self.appearances.binary_search_by_key(&id, |(id, _)| *id) else { continue };
            let settings = world.body_settings(id);
            let built_in = settings
                .filter(|body| body.solid.is_none() && matches!(body.shape, Shape::Box | Shape::Barrel | Shape::Ship));
            let Some(deck) = world.deck(id) else { continue };
            let is_same = |key: &AppearanceKey| match key {
                AppearanceKey::Shape(shape) => built_in.is_some_and(|body| body.shape == *shape),
                AppearanceKey::Deck(other) => built_in.is_none() && other.triangles_m() == deck.triangles_m(),
            };
            let index = self.made.iter().position(|(key, _)| is_same(key)).unwrap_or(self.made.len());
            if index == self.made.len() {
                let key =
                    built_in.map_or_else(|| AppearanceKey::Deck(deck.clone()), |body| AppearanceKey::Shape(body.shape));
                let appearance = new_appearance(renderer, &key, world.ship(id), ships)?;
                self.made.push((key, appearance));
            }
            let mut appearance = self.made[index].1.clone();
            if let (Appearance::Rigid { scale, centre_of_mass_m, .. }, Some(body)) = (&mut appearance, built_in) {
                (*scale, *centre_of_mass_m) = (body.size_m, body.centre_of_mass_m);
            }
            self.appearances.insert(place, (id, appearance));
        }
        Ok(())
    }

    /// Points the guns of a ship that is drawn as the brig. There is a rotation for each gun.
    #[cfg(feature = "net")]
    pub fn aim_guns(&mut self, ship: BodyId, rotations: impl Iterator<Item = glam::DQuat>) {
        if let Some((_, Appearance::Brig(brig))) = self.appearances.iter_mut().find(|(id, _)| *id == ship) {
            brig.train_guns(rotations);
        }
    }

    /// Replaces `instances` with everything as it is at `time_s`, which lies within the world's latest tick.
    pub fn collect_instances(&self, world: &World, time_s: f64, instances: &mut Vec<Instance>) {
        self.collect_instances_at(world, &|id| world.state_at(id, time_s), instances);
    }

    /// Replaces `instances` with everything in the states that are given.
    pub fn collect_instances_at(
        &self,
        world: &World,
        state_of: &dyn Fn(BodyId) -> Option<BodyState>,
        instances: &mut Vec<Instance>,
    ) {
        instances.clear();
        for (id, appearance) in &self.appearances {
            let Some(mut state) = state_of(*id) else { continue };
            match appearance {
                Appearance::Brig(brig) => {
                    if let Some(ship) = world.ship(*id) {
                        instances.extend(brig.instances(ship, state, world.water().air_m_s()));
                    }
                }
                Appearance::Boat(boat) => {
                    instances.extend(world.ship(*id).into_iter().flat_map(|ship| boat.instances(ship, state)))
                }
                &Appearance::Animated(mesh, animation) => {
                    instances.push(Instance::new(mesh, state, DVec3::ONE).with_pose(animation.looped(world.time_s())))
                }
                &Appearance::Rigid { mesh, scale, centre_of_mass_m } => {
                    state.position_m = state.to_world(-centre_of_mass_m);
                    instances.push(Instance::new(mesh, state, scale));
                }
            }
        }
        for MooringLine { line, body, mooring } in &self.mooring_lines {
            if let Some(length_m) = world.line_length_m(*line)
                && let Some(state) = state_of(*body)
            {
                let ends_m = [state.to_world(mooring.cleat_m), mooring.bollard_m];
                instances.extend(Instance::line(self.rope, ends_m, length_m));
            }
        }
    }
}

fn new_appearance(
    renderer: &mut Renderer,
    key: &AppearanceKey,
    ship: Option<&Ship>,
    files: &[Arc<ShipFile>],
) -> Result<Appearance> {
    let has_its_hull =
        |file: &&Arc<ShipFile>| ship.is_some_and(|ship| ship.hull().panels().eq(file.settings.hull.panels()));
    if let Some(file) = files.iter().find(has_its_hull) {
        return ship_appearance(renderer, file, &FileSource::default());
    }
    let mesh = match (key, ship) {
        (AppearanceKey::Shape(shape), _) => shape_mesh(*shape),
        (AppearanceKey::Deck(deck), None) => Mesh::from_triangles(deck.triangles_m().iter().copied(), SOLID_COLOUR),
        (AppearanceKey::Deck(deck), Some(ship)) => {
            Mesh::from_triangles(deck.triangles_m().iter().copied(), BARE_HULL_COLOUR).with_hull(ship.hull().panels())
        }
    };
    Ok(Appearance::Rigid { mesh: renderer.add_mesh(&mesh), scale: DVec3::ONE, centre_of_mass_m: DVec3::ZERO })
}

fn ship_appearance(renderer: &mut Renderer, file: &ShipFile, files: &FileSource) -> Result<Appearance> {
    let hull = &file.settings.hull;
    if let Look::Boat(boat) = file.look
        && let Some(boat) = Boat::new(renderer, boat)
    {
        return Ok(Appearance::Boat(boat));
    }
    let mesh = match &file.look {
        Look::Brig => return Ok(Appearance::Brig(Brig::new(renderer))),
        Look::Model { path, nodes, .. } => {
            let model = Model::load_from(files, path)?.only(nodes)?;
            Mesh::from_model(&model).map_err(|error| error.in_file(path))?.transformed(file.hull_from_model)
        }
        _ => Mesh::from_triangles(hull.panels(), BARE_HULL_COLOUR),
    };
    let [min_m, max_m] = crate::hull::box_around(hull.panels().flatten());
    let side_m = |z_m: f64| DVec3::new(0.5 * (min_m.x + max_m.x), max_m.y, z_m);
    let lights = Lamp::navigation_lights(side_m(min_m.z), side_m(max_m.z), DVec3::new(min_m.x, max_m.y, 0.0));
    let animation = mesh.animations().next().map(|(_, animation)| animation);
    let mesh = renderer.add_mesh(&lights.into_iter().fold(mesh, Mesh::with_lamp).with_hull(hull.panels()));
    if let Some(animation) = animation {
        return Ok(Appearance::Animated(mesh, animation));
    }
    Ok(Appearance::Rigid { mesh, scale: DVec3::ONE, centre_of_mass_m: DVec3::ZERO })
}

/// A mesh of unit size, which each body's instance stretches.
fn shape_mesh(shape: Shape) -> Mesh {
    match shape {
        Shape::Barrel => Mesh::barrel(),
        Shape::Ship => Mesh::brig(),
        _ => Mesh::wooden_crate(),
    }
}

/// Throws spray for the world's latest tick: where a hull has slammed, and where a body is plunging in.
pub fn emit_splashes(world: &World, renderer: &mut Renderer) {
    for id in world.bodies() {
        let Some(state) = world.state(id) else { continue };
        if let Some(ship) = world.ship(id) {
            for slam in ship.slams() {
                renderer.splash(Splash::of_slam(slam));
            }
        }
        if let Some(floater) = world.floater(id)
            && state.velocity_m_s.y < -MIN_SPLASH_SPEED_M_S
        {
            splash_round_probes(floater, &state, renderer);
        }
    }
}

fn splash_round_probes(floater: &Floater, state: &BodyState, renderer: &mut Renderer) {
    let fall_speed_m_s = -state.velocity_m_s.y;
    for (probe, reading) in floater.probes().iter().zip(floater.readings()) {
        if SPLASHING_FILL.contains(&reading.fill) {
            let outward = (reading.position_m - state.position_m).with_y(0.0).normalize_or_zero();
            let velocity_m_s = (SPLASH_OUTWARD_SHARE * outward + SPLASH_UPWARD_SHARE * DVec3::Y) * fall_speed_m_s;
            let surface_m = reading.position_m.with_y(reading.water_height_m);
            renderer.splash(Splash::new(surface_m, velocity_m_s, probe.size_m.x));
        }
    }
}
