//! Port and starboard symmetry, kept exact to the last bit.
//!
//! Many hulls are unstable in yaw, above all going astern, and would turn the least difference between their sides
//! into a veer. So a symmetric [`Shape`] lists each starboard triangle followed by its mirror image. That order is
//! how the symmetry is recognised, and it makes the sideways parts of a sum cancel pair by pair.

use glam::DMat3;

use super::shape::Shape;

/// The fraction of its beam by which rounding may have moved a symmetric shape, as `f32` does in a model's file.
const MIRROR_TOLERANCE: f64 = 1e-5;

/// The indices of a vertex and of the vertex that should be its mirror image.
struct MirrorPair {
    vertex: usize,
    image: usize,
}

impl Shape {
    /// Completes a starboard half that is open along z = 0, and moves the whole hull's centreplane to `plane_z_m`.
    #[cfg(feature = "import")]
    pub fn with_port_half(mut self, plane_z_m: f64) -> Self {
        // A vertex on the centreplane is its own image.
        let mut images: Vec<u32> = (0..self.vertices_m.len() as u32).collect();
        for (vertex, image) in images.iter_mut().enumerate() {
            let vertex_m = self.vertices_m[vertex];
            if vertex_m.z != 0.0 {
                *image = self.vertices_m.len() as u32;
                self.vertices_m.push(vertex_m.with_z(-vertex_m.z));
            }
        }
        let image_of = |[a, b, c]: [u32; 3]| [a, c, b].map(|vertex| images[vertex as usize]);
        // A triangle that lies in the plane and its image would cancel each other.
        self.triangles.retain(|triangle| triangle.iter().any(|&vertex| images[vertex as usize] != vertex));
        Self {
            vertices_m: self.vertices_m.iter().map(|&vertex_m| vertex_m + glam::DVec3::Z * plane_z_m).collect(),
            triangles: self.triangles.iter().flat_map(|&triangle| [triangle, image_of(triangle)]).collect(),
        }
    }

    /// Returns the z of its mirror plane, if each of its starboard triangles is followed by its mirror image.
    pub fn mirror_plane_z_m(&self) -> Option<f64> {
        let [min_m, max_m] = self.bounds_m(DMat3::IDENTITY);
        let plane_z_m = min_m.z.midpoint(max_m.z);
        let tolerance_m = self.mirror_tolerance_m();
        let is_mirrored = |pair: MirrorPair| {
            let vertex_m = self.vertices_m[pair.vertex];
            vertex_m.with_z(2.0 * plane_z_m - vertex_m.z).abs_diff_eq(self.vertices_m[pair.image], tolerance_m)
        };
        (self.triangles.len().is_multiple_of(2) && self.mirror_pairs().all(is_mirrored)).then_some(plane_z_m)
    }

    /// Returns whether it is symmetric about z = 0, but for rounding.
    pub fn is_symmetric_about_its_origin(&self) -> bool {
        self.mirror_plane_z_m().is_some_and(|plane_z_m| plane_z_m.abs() <= self.mirror_tolerance_m())
    }

    /// Returns a copy with the rounding errors taken out of its symmetry about z = 0.
    pub fn exactly_symmetric(&self) -> Self {
        let mut shape = self.clone();
        for MirrorPair { vertex, image } in self.mirror_pairs() {
            let half_breadth_m = 0.5 * (self.vertices_m[vertex].z - self.vertices_m[image].z);
            shape.vertices_m[image] = self.vertices_m[vertex].with_z(-half_breadth_m);
            shape.vertices_m[vertex].z = half_breadth_m;
        }
        shape
    }

    /// Pairs each corner of every other triangle with a corner of the next, whose winding is reversed.
    fn mirror_pairs(&self) -> impl Iterator<Item = MirrorPair> {
        let (triangle_pairs, _) = self.triangles.as_chunks::<2>();
        let indices = triangle_pairs.iter().flat_map(|&[[a, b, c], [d, e, f]]| [(a, d), (b, f), (c, e)]);
        indices.map(|(vertex, image)| MirrorPair { vertex: vertex as usize, image: image as usize })
    }

    fn mirror_tolerance_m(&self) -> f64 {
        let [min_m, max_m] = self.bounds_m(DMat3::IDENTITY);
        MIRROR_TOLERANCE * (max_m.z - min_m.z)
    }
}
