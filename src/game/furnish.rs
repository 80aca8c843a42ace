//! Stations and ladders for a ship whose file gives none, so that any model can be played.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::paths::Paths;
use crate::hull::box_around;
use crate::{Base, BodyId, Deck, Ladder, Ray, Result, ShipSettings, Station, StationKind};

pub(super) fn furnished(ship: &ShipSettings, paths: &Paths) -> Result<Deck> {
    let mut deck = ship.deck.clone();
    if deck.stations().is_empty() {
        deck = stations(ship, paths).into_iter().try_fold(deck, Deck::with_station)?;
    }
    if deck.ladders().is_empty() {
        deck =
            [-1.0, 1.0].into_iter().filter_map(|side| ladder(ship, paths, side)).try_fold(deck, Deck::with_ladder)?;
    }
    Ok(deck)
}

/// The open place that is nearest to a share of the way forward and to starboard, and clear of those that are taken.
fn nearest_m(paths: &Paths, share: DVec2, taken: &[Station]) -> Option<DVec3> {
    let [least_m, greatest_m] = box_around(paths.open_m().map(|it| it.0)).map(|it| it.xz());
    let sought_m = least_m + (greatest_m - least_m) * share;
    let cost = |(feet_m, is_roomy): (DVec3, bool)| feet_m.xz().distance(sought_m) + if is_roomy { 0.0 } else { 0.5 };
    let free = paths.open_m().filter(|place| taken.iter().all(|it| it.position_m.distance(place.0) > 1.1));
    free.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).map(|it| it.0)
}

fn stations(ship: &ShipSettings, paths: &Paths) -> Vec<Station> {
    let amidships = [
        (StationKind::Helm, 0.1, true),
        (StationKind::Sails, 0.45, !ship.sails.is_empty()),
        (StationKind::Anchor, 0.9, ship.anchor.is_some()),
        (StationKind::Pump, 0.62, ship.compartments.iter().any(|it| it.pump_m3_s > 0.0)),
    ];
    let mut all = Vec::new();
    for (kind, along, _) in amidships.into_iter().filter(|it| it.2) {
        all.extend(nearest_m(paths, DVec2::new(along, 0.5), &all).map(|feet_m| Station::new(kind, feet_m)));
    }
    let pairs = (ship.hull.size_m().x / 5.0).clamp(1.0, 8.0) as u8;
    for (pair, side) in (0..pairs).flat_map(|pair| [(pair, -1.0), (pair, 1.0)]) {
        let share = DVec2::new(0.25 + 0.55 * (f64::from(pair) + 0.5) / f64::from(pairs), 0.5 + 0.3 * side);
        all.extend(
            nearest_m(paths, share, &all)
                .map(|feet_m| Station::new(StationKind::Cannon, feet_m).facing(side * FRAC_PI_2)),
        );
    }
    all
}

/// It hangs amidships, outside the widest part of the side, from the top of the rail.
fn ladder(ship: &ShipSettings, paths: &Paths, side: f64) -> Option<Ladder> {
    let landing_m = nearest_m(paths, DVec2::new(0.5, 0.5 + 0.5 * side), &[])?;
    let (solid, foot_m) = (Base::ground(BodyId::new(0), &ship.deck), -ship.hull.hydrostatics().height_m - 1.0);
    let outside_m = 1.0 + ship.deck.bounds_m().map(|it| it.z.abs()).into_iter().fold(0.0, f64::max);
    let heights_m = (0..=40).map(|step| foot_m + (landing_m.y + 1.4 - foot_m) * f64::from(step) / 40.0);
    let hits =
        heights_m.filter_map(|y| solid.cast(Ray::new(DVec3::new(landing_m.x, y, side * outside_m), DVec3::Z * -side)));
    let outboard_m =
        hits.map(|hit| DVec2::new(hit.position_m.y, side * hit.position_m.z)).filter(|it| it.y > side * landing_m.z);
    let [top_m, out_m] = outboard_m.fold(DVec2::new(landing_m.y, side * landing_m.z), DVec2::max).to_array();
    let head_m = DVec3::new(landing_m.x, top_m + 0.1, side * (out_m + 0.1));
    (head_m.y > foot_m).then(|| Ladder::new(head_m.with_y(foot_m), head_m, landing_m))
}
