//! Seas, with their changes of weather and their shelter.

use std::mem::MaybeUninit;

use deepswell::glam::Vec4;
use deepswell::{Change, Depth, FlowMap, Land, Sea, SeaSettings, Shelter, Tide, Transition};

use crate::pointers::{fill, input_array, non_null, output_array};
use crate::sized_struct::SizedStruct;
use crate::{DsChart, DsStatus, DsTerrain, DsVec2, DsWaves, Failure, Result, guard, non_zero};

const MAX_WAVE_SYSTEMS: usize = 17;

/// Every wave of one sea. Equal settings give the same sea on any machine, and in Rust.
pub struct DsSea(pub(crate) Sea);

/// A sea's settings, other than its wave systems.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DsSeaSettings {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// Whether `air_m_s` blows on hulls and sails. If not, the wind that raises the waves does.
    pub has_air: u32,
    /// The velocity of the air, up to 100 m/s.
    pub air_m_s: DsVec2,
    /// The current, up to 20 m/s. It carries the waves and whatever floats.
    pub current_m_s: DsVec2,
    /// The depth of the water. Zero means deep water.
    pub depth_m: f64,
    /// The scale of the sideways displacement that sharpens crests, up to 3. It is 1 by default, and a steep sea uses
    /// less.
    pub chop: f64,
    /// Gravity, which is 9.81 by default. The host's physics must use this value too.
    pub gravity_m_s2: f64,
    /// The density of the water, which is 1,025 by default.
    pub density_kg_m3: f64,
    /// The time after which the sea repeats. Zero means never.
    pub loop_s: f64,
    /// The seed of the waves' random phases. Another seed gives another sea with equal statistics.
    pub seed: u64,
    /// The height of the water's mean level, as in a lake.
    pub level_m: f64,
}

unsafe impl SizedStruct for DsSeaSettings {
    const MIN_SIZE: usize = std::mem::offset_of!(Self, level_m);
}

impl Default for DsSeaSettings {
    fn default() -> Self {
        let defaults = SeaSettings::default();
        Self {
            size: 0,
            has_air: 0,
            air_m_s: DsVec2::default(),
            current_m_s: DsVec2::default(),
            depth_m: 0.0,
            chop: defaults.chop,
            gravity_m_s2: defaults.gravity_m_s2,
            density_kg_m3: defaults.density_kg_m3,
            loop_s: 0.0,
            seed: defaults.seed,
            level_m: 0.0,
        }
    }
}

impl DsSeaSettings {
    fn to_settings(self, wind_sea: DsWaves, swells: &[DsWaves]) -> Result<SeaSettings> {
        let mut settings = SeaSettings::new(wind_sea.to_waves()?).with_chop(self.chop).with_seed(self.seed);
        settings.swells = swells.iter().map(|swell| swell.to_waves()).collect::<Result<_>>()?;
        settings.air_m_s = (self.has_air != 0).then(|| self.air_m_s.into());
        settings.current_m_s = self.current_m_s.into();
        settings.depth = non_zero(self.depth_m).map_or(Depth::Deep, Depth::Metres);
        settings.level_m = self.level_m;
        settings.loop_s = non_zero(self.loop_s);
        settings.gravity_m_s2 = self.gravity_m_s2;
        settings.density_kg_m3 = self.density_kg_m3;
        Ok(settings)
    }
}

/// The statistics of the open sea at one time.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct DsSeaInfo {
    /// Set this to the `sizeof` of the struct.
    pub size: u32,
    /// The significant wave height.
    pub hs_m: f64,
    /// The peak period.
    pub tp_s: f64,
    /// The speed of the wind that raises the waves.
    pub wind_m_s: f64,
    /// The chop in use. It is less than the settings' if the sea is so steep that it would fold.
    pub chop: f64,
}

unsafe impl SizedStruct for DsSeaInfo {
    const MIN_SIZE: usize = std::mem::offset_of!(Self, chop);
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
        if !(1..=MAX_WAVE_SYSTEMS).contains(&count) {
            let message = format!("count is {count}; give from 1 to {MAX_WAVE_SYSTEMS} wave systems");
            return Err(Failure::out_of_range(message));
        }
        let settings = unsafe { DsSeaSettings::read("settings", settings) }?;
        let waves = unsafe { DsWaves::read_all("waves", waves, count) }?;
        let settings = settings.to_settings(waves[0], &waves[1..])?;
        let output = non_null("sea", sea)?;
        output.write(Box::new(DsSea(Sea::new(&settings)?)));
        Ok(())
    })
}

/// Frees a sea.
#[unsafe(no_mangle)]
pub extern "C" fn ds_sea_free(sea: Option<Box<DsSea>>) {
    drop(sea);
}

/// Gives the statistics of a sea at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_sea_info(sea: Option<&DsSea>, time_s: f64, info: *mut DsSeaInfo) -> DsStatus {
    guard(|| {
        let sea_then = non_null("sea", sea)?.0.at(finite_time(time_s)?);
        let statistics = sea_then.statistics();
        let description = DsSeaInfo {
            size: 0,
            hs_m: statistics.hs_m,
            tp_s: statistics.tp_s,
            wind_m_s: sea_then.wind_m_s(),
            chop: sea_then.chop(),
        };
        unsafe { description.write("info", info) }
    })
}

fn finite_time(time_s: f64) -> Result<f64> {
    if !time_s.is_finite() {
        return Err(Failure::out_of_range(format!("time_s is {time_s}; give a number")));
    }
    Ok(time_s)
}

/// Replaces a sea by one with edited settings. If that fails, the sea is left as it was.
fn rebuild(sea: Option<&mut DsSea>, edit: impl FnOnce(SeaSettings) -> Result<SeaSettings>) -> Result {
    let sea = non_null("sea", sea)?;
    let settings = edit(sea.0.settings().clone())?;
    sea.0 = Sea::new(&settings)?;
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
        // The two pointers may be equal, so the target is read before the sea is borrowed.
        let target = non_null("to", unsafe { to.as_ref() })?.0.settings();
        let change = Change::new(Transition::new(start_s, duration_s), target);
        rebuild(unsafe { sea.as_mut() }, |settings| Ok(settings.with_change(change)))
    })
}

/// Makes room for more changes by dropping those that are over by a time. The waves after that time do not change.
#[unsafe(no_mangle)]
pub extern "C" fn ds_sea_forget_before(sea: Option<&mut DsSea>, time_s: f64) -> DsStatus {
    guard(|| rebuild(sea, |settings| Ok(settings.since(finite_time(time_s)?))))
}

/// Adds a constituent of the tide, which raises the water by amplitude * cos(2 pi (t - high water) / period). A sea
/// holds 8, whose amplitudes add up to at most 10 m.
#[unsafe(no_mangle)]
pub extern "C" fn ds_sea_add_tide(
    sea: Option<&mut DsSea>,
    amplitude_m: f64,
    period_s: f64,
    high_water_s: f64,
) -> DsStatus {
    let tide = Tide::new(amplitude_m, period_s).with_high_water_at(high_water_s);
    guard(|| rebuild(sea, |settings| Ok(settings.with_tide(tide))))
}

/// Adds a current that varies with place, from its velocity at each of a chart's `count` nodes. If `is_tidal` is not
/// zero, the map is the strongest flood, and the current turns with the sea's tide.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_sea_set_flow_map(
    sea: Option<&mut DsSea>,
    chart: Option<&DsChart>,
    velocities_m_s: *const DsVec2,
    count: usize,
    is_tidal: u32,
) -> DsStatus {
    guard(|| {
        let velocities_m_s = unsafe { input_array("velocities_m_s", velocities_m_s, count) }?;
        let chart = *non_null("chart", chart)?;
        let map = FlowMap::new(chart.into(), velocities_m_s.iter().map(|&velocity_m_s| velocity_m_s.into()))?;
        rebuild(sea, |settings| Ok(settings.with_flow_map(if is_tidal != 0 { map.tidal() } else { map })))
    })
}

/// Bakes what a sea with a coast needs from one time to another, which takes up to some seconds for each weather and
/// each level of the tide. Otherwise each bake is made when it is first needed. Any thread may call this, while others
/// use a `DsWater` of the same sea.
#[unsafe(no_mangle)]
pub extern "C" fn ds_sea_bake_ahead(sea: Option<&DsSea>, from_s: f64, to_s: f64) -> DsStatus {
    guard(|| Ok(non_null("sea", sea)?.0.bake_ahead(from_s..to_s, |_| ())?))
}

/// Lowers the waves by a painted map. Each node has four weights from 0 to 1: for waves over 28 m, over 5 m and over
/// 0.8 m long, and for ripples. `count` is the number of floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ds_sea_set_shelter(
    sea: Option<&mut DsSea>,
    chart: Option<&DsChart>,
    weights: *const f32,
    count: usize,
) -> DsStatus {
    guard(|| {
        let (nodes, leftover) = unsafe { input_array("weights", weights, count) }?.as_chunks();
        if !leftover.is_empty() {
            return Err(Failure::invalid("give four weights for each node"));
        }
        let chart = *non_null("chart", chart)?;
        let shelter = Shelter::new(chart.into(), nodes.iter().copied().map(Vec4::from_array))?;
        rebuild(sea, |settings| Ok(settings.with_shelter(shelter)))
    })
}

/// Gives the sea some ground as its coast. The waves are then calm behind it, and shoal, turn and break in its shallows.
/// A painted shelter is kept, and so is a coast that the sea already has.
#[unsafe(no_mangle)]
pub extern "C" fn ds_sea_shelter_by(sea: Option<&mut DsSea>, terrain: Option<&DsTerrain>) -> DsStatus {
    guard(|| {
        rebuild(sea, |settings| {
            let heightfield = non_null("terrain", terrain)?.0.clone();
            Ok(Land::default().with_heightfield(heightfield).shelter(&settings)?)
        })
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
        let sea_then = non_null("sea", sea)?.0.at(finite_time(time_s)?);
        let positions_m = unsafe { input_array("positions_m", positions_m, count) }?;
        let outputs = unsafe { output_array("weights", weights.cast::<[f32; 4]>(), count) }?;
        let shelter_weights = sea_then.shelter(positions_m.iter().map(|&position_m| position_m.into()));
        fill(outputs, shelter_weights.into_iter().map(Into::into));
        Ok(())
    })
}
