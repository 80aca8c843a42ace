//! Stores the surf of one bake: a few dozen wave trains, each with a map of its amplitude and its phase.
//!
//! `land/surf/` bakes it. `water/surf/`, `water/exact/surf.rs` and `ocean/surf.wgsl` read it.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec4};

use super::Chart;
use super::chart_bvh::ChartBvh;

/// With fewer trains the pattern of waves visibly repeats.
pub(crate) const TRAINS: usize = 32;

/// No wave is higher than this share of the depth. It is Battjes and Stive's (1985) mean value of the breaker index γ.
pub(crate) const BREAKER_INDEX: f32 = 0.73;

/// The second harmonic is at most this share of the first, beyond which a crest would become a spike.
pub(crate) const MAX_HARMONIC: f32 = 0.6;

/// The surf round one coast.
pub(crate) struct Surf {
    /// Each train's frequency at a fixed place.
    pub frequencies_hz: [f64; TRAINS],
    /// Each train's frequency as seen from the moving water.
    pub intrinsic_hz: [f64; TRAINS],
    /// Whether each train is a regular wave, which is in phase with itself in every bake.
    pub is_regular: [bool; TRAINS],
    /// The maps do not overlap.
    pub maps: Vec<SurfMap>,
    pub bvh: ChartBvh,
    /// The surf never raises or lowers the surface by more than this.
    pub reach_m: f64,
}

/// The surf on one chart with square cells. Only the nodes that have any surf are stored.
pub(crate) struct SurfMap {
    pub chart: Chart,
    /// For each of the chart's nodes, its index in `nodes`, or [`NO_NODE`](Self::NO_NODE).
    pub directory: Vec<u32>,
    pub nodes: Vec<SurfNode>,
    /// The units of a train's amplitude and of its phase.
    pub amplitude_unit_m: f32,
    pub phase_unit_turns: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct SurfNode {
    /// Each train's amplitude in the low 16 bits, and its phase in the high 16.
    ///
    /// The phase wraps after 16 turns or more. So the wrapped difference between neighbours is their true difference,
    /// and a phase can be interpolated across a cell that holds several waves.
    pub trains: [u32; TRAINS],
    /// The fields of a [`Shore`].
    pub shore: [f32; 8],
}

/// What shapes the sum of the trains into surf. Each field varies slowly.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shore<T> {
    /// The height of the seabed, above the sea's mean level.
    pub bed_m: T,
    /// The standard deviation of the sum of the trains.
    pub deviation_m: T,
    /// Breaking caps the highest waves, and this gain makes up for the energy that the cap takes.
    pub gain: T,
    /// The size of the second harmonic that peaks the crests, and of the one that steepens their fronts.
    pub skewness: T,
    pub asymmetry: T,
    /// The mean wavenumber.
    pub wavenumber_rad_m: T,
    /// How far the waves raise the mean level at the shoreline.
    pub setup_m: T,
    /// The significant height of the slow swash that groups of waves drive.
    pub infragravity_m: T,
}

impl<T> From<[T; 8]> for Shore<T> {
    #[inline(always)]
    fn from(fields: [T; 8]) -> Self {
        let [bed_m, deviation_m, gain, skewness, asymmetry, wavenumber_rad_m, setup_m, infragravity_m] = fields;
        Self { bed_m, deviation_m, gain, skewness, asymmetry, wavenumber_rad_m, setup_m, infragravity_m }
    }
}

impl<T> From<Shore<T>> for [T; 8] {
    #[inline(always)]
    fn from(shore: Shore<T>) -> Self {
        let Shore { bed_m, deviation_m, gain, skewness, asymmetry, wavenumber_rad_m, setup_m, infragravity_m } = shore;
        [bed_m, deviation_m, gain, skewness, asymmetry, wavenumber_rad_m, setup_m, infragravity_m]
    }
}

/// The constants of Stockdon, Holman, Howd and Sallenger's (2006) run-up, in terms of the two fields of [`Shore`].
pub(crate) mod swash {
    /// The significant height of the swash of single waves, over the set-up.
    pub const INCIDENT_OVER_SETUP: f32 = 0.75 / 0.35;
    /// The two kinds of swash rise together here, where on a real beach they are independent. This share of them gives
    /// Stockdon's 2% run-up.
    pub const SHARE: f32 = 0.7;
    /// The mean and the standard deviation of the envelope of a Gaussian sea whose own deviation is 1.
    pub const ENVELOPE_MEAN: f32 = 1.253;
    pub const ENVELOPE_DEVIATION: f32 = 0.655;
    /// Swash fades out by a depth of these two times the set-up and the slow swash, which is 1.5 times the run-up.
    pub const DEPTH_PER_SETUP: f32 = 2.5;
    pub const DEPTH_PER_INFRAGRAVITY: f32 = 0.8;
}

/// The share of the shoreline's set-up and swash that is felt in water of this still depth, at four places.
#[inline(always)]
pub(crate) fn swash_share(depth_m: Vec4, setup_m: Vec4, infragravity_m: Vec4) -> Vec4 {
    let deepest_m = swash::DEPTH_PER_SETUP * setup_m + swash::DEPTH_PER_INFRAGRAVITY * infragravity_m + 1e-6;
    let nearness = (1.0 - depth_m / deepest_m).clamp(Vec4::ZERO, Vec4::ONE);
    nearness * nearness * (3.0 - 2.0 * nearness)
}

/// The cell of a map that holds a position.
pub(crate) struct SurfCell<'a> {
    pub map: &'a SurfMap,
    /// Its north-west, north-east, south-west and south-east nodes.
    pub corners: [&'a SurfNode; 4],
    /// How far across it the position is, eastward and southward.
    pub fraction: DVec2,
}

impl SurfMap {
    pub const NO_NODE: u32 = u32::MAX;

    #[inline(always)]
    pub fn cells_per_m(&self) -> f32 {
        (self.chart.nodes.x - 1) as f32 / self.chart.size_m.y as f32
    }
}

impl Surf {
    /// The cell at a position, or `None` if there is no surf there.
    #[inline(always)]
    pub fn cell_at(&self, position_m: DVec2) -> Option<SurfCell<'_>> {
        let map = &self.maps[self.bvh.next_chart(&mut 0, &[position_m])?];
        let (first, fraction) = map.chart.cell_at(position_m)?;
        let node = |index: usize| map.nodes.get(map.directory[index] as usize);
        let [north_west, north_east, south_west, south_east] = map.chart.corners(first);
        let corners = [node(north_west)?, node(north_east)?, node(south_west)?, node(south_east)?];
        Some(SurfCell { map, corners, fraction })
    }

    /// The least and the greatest (x, z) of all the maps.
    pub fn bounds_m(&self) -> [DVec2; 2] {
        self.bvh.nodes[0].bounds_m
    }

    pub fn memory_bytes(&self) -> usize {
        self.maps.iter().map(|map| size_of_val(&*map.directory) + size_of_val(&*map.nodes)).sum()
    }
}

impl std::fmt::Debug for Surf {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Surf").field("bytes", &self.memory_bytes()).finish_non_exhaustive()
    }
}
