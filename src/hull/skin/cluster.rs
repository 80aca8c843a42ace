//! Gathers panels into compact patches, by Lloyd's method.

use glam::DVec3;

use super::patch::Panel;

/// Six of the water's blocks of queries.
pub(super) const PATCHES: usize = 96;
/// A panel that is dry at rest counts for this much, so patches are smaller where the water is.
const DRY_WEIGHT: f64 = 0.1;

/// Where a panel is and, as a length, which way it faces.
type Place = [DVec3; 2];

fn distance_squared(a: &Place, b: &Place) -> f64 {
    a[0].distance_squared(b[0]) + a[1].distance_squared(b[1])
}

/// The panels of each patch. Panels with no area are left out.
///
/// In a symmetric hull each panel is followed by its mirror image, and so is each patch. A sum over the patches in
/// order then cancels its sideways parts exactly, pair by pair.
pub(super) fn gather(panels: &[Panel], is_symmetric: bool, resting_depth_m: impl Fn(DVec3) -> f64) -> Vec<Vec<Panel>> {
    let sides = if is_symmetric { 2 } else { 1 };
    let has_area = |images: &&[Panel]| images.iter().all(|panel| panel.area_m2 > 0.0);
    let images: Vec<&[Panel]> = panels.chunks_exact(sides).filter(has_area).collect();
    let first_side: Vec<Panel> = images.iter().map(|images| images[0]).collect();
    let mut patches = Vec::new();
    for group in cluster(&first_side, PATCHES / sides, resting_depth_m) {
        patches.extend((0..sides).map(|side| group.iter().map(|&index| images[index][side]).collect()));
    }
    patches
}

/// The indices of the panels in each of at most `count` groups.
fn cluster(panels: &[Panel], count: usize, resting_depth_m: impl Fn(DVec3) -> f64) -> Vec<Vec<usize>> {
    let facing_m = 0.5 * (panels.iter().map(|panel| panel.area_m2).sum::<f64>() / count as f64).sqrt();
    let places: Vec<Place> = panels.iter().map(|it| [it.centre_m(), it.normal() * facing_m]).collect();
    let is_wet = |panel: &Panel| panel.corners_m.iter().any(|&corner_m| resting_depth_m(corner_m) > 0.0);
    let weights: Vec<f64> = panels.iter().map(|panel| if is_wet(panel) { 1.0 } else { DRY_WEIGHT }).collect();

    // Each seed is the panel that the seeds so far serve worst.
    let (mut seeds, mut misses) = (Vec::new(), vec![f64::MAX; panels.len()]);
    for _ in 0..count.min(panels.len()) {
        let need = |index: &usize| misses[*index] * weights[*index].sqrt();
        let seed = (0..panels.len()).max_by(|a, b| need(a).total_cmp(&need(b))).map_or(places[0], |it| places[it]);
        misses.iter_mut().zip(&places).for_each(|(miss, place)| *miss = miss.min(distance_squared(place, &seed)));
        seeds.push(seed);
    }

    let mut groups = vec![Vec::new(); seeds.len()];
    for _ in 0..6 {
        groups.iter_mut().for_each(Vec::clear);
        for (index, place) in places.iter().enumerate() {
            let distances = seeds.iter().map(|seed| distance_squared(place, seed)).enumerate();
            groups[distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0)].push(index);
        }
        for (seed, group) in seeds.iter_mut().zip(&groups).filter(|(_, group)| !group.is_empty()) {
            let weight = |index: usize| weights[index] * panels[index].area_m2;
            let total: f64 = group.iter().map(|&index| weight(index)).sum();
            *seed = [0, 1].map(|part| group.iter().map(|&it| places[it][part] * weight(it) / total).sum());
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}
