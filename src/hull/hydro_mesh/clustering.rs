//! Groups panels into compact, nearly flat patches by k-means clustering (Lloyd's algorithm), with farthest-point seeds.

use glam::DVec3;

use super::panel::Panel;

/// The water is sampled in blocks of 16 points, and this fills six of them.
pub(in crate::hull) const MAX_PATCHES: usize = 96;
/// The weight of a panel that is dry at rest, against 1 for a wet one. Patches are then smaller where the water is.
const DRY_WEIGHT: f64 = 0.1;
const LLOYD_ITERATIONS: usize = 6;

/// A point of the space in which panels are clustered.
#[derive(Clone, Copy)]
struct Feature {
    position_m: DVec3,
    /// The normal, scaled to half a patch's width so that it can be compared with a position.
    normal_m: DVec3,
}

impl Feature {
    fn distance_squared(&self, other: &Self) -> f64 {
        self.position_m.distance_squared(other.position_m) + self.normal_m.distance_squared(other.normal_m)
    }
}

/// Returns the panels of each patch. Panels with no area are left out.
///
/// In a [symmetric](crate::hull::symmetry) hull each panel is followed by its mirror image. Only one side is then
/// clustered, and each patch is followed by its mirror image too.
pub(super) fn group_panels(
    panels: &[Panel],
    is_symmetric: bool,
    resting_depth_m: impl Fn(DVec3) -> f64,
) -> Vec<Vec<Panel>> {
    let sides = if is_symmetric { 2 } else { 1 };
    let has_area = |images: &&[Panel]| images.iter().all(|panel| panel.area_m2 > 0.0);
    let images: Vec<&[Panel]> = panels.chunks_exact(sides).filter(has_area).collect();
    let first_side: Vec<Panel> = images.iter().map(|images| images[0]).collect();
    let mut patches = Vec::new();
    for cluster in k_means(&first_side, MAX_PATCHES / sides, resting_depth_m) {
        patches.extend((0..sides).map(|side| cluster.iter().map(|&index| images[index][side]).collect()));
    }
    patches
}

/// Returns the indices of the panels in each of at most `count` clusters.
fn k_means(panels: &[Panel], count: usize, resting_depth_m: impl Fn(DVec3) -> f64) -> Vec<Vec<usize>> {
    let half_width_m = 0.5 * (panels.iter().map(|panel| panel.area_m2).sum::<f64>() / count as f64).sqrt();
    let feature = |panel: &Panel| Feature { position_m: panel.centre_m(), normal_m: panel.normal() * half_width_m };
    let features: Vec<Feature> = panels.iter().map(feature).collect();
    let is_wet = |panel: &Panel| panel.corners_m.iter().any(|&corner_m| resting_depth_m(corner_m) > 0.0);
    let weights: Vec<f64> = panels.iter().map(|panel| if is_wet(panel) { 1.0 } else { DRY_WEIGHT }).collect();

    let mut centres = farthest_point_seeds(&features, &weights, count);
    let mut clusters = vec![Vec::new(); centres.len()];
    for _ in 0..LLOYD_ITERATIONS {
        for cluster in &mut clusters {
            cluster.clear();
        }
        for (index, feature) in features.iter().enumerate() {
            clusters[nearest_centre(&centres, feature)].push(index);
        }
        for (centre, cluster) in centres.iter_mut().zip(&clusters) {
            if !cluster.is_empty() {
                *centre = weighted_mean(&features, cluster, |index| weights[index] * panels[index].area_m2);
            }
        }
    }
    clusters.retain(|cluster| !cluster.is_empty());
    clusters
}

/// Picks each seed as the feature that is farthest, by weighted distance, from the seeds so far.
fn farthest_point_seeds(features: &[Feature], weights: &[f64], count: usize) -> Vec<Feature> {
    let mut seeds = Vec::new();
    let mut nearest_m2 = vec![f64::MAX; features.len()];
    for _ in 0..count.min(features.len()) {
        let score = |index: usize| nearest_m2[index] * weights[index].sqrt();
        let farthest = (0..features.len()).max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0);
        let seed = features[farthest];
        for (distance_m2, feature) in nearest_m2.iter_mut().zip(features) {
            *distance_m2 = distance_m2.min(feature.distance_squared(&seed));
        }
        seeds.push(seed);
    }
    seeds
}

fn nearest_centre(centres: &[Feature], feature: &Feature) -> usize {
    let distances_m2 = centres.iter().map(|centre| feature.distance_squared(centre)).enumerate();
    distances_m2.min_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(index, _)| index)
}

fn weighted_mean(features: &[Feature], cluster: &[usize], weight: impl Fn(usize) -> f64) -> Feature {
    let total: f64 = cluster.iter().map(|&index| weight(index)).sum();
    Feature {
        position_m: cluster.iter().map(|&index| features[index].position_m * weight(index) / total).sum(),
        normal_m: cluster.iter().map(|&index| features[index].normal_m * weight(index) / total).sum(),
    }
}
