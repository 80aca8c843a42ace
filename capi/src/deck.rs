//! What a character can stand on.

use std::mem::MaybeUninit;

use deepswell::{Deck, Heightfield, Ladder, Station, StationKind};

use crate::pointers::{array, given, put};
use crate::{DsChart, DsHull, DsStatus, DsVec3, choose, guard, triangles};

/// x is the helm and z the throttle, each from -1 to 1.
pub const DS_STATION_HELM: u32 = 0;
/// z is the share of the canvas that is set.
pub const DS_STATION_SAILS: u32 = 1;
/// z is how far the cable is hauled in.
pub const DS_STATION_ANCHOR: u32 = 2;
/// z is how hard the pumps are worked.
pub const DS_STATION_PUMP: u32 = 3;
/// x is its traverse and z its elevation, each from -1 to 1.
pub const DS_STATION_CANNON: u32 = 4;
/// A game's own, with x and z each from -1 to 1.
pub const DS_STATION_CUSTOM: u32 = 5;

const KINDS: [StationKind; 6] = {
    use StationKind::{Anchor, Cannon, Custom, Helm, Pump, Sails};
    [Helm, Sails, Anchor, Pump, Cannon, Custom]
};

/// The triangles that characters collide with on one body, with its ladders and stations.
pub struct DsDeck(pub(crate) Deck);

/// Ground as a grid of heights.
pub struct DsTerrain(pub(crate) Heightfield);

/// A place where one character at a time works something.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsStation {
    /// A `DS_STATION_` constant.
    pub kind: u32,
    /// Where its user's feet go.
    pub position_m: DsVec3,
    /// Which way its user faces, clockwise from the bow.
    pub facing_rad: f64,
}

/// Makes a deck from `count` corners, three to a triangle, from the body's centre of mass or in the world for ground.
/// Triangles are anticlockwise from outside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_deck_new(
    corners_m: *const DsVec3,
    count: usize,
    deck: Option<&mut MaybeUninit<Box<DsDeck>>>,
) -> DsStatus {
    guard(|| put("deck", deck, || Ok(DsDeck(Deck::new(unsafe { triangles(corners_m, count) }?)?).into())))
}

/// Gives a ship file's deck with its ladders and stations, or else the triangles that the hull was prepared from, or else
/// its panels.
#[unsafe(no_mangle)]
pub extern "C" fn ds_deck_from_hull(hull: Option<&DsHull>, deck: Option<&mut MaybeUninit<Box<DsDeck>>>) -> DsStatus {
    guard(|| put("deck", deck, || Ok(DsDeck(given("hull", hull)?.settings.deck.clone()).into())))
}

/// Frees a deck.
#[unsafe(no_mangle)]
pub extern "C" fn ds_deck_free(deck: Option<Box<DsDeck>>) {
    drop(deck);
}

/// Adds a ladder, from its lowest rung to its highest and over to where a climber steps off. A deck can have 255.
#[unsafe(no_mangle)]
pub extern "C" fn ds_deck_add_ladder(
    deck: Option<&mut DsDeck>,
    foot_m: DsVec3,
    head_m: DsVec3,
    landing_m: DsVec3,
) -> DsStatus {
    guard(|| {
        let deck = &mut given("deck", deck)?.0;
        *deck = deck.clone().with_ladder(Ladder::new(foot_m.into(), head_m.into(), landing_m.into()))?;
        Ok(())
    })
}

/// Adds a station. They are numbered from zero, and a deck can have 255.
#[unsafe(no_mangle)]
pub extern "C" fn ds_deck_add_station(deck: Option<&mut DsDeck>, station: DsStation) -> DsStatus {
    guard(|| {
        let (deck, kind) = (&mut given("deck", deck)?.0, *choose("kind", station.kind, &KINDS)?);
        *deck = deck.clone().with_station(Station::new(kind, station.position_m.into()).facing(station.facing_rad))?;
        Ok(())
    })
}

/// Gives the number of its stations.
#[unsafe(no_mangle)]
pub extern "C" fn ds_deck_station_count(deck: Option<&DsDeck>, count: Option<&mut MaybeUninit<u32>>) -> DsStatus {
    guard(|| put("count", count, || Ok(given("deck", deck)?.0.stations().len() as u32)))
}

/// Gives one of them.
#[unsafe(no_mangle)]
pub extern "C" fn ds_deck_station(
    deck: Option<&DsDeck>,
    index: u32,
    station: Option<&mut MaybeUninit<DsStation>>,
) -> DsStatus {
    guard(|| {
        let it = choose("index", index, given("deck", deck)?.0.stations())?;
        let kind = KINDS.iter().position(|&kind| kind == it.kind).map_or(DS_STATION_CUSTOM, |it| it as u32);
        put("station", station, || Ok(DsStation { kind, position_m: it.position_m.into(), facing_rad: it.facing_rad }))
    })
}

/// Makes ground from the height above still water at each of a chart's `count` nodes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_terrain_new(
    chart: Option<&DsChart>,
    heights_m: *const f32,
    count: usize,
    terrain: Option<&mut MaybeUninit<Box<DsTerrain>>>,
) -> DsStatus {
    guard(|| {
        let (chart, heights_m) = (*given("chart", chart)?, unsafe { array("heights_m", heights_m, count) }?);
        put("terrain", terrain, || Ok(DsTerrain(Heightfield::new(chart.into(), heights_m.iter().copied())?).into()))
    })
}

/// Frees ground.
#[unsafe(no_mangle)]
pub extern "C" fn ds_terrain_free(terrain: Option<Box<DsTerrain>>) {
    drop(terrain);
}
