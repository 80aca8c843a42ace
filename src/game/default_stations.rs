//! Default stations and boarding ladders for a ship whose file gives none, so that any model can be played.
//!
//! Each station has an ideal place, given as shares of the open deck's length and width. It goes to the nearest node
//! of the navigation grid that is clear of the stations before it. Each ladder is found by casting rays at the side.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::nav_grid::{NavGrid, NavNode};
use crate::hull::box_around;
use crate::{Base, BodyId, Deck, Ladder, Ray, Result, ShipSettings, Station, StationKind};

/// Port and starboard, as signs of a ship's Z axis.
const SIDES: [f64; 2] = [-1.0, 1.0];

/// Stations are further apart than this (m), so that their users do not jostle.
const STATION_SPACING_M: f64 = 1.1;
/// A place beside a wall or a drop counts as this much (m) further from the ideal one.
const EDGE_PENALTY_M: f64 = 0.5;

/// A ship gets one pair of cannons for each such length (m) of hull.
const LENGTH_PER_CANNON_PAIR_M: f64 = 5.0;
const MAX_CANNON_PAIRS: f64 = 8.0;
/// The row of cannons starts this share of the deck's length from the stern.
const BATTERY_START: f64 = 0.25;
/// The row of cannons takes this share of the deck's length.
const BATTERY_LENGTH: f64 = 0.55;
/// Cannons stand this share of the deck's width from the centreline.
const BATTERY_OFFSET: f64 = 0.3;

/// A ladder reaches this far (m) below the waterline, so that a swimmer can catch it in a trough.
const LADDER_DEPTH_M: f64 = 1.0;
/// A rail is looked for up to this height (m) above the deck.
const MAX_RAIL_HEIGHT_M: f64 = 1.4;
/// How far (m) a ladder's head stands above the rail, and outside the ship's side.
const LADDER_CLEARANCE_M: f64 = 0.1;
/// The side is probed at this many steps from the ladder's foot to the highest rail.
const SIDE_PROBE_STEPS: u32 = 40;

/// A ship's deck, with default stations if it has none and default ladders if it has none.
pub(super) fn deck_with_defaults(ship: &ShipSettings, grid: &NavGrid) -> Result<Deck> {
    let mut deck = ship.deck.clone();
    if deck.stations().is_empty() {
        for station in default_stations(ship, grid) {
            deck = deck.with_station(station)?;
        }
    }
    if deck.ladders().is_empty() {
        for ladder in SIDES.into_iter().filter_map(|side| default_ladder(ship, grid, side)) {
            deck = deck.with_ladder(ladder)?;
        }
    }
    Ok(deck)
}

/// A helm, a station for each kind of gear that the ship has, and a row of cannons down each side.
fn default_stations(ship: &ShipSettings, grid: &NavGrid) -> Vec<Station> {
    let mut stations = Vec::new();
    let mut add_on_centreline = |kind: StationKind, share_from_stern: f64| {
        if let Some(feet_m) = nearest_free_place_m(grid, DVec2::new(share_from_stern, 0.5), &stations) {
            stations.push(Station::new(kind, feet_m));
        }
    };
    add_on_centreline(StationKind::Helm, 0.1);
    if !ship.sails.is_empty() {
        add_on_centreline(StationKind::Sails, 0.45);
    }
    if ship.anchor.is_some() {
        add_on_centreline(StationKind::Anchor, 0.9);
    }
    if ship.compartments.iter().any(|compartment| compartment.pump_m3_s > 0.0) {
        add_on_centreline(StationKind::Pump, 0.62);
    }

    let pair_count = (ship.hull.size_m().x / LENGTH_PER_CANNON_PAIR_M).clamp(1.0, MAX_CANNON_PAIRS) as u8;
    for pair in 0..pair_count {
        let share_from_stern = BATTERY_START + BATTERY_LENGTH * (f64::from(pair) + 0.5) / f64::from(pair_count);
        for side in SIDES {
            let shares = DVec2::new(share_from_stern, 0.5 + BATTERY_OFFSET * side);
            if let Some(feet_m) = nearest_free_place_m(grid, shares, &stations) {
                stations.push(Station::new(StationKind::Cannon, feet_m).facing(side * FRAC_PI_2));
            }
        }
    }
    stations
}

/// The place on the open deck that is nearest to an ideal one, and clear of the given stations. `shares` gives the
/// ideal place as shares of the way from stern to bow and from port to starboard.
fn nearest_free_place_m(grid: &NavGrid, shares: DVec2, stations: &[Station]) -> Option<DVec3> {
    let [min_m, max_m] = box_around(grid.open_deck().map(|node| node.feet_m));
    let ideal_m = min_m.xz() + (max_m.xz() - min_m.xz()) * shares;
    let cost_m = |node: &NavNode| {
        let penalty_m = if node.is_clear_of_edges() { 0.0 } else { EDGE_PENALTY_M };
        node.feet_m.xz().distance(ideal_m) + penalty_m
    };
    let is_free =
        |node: &&NavNode| stations.iter().all(|station| station.position_m.distance(node.feet_m) > STATION_SPACING_M);
    let nearest = grid.open_deck().filter(is_free).min_by(|a, b| cost_m(a).total_cmp(&cost_m(b)))?;
    Some(nearest.feet_m)
}

/// A ladder amidships on one side. It hangs from the top of the rail, outside the widest part of that side.
fn default_ladder(ship: &ShipSettings, grid: &NavGrid, side: f64) -> Option<Ladder> {
    let landing_m = nearest_free_place_m(grid, DVec2::new(0.5, 0.5 + 0.5 * side), &[])?;
    let foot_height_m = -ship.hull.hydrostatics().height_m - LADDER_DEPTH_M;
    let solid = Base::ground(BodyId::new(0), &ship.deck);
    let half_beam_m = ship.deck.bounds_m().map(|corner_m| corner_m.z.abs()).into_iter().fold(0.0, f64::max);
    let ray_offset_m = 1.0 + half_beam_m;

    // Rays from outside find how high, and how far out, the ship reaches outboard of the landing.
    let landing_offset_m = side * landing_m.z;
    let mut rail_height_m = landing_m.y;
    let mut side_offset_m = landing_offset_m;
    let probed_height_m = landing_m.y + MAX_RAIL_HEIGHT_M - foot_height_m;
    for step in 0..=SIDE_PROBE_STEPS {
        let height_m = foot_height_m + probed_height_m * f64::from(step) / f64::from(SIDE_PROBE_STEPS);
        let inward = Ray::new(DVec3::new(landing_m.x, height_m, side * ray_offset_m), DVec3::Z * -side);
        let Some(hit) = solid.cast(inward) else { continue };
        let hit_offset_m = side * hit.position_m.z;
        if hit_offset_m > landing_offset_m {
            rail_height_m = rail_height_m.max(hit.position_m.y);
            side_offset_m = side_offset_m.max(hit_offset_m);
        }
    }

    let head_m =
        DVec3::new(landing_m.x, rail_height_m + LADDER_CLEARANCE_M, side * (side_offset_m + LADDER_CLEARANCE_M));
    (head_m.y > foot_height_m).then(|| Ladder::new(head_m.with_y(foot_height_m), head_m, landing_m))
}
