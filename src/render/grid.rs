//! Chooses the patches of the sea's grid, and of the land's: a quadtree, fixed in the world and finest under the camera.
//!
//! Vertices stay where they are as the camera moves, so the waves do not swim over the mesh.

use glam::{DVec2, DVec3, DVec4, Vec3, Vec3Swizzles};

use crate::Camera;
use crate::gpu::resources::buffer_of;

/// A patch is used out to this many times its own side. Under 4.8, one could touch another that has begun to morph.
pub(super) const PATCH_RANGE: f64 = 5.0;
const SMALLEST_PATCH_M: f64 = 2.0;
/// The grid is this many of its largest patches from the middle to each edge.
const REACH: i32 = 5;
const QUARTERS: [DVec2; 4] = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];

/// Each patch is an instance: its least corner from the anchor, and its side.
pub(super) const PATCH_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vec3>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3],
};

pub(super) fn patch_indices(device: &wgpu::Device, quads: u32) -> wgpu::Buffer {
    let quads = quads as u16;
    let corners = (0..quads * quads).map(|quad| quad + quad / quads);
    let indices: Vec<u16> =
        corners.flat_map(|at| [0, quads + 1, quads + 2, 0, quads + 2, 1].map(|step| at + step)).collect();
    buffer_of(device, "patch", &indices, wgpu::BufferUsages::INDEX)
}

/// How finely one surface is to be cut, and where it is.
pub(super) struct Detail {
    pub eye_height_m: f64,
    pub smallest_patch_m: f64,
    /// How far it strays from still water.
    pub reach_m: f64,
    pub bounds_m: [DVec2; 2],
}

pub(super) struct Grid {
    /// The whole metres nearest the camera, which the shaders measure from.
    pub anchor_m: DVec2,
    pub bounds_m: [DVec2; 2],
    camera_m: DVec3,
    largest_patch_m: f64,
    /// The sides of the view, relative to the camera and facing inward.
    planes: [DVec3; 4],
    /// How far waves can carry a vertex.
    wave_reach_m: f64,
}

impl Grid {
    pub fn new(camera: &Camera, aspect: f64, wave_reach_m: f64) -> Self {
        let camera_m = camera.position_m;
        let largest_patch_m = (4.0 * camera_m.y.abs()).max(1024.0).log2().ceil().exp2();
        let middle_m = (camera_m.xz() / largest_patch_m).round() * largest_patch_m;
        let clip = camera.clip_from_relative(aspect);
        let planes =
            [clip.row(0), -clip.row(0), clip.row(1), -clip.row(1)].map(|row: DVec4| (clip.row(3) + row).truncate());
        let bounds_m = [-REACH, REACH].map(|side| middle_m + f64::from(side) * largest_patch_m);
        Self { anchor_m: camera_m.xz().round(), bounds_m, camera_m, largest_patch_m, planes, wave_reach_m }
    }

    /// Lists the patches in view, nearest first, as their least corner from the anchor and their side.
    pub fn patches(&self, patches: &mut Vec<Vec3>) {
        patches.clear();
        let Self { bounds_m, wave_reach_m: reach_m, .. } = *self;
        let detail = Detail { eye_height_m: self.camera_m.y, smallest_patch_m: SMALLEST_PATCH_M, reach_m, bounds_m };
        for (x, z) in (0..2 * REACH).flat_map(|x| (0..2 * REACH).map(move |z| (x, z))) {
            let corner_m = self.bounds_m[0] + DVec2::new(x.into(), z.into()) * self.largest_patch_m;
            // Those on the edge are stretched to the horizon, so their own bounds say nothing.
            if x.min(z) == 0 || x.max(z) == 2 * REACH - 1 {
                patches.push(self.patch(corner_m, self.largest_patch_m));
            } else {
                self.divide(&detail, corner_m, self.largest_patch_m, patches);
            }
        }
        patches.sort_unstable_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    }

    /// Adds the patches in view of a heightfield.
    pub fn land_patches(&self, detail: &Detail, patches: &mut Vec<Vec3>) {
        let (first, [least_m, greatest_m]) = (patches.len(), detail.bounds_m);
        let side_m = (greatest_m - least_m).max_element().log2().ceil().exp2();
        QUARTERS
            .iter()
            .for_each(|quarter| self.divide(detail, ((least_m / side_m).floor() + quarter) * side_m, side_m, patches));
        patches[first..].sort_unstable_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    }

    fn divide(&self, detail: &Detail, corner_m: DVec2, side_m: f64, patches: &mut Vec<Vec3>) {
        let half_m = 0.5 * side_m;
        let middle_m = DVec3::new(corner_m.x + half_m, 0.0, corner_m.y + half_m) - self.camera_m;
        let extent_m = DVec3::new(half_m, 0.0, half_m);
        let margin_m = DVec3::splat(self.wave_reach_m).with_y(detail.reach_m);
        let is_off = corner_m.cmpge(detail.bounds_m[1]).any() || (corner_m + side_m).cmple(detail.bounds_m[0]).any();
        if is_off || self.planes.iter().any(|plane| plane.dot(middle_m) + plane.abs().dot(extent_m + margin_m) < 0.0) {
            return;
        }
        let distance_m = (middle_m.with_y(detail.eye_height_m).abs() - extent_m).max(DVec3::ZERO).length();
        if side_m <= detail.smallest_patch_m || distance_m >= PATCH_RANGE * half_m {
            patches.push(self.patch(corner_m, side_m));
        } else {
            for quarter in QUARTERS {
                self.divide(detail, corner_m + quarter * half_m, half_m, patches);
            }
        }
    }

    fn patch(&self, corner_m: DVec2, side_m: f64) -> Vec3 {
        (corner_m - self.anchor_m).extend(side_m).as_vec3()
    }
}
