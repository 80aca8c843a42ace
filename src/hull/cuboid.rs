//! A box as a closed shape.

use glam::{BVec3, DVec3};

use super::shape::Shape;

impl Shape {
    /// A box with these sides and this middle.
    pub fn cuboid(size_m: DVec3, middle_m: DVec3) -> Self {
        /// A corner's bits say whether it is on the positive side along x, y and z.
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corner_m = |bits: u32| {
            let is_positive = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            middle_m + 0.5 * DVec3::select(is_positive, size_m, -size_m)
        };
        Self {
            vertices_m: (0..8).map(corner_m).collect(),
            triangles: FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        }
    }
}
