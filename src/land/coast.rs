//! Bakes what some land does to one steady sea: first its lee, and then its surf.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use glam::{DVec2, Vec4};

use super::regions::{self, Region};
use super::sheltering::IncidentWaves;
use super::{Land, Soundings, surf};
use crate::sea::{Coast, Conditions, MixedShelter, Nearshore, ShelterMap, ShelterWeights, rectangle_around};
use crate::{Chart, Result};

/// The lee takes about this share of a bake's time.
const LEE_SHARE_OF_WORK: f64 = 0.3;

/// Land that stops waves, with the charts on which it is baked.
pub(super) struct Shoreline {
    pub land: Land,
    bounds_m: [DVec2; 2],
    regions: Vec<Region>,
    fingerprint: u64,
    /// The ground in each region as it is at the sea's mean level, which is sampled when a wake first comes near it.
    pub mean_level_m: f64,
    grounds: Vec<OnceLock<Soundings>>,
}

impl Shoreline {
    /// Returns `None` if nothing in the land stops waves.
    pub fn new(land: &Land, mean_level_m: f64) -> Result<Option<Self>> {
        let Some(bounds_m) = land.bounds_m()? else { return Ok(None) };
        let land = Land { structures: land.sheltering_structures().cloned().collect(), ..land.clone() };
        let regions = regions::lay_out(&land);
        let grounds = regions.iter().map(|_| OnceLock::new()).collect();
        Ok(Some(Self { bounds_m, regions, mean_level_m, grounds, fingerprint: fingerprint(&land), land }))
    }

    /// Joins the maps of the regions, and any painted ones that lie elsewhere.
    fn weights(&self, by_region: &[Vec<Vec4>], painted: Option<&ShelterWeights>) -> ShelterWeights {
        let map = |(region, weights): (&Region, &Vec<Vec4>)| {
            ShelterMap::new(region.chart, weights.iter().copied()).expect("derived weights are finite")
        };
        let mut maps: Vec<ShelterMap> = self.regions.iter().zip(by_region).map(map).collect();
        let charts = self.charts();
        maps.extend(painted.iter().flat_map(|painted| painted.maps()).filter(|map| !charts.contains(&map.chart)));
        ShelterWeights::new(self.chart_around(painted.map(|painted| painted.chart)), maps)
    }
}

impl Coast for Shoreline {
    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    fn charts(&self) -> Vec<Chart> {
        self.regions.iter().map(|region| region.chart).collect()
    }

    fn chart_around(&self, other: Option<Chart>) -> Chart {
        regions::chart_around(rectangle_around(other.map(Chart::bounds_m).into_iter().chain([self.bounds_m])))
    }

    fn clearance_m(&self, position_m: DVec2, height_m: f64) -> f64 {
        let clearance_m = |(region, ground): (&Region, &OnceLock<Soundings>)| {
            // The land keeps a margin from the edge of its chart, but for the cell or two by which it is widened.
            let inner_m = regions::expanded(region.chart.bounds_m(), -0.5 * region.margin_m);
            let distance_m = position_m.distance(position_m.max(inner_m[0]).min(inner_m[1]));
            if distance_m > 0.0 {
                return distance_m;
            }
            let ground = ground.get_or_init(|| Soundings::conservative(&region.land, region.chart, self.mean_level_m));
            let node = region.chart.place(position_m).round().as_uvec2().min(region.chart.nodes - 1);
            if ground.level_m + f64::from(ground.heights_m[region.chart.index(node)]) > height_m { -1.0 } else { 0.0 }
        };
        self.regions.iter().zip(&self.grounds).map(clearance_m).fold(f64::INFINITY, f64::min)
    }

    fn bake(&self, conditions: &Conditions, progress: &mut dyn FnMut(f64)) -> Nearshore {
        let painted = conditions.shelter.painted.as_ref();
        let painted_shelter = painted.map(|painted| MixedShelter::new([(painted.clone(), Vec4::ONE)]));
        let incident = IncidentWaves::new(&conditions.open_sea);
        let (mut grids, mut weights) = (Vec::new(), Vec::new());
        for (done, region) in self.regions.iter().enumerate() {
            progress(LEE_SHARE_OF_WORK * done as f64 / self.regions.len() as f64);
            let grid = Soundings::conservative(&region.land, region.chart, conditions.level_m);
            weights.push(match &painted_shelter {
                Some(painted) => region.chart.positions_m().map(|position_m| painted.weights(position_m)).collect(),
                None => incident.lee(&grid, region.margin_m),
            });
            grids.push(grid);
        }

        let lee = MixedShelter::new([(self.weights(&weights, painted), Vec4::ONE)]);
        let mut surf_progress = |share: f64| progress(LEE_SHARE_OF_WORK + (1.0 - LEE_SHARE_OF_WORK) * share);
        let baked = surf::bake(&self.land, &grids, &lee, conditions, &mut surf_progress);
        for (grid, weights) in grids.iter().zip(&mut weights) {
            for handover in baked.iter().flat_map(|baked| &baked.handovers) {
                handover.apply(grid.chart, weights);
            }
            if painted.is_none() {
                incident.keep_off_the_land(grid, weights);
            }
        }
        progress(1.0);
        Nearshore { weights: self.weights(&weights, painted), surf: baked.map(|baked| baked.surf) }
    }
}

fn fingerprint(land: &Land) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut hashes_of_heights = HashMap::new();
    for field in &land.heightfields {
        let Chart { middle_m, size_m, nodes } = field.chart();
        ([middle_m.x, middle_m.y, size_m.x, size_m.y].map(f64::to_bits), nodes).hash(&mut hasher);
        let hash_of_heights = hashes_of_heights.entry(Arc::as_ptr(&field.heights_m)).or_insert_with(|| {
            let mut hasher = DefaultHasher::new();
            hasher.write(bytemuck::cast_slice(&field.heights_m));
            hasher.finish()
        });
        hasher.write_u64(*hash_of_heights);
    }
    for structure in &land.structures {
        hasher.write_usize(structure.triangles_m().len());
        for corner_m in structure.triangles_m().as_flattened() {
            corner_m.to_array().map(f64::to_bits).hash(&mut hasher);
        }
    }
    hasher.finish()
}
