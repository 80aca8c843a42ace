//! The depths on one chart of the surf, and a wave's length and speed at each of them.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use glam::{FloatExt, UVec2, Vec2};

use super::trains::{Train, Trains};
use crate::land::{Land, Soundings};
use crate::sea::Conditions;
use crate::{Chart, Depth, Dispersion};

/// Waves raise the water at the shoreline, so they never travel in less than this share of their significant height.
const MIN_DEPTH_OVER_HS: f32 = 0.15;
const MIN_DEPTH_M: f32 = 0.05;

/// The table of dispersion runs from zero to this √(deep wavenumber · depth), beyond which the water is deep.
const DEEP_ROOT_KH: f32 = 2.5;
const TABLE_STEPS: usize = 512;

/// The nodes of a chart. Its outermost ring stands for the open sea.
pub(super) struct DepthGrid {
    pub chart: Chart,
    pub columns: usize,
    pub cell_m: f32,
    /// The depth of still water. It is negative on land.
    pub depths_m: Vec<f32>,
    /// The height above the water of the highest ground near each node.
    pub crests_m: Vec<f32>,
    /// Whether waves travel at each node, which they do not on land or on the outermost ring.
    pub is_open: Vec<bool>,
    /// The least depth in which waves are taken to travel.
    pub min_depth_m: f32,
    pub dispersion: Dispersion,
    root_depths: Vec<f32>,
    to_high_water_m: f32,
}

/// One train's linear dispersion at each node.
pub(super) struct Medium {
    /// The wavenumber times the cell's side. It is infinite where waves do not travel.
    pub radians_per_cell: Vec<f32>,
    pub group_speeds_m_s: Vec<f32>,
}

impl DepthGrid {
    pub fn new(land: &Land, chart: Chart, conditions: &Conditions, trains: &Trains) -> Self {
        let mut bed = Soundings::of_heightfields(land, chart, conditions.level_m);
        bed.add_structures(land);
        let deepest_m = trains.open_depth_m().min(-Soundings::DEEP_M);
        let depths_m: Vec<f32> = bed.heights_m.iter().map(|height_m| (-height_m).min(deepest_m)).collect();
        let crests_m = bed.with_ridges(land).heights_m;

        let columns = chart.nodes.x as usize;
        let is_open = |(index, &crest_m): (usize, &f32)| {
            crest_m < 0.0 && !chart.is_on_edge(UVec2::new((index % columns) as u32, (index / columns) as u32))
        };
        let min_depth_m = (MIN_DEPTH_OVER_HS * trains.hs_m()).max(MIN_DEPTH_M).min(deepest_m);
        Self {
            chart,
            columns,
            cell_m: chart.cell_m().x as f32,
            is_open: crests_m.iter().enumerate().map(is_open).collect(),
            root_depths: depths_m.iter().map(|depth_m| depth_m.max(min_depth_m).sqrt()).collect(),
            to_high_water_m: conditions.to_high_water_m as f32,
            depths_m,
            crests_m,
            min_depth_m,
            dispersion: trains.dispersion,
        }
    }

    pub fn len(&self) -> usize {
        self.depths_m.len()
    }

    /// The nodes to the west, east, north and south of one that is not on the outermost ring.
    #[inline]
    pub fn neighbours(&self, node: usize) -> [usize; 4] {
        [node - 1, node + 1, node - self.columns, node + self.columns]
    }

    /// The (column, row) of a node.
    pub fn place(&self, node: usize) -> UVec2 {
        UVec2::new((node % self.columns) as u32, (node / self.columns) as u32)
    }

    pub fn medium(&self, train: &Train) -> Medium {
        let omega = TAU * train.intrinsic_hz;
        let root_deep_wavenumber = (omega / self.dispersion.gravity_m_s2.sqrt()) as f32;
        let deep_phase_speed_m_s = (self.dispersion.gravity_m_s2 / omega) as f32;
        let mut medium = Medium {
            radians_per_cell: Vec::with_capacity(self.len()),
            group_speeds_m_s: Vec::with_capacity(self.len()),
        };
        for (&root_depth, &is_open) in self.root_depths.iter().zip(&self.is_open) {
            let Vec2 { x: phase_speed, y: group_speed } = relative_speeds(root_deep_wavenumber * root_depth);
            // The bakes of two levels are added, and a regular wave must not cancel itself. So it keeps the phase that it
            // has at high water.
            let phase_speed = if train.is_regular {
                relative_speeds(root_deep_wavenumber * (root_depth * root_depth + self.to_high_water_m).sqrt()).x
            } else {
                phase_speed
            };
            let wavenumber_rad_m = root_deep_wavenumber * root_deep_wavenumber / phase_speed;
            medium.radians_per_cell.push(if is_open { wavenumber_rad_m * self.cell_m } else { f32::INFINITY });
            medium.group_speeds_m_s.push(group_speed * deep_phase_speed_m_s);
        }
        medium
    }
}

/// A wave's phase speed and group speed over its phase speed in deep water. They depend only on √(deep wavenumber ·
/// depth), and are nearly linear in it, so a table holds them well.
#[inline]
fn relative_speeds(root_kh: f32) -> Vec2 {
    static TABLE: LazyLock<Vec<Vec2>> = LazyLock::new(|| {
        let speeds = |step: usize| {
            // With a gravity and a frequency of 1, the deep wavenumber and the deep phase speed are both 1.
            let root_kh = f64::from(DEEP_ROOT_KH) * (step as f64).max(1e-6) / TABLE_STEPS as f64;
            let dispersion = Dispersion { gravity_m_s2: 1.0, depth: Depth::Metres(root_kh * root_kh) };
            let wavenumber = dispersion.wavenumber(1.0);
            Vec2::new(wavenumber.recip() as f32, dispersion.group_speed(wavenumber) as f32)
        };
        (0..=TABLE_STEPS + 1).map(speeds).collect()
    });
    let place = (root_kh / DEEP_ROOT_KH).saturate() * TABLE_STEPS as f32;
    let step = place as usize;
    TABLE[step].lerp(TABLE[step + 1], place - step as f32)
}
