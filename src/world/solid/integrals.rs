//! The volume, centroid and second moments of a closed surface, as sums over the tetrahedra from one point to each of
//! its triangles (Tonon 2004).

use std::collections::HashMap;

use glam::{DMat3, DVec3};

pub(super) struct VolumeIntegrals {
    pub volume_m3: f64,
    pub centroid_m: DVec3,
    /// The mean of r·rᵀ over the volume, where r is from the centroid.
    pub covariance_m2: DMat3,
}

impl VolumeIntegrals {
    pub fn of(triangles_m: &[[DVec3; 3]]) -> Self {
        let apex_m = triangles_m.first().map_or(DVec3::ZERO, |triangle_m| triangle_m[0]);
        let (mut volume_m3, mut first_moment_m4, mut second_moment_m5) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for triangle_m in triangles_m {
            let [a, b, c] = triangle_m.map(|corner_m| corner_m - apex_m);
            let tetrahedron_m3 = a.dot(b.cross(c)) / 6.0;
            let squares_m2 = outer_square(a) + outer_square(b) + outer_square(c) + outer_square(a + b + c);
            volume_m3 += tetrahedron_m3;
            first_moment_m4 += (a + b + c) * (tetrahedron_m3 / 4.0);
            second_moment_m5 += squares_m2 * (tetrahedron_m3 / 20.0);
        }
        let offset_m = first_moment_m4 / volume_m3;
        let covariance_m2 = second_moment_m5 / volume_m3 - outer_square(offset_m);
        Self { volume_m3, centroid_m: apex_m + offset_m, covariance_m2 }
    }
}

fn outer_square(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

/// Returns whether every edge is run along as often in one direction as in the other.
pub(super) fn is_watertight(triangles_m: &[[DVec3; 3]]) -> bool {
    let mut balances = HashMap::new();
    for triangle_m in triangles_m {
        // Adding zero turns −0 into 0.
        let [a, b, c] = triangle_m.map(|corner_m| (corner_m + 0.0).to_array().map(f64::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balances.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    balances.values().all(|&balance| balance == 0)
}
