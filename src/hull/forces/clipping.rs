//! Integrates a linear pressure over panels that the surface may cut, eight at a time and with no branches.
//!
//! The surface cuts off one corner of a triangle, its *tip*: the corner that is alone on its side. If the tip is wet,
//! the small triangle at the tip is all that is under water. If it is dry, the linear pressure is integrated over the
//! whole triangle, and the suction that this counts on the small triangle is taken back.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::DVec3;

use crate::hull::hydro_mesh::{LANES, PanelBatch};

/// The integrals of a pressure head over the wet part of one patch.
pub(super) struct ClippedPressure {
    pub force_m3: DVec3,
    /// The torque about the patch's centre.
    pub torque_m4: DVec3,
    pub wet_area_m2: f64,
}

/// Integrates the head that is `head_m` at the patch's centre and has this gradient, wherever it is positive.
#[inline(always)]
pub(super) fn integrate<S: Simd>(simd: S, batches: &[PanelBatch], head_m: f64, gradient: DVec3) -> ClippedPressure {
    let (zero, one, gradient) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0), gradient.as_vec3());
    let (mut force_m3, mut torque_m4, mut wet_area_m2) = ([zero; 3], [zero; 3], zero);
    for batch in batches {
        let corners_m =
            [load(simd, &batch.corners_m[0]), load(simd, &batch.corners_m[1]), load(simd, &batch.corners_m[2])];
        let mut heads_m = [zero; 3];
        for (corner_head_m, [x, y, z]) in heads_m.iter_mut().zip(corners_m) {
            *corner_head_m = x.mul_add(gradient.x, y.mul_add(gradient.y, z.mul_add(gradient.z, head_m as f32)));
        }

        // The head at the tip is zero if the surface does not cut the triangle.
        let [a, b, c] = heads_m;
        let (min_m, max_m) = (a.min(b).min(c), a.max(b).max(c));
        let median_m = a.min(b).max(a.max(b).min(c));
        let is_mostly_wet = median_m.simd_gt(zero);
        let tip_m = is_mostly_wet.select(min_m.min(zero), max_m.max(zero));

        // The surface lies this far along the edge from the tip to each other corner. The tip itself gets 1, so the
        // product of all three is the small triangle's fraction of the area.
        let mut cuts = [one; 3];
        for (cut, head_m) in cuts.iter_mut().zip(heads_m) {
            *cut = head_m.simd_eq(tip_m).select(one, tip_m / (tip_m - head_m));
        }
        let tip_fraction = tip_m.simd_eq(zero).select(zero, cuts[0] * cuts[1] * cuts[2]);

        // The mean head is divided among the corners, as a load on a table is among its legs. Of a whole triangle, a
        // corner bears (its head + the sum of the heads) / 12. Of the small one, the other corners bear their cut in
        // twelfths of the tip's head, and the tip bears the rest of four twelfths.
        let whole_weight = is_mostly_wet.select(one, zero);
        let tip_twelfths = -(cuts[0] + cuts[1] + cuts[2]) + 5.0;
        let (mut mean_head_m, mut moment_m2) = (zero, [zero; 3]);
        for ((head_m, cut), corner_m) in heads_m.into_iter().zip(cuts).zip(corners_m) {
            let tip_load_m = tip_fraction * tip_m.abs() * head_m.simd_eq(tip_m).select(tip_twelfths, cut);
            let load_m = whole_weight.mul_add(head_m + a + b + c, tip_load_m) * (1.0 / 12.0);
            mean_head_m += load_m;
            for (moment_m2, coordinate_m) in moment_m2.iter_mut().zip(corner_m) {
                *moment_m2 = coordinate_m.mul_add(load_m, *moment_m2);
            }
        }

        let area_m2 = load(simd, &batch.area_vector_m2);
        for (axis, (next, last)) in [(1, 2), (2, 0), (0, 1)].into_iter().enumerate() {
            force_m3[axis] -= area_m2[axis] * mean_head_m;
            torque_m4[axis] += area_m2[next] * moment_m2[last] - area_m2[last] * moment_m2[next];
        }
        let wet_fraction = is_mostly_wet.select(one - tip_fraction, tip_fraction);
        wet_area_m2 += f32x8::load_array_ref(simd, &batch.area_m2) * wet_fraction;
    }
    ClippedPressure {
        force_m3: sum_lanes(force_m3),
        torque_m4: sum_lanes(torque_m4),
        wet_area_m2: wet_area_m2.reduce_sum().into(),
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> [f32x8<S>; 3] {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

#[inline(always)]
fn sum_lanes<S: Simd>([x, y, z]: [f32x8<S>; 3]) -> DVec3 {
    DVec3::new(x.reduce_sum().into(), y.reduce_sum().into(), z.reduce_sum().into())
}
