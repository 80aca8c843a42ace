//! The hydrodynamic mesh: a hull's panels, grouped and summed in advance for its [forces](super::forces).
//!
//! Sampling the water is the costly part of a tick, so the panels are clustered into about a hundred *patches*, each
//! of which takes one sample. Everything here is in the hull's own axes, about its centre of mass.

mod clustering;
mod panel;
mod patch;

use glam::{DMat3, DVec3};

pub(super) use clustering::MAX_PATCHES;
pub(super) use panel::{LANES, Panel, PanelBatch};
pub(super) use patch::Patch;
use patch::RadiationMatrices;

use super::prepared::{LoadingCondition, PanelCoefficients};
use super::spatial_algebra::SpatialMatrix;

/// Waves shorter than this many patches cannot be resolved by them, and average out over the hull.
const MIN_WAVELENGTH_IN_PATCHES: f64 = 2.5;

/// A hull's panels and patches, with their sums over the whole hull. It is built when a hull is loaded.
pub(super) struct HydroMesh {
    /// The panels, ordered by patch.
    pub panels: Vec<Panel>,
    pub patches: Vec<Patch>,
    /// The added mass at rest, over the water's density.
    pub added_mass_m3: SpatialMatrix,
    /// The radiation damping at rest, over the water's density.
    pub radiation_damping_m3_s: SpatialMatrix,
    /// The sum of every patch's [projected area](Patch::projected_area_m2).
    pub projected_area_m2: SpatialMatrix,
    /// The part of that sum which is dry at rest.
    pub dry_projected_area_m2: SpatialMatrix,
    pub area_m2: f64,
    pub resting_wet_area_m2: f64,
    /// The mean depth of the hull's whole surface at rest.
    pub resting_depth_m: f64,
    /// The world's up direction at rest.
    pub resting_up: DVec3,
    /// The mean of the patches' [layer thickness](Patch::layer_thickness_m).
    pub layer_thickness_m: f64,
    /// The length, the height and the beam.
    pub size_m: DVec3,
    /// The distance from the centre of mass to the farthest corner of the bounding box.
    pub reach_m: f64,
    /// The shortest wavelength that the patches resolve.
    pub shortest_wave_m: f64,
}

impl HydroMesh {
    /// Returns the index of the patch whose centre is nearest to a point.
    pub fn nearest_patch(&self, point_m: DVec3) -> usize {
        let distances_m2 = self.patches.iter().map(|patch| patch.centre_m.distance_squared(point_m)).enumerate();
        distances_m2.min_by(|(_, first), (_, second)| first.total_cmp(second)).map_or(0, |(index, _)| index)
    }

    pub fn new(loading: &LoadingCondition, coefficients: &[PanelCoefficients]) -> Self {
        let LoadingCondition { shape, upright, .. } = loading;
        let resting_up = upright.world_from_hull().row(1);
        let resting_depth_m = |point_m: DVec3| -upright.height_m - resting_up.dot(point_m);
        let triangles = shape.triangles.iter().zip(coefficients);
        let unordered: Vec<Panel> =
            triangles.map(|(&triangle, &coefficients)| Panel::new(shape.corners(triangle), coefficients)).collect();
        let is_symmetric = shape.mirror_plane_z_m().is_some();

        let (mut panels, mut patches) = (Vec::new(), Vec::new());
        let mut radiation = RadiationMatrices::default();
        for group in clustering::group_panels(&unordered, is_symmetric, resting_depth_m) {
            patches.push(Patch::new(&group, panels.len(), resting_depth_m, &mut radiation));
            panels.extend(group);
        }

        let area_m2: f64 = patches.iter().map(|patch| patch.area_m2).sum();
        let mean = |value: &dyn Fn(&Patch) -> f64| {
            patches.iter().map(|patch| value(patch) * patch.area_m2).sum::<f64>() / area_m2
        };
        let projected_area_m2 = |weight: fn(&Patch) -> f64| {
            patches.iter().fold(SpatialMatrix::ZERO, |sum, patch| sum + patch.projected_area_m2 * weight(patch))
        };
        let [min_m, max_m] = shape.bounds_m(DMat3::IDENTITY);
        Self {
            added_mass_m3: SpatialMatrix::nearest_passive(radiation.added_mass_m3),
            radiation_damping_m3_s: SpatialMatrix::nearest_passive(radiation.damping_m3_s),
            projected_area_m2: projected_area_m2(|_| 1.0),
            dry_projected_area_m2: projected_area_m2(|patch| 1.0 - patch.resting_wetness),
            resting_wet_area_m2: area_m2 * mean(&|patch| patch.resting_wetness),
            resting_depth_m: mean(&|patch| resting_depth_m(patch.centre_m)),
            layer_thickness_m: mean(&|patch| patch.layer_thickness_m),
            size_m: max_m - min_m,
            reach_m: min_m.abs().max(max_m.abs()).length(),
            shortest_wave_m: MIN_WAVELENGTH_IN_PATCHES * (area_m2 / patches.len() as f64).sqrt(),
            resting_up,
            area_m2,
            panels,
            patches,
        }
    }
}
