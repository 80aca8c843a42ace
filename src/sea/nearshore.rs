//! What a coast does to one steady sea at one water level, baked when it is first needed.
//!
//! A bake takes seconds, and a sea may have hundreds of pairs of weather and level, of which a game meets few. A bake is
//! a pure function of its [`Conditions`], so it does not matter when or on which thread it is made, and seas with equal
//! conditions share it.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use glam::DVec2;

use super::{Cascade, Chart, Dispersion, Mode, SeaSettings, Shelter, ShelterWeights, Surf};

/// Land, as the sea sees it. `land/coast.rs` implements it.
pub(crate) trait Coast: Any + Send + Sync {
    /// A hash of the land's shape.
    fn fingerprint(&self) -> u64;

    /// Where the maps of its shelter lie, which is the same in every bake.
    fn charts(&self) -> Vec<Chart>;

    /// A chart round those, and round another if one is given.
    fn chart_around(&self, other: Option<Chart>) -> Chart;

    /// A distance within which no ground is above a height. It is negative where the ground is.
    fn clearance_m(&self, position_m: DVec2, height_m: f64) -> f64;

    /// `progress` is called now and then with the share of the work that is done.
    fn bake(&self, conditions: &Conditions, progress: &mut dyn FnMut(f64)) -> Nearshore;
}

/// The result of a bake.
#[derive(Debug)]
pub(crate) struct Nearshore {
    pub weights: ShelterWeights,
    /// There is none in a calm, or if the land has no shallows.
    pub surf: Option<Surf>,
}

/// Everything besides the land that a bake depends on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Conditions {
    pub open_sea: Arc<OpenSea>,
    pub shelter: Shelter,
    pub level_m: f64,
    /// Which of the baked levels it is, from low water up.
    pub level_index: usize,
    /// How far this level is above the mean.
    pub tide_m: f64,
    /// How far high water is above this level.
    pub to_high_water_m: f64,
    /// How far it is to the next baked level, and so how far the water may stray while this bake is in use.
    pub level_step_m: f64,
}

/// The waves of one stage of the weather, far from land.
#[derive(Debug, PartialEq)]
pub(crate) struct OpenSea {
    pub waves: Vec<OpenWave>,
    pub dispersion: Dispersion,
    pub current_m_s: DVec2,
    pub loop_s: Option<f64>,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OpenWave {
    pub mode: Mode,
    pub shelter_class: usize,
    /// The side of the bin of wavevectors that the mode stands for. A regular wave has zero.
    pub bin_width_rad_m: f64,
}

impl OpenSea {
    pub(super) fn new(settings: &SeaSettings, cascades: &[Cascade], stage: usize) -> Self {
        let mut waves = Vec::new();
        for cascade in cascades {
            let tile_wavenumber_rad_m = std::f64::consts::TAU / cascade.tile().length_m;
            let bin_width_rad_m = if cascade.is_regular() { 0.0 } else { tile_wavenumber_rad_m };
            // A cascade also lists the modes of other stages, which must make no difference to this one.
            for (mode, variance_m2) in cascade.modes_in_stage(stage) {
                if variance_m2 > Cascade::NEGLIGIBLE_VARIANCE_M2 {
                    let mode = Mode { amplitude_m: (2.0 * variance_m2).sqrt(), ..*mode };
                    waves.push(OpenWave { mode, shelter_class: cascade.shelter_weight(), bin_width_rad_m });
                }
            }
        }
        let SeaSettings { current_m_s, loop_s, seed, .. } = *settings;
        Self { waves, dispersion: settings.dispersion(), current_m_s, loop_s, seed }
    }
}

/// A bake that may not have been made yet.
#[derive(Debug)]
pub(crate) struct LazyNearshore {
    conditions: Conditions,
    baked: OnceLock<Arc<Nearshore>>,
    is_claimed: AtomicBool,
}

impl LazyNearshore {
    /// Finds the bake of these conditions in a sea that is still alive, or else starts a new one.
    ///
    /// A change of weather makes a new `Sea`, on a client from settings that were sent to it. This is what saves it
    /// from baking the present weather again.
    pub(super) fn shared(conditions: Conditions) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<LazyNearshore>>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|other| other.strong_count() > 0);
        let found = in_use.iter().filter_map(Weak::upgrade).find(|other| other.conditions == conditions);
        found.unwrap_or_else(|| {
            let new = Arc::new(Self { conditions, baked: OnceLock::new(), is_claimed: AtomicBool::new(false) });
            in_use.push(Arc::downgrade(&new));
            new
        })
    }

    pub fn is_baked(&self) -> bool {
        self.baked.get().is_some() || self.conditions.shelter.coast.is_none()
    }

    /// Returns true the first time only, so that only one background thread takes the bake on.
    pub fn claim(&self) -> bool {
        !self.is_claimed.swap(true, Ordering::Relaxed)
    }

    /// Returns the bake, after making it or waiting for the thread that is making it.
    pub fn get(&self, progress: &mut dyn FnMut(f64)) -> &Arc<Nearshore> {
        self.baked.get_or_init(|| {
            Arc::new(match &self.conditions.shelter {
                Shelter { coast: Some(coast), .. } => coast.bake(&self.conditions, progress),
                Shelter { painted, .. } => {
                    Nearshore { weights: painted.clone().expect("a shelter with no coast is painted"), surf: None }
                }
            })
        })
    }
}
