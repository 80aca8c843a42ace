//! Level of detail for the sea and the terrain, by CDLOD (Strugar, "Continuous Distance-Dependent Level of Detail for
//! Rendering Heightmaps", 2009).
//!
//! A surface is a quadtree of square patches, finest under the camera, and each is drawn as an instance of one small
//! grid. This file selects the patches and culls them against the view frustum; `shaders/render/cdlod.wgsl` morphs
//! their vertices so that neighbouring sizes meet. The quadtree is fixed in the world, so waves do not swim over the
//! mesh as the camera moves.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, DVec4, Vec2, Vec3Swizzles};

use crate::Camera;
use crate::gpu::resources::buffer_of;

/// A patch is used out to this many times its own side from the camera. Under 4.8, a patch could touch a larger one
/// that has begun to morph, which would open a crack.
pub(super) const PATCH_RANGE: f64 = 5.0;
const MIN_SEA_PATCH_M: f64 = 2.0;
/// The sea's root patches are at least this wide, and at least this many times the camera's height.
const MIN_ROOT_PATCH_M: f64 = 1024.0;
const ROOT_PATCH_PER_CAMERA_HEIGHT: f64 = 4.0;
/// The sea has this many root patches from its centre to each edge.
const ROOTS_TO_EDGE: i32 = 5;
const QUADRANTS: [DVec2; 4] = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];

/// One instance of the patch grid.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Patch {
    /// The corner with the least x and z, from the frame's anchor.
    corner_m: Vec2,
    side_m: f32,
}

impl Patch {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3],
    };

    /// Grows with distance from the camera. Drawing near patches first lets the depth test skip hidden pixels.
    fn sort_key(&self) -> f32 {
        self.corner_m.extend(self.side_m).length_squared()
    }
}

fn sort_front_to_back(patches: &mut [Patch]) {
    patches.sort_unstable_by(|a, b| a.sort_key().total_cmp(&b.sort_key()));
}

/// The triangles of the patch grid. It needs no vertex buffer, since the shader places each vertex by its index.
pub(super) struct PatchMesh {
    indices: wgpu::Buffer,
    index_count: u32,
}

impl PatchMesh {
    pub fn new(device: &wgpu::Device, quads_per_side: u32) -> Self {
        let quads = quads_per_side as u16;
        let row_length = quads + 1;
        let mut indices = Vec::new();
        for row in 0..quads {
            for column in 0..quads {
                let corner = row * row_length + column;
                let next_row = corner + row_length;
                indices.extend([corner, next_row, next_row + 1, corner, next_row + 1, corner + 1]);
            }
        }
        let index_count = indices.len() as u32;
        Self { indices: buffer_of(device, "patch", &indices, wgpu::BufferUsages::INDEX), index_count }
    }

    /// Draws a range of the [`Patch`] instances in a buffer.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, patches: &wgpu::Buffer, range: std::ops::Range<u32>) {
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_vertex_buffer(0, patches.slice(..));
        pass.draw_indexed(0..self.index_count, 0, range);
    }
}

/// A surface to be covered with patches.
pub(super) struct LodSurface {
    /// The camera's height above the surface.
    pub eye_height_m: f64,
    pub min_patch_m: f64,
    /// How far the surface reaches above or below still water.
    pub vertical_reach_m: f64,
    /// Its least and greatest (x, z).
    pub bounds_m: [DVec2; 2],
}

/// What patch selection needs to know about one frame's camera.
pub(super) struct Grid {
    /// The whole metres nearest the camera, from which the shaders measure horizontal positions.
    pub anchor_m: DVec2,
    /// The least and greatest (x, z) of the sea's root patches.
    pub bounds_m: [DVec2; 2],
    camera_m: DVec3,
    root_patch_m: f64,
    /// The inward normals of the frustum's four side planes, which all pass through the camera.
    frustum_normals: [DVec3; 4],
    /// How far waves can carry a vertex.
    wave_reach_m: f64,
}

impl Grid {
    pub fn new(camera: &Camera, aspect: f64, wave_reach_m: f64) -> Self {
        let camera_m = camera.position_m;
        let root_patch_m = next_power_of_two((ROOT_PATCH_PER_CAMERA_HEIGHT * camera_m.y.abs()).max(MIN_ROOT_PATCH_M));
        let centre_m = (camera_m.xz() / root_patch_m).round() * root_patch_m;
        let bounds_m = [-ROOTS_TO_EDGE, ROOTS_TO_EDGE].map(|roots| centre_m + f64::from(roots) * root_patch_m);

        // Each side plane is the projection's w row plus or minus its x or y row (Gribb and Hartmann's method).
        let clip = camera.clip_from_relative(aspect);
        let side_rows = [clip.row(0), -clip.row(0), clip.row(1), -clip.row(1)];
        let frustum_normals = side_rows.map(|row: DVec4| (clip.row(3) + row).truncate());
        Self { anchor_m: camera_m.xz().round(), bounds_m, camera_m, root_patch_m, frustum_normals, wave_reach_m }
    }

    /// Appends the sea's visible patches, nearest first.
    pub fn select_sea_patches(&self, patches: &mut Vec<Patch>) {
        let sea = LodSurface {
            eye_height_m: self.camera_m.y,
            min_patch_m: MIN_SEA_PATCH_M,
            vertical_reach_m: self.wave_reach_m,
            bounds_m: self.bounds_m,
        };
        let (first, last_root) = (patches.len(), 2 * ROOTS_TO_EDGE - 1);
        for x in 0..=last_root {
            for z in 0..=last_root {
                let corner_m = self.bounds_m[0] + DVec2::new(x.into(), z.into()) * self.root_patch_m;
                // The shader stretches the outermost patches to the horizon, so they cannot be culled by their bounds.
                let is_on_edge = x.min(z) == 0 || x.max(z) == last_root;
                if is_on_edge {
                    patches.push(self.patch(corner_m, self.root_patch_m));
                } else {
                    self.select(&sea, corner_m, self.root_patch_m, patches);
                }
            }
        }
        sort_front_to_back(&mut patches[first..]);
    }

    /// Appends a heightfield's visible patches, nearest first.
    pub fn select_terrain_patches(&self, terrain: &LodSurface, patches: &mut Vec<Patch>) {
        let first = patches.len();
        // Roots are aligned to multiples of their side, so it takes up to two by two of them to cover the bounds.
        let [min_m, max_m] = terrain.bounds_m;
        let side_m = next_power_of_two((max_m - min_m).max_element());
        for quadrant in QUADRANTS {
            self.select(terrain, ((min_m / side_m).floor() + quadrant) * side_m, side_m, patches);
        }
        sort_front_to_back(&mut patches[first..]);
    }

    /// Appends one node of the quadtree if it is far enough away for its size, and otherwise its visible descendants.
    fn select(&self, surface: &LodSurface, corner_m: DVec2, side_m: f64, patches: &mut Vec<Patch>) {
        let [min_m, max_m] = surface.bounds_m;
        if corner_m.cmpge(max_m).any() || (corner_m + side_m).cmple(min_m).any() {
            return;
        }
        let half_m = 0.5 * side_m;
        let centre_m = DVec3::new(corner_m.x + half_m, 0.0, corner_m.y + half_m) - self.camera_m;
        let half_extents_m = DVec3::new(half_m, 0.0, half_m);
        let margin_m = DVec3::splat(self.wave_reach_m).with_y(surface.vertical_reach_m);
        if self.is_outside_frustum(centre_m, half_extents_m + margin_m) {
            return;
        }
        let distance_m = (centre_m.with_y(surface.eye_height_m).abs() - half_extents_m).max(DVec3::ZERO).length();
        let is_beyond_childrens_range = distance_m >= PATCH_RANGE * half_m;
        if side_m <= surface.min_patch_m || is_beyond_childrens_range {
            patches.push(self.patch(corner_m, side_m));
        } else {
            for quadrant in QUADRANTS {
                self.select(surface, corner_m + quadrant * half_m, half_m, patches);
            }
        }
    }

    /// Tests an axis-aligned box whose centre is relative to the camera.
    fn is_outside_frustum(&self, centre_m: DVec3, half_extents_m: DVec3) -> bool {
        self.frustum_normals.iter().any(|normal| normal.dot(centre_m) + normal.abs().dot(half_extents_m) < 0.0)
    }

    fn patch(&self, corner_m: DVec2, side_m: f64) -> Patch {
        Patch { corner_m: (corner_m - self.anchor_m).as_vec2(), side_m: side_m as f32 }
    }
}

pub(super) fn next_power_of_two(length_m: f64) -> f64 {
    length_m.log2().ceil().exp2()
}
