//! The pressure on panels that the surface may cut, eight at a time and with no branch.
//!
//! The surface cuts off one corner of a triangle: the odd one out. If that corner is wet, it is all that there is. If
//! it is dry, the linear pressure is summed over the whole triangle, and the corner's suction is taken back.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::DVec3;

use super::patch::Panel;

const LANES: usize = 8;

/// Eight panels, field by field. Spare lanes have no area.
#[derive(Clone, Debug, Default)]
pub(super) struct Pack {
    /// By corner and then by axis, from the patch's centre.
    corners_m: [[[f32; LANES]; 3]; 3],
    area_vector_m2: [[f32; LANES]; 3],
    area_m2: [f32; LANES],
}

impl Pack {
    pub fn all(panels: &[Panel], centre_m: DVec3) -> Vec<Self> {
        let mut packs = vec![Self::default(); panels.len().div_ceil(LANES)];
        for (index, panel) in panels.iter().enumerate() {
            let (pack, lane) = (&mut packs[index / LANES], index % LANES);
            pack.area_m2[lane] = panel.area_m2 as f32;
            for axis in 0..3 {
                pack.area_vector_m2[axis][lane] = panel.area_vector_m2[axis] as f32;
                for (field, corner_m) in pack.corners_m.iter_mut().zip(panel.corners_m) {
                    field[axis][lane] = (corner_m - centre_m)[axis] as f32;
                }
            }
        }
        packs
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> [f32x8<S>; 3] {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

/// The force, the torque about the patch's centre, and the wet area.
#[inline(always)]
pub(super) fn press<S: Simd>(simd: S, packs: &[Pack], head_m: f64, gradient: DVec3) -> [f64; 7] {
    let (zero, one, gradient) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0), gradient.as_vec3());
    let mut sums = [zero; 7];
    for pack in packs {
        let corners_m =
            [load(simd, &pack.corners_m[0]), load(simd, &pack.corners_m[1]), load(simd, &pack.corners_m[2])];
        let mut heads_m = [zero; 3];
        for (found_m, [x, y, z]) in heads_m.iter_mut().zip(corners_m) {
            *found_m = x.mul_add(gradient.x, y.mul_add(gradient.y, z.mul_add(gradient.z, head_m as f32)));
        }
        let [a, b, c] = heads_m;
        let (least_m, greatest_m) = (a.min(b).min(c), a.max(b).max(c));
        let is_mostly_wet = a.min(b).max(a.max(b).min(c)).simd_gt(zero);
        let tip_m = is_mostly_wet.select(least_m.min(zero), greatest_m.max(zero));

        // How far along each edge from the tip the surface lies, and so the corner's share of the area.
        let mut cuts = [one; 3];
        for (cut, head_m) in cuts.iter_mut().zip(heads_m) {
            *cut = head_m.simd_eq(tip_m).select(one, tip_m / (tip_m - head_m));
        }
        let corner = tip_m.simd_eq(zero).select(zero, cuts[0] * cuts[1] * cuts[2]);
        let (whole, at_tip) = (is_mostly_wet.select(one, zero), -(cuts[0] + cuts[1] + cuts[2]) + 5.0);

        // The mean of the pressure is shared among the corners, as a load on a table is among its legs.
        let (mut mean_m, mut moment_m2) = (zero, [zero; 3]);
        for ((head_m, cut), corner_m) in heads_m.into_iter().zip(cuts).zip(corners_m) {
            let cut_m = corner * tip_m.abs() * head_m.simd_eq(tip_m).select(at_tip, cut);
            let load_m = whole.mul_add(head_m + a + b + c, cut_m) * (1.0 / 12.0);
            mean_m += load_m;
            for (moment_m2, along_m) in moment_m2.iter_mut().zip(corner_m) {
                *moment_m2 = along_m.mul_add(load_m, *moment_m2);
            }
        }
        let area_m2 = load(simd, &pack.area_vector_m2);
        for (axis, (next, last)) in [(1, 2), (2, 0), (0, 1)].into_iter().enumerate() {
            sums[axis] -= area_m2[axis] * mean_m;
            sums[3 + axis] += area_m2[next] * moment_m2[last] - area_m2[last] * moment_m2[next];
        }
        sums[6] += f32x8::load_array_ref(simd, &pack.area_m2) * is_mostly_wet.select(one - corner, corner);
    }
    let mut totals = [0.0; 7];
    for (total, sum) in totals.iter_mut().zip(sums) {
        *total = sum.reduce_sum().into();
    }
    totals
}
