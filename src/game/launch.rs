//! Launches a scene with the number of ships that a game asks for.
//!
//! Surplus ships are dropped. Missing ones are copies of the scene's first ship, and start at the nearest place that is
//! deep enough and clear of the others. The search goes outward from the first ship in rings.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::character::level;
use crate::error::check;
use crate::import::ShipFile;
use crate::{Berth, Error, Hull, Launched, Ray, Result, Scene, Site, Surroundings, World};

const MAX_SHIPS: f64 = 100.0;
/// A battle needs two sides, so a game has at least this many ships unless it asks for fewer.
const MIN_DEFAULT_SHIPS: usize = 2;

/// Smaller boats are spaced as if they were this long (m).
const MIN_SPACING_LENGTH_M: f64 = 8.0;
/// The least distance between two ships, in ship lengths.
const SHIP_SPACING_LENGTHS: f64 = 2.5;
/// No solid may lie within this many ship lengths of the new ship's centre.
const CLEAR_RADIUS_LENGTHS: f64 = 0.7;
/// The water must be this much (m) deeper than twice the draught.
const SPARE_DEPTH_M: f64 = 2.0;
/// How many points on a circle round a place are tested for depth and for solids.
const TEST_POINTS: u32 = 12;

const MAX_RINGS: u32 = 200;
/// The distance between the rings of the search, in ship lengths.
const RING_SPACING_LENGTHS: f64 = 3.0;
/// Each ring has this many more places than the one inside it, which spaces them about as widely as the rings.
const PLACES_ADDED_PER_RING: u32 = 6;
/// Each ring starts this far (rad) off the first ship's bow, so that the second ship does not lie dead ahead.
const FIRST_BEARING_RAD: f64 = 0.6;

pub(super) fn launch_with_ships(scene: &Scene, site: &Site, ship_count: Option<usize>) -> Result<Launched> {
    let ship_count = ship_count.unwrap_or(scene.ships.len().max(MIN_DEFAULT_SHIPS));
    check("a game's number of ships", ship_count as f64, 1.0..=MAX_SHIPS)?;

    let mut scene = Scene { follow: None, ..scene.clone() };
    let dropped_ships = scene.ships.split_off(ship_count.min(scene.ships.len()));
    scene.moorings.retain(|mooring| dropped_ships.iter().all(|ship| ship.name != mooring.body));
    let mut launched = scene.launch(site, 0.0)?;

    // A scene with no ship of its own gets brigs, as near to its origin as there is room.
    let first_berth = scene.ships.first().map_or_else(Berth::default, |ship| ship.berth);
    let file = launched.ships.first().map_or_else(|| ShipFile::brig().into(), |(_, file)| file.clone());
    while launched.ships.len() < ship_count {
        let position_m = find_open_water_m(&launched.world, site, &file.settings.hull, first_berth)?;
        let berth = Berth::at(position_m).heading(first_berth.heading_rad);
        let id = launched.world.add_ship(&file.settings, berth)?;
        launched.ships.push((id, file.clone()));
    }
    Ok(launched)
}

/// The place nearest to a berth at which another ship with this hull fits.
fn find_open_water_m(world: &World, site: &Site, hull: &Hull, near: Berth) -> Result<DVec2> {
    let length_m = hull.size_m().max_element().max(MIN_SPACING_LENGTH_M);
    let needed_depth_m = 2.0 * hull.hydrostatics().draught_m + SPARE_DEPTH_M;
    let first_bearing_rad = near.heading_rad + FIRST_BEARING_RAD;

    let is_clear_of_ships = |place_m: DVec2| {
        let mut ships = world.bodies().filter(|&id| world.ship(id).is_some()).filter_map(|id| world.state(id));
        ships.all(|ship| ship.position_m.xz().distance(place_m) > SHIP_SPACING_LENGTHS * length_m)
    };
    let is_deep_enough = |place_m: DVec2| {
        let mut points_m = circle_m(place_m, length_m, TEST_POINTS, first_bearing_rad).chain([place_m]);
        points_m.all(|point_m| site.land.height_m(point_m).is_none_or(|ground_m| ground_m < -needed_depth_m))
    };
    let is_clear_of_solids = |place_m: DVec2| {
        circle_m(place_m, CLEAR_RADIUS_LENGTHS * length_m, TEST_POINTS, first_bearing_rad).all(|point_m| {
            let under_the_surface = Ray::between(level(place_m) - DVec3::Y, level(point_m) - DVec3::Y);
            world.surroundings().cast_at_solids(under_the_surface).is_none()
        })
    };

    for ring in 0..MAX_RINGS {
        let radius_m = RING_SPACING_LENGTHS * length_m * f64::from(ring);
        let place_count = (PLACES_ADDED_PER_RING * ring).max(1);
        for place_m in circle_m(near.position_m, radius_m, place_count, first_bearing_rad) {
            if is_clear_of_ships(place_m) && is_deep_enough(place_m) && is_clear_of_solids(place_m) {
                return Ok(place_m);
            }
        }
    }
    Err(Error::Invalid("there is no water deep enough for a ship; put ships in the scene".into()))
}

/// Evenly spaced points on a circle.
fn circle_m(centre_m: DVec2, radius_m: f64, count: u32, first_bearing_rad: f64) -> impl Iterator<Item = DVec2> {
    (0..count).map(move |step| {
        let bearing_rad = first_bearing_rad + TAU * f64::from(step) / f64::from(count);
        centre_m + DVec2::from_angle(bearing_rad) * radius_m
    })
}
