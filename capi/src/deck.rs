//! The collision shapes that a character can stand on: decks with their ladders and stations, and heightfields.

use std::mem::MaybeUninit;

use deepswell::{Deck, Heightfield, Ladder, Station, StationKind};

use crate::pointers::{input_array, non_null};
use crate::{DsChart, DsHull, DsStatus, DsVec3, guard, item_at, read_triangles};

/// The wheel. Its setting's x is the helm and z is the throttle, each from -1 to 1.
pub const DS_STATION_HELM: u32 = 0;
/// The halyards. Their setting's z is the share of the canvas that is set.
pub const DS_STATION_SAILS: u32 = 1;
/// The capstan. Its setting's z is how far the cable is hauled in.
pub const DS_STATION_ANCHOR: u32 = 2;
/// The pumps. Their setting's z is how hard they are worked.
pub const DS_STATION_PUMP: u32 = 3;
/// A cannon. Its setting's x is its traverse and z is its elevation, each from -1 to 1.
pub const DS_STATION_CANNON: u32 = 4;
/// A station of the game's own. Its setting's x and z are each from -1 to 1.
pub const DS_STATION_CUSTOM: u32 = 5;

/// The kinds of station, in the order of the `DS_STATION_` constants.
const STATION_KINDS: [StationKind; 6] = {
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

/// Makes a deck from `count` corners, three to a triangle, wound anticlockwise as seen from outside. The corners are
/// relative to the body's centre of mass, or in the world for ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_deck_new(
    corners_m: *const DsVec3,
    count: usize,
    deck: Option<&mut MaybeUninit<Box<DsDeck>>>,
) -> DsStatus {
    guard(|| {
        let output = non_null("deck", deck)?;
        let triangles = unsafe { read_triangles(corners_m, count) }?;
        output.write(Box::new(DsDeck(Deck::new(triangles)?)));
        Ok(())
    })
}

/// Gives a hull's deck. A hull from a ship file has that file's deck, ladders and stations. Any other has the triangles
/// that it was prepared from, or failing those its panels.
#[unsafe(no_mangle)]
pub extern "C" fn ds_deck_from_hull(hull: Option<&DsHull>, deck: Option<&mut MaybeUninit<Box<DsDeck>>>) -> DsStatus {
    guard(|| {
        let output = non_null("deck", deck)?;
        output.write(Box::new(DsDeck(non_null("hull", hull)?.settings.deck.clone())));
        Ok(())
    })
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
        let deck = &mut non_null("deck", deck)?.0;
        *deck = deck.clone().with_ladder(Ladder::new(foot_m.into(), head_m.into(), landing_m.into()))?;
        Ok(())
    })
}

/// Adds a station. They are numbered from zero, and a deck can have 255.
#[unsafe(no_mangle)]
pub extern "C" fn ds_deck_add_station(deck: Option<&mut DsDeck>, station: DsStation) -> DsStatus {
    guard(|| {
        let deck = &mut non_null("deck", deck)?.0;
        let kind = *item_at("kind", station.kind, &STATION_KINDS)?;
        let station = Station::new(kind, station.position_m.into()).facing(station.facing_rad);
        *deck = deck.clone().with_station(station)?;
        Ok(())
    })
}

/// Gives the number of a deck's stations.
#[unsafe(no_mangle)]
pub extern "C" fn ds_deck_station_count(deck: Option<&DsDeck>, count: Option<&mut MaybeUninit<u32>>) -> DsStatus {
    guard(|| {
        let output = non_null("count", count)?;
        output.write(non_null("deck", deck)?.0.stations().len() as u32);
        Ok(())
    })
}

/// Gives one of a deck's stations.
#[unsafe(no_mangle)]
pub extern "C" fn ds_deck_station(
    deck: Option<&DsDeck>,
    index: u32,
    station: Option<&mut MaybeUninit<DsStation>>,
) -> DsStatus {
    guard(|| {
        let source = item_at("index", index, non_null("deck", deck)?.0.stations())?;
        let kind_index = STATION_KINDS.iter().position(|&kind| kind == source.kind);
        non_null("station", station)?.write(DsStation {
            kind: kind_index.map_or(DS_STATION_CUSTOM, |kind_index| kind_index as u32),
            position_m: source.position_m.into(),
            facing_rad: source.facing_rad,
        });
        Ok(())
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
        let chart = *non_null("chart", chart)?;
        let heights_m = unsafe { input_array("heights_m", heights_m, count) }?;
        let output = non_null("terrain", terrain)?;
        let heightfield = Heightfield::new(chart.into(), heights_m.iter().copied())?;
        output.write(Box::new(DsTerrain(heightfield)));
        Ok(())
    })
}

/// Frees ground.
#[unsafe(no_mangle)]
pub extern "C" fn ds_terrain_free(terrain: Option<Box<DsTerrain>>) {
    drop(terrain);
}
