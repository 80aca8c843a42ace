//! Launches a scene with as many ships as a game wants.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::character::level;
use crate::error::check;
use crate::import::ShipFile;
use crate::{Berth, Error, Hull, Launched, Ray, Result, Scene, Site, Surroundings, World};

/// Added ships are sisters of the first, and lie stopped a few lengths from it.
pub(super) fn launch(scene: &Scene, site: &Site, count: Option<usize>) -> Result<Launched> {
    let count = count.unwrap_or(scene.ships.len().max(2));
    check("a game's number of ships", count as f64, 1.0..=100.0)?;
    let mut scene = Scene { follow: None, ..scene.clone() };
    let dropped = scene.ships.split_off(count.min(scene.ships.len()));
    scene.moorings.retain(|mooring| dropped.iter().all(|ship| ship.name != mooring.body));

    let mut launched = scene.launch(site, 0.0)?;
    // A level with no ship of its own gets brigs, as near to its origin as there is room.
    let first = scene.ships.first().map_or_else(Berth::default, |ship| ship.berth);
    let file = launched.ships.first().map_or_else(|| ShipFile::brig().into(), |(_, file)| file.clone());
    while launched.ships.len() < count {
        let position_m = open_water_m(&launched.world, site, &file.settings.hull, first)?;
        let id = launched.world.add_ship(&file.settings, Berth::at(position_m).heading(first.heading_rad))?;
        launched.ships.push((id, file.clone()));
    }
    Ok(launched)
}

/// The nearest free place on rings round a berth.
fn open_water_m(world: &World, site: &Site, hull: &Hull, near: Berth) -> Result<DVec2> {
    let (length_m, depth_m) = (hull.size_m().max_element().max(8.0), 2.0 * hull.hydrostatics().draught_m + 2.0);
    let around = |middle_m: DVec2, radius_m: f64, count: u32| {
        let bearing_rad = move |step: u32| near.heading_rad + 0.6 + TAU * f64::from(step) / f64::from(count);
        (0..count).map(move |step| middle_m + DVec2::from_angle(bearing_rad(step)) * radius_m)
    };
    let is_free = |&place_m: &DVec2| {
        let is_deep = |at_m: DVec2| site.land.height_m(at_m).is_none_or(|it| it < -depth_m);
        let is_open = |at_m| {
            let ray = Ray::between(level(place_m) - DVec3::Y, level(at_m) - DVec3::Y);
            world.surroundings().cast_at_solids(ray).is_none()
        };
        let mut ships = world.bodies().filter(|&id| world.ship(id).is_some()).filter_map(|id| world.state(id));
        ships.all(|it| it.position_m.xz().distance(place_m) > 2.5 * length_m)
            && around(place_m, length_m, 12).chain([place_m]).all(is_deep)
            && around(place_m, 0.7 * length_m, 12).all(is_open)
    };
    let mut rings =
        (0..200).flat_map(|ring| around(near.position_m, 3.0 * length_m * f64::from(ring), (6 * ring).max(1)));
    rings
        .find(is_free)
        .ok_or_else(|| Error::Invalid("there is no water deep enough for a ship; put ships in the scene".into()))
}
