//! The bodies that keep the sea out and stir it: their outlines, and which of them a picture attends to.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat4, DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

use super::frame::Frame;
use super::{Instance, Mesh};
use crate::Camera;
use crate::gpu::resources::buffer_of;
use crate::hull::{box_around, height_above};

pub(super) const MOST_HULLS: usize = 16;
const OUTLINE_SIZE: UVec2 = UVec2::new(96, 48);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct HullUniform {
    unit_from_relative: [[f32; 4]; 3],
    centre_m: Vec3,
    radius_m: f32,
    size_m: Vec3,
    outline: u32,
    velocity_m_s: Vec3,
    has_past: u32,
}

/// The hull that looms largest.
#[derive(Clone, Copy)]
pub(super) struct Chief {
    pub centre_m: DVec3,
    pub radius_m: f64,
    pub velocity_m_s: DVec3,
}

/// How large a sphere looks, but for a small one close by, which should not outrank a ship.
pub(super) fn looms(relative_m: DVec3, radius_m: f64) -> f64 {
    radius_m / (relative_m.length() + 30.0)
}

struct Outlined {
    mesh_from_unit: DAffine3,
    first: u32,
}

pub(super) struct Hulls {
    pub outlines: wgpu::Buffer,
    words: Vec<u32>,
    /// For each mesh.
    meshes: Vec<Option<Outlined>>,
    /// Each instance's index and how large it looks, largest first; and the indices of the last picture.
    ranked: Vec<(usize, f64)>,
    before: Vec<usize>,
}

impl Hulls {
    pub fn new(device: &wgpu::Device) -> Self {
        let outlines = buffer_of(device, "outlines", &[0_u32], wgpu::BufferUsages::STORAGE);
        Self { outlines, words: Vec::new(), meshes: Vec::new(), ranked: Vec::new(), before: Vec::new() }
    }

    pub fn add(&mut self, device: &wgpu::Device, mesh: &Mesh) {
        let [least, greatest] = box_around(mesh.hull.as_flattened().iter().copied());
        if !(greatest - least).cmpgt(DVec3::ZERO).all() {
            return self.meshes.push(None);
        }
        let mesh_from_unit = DAffine3::from_translation(least) * DAffine3::from_scale(greatest - least);
        self.meshes.push(Some(Outlined { mesh_from_unit, first: self.words.len() as u32 }));
        self.words.extend(outline(mesh.hull.iter().map(|corners| corners.map(|it| (it - least) / (greatest - least)))));
        self.outlines = buffer_of(device, "outlines", &self.words, wgpu::BufferUsages::STORAGE);
    }

    /// Puts the hulls that look largest into the frame.
    pub fn place(&mut self, camera: &Camera, instances: &[Instance], frame: &mut Frame) -> Option<Chief> {
        let current_m_s = DVec3::new(frame.current_m_s.x.into(), 0.0, frame.current_m_s.y.into());
        let placed = |instance: &Instance| {
            let outlined = self.meshes[instance.mesh.0].as_ref()?;
            let world_from_unit = instance.world_from_mesh() * outlined.mesh_from_unit;
            let size_m = DVec3::from([0, 1, 2].map(|axis| world_from_unit.matrix3.col(axis).length()));
            let centre_m = world_from_unit.transform_point3(DVec3::splat(0.5));
            let velocity_m_s = instance.state.velocity_m_s - current_m_s;
            let hull = Chief { centre_m, radius_m: 0.5 * size_m.length(), velocity_m_s };
            (size_m.min_element() > 1e-3).then_some((hull, world_from_unit, size_m, outlined.first))
        };
        let looks = |hull: Chief| looms(hull.centre_m - camera.position_m, hull.radius_m);
        self.ranked.clear();
        self.ranked.extend(instances.iter().enumerate().filter_map(|(index, it)| Some((index, looks(placed(it)?.0)))));
        self.ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        self.ranked.truncate(MOST_HULLS);

        let chosen = self.ranked.iter().filter_map(|&(index, _)| Some((index, placed(&instances[index])?)));
        for (uniform, (index, (hull, world_from_unit, size_m, outline))) in frame.hulls.iter_mut().zip(chosen) {
            let rows =
                DMat4::from((DAffine3::from_translation(-camera.position_m) * world_from_unit).inverse()).as_mat4();
            *uniform = HullUniform {
                unit_from_relative: [0, 1, 2].map(|row| rows.row(row).into()),
                centre_m: (hull.centre_m - camera.position_m).as_vec3(),
                radius_m: hull.radius_m as f32,
                size_m: size_m.as_vec3(),
                outline,
                velocity_m_s: hull.velocity_m_s.as_vec3(),
                has_past: self.before.contains(&index).into(),
            };
        }
        frame.hull_count = self.ranked.len() as u32;
        self.before.clear();
        self.before.extend(self.ranked.iter().map(|it| it.0));
        self.ranked.first().and_then(|it| placed(&instances[it.0])).map(|it| it.0)
    }
}

/// The keel and the top of a shape in the unit box, as pairs of 16 bits.
fn outline(triangles: impl Iterator<Item = [DVec3; 3]>) -> impl Iterator<Item = u32> {
    let (last, outside) = ((OUTLINE_SIZE - 1).as_dvec2(), DVec2::X);
    let mut heights = vec![outside; OUTLINE_SIZE.element_product() as usize];
    for corners in triangles {
        let [first, end] = box_around(corners).map(|corner| (corner.xz() * last).as_uvec2().min(OUTLINE_SIZE - 1));
        for node in (first.y..=end.y).flat_map(|z| (first.x..=end.x).map(move |x| UVec2::new(x, z))) {
            // A hair off the node, so as to miss the edges of a regular mesh.
            if let Some(height) = height_above(corners, node.as_dvec2() / last + DVec2::new(1.3e-7, 0.7e-7)) {
                let found = &mut heights[(node.y * OUTLINE_SIZE.x + node.x) as usize];
                *found = DVec2::new(found.x.min(height), found.y.max(height));
            }
        }
    }
    // Each node takes the highest keel round it, so that no sea is lost outside the hull.
    (0..heights.len()).map(move |index| {
        let row = OUTLINE_SIZE.x as usize;
        let around = [index + 1, index.wrapping_sub(1), index + row, index.wrapping_sub(row)];
        let keel = around.into_iter().map(|it| heights.get(it).unwrap_or(&outside).x).fold(heights[index].x, f64::max);
        (keel * 65535.0) as u32 | ((heights[index].y * 65535.0) as u32) << 16
    })
}

#[test]
fn the_shader_s_structs_have_the_same_layout() {
    use crate::gpu::twins::assert_twins;
    assert_twins!(HullUniform, "Hull", crate::gpu::resources::wgsl!("render/frame");
        unit_from_relative, centre_m, radius_m, size_m, outline, velocity_m_s, has_past);
}
