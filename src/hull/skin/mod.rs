//! The water's forces on a panelled hull.
//!
//! Asking the water is the dear part, so panels are gathered into about a hundred *patches*, each of which asks once.
//! Everything here is in the hull's own axes, about its centre of mass.

mod clip;
mod cluster;
mod drag;
mod patch;
mod pressure;
mod radiation;
mod slam;
mod wetting;

use glam::{DMat3, DVec3};

pub use pressure::Displacement;
pub(super) use radiation::Wake;
pub use slam::Slam;
pub(super) use wetting::Wetting;

use super::prepared::{Afloat, Share};
use super::solve::Inertia;
use patch::{Panel, Patch};

/// A hull's panels, arranged for its forces. It is worked out afresh whenever a hull is loaded.
#[derive(Clone, Debug)]
pub(crate) struct Skin {
    /// Patch by patch.
    panels: Vec<Panel>,
    patches: Vec<Patch>,
    /// The whole hull's added mass and wave damping at rest, over the water's density.
    added_m3: Inertia,
    damping_m3_s: Inertia,
    /// The sum of every patch's plate, and of the parts that are dry at rest.
    plate_m2: Inertia,
    dry_plate_m2: Inertia,
    area_m2: f64,
    resting_wet_m2: f64,
    /// The mean depth of the skin at rest, and which way is up then.
    resting_depth_m: f64,
    resting_up: DVec3,
    thickness_m: f64,
    pub size_m: DVec3,
    /// From the centre of mass to the farthest corner.
    pub reach_m: f64,
    /// Waves shorter than this cannot be told apart by the patches, and average out over them.
    pub shortest_wave_m: f64,
}

impl Skin {
    pub fn new(afloat: &Afloat, shares: &[Share]) -> Self {
        let (shape, upright) = (&afloat.shape, &afloat.upright);
        let resting_up = upright.world_from_hull().row(1);
        let resting_depth_m = |point_m: DVec3| -upright.height_m - resting_up.dot(point_m);
        let panel = |(&triangle, &share): (&[u32; 3], &Share)| Panel::new(shape.corners(triangle), share);
        let all: Vec<Panel> = shape.triangles.iter().zip(shares).map(panel).collect();
        let (mut panels, mut patches) = (Vec::new(), Vec::new());
        let (mut added, mut damping) = ([[0.0; 6]; 6], [[0.0; 6]; 6]);
        for group in cluster::gather(&all, shape.mirror_plane_z_m().is_some(), resting_depth_m) {
            patches.push(Patch::new(&group, panels.len(), resting_depth_m, [&mut added, &mut damping]));
            panels.extend(group);
        }

        let area_m2: f64 = patches.iter().map(|patch| patch.area_m2).sum();
        let mean = |of: &dyn Fn(&Patch) -> f64| patches.iter().map(|it| of(it) * it.area_m2).sum::<f64>() / area_m2;
        let plates =
            |share: fn(&Patch) -> f64| patches.iter().fold(Inertia::ZERO, |sum, it| sum + it.plate_m2 * share(it));
        let [least_m, greatest_m] = shape.bounds_m(DMat3::IDENTITY);
        Self {
            added_m3: Inertia::nearest_passive(added),
            damping_m3_s: Inertia::nearest_passive(damping),
            plate_m2: plates(|_| 1.0),
            dry_plate_m2: plates(|patch| 1.0 - patch.resting_wetness),
            resting_wet_m2: area_m2 * mean(&|patch| patch.resting_wetness),
            resting_depth_m: mean(&|patch| resting_depth_m(patch.centre_m)),
            thickness_m: mean(&|patch| patch.thickness_m),
            size_m: greatest_m - least_m,
            reach_m: least_m.abs().max(greatest_m.abs()).length(),
            shortest_wave_m: 2.5 * (area_m2 / patches.len() as f64).sqrt(),
            resting_up,
            area_m2,
            panels,
            patches,
        }
    }

    /// Where it asks the water.
    pub fn centres_m(&self) -> impl Iterator<Item = DVec3> {
        self.patches.iter().map(|patch| patch.centre_m)
    }
}
