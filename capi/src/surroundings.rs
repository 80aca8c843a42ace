//! The host's description of the world around a character, and the adapter that answers a controller's queries from it.

use deepswell::glam::{DVec2, DVec3};
use deepswell::{Base, BodyId, BodyState, Character, Motion, SeaSettings, Ship, Surroundings, Water, WaterSample};

use crate::pointers::{input_array, non_null};
use crate::sized_struct::SizedStruct;
use crate::{DsBodyState, DsCharacter, DsDeck, DsShip, DsTerrain, DsVec2, DsWater, Failure, Result, item_at};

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
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// A `DS_BASE_` constant.
    pub kind: u32,
    /// The host's number for it, which is not zero.
    pub id: u64,
    /// Where it will be at the end of the step.
    pub state: DsBodyState,
    /// Its triangles, for every kind but `DS_BASE_TERRAIN`.
    pub deck: *const DsDeck,
    /// Its heights, for `DS_BASE_TERRAIN`.
    pub terrain: *const DsTerrain,
    /// The present settings of its first stations, which a character takes over. Any later station's setting is zero.
    pub settings: *const DsVec2,
    /// The number of `settings`.
    pub setting_count: usize,
    /// The ship whose flood water a character inside this base meets. If it is null, the hull is dry.
    pub ship: *const DsShip,
}

unsafe impl SizedStruct for DsBase {
    const MIN_SIZE: usize = std::mem::offset_of!(Self, ship);
}

/// The world around a character.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsSurroundings {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The bases, including at least those within a few metres. A base that is left out counts as removed.
    pub bases: *const DsBase,
    /// The number of `bases`.
    pub base_count: usize,
    /// The water to swim in, or null if there is none.
    pub water: *const DsWater,
    /// The characters who can push this one or hold a station. This one may be among them. None may be stepped by
    /// another thread during the call.
    pub characters: *const *const DsCharacter,
    /// The number of `characters`.
    pub character_count: usize,
}

unsafe impl SizedStruct for DsSurroundings {}

/// A checked [`DsBase`].
struct HostBase<'a> {
    base: Base<'a>,
    station_settings: &'a [DsVec2],
    ship: Option<&'a Ship>,
}

impl HostBase<'_> {
    unsafe fn read(source: DsBase) -> Result<Self> {
        if source.id == 0 {
            return Err(Failure::invalid("a base's id is zero, which means none; number them from 1"));
        }
        let id = BodyId::new(source.id);
        let deck = || non_null("a base's deck", unsafe { source.deck.as_ref() });
        let checked_state = || {
            let state = BodyState::from(source.state);
            state.check().map(|()| state)
        };
        let kinds = [DS_BASE_SHIP, DS_BASE_LOOSE, DS_BASE_GROUND, DS_BASE_TERRAIN];
        let base = match *item_at("a base's kind", source.kind, &kinds)? {
            DS_BASE_SHIP => Base::ship(id, checked_state()?, &deck()?.0),
            DS_BASE_LOOSE => Base::loose(id, checked_state()?, &deck()?.0),
            DS_BASE_GROUND => Base::ground(id, &deck()?.0),
            _ => Base::terrain(id, &non_null("a base's terrain", unsafe { source.terrain.as_ref() })?.0),
        };

        let station_settings = unsafe { input_array("a base's settings", source.settings, source.setting_count) }?;
        if !station_settings.iter().all(|&setting| DVec2::from(setting).is_finite()) {
            return Err(Failure::invalid("a station's setting is NaN; give a number"));
        }
        let ship = unsafe { source.ship.as_ref() }.map(|handle| &handle.0);
        Ok(Self { base, station_settings, ship })
    }
}

/// A checked [`DsSurroundings`].
pub(crate) struct HostSurroundings<'a> {
    bases: Vec<HostBase<'a>>,
    water: Option<&'a Water>,
    other_characters: Vec<Character>,
}

impl HostSurroundings<'_> {
    /// Reads the surroundings of the character `own`, which is left out of its own neighbours.
    pub(crate) unsafe fn read(surroundings: *const DsSurroundings, own: Option<*const DsCharacter>) -> Result<Self> {
        let source = unsafe { DsSurroundings::read("surroundings", surroundings) }?;
        let bases = unsafe { DsBase::read_all("bases", source.bases, source.base_count) }?;
        let characters = unsafe { input_array("characters", source.characters, source.character_count) }?;

        let bases = bases.into_iter().map(|base| unsafe { HostBase::read(base) }).collect::<Result<_>>()?;
        let mut other_characters = Vec::new();
        for &character in characters.iter().filter(|&&character| Some(character) != own) {
            other_characters.push(non_null("a character", unsafe { character.as_ref() })?.state);
        }
        let water = unsafe { source.water.as_ref() }.map(|handle| &handle.0);
        Ok(Self { bases, water, other_characters })
    }

    fn find(&self, id: BodyId) -> Option<&HostBase<'_>> {
        self.bases.iter().find(|host_base| host_base.base.id == id)
    }
}

impl Surroundings for HostSurroundings<'_> {
    /// The host has already chosen the bases that are near, so all of them are visited.
    fn bases_near<'a>(&'a self, _: DVec3, _: f64, visit: &mut dyn FnMut(Base<'a>)) {
        for host_base in &self.bases {
            visit(host_base.base);
        }
    }

    fn base(&self, id: BodyId) -> Option<Base<'_>> {
        Some(self.find(id)?.base)
    }

    fn water(&self, position_m: DVec2) -> Option<WaterSample> {
        Some(self.water?.sample(position_m))
    }

    fn flood_level_m(&self, id: BodyId, point_m: DVec3) -> Option<f64> {
        self.find(id)?.ship?.flood_level_m(point_m)
    }

    fn gravity_m_s2(&self) -> f64 {
        match self.water {
            Some(water) => water.settings().gravity_m_s2,
            None => SeaSettings::default().gravity_m_s2,
        }
    }

    fn neighbours(&self, _: &Character, visit: &mut dyn FnMut(&Character)) {
        for other in &self.other_characters {
            visit(other);
        }
    }

    fn free_station(&self, base: BodyId, station: u8) -> Option<DVec2> {
        let is_at_station = |other: &Character| other.base() == Some(base) && other.motion == Motion::Working(station);
        if self.other_characters.iter().any(is_at_station) {
            return None;
        }
        let setting = self.find(base)?.station_settings.get(usize::from(station));
        Some(setting.copied().unwrap_or_default().into())
    }
}
