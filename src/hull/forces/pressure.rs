//! The pressure of the undisturbed sea on the hull: buoyancy and the nonlinear Froude-Krylov force.
//!
//! force = −∫ p·n dS, over the part of the hull that is under the real, wavy surface
//!
//! The pressure is taken to be linear across each patch, which is exact in still water. A patch that is wholly wet
//! uses sums that were made in advance, and only one that the surface may cut is [clipped](super::clipping).

use fearless_simd::{Level, dispatch};
use glam::DVec3;

use super::clipping;
use super::context::ForceContext;
use super::wetted_surface::{PatchSample, WettedSurface};
use crate::hull::equation::MotionEquation;
use crate::hull::geometry::{area_vector, edge_midpoints, submerged_part};
use crate::hull::hydro_mesh::{HydroMesh, Patch};
use crate::hull::{BodyState, Wrench};

/// The volume of water that a hull displaces, and its centre of buoyancy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Displacement {
    /// The volume of the hull that is under water.
    pub volume_m3: f64,
    /// The centroid of that volume, in the world. With no volume, it is the centre of mass.
    pub centre_m: DVec3,
}

/// Adds the pressure, together with the weight that it nearly balances. The weight is in world axes.
pub(in crate::hull) fn apply(context: &ForceContext, weight: Wrench, equation: &mut MotionEquation) {
    equation.add_wrench(context.wetted.pressure + weight.rotated(context.hull_from_world));
}

/// The pressure on one patch.
pub(super) struct PatchPressure {
    /// The wrench of the pressure, over the water's specific weight.
    pub head_wrench: Wrench,
    pub submerged_fraction: f64,
}

/// Integrates the pressure head over a patch, across which it varies by at most `head_range_m` either way.
#[inline]
pub(super) fn integrate_over_patch(
    level: Level,
    patch: &Patch,
    sample: &PatchSample,
    head_range_m: f64,
) -> PatchPressure {
    if sample.head_m <= -head_range_m {
        return PatchPressure { head_wrench: Wrench::ZERO, submerged_fraction: 0.0 };
    }
    if sample.head_m >= head_range_m {
        let head_wrench = patch.unit_pressure * sample.head_m + patch.pressure_gradient.times(sample.head_gradient);
        return PatchPressure { head_wrench, submerged_fraction: 1.0 };
    }
    let clipped =
        dispatch!(level, simd => clipping::integrate(simd, &patch.batches, sample.head_m, sample.head_gradient));
    let mut head_wrench = Wrench::new(DVec3::ZERO, clipped.torque_m4);
    head_wrench.add_force_at(patch.centre_m, clipped.force_m3);
    PatchPressure { head_wrench, submerged_fraction: (clipped.wet_area_m2 / patch.area_m2).clamp(0.0, 1.0) }
}

/// Measures the displaced volume, as the columns of water above the hull's underside less those above its deck.
pub(in crate::hull) fn displacement(mesh: &HydroMesh, wetted: &WettedSurface, pose: &BodyState) -> Displacement {
    let up = pose.world_from_body.inverse() * DVec3::Y;
    let (mut volume_m3, mut moment_m4) = (0.0, DVec3::ZERO);
    for WetTriangle { corners_m, patch, sample } in wet_triangles(mesh, wetted) {
        let plan_area_m2 = -area_vector(corners_m).dot(up) / 3.0;
        for point_m in edge_midpoints(corners_m) {
            let gradient = sample.head_gradient;
            let depth_m = sample.depth_m - gradient.dot(point_m - patch.centre_m) / gradient.dot(up);
            volume_m3 += plan_area_m2 * depth_m;
            moment_m4 += plan_area_m2 * depth_m * (point_m + 0.5 * depth_m * up);
        }
    }
    let centre_m = if volume_m3 > 0.0 { (moment_m4 / volume_m3).clamp_length_max(mesh.reach_m) } else { DVec3::ZERO };
    Displacement { volume_m3: volume_m3.max(0.0), centre_m: pose.to_world(centre_m) }
}

/// Returns the line segments where the surface meets the hull.
pub(in crate::hull) fn waterline<'a>(
    mesh: &'a HydroMesh,
    wetted: &'a WettedSurface,
) -> impl Iterator<Item = [DVec3; 2]> {
    let tolerance_m = 1e-9 * mesh.reach_m;
    wet_triangles(mesh, wetted).filter_map(move |WetTriangle { corners_m, patch, sample }| {
        let mut ends_m = corners_m.into_iter().filter(|&corner_m| sample.head_at(patch, corner_m) < tolerance_m);
        Some([ends_m.next()?, ends_m.next()?])
    })
}

/// A panel, or a part of one, that is under water.
struct WetTriangle<'a> {
    corners_m: [DVec3; 3],
    patch: &'a Patch,
    sample: &'a PatchSample,
}

fn wet_triangles<'a>(mesh: &'a HydroMesh, wetted: &'a WettedSurface) -> impl Iterator<Item = WetTriangle<'a>> {
    mesh.patches.iter().zip(&wetted.samples).flat_map(move |(patch, sample)| {
        let head_at = move |point_m| sample.head_at(patch, point_m);
        let panels = mesh.panels[patch.panels.clone()].iter();
        let parts_m = panels.flat_map(move |panel| submerged_part(panel.corners_m, head_at));
        parts_m.map(move |corners_m| WetTriangle { corners_m, patch, sample })
    })
}
