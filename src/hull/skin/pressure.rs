//! The pressure of the undisturbed sea, over the hull clipped at the surface: buoyancy and the Froude-Krylov force.
//!
//! Across one patch the pressure is taken as linear, which is exact in still water.

use fearless_simd::{Level, dispatch};
use glam::DVec3;

use super::patch::Patch;
use super::wetting::{Touch, Wetting};
use super::{Skin, clip};
use crate::hull::shape::{area_vector, wet_part};
use crate::hull::{BodyState, Wrench};

/// The part of a hull that is under water.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Displacement {
    /// Its volume.
    pub volume_m3: f64,
    /// Its centroid, in the world. With no volume, it is the centre of mass.
    pub centre_m: DVec3,
}

/// What a pressure does to a triangle, given its values at the corners.
pub(super) fn linear_pressure([a, b, c]: [DVec3; 3], area_vector_m2: DVec3, pressures: [f64; 3]) -> Wrench {
    let sum: f64 = pressures.iter().sum();
    let moment = a * (pressures[0] + sum) + b * (pressures[1] + sum) + c * (pressures[2] + sum);
    Wrench { force_n: area_vector_m2 * (sum / -3.0), torque_n_m: area_vector_m2.cross(moment / 12.0) }
}

impl Touch {
    fn head_at(&self, patch: &Patch, point_m: DVec3) -> f64 {
        self.head_m + self.gradient.dot(point_m - patch.centre_m)
    }
}

impl Skin {
    /// What the head of water does to a patch, and the share of it that is wet. The head varies over the patch by at
    /// most `reach_m` either way.
    #[inline]
    pub(super) fn press(&self, level: Level, patch: &Patch, touch: &Touch, reach_m: f64) -> (Wrench, f64) {
        if touch.head_m <= -reach_m {
            return (Wrench::default(), 0.0);
        }
        if touch.head_m >= reach_m {
            return (patch.even_pressure * touch.head_m + patch.sloping_pressure.of(touch.gradient), 1.0);
        }
        let [x, y, z, about @ .., wet_m2] =
            dispatch!(level, simd => clip::press(simd, &patch.packs, touch.head_m, touch.gradient));
        let mut wrench = Wrench { torque_n_m: about.into(), ..Wrench::default() };
        wrench.push(patch.centre_m, DVec3::new(x, y, z));
        (wrench, (wet_m2 / patch.area_m2).clamp(0.0, 1.0))
    }

    /// Every wet triangle of the last tick, with the patch that it belongs to.
    fn wetted<'a>(&'a self, wetting: &'a Wetting) -> impl Iterator<Item = ([DVec3; 3], &'a Patch, &'a Touch)> {
        self.patches.iter().zip(&wetting.touches).flat_map(move |(patch, touch)| {
            let panels = self.panels[patch.panels.clone()].iter();
            let parts = panels.flat_map(move |panel| wet_part(panel.corners_m, move |at_m| touch.head_at(patch, at_m)));
            parts.map(move |part_m| (part_m, patch, touch))
        })
    }

    /// As the sum of the columns of water above the hull's underside, less those above its deck.
    pub(in crate::hull) fn displacement(&self, wetting: &Wetting, pose: &BodyState) -> Displacement {
        let up = pose.world_from_body.inverse() * DVec3::Y;
        let (mut volume_m3, mut moment_m4) = (0.0, DVec3::ZERO);
        for ([a, b, c], patch, touch) in self.wetted(wetting) {
            let plan_m2 = -area_vector([a, b, c]).dot(up) / 3.0;
            for point_m in [a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
                let depth_m = touch.depth_m - touch.gradient.dot(point_m - patch.centre_m) / touch.gradient.dot(up);
                volume_m3 += plan_m2 * depth_m;
                moment_m4 += plan_m2 * depth_m * (point_m + 0.5 * depth_m * up);
            }
        }
        let centre_m =
            if volume_m3 > 0.0 { (moment_m4 / volume_m3).clamp_length_max(self.reach_m) } else { DVec3::ZERO };
        Displacement { volume_m3: volume_m3.max(0.0), centre_m: pose.to_world(centre_m) }
    }

    /// The pieces of line where the surface met the hull on the last tick.
    pub(in crate::hull) fn waterline<'a>(&'a self, wetting: &'a Wetting) -> impl Iterator<Item = [DVec3; 2]> {
        self.wetted(wetting).filter_map(|(part_m, patch, touch)| {
            let mut ends = part_m.into_iter().filter(|&at_m| touch.head_at(patch, at_m) < 1e-9 * self.reach_m);
            Some([ends.next()?, ends.next()?])
        })
    }
}
