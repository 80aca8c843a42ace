//! All that a character's step may ask about the host's world.

use deepswell::glam::{DVec2, DVec3};
use deepswell::{Base, BodyId, BodyState, Character, Motion, Ship, Surroundings, Water, WaterSample};

use crate::pointers::{Growing, array, given};
use crate::{DsBodyState, DsCharacter, DsDeck, DsShip, DsTerrain, DsVec2, DsWater, Failure, Result, choose};

/// A body with one way up. It needs `deck` and `state`.
pub const DS_BASE_SHIP: u32 = 0;
/// A body that can be stood on whichever side is up, such as a crate. It needs `deck` and `state`.
pub const DS_BASE_LOOSE: u32 = 1;
/// Triangles that are fixed in the world. It needs `deck`.
pub const DS_BASE_GROUND: u32 = 2;
/// A heightfield. It needs `terrain`.
pub const DS_BASE_TERRAIN: u32 = 3;

/// Something solid that a character can stand on.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsBase {
    /// Its sizeof.
    pub size: u32,
    /// A `DS_BASE_` constant.
    pub kind: u32,
    /// The host's number for it, which is not zero.
    pub id: u64,
    /// Where it will be at the end of the step.
    pub state: DsBodyState,
    /// Its triangles.
    pub deck: *const DsDeck,
    /// Or its heights.
    pub terrain: *const DsTerrain,
    /// The present settings of its first stations, which a character takes over. The others' are zero.
    pub settings: *const DsVec2,
    /// How many are given.
    pub setting_count: usize,
    /// The ship whose flood water a character inside it meets. With null, its hull is dry.
    pub ship: *const DsShip,
}

unsafe impl Growing for DsBase {
    const LEAST_SIZE: usize = std::mem::offset_of!(Self, ship);
}

/// What is around a character.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsSurroundings {
    /// Its sizeof.
    pub size: u32,
    /// At least those within a few metres. One that is left out is gone.
    pub bases: *const DsBase,
    /// How many.
    pub base_count: usize,
    /// Null if there is none to swim in.
    pub water: *const DsWater,
    /// Those who can push it or hold a station. It may be among them. None may be stepped by another thread meanwhile.
    pub characters: *const *const DsCharacter,
    /// How many.
    pub character_count: usize,
}

unsafe impl Growing for DsSurroundings {}

pub(crate) struct Around<'a> {
    bases: Vec<(Base<'a>, &'a [DsVec2])>,
    ships: Vec<(BodyId, &'a Ship)>,
    water: Option<&'a Water>,
    others: Vec<Character>,
}

impl DsBase {
    unsafe fn base<'a>(self) -> Result<(Base<'a>, &'a [DsVec2])> {
        if self.id == 0 {
            return Err(Failure::invalid("a base's id is zero, which means none; number them from 1"));
        }
        let (id, deck) =
            (BodyId::new(self.id), || given("a base's deck", unsafe { self.deck.as_ref() }).map(|it| &it.0));
        let state = || BodyState::from(self.state).check().map(|()| self.state.into());
        let base =
            match *choose("a base's kind", self.kind, &[DS_BASE_SHIP, DS_BASE_LOOSE, DS_BASE_GROUND, DS_BASE_TERRAIN])?
            {
                DS_BASE_SHIP => Base::ship(id, state()?, deck()?),
                DS_BASE_LOOSE => Base::loose(id, state()?, deck()?),
                DS_BASE_GROUND => Base::ground(id, deck()?),
                _ => Base::terrain(id, &given("a base's terrain", unsafe { self.terrain.as_ref() })?.0),
            };
        let settings = unsafe { array("a base's settings", self.settings, self.setting_count) }?;
        let are_numbers = settings.iter().all(|&it| DVec2::from(it).is_finite());
        are_numbers
            .then_some((base, settings))
            .ok_or_else(|| Failure::invalid("a station's setting is NaN; give a number"))
    }
}

impl Around<'_> {
    pub(crate) unsafe fn read(surroundings: *const DsSurroundings, of: *const DsCharacter) -> Result<Self> {
        let it = unsafe { DsSurroundings::read("surroundings", surroundings) }?;
        let bases = unsafe { DsBase::read_all("bases", it.bases, it.base_count) }?;
        let others = unsafe { array("characters", it.characters, it.character_count) }?.iter().filter(|&&it| it != of);
        let ship_of = |base: &DsBase| Some((BodyId::new(base.id), &unsafe { base.ship.as_ref() }?.0));
        Ok(Self {
            ships: bases.iter().filter_map(ship_of).collect(),
            bases: bases.into_iter().map(|it| unsafe { it.base() }).collect::<Result<_>>()?,
            water: unsafe { it.water.as_ref() }.map(|it| &it.0),
            others: others.map(|it| Ok(given("a character", unsafe { it.as_ref() })?.now)).collect::<Result<_>>()?,
        })
    }
}

impl Surroundings for Around<'_> {
    fn bases_near<'a>(&'a self, _: DVec3, _: f64, visit: &mut dyn FnMut(Base<'a>)) {
        self.bases.iter().for_each(|it| visit(it.0));
    }

    fn base(&self, id: BodyId) -> Option<Base<'_>> {
        self.bases.iter().map(|it| it.0).find(|it| it.id == id)
    }

    fn water(&self, position_m: DVec2) -> Option<WaterSample> {
        self.water.map(|it| it.sample(position_m))
    }

    fn flood_level_m(&self, id: BodyId, point_m: DVec3) -> Option<f64> {
        let (_, ship) = self.ships.iter().find(|(ship_id, _)| *ship_id == id)?;
        ship.flood_level_m(point_m)
    }

    fn gravity_m_s2(&self) -> f64 {
        self.water.map_or_else(|| deepswell::SeaSettings::default().gravity_m_s2, |it| it.settings().gravity_m_s2)
    }

    fn neighbours(&self, _: &Character, visit: &mut dyn FnMut(&Character)) {
        self.others.iter().for_each(visit);
    }

    fn free_station(&self, base: BodyId, station: u8) -> Option<DVec2> {
        let is_taken = self.others.iter().any(|it| it.base() == Some(base) && it.motion == Motion::Working(station));
        let setting = self.bases.iter().find(|it| it.0.id == base)?.1.get(usize::from(station));
        (!is_taken).then(|| setting.copied().unwrap_or_default().into())
    }
}
