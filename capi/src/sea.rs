//! Seas, with their weather and shelter.

use std::mem::MaybeUninit;

use deepswell::glam::Vec4;
use deepswell::{Change, Depth, Land, Sea, SeaSettings, Shelter, Transition};

use crate::pointers::{Growing, array, blank_array, given, put};
use crate::{DsChart, DsStatus, DsTerrain, DsVec2, DsWaves, Failure, Result, guard, unless_zero};

/// Every wave of one sea. Equal settings give the same sea on any machine, and in Rust.
pub struct DsSea(pub(crate) Sea);

/// All about a sea but its waves.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DsSeaSettings {
    /// Its sizeof.
    pub size: u32,
    /// Whether `air_m_s` blows on hulls and sails. If not, the wind that raises the waves does.
    pub has_air: u32,
    /// Up to 100 m/s.
    pub air_m_s: DsVec2,
    /// Up to 20 m/s. It carries the waves and what floats.
    pub current_m_s: DsVec2,
    /// Zero is deep.
    pub depth_m: f64,
    /// Sideways displacement, which sharpens crests: up to 3, and 1 by default. A steep sea uses less.
    pub chop: f64,
    /// 9.81 by default. The host's must be the same.
    pub gravity_m_s2: f64,
    /// 1,025 by default.
    pub density_kg_m3: f64,
    /// A time after which the sea repeats. Zero is never.
    pub loop_s: f64,
    /// Another seed is another sea with the same statistics.
    pub seed: u64,
}

unsafe impl Growing for DsSeaSettings {}

impl Default for DsSeaSettings {
    fn default() -> Self {
        let SeaSettings { chop, gravity_m_s2, density_kg_m3, seed, .. } = SeaSettings::default();
        let (size, has_air, air_m_s, current_m_s, depth_m, loop_s) = Default::default();
        Self { size, has_air, air_m_s, current_m_s, depth_m, chop, gravity_m_s2, density_kg_m3, loop_s, seed }
    }
}

/// The open sea at one time.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsSeaInfo {
    /// Its sizeof.
    pub size: u32,
    /// Significant height.
    pub hs_m: f64,
    /// Peak period.
    pub tp_s: f64,
    /// The wind that raises the waves.
    pub wind_m_s: f64,
    /// The chop in use. It is less than the settings' if the sea is so steep that it would fold.
    pub chop: f64,
}

unsafe impl Growing for DsSeaInfo {
    const LEAST_SIZE: usize = std::mem::offset_of!(Self, chop);
}

/// Fills in the defaults: deep salt water.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_sea_settings_default(settings: *mut DsSeaSettings) -> DsStatus {
    guard(|| unsafe { DsSeaSettings::default().write("settings", settings) })
}

/// Makes a sea of 1 to 17 wave systems: the wind sea, and then any swells. It takes some milliseconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_sea_new(
    settings: *const DsSeaSettings,
    waves: *const DsWaves,
    count: usize,
    sea: Option<&mut MaybeUninit<Box<DsSea>>>,
) -> DsStatus {
    guard(|| {
        if !(1..=17).contains(&count) {
            return Err(Failure(DsStatus::DsErrorRange, format!("count is {count}; give from 1 to 17 wave systems")));
        }
        let (given, waves) =
            unsafe { (DsSeaSettings::read("settings", settings)?, DsWaves::read_all("waves", waves, count)?) };
        let mut it = SeaSettings::new(waves[0].waves()?).with_chop(given.chop).with_seed(given.seed);
        it.swells = waves[1..].iter().map(DsWaves::waves).collect::<Result<_>>()?;
        (it.air_m_s, it.current_m_s) = ((given.has_air != 0).then(|| given.air_m_s.into()), given.current_m_s.into());
        (it.depth, it.loop_s) =
            (unless_zero(given.depth_m).map_or(Depth::Deep, Depth::Metres), unless_zero(given.loop_s));
        (it.gravity_m_s2, it.density_kg_m3) = (given.gravity_m_s2, given.density_kg_m3);
        put("sea", sea, || Ok(DsSea(Sea::new(&it)?).into()))
    })
}

/// Frees a sea.
#[unsafe(no_mangle)]
pub extern "C" fn ds_sea_free(sea: Option<Box<DsSea>>) {
    drop(sea);
}

/// Sums up the sea at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_sea_info(sea: Option<&DsSea>, time_s: f64, info: *mut DsSeaInfo) -> DsStatus {
    guard(|| {
        let then = given("sea", sea)?.0.at(finite(time_s)?);
        let (figures, wind_m_s) = (then.statistics(), then.wind_m_s());
        let found = DsSeaInfo { size: 0, hs_m: figures.hs_m, tp_s: figures.tp_s, wind_m_s, chop: then.chop() };
        unsafe { found.write("info", info) }
    })
}

fn finite(time_s: f64) -> Result<f64> {
    let endless = || Failure(DsStatus::DsErrorRange, format!("time_s is {time_s}; give a number"));
    time_s.is_finite().then_some(time_s).ok_or_else(endless)
}

fn change(sea: Option<&mut DsSea>, edit: impl FnOnce(SeaSettings) -> Result<SeaSettings>) -> Result {
    let sea = given("sea", sea)?;
    sea.0 = Sea::new(&edit(sea.0.settings().clone())?)?;
    Ok(())
}

/// Schedules a smooth change to another sea's waves, air and shelter. A sea holds 32, and 3 may be under way at once.
/// A `DsWater` or `DsMaps` made before any of these calls keeps the sea as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_sea_add_change(
    sea: *mut DsSea,
    start_s: f64,
    duration_s: f64,
    to: *const DsSea,
) -> DsStatus {
    guard(|| {
        // The two may be one.
        let added =
            Change::new(Transition::new(start_s, duration_s), given("to", unsafe { to.as_ref() })?.0.settings());
        change(unsafe { sea.as_mut() }, |it| Ok(it.with_change(added)))
    })
}

/// Makes room for more changes by dropping those that are over by a time. From then on the sea is the same.
#[unsafe(no_mangle)]
pub extern "C" fn ds_sea_forget_before(sea: Option<&mut DsSea>, time_s: f64) -> DsStatus {
    guard(|| change(sea, |it| Ok(it.since(finite(time_s)?))))
}

/// Lowers the waves by a painted map. Each node has four weights from 0 to 1: for waves over 28 m, over 5 m and over
/// 0.8 m long, and for ripples. `count` is of floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_sea_set_shelter(
    sea: Option<&mut DsSea>,
    chart: Option<&DsChart>,
    weights: *const f32,
    count: usize,
) -> DsStatus {
    guard(|| {
        let (nodes, []) = unsafe { array("weights", weights, count) }?.as_chunks() else {
            return Err(Failure::invalid("give four weights for each node"));
        };
        let shelter = Shelter::new((*given("chart", chart)?).into(), nodes.iter().map(|&it| Vec4::from_array(it)))?;
        change(sea, |it| Ok(it.with_shelter(shelter)))
    })
}

/// Lowers the waves in the shallows and the lee of some ground, through all the weather so far. It takes a second or so.
/// A shelter that the sea already has is kept.
#[unsafe(no_mangle)]
pub extern "C" fn ds_sea_shelter_by(sea: Option<&mut DsSea>, terrain: Option<&DsTerrain>) -> DsStatus {
    guard(|| {
        change(sea, |it| Ok(Land::default().with_heightfield(given("terrain", terrain)?.0.clone()).shelter(&it)?))
    })
}

/// Gives the shelter's four weights at each of `count` positions, for the host's shader. `weights` holds 4 * `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_sea_shelter(
    sea: Option<&DsSea>,
    time_s: f64,
    positions_m: *const DsVec2,
    count: usize,
    weights: *mut f32,
) -> DsStatus {
    guard(|| {
        let (then, positions_m) =
            (given("sea", sea)?.0.at(finite(time_s)?), unsafe { array("positions_m", positions_m, count) }?);
        let places = unsafe { blank_array("weights", weights.cast::<[f32; 4]>(), count) }?;
        let found = then.shelter(positions_m.iter().map(|&it| it.into()));
        places.iter_mut().zip(found).for_each(|(place, it)| _ = place.write(it.into()));
        Ok(())
    })
}
