//! Hull masks, which tell the shaders what volume each floating body takes up.
//!
//! A mask is a small height map of a hull's bottom and top, over the floor of its bounding box. The sea's shader
//! discards water between the two, so that none shows inside a boat, and the bow wave follows the waterline
//! that they give. Each frame, the most prominent hulls are put into the frame uniform.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat4, DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

use super::frame::Frame;
use super::instance::BoundingSphere;
use super::{Instance, Mesh, MeshId};
use crate::Camera;
use crate::gpu::resources::buffer_of;
use crate::hull::{box_around, height_above};

/// The length of `hulls` in `render/frame.wgsl`.
pub(super) const MAX_HULLS: usize = 16;
/// A mask's nodes along x and z. `render/hull_masks.wgsl` has the same constant.
const MASK_SIZE: UVec2 = UVec2::new(96, 48);
/// A hull is sampled this far off each node, so as to miss the edges of a regular mesh.
const SAMPLE_OFFSET: DVec2 = DVec2::new(1.3e-7, 0.7e-7);
/// An instance whose box is thinner than this is ignored, since its transform could not be inverted.
const MIN_BOX_SIDE_M: f64 = 1e-3;

/// The twin of `Hull` in `render/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct HullUniform {
    box_from_relative: [[f32; 4]; 3],
    centre_m: Vec3,
    radius_m: f32,
    size_m: Vec3,
    mask_offset: u32,
    velocity_m_s: Vec3,
    padding: u32,
}

/// Where one mesh's mask is.
struct Mask {
    /// Takes the unit cube to the hull's bounding box.
    mesh_from_box: DAffine3,
    /// The index of its first word in the buffer.
    offset: u32,
}

pub(super) struct HullMasks {
    /// Every mask, one after another.
    pub buffer: wgpu::Buffer,
    words: Vec<u32>,
    /// The mask of each mesh that has a hull.
    masks: BTreeMap<MeshId, Mask>,
    /// This frame's hulls, the most prominent first.
    ranking: Vec<RankedHull>,
}

#[derive(Clone, Copy)]
struct RankedHull {
    instance: usize,
    prominence: f64,
}

impl HullMasks {
    pub fn new(device: &wgpu::Device) -> Self {
        // An empty buffer cannot be bound.
        let buffer = buffer_of(device, "hull masks", &[0_u32], wgpu::BufferUsages::STORAGE);
        Self { buffer, words: Vec::new(), masks: BTreeMap::new(), ranking: Vec::new() }
    }

    /// Bakes the mask of a mesh, if its hull has any volume. This replaces the buffer.
    pub fn add(&mut self, device: &wgpu::Device, id: MeshId, mesh: &Mesh) {
        let [min, max] = box_around(mesh.hull.as_flattened().iter().copied());
        let size = max - min;
        if !size.cmpgt(DVec3::ZERO).all() {
            return;
        }
        let mesh_from_box = DAffine3::from_translation(min) * DAffine3::from_scale(size);
        self.masks.insert(id, Mask { mesh_from_box, offset: self.words.len() as u32 });
        let triangles_in_box = mesh.hull.iter().map(|corners| corners.map(|corner| (corner - min) / size));
        self.words.extend(pack(&rasterise(triangles_in_box)));
        self.buffer = buffer_of(device, "hull masks", &self.words, wgpu::BufferUsages::STORAGE);
    }

    /// Frees a mesh's mask, and moves the later ones down. This may replace the buffer.
    pub fn remove(&mut self, device: &wgpu::Device, id: MeshId) {
        let Some(Mask { offset, .. }) = self.masks.remove(&id) else { return };
        let mask_words = MASK_SIZE.element_product();
        self.words.drain(offset as usize..(offset + mask_words) as usize);
        for later in self.masks.values_mut().filter(|mask| mask.offset > offset) {
            later.offset -= mask_words;
        }
        let words: &[u32] = if self.words.is_empty() { &[0] } else { &self.words };
        self.buffer = buffer_of(device, "hull masks", words, wgpu::BufferUsages::STORAGE);
    }

    /// Puts the most prominent hulls into the frame uniform.
    pub fn prepare(&mut self, camera: &Camera, instances: &[Instance], frame: &mut Frame) {
        self.rank(camera, instances);
        let current_m_s = DVec3::new(frame.current_m_s.x.into(), 0.0, frame.current_m_s.y.into());
        for (uniform, ranked) in frame.hulls.iter_mut().zip(&self.ranking) {
            let instance = &instances[ranked.instance];
            let Some(hull) = self.place(instance) else { continue };
            let velocity_m_s = instance.state.velocity_m_s - current_m_s;
            *uniform = hull.uniform(camera, velocity_m_s);
        }
        frame.hull_count = self.ranking.len() as u32;
    }

    fn rank(&mut self, camera: &Camera, instances: &[Instance]) {
        self.ranking.clear();
        for (index, instance) in instances.iter().enumerate() {
            if let Some(hull) = self.place(instance) {
                let sphere = BoundingSphere { centre_m: hull.centre_m - camera.position_m, radius_m: hull.radius_m() };
                self.ranking.push(RankedHull { instance: index, prominence: sphere.prominence() });
            }
        }
        self.ranking.sort_unstable_by(|a, b| b.prominence.total_cmp(&a.prominence));
        self.ranking.truncate(MAX_HULLS);
    }

    /// An instance's hull in the world, if it has one.
    fn place(&self, instance: &Instance) -> Option<PlacedHull> {
        let mask = self.masks.get(&instance.mesh)?;
        let world_from_box = instance.world_from_mesh() * mask.mesh_from_box;
        let axes = world_from_box.matrix3;
        let size_m = DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        let centre_m = world_from_box.transform_point3(DVec3::splat(0.5));
        let hull = PlacedHull { world_from_box, size_m, centre_m, mask_offset: mask.offset };
        (size_m.min_element() > MIN_BOX_SIDE_M).then_some(hull)
    }
}

/// One instance's bounding box in the world.
struct PlacedHull {
    world_from_box: DAffine3,
    size_m: DVec3,
    centre_m: DVec3,
    mask_offset: u32,
}

impl PlacedHull {
    fn radius_m(&self) -> f64 {
        0.5 * self.size_m.length()
    }

    fn uniform(&self, camera: &Camera, velocity_m_s: DVec3) -> HullUniform {
        let relative_from_box = DAffine3::from_translation(-camera.position_m) * self.world_from_box;
        let box_from_relative = DMat4::from(relative_from_box.inverse()).as_mat4();
        HullUniform {
            box_from_relative: [0, 1, 2].map(|row| box_from_relative.row(row).into()),
            centre_m: (self.centre_m - camera.position_m).as_vec3(),
            radius_m: self.radius_m() as f32,
            size_m: self.size_m.as_vec3(),
            mask_offset: self.mask_offset,
            velocity_m_s: velocity_m_s.as_vec3(),
            padding: 0,
        }
    }
}

/// The heights between which a hull lies at one node, from 0 to 1 of its box.
#[derive(Clone, Copy)]
struct VerticalSpan {
    bottom: f64,
    top: f64,
}

impl VerticalSpan {
    /// Where there is no hull, the bottom is above the top.
    const EMPTY: Self = Self { bottom: 1.0, top: 0.0 };
}

/// Finds the lowest and the highest surface over each node of a mask. The triangles lie in the unit cube.
fn rasterise(triangles: impl Iterator<Item = [DVec3; 3]>) -> Vec<VerticalSpan> {
    let last_node = (MASK_SIZE - 1).as_dvec2();
    let mut spans = vec![VerticalSpan::EMPTY; MASK_SIZE.element_product() as usize];
    for corners in triangles {
        let [first, last] = box_around(corners).map(|corner| (corner.xz() * last_node).as_uvec2().min(MASK_SIZE - 1));
        for z in first.y..=last.y {
            for x in first.x..=last.x {
                let position = UVec2::new(x, z).as_dvec2() / last_node + SAMPLE_OFFSET;
                if let Some(height) = height_above(corners, position) {
                    let span = &mut spans[(z * MASK_SIZE.x + x) as usize];
                    *span = VerticalSpan { bottom: span.bottom.min(height), top: span.top.max(height) };
                }
            }
        }
    }
    spans
}

/// Packs each span into a word, for WGSL's `unpack2x16unorm`. Each node takes the highest bottom among its neighbours,
/// which erodes the mask so that no sea is lost outside the hull.
fn pack(spans: &[VerticalSpan]) -> impl Iterator<Item = u32> {
    let row = MASK_SIZE.x as usize;
    let unorm16 = |height: f64| (height * f64::from(u16::MAX)) as u32;
    spans.iter().enumerate().map(move |(index, span)| {
        let neighbours = [index + 1, index.wrapping_sub(1), index + row, index.wrapping_sub(row)];
        let bottoms = neighbours.map(|neighbour| spans.get(neighbour).unwrap_or(&VerticalSpan::EMPTY).bottom);
        let bottom = bottoms.into_iter().fold(span.bottom, f64::max);
        unorm16(bottom) | unorm16(span.top) << 16
    })
}

#[test]
fn the_hull_has_the_same_layout_in_wgsl() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(HullUniform, "Hull", crate::gpu::resources::wgsl!("render/frame");
        box_from_relative, centre_m, radius_m, size_m, mask_offset, velocity_m_s);
}
